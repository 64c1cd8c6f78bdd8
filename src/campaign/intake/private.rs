//! Nothing private goes unanswered, and words that were meant for a person reach the GM.

use anyhow::Result;

use super::submissions;
use crate::campaign::cycle::draft;
use crate::campaign::snapshot::Transaction;
use crate::orders::blocks::Warning;
use crate::orders::body::Body;
use crate::report::notice::Notice;
use crate::store::records::{Label, Recipient, Submission};

const FORWARDED_LINES: usize = 60;
const FORWARDED_LINE_CHARS: usize = 1000;

pub fn take(tx: &Transaction, mut new: Submission, body: &Body) -> Result<()> {
    new.reading.warnings.retain(|warning| !matches!(warning, Warning::OnlyQuoted { .. }));
    if new.reading.is_empty() && new.sender.player.is_some() {
        new.reading.warnings.push(Warning::NoBlock);
        let shortened = |line: &str| line.chars().take(FORWARDED_LINE_CHARS).collect();
        let lines: Vec<String> = body.text().lines().take(FORWARDED_LINES).map(shortened).collect();
        if !lines.is_empty() {
            let notice = Notice::Words { name: new.sender.name.clone(), lines };
            tx.outbox().notify(&Label::notice("words").and(&new.source), Recipient::Gm, &notice)?;
        }
    } else if new.reading.is_empty()
        && new.sender.gm
        && let Some(code) = draft::current_code(tx)?
    {
        let notice = Notice::ApprovalRefused { typed: String::new(), waiting: Some((tx.stage.turn, code)) };
        tx.outbox().notify(&Label::notice("approval").and(&new.source), Recipient::Gm, &notice)?;
    }
    submissions::log(tx, &new).map(drop)
}
