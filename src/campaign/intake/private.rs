//! Nothing private goes unanswered, and words that were meant for a person reach the GM.

use anyhow::Result;

use super::budget::Excess;
use super::skipped::{self, Skipped};
use super::submissions;
use crate::campaign::cycle::{draft, receipts};
use crate::campaign::snapshot::Transaction;
use crate::i18n::phrase;
use crate::orders::blocks::{self, Reading, Warning};
use crate::orders::body::Body;
use crate::orders::lines::Line;
use crate::orders::sheet::{self, Standing};
use crate::report::notice::Notice;
use crate::rules::order::Order;
use crate::store::records::{Label, Recipient, Submission};

const LINES_SEARCHED: usize = 10;
const FORWARDED_LINES: usize = 60;
const FORWARDED_LINE_CHARS: usize = 1000;

pub fn take(tx: &Transaction, mut new: Submission, body: &Body) -> Result<()> {
    new.reading.warnings.retain(|warning| !matches!(warning, Warning::OnlyQuoted { .. }));
    if new.reading.is_empty() && new.sender.is_playing() {
        let warning = first_order_in(tx, &new, body).map_or(Warning::NoBlock, |line| Warning::NoHeader { line });
        new.reading.warnings.push(warning);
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

/// In a message with no header. Only the map and the army show that «строю аванпост в Новой Кадии» is one.
fn first_order_in(tx: &Transaction, message: &Submission, body: &Body) -> Option<String> {
    let army = receipts::author_of(tx, message)?;
    let lines = blocks::own_lines(body).into_iter().take(LINES_SEARCHED).collect();
    let read = sheet::read(tx.world(), &tx.game[army], &Standing { public: Vec::new(), private: lines });
    let is_an_order = |line: &Line<Order>| line.plain.is_some() && line.reading.is_ok();
    read.into_iter().find(is_an_order).map(|line| line.text)
}

pub fn pass_on_words(tx: &Transaction, message: &Submission, body: &Body) -> Result<()> {
    let lines = body.first_lines(FORWARDED_LINES, FORWARDED_LINE_CHARS);
    if lines.is_empty() {
        return Ok(());
    }
    let notice = Notice::Words { name: message.sender.name.clone(), lines };
    tx.outbox().notify(&Label::notice("words").and(&message.source), Recipient::Gm, &notice)
}
