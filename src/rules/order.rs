//! What a player can order. Groups and units go by name, since earlier lines can create them.

use std::sync::Arc;

use super::Points;
use super::diplomacy::Deal;
use super::group::GroupKind;
use super::map::Place;
use super::name::Name;
use super::unit::Description;

#[derive(Clone, Debug, PartialEq)]
pub enum Order {
    Move {
        group: Name,
        path: Vec<Place>,
        aim: Aim,
    },
    Hold {
        group: Option<Name>,
    },
    Form {
        group: Name,
        kind: GroupKind,
    },
    Recruit {
        group: Name,
        unit: Recruit,
    },
    Replenish {
        unit: Name,
        models: Option<u32>,
    },
    ReplenishAll,
    Repair {
        unit: Name,
    },
    RepairAll,
    Enlarge {
        unit: Name,
        models: u32,
        points: Points,
    },
    Unequip {
        unit: Name,
        points: Points,
        text: Option<String>,
    },
    RenameUnit {
        unit: Name,
        name: Name,
    },
    RenameGroup {
        group: Name,
        name: Name,
    },
    Equip {
        unit: Name,
        points: Points,
        text: Option<String>,
    },
    Transfer {
        unit: Name,
        group: Name,
    },
    Merge {
        from: Name,
        into: Name,
    },
    Disband {
        unit: Name,
    },
    Build {
        building: String,
        place: Place,
    },
    Upgrade {
        unit: Name,
        upgrade: String,
        detail: Option<String>,
    },
    Hero {
        unit: Name,
    },
    Leader {
        unit: Name,
    },
    Fallback {
        group: Name,
        place: Place,
    },
    Evade {
        group: Name,
        on: bool,
    },
    Deal {
        with: Name,
        deal: Deal,
    },
    Ready,
    /// The player's own accounts, which order nothing.
    Sums(Vec<(Sum, Points)>),
    /// Story, or words for the GM.
    Remark,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sum {
    Income,
    Treasury,
    Spent,
    Left,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Aim {
    Move,
    Raid,
    Sabotage,
    /// Whichever of the three suits the group's kind.
    Attack,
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

    pub fn groups(&self) -> Vec<&Name> {
        match self {
            Self::Merge { from, into } => vec![from, into],
            Self::Hold { group } => group.iter().collect(),
            Self::Move { group, .. }
            | Self::Form { group, .. }
            | Self::Recruit { group, .. }
            | Self::Transfer { group, .. }
            | Self::RenameGroup { group, .. }
            | Self::Fallback { group, .. }
            | Self::Evade { group, .. } => vec![group],
            _ => Vec::new(),
        }
    }

    /// The unit that it is given to, which must be there already.
    pub fn unit(&self) -> Option<&Name> {
        match self {
            Self::Replenish { unit, .. }
            | Self::Repair { unit }
            | Self::Enlarge { unit, .. }
            | Self::Equip { unit, .. }
            | Self::Unequip { unit, .. }
            | Self::RenameUnit { unit, .. }
            | Self::Transfer { unit, .. }
            | Self::Disband { unit }
            | Self::Upgrade { unit, .. }
            | Self::Hero { unit }
            | Self::Leader { unit } => Some(unit),
            _ => None,
        }
    }

    /// Sums and remarks order nothing.
    pub fn is_idle(&self) -> bool {
        matches!(self, Self::Sums(_) | Self::Remark)
    }

    /// The group that this line adds units to.
    pub fn reinforces(&self) -> Option<&Name> {
        match self {
            Self::Recruit { group, .. } | Self::Transfer { group, .. } | Self::Merge { into: group, .. } => Some(group),
            _ => None,
        }
    }
}
