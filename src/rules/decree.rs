//! The GM's changes to the game. Each is checked, and told to whoever may know of it.

use serde::{Deserialize, Serialize};

use super::diplomacy::Diplomacy;
use super::event::{Chronicle, PrivateEvent, PublicEvent};
use super::garrison::Garrison;
use super::group::{Group, GroupKind};
use super::happening::Happening;
use super::map::Place;
use super::name::Name;
use super::quest::{Medal, Quest};
use super::state::{Game, Player, PlayerId};
use super::unit::Unit;
use super::{Points, World, roster};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Decree {
    Treasury {
        player: PlayerId,
        change: TreasuryChange,
    },
    Owner {
        place: Place,
        owner: Option<PlayerId>,
    },
    Building {
        place: Place,
        building: String,
        stands: bool,
    },
    /// Adds a unit, or replaces the one of that name. A new group is made if `kind` is given.
    Unit {
        player: PlayerId,
        group: Name,
        kind: Option<GroupKind>,
        unit: Box<Unit>,
    },
    RemoveUnit {
        player: PlayerId,
        unit: Name,
    },
    /// With no place, the group is removed.
    Group {
        player: PlayerId,
        group: Name,
        place: Option<Place>,
    },
    Citadel {
        player: PlayerId,
        place: Place,
    },
    Quest {
        player: PlayerId,
        quest: Quest,
    },
    Award {
        player: PlayerId,
        medal: Medal,
        bonus: Option<Points>,
    },
    Join {
        army: Box<Player>,
        citadel: Place,
    },
    Retire {
        player: PlayerId,
    },
    Rename {
        player: PlayerId,
        name: Name,
    },
    Diplomacy {
        on: bool,
    },
    /// Adds one, or replaces the one of its name.
    Garrison(Garrison),
    RemoveGarrison {
        name: Name,
    },
    Events(Vec<Happening>),
    /// Cards of the deck, or events that have yet to be announced.
    RemoveEvents(Vec<Happening>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TreasuryChange {
    To(Points),
    By(i64),
}

/// Why a decree cannot stand.
#[derive(Clone, Debug, PartialEq, Serialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Objection {
    Debt { treasury: Points },
    NoSuchPlayer,
    NoSuchGroup { group: Name },
    NoSuchUnit { unit: Name },
    PatrolHasNoPlace { group: Name },
    Occupied { place: String },
    InBattle { number: String },
    AnothersCitadel { place: String, player: Name },
    NameTaken { name: Name },
    AlreadyAwarded { medal: Medal },
    AlreadyWon { player: Name },
    Impassable { place: String },
    NoSuchGarrison { name: Name },
}

impl Decree {
    /// An objection leaves the game as it was.
    pub fn apply(&self, world: World, game: &mut Game, chronicle: &mut Chronicle) -> Result<(), Objection> {
        if self.last_player().is_some_and(|id| id.0 >= game.players.len()) {
            return Err(Objection::NoSuchPlayer);
        }
        if let Some(place) = self.destination().filter(|&place| world.map.territory(place).impassable) {
            return Err(Objection::Impassable { place: world.map.name(place) });
        }
        let mut edit = Edit { world, game, chronicle };
        match self {
            Self::Treasury { player, change } => edit.treasury(*player, *change)?,
            Self::Owner { place, owner } => edit.owner(*place, *owner),
            Self::Building { place, building, stands } => edit.building(*place, building, *stands),
            Self::Unit { player, group, kind, unit } => edit.unit(*player, group, *kind, unit)?,
            Self::RemoveUnit { player, unit } => edit.remove_unit(*player, unit)?,
            Self::Group { player, group, place } => edit.group(*player, group, *place)?,
            Self::Citadel { player, place } => edit.citadel(*player, *place)?,
            Self::Quest { player, quest } => edit.quest(*player, quest),
            Self::Award { player, medal, bonus } => edit.award(*player, *medal, *bonus)?,
            Self::Join { army, citadel } => edit.join(army, *citadel)?,
            Self::Retire { player } => edit.retire(*player)?,
            Self::Rename { player, name } => edit.rename(*player, name)?,
            Self::Diplomacy { on } => edit.diplomacy(*on),
            Self::Garrison(garrison) => edit.garrison(garrison)?,
            Self::RemoveGarrison { name } => edit.remove_garrison(name)?,
            Self::Events(events) => events.iter().for_each(|event| edit.game.happenings.add(event.clone())),
            Self::RemoveEvents(events) => events.iter().for_each(|event| edit.game.happenings.remove(event)),
        }
        Ok(())
    }

    fn destination(&self) -> Option<Place> {
        match *self {
            Self::Owner { place, owner: Some(_) }
            | Self::Building { place, stands: true, .. }
            | Self::Group { place: Some(place), .. }
            | Self::Citadel { place, .. }
            | Self::Join { citadel: place, .. } => Some(place),
            _ => None,
        }
    }

    /// Of the players that it refers to, the one who joined last.
    pub fn last_player(&self) -> Option<PlayerId> {
        match self {
            Self::Treasury { player, .. }
            | Self::Unit { player, .. }
            | Self::RemoveUnit { player, .. }
            | Self::Group { player, .. }
            | Self::Citadel { player, .. }
            | Self::Quest { player, .. }
            | Self::Award { player, .. }
            | Self::Rename { player, .. }
            | Self::Retire { player } => Some(*player),
            Self::Owner { owner, .. } => *owner,
            Self::Events(events) => events.iter().filter_map(Happening::last_player).max(),
            Self::Building { .. }
            | Self::Join { .. }
            | Self::Diplomacy { .. }
            | Self::Garrison(_)
            | Self::RemoveGarrison { .. }
            | Self::RemoveEvents(_) => None,
        }
    }
}

struct Edit<'a> {
    world: World<'a>,
    game: &'a mut Game,
    chronicle: &'a mut Chronicle,
}

impl Edit<'_> {
    fn treasury(&mut self, id: PlayerId, change: TreasuryChange) -> Result<(), Objection> {
        let before = self.game[id].treasury;
        let after = match change {
            TreasuryChange::To(sum) => sum,
            TreasuryChange::By(sum) => before.checked_add_signed(sum).ok_or(Objection::Debt { treasury: before })?,
        };
        self.game[id].treasury = after;
        self.chronicle.tell(id, PrivateEvent::TreasurySet { before, after });
        Ok(())
    }

    fn owner(&mut self, at: Place, owner: Option<PlayerId>) {
        let before = std::mem::replace(&mut self.game[at].owner, owner);
        for (player, gained) in [(before, false), (owner, true)] {
            if let Some(player) = player.filter(|_| before != owner) {
                self.game[player].out &= !gained;
                self.chronicle.announce(player, PublicEvent::OwnerSet { place: self.world.map.name(at), gained });
            }
        }
    }

    fn building(&mut self, at: Place, id: &str, stands: bool) {
        let land = &mut self.game[at];
        land.planned.remove(id);
        land.buildings.remove(id);
        land.buildings.extend(stands.then(|| id.to_owned()));
        let event = PublicEvent::BuildingSet {
            building: self.world.rules.buildings.name_of(id),
            place: self.world.map.name(at),
            stands,
        };
        match land.owner {
            Some(owner) => self.chronicle.announce(owner, event),
            None => self.chronicle.unattributed.push(event),
        }
    }

    fn unit(&mut self, id: PlayerId, name: &Name, kind: Option<GroupKind>, unit: &Unit) -> Result<(), Objection> {
        let old = self.game[id].locate(&unit.name);
        if let Some((index, _)) = old.filter(|&(index, _)| self.game[id].groups[index].name != *name) {
            self.check_at_peace(id, &self.game[id].groups[index].name)?;
        }
        let target = match (self.game[id].group_index(name), kind) {
            (Some(index), _) => index,
            (None, None) => return Err(Objection::NoSuchGroup { group: name.clone() }),
            (None, Some(kind)) => self.new_group(id, name, kind)?,
        };
        let army = &mut self.game[id];
        match old {
            Some((index, position)) => {
                let was = army.groups[index].units.remove(position);
                let units = &mut army.groups[target].units;
                units.insert(
                    if index == target { position } else { units.len() },
                    Unit { id: was.id, name: was.name, ..unit.clone() },
                );
            }
            None => {
                let unit = army.with_new_id(unit.clone());
                army.groups[target].units.push(unit);
            }
        }
        army.remember(&unit.description);
        army.out = false;
        self.chronicle.tell(id, PrivateEvent::UnitSet { unit: unit.name.clone(), removed: false });
        self.drop_spent_groups(id);
        Ok(())
    }

    fn new_group(&mut self, id: PlayerId, name: &Name, kind: GroupKind) -> Result<usize, Objection> {
        let citadel = self.game[id].citadel;
        if kind.is_visible() {
            self.check_open(citadel, id)?;
            self.chronicle
                .announce(id, PublicEvent::Formed { group: name.clone(), kind, place: self.world.map.name(citadel) });
        }
        self.game[id].groups.push(Group::new(name.clone(), kind, citadel));
        Ok(self.game[id].groups.len() - 1)
    }

    fn remove_unit(&mut self, id: PlayerId, name: &Name) -> Result<(), Objection> {
        let (index, position) =
            self.game[id].locate(name).ok_or_else(|| Objection::NoSuchUnit { unit: name.clone() })?;
        let group = &self.game[id].groups[index];
        if group.fighters().count() == 1 {
            self.check_at_peace(id, &group.name)?;
        }
        let unit = self.game[id].groups[index].units.remove(position).name;
        self.chronicle.tell(id, PrivateEvent::UnitSet { unit, removed: true });
        self.drop_spent_groups(id);
        Ok(())
    }

    fn group(&mut self, id: PlayerId, name: &Name, to: Option<Place>) -> Result<(), Objection> {
        let index = self.game[id].group_index(name).ok_or_else(|| Objection::NoSuchGroup { group: name.clone() })?;
        self.check_at_peace(id, name)?;
        let group = self.game[id].groups[index].name.clone();
        let kind = self.game[id].groups[index].kind;
        match to {
            Some(_) if kind == GroupKind::Patrol => return Err(Objection::PatrolHasNoPlace { group }),
            Some(place) => {
                if kind.is_visible() {
                    self.check_open(place, id)?;
                    self.chronicle
                        .announce(id, PublicEvent::Placed { group: group.clone(), place: self.world.map.name(place) });
                }
                self.game[id].groups[index].at = to;
            }
            None => self.game[id].groups[index].units.clear(),
        }
        self.chronicle.tell(id, PrivateEvent::GroupSet { group, place: to.map(|place| self.world.map.name(place)) });
        self.drop_spent_groups(id);
        Ok(())
    }

    fn citadel(&mut self, id: PlayerId, at: Place) -> Result<(), Objection> {
        self.check_no_citadel(at, id)?;
        self.owner(at, Some(id));
        self.game[id].citadel = at;
        self.chronicle.announce(id, PublicEvent::NewCitadel { place: self.world.map.name(at) });
        Ok(())
    }

    /// Medals that were awarded stay so.
    fn quest(&mut self, id: PlayerId, quest: &Quest) {
        for (&medal, goal) in quest {
            let entry = self.game[id].quest.entry(medal).or_default();
            *entry = super::quest::Goal { awarded: entry.awarded, ..goal.clone() };
        }
    }

    fn award(&mut self, id: PlayerId, medal: Medal, bonus: Option<Points>) -> Result<(), Objection> {
        if let Some(winner) = self.game.winner.filter(|_| medal == Medal::Gold) {
            return Err(Objection::AlreadyWon { player: self.game[winner].name.clone() });
        }
        let goal = self.game[id].quest.entry(medal).or_default();
        if std::mem::replace(&mut goal.awarded, true) {
            return Err(Objection::AlreadyAwarded { medal });
        }
        let bonus = bonus.unwrap_or(goal.bonus);
        self.game[id].treasury += bonus;
        self.chronicle.tell(id, PrivateEvent::Awarded { medal, bonus });
        if medal == Medal::Gold {
            self.game.winner = Some(id);
            self.chronicle.announce(id, PublicEvent::Won);
        }
        Ok(())
    }

    fn join(&mut self, army: &Player, citadel: Place) -> Result<(), Objection> {
        let id = PlayerId(self.game.players.len());
        if self.game.find_player(&army.name).or(self.game.find_garrison(&army.name)).is_some() {
            return Err(Objection::NameTaken { name: army.name.clone() });
        }
        self.check_no_citadel(citadel, id)?;
        self.check_open(citadel, id)?;
        let mut army = army.clone();
        roster::station(&mut army, citadel);
        self.game.players.push(army);
        self.chronicle.announce(id, PublicEvent::Joined { citadel: self.world.map.name(citadel) });
        if self.game[citadel].owner.is_some() {
            self.owner(citadel, None);
        }
        self.game.capture(citadel, id);
        Ok(())
    }

    fn rename(&mut self, id: PlayerId, name: &Name) -> Result<(), Objection> {
        if self.game.find_player(name).or(self.game.find_garrison(name)).is_some_and(|other| other != id) {
            return Err(Objection::NameTaken { name: name.clone() });
        }
        let army = &mut self.game[id];
        army.id = Some(army.army_id());
        let was = std::mem::replace(&mut army.name, name.clone());
        self.chronicle.announce(id, PublicEvent::ArmyRenamed { was });
        Ok(())
    }

    /// Turning it off ends every pact.
    fn diplomacy(&mut self, on: bool) {
        self.game.diplomacy = if on { Diplomacy { on, ..self.game.diplomacy.clone() } } else { Diplomacy::default() };
        self.chronicle.news.push(PublicEvent::DiplomacySet { on });
    }

    fn garrison(&mut self, garrison: &Garrison) -> Result<(), Objection> {
        let Garrison { name, at, .. } = garrison;
        let old = self.game.find_garrison(name);
        old.map_or(Ok(()), |id| self.check_at_peace(id, name))?;
        let is_in_place = old.is_some() && self.game.garrison_at(*at) == old;
        let place = self.world.map.name(*at);
        if self.game.find_player(name).is_some() {
            return Err(Objection::NameTaken { name: name.clone() });
        } else if self.game.battles.iter().any(|battle| battle.place == *at) || !self.game.post_garrison(garrison) {
            return Err(Objection::Occupied { place });
        }
        // Its forces are secret, and so is a change to them.
        self.chronicle.news.extend((!is_in_place).then(|| PublicEvent::GarrisonSet { name: name.clone(), place }));
        Ok(())
    }

    fn remove_garrison(&mut self, name: &Name) -> Result<(), Objection> {
        let missing = || Objection::NoSuchGarrison { name: name.clone() };
        let id = self.game.find_garrison(name).ok_or_else(missing)?;
        self.check_at_peace(id, name)?;
        let group = self.game[id].groups.pop().ok_or_else(missing)?;
        let place = self.world.map.name(self.game[id].station(&group));
        self.chronicle.news.push(PublicEvent::GarrisonGone { name: group.name, place });
        Ok(())
    }

    /// The army disbands and its land turns neutral.
    fn retire(&mut self, id: PlayerId) -> Result<(), Objection> {
        if let Some(battle) = self.game.battles.iter().find(|battle| battle.role_of(id).is_some()) {
            return Err(Objection::InBattle { number: battle.number.clone() });
        }
        for land in self.game.land.iter_mut().filter(|land| land.owner == Some(id)) {
            land.owner = None;
            land.planned.clear();
        }
        self.game[id].groups.clear();
        self.game[id].out = true;
        self.chronicle.announce(id, PublicEvent::Retired);
        Ok(())
    }

    fn drop_spent_groups(&mut self, id: PlayerId) {
        for group in self.game[id].drop_spent_groups().into_iter().filter(|group| group.kind.is_visible()) {
            self.chronicle.announce(id, PublicEvent::Dissolved { group: group.name });
        }
    }

    fn check_at_peace(&self, id: PlayerId, group: &Name) -> Result<(), Objection> {
        let battle = self.game.battles.iter().find(|battle| battle.involves(id, group));
        battle.map_or(Ok(()), |battle| Err(Objection::InBattle { number: battle.number.clone() }))
    }

    fn check_open(&self, at: Place, id: PlayerId) -> Result<(), Objection> {
        if let Some(battle) = self.game.battles.iter().find(|battle| battle.place == at) {
            Err(Objection::InBattle { number: battle.number.clone() })
        } else if self.game.is_occupied(at, id) {
            Err(Objection::Occupied { place: self.world.map.name(at) })
        } else {
            Ok(())
        }
    }

    fn check_no_citadel(&self, at: Place, id: PlayerId) -> Result<(), Objection> {
        match self.game[at].owner.filter(|&owner| owner != id && self.game[owner].citadel == at) {
            Some(owner) => Err(Objection::AnothersCitadel {
                place: self.world.map.name(at),
                player: self.game[owner].name.clone(),
            }),
            None => Ok(()),
        }
    }
}
