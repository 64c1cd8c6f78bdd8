//! What a player can order. Groups and units go by name, since earlier lines can create them.

use std::sync::Arc;

use super::Points;
use super::group::GroupKind;
use super::map::Place;
use super::name::Name;
use super::unit::Description;

#[derive(Clone, Debug, PartialEq)]
pub enum Order {
    Move { group: Name, path: Vec<Place>, aim: Aim },
    Hold { group: Option<Name> },
    Form { group: Name, kind: GroupKind },
    Recruit { group: Name, unit: Recruit },
    Replenish { unit: Name, models: Option<u32> },
    ReplenishAll,
    Repair { unit: Name },
    Equip { unit: Name, points: Points, text: Option<String> },
    Transfer { unit: Name, group: Name },
    Merge { from: Name, into: Name },
    Disband { unit: Name },
    Build { building: String, place: Place },
    Upgrade { unit: Name, upgrade: String, detail: Option<String> },
    Hero { unit: Name },
    Leader { unit: Name },
    Fallback { group: Name, place: Place },
    Evade { group: Name, on: bool },
    Ready,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Aim {
    Move,
    Raid,
    Sabotage,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Recruit {
    Described(Arc<Description>),
    /// One that the player has described before.
    Again(Name),
}

impl Order {
    /// Lines about where a group goes are judged after all the others (3.2).
    pub fn is_movement(&self) -> bool {
        matches!(self, Self::Move { .. } | Self::Hold { .. } | Self::Fallback { .. } | Self::Evade { .. })
    }

    /// The group that this line adds units to.
    pub fn reinforces(&self) -> Option<&Name> {
        match self {
            Self::Recruit { group, .. } | Self::Transfer { group, .. } | Self::Merge { into: group, .. } => Some(group),
            _ => None,
        }
    }
}
