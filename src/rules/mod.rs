//! The game: state + orders + dice -> state + events. No I/O, clock or wording.
//!
//! Numbers such as (4.4) in comments are those of `docs/rules.md`.

pub mod battle;
pub mod composition;
pub mod decree;
pub mod dice;
pub mod diplomacy;
pub mod economy;
pub mod event;
pub mod garrison;
pub mod group;
pub mod happening;
pub mod map;
pub mod movement;
pub mod name;
pub mod order;
pub mod quest;
pub mod roster;
pub mod ruleset;
pub mod state;
pub mod turn;
pub mod unit;
pub mod verdict;

pub type Points = u64;

/// What stays the same through a turn.
#[derive(Clone, Copy)]
pub struct World<'a> {
    pub rules: &'a ruleset::Ruleset,
    pub map: &'a map::Map,
}
