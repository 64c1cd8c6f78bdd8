//! Where a player's orders stand. A receipt is made from what its player knows, with no dice.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;

use crate::campaign::inputs::log::Log;
use crate::campaign::outbox::merging::caused_by;
use crate::campaign::people::members;
use crate::campaign::snapshot::{Snapshot, Transaction};
use crate::orders::MAX_LINES;
use crate::orders::sheet::Standing;
use crate::report::lines::OrdersView;
use crate::report::receipt::Receipt;
use crate::rules::name::Name;
use crate::rules::order::Order;
use crate::rules::state::{Player, PlayerId};
use crate::stage::{self, Judged, Phase};
use crate::store::records::{Channel, Kind, Label, Submission};
use crate::time::{Span, Time};

pub const LAYOUT: &str = "receipt.txt";
const QUICK_EDIT: Span = Span::from_mins(1);

pub fn author_of(snapshot: &Snapshot, submission: &Submission) -> Option<PlayerId> {
    snapshot.game.find_army(submission.sender.player.as_ref()?)
}

pub fn send(tx: &Transaction, label: &Label, id: PlayerId, receipt: &Receipt) -> Result<()> {
    tx.outbox().write(label, tx.recipient(id), LAYOUT, receipt)
}

/// The receipt for an edit that follows another closely waits a little, and gives way to a later one.
pub fn send_after(tx: &Transaction, log: &Log, id: PlayerId, fresh: &[&Submission]) -> Result<()> {
    let (Some(&first), Some(&last)) = (fresh.first(), fresh.last()) else { return Ok(()) };
    let waiting = tx.store.waiting_answers(&last.sender)?;
    let held = waiting.iter().find(|(letter, due)| {
        letter.label.kind == Kind::Receipt && letter.tries == 0 && *due > tx.now && letter.label.about.is_some()
    });
    let since = held
        .and_then(|(letter, _)| log.submissions.iter().find(|one| Some(one.id) == letter.label.about))
        .unwrap_or(first);
    let after_the_last = tx
        .store
        .last_receipt_for(&last.sender)?
        .map(|queued| queued + QUICK_EDIT)
        .filter(|&time| time + QUICK_EDIT < tx.stage.deadline);
    let is_an_edit = tx.store.version_before(last)?.is_some();
    let due = held
        .map(|(_, due)| *due)
        .or(after_the_last)
        .filter(|_| is_an_edit)
        .filter(|&due| due > tx.now && due <= tx.now + QUICK_EDIT);
    let label = Label { about: Some(since.id), ..Label::new(Kind::Receipt, last.id) };
    if held.is_some() {
        tx.store.cancel(Kind::Receipt, since.id)?;
    }
    caused_by(tx.outbox(), &last.sender, || {
        send(tx, &label, id, &Receipt { by: changer(tx, id, last)?, ..after(tx, log, id, &[since, last]) })?;
        due.map_or(Ok(()), |due| tx.store.hold(&label, due))
    })
}

/// Who sent it, where the army has more than one player.
fn changer(snapshot: &Snapshot, id: PlayerId, submission: &Submission) -> Result<Option<String>> {
    let (army, sender) = (snapshot.game[id].army_id(), &submission.sender);
    let is_shared = snapshot.store.members()?.iter().any(|member| member.seat.army() == Some(&army));
    let nick = members::nick_of(snapshot.store, &army)?.filter(|_| !sender.is_member);
    Ok((is_shared && submission.channel != Channel::Gm).then(|| nick.unwrap_or_else(|| sender.name.clone())))
}

/// Orders that came before their turn opened, or that a reopening has let in, get their receipt now.
pub fn send_for_kept_orders(tx: &Transaction) -> Result<()> {
    if tx.stage.phase != Phase::Orders {
        return Ok(());
    }
    let log = tx.log()?;
    let orders = log.orders();
    let label = Label::new(Kind::Receipt, "at opening").and(tx.stage.id);
    let mut with_orders = tx.active_players().filter(|(_, army)| orders.contains_key(army));
    with_orders.try_for_each(|(id, army)| send(tx, &label.and(army), id, &after(tx, &log, id, &[])))
}

/// For a late change that the GM's action has let in.
pub fn send_for_accepted(tx: &Transaction, late: &Submission, action: i64) -> Result<()> {
    let Some(id) = author_of(tx, late) else { return Ok(()) };
    send(tx, &Label::new(Kind::Receipt, late.id).and("after").and(action), id, &after(tx, &tx.log()?, id, &[]))
}

/// None while no orders are being taken.
pub fn standing(snapshot: &Snapshot, log: &Log, id: PlayerId) -> Option<Receipt> {
    (snapshot.stage.phase == Phase::Orders).then(|| after(snapshot, log, id, &[]))
}

/// Where a player's orders stand after the `fresh` submissions.
pub fn after(snapshot: &Snapshot, log: &Log, id: PlayerId, fresh: &[&Submission]) -> Receipt {
    let army = &snapshot.game[id].army_id();
    let turn = snapshot.stage.turn;
    let standing = log.orders_of(army, None);
    let earlier = fresh.first().map(|first| log.orders_of(army, Some(first))).unwrap_or_default();
    let mut kept: HashMap<&str, usize> = HashMap::new();
    standing.lines().for_each(|line| *kept.entry(line).or_default() += 1);
    let is_dropped =
        |line: &&String| kept.get_mut(line.as_str()).filter(|count| **count > 0).map(|count| *count -= 1).is_none();
    let dropped: Vec<String> = earlier.lines().filter(is_dropped).take(MAX_LINES).cloned().collect();
    let last = fresh.last();
    Receipt {
        withdrawn: !dropped.is_empty() && last.is_some_and(|last| !last.has_orders_for(turn)),
        superseded: last.is_some_and(|last| last.lines_for(turn).iter().any(|line| !kept.contains_key(line.as_str()))),
        by_gm: last.is_some_and(|last| last.channel == Channel::Gm),
        dropped,
        dry_run: false,
        ..dry_run(snapshot, log, id, &standing)
    }
}

pub fn dry_run(snapshot: &Snapshot, log: &Log, id: PlayerId, standing: &Standing) -> Receipt {
    let judged = stage::rehearse(snapshot.world(), &snapshot.game, id, standing);
    Receipt {
        player: snapshot.game[id].name.clone(),
        turn: snapshot.stage.turn,
        deadline: deadline_for(snapshot, log, id),
        amended: false,
        dry_run: true,
        withdrawn: false,
        superseded: false,
        by_gm: false,
        by: None,
        dropped: Vec::new(),
        exposed: exposed_groups(&snapshot.game[id], &judged),
        orders: OrdersView::of(&judged),
    }
}

/// The deadline that is running for one player, who is not to learn of another's grace.
pub fn deadline_for(snapshot: &Snapshot, log: &Log, id: PlayerId) -> Option<Time> {
    let grace = log.grace().filter(|(players, _)| players.contains(&snapshot.game[id].army_id()));
    let own = grace.map_or(snapshot.stage.deadline, |(_, until)| until.max(snapshot.stage.deadline));
    snapshot.stage.closes_at(&snapshot.progress).map(|_| own).filter(|&own| own > snapshot.now)
}

/// The hidden groups that a line in the thread names, or names a unit of.
pub fn exposed_groups(army: &Player, judged: &Judged) -> Vec<Name> {
    let orders = judged.lines.iter().filter_map(|line| Some((line.private, line.reading.as_ref().ok()?)));
    let formed = orders.clone().filter_map(|(_, order)| match order {
        Order::Form { group, kind } => Some((group, kind)),
        _ => None,
    });
    let groups = army.groups.iter().map(|group| (&group.name, &group.kind)).chain(formed);
    let hidden: BTreeSet<&Name> = groups.filter(|(_, kind)| !kind.is_visible()).map(|(name, _)| name).collect();
    let home = |order: &Order| Some(&army.groups[army.locate(order.unit()?)?.0].name);
    let public = orders.filter(|&(private, _)| !private);
    let named: BTreeSet<&Name> = public.flat_map(|(_, order)| order.groups().into_iter().chain(home(order))).collect();
    hidden.into_iter().filter(|group| named.contains(group)).cloned().collect()
}
