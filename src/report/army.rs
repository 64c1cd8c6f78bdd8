//! Groups and units as a report shows them.

use std::sync::Arc;

use serde::Serialize;

use crate::rules::group::{Group, GroupKind};
use crate::rules::name::Name;
use crate::rules::ruleset::{Bilingual, Ruleset, Term};
use crate::rules::unit::{Class, Condition, Description, Unit};
use crate::rules::{Points, World};

#[derive(Serialize)]
pub struct UnitView {
    id: String,
    pub name: Name,
    description: Arc<Description>,
    models: u32,
    points: Points,
    state: Condition,
    upgrades: Vec<UpgradeView>,
    equipment: Vec<String>,
    // Only its own player sees these.
    #[serde(skip_serializing_if = "Option::is_none")]
    xp: Option<u32>,
    level: Option<Bilingual>,
    #[serde(skip_serializing_if = "Option::is_none")]
    picks: Option<usize>,
}

#[derive(Serialize)]
pub struct UpgradeView {
    id: String,
    name: Bilingual,
    effect: Option<Bilingual>,
    detail: Option<String>,
}

impl UpgradeView {
    pub fn of(rules: &Ruleset, id: &str, detail: Option<String>) -> Self {
        Self {
            id: id.to_owned(),
            name: rules.upgrades.name_of(id),
            effect: rules.upgrades.get(id).map(|row| row.effect.clone()),
            detail,
        }
    }
}

impl UnitView {
    /// What the other side of a battle may see.
    pub fn of(rules: &Ruleset, unit: &Unit) -> Self {
        Self {
            id: unit.id.clone(),
            name: unit.name.clone(),
            description: unit.description.clone(),
            models: unit.models(),
            points: unit.points(),
            state: unit.condition,
            upgrades: unit
                .upgrades
                .iter()
                .map(|taken| UpgradeView::of(rules, &taken.id, taken.detail.clone()))
                .collect(),
            equipment: unit.wargear(),
            xp: None,
            level: None,
            picks: None,
        }
    }
}

#[derive(Serialize)]
pub struct OwnGroup {
    name: Name,
    kind: GroupKind,
    at: Option<String>,
    at_code: Option<String>,
    points: Points,
    speed: u32,
    leader: Option<Name>,
    leaderless: bool,
    may_attack: bool,
    fallback: Option<String>,
    evade: bool,
    units: Vec<UnitView>,
}

impl OwnGroup {
    pub fn of(world: World, group: &Group) -> Self {
        let own = |unit: &Unit| UnitView {
            xp: Some(unit.xp),
            level: unit
                .levels(world.rules)
                .last()
                .map(|level| Bilingual { en: level.en.clone(), ru: level.ru.clone() }),
            picks: Some(unit.picks(world.rules)),
            ..UnitView::of(world.rules, unit)
        };
        Self {
            name: group.name.clone(),
            kind: group.kind,
            at: group.at.map(|place| world.map.name(place)),
            at_code: group.at.map(|place| world.map.code(place)),
            points: group.points(),
            speed: group.speed(world.rules),
            leader: group.leader().map(|unit| unit.name.clone()),
            leaderless: group.leaderless,
            may_attack: group.may_attack(),
            fallback: group.fallback.map(|place| world.map.name(place)),
            evade: group.evade,
            units: group.units.iter().map(own).collect(),
        }
    }
}

/// The units of one class that have picks to spend, and the upgrades of that class.
#[derive(Serialize)]
pub struct OpenPicks {
    class: Class,
    units: Vec<Picker>,
    choices: Vec<UpgradeView>,
}

#[derive(Serialize)]
struct Picker {
    name: Name,
    picks: usize,
    /// It cannot take these again.
    has: Vec<Bilingual>,
}

impl OpenPicks {
    pub fn of<'a>(rules: &Ruleset, units: impl Iterator<Item = &'a Unit>) -> Vec<Self> {
        let pickers: Vec<&Unit> = units.filter(|unit| unit.picks(rules) > 0).collect();
        let of_class = |class| {
            let picker = |unit: &&Unit| Picker {
                name: unit.name.clone(),
                picks: unit.picks(rules),
                has: unit.skills(rules).map(Term::name).collect(),
            };
            let units: Vec<Picker> = pickers.iter().filter(|unit| unit.class() == class).map(picker).collect();
            let choices = || {
                rules
                    .upgrades
                    .iter()
                    .filter(|row| row.class == class)
                    .map(|row| UpgradeView::of(rules, &row.id, None))
                    .collect()
            };
            (!units.is_empty()).then(|| Self { class, units, choices: choices() })
        };
        [Class::Characters, Class::Squads, Class::Vehicles].into_iter().filter_map(of_class).collect()
    }
}
