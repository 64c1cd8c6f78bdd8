//! Posts and letters waiting to go out.

use anyhow::Result;
use rusqlite::Row;

use super::records::{Lane, Message, Outgoing, Recipient, Time};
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
        parts_sent: row.get(9)?,
    })
}

impl Store {
    /// A label is queued once. Only a minor post can be queued again, with new words.
    pub fn queue(&self, label: &str, message: &Message, now: Time) -> Result<()> {
        let sql = "INSERT INTO outbox (label, lane, message, queued_at, next_try) VALUES (?1, ?2, ?3, ?4, ?4)
                   ON CONFLICT DO UPDATE SET message = ?3, done = 0, tries = 0 WHERE ?5 AND message != ?3";
        let (lane, minor) = match message {
            Message::Post { minor, .. } => (Lane::Post, *minor),
            Message::Letter { to: Recipient::Account(_), .. } => (Lane::Message, false),
            Message::Letter { .. } => (Lane::Mail, false),
        };
        self.run(sql, (label, <&str>::from(lane), Json(message), now, minor)).map(drop)
    }

    pub fn was_queued(&self, label: &str) -> Result<bool> {
        Ok(self.one("SELECT 1 FROM outbox WHERE label = ?", [label], |_| Ok(()))?.is_some())
    }

    /// Takes back what waits under this label, or under one that begins with it and a space.
    pub fn cancel(&self, label: &str) -> Result<()> {
        let sql = "UPDATE outbox SET done = 1, error = 'no longer needed' WHERE NOT done AND instr(label || ' ', ? || ' ') = 1";
        self.run(sql, [label]).map(drop)
    }

    pub fn waiting(&self) -> Result<Vec<Outgoing>> {
        self.all("SELECT * FROM outbox WHERE NOT done ORDER BY id", [], outgoing)
    }

    /// Posts go out strictly in order; letters do not wait for one another.
    /// While a restored campaign awaits the GM's word, only the word of that goes out, and alerts.
    pub fn next_in(&self, lane: Lane) -> Result<Option<Outgoing>> {
        let sql = "SELECT * FROM outbox WHERE NOT done AND lane = ?1
                   AND (label LIKE 'restored %' OR label LIKE 'trouble %'
                        OR NOT EXISTS (SELECT 1 FROM notes WHERE name = 'restored' AND value != 'null'))
                   ORDER BY iif(?1 = 'post', '', next_try), id";
        self.one(sql, [<&str>::from(lane)], outgoing)
    }

    pub fn reroute(&self, letter: &Outgoing, lane: Lane) -> Result<()> {
        self.run("UPDATE outbox SET lane = ? WHERE label = ?", (<&str>::from(lane), &letter.label)).map(drop)
    }

    /// A post whose words changed while it was being sent stays in the queue.
    pub fn finish(&self, sent: &Outgoing) -> Result<()> {
        let sql = "UPDATE outbox SET done = 1, error = NULL WHERE label = ? AND (NOT ? OR message = ?)";
        let minor = matches!(sent.message, Message::Post { minor: true, .. });
        self.run(sql, (&sent.label, minor, Json(&sent.message))).map(drop)
    }

    pub fn finish_part(&self, sent: &Outgoing) -> Result<()> {
        self.run(
            "UPDATE outbox SET parts_sent = ?, next_try = queued_at WHERE label = ?",
            (sent.parts_sent + 1, &sent.label),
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
}
