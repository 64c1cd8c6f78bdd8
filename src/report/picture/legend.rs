//! Sets the board between its title and its legend, which explains only what this picture shows.

use std::collections::BTreeSet;

use anyhow::Result;
use serde_json::json;

use super::layout::{Layout, Point};
use super::svg::{INK, PAPER, SYMBOLS, Svg, escaped, put, shape_of};
use super::{Chart, Finding, Gait, board};
use crate::i18n::{Language, Texts};
use crate::rules::World;
use crate::rules::group::GroupKind;
use crate::rules::ruleset::Bilingual;

/// The page is this wide whatever the map, so that the legend can be read wherever the picture fits.
const WIDTH: f64 = 940.0;
const MARGIN: f64 = 24.0;
const BOARD_TOP: f64 = 104.0;
const TYPE: f64 = 22.0;
const ROW: f64 = 42.0;
/// With more players than this, their groups are not listed.
const MAX_DETAILED: usize = 12;

/// Sets items from left to right, and wraps.
struct Flow {
    svg: Svg,
    at: Point,
    indent: f64,
}

/// Near enough for DejaVu Sans.
fn width_of(text: &str) -> f64 {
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

    fn rule(&mut self) {
        self.new_line();
        let y = self.at.1 - 12.0;
        put!(self.svg, r##"<path d="M{MARGIN} {y:.1}H{}" stroke="#d8d0bc" stroke-width="2"/>"##, WIDTH - MARGIN);
        self.at.1 += 20.0;
    }
}

pub fn frame(
    board: Svg,
    chart: &Chart,
    world: World,
    layout: &Layout,
    texts: &Texts,
    language: Language,
) -> Result<String> {
    let scale = ((WIDTH - 2.0 * MARGIN) / layout.size.0).min(2.0 * WIDTH / layout.size.1).min(1.5);
    let mut flow = Flow { svg: Svg::default(), at: (MARGIN, BOARD_TOP + layout.size.1 * scale + 42.0), indent: 44.0 };
    players(&mut flow, chart, world);
    flow.indent = 0.0;
    flow.rule();
    key(&mut flow, chart, world, texts, language)?;
    flow.new_line();
    let facts = json!({ "turn": chart.turn, "phase": chart.phase, "reader": chart.reader });
    let [title, caption] = ["map.title", "map.caption"].map(|phrase| texts.render(language, phrase, &facts));
    let (title, caption, height) = (title?.plain(), caption?.plain(), (flow.at.1 - 8.0).round());
    let (mut page, left) = (Svg::default(), (WIDTH - layout.size.0 * scale) / 2.0);
    // A large map is given more pixels, so that its labels can be read by zooming in.
    let [shown_width, shown_height] = [WIDTH, height].map(|length| (length / scale.min(1.0)).round());
    put!(
        page,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{shown_width}" height="{shown_height}" viewBox="0 0 {WIDTH} {height}" font-family="'DejaVu Sans', Verdana, sans-serif" fill="{INK}"><title>{}</title>{SYMBOLS}<rect width="{WIDTH}" height="{height}" fill="{PAPER}"/>"#,
        escaped(&format!("{title}. {caption}"))
    );
    let fitted =
        |text: &str, size: f64| size.min(TYPE * (WIDTH - 2.0 * MARGIN) / (width_of(text) * 1.14).max(1.0)).floor();
    page.text((MARGIN, 50.0), fitted(&title, 32.0), r#"font-weight="bold""#, &title);
    let tone = if chart.reader.is_some() { r##"fill="#a4161a""## } else { r##"fill="#6a6458""## };
    page.text((MARGIN, 84.0), fitted(&caption, TYPE), tone, &caption);
    put!(
        page,
        r#"<g transform="translate({left:.1} {BOARD_TOP}) scale({scale:.4})">{}</g>{}</svg>"#,
        board.0,
        flow.svg.0
    );
    Ok(page.0)
}

fn players(flow: &mut Flow, chart: &Chart, world: World) {
    let detailed = chart.realms.len() <= MAX_DETAILED;
    for (player, realm) in chart.realms.iter().enumerate().filter(|(_, realm)| !realm.out) {
        if detailed {
            flow.new_line();
        }
        flow.item(realm.name.as_str(), detailed, |svg, at| svg.badge("owner", player, at, 1.1));
        for (name, kind, place) in realm.groups.iter().filter(|_| detailed) {
            let text = format!("{name} · {}", world.map.name(*place));
            flow.item(&text, false, |svg, at| svg.badge(shape_of(*kind), player, at, 0.8));
        }
    }
}

fn key(flow: &mut Flow, chart: &Chart, world: World, texts: &Texts, language: Language) -> Result<()> {
    const GREY: &str = "#6a6458";
    let (rules, grey) = (world.rules, format!(r#"fill="{GREY}""#));
    let local = |name: Bilingual| texts.word(language, &crate::i18n::phrase!("map.term", name));
    let word = |key: &str| anyhow::Ok(texts.say(language, "map", &key)?.plain());
    let used: BTreeSet<&str> = world.map.places().map(|place| world.map.territory(place).terrain.as_str()).collect();
    for terrain in rules.terrains.iter().filter(|terrain| used.contains(terrain.id.as_str())) {
        flow.item(&format!("{} +{}", local(rules.terrains.name_of(&terrain.id)), terrain.income), false, |svg, at| {
            svg.symbol("hex", at, 0.44, &format!(r#"fill="{}""#, board::terrain_colour(rules, &terrain.id)));
            svg.emblem("terrain", &terrain.id, at, 0.68, "");
        });
    }
    flow.rule();
    flow.item(&word("citadel")?, false, |svg, at| svg.symbol("citadel", at, 0.8, &grey));
    for kind in [GroupKind::Line, GroupKind::Raider, GroupKind::Stealth, GroupKind::Patrol] {
        if chart.realms.iter().flat_map(|realm| &realm.groups).any(|group| group.1 == kind) {
            let name = texts.say(language, "group_kind", &kind)?.plain();
            flow.item(&name, false, |svg, at| svg.symbol(shape_of(kind), at, 0.8, &grey));
        }
    }
    for id in chart.buildings.iter().map(|(_, id, _)| id).collect::<BTreeSet<_>>() {
        flow.item(&local(rules.buildings.name_of(id)), false, |svg, at| svg.building(id, at, 1.3, false));
    }
    if let Some((_, id, _)) = chart.buildings.iter().find(|(.., planned)| *planned) {
        flow.item(&word("planned")?, false, |svg, at| svg.building(id, at, 1.3, true));
    }
    for (gait, key) in [(Gait::Advance, "advance"), (Gait::Retreat, "retreat"), (Gait::Unseen, "unseen")] {
        if chart.realms.iter().flat_map(|realm| &realm.routes).any(|route| route.1 == gait) {
            flow.item(&word(key)?, false, |svg, (x, y)| board::arrow(svg, &[(x - 28.0, y), (x + 40.0, y)], gait, GREY));
        }
    }
    if !chart.battles.is_empty() {
        flow.item(&word("battle")?, false, |svg, at| svg.symbol("battle", at, 1.0, ""));
    }
    if !chart.struck.is_empty() {
        flow.item(&word("struck")?, false, board::hatched);
    }
    for finding in [Finding::Clear, Finding::Troops, Finding::Sighted] {
        if chart.findings.iter().any(|found| found.1 == finding) {
            flow.item(&word(&finding.to_string())?, false, |svg, at| svg.symbol(&finding.to_string(), at, 1.1, ""));
        }
    }
    Ok(())
}
