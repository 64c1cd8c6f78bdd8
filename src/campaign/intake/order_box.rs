//! The order box of a player's page.

use anyhow::Result;

use super::budget::Excess;
use super::submissions;
use crate::campaign::cycle::{receipts, rhythm};
use crate::campaign::inputs::log::{self, Log};
use crate::campaign::snapshot::{Snapshot, Transaction};
use crate::orders::blocks::{self, Header, Reading};
use crate::report::notice::Receipt;
use crate::rules::name::Name;
use crate::rules::state::PlayerId;
use crate::stage::Phase;
use crate::store::records::{Channel, Sender, Submission};
use crate::time::Time;

/// What sending the box would replace, even where its turn has yet to open.
pub fn lines(snapshot: &Snapshot, log: &Log, player: &Name) -> Vec<String> {
    let messages = match snapshot.stage.phase {
        Phase::Battles => log.latest(|one| log.is_current(one)),
        Phase::Orders if snapshot.stage.closed => {
            log.latest(|one| one.counts_at >= rhythm::next_orders_count_from(&snapshot.stage))
        }
        Phase::Orders => log.counting(),
    };
    log::orders_in(messages, snapshot.turn_to_order()).remove(player).unwrap_or_default().private
}

/// Lines with no header are for `turn`, the one that the page offered. None if the text holds no orders.
pub fn read(player: &Name, turn: u32, text: &str) -> Option<Reading> {
    let reading = submissions::read_typed(player, turn, text)?;
    // The box is filled in down to its END, and people go on typing below that.
    let goes_on = text.lines().rfind(|line| !line.trim().is_empty()).is_some_and(|last| !blocks::is_end(last));
    if !goes_on || !reading.blocks.iter().all(|block| matches!(block.header, Header::Orders { .. })) {
        return Some(reading);
    }
    submissions::read_typed(
        player,
        turn,
        &text.lines().filter(|line| !blocks::is_end(line)).collect::<Vec<_>>().join("\n"),
    )
}

/// It counts from when it `arrived`, however long it has waited since.
pub fn take(tx: &Transaction, player: &Name, reading: Reading, arrived: Time) -> Result<Result<(), Excess>> {
    let new = Submission {
        id: 0,
        channel: Channel::Page,
        source: format!("page {}", tx.store.cut()?.submission + 1),
        sender: Sender::player(player),
        seen_at: arrived,
        counts_at: arrived,
        reading,
    };
    submissions::log(tx, &new)
}

/// The receipt that a text would get. None if it holds no orders for the open turn.
pub fn preview(snapshot: &Snapshot, id: PlayerId, text: &str) -> Result<Option<Receipt>> {
    let player = &snapshot.game[id].name;
    let reading = read(player, snapshot.turn_to_order(), text).filter(|_| snapshot.stage.phase == Phase::Orders);
    let mut blocks = reading.unwrap_or_default().blocks;
    blocks.retain(|block| match block.header {
        Header::Orders { turn, .. } | Header::Check { turn } => turn == snapshot.stage.turn,
        _ => false,
    });
    let log = snapshot.log()?;
    let mut standing = log.orders_of(player, None);
    blocks.iter().for_each(|block| standing.take(block, true));
    Ok((!blocks.is_empty()).then(|| receipts::dry_run(snapshot, &log, id, &standing)))
}
