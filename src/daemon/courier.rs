//! Sends the outbox's letters. One that cannot go holds up no other.

use std::rc::Rc;

use anyhow::Result;
use chrono::TimeDelta;
use serde_json::json;

use super::{Clock, back_off};
use crate::host::Host;
use crate::mail::{Letter, Mailer, Undelivered};
use crate::report::notice::Topic;
use crate::store::records::{Message, Outgoing, Recipient, Time};

pub struct Courier {
    host: Rc<Host>,
    clock: Clock,
    mailer: Mailer,
}

impl Courier {
    pub fn new(host: Rc<Host>, clock: Clock) -> Result<Self> {
        Ok(Self { mailer: Mailer::new(&host.config.mail)?, host, clock })
    }

    /// Sends the next letter if it is due, and otherwise says when to look again.
    pub async fn step(&self) -> Option<Time> {
        let now = (self.clock)();
        let outcome = match self.host.store.next_letter() {
            Ok(Some(outgoing)) if outgoing.next_try <= now || outgoing.tries == 0 => self.deliver(&outgoing).await,
            Ok(waiting) => return Some(waiting.map_or(now + TimeDelta::days(1), |outgoing| outgoing.next_try)),
            Err(error) => Err(error),
        };
        outcome
            .inspect_err(|error| tracing::error!("cannot work the outbox: {error:#}"))
            .err()
            .map(|_| now + back_off(0))
    }

    async fn deliver(&self, outgoing: &Outgoing) -> Result<()> {
        let host = &self.host;
        let sent = match self.letter(outgoing)? {
            Some(letter) => self.mailer.send(&letter).await,
            None => Err(Undelivered::Address("there is no address".into())),
        };
        let now = (self.clock)();
        let (topic, detail) = match sent {
            Ok(()) => {
                tracing::info!("mailed \"{}\"", outgoing.label);
                host.store.finish(outgoing)?;
                if outgoing.tries > 0
                    && host
                        .store
                        .waiting()?
                        .iter()
                        .all(|other| other.tries == 0 || matches!(other.message, Message::Post { .. }))
                {
                    host.clear_trouble(now, Topic::Address)?;
                }
                return host.clear_trouble(now, Topic::Mail);
            }
            Err(Undelivered::Address(why)) => (Topic::Address, format!("\"{}\": {why}", outgoing.label)),
            Err(Undelivered::Server(why)) => (Topic::Mail, why),
        };
        host.store.postpone(outgoing.id, now + back_off(outgoing.tries), &detail)?;
        host.report_trouble(now, topic, &detail, false)
    }

    fn letter(&self, outgoing: &Outgoing) -> Result<Option<Letter>> {
        let (host, Message::Letter { to, language, document }) = (&self.host, &outgoing.message) else {
            return Ok(None);
        };
        let mut document = document.clone();
        let (name, address) = match to {
            Recipient::Gm => (None, Some(host.config.gm.email.clone())),
            Recipient::Applicant { name, email } => (Some(name.clone()), Some(email.clone())),
            Recipient::Player(name) => {
                document = document.followed_by(&host.texts.render(*language, "footer.player", &json!({}))?);
                (Some(name.to_string()), host.contact(name)?.email)
            }
        };
        let words =
            format!("{} {}", name.as_deref().unwrap_or("gm"), outgoing.label.split(' ').next().unwrap_or_default());
        let slug: String =
            words.to_lowercase().chars().take(60).map(|c| if c.is_alphanumeric() { c } else { '-' }).collect();
        Ok(address.map(|address| Letter {
            id: host.tag(&format!("letter {}", outgoing.label), 16),
            file_name: format!("{:05}-{slug}", outgoing.id),
            date: outgoing.queued_at,
            reply_to: name.is_some().then(|| host.config.gm.email.clone()),
            name,
            address,
            subject: format!("[{}] {}", host.name, document.title()),
            language: *language,
            document,
        }))
    }
}
