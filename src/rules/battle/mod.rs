//! Battles: their terms, the players' reports, and what follows (sections 6 and 7).

pub mod aftermath;
mod casualties;
pub mod report;
pub mod retreat;

use serde::{Deserialize, Serialize};

use super::dice::{Dice, Purpose};
use super::map::Place;
use super::name::Name;
use super::ruleset::{Bilingual, Ruleset};
use super::state::{Game, PlayerId};
use super::unit::Unit;
use super::{Points, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BattleKind {
    Line,
    Meeting,
    Raid,
    Sabotage,
    Intercept,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Attacker,
    Defender,
}

impl Role {
    pub const BOTH: [Self; 2] = [Self::Attacker, Self::Defender];

    pub fn other(self) -> Self {
        match self {
            Self::Attacker => Self::Defender,
            Self::Defender => Self::Attacker,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Battle {
    /// The turn and the battle's place in map order, as in `3-1`.
    pub number: String,
    pub place: Place,
    pub kind: BattleKind,
    pub attacker: Side,
    pub defender: Side,
    /// The most that the defender may field.
    pub limit: Option<Points>,
    /// The defender's in a sabotage, else the attacker's.
    pub reserve: Points,
    pub mission: Option<Bilingual>,
    /// The intruder was intercepted on its target, and strikes it by winning (5.3).
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub on_target: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Side {
    pub player: PlayerId,
    pub forces: Vec<Force>,
    pub points: Points,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Force {
    pub group: Name,
    /// Where its last step of the turn began.
    pub came_from: Option<Place>,
}

impl Side {
    pub fn groups(&self) -> impl Iterator<Item = &Name> {
        self.forces.iter().map(|force| &force.group)
    }

    /// The units on the sheet.
    pub fn units<'a>(&'a self, game: &'a Game) -> impl Iterator<Item = &'a Unit> {
        self.groups().filter_map(|name| game[self.player].group(name)).flat_map(|group| group.fighters())
    }
}

impl Battle {
    pub fn new(rules: &Ruleset, place: Place, kind: BattleKind, attacker: Side, defender: Side) -> Self {
        let limit = matches!(kind, BattleKind::Raid | BattleKind::Sabotage).then_some(attacker.points);
        let reserve = match kind {
            BattleKind::Raid => 0,
            BattleKind::Sabotage => {
                (defender.points.min(attacker.points) * rules.battles.sabotage_reserve_percent).div_ceil(100)
            }
            _ => attacker.points.saturating_sub(defender.points),
        };
        Self { number: String::new(), place, kind, attacker, defender, limit, reserve, mission: None, on_target: false }
    }

    pub fn draw_mission(&mut self, world: World, dice: &mut Dice) {
        let missions = &world.rules.missions;
        if !missions.is_empty() {
            let face = dice.throw(Purpose::Mission, &world.map.code(self.place), 1, missions.len() as u32, None)[0];
            self.mission = missions.get(face as usize - 1).cloned();
        }
    }

    pub fn side(&self, role: Role) -> &Side {
        match role {
            Role::Attacker => &self.attacker,
            Role::Defender => &self.defender,
        }
    }

    pub fn role_of(&self, player: PlayerId) -> Option<Role> {
        Role::BOTH.into_iter().find(|&role| self.side(role).player == player)
    }

    pub fn involves(&self, player: PlayerId, group: &Name) -> bool {
        self.role_of(player).is_some_and(|role| self.side(role).groups().any(|name| name == group))
    }

    /// Whether a side must retreat after this result; no winner is a draw.
    pub fn retreats(&self, role: Role, winner: Option<Role>) -> bool {
        match (winner, self.kind) {
            (Some(winner), _) => winner != role,
            (None, BattleKind::Meeting) => true,
            (None, BattleKind::Intercept) => role == Role::Defender,
            (None, _) => role == Role::Attacker,
        }
    }
}

/// How a battle ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ruling {
    Fought(report::Report),
    Forfeit {
        winner: Role,
    },
    Void,
    /// Into the next turn, with its groups and territory frozen.
    Carried,
}
