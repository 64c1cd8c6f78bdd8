//! Takes in letters to the campaign's address. Each is somebody's by their key, never by where it says that it is from.

use anyhow::Result;

use super::skipped::{self, Skipped};
use super::submissions::{self, permitted};
use super::{budget, keyless, private};
use crate::campaign::outbox::merging;
use crate::campaign::secrets::Holder;
use crate::campaign::snapshot::Transaction;
use crate::campaign::venue::{Letter, Origin};
use crate::i18n::{Phrase, phrase};
use crate::orders::blocks::{Header, Reading};
use crate::orders::body::Body;
use crate::report::notice::Notice;
use crate::store::records::{Channel, Label, Recipient, Sender, Submission};
use crate::time::Time;

/// A sender's letters that bring nothing new are answered this many times in a row, and then no more until the next
/// stage. So even a machine that hides what it is cannot keep an exchange going.
const IDLE_ANSWERS: u32 = 3;

pub fn take(tx: &Transaction, letter: &Letter, written: Reading, began: Time) -> Result<()> {
    let sender = match (&letter.origin, &letter.holder) {
        (Origin::Bounce(addresses), _) => return report_bounce(tx, addresses),
        (Origin::Machine, None) => return Ok(()),
        (Origin::Machine, Some(_)) => return show_if_it_has_blocks(tx, letter, &written, phrase!("flaw.automatic")),
        (Origin::Person, None) => {
            if keyless::take_application(tx, letter, &written, began)? || keyless::answer_returned_code(tx, letter)? {
                return Ok(());
            }
            show_if_it_has_blocks(tx, letter, &written, phrase!("flaw.no_key"))?;
            return keyless::answer(tx, letter);
        }
        (Origin::Person, Some(holder)) => holder.sender(&tx.game),
    };
    if tx.store.has_message(&letter.source)? {
        return Ok(());
    }
    tx.store.keep_message(&letter.source, &sender, began, &budget::text_to_keep(tx, Some(&sender), &letter.body)?)?;
    let latest = submissions::latest_arrival(tx, Channel::Address, began)?;
    let is_too_long = letter.cut_short || budget::is_too_long(&sender, &written);
    let new = Submission {
        id: 0,
        channel: Channel::Address,
        source: letter.source.clone(),
        seen_at: began,
        counts_at: letter.arrived.map_or(latest, |time| time.min(latest)),
        reading: permitted(if is_too_long { Reading::too_long() } else { written }, &sender),
        sender: sender.clone(),
    };
    let is_idle = count_idle_letters(tx, &new)? > IDLE_ANSWERS;
    merging::caused_by(tx.outbox(), &sender, || match is_idle {
        true => take_without_answering(tx, &new, &letter.body),
        false => private::take(tx, new, &letter.body),
    })
}

fn take_without_answering(tx: &Transaction, new: &Submission, body: &Body) -> Result<()> {
    let is_logged = submissions::log(tx, new)?.is_ok();
    if new.sender.player.is_some() && (new.reading.blocks.is_empty() || !is_logged) {
        private::pass_on_words(tx, new, body)?;
    }
    tx.store.leave_unanswered(&new.source)
}

/// It may be a player's, sent from a new address or by way of a list.
fn show_if_it_has_blocks(tx: &Transaction, letter: &Letter, written: &Reading, cause: Phrase) -> Result<()> {
    if written.blocks.iter().all(|block| matches!(block.header, Header::Query { .. })) {
        return Ok(());
    }
    let player = letter.holder.as_ref().and_then(Holder::player).cloned();
    let sender = &Sender { player, name: letter.from.clone().unwrap_or_default(), ..Sender::default() };
    let (occasion, channel) = (letter.source.clone(), Channel::Address);
    skipped::show(tx, Skipped { occasion, channel, post: None, sender, body: &letter.body, cause })
}

/// `since` is when the venue first failed to hand it over.
pub fn report_unreadable(tx: &Transaction, name: &str, since: Time) -> Result<()> {
    tx.outbox().notify(&Label::notice("unread letter").and(name), Recipient::Gm, &Notice::UnreadLetter { since })
}

/// How many in a row from this sender, with this one, have brought nothing new.
fn count_idle_letters(tx: &Transaction, letter: &Submission) -> Result<u32> {
    let sender = letter.sender.player.as_ref();
    let mut run = tx.store.idle_run(sender)?;
    if run.stage != tx.stage.id {
        run.stage = tx.stage.id;
        run.idle = 0;
    }
    if letter.reading.blocks.is_empty() || letter.reading == run.last {
        run.idle += 1;
    } else {
        run.idle = 0;
        run.last.clone_from(&letter.reading);
    }
    tx.store.save_idle_run(sender, &run)?;
    Ok(run.idle)
}

fn report_bounce(tx: &Transaction, addresses: &[String]) -> Result<()> {
    let players = tx.store.contacts()?.into_iter().map(|one| (tx.game.name_of(&one.player), one.email));
    for (player, email) in players.chain(tx.store.members()?.into_iter().map(|one| (one.nick, one.email))) {
        if let Some(email) = email.filter(|email| addresses.contains(&email.to_lowercase())) {
            let label = Label::notice("bounce").and(tx.stage.id).and(&player);
            tx.outbox().notify(&label, Recipient::Gm, &Notice::Bounced { player, email })?;
        }
    }
    Ok(())
}
