//! Takes in private messages. Each is somebody's by the account that it came from.

use anyhow::Result;

use super::skipped::{self, Skipped};
use super::submissions::{self, permitted};
use super::{applicants, budget, private};
use crate::campaign::outbox::merging;
use crate::campaign::people::addresses;
use crate::campaign::people::contacts::Authors;
use crate::campaign::post::{Flaw, Post};
use crate::campaign::snapshot::Transaction;
use crate::i18n::Language;
use crate::orders::blocks::{Block, Header, Reading};
use crate::report::notice::Notice;
use crate::rules::name::Name;
use crate::store::records::{Channel, Label, Recipient, Sender, Submission};
use crate::text::document::reference_in;
use crate::time::Time;

pub fn take(tx: &Transaction, messages: &[Post], readings: Vec<Reading>, began: Time) -> Result<()> {
    let authors = Authors::known_to(tx)?;
    let thread = tx.store.thread()?;
    let own_account = tx.campaign.settings.account_name.as_deref().map(Name::new);
    let latest = submissions::latest_arrival(tx, Channel::Account, began)?;
    for (message, written) in messages.iter().zip(readings) {
        let source = thread.source_of_message(&message.id);
        if tx.store.has_message(&source)? {
            continue;
        }
        let sender =
            authors.of(message).unwrap_or_else(|| Sender { name: message.author.clone(), ..Sender::default() });
        tx.store.keep_message(&source, &sender, began, &budget::text_to_keep(tx, Some(&sender), &message.body)?)?;
        // A conversation shows the daemon's own side too, and its account may be the GM's or a player's as well.
        let is_from_its_account = own_account.as_ref() == Some(&Name::new(&message.author));
        if (sender.is_stranger() || is_from_its_account)
            && message.body.text().lines().any(|line| reference_in(line).is_some())
        {
            continue;
        }
        let counts_at = message.time.map_or(latest, |time| time.min(latest));
        let channel = Channel::Account;
        let new =
            Submission { id: 0, channel, source, sender: sender.clone(), seen_at: began, counts_at, reading: written };
        merging::caused_by(tx.outbox(), &sender, || take_one(tx, message, new))?;
    }
    Ok(())
}

/// `new` holds all that the message says, whether or not its author may say it.
fn take_one(tx: &Transaction, message: &Post, mut new: Submission) -> Result<()> {
    let skip = |cause| {
        let Submission { channel, ref sender, .. } = new;
        skipped::show(
            tx,
            Skipped { occasion: new.source.clone(), channel, post: None, sender, body: &message.body, cause },
        )
    };
    match message.flaw {
        Some(Flaw::TooLarge) if new.sender.player.is_some() => new.reading = Reading::too_long(),
        Some(Flaw::NoAuthor) if new.reading.is_empty() => return Ok(()),
        Some(flaw) => return skip(flaw.cause()),
        None if new.sender.account.is_none() && new.reading.blocks.is_empty() => return Ok(()),
        None if new.sender.account.is_none() => return skip(Flaw::NoAuthor.cause()),
        None => {}
    }
    answer_stranger(tx, &new.sender, &new.reading)?;
    new.reading = permitted(new.reading, &new.sender);
    if is_only_about_an_address(tx, message, &new.sender, &new.reading)? {
        return Ok(());
    }
    applicants::recognise(tx, &mut new, &message.body)?;
    private::take(tx, new, &message.body)
}

/// Acts on an address or a code in the message, and says whether it held nothing else.
fn is_only_about_an_address(tx: &Transaction, message: &Post, sender: &Sender, reading: &Reading) -> Result<bool> {
    let text = message.body.text();
    let is_one_line = reading.is_empty() && text.lines().filter(|line| !line.trim().is_empty()).count() <= 1;
    let is_code = addresses::confirm(tx, sender, &message.body)?;
    let Some(email) = addresses::written_in(&message.body) else {
        return Ok(is_one_line && is_code);
    };
    let language = match sender.player.clone() {
        Some(player) => tx.campaign.language_of(tx.store, &Recipient::Player(player))?,
        None => Language::of_text(&text.replace(&email, "")),
    };
    if let Some(account) = sender.account.clone().filter(|_| is_one_line && !tx.campaign.settings.sends_letters()) {
        let label = Label::notice("no mail").and(tx.stage.id).and(&account);
        tx.outbox().notify_in(language, &label, Recipient::Account(account), &Notice::NoLetters)?;
    } else if is_one_line && !is_code {
        addresses::claim(tx, sender, &email, language)?;
    } else if reading.blocks.is_empty() || sender.player.is_some() {
        addresses::claim_if_new(tx, sender, &email, language)?;
    }
    Ok(is_one_line)
}

/// Orders from an account that plays no army may mean a wrong id in the campaign file. Once in a stage.
fn answer_stranger(tx: &Transaction, sender: &Sender, written: &Reading) -> Result<()> {
    let is_a_players = |block: &&Block| matches!(block.header, Header::Orders { .. } | Header::Battle { .. });
    let account = sender.account.clone().filter(|_| sender.is_stranger());
    let Some((account, block)) = account.zip(written.blocks.iter().find(is_a_players)) else { return Ok(()) };
    let label = Label::notice("stranger").and(tx.stage.id).and(&account);
    if tx.store.was_queued(&label)? || !budget::may_tell_gm_of_a_stranger(tx)? {
        return Ok(());
    }
    let language = Language::of_text(&block.lines.join(" "));
    tx.outbox().notify_in(language, &label, Recipient::Account(account.clone()), &Notice::NotAPlayer)?;
    tx.outbox().notify(
        &label.and("for the GM"),
        Recipient::Gm,
        &Notice::Stranger { name: sender.name.clone(), account },
    )
}
