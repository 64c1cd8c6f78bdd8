//! Brings in the mailbox's new mail, at each poll and just after a deadline.

use std::rc::Rc;

use anyhow::Result;
use chrono::TimeDelta;

use super::{Clock, back_off};
use crate::campaign::Host;
use crate::report::notice::Topic;
use crate::store::records::Time;
use crate::venues::mail::mailbox::Mailbox;

pub struct Collector {
    host: Rc<Host>,
    clock: Clock,
    mailbox: Option<Mailbox>,
    /// When the last look began.
    last_look: Option<Time>,
    failures: u32,
}

impl Collector {
    pub fn new(host: Rc<Host>, clock: Clock) -> Result<Self> {
        let mailbox = host.config.mail.imap.as_ref().map(Mailbox::new).transpose()?;
        Ok(Self { host, clock, mailbox, last_look: None, failures: 0 })
    }

    /// Looks in the mailbox if that is due, and otherwise says when it will be.
    pub async fn step(&mut self) -> Option<Time> {
        let (now, interval) = ((self.clock)(), self.host.config.forum.poll);
        let due = match (self.last_look.filter(|&last| last <= now), self.host.deadline().ok().flatten()) {
            _ if self.mailbox.is_none() => now + TimeDelta::days(1),
            (None, _) => now,
            (Some(last), _) if self.failures > 0 => {
                last + back_off(self.failures - 1).min(interval * self.failures as i32)
            }
            (Some(last), Some(deadline)) if last <= deadline => {
                (last + interval).min(deadline + TimeDelta::milliseconds(1))
            }
            (Some(last), _) => last + interval,
        };
        if due > now {
            return Some(due);
        }
        self.last_look = Some(now);
        match self.collect(now).await {
            Ok(()) => self.failures = 0,
            Err(error) => {
                self.failures += 1;
                let overdue =
                    self.failures > 2 && self.host.deadline().is_ok_and(|due| due.is_some_and(|due| now > due));
                if let Err(worse) = self.host.report_trouble(now, Topic::Mailbox, &format!("{error:#}"), overdue) {
                    tracing::error!("cannot tell the GM: {worse:#}");
                }
            }
        }
        None
    }

    async fn collect(&mut self, began: Time) -> Result<()> {
        let (host, Some(mailbox)) = (&self.host, &self.mailbox) else { return Ok(()) };
        let cursor = host.store.note("mailbox cursor")?.unwrap_or_default();
        let delivery = mailbox.fetch(cursor, host.store.founded_at()?).await.map_err(anyhow::Error::msg)?;
        host.work((self.clock)(), |desk| {
            delivery.mails.iter().try_for_each(|mail| desk.take_mail(mail, began))?;
            desk.store.set_note("mailbox cursor", &delivery.cursor)?;
            if delivery.complete { desk.store.set_note("mailbox read", &began) } else { Ok(()) }
        })?;
        self.last_look = self.last_look.filter(|_| delivery.complete);
        host.clear_trouble(began, Topic::Mailbox)
    }
}
