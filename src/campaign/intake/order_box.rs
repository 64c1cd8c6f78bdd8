//! What a player sends from their page. They are there to be told, so what could do no good is not logged.

use anyhow::Result;
use sha2::{Digest, Sha256};

use super::budget::Excess;
use super::submissions;
use crate::campaign::cycle::outlook::{self, Outlook};
use crate::campaign::cycle::receipts;
use crate::campaign::inputs::dossier::Refusal;
use crate::campaign::inputs::log::Log;
use crate::campaign::snapshot::{Snapshot, Transaction};
use crate::orders::battle::{self, Statement};
use crate::orders::blocks::{self, Block, Header, Reading, Warning};
use crate::orders::body::Body;
use crate::report::receipt::Receipt;
use crate::rules::battle::Battle;
use crate::rules::state::{ArmyId, PlayerId};
use crate::rules::verdict::Verdict;
use crate::stage::Phase;
use crate::store::records::{Channel, Sender, Submission};
use crate::time::{Span, Time};

/// The same again within this time is a double tap or a reload.
const REPEAT: Span = Span::from_mins(2);

/// Why nothing was logged.
pub enum Rejection {
    NoOrders,
    NothingAccepted,
    Outside {
        line: String,
    },
    NoSuchBattle,
    Report(Refusal),
    /// These private orders came from elsewhere after the page was opened.
    Overtaken {
        lines: Vec<String>,
    },
    Excess(Excess),
}

/// Lines outside a block of orders belong to it. With no block, they are for `turn`, the one that the page offered.
/// None if the text holds nothing.
pub fn read(turn: u32, text: &str) -> Option<Reading> {
    let mut reading = submissions::read_typed(turn, text)?;
    let is_headless = blocks::read(&Body::plain(text)).blocks.is_empty();
    let as_read = if is_headless { format!("ORDERS {turn}\n{text}") } else { text.to_owned() };
    if let [Block { header: Header::Orders { .. } | Header::Check { .. }, lines }] = &mut reading.blocks[..] {
        let [above, below] = blocks::outside(&Body::plain(&as_read));
        *lines = [above, std::mem::take(lines), below].concat();
        reading.warnings.retain(|warning| !matches!(warning, Warning::Outside { .. }));
    }
    Some(reading)
}

/// The same, but it takes lines about a battle for what they are, and judges all before any is logged.
pub fn prepare(
    snapshot: &Snapshot,
    log: &Log,
    id: PlayerId,
    turn: u32,
    text: &str,
) -> Result<Result<Reading, Rejection>> {
    let reading = match headless_report(snapshot, id, text) {
        Some(report) => report,
        None => read(turn, text).ok_or(Rejection::NoOrders),
    };
    let outlook = Outlook::of(snapshot, log, id)?;
    Ok(reading.and_then(|reading| {
        check_nothing_is_left_out(&reading, text)?;
        reading.blocks.iter().try_for_each(|block| check_report(snapshot, log, id, block))?;
        check_orders(&outlook, &reading).map(|()| reading)
    }))
}

fn own_battles<'a>(snapshot: &'a Snapshot, id: PlayerId) -> impl Iterator<Item = &'a Battle> {
    snapshot.game.battles.iter().filter(move |battle| battle.role_of(id).is_some())
}

/// None unless the text has no header and is about a battle.
fn headless_report(snapshot: &Snapshot, id: PlayerId, text: &str) -> Option<Result<Reading, Rejection>> {
    let body = Body::plain(text);
    let as_a_post = Some(blocks::read(&body)).filter(|reading| reading.blocks.is_empty())?;
    let [_, lines] = blocks::outside(&body);
    let says_something = |battle: &&Battle| {
        let read = battle::read(snapshot.world(), &snapshot.game, battle, battle.role_of(id), &lines);
        let statements: Option<Vec<Statement>> = read.into_iter().map(|line| line.reading.ok()).collect();
        statements.is_some_and(|all| all.iter().any(|one| *one != Statement::Prose))
    };
    let looks_like_one = (as_a_post.warnings.iter())
        .any(|warning| matches!(warning, Warning::NoBattleHeader { .. } | Warning::BareConfirmation { .. }));
    let mut battles: Vec<&Battle> = own_battles(snapshot, id).filter(says_something).collect();
    if battles.is_empty() {
        battles = looks_like_one.then(|| own_battles(snapshot, id).collect())?;
    }
    let [battle] = battles[..] else { return Some(Err(Rejection::NoSuchBattle)) };
    Some(Ok(report(battle, lines)))
}

pub fn report(battle: &Battle, lines: Vec<String>) -> Reading {
    let block = Block { header: Header::Battle { battle: battle.number.clone() }, lines };
    Reading { blocks: vec![block], warnings: Vec::new() }
}

fn check_nothing_is_left_out(reading: &Reading, text: &str) -> Result<(), Rejection> {
    let is_in_a_block = |line: &String| reading.blocks.iter().any(|block| block.lines.contains(line));
    let has_header = !blocks::read(&Body::plain(text)).blocks.is_empty();
    let outside =
        blocks::outside(&Body::plain(text)).into_iter().flatten().find(|line| has_header && !is_in_a_block(line));
    outside.map_or(Ok(()), |line| Err(Rejection::Outside { line }))
}

pub fn check_report(snapshot: &Snapshot, log: &Log, id: PlayerId, block: &Block) -> Result<(), Rejection> {
    let Header::Battle { battle: typed } = &block.header else { return Ok(()) };
    let (world, game) = (snapshot.world(), &snapshot.game);
    let found = battle::find(world, game, typed).and_then(|battle| Some((battle, battle.role_of(id)?)));
    let (battle, role) = found.ok_or(Rejection::NoSuchBattle)?;
    let mut dossier = log.dossier(world, game, battle);
    dossier.refusal = None;
    dossier.hear(world, game, battle, role, &block.lines, 0);
    dossier.refusal.map_or(Ok(()), |refusal| Err(Rejection::Report(refusal)))
}

/// Lines that are all refused would only wipe out the orders that stand.
fn check_orders(outlook: &Outlook, reading: &Reading) -> Result<(), Rejection> {
    let is_given = |block: &Block| {
        matches!(block.header, Header::Orders { .. })
            && outlook.is_for_its_turn(&block.header)
            && !block.lines.is_empty()
    };
    if !reading.blocks.iter().any(is_given) {
        return Ok(());
    }
    let sheet = outlook.worksheet(reading);
    // A private line that repeats a public one is left out of the sheet.
    let is_all_repeated = sheet.lines.iter().all(|line| !line.private);
    let may_count = sheet.verdicts().any(|(line, order, verdict)| {
        line.private && !order.is_idle() && (outlook.is_provisional || !matches!(verdict, Verdict::Refused(_)))
    });
    if may_count || is_all_repeated { Ok(()) } else { Err(Rejection::NothingAccepted) }
}

/// A page carries this for the private orders that it was opened with.
pub fn version(lines: &[String]) -> String {
    hex::encode(&Sha256::digest(lines.join("\n"))[..8])
}

/// It counts from when it `arrived`, however long it has waited since. `seen` is the [`version`] that the page had.
pub fn take(
    tx: &Transaction,
    player: &ArmyId,
    sender: Sender,
    reading: Reading,
    seen: Option<&str>,
    arrived: Time,
) -> Result<Result<(), Rejection>> {
    let log = tx.log()?;
    let last = log.submissions.iter().rfind(|one| one.sender.player.as_ref() == Some(player));
    let is_repeat = |last: &Submission| {
        let is_alike = last.channel == Channel::Page && last.reading == reading;
        is_alike && arrived < last.seen_at + REPEAT && last.seen_at >= tx.stage.opened_at
    };
    if last.is_some_and(is_repeat) {
        return Ok(Ok(()));
    }
    let lines = outlook::sent(tx, &log, player).private;
    let overwrites = |block: &Block| {
        matches!(block.header, Header::Orders { turn, .. } if turn == tx.turn_to_order())
            && !block.adds()
            && block.lines != lines
    };
    if seen.is_some_and(|seen| seen != version(&lines)) && !lines.is_empty() && reading.blocks.iter().any(overwrites) {
        return Ok(Err(Rejection::Overtaken { lines }));
    }
    let new = Submission {
        id: 0,
        channel: Channel::Page,
        source: format!("page {}", tx.store.cut()?.submission + 1),
        sender,
        seen_at: arrived,
        counts_at: arrived,
        reading,
    };
    Ok(submissions::log(tx, &new)?.map_err(Rejection::Excess))
}

/// The receipt that a text would get. None if it holds no orders for the open turn.
pub fn preview(snapshot: &Snapshot, id: PlayerId, text: &str) -> Result<Option<Receipt>> {
    let reading = read(snapshot.turn_to_order(), text).filter(|_| snapshot.stage.phase == Phase::Orders);
    let mut blocks = reading.unwrap_or_default().blocks;
    blocks.retain(|block| match block.header {
        Header::Orders { turn, .. } | Header::Check { turn } => turn == snapshot.stage.turn,
        _ => false,
    });
    let log = snapshot.log()?;
    let mut standing = log.orders_of(&snapshot.game[id].army_id(), None);
    blocks.iter().for_each(|block| standing.take(block, true));
    Ok((!blocks.is_empty()).then(|| receipts::dry_run(snapshot, &log, id, &standing)))
}
