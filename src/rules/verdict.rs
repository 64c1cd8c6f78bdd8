//! What became of an order when it was judged. Each variant is worded in `templates/*/orders.toml`.

use std::sync::Arc;

use serde::Serialize;

use super::Points;
use super::diplomacy::Pact;
use super::group::GroupKind;
use super::name::Name;
use super::order::Aim;
use super::ruleset::Bilingual;
use super::state::Essential;
use super::unit::{Class, Description, Slot, Tag};

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Accepted {
        effect: Effect,
        cost: Points,
    },
    /// A later movement line for the same group stands instead.
    Replaced,
    Refused(Refusal),
}

impl From<Judgement> for Verdict {
    fn from(judgement: Judgement) -> Self {
        judgement.map_or_else(Self::Refused, |(effect, cost)| Self::Accepted { effect, cost })
    }
}

pub type Judgement = Result<(Effect, Points), Refusal>;

/// What an accepted line was understood to mean.
#[derive(Clone, Debug, PartialEq, Serialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Effect {
    Moves { group: Name, route: Vec<String>, aim: Aim },
    Holds { group: Option<Name> },
    Formed { group: Name, kind: GroupKind, points: Points },
    Recruited { group: Name, unit: Name, unit_id: String, description: Arc<Description>, renamed: bool, novel: bool },
    Replenished { unit: Name, models: u32, factor: Points },
    ReplenishedAll { done: Vec<Name>, skipped: Vec<Name> },
    Repaired { unit: Name },
    RepairedAll { done: Vec<Name>, skipped: Vec<Name> },
    Enlarged { unit: Name, models: u32, size: u32, points: Points, factor: Points },
    Unequipped { unit: Name, points: Points, text: Option<String> },
    Renamed { old: Name, new: Name },
    Equipped { unit: Name, points: Points, factor: Points, text: Option<String> },
    Transferred { unit: Name, group: Name },
    Merged { source: Name, target: Name },
    Disbanded { unit: Name },
    Planned { building: Bilingual, place: String },
    Upgraded { unit: Name, upgrade: Bilingual, detail: Option<String>, wants_detail: bool },
    Promoted { unit: Name },
    Leads { unit: Name, group: Name },
    FallsBack { group: Name, kind: GroupKind, place: String },
    Evades { group: Name, on: bool, able: bool },
    Gives { player: Name, points: Points },
    Cedes { place: String, player: Name },
    Offers { player: Name, pact: Pact, answers: bool },
    DeclaresWar { player: Name },
    WithdrawsOffer { player: Name },
    Ready,
    Reckoned { agree: bool, income: Points, available: Points, spent: Points, closing: Points },
    Remark,
}

/// Why a line is against the rules. It holds nothing that its player does not know.
#[derive(Clone, Debug, PartialEq, Serialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Refusal {
    NoSuchGroup { typed: Name, suggestion: Option<String> },
    NoSuchUnit { typed: Name, suggestion: Option<String> },
    NeverDescribed { typed: Name, suggestion: Option<String> },
    TooDear { cost: Points, treasury: Points },
    GroupFrozen { group: Name },
    LandFrozen { place: String },

    GroupExists { group: Name },
    CitadelLost,
    CitadelOccupied,
    GroupNotFormed { group: Name },
    GroupTooSmall { group: Name, points: Points, min: Points },
    GroupTooLarge { group: Name, points: Points, max: Points },
    TooFewInSlot { group: Name, slot: Slot, min: usize },
    TooManyInSlot { group: Name, slot: Slot, max: usize },
    TerritoryFull { place: String, points: Points, max: Points },
    TooSlow { unit: Name, inches: u32, min: u32 },
    SlowTank { unit: Name },
    LacksTag { unit: Name, tags: Vec<Tag> },
    SourceTooSmall { group: Name, points: Points, min: Points },
    SourceNeedsSlot { group: Name, slot: Slot, min: usize },
    ArmyNeeds { unit: Name, essential: Essential },

    CannotRecruitHere { group: Name, place: String },
    NotTogether { one: Name, other: Name },
    AlreadyThere { group: Name },
    SecondHero { hero: Name },
    CannotBeHero { unit: Name },
    IsWreck { unit: Name },

    NoSupply { group: Name },
    TooFarToEquip { group: Name },
    NothingMissing { unit: Option<Name> },
    WrongModelCount { unit: Name, missing: u32 },
    VehicleNeedsRepair { unit: Name },
    NothingToRepair { unit: Name },
    NoneToRepair,
    NotASquad { unit: Name },
    TooManyModels { unit: Name, max: u32 },
    NoSuchWargear { unit: Name, wargear: Vec<String> },
    OverThePrice { unit: Name, price: Points },
    UnitExists { unit: Name },

    NotYourLand { place: String },
    LandCutOff { place: String },
    LandInactive { place: String },
    AlreadyBuilt { building: Bilingual, place: String },

    NoPicks { unit: Name, xp: u32, next: Option<u32> },
    WrongTable { unit: Name, upgrade: Bilingual, class: Class },
    AlreadyTaken { unit: Name, upgrade: Bilingual },

    PatrolStays { group: Name },
    HidesInstead { group: Name },
    Leaderless { group: Name },
    TooFar { group: Name, speed: u32 },
    SeveralRoutes { group: Name, routes: Vec<Vec<String>> },
    WrongKind { group: Name, aim: Aim },
    NotEnemyLand { place: String, aim: Aim },
    MustHeadBack { group: Name, towards: Option<String> },
    Closed { place: String },
    Impassable { place: String },

    DiplomacyIsOff,
    NoSuchPlayer { typed: Name, suggestion: Option<String> },
    NotYoursToCede { place: String },
    CedesCitadel { place: String },
    PactStands { player: Name, pact: Pact },
    NoPact { player: Name },
}
