//! Sign-up: a ROSTER block is checked, answered, and accepted or declined by the GM.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};

use super::{Desk, id_salt};
use crate::files::campaign::Contact;
use crate::i18n::Language;
use crate::orders::blocks::{self, Header};
use crate::orders::body::Body;
use crate::orders::{roster, sheet};
use crate::report::lines::OrdersView;
use crate::report::notice::{Notice, RosterReceipt};
use crate::rules::decree::Decree;
use crate::rules::map::Place;
use crate::rules::name::Name;
use crate::rules::quest::Quest;
use crate::rules::roster::muster;
use crate::rules::state::Player;
use crate::stage::Judged;
use crate::store::records::{Action, Channel, Message, Recipient, Sender, Submission};
use crate::text::document::Document;

pub struct Application {
    pub receipt: RosterReceipt,
    pub account: Option<String>,
    pub language: Language,
    army: Player,
    channel: Channel,
}

/// What the GM gives a new player.
pub struct Terms {
    pub citadel: Place,
    pub name: Option<Name>,
    pub email: Option<String>,
    pub quest: Quest,
}

fn applicant(sender: &Sender) -> String {
    sender.account.clone().unwrap_or_else(|| sender.name.to_lowercase())
}

impl Desk<'_> {
    fn application(&self, submission: &Submission) -> Option<Application> {
        let block = submission.reading.blocks.iter().find(|block| block.header == Header::Roster)?;
        let roster = roster::read(self.world(), &block.lines);
        let name = roster.name.unwrap_or_else(|| Name::new(&submission.sender.name));
        let salt = id_salt(&self.host.seed, &name);
        let (plan, gaps) =
            muster(&self.rules, name.clone(), roster.codex.clone(), salt, &sheet::understood(&roster.lines));
        let army = plan.army.clone();
        let orders = OrdersView::of(&Judged { lines: roster.lines, account: plan.account });
        let email = roster.email.and_then(|typed| crate::files::values::email(&typed).ok());
        let receipt = RosterReceipt {
            number: submission.id,
            name,
            codex: roster.codex,
            about: roster.about,
            email,
            sound: gaps.is_empty() && orders.refused == 0,
            orders,
            gaps,
            for_gm: false,
        };
        Some(Application {
            receipt,
            account: submission.sender.account.clone(),
            language: Language::of_text(&block.lines.join(" ")),
            army,
            channel: submission.channel,
        })
    }

    /// Each applicant's latest roster, unless the GM has decided on it.
    pub fn applications(&self) -> Result<Vec<Application>> {
        let mut latest: BTreeMap<String, Submission> = BTreeMap::new();
        for submission in self.store.strangers_submissions()? {
            let has_roster = submission.reading.blocks.iter().any(|block| block.header == Header::Roster);
            let key = applicant(&submission.sender);
            if has_roster || latest.get(&key).is_some_and(|earlier| earlier.source == submission.source) {
                latest.insert(key, submission);
            }
        }
        let (actions, contacts) = (self.store.all_actions()?, self.host.contacts()?);
        let decided = |id| {
            actions
                .iter()
                .any(|logged| matches!(logged.action, Action::Application { submission, .. } if submission == id))
        };
        let playing = |sender: &Sender| {
            sender.account.is_some() && contacts.iter().any(|contact| contact.account == sender.account)
        };
        Ok(latest
            .values()
            .filter(|one| !decided(one.id) && !playing(&one.sender))
            .filter_map(|one| self.application(one))
            .collect())
    }

    pub fn find_application(&self, number: i64) -> Result<Application> {
        let found = self.applications()?.into_iter().find(|one| one.receipt.number == number);
        found.with_context(|| format!("no application {number} is waiting; an edited roster has a new number. See `turnwarden application list`"))
    }

    pub(super) fn answer_applicant(&self, submission: &Submission) -> Result<()> {
        let Some(application) = self.application(submission) else { return Ok(()) };
        let receipt = self.host.texts.render(application.language, "roster-receipt.txt", &application.receipt)?;
        self.reply_to(&application, &format!("roster {}", submission.id), receipt)?;
        if let Some(email) = application.receipt.email.as_ref().filter(|_| submission.channel != Channel::Gm) {
            self.claim_if_new(&submission.sender, email, application.language)?;
        }
        if application.receipt.sound {
            let for_gm = RosterReceipt { for_gm: true, ..application.receipt };
            self.write(&format!("roster {} for the GM", submission.id), Recipient::Gm, "roster-receipt.txt", &for_gm)?;
        }
        Ok(())
    }

    /// A roster is answered the way that it came; in the thread, with one post for each applicant.
    /// Its address is only the applicant's word, unless the GM entered it.
    fn reply_to(&self, application: &Application, label: &str, document: Document) -> Result<()> {
        let Application { account, language, receipt, channel, .. } = application;
        let to = match (channel, account, &receipt.email) {
            (Channel::Thread, Some(account), _) => {
                let post = Message::Post { document, chart: None, minor: true };
                return self.store.queue(&format!("applicant {account}"), &post, self.now);
            }
            (Channel::Gm, _, Some(email)) => {
                Recipient::Address { name: receipt.name.to_string(), email: email.clone() }
            }
            (_, Some(account), _) if self.host.abilities()?.messages => Recipient::Account(account.clone()),
            _ => return Ok(()),
        };
        self.store.queue(label, &Message::Letter { to, language: *language, document, chart: None }, self.now)
    }

    /// Enters a roster that reached the GM some other way.
    pub fn add_application(
        &self,
        name: &Name,
        account: Option<String>,
        email: Option<String>,
        text: &str,
        reason: &str,
    ) -> Result<i64> {
        let read = |text: &str| {
            Some(blocks::read(&Body::plain(text)))
                .filter(|reading| reading.blocks.iter().any(|block| block.header == Header::Roster))
        };
        let mut reading =
            read(text).or_else(|| read(&format!("ROSTER\n{text}"))).context("the text holds no roster")?;
        reading.blocks.retain(|block| block.header == Header::Roster);
        reading.blocks[0].lines.extend(email.map(|email| format!("email {email}")));
        self.record(&Action::Noted, &format!("entered a roster for {name}"), reason)?;
        self.enter(Sender { account, name: name.to_string(), ..Sender::default() }, reading)
    }

    /// The army lands at once while orders are open, and otherwise with the next results.
    pub fn accept_application(&mut self, number: i64, terms: Terms, reason: &str) -> Result<Name> {
        let application = self.find_application(number)?;
        ensure!(
            application.receipt.sound,
            "that roster breaks the rules. See why with `turnwarden application show {number}`"
        );
        let entered = application.receipt.email.clone().filter(|_| application.channel == Channel::Gm);
        let confirmed = application.account.as_deref().map(|account| self.confirmed_address(account)).transpose()?;
        let email = terms.email.or(entered).or(confirmed.flatten());
        let awaited = application.receipt.email.is_some() || self.host.abilities()?.messages;
        ensure!(
            email.is_some() || (application.account.is_some() && awaited),
            "the applicant gave no address for reports. Add one with --email"
        );
        let name = terms.name.unwrap_or(application.receipt.name);
        let army = Player { name: name.clone(), quest: terms.quest, ..application.army };
        let citadel = self.host.map.name(terms.citadel);
        self.decree(
            Decree::Join { army: Box::new(army), citadel: terms.citadel },
            &format!("{name} joins at {citadel}"),
            reason,
        )?;
        self.record(
            &Action::Application { submission: number, accepted: true },
            &format!("accepted application {number}"),
            reason,
        )?;
        self.save_contact(Contact {
            player: name.clone(),
            account: application.account,
            email,
            language: Some(application.language),
        })?;
        let notice = Notice::Accepted { name: name.clone(), citadel };
        self.notify(&format!("accepted {number}"), Recipient::Player(name.clone()), &notice)?;
        if let Some(id) = self.game.find_player(&name).filter(|_| !self.host.is_signing_up().unwrap_or(true)) {
            self.announce(&format!("joined {number}"), &notice)?;
            self.welcome(self.last_published()?, id, &format!("welcome {number}"))?;
        }
        Ok(name)
    }

    pub fn decline_application(&self, number: i64, reason: &str) -> Result<()> {
        let application = self.find_application(number)?;
        self.record(
            &Action::Application { submission: number, accepted: false },
            &format!("declined application {number}"),
            reason,
        )?;
        let document =
            self.host.texts.say(application.language, "notice", &Notice::Declined { reason: reason.to_owned() })?;
        self.reply_to(&application, &format!("declined {number}"), document)
    }
}
