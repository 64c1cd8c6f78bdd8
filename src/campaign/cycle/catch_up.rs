//! A restored campaign already holds what was sent for its later stages, and plays each as it went the first time.

use anyhow::Result;

use crate::campaign::inputs::log::Log;
use crate::campaign::snapshot::{Snapshot, Transaction};
use crate::orders::blocks::Header;
use crate::stage::Phase;
use crate::store::records::{Action, DraftState, Entry, Past, PastTiming, Reason};
use crate::store::{Reader, Writer};

/// Notes in `copy` how the stages went in the campaign that it replaces.
pub fn copy_course(live: &Reader, copy: &Writer, renumber: impl Fn(i64) -> i64) -> Result<()> {
    let first_stage = copy.current_stage()?.id;
    let last_submission = copy.cut()?.submission;
    let mut course = Vec::new();
    for stage in live.standing_stages()?.into_iter().filter(|stage| stage.id >= first_stage) {
        let approved = live.draft(stage.id, DraftState::Approved)?.map(|draft| draft.cut);
        let log = Log::read(live, &stage, &live.game_of(stage.id)?, approved.map_or_else(|| live.cut(), Ok)?)?;
        let timing = PastTiming {
            deadline: stage.deadline,
            closed: stage.closed,
            first_closed: live.stage(stage.id + 1)?.map_or(stage.deadline, |next| next.since),
            counted: log.counting().iter().map(|one| renumber(one.id)).collect(),
        };
        let later = approved.map(|cut| match cut.later {
            Some((guess, end)) if guess == end => (renumber(guess), renumber(guess)),
            _ => (renumber(cut.last_submission()), last_submission),
        });
        course.push(Past { stage: (stage.turn, stage.phase), later, timing: Some(timing) });
    }
    // The replaced campaign may have been catching up itself.
    for unfinished in live.course()? {
        match course.iter_mut().find(|past| past.stage == unfinished.stage) {
            Some(current) => current.later = unfinished.later,
            None => course.push(unfinished),
        }
    }
    copy.set_course(&course)
}

/// The turn whose moves had been resolved when this was written, if it shows that.
fn turn_before(header: &Header) -> Option<u32> {
    match header {
        Header::Orders { turn, .. } => turn.checked_sub(1),
        Header::Battle { battle } => battle.split_once('-')?.0.parse().ok(),
        _ => None,
    }
}

/// Whether what was sent after this turn's moves is being kept for when they have been resolved again.
pub fn is_yet_to_replay(snapshot: &Snapshot, header: &Header) -> Result<bool> {
    let Some(turn) = turn_before(header).filter(|&turn| turn >= snapshot.first_unplayed_turn()) else {
        return Ok(false);
    };
    let is_that_turn = |past: &Past| past.stage == (turn, Phase::Orders) && past.later.is_some();
    Ok(snapshot.progress.restored.is_some() || snapshot.store.course()?.iter().any(is_that_turn))
}

/// Where nothing else tells, a turn ended before the first word of its battles or of the next turn. That is only a
/// guess, so it hides nothing from the turn itself.
pub fn infer_course(tx: &Transaction, last_known: i64) -> Result<()> {
    let mut course = tx.store.course()?;
    for one in tx.store.submissions_after(last_known)? {
        for turn in one.reading.blocks.iter().filter_map(|block| turn_before(&block.header)) {
            let stage = (turn, Phase::Orders);
            if turn >= tx.first_unplayed_turn() && course.iter().all(|known| known.stage != stage) {
                course.push(Past { stage, later: Some((one.id - 1, one.id - 1)), timing: None });
            }
        }
    }
    tx.store.set_course(&course)
}

/// A stage that had closed takes no new orders, since its dice may be known. An open one keeps its deadline.
pub fn time_as_before(tx: &mut Transaction) -> Result<()> {
    let mut course = tx.store.course()?;
    let past = course.iter_mut().find(|past| past.stage == (tx.stage.turn, tx.stage.phase));
    let Some(timing) = past.and_then(|past| past.timing.take()) else { return Ok(()) };
    tx.store.set_course(&course)?;
    if !timing.closed && timing.deadline <= tx.now {
        return Ok(());
    }
    tx.update_stage(|stage| {
        stage.deadline = timing.deadline;
        stage.closed = timing.closed;
    })?;
    if timing.closed && tx.stage.phase == Phase::Orders {
        tx.update_stage(|stage| stage.first_closed = Some(timing.first_closed))?;
        let log = tx.log()?;
        for late in log.submissions.iter().filter(|one| timing.counted.contains(&one.id) && !log.is_in_time(one)) {
            let entry = Entry::LateAccepted { name: late.sender.name.clone() };
            tx.record(&Action::AcceptLate { submission: late.id }, &entry, &Reason::AsBefore)?;
        }
    }
    Ok(())
}

/// Forgets the stages before the current one, and any that did not come about this time.
pub fn advance(tx: &mut Transaction) -> Result<()> {
    let mut course = tx.store.course()?;
    course.retain(|past| past.stage >= (tx.stage.turn, tx.stage.phase));
    tx.store.set_course(&course)?;
    if tx.is_over() { Ok(()) } else { time_as_before(tx) }
}
