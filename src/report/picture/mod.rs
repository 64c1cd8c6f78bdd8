//! The picture of the planet. The public map is drawn once, and each player's secrets are laid over it.

mod board;
mod chart;
mod layout;
mod legend;
mod painter;
mod palette;
mod raster;
mod sheet;
mod svg;
mod tabletop;
#[cfg(test)]
mod tests;

pub use board::terrain_colour;
pub use chart::{Chart, Picture, Realm, Secrets};
pub use legend::Captions;
pub use painter::Painter;
pub use svg::colours;
pub use tabletop::{Marks, Tabletop};
