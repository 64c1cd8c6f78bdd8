//! Where the campaign stands, for the GM.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;

use crate::campaign::inputs::log::Log;
use crate::campaign::outbox::routing;
use crate::campaign::people::applications;
use crate::campaign::snapshot::Snapshot;
use crate::i18n::Phrase;
use crate::report::battle::BattleState;
use crate::report::lines::OrdersView;
use crate::report::trouble::Topic;
use crate::rules::Points;
use crate::rules::battle::Battle;
use crate::rules::name::Name;
use crate::stage::{self, Phase};
use crate::store::records::{Channel, Posting, Trouble};
use crate::time::Time;

/// `W` is what its words are: phrases, or those put into some language.
#[derive(Serialize)]
pub struct Status<W = Phrase> {
    pub campaign: String,
    pub turn: u32,
    pub phase: Phase,
    pub state: State,
    pub deadline: Option<Time>,
    /// The code of the draft that is waiting.
    pub draft: Option<String>,
    /// Until when some players have been given more time.
    pub grace: Option<Time>,
    /// The posts that wait for the GM to paste them into the thread.
    pub to_paste: Vec<String>,
    pub last_read: Option<Time>,
    pub players: Vec<PlayerStatus>,
    pub battles: Vec<BattleStatus>,
    pub late_changes: Vec<LateChange>,
    pub applications: usize,
    pub outbox: Vec<Waiting<W>>,
    pub troubles: BTreeMap<String, TroubleStatus<W>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    SignUp,
    Open,
    /// The deadline has passed, and the thread has yet to be read.
    Closing,
    Draft,
    Paused,
    Over,
}

#[derive(Serialize)]
pub struct PlayerStatus {
    pub name: Name,
    pub treasury: Points,
    pub territories: usize,
    pub out: bool,
    /// None if no block stands.
    pub lines: Option<usize>,
    pub refused: usize,
    pub ready: bool,
}

#[derive(Serialize)]
pub struct BattleStatus {
    pub number: String,
    pub place: String,
    pub attacker: Name,
    pub defender: Name,
    pub state: BattleState,
}

#[derive(Serialize)]
pub struct LateChange {
    pub number: i64,
    pub player: Option<Name>,
}

#[derive(Serialize)]
pub struct Waiting<W> {
    pub what: W,
    pub error: Option<W>,
}

#[derive(Serialize)]
pub struct TroubleStatus<W> {
    pub topic: Topic,
    pub since: Time,
    pub detail: W,
    pub told: bool,
}

pub fn posts_to_paste(snapshot: &Snapshot) -> Result<Vec<Posting>> {
    let by_hand = snapshot.store.channel(Channel::Thread)?.by_hand;
    Ok(snapshot.store.unconfirmed_postings()?.into_iter().filter(|posting| by_hand && !posting.landed).collect())
}

pub fn of<W>(snapshot: &Snapshot, log: &Log, word: impl Fn(Phrase) -> W) -> Result<Status<W>> {
    let Snapshot { campaign, store, stage, game, .. } = snapshot;
    let draft = snapshot.waiting_draft()?.map(|draft| draft.code);
    let state = match draft {
        _ if snapshot.is_over() => State::Over,
        _ if snapshot.progress.signing_up => State::SignUp,
        _ if snapshot.is_paused() => State::Paused,
        Some(_) => State::Draft,
        None if snapshot.now >= stage.deadline => State::Closing,
        None => State::Open,
    };
    let battle = |battle: &Battle| BattleStatus {
        number: battle.number.clone(),
        place: campaign.map.name(battle.place),
        attacker: game[battle.attacker.player].name.clone(),
        defender: game[battle.defender.player].name.clone(),
        state: log.dossier(snapshot.world(), game, battle).state(),
    };
    let late = log.late_changes().into_iter().filter(|_| stage.phase == Phase::Orders);
    let waiting = store.waiting()?.into_iter();
    let trouble = |one: Trouble| {
        (one.name(), TroubleStatus { topic: one.topic, since: one.since, detail: word(one.detail), told: one.told })
    };
    Ok(Status {
        campaign: campaign.name.clone(),
        turn: stage.turn,
        phase: stage.phase,
        state,
        deadline: (!matches!(state, State::Over | State::SignUp | State::Paused)).then_some(stage.deadline),
        draft,
        grace: stage.closes_at(&snapshot.progress).filter(|&until| until > stage.deadline),
        to_paste: posts_to_paste(snapshot)?.into_iter().map(|posting| posting.text).collect(),
        last_read: store.channel(Channel::Thread)?.read_at,
        players: players(snapshot, log),
        battles: game.battles.iter().map(battle).collect(),
        late_changes: late
            .map(|late| LateChange {
                number: late.id,
                player: late.sender.player.as_ref().map(|army| game.name_of(army)),
            })
            .collect(),
        applications: applications::waiting(snapshot)?.len(),
        outbox: waiting
            .map(|one| Waiting { what: word(routing::describe(game, &one)), error: one.error.map(&word) })
            .collect(),
        troubles: store.troubles()?.into_iter().map(trouble).collect(),
    })
}

fn players(snapshot: &Snapshot, log: &Log) -> Vec<PlayerStatus> {
    let game = &snapshot.game;
    let orders = if snapshot.stage.phase == Phase::Orders { log.orders_by_id(game) } else { BTreeMap::new() };
    let judged = stage::rehearse_all(snapshot.world(), game, &orders);
    let status = |id| {
        let view = judged.get(&id).map(OrdersView::of);
        PlayerStatus {
            name: game[id].name.clone(),
            treasury: game[id].treasury,
            territories: game.owned_by(id).count(),
            out: game[id].out,
            lines: view.as_ref().map(|view| view.lines.len()),
            refused: view.map_or(0, |view| view.refused),
            ready: orders.get(&id).is_some_and(|standing| standing.is_ready()),
        }
    };
    game.player_ids().into_iter().map(status).collect()
}
