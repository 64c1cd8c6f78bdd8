//! Whether a map gives each start the same chance.

use crate::i18n::{Phrase, phrase};
use crate::rules::World;
use crate::rules::map::{Map, Place, UNREACHABLE};
use crate::rules::state::yield_of;

/// The worst start must have at least this share of the best one's income.
const FAIR_SHARE: f64 = 0.8;
/// Land this near is taken in the first turns.
pub const NEAR: u32 = 2;
const FAIR_DIFFERENCE_IN_STEPS: u32 = 2;

#[derive(serde::Serialize)]
pub struct Start {
    /// The income of the land that is nearer to it than to any other start; a tie is shared.
    pub own: f64,
    near: f64,
    steps_to_rival: u32,
}

/// `steps` holds each citadel's distance to every place.
pub fn measure(world: World, citadels: &[Place], steps: &[Vec<u32>]) -> Vec<Start> {
    let start = |steps: &Vec<u32>| {
        let rivals = citadels.iter().map(|rival| steps[rival.0]).filter(|&steps| steps > 0);
        Start { own: 0.0, near: 0.0, steps_to_rival: rivals.min().unwrap_or(0) }
    };
    let mut starts: Vec<Start> = steps.iter().map(start).collect();
    for place in world.map.passable() {
        let income = yield_of(world, place) as f64;
        let least = steps.iter().map(|steps| steps[place.0]).min();
        let sharers = steps.iter().filter(|steps| Some(steps[place.0]) == least).count() as f64;
        for (start, steps) in starts.iter_mut().zip(steps) {
            start.own += if Some(steps[place.0]) == least { income / sharers } else { 0.0 };
            start.near += if steps[place.0] <= NEAR { income } else { 0.0 };
        }
    }
    starts
}

pub fn is_in_one_piece(map: &Map) -> Result<(), Phrase> {
    let Some(first) = map.passable().next() else { return Ok(()) };
    let reach = map.distances([first]);
    let cut_off = map.passable().find(|place| reach[place.0] == UNREACHABLE);
    cut_off.map_or(Ok(()), |place| Err(phrase!("fairness.in_pieces", one = map.name(place), other = map.name(first))))
}

/// Each start is a name and a citadel.
pub fn faults(world: World, starts: &[(String, Place)]) -> Vec<Phrase> {
    let map = world.map;
    let citadels = starts.iter().map(|&(_, citadel)| citadel).collect::<Vec<_>>();
    if let Err(fault) = is_in_one_piece(map) {
        return vec![fault];
    }
    let measured =
        measure(world, &citadels, &citadels.iter().map(|&citadel| map.distances([citadel])).collect::<Vec<_>>());
    let extremes = |figure: fn(&Start) -> f64| {
        let all = || starts.iter().zip(&measured).map(|((name, _), start)| (name, figure(start)));
        all().min_by(|one, other| one.1.total_cmp(&other.1)).zip(all().max_by(|one, other| one.1.total_cmp(&other.1)))
    };
    let poor = |steps: Option<u32>, figure| {
        let ((worst, least), (best, most)) =
            extremes(figure).filter(|((_, least), (_, most))| *least < most * FAIR_SHARE)?;
        Some(phrase!("fairness.poor", steps, best, most = most.round() as u64, worst, least = least.round() as u64))
    };
    let crowded = extremes(|start| start.steps_to_rival.into())
        .filter(|((_, least), (_, most))| most - least > FAIR_DIFFERENCE_IN_STEPS.into())
        .map(|((worst, least), (best, most))| {
            phrase!("fairness.crowded", worst, least = least as u32, best, clear = most as u32 - 1)
        });
    let near = poor(Some(NEAR), |start| start.near);
    [poor(None, |start| start.own), near, crowded].into_iter().flatten().collect()
}
