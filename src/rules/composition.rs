//! What a group may hold (1.5). Limits judge orders, not states, so changes are compared with what was (1.6).

use super::group::Group;
use super::ruleset::{GroupRules, Ruleset};
use super::unit::{Slot, Tag, Unit};
use super::verdict::Refusal;

/// Judges a new group whole.
pub fn check_whole(group: &Group, rules: &Ruleset) -> Result<(), Refusal> {
    let limits = rules.groups.of(group.kind);
    let empty = Group { units: Vec::new(), ..group.clone() };
    check_growth(&empty, group, rules)?;
    if let Some((&slot, &(min, _))) = limits.slots.iter().find(|&(&slot, &(min, _))| group.count(slot) < min) {
        return Err(Refusal::TooFewInSlot { group: group.name.clone(), slot, min });
    }
    if group.points() < limits.min_points || group.fighters().next().is_none() {
        return Err(Refusal::GroupTooSmall {
            group: group.name.clone(),
            points: group.points(),
            min: limits.min_points,
        });
    }
    Ok(())
}

/// Refuses a change that adds an ineligible unit, or goes over a maximum or further over.
pub fn check_growth(before: &Group, after: &Group, rules: &Ruleset) -> Result<(), Refusal> {
    let limits = rules.groups.of(after.kind);
    for unit in after.fighters().filter(|unit| before.fighters().all(|old| old.id != unit.id)) {
        check_eligible(unit, after, rules)?;
    }
    let points = after.points();
    if points > limits.max_points && points > before.points() {
        return Err(Refusal::GroupTooLarge { group: after.name.clone(), points, max: limits.max_points });
    }
    let excess = |group: &Group, slot| group.count(slot).saturating_sub(room(group, slot, limits));
    let grown = |slot| after.count(slot) > before.count(slot);
    let worse = |slot| excess(after, slot) > excess(before, slot);
    for &slot in limits.slots.keys().filter(|&&slot| grown(slot)) {
        if worse(slot) {
            return Err(Refusal::TooManyInSlot { group: after.name.clone(), slot, max: room(after, slot, limits) });
        }
    }
    if worse(Slot::Fast) {
        // A new Troops unit has pushed Fast units out of the slots that they borrowed.
        return Err(Refusal::TooManyInSlot {
            group: after.name.clone(),
            slot: Slot::Troops,
            max: before.count(Slot::Troops),
        });
    }
    Ok(())
}

/// Refuses taking units from a group that could not spare them.
pub fn check_shrinking(before: &Group, after: &Group, rules: &Ruleset) -> Result<(), Refusal> {
    let limits = rules.groups.of(after.kind);
    if after.units.is_empty() || before.points() < limits.min_points {
        return Ok(());
    }
    if after.points() < limits.min_points {
        return Err(Refusal::SourceTooSmall {
            group: after.name.clone(),
            points: after.points(),
            min: limits.min_points,
        });
    }
    match limits.slots.iter().find(|&(&slot, &(min, _))| after.count(slot) < min.min(before.count(slot))) {
        Some((&slot, &(min, _))) => Err(Refusal::SourceNeedsSlot { group: after.name.clone(), slot, min }),
        None => Ok(()),
    }
}

fn room(group: &Group, slot: Slot, limits: &GroupRules) -> usize {
    let max = |slot| limits.slots.get(&slot).map_or(usize::MAX, |&(_, max)| max);
    if slot == Slot::Fast && limits.fast_fills_troops {
        max(Slot::Fast).saturating_add(max(Slot::Troops).saturating_sub(group.count(Slot::Troops)))
    } else {
        max(slot)
    }
}

fn check_eligible(unit: &Unit, group: &Group, rules: &Ruleset) -> Result<(), Refusal> {
    let limits = rules.groups.of(group.kind);
    let inches = group.inches_of(unit);
    if inches < limits.min_speed {
        Err(Refusal::TooSlow { unit: unit.name.clone(), inches, min: limits.min_speed })
    } else if limits.no_slow_tanks && unit.is(Tag::Tank) && !unit.is(Tag::FastVehicle) {
        Err(Refusal::SlowTank { unit: unit.name.clone() })
    } else if !limits.needs_tag.is_empty() && !limits.needs_tag.iter().any(|&tag| unit.counts_as(tag, rules)) {
        Err(Refusal::LacksTag { unit: unit.name.clone(), tags: limits.needs_tag.clone() })
    } else {
        Ok(())
    }
}
