//! The GM's own picture of the planet.

use std::io::Cursor;
use std::path::Path;

use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageDecoder, ImageReader, ImageResult, Rgba, RgbaImage, imageops};

use super::source::read_bytes;
use crate::i18n::{Phrase, phrase};
use crate::rules::map::Backdrop;

pub const MAX_MEGABYTES: usize = 10;
/// A larger one would take more memory than a small server has to spare.
const MAX_MEGAPIXELS: u64 = 25;
/// Of the copy that is kept, which goes into every map.
const LONGEST_SIDE: u32 = 1600;
const SHORTEST_SIDE: u32 = 200;
const QUALITY: u8 = 82;

pub fn too_large() -> Phrase {
    phrase!("campaign_file.picture_too_large", megabytes = MAX_MEGABYTES, megapixels = MAX_MEGAPIXELS)
}

pub fn read(path: &Path) -> Result<Backdrop, Phrase> {
    decode(&read_bytes(path)?).map_err(|problem| problem.at(path))
}

/// Only the pixels are kept, so nothing else that a camera or an editor wrote is published.
pub fn decode(bytes: &[u8]) -> Result<Backdrop, Phrase> {
    let not_a_picture = || phrase!("campaign_file.not_a_picture");
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|_| not_a_picture())?;
    let decoder = reader.into_decoder().map_err(|_| not_a_picture())?;
    let (width, height) = decoder.dimensions();
    let pixels = u64::from(width) * u64::from(height);
    if bytes.len() > MAX_MEGABYTES << 20 || pixels > MAX_MEGAPIXELS * 1_000_000 || decoder.total_bytes() > 128 << 20 {
        return Err(too_large());
    } else if width.min(height) < SHORTEST_SIDE {
        return Err(phrase!("campaign_file.picture_too_small", pixels = SHORTEST_SIDE));
    }
    small_copy(decoder).map_err(|_| not_a_picture())
}

fn small_copy(mut decoder: impl ImageDecoder) -> ImageResult<Backdrop> {
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    if picture.width().max(picture.height()) > LONGEST_SIDE {
        picture = picture.thumbnail(LONGEST_SIDE, LONGEST_SIDE);
    }
    picture.apply_orientation(orientation);
    let mut paper = RgbaImage::from_pixel(picture.width(), picture.height(), Rgba([u8::MAX; 4]));
    imageops::overlay(&mut paper, &picture.into_rgba8(), 0, 0);
    let mut jpeg = Vec::new();
    JpegEncoder::new_with_quality(&mut jpeg, QUALITY).encode_image(&paper)?;
    Ok(Backdrop { size: paper.dimensions(), jpeg: jpeg.into() })
}
