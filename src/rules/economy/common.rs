//! What everyone knows as the economy phase begins.

use std::collections::BTreeMap;
use std::collections::{HashMap, HashSet};

use crate::rules::group::Group;
use crate::rules::map::Place;
use crate::rules::name::Name;
use crate::rules::state::{Game, Land, PlayerId};
use crate::rules::{Points, World};

pub struct Common<'a> {
    pub world: World<'a>,
    /// With last turn's planned buildings finished.
    pub land: Vec<Land>,
    holdings: BTreeMap<PlayerId, Vec<Place>>,
    occupants: HashMap<Place, Vec<PlayerId>>,
    /// Where a battle was carried over.
    pub(super) frozen_land: HashSet<Place>,
    incomes: BTreeMap<PlayerId, Points>,
    pub(super) closed: HashSet<Place>,
    /// Those who are still in the game.
    pub(super) players: Vec<(PlayerId, Name)>,
    pub(super) citadels: Vec<Place>,
}

impl<'a> Common<'a> {
    pub fn of(world: World<'a>, game: &Game) -> Self {
        let mut land = game.land.clone();
        let mut holdings: BTreeMap<PlayerId, Vec<Place>> = BTreeMap::new();
        let mut incomes: BTreeMap<PlayerId, Points> = BTreeMap::new();
        for (place, land) in world.map.places().zip(&mut land) {
            land.buildings.append(&mut land.planned);
            if let Some(owner) = land.owner {
                holdings.entry(owner).or_default().push(place);
                *incomes.entry(owner).or_default() += game.income_from(world, place);
            }
        }
        let mut occupants: HashMap<Place, Vec<PlayerId>> = HashMap::new();
        for id in game.army_ids() {
            for place in game[id].groups.iter().filter_map(Group::visible_at) {
                occupants.entry(place).or_default().push(id);
            }
        }
        let playing = game.player_ids().into_iter().filter(|&id| !game[id].out);
        Self {
            world,
            land,
            holdings,
            occupants,
            frozen_land: game.battles.iter().map(|battle| battle.place).collect(),
            incomes,
            closed: game.happenings.acting_in(game.turn).flat_map(|happening| happening.close.clone()).collect(),
            players: playing.map(|id| (id, game[id].name.clone())).collect(),
            citadels: game.players.iter().map(|player| player.citadel).collect(),
        }
    }

    /// In map order.
    pub fn holdings(&self, id: PlayerId) -> &[Place] {
        self.holdings.get(&id).map_or(&[], Vec::as_slice)
    }

    pub fn income(&self, id: PlayerId) -> Points {
        self.incomes.get(&id).copied().unwrap_or(0)
    }

    pub(super) fn has_garrison(&self, place: Place) -> bool {
        self.occupants.get(&place).is_some_and(|armies| armies.iter().any(|id| id.is_garrison()))
    }

    pub(super) fn is_occupied(&self, place: Place, id: PlayerId) -> bool {
        self.occupants.get(&place).is_some_and(|players| players.iter().any(|&other| other != id))
    }
}
