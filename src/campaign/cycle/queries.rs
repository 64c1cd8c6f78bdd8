//! Answers a player who asks for their status, army, map, the prices or help.

use anyhow::Result;
use serde::Serialize;

use super::{battle_receipts, receipts};
use crate::campaign::inputs::log::Log;
use crate::campaign::snapshot::Transaction;
use crate::orders::blocks::Query;
use crate::report::army::OwnGroup;
use crate::report::battle::BattleReceipt;
use crate::report::lines::OrdersView;
use crate::rules::Points;
use crate::rules::ruleset::Ruleset;
use crate::rules::state::PlayerId;
use crate::rules::unit::Description;
use crate::stage::Phase;
use crate::store::records::{Content, Label};
use crate::time::Time;

const LAYOUT: &str = "reply.txt";

/// Made from what its player knows, and never from a draft.
#[derive(Serialize)]
struct Reply<'a> {
    query: Query,
    turn: u32,
    turn_to_order: u32,
    phase: Phase,
    deadline: Option<Time>,
    paused: bool,
    treasury: Points,
    next_income: Points,
    standing: Option<OrdersView>,
    battles: Vec<BattleReceipt>,
    groups: Vec<OwnGroup>,
    citadel: String,
    land: Vec<String>,
    has_picture: bool,
    rules: &'a Ruleset,
    catalogue: Vec<&'a Description>,
}

pub fn answer(tx: &Transaction, log: &Log, id: PlayerId, query: Query, label: &Label) -> Result<()> {
    let (world, player) = (tx.world(), &tx.game[id]);
    let battles = tx.game.battles.iter().filter(|battle| battle.role_of(id).is_some());
    let last_report = tx.store.find_edition(Some(&player.army_id()), None)?.map(|(_, edition)| edition);
    let reply = Reply {
        query,
        turn: tx.stage.turn,
        turn_to_order: tx.turn_to_order(),
        phase: tx.stage.phase,
        deadline: receipts::deadline_for(tx, log, id),
        paused: tx.is_paused() || tx.progress.signing_up,
        treasury: player.treasury,
        next_income: tx.game.income(world, id),
        standing: receipts::standing(tx, log, id).map(|receipt| receipt.orders),
        battles: battles.map(|battle| battle_receipts::summary(tx, log, battle)).collect(),
        groups: player.groups.iter().map(|group| OwnGroup::of(world, group)).collect(),
        citadel: world.map.name(player.citadel),
        land: tx.game.owned_by(id).map(|place| world.map.name(place)).collect(),
        has_picture: last_report.is_some() && tx.campaign.settings.pictures,
        rules: world.rules,
        catalogue: player.catalogue.iter().map(AsRef::as_ref).collect(),
    };
    let to = tx.recipient(id);
    let language = tx.campaign.language_of(tx.store, &to)?;
    let document = tx.campaign.texts.render(language, LAYOUT, &reply)?;
    tx.outbox().send(
        label,
        to,
        language,
        Content::Words { document, picture_of: last_report.filter(|_| query == Query::Map) },
    )
}
