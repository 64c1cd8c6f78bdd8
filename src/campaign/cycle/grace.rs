//! Extra time after a deadline, for those who have sent nothing.

use anyhow::Result;

use super::receipts;
use crate::campaign::snapshot::Transaction;
use crate::report::notice::Notice;
use crate::rules::state::ArmyId;
use crate::stage::Phase;
use crate::store::records::{Action, Entry, Label, Logged, Reason};

/// Once in a stage, and not if the GM has closed it by hand. False if nobody is given any.
pub fn grant(tx: &mut Transaction) -> Result<bool> {
    let rhythm = &tx.campaign.settings.rhythm;
    let log = tx.log()?;
    let closed_by_hand = tx.progress.deadline_moved_at.is_some_and(|moved| moved >= tx.stage.deadline);
    if rhythm.grace.is_zero() || tx.stage.phase != Phase::Orders || closed_by_hand || log.grace().is_some() {
        return Ok(false);
    }
    let earlier = tx.store.all_actions()?;
    let times_left = |army: &ArmyId| {
        let is_theirs = |one: &&Logged| matches!(&one.action, Action::Grace { players, .. } if players.contains(army));
        rhythm.grace_times.saturating_sub(earlier.iter().filter(is_theirs).count())
    };
    let orders = log.orders();
    let silent = tx.active_players().filter(|(_, army)| !orders.contains_key(army) && times_left(army) > 0);
    let (ids, players): (Vec<_>, Vec<ArmyId>) = silent.unzip();
    if players.is_empty() {
        return Ok(false);
    }
    let until = tx.now + rhythm.grace;
    let entry = Entry::Grace { players: ids.iter().map(|&id| tx.game[id].name.clone()).collect() };
    tx.record(&Action::Grace { players, until }, &entry, &Reason::NONE)?;
    tx.update_stage(|stage| stage.grace_until = Some(until))?;
    // Those whose orders came between the deadline and this read need no more time.
    let log = tx.log()?;
    let orders = log.orders();
    for &id in &ids {
        let army = &tx.game[id].army_id();
        let label = Label::notice("grace").and(tx.stage.id).and(army);
        if orders.contains_key(army) {
            receipts::send(tx, &label, id, &receipts::after(tx, &log, id, &[]))?;
        } else {
            let notice = Notice::Grace { turn: tx.stage.turn, until, left: times_left(army) - 1 };
            tx.outbox().notify(&label, tx.recipient(id), &notice)?;
        }
    }
    if ids.iter().all(|&id| orders.contains_key(&tx.game[id].army_id())) {
        end(tx)?;
    }
    Ok(true)
}

pub fn end(tx: &mut Transaction) -> Result<()> {
    let now = tx.earliest_end()?;
    if tx.log()?.grace().is_none_or(|(_, until)| until <= now) {
        return Ok(());
    }
    tx.record(&Action::Grace { players: Vec::new(), until: now }, &Entry::GraceOver, &Reason::NONE)?;
    tx.update_stage(|stage| stage.grace_until = Some(now))
}
