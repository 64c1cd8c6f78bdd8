//! What can be wrong with a typed time, zone or schedule. Each is worded under `[time_mistake]`.

use serde::Serialize;

#[derive(Debug, PartialEq, Serialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum TimeMistake {
    NoSuchZone { typed: String, suggestion: Option<String> },
    NotASchedule { typed: String },
    NeverComes { typed: String },
    NotWeeks { typed: String },
    NotADate { typed: String },
    NotInField { typed: String, field: &'static str, min: u32, max: u32 },
    NotATime { typed: String },
}
