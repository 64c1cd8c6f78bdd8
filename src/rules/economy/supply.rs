//! What depends on supply: replenish, repair and equip (3.4 to 3.6).

use std::collections::HashSet;

use super::Planner;
use crate::rules::Points;
use crate::rules::map::{Place, UNREACHABLE};
use crate::rules::name::Name;
use crate::rules::ruleset::SupplyBand;
use crate::rules::unit::Condition;
use crate::rules::verdict::{Effect, Judgement, Refusal};

/// How far a player's active supply points and ports reach.
pub(super) struct Network {
    steps_to_depot: Vec<u32>,
    near_port: HashSet<Place>,
}

impl Planner<'_> {
    fn network(&self) -> &Network {
        self.supply.get_or_init(|| {
            let map = self.world.map;
            let rules = self.world.rules;
            let mut depots = Vec::new();
            let mut near_port = HashSet::new();
            for &place in self.common.holdings(self.id).iter().filter(|&&place| !self.land(place).inactive) {
                let buildings = || self.land(place).buildings.iter().filter_map(|id| rules.buildings.get(id));
                if place == self.army.citadel || buildings().any(|building| building.supplies) {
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

    /// Refused only if no unit could be replenished, and then for the first one's reason.
    pub(super) fn replenish_all(&mut self) -> Judgement {
        let depleted: Vec<Name> =
            self.army.units().filter(|unit| unit.lost > 0).map(|unit| unit.name.clone()).collect();
        let mut done = Vec::new();
        let mut skipped = Vec::new();
        let mut cost = 0;
        let mut reason = None;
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
            group.units[index].description_mut().price += points;
            group.units[index].equipment.extend(text.cloned());
        })?;
        Ok((Effect::Equipped { unit, points, factor, text: text.cloned() }, points * factor))
    }
}
