//! Where each territory is drawn.

use crate::rules::map::{Map, Place, Spot, UNREACHABLE};

/// From a territory's middle to a corner.
pub const RADIUS: f64 = 48.0;
const HALF_HEIGHT: f64 = RADIUS * 0.866_025_403_784_438_6;
/// Between the middles of two free-form territories, which leaves room for a name and a road.
const SPACING: f64 = RADIUS * 3.0;
/// Beyond this, territories with no position of their own are set in rows.
const MAX_ARRANGED: usize = 300;
/// The least and the most that a picture's longer side is drawn at. At the least, names can be read on a phone.
const PICTURE_SIDE: (f64, f64) = (RADIUS * 16.0, RADIUS * 70.0);

pub type Point = (f64, f64);

pub struct Layout {
    centres: Vec<Point>,
    pub is_hexes: bool,
    pub is_on_a_picture: bool,
    pub size: Point,
}

pub fn distance(one: Point, other: Point) -> f64 {
    (one.0 - other.0).hypot(one.1 - other.1)
}

/// The point that lies `length` along the way.
pub fn towards(from: Point, to: Point, length: f64) -> Point {
    let share = length / distance(from, to).max(1e-6);
    (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share)
}

impl Layout {
    pub fn of(map: &Map) -> Self {
        if let Some(backdrop) = &map.backdrop {
            return Self::on_a_picture(map, backdrop.size);
        }
        let spots = || map.places().map(|place| map.territory(place).spot);
        let given = spots().map(|spot| match spot {
            Spot::Hex { column, row } => {
                Some((column as f64 * RADIUS * 1.5, (2 * row + column % 2) as f64 * HALF_HEIGHT))
            }
            Spot::Point { x, y } => Some((x, y)),
            Spot::Anywhere => None,
        });
        let is_hexes = spots().all(|spot| matches!(spot, Spot::Hex { .. }));
        let mut centres = given.collect::<Option<Vec<Point>>>().unwrap_or_else(|| arrange(map));
        let scale = if is_hexes { 1.0 } else { SPACING / usual_gap(map, &centres) };
        let margin = if is_hexes { (RADIUS, HALF_HEIGHT) } else { (RADIUS * 1.6, RADIUS * 1.4) };
        let least = centres.iter().fold((f64::MAX, f64::MAX), |least, at| (least.0.min(at.0), least.1.min(at.1)));
        for at in &mut centres {
            *at = ((at.0 - least.0) * scale + margin.0, (at.1 - least.1) * scale + margin.1);
        }
        let most = centres.iter().fold((0.0, 0.0), |most: Point, at| (most.0.max(at.0), most.1.max(at.1)));
        Self { centres, is_hexes, is_on_a_picture: false, size: (most.0 + margin.0, most.1 + margin.1) }
    }

    /// The picture is drawn as large as it takes for the nearest territories to stand apart.
    fn on_a_picture(map: &Map, (width, height): (u32, u32)) -> Self {
        let longest = f64::from(width.max(height));
        let sides = (f64::from(width) / longest, f64::from(height) / longest);
        let centre = |place| match map.territory(place).spot {
            Spot::Point { x, y } => (x / 100.0 * sides.0, y / 100.0 * sides.1),
            _ => (0.0, 0.0),
        };
        let centres: Vec<Point> = map.places().map(centre).collect();
        let scale = (SPACING / usual_gap(map, &centres)).clamp(PICTURE_SIDE.0, PICTURE_SIDE.1);
        let scaled = |(x, y): Point| (x * scale, y * scale);
        Self {
            centres: centres.into_iter().map(scaled).collect(),
            is_hexes: false,
            is_on_a_picture: true,
            size: scaled(sides),
        }
    }

    /// The symbol that a territory is drawn with.
    pub fn shape(&self) -> &'static str {
        if self.is_hexes { "hex" } else { "disc" }
    }

    pub fn centre(&self, place: Place) -> Point {
        self.centres[place.0]
    }
}

/// The shortest road, unless it is far shorter than the others.
fn usual_gap(map: &Map, centres: &[Point]) -> f64 {
    let roads = map.places().flat_map(|here| map.neighbours(here).iter().map(move |there| (here.0, there.0)));
    let mut gaps: Vec<f64> = roads.map(|(here, there)| distance(centres[here], centres[there])).collect();
    gaps.retain(|&gap| gap > 1e-3);
    gaps.sort_by(f64::total_cmp);
    gaps.first().map_or(SPACING, |&shortest| shortest.max(gaps[gaps.len() / 2] / 2.0))
}

/// Pulls each pair of territories towards a distance that matches the steps between them.
fn arrange(map: &Map) -> Vec<Point> {
    let count = map.size();
    if count > MAX_ARRANGED {
        return (0..count).map(|at| ((at % count.isqrt()) as f64, (at / count.isqrt()) as f64)).collect();
    }
    let steps: Vec<Vec<u32>> = map.places().map(|place| map.distances([place])).collect();
    let apart = f64::from(steps.iter().flatten().filter(|&&steps| steps != UNREACHABLE).max().unwrap_or(&0) + 1);
    let spiral =
        |at: usize| ((at as f64).sqrt() * (at as f64 * 2.4).cos(), (at as f64).sqrt() * (at as f64 * 2.4).sin());
    let mut centres: Vec<Point> = (0..count).map(spiral).collect();
    for round in 0..40 {
        let boldness = apart * apart * (0.05 / (apart * apart)).powf(f64::from(round) / 39.0);
        for (one, other) in (0..count).flat_map(|one| (0..one).map(move |other| (one, other))) {
            let wanted = f64::from(steps[one][other]).min(apart);
            let pull =
                (distance(centres[one], centres[other]) - wanted) / 2.0 * (boldness / (wanted * wanted)).min(1.0);
            (centres[one], centres[other]) =
                (towards(centres[one], centres[other], pull), towards(centres[other], centres[one], pull));
        }
    }
    centres
}
