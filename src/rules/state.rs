//! Everything that changes in a campaign.

use std::collections::BTreeSet;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use std::collections::HashSet;

use super::battle::Battle;
use super::diplomacy::{Diplomacy, Pact};
use super::group::Group;
use super::happening::Happenings;
use super::map::{Map, Place};
use super::name::{Name, fold_lookalikes};
use super::quest::Quest;
use super::ruleset::Ruleset;
use super::unit::{Description, Slot, Tag, Unit, short_id};
use super::{Points, World};

/// Players are never removed, so an id lasts for the campaign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlayerId(pub usize);

/// What an army's links, mail key, dice and records follow. It is made from its first name, and is never another's.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ArmyId(pub Name);

impl ArmyId {
    pub fn key(&self) -> &str {
        self.0.key()
    }
}

/// For labels. Readers are shown [`Game::name_of`].
impl std::fmt::Display for ArmyId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Game {
    pub turn: u32,
    pub land: Vec<Land>,
    pub players: Vec<Player>,
    /// Announced and not yet settled, in map order.
    pub battles: Vec<Battle>,
    pub winner: Option<PlayerId>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub garrisons: Vec<Player>,
    #[serde(default, skip_serializing_if = "Diplomacy::is_unused")]
    pub diplomacy: Diplomacy,
    #[serde(default, skip_serializing_if = "Happenings::is_unused")]
    pub happenings: Happenings,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Land {
    pub owner: Option<PlayerId>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub buildings: BTreeSet<String>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub planned: BTreeSet<String>,
    /// Struck: it gives nothing in the next economy phase.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub inactive: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Player {
    pub name: Name,
    /// None while it is the name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<ArmyId>,
    pub codex: Option<String>,
    pub citadel: Place,
    pub treasury: Points,
    pub groups: Vec<Group>,
    /// The latest description under each name, for recruiting by name alone.
    pub catalogue: Vec<Arc<Description>>,
    pub quest: Quest,
    pub battles_won: u32,
    pub out: bool,
    /// A secret that its units' ids are made with. A scenario has none.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub id_salt: String,
}

impl Index<PlayerId> for Game {
    type Output = Player;

    fn index(&self, id: PlayerId) -> &Player {
        id.garrison().map_or_else(|| &self.players[id.0], |at| &self.garrisons[at])
    }
}

impl IndexMut<PlayerId> for Game {
    fn index_mut(&mut self, id: PlayerId) -> &mut Player {
        id.garrison().map_or_else(|| &mut self.players[id.0], |at| &mut self.garrisons[at])
    }
}

impl Index<Place> for Game {
    type Output = Land;

    fn index(&self, place: Place) -> &Land {
        &self.land[place.0]
    }
}

impl IndexMut<Place> for Game {
    fn index_mut(&mut self, place: Place) -> &mut Land {
        &mut self.land[place.0]
    }
}

impl Game {
    pub fn new(turn: u32, map: &Map) -> Self {
        Self { turn, land: vec![Land::default(); map.size()], ..Self::default() }
    }

    /// In the order of their first names, which is the only order that results may depend on.
    pub fn player_ids(&self) -> Vec<PlayerId> {
        let mut ids: Vec<PlayerId> = (0..self.players.len()).map(PlayerId).collect();
        ids.sort_by_cached_key(|&id| self[id].army_id());
        ids
    }

    /// The players, and then the garrisons.
    pub fn army_ids(&self) -> Vec<PlayerId> {
        self.player_ids().into_iter().chain(self.garrison_ids()).collect()
    }

    pub fn find_player(&self, name: &Name) -> Option<PlayerId> {
        self.players.iter().position(|player| player.name == *name).map(PlayerId)
    }

    pub fn find_army(&self, army: &ArmyId) -> Option<PlayerId> {
        self.players.iter().position(|player| player.army_id() == *army).map(PlayerId)
    }

    /// One that has yet to land is known by its first name.
    pub fn name_of(&self, army: &ArmyId) -> Name {
        self.find_army(army).map_or(&army.0, |id| &self[id].name).clone()
    }

    /// With all left out that one player may not know (section 9). A rival's visible groups are there, but empty.
    pub fn as_known_to(&self, id: PlayerId) -> Self {
        let outline = |group: &Group| Some(Group::new(group.name.clone(), group.kind, group.visible_at()?));
        let known = |other: PlayerId| {
            let player = &self[other];
            if other == id {
                return player.clone();
            }
            let mut groups: Vec<Group> = player.groups.iter().filter_map(outline).collect();
            groups.sort_by(|one, other| one.name.cmp(&other.name));
            Player {
                groups,
                id: player.id.clone(),
                out: player.out,
                ..Player::new(player.name.clone(), player.citadel, 0)
            }
        };
        Self {
            players: (0..self.players.len()).map(PlayerId).map(known).collect(),
            garrisons: self.garrison_ids().map(known).collect(),
            diplomacy: self.diplomacy.as_known_to(id),
            happenings: self.happenings.as_known_in(self.turn),
            land: self.land.clone(),
            battles: self.battles.clone(),
            ..*self
        }
    }

    pub fn owned_by(&self, id: PlayerId) -> impl Iterator<Item = Place> {
        self.land.iter().enumerate().filter(move |(_, land)| land.owner == Some(id)).map(|(at, _)| Place(at))
    }

    pub fn is_enemy_land(&self, place: Place, id: PlayerId) -> bool {
        self[place].owner.is_some_and(|owner| self.are_enemies(owner, id))
    }

    pub fn are_enemies(&self, one: PlayerId, other: PlayerId) -> bool {
        one != other && !self.diplomacy.are_partners(one, other)
    }

    /// The player's own, or an ally's (10.6).
    pub fn is_friendly_land(&self, place: Place, id: PlayerId) -> bool {
        self[place].owner.is_some_and(|owner| owner == id || self.diplomacy.pact(owner, id) == Some(Pact::Alliance))
    }

    /// Friendly, or nobody's.
    pub fn is_open_land(&self, place: Place, id: PlayerId) -> bool {
        self[place].owner.is_none() || self.is_friendly_land(place, id)
    }

    pub fn friendly_land(&self, id: PlayerId) -> impl Iterator<Item = Place> {
        (0..self.land.len()).map(Place).filter(move |&place| self.is_friendly_land(place, id))
    }

    pub fn connected_land(&self, map: &Map, id: PlayerId) -> HashSet<Place> {
        connected_land(map, &self.land, id, &self.diplomacy.allies_of(id), self[id].citadel)
    }

    /// What the player's land pays if the next economy phase finds it as it is.
    pub fn income(&self, world: World, id: PlayerId) -> Points {
        self.owned_by(id).map(|place| self.income_from(world, place)).sum()
    }

    pub fn income_from(&self, world: World, place: Place) -> Points {
        if self[place].inactive { 0 } else { self.yield_at(world, place) }
    }

    /// While it is active. Planned buildings count, since they are finished before the income is paid.
    pub fn yield_at(&self, world: World, place: Place) -> Points {
        let buildings = self[place].buildings.iter().chain(&self[place].planned);
        let extra: Points = buildings.filter_map(|id| world.rules.buildings.get(id)).map(|row| row.income).sum();
        (yield_of(world, place) + extra).saturating_mul((100 + self.percent_on(world, place)) as Points) / 100
    }

    pub fn capture(&mut self, place: Place, id: PlayerId) {
        self[place].owner = Some(id);
        self[place].planned.clear();
    }

    pub fn strike(&mut self, place: Place) {
        self[place].inactive = true;
        self[place].planned.clear();
    }

    /// Whether another player's visible group is there.
    pub fn is_occupied(&self, place: Place, id: PlayerId) -> bool {
        self.rival_places(id).any(|there| there == place)
    }

    /// Where the other players' visible groups are.
    pub fn rival_places(&self, id: PlayerId) -> impl Iterator<Item = Place> {
        let others = (0..self.players.len()).map(PlayerId).chain(self.garrison_ids()).filter(move |&other| other != id);
        others.flat_map(|other| &self[other].groups).filter_map(Group::visible_at)
    }
}

/// Its terrain's alone.
pub fn yield_of(world: World, place: Place) -> Points {
    world.rules.terrains.get(&world.map.territory(place).terrain).map_or(0, |terrain| terrain.income)
}

/// The land that a chain of the player's and their allies' territories joins to their citadel; none while that is lost.
pub fn connected_land(map: &Map, land: &[Land], id: PlayerId, allies: &[PlayerId], citadel: Place) -> HashSet<Place> {
    let mut connected = HashSet::new();
    let mut frontier = Vec::from_iter(Some(citadel).filter(|citadel| land[citadel.0].owner == Some(id)));
    while let Some(place) = frontier.pop() {
        if land[place.0].owner.is_some_and(|owner| owner == id || allies.contains(&owner)) && connected.insert(place) {
            frontier.extend(map.neighbours(place));
        }
    }
    connected
}

/// What an army lacks of rule 1.2.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Essential {
    Hero,
    Hq,
    Troops,
}

impl Player {
    pub fn new(name: Name, citadel: Place, treasury: Points) -> Self {
        Self {
            name,
            id: None,
            codex: None,
            citadel,
            treasury,
            groups: Vec::new(),
            catalogue: Vec::new(),
            quest: Quest::default(),
            battles_won: 0,
            out: false,
            id_salt: String::new(),
        }
    }

    pub fn army_id(&self) -> ArmyId {
        self.id.clone().unwrap_or_else(|| ArmyId(self.name.clone()))
    }

    pub fn units(&self) -> impl Iterator<Item = &Unit> {
        self.groups.iter().flat_map(|group| &group.units)
    }

    pub fn group_index(&self, name: &Name) -> Option<usize> {
        self.groups.iter().position(|group| group.name == *name)
    }

    pub fn group(&self, name: &Name) -> Option<&Group> {
        self.groups.iter().find(|group| group.name == *name)
    }

    pub fn group_mut(&mut self, name: &Name) -> Option<&mut Group> {
        self.groups.iter_mut().find(|group| group.name == *name)
    }

    /// The group's index and the unit's, by the unit's name or else its id.
    pub fn locate(&self, name: &Name) -> Option<(usize, usize)> {
        let search = |wanted: &dyn Fn(&Unit) -> bool| {
            let mut groups = self.groups.iter().enumerate();
            groups.find_map(|(index, group)| Some((index, group.units.iter().position(wanted)?)))
        };
        search(&|unit| unit.name == *name).or_else(|| {
            let id = fold_lookalikes(name.as_str().trim_start_matches('#'));
            search(&|unit| unit.id == id)
        })
    }

    pub fn hero(&self) -> Option<&Unit> {
        self.units().find(|unit| unit.is(Tag::Hero))
    }

    /// Where a group counts as being for orders.
    pub fn station(&self, group: &Group) -> Place {
        group.at.unwrap_or(self.citadel)
    }

    pub fn visible_points_at(&self, place: Place) -> Points {
        self.groups.iter().filter(|group| group.visible_at() == Some(place)).map(Group::points).sum()
    }

    pub fn count(&self, slot: Slot) -> usize {
        self.groups.iter().map(|group| group.count(slot)).sum()
    }

    pub fn lacks(&self, rules: &Ruleset) -> Vec<Essential> {
        let checks = [
            (self.hero().is_none(), Essential::Hero),
            (self.count(Slot::Hq) < rules.army.min_hq, Essential::Hq),
            (self.count(Slot::Troops) < rules.army.min_troops, Essential::Troops),
        ];
        checks.into_iter().filter_map(|(lacking, essential)| lacking.then_some(essential)).collect()
    }

    /// Gives a new unit a name and an id that no other in this army has.
    pub fn with_new_id(&self, mut unit: Unit) -> Unit {
        let base = &unit.description.name;
        let namesakes: HashSet<&Name> =
            self.units().map(|unit| &unit.name).filter(|name| name.key().starts_with(base.key())).collect();
        let mut number = 1;
        while namesakes.contains(&unit.name) {
            number += 1;
            unit.name = Name::new(&format!("{base} {number}"));
        }
        unit.id = self.free_id(&unit.name);
        unit
    }

    fn free_id(&self, unit: &Name) -> String {
        let mut ids = (0..).map(|attempt| short_id(&self.id_salt, &self.army_id().0, unit, attempt));
        ids.find(|id| self.units().all(|other| other.id != *id)).unwrap_or_default()
    }

    /// Gives every unit a new id.
    pub fn salt_ids(&mut self, salt: String) {
        self.id_salt = salt;
        for group in 0..self.groups.len() {
            for unit in 0..self.groups[group].units.len() {
                self.groups[group].units[unit].id = self.free_id(&self.groups[group].units[unit].name);
            }
        }
    }

    /// Remembers a description, and says whether it was new.
    pub fn remember(&mut self, description: &Arc<Description>) -> bool {
        match self.catalogue.iter_mut().find(|known| known.name == description.name) {
            Some(known) if known == description => return false,
            Some(known) => known.clone_from(description),
            None => self.catalogue.push(description.clone()),
        }
        true
    }

    /// Removes the groups that have nothing left but wrecks (1.4), and returns them.
    pub fn drop_spent_groups(&mut self) -> Vec<Group> {
        self.groups.extract_if(.., |group| group.fighters().next().is_none()).collect()
    }
}
