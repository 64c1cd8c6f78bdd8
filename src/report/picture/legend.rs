//! The legend under the board, which explains only what this picture shows.

use std::collections::BTreeSet;

use super::board;
use super::chart::{Chart, Finding, Gait, Secrets};
use super::layout::Point;
use super::svg::{Svg, put, shape_of};
use crate::i18n::{Language, Phrase, Texts, phrase};
use crate::rules::World;
use crate::rules::group::GroupKind;
use crate::rules::ruleset::Bilingual;

/// The page is this wide whatever the map, so that the legend can be read wherever the picture fits.
pub const WIDTH: f64 = 940.0;
pub const MARGIN: f64 = 24.0;
pub const TYPE: f64 = 22.0;
pub const GREY: &str = "#6a6458";
const ROW: f64 = 42.0;
/// With more players than this, their groups are not listed.
const MAX_DETAILED: usize = 12;

/// Gives a picture its words.
#[derive(Clone, Copy)]
pub struct Captions<'a> {
    pub texts: &'a Texts,
    pub language: Language,
}

impl Captions<'_> {
    pub(super) fn word(self, phrase: Phrase) -> String {
        self.texts.word(self.language, &phrase)
    }

    fn term(self, name: Bilingual) -> String {
        self.word(phrase!("map.term", name))
    }
}

/// Sets items from left to right, and wraps.
struct Flow {
    svg: Svg,
    at: Point,
    indent: f64,
}

/// Near enough for DejaVu Sans.
pub fn width_of(text: &str) -> f64 {
    let letter = |c: char| match c {
        ' ' | 'i' | 'l' | 'j' | 't' | 'f' | 'r' | '.' | ',' | ':' | '\'' => 0.36,
        'm' | 'w' | 'M' | 'W' | 'ж' | 'ш' | 'щ' | 'ю' | 'ф' | 'Ж' | 'Ш' | 'Щ' | 'Ю' => 0.96,
        _ if c.is_lowercase() || c.is_ascii_digit() => 0.63,
        _ => 0.75,
    };
    text.chars().map(letter).sum::<f64>() * TYPE
}

impl Flow {
    fn item(&mut self, text: &str, bold: bool, icon: impl FnOnce(&mut Svg, Point)) {
        let natural = width_of(text) * if bold { 1.14 } else { 1.0 };
        let width = natural.min(WIDTH - 2.0 * MARGIN - 90.0);
        if self.at.0 + 46.0 + width > WIDTH - MARGIN {
            self.at = (MARGIN + self.indent, self.at.1 + ROW);
        }
        icon(&mut self.svg, (self.at.0 + 19.0, self.at.1));
        let style = if bold { r#"font-weight="bold""# } else { "" };
        self.svg.text((self.at.0 + 46.0, self.at.1 + 8.0), (TYPE * width / natural.max(1.0)).floor(), style, text);
        self.at.0 += 46.0 + width + 22.0;
    }

    fn new_line(&mut self) {
        self.at = (MARGIN, self.at.1 + if self.at.0 > MARGIN { ROW } else { 0.0 });
    }

    fn grey_symbol(&mut self, text: &str, symbol: &str) {
        self.item(text, false, |svg, at| svg.symbol(symbol, at, 0.8, &format!(r#"fill="{GREY}""#)));
    }

    fn kinds(&mut self, shown: Vec<GroupKind>, captions: Captions) {
        for kind in [GroupKind::Line, GroupKind::Raider, GroupKind::Stealth, GroupKind::Patrol] {
            if shown.contains(&kind) {
                self.grey_symbol(&captions.word(Phrase::of("group_kind", &kind)), shape_of(kind));
            }
        }
    }

    fn arrow(&mut self, text: &str, gait: Gait) {
        self.item(text, false, |svg, (x, y)| board::arrow(svg, &[(x - 28.0, y), (x + 40.0, y)], gait, GREY));
    }

    fn end(mut self) -> (Svg, f64) {
        self.new_line();
        (self.svg, (self.at.1 - 8.0).round())
    }

    fn rule(&mut self) {
        self.new_line();
        let y = self.at.1 - 12.0;
        put!(self.svg, r##"<path d="M{MARGIN} {y:.1}H{}" stroke="#d8d0bc" stroke-width="2"/>"##, WIDTH - MARGIN);
        self.at.1 += 20.0;
    }
}

/// Returns the legend, and how far down the page it reaches.
pub fn public(chart: &Chart, world: World, captions: Captions, top: f64) -> (Svg, f64) {
    let mut flow = Flow { svg: Svg::default(), at: (MARGIN, top + ROW), indent: 44.0 };
    players(&mut flow, chart, world);
    flow.indent = 0.0;
    flow.rule();
    key(&mut flow, chart, world, captions);
    flow.end()
}

/// It goes on below the public one.
pub fn secret(secrets: &Secrets, world: World, captions: Captions, top: f64) -> (Svg, f64) {
    let mut flow = Flow { svg: Svg::default(), at: (MARGIN, top + 8.0), indent: 0.0 };
    if !(secrets.groups.is_empty() && secrets.routes.is_empty() && secrets.findings.is_empty()) {
        flow.rule();
    }
    for (name, kind, place) in &secrets.groups {
        let text = format!("{name} · {}", world.map.code(*place));
        flow.item(&text, false, |svg, at| svg.badge(shape_of(*kind), secrets.player.0, at, 0.8));
    }
    flow.kinds(secrets.groups.iter().map(|group| group.1).collect(), captions);
    if !secrets.routes.is_empty() {
        flow.arrow(&captions.word(phrase!("map.unseen")), Gait::Unseen);
    }
    for finding in [Finding::Clear, Finding::Troops, Finding::Sighted] {
        if secrets.findings.iter().any(|found| found.1 == finding) {
            let text = captions.word(Phrase::of("map", &finding));
            flow.item(&text, false, |svg, at| svg.symbol(&finding.to_string(), at, 1.1, ""));
        }
    }
    flow.end()
}

fn players(flow: &mut Flow, chart: &Chart, world: World) {
    let detailed = chart.realms.len() <= MAX_DETAILED;
    for (player, realm) in chart.realms.iter().enumerate().filter(|(_, realm)| !realm.out) {
        if detailed {
            flow.new_line();
        }
        flow.item(realm.name.as_str(), detailed, |svg, at| svg.badge("owner", player, at, 1.1));
        for (name, kind, place) in realm.groups.iter().filter(|_| detailed) {
            let text = format!("{name} · {}", world.map.code(*place));
            flow.item(&text, false, |svg, at| svg.badge(shape_of(*kind), player, at, 0.8));
        }
    }
    if !chart.garrisons.is_empty() {
        flow.new_line();
    }
    for (name, place) in &chart.garrisons {
        let text = format!("{name} · {}", world.map.code(*place));
        flow.item(&text, false, |svg, at| svg.symbol("garrison", at, 0.8, ""));
    }
}

fn key(flow: &mut Flow, chart: &Chart, world: World, captions: Captions) {
    let rules = world.rules;
    let used: BTreeSet<&str> = world.map.places().map(|place| world.map.territory(place).terrain.as_str()).collect();
    for terrain in rules.terrains.iter().filter(|terrain| used.contains(terrain.id.as_str())) {
        let name = captions.term(rules.terrains.name_of(&terrain.id));
        let text = match terrain.impassable {
            true => captions.word(phrase!("map.impassable", name)),
            false => format!("{name} +{}", terrain.income),
        };
        flow.item(&text, false, |svg, at| {
            svg.symbol("hex", at, 0.44, &format!(r#"fill="{}""#, board::terrain_colour(rules, &terrain.id)));
            svg.emblem("terrain", &terrain.id, at, 0.68, "");
        });
    }
    flow.rule();
    flow.grey_symbol(&captions.word(phrase!("map.citadel")), "citadel");
    flow.kinds(chart.realms.iter().flat_map(|realm| &realm.groups).map(|group| group.1).collect(), captions);
    for id in chart.buildings.iter().map(|(_, id, _)| id).collect::<BTreeSet<_>>() {
        flow.item(&captions.term(rules.buildings.name_of(id)), false, |svg, at| svg.building(id, at, 1.3, false));
    }
    if let Some((_, id, _)) = chart.buildings.iter().find(|(.., planned)| *planned) {
        flow.item(&captions.word(phrase!("map.planned")), false, |svg, at| svg.building(id, at, 1.3, true));
    }
    for gait in [Gait::Advance, Gait::Retreat] {
        if chart.realms.iter().flat_map(|realm| &realm.routes).any(|route| route.1 == gait) {
            flow.arrow(&captions.word(Phrase::of("map", &gait)), gait);
        }
    }
    if !chart.battles.is_empty() {
        flow.item(&captions.word(phrase!("map.battle")), false, |svg, at| svg.symbol("battle", at, 1.0, ""));
    }
    if !chart.closed.is_empty() {
        flow.item(&captions.word(phrase!("map.closed")), false, |svg, at| svg.symbol("closed", at, 1.0, ""));
    }
    if !chart.struck.is_empty() {
        flow.item(&captions.word(phrase!("map.struck")), false, board::hatched);
    }
}
