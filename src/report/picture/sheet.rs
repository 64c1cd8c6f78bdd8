//! Sets the board between its title and its legend, as SVG.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::board;
use super::chart::{Chart, Picture, Secrets};
use super::layout::Layout;
use super::legend::{self, Captions, GREY, MARGIN, TYPE, WIDTH, width_of};
use super::svg::{INK, PAPER, SYMBOLS, Svg, escaped, put};
use crate::i18n::{Phrase, phrase};
use crate::rules::World;

const BOARD_TOP: f64 = 104.0;
const SECRET_RED: &str = "#a4161a";

/// The public page, but for its caption.
pub struct Sheet {
    layout: Layout,
    /// Of the board, to fit it on the page.
    scale: f64,
    height: f64,
    body: String,
}

/// What is one reader's own: the caption, and for a player their secrets too.
struct Layer {
    title: String,
    height: f64,
    body: String,
}

impl Picture {
    pub fn svg(&self, world: World, captions: Captions) -> String {
        Sheet::of(&self.chart, world, captions, false).whole(self, world, captions)
    }
}

fn heading(phrase: Phrase, chart: &Chart, secrets: Option<&Secrets>, captions: Captions) -> String {
    let reader = secrets.map(|secrets| &secrets.reader);
    captions.word(phrase.with("turn", &chart.turn).with("phase", &chart.phase).with("reader", &reader))
}

/// The largest type, up to `size`, in which a text fits across the page.
fn fitted(text: &str, size: f64) -> f64 {
    size.min(TYPE * (WIDTH - 2.0 * MARGIN) / (width_of(text) * 1.14).max(1.0)).floor()
}

impl Sheet {
    pub fn of(chart: &Chart, world: World, captions: Captions, is_sketch: bool) -> Self {
        let layout = Layout::of(world.map);
        let scale = ((WIDTH - 2.0 * MARGIN) / layout.size.0).min(2.0 * WIDTH / layout.size.1).min(1.5);
        let (legend, height) = legend::public(chart, world, captions, BOARD_TOP + layout.size.1 * scale);
        let mut sheet = Self { layout, scale, height, body: String::new() };
        let mut page = Svg::default();
        let title = heading(phrase!("map.title"), chart, None, captions);
        page.text((MARGIN, 50.0), fitted(&title, 32.0), r#"font-weight="bold""#, &title);
        let jpeg = world.map.backdrop.as_ref().map(|backdrop| BASE64_STANDARD.encode(&backdrop.jpeg));
        sheet.on_the_board(&mut page, |svg| {
            board::backdrop(svg, &sheet.layout, &format!("data:image/jpeg;base64,{}", jpeg.unwrap_or_default()));
            board::draw(svg, chart, world, &sheet.layout, is_sketch);
        });
        sheet.body = page.0 + &legend.0;
        sheet
    }

    /// The sheet and the reader's layer together.
    pub fn whole(&self, picture: &Picture, world: World, captions: Captions) -> String {
        let layer = self.layer(picture, world, captions);
        let paper = format!(r#"<rect width="{WIDTH}" height="{}" fill="{PAPER}"/>"#, layer.height);
        self.document(&layer, &[&paper, &self.body, &layer.body])
    }

    /// The reader's layer alone, to be laid over the public picture. It covers that one's caption.
    pub fn overlay(&self, picture: &Picture, world: World, captions: Captions) -> String {
        let layer = self.layer(picture, world, captions);
        let patch = format!(r#"<rect y="62" width="{WIDTH}" height="32" fill="{PAPER}"/>"#);
        self.document(&layer, &[&patch, &layer.body])
    }

    fn layer(&self, Picture { chart, secrets }: &Picture, world: World, captions: Captions) -> Layer {
        let [title, caption] =
            ["map.title", "map.caption"].map(|name| heading(Phrase::named(name), chart, secrets.as_ref(), captions));
        let tone = format!(r#"fill="{}""#, if secrets.is_some() { SECRET_RED } else { GREY });
        let mut svg = Svg::default();
        svg.text((MARGIN, 84.0), fitted(&caption, TYPE), &tone, &caption);
        let title = format!("{title}. {caption}");
        let Some(secrets) = secrets else { return Layer { title, height: self.height, body: svg.0 } };
        self.on_the_board(&mut svg, |svg| board::draw_secrets(svg, chart, secrets, &self.layout));
        let (legend, height) = legend::secret(secrets, world, captions, self.height);
        Layer { title, height, body: svg.0 + &legend.0 }
    }

    fn on_the_board(&self, svg: &mut Svg, draw: impl FnOnce(&mut Svg)) {
        let left = (WIDTH - self.layout.size.0 * self.scale) / 2.0;
        put!(svg, r#"<g transform="translate({left:.1} {BOARD_TOP}) scale({:.4})">"#, self.scale);
        draw(svg);
        put!(svg, "</g>");
    }

    fn document(&self, Layer { title, height, .. }: &Layer, parts: &[&str]) -> String {
        // A large map is given more pixels, so that its labels can be read by zooming in.
        let [shown_width, shown_height] = [WIDTH, *height].map(|length| (length / self.scale.min(1.0)).round());
        let size = format!(r#"width="{shown_width}" height="{shown_height}" viewBox="0 0 {WIDTH} {height}""#);
        let style = format!(r#"font-family="'DejaVu Sans', Verdana, sans-serif" fill="{INK}""#);
        let start =
            format!(r#"<svg xmlns="http://www.w3.org/2000/svg" {size} {style}><title>{}</title>"#, escaped(title));
        [&[start.as_str(), SYMBOLS], parts, &["</svg>"]].concat().concat()
    }
}
