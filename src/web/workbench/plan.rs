//! A map that is being drawn.

use serde::{Deserialize, Serialize};

use crate::i18n::{Phrase, phrase};
use crate::rules::map::{Map, Place, Spot, Territory};
use crate::rules::ruleset::Ruleset;

/// A page with more is too slow to draw on.
pub const MAX_TERRITORIES: usize = 2500;
/// The terrain of a hex that is not part of the map.
pub const HOLE: &str = "";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// Hexes fill a rectangle, holes and all.
    pub territories: Vec<Territory>,
    pub starts: Vec<String>,
    /// A file beside the campaign's.
    pub picture: Option<String>,
}

impl Plan {
    pub fn of(map: &Map, starts: &[Place], picture: Option<String>) -> Self {
        let starts = starts.iter().map(|&start| map.code(start)).collect();
        let mut plan = Self { territories: map.clone().into(), starts, picture };
        if let Some((columns, rows)) = plan.grid() {
            plan.set_grid(columns, rows, HOLE);
        }
        plan
    }

    /// Its columns and rows. None unless it is of hexes.
    pub fn grid(&self) -> Option<(usize, usize)> {
        let extent = |territory: &Territory| match territory.spot {
            Spot::Hex { column, row } => Some((column + 1, row + 1)),
            _ => None,
        };
        self.territories.iter().filter_map(extent).reduce(|one, other| (one.0.max(other.0), one.1.max(other.1)))
    }

    /// The hexes that there were keep their terrain and titles.
    pub fn set_grid(&mut self, columns: usize, rows: usize, terrain: &str) {
        let old = self.with_holes();
        let keep = |new: &mut Territory| {
            if let Some(old) = old.find(&new.name).map(|place| old.territory(place)) {
                new.terrain.clone_from(&old.terrain);
                new.titles.clone_from(&old.titles);
            }
        };
        self.territories = Map::hexes(&vec![vec![Some(terrain.to_owned()); columns]; rows]).edited(keep).into();
        self.drop_lost_starts();
    }

    pub fn drop_lost_starts(&mut self) {
        let is_land = |name: &String| self.territories.iter().any(|one| one.name == *name && one.terrain != HOLE);
        self.starts = self.starts.iter().filter(|name| is_land(name)).cloned().collect();
    }

    pub fn with_holes(&self) -> Map {
        self.territories.clone().into()
    }

    /// Each row's terrains. Empty unless it is of hexes.
    pub fn rows(&self) -> Vec<Vec<Option<String>>> {
        let (columns, rows) = self.grid().unwrap_or_default();
        let mut cells = vec![vec![None; columns]; rows];
        for territory in self.territories.iter().filter(|one| one.terrain != HOLE) {
            if let Spot::Hex { column, row } = territory.spot {
                cells[row][column] = Some(territory.terrain.clone());
            }
        }
        cells
    }

    /// As it would be played, but for its titles.
    pub fn land(&self, rules: &Ruleset) -> Map {
        if self.grid().is_some() { Map::hexes(&self.rows()) } else { self.with_holes() }.with_barriers(rules)
    }

    pub fn toggle_start(&mut self, Place(at): Place) {
        let name = &self.territories[at].name;
        if self.starts.extract_if(.., |start| start == name).count() == 0 {
            self.starts.push(name.clone());
        }
        self.drop_lost_starts();
    }

    pub fn toggle_road(&mut self, one: Place, other: Place) {
        for (here, there) in [(one, other), (other, one)] {
            let neighbours = &mut self.territories[here.0].neighbours;
            match neighbours.binary_search(&there) {
                Ok(at) => drop(neighbours.remove(at)),
                Err(at) => neighbours.insert(at, there),
            }
        }
    }

    /// It gets the first free name from A1, A2 and so on, and a road to each territory with no other in between.
    pub fn add(&mut self, x: f64, y: f64, terrain: &str) -> Result<Place, Phrase> {
        let map = self.with_holes();
        let mut names = ('A'..='Z').flat_map(|letter| (1..=9).map(move |number| format!("{letter}{number}")));
        let name = names.find(|name| map.find(name).is_none());
        let name = name.ok_or_else(|| phrase!("editor.too_many", limit = map.size()))?;
        let point = |place: Place| match map.territory(place).spot {
            Spot::Point { x, y } => (x, y),
            _ => (0.0, 0.0),
        };
        let is_between = |middle: (f64, f64), end: (f64, f64)| {
            (x - middle.0) * (end.0 - middle.0) + (y - middle.1) * (end.1 - middle.1) < 0.0
        };
        let new = Place(map.size());
        let spot = Spot::Point { x, y };
        self.territories.push(Territory::new(name, terrain.to_owned(), spot));
        for other in map.places().filter(|&end| !map.places().any(|middle| is_between(point(middle), point(end)))) {
            self.toggle_road(new, other);
        }
        Ok(new)
    }

    pub fn remove(&mut self, gone: Place) {
        self.territories.remove(gone.0);
        for territory in &mut self.territories {
            territory.neighbours.retain(|&place| place != gone);
            territory.neighbours.iter_mut().filter(|place| **place > gone).for_each(|place| place.0 -= 1);
        }
        self.drop_lost_starts();
    }
}
