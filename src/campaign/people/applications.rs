//! Sign-up: a ROSTER block is checked and answered, and waits for the GM's decision.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::addresses;
use crate::campaign::intake::budget;
use crate::campaign::snapshot::{Snapshot, Transaction};
use crate::files::values;
use crate::i18n::Language;
use crate::orders::blocks::{Block, Header};
use crate::orders::{roster, sheet};
use crate::report::applicant::{self, PublicAnswer};
use crate::report::lines::OrdersView;
use crate::report::notice::RosterReceipt;
use crate::rules::name::Name;
use crate::rules::roster::muster;
use crate::rules::state::Player;
use crate::stage::Judged;
use crate::store::records::{Action, Channel, Kind, Label, Logged, Recipient, Sender, Submission};
use crate::text::document::Document;

pub const LAYOUT: &str = "roster-receipt.txt";

pub struct Application {
    /// The GM's copy.
    pub receipt: RosterReceipt,
    pub account: Option<String>,
    pub language: Language,
    pub army: Player,
    pub channel: Channel,
}

fn roster_in(submission: &Submission) -> Option<&Block> {
    submission.reading.blocks.iter().find(|block| block.header == Header::Roster)
}

fn read(snapshot: &Snapshot, submission: &Submission) -> Option<Application> {
    let block = roster_in(submission)?;
    let roster = roster::read(snapshot.world(), &block.lines);
    let name = roster.name.unwrap_or_else(|| Name::new(&submission.sender.name));
    let salt = snapshot.campaign.keys.unit_id_salt(&name);
    let (plan, gaps) =
        muster(&snapshot.rules, name.clone(), roster.codex.clone(), salt, &sheet::understood(&roster.lines));
    let orders = OrdersView::of(&Judged { lines: roster.lines, account: plan.account });
    let receipt = RosterReceipt {
        number: submission.id,
        name,
        codex: roster.codex,
        about: roster.about,
        email: roster.email.and_then(|typed| values::email(&typed).ok()),
        sound: gaps.is_empty() && orders.refused == 0,
        orders,
        gaps,
        for_gm: true,
    };
    Some(Application {
        receipt,
        account: submission.sender.account.clone(),
        language: Language::of_text(&block.lines.join(" ")),
        army: plan.army,
        channel: submission.channel,
    })
}

/// Each applicant's latest roster, unless the GM has decided on it.
pub fn waiting(snapshot: &Snapshot) -> Result<Vec<Application>> {
    let mut latest: BTreeMap<String, Submission> = BTreeMap::new();
    for submission in snapshot.store.strangers_submissions()? {
        let applicant = submission.sender.account.clone().unwrap_or_else(|| submission.sender.name.to_lowercase());
        let withdraws = latest.get(&applicant).is_some_and(|earlier| earlier.source == submission.source);
        if withdraws || roster_in(&submission).is_some() {
            latest.insert(applicant, submission);
        }
    }
    let decision = |logged: Logged| match logged.action {
        Action::Application { submission, .. } => Some(submission),
        _ => None,
    };
    let decided: BTreeSet<i64> = snapshot.store.all_actions()?.into_iter().filter_map(decision).collect();
    let contacts = snapshot.store.contacts()?;
    let is_playing =
        |sender: &Sender| sender.account.is_some() && contacts.iter().any(|one| one.account == sender.account);
    let undecided = latest.values().filter(|one| !decided.contains(&one.id) && !is_playing(&one.sender));
    Ok(undecided.filter_map(|one| read(snapshot, one)).collect())
}

pub fn answer(tx: &Transaction, submission: &Submission) -> Result<()> {
    let Some(mut application) = read(tx, submission) else { return Ok(()) };
    let label = Label::new(Kind::Answer, "roster").and(submission.id);
    application.receipt.for_gm = false;
    let is_answered = match submission.channel {
        Channel::Thread => answer_in_thread(tx, &application, &submission.sender, &label)?,
        _ => reply(tx, &application, &label, whole_receipt(tx, &application)?).map(|()| true)?,
    };
    if let Some(email) = application.receipt.email.as_ref().filter(|_| submission.channel != Channel::Gm) {
        addresses::claim_if_new(tx, &submission.sender, email, application.language)?;
    }
    if is_answered && !application.receipt.sound {
        return Ok(());
    }
    let for_gm = RosterReceipt { for_gm: true, ..application.receipt };
    tx.outbox().write(&label.and("for the GM"), Recipient::Gm, LAYOUT, &for_gm)
}

fn whole_receipt(tx: &Transaction, application: &Application) -> Result<Document> {
    Ok(tx.campaign.texts.render(application.language, LAYOUT, &application.receipt)?)
}

/// False if the day's posts to applicants have all been made.
fn answer_in_thread(tx: &Transaction, application: &Application, sender: &Sender, label: &Label) -> Result<bool> {
    let Application { account: Some(account), receipt, language, .. } = application else { return Ok(false) };
    let is_partly_read = (1..receipt.orders.lines.len()).contains(&receipt.orders.refused);
    let by_message = is_partly_read && tx.store.channel(Channel::Account)?.in_use;
    if by_message {
        tx.outbox().send(label, Recipient::Account(account.clone()), *language, whole_receipt(tx, application)?)?;
    }
    let post = Label::new(Kind::Applicant, account);
    if !tx.store.was_queued(&post)? && !budget::may_post_to_an_applicant(tx)? {
        return Ok(by_message);
    }
    let answer = PublicAnswer::of(receipt, &sender.name, by_message);
    tx.outbox().post(&post, tx.campaign.texts.render(*language, applicant::LAYOUT, &answer)?)?;
    Ok(true)
}

/// A roster is answered the way that it came; in the thread, with one post for each applicant.
/// Its address is only the applicant's word, unless the GM entered it.
pub fn reply(tx: &Transaction, application: &Application, label: &Label, document: Document) -> Result<()> {
    let Application { account, language, receipt, channel, .. } = application;
    let to = match (channel, account, &receipt.email) {
        (Channel::Thread, Some(account), _) => {
            return tx.outbox().post(&Label::new(Kind::Applicant, account), document);
        }
        (Channel::Gm, _, Some(email)) => Recipient::Address { name: receipt.name.to_string(), email: email.clone() },
        (_, Some(account), _) if tx.store.channel(Channel::Account)?.in_use => Recipient::Account(account.clone()),
        _ => return Ok(()),
    };
    tx.outbox().send(label, to, *language, document)
}
