//! A starting army (1.1, 1.2). Its lines are judged as orders given at an empty citadel.

use serde::Serialize;

use super::World;
use super::economy::{Common, Plan, Planner};
use super::map::{Map, Place};
use super::name::Name;
use super::order::Order;
use super::ruleset::{Bilingual, Ruleset, Term};
use super::state::{Essential, Game, Player, PlayerId};

/// What is wrong with a roster as a whole.
#[derive(Clone, Debug, PartialEq, Serialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Gap {
    NoCodex { codices: Vec<String> },
    Lacks { essential: Essential },
    NoFreeUpgrade { hero: Name, choices: Vec<Bilingual> },
}

/// The army stands on no real map until [`station`] gives it a citadel.
pub fn muster(
    rules: &Ruleset,
    name: Name,
    codex: Option<String>,
    id_salt: String,
    orders: &[&Order],
) -> (Plan, Vec<Gap>) {
    let map = Map::hexes(&[vec![Some(String::new())]]);
    let id = PlayerId(0);
    let citadel = Place(0);
    let mut game = Game::new(1, &map);
    game[citadel].owner = Some(id);
    let common = Common::of(World { rules, map: &map }, &game);
    let army = Player { codex, id_salt, ..Player::new(name, citadel, rules.army.starting_points) };
    let mut planner = Planner::new(&common, id, army, Vec::new());
    planner.free_upgrade = true;
    let plan = planner.run(0, 0, orders);
    let mut gaps: Vec<Gap> = plan.army.lacks(rules).into_iter().map(|essential| Gap::Lacks { essential }).collect();
    if plan.army.codex.is_none() && !rules.codices.is_empty() {
        gaps.insert(0, Gap::NoCodex { codices: rules.codices.clone() });
    }
    if let Some(hero) = plan.army.hero().filter(|hero| hero.upgrades.is_empty()) {
        let choices = rules.upgrades.iter().filter(|row| row.class == hero.class()).map(Term::name).collect();
        gaps.push(Gap::NoFreeUpgrade { hero: hero.name.clone(), choices });
    }
    (plan, gaps)
}

pub fn station(army: &mut Player, citadel: Place) {
    army.citadel = citadel;
    for group in &mut army.groups {
        group.at = group.at.and(Some(citadel));
    }
}
