//! What a map shows: a chart of what everyone knows, and each player's secrets to lay over it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::rules::World;
use crate::rules::event::{IntelLevel, PrivateEvent, PublicEvent};
use crate::rules::group::GroupKind;
use crate::rules::map::Place;
use crate::rules::name::Name;
use crate::rules::state::{ArmyId, Game, PlayerId};
use crate::stage::{Phase, Played};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chart {
    pub turn: u32,
    /// None for a turn's starting position.
    pub phase: Option<Phase>,
    /// By [`PlayerId`], so that each keeps a number and a colour for the whole campaign.
    pub realms: Vec<Realm>,
    /// Each building's id, and whether it is only planned.
    pub(super) buildings: Vec<(Place, String, bool)>,
    pub(super) struck: Vec<Place>,
    pub(super) battles: Vec<Place>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) garrisons: Vec<(Name, Place)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) closed: Vec<Place>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Realm {
    pub name: Name,
    pub out: bool,
    pub income: crate::rules::Points,
    pub land: Vec<Place>,
    pub(super) citadel: Place,
    pub(super) groups: Vec<(Name, GroupKind, Place)>,
    pub(super) routes: Vec<(Vec<Place>, Gait)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Gait {
    Advance,
    Retreat,
    Unseen,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(super) enum Finding {
    Clear,
    Troops,
    Sighted,
}

impl Chart {
    pub fn public(world: World, played: &Played) -> Self {
        let game = &played.game;
        let realm = |id: PlayerId| {
            let visible =
                game[id].groups.iter().filter_map(|one| Some((one.name.clone(), one.kind, one.visible_at()?)));
            let mut groups: Vec<_> = visible.collect();
            groups.sort_by(|one, other| one.0.cmp(&other.0));
            let route = |event: &PublicEvent| match event {
                PublicEvent::Moved { route, .. } => Some((places(world, route), Gait::Advance)),
                PublicEvent::Returned { route, .. } | PublicEvent::Retreated { route, .. } => {
                    Some((places(world, route), Gait::Retreat))
                }
                PublicEvent::Slipped { place, to: Some(to), .. } => {
                    Some((places(world, &[place.clone(), to.clone()]), Gait::Retreat))
                }
                _ => None,
            };
            Realm {
                name: game[id].name.clone(),
                out: game[id].out,
                income: game.income(world, id),
                land: game.owned_by(id).collect(),
                citadel: game[id].citadel,
                groups,
                routes: played.chronicle.public.get(&id).into_iter().flatten().filter_map(route).collect(),
            }
        };
        let sites = |place: Place| {
            let built = game[place].buildings.iter();
            let planned = game[place].planned.iter();
            built.map(move |id| (place, id.clone(), false)).chain(planned.map(move |id| (place, id.clone(), true)))
        };
        Self {
            turn: played.turn,
            phase: Some(played.phase),
            realms: (0..game.players.len()).map(PlayerId).map(realm).collect(),
            buildings: world.map.places().flat_map(sites).collect(),
            struck: world.map.places().filter(|&place| game[place].inactive).collect(),
            battles: game.battles.iter().map(|battle| battle.place).collect(),
            garrisons: game.standing_garrisons().map(|(id, group)| (group.name.clone(), game[id].citadel)).collect(),
            closed: world.map.places().filter(|&place| game.is_closed(place)).collect(),
        }
    }

    /// A stage's chart, with what the GM has changed in the game since.
    pub fn corrected(&self, world: World, game: &Game) -> Self {
        let now = Self::public(world, &Played::nothing(game.clone(), Phase::Battles));
        let mut chart = Self { turn: self.turn, phase: self.phase, ..now };
        chart.realms.iter_mut().zip(&self.realms).for_each(|(now, then)| now.routes.clone_from(&then.routes));
        chart
    }

    /// The same as the position that a turn starts from.
    pub fn at_the_start(self) -> Self {
        Self { phase: None, ..self }
    }
}

/// One player's hidden groups, and what they have found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Secrets {
    pub(super) reader: Name,
    /// None while it is the name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    army: Option<ArmyId>,
    pub(super) player: PlayerId,
    pub(super) groups: Vec<(Name, GroupKind, Place)>,
    pub(super) routes: Vec<Vec<Place>>,
    pub(super) findings: Vec<(Place, Finding)>,
}

impl Secrets {
    pub fn of(world: World, played: &Played, id: PlayerId) -> Self {
        let chronicle = &played.chronicle;
        let hidden = played.game[id].groups.iter().filter(|group| !group.kind.is_visible());
        let route = |event: &PrivateEvent| match event {
            PrivateEvent::Crept { route, .. } => Some(places(world, route)),
            _ => None,
        };
        let mut findings = Vec::new();
        for intel in chronicle.intel.get(&id).into_iter().flatten().filter(|intel| intel.level > IntelLevel::None) {
            let finding = if intel.troops == Some(true) { Finding::Troops } else { Finding::Clear };
            findings.extend(world.map.find(&intel.place).map(|place| (place, finding)));
        }
        findings.extend(chronicle.sightings.get(&id).into_iter().flatten().map(|one| (one.at, Finding::Sighted)));
        findings.dedup();
        Self {
            reader: played.game[id].name.clone(),
            army: played.game[id].id.clone(),
            player: id,
            groups: hidden.filter_map(|group| Some((group.name.clone(), group.kind, group.at?))).collect(),
            routes: chronicle.private.get(&id).into_iter().flatten().filter_map(route).collect(),
            findings,
        }
    }

    /// Where something was found out.
    pub fn scouted(&self) -> impl Iterator<Item = Place> {
        self.findings.iter().map(|&(place, _)| place)
    }

    /// Scouting is done with the moves, and still holds after that turn's battles.
    pub fn remembering(mut self, earlier: Option<Self>) -> Self {
        self.findings.extend(earlier.into_iter().flat_map(|earlier| earlier.findings));
        self
    }
}

/// All that one reader may know.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub chart: Arc<Chart>,
    pub secrets: Option<Secrets>,
}

impl Picture {
    pub fn public(chart: Chart) -> Self {
        Self { chart: chart.into(), secrets: None }
    }

    pub fn with(&self, secrets: Secrets) -> Self {
        Self { chart: self.chart.clone(), secrets: Some(secrets) }
    }

    /// None if it is everyone's.
    pub fn reader(&self) -> Option<ArmyId> {
        self.secrets.as_ref().map(|secrets| secrets.army.clone().unwrap_or_else(|| ArmyId(secrets.reader.clone())))
    }

    pub fn readers_name(&self) -> Option<&Name> {
        self.secrets.as_ref().map(|secrets| &secrets.reader)
    }
}

fn places(world: World, names: &[String]) -> Vec<Place> {
    names.iter().filter_map(|name| world.map.find(name)).collect()
}
