//! SVG -> a small PNG, with a font that is built in.

use std::sync::Arc;

use anyhow::{Context, Result};
use rayon::prelude::*;
use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg::{self, Tree, fontdb};

use super::palette::{Palette, Shade};
use super::svg::{PAPER, channels};

/// Pixels to a unit of the drawing, where the size allows.
const SHARPNESS: f32 = 1.12;
/// A larger picture would take more memory than a small server has to spare.
const MAX_PIXELS: f32 = 6e6;
const SMALLEST_WIDTH: u32 = 300;
/// Strips that are drawn side by side.
const BANDS: u32 = 8;
/// The rest of a PNG's 256 are left for what is laid over it.
const PUBLIC_COLOURS: usize = 160;
/// Paper is first in every palette.
const PAPER_PLACE: u8 = 0;

pub struct Raster {
    pub png: Vec<u8>,
    pub is_shrunk: bool,
    scale: f32,
    columns: u32,
    /// Each one's place in the palette.
    pixels: Vec<u8>,
    palette: Palette,
}

fn parse(svg: &str) -> Result<Tree> {
    let fonts = || {
        let mut fonts = fontdb::Database::new();
        for face in [dejavu::sans::regular(), dejavu::sans::bold()] {
            fonts.load_font_source(fontdb::Source::Binary(Arc::new(face)));
        }
        fonts.set_serif_family("DejaVu Sans");
        fonts
    };
    let resolvers = usvg::Resolvers { font: &usvg::FontdbResolver::new(fonts), ..usvg::Resolvers::default() };
    Ok(Tree::from_data(svg.as_bytes(), &usvg::Options::default(), &resolvers)?)
}

/// Neighbouring pixels of one colour, whose channels are multiplied by its opacity.
struct Run {
    colour: [u8; 4],
    length: u32,
}

/// Band after band, and in each row after row.
fn render(tree: &Tree, scale: f32, columns: u32, ground: Option<Color>) -> Result<Vec<Vec<Run>>> {
    let rows = (tree.size().height() * scale) as u32;
    let band_rows = rows.div_ceil(BANDS).max(1);
    let band = |top: u32| {
        let mut band = Pixmap::new(columns, band_rows.min(rows - top))?;
        if let Some(ground) = ground {
            band.fill(ground);
        }
        resvg::render(tree, Transform::from_scale(scale, scale).post_translate(0.0, -(top as f32)), &mut band.as_mut());
        let runs = band.data().as_chunks::<4>().0.chunk_by(|one, next| one == next);
        Some(runs.map(|pixels| Run { colour: pixels[0], length: pixels.len() as u32 }).collect::<Vec<_>>())
    };
    let tops: Vec<u32> = (0..rows).step_by(band_rows as usize).collect();
    let bands: Option<Vec<Vec<Run>>> = tops.into_par_iter().map(band).collect();
    bands.context("the map has no size")
}

impl Raster {
    /// Made smaller until it fits in `max_bytes`.
    pub fn of(svg: &str, max_bytes: usize) -> Result<Self> {
        let tree = parse(svg)?;
        let full = SHARPNESS.min((MAX_PIXELS / (tree.size().width() * tree.size().height())).sqrt());
        let mut raster = Self::at(&tree, full)?;
        while raster.png.len() > max_bytes && raster.columns > SMALLEST_WIDTH {
            let shrink = (max_bytes as f32 / raster.png.len() as f32).powf(0.7).min(0.92);
            raster = Self { is_shrunk: true, ..Self::at(&tree, raster.scale * shrink)? };
        }
        Ok(raster)
    }

    fn at(tree: &Tree, scale: f32) -> Result<Self> {
        let columns = (tree.size().width() * scale) as u32;
        let [red, green, blue] = channels(PAPER);
        // The drawing's edge may fall inside a pixel, which with no ground would show as a dark line.
        let bands = render(tree, scale, columns, Some(Color::from_rgba8(red, green, blue, u8::MAX)))?;
        let runs = || bands.iter().flatten();
        let shade = |run: &Run| Shade::of([run.colour[0], run.colour[1], run.colour[2]]);
        let mut palette = Palette(vec![channels(PAPER)]);
        let places = palette.take_in(runs().map(|run| (shade(run), run.length)), PUBLIC_COLOURS);
        let mut pixels = Vec::with_capacity(runs().map(|run| run.length as usize).sum());
        for run in runs() {
            pixels.resize(pixels.len() + run.length as usize, places.of(shade(run)));
        }
        Ok(Self { png: encode(&pixels, columns, &palette)?, is_shrunk: false, scale, columns, pixels, palette })
    }

    /// This picture with another laid over it, as a PNG. The other is as wide, and may be longer.
    pub fn under(&self, overlay: &str) -> Result<Vec<u8>> {
        let bands = render(&parse(overlay)?, self.scale, self.columns, None)?;
        let mut pixels =
            vec![PAPER_PLACE; self.pixels.len().max(bands.iter().flatten().map(|run| run.length as usize).sum())];
        pixels[..self.pixels.len()].copy_from_slice(&self.pixels);
        let mut changed: Vec<(usize, Shade)> = Vec::new();
        let mut start = 0;
        for Run { colour, length } in bands.into_iter().flatten() {
            let end = start + length as usize;
            if colour[3] > 0 {
                changed.extend((start..end).map(|at| (at, blend(colour, self.palette.0[usize::from(pixels[at])]))));
            }
            start = end;
        }
        let mut palette = self.palette.clone();
        let places = palette.take_in(changed.iter().map(|&(_, shade)| (shade, 1)), 256);
        for (at, shade) in changed {
            pixels[at] = places.of(shade);
        }
        encode(&pixels, self.columns, &palette)
    }
}

fn blend(above: [u8; 4], below: [u8; 3]) -> Shade {
    let showing = u16::from(u8::MAX - above[3]);
    let mix = |at: usize| above[at].saturating_add((u16::from(below[at]) * showing / 255) as u8);
    Shade::of([mix(0), mix(1), mix(2)])
}

fn encode(pixels: &[u8], columns: u32, palette: &Palette) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, columns, pixels.len() as u32 / columns.max(1));
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette.0.concat());
    encoder.set_filter(png::Filter::NoFilter);
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels)?;
    writer.finish()?;
    Ok(bytes)
}
