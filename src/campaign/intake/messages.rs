//! Takes in private messages. Each is somebody's by the account that it came from.

use anyhow::Result;

use super::private;
use super::submissions::permitted;
use crate::campaign::people::addresses;
use crate::campaign::people::contacts::Authors;
use crate::campaign::post::Post;
use crate::campaign::snapshot::Transaction;
use crate::i18n::Language;
use crate::orders::blocks::{Block, Header, Reading};
use crate::report::notice::Notice;
use crate::store::records::{Channel, Label, Recipient, Sender, Submission};
use crate::text::document::reference_in;
use crate::time::Time;

pub fn take(tx: &Transaction, messages: &[Post], readings: Vec<Reading>, began: Time) -> Result<()> {
    let authors = Authors::known_to(tx)?;
    let thread = tx.store.thread()?;
    for (message, written) in messages.iter().zip(readings) {
        let source = thread.source_of_message(&message.id);
        let sender = authors.of(message).unwrap_or_default();
        // A conversation shows the daemon's own side too.
        let is_own = sender.is_stranger() && message.body.text().lines().any(|line| reference_in(line).is_some());
        let is_fresh = tx.store.keep_message(&source, &sender, began, &message.body)?;
        if !is_fresh || is_own || sender.account.is_none() {
            continue;
        }
        answer_stranger(tx, &sender, &written)?;
        let reading = permitted(written, &sender);
        if !is_only_about_an_address(tx, message, &sender, &reading)? {
            let counts_at = message.time.map_or(began, |time| time.min(began));
            let new =
                Submission { id: 0, channel: Channel::Account, source, sender, seen_at: began, counts_at, reading };
            private::take(tx, new, &message.body)?;
        }
    }
    Ok(())
}

/// Acts on an address or a code in the message, and says whether it held nothing else.
fn is_only_about_an_address(tx: &Transaction, message: &Post, sender: &Sender, reading: &Reading) -> Result<bool> {
    let text = message.body.text();
    let is_one_line = reading.is_empty() && text.lines().filter(|line| !line.trim().is_empty()).count() <= 1;
    let is_code = addresses::confirm(tx, sender, &message.body)?;
    let Some(email) = addresses::written_in(&message.body) else { return Ok(is_one_line && is_code) };
    let language = match sender.player.clone() {
        Some(player) => tx.campaign.language_of(tx.store, &Recipient::Player(player))?,
        None => Language::of_text(&text.replace(&email, "")),
    };
    if is_one_line && !is_code {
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
    let language = Language::of_text(&block.lines.join(" "));
    tx.outbox().notify_in(language, &label, Recipient::Account(account.clone()), &Notice::NotAPlayer)?;
    tx.outbox().notify(
        &label.and("for the GM"),
        Recipient::Gm,
        &Notice::Stranger { name: sender.name.clone(), account },
    )
}
