//! What a GM types, but for the config: campaign, ruleset, quest, scenario and templates; and the map generator.

pub mod campaign;
pub mod comments;
pub mod fairness;
pub mod generate;
pub mod house;
pub mod map;
pub mod picture;
pub mod private;
pub mod quest;
pub mod ruleset;
pub mod source;
pub mod templates;
pub mod toml_errors;
pub mod values;
