//! Writes SVG elements. People's words get in only through [`Svg::text`], which escapes them.

use super::layout::Point;
use crate::rules::group::GroupKind;

pub const INK: &str = "#2b2823";
pub const PAPER: &str = "#f7f3e8";
pub const SYMBOLS: &str = include_str!("symbols.svg");

#[derive(Default)]
pub struct Svg(pub String);

/// Appends formatted markup.
macro_rules! put {
    ($svg:expr, $($markup:tt)*) => { $svg.0.push_str(&format!($($markup)*)) };
}
pub(super) use put;

pub fn escaped(text: &str) -> String {
    let kept = text.chars().filter(|&c| !c.is_control() && !matches!(c, '\u{fffe}' | '\u{ffff}'));
    kept.collect::<String>().replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// The red, green and blue of `#rrggbb`.
pub fn channels(colour: &str) -> [u8; 3] {
    let [_, channels @ ..] = u32::from_str_radix(colour.trim_start_matches('#'), 16).unwrap_or_default().to_be_bytes();
    channels
}

impl Svg {
    pub fn text(&mut self, (x, y): Point, size: f64, style: &str, text: &str) {
        put!(self, r#"<text x="{x:.1}" y="{y:.1}" font-size="{size}" {style}>{}</text>"#, escaped(text));
    }

    pub fn symbol(&mut self, name: &str, (x, y): Point, scale: f64, style: &str) {
        put!(self, r##"<use href="#{name}" transform="translate({x:.1} {y:.1}) scale({scale})" {style}/>"##);
    }

    /// The drawing for a row of the ruleset. A row that the GM added is shown by the first letters of its id.
    pub fn emblem(&mut self, table: &str, id: &str, at: Point, scale: f64, style: &str) {
        let name = format!("{table}-{id}");
        if SYMBOLS.contains(&format!(r#"id="{name}""#)) {
            return self.symbol(&name, at, scale, style);
        }
        let letters: String = id.chars().take(2).flat_map(char::to_uppercase).collect();
        self.text(
            (at.0, at.1 + 6.0 * scale),
            (16.0 * scale).round(),
            r#"text-anchor="middle" font-weight="bold""#,
            &letters,
        );
    }

    pub fn building(&mut self, id: &str, at: Point, scale: f64, planned: bool) {
        let style = if planned { r##"fill="#fff" stroke-dasharray="3 1.5""## } else { "" };
        self.emblem("building", id, at, scale, style);
    }

    /// A shape in a player's colour with their number on it, so that no colour has to be told from another.
    pub fn badge(&mut self, shape: &str, player: usize, at: Point, scale: f64) {
        let (colour, ink) = colours(player);
        self.symbol(shape, at, scale, &format!(r#"fill="{colour}""#));
        let size = (scale * if player < 9 { 20.0 } else { 15.0 }).round();
        let style = format!(r#"text-anchor="middle" font-weight="bold" fill="{ink}""#);
        self.text((at.0, at.1 + size * 0.36), size, &style, &(player + 1).to_string());
    }
}

pub fn shape_of(kind: GroupKind) -> &'static str {
    match kind {
        GroupKind::Line => "line",
        GroupKind::Raider => "raider",
        GroupKind::Stealth => "stealth",
        GroupKind::Patrol => "patrol",
    }
}

/// A player's colour, and the ink that can be read on it. The first eight stay apart for the colour-blind.
pub fn colours(player: usize) -> (&'static str, &'static str) {
    const LIGHT: &str = "#ffffff";
    const DARK: &str = "#1d1b18";
    const COLOURS: [(&str, &str); 12] = [
        ("#c8481a", LIGHT),
        ("#0068a8", LIGHT),
        ("#00815e", LIGHT),
        ("#7b3294", LIGHT),
        ("#e69f00", DARK),
        ("#56b4e9", DARK),
        ("#e07bb0", DARK),
        ("#33302b", LIGHT),
        ("#8c510a", LIGHT),
        ("#a6c21c", DARK),
        ("#2b2f8f", LIGHT),
        ("#96122f", LIGHT),
    ];
    COLOURS[player % COLOURS.len()]
}
