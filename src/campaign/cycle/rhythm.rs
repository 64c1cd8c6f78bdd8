//! When a stage closes: at its deadline, or early, or at a time that the GM has moved it to.

use anyhow::Result;

use super::{draft, grace, receipts};
use crate::campaign::snapshot::{Snapshot, Transaction};
use crate::i18n::phrase;
use crate::report::notice::Notice;
use crate::stage::Phase;
use crate::store::records::{Channel, DraftState, Entry, Reason, Stage, Submission};
use crate::time::Time;

/// The schedule's first that leaves the players their minimum of time.
pub fn next_deadline(snapshot: &Snapshot, phase: Phase) -> Result<Time> {
    let rhythm = &snapshot.campaign.settings.rhythm;
    let schedule = if phase == Phase::Orders { &rhythm.orders } else { &rhythm.battles };
    Ok(schedule.after(snapshot.now + rhythm.minimum).ok_or_else(|| phrase!("config.schedule_ended"))?)
}

/// What is sent for the next turn counts from this time on.
pub fn next_orders_count_from(stage: &Stage) -> Time {
    match stage.phase {
        Phase::Orders => stage.first_closed.map_or(stage.deadline, |closed| closed.min(stage.deadline)),
        Phase::Battles => stage.since,
    }
}

/// Whether every channel that orders come by has been read in full, in a read that began after `time`.
fn is_read_since(snapshot: &Snapshot, time: Time) -> Result<bool> {
    let awaited = [
        (Channel::Thread, true),
        (Channel::Account, snapshot.store.channel(Channel::Account)?.in_use),
        (Channel::Address, snapshot.campaign.settings.reads_replies),
    ];
    for (channel, _) in awaited.into_iter().filter(|&(_, is_awaited)| is_awaited) {
        if !snapshot.store.channel(channel)?.read_at.is_some_and(|read| time < read && read <= snapshot.now) {
            return Ok(false);
        }
    }
    Ok(true)
}

pub fn close_if_due(tx: &mut Transaction, fresh: &[Submission]) -> Result<()> {
    let Some(deadline) = tx.stage.closes_at(&tx.progress) else { return Ok(()) };
    if is_read_since(tx, deadline)? {
        return if grace::grant(tx)? { Ok(()) } else { close(tx) };
    } else if tx.stage.phase != Phase::Orders || !fresh.iter().any(|one| one.has_orders_for(tx.stage.turn)) {
        return Ok(());
    }
    let log = tx.log()?;
    let orders = log.orders();
    let all_ready = tx.active_players().all(|(_, army)| orders.get(&army).is_some_and(|orders| orders.is_ready()));
    if log.grace().is_some_and(|(players, _)| players.iter().all(|player| orders.contains_key(player))) {
        grace::end(tx)?;
    }
    if all_ready && tx.campaign.settings.rhythm.resolve_when_ready && tx.stage.deadline > tx.now {
        end_now(tx, &Reason::EveryoneReady)?;
    }
    Ok(())
}

pub fn close(tx: &mut Transaction) -> Result<()> {
    tx.update_stage(|stage| {
        stage.closed = true;
        stage.first_closed.get_or_insert(stage.deadline);
    })
}

/// The stage closes once everything has been read again.
pub fn end_now(tx: &mut Transaction, reason: &Reason) -> Result<()> {
    let now = tx.earliest_end()?;
    // A deadline that has passed stays where it was, or late changes would come to count.
    if tx.stage.deadline > now {
        set_deadline(tx, now)?;
    }
    grace::end(tx)?;
    tx.update_progress(|progress| progress.deadline_moved_at = Some(now))?;
    tx.note(&Entry::StageClosed, reason).map(drop)
}

/// To a time that has yet to come. A stage that had closed opens again, and loses its draft.
pub fn move_deadline(tx: &mut Transaction, deadline: Time, reason: &Reason) -> Result<()> {
    let now = tx.now;
    let late: Vec<Submission> = tx.log()?.late_changes().into_iter().cloned().collect();
    let reopened = draft::discard(tx, DraftState::Rejected)?;
    set_deadline(tx, deadline)?;
    tx.update_progress(|progress| progress.deadline_moved_at = Some(now))?;
    let action = tx.note(&Entry::DeadlineMoved { deadline }, reason)?;
    let notice = Notice::DeadlineMoved { turn: tx.stage.turn, phase: tx.stage.phase, deadline, reopened };
    tx.proclaim(&format!("deadline {action}"), &notice)?;
    late.iter().try_for_each(|submission| receipts::send_for_accepted(tx, submission, action))
}

fn set_deadline(tx: &mut Transaction, deadline: Time) -> Result<()> {
    tx.update_stage(|stage| {
        stage.deadline = deadline;
        stage.closed = false;
    })
}
