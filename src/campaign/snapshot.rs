//! The campaign at one moment: a [`Snapshot`] to look at, or a [`Transaction`] to change.

use std::ops::Deref;

use anyhow::Result;

use super::inputs::actions;
use super::inputs::log::Log;
use super::state::Campaign;
use crate::rules::World;
use crate::rules::decree::Decree;
use crate::rules::dice::Dice;
use crate::rules::name::Name;
use crate::rules::ruleset::Ruleset;
use crate::rules::state::{ArmyId, Game, PlayerId};
use crate::stage::{self, Inputs, Phase, Played};
use crate::store::records::{
    Action, Cut, Draft, DraftState, Edition, Entry, Logged, Progress, Reason, Recipient, Stage,
};
use crate::store::{Reader, Writer};
use crate::time::Time;

pub struct Snapshot<'a> {
    pub campaign: &'a Campaign,
    pub store: &'a Reader,
    pub now: Time,
    pub progress: Progress,
    pub stage: Stage,
    pub rules: Ruleset,
    /// The state that the stage starts from.
    pub start: Game,
    /// The same with the GM's changes to it.
    pub game: Game,
}

#[derive(serde::Serialize)]
pub struct Arrival {
    pub army: ArmyId,
    pub name: Name,
    pub citadel: String,
}

/// It is a snapshot too, of the campaign with its changes so far.
pub struct Transaction<'a> {
    snapshot: Snapshot<'a>,
    pub store: &'a Writer,
}

impl Campaign {
    pub fn look<T, E: From<anyhow::Error>>(
        &self,
        now: Time,
        look: impl FnOnce(&Snapshot) -> Result<T, E>,
    ) -> Result<T, E> {
        self.store.read(|store| look(&Snapshot::take(self, store, now)?))
    }

    /// The change alone. Nearly everything wants `changes::make`, which also does what follows from it.
    pub(super) fn transact<T, E: From<anyhow::Error>>(
        &self,
        now: Time,
        change: impl FnOnce(&mut Transaction) -> Result<T, E>,
    ) -> Result<T, E> {
        self.store.write(|store| change(&mut Transaction { snapshot: Snapshot::take(self, store, now)?, store }))
    }
}

impl<'a> Snapshot<'a> {
    fn take(campaign: &'a Campaign, store: &'a Reader, now: Time) -> Result<Self> {
        let stage = store.current_stage()?;
        let rules = store.rules_for(stage.turn)?;
        let start = store.game_of(stage.id)?;
        let actions = actions::standing(store, stage.id, store.cut()?)?;
        let game = actions::amended_game(World { rules: &rules, map: &campaign.map }, &start, &actions);
        Ok(Self { campaign, store, now, progress: store.progress()?, stage, rules, start, game })
    }

    pub fn world(&self) -> World<'_> {
        World { rules: &self.rules, map: &self.campaign.map }
    }

    pub fn is_over(&self) -> bool {
        self.start.winner.is_some()
    }

    pub fn is_paused(&self) -> bool {
        self.progress.paused_at.is_some()
    }

    /// The turn whose orders players are asked for now.
    pub fn turn_to_order(&self) -> u32 {
        self.stage.turn + u32::from(self.stage.phase == Phase::Battles || self.stage.closed)
    }

    /// The first turn whose orders have no published results.
    pub fn first_unplayed_turn(&self) -> u32 {
        self.stage.turn + u32::from(self.stage.phase == Phase::Battles)
    }

    pub fn active_players(&self) -> impl Iterator<Item = (PlayerId, ArmyId)> {
        self.game.player_ids().into_iter().filter(|&id| !self.game[id].out).map(|id| (id, self.game[id].army_id()))
    }

    pub fn recipient(&self, id: PlayerId) -> Recipient {
        if id.is_garrison() { Recipient::Garrisons } else { Recipient::Player(self.game[id].army_id()) }
    }

    /// A published edition, for a web page. The latest names the deadline as it is now, and everyone's latest has the
    /// GM's corrections on its map.
    pub fn edition_now(&self, reader: Option<&ArmyId>, stage: i64) -> Result<Option<Edition>> {
        let Some((_, id)) = self.store.find_edition(reader, Some(stage))? else { return Ok(None) };
        if self.store.find_edition(reader, None)? != Some((stage, id)) {
            return self.store.edition(id).map(Some);
        }
        let mut edition =
            self.store.edition_due(id, |language| self.campaign.texts.when(language, Some(self.stage.deadline)))?;
        if reader.is_none() {
            edition.picture.chart = edition.picture.chart.corrected(self.world(), &self.game).into();
        }
        Ok(Some(edition))
    }

    pub fn waiting_draft(&self) -> Result<Option<Draft>> {
        self.store.draft(self.stage.id, DraftState::Waiting)
    }

    /// The game that a change made now would be checked against: the draft's, if one is waiting.
    pub fn latest_game(&self) -> Result<Game> {
        self.waiting_draft()?.map_or_else(|| Ok(self.game.clone()), |draft| self.store.result_of(&draft))
    }

    /// The armies that land with the coming results.
    pub fn arriving(&self) -> Result<Vec<Arrival>> {
        let arrival = |logged: Logged| match logged.action {
            Action::Decree { decree: Decree::Join { army, citadel }, after: true } => {
                Some(Arrival { army: army.army_id(), name: army.name, citadel: self.campaign.map.name(citadel) })
            }
            _ => None,
        };
        Ok(actions::standing(self.store, self.stage.id, self.store.cut()?)?.into_iter().filter_map(arrival).collect())
    }

    /// How much of the log the current stage is to see. A restored campaign holds later stages' submissions too.
    pub fn cut(&self) -> Result<Cut> {
        let past = self.store.course()?.into_iter().find(|past| past.stage == (self.stage.turn, self.stage.phase));
        Ok(Cut { later: past.and_then(|past| past.later), ..self.store.cut()? })
    }

    pub fn log(&self) -> Result<Log<'_>> {
        let mut log = Log::read(self.store, &self.stage, &self.start, self.cut()?)?;
        log.open_ended = !self.stage.closed && self.is_paused();
        Ok(log)
    }

    /// The earliest that the stage can be made to end. Orders may have come in since `now` was read.
    pub fn earliest_end(&self) -> Result<Time> {
        Ok(self.log()?.counting().iter().map(|one| one.counts_at).fold(self.now, Time::max))
    }

    pub fn inputs(&self) -> Result<Inputs> {
        Ok(self.log()?.inputs(self.world(), &self.game))
    }

    /// With the stage's real dice, so the result is for the GM alone.
    pub fn play(&self, inputs: &Inputs) -> Played {
        let dice = Dice::new(self.stage.turn, self.stage.key.clone(), self.campaign.keys.dice.clone());
        stage::play(self.world(), self.start.clone(), self.stage.phase, inputs, dice)
    }
}

impl<'a> Deref for Transaction<'a> {
    type Target = Snapshot<'a>;

    fn deref(&self) -> &Snapshot<'a> {
        &self.snapshot
    }
}

impl Transaction<'_> {
    pub fn update_stage(&mut self, update: impl FnOnce(&mut Stage)) -> Result<()> {
        update(&mut self.snapshot.stage);
        self.store.save_stage(&self.snapshot.stage)
    }

    pub fn update_progress(&mut self, update: impl FnOnce(&mut Progress)) -> Result<()> {
        update(&mut self.snapshot.progress);
        self.store.save_progress(&self.snapshot.progress)
    }

    /// After a new stage, new rules, or an action that changes the game.
    pub fn reload(&mut self) -> Result<()> {
        self.snapshot = Snapshot::take(self.snapshot.campaign, self.store, self.now)?;
        Ok(())
    }

    /// Adds to the GM's log, and returns the line's number.
    pub fn record(&self, action: &Action, entry: &Entry, reason: &Reason) -> Result<i64> {
        self.store.add_action(self.stage.id, self.now, action, entry, reason)
    }

    /// What `act` adds to the log is put down to that second GM, if it is one.
    pub fn signed<T, E: From<anyhow::Error>>(
        &mut self,
        second_gm: Option<&str>,
        act: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        let last = self.store.cut()?.action;
        let value = act(self)?;
        second_gm.map_or(Ok(()), |nick| self.store.sign_actions(last, nick))?;
        Ok(value)
    }

    /// As [`Self::record`], for what changes no stage's result.
    pub fn note(&self, entry: &Entry, reason: &Reason) -> Result<i64> {
        self.record(&Action::Noted, entry, reason)
    }
}
