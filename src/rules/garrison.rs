//! Forces that belong to no player (section 11). Each is kept as an army of one group, apart from the players.

use super::battle::Battle;
use super::group::{Group, GroupKind};
use super::map::Place;
use super::name::Name;
use super::state::{Game, Player, PlayerId};
use super::unit::Unit;

/// Garrisons' ids begin here, so that players keep their numbers however many there are.
const FIRST: usize = 1 << 20;

impl PlayerId {
    /// Its place among the garrisons, if it is one.
    pub fn garrison(self) -> Option<usize> {
        self.0.checked_sub(FIRST)
    }

    pub fn is_garrison(self) -> bool {
        self.garrison().is_some()
    }
}

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Garrison {
    pub name: Name,
    pub at: Place,
    pub units: Vec<Unit>,
}

impl Battle {
    pub fn garrison(&self) -> Option<PlayerId> {
        [self.attacker.player, self.defender.player].into_iter().find(|id| id.is_garrison())
    }
}

impl Game {
    /// One that is gone keeps its id, with no group.
    pub fn garrison_ids(&self) -> impl Iterator<Item = PlayerId> + use<> {
        (FIRST..FIRST + self.garrisons.len()).map(PlayerId)
    }

    /// Each that is on the map, with its one group.
    pub fn standing_garrisons(&self) -> impl Iterator<Item = (PlayerId, &Group)> {
        self.garrison_ids().filter_map(|id| Some((id, self[id].groups.first()?)))
    }

    pub fn find_garrison(&self, name: &Name) -> Option<PlayerId> {
        self.garrison_ids().find(|&id| self[id].name == *name)
    }

    pub fn garrison_at(&self, place: Place) -> Option<PlayerId> {
        self.standing_garrisons().find(|(_, group)| group.at == Some(place)).map(|(id, _)| id)
    }

    /// It replaces the one of its name. False if another army's group stands there.
    pub fn post_garrison(&mut self, Garrison { name, at, units }: &Garrison) -> bool {
        let id = self.find_garrison(name).unwrap_or(PlayerId(FIRST + self.garrisons.len()));
        if self.is_occupied(*at, id) {
            return false;
        }
        let mut army = Player::new(name.clone(), *at, 0);
        army.groups.push(Group::new(name.clone(), GroupKind::Line, *at));
        for unit in units {
            let unit = army.with_new_id(unit.clone());
            army.groups[0].units.push(unit);
        }
        match self.find_garrison(name) {
            Some(id) => self[id] = army,
            None => self.garrisons.push(army),
        }
        true
    }
}
