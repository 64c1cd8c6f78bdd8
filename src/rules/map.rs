//! The map is a graph of territories; a hex grid is one way to make it.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::name::{closest, fold, fold_lookalikes, stems};
use super::ruleset::Ruleset;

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
    /// What the GM has called it, each from the stage of that number on. An empty one means none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub titles: Vec<(i64, String)>,
    /// Then it has no neighbours (12.1).
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub impassable: bool,
}

impl Territory {
    pub fn new(name: String, terrain: String, spot: Spot) -> Self {
        Self { name, terrain, neighbours: Vec::new(), spot, titles: Vec::new(), impassable: false }
    }

    pub fn title(&self) -> Option<&str> {
        self.titles.last().map(|(_, title)| title.as_str()).filter(|title| !title.is_empty())
    }

    fn full_name(&self) -> String {
        self.title().map_or_else(|| self.name.clone(), |title| format!("{} ({title})", self.name))
    }
}

/// The GM's picture, on which a [`Spot::Point`] is in hundredths of the sides.
#[derive(Clone, Debug, PartialEq)]
pub struct Backdrop {
    pub size: (u32, u32),
    pub jpeg: Arc<[u8]>,
}

/// Where a territory is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Spot {
    Hex { column: usize, row: usize },
    Point { x: f64, y: f64 },
    Anywhere,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<Territory>", into = "Vec<Territory>")]
pub struct Map {
    territories: Vec<Territory>,
    by_name: HashMap<String, Place>,
    /// Of the Russian names. None where two share their stems.
    by_stems: HashMap<Vec<String>, Option<Place>>,
    pub backdrop: Option<Backdrop>,
}

impl From<Vec<Territory>> for Map {
    fn from(territories: Vec<Territory>) -> Self {
        let mut by_name = HashMap::new();
        for (at, territory) in territories.iter().enumerate() {
            by_name.insert(fold_lookalikes(&territory.name), Place(at));
            if let Some(title) = territory.title() {
                by_name.extend([title, &territory.full_name()].map(|name| (fold_lookalikes(name), Place(at))));
            }
        }
        let mut by_stems = HashMap::new();
        for (at, territory) in territories.iter().enumerate() {
            let names = territory.title().into_iter().chain([territory.name.as_str()]);
            for name in names.filter(|name| !name.is_ascii()) {
                by_stems.entry(stems(name)).and_modify(|place| *place = None).or_insert(Some(Place(at)));
            }
        }
        Self { territories, by_name, by_stems, backdrop: None }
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
            Territory { neighbours, ..Territory::new(name, terrain.clone(), Spot::Hex { column, row }) }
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

    /// For readers: with its title, if it has one.
    pub fn name(&self, place: Place) -> String {
        self.territory(place).full_name()
    }

    /// For orders, keys and dice: it never changes.
    pub fn code(&self, place: Place) -> String {
        self.territory(place).name.clone()
    }

    pub fn codes(&self, places: &[Place]) -> Vec<String> {
        places.iter().map(|&place| self.code(place)).collect()
    }

    pub fn edited(&self, edit: impl FnMut(&mut Territory)) -> Self {
        let mut territories = self.territories.clone();
        territories.iter_mut().for_each(edit);
        Self { backdrop: self.backdrop.clone(), ..territories.into() }
    }

    /// Cuts off the territories of impassable terrain, so that no distance is measured through them.
    pub fn with_barriers(&self, rules: &Ruleset) -> Self {
        let is_barrier = |terrain: &str| rules.terrains.get(terrain).is_some_and(|row| row.impassable);
        self.edited(|territory| {
            let impassable = is_barrier(&territory.terrain);
            territory.impassable = impassable;
            territory.neighbours.retain(|&next| !impassable && !is_barrier(&self.territory(next).terrain));
        })
    }

    pub fn passable(&self) -> impl Iterator<Item = Place> {
        self.places().filter(|&place| !self.territory(place).impassable)
    }

    /// With the titles that it had in that stage.
    pub fn as_of(&self, stage: i64) -> Self {
        self.edited(|territory| territory.titles.retain(|(since, _)| *since <= stage))
    }

    /// Whether a game on one is a game on the other.
    pub fn has_the_shape_of(&self, other: &Self) -> bool {
        let [own, other] = [self, other].map(|map| map.territories.iter().map(|one| (&one.name, &one.neighbours)));
        own.eq(other)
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

    /// The same, but a Russian name may be in any case, as in «в Кадмею».
    pub fn find_inflected(&self, typed: &str) -> Option<Place> {
        let may_be_inflected = !self.by_stems.is_empty() && !typed.is_ascii();
        self.find(typed).or_else(|| *self.by_stems.get(&may_be_inflected.then(|| stems(typed))?)?)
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
        let spelt = self.find_by_sound(typed).map(|place| self.code(place));
        let named = self.territories.iter().filter(|territory| !matches!(territory.spot, Spot::Hex { .. }));
        let titles = self.territories.iter().filter_map(Territory::title);
        let names = named.map(|territory| territory.name.as_str()).chain(titles);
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
        let only = Territory::new(name.clone(), String::new(), Spot::Anywhere);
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
