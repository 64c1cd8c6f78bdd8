//! Approving a draft: the next stage, and everything that goes out, in one transaction.

use anyhow::Result;
use serde_json::{Value, json};

use super::{RESULTS_LAYOUT, catch_up, editions, garrisons, receipts, rhythm};
use crate::campaign::outbox::trouble::{self, Urgency};
use crate::campaign::snapshot::{Snapshot, Transaction};
use crate::report::draft::Caution;
use crate::report::notice::Notice;
use crate::report::public::PublicView;
use crate::report::trouble::Topic;
use crate::store::records::{Cut, Draft, Edition, Entry, Kind, Label, Reason, Recipient, Stage};
use crate::store::{backup, explain};
use crate::time::Span;

/// The GM is told separately of a player who has missed this many turns in a row.
const ABSENT_TURNS: u32 = 2;

/// `draft` is the one that is waiting, and is true to its inputs.
pub fn publish(tx: &mut Transaction, draft: Draft, reason: &Reason) -> Result<()> {
    back_up(tx)?;
    let ended = tx.stage.clone();
    let game = tx.store.result_of(&draft)?;
    tx.store.approve_draft(&draft, Cut { later: tx.cut()?.later, ..draft.cut })?;
    tx.note(&Entry::Approved { code: draft.code }, reason)?;
    let phase = ended.phase.next(&game);
    let since = rhythm::next_orders_count_from(&ended);
    let next =
        Stage::open(ended.id + 1, game.turn, phase, tx.now, since, rhythm::next_deadline(tx, phase)?, draft.next_key);
    tx.store.add_stage(&Stage { closed: game.winner.is_some(), ..next }, &game)?;
    tx.reload()?;
    catch_up::advance(tx)?;
    tx.store.cancel(Kind::Acknowledgement, ended.id)?;
    tx.store.cancel(Kind::Draft, draft.id)?;
    // After the turn's report, a receipt would seem to contradict it.
    tx.store.hasten_receipts(tx.now)?;
    for (id, edition) in tx.store.edition_ids_of(draft.id)?.into_iter().zip(tx.store.editions_of(draft.id)?) {
        let label = match edition.picture.reader() {
            Some(_) => Label::about(Kind::Report, ended.id),
            None => Label::about(Kind::Results, ended.id).and(fingerprint(tx, &edition)?),
        };
        editions::publish(tx, id, &edition, Some(ended.id), &label)?;
    }
    garrisons::send_sheets(tx, &Label::about(Kind::Report, ended.id), &Recipient::Garrisons)?;
    for (player, turns) in draft.note.absentees().filter(|&(_, turns)| turns == ABSENT_TURNS) {
        let notice = Notice::Absent { player: player.clone(), turns };
        tx.outbox().notify(&Label::notice("absent").and(ended.id).and(player), Recipient::Gm, &notice)?;
    }
    tracing::info!(turn = ended.turn, phase = %ended.phase, "approved");
    if tx.stage.closed { Ok(()) } else { receipts::send_for_kept_orders(tx) }
}

/// A restored campaign knows its old post by this, if the results come out the same.
fn fingerprint(snapshot: &Snapshot, post: &Edition) -> Result<String> {
    // A chart had these two in format 1, and posts that were made then must still be known.
    let mut chart = json!(post.picture.chart);
    chart["reader"] = Value::Null;
    chart["findings"] = json!([]);
    // Nicks are learnt from the thread, which is longer by the time of a restore.
    let document = match PublicView::without_nicks(serde_json::from_str(&post.data)?) {
        Some(view) => snapshot.campaign.texts.render(post.language, RESULTS_LAYOUT, &view)?,
        None => post.document.clone(),
    };
    Ok(snapshot.campaign.keys.tag(&json!([document, chart]).to_string(), 8))
}

/// A campaign that cannot be copied is still worth going on with, so the GM is only told.
pub fn back_up(tx: &Transaction) -> Result<()> {
    let settings = &tx.campaign.settings;
    let name = format!("{}-turn-{}-{}", tx.now.strftime(backup::TIME_IN_A_NAME), tx.stage.turn, tx.stage.phase);
    match backup::automatic(&settings.database, &settings.backups, &name) {
        Ok(()) => trouble::clear(tx.outbox(), Topic::Backup),
        Err(error) => trouble::report(tx.outbox(), Topic::Backup, explain(&error), Urgency::AtOnce),
    }
}

/// Reminds the GM of a draft left waiting and, where the settings allow it, publishes one in the end.
pub fn remind_or_publish(tx: &mut Transaction) -> Result<()> {
    let Some(draft) = tx.waiting_draft()?.filter(|_| !tx.is_paused() && !tx.stage.draft_is_due) else { return Ok(()) };
    let rhythm = &tx.campaign.settings.rhythm;
    let since = tx.progress.resumed_at.map_or(draft.made_at, |resumed| resumed.max(draft.made_at));
    let after = |wait: Span| (!wait.is_zero()).then(|| since + wait);
    let is_unsettled = draft.note.cautions.iter().any(|caution| matches!(caution, Caution::Unsettled { .. }));
    let automatic = after(rhythm.approve_after).filter(|_| !is_unsettled);
    let label = Label::about(Kind::Draft, draft.id);
    // A draft that has not even reached the GM is not published without them.
    if automatic.is_some_and(|time| time <= tx.now) && !tx.store.is_waiting(&label)? {
        return publish(tx, draft, &Reason::TimeOut);
    } else if after(rhythm.remind_of_draft).is_some_and(|time| time <= tx.now) {
        let notice = Notice::DraftWaiting { turn: tx.stage.turn, code: draft.code, automatic };
        tx.outbox().notify(&label.and("is waiting"), Recipient::Gm, &notice)?;
    }
    Ok(())
}
