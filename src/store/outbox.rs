//! Messages waiting to go out, and the posts that have been tried.

use anyhow::Result;
use rusqlite::Row;

use super::records::{Message, Outgoing, Posting, Time};
use super::{Json, Store, json};

fn outgoing(row: &Row) -> rusqlite::Result<Outgoing> {
    Ok(Outgoing {
        id: row.get(0)?,
        label: row.get(1)?,
        message: json(row, 3)?,
        queued_at: row.get(4)?,
        tries: row.get(6)?,
        next_try: row.get(7)?,
        error: row.get(8)?,
    })
}

fn posting(row: &Row) -> rusqlite::Result<Posting> {
    Ok(Posting {
        reference: row.get(0)?,
        sent_at: row.get(1)?,
        landed: row.get(2)?,
        post: row.get(3)?,
        text: row.get(4)?,
    })
}

impl Store {
    /// A label is queued once. Only a minor post can be queued again, with new words.
    pub fn queue(&self, label: &str, message: &Message, now: Time) -> Result<()> {
        let sql = "INSERT INTO outbox (label, is_post, message, queued_at, next_try) VALUES (?1, ?2, ?3, ?4, ?4)
                   ON CONFLICT DO UPDATE SET message = ?3, done = 0, tries = 0 WHERE ?5 AND message != ?3";
        self.run(
            sql,
            (
                label,
                matches!(message, Message::Post { .. }),
                Json(message),
                now,
                matches!(message, Message::Post { minor: true, .. }),
            ),
        )
        .map(drop)
    }

    pub fn was_queued(&self, label: &str) -> Result<bool> {
        Ok(self.one("SELECT 1 FROM outbox WHERE label = ?", [label], |_| Ok(()))?.is_some())
    }

    pub fn cancel(&self, label: &str) -> Result<()> {
        self.run("UPDATE outbox SET done = 1, error = 'no longer needed' WHERE label = ? AND NOT done", [label])
            .map(drop)
    }

    pub fn waiting(&self) -> Result<Vec<Outgoing>> {
        self.all("SELECT * FROM outbox WHERE NOT done ORDER BY id", [], outgoing)
    }

    /// Posts go out strictly in order.
    pub fn next_post(&self) -> Result<Option<Outgoing>> {
        self.one("SELECT * FROM outbox WHERE NOT done AND is_post ORDER BY id", [], outgoing)
    }

    /// Letters do not wait for one another.
    pub fn next_letter(&self) -> Result<Option<Outgoing>> {
        self.one("SELECT * FROM outbox WHERE NOT done AND NOT is_post ORDER BY next_try, id", [], outgoing)
    }

    /// A post whose words changed while it was being sent stays in the queue.
    pub fn finish(&self, sent: &Outgoing) -> Result<()> {
        self.run(
            "UPDATE outbox SET done = 1, error = NULL WHERE id = ? AND (NOT is_post OR message = ?)",
            (sent.id, Json(&sent.message)),
        )
        .map(drop)
    }

    pub fn postpone(&self, id: i64, until: Time, error: &str) -> Result<()> {
        self.run("UPDATE outbox SET tries = tries + 1, next_try = ?, error = ? WHERE id = ?", (until, error, id))
            .map(drop)
    }

    pub fn try_at(&self, id: i64, time: Time) -> Result<()> {
        self.run("UPDATE outbox SET next_try = ? WHERE id = ?", (time, id)).map(drop)
    }

    /// After a restart or a new address, whatever is waiting is worth trying at once.
    pub fn hurry(&self, now: Time) -> Result<()> {
        self.run("UPDATE outbox SET next_try = ?1 WHERE NOT done AND next_try > ?1", [now]).map(drop)
    }

    pub fn posting(&self, reference: &str) -> Result<Option<Posting>> {
        self.one("SELECT * FROM postings WHERE reference = ?", [reference], posting)
    }

    pub fn postings_without_post(&self) -> Result<Vec<Posting>> {
        self.all("SELECT * FROM postings WHERE post IS NULL", [], posting)
    }

    pub fn save_posting(&self, posting: &Posting) -> Result<()> {
        let Posting { reference, sent_at, landed, post, text } = posting;
        self.run("INSERT OR REPLACE INTO postings VALUES (?, ?, ?, ?, ?)", (reference, sent_at, landed, post, text))
            .map(drop)
    }

    pub fn is_own_post(&self, id: &str) -> Result<bool> {
        Ok(self.one("SELECT 1 FROM postings WHERE post = ?", [id], |_| Ok(()))?.is_some())
    }
}
