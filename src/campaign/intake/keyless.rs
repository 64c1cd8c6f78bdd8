//! Letters that carry nobody's key: an application, a code that belongs in the thread, or a player's slip.

use anyhow::Result;

use super::{applicants, budget, submissions};
use crate::campaign::outbox::merging;
use crate::campaign::people::addresses;
use crate::campaign::snapshot::Transaction;
use crate::campaign::venue::Letter;
use crate::orders::blocks::{self, Block, Header, Reading};
use crate::orders::lists::{self, file};
use crate::report::notice::Notice;
use crate::store::records::{Channel, Label, Recipient, Sender, Submission};
use crate::time::Time;

/// Whether it was an applicant's. Its sender is only who it says, so all that comes of it is for the GM to judge.
pub fn take_application(tx: &Transaction, letter: &Letter, written: &Reading, began: Time) -> Result<bool> {
    let Some(from) = letter.from.clone() else { return Ok(false) };
    let contacts = tx.store.contacts()?;
    let is_known = |email: &String| email.to_lowercase() == from;
    let account = addresses::account_with(tx, &from)?;
    let is_playing = contacts
        .iter()
        .any(|one| one.email.as_ref().is_some_and(is_known) || account.is_some() && one.account == account);
    if is_playing
        || tx.store.members()?.iter().any(|member| member.email.as_ref().is_some_and(is_known))
        || tx.campaign.settings.gm.email.as_ref().is_some_and(is_known)
        || (account.is_none() && !tx.progress.signing_up)
    {
        return Ok(false);
    } else if tx.store.latest_version(Channel::Address, &letter.source)?.is_some() {
        return Ok(true);
    }
    let sender = Sender { account, name: from.clone(), ..Sender::default() };
    let reading = submissions::permitted(written.clone(), &sender);
    let mut new = Submission {
        id: 0,
        channel: Channel::Address,
        source: letter.source.clone(),
        sender,
        seen_at: began,
        counts_at: began,
        reading,
    };
    applicants::recognise(tx, &mut new, &letter.body)?;
    match letter.attachment.as_deref().map(|bytes| list_in(tx, bytes)) {
        Some(Ok(mut lines)) => {
            // The letter itself may have the sheet's history and character.
            lines.extend(blocks::own_lines(&letter.body).into_iter().filter(|_| new.reading.blocks.is_empty()));
            new.reading.blocks = vec![Block { header: Header::Roster, lines }];
        }
        Some(Err(fault)) if new.reading.blocks.is_empty() => {
            let label = Label::notice("no list").and(&letter.source);
            if !tx.store.was_queued(&label)? && budget::may_post_to_an_applicant(tx)? {
                let to = Recipient::Address { name: from.clone(), email: from };
                let notify = || tx.outbox().notify(&label, to, &Notice::FileRefused { fault });
                merging::caused_by(tx.outbox(), &new.sender, notify)?;
            }
            return Ok(true);
        }
        _ => {}
    }
    Ok(!new.reading.blocks.is_empty() && submissions::log(tx, &new)?.is_ok())
}

fn list_in(tx: &Transaction, bytes: &[u8]) -> Result<Vec<String>, file::FileFault> {
    let lines = file::lines(bytes)?;
    if lists::read(&tx.rules, &lines).units.is_empty() { Err(file::FileFault::NotAList) } else { Ok(lines) }
}

/// A code proves that the account's owner reads the address, so it counts only from the account.
pub fn answer_returned_code(tx: &Transaction, letter: &Letter) -> Result<bool> {
    let Some((email, code, language)) =
        letter.from.as_deref().map(|from| addresses::awaited_from(tx, from)).transpose()?.flatten()
    else {
        return Ok(false);
    };
    let label = Label::notice("code by mail").and(&code);
    let to = Recipient::Address { name: email.clone(), email };
    tx.outbox().notify_in(language, &label, to, &Notice::CodeByMail { code })?;
    Ok(true)
}

/// Only an address that the campaign writes to anyway is answered, and only once in a stage.
pub fn answer(tx: &Transaction, letter: &Letter) -> Result<()> {
    let is_senders = |email: &str| letter.from.as_deref() == Some(&email.to_lowercase());
    let label = Label::notice("no key").and(tx.stage.id);
    for contact in tx.store.contacts()?.into_iter().filter(|contact| contact.email.as_deref().is_some_and(is_senders)) {
        tx.outbox().notify_alone(&label.and(&contact.player), Recipient::Player(contact.player), &Notice::NoKey)?;
    }
    for member in tx.store.members()?.into_iter().filter(|member| member.email.as_deref().is_some_and(is_senders)) {
        tx.outbox().notify(&label, Recipient::Member(member.nick), &Notice::NoKey)?;
    }
    if tx.campaign.settings.gm.email.as_deref().is_some_and(is_senders) {
        tx.outbox().notify_alone(&label, Recipient::Gm, &Notice::NoKey)?;
    }
    Ok(())
}
