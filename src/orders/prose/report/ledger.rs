//! What a report has said of each unit. A story is often followed by its summary, and a loss must not count twice.

use std::collections::HashMap;

use super::items::Fighter;
use crate::orders::lines::Line;
use crate::orders::statement::Statement;
use crate::rules::battle::Role;
use crate::rules::battle::report::Claim;
use crate::rules::name::Name;

/// How a count stands to one that was given for the same unit before.
#[derive(Clone, Copy, PartialEq)]
pub enum Count {
    /// It is said to be more, or to be the work of a unit that is named.
    Further,
    /// It stands in brackets, so it may be a part of the other.
    Aside,
    Plain,
}

#[derive(Default)]
pub struct Ledger {
    lost: [HashMap<Name, u32>; 2],
}

impl Ledger {
    /// With what the lines in the plain form say.
    pub fn of(lines: &[Line<Statement>]) -> Self {
        let mut ledger = Self::default();
        for line in lines {
            if let Ok(Statement::Claim(Claim::Unit { role, unit, harm, .. })) = &line.reading {
                ledger.note(*role, unit, harm.lost);
            }
        }
        ledger
    }

    /// Takes note that a unit's fate is told, with the models that it is said to have lost.
    pub fn note(&mut self, role: Role, unit: &Name, lost: u32) {
        let total = self.lost[role as usize].entry(unit.clone()).or_default();
        *total = total.saturating_add(lost);
    }

    pub fn is_empty(&self) -> bool {
        self.lost.iter().all(HashMap::is_empty)
    }

    pub fn has(&self, unit: &Fighter) -> bool {
        self.lost[unit.role as usize].contains_key(&unit.name)
    }

    /// How much of a count is news. None if it disagrees with what was said.
    pub fn news(&self, unit: &Fighter, lost: u32, count: Count) -> Option<u32> {
        match self.lost[unit.role as usize].get(&unit.name).copied().unwrap_or(0) {
            earlier if earlier == 0 || lost == 0 || count == Count::Further => Some(lost),
            earlier if lost == earlier || lost < earlier && count == Count::Aside => Some(0),
            _ => None,
        }
    }
}
