//! Makes a hex map with fair starts, from the built-in terrains.

use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::fairness::{self, NEAR};
use super::ruleset;
use crate::i18n::{Phrase, phrase};
use crate::rules::World;
use crate::rules::map::{Map, Place, Spot};
use crate::rules::ruleset::Ruleset;
use crate::rules::state::yield_of;

/// Those that the pages offer.
pub const PLAYERS: std::ops::RangeInclusive<usize> = 2..=16;
const HEXES_A_PLAYER: usize = 38;
/// What lies one and two steps from every citadel, in a random order.
const HOMELAND: [&[&str]; NEAR as usize] = [
    &["field", "field", "field", "field", "forest", "hills"],
    &["city", "metal", "field", "field", "field", "field", "forest", "forest", "forest", "hills", "hills", "mountains"],
];
const WILDS: [&str; 7] = ["field", "field", "forest", "forest", "hills", "mountains", "mountains"];
/// The land between the homelands is moved up and down this ladder until the starts are even.
const LADDER: [&str; 5] = ["forest", "hills", "metal", "city", "large-city"];
const EVEN: f64 = 0.96;

const ARMY: &str = r#"
[[player.group]]
name = "Vanguard"
kind = "line"
units = ['Commander hq 100 pts hero', '"First Squad" troops 10 models 200 pts', '"Second Squad" troops 10 models 200 pts']
"#;

struct Planet {
    rows: Vec<Vec<Option<String>>>,
    citadels: Vec<Place>,
}

/// A campaign file, which keeps the heading of `starter`.
pub fn campaign(starter: &str, players: usize, seed: u64, with_armies: bool) -> Result<String, Phrase> {
    let planet = Planet::draw(players, seed)?;
    let rows = super::map::rows_as_text(&planet.rows);
    let heading = starter.split("map = ").next().unwrap_or_default();
    let citadels = planet.map().names(&planet.citadels);
    let mut file =
        format!("{heading}map = \"\"\"\n{rows}\"\"\"\n\n# The fair starts, which are offered to those who join.\n");
    file += &format!("starts = {citadels:?}\n");
    for (number, citadel) in (1..).zip(citadels).filter(|_| with_armies) {
        file += &format!(
            "\n[[player]]\nname = \"Player {number}\"\n# account_id = 0\n# email = \"player{number}@example.org\"\n"
        );
        file += &format!("citadel = \"{citadel}\"\n{ARMY}");
    }
    Ok(file)
}

/// With its starts.
pub fn map(players: usize, seed: u64) -> Result<(Map, Vec<Place>), Phrase> {
    Planet::draw(players, seed).map(|planet| (planet.map(), planet.citadels))
}

impl Planet {
    fn draw(players: usize, seed: u64) -> Result<Self, Phrase> {
        let rules = ruleset::load(None)?;
        let mut random = StdRng::seed_from_u64(seed);
        (0..200).find_map(|_| Self::attempt(&rules, players, &mut random)).ok_or_else(|| phrase!("fairness.none_found"))
    }

    fn map(&self) -> Map {
        Map::hexes(&self.rows)
    }

    fn paint(&mut self, grid: &Map, place: Place, terrain: &str) {
        if let Spot::Hex { column, row } = grid.territory(place).spot {
            self.rows[row][column] = Some(terrain.to_owned());
        }
    }

    fn attempt(rules: &Ruleset, players: usize, random: &mut StdRng) -> Option<Self> {
        let area = HEXES_A_PLAYER * players + 16 + random.random_range(0..24);
        let width = (area as f64 * random.random_range(1.1..1.5)).sqrt() as usize;
        let mut planet = Self { rows: vec![vec![Some("field".into()); width]; area / width], citadels: Vec::new() };
        let grid = planet.map();
        planet.citadels = spread_out(&grid, players, random)?;
        let steps: Vec<Vec<u32>> = planet.citadels.iter().map(|&citadel| grid.distances([citadel])).collect();
        // Each of these spreads its terrain round it, which gives woods and ranges and not confetti.
        let seeds: Vec<Place> = grid.places().filter(|_| random.random_ratio(2, 5)).collect();
        for &seed in &seeds {
            let terrain = WILDS.choose(random)?;
            grid.neighbours(seed).iter().take(3).chain([&seed]).for_each(|&place| planet.paint(&grid, place, terrain));
        }
        let home = grid.distances(planet.citadels.iter().copied());
        let wilds: Vec<Place> = grid.places().filter(|place| home[place.0] > NEAR).collect();
        for (&place, terrain) in wilds.sample(random, players * 3).zip(["city", "metal", "metal"].iter().cycle()) {
            planet.paint(&grid, place, terrain);
        }
        for citadel in planet.citadels.clone() {
            planet.paint(&grid, citadel, "large-city");
            for (mut ring, terrains) in grid.rings(citadel).skip(1).zip(HOMELAND) {
                ring.shuffle(random);
                ring.into_iter().zip(terrains).for_each(|(place, terrain)| planet.paint(&grid, place, terrain));
            }
        }
        let nearest =
            |place: Place| (0..players).filter(|&player| steps[player][place.0] == home[place.0]).collect::<Vec<_>>();
        // A capital lies on a border, where it has to be fought for.
        let mut borders = wilds.clone();
        let mut served = Vec::new();
        borders.sort_by_key(|&place| std::cmp::Reverse((grid.neighbours(place).len(), nearest(place).len())));
        for place in borders.into_iter().filter(|&place| nearest(place).len() > 1) {
            if nearest(place).iter().all(|player| !served.contains(player)) {
                served.extend(nearest(place));
                planet.paint(&grid, place, "capital");
            }
        }
        for round in 0..40 * players {
            let map = planet.map();
            let world = World { rules, map: &map };
            let worth: Vec<f64> =
                fairness::measure(world, &planet.citadels, &steps).iter().map(|start| start.own).collect();
            let mut ranked: Vec<usize> = (0..players).collect();
            ranked.sort_by(|&one, &other| worth[one].total_cmp(&worth[other]));
            if worth[ranked[0]] >= worth[ranked[players - 1]] * EVEN {
                let starts: Vec<_> = planet.citadels.iter().map(|&citadel| (String::new(), citadel)).collect();
                return fairness::faults(world, &starts).is_empty().then_some(planet);
            }
            let (player, raising) = if round % 2 == 0 { (ranked[0], true) } else { (ranked[players - 1], false) };
            let place = *wilds
                .iter()
                .copied()
                .filter(|&place| nearest(place) == [player])
                .collect::<Vec<_>>()
                .choose(random)?;
            let pays =
                |id: &str| rules.terrains.get(id).map_or(0, |terrain| terrain.income).cmp(&yield_of(world, place));
            let rung = if raising {
                LADDER.iter().find(|id| pays(id).is_gt())
            } else {
                LADDER.iter().rfind(|id| pays(id).is_lt())
            };
            rung.into_iter().for_each(|terrain| planet.paint(&grid, place, terrain));
        }
        None
    }
}

/// Moves each citadel, again and again, to the middle of the land that is nearest to it.
fn spread_out(grid: &Map, players: usize, random: &mut StdRng) -> Option<Vec<Place>> {
    let from_edge = grid.distances(grid.places().filter(|&place| grid.neighbours(place).len() < 6));
    let inland: Vec<Place> = grid.places().filter(|place| from_edge[place.0] >= NEAR).collect();
    let position = |place: Place| match grid.territory(place).spot {
        Spot::Hex { column, row } => (column as f64 * 0.866, row as f64 + (column % 2) as f64 / 2.0),
        _ => (0.0, 0.0),
    };
    let gap = |one: (f64, f64), other: (f64, f64)| ((one.0 - other.0).hypot(one.1 - other.1) * 1000.0) as u32;
    let mut middles: Vec<(f64, f64)> = inland.sample(random, players).map(|&place| position(place)).collect();
    for _ in 0..40 {
        let mut sums = vec![(0.0, 0.0, 0.0); middles.len()];
        for at in grid.places().map(position) {
            let sum = &mut sums[(0..middles.len()).min_by_key(|&index| gap(middles[index], at))?];
            *sum = (sum.0 + at.0, sum.1 + at.1, sum.2 + 1.0);
        }
        middles =
            sums.iter().map(|&(x, y, count): &(f64, f64, f64)| (x / count.max(1.0), y / count.max(1.0))).collect();
    }
    let mut citadels: Vec<Place> = Vec::new();
    for middle in middles {
        let taken = grid.distances(citadels.iter().copied());
        let free = inland.iter().filter(|place| taken[place.0] > 2 * NEAR);
        citadels.push(*free.min_by_key(|&&place| gap(position(place), middle))?);
    }
    citadels.sort();
    (citadels.len() == players).then_some(citadels)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::campaign::{CampaignFile, starter};
    use crate::files::source::Source;

    fn faults_of(file: &str) -> (usize, Vec<String>) {
        let source = Source::new("campaign.toml", file);
        let rules = ruleset::load(None).unwrap();
        let setup = source.parse::<CampaignFile>().unwrap().build(&source, &rules).unwrap();
        let starts: Vec<_> =
            setup.game.players.iter().map(|player| (player.name.to_string(), player.citadel)).collect();
        (
            starts.len(),
            fairness::faults(World { rules: &rules, map: &setup.map }, &starts).iter().map(Phrase::to_string).collect(),
        )
    }

    #[test]
    fn generated_maps_and_the_starter_are_fair() {
        let starter = starter(crate::i18n::Language::ENGLISH);
        assert_eq!(faults_of(&starter), (4, vec![]));
        for players in [2, 3, 4, 5, 7, 8, 12] {
            assert_eq!(faults_of(&campaign(&starter, players, players as u64, true).unwrap()), (players, vec![]));
        }
    }

    #[test]
    fn an_unfair_or_broken_map_is_reported() {
        let two = "\n[[player]]\nname = 'Rich'\ncitadel = 'A1'\n[[player]]\nname = 'Poor'\ncitadel = 'F1'";
        let faults = |map: &str| faults_of(&format!("map = '{map}'{two}")).1;
        assert!(faults("city capital field field field city")[0].ends_with("pays 850 for Rich, but 300 for Poor"));
        assert!(faults("city field - field field city")[0].contains("in pieces"));
    }
}
