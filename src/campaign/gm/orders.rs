//! Entering a player's block, and letting a late one count.

use super::lookup;
use super::outcome::Outcome::Changed;
use super::outcome::{Answer, Handled, Refusal};
use crate::campaign::cycle::receipts;
use crate::campaign::inputs::log::{Log, orders_in};
use crate::campaign::intake::submissions;
use crate::campaign::snapshot::Transaction;
use crate::orders::blocks::{Header, Reading};
use crate::report::receipt::Receipt;
use crate::rules::state::ArmyId;
use crate::stage::Phase;
use crate::store::records::{Action, Entry, Reason, Sender};

/// It counts as a private one. Bare lines are taken for this turn's orders.
pub fn submit(tx: &Transaction, player: &str, text: &str, adds: bool, reason: &Reason) -> Handled {
    let id = lookup::player(&tx.game, player)?;
    let player = tx.game[id].name.clone();
    let wanted = tx.first_unplayed_turn();
    let mut reading = submissions::read_typed(wanted, text).ok_or(Refusal::NoOrders)?;
    let army = tx.game[id].army_id();
    if adds {
        make_an_addition(&mut reading, &tx.log()?, &army);
    }
    let mut is_for_this_turn = false;
    for block in &reading.blocks {
        match &block.header {
            &Header::Orders { turn, .. } => {
                Refusal::WrongTurn { turn, wanted }.unless(turn == wanted || turn == tx.turn_to_order())?;
                is_for_this_turn |= turn == tx.stage.turn;
            }
            Header::Battle { battle } => lookup::battle(tx, battle).map(drop)?,
            _ => {}
        }
    }
    tx.note(&Entry::BlockEntered { player: player.clone() }, reason)?;
    let number = submissions::enter(tx, Sender::player(&army, &player), reading)?;
    let log = tx.log()?;
    let entered = log.submissions.iter().find(|one| one.id == number);
    let entered = entered.filter(|_| is_for_this_turn && tx.stage.phase == Phase::Orders);
    let receipt = entered.map(|entered| Receipt { by_gm: false, ..receipts::after(tx, &log, id, &[entered]) });
    Ok(Changed(receipt.map_or(Answer::Entered { player }, |receipt| Answer::Receipt(receipt.into()))))
}

/// A line that stands already is left out, so that pasting a whole post again buys nothing twice.
fn make_an_addition(reading: &mut Reading, log: &Log, army: &ArmyId) {
    for block in &mut reading.blocks {
        if let Header::Orders { turn, plus } = &mut block.header {
            let standing = orders_in(log.counting(), *turn).remove(army).unwrap_or_default();
            *plus = true;
            block.lines.retain(|line| !standing.private.contains(line));
        }
    }
}

pub fn accept_late(tx: &Transaction, number: i64, reason: &Reason) -> Handled {
    let log = tx.log()?;
    let late = log.late_changes().into_iter().find(|one| one.id == number && tx.stage.phase == Phase::Orders);
    let late = late.ok_or(Refusal::NoSuchLateChange { number })?;
    let entry = Entry::LateAccepted { name: late.sender.name.clone() };
    let action = tx.record(&Action::AcceptLate { submission: number }, &entry, reason)?;
    receipts::send_for_accepted(tx, late, action)?;
    Ok(Changed(Answer::LateAccepted))
}
