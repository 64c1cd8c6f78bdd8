//! A new group while it is put together. The rules judge one only whole, so its lines wait apart until it is.

use super::offers::MAX_CHOICES;
use super::worksheet::Worksheet;
use crate::rules::Points;
use crate::rules::composition::check_shrinking;
use crate::rules::group::Group;
use crate::rules::order::{Order, Recruit};
use crate::rules::unit::Unit;
use crate::rules::verdict::{Refusal, Verdict};

pub struct Forming<'a> {
    /// The orders so far, and after them the group's lines.
    pub sheet: Worksheet<'a>,
    /// With a unit for each line but the first.
    pub group: Group,
    /// Of its recruits.
    pub cost: Points,
    /// Why it cannot be formed as it is.
    pub refusal: Option<Refusal>,
    /// Which of the verdicts is that of its `form` line.
    at: usize,
}

/// One more unit would not make these worse.
fn is_only_unfinished(refusal: &Refusal) -> bool {
    matches!(refusal, Refusal::TooFewInSlot { .. } | Refusal::GroupTooSmall { .. } | Refusal::GroupNotFormed { .. })
}

impl<'a> Forming<'a> {
    /// None unless the first line forms a group, and each other adds a unit to it.
    pub fn new(before: &Worksheet<'a>, lines: &[String]) -> Option<Self> {
        let sheet = before.with(lines);
        let at = before.verdicts().count();
        let mut own = sheet.verdicts().skip(at);
        let (_, Order::Form { group, kind }, verdict) = own.next()? else { return None };
        let mut group = Group::new(group.clone(), *kind, before.army().citadel);
        let refusal = if let Verdict::Refused(refusal) = verdict { Some(refusal.clone()) } else { None };
        let mut cost = 0;
        for (_, order, _) in own {
            let (unit, price) = member(before, &group, order)?;
            group.units.push(unit);
            cost += price;
        }
        (group.units.len() + 1 == lines.len()).then_some(Self { sheet, group, cost, refusal, at })
    }

    /// What is wrong with it that more units would not mend.
    pub fn fault(&self) -> Option<&Refusal> {
        fault_in(&self.sheet.plan.account.verdicts[self.at..])
    }

    /// The recruits and transfers that it has room for, each with its unit and its cost.
    pub fn candidates(&self, before: &Worksheet) -> Vec<(Order, Unit, Points)> {
        let army = before.army();
        let at_home = army.groups.iter().filter(|group| army.station(group) == army.citadel);
        let transfer = |unit: &Unit| Order::Transfer { unit: unit.name.clone(), group: self.group.name.clone() };
        let transfers = at_home.flat_map(|group| self.spare_units(group)).map(transfer).take(MAX_CHOICES);
        let fitting = |order: Order| {
            let (unit, cost) = member(before, &self.group, &order)?;
            let verdicts = self.sheet.verdicts_with(&order)?;
            let fits = fault_in(&verdicts[self.at..]).is_none() && self.cost + cost <= army.treasury;
            fits.then_some((order, unit, cost))
        };
        before.repeats(&self.group.name).chain(transfers).filter_map(fitting).collect()
    }

    /// The rules look at what a group is left with only once the new one is whole, which is too late to say so.
    fn spare_units<'g>(&self, source: &'g Group) -> Vec<&'g Unit> {
        let is_taken = |unit: &Unit| self.group.units.iter().any(|member| member.id == unit.id);
        let is_spare = |unit: &&Unit| {
            let mut left = source.clone();
            left.units.retain(|other| other.id != unit.id && !is_taken(other));
            !is_taken(unit) && check_shrinking(source, &left, self.sheet.world.rules).is_ok()
        };
        source.fighters().filter(is_spare).collect()
    }
}

fn fault_in(verdicts: &[Verdict]) -> Option<&Refusal> {
    verdicts.iter().rev().find_map(|verdict| match verdict {
        Verdict::Refused(refusal) if !is_only_unfinished(refusal) => Some(refusal),
        _ => None,
    })
}

/// The unit that an order brings to the group, and what it costs.
fn member(before: &Worksheet, group: &Group, order: &Order) -> Option<(Unit, Points)> {
    let army = before.army();
    let description = match order {
        Order::Transfer { unit, .. } => return Some((army.units().find(|own| own.name == *unit)?.clone(), 0)),
        Order::Recruit { unit: Recruit::Described(description), .. } => description,
        Order::Recruit { unit: Recruit::Again(name), .. } => {
            let gathered = group.units.iter().rev().map(|unit| &unit.description);
            gathered.chain(&army.catalogue).find(|known| known.name == *name)?
        }
        _ => return None,
    };
    Some((Unit::new(description.clone()), description.price))
}
