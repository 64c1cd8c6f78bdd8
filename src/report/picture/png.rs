//! SVG -> a small PNG, with a font that is built in.

use std::sync::Arc;

use anyhow::{Context, Result};
use rayon::prelude::*;
use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg::{self, fontdb};

use super::svg::{PAPER, channels};

/// Pixels to a unit of the drawing, where the size allows.
const SHARPNESS: f32 = 1.12;
/// A larger picture would take more memory than a small server has to spare.
const MAX_PIXELS: f32 = 6e6;
const SMALLEST_WIDTH: u32 = 300;
/// Strips that are drawn side by side.
const BANDS: u32 = 4;

fn fonts() -> fontdb::Database {
    let mut fonts = fontdb::Database::new();
    for face in [dejavu::sans::regular(), dejavu::sans::bold()] {
        fonts.load_font_source(fontdb::Source::Binary(Arc::new(face)));
    }
    fonts.set_serif_family("DejaVu Sans");
    fonts
}

pub fn from_svg(svg: &str, max_bytes: usize) -> Result<Vec<u8>> {
    let resolvers = usvg::Resolvers { font: &usvg::FontdbResolver::new(fonts), ..usvg::Resolvers::default() };
    let tree = usvg::Tree::from_data(svg.as_bytes(), &usvg::Options::default(), &resolvers)?;
    let (width, height) = (tree.size().width(), tree.size().height());
    let mut scale = SHARPNESS.min((MAX_PIXELS / (width * height)).sqrt());
    let [red, green, blue] = channels(PAPER);
    loop {
        let (columns, rows) = ((width * scale) as u32, (height * scale) as u32);
        let tops: Vec<u32> = (0..rows).step_by(rows.div_ceil(BANDS).max(1) as usize).collect();
        let bands = tops.par_iter().map(|&top| {
            let mut band = Pixmap::new(columns, rows.div_ceil(BANDS).min(rows - top))?;
            // The drawing's edge may fall inside a pixel, which would show as a dark line.
            band.fill(Color::from_rgba8(red, green, blue, u8::MAX));
            resvg::render(
                &tree,
                Transform::from_scale(scale, scale).post_translate(0.0, -(top as f32)),
                &mut band.as_mut(),
            );
            Some(runs_of(&band))
        });
        let bands: Vec<Vec<Run>> = bands.collect::<Option<_>>().context("the map has no size")?;
        let bytes = encode(&bands, columns, rows)?;
        if bytes.len() <= max_bytes || columns <= SMALLEST_WIDTH {
            return Ok(bytes);
        }
        scale *= (max_bytes as f32 / bytes.len() as f32).powf(0.7).min(0.92);
    }
}

type Colour = [i32; 3];

fn gap(one: Colour, other: Colour) -> i32 {
    let (red, green, blue) = (one[0] - other[0], one[1] - other[1], one[2] - other[2]);
    red * red + green * green + blue * blue
}

/// Neighbouring pixels of one shade. Shades that agree in the top six bits of each channel share a bin.
struct Run {
    bin: u32,
    length: u32,
}

fn runs_of(band: &Pixmap) -> Vec<Run> {
    let run = |pixels: &[[u8; 4]]| {
        let [red, green, blue, _] = pixels[0].map(|channel| u32::from(channel >> 2));
        Run { bin: red << 12 | green << 6 | blue, length: pixels.len() as u32 }
    };
    band.data().as_chunks().0.chunk_by(|one, next| one == next).map(run).collect()
}

/// The map is flat colours and their soft edges, so its commonest colours make a palette that shows no loss.
fn encode(bands: &[Vec<Run>], columns: u32, rows: u32) -> Result<Vec<u8>> {
    const PALETTE: usize = 160;
    /// Shades this near to one that is in the palette are left out of it. A rare one has to be farther.
    const ALIKE: [i32; 2] = [40, 480];
    /// A shade that fills a swatch of the legend is not rare.
    const SWATCH_PIXELS: u32 = 400;
    let (runs, mut counts) = (bands.iter().flatten(), vec![0u32; 1 << 18]);
    runs.clone().for_each(|run| counts[run.bin as usize] += run.length);
    let mut common: Vec<usize> = (0..counts.len()).filter(|&bin| counts[bin] > 0).collect();
    common.sort_by_key(|&bin| std::cmp::Reverse(counts[bin]));
    let (mut palette, mut index) = (Vec::<Colour>::new(), vec![0u8; counts.len()]);
    for bin in common {
        let colour = [12, 6, 0].map(|shift| (bin as i32 >> shift & 63) * 255 / 63);
        let nearest = palette.iter().map(|&taken| gap(taken, colour)).zip(0..=u8::MAX).min();
        index[bin] = match nearest {
            Some((gap, at)) if palette.len() == PALETTE || gap <= ALIKE[usize::from(counts[bin] < SWATCH_PIXELS)] => at,
            _ => (palette.push(colour), palette.len() as u8 - 1).1,
        };
    }
    let mut pixels = Vec::with_capacity((columns * rows) as usize);
    runs.for_each(|run| pixels.resize(pixels.len() + run.length as usize, index[run.bin as usize]));
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, columns, rows);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette.iter().flatten().map(|&channel| channel as u8).collect::<Vec<u8>>());
    encoder.set_filter(png::Filter::NoFilter);
    encoder.set_deflate_compression(png::DeflateCompression::Level(3));
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    Ok(bytes)
}
