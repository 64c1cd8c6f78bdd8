//! Where the campaign stands, for the GM.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;

use super::Desk;
use super::trouble::Trouble;
use crate::report::lines::OrdersView;
use crate::report::notice::BattleState;
use crate::rules::Points;
use crate::rules::name::Name;
use crate::stage::{self, Phase};
use crate::store::records::Time;

#[derive(Serialize)]
pub struct Status {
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
    pub outbox: Vec<Unsent>,
    pub troubles: BTreeMap<String, Trouble>,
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
pub struct Unsent {
    pub what: String,
    pub error: Option<String>,
}

impl Desk<'_> {
    pub fn status(&self) -> Result<Status> {
        let (log, game, draft) = (self.log()?, &self.game, self.waiting_draft()?.map(|draft| draft.code));
        let ordering = self.stage.phase == Phase::Orders;
        let orders = log.orders(i64::MAX);
        let player = |id| {
            let army: &crate::rules::state::Player = &game[id];
            let standing = orders.get(&army.name).filter(|_| ordering);
            let judged = standing.map(|standing| OrdersView::of(&stage::rehearse(self.world(), game, id, standing)));
            PlayerStatus {
                name: army.name.clone(),
                treasury: army.treasury,
                territories: game.owned_by(id).count(),
                out: army.out,
                lines: judged.as_ref().map(|judged| judged.lines.len()),
                refused: judged.map_or(0, |judged| judged.refused),
                ready: standing.is_some_and(|standing| standing.is_ready()),
            }
        };
        let battles = game.battles.iter().map(|battle| BattleStatus {
            number: battle.number.clone(),
            place: self.host.map.name(battle.place),
            attacker: game[battle.attacker.player].name.clone(),
            defender: game[battle.defender.player].name.clone(),
            state: log.dossier(self.world(), game, battle, i64::MAX).state(),
        });
        let state = match &draft {
            _ if self.is_over() => State::Over,
            _ if self.host.is_signing_up()? => State::SignUp,
            _ if self.host.is_paused()? => State::Paused,
            Some(_) => State::Draft,
            None if self.now >= self.stage.deadline => State::Closing,
            None => State::Open,
        };
        Ok(Status {
            campaign: self.host.name.clone(),
            turn: self.stage.turn,
            phase: self.stage.phase,
            state,
            deadline: (!matches!(state, State::Over | State::SignUp | State::Paused)).then_some(self.stage.deadline),
            draft,
            grace: self.host.deadline()?.filter(|&until| until > self.stage.deadline),
            to_paste: self.posts_to_paste()?.into_iter().map(|posting| posting.text).collect(),
            last_read: self.store.note("last read")?,
            players: game.player_ids().into_iter().map(player).collect(),
            battles: battles.collect(),
            late_changes: log
                .late_changes()
                .iter()
                .filter(|_| ordering)
                .map(|late| LateChange { number: late.id, player: late.sender.player.clone() })
                .collect(),
            applications: self.applications()?.len(),
            outbox: self
                .store
                .waiting()?
                .into_iter()
                .map(|unsent| Unsent { what: unsent.describe(), error: unsent.error })
                .collect(),
            troubles: self.host.troubles()?,
        })
    }
}
