//! An army list as it was understood, whatever it was written in.

use serde::Serialize;

use crate::orders::prose::sketch::Sketch;
use crate::orders::words::Figure;
use crate::rules::group::GroupKind;
use crate::rules::unit::{Slot, UnitKind};

#[derive(Clone, Debug, Default)]
pub struct ArmyList {
    pub codex: Option<String>,
    /// What the army is to be called, if not by its player's forum name.
    pub name: Option<String>,
    pub character: Vec<String>,
    pub history: Vec<String>,
    pub email: Option<String>,
    pub groups: Vec<ListedGroup>,
    pub units: Vec<Entry>,
    pub stated_total: Option<u32>,
    /// The hero's free upgrade, with its detail.
    pub upgrade: Option<(String, Option<String>)>,
    /// Lines that have a slot and a name, and no price.
    pub unpriced: Vec<Entry>,
    /// The first line past the limit on its length.
    pub unread_from: Option<usize>,
    /// The applicant has said that the guesses are right.
    pub is_confirmed: bool,
}

#[derive(Clone, Debug)]
pub struct ListedGroup {
    pub name: String,
    pub kind: GroupKind,
    pub line: usize,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub sketch: Sketch,
    /// From 1, counting only lines with something on them.
    pub line: usize,
    pub group: Option<usize>,
    pub slot_guessed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Field {
    Slot,
    Kind,
    Models,
}

impl Entry {
    pub fn new(sketch: Sketch, line: usize) -> Self {
        Self { slot_guessed: sketch.slot.is_none() || sketch.slot_guessed, sketch, line, group: None }
    }

    pub fn slot(&self) -> Slot {
        self.sketch.slot.unwrap_or(Slot::Troops)
    }

    pub fn kind(&self) -> UnitKind {
        self.sketch.details.implied_kind().unwrap_or(UnitKind::Infantry)
    }

    pub fn models(&self) -> u32 {
        self.sketch.figure(Figure::Models).unwrap_or(1)
    }

    pub fn points(&self) -> u32 {
        self.sketch.figure(Figure::Points).unwrap_or(0)
    }

    /// What the list did not state.
    pub fn guessed(&self) -> Vec<Field> {
        let fields = [
            (Field::Slot, self.slot_guessed),
            (Field::Kind, self.sketch.kind_guessed),
            (Field::Models, self.sketch.models_guessed),
        ];
        fields.into_iter().filter_map(|(field, is_guessed)| is_guessed.then_some(field)).collect()
    }
}

impl ArmyList {
    pub fn points(&self) -> u64 {
        self.units.iter().map(|unit| u64::from(unit.points())).sum()
    }

    /// Lists begin with their commander. After that, squads are Troops, and single models are heavy.
    pub fn guess_slots(&mut self) {
        let has_hq = self.units.iter().any(|unit| unit.sketch.slot == Some(Slot::Hq));
        for (at, unit) in self.units.iter_mut().enumerate().filter(|(_, unit)| unit.sketch.slot.is_none()) {
            unit.sketch.slot = Some(match unit.models() {
                _ if at == 0 && !has_hq => Slot::Hq,
                _ if matches!(unit.kind(), UnitKind::Jump | UnitKind::Bike | UnitKind::Cavalry) => Slot::Fast,
                1 => Slot::Heavy,
                _ => Slot::Troops,
            });
        }
    }
}
