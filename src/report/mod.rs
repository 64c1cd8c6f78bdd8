//! State and events -> one view per audience -> text. A template sees only a view, never the state.

pub mod affairs;
pub mod applicant;
pub mod army;
pub mod battle;
pub mod draft;
pub mod house;
pub mod lines;
pub mod notice;
pub mod picture;
pub mod player;
pub mod public;
pub mod receipt;
pub mod roster;
pub mod trouble;

#[cfg(test)]
mod tests;
