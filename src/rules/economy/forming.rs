//! Making and reshaping groups: form, recruit, transfer, merge and disband (1.6, 3.2, 3.3).

use super::{Common, Planner};
use crate::rules::Points;
use crate::rules::composition::{check_growth, check_shrinking, check_whole};
use crate::rules::group::{Group, GroupKind};
use crate::rules::name::{Name, closest};
use crate::rules::order::{Order, Recruit};
use crate::rules::state::{Essential, Player, PlayerId};
use crate::rules::unit::{Slot, Tag, Unit};
use crate::rules::verdict::{Effect, Judgement, Refusal, Verdict};

impl Common<'_> {
    /// Whether units can be raised where a group of this army stands.
    pub fn check_may_recruit(&self, id: PlayerId, army: &Player, group: &Group) -> Result<(), Refusal> {
        let place = army.station(group);
        let land = &self.land[place.0];
        let recruits = |id: &String| self.world.rules.buildings.get(id).is_some_and(|building| building.recruits);
        if land.owner != Some(id) || !(place == army.citadel || land.buildings.iter().any(recruits)) {
            Err(Refusal::CannotRecruitHere { group: group.name.clone(), place: self.world.map.name(place) })
        } else if land.inactive {
            Err(Refusal::LandInactive { place: self.world.map.name(place) })
        } else {
            Ok(())
        }
    }
}

impl Planner<'_> {
    /// Runs a `form` line together with every line that fills the new group.
    pub(super) fn form(
        &mut self,
        name: &Name,
        kind: GroupKind,
        line: usize,
        orders: &[&Order],
        verdicts: &mut [Option<Verdict>],
    ) {
        if let Some(group) = self.army.group(name) {
            verdicts[line] = Some(Verdict::Refused(Refusal::GroupExists { group: group.name.clone() }));
            // A rename has taken the name since these lines began to wait for it.
            let waiting = orders.iter().zip(verdicts).take(line).filter(|(order, _)| order.reinforces() == Some(name));
            for (_, verdict) in waiting {
                verdict.get_or_insert_with(|| Verdict::Refused(Refusal::GroupNotFormed { group: name.clone() }));
            }
            return;
        }
        let before = self.army.clone();
        let index = self.army.groups.len();
        self.army.groups.push(Group::new(name.clone(), kind, self.army.citadel));
        let mut members = Vec::new();
        let mut cost = 0;
        for (member, order) in orders.iter().enumerate() {
            if verdicts[member].is_none() && order.reinforces() == Some(name) {
                let judgement = self.gather(order, index);
                if let Ok((_, price)) = &judgement {
                    cost += price;
                    members.push(member);
                }
                verdicts[member] = Some(judgement.into());
            }
        }
        let points = self.army.groups[index].points();
        let judgement = self.check_formed(&before, index).and_then(|()| self.pay(cost));
        if judgement.is_ok() {
            self.drop_empty_groups();
        } else {
            self.army = before;
            for member in members {
                verdicts[member] = Some(Verdict::Refused(Refusal::GroupNotFormed { group: name.clone() }));
            }
        }
        verdicts[line] = Some(judgement.map(|()| (Effect::Formed { group: name.clone(), kind, points }, 0)).into());
    }

    /// Adds to a group that is being formed. Limits and payment wait until it is whole.
    fn gather(&mut self, order: &Order, target: usize) -> Judgement {
        let group = self.army.groups[target].name.clone();
        match order {
            Order::Recruit { unit, .. } => {
                let unit = self.raise(target, unit)?;
                self.army.groups[target].units.push(unit.clone());
                Ok(self.enlisted(group, unit))
            }
            Order::Transfer { unit, .. } => {
                let (source, index) = self.find_unit(unit)?;
                self.check_together(source, target)?;
                let unit = self.army.groups[source].units.remove(index);
                let effect = Effect::Transferred { unit: unit.name.clone(), group };
                self.army.groups[target].units.push(unit);
                Ok((effect, 0))
            }
            Order::Merge { from, .. } => {
                let source = self.find_group(from)?;
                self.check_together(source, target)?;
                let mut units = std::mem::take(&mut self.army.groups[source].units);
                self.army.groups[target].units.append(&mut units);
                Ok((Effect::Merged { source: self.army.groups[source].name.clone(), target: group }, 0))
            }
            _ => Err(Refusal::GroupNotFormed { group }),
        }
    }

    fn check_formed(&self, before: &Player, index: usize) -> Result<(), Refusal> {
        let group = &self.army.groups[index];
        let citadel = self.army.citadel;
        if !self.holds_citadel() {
            return Err(Refusal::CitadelLost);
        } else if group.kind.is_visible() && self.common.is_occupied(citadel, self.id) {
            return Err(Refusal::CitadelOccupied);
        } else if group.kind.is_visible() && self.common.frozen_land.contains(&citadel) {
            return Err(Refusal::LandFrozen { place: self.world.map.name(citadel) });
        }
        check_whole(group, self.world.rules)?;
        for (was, is) in before.groups.iter().zip(&self.army.groups) {
            check_shrinking(was, is, self.world.rules)?;
        }
        self.check_territory(citadel, before.visible_points_at(citadel), self.army.visible_points_at(citadel))
    }

    pub(super) fn recruit(&mut self, group: &Name, wanted: &Recruit) -> Judgement {
        let index = self.find_group(group)?;
        let unit = self.raise(index, wanted)?;
        self.grow(index, unit.description.price, |group| group.units.push(unit.clone()))?;
        Ok(self.enlisted(self.army.groups[index].name.clone(), unit))
    }

    /// The unit that a `recruit` line asks for, if it can be raised where the group stands.
    fn raise(&self, index: usize, wanted: &Recruit) -> Result<Unit, Refusal> {
        let description = match wanted {
            Recruit::Described(description) => description,
            Recruit::Again(typed) => {
                self.army.catalogue.iter().find(|known| known.name == *typed).ok_or_else(|| {
                    let suggestion =
                        closest(typed.as_str(), self.army.catalogue.iter().map(|known| known.name.as_str()));
                    Refusal::NeverDescribed { typed: typed.clone(), suggestion }
                })?
            }
        };
        self.common.check_may_recruit(self.id, &self.army, &self.army.groups[index])?;
        let unit = self.army.with_new_id(Unit::new(description.clone()));
        if unit.is(Tag::Hero) {
            self.check_may_be_hero(&unit)?;
        }
        Ok(unit)
    }

    fn enlisted(&mut self, group: Name, unit: Unit) -> (Effect, Points) {
        let novel = self.army.remember(&unit.description);
        let cost = unit.description.price;
        let renamed = unit.name != unit.description.name;
        let description = unit.description;
        (Effect::Recruited { group, unit: unit.name, unit_id: unit.id, description, renamed, novel }, cost)
    }

    pub(super) fn transfer(&mut self, unit: &Name, group: &Name) -> Result<Effect, Refusal> {
        let (source, index) = self.find_unit(unit)?;
        let target = self.find_group(group)?;
        let effect = Effect::Transferred {
            unit: self.unit((source, index)).name.clone(),
            group: self.army.groups[target].name.clone(),
        };
        self.shift(source, index..index + 1, target).map(|()| effect)
    }

    pub(super) fn merge(&mut self, from: &Name, into: &Name) -> Result<Effect, Refusal> {
        let source = self.find_group(from)?;
        let target = self.find_group(into)?;
        let groups = &self.army.groups;
        let effect = Effect::Merged { source: groups[source].name.clone(), target: groups[target].name.clone() };
        self.shift(source, 0..groups[source].units.len(), target).map(|()| effect)
    }

    fn shift(&mut self, source: usize, units: std::ops::Range<usize>, target: usize) -> Result<(), Refusal> {
        self.check_together(source, target)?;
        let was_from = &self.army.groups[source];
        let was_into = &self.army.groups[target];
        let mut from = was_from.clone();
        let mut into = was_into.clone();
        into.units.extend(from.units.drain(units));
        check_shrinking(was_from, &from, self.world.rules)?;
        check_growth(was_into, &into, self.world.rules)?;
        if let (Some(place), None) = (into.visible_at(), from.visible_at()) {
            let was = self.army.visible_points_at(place);
            self.check_territory(place, was, was + into.points() - was_into.points())?;
        }
        self.army.groups[source] = from;
        self.army.groups[target] = into;
        self.drop_empty_groups();
        Ok(())
    }

    fn check_together(&self, source: usize, target: usize) -> Result<(), Refusal> {
        let from = &self.army.groups[source];
        let into = &self.army.groups[target];
        if source == target {
            Err(Refusal::AlreadyThere { group: into.name.clone() })
        } else if self.army.station(from) != self.army.station(into) {
            Err(Refusal::NotTogether { one: from.name.clone(), other: into.name.clone() })
        } else {
            Ok(())
        }
    }

    pub(super) fn disband(&mut self, typed: &Name) -> Result<Effect, Refusal> {
        let (index, position) = self.find_unit(typed)?;
        let mut group = self.army.groups[index].clone();
        let unit = group.units.remove(position);
        let limits = &self.world.rules.army;
        let needed = |slot, min| unit.description.slot == slot && !unit.is_wreck() && self.army.count(slot) <= min;
        let essentials = [
            (unit.is(Tag::Hero), Essential::Hero),
            (needed(Slot::Hq, limits.min_hq), Essential::Hq),
            (needed(Slot::Troops, limits.min_troops), Essential::Troops),
        ];
        if let Some((_, essential)) = essentials.into_iter().find(|&(needed, _)| needed) {
            return Err(Refusal::ArmyNeeds { unit: unit.name, essential });
        }
        check_shrinking(&self.army.groups[index], &group, self.world.rules)?;
        self.army.groups[index] = group;
        self.drop_empty_groups();
        Ok(Effect::Disbanded { unit: unit.name })
    }

    fn drop_empty_groups(&mut self) {
        self.army.groups.retain(|group| !group.units.is_empty());
    }
}
