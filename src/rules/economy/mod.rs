//! Judges one player's lines against what that player knows (sections 1 and 3, and the paths of 4).
//!
//! The same code makes receipts and plays the turn. It sees the [`Common`] knowledge and one army,
//! and has no dice, so no refusal can depend on another player's secret.

mod common;
mod dealing;
mod forming;
mod marching;
mod renaming;
mod supply;
mod training;

use std::cell::OnceCell;
use std::collections::BTreeMap;

use std::collections::{HashMap, HashSet};

pub use common::Common;
pub use marching::March;

use super::diplomacy::{Deal, Diplomacy};
use super::group::Group;
use super::map::Place;
use super::name::{Name, closest};
use super::order::{Order, Sum};
use super::ruleset::Term;
use super::state::{Game, Land, Player, PlayerId, connected_land};
use super::unit::Unit;
use super::verdict::{Effect, Judgement, Refusal, Verdict};
use super::{Points, World, composition};

/// How one player's orders were judged, and what they did to the treasury.
#[derive(Clone)]
pub struct Account {
    pub opening: Points,
    pub income: Points,
    /// What events gave or took, with the income.
    pub windfall: i64,
    pub closing: Points,
    /// One for each order, in the order given.
    pub verdicts: Vec<Verdict>,
    /// Wrecks that the orders leave with no group (1.4).
    pub abandoned: Vec<Name>,
}

impl Account {
    pub fn available(&self) -> Points {
        (self.opening + self.income).saturating_add_signed(self.windfall)
    }

    /// Players call both what they had and what they will have their treasury, so any of those agrees.
    fn check(&self, sums: &[(Sum, Points)]) -> Effect {
        let Self { opening, income, closing, .. } = *self;
        let available = self.available();
        let spent = available - closing;
        let agrees = |&(sum, stated): &(Sum, Points)| match sum {
            Sum::Income => stated == income,
            Sum::Treasury => [opening, available, closing].contains(&stated),
            Sum::Spent => stated == spent,
            Sum::Left => stated == closing,
        };
        Effect::Reckoned { agree: sums.iter().all(agrees), income, available, spent, closing }
    }
}

/// One player's turn as ordered, before anything moves.
pub struct Plan {
    pub army: Player,
    pub account: Account,
    pub builds: Vec<(Place, String)>,
    pub marches: BTreeMap<Name, March>,
    /// Groups, each by its old name and its new one.
    pub renamed: Vec<(Name, Name)>,
    pub deals: Vec<(PlayerId, Deal)>,
}

pub fn plan(common: &Common, game: &Game, id: PlayerId, orders: &[&Order]) -> Plan {
    let sides = game.battles.iter().flat_map(|battle| [&battle.attacker, &battle.defender]);
    let frozen = sides.filter(|side| side.player == id).flat_map(|side| side.groups()).cloned().collect();
    let mut planner = Planner::new(common, id, game[id].clone(), frozen);
    planner.diplomacy = game.diplomacy.as_known_to(id);
    planner.run(common.income(id), game.windfall(id), orders)
}

pub(super) struct Planner<'a> {
    common: &'a Common<'a>,
    world: World<'a>,
    id: PlayerId,
    army: Player,
    /// Groups whose battle was carried over.
    frozen: Vec<Name>,
    builds: Vec<(Place, String)>,
    marches: BTreeMap<Name, March>,
    /// Later lines of the turn may still use the old names.
    renamed_groups: Vec<(Name, Name)>,
    renamed_units: Vec<(Name, Name)>,
    diplomacy: Diplomacy,
    dealings: Vec<dealing::Dealing>,
    connected: OnceCell<HashSet<Place>>,
    steps_home: OnceCell<Vec<u32>>,
    supply: OnceCell<supply::Network>,
    /// In a starting roster the hero has one upgrade for nothing.
    pub(super) free_upgrade: bool,
}

impl<'a> Planner<'a> {
    pub(super) fn new(common: &'a Common<'a>, id: PlayerId, army: Player, frozen: Vec<Name>) -> Self {
        Self {
            common,
            world: common.world,
            id,
            army,
            frozen,
            builds: Vec::new(),
            marches: BTreeMap::new(),
            renamed_groups: Vec::new(),
            renamed_units: Vec::new(),
            diplomacy: Diplomacy::default(),
            dealings: Vec::new(),
            connected: OnceCell::new(),
            steps_home: OnceCell::new(),
            supply: OnceCell::new(),
            free_upgrade: false,
        }
    }

    pub(super) fn run(mut self, income: Points, windfall: i64, orders: &[&Order]) -> Plan {
        let opening = self.army.treasury;
        self.army.treasury = (opening + income).saturating_add_signed(windfall);
        let windfall = self.army.treasury.checked_signed_diff(opening + income).unwrap_or_default();
        let mut verdicts: Vec<Option<Verdict>> = vec![None; orders.len()];
        let formed_at: HashMap<&Name, usize> = (orders.iter().enumerate())
            .filter_map(|(line, order)| if let Order::Form { group, .. } = order { Some((group, line)) } else { None })
            .collect();
        for (line, order) in orders.iter().enumerate() {
            let awaits_form =
                |group: &Name| formed_at.get(group).is_some_and(|&at| at > line) && self.army.group(group).is_none();
            if verdicts[line].is_some() || order.is_movement() || order.reinforces().is_some_and(awaits_form) {
                continue;
            }
            match order {
                Order::Form { group, kind } => self.form(group, *kind, line, orders, &mut verdicts),
                _ => verdicts[line] = Some(self.judge(order, line, &mut verdicts).into()),
            }
        }
        let spent = self.army.drop_spent_groups();
        let abandoned = spent.into_iter().flat_map(|group| group.units).map(|wreck| wreck.name).collect();
        for (line, order) in orders.iter().enumerate().filter(|(_, order)| order.is_movement()) {
            verdicts[line] = Some(self.judge(order, line, &mut verdicts).into());
        }
        self.turn_back_the_cut_off();
        let verdicts =
            verdicts.into_iter().map(|verdict| verdict.expect("a deferred line is judged at its form line")).collect();
        let mut account = Account { opening, income, windfall, closing: self.army.treasury, verdicts, abandoned };
        for (line, order) in orders.iter().enumerate() {
            if let Order::Sums(sums) = order {
                account.verdicts[line] = Verdict::Accepted { effect: account.check(sums), cost: 0 };
            }
        }
        let deals = self.dealings.iter().map(|dealing| (dealing.with, dealing.deal)).collect();
        Plan {
            deals,
            army: self.army,
            account,
            builds: self.builds,
            marches: self.marches,
            renamed: self.renamed_groups,
        }
    }

    fn judge(&mut self, order: &Order, line: usize, verdicts: &mut [Option<Verdict>]) -> Judgement {
        let free = |effect| (effect, 0);
        match order {
            Order::Move { group, path, aim } => self.march(group, path, *aim, line, verdicts).map(free),
            Order::Hold { group: Some(group) } => self.hold(group, line, verdicts).map(free),
            Order::Hold { group: None } => Ok(free(Effect::Holds { group: None })),
            Order::Fallback { group, place } => self.set_fallback(group, *place).map(free),
            Order::Evade { group, on } => self.set_evade(group, *on).map(free),
            Order::Form { group, .. } => Err(Refusal::GroupExists { group: group.clone() }),
            Order::Recruit { group, unit } => self.recruit(group, unit),
            Order::Transfer { unit, group } => self.transfer(unit, group).map(free),
            Order::Merge { from, into } => self.merge(from, into).map(free),
            Order::Disband { unit } => self.disband(unit).map(free),
            Order::Replenish { unit, models } => self.replenish(unit, *models),
            Order::ReplenishAll => self.replenish_all(),
            Order::Repair { unit } => self.repair(unit),
            Order::RepairAll => self.repair_all(),
            Order::Enlarge { unit, models, points } => self.enlarge(unit, *models, *points),
            Order::Unequip { unit, points, text } => self.unequip(unit, *points, text.as_ref()).map(free),
            Order::RenameUnit { unit, name } => self.rename_unit(unit, name).map(free),
            Order::RenameGroup { group, name } => self.rename_group(group, name).map(free),
            Order::Equip { unit, points, text } => self.equip(unit, *points, text.as_ref()),
            Order::Build { building, place } => self.build(building, *place),
            Order::Upgrade { unit, upgrade, detail } => self.upgrade(unit, upgrade, detail.as_ref()).map(free),
            Order::Hero { unit } => self.promote(unit).map(free),
            Order::Leader { unit } => self.name_leader(unit).map(free),
            Order::Deal { with, deal } => self.deal(with, *deal, line, verdicts),
            Order::Ready => Ok(free(Effect::Ready)),
            // Sums are checked once all else has been paid for.
            Order::Sums(_) | Order::Remark => Ok(free(Effect::Remark)),
        }
    }

    /// Rule 3.7.
    fn build(&mut self, id: &str, at: Place) -> Judgement {
        let land = self.land(at);
        let place = self.world.map.name(at);
        let building = self.world.rules.buildings.get(id);
        let name = building.map_or_else(|| self.world.rules.buildings.name_of(id), Term::name);
        if land.owner != Some(self.id) {
            return Err(Refusal::NotYourLand { place });
        } else if !self.connected().contains(&at) {
            return Err(Refusal::LandCutOff { place });
        } else if land.inactive {
            return Err(Refusal::LandInactive { place });
        } else if self.common.frozen_land.contains(&at) {
            return Err(Refusal::LandFrozen { place });
        } else if land.buildings.contains(id) || self.builds.iter().any(|(there, what)| *there == at && what == id) {
            return Err(Refusal::AlreadyBuilt { building: name, place });
        }
        let cost = building.map_or(0, |building| building.cost);
        self.pay(cost)?;
        self.builds.push((at, id.to_owned()));
        Ok((Effect::Planned { building: name, place }, cost))
    }

    fn land(&self, place: Place) -> &'a Land {
        &self.common.land[place.0]
    }

    fn connected(&self) -> &HashSet<Place> {
        self.connected.get_or_init(|| {
            connected_land(
                self.world.map,
                &self.common.land,
                self.id,
                &self.diplomacy.allies_of(self.id),
                self.army.citadel,
            )
        })
    }

    fn holds_citadel(&self) -> bool {
        self.land(self.army.citadel).owner == Some(self.id)
    }

    /// Always the last check of a line, so that a refused line has changed nothing.
    fn pay(&mut self, cost: Points) -> Result<(), Refusal> {
        let treasury = self.army.treasury;
        self.army.treasury = treasury.checked_sub(cost).ok_or(Refusal::TooDear { cost, treasury })?;
        Ok(())
    }

    fn find_group(&self, typed: &Name) -> Result<usize, Refusal> {
        let renamed = || self.army.group_index(renaming::new_name(&self.renamed_groups, typed)?);
        let index = self.army.group_index(typed).or_else(renamed).ok_or_else(|| {
            let suggestion = closest(typed.as_str(), self.army.groups.iter().map(|group| group.name.as_str()));
            Refusal::NoSuchGroup { typed: typed.clone(), suggestion }
        })?;
        self.check_not_frozen(index)
    }

    fn find_unit(&self, typed: &Name) -> Result<(usize, usize), Refusal> {
        let renamed = || self.army.locate(renaming::new_name(&self.renamed_units, typed)?);
        let (group, unit) = self.army.locate(typed).or_else(renamed).ok_or_else(|| {
            let suggestion = closest(typed.as_str(), self.army.units().map(|unit| unit.name.as_str()));
            Refusal::NoSuchUnit { typed: typed.clone(), suggestion }
        })?;
        Ok((self.check_not_frozen(group)?, unit))
    }

    fn check_not_frozen(&self, index: usize) -> Result<usize, Refusal> {
        let group = &self.army.groups[index].name;
        if self.frozen.contains(group) { Err(Refusal::GroupFrozen { group: group.clone() }) } else { Ok(index) }
    }

    fn unit(&self, (group, unit): (usize, usize)) -> &Unit {
        &self.army.groups[group].units[unit]
    }

    /// Changes one group for a price, if it and its territory stay within their limits.
    fn grow(&mut self, index: usize, cost: Points, change: impl FnOnce(&mut Group)) -> Result<(), Refusal> {
        let before = &self.army.groups[index];
        let mut after = before.clone();
        change(&mut after);
        composition::check_growth(before, &after, self.world.rules)?;
        if let Some(place) = after.visible_at() {
            let was = self.army.visible_points_at(place);
            self.check_territory(place, was, was + after.points() - before.points())?;
        }
        self.pay(cost)?;
        self.army.groups[index] = after;
        Ok(())
    }

    fn check_territory(&self, place: Place, before: Points, points: Points) -> Result<(), Refusal> {
        let max = self.world.rules.army.territory_limit;
        if points > max && points > before {
            return Err(Refusal::TerritoryFull { place: self.world.map.name(place), points, max });
        }
        Ok(())
    }
}
