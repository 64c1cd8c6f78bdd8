//! Judging where a group is told to go (4.1, 4.7, 5.3), and its standing orders.

use super::Planner;
use crate::rules::group::{Group, GroupKind};
use crate::rules::map::{Place, UNREACHABLE};
use crate::rules::name::Name;
use crate::rules::order::Aim;
use crate::rules::verdict::{Effect, Refusal, Verdict};

const ROUTES_LISTED: usize = 4;
const ROUTES_SEARCHED: usize = 256;

#[derive(Clone, Debug)]
pub struct March {
    /// Every step, without the start.
    pub path: Vec<Place>,
    pub aim: Aim,
    /// The line that ordered it; none for a cut-off group that heads back unasked.
    pub line: Option<usize>,
}

impl Planner<'_> {
    pub(super) fn march(
        &mut self,
        typed: &Name,
        waypoints: &[Place],
        aim: Aim,
        line: usize,
        verdicts: &mut [Option<Verdict>],
    ) -> Result<Effect, Refusal> {
        let found = &self.army.groups[self.find_group(typed)?];
        let group = found.name.clone();
        let Some(start) = found.at else { return Err(Refusal::PatrolStays { group }) };
        let aim = match (aim, found.kind) {
            (Aim::Attack, GroupKind::Raider) => Aim::Raid,
            (Aim::Attack, GroupKind::Stealth) => Aim::Sabotage,
            (Aim::Attack, _) => Aim::Move,
            _ => aim,
        };
        if found.leaderless {
            return Err(Refusal::Leaderless { group });
        } else if !matches!(
            (aim, found.kind),
            (Aim::Move, _) | (Aim::Raid, GroupKind::Raider) | (Aim::Sabotage, GroupKind::Stealth)
        ) {
            return Err(Refusal::WrongKind { group, aim });
        }
        let path = self.fill_path(found, start, waypoints)?;
        let end = path.last().copied().unwrap_or(start);
        let has_garrison = aim == Aim::Sabotage && self.common.has_garrison(end);
        if aim != Aim::Move && !has_garrison && self.land(end).owner.is_none_or(|owner| owner == self.id) {
            return Err(Refusal::NotEnemyLand { place: self.world.map.name(end), aim });
        }
        self.check_heads_back(found, end)?;
        let effect = match (aim, path.is_empty()) {
            (Aim::Move, true) => Effect::Holds { group: Some(group.clone()) },
            _ => Effect::Moves {
                group: group.clone(),
                route: self.world.map.names(&[&[start], path.as_slice()].concat()),
                aim,
            },
        };
        let earlier = self.marches.insert(group, March { path, aim, line: Some(line) });
        if let Some(line) = earlier.and_then(|march| march.line) {
            verdicts[line] = Some(Verdict::Replaced);
        }
        Ok(effect)
    }

    pub(super) fn hold(
        &mut self,
        typed: &Name,
        line: usize,
        verdicts: &mut [Option<Verdict>],
    ) -> Result<Effect, Refusal> {
        match self.army.group(typed) {
            Some(group) if group.at.is_none() || self.frozen.contains(typed) => {
                Ok(Effect::Holds { group: Some(group.name.clone()) })
            }
            _ => self.march(typed, &[], Aim::Move, line, verdicts),
        }
    }

    fn fill_path(&self, group: &Group, start: Place, waypoints: &[Place]) -> Result<Vec<Place>, Refusal> {
        let map = self.world.map;
        let speed = group.speed(self.world.rules);
        let too_far = || Refusal::TooFar { group: group.name.clone(), speed };
        let mut routes: Vec<Vec<Place>> = vec![Vec::new()];
        let mut from = start;
        for &to in waypoints {
            let steps_left = speed.checked_sub(routes[0].len() as u32).ok_or_else(too_far)?;
            if map.territory(to).impassable {
                return Err(Refusal::Impassable { place: map.name(to) });
            }
            let legs = self.open_routes(from, to, steps_left)?;
            let joined = routes.iter().flat_map(|route| legs.iter().map(move |leg| [route.as_slice(), leg].concat()));
            routes = joined.take(ROUTES_LISTED).collect();
            if routes.first().is_none_or(|route| route.len() > speed as usize) {
                return Err(too_far());
            }
            from = to;
        }
        if routes.len() > 1 {
            return Err(Refusal::SeveralRoutes {
                group: group.name.clone(),
                routes: routes.iter().map(|route| map.names(route)).collect(),
            });
        }
        Ok(routes.swap_remove(0))
    }

    /// Those of the shortest routes that enter no closed territory (13.3).
    fn open_routes(&self, from: Place, to: Place, limit: u32) -> Result<Vec<Vec<Place>>, Refusal> {
        let closed = &self.common.closed;
        let most = if closed.is_empty() { ROUTES_LISTED } else { ROUTES_SEARCHED };
        let mut routes = self.world.map.shortest_routes(from, to, limit, most);
        let obstacle = routes.iter().flatten().rfind(|place| closed.contains(place)).copied();
        routes.retain(|route| route.iter().all(|place| !closed.contains(place)));
        match obstacle.filter(|_| routes.is_empty()) {
            Some(place) => Err(Refusal::Closed { place: self.world.map.name(place) }),
            None => Ok(routes),
        }
    }

    /// How far a line group is from connected land, if rule 4.7 binds it.
    fn steps_astray(&self, group: &Group) -> Option<u32> {
        let start = group.at.filter(|_| group.kind == GroupKind::Line && self.holds_citadel())?;
        Some(self.steps_home(start)).filter(|&steps| steps > 0 && steps != UNREACHABLE)
    }

    fn steps_home(&self, from: Place) -> u32 {
        if self.connected().contains(&from) {
            return 0;
        }
        self.steps_home.get_or_init(|| self.world.map.distances(self.connected().iter().copied()))[from.0]
    }

    fn check_heads_back(&self, group: &Group, end: Place) -> Result<(), Refusal> {
        match self.steps_astray(group) {
            Some(steps) if self.steps_home(end) >= steps => {
                let towards = self.step_back(group).map(|place| self.world.map.name(place));
                Err(Refusal::MustHeadBack { group: group.name.clone(), towards })
            }
            _ => Ok(()),
        }
    }

    fn step_back(&self, group: &Group) -> Option<Place> {
        let steps = self.steps_astray(group)?;
        let mut neighbours = self.world.map.neighbours(group.at?).iter().copied();
        let is_free = |next| !self.common.is_occupied(next, self.id) && !self.common.closed.contains(&next);
        neighbours.find(|&next| self.steps_home(next) < steps && is_free(next))
    }

    pub(super) fn turn_back_the_cut_off(&mut self) {
        let unordered = self
            .army
            .groups
            .iter()
            .filter(|group| !self.marches.contains_key(&group.name) && !self.frozen.contains(&group.name));
        let steps: Vec<(Name, Place)> =
            unordered.filter_map(|group| Some((group.name.clone(), self.step_back(group)?))).collect();
        for (group, step) in steps {
            self.marches.insert(group, March { path: vec![step], aim: Aim::Move, line: None });
        }
    }

    pub(super) fn set_fallback(&mut self, typed: &Name, place: Place) -> Result<Effect, Refusal> {
        let index = self.find_group(typed)?;
        let group = &mut self.army.groups[index];
        if group.at.is_none() {
            return Err(Refusal::PatrolStays { group: group.name.clone() });
        } else if group.kind == GroupKind::Stealth {
            return Err(Refusal::HidesInstead { group: group.name.clone() });
        }
        group.fallback = Some(place);
        Ok(Effect::FallsBack { group: group.name.clone(), kind: group.kind, place: self.world.map.name(place) })
    }

    pub(super) fn set_evade(&mut self, typed: &Name, on: bool) -> Result<Effect, Refusal> {
        let index = self.find_group(typed)?;
        let group = &mut self.army.groups[index];
        group.evade = on;
        let able = group.skills(self.world.rules).any(|skill| skill.outwit);
        Ok(Effect::Evades { group: group.name.clone(), on, able })
    }
}
