//! Where a retreating group goes (6.6).

use std::cmp::Reverse;
use std::collections::HashSet;

use crate::rules::World;
use crate::rules::group::Group;
use crate::rules::map::{Place, UNREACHABLE};
use crate::rules::state::{Game, PlayerId};

/// Not occupied or closed, and with no battle this turn.
pub type IsFree<'a> = &'a dyn Fn(Place) -> bool;

/// None if the group has nowhere to go.
pub fn line_refuge(
    world: World,
    game: &Game,
    player: PlayerId,
    group: &Group,
    came_from: Option<Place>,
    free: IsFree,
) -> Option<Place> {
    let safe = |&place: &Place| game.is_friendly_land(place, player) && free(place);
    group.fallback.filter(safe).or(came_from.filter(safe)).or_else(|| {
        let from_here = world.map.distances(group.at);
        let from_citadel = world.map.distances([game[player].citadel]);
        game.friendly_land(player).filter(safe).min_by_key(|place| (from_here[place.0], from_citadel[place.0]))
    })
}

/// For a group with no free land of its own: other land of its own that is not `held`, or else neutral land.
pub fn last_refuge(world: World, game: &Game, player: PlayerId, from: Place, held: &HashSet<Place>) -> Option<Place> {
    if world.rules.revision.is_first() {
        return None;
    }
    let from_here = world.map.distances([from]);
    let from_citadel = world.map.distances([game[player].citadel]);
    let is_open = |&place: &Place| {
        place != from && !held.contains(&place) && game.is_open_land(place, player) && !game.is_closed(place)
    };
    let places = world.map.passable().filter(is_open);
    places.min_by_key(|&place| (game[place].owner.is_none(), from_here[place.0], from_citadel[place.0]))
}

/// The steps that a raider takes; none if it has nowhere to go.
pub fn raider_route(
    world: World,
    game: &Game,
    player: PlayerId,
    group: &Group,
    came_from: Option<Place>,
    free: IsFree,
) -> Vec<Place> {
    let from_here = world.map.distances_through(group.at, free);
    let from_citadel = world.map.distances([game[player].citadel]);
    let reachable = game.friendly_land(player).filter(|place| !matches!(from_here[place.0], 0 | UNREACHABLE));
    let Some(home) = reachable.min_by_key(|place| (from_here[place.0], from_citadel[place.0])) else {
        return line_refuge(world, game, player, group, came_from, free).into_iter().collect();
    };
    let to_home = world.map.distances_through([home], free);
    let onward = |&here: &Place| {
        world.map.neighbours(here).iter().copied().min_by_key(|next| to_home[next.0]).filter(|_| here != home)
    };
    std::iter::successors(group.at, onward).skip(1).take(group.speed(world.rules).max(1) as usize).collect()
}

pub fn hiding_place(world: World, game: &Game, player: PlayerId, group: &Group) -> Option<Place> {
    let from_enemy = world.map.distances(game.rival_places(player));
    let from_citadel = world.map.distances([game[player].citadel]);
    let within_reach = world.map.rings(group.at?).skip(1).take(group.speed(world.rules) as usize).flatten();
    within_reach
        .filter(|&place| !game.is_closed(place))
        .min_by_key(|&place| (Reverse(from_enemy[place.0]), from_citadel[place.0], place))
}
