//! SVG -> a small PNG, with a font that is built in.

use std::sync::Arc;

use anyhow::{Context, Result};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, fontdb};

/// Pixels to a unit of the drawing, where the size allows.
const SHARPNESS: f32 = 1.12;
/// A larger picture would take more memory than a small server has to spare.
const MAX_PIXELS: f32 = 6e6;
const SMALLEST_WIDTH: u32 = 300;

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
    loop {
        let mut pixmap = Pixmap::new((width * scale) as u32, (height * scale) as u32).context("the map has no size")?;
        resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixmap.as_mut());
        let bytes = encode(&pixmap)?;
        if bytes.len() <= max_bytes || pixmap.width() <= SMALLEST_WIDTH {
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

/// Shades that agree in the top six bits of each channel count as one.
fn bin_of(pixel: &[u8; 4]) -> usize {
    (pixel[0] as usize >> 2) << 12 | (pixel[1] as usize >> 2) << 6 | pixel[2] as usize >> 2
}

/// The map is flat colours and their soft edges, so its commonest colours make a palette that shows no loss.
fn encode(pixmap: &Pixmap) -> Result<Vec<u8>> {
    const PALETTE: usize = 160;
    /// Shades this near to one that is in the palette are left out of it. A rare one has to be farther.
    const ALIKE: [i32; 2] = [40, 480];
    let (source, mut counts) = (pixmap.data().as_chunks::<4>().0, vec![0u32; 1 << 18]);
    for pixel in source {
        counts[bin_of(pixel)] += 1;
    }
    let mut common: Vec<usize> = (0..counts.len()).filter(|&bin| counts[bin] > 0).collect();
    common.sort_by_key(|&bin| std::cmp::Reverse(counts[bin]));
    let (mut palette, mut index) = (Vec::<Colour>::new(), vec![0u8; counts.len()]);
    for bin in common {
        let colour = [12, 6, 0].map(|shift| (bin as i32 >> shift & 63) * 255 / 63);
        let nearest = palette.iter().map(|&taken| gap(taken, colour)).zip(0..=u8::MAX).min();
        index[bin] = match nearest {
            Some((gap, at)) if palette.len() == PALETTE || gap <= ALIKE[usize::from(counts[bin] < 2000)] => at,
            _ => (palette.push(colour), palette.len() as u8 - 1).1,
        };
    }
    let pixels: Vec<u8> = source.iter().map(|pixel| index[bin_of(pixel)]).collect();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pixmap.width(), pixmap.height());
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette.iter().flatten().map(|&channel| channel as u8).collect::<Vec<u8>>());
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    Ok(bytes)
}
