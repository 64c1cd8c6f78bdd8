//! Format 1 -> format 2.
//!
//! It works on SQL and loose JSON, and uses none of the stored types, so that a later change to them leaves it as it is.

mod log;
mod notes;
mod outbox;

use anyhow::{Context, Result};
use rusqlite::Connection;
use rusqlite::functions::FunctionFlags;
use serde_json::{Value, json};

use crate::rules::name::Name;
use crate::store::columns::deflate;
use crate::time::Time;

const TABLES: [&str; 14] = [
    "campaign",
    "rulesets",
    "stages",
    "drafts",
    "editions",
    "threads",
    "posts",
    "post_versions",
    "messages",
    "submissions",
    "actions",
    "outbox",
    "postings",
    "notes",
];
const INDEXES: [&str; 7] = [
    "one_live_draft",
    "posts_by_time",
    "versions_by_post",
    "submissions_by_source",
    "submissions_by_time",
    "submissions_unanswered",
    "outbox_waiting",
];

pub fn migrate(db: &Connection) -> Result<()> {
    add_functions(db)?;
    INDEXES.iter().try_for_each(|index| db.execute_batch(&format!("DROP INDEX {index}")))?;
    TABLES.iter().try_for_each(|table| db.execute_batch(&format!("ALTER TABLE {table} RENAME TO old_{table}")))?;
    db.execute_batch(include_str!("../2.sql"))?;
    db.execute_batch(include_str!("copy.sql"))?;
    notes::migrate(db)?;
    editions(db)?;
    drafts(db)?;
    outbox::migrate(db, add_edition)?;
    Ok(TABLES.iter().try_for_each(|table| db.execute_batch(&format!("DROP TABLE old_{table}")))?)
}

fn add_functions(db: &Connection) -> rusqlite::Result<()> {
    let flags = FunctionFlags::SQLITE_UTF8;
    let failed = |error: anyhow::Error| rusqlite::Error::UserFunctionError(error.into());
    db.create_scalar_function("nanoseconds", 1, flags, move |call| {
        call.get::<Option<String>>(0)?.map(|time| nanoseconds(&time)).transpose().map_err(failed)
    })?;
    db.create_scalar_function("pack", 1, flags, |call| Ok(deflate(call.get::<String>(0)?.as_bytes(), None)))?;
    db.create_scalar_function("name_key", 1, flags, |call| Ok(Name::new(&call.get::<String>(0)?).key().to_owned()))?;
    db.create_scalar_function("log_entry", 1, flags, |call| Ok(log::entry(&call.get::<String>(0)?).to_string()))?;
    db.create_scalar_function("log_reason", 1, flags, |call| Ok(log::reason(&call.get::<String>(0)?).to_string()))
}

fn nanoseconds(time: &str) -> Result<i64> {
    Ok(time.parse::<Time>()?.as_nanosecond().clamp(i64::MIN.into(), i64::MAX.into()) as i64)
}

fn editions(db: &Connection) -> Result<()> {
    let mut select = db.prepare("SELECT stage, edition FROM old_editions ORDER BY stage, reader")?;
    let mut rows = select.query([])?;
    while let Some(row) = rows.next()? {
        let id = add_edition(db, serde_json::from_str(&row.get::<_, String>(1)?)?)?;
        db.execute("UPDATE editions SET stage = ? WHERE id = ?", (row.get::<_, i64>(0)?, id))?;
    }
    Ok(())
}

/// Only the current stage's drafts are still read, so the others' copies of their texts are left behind.
fn drafts(db: &Connection) -> Result<()> {
    let mut select = db.prepare("SELECT id, content FROM old_drafts WHERE stage = (SELECT max(id) FROM stages)")?;
    let mut rows = select.query([])?;
    while let Some(row) = rows.next()? {
        let content: Value = serde_json::from_str(&row.get::<_, String>(1)?)?;
        let reports = content["reports"].as_array().context("a draft has no reports")?.iter().map(|report| &report[1]);
        for edition in [&content["post"]].into_iter().chain(reports) {
            let id = add_edition(db, edition.clone())?;
            db.execute("UPDATE editions SET draft = ? WHERE id = ?", (row.get::<_, i64>(0)?, id))?;
        }
    }
    Ok(())
}

/// Of no draft and no stage as yet. Returns its id.
fn add_edition(db: &Connection, mut edition: Value) -> Result<i64> {
    let secrets = take_secrets(&mut edition["chart"])?;
    let chart = edition["chart"].to_string();
    db.execute(
        "INSERT INTO charts (chart) SELECT pack(?1) WHERE pack(?1) NOT IN (SELECT chart FROM charts)",
        [&chart],
    )?;
    let orders = &edition["data"]["orders"];
    let figures = ["opening", "income", "spent", "closing"].map(|name| (name, orders[name].clone()));
    let ledger = orders.is_object().then(|| Value::from_iter(figures).to_string());
    let body = format!("{}\n{}", edition["data"], edition["document"].as_str().context("an edition has no text")?);
    let reader = secrets.as_ref().and_then(|secrets| secrets["reader"].as_str()).unwrap_or_default();
    let sql = "INSERT INTO editions (reader, language, chart, secrets, ledger, body)
               VALUES (name_key(?), ?, (SELECT id FROM charts WHERE chart = pack(?)), ?, ?, pack(?))";
    db.execute(
        sql,
        (reader, edition["language"].to_string(), chart, secrets.as_ref().map(Value::to_string), ledger, body),
    )?;
    Ok(db.last_insert_rowid())
}

/// Format 1 kept a player's secrets mixed into a copy of the public chart.
fn take_secrets(chart: &mut Value) -> Result<Option<Value>> {
    let fields = chart.as_object_mut().context("an edition has no chart")?;
    let findings = fields.remove("findings");
    let Some(reader) = fields.remove("reader").filter(|reader| !reader.is_null()) else { return Ok(None) };
    let realms = chart["realms"].as_array_mut().context("a chart has no realms")?;
    let player = realms.iter().position(|realm| realm["name"] == reader).context("a chart lacks its reader")?;
    let mut take = |list: &str, secret: &[&str]| -> Vec<Value> {
        let is_secret = |item: &mut Value| secret.iter().any(|word| item[1] == *word);
        realms[player][list].as_array_mut().map(|items| items.extract_if(.., is_secret).collect()).unwrap_or_default()
    };
    let groups = take("groups", &["stealth", "patrol"]);
    let routes: Vec<Value> = take("routes", &["unseen"]).iter().map(|route| route[0].clone()).collect();
    Ok(Some(json!({ "reader": reader, "player": player, "groups": groups, "routes": routes, "findings": findings })))
}
