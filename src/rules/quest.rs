//! Secret quests (section 8).

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::map::Place;
use super::state::{Game, PlayerId};
use super::{Points, World};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display, strum::EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Medal {
    Bronze,
    Silver,
    Gold,
}

pub type Quest = BTreeMap<Medal, Goal>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Goal {
    pub text: String,
    /// All must hold. With none, only the GM can tell when the goal is reached.
    pub conditions: Vec<Condition>,
    /// Paid when the GM awards the medal, unless the GM names another sum.
    pub bonus: Points,
    /// Ends of turn in a row at which the territories of a `Hold` were all owned.
    pub turns_held: u32,
    pub awarded: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Condition {
    Hold { places: Vec<Place>, turns: u32 },
    Terrain { terrain: String, count: usize },
    Income(Points),
    Wins(u32),
    Building(String),
}

impl Condition {
    /// How far the player has come, and how far they must.
    pub fn progress(&self, world: World, game: &Game, id: PlayerId, goal: &Goal) -> (u64, u64) {
        let owned = |counts: &dyn Fn(Place) -> bool| game.owned_by(id).filter(|&place| counts(place)).count() as u64;
        match self {
            Self::Hold { turns, .. } => (goal.turns_held.into(), (*turns).max(1).into()),
            Self::Terrain { terrain, count } => {
                (owned(&|place| world.map.territory(place).terrain == *terrain), *count as u64)
            }
            Self::Income(income) => (game.income(world, id), *income),
            Self::Wins(wins) => (game[id].battles_won.into(), (*wins).into()),
            Self::Building(building) => (owned(&|place| game[place].buildings.contains(building)), 1),
        }
    }
}

/// Counts one more end of turn towards each goal, and returns the unawarded medals whose conditions are met.
pub fn advance(world: World, game: &mut Game, id: PlayerId) -> Vec<Medal> {
    let mut quest = std::mem::take(&mut game[id].quest);
    let mut met = Vec::new();
    for (&medal, goal) in &mut quest {
        let holds = |condition: &Condition| matches!(condition, Condition::Hold { places, .. } if places.iter().all(|&place| game[place].owner == Some(id)));
        goal.turns_held = if goal.conditions.iter().any(holds) { goal.turns_held + 1 } else { 0 };
        let is_met = |condition: &Condition| {
            let (reached, needed) = condition.progress(world, game, id, goal);
            reached >= needed
        };
        if !goal.awarded && !goal.conditions.is_empty() && goal.conditions.iter().all(is_met) {
            met.push(medal);
        }
    }
    game[id].quest = quest;
    met
}
