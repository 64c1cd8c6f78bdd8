//! Plays one stage: state + inputs + dice -> what happened. Drafts, scenarios and `verify` all come through here.

mod decisions;
pub mod forming;
pub mod offers;
mod suggestions;
pub mod worksheet;

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::orders::deals;
use crate::orders::lines::Line;
use crate::orders::sheet::{self, Standing};
use crate::rules::World;
use crate::rules::battle::Ruling;
use crate::rules::battle::aftermath::{self, Rulings};
use crate::rules::decree::{Decree, Objection};
use crate::rules::dice::{Dice, Throw};
use crate::rules::economy::{self, Account, Common, Plan};
use crate::rules::event::Chronicle;
use crate::rules::map::Place;
use crate::rules::name::Name;
use crate::rules::order::Order;
use crate::rules::state::{Game, PlayerId};
use crate::rules::turn;

/// A turn is a stage of orders, then one of battles if there are any.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Serialize, Deserialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Phase {
    Orders,
    Battles,
}

impl Phase {
    /// The phase that follows a stage of this one which left the game so.
    pub fn next(self, game: &Game) -> Self {
        if self == Self::Orders && !game.battles.is_empty() { Self::Battles } else { Self::Orders }
    }
}

/// Everything that people decided in a stage.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Inputs {
    /// The GM's changes to the state that the stage starts from.
    pub before: Vec<Decree>,
    pub orders: BTreeMap<PlayerId, Standing>,
    /// By battle number.
    pub rulings: BTreeMap<String, Ruling>,
    pub retreats: Vec<(PlayerId, Name, Place)>,
    /// The GM's changes to its result.
    pub after: Vec<Decree>,
    #[serde(skip)]
    pub reasons: Reasons,
}

/// What the GM said of each decision. It changes no result, and is told to the players concerned.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reasons {
    /// In the order of the decrees.
    pub before: Vec<String>,
    pub after: Vec<String>,
    pub battles: BTreeMap<String, String>,
}

/// A player's lines, and how those that could be read were judged.
pub struct Judged {
    pub lines: Vec<Line<Order>>,
    pub account: Account,
}

pub struct Played {
    pub turn: u32,
    pub phase: Phase,
    pub game: Game,
    pub chronicle: Chronicle,
    /// Empty in a stage of battles.
    pub judged: BTreeMap<PlayerId, Judged>,
    pub public_dice: Vec<Throw>,
    pub secret_dice: Vec<Throw>,
    /// Why some of the GM's changes no longer fit.
    pub objections: Vec<Objection>,
}

impl Played {
    /// A stage in which nothing has happened, to describe a game as it stands.
    pub fn nothing(game: Game, phase: Phase) -> Self {
        let (chronicle, judged) = Default::default();
        Self {
            turn: game.turn,
            phase,
            game,
            chronicle,
            judged,
            public_dice: Vec::new(),
            secret_dice: Vec::new(),
            objections: Vec::new(),
        }
    }
}

pub fn play(world: World, game: Game, phase: Phase, inputs: &Inputs, mut dice: Dice) -> Played {
    let mut played = Played::nothing(game, phase);
    let Played { game, chronicle, objections, judged: all_judged, .. } = &mut played;
    objections.extend(decisions::enact(world, game, &inputs.before, &inputs.reasons.before, chronicle));
    match phase {
        Phase::Orders => {
            let common = Common::of(world, game);
            let silence = Standing::default();
            let judge = |id: PlayerId| {
                let standing = inputs.orders.get(&id).filter(|_| !game[id].out).unwrap_or(&silence);
                let (lines, plan) = read_and_plan(&common, game, id, standing);
                ((id, lines), (id, plan))
            };
            let (mut lines, plans): (BTreeMap<_, _>, _) = game.player_ids().into_par_iter().map(judge).unzip();
            let accounts = turn::play_orders(game, common, plans, &mut dice, chronicle);
            let judged = |(id, account)| (id, Judged { lines: lines.remove(&id).unwrap_or_default(), account });
            *all_judged = accounts.into_iter().map(judged).collect();
        }
        Phase::Battles => {
            decisions::explain_rulings(game, &inputs.reasons.battles, chronicle);
            let retreats =
                inputs.retreats.iter().map(|(player, group, place)| ((*player, group.clone()), *place)).collect();
            aftermath::run(world, game, &Rulings { battles: inputs.rulings.clone(), retreats }, &mut dice, chronicle);
        }
    }
    objections.extend(decisions::enact(world, game, &inputs.after, &inputs.reasons.after, chronicle));
    if phase.next(game) == Phase::Orders {
        turn::conclude(world, game, &mut dice, chronicle);
    }
    chronicle.hide_order_of_play();
    (played.public_dice, played.secret_dice) = dice.into_record();
    played
}

/// Judges one player's orders as the turn would, from what that player knows and with no dice.
pub fn rehearse(world: World, game: &Game, id: PlayerId, standing: &Standing) -> Judged {
    let (lines, plan) = read_and_plan(&Common::of(world, game), game, id, standing);
    Judged { account: plan.account, lines }
}

/// The same for many players at once.
pub fn rehearse_all(world: World, game: &Game, orders: &BTreeMap<PlayerId, Standing>) -> BTreeMap<PlayerId, Judged> {
    let common = Common::of(world, game);
    let judge = |(&id, standing)| {
        let (lines, plan) = read_and_plan(&common, game, id, standing);
        (id, Judged { account: plan.account, lines })
    };
    orders.iter().map(judge).collect()
}

fn read_and_plan(common: &Common, game: &Game, id: PlayerId, standing: &Standing) -> (Vec<Line<Order>>, Plan) {
    let read_and_plan = |standing: &Standing| {
        let lines = deals::read(common.world, game, id, standing);
        let plan = economy::plan(common, game, id, &sheet::understood(&lines));
        (lines, plan)
    };
    let (mut lines, mut plan) = read_and_plan(standing);
    suggestions::keep_the_sound(&mut lines, &mut plan.account.verdicts, standing, |mended| {
        let (lines, plan) = read_and_plan(mended);
        (lines, plan.account.verdicts)
    });
    (lines, plan)
}

#[cfg(test)]
mod properties;
