//! The text that Army Builder, BattleScribe and New Recruit export. A forum may have eaten its indents and bullets.

use std::sync::LazyLock;

use regex::Regex;

use super::answers;
use super::list::{ArmyList, Entry};
use super::vocabulary::{Vocabulary, slot_of_category, take_category};
use crate::orders::prose::sketch::Sketch;
use crate::orders::words::Figure;
use crate::rules::unit::{Slot, UnitKind};
use crate::text::pattern::pattern;

const POINTS: &str = r"(?P<points>[0-9]{1,3}(?:[, \x{a0}][0-9]{3})+|[0-9]+)(?:\.0+)?\s*(?i:pts|points|pt|очк\w*)";

/// `Troops: Name (7#, 221 pts)`
static BUILDER_UNIT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(r"^(?:(?P<slot>[^:]*):)?\s*(?P<name>.+?)\s*\((?P<models>[0-9]+)#,\s*{POINTS}\)"))
});
/// `Name [6 PL, 120pts]: wargear`, and a heading with its subtotal.
static PRICED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(r"^(?P<name>[^\[]*?)\s*\[(?:[^\]]*?,\s+)?{POINTS}[^\]]*\]\s*(?::\s*(?P<wargear>.*))?"))
});
/// `. 9x Name: wargear`
static PART: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?P<depth>(?:[.•*-]\s+)*)(?:(?P<count>[0-9]+)[xх]\s+)?(?P<name>[^:\[]+)(?:\[[^\]]*\])?(?::\s*(?P<wargear>.*))?$",
    )
});
static TOTAL: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)^\W*(?:total|всего|итого)\D*([0-9][0-9,]*)"));

/// None if the lines are not in one of these shapes.
pub fn read(vocabulary: &Vocabulary, lines: &[String]) -> Option<ArmyList> {
    let is_unit = |line: &String| {
        PRICED.captures(line).is_some_and(|found| heading(line).is_none() && !found["name"].contains(':'))
    };
    let mut list = if lines.iter().any(|line| BUILDER_UNIT.is_match(line)) {
        army_builder(lines)
    } else if lines.iter().any(|line| heading(line).is_some()) && lines.iter().any(is_unit) {
        under_headings(lines)
    } else {
        return None;
    };
    let first = list.units.first()?.line;
    list.codex = lines[..first - 1].iter().find_map(|line| vocabulary.codex_in_title(line));
    list.stated_total = lines.iter().rev().find_map(|line| number(&TOTAL.captures(line)?[1])).or(list.stated_total);
    list.email = lines.iter().find_map(|line| answers::address_in(line));
    list.units.iter_mut().for_each(|unit| unit.sketch.guess_kind());
    let last = list.units.last()?.line;
    for line in lines[last..].iter().filter(|line| !line.contains(':') || !line.starts_with(['.', '•'])) {
        answers::take_aside(vocabulary, &mut list, &vocabulary.scan(line));
    }
    Some(list)
}

fn number(typed: &str) -> Option<u32> {
    typed.replace(|c: char| !c.is_ascii_digit(), "").parse().ok()
}

/// `+ Troops +` or `## Troops [240 pts]`: its category, and the slot if that has one.
fn heading(line: &str) -> Option<(&str, Option<(Slot, bool)>)> {
    let category = line.split('[').next()?.trim_matches(['+', '#', ' ', ':', '=']);
    let slot = slot_of_category(category).filter(|_| !category.contains(':'));
    let is_marked = line.starts_with("## ") || line.starts_with("+ ") && line.trim_end().ends_with('+');
    (is_marked && !line.contains("++") || slot.is_some()).then_some((category, slot))
}

pub fn entry(name: &str, slot: Option<(Slot, bool)>, points: u32, line: usize) -> Entry {
    let mut sketch =
        Sketch { name: name.trim().to_owned(), slot: slot.map(|(slot, _)| slot), copies: 1, ..Sketch::default() };
    sketch.details.figures.insert(Figure::Points, points);
    sketch.models_guessed = true;
    Entry { slot_guessed: slot.is_none_or(|(_, is_guessed)| is_guessed), ..Entry::new(sketch, line) }
}

/// Commas inside brackets part nothing.
fn add_wargear(unit: &mut Entry, items: &str) {
    let mut depth = 0;
    let parts = |c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth <= 0 && matches!(c, ',' | ';')
    };
    for item in items.split(parts).map(str::trim).filter(|item| !item.is_empty()) {
        if !unit.sketch.details.wargear.iter().any(|own| own == item) {
            unit.sketch.details.wargear.push(item.to_owned());
        }
    }
}

/// The parts under a unit repeat its price, and are not counted again.
fn army_builder(lines: &[String]) -> ArmyList {
    let mut list = ArmyList::default();
    for (at, line) in (1..).zip(lines) {
        if let Some(found) = BUILDER_UNIT.captures(line) {
            let slot = found.name("slot").map(|slot| slot.as_str().trim());
            let slot =
                slot.and_then(|slot| if slot.is_empty() { Some((Slot::None, false)) } else { slot_of_category(slot) });
            let mut unit = entry(&found["name"], slot, number(&found["points"]).unwrap_or(u32::MAX), at);
            unit.sketch.details.figures.extend(number(&found["models"]).map(|models| (Figure::Models, models)));
            unit.sketch.models_guessed = false;
            list.units.push(unit);
        } else if let Some(unit) = list.units.last_mut().filter(|unit| at == unit.line + 1 || line.contains(" @ ")) {
            let bracketed = line.split_once('(').map(|(_, items)| items.trim_end().trim_end_matches(')'));
            let is_bare = !line.contains('@') && !TOTAL.is_match(line) && !line.starts_with("Created");
            bracketed.or(is_bare.then_some(line)).into_iter().for_each(|items| add_wargear(unit, items));
        }
    }
    list
}

fn under_headings(lines: &[String]) -> ArmyList {
    let mut list = ArmyList::default();
    let mut category = None;
    // Parts belong to the unit above them, but not across a heading.
    let mut parts: Option<u32> = None;
    for (at, line) in (1..).zip(lines) {
        let priced = PRICED.captures(line).filter(|_| !line.starts_with(['.', '•']));
        if let Some(found) = heading(line) {
            (category, parts) = (Some(found), None);
        } else if line.contains("++") || TOTAL.is_match(line) || category.is_none() {
            parts = None;
            list.stated_total = list
                .stated_total
                .or(priced.filter(|_| !line.contains("++")).and_then(|found| number(&found["points"])));
        } else if let (Some(found), Some((category, slot))) = (priced, category) {
            let counted = PART
                .captures(&found["name"])
                .and_then(|part| Some((number(part.name("count")?.as_str())?, part.name("name")?.as_str())));
            let mut unit = entry(
                counted.map_or(&found["name"], |(_, name)| name),
                slot,
                number(&found["points"]).unwrap_or(u32::MAX),
                at,
            );
            unit.sketch.details.figures.extend(counted.map(|(models, _)| (Figure::Models, models)));
            take_category(&mut unit.sketch, category);
            if unit.slot() == Slot::None && category.contains("ransport") {
                unit.sketch.details.kind = Some(UnitKind::Vehicle);
            }
            add_wargear(&mut unit, found.name("wargear").map_or("", |items| items.as_str()));
            list.units.push(unit);
            parts = Some(0);
        } else if let (Some(models), Some(unit)) = (&mut parts, list.units.last_mut()) {
            take_part(unit, line, models);
        }
    }
    list.units.retain(|unit| unit.points() > 0);
    list
}

/// A part is taken for models if it has wargear of its own or a count, and otherwise for wargear.
fn take_part(unit: &mut Entry, line: &str, models: &mut u32) {
    let Some(part) = PART.captures(line) else { return };
    let (depth, count, wargear) = (part["depth"].split_whitespace().count(), part.name("count"), part.name("wargear"));
    let name = part["name"].trim();
    if depth == 0 && count.is_none() || matches!(name, "Categories" | "Rules" | "Abilities" | "Profiles") {
        return;
    }
    let is_a_vehicle = unit.kind() == UnitKind::Vehicle;
    if depth <= 1 && !is_a_vehicle && (wargear.is_some() || count.is_some() || unit.slot() != Slot::Hq && *models > 0) {
        *models = models.saturating_add(count.and_then(|count| number(count.as_str())).unwrap_or(1));
        unit.sketch.details.figures.insert(Figure::Models, *models);
    } else if wargear.is_none() {
        add_wargear(unit, line.trim_start_matches(['.', '•', '*', '-', ' ']));
    }
    add_wargear(unit, wargear.map_or("", |items| items.as_str()));
}
