//! The GM hears of a trouble once, and again when it clears.

use std::collections::BTreeMap;

use anyhow::Result;
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use super::Host;
use crate::report::notice::{Notice, Topic};
use crate::store::records::{Message, Outgoing, Recipient, Time};

/// A forum that is down for a moment is not worth a mail.
const PATIENCE: TimeDelta = TimeDelta::minutes(20);

/// About a day.
const STRANGERS_TRIES: u32 = 50;

#[derive(Clone, Serialize, Deserialize)]
pub struct Trouble {
    pub topic: Topic,
    pub since: Time,
    pub detail: String,
    pub told: bool,
}

impl Host {
    /// By topic, and for a player's address by that player too.
    pub fn troubles(&self) -> Result<BTreeMap<String, Trouble>> {
        Ok(self.store.note("troubles")?.unwrap_or_default())
    }

    /// `urgent` is for what will not mend by itself, or is holding up a deadline.
    pub fn report_trouble(&self, now: Time, topic: Topic, detail: &str, urgent: bool) -> Result<()> {
        self.report(now, topic.to_string(), topic, detail, urgent)
    }

    pub fn clear_trouble(&self, now: Time, topic: Topic) -> Result<()> {
        self.clear(now, &topic.to_string())
    }

    /// A letter that its recipient's side refused. One to a stranger is given up in the end, with no alert.
    pub fn report_undelivered(&self, letter: &Outgoing, now: Time, why: &str) -> Result<()> {
        match &letter.message {
            Message::Letter { to: Recipient::Player(name), .. } => {
                self.report(now, format!("address {name}"), Topic::Address, &format!("{name}: {why}"), false)
            }
            _ if letter.tries < STRANGERS_TRIES => Ok(()),
            _ => self.store.cancel(&letter.label),
        }
    }

    pub fn finish_letter(&self, sent: &Outgoing, now: Time) -> Result<()> {
        self.store.finish(sent)?;
        let Message::Letter { to: Recipient::Player(name), .. } = &sent.message else { return Ok(()) };
        self.clear(now, &format!("address {name}"))
    }

    fn report(&self, now: Time, key: String, topic: Topic, detail: &str, urgent: bool) -> Result<()> {
        // The log gets each new detail once, even where the database takes no write.
        if self.troubles().ok().and_then(|mut all| all.remove(&key)).is_none_or(|old| old.detail != detail) {
            tracing::warn!(%topic, "{detail}");
        }
        self.store.atomically(|| {
            let mut troubles = self.troubles()?;
            let trouble = troubles.entry(key.clone()).or_insert(Trouble {
                topic,
                since: now,
                detail: String::new(),
                told: false,
            });
            detail.clone_into(&mut trouble.detail);
            if !trouble.told && (urgent || now - trouble.since >= PATIENCE) {
                trouble.told = true;
                let notice = Notice::Trouble { topic, detail: detail.to_owned() };
                self.tell_gm(now, topic, &format!("trouble {key} {}", trouble.since), &notice)?;
            }
            self.store.set_note("troubles", &troubles)
        })
    }

    fn clear(&self, now: Time, key: &str) -> Result<()> {
        if !self.troubles()?.contains_key(key) {
            return Ok(());
        }
        self.store.atomically(|| {
            let mut troubles = self.troubles()?;
            let Some(Trouble { topic, since, told, .. }) = troubles.remove(key) else { return Ok(()) };
            if told {
                self.tell_gm(now, topic, &format!("trouble {key} {since} is over"), &Notice::TroubleOver { topic })?;
            }
            tracing::info!(%topic, "the trouble is over");
            self.store.set_note("troubles", &troubles)
        })
    }

    /// By mail, unless mail is the trouble.
    fn tell_gm(&self, now: Time, topic: Topic, label: &str, notice: &Notice) -> Result<()> {
        let (gm, by_message) = (&self.config.gm, topic == Topic::Mail && self.abilities()?.messages);
        let to = gm.account.clone().filter(|_| by_message).map_or(Recipient::Gm, Recipient::Account);
        self.tell(now, label, to, gm.language, notice)
    }
}
