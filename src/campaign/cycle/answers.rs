//! Decides what answer each new submission gets.

use std::collections::BTreeMap;

use anyhow::Result;

use super::{battle_receipts, catch_up, outlook, queries, receipts};
use crate::campaign::inputs::dossier::side_of;
use crate::campaign::inputs::log::Log;
use crate::campaign::outbox::merging::caused_by;
use crate::campaign::people::contacts;
use crate::campaign::people::replies;
use crate::campaign::snapshot::{Snapshot, Transaction};
use crate::orders::battle;
use crate::orders::blocks::{Block, Header, Warning};
use crate::orders::sheet::Standing;
use crate::report::notice::{Notice, OwnBattle};
use crate::rules::battle::Battle;
use crate::rules::state::PlayerId;
use crate::stage::Phase;
use crate::store::records::{Kind, Label, Recipient, Submission};
use crate::time::Span;

pub fn answer(tx: &Transaction, fresh: &[Submission]) -> Result<()> {
    if fresh.is_empty() {
        return Ok(());
    }
    let log = tx.log()?;
    // However many messages a player sent between two polls, one receipt shows where their orders stand.
    let mut changed: BTreeMap<PlayerId, Vec<&Submission>> = BTreeMap::new();
    for submission in fresh {
        let Some(id) = receipts::author_of(tx, submission) else {
            caused_by(tx.outbox(), &submission.sender, || replies::answer(tx, submission))?;
            if submission.sender.plays_garrisons && is_recent(tx, submission) {
                caused_by(tx.outbox(), &submission.sender, || answer_keeper(tx, &log, submission))?;
            }
            continue;
        };
        let earlier = tx.store.version_before(submission)?;
        contacts::note_language(tx, &tx.game[id].army_id(), submission)?;
        if is_recent(tx, submission) {
            let answer = || answer_blocks_and_warnings(tx, &log, id, submission, earlier.as_ref());
            caused_by(tx.outbox(), &submission.sender, answer)?;
        }
        let own_earlier = earlier.iter().filter(|earlier| earlier.sender.player == submission.sender.player);
        let is_same =
            submission.orders_for(tx.stage.turn).eq(own_earlier.flat_map(|one| one.orders_for(tx.stage.turn)));
        if tx.stage.phase != Phase::Orders || is_same || !log.is_current(submission) {
            continue;
        }
        if log.is_in_time(submission) {
            changed.entry(id).or_default().push(submission);
        } else {
            caused_by(tx.outbox(), &submission.sender, || answer_late(tx, id, submission))?;
        }
    }
    for (id, submissions) in changed.into_iter().filter(|_| !tx.progress.signing_up) {
        receipts::send_after(tx, &log, id, &submissions)?;
    }
    Ok(())
}

/// Posts from before the daemon's time, or from an earlier turn, are not remarked on.
pub fn is_recent(snapshot: &Snapshot, submission: &Submission) -> bool {
    let began = if snapshot.stage.id > 1 { snapshot.stage.since } else { snapshot.stage.opened_at };
    submission.counts_at + Span::from_hours(24) >= began
}

/// Quoting a rival's orders is ordinary, so it is remarked on only to a player who has none of their own.
pub fn is_worth_telling(snapshot: &Snapshot, log: &Log, submission: &Submission, warning: &Warning) -> bool {
    let is_own_orders = |one: &&Submission| {
        one.sender.player == submission.sender.player && !one.is_private() && one.has_orders_for(snapshot.stage.turn)
    };
    match warning {
        Warning::OnlyQuoted { turn } => *turn == snapshot.turn_to_order() && !log.counting().iter().any(is_own_orders),
        _ => true,
    }
}

fn answer_blocks_and_warnings(
    tx: &Transaction,
    log: &Log,
    id: PlayerId,
    submission: &Submission,
    earlier: Option<&Submission>,
) -> Result<()> {
    let is_new = |block: &&Block| earlier.is_none_or(|earlier| !earlier.reading.blocks.contains(block));
    for (index, block) in submission.reading.blocks.iter().filter(is_new).enumerate() {
        answer_block(tx, log, id, submission, block, &Label::new(Kind::Answer, format!("{}.{index}", submission.id)))?;
    }
    let warning = submission.reading.warnings.iter().find(|warning| is_worth_telling(tx, log, submission, warning));
    let Some(warning) = warning.cloned() else { return Ok(()) };
    let sent = outlook::sent(tx, log, &tx.game[id].army_id());
    let has_orders = !if submission.is_private() { sent.private } else { sent.public }.is_empty();
    let notice = not_read(tx, log, submission, warning, has_orders);
    tx.outbox().notify(&Label::notice("warning").and(submission.id), tx.recipient(id), &notice)
}

fn not_read(snapshot: &Snapshot, log: &Log, submission: &Submission, warning: Warning, has_orders: bool) -> Notice {
    let own = |battle: &Battle| {
        let role = battle.role_of(side_of(&snapshot.game, battle, &submission.sender)?)?;
        let confirm = log.dossier(snapshot.world(), &snapshot.game, battle).to_confirm(battle, role);
        Some(OwnBattle { number: battle.number.clone(), confirm })
    };
    let battles = snapshot.game.battles.iter().filter_map(own).collect();
    Notice::NotRead { warning, turn: snapshot.turn_to_order(), has_orders, battles }
}

fn answer_block(
    tx: &Transaction,
    log: &Log,
    id: PlayerId,
    submission: &Submission,
    block: &Block,
    label: &Label,
) -> Result<()> {
    let expected = tx.turn_to_order();
    let is_open = |turn: u32| tx.stage.phase == Phase::Orders && !tx.progress.signing_up && turn == tx.stage.turn;
    let is_early = catch_up::is_yet_to_replay(tx, &block.header)?;
    let notice = match block.header {
        Header::Orders { turn, .. } if is_open(turn) => return Ok(()),
        Header::Orders { turn, .. } if turn == expected || is_early => Notice::Kept { turn },
        Header::Orders { turn, .. } => Notice::WrongTurn { turn, expected },
        Header::Check { turn } if is_open(turn) => {
            let standing = Standing { public: Vec::new(), private: block.lines.clone() };
            return receipts::send(tx, label, id, &receipts::dry_run(tx, log, id, &standing));
        }
        Header::Check { turn } => Notice::CannotCheck { turn },
        Header::Battle { .. } if is_early => return Ok(()),
        Header::Battle { battle: ref typed } => match answer_report(tx, log, submission, typed, label)? {
            Some(notice) => notice,
            None => return Ok(()),
        },
        Header::Roster | Header::Answers => Notice::AlreadyPlaying,
        Header::Query { query } => return queries::answer(tx, log, id, query, label),
        Header::Approve { .. } => return Ok(()),
    };
    tx.outbox().notify(label, tx.recipient(id), &notice)
}

/// Returns what its sender is to be told if they have no such battle.
fn answer_report(
    tx: &Transaction,
    log: &Log,
    submission: &Submission,
    typed: &str,
    label: &Label,
) -> Result<Option<Notice>> {
    let side = |battle: &Battle| side_of(&tx.game, battle, &submission.sender);
    if let Some((found, id)) = battle::find(tx.world(), &tx.game, typed).and_then(|found| Some((found, side(found)?))) {
        return battle_receipts::answer(tx, log, id, found, submission, label).map(|()| None);
    }
    let battles = tx.game.battles.iter().filter(|open| side(open).is_some()).map(|open| open.number.clone());
    Ok(Some(Notice::NoSuchBattle { typed: typed.to_owned(), battles: battles.collect() }))
}

/// For one who plays the garrisons and has no army. A GM also writes of others' battles, and is not corrected.
fn answer_keeper(tx: &Transaction, log: &Log, submission: &Submission) -> Result<()> {
    let earlier = tx.store.version_before(submission)?;
    let is_new = |block: &&Block| earlier.as_ref().is_none_or(|earlier| !earlier.reading.blocks.contains(block));
    let label = |index| Label::new(Kind::Answer, format!("{}.{index}", submission.id));
    let mut notices = Vec::new();
    for (index, block) in submission.reading.blocks.iter().filter(is_new).enumerate() {
        if let Header::Battle { battle: typed } = &block.header {
            notices.extend(answer_report(tx, log, submission, typed, &label(index))?);
        }
    }
    let warning = submission.reading.warnings.iter().find(|warning| !matches!(warning, Warning::OnlyQuoted { .. }));
    notices.extend(warning.map(|warning| not_read(tx, log, submission, warning.clone(), false)));
    let Some(notice) = notices.first().filter(|_| !submission.sender.gm) else { return Ok(()) };
    tx.outbox().notify(&Label::notice("warning").and(submission.id), Recipient::Garrisons, notice)
}

fn answer_late(tx: &Transaction, id: PlayerId, submission: &Submission) -> Result<()> {
    let turn = tx.stage.turn;
    let label = Label::notice("late").and(submission.id);
    tx.outbox().notify(&label, tx.recipient(id), &Notice::Late { turn, deadline: tx.stage.deadline })?;
    // Until the first draft is begun the GM needs no separate word: that draft will list it.
    if !tx.stage.closed && tx.store.count_drafts(tx.stage.id)? == 0 {
        return Ok(());
    }
    let player = tx.game[id].name.clone();
    let notice = Notice::LateChange { player, turn, submission: submission.id, lines: submission.lines_for(turn) };
    tx.outbox().notify(&label.and("for the GM"), Recipient::Gm, &notice)
}
