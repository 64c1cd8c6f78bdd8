//! What depends on supply: replenish, repair, equip and enlarge (3.4 to 3.6).

use std::collections::HashSet;

use super::Planner;
use crate::rules::Points;
use crate::rules::composition::check_shrinking;
use crate::rules::map::{Place, UNREACHABLE};
use crate::rules::name::{Name, stems};
use crate::rules::ruleset::SupplyBand;
use crate::rules::unit::{Condition, MAX_MODELS, Unit};
use crate::rules::verdict::{Effect, Judgement, Refusal};

/// How far a player's active supply points and ports reach.
pub(super) struct Network {
    steps_to_depot: Vec<u32>,
    near_port: HashSet<Place>,
}

/// What an order for every unit came to.
#[derive(Default)]
struct Round {
    done: Vec<Name>,
    skipped: Vec<Name>,
    cost: Points,
}

fn take_item(items: &mut Vec<String>, typed: &str) -> Option<String> {
    let wanted = stems(typed);
    items.iter().position(|item| stems(item) == wanted).map(|at| items.remove(at))
}

impl Planner<'_> {
    fn network(&self) -> &Network {
        self.supply.get_or_init(|| {
            let map = self.world.map;
            let rules = self.world.rules;
            let mut depots = Vec::new();
            let mut near_port = HashSet::new();
            let allies = self.diplomacy.allies_of(self.id);
            let is_citadel = |place| {
                let owner = self.land(place).owner.filter(|&owner| owner != self.id);
                place == owner.map_or(self.army.citadel, |ally| self.common.citadels[ally.0])
            };
            let friendly = allies.into_iter().chain([self.id]).flat_map(|id| self.common.holdings(id));
            for &place in friendly.filter(|&&place| !self.land(place).inactive) {
                let buildings = || self.land(place).buildings.iter().filter_map(|id| rules.buildings.get(id));
                if is_citadel(place) || buildings().any(|building| building.supplies) {
                    depots.push(place);
                }
                for range in buildings().filter_map(|building| building.port_range) {
                    near_port.extend(map.rings(place).take(range as usize + 1).flatten());
                }
            }
            let reach = rules.supply.bands.last().map_or(0, |band| band.up_to);
            Network { steps_to_depot: map.distances_within(depots, reach), near_port }
        })
    }

    fn band(&self, index: usize) -> Result<SupplyBand, Refusal> {
        let group = &self.army.groups[index];
        let bands = &self.world.rules.supply.bands;
        let place = self.army.station(group);
        let network = self.network();
        let column = match network.steps_to_depot[place.0] {
            UNREACHABLE => bands.len(),
            steps => bands.partition_point(|band| band.up_to < steps),
        };
        let column = column.saturating_sub(network.near_port.contains(&place).into());
        bands.get(column).copied().ok_or_else(|| Refusal::NoSupply { group: group.name.clone() })
    }

    pub(super) fn replenish(&mut self, typed: &Name, models: Option<u32>) -> Judgement {
        let (group, index) = self.find_unit(typed)?;
        let found = self.unit((group, index));
        let unit = found.name.clone();
        let missing = found.lost;
        let models = models.unwrap_or(missing);
        if found.condition != Condition::Ok {
            return Err(Refusal::VehicleNeedsRepair { unit });
        } else if missing == 0 {
            return Err(Refusal::NothingMissing { unit: Some(unit) });
        } else if models == 0 || models > missing {
            return Err(Refusal::WrongModelCount { unit, missing });
        }
        let factor = self.band(group)?.factor;
        let cost = found.price_of(models) * factor;
        self.grow(group, cost, |group| group.units[index].lost -= models)?;
        Ok((Effect::Replenished { unit, models, factor }, cost))
    }

    pub(super) fn replenish_all(&mut self) -> Judgement {
        let none = Refusal::NothingMissing { unit: None };
        let round = self.each_unit(|unit| unit.lost > 0, |planner, unit| planner.replenish(unit, None), none)?;
        Ok((Effect::ReplenishedAll { done: round.done, skipped: round.skipped }, round.cost))
    }

    pub(super) fn repair_all(&mut self) -> Judgement {
        let round = self.each_unit(|unit| unit.condition != Condition::Ok, Self::repair, Refusal::NoneToRepair)?;
        Ok((Effect::RepairedAll { done: round.done, skipped: round.skipped }, round.cost))
    }

    /// Refused only if it could be done for no unit, and then for the first one's reason.
    fn each_unit(
        &mut self,
        is_in_need: impl Fn(&Unit) -> bool,
        mend: impl Fn(&mut Self, &Name) -> Judgement,
        none_in_need: Refusal,
    ) -> Result<Round, Refusal> {
        let in_need: Vec<Name> =
            self.army.units().filter(|unit| is_in_need(unit)).map(|unit| unit.name.clone()).collect();
        let mut round = Round::default();
        let mut reason = None;
        for unit in in_need {
            match mend(self, &unit) {
                Ok((_, price)) => {
                    round.cost += price;
                    round.done.push(unit);
                }
                Err(refusal) => {
                    reason.get_or_insert(refusal);
                    round.skipped.push(unit);
                }
            }
        }
        if round.done.is_empty() { Err(reason.unwrap_or(none_in_need)) } else { Ok(round) }
    }

    /// New models for a squad, which cost what replenishing them there would.
    pub(super) fn enlarge(&mut self, typed: &Name, models: u32, points: Points) -> Judgement {
        let (group, index) = self.find_unit(typed)?;
        let found = self.unit((group, index));
        let unit = found.name.clone();
        let size = found.description.size.saturating_add(models);
        if found.is_vehicle() {
            return Err(Refusal::NotASquad { unit });
        } else if size > MAX_MODELS {
            return Err(Refusal::TooManyModels { unit, max: MAX_MODELS });
        }
        let factor = self.band(group)?.factor;
        self.grow(group, points * factor, |group| {
            let description = group.units[index].description_mut();
            description.size = size;
            description.price += points;
        })?;
        Ok((Effect::Enlarged { unit, models, size, points, factor }, points * factor))
    }

    /// The points come off the unit's price, and are not refunded.
    pub(super) fn unequip(&mut self, typed: &Name, points: Points, text: Option<&String>) -> Result<Effect, Refusal> {
        let (group, index) = self.find_unit(typed)?;
        let mut after = self.army.groups[group].clone();
        let found = &mut after.units[index];
        let (unit, price, wargear) = (found.name.clone(), found.description.price, found.wargear());
        if points >= price && points > 0 {
            return Err(Refusal::OverThePrice { unit, price });
        }
        found.description_mut().price -= points;
        let taken = text.map(|text| {
            take_item(&mut found.equipment, text).or_else(|| take_item(&mut found.description_mut().wargear, text))
        });
        // What was never written down can still be taken off by its price.
        if taken == Some(None) && points == 0 {
            return Err(Refusal::NoSuchWargear { unit, wargear });
        }
        check_shrinking(&self.army.groups[group], &after, self.world.rules)?;
        self.army.groups[group] = after;
        Ok(Effect::Unequipped { unit, points, text: taken.flatten() })
    }

    pub(super) fn repair(&mut self, typed: &Name) -> Judgement {
        let (group, index) = self.find_unit(typed)?;
        let found = self.unit((group, index));
        let unit = found.name.clone();
        let percent = match found.condition {
            Condition::Ok => return Err(Refusal::NothingToRepair { unit }),
            Condition::Damaged => self.world.rules.supply.repair_damaged_percent,
            Condition::Wreck => self.world.rules.supply.repair_wreck_percent,
        };
        self.band(group)?;
        let cost = (found.description.price * percent).div_ceil(100);
        self.grow(group, cost, |group| group.units[index].condition = Condition::Ok)?;
        Ok((Effect::Repaired { unit }, cost))
    }

    pub(super) fn equip(&mut self, typed: &Name, points: Points, text: Option<&String>) -> Judgement {
        let (group, index) = self.find_unit(typed)?;
        let unit = self.unit((group, index)).name.clone();
        let SupplyBand { factor, equip, .. } = self.band(group)?;
        if !equip {
            return Err(Refusal::TooFarToEquip { group: self.army.groups[group].name.clone() });
        }
        self.grow(group, points * factor, |group| {
            group.units[index].description_mut().price += points;
            group.units[index].equipment.extend(text.cloned());
        })?;
        Ok((Effect::Equipped { unit, points, factor, text: text.cloned() }, points * factor))
    }
}
