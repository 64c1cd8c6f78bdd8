//! What depends on supply: replenish, repair and equip (3.4 to 3.6).

use std::collections::HashSet;

use super::Planner;
use crate::rules::Points;
use crate::rules::map::Place;
use crate::rules::name::Name;
use crate::rules::ruleset::SupplyBand;
use crate::rules::unit::Condition;
use crate::rules::verdict::{Effect, Judgement, Refusal};

/// A player's active supply points and ports.
pub(super) struct Network {
    depots: HashSet<Place>,
    /// Each with its range.
    ports: Vec<(Place, u32)>,
}

impl Planner<'_> {
    fn network(&self) -> &Network {
        self.supply.get_or_init(|| {
            let mut network = Network { depots: HashSet::new(), ports: Vec::new() };
            for place in self
                .world
                .map
                .places()
                .filter(|&place| self.land(place).owner == Some(self.id) && !self.land(place).inactive)
            {
                if place == self.army.citadel {
                    network.depots.insert(place);
                }
                for building in self.land(place).buildings.iter().filter_map(|id| self.world.rules.buildings.get(id)) {
                    if building.supplies {
                        network.depots.insert(place);
                    }
                    network.ports.extend(building.port_range.map(|range| (place, range)));
                }
            }
            network
        })
    }

    fn band(&self, index: usize) -> Result<SupplyBand, Refusal> {
        let (group, bands, map) = (&self.army.groups[index], &self.world.rules.supply.bands, self.world.map);
        let (place, network) = (self.army.station(group), self.network());
        let reach = bands.last().map_or(0, |band| band.up_to);
        let steps = map.steps_to(place, reach, |there| network.depots.contains(&there));
        let mut column = steps.map_or(bands.len(), |steps| bands.partition_point(|band| band.up_to < steps));
        if column > 0
            && network.ports.iter().any(|&(port, range)| map.steps_to(place, range, |there| there == port).is_some())
        {
            column -= 1;
        }
        bands.get(column).copied().ok_or_else(|| Refusal::NoSupply { group: group.name.clone() })
    }

    pub(super) fn replenish(&mut self, typed: &Name, models: Option<u32>) -> Judgement {
        let (group, index) = self.find_unit(typed)?;
        let found = self.unit((group, index));
        let (unit, missing) = (found.name.clone(), found.lost);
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

    /// Refused only if no unit could be replenished, and then for the first one's reason.
    pub(super) fn replenish_all(&mut self) -> Judgement {
        let depleted: Vec<Name> =
            self.army.units().filter(|unit| unit.lost > 0).map(|unit| unit.name.clone()).collect();
        let (mut done, mut skipped, mut cost, mut reason) = (Vec::new(), Vec::new(), 0, None);
        for unit in depleted {
            match self.replenish(&unit, None) {
                Ok((_, price)) => {
                    cost += price;
                    done.push(unit);
                }
                Err(refusal) => {
                    reason.get_or_insert(refusal);
                    skipped.push(unit);
                }
            }
        }
        if done.is_empty() {
            return Err(reason.unwrap_or(Refusal::NothingMissing { unit: None }));
        }
        Ok((Effect::ReplenishedAll { done, skipped }, cost))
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
            group.units[index].description.price += points;
            group.units[index].equipment.extend(text.cloned());
        })?;
        Ok((Effect::Equipped { unit, points, factor, text: text.cloned() }, points * factor))
    }
}
