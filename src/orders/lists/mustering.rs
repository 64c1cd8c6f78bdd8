//! Turns a list into the orders that raise its army, and the questions that it leaves.

use serde::Serialize;

use super::list::{ArmyList, Entry};
use crate::orders::MAX_NAME_CHARS;
use crate::orders::lines::Line;
use crate::orders::mistake::Mistake;
use crate::orders::plain;
use crate::orders::words::Figure;
use crate::rules::World;
use crate::rules::group::GroupKind;
use crate::rules::name::Name;
use crate::rules::order::{Order, Recruit};
use crate::rules::unit::{Slot, Tag, UnitKind};

/// What was guessed and may matter. None of these keeps the GM from accepting the army.
#[derive(Clone, Debug, PartialEq, Serialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Question {
    Unread { line: usize },
    Total { stated: u32, sum: u64 },
    Price { line: usize, unit: String },
    Slots { units: Vec<Mentioned> },
    Sizes { units: Vec<Mentioned> },
    Transport { units: Vec<Mentioned> },
    Hero { line: usize, unit: String },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Mentioned {
    line: usize,
    name: String,
    slot: Slot,
}

/// The one that the list calls its hero, or else its first character that has no name of its own.
fn hero(list: &ArmyList) -> Option<usize> {
    let has = |unit: &Entry, tag| unit.sketch.details.tags.contains(&tag);
    let may_be = |unit: &Entry| !has(unit, Tag::Named) && unit.kind() != UnitKind::Vehicle;
    let first = |is: &dyn Fn(&Entry) -> bool| list.units.iter().position(is);
    first(&|unit| has(unit, Tag::Hero))
        .or_else(|| first(&|unit| may_be(unit) && has(unit, Tag::Character)))
        .or_else(|| first(&|unit| may_be(unit) && unit.slot() == Slot::Hq && unit.models() == 1))
        .or_else(|| first(&|unit| may_be(unit) && unit.slot() == Slot::Hq))
}

pub fn questions(list: &ArmyList) -> Vec<Question> {
    let those = |is: &dyn Fn(&Entry) -> bool| {
        let mention = |unit: &Entry| Mentioned { line: unit.line, name: unit.sketch.name.clone(), slot: unit.slot() };
        let mut units: Vec<Mentioned> =
            list.units.iter().filter(|unit| !list.is_confirmed && is(unit)).map(mention).collect();
        units.dedup();
        Some(units).filter(|units| !units.is_empty())
    };
    let sum = list.points();
    let mut questions = Vec::from_iter(list.unread_from.map(|line| Question::Unread { line }));
    questions.extend(
        list.stated_total
            .filter(|&stated| u64::from(stated) != sum && !list.is_confirmed)
            .map(|stated| Question::Total { stated, sum }),
    );
    questions
        .extend(list.unpriced.iter().map(|unit| Question::Price { line: unit.line, unit: unit.sketch.name.clone() }));
    questions.extend(those(&|unit| unit.slot_guessed).map(|units| Question::Slots { units }));
    let is_unsized = |unit: &Entry| {
        unit.sketch.models_guessed
            && unit.models() == 1
            && unit.sketch.kind_guessed
            && unit.kind() != UnitKind::Vehicle
            && unit.slot() != Slot::Hq
    };
    questions.extend(those(&is_unsized).map(|units| Question::Sizes { units }));
    questions.extend(
        those(&|unit| unit.sketch.addition.is_some() && unit.slot() != Slot::Hq)
            .map(|units| Question::Transport { units }),
    );
    let offered = hero(list)
        .map(|at| &list.units[at])
        .filter(|unit| !unit.sketch.details.tags.contains(&Tag::Hero) && !list.is_confirmed);
    questions.extend(offered.map(|unit| Question::Hero { line: unit.line, unit: unit.sketch.name.clone() }));
    questions
}

/// `first_group` names the group of the units that the list puts in none.
pub fn orders(world: World, list: &ArmyList, first_group: &str) -> Vec<Line<Order>> {
    let mut lines = Vec::new();
    let mut add = |number, text: &str, reading: Result<Order, Mistake>| {
        let plain = reading.as_ref().ok().map(|order| plain::write(world, order));
        lines.push(Line { number, text: text.to_owned(), private: false, reading, plain });
    };
    let hero = hero(list);
    let mut formed: Vec<(Option<usize>, Name)> = Vec::new();
    for (at, unit) in list.units.iter().enumerate() {
        if formed.iter().all(|(group, _)| *group != unit.group) {
            let listed = unit.group.map(|group| &list.groups[group]);
            let typed: String =
                listed.map_or(first_group, |group| &group.name).chars().take(MAX_NAME_CHARS - 4).collect();
            let is_taken = formed.iter().any(|(_, name)| *name == Name::new(&typed));
            let group = Name::new(&if is_taken { format!("{typed} {}", formed.len() + 1) } else { typed });
            let kind = listed.map_or(GroupKind::Line, |group| group.kind);
            add(
                listed.map_or(unit.line, |group| group.line),
                group.as_str(),
                Ok(Order::Form { group: group.clone(), kind }),
            );
            formed.push((unit.group, group));
        }
        let Some((_, group)) = formed.iter().find(|(group, _)| *group == unit.group) else { continue };
        for order in recruit(world, unit, group, hero == Some(at)) {
            add(unit.line, &unit.sketch.name, order);
        }
    }
    if let Some((unit, (upgrade, detail))) = hero.map(|at| &list.units[at]).zip(list.upgrade.clone()) {
        add(unit.line, &unit.sketch.name, Ok(Order::Upgrade { unit: Name::new(&unit.sketch.name), upgrade, detail }));
    }
    lines
}

/// The orders that add one entry of a list to a group.
pub fn recruit(world: World, unit: &Entry, group: &Name, is_hero: bool) -> Vec<Result<Order, Mistake>> {
    let order = |mut member: Entry| {
        let details = &mut member.sketch.details;
        if is_hero {
            details.tags.insert(Tag::Hero);
        } else if unit.slot() == Slot::Hq && unit.models() == 1 && unit.kind() != UnitKind::Vehicle {
            details.tags.insert(Tag::Character);
        }
        member.sketch.mistake = None;
        let described = member.sketch.into_unit(world.rules)?.description;
        Ok(Order::Recruit { group: group.clone(), unit: Recruit::Described(described) })
    };
    squadron(unit).into_iter().map(order).collect()
}

/// A squadron is entered vehicle by vehicle, and only its first takes a slot (1.3).
fn squadron(unit: &Entry) -> Vec<Entry> {
    const LARGEST: u32 = 10;
    let count = unit.models();
    if unit.kind() != UnitKind::Vehicle || !(2..=LARGEST).contains(&count) {
        return vec![unit.clone()];
    }
    let member = |at: u32| {
        let mut member = unit.clone();
        let price = unit.points() / count + u32::from(at < unit.points() % count);
        member.sketch.details.figures.extend([(Figure::Models, 1), (Figure::Points, price)]);
        member.sketch.slot = Some(if at == 0 { unit.slot() } else { Slot::None });
        member
    };
    (0..count).map(member).collect()
}
