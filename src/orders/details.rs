//! What a description says of a unit, and the defaults for what it does not (1.3).

use std::collections::{BTreeMap, BTreeSet};

use super::mistake::Mistake;
use super::words::Figure;
use crate::rules::name::Name;
use crate::rules::ruleset::Ruleset;
use crate::rules::unit::{Condition, Description, MAX_MODELS, Slot, Tag, TakenUpgrade, Unit, UnitKind};

pub const MAX_POINTS: u32 = 100_000;
/// Only a vehicle has as much.
const VEHICLE_ARMOUR: u32 = 9;

#[derive(Clone, Debug, Default)]
pub struct Details {
    pub kind: Option<UnitKind>,
    pub walker: bool,
    pub figures: BTreeMap<Figure, u32>,
    pub tags: BTreeSet<Tag>,
    pub transport: Option<Name>,
    pub wargear: Vec<String>,
    pub upgrades: Vec<TakenUpgrade>,
    pub condition: Condition,
}

impl Details {
    /// The kind that is stated, or that the rest leaves no doubt of.
    pub fn implied_kind(&self) -> Option<UnitKind> {
        let is_vehicle = self.walker
            || [Tag::Tank, Tag::FastVehicle, Tag::OpenTopped].iter().any(|tag| self.tags.contains(tag))
            || self.figures.get(&Figure::Armour) >= Some(&VEHICLE_ARMOUR);
        self.kind.or(is_vehicle.then_some(UnitKind::Vehicle))
    }

    /// With whatever is not given taken from a unit.
    pub fn over(mut self, old: &Unit) -> Self {
        let was = &old.description;
        let figures = [
            (Figure::Points, was.price.min(MAX_POINTS.into()) as u32),
            (Figure::Models, was.size),
            (Figure::Speed, was.speed),
            (Figure::Min, was.min.min(self.figures.get(&Figure::Models).copied().unwrap_or(was.size))),
            (Figure::Toughness, was.toughness),
            (Figure::Wounds, was.wounds),
            (Figure::Save, was.save),
            (Figure::Armour, was.armour),
            (Figure::Lost, old.lost),
            (Figure::Xp, old.xp),
        ];
        self.figures = figures.into_iter().chain(self.figures).collect();
        self.tags.extend(&was.tags);
        let is_given = |taken: &TakenUpgrade| self.upgrades.iter().any(|given| given.id == taken.id);
        let kept = old.upgrades.iter().filter(|taken| !is_given(taken)).cloned();
        // Naming its kind again is how a vehicle is said to be whole.
        let keeps_condition = self.kind.is_none() && self.condition == Condition::Ok;
        Self {
            kind: self.kind.or(Some(was.kind)),
            transport: self.transport.clone().or_else(|| was.transport.clone()),
            wargear: was.wargear.clone(),
            upgrades: kept.chain(self.upgrades.iter().cloned()).collect(),
            condition: if keeps_condition { old.condition } else { self.condition },
            ..self
        }
    }

    fn usual_speed(&self, rules: &Ruleset) -> u32 {
        let defaults = &rules.unit_defaults;
        match self.kind {
            Some(UnitKind::Jump) => defaults.speeds.jump,
            Some(UnitKind::Bike) => defaults.speeds.bike,
            Some(UnitKind::Vehicle) if self.tags.contains(&Tag::FastVehicle) => defaults.speeds.fast_vehicle,
            Some(UnitKind::Vehicle) if !self.walker => defaults.speeds.vehicle,
            _ => defaults.speed,
        }
    }

    fn fill_in_by_kind(&mut self, rules: &Ruleset) {
        if let Some(save @ 2..=6) = self.figures.get(&Figure::Armour).copied() {
            self.figures.remove(&Figure::Armour);
            self.figures.entry(Figure::Save).or_insert(save);
        }
        self.kind = self.implied_kind();
        let speed = self.usual_speed(rules);
        self.figures.entry(Figure::Speed).or_insert(speed);
    }

    pub fn into_unit(mut self, name: Name, slot: Slot, rules: &Ruleset) -> Result<Unit, Mistake> {
        if !rules.revision.is_first() {
            self.fill_in_by_kind(rules);
        }
        let defaults = &rules.unit_defaults;
        let figure = |figure, default: u32, min, max| {
            let value = self.figures.get(&figure).copied().unwrap_or(default);
            if (min..=max).contains(&value) { Ok(value) } else { Err(Mistake::OutOfRange { figure, min, max }) }
        };
        if !self.figures.contains_key(&Figure::Points) {
            return Err(Mistake::NoPoints);
        }
        let kind = self.kind.unwrap_or(UnitKind::Infantry);
        let size = figure(Figure::Models, 1, 1, MAX_MODELS)?;
        if kind == UnitKind::Vehicle && size > 1 {
            return Err(Mistake::VehicleIsOneModel);
        } else if kind != UnitKind::Vehicle && self.condition != Condition::Ok {
            let typed = if self.condition == Condition::Wreck { "wreck" } else { "damaged" };
            return Err(Mistake::NotInDescription { typed: typed.into(), suggestion: Some("lost 1".into()) });
        }
        if self.tags.contains(&Tag::Hero) {
            self.tags.insert(Tag::Character);
        }
        let description = Description {
            name,
            slot,
            kind,
            price: figure(Figure::Points, 0, 0, MAX_POINTS)?.into(),
            size,
            speed: figure(Figure::Speed, defaults.speed, 0, 100)?,
            min: figure(Figure::Min, defaults.min.min(size), 1, size)?,
            toughness: figure(Figure::Toughness, defaults.toughness, 1, 10)?,
            wounds: figure(Figure::Wounds, defaults.wounds, 1, 20)?,
            save: figure(Figure::Save, defaults.save, 2, 7)?,
            armour: figure(Figure::Armour, defaults.armour, 1, 20)?,
            tags: self.tags,
            transport: self.transport,
            wargear: self.wargear,
        };
        let lost = figure(Figure::Lost, 0, 0, size - 1)?;
        let xp = figure(Figure::Xp, 0, 0, 100_000)?;
        Ok(Unit { lost, xp, condition: self.condition, upgrades: self.upgrades, ..Unit::new(description.into()) })
    }
}
