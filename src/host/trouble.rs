//! The GM hears of a trouble once, and again when it clears.

use std::collections::BTreeMap;

use anyhow::Result;
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use super::Host;
use crate::report::notice::{Notice, Topic};
use crate::store::records::{Message, Recipient, Time};

/// A forum that is down for a moment is not worth a mail.
const PATIENCE: TimeDelta = TimeDelta::minutes(20);

#[derive(Clone, Serialize, Deserialize)]
pub struct Trouble {
    pub since: Time,
    pub detail: String,
    pub told: bool,
}

impl Host {
    /// By topic.
    pub fn troubles(&self) -> Result<BTreeMap<String, Trouble>> {
        Ok(self.store.note("troubles")?.unwrap_or_default())
    }

    /// `urgent` is for what will not mend by itself, or is holding up a deadline.
    pub fn report_trouble(&self, now: Time, topic: Topic, detail: &str, urgent: bool) -> Result<()> {
        // The log gets each new detail once, even where the database takes no write.
        if self
            .troubles()
            .ok()
            .and_then(|mut all| all.remove(&topic.to_string()))
            .is_none_or(|old| old.detail != detail)
        {
            tracing::warn!(%topic, "{detail}");
        }
        self.store.atomically(|| {
            let mut troubles = self.troubles()?;
            let trouble =
                troubles.entry(topic.to_string()).or_insert(Trouble { since: now, detail: String::new(), told: false });
            detail.clone_into(&mut trouble.detail);
            if !trouble.told && (urgent || now - trouble.since >= PATIENCE) {
                trouble.told = true;
                self.tell_gm(
                    now,
                    topic,
                    &format!("trouble {topic} {}", trouble.since),
                    &Notice::Trouble { topic, detail: detail.to_owned() },
                )?;
            }
            self.store.set_note("troubles", &troubles)
        })
    }

    pub fn clear_trouble(&self, now: Time, topic: Topic) -> Result<()> {
        if !self.troubles()?.contains_key(&topic.to_string()) {
            return Ok(());
        }
        self.store.atomically(|| {
            let mut troubles = self.troubles()?;
            if let Some(trouble) = troubles.remove(&topic.to_string()).filter(|trouble| trouble.told) {
                self.tell_gm(
                    now,
                    topic,
                    &format!("trouble {topic} {} is over", trouble.since),
                    &Notice::TroubleOver { topic },
                )?;
            }
            tracing::info!(%topic, "the trouble is over");
            self.store.set_note("troubles", &troubles)
        })
    }

    /// By mail, unless mail is the trouble.
    fn tell_gm(&self, now: Time, topic: Topic, label: &str, notice: &Notice) -> Result<()> {
        let (gm, by_message) = (&self.config.gm, topic == Topic::Mail && self.abilities()?.messages);
        let to = gm.account.clone().filter(|_| by_message).map_or(Recipient::Gm, Recipient::Account);
        let document = self.texts.say(gm.language, "notice", notice)?;
        self.store.queue(label, &Message::Letter { to, language: gm.language, document, chart: None }, now)
    }
}
