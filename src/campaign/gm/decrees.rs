//! Making a change to the game itself, and taking one back.

use anyhow::Result;

use super::outcome::Outcome::Changed;
use super::outcome::{Answer, Failure, Handled, Refusal};
use super::withdrawal;
use crate::campaign::cycle::receipts;
use crate::campaign::inputs::log::Log;
use crate::campaign::snapshot::{Snapshot, Transaction};
use crate::report::receipt::Receipt;
use crate::rules::decree::Decree;
use crate::rules::state::PlayerId;
use crate::rules::verdict::Verdict;
use crate::stage::{self, Phase};
use crate::store::records::{Action, Entry, Kind, Label, Logged, Reason};

/// While a draft waits, a change is to its result. Before that, it is to the state that the stage starts from.
pub fn issue(tx: &mut Transaction, decree: Decree, entry: &Entry, reason: &Reason) -> Result<(), Failure> {
    Refusal::Over.unless(!tx.is_over())?;
    let waits_for_the_results = match decree {
        // Orders that have been accepted may rest on a pact.
        Decree::Award { .. } | Decree::Retire { .. } | Decree::Diplomacy { on: false } => true,
        Decree::Diplomacy { on: true } => tx.game.diplomacy.on,
        Decree::Join { .. } => tx.stage.phase == Phase::Battles,
        Decree::Rename { .. } => !tx.progress.signing_up,
        _ => false,
    };
    // These are for a later turn, whatever becomes of the draft.
    let is_for_later = matches!(decree, Decree::Events(_) | Decree::RemoveEvents(_));
    let after = waits_for_the_results || (tx.waiting_draft()?.is_some() && !is_for_later);
    let mut inputs = tx.inputs()?;
    let known = tx.play(&inputs).objections;
    if after { &mut inputs.after } else { &mut inputs.before }.push(decree.clone());
    let objections = tx.play(&inputs).objections;
    let new = objections.iter().find(|objection| !known.contains(objection)).or(objections.last());
    if let Some(objection) = new.filter(|_| objections.len() > known.len()) {
        return Err(Refusal::Objection { objection: objection.clone() }.into());
    }
    Ok(amend(tx, &Action::Decree { decree, after }, entry, reason)?)
}

/// The current stage's changes that can be taken back.
pub fn undoable<'a>(snapshot: &'a Snapshot, log: &'a Log) -> impl Iterator<Item = &'a Logged> {
    log.actions.iter().filter(|logged| match &logged.action {
        // Otherwise the thread has been told.
        Action::Decree { decree: Decree::Join { .. } | Decree::Rename { .. }, after } => {
            *after || snapshot.progress.signing_up
        }
        Action::Decree { .. } => true,
        Action::Rule { .. } | Action::Retreat { .. } | Action::AcceptLate { .. } | Action::Story { .. } => true,
        _ => false,
    })
}

pub fn undo(tx: &mut Transaction, number: i64, reason: &Reason) -> Handled {
    let logged = undoable(tx, &tx.log()?).find(|logged| logged.id == number).cloned();
    let Logged { action, entry, .. } = logged.ok_or(Refusal::CannotUndo { number })?;
    if let Action::Decree { decree: Decree::Join { army, .. }, .. } = &action {
        withdrawal::withdraw(tx, number, army, reason)?;
    }
    amend(tx, &Action::Undo { action: number }, &Entry::Undone { number, entry: entry.into() }, reason)?;
    Ok(Changed(Answer::Undone))
}

/// They were made to a result that will now be another. Returns how many there were.
pub fn drop_corrections_to_the_draft(tx: &mut Transaction, reason: &Reason) -> Result<usize> {
    let is_to_the_draft = |logged: &&Logged| match &logged.action {
        Action::Decree { decree, after } => {
            *after
                && !matches!(
                    decree,
                    Decree::Award { .. }
                        | Decree::Retire { .. }
                        | Decree::Join { .. }
                        | Decree::Rename { .. }
                        | Decree::Diplomacy { on: false }
                )
        }
        _ => false,
    };
    let dropped: Vec<Logged> = undoable(tx, &tx.log()?).filter(is_to_the_draft).cloned().collect();
    for logged in &dropped {
        withdrawal::record_undo(tx, logged, reason)?;
    }
    Ok(dropped.len())
}

/// Each player whose orders now fare differently is sent a new receipt.
fn amend(tx: &mut Transaction, action: &Action, entry: &Entry, reason: &Reason) -> Result<()> {
    let before = verdicts(tx)?;
    let number = tx.record(action, entry, reason)?;
    tx.reload()?;
    let log = tx.log()?;
    for (id, _) in verdicts(tx)?.into_iter().filter(|after| !before.contains(after)) {
        let label = Label::new(Kind::Receipt, "after").and(number).and(&tx.game[id].name);
        receipts::send(tx, &label, id, &Receipt { amended: true, ..receipts::after(tx, &log, id, &[]) })?;
    }
    Ok(())
}

fn verdicts(snapshot: &Snapshot) -> Result<Vec<(PlayerId, Vec<Verdict>)>> {
    let judged = stage::rehearse_all(snapshot.world(), &snapshot.game, &snapshot.inputs()?.orders);
    Ok(judged.into_iter().map(|(id, judged)| (id, judged.account.verdicts)).collect())
}
