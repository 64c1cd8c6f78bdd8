//! Keeps a stage's draft true to all that it was made from.
//!
//! Making one is slow, so it is done outside any transaction. A change only marks the stage as due for a draft
//! ([`review`]), which keeps the old one from being approved. [`refresh`] then makes the new one from a snapshot.

use anyhow::Result;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::{DRAFT_LAYOUT, RESULTS_LAYOUT, cautions, draft_changes, editions};
use crate::campaign::inputs::log::Log;
use crate::campaign::keys::short_code;
use crate::campaign::people::members;
use crate::campaign::snapshot::{Snapshot, Transaction};
use crate::campaign::state::Campaign;
use crate::report::draft::{Caution, DraftNote};
use crate::report::picture::{Chart, Picture};
use crate::report::public::{Keys, PublicView};
use crate::rules::World;
use crate::rules::dice::Throw;
use crate::rules::state::Game;
use crate::stage::{Inputs, Phase};
use crate::store::records::{Basis, Content, Draft, DraftState, Edition, Kind, Label, Recipient};
use crate::time::Time;

const CODE_LETTERS: usize = 6;

/// A draft that has yet to be stored.
struct Made {
    stage: i64,
    draft: Draft,
    result: Game,
    /// The post is first.
    editions: Vec<Edition>,
}

fn digest(text: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(text))
}

fn wording(campaign: &Campaign) -> String {
    let Campaign { texts, settings, map, .. } = campaign;
    let titles: String =
        map.places().filter(|&at| map.territory(at).title().is_some()).map(|at| map.name(at)).collect();
    digest(json!([texts.particulars(), settings.language, settings.pictures]).to_string() + &titles)
}

fn basis(snapshot: &Snapshot, log: &Log, inputs: &Inputs) -> Result<Basis> {
    let mut contacts: Vec<String> = snapshot.store.contacts()?.iter().map(|one| json!(one).to_string()).collect();
    contacts.extend(snapshot.store.members()?.iter().map(|one| json!([one.nick, one.seat]).to_string()));
    contacts.sort();
    Ok(Basis {
        inputs: snapshot.campaign.keys.tag(&json!([inputs, log.story(), &snapshot.rules]).to_string(), 16),
        contacts: digest(contacts.join("\n")),
        wording: Some(wording(snapshot.campaign)),
        build: Some(env!("BUILD_ID").into()),
    })
}

/// Every process that opens the campaign agrees on these. The wording and the build are each one's own.
fn has_same_facts(one: &Basis, other: &Basis) -> bool {
    one.inputs == other.inputs && one.contacts == other.contacts
}

/// What the stage's draft must be made from. None while it is not ready for one.
fn wanted(snapshot: &Snapshot) -> Result<Option<Basis>> {
    let stage = &snapshot.stage;
    // Only a stage of battles can end before its deadline, and a pause begins nothing new.
    let may_end_early = stage.phase == Phase::Battles && (!snapshot.is_paused() || snapshot.waiting_draft()?.is_some());
    if snapshot.is_over() || !(stage.closed || may_end_early) {
        return Ok(None);
    }
    let log = snapshot.log()?;
    let inputs = log.inputs(snapshot.world(), &snapshot.game);
    let basis = basis(snapshot, &log, &inputs)?;
    let all_settled = inputs.rulings.len() == snapshot.game.battles.len();
    let rejected = snapshot.store.draft(stage.id, DraftState::Rejected)?;
    let was_rejected = rejected.is_some_and(|rejected| rejected.basis.inputs == basis.inputs);
    Ok((stage.closed || (all_settled && !was_rejected)).then_some(basis))
}

/// Marks whether a new draft is due. The old one stays until then, unless the stage is no longer ready for any.
pub fn review(tx: &mut Transaction) -> Result<()> {
    let Some(wanted) = wanted(tx)? else {
        discard(tx, DraftState::Replaced)?;
        return set_due(tx, false);
    };
    match tx.waiting_draft()? {
        Some(waiting) if has_same_facts(&waiting.basis, &wanted) => Ok(()),
        _ => set_due(tx, true),
    }
}

/// For a process that has just started, and may have other templates or be another build than the draft's.
pub fn review_wording(tx: &mut Transaction) -> Result<()> {
    let Some(Draft { basis, .. }) = tx.waiting_draft()? else { return Ok(()) };
    let is_ours = basis.wording == Some(wording(tx.campaign)) && basis.build.as_deref() == Some(env!("BUILD_ID"));
    if is_ours { Ok(()) } else { set_due(tx, true) }
}

/// The waiting draft gives figures for the coming turn, whose rules have changed. If it reads the same, its code stays good.
pub fn review_figures(tx: &mut Transaction) -> Result<()> {
    if tx.waiting_draft()?.is_some() { set_due(tx, true) } else { Ok(()) }
}

fn set_due(tx: &mut Transaction, is_due: bool) -> Result<()> {
    if tx.stage.draft_is_due == is_due { Ok(()) } else { tx.update_stage(|stage| stage.draft_is_due = is_due) }
}

/// False if none was waiting.
pub fn discard(tx: &Transaction, state: DraftState) -> Result<bool> {
    let Some(draft) = tx.waiting_draft()? else { return Ok(false) };
    tx.store.discard_draft(&draft, state)?;
    tx.store.cancel(Kind::Draft, draft.id)?;
    Ok(true)
}

/// The code to approve by: the waiting draft's, or that of the one which is due.
pub fn current_code(snapshot: &Snapshot) -> Result<Option<String>> {
    match snapshot.stage.draft_is_due {
        true => wanted(snapshot)?.map(|basis| next_code(snapshot, &basis)).transpose(),
        false => Ok(snapshot.waiting_draft()?.map(|draft| draft.code)),
    }
}

/// The count makes it new even where a rejected draft comes back unchanged.
fn next_code(snapshot: &Snapshot, basis: &Basis) -> Result<String> {
    let earlier = snapshot.store.count_drafts(snapshot.stage.id)?;
    let label = format!("draft {} {earlier} {}", snapshot.stage.id, basis.inputs);
    Ok(short_code(&snapshot.campaign.keys.dice.sign(label.as_bytes()), CODE_LETTERS))
}

/// Makes the draft if one is due, and says whether it was. If its inputs change meanwhile, it stays due.
pub fn refresh(campaign: &Campaign, now: Time) -> Result<bool> {
    if !campaign.store.read(|store| store.current_stage())?.draft_is_due {
        return Ok(false);
    }
    let made = campaign.look(now, make)?;
    campaign.transact(now, |tx| install(tx, made))?;
    Ok(true)
}

fn make(snapshot: &Snapshot) -> Result<Made> {
    let Snapshot { campaign, store, stage, .. } = snapshot;
    let log = snapshot.log()?;
    let inputs = log.inputs(snapshot.world(), &snapshot.game);
    let basis = basis(snapshot, &log, &inputs)?;
    let code = next_code(snapshot, &basis)?;
    let played = snapshot.play(&inputs);

    let next_key = campaign.keys.of_stage(stage.id + 1, snapshot.progress.rolled_back_at);
    let keys = Keys { stage: &stage.key, next: &next_key, campaign: &campaign.keys.dice };
    let secret_dice = if played.game.winner.is_some() { earlier_secret_dice(snapshot)? } else { Vec::new() };
    // The editions tell what the coming stage will pay and allow, and the GM may have changed the rules for it.
    let coming_rules = store.rules_for(played.game.turn)?;
    let coming = World { rules: &coming_rules, ..snapshot.world() };
    let view = PublicView::of(coming, &played, &keys, log.story(), secret_dice);
    let view = view.with_nicks(&members::nicks(snapshot, &played.game)?);
    let picture = Picture::public(Chart::public(snapshot.world(), &played));
    let mut editions = editions::reports(snapshot, coming, &played, &picture)?;
    editions.insert(0, editions::write(&campaign.texts, campaign.settings.language, RESULTS_LAYOUT, &view, picture)?);

    let mut cautions = cautions::of(snapshot, &log, &inputs, &played)?;
    let earlier = store.count_drafts(stage.id)?;
    cautions.extend((earlier > 0).then_some(Caution::Rerun { earlier }));
    let novelties = cautions::novelties(&played);
    let note = DraftNote {
        turn: stage.turn,
        phase: stage.phase,
        code: code.clone(),
        cautions,
        novelties,
        secret_dice: played.secret_dice,
    };
    let version = env!("CARGO_PKG_VERSION").into();
    let draft = Draft { id: 0, code, made_at: snapshot.now, basis, version, cut: store.cut()?, next_key, note };
    Ok(Made { stage: stage.id, draft, result: played.game, editions })
}

fn earlier_secret_dice(snapshot: &Snapshot) -> Result<Vec<Throw>> {
    let mut dice = Vec::new();
    for stage in snapshot.store.standing_stages()? {
        dice.extend(
            snapshot.store.draft(stage.id, DraftState::Approved)?.into_iter().flat_map(|draft| draft.note.secret_dice),
        );
    }
    Ok(dice)
}

fn install(tx: &mut Transaction, made: Made) -> Result<()> {
    let Some(wanted) = wanted(tx)?.filter(|_| tx.stage.draft_is_due) else { return review(tx) };
    let is_current = made.stage == tx.stage.id && wanted == made.draft.basis;
    if !is_current || next_code(tx, &wanted)? != made.draft.code {
        return Ok(());
    }
    set_due(tx, false)?;
    if let Some(waiting) = tx.waiting_draft()?
        && says_the_same(tx, &waiting, &made)?
    {
        return tx.store.set_basis(&waiting, &wanted);
    }
    let change = match tx.waiting_draft()? {
        Some(read) if !tx.store.is_waiting(&Label::about(Kind::Draft, read.id))? => {
            Some(draft_changes::since(tx, &read, &made.draft.note, &made.editions)?)
        }
        _ => None,
    };
    discard(tx, DraftState::Replaced)?;
    let id = tx.store.add_draft(tx.stage.id, &made.draft, &made.result)?;
    tx.store.add_editions(Some(id), &made.editions)?;
    tracing::info!(turn = tx.stage.turn, phase = %tx.stage.phase, "a draft awaits the GM's approval");
    let language = tx.campaign.settings.gm.language;
    let content = match change {
        Some(change) => change.into(),
        None => Content::Draft { id, note: tx.campaign.texts.render(language, DRAFT_LAYOUT, &made.draft.note)? },
    };
    tx.outbox().send(&Label::about(Kind::Draft, id), Recipient::Gm, language, content)
}

/// A new build that writes the very same draft leaves its code good.
fn says_the_same(snapshot: &Snapshot, waiting: &Draft, made: &Made) -> Result<bool> {
    let is_reworded = waiting.basis.wording.is_some() && waiting.basis.wording != made.draft.basis.wording;
    if is_reworded
        || !has_same_facts(&waiting.basis, &made.draft.basis)
        || snapshot.store.result_of(waiting)? != made.result
    {
        return Ok(false);
    }
    let shown = |edition: &Edition| (edition.document.html(), edition.picture.clone());
    Ok(snapshot.store.editions_of(waiting.id)?.iter().map(shown).eq(made.editions.iter().map(shown)))
}
