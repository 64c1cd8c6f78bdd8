//! The log of what the GM has done. Rows are only ever added.

use anyhow::Result;
use rusqlite::Row;

use super::columns::{At, Columns, Json};
use super::connection::{Reader, Writer};
use super::records::{Action, Cut, Entry, Logged, Reason};
use crate::time::Time;

fn logged(row: &Row) -> rusqlite::Result<Logged> {
    Ok(Logged {
        id: row.get("id")?,
        at: row.time("at")?,
        action: row.json("action")?,
        entry: row.json("entry")?,
        reason: row.json("reason")?,
        second_gm: row.get("second_gm")?,
    })
}

impl Reader {
    pub fn all_actions(&self) -> Result<Vec<Logged>> {
        self.all("SELECT * FROM actions ORDER BY id", [], logged)
    }

    pub fn actions_of(&self, stage: i64, cut: Cut) -> Result<Vec<Logged>> {
        self.all("SELECT * FROM actions WHERE stage = ? AND id <= ? ORDER BY id", (stage, cut.action), logged)
    }

    /// Each [`Action::Replace`], from every stage.
    pub fn replacements(&self, cut: Cut) -> Result<Vec<Logged>> {
        let sql = "SELECT * FROM actions WHERE action -> 'replace' IS NOT NULL AND id <= ? ORDER BY id";
        self.all(sql, [cut.action], logged)
    }
}

impl Writer {
    pub fn add_action(&self, stage: i64, at: Time, action: &Action, entry: &Entry, reason: &Reason) -> Result<i64> {
        let values = (stage, At(at), Json(action), Json(entry), Json(reason));
        self.insert("INSERT INTO actions VALUES (NULL, ?, ?, ?, ?, ?, NULL)", values)
    }

    /// For every action after `last`.
    pub fn sign_actions(&self, last: i64, second_gm: &str) -> Result<()> {
        self.run("UPDATE actions SET second_gm = ? WHERE id > ?", (second_gm, last))
    }
}
