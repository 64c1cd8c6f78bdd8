//! Posts and letters waiting to go out.

use anyhow::Result;
use rusqlite::Row;

use super::columns::{At, Columns, Json, Packed};
use super::connection::{Reader, Writer};
use super::records::{Channel, Kind, Label, Message, Outgoing, Recipient};
use crate::i18n::Phrase;
use crate::time::Time;

pub(super) fn outgoing(row: &Row) -> rusqlite::Result<Outgoing> {
    Ok(Outgoing {
        id: row.get("id")?,
        label: Label { kind: row.json("kind")?, about: row.get("about")?, text: row.get("label")? },
        channel: row.json("channel")?,
        message: row.packed("message")?,
        queued_at: row.time("queued_at")?,
        tries: row.get("tries")?,
        error: row.json("error")?,
        parts_sent: row.get("parts_sent")?,
    })
}

impl Reader {
    pub fn was_queued(&self, label: &Label) -> Result<bool> {
        self.exists("SELECT 1 FROM outbox WHERE label = ?", [&label.text])
    }

    pub fn is_waiting(&self, label: &Label) -> Result<bool> {
        self.exists("SELECT 1 FROM outbox WHERE label = ? AND NOT done", [&label.text])
    }

    pub fn waiting(&self) -> Result<Vec<Outgoing>> {
        self.all("SELECT * FROM outbox WHERE NOT done ORDER BY id", [], outgoing)
    }

    /// With the time for its next try.
    ///
    /// Posts go out strictly in order, but for those to applicants, which go last. Letters do not wait for one another.
    /// Of those that are due, the ones that have failed take turns at the back, and the rest go in this order: the
    /// campaign's own, answers to players, answers to strangers.
    pub fn next_in(&self, channel: Channel, now: Time) -> Result<Option<(Outgoing, Time)>> {
        let sql = "SELECT * FROM outbox WHERE NOT done AND channel = ?1
                   AND (kind IN (?3, ?4) OR (SELECT restored IS NULL FROM progress))
                   ORDER BY iif(?2, 0, max(next_try, ?5)), iif(?2 OR tries = 0, 0, next_try),
                            iif(cause IS NULL, 0, 1 + (cause LIKE 'stranger %')), id
                   LIMIT 1";
        let [restored, trouble] = Kind::ALERTS.map(Json);
        let values = (Json(channel), channel == Channel::Thread, restored, trouble, At(now));
        self.one(sql, values, |row| Ok((outgoing(row)?, row.time("next_try")?)))
    }

    /// Those in its channel that were queued before it, have failed, and are due for another try.
    pub fn due_again_before(&self, later: &Outgoing, now: Time) -> Result<Vec<Outgoing>> {
        let sql = "SELECT * FROM outbox WHERE NOT done AND channel = ? AND id < ? AND tries > 0 AND next_try <= ? ORDER BY id";
        self.all(sql, (Json(later.channel), later.id, At(now)), outgoing)
    }
}

/// A message is found by its label and not its id, since a restore may have renumbered the rows while it was being sent.
impl Writer {
    /// A label is queued once. Only a post that is kept up to date can be queued again, with new words.
    pub fn queue(&self, label: &Label, message: &Message, channel: Channel, now: Time) -> Result<()> {
        if label.kind.is_kept_up_to_date() && self.words_of(label)?.is_some_and(|earlier| earlier != *message) {
            let sql = "UPDATE outbox SET message = ?, done = 0, tries = 0 WHERE label = ?";
            return self.run(sql, (Packed(message), &label.text));
        }
        let sql = "INSERT OR IGNORE INTO outbox (label, kind, about, channel, message, queued_at, next_try)
                   VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?6)";
        self.run(sql, (&label.text, Json(label.kind), label.about, Json(channel), Packed(message), At(now)))
    }

    pub fn reword(&self, label: &Label, message: &Message) -> Result<()> {
        self.run("UPDATE outbox SET message = ? WHERE label = ?", (Packed(message), &label.text))
    }

    fn words_of(&self, label: &Label) -> Result<Option<Message>> {
        let sql = "SELECT message FROM outbox WHERE label = ? AND message IS NOT NULL";
        self.one(sql, [&label.text], |row| row.packed("message"))
    }

    /// Takes back all of one kind that is about this stage or draft.
    pub fn cancel(&self, kind: Kind, about: i64) -> Result<()> {
        let sql = "UPDATE outbox SET done = 1, error = NULL, message = NULL WHERE message IS NOT NULL AND kind = ? AND about = ?";
        self.run(sql, (Json(kind), about))
    }

    pub fn drop_letters_to(&self, reader: &Recipient) -> Result<()> {
        let is_theirs = |one: &&Outgoing| matches!(&one.message.reader, Some((to, _)) if to == reader);
        self.waiting()?.iter().filter(is_theirs).try_for_each(|letter| self.finish(letter))
    }

    /// It has gone, or is given up. A post whose words have changed meanwhile stays in the queue.
    pub fn finish(&self, sent: &Outgoing) -> Result<()> {
        let keeps_words = sent.label.kind.is_kept_up_to_date();
        if keeps_words && self.words_of(&sent.label)?.is_some_and(|latest| latest != sent.message) {
            return Ok(());
        }
        let sql = "UPDATE outbox SET done = 1, error = NULL, message = iif(?, message, NULL) WHERE label = ?";
        self.run(sql, (keeps_words, &sent.label.text))
    }

    pub fn finish_part(&self, sent: &Outgoing) -> Result<()> {
        let sql = "UPDATE outbox SET parts_sent = ?, next_try = queued_at WHERE label = ?";
        self.run(sql, (sent.parts_sent + 1, &sent.label.text))
    }

    pub fn reroute(&self, letter: &Outgoing, channel: Channel) -> Result<()> {
        self.run("UPDATE outbox SET channel = ? WHERE label = ?", (Json(channel), &letter.label.text))
    }

    pub fn reroute_all(&self, from: Channel, to: Channel) -> Result<()> {
        self.run("UPDATE outbox SET channel = ? WHERE NOT done AND channel = ?", (Json(to), Json(from)))
    }

    pub fn postpone(&self, failed: &Outgoing, until: Time, error: &Phrase) -> Result<()> {
        let sql = "UPDATE outbox SET tries = tries + 1, next_try = ?, error = ? WHERE label = ?";
        self.run(sql, (At(until), Json(error), &failed.label.text))
    }

    pub fn try_at(&self, waiting: &Outgoing, time: Time) -> Result<()> {
        self.run("UPDATE outbox SET next_try = ? WHERE label = ?", (At(time), &waiting.label.text))
    }

    /// After a restart or a new address, whatever is waiting is worth trying at once.
    pub fn retry_all_now(&self, now: Time) -> Result<()> {
        self.run("UPDATE outbox SET next_try = ?1 WHERE NOT done AND next_try > ?1", [At(now)])
    }
}
