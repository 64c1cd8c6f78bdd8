//! Army lists that were entered on the public page, each waiting for its code to come from a forum account.

use anyhow::Result;

use super::columns::{At, Columns, Packed};
use super::connection::{Reader, Writer};
use crate::orders::blocks::Reading;
use crate::time::Time;

pub struct Ticket {
    pub code: String,
    /// The forum name that the code must come from.
    pub nick: String,
    /// The list, and the answers to its questions.
    pub reading: Reading,
    pub expires: Time,
    /// The source of the post or the message that brought the code.
    pub used_by: Option<String>,
}

impl Reader {
    pub fn ticket(&self, code: &str) -> Result<Option<Ticket>> {
        Ok(self.tickets("WHERE code = ?", [code])?.pop())
    }

    fn tickets(&self, condition: &str, values: impl rusqlite::Params) -> Result<Vec<Ticket>> {
        self.all(&format!("SELECT * FROM tickets {condition}"), values, |row| {
            Ok(Ticket {
                code: row.get("code")?,
                nick: row.get("nick")?,
                reading: row.packed("reading")?,
                expires: row.time("expires")?,
                used_by: row.get("used_by")?,
            })
        })
    }
}

impl Writer {
    pub fn save_ticket(&self, Ticket { code, nick, reading, expires, used_by }: &Ticket) -> Result<()> {
        let values = (code, nick, Packed(reading), At(*expires), used_by);
        self.run("INSERT OR REPLACE INTO tickets VALUES (?, ?, ?, ?, ?)", values)
    }

    pub fn drop_tickets_unused_by(&self, time: Time) -> Result<()> {
        self.run("DELETE FROM tickets WHERE used_by IS NULL AND expires < ?", [At(time)])
    }

    pub fn take_tickets_from(&self, other: &Reader) -> Result<()> {
        other.tickets("", [])?.iter().try_for_each(|ticket| self.save_ticket(ticket))
    }
}
