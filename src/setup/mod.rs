//! The files that a GM types: config, campaign, ruleset and scenario.

pub mod campaign;
pub mod config;
pub mod fairness;
pub mod file;
pub mod generate;
mod map;
pub mod password;
pub mod quest;
pub mod ruleset;
