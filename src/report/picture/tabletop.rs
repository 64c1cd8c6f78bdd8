//! The map of a player's page: the board alone, and over it what their orders and their touches add.

use super::board::{self, shifted};
use super::chart::{Gait, Picture};
use super::layout::Layout;
use super::svg::{INK, SYMBOLS, Svg, escaped, put, shape_of};
use crate::rules::World;
use crate::rules::group::GroupKind;
use crate::rules::map::{Map, Place};
use crate::rules::state::PlayerId;

/// A free-form map is slow to lay out, so this is kept.
pub struct Tabletop(Layout);

#[derive(Default)]
pub struct Marks {
    /// Each with its start.
    pub routes: Vec<(Vec<Place>, GroupKind)>,
    pub strikes: Vec<Place>,
    pub builds: Vec<(Place, String)>,
    pub new_groups: Vec<(Place, GroupKind)>,
    pub in_reach: Vec<Place>,
    pub chosen: Option<Place>,
    /// For the map editor.
    pub holes: Vec<Place>,
}

impl Tabletop {
    pub fn of(map: &Map) -> Self {
        Self(Layout::of(map))
    }

    pub fn size(&self) -> (f64, f64) {
        self.0.size
    }

    /// The inside of an SVG. `backdrop` is where the page finds the GM's picture.
    pub fn board(&self, picture: &Picture, world: World, backdrop: &str) -> String {
        let mut svg = Svg(SYMBOLS.to_owned());
        put!(svg, r#"<g fill="{INK}">"#);
        board::backdrop(&mut svg, &self.0, backdrop);
        board::draw(&mut svg, &picture.chart, world, &self.0, false);
        picture.secrets.iter().for_each(|secrets| board::draw_secrets(&mut svg, &picture.chart, secrets, &self.0));
        svg.0 + "</g>"
    }

    /// A shape to touch on each territory, which carries its name.
    pub fn targets(&self, map: &Map) -> String {
        let mut svg = Svg::default();
        for place in map.places() {
            let name = escaped(&map.code(place)).replace('"', "&quot;");
            svg.symbol(self.0.shape(), self.0.centre(place), 1.0, &format!(r#"data-place="{name}""#));
        }
        svg.0
    }

    pub fn marks(&self, marks: &Marks, PlayerId(player): PlayerId) -> String {
        let layout = &self.0;
        let mut svg = Svg::default();
        for &place in &marks.holes {
            svg.symbol(layout.shape(), layout.centre(place), 1.0, r#"class="hole""#);
        }
        for &place in &marks.in_reach {
            for class in ["in-reach", "in-reach-edge"] {
                svg.symbol(layout.shape(), layout.centre(place), 0.9, &format!(r#"class="{class}""#));
            }
        }
        if let Some(place) = marks.chosen {
            svg.symbol(layout.shape(), layout.centre(place), 0.96, r#"class="chosen""#);
        }
        for (route, kind) in &marks.routes {
            put!(svg, r#"<g class="route">"#);
            board::march(&mut svg, layout, route, if kind.is_visible() { Gait::Advance } else { Gait::Unseen }, player);
            put!(svg, "</g>");
        }
        for &place in &marks.strikes {
            svg.symbol("battle", shifted(layout.centre(place), 22.0, 25.0), 0.85, "");
        }
        for site in marks.builds.chunk_by(|one, next| one.0 == next.0) {
            for (index, (place, id)) in site.iter().enumerate() {
                svg.building(id, shifted(layout.centre(*place), 16.0 - 17.0 * index as f64, 30.0), 0.9, true);
            }
        }
        for &(place, kind) in &marks.new_groups {
            svg.badge(shape_of(kind), player, shifted(layout.centre(place), -20.0, 24.0), 0.6);
        }
        svg.0
    }
}
