//! Reads the log of submissions and GM actions into a stage's inputs. Drafts and `verify` share this.

use std::collections::BTreeMap;
use std::collections::HashSet;

use anyhow::Result;

use super::actions::{self, decrees, reasons};
use super::dossier::{Dossier, side_of};
use crate::campaign::post::post_order;
use crate::orders::battle::{self, Statement};
use crate::orders::blocks::{Block, Header};
use crate::orders::sheet::Standing;
use crate::rules::World;
use crate::rules::battle::{Battle, Ruling};
use crate::rules::state::{ArmyId, Game, PlayerId};
use crate::stage::{Inputs, Phase};
use crate::store::Reader;
use crate::store::records::{Action, Channel, Cut, Logged, Stage, Submission};
use crate::time::Time;

/// Posts come first, in the order of their threads and of the posts in each; then the rest as they were sent.
fn rank(submission: &Submission) -> impl Ord {
    let is_private = submission.is_private();
    let (thread, post) = submission.source.split_once('/').filter(|_| !is_private).unwrap_or_default();
    (is_private.then_some((submission.counts_at, submission.id)), post_order(thread), post_order(post))
}

pub struct Log<'a> {
    pub stage: &'a Stage,
    pub submissions: Vec<Submission>,
    pub actions: Vec<Logged>,
    /// For each turn that has a battle open, the last submission from before its battles. Clocks can disagree or
    /// be set back, and the order of the log cannot.
    announced: BTreeMap<u32, i64>,
    /// The same for the last turn whose moves have been resolved.
    resolved: i64,
    /// The campaign is paused, so nothing is late.
    pub open_ended: bool,
}

fn turn_of(battle: &Battle) -> u32 {
    battle.number.split('-').next().and_then(|turn| turn.parse().ok()).unwrap_or(0)
}

pub fn orders_in(messages: Vec<&Submission>, turn: u32) -> BTreeMap<ArmyId, Standing> {
    let mut orders: BTreeMap<ArmyId, Standing> = BTreeMap::new();
    for submission in messages {
        let Some(player) = &submission.sender.player else { continue };
        for block in submission.orders_for(turn) {
            orders.entry(player.clone()).or_default().take(block, submission.is_private());
        }
    }
    orders
}

impl<'a> Log<'a> {
    pub fn read(store: &Reader, stage: &'a Stage, start: &Game, cut: Cut) -> Result<Self> {
        let last_of = |turn| Ok((turn, store.last_submission_of(turn, stage.id)?.unwrap_or(0)));
        let announced: BTreeMap<u32, i64> = start.battles.iter().map(turn_of).map(last_of).collect::<Result<_>>()?;
        let (_, resolved) = last_of(stage.turn - u32::from(stage.phase == Phase::Orders))?;
        let mut submissions =
            store.recent_submissions(stage.since, announced.values().copied().fold(resolved, i64::min), cut)?;
        submissions.retain(|one| cut.later.is_none_or(|(last, end)| one.id <= last || one.id > end));
        for logged in store.replacements(cut)? {
            if let Action::Replace { player, submission, from } = logged.action
                && from <= (stage.turn, stage.phase)
            {
                let is_old =
                    |one: &&mut Submission| one.id <= submission && one.sender.player.as_ref() == Some(&player);
                // Battles that the old player fought stay fought.
                for one in submissions.iter_mut().filter(is_old) {
                    one.reading.blocks.retain(|block| matches!(block.header, Header::Battle { .. }));
                }
            }
        }
        Ok(Self {
            stage,
            submissions,
            actions: actions::standing(store, stage.id, cut)?,
            announced,
            resolved,
            open_ended: false,
        })
    }

    /// Those who were given more time, and its end.
    pub fn grace(&self) -> Option<(&[ArmyId], Time)> {
        let grant = |logged: &'_ Logged| matches!(logged.action, Action::Grace { .. });
        match (self.actions.iter().find(|one| grant(one))?, self.actions.iter().rfind(|one| grant(one))?) {
            (
                Logged { action: Action::Grace { players, .. }, .. },
                Logged { action: Action::Grace { until, .. }, .. },
            ) => Some((players, *until)),
            _ => None,
        }
    }

    /// Whether it came after the last turn's orders had closed.
    pub fn is_current(&self, submission: &Submission) -> bool {
        submission.counts_at >= self.stage.since || submission.id > self.resolved
    }

    pub fn is_in_time(&self, submission: &Submission) -> bool {
        let accepted = || {
            self.actions
                .iter()
                .any(|logged| matches!(logged.action, Action::AcceptLate { submission: id } if id == submission.id))
        };
        let graced = || {
            let grace = self.grace();
            let player = submission.sender.player.as_ref();
            grace
                .zip(player)
                .is_some_and(|((players, until), player)| players.contains(player) && submission.counts_at <= until)
        };
        self.open_ended
            || submission.counts_at <= self.stage.deadline
            || submission.channel == Channel::Gm
            || accepted()
            || graced()
    }

    /// The latest version of each message among those that pass `keep`.
    pub fn latest(&self, keep: impl Fn(&Submission) -> bool) -> Vec<&Submission> {
        let mut seen = HashSet::new();
        let mut latest: Vec<&Submission> = self
            .submissions
            .iter()
            .rev()
            .filter(|one| keep(one) && seen.insert((one.is_private(), &one.source)))
            .collect();
        latest.sort_by_key(|one| rank(one));
        latest
    }

    /// A message's versions, from this one back.
    fn versions_up_to(&self, last: &Submission) -> impl Iterator<Item = &Submission> {
        let versions = self.submissions.iter().rev();
        versions.filter(|one| one.id <= last.id && (one.channel, &one.source) == (last.channel, &last.source))
    }

    /// The messages whose orders count.
    pub fn counting(&self) -> Vec<&Submission> {
        self.latest(|one| self.is_current(one) && self.is_in_time(one))
    }

    /// Each player who has a block standing, even an empty one.
    pub fn orders(&self) -> BTreeMap<ArmyId, Standing> {
        orders_in(self.counting(), self.stage.turn)
    }

    pub fn orders_by_id(&self, game: &Game) -> BTreeMap<PlayerId, Standing> {
        self.orders().into_iter().filter_map(|(army, standing)| Some((game.find_army(&army)?, standing))).collect()
    }

    /// As they stand now, or as they stood before some submission.
    pub fn orders_of(&self, player: &ArmyId, before: Option<&Submission>) -> Standing {
        let had_come = |one: &Submission| before.is_none_or(|before| one.id < before.id);
        let mut counting = self.latest(|one| had_come(one) && self.is_current(one) && self.is_in_time(one));
        counting.retain(|one| one.sender.player.as_ref() == Some(player));
        orders_in(counting, self.stage.turn).remove(player).unwrap_or_default()
    }

    /// Versions that came after the deadline and would change the turn's orders.
    pub fn late_changes(&self) -> Vec<&Submission> {
        let turn = self.stage.turn;
        let counting = self.counting();
        let differs = |late: &&Submission| {
            let earlier = counting.iter().filter(|one| one.source == late.source && one.channel == late.channel);
            late.sender.player.is_some() && !late.orders_for(turn).eq(earlier.flat_map(|one| one.orders_for(turn)))
        };
        self.latest(|_| true).into_iter().filter(|one| !self.is_in_time(one)).filter(differs).collect()
    }

    /// Reports have no cut-off: an agreement counts until the aftermath is approved.
    pub fn dossier(&self, world: World, game: &Game, battle: &Battle) -> Dossier {
        self.dossier_up_to(world, game, battle, None)
    }

    /// As it stood once `last` had come.
    pub fn dossier_up_to(&self, world: World, game: &Game, battle: &Battle, last: Option<&Submission>) -> Dossier {
        let announced = self.announced.get(&turn_of(battle)).copied().unwrap_or(self.resolved);
        let is_about_it = |block: &&Block| match &block.header {
            Header::Battle { battle: typed } => {
                battle::find(world, game, typed).is_some_and(|found| found.number == battle.number)
            }
            _ => false,
        };
        let role_of = |one: &Submission| battle.role_of(side_of(game, battle, &one.sender)?);
        let substance = |one: &Submission| {
            let blocks = one.reading.blocks.iter().filter(is_about_it);
            let readings = blocks
                .flat_map(|block| battle::read(world, game, battle, role_of(one), &block.lines))
                .map(|line| line.reading.ok());
            readings
                .filter(|reading| !matches!(reading, Some(Statement::Log(_) | Statement::Prose)))
                .collect::<Vec<_>>()
        };
        // An edit that leaves a report as it was does not make it again, and so cannot put it after its confirmation.
        let first_said = |latest: &Submission| {
            let said = substance(latest);
            let says_the_same =
                |earlier: &&Submission| earlier.sender.player == latest.sender.player && substance(earlier) == said;
            self.versions_up_to(latest).take_while(says_the_same).last().map_or(latest.id, |first| first.id)
        };
        let had_come = |one: &Submission| one.id > announced && last.is_none_or(|last| one.id <= last.id);
        let mut messages = self.latest(had_come);
        // Only its two sides are heard, and finding the battle that a block names takes time.
        messages.retain(|one| role_of(one).is_some() && one.reading.blocks.iter().any(|block| is_about_it(&block)));
        messages.sort_by_cached_key(|one| first_said(one));
        let mut dossier = Dossier::default();
        for submission in messages {
            let Some(role) = role_of(submission) else { continue };
            for block in submission.reading.blocks.iter().filter(is_about_it) {
                dossier.hear(world, game, battle, role, &block.lines, submission.id);
            }
        }
        dossier.ruled = self.actions.iter().rev().find_map(|logged| match &logged.action {
            Action::Rule { battle: number, ruling } if *number == battle.number => Some(ruling.clone()),
            _ => None,
        });
        dossier
    }

    pub fn story(&self) -> &str {
        self.actions
            .iter()
            .rev()
            .find_map(|logged| if let Action::Story { text } = &logged.action { Some(text.as_str()) } else { None })
            .unwrap_or_default()
    }

    /// `game` has the GM's earlier changes in it.
    pub fn inputs(&self, world: World, game: &Game) -> Inputs {
        let mut inputs =
            Inputs { before: decrees(&self.actions, false), after: decrees(&self.actions, true), ..Inputs::default() };
        // Under the first revision a GM was told that reasons stay in the log.
        if !world.rules.revision.is_first() {
            inputs.reasons = reasons(&self.actions);
        }
        if self.stage.phase == Phase::Orders {
            inputs.orders = self.orders_by_id(game);
            return inputs;
        }
        let ruling = |battle: &Battle| -> Option<(String, Ruling)> {
            Some((battle.number.clone(), self.dossier(world, game, battle).ruling()?))
        };
        inputs.rulings = game.battles.iter().filter_map(ruling).collect();
        for logged in &self.actions {
            if let Action::Retreat { player, group, place } = &logged.action {
                inputs.retreats.push((*player, group.clone(), *place));
            }
        }
        inputs
    }
}
