//! What happened in a stage, sorted by who may know it (section 9).

use std::collections::BTreeMap;

use serde::Serialize;

use super::Points;
use super::battle::BattleKind;
use super::dice::Test;
use super::diplomacy::Pact;
use super::group::GroupKind;
use super::name::Name;
use super::order::Aim;
use super::quest::Medal;
use super::ruleset::Bilingual;
use super::state::PlayerId;

#[derive(Debug, Default)]
pub struct Chronicle {
    /// Under the player that each is about.
    pub public: BTreeMap<PlayerId, Vec<PublicEvent>>,
    /// What names nobody: unopposed sabotage.
    pub unattributed: Vec<PublicEvent>,
    /// Pacts, ceded land, garrisons and events, which are about no one player.
    pub news: Vec<PublicEvent>,
    pub private: BTreeMap<PlayerId, Vec<PrivateEvent>>,
    pub intel: BTreeMap<PlayerId, Vec<Intel>>,
    pub sightings: BTreeMap<PlayerId, Vec<Sighting>>,
    pub outcomes: Vec<BattleOutcome>,
    pub adjustments: BTreeMap<PlayerId, Vec<Adjustment>>,
    /// For the GM: quest conditions that are met and not yet awarded.
    pub quests_met: Vec<QuestMet>,
}

/// A change to a treasury that its player did not order.
#[derive(Clone, Debug, Serialize)]
pub struct Adjustment {
    pub amount: i64,
    /// It is the bonus for this level of a quest.
    pub medal: Option<Medal>,
    pub reason: String,
    /// It is this player's gift, and not the GM's doing.
    pub gift_of: Option<Name>,
}

impl Chronicle {
    /// How many events there are about a player, or for them.
    pub fn count_for(&self, player: PlayerId) -> usize {
        self.public.get(&player).map_or(0, Vec::len) + self.private.get(&player).map_or(0, Vec::len)
    }

    pub fn announce(&mut self, about: PlayerId, event: PublicEvent) {
        self.public.entry(about).or_default().push(event);
    }

    pub fn tell(&mut self, player: PlayerId, event: PrivateEvent) {
        self.private.entry(player).or_default().push(event);
    }

    /// Groups act by size, which is secret; so what is published is put in an order of its own.
    pub fn hide_order_of_play(&mut self) {
        for events in self.public.values_mut().chain([&mut self.unattributed, &mut self.news]) {
            events.sort_by(|one, other| one.rank().cmp(&other.rank()));
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum PublicEvent {
    Joined { citadel: String },
    ArmyRenamed { was: Name },
    Built { building: Bilingual, place: String },
    Planned { building: Bilingual, place: String },
    Formed { group: Name, kind: GroupKind, place: String },
    Dissolved { group: Name },
    Renamed { group: Name, name: Name },
    Moved { group: Name, route: Vec<String> },
    Slipped { group: Name, place: String, to: Option<String>, test: Test },
    Captured { place: String, loser: Option<Name> },
    Struck { place: String, owner: Name, group: Option<Name> },
    Sabotaged { place: String, owner: Name },
    Returned { group: Name, route: Vec<String> },
    Retreated { group: Name, route: Vec<String> },
    Destroyed { group: Name, cornered: bool },
    NewCitadel { place: String },
    OwnerSet { place: String, gained: bool },
    BuildingSet { building: Bilingual, place: String, stands: bool },
    Placed { group: Name, place: String },
    Eliminated,
    Retired,
    Won,
    Pact { between: [Name; 2], pact: Pact },
    War { by: Name, on: Name, pact: Pact },
    Ceded { place: String, by: Name, to: Name },
    DiplomacySet { on: bool },
    GarrisonSet { name: Name, place: String },
    GarrisonGone { name: Name, place: String },
    Happening { event: Box<super::happening::Notice> },
}

impl PublicEvent {
    /// By kind, place and group, since the order of play would tell which group is larger.
    fn rank(&self) -> (u8, &str, &str) {
        match self {
            Self::Joined { .. } | Self::ArmyRenamed { .. } => (0, "", ""),
            Self::Built { place, .. } => (1, place, ""),
            Self::Planned { place, .. } => (2, place, ""),
            Self::Formed { group, .. } | Self::Dissolved { group } | Self::Renamed { group, .. } => {
                (3, "", group.key())
            }
            Self::Moved { group, .. } | Self::Slipped { group, .. } => (4, "", group.key()),
            Self::Captured { place, .. } => (5, place, ""),
            Self::Struck { place, group, .. } => (6, place, group.as_ref().map_or("", Name::key)),
            Self::Sabotaged { place, .. } => (6, place, ""),
            Self::Returned { group, .. } | Self::Retreated { group, .. } | Self::Destroyed { group, .. } => {
                (7, "", group.key())
            }
            Self::NewCitadel { .. } | Self::OwnerSet { .. } | Self::BuildingSet { .. } | Self::Placed { .. } => {
                (8, "", "")
            }
            Self::Eliminated | Self::Retired | Self::Won => (9, "", ""),
            Self::Pact { between: [one, other], .. } => (10, one.key(), other.key()),
            Self::War { by, on, .. } => (11, by.key(), on.key()),
            Self::Ceded { place, .. } => (12, place, ""),
            Self::DiplomacySet { .. } | Self::GarrisonSet { .. } | Self::GarrisonGone { .. } => (13, "", ""),
            Self::Happening { .. } => (14, "", ""),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum PrivateEvent {
    Crept {
        group: Name,
        route: Vec<String>,
    },
    Stopped {
        group: Name,
        place: String,
        why: Stop,
    },
    HeadedBack {
        group: Name,
    },
    WentHome {
        group: Name,
        place: String,
    },
    Sabotaged {
        group: Name,
        place: String,
    },
    AttackLapsed {
        group: Name,
        place: String,
        aim: Aim,
        battle: bool,
    },
    LostLand {
        place: String,
        to: Name,
    },
    LandStruck {
        place: String,
    },
    Withdrew {
        group: Name,
        place: String,
    },
    GroupLost {
        group: Name,
    },
    LeaderLost {
        group: Name,
    },
    NewLeader {
        group: Name,
        leader: Name,
    },
    Experience {
        unit: Name,
        gained: u32,
        xp: u32,
        level: Option<Bilingual>,
    },
    Awarded {
        medal: Medal,
        bonus: Points,
    },
    TreasurySet {
        before: Points,
        after: Points,
    },
    UnitSet {
        unit: Name,
        removed: bool,
    },
    GroupSet {
        group: Name,
        place: Option<String>,
    },
    Offered {
        by: Name,
        pact: Pact,
    },
    NotCeded {
        place: String,
        to: Name,
    },
    /// The target turned out to be a partner's land.
    Spared {
        group: Name,
        place: String,
    },
    /// Why the GM made a change, or decided a battle.
    Explained {
        reason: String,
        battle: Option<String>,
    },
}

/// Why a legal move was cut short.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Stop {
    BattleAhead,
    MetHeadOn,
    MayNotAttack,
    TerritoryFull,
    Crowded,
    TookEnemyLand,
    InBattle,
    EnemySlipped,
    Slipped,
    Partner,
    Truce,
    Garrison,
}

/// What a stealth group learned (5.6).
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Intel {
    /// Empty in what an ally is sent.
    pub group: Name,
    /// The ally who sent it.
    pub from: Option<Name>,
    pub place: String,
    pub level: IntelLevel,
    pub troops: Option<bool>,
    /// Empty below [`IntelLevel::Composition`].
    pub forces: Vec<SeenForce>,
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum IntelLevel {
    None,
    Presence,
    Composition,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SeenForce {
    pub player: Name,
    pub group: Name,
    pub kind: GroupKind,
    pub units: Vec<SeenUnit>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SeenUnit {
    pub name: Name,
    pub slot: super::unit::Slot,
    pub kind: super::unit::UnitKind,
    pub models: u32,
    pub points: Points,
    pub state: super::unit::Condition,
    pub wargear: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Sighting {
    #[serde(skip)]
    pub at: super::map::Place,
    pub place: String,
    pub owner: Name,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct BattleOutcome {
    pub number: String,
    pub place: String,
    pub kind: BattleKind,
    pub attacker: Name,
    pub defender: Name,
    pub result: Settled,
    pub winner: Option<Name>,
    pub casualties: Vec<Casualty>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Settled {
    Fought,
    Forfeit,
    Void,
    Carried,
}

/// Everything that befell one unit. Only one that was harmed is named in public.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Casualty {
    pub player: Name,
    pub unit: Name,
    pub unit_id: String,
    pub harmed: bool,
    pub fates: Vec<Fate>,
}

#[derive(Clone, Debug, PartialEq, Serialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Fate {
    Lost { models: u32 },
    Fled,
    Damaged,
    Destroyed { by: Option<Name> },
    Escaped { test: Test },
    Wounded { test: Test, wounds: u32, save: u32, unsaved: u32, models: u32 },
    Shelled { test: Test, hits: Vec<Hit>, armour: u32, damaged: bool, destroyed: bool },
    Survival { test: Test, lived: bool, models: u32 },
    Salvage { test: Test, saved: bool, wreck: bool },
    HeroTest { roll: u32, at_most: u32, lived: bool },
    Rally { test: Test, lived: bool, models: u32 },
    Gone,
    LostWithGroup,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Hit {
    /// The die plus the hit's strength.
    pub penetration: u32,
    /// After its modifiers; none if the armour held.
    pub damage: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, serde::Deserialize)]
pub struct QuestMet {
    pub player: Name,
    pub medal: Medal,
    pub text: String,
}
