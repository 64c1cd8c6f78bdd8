//! The log of inputs: submissions and the GM's actions. Rows are only ever added.

use anyhow::Result;
use rusqlite::Row;

use super::records::{Action, Channel, Cut, Logged, Sender, Submission, Time};
use super::{Json, Store, json};
use crate::orders::body::Body;

fn submission(row: &Row) -> rusqlite::Result<Submission> {
    Ok(Submission {
        id: row.get(0)?,
        channel: json(row, 1)?,
        source: row.get(2)?,
        sender: json(row, 3)?,
        seen_at: row.get(4)?,
        counts_at: row.get(5)?,
        reading: json(row, 6)?,
    })
}

fn logged(row: &Row) -> rusqlite::Result<Logged> {
    Ok(Logged { id: row.get(0)?, at: row.get(2)?, action: json(row, 3)?, summary: row.get(4)?, reason: row.get(5)? })
}

impl Store {
    pub fn cut(&self) -> Result<Cut> {
        let last = |table: &str| {
            self.one(&format!("SELECT coalesce(max(id), 0) FROM {table}"), [], |row| row.get(0))
                .map(Option::unwrap_or_default)
        };
        Ok(Cut { submission: last("submissions")?, action: last("actions")?, later: None })
    }

    /// The record's own id is ignored, and the new one returned.
    pub fn add_submission(&self, new: &Submission) -> Result<i64> {
        let sql = "INSERT INTO submissions VALUES (NULL, ?, ?, ?, ?, ?, ?, 0)";
        self.insert(
            sql,
            (Json(new.channel), &new.source, Json(&new.sender), new.seen_at, new.counts_at, Json(&new.reading)),
        )
    }

    /// Those dated from `since` on, and those logged after submission `after`.
    pub fn recent_submissions(&self, since: Time, after: i64, cut: Cut) -> Result<Vec<Submission>> {
        let sql = "SELECT * FROM submissions WHERE id <= ?3
                   AND id IN (SELECT id FROM submissions WHERE counts_at >= ?1 UNION SELECT id FROM submissions WHERE id > ?2)
                   ORDER BY id";
        self.all(sql, (since, after, cut.submission), submission)
    }

    /// The latest version of a message that came before submission `before`.
    pub fn earlier_version(&self, channel: Channel, source: &str, before: i64) -> Result<Option<Submission>> {
        self.one(
            "SELECT * FROM submissions WHERE source = ? AND channel = ? AND id < ? ORDER BY id DESC",
            (source, Json(channel), before),
            submission,
        )
    }

    /// Every submission from someone who was not then a player.
    pub fn strangers_submissions(&self) -> Result<Vec<Submission>> {
        self.all("SELECT * FROM submissions WHERE sender ->> 'player' IS NULL ORDER BY id", [], submission)
    }

    pub fn leave_unanswered(&self, source: &str) -> Result<()> {
        self.run("UPDATE submissions SET answered = 1 WHERE source = ?", [source]).map(drop)
    }

    pub fn count_submissions(&self, sender: &Sender, since: Time) -> Result<u32> {
        let sql = "SELECT count(*) FROM submissions WHERE counts_at > ? AND (sender ->> 'player' = ? OR sender ->> 'account' = ?)";
        let player = sender.player.as_ref().map(|name| name.as_str());
        Ok(self.one(sql, (since, player, &sender.account), |row| row.get(0))?.unwrap_or(0))
    }

    /// Keeps a private message whole. False if it has been kept before.
    pub fn keep_message(&self, source: &str, sender: &Sender, seen_at: Time, body: &Body) -> Result<bool> {
        Ok(self
            .run("INSERT OR IGNORE INTO messages VALUES (?, ?, ?, ?)", (source, Json(sender), seen_at, Json(body)))?
            > 0)
    }

    /// So that nothing which `other` has taken in is acted on again.
    pub fn know_messages_of(&self, other: &Self) -> Result<()> {
        let read = |row: &Row| Ok((row.get::<_, String>(0)?, json(row, 1)?, row.get(2)?, json(row, 3)?));
        for (source, sender, seen_at, body) in other.all("SELECT * FROM messages", [], read)? {
            self.keep_message(&source, &sender, seen_at, &body)?;
        }
        Ok(())
    }

    pub fn sender_of_message(&self, source: &str) -> Result<Option<Sender>> {
        self.one("SELECT sender FROM messages WHERE source = ?", [source], |row| json(row, 0))
    }

    /// Hands over what has not been answered, which from now on counts as answered.
    pub fn take_unanswered(&self) -> Result<Vec<Submission>> {
        let waiting = self.all("SELECT * FROM submissions WHERE NOT answered ORDER BY id", [], submission)?;
        self.run("UPDATE submissions SET answered = 1 WHERE NOT answered", [])?;
        Ok(waiting)
    }

    pub fn add_action(&self, stage: i64, at: Time, action: &Action, summary: &str, reason: &str) -> Result<i64> {
        self.insert("INSERT INTO actions VALUES (NULL, ?, ?, ?, ?, ?)", (stage, at, Json(action), summary, reason))
    }

    pub fn actions_of(&self, stage: i64, cut: Cut) -> Result<Vec<Logged>> {
        self.all("SELECT * FROM actions WHERE stage = ? AND id <= ? ORDER BY id", (stage, cut.action), logged)
    }

    /// Those of one kind, such as `grace`, from every stage.
    pub fn actions_of_kind(&self, kind: &str, cut: Cut) -> Result<Vec<Logged>> {
        self.all(
            "SELECT * FROM actions WHERE action -> ? IS NOT NULL AND id <= ? ORDER BY id",
            (kind, cut.action),
            logged,
        )
    }

    pub fn all_actions(&self) -> Result<Vec<Logged>> {
        self.all("SELECT * FROM actions ORDER BY id", [], logged)
    }
}
