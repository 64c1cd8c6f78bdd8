//! Sends the outbox's mail. A letter that cannot go holds up no other.

use std::rc::Rc;

use anyhow::Result;
use chrono::TimeDelta;

use super::{Clock, back_off, when_due};
use crate::campaign::Host;
use crate::i18n::{Phrase, phrase};
use crate::report::notice::{Notice, Topic};
use crate::store::records::{Lane, Message, Outgoing, Recipient, Time};
use crate::venues::mail::outgoing::{Letter, Mailer, Undelivered};

const PICTURE_BYTES: usize = 400 << 10;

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
        let outcome = match self.host.store.next_in(Lane::Mail) {
            Ok(Some(outgoing)) if when_due(&outgoing, now) <= now => self.deliver(&outgoing).await,
            Ok(waiting) => return Some(waiting.map_or(now + TimeDelta::days(1), |outgoing| outgoing.next_try)),
            Err(error) => Err(error),
        };
        let failed = outcome.inspect_err(|error| tracing::error!("cannot work the outbox: {error:#}")).err();
        failed.map(|_| now + back_off(0))
    }

    async fn deliver(&self, outgoing: &Outgoing) -> Result<()> {
        let (host, Message::Letter { to, .. }) = (&self.host, &outgoing.message) else { return Ok(()) };
        let address = match to {
            Recipient::Gm => Some(host.config.gm.email.clone()),
            Recipient::Address { email, .. } => Some(email.clone()),
            Recipient::Player(name) => match host.contact(name)?.email {
                None if host.can_reach(name)? => return host.store.reroute(outgoing, Lane::Message),
                address => address,
            },
            Recipient::Account(_) => return host.store.reroute(outgoing, Lane::Message),
        };
        // If nothing can be written, it is found out now, and not by sending the same letter again and again.
        host.store.try_at(outgoing.id, (self.clock)() + back_off(outgoing.tries))?;
        let sent = match address.map(|address| self.letter(outgoing, address)) {
            Some(Ok(letter)) => self.mailer.send(&letter).await,
            Some(Err(error)) => Err(Undelivered::Address(Phrase::verbatim(error))),
            None => Err(Undelivered::Address(phrase!("mail.no_address"))),
        };
        let now = (self.clock)();
        let Err(failure) = sent else {
            tracing::info!(label = outgoing.label, "mailed");
            return host.finish_letter(outgoing, now).and_then(|()| host.clear_trouble(now, Topic::Mail));
        };
        let (Undelivered::Address(why) | Undelivered::Server(why)) = &failure;
        let why = why.to_string();
        host.store.postpone(outgoing.id, now + back_off(outgoing.tries), &why)?;
        match failure {
            Undelivered::Address(_) if *to != Recipient::Gm => host.report_undelivered(outgoing, now, &why),
            _ => host.report_trouble(now, Topic::Mail, &why, false),
        }
    }

    fn letter(&self, outgoing: &Outgoing, address: String) -> Result<Letter> {
        let (host, Message::Letter { to, language, document, chart }) = (&self.host, &outgoing.message) else {
            anyhow::bail!("a post is not a letter");
        };
        let name = match to {
            Recipient::Player(name) => Some(name.to_string()),
            Recipient::Address { name, .. } => Some(name.clone()),
            _ => None,
        };
        let kind = outgoing.label.split(' ').next().unwrap_or_default();
        let words = format!("{} {kind}", name.as_deref().unwrap_or("gm")).to_lowercase();
        let slug: String = words.chars().take(60).map(|c| if c.is_alphanumeric() { c } else { '-' }).collect();
        let (title, key) = (document.title(), host.mail_key(to)?);
        let signed = host.with_footer(document.clone(), to, *language, Lane::Mail)?;
        let subject = format!("[{}] {title}", host.name).chars().take(170).collect::<String>();
        Ok(Letter {
            // A restored campaign can use a label again for other words, and readers hide a second mail with one id.
            id: host.tag(&format!("letter {}\n{}", outgoing.label, document.plain()), 16),
            // It uses numbers again too, so the time keeps a new file from replacing an earlier one.
            file_name: format!("{}-{:05}-{slug}", outgoing.queued_at.format("%Y%m%d-%H%M%S"), outgoing.id),
            date: outgoing.queued_at,
            reply_to: (name.is_some() && key.is_none()).then(|| host.config.gm.email.clone()),
            name,
            address,
            subject: key.map_or(subject.clone(), |key| format!("{subject} [{key}]")),
            language: *language,
            document: signed.followed_by(&host.reference_line(&host.reference(&outgoing.label, 0), 1, 1)?),
            picture: host.picture(chart.as_ref(), *language, PICTURE_BYTES),
        })
    }

    /// Tells the GM of a trouble without the outbox, which is no use while the database takes no writes.
    pub async fn raise_alarm(&self, detail: String) -> Result<()> {
        let (host, now) = (&self.host, (self.clock)());
        let notice = Notice::Trouble { topic: Topic::Daemon, detail };
        let letter = Letter::to_gm(&host.config, &host.name, &host.texts, &notice, now)?;
        Ok(self.mailer.send(&letter).await.map_err(Phrase::from)?)
    }
}
