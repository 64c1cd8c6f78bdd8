//! Groups of units, and the figures that follow from their units.

use serde::{Deserialize, Serialize};

use super::Points;
use super::map::Place;
use super::name::Name;
use super::ruleset::{Ruleset, Upgrade};
use super::unit::{Slot, Tag, Unit};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum GroupKind {
    Line,
    Raider,
    Stealth,
    Patrol,
}

impl GroupKind {
    pub fn is_visible(self) -> bool {
        matches!(self, Self::Line | Self::Raider)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub name: Name,
    pub kind: GroupKind,
    /// A patrol has none.
    pub at: Option<Place>,
    pub units: Vec<Unit>,
    pub named_leader: Option<Name>,
    pub fallback: Option<Place>,
    pub evade: bool,
    pub turns_on_enemy_land: u32,
    pub defeated_in_turn: Option<u32>,
    /// A raider that must go home before it takes orders again (5.7).
    pub leaderless: bool,
}

impl Group {
    pub fn new(name: Name, kind: GroupKind, at: Place) -> Self {
        Self {
            name,
            kind,
            at: (kind != GroupKind::Patrol).then_some(at),
            units: Vec::new(),
            named_leader: None,
            fallback: None,
            evade: false,
            turns_on_enemy_land: 0,
            defeated_in_turn: None,
            leaderless: false,
        }
    }

    pub fn visible_at(&self) -> Option<Place> {
        self.at.filter(|_| self.kind.is_visible())
    }

    /// Every unit but the wrecks.
    pub fn fighters(&self) -> impl Iterator<Item = &Unit> + Clone {
        self.units.iter().filter(|unit| !unit.is_wreck())
    }

    pub fn points(&self) -> Points {
        self.units.iter().map(Unit::points).sum()
    }

    pub fn count(&self, slot: Slot) -> usize {
        self.fighters().filter(|unit| unit.description.slot == slot).count()
    }

    pub fn may_attack(&self) -> bool {
        self.kind != GroupKind::Line || self.count(Slot::Hq) > 0
    }

    /// A unit's inches, or those of the transport that it rides in here (1.7).
    pub fn inches_of(&self, unit: &Unit) -> u32 {
        let ride = unit.description.transport.as_ref().and_then(|wanted| {
            let mut vehicles = self.units.iter().filter(|other| other.is_vehicle());
            // A second "Rhino" is renamed "Rhino 2", and its passengers still mean it.
            let exact = vehicles.clone().find(|vehicle| vehicle.name == *wanted || vehicle.id == wanted.key());
            exact.or_else(|| vehicles.find(|vehicle| vehicle.description.name == *wanted))
        });
        ride.filter(|vehicle| !vehicle.is_wreck()).unwrap_or(unit).description.speed
    }

    pub fn inches(&self) -> u32 {
        self.fighters().map(|unit| self.inches_of(unit)).min().unwrap_or(0)
    }

    /// Territories a turn (4.1).
    pub fn speed(&self, rules: &Ruleset) -> u32 {
        let inches = self.inches();
        let band = rules.movement.speeds.iter().rfind(|band| band.inches <= inches);
        band.map_or(0, |band| band.territories) + self.skills(rules).map(|skill| skill.speed).max().unwrap_or(0)
    }

    pub fn skills<'a>(&'a self, rules: &'a Ruleset) -> impl Iterator<Item = &'a Upgrade> {
        self.fighters().flat_map(|unit| unit.skills(rules))
    }

    /// Rule 1.8.
    pub fn leader(&self) -> Option<&Unit> {
        self.fighters().min_by_key(|unit| {
            let named = self.named_leader.as_ref() == Some(&unit.name);
            std::cmp::Reverse((named, unit.is(Tag::Hero), unit.is(Tag::Character), unit.description.price))
        })
    }
}
