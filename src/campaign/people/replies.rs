//! Answers those who apply, wherever they can be reached.

use anyhow::Result;

use super::addresses;
use super::applications::{self, Application, LAYOUT};
use crate::campaign::intake::budget;
use crate::campaign::snapshot::Transaction;
use crate::report::applicant::{self, PublicAnswer};
use crate::report::roster::RosterReceipt;
use crate::store::records::{Channel, Kind, Label, Recipient, Sender, Submission};
use crate::text::document::Document;

pub fn answer(tx: &Transaction, submission: &Submission) -> Result<()> {
    let Some(mut application) = applications::made_by(tx, submission)? else { return Ok(()) };
    let label = Label::new(Kind::Answer, "roster").and(submission.id);
    application.receipt.for_gm = false;
    let is_answered = match application.channel {
        Channel::Address if application.account.is_none() => {
            answer_unknown_address(tx, &application, &label).map(|()| false)?
        }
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
    let is_partly_read = !receipt.units.is_empty() || (1..receipt.orders.lines.len()).contains(&receipt.orders.refused);
    let private = private_recipient(tx, application)?.filter(|_| is_partly_read);
    let (by_message, by_letter) = (private.is_some(), matches!(private, Some(Recipient::Address { .. })));
    if let Some(to) = private {
        tx.outbox().send(label, to, *language, whole_receipt(tx, application)?)?;
    }
    let post = Label::new(Kind::Applicant, account);
    if !tx.store.was_queued(&post)? && !budget::may_post_to_an_applicant(tx)? {
        return Ok(by_message);
    }
    let answer = PublicAnswer { by_message, by_letter, ..PublicAnswer::of(receipt, &sender.name) };
    tx.outbox().post(&post, tx.campaign.texts.render(*language, applicant::LAYOUT, &answer)?)?;
    Ok(true)
}

/// Anyone can put any address on a letter, so the answer repeats nothing, and only so many go out in a day.
fn answer_unknown_address(tx: &Transaction, application: &Application, label: &Label) -> Result<()> {
    let Application { receipt, language, from: Some(email), .. } = application else { return Ok(()) };
    if !budget::may_post_to_an_applicant(tx)? {
        return Ok(());
    }
    let answer =
        tx.campaign.texts.render(*language, applicant::LAYOUT, &PublicAnswer::of(receipt, receipt.name.as_str()))?;
    tx.outbox().send(label, Recipient::Address { name: email.clone(), email: email.clone() }, *language, answer)
}

/// Their account if it can be written to, or else an address that they have confirmed.
fn private_recipient(tx: &Transaction, application: &Application) -> Result<Option<Recipient>> {
    let Some(account) = &application.account else { return Ok(None) };
    let address = addresses::confirmed_for(tx, account)?
        .map(|email| Recipient::Address { name: application.receipt.name.to_string(), email });
    let has_messages = tx.store.channel(Channel::Account)?.in_use && application.channel != Channel::Address;
    Ok(has_messages.then(|| Recipient::Account(account.clone())).or(address))
}

/// A roster is answered the way that it came; in the thread, with one post for each applicant, and
/// privately too, since an edit of that post is easily missed.
/// Its address is only the applicant's word, unless the GM entered it.
pub fn reply(tx: &Transaction, application: &Application, label: &Label, document: Document) -> Result<()> {
    let Application { account, language, receipt, channel, .. } = application;
    if let (Channel::Thread, Some(account)) = (channel, account) {
        tx.outbox().post(&Label::new(Kind::Applicant, account), document.clone())?;
    }
    let to = match (channel, &receipt.email) {
        (Channel::Gm, Some(email)) => Recipient::Address { name: receipt.name.to_string(), email: email.clone() },
        _ => match private_recipient(tx, application)? {
            Some(to) => to,
            None => return Ok(()),
        },
    };
    tx.outbox().send(label, to, *language, document)
}
