//! The small forum and the scripted players behind `demo`. The daemon meets it over HTTP, like any other.

mod bbcode;
mod board;
pub mod director;
mod pages;
pub mod rival;

pub use board::{Board, config, serve};
#[cfg(test)]
pub use board::{DAEMON, GM};
pub use pages::router;
