//! The log of what players have sent. Rows are only ever added.

use anyhow::Result;
use rusqlite::Row;

use super::columns::{At, Columns, Json, Packed};
use super::connection::{Reader, Writer};
use super::records::{Channel, Cut, Sender, Submission};
use crate::orders::body::Body;
use crate::time::Time;

fn submission(row: &Row) -> rusqlite::Result<Submission> {
    Ok(Submission {
        id: row.get("id")?,
        channel: row.json("channel")?,
        source: row.get("source")?,
        sender: row.json("sender")?,
        seen_at: row.time("seen_at")?,
        counts_at: row.time("counts_at")?,
        reading: row.packed("reading")?,
    })
}

impl Reader {
    /// The whole log as it is now.
    pub fn cut(&self) -> Result<Cut> {
        let last = |table: &str| self.only(&format!("SELECT coalesce(max(id), 0) FROM {table}"), [], |row| row.get(0));
        Ok(Cut { submission: last("submissions")?, action: last("actions")?, later: None })
    }

    /// Those dated from `since` on, and those logged after submission `after`.
    pub fn recent_submissions(&self, since: Time, after: i64, cut: Cut) -> Result<Vec<Submission>> {
        let sql = "SELECT * FROM submissions WHERE id <= ?3
                   AND id IN (SELECT id FROM submissions WHERE counts_at >= ?1 UNION SELECT id FROM submissions WHERE id > ?2)
                   ORDER BY id";
        self.all(sql, (At(since), after, cut.submission), submission)
    }

    pub fn submissions_after(&self, id: i64) -> Result<Vec<Submission>> {
        self.all("SELECT * FROM submissions WHERE id > ? ORDER BY id", [id], submission)
    }

    pub fn latest_version(&self, channel: Channel, source: &str) -> Result<Option<Submission>> {
        let sql = "SELECT * FROM submissions WHERE source = ? AND channel = ? ORDER BY id DESC";
        self.one(sql, (source, Json(channel)), submission)
    }

    pub fn version_before(&self, later: &Submission) -> Result<Option<Submission>> {
        let sql = "SELECT * FROM submissions WHERE source = ? AND channel = ? AND id < ? ORDER BY id DESC";
        self.one(sql, (&later.source, Json(later.channel), later.id), submission)
    }

    /// Every submission from someone who was not then a player.
    pub fn strangers_submissions(&self) -> Result<Vec<Submission>> {
        self.all("SELECT * FROM submissions WHERE sender ->> 'player' IS NULL ORDER BY id", [], submission)
    }

    pub fn count_submissions(&self, sender: &Sender, since: Time) -> Result<u32> {
        let sql = "SELECT count(*) FROM submissions
                   WHERE seen_at > ? AND (sender ->> 'player' = ? OR sender ->> 'account' = ?)";
        let player = sender.player.as_ref().map(|army| army.0.as_str());
        self.only(sql, (At(since), player, &sender.account), |row| row.get(0))
    }

    pub fn count_strangers_submissions(&self, since: Time) -> Result<u32> {
        let sql = "SELECT count(*) FROM submissions
                   WHERE seen_at > ? AND sender ->> 'player' IS NULL AND NOT sender ->> 'gm'";
        self.only(sql, [At(since)], |row| row.get(0))
    }

    pub fn count_messages_from(&self, account: &str, since: Time) -> Result<u32> {
        let sql = "SELECT count(*) FROM messages WHERE seen_at > ? AND sender ->> 'account' = ?";
        self.only(sql, (At(since), account), |row| row.get(0))
    }

    pub fn has_message(&self, source: &str) -> Result<bool> {
        self.exists("SELECT 1 FROM messages WHERE source = ?", [source])
    }

    /// Each private message that has been taken in, by its source, and who sent it.
    pub fn senders_of_messages(&self) -> Result<Vec<(String, Sender)>> {
        self.all("SELECT source, sender FROM messages", [], |row| Ok((row.get("source")?, row.json("sender")?)))
    }
}

impl Writer {
    /// The record's own id is ignored, and the new one returned.
    pub fn add_submission(&self, new: &Submission) -> Result<i64> {
        let Submission { id: _, channel, source, sender, seen_at, counts_at, reading } = new;
        let values = (Json(channel), source, Json(sender), At(*seen_at), At(*counts_at), Packed(reading));
        self.insert("INSERT INTO submissions VALUES (NULL, ?, ?, ?, ?, ?, ?, 0)", values)
    }

    /// Hands over what has not been answered, which from now on counts as answered.
    pub fn take_unanswered(&self) -> Result<Vec<Submission>> {
        let waiting = self.all("SELECT * FROM submissions WHERE NOT answered ORDER BY id", [], submission)?;
        self.run("UPDATE submissions SET answered = 1 WHERE NOT answered", [])?;
        Ok(waiting)
    }

    pub fn leave_unanswered(&self, source: &str) -> Result<()> {
        self.run("UPDATE submissions SET answered = 1 WHERE source = ?", [source])
    }

    pub fn keep_message(&self, source: &str, sender: &Sender, seen_at: Time, body: &Body) -> Result<()> {
        self.run("INSERT INTO messages VALUES (?, ?, ?, ?)", (source, Json(sender), At(seen_at), Packed(body)))
    }

    /// So that nothing which `other` has taken in is acted on again.
    pub fn take_messages_from(&self, other: &Reader) -> Result<()> {
        let rows: Vec<(String, String, i64, Vec<u8>)> =
            other.all("SELECT * FROM messages", [], |row| row.try_into())?;
        rows.into_iter().try_for_each(|row| self.run("INSERT OR IGNORE INTO messages VALUES (?, ?, ?, ?)", row))
    }
}
