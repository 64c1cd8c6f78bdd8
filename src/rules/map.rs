//! The map is a graph of territories; a hex grid is one way to make it.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use std::collections::HashMap;

use super::name::{closest, fold, fold_lookalikes};

/// A territory. Places compare in map order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Place(pub usize);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Territory {
    pub name: String,
    pub terrain: String,
    /// In map order.
    pub neighbours: Vec<Place>,
    pub spot: Spot,
}

/// Where a territory is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Spot {
    Hex { column: usize, row: usize },
    Point { x: f64, y: f64 },
    Anywhere,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Vec<Territory>", into = "Vec<Territory>")]
pub struct Map {
    territories: Vec<Territory>,
    by_name: HashMap<String, Place>,
}

impl From<Vec<Territory>> for Map {
    fn from(territories: Vec<Territory>) -> Self {
        let names = territories.iter().enumerate();
        let by_name = names.map(|(at, territory)| (fold_lookalikes(&territory.name), Place(at))).collect();
        Self { territories, by_name }
    }
}

impl From<Map> for Vec<Territory> {
    fn from(map: Map) -> Self {
        map.territories
    }
}

pub const UNREACHABLE: u32 = u32::MAX;

impl Map {
    /// Flat-topped hexes; columns B, D, F... sit half a hex lower. `None` is a hole.
    pub fn hexes(rows: &[Vec<Option<String>>]) -> Self {
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        let cells: Vec<((usize, usize), &String)> = (0..width)
            .flat_map(|column| (0..rows.len()).map(move |row| (column, row)))
            .filter_map(|(column, row)| Some(((column, row), rows[row].get(column)?.as_ref()?)))
            .collect();
        let places: HashMap<(usize, usize), Place> =
            cells.iter().enumerate().map(|(at, &(cell, _))| (cell, Place(at))).collect();
        let territory = |&((column, row), terrain): &((usize, usize), &String)| {
            let up = if column % 2 == 0 { -1 } else { 0 };
            let neighbours = [(-1, up), (-1, up + 1), (0, -1), (0, 1), (1, up), (1, up + 1)]
                .into_iter()
                .filter_map(|(across, down)| {
                    places.get(&(column.checked_add_signed(across)?, row.checked_add_signed(down)?))
                })
                .copied()
                .collect();
            let name = format!("{}{}", column_letters(column), row + 1);
            Territory { name, terrain: terrain.clone(), neighbours, spot: Spot::Hex { column, row } }
        };
        cells.iter().map(territory).collect::<Vec<_>>().into()
    }

    pub fn size(&self) -> usize {
        self.territories.len()
    }

    pub fn places(&self) -> impl Iterator<Item = Place> + use<> {
        (0..self.size()).map(Place)
    }

    pub fn territory(&self, place: Place) -> &Territory {
        &self.territories[place.0]
    }

    pub fn name(&self, place: Place) -> String {
        self.territory(place).name.clone()
    }

    pub fn names(&self, places: &[Place]) -> Vec<String> {
        places.iter().map(|&place| self.name(place)).collect()
    }

    pub fn neighbours(&self, place: Place) -> &[Place] {
        &self.territory(place).neighbours
    }

    pub fn find(&self, typed: &str) -> Option<Place> {
        self.by_name.get(&fold_lookalikes(typed)).copied()
    }

    /// A Cyrillic letter is read as the Latin one that it looks like, or else as the one that it sounds like.
    pub fn find_by_sound(&self, typed: &str) -> Option<Place> {
        const BY_SOUND: [(char, char); 10] = [
            ('б', 'b'),
            ('ц', 'c'),
            ('д', 'd'),
            ('ф', 'f'),
            ('г', 'g'),
            ('и', 'i'),
            ('ж', 'j'),
            ('й', 'j'),
            ('л', 'l'),
            ('п', 'p'),
        ];
        let key = fold(typed);
        let latin = |c| BY_SOUND.iter().find(|(russian, _)| *russian == c).map_or(c, |&(_, latin)| latin);
        self.find(typed).or_else(|| self.find(&key.chars().map(latin).collect::<String>()))
    }

    /// Every coordinate is one keystroke from another, so one is suggested only for its letter spelt in Russian.
    pub fn suggest(&self, typed: &str) -> Option<String> {
        let key = fold(typed);
        let spelt = self.find_by_sound(typed).map(|place| self.name(place));
        let named = self.territories.iter().filter(|territory| !matches!(territory.spot, Spot::Hex { .. }));
        let names = named.map(|territory| territory.name.as_str());
        let longer =
            || names.clone().find(|name| key.chars().count() > 2 && fold(name).contains(&key)).map(str::to_owned);
        spelt.or_else(|| closest(typed, names.clone())).or_else(longer)
    }

    /// Steps from the nearest source to every place, going only through places that are `open`.
    pub fn distances_through(
        &self,
        sources: impl IntoIterator<Item = Place>,
        open: impl Fn(Place) -> bool,
    ) -> Vec<u32> {
        self.spread(sources, |place, _| open(place))
    }

    pub fn distances(&self, sources: impl IntoIterator<Item = Place>) -> Vec<u32> {
        self.spread(sources, |_, _| true)
    }

    /// A place beyond `limit` counts as unreachable, and costs nothing to search.
    pub fn distances_within(&self, sources: impl IntoIterator<Item = Place>, limit: u32) -> Vec<u32> {
        self.spread(sources, |_, steps| steps <= limit)
    }

    fn spread(&self, sources: impl IntoIterator<Item = Place>, enters: impl Fn(Place, u32) -> bool) -> Vec<u32> {
        let mut steps = vec![UNREACHABLE; self.size()];
        let mut queue: VecDeque<Place> = sources.into_iter().collect();
        for source in &queue {
            steps[source.0] = 0;
        }
        while let Some(place) = queue.pop_front() {
            let farther = steps[place.0] + 1;
            for &next in self.neighbours(place) {
                if steps[next.0] == UNREACHABLE && enters(next, farther) {
                    steps[next.0] = farther;
                    queue.push_back(next);
                }
            }
        }
        steps
    }

    /// Rings of places at 0, 1, 2... steps, each in map order. The cost is that of the rings taken.
    pub fn rings(&self, centre: Place) -> impl Iterator<Item = Vec<Place>> {
        let mut inner = Vec::new();
        std::iter::successors(Some(vec![centre]), move |ring| {
            let mut outer: Vec<Place> = ring.iter().flat_map(|&place| self.neighbours(place)).copied().collect();
            outer.sort_unstable();
            outer.dedup();
            outer.retain(|place| ring.binary_search(place).is_err() && inner.binary_search(place).is_err());
            inner.clone_from(ring);
            (!outer.is_empty()).then_some(outer)
        })
    }

    /// Up to `most` of the shortest routes, without their start, if they take at most `limit` steps.
    pub fn shortest_routes(&self, from: Place, to: Place, limit: u32, most: usize) -> Vec<Vec<Place>> {
        if self.neighbours(from).contains(&to) {
            return vec![vec![to]];
        }
        let mut rings = Vec::new();
        for (_, ring) in (0..=limit).zip(self.rings(to)) {
            if ring.contains(&from) {
                return self.routes_inwards(from, &rings, most);
            }
            rings.push(ring);
        }
        Vec::new()
    }

    fn routes_inwards(&self, from: Place, rings: &[Vec<Place>], most: usize) -> Vec<Vec<Place>> {
        rings.iter().rev().fold(vec![Vec::new()], |routes, ring| {
            let longer = routes.iter().flat_map(|route: &Vec<Place>| {
                let steps = self.neighbours(route.last().copied().unwrap_or(from)).iter();
                steps.filter(|next| ring.contains(next)).map(move |&next| [route.as_slice(), &[next]].concat())
            });
            longer.take(most).collect()
        })
    }
}

fn column_letters(column: usize) -> String {
    let letter = char::from(b'A' + (column % 26) as u8);
    if column < 26 { letter.into() } else { format!("{}{letter}", column_letters(column / 26 - 1)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grid(columns: usize, rows: usize) -> Map {
        Map::hexes(&vec![vec![Some("field".into()); columns]; rows])
    }

    #[test]
    fn odd_columns_sit_lower() {
        let map = grid(3, 3);
        assert_eq!(map.names(map.neighbours(map.find("в2").unwrap())), ["A2", "A3", "B1", "B3", "C2", "C3"]);
    }

    #[test]
    fn a_column_spelt_in_russian_or_part_of_a_name_is_suggested() {
        assert_eq!([grid(5, 3).suggest("Д2"), grid(5, 3).suggest("D9")], [Some("D2".into()), None]);
        let name = "The Great Ash Wastes".to_owned();
        let only =
            Territory { name: name.clone(), terrain: String::new(), neighbours: Vec::new(), spot: Spot::Anywhere };
        assert_eq!(Map::from(vec![only]).suggest("ash wastes"), Some(name));
    }

    #[test]
    fn columns_go_on_after_z() {
        assert_eq!([0, 25, 26, 27, 701, 702].map(column_letters), ["A", "Z", "AA", "AB", "ZZ", "AAA"]);
    }

    #[test]
    fn every_shortest_route_is_found_in_map_order() {
        let map = grid(3, 3);
        let routes = |limit| map.shortest_routes(map.find("B2").unwrap(), map.find("A1").unwrap(), limit, 9);
        let named: Vec<_> = routes(2).iter().map(|route| map.names(route)).collect();
        assert_eq!(named, [["A2", "A1"], ["B1", "A1"]]);
        assert!(routes(1).is_empty());
    }
}
