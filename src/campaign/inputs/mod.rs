//! Reads the log of submissions and of the GM's actions into what a stage is played from. It only reads.

pub mod actions;
pub mod dossier;
pub mod log;
