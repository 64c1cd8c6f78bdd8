//! State and events -> one view per audience -> text. A template sees only a view, never the state.

pub mod army;
pub mod document;
pub mod lines;
pub mod markup;
pub mod notice;
pub mod picture;
pub mod player;
pub mod public;
pub mod texts;

#[cfg(test)]
mod tests;
