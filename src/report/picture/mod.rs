//! The picture of the planet. It is drawn from a [`Chart`], which holds only what its reader may know.

mod board;
mod layout;
mod legend;
mod png;
mod svg;
#[cfg(test)]
mod tests;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::i18n::{Language, Texts};
use crate::rules::World;
use crate::rules::event::{IntelLevel, PrivateEvent, PublicEvent};
use crate::rules::group::GroupKind;
use crate::rules::map::Place;
use crate::rules::name::Name;
use crate::rules::state::PlayerId;
use crate::stage::{Phase, Played};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chart {
    pub turn: u32,
    /// None for a turn's starting position.
    pub phase: Option<Phase>,
    /// Whose secrets it shows.
    reader: Option<Name>,
    /// By [`PlayerId`], so that each keeps a number and a colour for the whole campaign.
    pub realms: Vec<Realm>,
    /// Each building's id, and whether it is only planned.
    buildings: Vec<(Place, String, bool)>,
    struck: Vec<Place>,
    battles: Vec<Place>,
    findings: Vec<(Place, Finding)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Realm {
    pub name: Name,
    pub out: bool,
    pub income: crate::rules::Points,
    pub land: Vec<Place>,
    citadel: Place,
    groups: Vec<(Name, GroupKind, Place)>,
    routes: Vec<(Vec<Place>, Gait)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Gait {
    Advance,
    Retreat,
    Unseen,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
enum Finding {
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
            let (built, planned) = (game[place].buildings.iter(), game[place].planned.iter());
            built.map(move |id| (place, id.clone(), false)).chain(planned.map(move |id| (place, id.clone(), true)))
        };
        Self {
            turn: played.turn,
            phase: Some(played.phase),
            reader: None,
            realms: (0..game.players.len()).map(PlayerId).map(realm).collect(),
            buildings: world.map.places().flat_map(sites).collect(),
            struck: world.map.places().filter(|&place| game[place].inactive).collect(),
            battles: game.battles.iter().map(|battle| battle.place).collect(),
            findings: Vec::new(),
        }
    }

    /// The same as the position that a turn starts from.
    pub fn at_the_start(self) -> Self {
        Self { phase: None, ..self }
    }

    /// Adds one player's hidden groups, and what they have found.
    pub fn with_secrets_of(mut self, world: World, played: &Played, id: PlayerId) -> Self {
        let (player, chronicle, realm) = (&played.game[id], &played.chronicle, &mut self.realms[id.0]);
        let hidden = player.groups.iter().filter(|group| !group.kind.is_visible());
        realm.groups.extend(hidden.filter_map(|group| Some((group.name.clone(), group.kind, group.at?))));
        for event in chronicle.private.get(&id).into_iter().flatten() {
            if let PrivateEvent::Crept { route, .. } = event {
                realm.routes.push((places(world, route), Gait::Unseen));
            }
        }
        for intel in chronicle.intel.get(&id).into_iter().flatten().filter(|intel| intel.level > IntelLevel::None) {
            let finding = if intel.troops == Some(true) { Finding::Troops } else { Finding::Clear };
            self.findings.extend(world.map.find(&intel.place).map(|place| (place, finding)));
        }
        self.findings.extend(chronicle.sightings.get(&id).into_iter().flatten().map(|one| (one.at, Finding::Sighted)));
        self.findings.dedup();
        Self { reader: Some(player.name.clone()), ..self }
    }

    /// Scouting is done with the moves, and still holds after that turn's battles.
    pub fn remembering(mut self, earlier: Option<Self>) -> Self {
        self.findings.extend(
            earlier.filter(|earlier| earlier.turn == self.turn).into_iter().flat_map(|earlier| earlier.findings),
        );
        self
    }

    pub fn svg(&self, world: World, texts: &Texts, language: Language) -> Result<String> {
        let layout = layout::Layout::of(world.map);
        let mut svg = svg::Svg::default();
        board::draw(&mut svg, self, world, &layout);
        legend::frame(svg, self, world, &layout, texts, language)
    }

    /// Made smaller until it fits in `max_bytes`.
    pub fn png(&self, world: World, texts: &Texts, language: Language, max_bytes: usize) -> Result<Vec<u8>> {
        png::from_svg(&self.svg(world, texts, language)?, max_bytes)
    }
}

fn places(world: World, names: &[String]) -> Vec<Place> {
    names.iter().filter_map(|name| world.map.find(name)).collect()
}

/// A player's colour, and the ink that can be read on it. The first eight stay apart for the colour-blind.
pub fn colours(player: usize) -> (&'static str, &'static str) {
    const LIGHT: &str = "#ffffff";
    const DARK: &str = "#1d1b18";
    const COLOURS: [(&str, &str); 12] = [
        ("#c8481a", LIGHT),
        ("#0068a8", LIGHT),
        ("#00815e", LIGHT),
        ("#7b3294", LIGHT),
        ("#e69f00", DARK),
        ("#56b4e9", DARK),
        ("#e07bb0", DARK),
        ("#33302b", LIGHT),
        ("#8c510a", LIGHT),
        ("#a6c21c", DARK),
        ("#2b2f8f", LIGHT),
        ("#96122f", LIGHT),
    ];
    COLOURS[player % COLOURS.len()]
}
