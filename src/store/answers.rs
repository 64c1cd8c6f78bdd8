//! The part of the outbox that answers what people have sent.

use anyhow::Result;

use super::columns::{At, Columns, Json};
use super::connection::{Reader, Writer};
use super::outbox::outgoing;
use super::records::{Channel, Kind, Label, Outgoing, Sender};
use crate::time::Time;

impl Reader {
    /// When the last receipt that this sender caused was queued.
    pub fn last_receipt_for(&self, sender: &Sender) -> Result<Option<Time>> {
        let sql = "SELECT queued_at FROM outbox WHERE cause = ? AND kind = ? ORDER BY id DESC";
        self.one(sql, (sender.key(), Json(Kind::Receipt)), |row| row.time("queued_at"))
    }

    pub fn last_queued(&self) -> Result<i64> {
        self.only("SELECT coalesce(max(id), 0) FROM outbox", [], |row| row.get(0))
    }

    /// The letters that a sender caused and of which no part has gone, oldest first, each with its next try.
    pub fn waiting_answers(&self, sender: &Sender) -> Result<Vec<(Outgoing, Time)>> {
        let sql = "SELECT * FROM outbox WHERE cause = ? AND NOT done AND parts_sent = 0 AND channel != ? ORDER BY id";
        self.all(sql, (sender.key(), Json(Channel::Thread)), |row| Ok((outgoing(row)?, row.time("next_try")?)))
    }

    pub fn count_answers_sent(&self, sender: &Sender, since: Time) -> Result<u32> {
        let sql = "SELECT count(*) FROM outbox WHERE cause = ? AND done AND queued_at >= ?";
        self.only(sql, (sender.key(), At(since)), |row| row.get(0))
    }
}

impl Writer {
    pub fn hold(&self, label: &Label, until: Time) -> Result<()> {
        self.run("UPDATE outbox SET next_try = ? WHERE label = ?", (At(until), &label.text))
    }

    /// All that was queued after `last` and has no cause yet. False if there is none.
    pub fn set_cause(&self, sender: &Sender, last: i64) -> Result<bool> {
        let sql = "UPDATE outbox SET cause = ? WHERE id > ? AND cause IS NULL AND NOT done RETURNING id";
        Ok(!self.all(sql, (sender.key(), last), |_| Ok(()))?.is_empty())
    }

    /// They then go out before whatever is queued next.
    pub fn hasten_receipts(&self, now: Time) -> Result<()> {
        let sql = "UPDATE outbox SET cause = NULL, next_try = iif(tries = 0, min(next_try, ?), next_try)
                   WHERE kind = ? AND NOT done";
        self.run(sql, (At(now), Json(Kind::Receipt)))
    }

    pub fn take_the_place_of(&self, merged: &Label, letters: &[&Outgoing], due: Time) -> Result<()> {
        let sql = "UPDATE outbox SET done = 1, error = NULL, message = NULL, cause = NULL WHERE label = ?";
        letters.iter().try_for_each(|letter| self.run(sql, [&letter.label.text]))?;
        let tries = letters.iter().map(|letter| letter.tries).max();
        self.run("UPDATE outbox SET next_try = ?, tries = ? WHERE label = ?", (At(due), tries, &merged.text))
    }
}
