//! What a player can order next. This lists what is worth trying, and the rules decide what is offered.

use super::worksheet::{Offer, Worksheet};
use crate::rules::diplomacy::{Deal, Pact};
use crate::rules::group::{Group, GroupKind};
use crate::rules::map::Place;
use crate::rules::name::Name;
use crate::rules::order::{Aim, Order, Recruit};
use crate::rules::unit::{Tag, Unit};

const ROUTES_TRIED: usize = 12;
const ROUTES_OFFERED: usize = 3;
/// Of places in reach, and of other groups or earlier units to name.
pub(super) const MAX_CHOICES: usize = 100;

impl Worksheet<'_> {
    fn offers(&self, orders: impl IntoIterator<Item = Order>) -> Vec<Offer> {
        orders.into_iter().filter_map(|order| self.offer(order)).collect()
    }

    /// Where its orders take it. None for a patrol.
    pub fn destination(&self, group: &Group) -> Option<Place> {
        self.plan.marches.get(&group.name).and_then(|march| march.path.last().copied()).or(group.at)
    }

    /// The shortest that it would not be stopped on, with the most neutral land to take first.
    fn routes(&self, group: &Group, to: Place) -> Vec<Vec<Place>> {
        let Some(from) = group.at else { return Vec::new() };
        if from == to {
            return vec![Vec::new()];
        }
        let mut routes = self.world.map.shortest_routes(from, to, group.speed(self.world.rules), ROUTES_TRIED);
        let stops = |&place: &Place| group.kind == GroupKind::Line && self.game.is_enemy_land(place, self.id);
        routes.retain(|route| !route[..route.len() - 1].iter().any(stops));
        routes.sort_by_key(|route| route.iter().filter(|&&place| self.game[place].owner.is_some()).count());
        routes.truncate(ROUTES_OFFERED);
        routes
    }

    /// What a touch on a territory orders a chosen group to do.
    pub fn march(&self, group: &Group, to: Place) -> Option<Offer> {
        let path = self.routes(group, to).into_iter().find(|path| !path.is_empty())?;
        self.offer(Order::Move { group: group.name.clone(), path, aim: Aim::Move })
    }

    pub fn reach(&self, group: &Group) -> Vec<Place> {
        let speed = group.speed(self.world.rules) as usize;
        let near = group.at.into_iter().flat_map(|at| self.world.map.rings(at).skip(1).take(speed)).flatten();
        near.take(MAX_CHOICES).filter(|&place| self.march(group, place).is_some()).collect()
    }

    /// Building on it, going there, striking it and falling back on it.
    pub fn offers_at(&self, place: Place) -> Vec<Offer> {
        let groups = || self.army().groups.iter().take(MAX_CHOICES);
        let builds = self.world.rules.buildings.iter().map(|row| Order::Build { building: row.id.clone(), place });
        let is_behind = |group: &&Group| {
            let is_next = self.destination(group).is_some_and(|end| self.world.map.neighbours(end).contains(&place));
            is_next && self.game[place].owner == Some(self.id) && group.fallback != Some(place)
        };
        let fallbacks = groups().filter(is_behind).map(|group| Order::Fallback { group: group.name.clone(), place });
        let may_cede = self.game.diplomacy.on && self.game[place].owner == Some(self.id);
        let cessions = self.game.players.iter().filter(|_| may_cede).take(MAX_CHOICES);
        let cessions = cessions.map(|other| Order::Deal { with: other.name.clone(), deal: Deal::Cede(place) });
        let marches = groups().flat_map(|group| self.marches_to(group, place));
        self.offers(builds.chain(marches).chain(fallbacks).chain(cessions))
    }

    pub fn offers_towards(&self, other: &Name) -> Vec<Offer> {
        let deals = [Deal::Offer(Pact::Truce), Deal::Offer(Pact::Alliance), Deal::War];
        let orders = deals.into_iter().map(|deal| Order::Deal { with: other.clone(), deal });
        self.offers(orders.filter(|order| self.verdicts().all(|(_, given, _)| given != order)))
    }

    /// Each aim by one route. Once the group is going there, the other routes too.
    fn marches_to(&self, group: &Group, place: Place) -> Vec<Order> {
        let ordered = self.plan.marches.get(&group.name).filter(|_| self.destination(group) == Some(place));
        let routes = self.routes(group, place);
        let usual = ordered.map(|march| &march.path).or(routes.first());
        let aims = usual.into_iter().flat_map(|path| [Aim::Move, Aim::Raid, Aim::Sabotage].map(|aim| (path, aim)));
        let other_routes = ordered.into_iter().flat_map(|march| routes.iter().map(|path| (path, march.aim)));
        let is_a_change = |&(path, aim): &(&Vec<Place>, Aim)| {
            (!path.is_empty() || aim != Aim::Move)
                && ordered.is_none_or(|march| (path, aim) != (&march.path, march.aim))
        };
        let order =
            |(path, aim): (&Vec<Place>, Aim)| Order::Move { group: group.name.clone(), path: path.clone(), aim };
        aims.chain(other_routes).filter(is_a_change).map(order).collect()
    }

    /// All but its marches.
    pub fn offers_for_group(&self, group: &Group) -> Vec<Offer> {
        let name = || group.name.clone();
        let is_going =
            self.plan.marches.get(&group.name).is_some_and(|march| !march.path.is_empty() || march.aim != Aim::Move);
        let can_evade = group.evade || group.skills(self.world.rules).any(|skill| skill.outwit);
        let hold = is_going.then(|| Order::Hold { group: Some(name()) });
        let evade = can_evade.then(|| Order::Evade { group: name(), on: !group.evade });
        let merges = self.others_beside(group).map(|other| Order::Merge { from: name(), into: other.name.clone() });
        self.offers(hold.into_iter().chain(evade).chain(merges))
    }

    pub fn offers_for_unit(&self, group: &Group, unit: &Unit) -> Vec<Offer> {
        let name = || unit.name.clone();
        let mut orders = vec![Order::Replenish { unit: name(), models: None }];
        orders.extend((unit.lost > 1).then(|| Order::Replenish { unit: name(), models: Some(1) }));
        orders.push(Order::Repair { unit: name() });
        let upgrades = self.world.rules.upgrades.iter().filter(|row| row.class == unit.class());
        orders.extend(upgrades.map(|row| Order::Upgrade { unit: name(), upgrade: row.id.clone(), detail: None }));
        // The player gives the points for these two. One point shows whether they are open, and at what factor.
        orders.push(Order::Equip { unit: name(), points: 1, text: None });
        orders.extend((unit.description.size > 1).then(|| Order::Enlarge { unit: name(), models: 1, points: 1 }));
        orders
            .extend(self.others_beside(group).map(|other| Order::Transfer { unit: name(), group: other.name.clone() }));
        orders.push(Order::Hero { unit: name() });
        let may_lead = unit.is(Tag::Character) && group.leader().is_some_and(|leader| leader.name != unit.name);
        orders.extend(may_lead.then(|| Order::Leader { unit: name() }));
        orders.push(Order::Disband { unit: name() });
        self.offers(orders)
    }

    /// Whether units can be raised where it stands, whatever they are.
    pub fn may_recruit(&self, group: &Group) -> bool {
        self.common.check_may_recruit(self.id, self.army(), group).is_ok()
    }

    /// The units that the player has described before.
    pub fn recruits_for(&self, group: &Group) -> Vec<Offer> {
        self.offers(self.repeats(&group.name))
    }

    pub fn offers_for_army(&self) -> Vec<Offer> {
        let ready = (!self.standing.is_ready()).then_some(Order::Ready);
        self.offers([Order::ReplenishAll, Order::RepairAll].into_iter().chain(ready))
    }

    pub(super) fn repeats(&self, group: &Name) -> impl Iterator<Item = Order> {
        let known = self.army().catalogue.iter().rev().take(MAX_CHOICES);
        known.map(|unit| Order::Recruit { group: group.clone(), unit: Recruit::Again(unit.name.clone()) })
    }

    fn others_beside(&self, group: &Group) -> impl Iterator<Item = &Group> {
        let army = self.army();
        let is_beside = move |other: &&Group| other.name != group.name && army.station(other) == army.station(group);
        army.groups.iter().filter(is_beside).take(MAX_CHOICES)
    }
}
