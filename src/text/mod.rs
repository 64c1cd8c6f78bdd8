//! Text as such, with nothing of the game in it: bytes -> text, patterns, and documents in each markup.

pub mod archive;
pub mod decode;
pub mod difference;
pub mod document;
#[cfg(test)]
pub mod fuzz;
pub mod markup;
pub mod pattern;
pub mod story;
