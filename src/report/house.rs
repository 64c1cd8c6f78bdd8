//! The house rules as the GM sees them, with the garrisons' forces and the events to come.

use serde::Serialize;

use super::affairs::Affairs;
use crate::orders::plain;
use crate::rules::happening::{Happening, Notice};
use crate::rules::name::Name;
use crate::rules::ruleset::Bilingual;
use crate::rules::state::Game;
use crate::rules::{Points, World};

#[derive(Serialize)]
pub struct HouseView {
    #[serde(flatten)]
    affairs: Affairs,
    forces: Vec<Force>,
    coming: Vec<Notice>,
}

#[derive(Serialize)]
struct Force {
    name: Name,
    at: String,
    points: Points,
    /// Each as it could be typed.
    units: Vec<Bilingual>,
}

impl HouseView {
    pub fn of<'a>(world: World, game: &Game, coming: impl Iterator<Item = &'a Happening>) -> Self {
        let forces = game.standing_garrisons().map(|(id, group)| Force {
            name: group.name.clone(),
            at: world.map.code(game[id].citadel),
            points: group.points(),
            units: group.units.iter().map(|unit| plain::write_unit(world, unit)).collect(),
        });
        Self {
            affairs: Affairs::of(world, game),
            forces: forces.collect(),
            coming: coming.map(|event| event.notice(world, game)).collect(),
        }
    }
}
