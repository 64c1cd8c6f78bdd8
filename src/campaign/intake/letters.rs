//! Takes in letters to the campaign's address. Each is somebody's by their key, never by where it says that it is from.

use anyhow::Result;

use super::private;
use super::submissions::{self, permitted};
use crate::campaign::secrets::{self, Holder, searchable};
use crate::campaign::snapshot::{Snapshot, Transaction};
use crate::campaign::venue::{Letter, Origin};
use crate::orders::blocks::{Reading, Warning};
use crate::report::notice::Notice;
use crate::store::records::{Channel, Label, Recipient, Sender, Submission};
use crate::time::Time;

/// A sender's letters that bring nothing new are answered this many times in a row, and then no more until the next
/// stage. So even a machine that hides what it is cannot keep an exchange going.
const IDLE_ANSWERS: u32 = 3;

pub fn take(tx: &Transaction, letter: &Letter, written: Reading, began: Time) -> Result<()> {
    let sender = match (&letter.origin, holder_of_key(tx, letter)?) {
        (Origin::Machine, _) => return Ok(()),
        (Origin::Bounce(addresses), _) => return report_bounce(tx, addresses),
        (Origin::Person, None) => return answer_keyless(tx, letter),
        (Origin::Person, Some(Holder::Player(name))) => Sender::player(&name),
        (Origin::Person, Some(Holder::Gm)) => Sender { gm: true, name: "GM".into(), ..Sender::default() },
    };
    if !tx.store.keep_message(&letter.source, &sender, began, &letter.body)? {
        return Ok(());
    }
    let too_long = Reading { blocks: Vec::new(), warnings: vec![Warning::TooLong] };
    let new = Submission {
        id: 0,
        channel: Channel::Address,
        source: letter.source.clone(),
        seen_at: began,
        counts_at: letter.arrived.map_or(began, |time| time.min(began)),
        reading: permitted(if letter.cut_short { too_long } else { written }, &sender),
        sender,
    };
    if count_idle_letters(tx, &new)? <= IDLE_ANSWERS {
        return private::take(tx, new, &letter.body);
    }
    submissions::log(tx, &new)?;
    tx.store.leave_unanswered(&new.source)
}

/// The subject is looked at first, and what the letter quotes last.
fn holder_of_key(snapshot: &Snapshot, letter: &Letter) -> Result<Option<Holder>> {
    let everyones = secrets::of_everyone(&snapshot.campaign.keys, snapshot.store)?;
    let places = [letter.subject.clone(), letter.body.text(), letter.body.everything()].map(|text| searchable(&text));
    let found = places.iter().find_map(|text| everyones.iter().find(|one| text.contains(&one.reply_key)));
    Ok(found.map(|secrets| secrets.holder.clone()))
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

/// Only an address that the campaign writes to anyway is answered, and only once in a stage.
fn answer_keyless(tx: &Transaction, letter: &Letter) -> Result<()> {
    let is_senders = |email: &str| letter.from.as_deref() == Some(&email.to_lowercase());
    let label = Label::notice("no key").and(tx.stage.id);
    for contact in tx.store.contacts()?.into_iter().filter(|contact| contact.email.as_deref().is_some_and(is_senders)) {
        tx.outbox().notify(&label.and(&contact.player), Recipient::Player(contact.player), &Notice::NoKey)?;
    }
    if is_senders(&tx.campaign.settings.gm.email) {
        tx.outbox().notify(&label, Recipient::Gm, &Notice::NoKey)?;
    }
    Ok(())
}

fn report_bounce(tx: &Transaction, addresses: &[String]) -> Result<()> {
    for contact in tx.store.contacts()? {
        if let Some(email) = contact.email.filter(|email| addresses.contains(&email.to_lowercase())) {
            let label = Label::notice("bounce").and(tx.stage.id).and(&contact.player);
            tx.outbox().notify(&label, Recipient::Gm, &Notice::Bounced { player: contact.player, email })?;
        }
    }
    Ok(())
}
