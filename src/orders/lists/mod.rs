//! Army lists: typed, exported as text by a list builder, or in a builder's own file.

mod answers;
mod army_name;
mod exported;
pub mod file;
pub mod list;
mod long_entries;
pub mod mustering;
#[cfg(test)]
mod tests;
mod typed;
mod vocabulary;

pub use answers::take as take_answers;
use list::ArmyList;
use vocabulary::Vocabulary;

use super::MAX_LINES;
use crate::rules::ruleset::Ruleset;

pub const MAX_UNITS: usize = 200;

/// It has no units if the lines are no list.
pub fn read(rules: &Ruleset, lines: &[String]) -> ArmyList {
    let vocabulary = Vocabulary::new(rules);
    let lines = &lines[..lines.len().min(MAX_LINES)];
    let mut list = exported::read(&vocabulary, lines).unwrap_or_else(|| typed::read(&vocabulary, lines));
    list.units.truncate(MAX_UNITS);
    list.guess_slots();
    list
}

/// The ruleset's name for a codex that is typed alone.
pub fn codex_called(rules: &Ruleset, typed: &str) -> Option<String> {
    let vocabulary = Vocabulary::new(rules);
    vocabulary.codex_in(&vocabulary.scan(typed).words)
}

/// Whether it is surely an army, and not talk that mentions a price or two.
pub fn is_an_army(list: &ArmyList) -> bool {
    let with_slots = list.units.iter().filter(|unit| !unit.slot_guessed).count();
    with_slots >= 2 || list.units.len() >= if list.codex.is_some() { 3 } else { 5 }
}
