//! Format 1 kept small facts in one table of named notes. Each goes to its own column or table.

use std::collections::BTreeMap;

use anyhow::Result;
use rusqlite::Connection;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

struct Notes(BTreeMap<String, Value>);

impl Notes {
    fn get(&self, name: &str) -> &Value {
        self.0.get(name).unwrap_or(&Value::Null)
    }

    fn text(&self, name: &str) -> Option<&str> {
        self.get(name).as_str()
    }

    fn list(&self, name: &str) -> impl Iterator<Item = &Value> {
        self.get(name).as_array().into_iter().flatten()
    }

    fn table(&self, name: &str) -> impl Iterator<Item = (&String, &Value)> {
        self.get(name).as_object().into_iter().flatten()
    }
}

fn unless_null(value: &Value) -> Option<String> {
    (!value.is_null()).then(|| value.to_string())
}

pub fn verbatim(text: &Value) -> Value {
    json!({ "phrase": "error.verbatim", "text": text })
}

pub fn migrate(db: &Connection) -> Result<()> {
    let mut notes = Notes(BTreeMap::new());
    for row in db.prepare("SELECT * FROM old_notes")?.query_map([], |row| <(String, String)>::try_from(row))? {
        let (name, value) = row?;
        notes.0.insert(name, serde_json::from_str(&value)?);
    }
    progress(db, &notes)?;
    people(db, &notes)?;
    channels(db, &notes)
}

fn progress(db: &Connection, notes: &Notes) -> Result<()> {
    let sql = "INSERT INTO progress
               SELECT 1, ?, nanoseconds(?), nanoseconds(?), nanoseconds(?), nanoseconds(?), ? FROM campaign";
    let [paused, resumed, moved, rolled_back] =
        ["paused", "resumed", "deadline moved", "rolled back"].map(|name| notes.text(name));
    let signing_up = *notes.get("signing up") == true;
    db.execute(sql, (signing_up, paused, resumed, moved, rolled_back, unless_null(notes.get("restored"))))?;
    for (column, note) in [("grace_until", notes.get("grace")), ("first_closed", notes.get("first closed"))] {
        let sql = format!("UPDATE stages SET {column} = nanoseconds(?) WHERE id = ?");
        db.execute(&sql, (note[1].as_str(), note[0].as_i64()))?;
    }
    if let Some((stage, deadline)) = notes.text("reminded").and_then(|occasion| occasion.split_once(' ')) {
        let sql = "UPDATE stages SET reminded_of = nanoseconds(?) WHERE id = ?";
        db.execute(sql, (deadline.replace(" UTC", "Z"), stage.parse::<i64>()?))?;
    }
    for past in notes.list("course before the restore") {
        db.execute("INSERT INTO course VALUES (NULL, ?)", [past.to_string()])?;
    }
    Ok(())
}

fn people(db: &Connection, notes: &Notes) -> Result<()> {
    for (note, in_file) in [("contacts", false), ("contacts in the file", true)] {
        for contact in notes.list(note) {
            let sql = "INSERT OR REPLACE INTO contacts VALUES (name_key(?), ?, ?)";
            db.execute(sql, (contact["player"].as_str(), in_file, contact.to_string()))?;
        }
    }
    // As a draft's basis has them: sorted, one to a line.
    let mut contacts: Vec<String> = notes.list("contacts").map(Value::to_string).collect();
    contacts.sort();
    let digest = hex::encode(Sha256::digest(contacts.join("\n")));
    db.execute("UPDATE drafts SET basis = json_set(basis, '$.contacts', ?)", [digest])?;
    for (holder, salt) in notes.table("revocations") {
        db.execute(
            "INSERT INTO salts VALUES (?, ?)",
            (holder.strip_prefix("player ").unwrap_or(""), salt.to_string()),
        )?;
    }
    for (account, claims) in notes.table("claimed addresses") {
        for claim in claims.as_array().into_iter().flatten() {
            db.execute("INSERT INTO address_claims VALUES (NULL, ?, ?)", (account, claim.to_string()))?;
        }
    }
    for (sender, run) in notes.table("idle mails") {
        let run = json!({ "stage": run[0], "last": run[1], "idle": run[2] });
        db.execute("INSERT INTO idle_runs VALUES (?, ?)", (sender, run.to_string()))?;
    }
    Ok(())
}

fn channels(db: &Connection, notes: &Notes) -> Result<()> {
    let abilities = notes.get("abilities");
    let add = "INSERT INTO channels VALUES (json_quote(?), ?, ?, nanoseconds(?), ?)";
    let no_bookmark = None::<String>;
    db.execute(add, ("thread", true, abilities["by_hand"] == true, notes.text("last read"), &no_bookmark))?;
    db.execute(add, ("account", abilities["messages"] == true, false, notes.text("messages read"), &no_bookmark))?;
    let cursor = unless_null(notes.get("mailbox cursor"));
    db.execute(add, ("address", cursor.is_some(), false, notes.text("mailbox read"), cursor))?;
    for (key, trouble) in notes.table("troubles") {
        let topic = trouble["topic"].to_string();
        let player = json!(key.strip_prefix("address ")).to_string();
        let detail = verbatim(&trouble["detail"]).to_string();
        let sql = "INSERT INTO troubles VALUES (?, ?, nanoseconds(?), ?, ?)";
        db.execute(sql, (topic, player, trouble["since"].as_str(), detail, trouble["told"] == true))?;
    }
    let login = notes.get("rejected login");
    let login = login.is_array().then(|| json!({ "tag": login[0], "why": verbatim(&login[1]) }).to_string());
    let sql = "UPDATE daemon SET bell = ?, console = ?, rejected_login = ?";
    db.execute(sql, (notes.get("bell").as_i64(), notes.text("console"), login))?;
    Ok(())
}
