//! Takes in what comes privately: forum messages and mail.

use std::collections::BTreeMap;

use anyhow::Result;

use super::access::searchable;
use super::addresses::address_in;
use super::intake::permitted;
use super::{Desk, Host};
use crate::i18n::Language;
use crate::orders::blocks::{self, Block, Header, Reading, Warning};
use crate::orders::body::Body;
use crate::report::notice::Notice;
use crate::store::records::{Channel, Recipient, Sender, Submission, Time};
use crate::text::document::reference_in;
use crate::venues::forum::Post;
use crate::venues::mail::incoming::{Incoming, Origin};

/// A sender's mails that bring nothing new are answered this many times in a row, and then no more until the next
/// stage. So even a machine that hides what it is cannot keep an exchange going.
const IDLE_ANSWERS: u32 = 3;
const FORWARDED_LINES: usize = 60;

impl Host {
    /// A message's id is its forum's own.
    pub fn source_of_message(&self, id: &str) -> Result<String> {
        Ok(format!("message {} {id}", self.store.thread()?.1.split('/').next().unwrap_or_default()))
    }
}

impl Desk<'_> {
    pub fn take_messages(&self, messages: &[Post], began: Time, is_all: bool) -> Result<()> {
        let senders = self.senders()?;
        for message in messages {
            let (source, sender) = (self.host.source_of_message(&message.id)?, senders(message).unwrap_or_default());
            // A conversation shows the daemon's own side too.
            let is_known = sender.player.is_some() || sender.gm;
            let is_own = !is_known && message.body.text().lines().any(|line| reference_in(line).is_some());
            let is_fresh = self.store.keep_message(&source, &sender, began, &message.body)?;
            if !is_fresh || is_own || sender.account.is_none() {
                continue;
            }
            let written = blocks::read(&message.body);
            self.answer_stranger(&sender, &written)?;
            let (reading, text) = (permitted(written, &sender), message.body.text());
            let is_one_line = reading.is_empty() && text.lines().filter(|line| !line.trim().is_empty()).count() <= 1;
            let (is_code, address) = (self.confirm_address(&sender, &message.body)?, address_in(&message.body));
            if let Some(email) = &address {
                let language = match sender.player.clone() {
                    Some(player) => self.host.language_of(&Recipient::Player(player))?,
                    None => Language::of_text(&text.replace(email, "")),
                };
                if is_one_line && !is_code {
                    self.claim_address(&sender, email, language)?;
                } else if reading.blocks.is_empty() || sender.player.is_some() {
                    self.claim_if_new(&sender, email, language)?;
                }
            }
            if !(is_one_line && (is_code || address.is_some())) {
                let counts_at = message.time.map_or(began, |time| time.min(began));
                let new =
                    Submission { id: 0, channel: Channel::Message, source, sender, seen_at: began, counts_at, reading };
                self.take_private(new, &message.body)?;
            }
        }
        if is_all { self.store.set_note("messages read", &began) } else { Ok(()) }
    }

    /// Orders from an account that plays no army may mean a wrong id in the campaign file. Once in a stage.
    fn answer_stranger(&self, sender: &Sender, written: &Reading) -> Result<()> {
        let is_a_players = |block: &&Block| matches!(block.header, Header::Orders { .. } | Header::Battle { .. });
        let account = sender.account.clone().filter(|_| sender.player.is_none() && !sender.gm);
        let Some((account, block)) = account.zip(written.blocks.iter().find(is_a_players)) else { return Ok(()) };
        let (label, language) =
            (format!("stranger {} {account}", self.stage.id), Language::of_text(&block.lines.join(" ")));
        self.host.tell(self.now, &label, Recipient::Account(account.clone()), language, &Notice::NotAPlayer)?;
        self.notify(
            &format!("{label} for the GM"),
            Recipient::Gm,
            &Notice::Stranger { name: sender.name.clone(), account },
        )
    }

    /// A mail is somebody's by their key, never by its From line.
    pub fn take_mail(&self, mail: &Incoming, began: Time) -> Result<()> {
        let secrets = self.host.everyones_secrets()?;
        let places = [mail.subject.clone(), mail.body.text(), mail.body.everything()].map(|text| searchable(&text));
        let holder = places.iter().find_map(|text| secrets.iter().find(|one| text.contains(&one.mail_key)));
        let sender = match holder.map(|one| &one.holder) {
            Some(Recipient::Player(name)) => {
                Sender { player: Some(name.clone()), name: name.to_string(), ..Sender::default() }
            }
            Some(_) => Sender { gm: true, name: "the GM".into(), ..Sender::default() },
            None => Sender::default(),
        };
        match &mail.origin {
            Origin::Machine => return Ok(()),
            Origin::Bounce(addresses) => return self.report_bounce(addresses),
            Origin::Person if holder.is_none() => return self.answer_keyless(mail),
            Origin::Person => {}
        }
        let source = format!("mail {}", mail.id);
        if !self.store.keep_message(&source, &sender, began, &mail.body)? {
            return Ok(());
        }
        let too_long = Reading { blocks: Vec::new(), warnings: vec![Warning::TooLong] };
        let reading = permitted(if mail.cut_short { too_long } else { blocks::read(&mail.body) }, &sender);
        let counts_at = mail.arrived.map_or(began, |time| time.min(began));
        let new = Submission { id: 0, channel: Channel::Mail, source, sender, seen_at: began, counts_at, reading };
        if self.is_worth_answering(&new)? {
            return self.take_private(new, &mail.body);
        }
        let source = new.source.clone();
        self.take(new)?;
        self.store.leave_unanswered(&source)
    }

    fn is_worth_answering(&self, mail: &Submission) -> Result<bool> {
        // For each sender: the stage, the blocks of the last mail that had any, and the idle mails since.
        let mut runs: BTreeMap<String, (i64, Reading, u32)> = self.store.note("idle mails")?.unwrap_or_default();
        let whose = mail.sender.player.as_ref().map_or("", |name| name.key());
        let (stage, last, idle) = runs.entry(whose.to_owned()).or_default();
        let is_new = !mail.reading.blocks.is_empty() && mail.reading != *last;
        if is_new {
            last.clone_from(&mail.reading);
        }
        (*idle, *stage) =
            (if is_new || *stage != self.stage.id { 0 } else { *idle } + u32::from(!is_new), self.stage.id);
        let is_worth = *idle <= IDLE_ANSWERS;
        self.store.set_note("idle mails", &runs)?;
        Ok(is_worth)
    }

    /// Nothing private goes unanswered, and words that were meant for a person reach the GM.
    fn take_private(&self, mut new: Submission, body: &Body) -> Result<()> {
        new.reading.warnings.retain(|warning| !matches!(warning, Warning::OnlyQuoted { .. }));
        if new.reading.is_empty() && new.sender.player.is_some() {
            new.reading.warnings.push(Warning::NoBlock);
            let lines: Vec<String> =
                body.text().lines().take(FORWARDED_LINES).map(|line| line.chars().take(1000).collect()).collect();
            if !lines.is_empty() {
                self.notify(
                    &format!("words {}", new.source),
                    Recipient::Gm,
                    &Notice::Words { name: new.sender.name.clone(), lines },
                )?;
            }
        } else if let Some(draft) = self.waiting_draft()?.filter(|_| new.reading.is_empty() && new.sender.gm) {
            let notice = Notice::ApprovalRefused { typed: String::new(), waiting: Some((self.stage.turn, draft.code)) };
            self.notify(&format!("approval {}", new.source), Recipient::Gm, &notice)?;
        }
        self.take(new).map(drop)
    }

    /// Only an address that the campaign writes to anyway is answered, and only once in a stage.
    fn answer_keyless(&self, mail: &Incoming) -> Result<()> {
        let is_theirs = |email: &str| mail.from.as_deref() == Some(&email.to_lowercase());
        let contacts =
            self.host.contacts()?.into_iter().filter(|contact| contact.email.as_deref().is_some_and(is_theirs));
        let players = contacts
            .map(|contact| (format!("no key {} {}", self.stage.id, contact.player), Recipient::Player(contact.player)));
        let gm = is_theirs(&self.host.config.gm.email).then(|| (format!("no key {}", self.stage.id), Recipient::Gm));
        players.chain(gm).try_for_each(|(label, to)| self.notify(&label, to, &Notice::NoKey))
    }

    fn report_bounce(&self, addresses: &[String]) -> Result<()> {
        for contact in self.host.contacts()? {
            if let Some(email) = contact.email.filter(|email| addresses.contains(&email.to_lowercase())) {
                let label = format!("bounce {} {}", self.stage.id, contact.player);
                self.notify(&label, Recipient::Gm, &Notice::Bounced { player: contact.player, email })?;
            }
        }
        Ok(())
    }
}
