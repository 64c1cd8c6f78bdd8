//! Draws the territories, and what stands and moves on them.

use std::collections::{BTreeMap, BTreeSet};

use super::chart::{Chart, Finding, Gait, Secrets};
use super::layout::{Layout, Point, RADIUS, distance, towards};
use super::svg::{INK, PAPER, Svg, channels, colours, put, shape_of};
use crate::rules::World;
use crate::rules::map::Place;
use crate::rules::ruleset::Ruleset;

/// More groups than this on one territory are left to the legend.
const MAX_TOKENS: usize = 3;
const BORDER: &str = "#857c68";

pub fn shifted(at: Point, across: f64, down: f64) -> Point {
    (at.0 + across, at.1 + down)
}

pub fn terrain_colour<'a>(rules: &'a Ruleset, id: &str) -> &'a str {
    rules.terrains.get(id).and_then(|terrain| terrain.colour.as_deref()).unwrap_or("#e2ddd0")
}

/// The GM's picture, if there is one, paled a little so that what stands on it can be read.
pub fn backdrop(svg: &mut Svg, layout: &Layout, address: &str) {
    if layout.is_on_a_picture {
        let size = format!(r#"width="{:.1}" height="{:.1}""#, layout.size.0, layout.size.1);
        put!(
            svg,
            r#"<image href="{address}" {size} preserveAspectRatio="none"/><rect {size} fill="{PAPER}" opacity=".15"/>"#
        );
    }
}

/// A sketch has no names, emblems or owners' badges, for a picture in which they would be too small to make out.
pub fn draw(svg: &mut Svg, chart: &Chart, world: World, layout: &Layout, is_sketch: bool) {
    let mut owners = vec![None; world.map.size()];
    let mut tokens: BTreeMap<Place, Vec<(usize, &str)>> = BTreeMap::new();
    for (player, realm) in chart.realms.iter().enumerate() {
        realm.land.iter().for_each(|place| owners[place.0] = Some(player));
        realm.groups.iter().for_each(|(_, kind, at)| tokens.entry(*at).or_default().push((player, shape_of(*kind))));
    }
    let routes = chart.realms.iter().flat_map(|realm| &realm.routes);
    let crossed: BTreeSet<&Place> = routes.flat_map(|(route, _)| route).chain(&chart.struck).collect();
    ground(svg, chart, world, layout, &owners);
    for place in world.map.places().filter(|_| !is_sketch) {
        let at = layout.centre(place);
        let terrain = &world.map.territory(place).terrain;
        let (down, scale) = if tokens.contains_key(&place) || chart.garrisons.iter().any(|(_, at)| *at == place) {
            (30.0, 0.55)
        } else {
            (10.0, 1.0)
        };
        svg.emblem("terrain", terrain, shifted(at, 0.0, down), scale, "");
    }
    for (player, realm) in chart.realms.iter().enumerate() {
        for (route, gait) in &realm.routes {
            march(svg, layout, route, *gait, player);
        }
    }
    for place in world.map.places().filter(|_| !is_sketch) {
        label(svg, world, layout, place, crossed.contains(&place));
        if let Some(player) = owners[place.0] {
            let (shape, scale) =
                if chart.realms[player].citadel == place { ("citadel", 0.68) } else { ("owner", 0.66) };
            svg.badge(shape, player, shifted(layout.centre(place), -31.0, 0.0), scale);
        }
    }
    for site in chart.buildings.chunk_by(|one, other| one.0 == other.0) {
        for (index, (place, id, planned)) in site.iter().enumerate() {
            let down = (index as f64 - (site.len() - 1) as f64 / 2.0) * 17.0;
            svg.building(id, shifted(layout.centre(*place), 32.0 - down.abs() * 0.4, down), 0.9, *planned);
        }
    }
    for (&place, here) in &tokens {
        let count = here.len().min(MAX_TOKENS);
        for (index, &(player, shape)) in here.iter().take(count).enumerate() {
            let (across, down) =
                [[(0.0, 2.0); 3], [(-9.0, 0.0), (15.0, 0.0), (0.0, 0.0)], [(-9.0, -4.0), (14.0, -4.0), (-2.0, 18.0)]]
                    [count - 1][index];
            svg.badge(shape, player, shifted(layout.centre(place), across, down), [0.95, 0.7, 0.64][count - 1]);
        }
    }
    for &(_, place) in &chart.garrisons {
        svg.symbol("garrison", shifted(layout.centre(place), 0.0, 2.0), 0.95, "");
    }
    for &place in &chart.closed {
        svg.symbol("closed", shifted(layout.centre(place), -24.0, -22.0), 0.8, "");
    }
    titles(svg, world, layout);
    for &place in &chart.battles {
        svg.symbol("battle", shifted(layout.centre(place), 22.0, 25.0), 0.85, "");
    }
}

pub fn draw_secrets(svg: &mut Svg, chart: &Chart, secrets: &Secrets, layout: &Layout) {
    let player = secrets.player.0;
    secrets.routes.iter().for_each(|route| march(svg, layout, route, Gait::Unseen, player));
    let in_sight: BTreeSet<Place> = chart.realms.iter().flat_map(|realm| &realm.groups).map(|group| group.2).collect();
    let mut hidden: BTreeMap<Place, Vec<&str>> = BTreeMap::new();
    secrets.groups.iter().for_each(|(_, kind, at)| hidden.entry(*at).or_default().push(shape_of(*kind)));
    for (place, shapes) in hidden {
        // The middle may be taken by groups that everyone sees.
        let (down, scale) = if in_sight.contains(&place) { (27.0, 0.64) } else { (6.0, 0.8) };
        let count = shapes.len().min(MAX_TOKENS);
        for (index, shape) in shapes.into_iter().take(count).enumerate() {
            let across = (index as f64 - (count - 1) as f64 / 2.0) * 18.0;
            svg.badge(shape, player, shifted(layout.centre(place), across, down), scale);
        }
    }
    for (place, finding) in &secrets.findings {
        let (across, down) = if *finding == Finding::Sighted { (29.0, -23.0) } else { (-22.0, 26.0) };
        svg.symbol(&finding.to_string(), shifted(layout.centre(*place), across, down), 0.85, "");
    }
}

pub fn march(svg: &mut Svg, layout: &Layout, route: &[Place], gait: Gait, player: usize) {
    let points: Vec<Point> = route.iter().map(|&place| layout.centre(place)).collect();
    // One that runs straight up or down is set beside the labels, or they would hide its head.
    let aside = if points.windows(2).all(|leg| (leg[0].0 - leg[1].0).abs() < 1.0) { 22.0 } else { 0.0 };
    arrow(svg, &points.iter().map(|&at| shifted(at, aside, 0.0)).collect::<Vec<_>>(), gait, colours(player).0);
}

fn ground(svg: &mut Svg, chart: &Chart, world: World, layout: &Layout, owners: &[Option<usize>]) {
    let shape = layout.shape();
    let road: &[_] = if layout.is_on_a_picture { &[(INK, 7), (PAPER, 4)] } else { &[("#b9b09b", 5)] };
    for here in world.map.places().filter(|_| !layout.is_hexes) {
        for &there in world.map.neighbours(here).iter().filter(|&&there| there > here) {
            let (x, y) = layout.centre(here);
            let (to_x, to_y) = layout.centre(there);
            for (colour, width) in road {
                put!(svg, r#"<path d="M{x:.1} {y:.1} {to_x:.1} {to_y:.1}" stroke="{colour}" stroke-width="{width}"/>"#);
            }
        }
    }
    for place in world.map.places() {
        let terrain = terrain_colour(world.rules, &world.map.territory(place).terrain);
        let owner = owners[place.0];
        let owner = owner.map(|player| colours(player).0);
        let fill = owner.map_or(terrain.to_owned(), |owner| tinted(terrain, owner));
        let ring = match owner {
            _ if layout.is_hexes => format!(r#"stroke="{BORDER}" stroke-width="1.4""#),
            Some(colour) => format!(r#"stroke="{colour}" stroke-width="5""#),
            None => format!(r#"stroke="{BORDER}" stroke-width="2""#),
        };
        svg.symbol(shape, layout.centre(place), 1.0, &format!(r#"fill="{fill}" {ring}"#));
    }
    for &place in &chart.struck {
        svg.symbol(shape, layout.centre(place), 0.97, r#"fill="url(#hatching)""#);
    }
    for (player, realm) in chart.realms.iter().enumerate().filter(|_| layout.is_hexes) {
        let colour = colours(player).0;
        let mut border = String::new();
        for &place in &realm.land {
            let own = world.map.neighbours(place).iter().filter(|next| owners[next.0] == Some(player));
            border += &frontier(layout.centre(place), &own.map(|&next| layout.centre(next)).collect::<Vec<_>>());
        }
        if !border.is_empty() {
            put!(svg, r#"<path d="{border}" fill="none" stroke="{colour}" stroke-width="5" stroke-linecap="round"/>"#);
        }
    }
}

/// Mixed here, since a second, see-through layer would take as long to draw as the first.
fn tinted(ground: &str, tint: &str) -> String {
    let [ground, tint] = [ground, tint].map(channels);
    let [red, green, blue] = [0, 1, 2].map(|at| (u32::from(ground[at]) * 86 + u32::from(tint[at]) * 14) / 100);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// The sides of a hex that face none of its owner's, set a little inside so that two realms' borders both show.
fn frontier(centre: Point, own: &[Point]) -> String {
    const INSET: f64 = 3.0;
    let point = |from: Point, degrees: f64, length: f64| {
        shifted(from, length * degrees.to_radians().cos(), length * degrees.to_radians().sin())
    };
    let is_open =
        |facing: f64| own.iter().all(|&next| distance(next, point(centre, facing, RADIUS * 1.73)) > RADIUS / 2.0);
    let side = |facing: f64| {
        let end = |turn: f64| {
            // Where the border goes on into the next hex, the two ends meet on the side that those hexes share.
            let inwards = if is_open(facing + turn * 2.0) { facing + turn } else { facing - turn };
            point(point(centre, facing + turn, RADIUS), inwards + 180.0, INSET)
        };
        let from = end(-30.0);
        let to = end(30.0);
        format!("M{:.1} {:.1} {:.1} {:.1}", from.0, from.1, to.0, to.1)
    };
    (0..6).map(|index| f64::from(index) * 60.0 + 30.0).filter(|&facing| is_open(facing)).map(side).collect()
}

/// A label that something runs under gets a light edge.
fn label(svg: &mut Svg, world: World, layout: &Layout, place: Place, crossed: bool) {
    let territory = world.map.territory(place);
    let name = &territory.name;
    let edge = if crossed || !layout.is_hexes || territory.title().is_some() {
        r#" stroke-width="3.5" paint-order="stroke""#
    } else {
        r#" stroke-width="0""#
    };
    let lines = wrapped(name);
    let longest = lines.iter().map(|line| line.chars().count()).max().unwrap_or(1);
    let size = (250.0 / longest as f64).clamp(9.0, if layout.is_on_a_picture { 25.0 } else { 18.0 }).round();
    for (above, line) in lines.iter().rev().enumerate() {
        let at = shifted(layout.centre(place), 0.0, -21.0 - above as f64 * size);
        svg.text(at, size, &format!(r#"text-anchor="middle" stroke="{PAPER}"{edge}"#), line);
    }
}

/// At the foot of each territory that has one. They are drawn last, since they may be wider than it.
fn titles(svg: &mut Svg, world: World, layout: &Layout) {
    let style =
        format!(r#"text-anchor="middle" font-weight="bold" stroke="{PAPER}" stroke-width="4" paint-order="stroke""#);
    // The room for a line, and the largest type.
    let (width, largest) = if layout.is_on_a_picture { (280.0, 25.0) } else { (190.0, 15.0) };
    let foot = if layout.is_hexes { RADIUS - 14.0 } else { RADIUS + largest - 1.0 };
    for place in world.map.places() {
        let lines = world.map.territory(place).title().map(wrapped).unwrap_or_default();
        let longest = lines.iter().map(|line| line.chars().count()).max().unwrap_or(1);
        let size = (width / longest as f64).clamp(9.0, largest).round();
        for (below, line) in lines.iter().enumerate() {
            svg.text(shifted(layout.centre(place), 0.0, foot + below as f64 * size), size, &style, line);
        }
    }
}

/// A long name is broken at the space nearest to its middle.
fn wrapped(name: &str) -> Vec<&str> {
    let spaces = name.match_indices(' ').map(|(at, _)| at).filter(|_| name.chars().count() > 14);
    spaces
        .min_by_key(|at| at.abs_diff(name.len() / 2))
        .map_or_else(|| vec![name], |at| vec![&name[..at], &name[at + 1..]])
}

pub fn arrow(svg: &mut Svg, route: &[Point], gait: Gait, colour: &str) {
    let [first, second, ..] = *route else { return };
    let before = route[route.len() - 2];
    let last = route[route.len() - 1];
    let tip = towards(last, before, 18.0);
    let neck = towards(last, before, 34.0);
    let points =
        [towards(first, second, 8.0)].into_iter().chain(route[1..route.len() - 1].iter().copied()).chain([neck]);
    let line: String = points.map(|(x, y)| format!(" {x:.1} {y:.1}")).collect();
    let across = (tip.1 - neck.1) * 0.6;
    let down = (neck.0 - tip.0) * 0.6;
    let head: String = [tip, shifted(neck, across, down), shifted(neck, -across, -down)]
        .map(|(x, y)| format!(" {x:.1} {y:.1}"))
        .concat();
    let dashes = match gait {
        Gait::Advance => "none",
        Gait::Retreat => "7 9",
        Gait::Unseen => "0.1 9",
    };
    put!(svg, r#"<g stroke-linejoin="round" stroke-linecap="round" fill="none">"#);
    for (paint, width) in [("#fff", 8), (colour, 5)] {
        put!(svg, r#"<path d="M{line}" stroke="{paint}" stroke-width="{width}" stroke-dasharray="{dashes}"/>"#);
    }
    put!(svg, r##"<path d="M{head}Z" fill="{colour}" stroke="#fff" stroke-width="3" paint-order="stroke"/></g>"##);
}

pub fn hatched(svg: &mut Svg, at: Point) {
    svg.symbol("hex", at, 0.4, &format!(r#"fill="none" stroke="{INK}" stroke-width="3""#));
    let (x, y) = at;
    put!(svg, r#"<circle cx="{x:.1}" cy="{y:.1}" r="16" fill="url(#hatching)"/>"#);
}
