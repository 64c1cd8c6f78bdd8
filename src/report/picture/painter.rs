//! Makes the PNGs for posts and letters, and remembers the public ones, since those take nearly all the time.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;

use super::chart::{Chart, Picture};
use super::legend::Captions;
use super::raster::Raster;
use super::sheet::Sheet;
use crate::i18n::Language;
use crate::rules::World;

/// A stage's map in two languages, and the thread's smaller copy.
const REMEMBERED: usize = 3;
/// With more territories than this, a PNG has too few pixels for their names.
const MAX_NAMED: usize = 6000;

#[derive(Default)]
pub struct Painter {
    /// The latest is last.
    drawn: Mutex<Vec<Arc<Drawn>>>,
}

struct Drawn {
    chart: Arc<Chart>,
    language: Language,
    max_bytes: usize,
    sheet: Sheet,
    raster: Raster,
}

impl Painter {
    /// The public map is made smaller until it fits in `max_bytes`. A player's secrets add a little to that.
    pub fn png(&self, picture: &Picture, world: World, captions: Captions, max_bytes: usize) -> Result<Vec<u8>> {
        let public = self.public(&picture.chart, world, captions, max_bytes)?;
        match picture.secrets {
            Some(_) => public.raster.under(&public.sheet.overlay(picture, world, captions)),
            None => Ok(public.raster.png.clone()),
        }
    }

    fn public(&self, chart: &Arc<Chart>, world: World, captions: Captions, max_bytes: usize) -> Result<Arc<Drawn>> {
        // Held while drawing: whoever else wants a picture now most likely wants this one.
        let mut drawn = self.drawn.lock().unwrap_or_else(PoisonError::into_inner);
        let serves = |one: &&Arc<Drawn>| {
            let is_right_size =
                one.max_bytes == max_bytes || (!one.raster.is_shrunk && one.raster.png.len() <= max_bytes);
            one.language == captions.language && is_right_size && one.chart == *chart
        };
        if let Some(found) = drawn.iter().find(serves) {
            return Ok(found.clone());
        }
        drawn.retain(|one| one.chart == *chart);
        let sheet = Sheet::of(chart, world, captions, world.map.size() > MAX_NAMED);
        let raster =
            Raster::of(&sheet.whole(&Picture { chart: chart.clone(), secrets: None }, world, captions), max_bytes)?;
        let new = Arc::new(Drawn { chart: chart.clone(), language: captions.language, max_bytes, sheet, raster });
        if drawn.len() == REMEMBERED {
            drawn.remove(0);
        }
        drawn.push(new.clone());
        Ok(new)
    }
}
