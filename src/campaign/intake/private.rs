//! Nothing private goes unanswered, and words that were meant for a person reach the GM.

use anyhow::Result;

use super::budget::Excess;
use super::skipped::{self, Skipped};
use super::submissions;
use crate::campaign::cycle::draft;
use crate::campaign::snapshot::Transaction;
use crate::i18n::phrase;
use crate::orders::blocks::{Reading, Warning};
use crate::orders::body::Body;
use crate::report::notice::Notice;
use crate::store::records::{Label, Recipient, Submission};

const FORWARDED_LINES: usize = 60;
const FORWARDED_LINE_CHARS: usize = 1000;

pub fn take(tx: &Transaction, mut new: Submission, body: &Body) -> Result<()> {
    new.reading.warnings.retain(|warning| !matches!(warning, Warning::OnlyQuoted { .. }));
    if new.reading.is_empty() && new.sender.is_playing() {
        new.reading.warnings.push(Warning::NoBlock);
        pass_on_words(tx, &new, body)?;
    } else if new.reading.is_empty()
        && new.sender.gm
        && let Some(code) = draft::current_code(tx)?
    {
        let notice = Notice::ApprovalRefused { typed: String::new(), waiting: Some((tx.stage.turn, code)) };
        tx.outbox().notify(&Label::notice("approval").and(&new.source), Recipient::Gm, &notice)?;
    }
    match submissions::log(tx, &new)? {
        Ok(()) => Ok(()),
        Err(Excess::TooLong) if new.sender.player.is_some() => {
            submissions::log(tx, &Submission { reading: Reading::too_long(), ..new }).map(drop)
        }
        // They have been told.
        Err(Excess::TooMany { .. }) if new.sender.player.is_some() => Ok(()),
        Err(_) => {
            let Submission { channel, ref sender, .. } = new;
            let (occasion, cause) = (submissions::days_occasion(tx, sender), phrase!("flaw.over_budget"));
            skipped::show(tx, Skipped { occasion, channel, post: None, sender, body, cause })
        }
    }
}

pub fn pass_on_words(tx: &Transaction, message: &Submission, body: &Body) -> Result<()> {
    let lines = body.first_lines(FORWARDED_LINES, FORWARDED_LINE_CHARS);
    if lines.is_empty() {
        return Ok(());
    }
    let notice = Notice::Words { name: message.sender.name.clone(), lines };
    tx.outbox().notify(&Label::notice("words").and(&message.source), Recipient::Gm, &notice)
}
