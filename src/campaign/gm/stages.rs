//! Opening, closing, publishing, pausing and going back.

use super::command::Unsent;
use super::outcome::Outcome::{Changed, NothingToChange};
use super::outcome::{Answer, Failure, Handled, Refusal, mistyped};
use super::{decrees, lookup, status};
use crate::campaign::cycle::{approval, opening, rhythm};
use crate::campaign::outbox::routing;
use crate::campaign::recovery::{restore, rollback};
use crate::campaign::snapshot::{Snapshot, Transaction};
use crate::report::notice::Notice;
use crate::rules::name::fold_lookalikes;
use crate::stage::Phase;
use crate::store::records::{Action, Entry, Kind, Posting, Reason, Restored};
use crate::time::{Span, Time, parse_time};

/// A pause no longer than this does not move the deadline, however near that is.
const SHORT_PAUSE: Span = Span::from_hours(1);

fn check_clock_runs(snapshot: &Snapshot) -> Result<(), Refusal> {
    Refusal::Over.unless(!snapshot.is_over())?;
    Refusal::SigningUp.unless(!snapshot.progress.signing_up)?;
    Refusal::Paused.unless(!snapshot.is_paused())
}

fn time_from(snapshot: &Snapshot, base: Time, typed: &str) -> Result<Time, Refusal> {
    parse_time(typed, snapshot.now, base, &snapshot.campaign.settings.rhythm.zone).map_err(mistyped)
}

pub fn future_time(snapshot: &Snapshot, typed: &str) -> Result<Time, Refusal> {
    let time = time_from(snapshot, snapshot.now, typed)?;
    Refusal::TimeHasPassed { time }.unless(time > snapshot.now).map(|()| time)
}

pub fn read_now(tx: &Transaction) -> Handled {
    tx.store.ask_for_a_read(tx.now)?;
    Ok(Changed(Answer::Reading))
}

pub fn start(tx: &mut Transaction, reason: &Reason) -> Handled {
    Refusal::AlreadyStarted.unless(tx.progress.signing_up)?;
    Refusal::NobodyJoined.unless(!tx.game.players.is_empty())?;
    opening::open_first_turn(tx, reason)?;
    Ok(Changed(Answer::Started))
}

/// A code works once.
pub fn approve(tx: &mut Transaction, typed: &str, reason: &Reason) -> Handled {
    let code = fold_lookalikes(typed).to_uppercase();
    Refusal::AlreadyApproved { code: code.clone() }.unless(!tx.store.was_approved(&code)?)?;
    Refusal::Paused.unless(!tx.is_paused())?;
    let draft = lookup::draft(tx)?;
    let is_current = draft.code == code && !tx.stage.draft_is_due;
    Refusal::WrongCode { code }.unless(is_current)?;
    let turn = tx.stage.turn;
    approval::publish(tx, draft, reason)?;
    Ok(Changed(Answer::Approved { turn, deadline: (!tx.is_over()).then_some(tx.stage.deadline) }))
}

/// The stage's dice stay the same.
pub fn reject(tx: &mut Transaction, until: Option<&str>, reason: &Reason) -> Handled {
    let draft = lookup::draft(tx)?;
    check_clock_runs(tx)?;
    let deadline = match until {
        Some(typed) => time_from(tx, tx.now, typed)?,
        None => rhythm::next_deadline(tx, tx.stage.phase)?,
    };
    Refusal::TimeHasPassed { time: deadline }.unless(deadline > tx.now)?;
    tx.note(&Entry::Rejected { code: draft.code }, reason)?;
    let dropped = decrees::drop_corrections_to_the_draft(tx, reason)?;
    rhythm::move_deadline(tx, deadline, reason)?;
    Ok(Changed(Answer::Rejected { turn: tx.stage.turn, phase: tx.stage.phase, deadline, dropped }))
}

/// A waiting draft goes with the old deadline, so then it must be `confirmed`.
pub fn move_deadline(tx: &mut Transaction, typed: &str, confirmed: bool, reason: &Reason) -> Handled {
    let deadline = time_from(tx, tx.stage.deadline.max(tx.now), typed)?;
    Refusal::TimeHasPassed { time: deadline }.unless(deadline >= tx.now)?;
    if deadline == tx.now {
        return resolve(tx, false, reason);
    }
    Refusal::Over.unless(!tx.is_over())?;
    Refusal::SigningUp.unless(!tx.progress.signing_up)?;
    if deadline == tx.stage.deadline {
        return Ok(NothingToChange(Answer::AlreadySo));
    }
    Refusal::WouldDiscardDraft.unless(confirmed || tx.waiting_draft()?.is_none())?;
    let dropped = decrees::drop_corrections_to_the_draft(tx, reason)?;
    rhythm::move_deadline(tx, deadline, reason)?;
    Ok(Changed(Answer::DeadlineMoved { deadline, dropped }))
}

pub fn resolve(tx: &mut Transaction, unread: bool, reason: &Reason) -> Handled {
    check_clock_runs(tx)?;
    Refusal::DraftWaiting.unless(tx.waiting_draft()?.is_none())?;
    rhythm::end_now(tx, reason)?;
    if !unread {
        return Ok(Changed(Answer::Closing));
    }
    tx.note(&Entry::NotWaited, reason)?;
    rhythm::close(tx)?;
    Ok(Changed(Answer::Closed))
}

/// Orders are still taken and answered, but no deadline runs and nothing is published.
pub fn pause(tx: &mut Transaction, reason: &Reason) -> Handled {
    Refusal::Over.unless(!tx.is_over())?;
    Refusal::AlreadyPaused.unless(!tx.is_paused())?;
    let now = tx.now;
    tx.update_progress(|progress| progress.paused_at = Some(now))?;
    let action = tx.note(&Entry::Paused, reason)?;
    tx.proclaim(&format!("paused {action}"), &Notice::Paused { reason: reason.given() })?;
    Ok(Changed(Answer::Paused))
}

/// The old deadline stays only if it leaves the players their minimum of time, or all that they had.
pub fn resume(tx: &mut Transaction, unsent: Option<Unsent>, reason: &Reason) -> Handled {
    let paused_at = tx.progress.paused_at.ok_or(Refusal::NotPaused)?;
    if let Some(restored) = tx.progress.restored.clone() {
        settle_unsent(tx, &restored, unsent)?;
        restore::finish(tx, &restored)?;
    }
    let now = tx.now;
    let is_open = !tx.stage.closed && !tx.progress.signing_up;
    let had = tx.stage.deadline.duration_since(paused_at) - SHORT_PAUSE;
    let was_chosen_in_the_pause = tx.progress.deadline_moved_at.is_some_and(|moved| moved > paused_at);
    let needed =
        if was_chosen_in_the_pause { Span::ZERO } else { had.clamp(Span::ZERO, tx.campaign.settings.rhythm.minimum) };
    if is_open && tx.stage.deadline <= now + needed {
        let deadline = rhythm::next_deadline(tx, tx.stage.phase)?;
        tx.update_stage(|stage| stage.deadline = deadline)?;
    }
    tx.update_progress(|progress| {
        progress.paused_at = None;
        progress.resumed_at = Some(now);
        progress.deadline_moved_at = Some(now);
    })?;
    let action = tx.note(&Entry::Resumed, reason)?;
    let deadline = is_open.then_some(tx.stage.deadline);
    tx.proclaim(
        &format!("resumed {action}"),
        &Notice::Resumed { turn: tx.stage.turn, phase: tx.stage.phase, deadline },
    )?;
    Ok(Changed(Answer::Resumed { deadline }))
}

/// What a restored campaign has waiting may have gone out before, so the GM must say what becomes of it.
fn settle_unsent(tx: &Transaction, restored: &Restored, unsent: Option<Unsent>) -> Result<(), Failure> {
    let later_posts = restored.later_posts.clone().ok_or(Refusal::NotYetCompared)?;
    let mut waiting = tx.store.waiting()?;
    waiting.retain(|one| !Kind::ALERTS.contains(&one.label.kind));
    match unsent {
        Some(Unsent::Drop) => Ok(waiting.iter().try_for_each(|one| tx.store.finish(one))?),
        Some(Unsent::Send) => Ok(()),
        None if waiting.is_empty() && later_posts.is_empty() => Ok(()),
        None => Err(Refusal::DecideOnUnsent {
            later_posts,
            waiting: waiting.iter().map(|one| routing::describe(&tx.game, one)).collect(),
        }
        .into()),
    }
}

pub fn roll_back(tx: &mut Transaction, turn: u32, phase: Phase, confirmed: bool, reason: &Reason) -> Handled {
    let plan = rollback::plan(tx, turn, phase)?.ok_or(Refusal::NotPublished { turn, phase })?;
    if !confirmed {
        return Ok(NothingToChange(Answer::WouldRollBack(plan.into())));
    }
    Refusal::Paused.unless(!tx.is_paused())?;
    rollback::carry_out(tx, plan, reason)?;
    Ok(Changed(Answer::RolledBack { turn, phase, deadline: tx.stage.deadline }))
}

pub fn story(tx: &Transaction, text: &str, reason: &Reason) -> Handled {
    Refusal::Over.unless(!tx.is_over())?;
    if tx.log()?.story() == text {
        return Ok(NothingToChange(Answer::AlreadySo));
    }
    tx.record(&Action::Story { text: text.to_owned() }, &Entry::StorySet, reason)?;
    Ok(Changed(if text.trim().is_empty() { Answer::StoryRemoved } else { Answer::StorySet }))
}

/// Takes the GM's word that what was handed over is in the thread.
pub fn posted(tx: &Transaction, reason: &Reason) -> Handled {
    let postings = status::posts_to_paste(tx)?;
    Refusal::NothingToPaste.unless(!postings.is_empty())?;
    for posting in postings {
        tx.store.save_posting(&Posting { landed: true, seen: true, ..posting })?;
    }
    tx.note(&Entry::PostedByHand, reason)?;
    tx.store.retry_all_now(tx.now)?;
    Ok(Changed(Answer::Posted))
}
