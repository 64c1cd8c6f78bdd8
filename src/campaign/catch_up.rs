//! A restored campaign already holds what was sent for its later stages, and plays each as it went the first time.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Desk;
use super::log::Log;
use crate::orders::blocks::Header;
use crate::stage::Phase;
use crate::store::Store;
use crate::store::records::{Action, Cut, Time};

/// A stage that has yet to be played again.
#[derive(Serialize, Deserialize)]
struct Past {
    stage: (u32, Phase),
    /// As in [`Cut`].
    later: Option<(i64, i64)>,
    /// None where it is not known, or has been applied.
    timing: Option<Timing>,
}

#[derive(Serialize, Deserialize)]
struct Timing {
    deadline: Time,
    closed: bool,
    /// From when orders for the next turn were taken.
    first_closed: Time,
    /// The submissions that counted, some of them by grace or by the GM's leave.
    counted: Vec<i64>,
}

fn course(store: &Store) -> Result<Vec<Past>> {
    Ok(store.note("course before the restore")?.unwrap_or_default())
}

fn set_course(store: &Store, course: &[Past]) -> Result<()> {
    store.set_note("course before the restore", &course)
}

/// Notes in `copy` how the stages went in the campaign that it replaces.
pub fn copy_course(live: &Store, copy: &Store, renumber: impl Fn(i64) -> i64) -> Result<()> {
    let (first, last) = (copy.timing()?.0, copy.cut()?.submission);
    let mut stages = Vec::new();
    for (id, ..) in live.standing_stages()?.into_iter().filter(|&(id, ..)| id >= first) {
        let Some(stage) = live.stage(id)? else { continue };
        let approved = live.draft(id, "approved")?.map(|draft| draft.content.cut);
        let log = Log::read(live, &stage, approved.map_or_else(|| live.cut(), Ok)?)?;
        let timing = Timing {
            deadline: stage.deadline,
            closed: stage.closed,
            first_closed: live.stage(id + 1)?.map_or(stage.deadline, |next| next.since),
            counted: log.counting(i64::MAX).iter().map(|one| renumber(one.id)).collect(),
        };
        let later = approved.map(|cut| match cut.later {
            Some((guess, end)) if guess == end => (renumber(guess), renumber(guess)),
            _ => (renumber(cut.last_submission()), last),
        });
        stages.push(Past { stage: (stage.turn, stage.phase), later, timing: Some(timing) });
    }
    // The replaced campaign may have been catching up itself.
    for unfinished in course(live)? {
        match stages.iter_mut().find(|one| one.stage == unfinished.stage) {
            Some(current) => current.later = unfinished.later,
            None => stages.push(unfinished),
        }
    }
    set_course(copy, &stages)
}

/// The turn whose moves had been resolved when this was written, if it shows that.
fn turn_before(header: &Header) -> Option<u32> {
    match header {
        Header::Orders { turn, .. } => turn.checked_sub(1),
        Header::Battle { battle } => battle.split_once('-')?.0.parse().ok(),
        _ => None,
    }
}

impl Desk<'_> {
    /// The log as the current stage is to see it.
    pub(super) fn cut(&self) -> Result<Cut> {
        let past = course(self.store)?.into_iter().find(|one| one.stage == (self.stage.turn, self.stage.phase));
        Ok(Cut { later: past.and_then(|one| one.later), ..self.store.cut()? })
    }

    /// Whether what was sent after this turn's moves is being kept for when they have been resolved again.
    pub(super) fn is_yet_to_replay(&self, header: &Header) -> Result<bool> {
        let Some(turn) = turn_before(header).filter(|&turn| turn >= self.first_unplayed_turn()) else {
            return Ok(false);
        };
        let is_that_turn = |one: &Past| one.stage == (turn, Phase::Orders) && one.later.is_some();
        Ok(self.host.is_restored()? || course(self.store)?.iter().any(is_that_turn))
    }

    /// Where nothing else tells, a turn ended before the first word of its battles or of the next turn. That is
    /// only a guess, so it hides nothing from the turn itself.
    pub(super) fn infer_course(&self, last_known: i64) -> Result<()> {
        let mut stages = course(self.store)?;
        let recent = self.store.recent_submissions(self.now, last_known, self.store.cut()?)?;
        for one in recent.iter().filter(|one| one.id > last_known) {
            for turn in one.reading.blocks.iter().filter_map(|block| turn_before(&block.header)) {
                let stage = (turn, Phase::Orders);
                if turn >= self.first_unplayed_turn() && stages.iter().all(|known| known.stage != stage) {
                    stages.push(Past { stage, later: Some((one.id - 1, one.id - 1)), timing: None });
                }
            }
        }
        set_course(self.store, &stages)
    }

    /// A stage that had closed takes no new orders, since its dice may be known. An open one keeps its deadline.
    pub(super) fn time_as_before(&mut self) -> Result<()> {
        let mut stages = course(self.store)?;
        let past = stages.iter_mut().find(|one| one.stage == (self.stage.turn, self.stage.phase));
        let Some(timing) = past.and_then(|one| one.timing.take()) else { return Ok(()) };
        set_course(self.store, &stages)?;
        if !timing.closed && timing.deadline <= self.now {
            return Ok(());
        }
        (self.stage.deadline, self.stage.closed) = (timing.deadline, timing.closed);
        self.store.save_timing(&self.stage)?;
        if timing.closed && self.stage.phase == Phase::Orders {
            self.store.set_note("first closed", &(self.stage.id, timing.first_closed))?;
            let log = self.log()?;
            for late in log.submissions.iter().filter(|one| timing.counted.contains(&one.id) && !log.is_in_time(one)) {
                let summary = format!("accepted a late change from {}", late.sender.name);
                self.record(&Action::AcceptLate { submission: late.id }, &summary, "as before the restore")?;
            }
        }
        Ok(())
    }

    /// Forgets the stages before the current one, and any that did not come about this time.
    pub(super) fn catch_up(&mut self) -> Result<()> {
        let mut stages = course(self.store)?;
        stages.retain(|one| one.stage >= (self.stage.turn, self.stage.phase));
        set_course(self.store, &stages)?;
        if self.is_over() { Ok(()) } else { self.time_as_before() }
    }

    pub(super) fn stop_catching_up(&self) -> Result<()> {
        set_course(self.store, &[])
    }
}
