//! Works through a mailbox, keeping its place after each mail. Nothing in the mailbox is marked, moved or deleted.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use super::imap::{Account, Failure, Inbox};
use super::incoming;
use super::settings::Server;
use crate::campaign::secrets::Secrets;
use crate::campaign::venue::{Extent, Letter, Origin};
use crate::i18n::{Phrase, phrase};
use crate::time::Time;

/// Only this much is fetched of a mail that carries no key.
const FIRST_BYTES: usize = 1 << 20;
/// More than the large providers let anyone send.
const MAX_MAIL_BYTES: usize = 32 << 20;
/// A full or slow mailbox is taken in a part at a time.
const BATCH: usize = 200;
const BATCH_TIME: Duration = Duration::from_secs(20);
const BATCH_TEXT_BYTES: usize = 8 << 20;
/// A mail that cannot be fetched holds a deadline open for this many reads, and then the GM is told.
const PATIENT_TRIES: u32 = 3;
const MAX_STUCK: usize = 50;

pub struct Mailbox(Account);

/// How far the mailbox has been read.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Cursor {
    /// Two mailboxes can have the same validity.
    mailbox: String,
    validity: u32,
    last: u32,
    /// Up to `last`, and not yet handed over.
    stuck: Vec<Stuck>,
}

#[derive(Serialize, Deserialize)]
struct Stuck {
    uid: u32,
    tries: u32,
    since: Time,
}

impl Stuck {
    fn is_awaited(&self) -> bool {
        self.tries < PATIENT_TRIES
    }
}

impl Cursor {
    /// It starts again where the numbers no longer mean the same mails.
    fn within(self, mailbox: String, validity: u32) -> Self {
        let is_same = (&self.mailbox, self.validity) == (&mailbox, validity);
        if is_same { self } else { Self { mailbox, validity, ..Self::default() } }
    }

    fn first_wanted(&self) -> u32 {
        self.stuck.iter().map(|one| one.uid).min().unwrap_or(self.last.saturating_add(1))
    }

    /// New mail first. One that the GM has been told of is tried only when there is none.
    fn queue(&mut self, listed: &[u32]) -> Vec<u32> {
        self.stuck.retain(|one| listed.contains(&one.uid));
        self.stuck.sort_by_key(|one| one.tries);
        let fresh: Vec<u32> = listed.iter().copied().filter(|&uid| uid > self.last).collect();
        let again = self.stuck.iter().filter(|one| one.is_awaited() || fresh.is_empty()).map(|one| one.uid);
        fresh.iter().copied().chain(again).collect()
    }

    fn note_fetched(&mut self, uid: u32) {
        self.stuck.retain(|one| one.uid != uid);
        self.last = self.last.max(uid);
    }

    /// False if too many are stuck to pass over another.
    fn note_failure(&mut self, uid: u32, now: Time) -> bool {
        if let Some(known) = self.stuck.iter_mut().find(|one| one.uid == uid) {
            known.tries = known.tries.saturating_add(1);
            return true;
        }
        if self.stuck.len() >= MAX_STUCK {
            return false;
        }
        self.stuck.push(Stuck { uid, tries: 1, since: now });
        self.last = uid;
        true
    }

    /// A name for each mail that is no longer waited for, and since when it has been stuck.
    pub fn unreadable(&self) -> Vec<(String, Time)> {
        let given_up = self.stuck.iter().filter(|one| !one.is_awaited());
        given_up.map(|one| (format!("{} {}", self.validity, one.uid), one.since)).collect()
    }
}

pub struct Batch {
    pub letters: Vec<Letter>,
    pub cursor: Cursor,
    pub extent: Extent,
}

impl Mailbox {
    pub fn new(server: &Server) -> Result<Self, Phrase> {
        let login = server.login.as_ref().ok_or_else(|| phrase!("config.mailbox_login"))?;
        let password = login.password.fetch().map_err(|problem| problem.at("[mail.imap]"))?;
        Ok(Self(Account { server: server.clone(), username: login.username.clone(), password }))
    }

    /// Logs in and lists the mail.
    pub async fn check(&self, now: Time) -> Result<(), Phrase> {
        let mut inbox = self.0.open().await?;
        inbox.search(1, now).await?;
        inbox.close().await;
        Ok(())
    }

    /// Mail from days before `since` is left alone.
    pub async fn fetch(&self, cursor: Cursor, everyone: &[Secrets], since: Time) -> Result<Batch, Phrase> {
        let mut inbox = self.0.open().await?;
        let mut cursor = cursor.within(format!("{} at {}", self.0.username, self.0.server.host), inbox.validity);
        let listed = inbox.search(cursor.first_wanted(), since).await?;
        let (began, started_at) = (Instant::now(), cursor.last);
        let mut letters: Vec<Letter> = Vec::new();
        for uid in cursor.queue(&listed).into_iter().take(BATCH) {
            let fetched = letter(&mut inbox, uid, everyone).await;
            if fetched.is_ok() {
                cursor.note_fetched(uid);
            } else if !cursor.note_failure(uid, Time::now()) {
                break;
            }
            let is_broken = matches!(fetched, Err(Failure::Broken(_)));
            letters.extend(fetched.ok().flatten());
            let bytes: usize = letters.iter().map(|letter| letter.body.bytes()).sum();
            if is_broken || began.elapsed() > BATCH_TIME || bytes > BATCH_TEXT_BYTES {
                break;
            }
        }
        inbox.close().await;
        let extent = match listed.last() {
            // So many are stuck that the fault is the server's, and not any one mail's.
            Some(&newest) if newest > cursor.last && cursor.last == started_at => {
                return Err(phrase!("mail.not_handed_over"));
            }
            Some(&newest) if newest > cursor.last => Extent::MoreWaiting,
            _ if cursor.stuck.iter().any(Stuck::is_awaited) => Extent::HeldBack,
            _ => Extent::Whole,
        };
        Ok(Batch { letters, cursor, extent })
    }
}

async fn letter(inbox: &mut Inbox<'_>, uid: u32, everyone: &[Secrets]) -> Result<Option<Letter>, Failure> {
    let beginning = inbox.fetch(uid, FIRST_BYTES).await?;
    let letter = incoming::read(&beginning.bytes, beginning.arrived, everyone);
    let is_keyed = letter.as_ref().is_some_and(|letter| letter.holder.is_some() && letter.origin == Origin::Person);
    if beginning.bytes.len() < FIRST_BYTES || !is_keyed {
        return Ok(letter);
    }
    // There may be more text after a photo.
    let whole = inbox.fetch(uid, MAX_MAIL_BYTES).await?;
    let letter = incoming::read(&whole.bytes, whole.arrived, everyone);
    Ok(letter.map(|letter| Letter { cut_short: letter.cut_short || whole.bytes.len() >= MAX_MAIL_BYTES, ..letter }))
}

#[cfg(test)]
mod tests {
    use super::Cursor;

    #[test]
    fn another_mailbox_or_a_renumbered_one_is_read_from_its_start() {
        let last = |mailbox: &str, validity| {
            let old = Cursor { mailbox: "old".into(), validity: 1, last: 40, stuck: Vec::new() };
            old.within(mailbox.into(), validity).last
        };
        assert_eq!([last("old", 1), last("old", 2), last("new", 1)], [40, 0, 0]);
    }
}
