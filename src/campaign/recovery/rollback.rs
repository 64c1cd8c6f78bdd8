//! Going back to an earlier stage, to play it anew.

use anyhow::Result;
use serde::Serialize;

use crate::campaign::cycle::{approval, draft, receipts, rhythm};
use crate::campaign::inputs::actions;
use crate::campaign::snapshot::{Snapshot, Transaction};
use crate::report::notice::Notice;
use crate::rules::name::Name;
use crate::stage::Phase;
use crate::store::records::{DraftState, Entry, Kind, Reason, Recipient, Stage};

/// What going back would undo.
#[derive(Serialize)]
pub struct Rollback {
    #[serde(skip)]
    target: Stage,
    turn: u32,
    phase: Phase,
    undone: Vec<(u32, Phase)>,
    /// The first turn whose orders would no longer count, if any could have been sent yet.
    voided_turn: Option<u32>,
    joined_later: Vec<Name>,
    secret_key_is_out: bool,
}

/// None unless that stage has been published.
pub fn plan(snapshot: &Snapshot, turn: u32, phase: Phase) -> Result<Option<Rollback>> {
    let mut published = snapshot.store.standing_stages()?;
    published.pop();
    let Some(at) = published.iter().position(|stage| (stage.turn, stage.phase) == (turn, phase)) else {
        return Ok(None);
    };
    let then = snapshot.store.game_of(published[at].id)?;
    let joined_later = snapshot.game.players.iter().filter(|player| then.find_army(&player.army_id()).is_none());
    Ok(Some(Rollback {
        target: published[at].clone(),
        turn,
        phase,
        undone: published[at..].iter().map(|stage| (stage.turn, stage.phase)).collect(),
        voided_turn: Some(turn + 1 + u32::from(phase == Phase::Battles))
            .filter(|&first| first <= snapshot.turn_to_order()),
        joined_later: joined_later.map(|player| player.name.clone()).collect(),
        secret_key_is_out: snapshot.is_over(),
    }))
}

/// Nothing is erased: the later stages are marked void, and a copy of the earlier one follows them.
pub fn carry_out(tx: &mut Transaction, rollback: Rollback, reason: &Reason) -> Result<()> {
    let Rollback { target, turn, phase, voided_turn, .. } = rollback;
    let now = tx.now;
    approval::back_up(tx)?;
    draft::discard(tx, DraftState::Rejected)?;
    for stage in target.id..=tx.stage.id {
        [Kind::Results, Kind::Report, Kind::Acknowledgement]
            .into_iter()
            .try_for_each(|kind| tx.store.cancel(kind, stage))?;
    }
    let mut changes = actions::standing(tx.store, target.id, tx.store.cut()?)?;
    changes.retain(|one| one.action.shapes_the_result());

    let id = tx.stage.id + 1;
    let key = tx.campaign.keys.of_stage(id, Some(now));
    let deadline = rhythm::next_deadline(tx, phase)?;
    let notice =
        Notice::RolledBack { turn, phase, deadline, key_hash: key.commitment(), voided_turn, reason: reason.given() };
    tx.update_progress(|progress| progress.rolled_back_at = Some(now))?;
    tx.store.set_course(&[])?;
    tx.store.void_stages_from(target.id)?;
    tx.store
        .add_stage(&Stage::open(id, turn, phase, now, target.since, deadline, key), &tx.store.game_of(target.id)?)?;
    tx.reload()?;
    tx.note(&Entry::RolledBack { turn, phase }, reason)?;
    changes.iter().try_for_each(|one| {
        tx.signed(one.second_gm.as_deref(), |tx| tx.record(&one.action, &one.entry, &one.reason).map(drop))
    })?;
    tx.reload()?;

    let game = tx.play(&tx.inputs()?).game;
    for contact in tx.store.contacts()?.iter().filter(|contact| game.find_army(&contact.player).is_none()) {
        tx.store.remove_contact(&contact.player)?;
        tx.store.drop_letters_to(&Recipient::Player(contact.player.clone()))?;
    }
    tx.proclaim(&format!("rollback {id}"), &notice)?;
    receipts::send_for_kept_orders(tx)
}
