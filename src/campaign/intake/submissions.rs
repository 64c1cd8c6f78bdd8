//! What every channel shares: who may say what, and how it is logged.

use anyhow::Result;

use super::budget::{self, Excess};
use crate::campaign::snapshot::Transaction;
use crate::orders::blocks::{self, Header, Reading};
use crate::orders::body::Body;
use crate::report::notice::Notice;
use crate::rules::name::Name;
use crate::rules::state::ArmyId;
use crate::store::records::{Channel, Label, Recipient, Sender, Submission};
use crate::time::{Span, Time};

const FIRST_READ_WITHIN: Span = Span::from_mins(10);

/// Only what this sender may say. Anyone with an account may apply.
pub fn permitted(mut reading: Reading, sender: &Sender) -> Reading {
    reading.blocks.retain(|block| match block.header {
        Header::Approve { .. } => sender.gm,
        Header::Roster | Header::Answers => true,
        Header::Battle { .. } => sender.player.is_some() || sender.plays_garrisons,
        _ => sender.player.is_some(),
    });
    reading.warnings.retain(|_| sender.is_playing());
    reading
}

/// Logs a message, unless it says what its last version said. A player who has sent too many is told.
pub fn log(tx: &Transaction, new: &Submission) -> Result<Result<(), Excess>> {
    let is_unchanged = match tx.store.latest_version(new.channel, &new.source)? {
        // What a player posted stands when they change accounts, and the old account can no longer alter it.
        Some(earlier) if earlier.sender.is_playing() && !new.sender.is_playing() => {
            new.reading.is_empty() || (new.sender.is_stranger() && new.counts_at == earlier.counts_at)
        }
        Some(earlier) => earlier.reading == new.reading && earlier.sender.player == new.sender.player,
        None => new.reading.is_empty(),
    };
    if is_unchanged {
        return Ok(Ok(()));
    }
    let admitted = budget::admit(tx, &new.sender, &new.reading)?;
    match (admitted, &new.sender.player) {
        (Ok(()), _) => tx.store.add_submission(new).map(drop)?,
        (Err(Excess::TooMany { limit }), Some(player)) => {
            let label = Label::notice("too many").and(tx.now.strftime("%F %H")).and(player);
            tx.outbox().notify(&label, Recipient::Player(player.clone()), &Notice::TooMany { limit })?;
        }
        (Err(_), _) => {}
    }
    Ok(admitted)
}

/// For what the GM hears of a sender once in a day.
pub fn days_occasion(tx: &Transaction, sender: &Sender) -> String {
    format!("{} {}", sender.key(), tx.now.strftime("%F"))
}

/// Reads a text that is known to be meant as a player's block, or with no header as orders for `turn`.
/// None if there is nothing in it.
pub fn read_typed(turn: u32, text: &str) -> Option<Reading> {
    let any_player = Sender { player: Some(ArmyId(Name::new(""))), ..Sender::default() };
    let read = |text: &str| permitted(blocks::read(&Body::plain(text)), &any_player);
    let as_typed = read(text);
    if !as_typed.blocks.is_empty() {
        return Some(as_typed);
    }
    Some(read(&format!("ORDERS {turn}\n{text}")))
        .filter(|headed| headed.blocks.iter().any(|block| !block.lines.is_empty()))
}

/// What the GM enters is under no limit. Returns its number.
pub fn enter(tx: &Transaction, sender: Sender, reading: Reading) -> Result<i64> {
    let source = format!("entered {}", tx.store.cut()?.submission + 1);
    let channel = Channel::Gm;
    tx.store.add_submission(&Submission { id: 0, channel, source, sender, seen_at: tx.now, counts_at: tx.now, reading })
}

/// The latest that something first seen in this read can count from. When the GM ends a stage, the read that follows
/// is there to fetch what had been sent, and an edit or a message may have no time to show that it was.
pub fn latest_arrival(tx: &Transaction, channel: Channel, began: Time) -> Result<Time> {
    let deadline = tx.stage.deadline;
    let was_ended = tx.progress.deadline_moved_at == Some(deadline) && !tx.stage.closed;
    let is_first_read = tx.store.channel(channel)?.read_at.is_none_or(|read| read <= deadline);
    Ok(if was_ended && is_first_read && began <= deadline + FIRST_READ_WITHIN { began.min(deadline) } else { began })
}
