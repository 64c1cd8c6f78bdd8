//! Format 1 told what a message was by its label, and kept each one whole for ever.

use anyhow::Result;
use rusqlite::Connection;
use serde_json::{Value, json};

use super::notes::verbatim;
use crate::text::document::Document;

/// The labels that began so keep their meaning. The rest are notices, with nothing special about them.
const KINDS: [&str; 9] =
    ["results", "report", "acknowledgement", "draft", "welcome", "receipt", "applicant", "restored", "trouble"];

/// `add_edition` stores a text with its map, and returns its id.
pub fn migrate(db: &Connection, add_edition: fn(&Connection, Value) -> Result<i64>) -> Result<()> {
    let mut select = db.prepare("SELECT id, label, done, message, error FROM old_outbox")?;
    let mut rows = select.query([])?;
    while let Some(row) = rows.next()? {
        let (id, label, done, message, error) = <(i64, String, bool, String, Option<String>)>::try_from(row)?;
        let mut words = label.split(' ');
        let kind = words.next().filter(|word| KINDS.contains(word)).unwrap_or("notice");
        let about = words.next().filter(|_| KINDS[..4].contains(&kind)).and_then(|number| number.parse::<i64>().ok());
        let is_needed = !done || matches!(kind, "acknowledgement" | "applicant");
        let message = is_needed.then(|| converted(db, serde_json::from_str(&message)?, add_edition)).transpose()?;
        let error = error.filter(|_| !done).map(|error| verbatim(&error.into()).to_string());
        let sql = r#"INSERT INTO outbox
            SELECT id, label, json_quote(?2), ?3,
                CASE lane WHEN 'post' THEN '"thread"' WHEN 'mail' THEN '"address"' ELSE '"account"' END,
                nanoseconds(queued_at), done, tries, nanoseconds(next_try), ?4, parts_sent, CASE WHEN ?5 IS NOT NULL THEN pack(?5) END, NULL
            FROM old_outbox WHERE id = ?1"#;
        db.execute(sql, (id, kind, about, error, message))?;
    }
    Ok(())
}

fn converted(db: &Connection, old: Value, add_edition: fn(&Connection, Value) -> Result<i64>) -> Result<String> {
    let message = old.get("letter").unwrap_or(&old["post"]);
    let document = &message["document"];
    let content = if message["chart"].is_null() {
        json!({ "words": { "document": document, "picture_of": null } })
    } else {
        // A post's map is drawn in the language of the posts, whatever its edition says.
        let language = message.get("language").cloned().unwrap_or("en".into());
        let id = add_edition(db, json!({ "language": language, "document": document, "chart": message["chart"] }))?;
        let title = Document::new(document.as_str().unwrap_or_default().into()).title();
        json!({ "edition": { "id": id, "title": title } })
    };
    let reader = message.get("to").map(|to| json!([to, message["language"]]));
    Ok(json!({ "reader": reader, "content": content }).to_string())
}
