//! Why a line could not be read. Each variant is worded in `templates/*/orders.toml`.

use serde::Serialize;

use super::words::{Figure, Verb};
use crate::rules::name::Name;
use crate::rules::ruleset::Bilingual;

#[derive(Clone, Debug, PartialEq, Serialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Mistake {
    UnknownOrder {
        typed: String,
        suggestion: Option<String>,
    },
    VerbNotFirst {
        fixed: String,
    },
    WrongForm {
        verb: Verb,
    },
    Ambiguous {
        choices: Vec<String>,
    },
    NoSuchPlace {
        typed: String,
        suggestion: Option<String>,
    },
    RouteOutOfOrder,
    /// Each choice is in the plain form.
    TwoReadings {
        choices: Vec<Bilingual>,
    },
    Negated {
        choices: Vec<Bilingual>,
    },
    Conditional {
        choices: Vec<Bilingual>,
    },
    Unclear {
        typed: String,
        verb: Verb,
    },
    WhichName {
        typed: String,
        choices: Vec<Name>,
    },
    NeedsGroup {
        verb: Verb,
        choices: Vec<Name>,
    },
    NoSuchBuilding {
        typed: String,
        choices: Vec<Bilingual>,
    },
    NoSuchUpgrade {
        typed: String,
        suggestion: Option<String>,
    },

    NoSlot,
    NoPoints,
    NotInDescription {
        typed: String,
        suggestion: Option<String>,
    },
    Repeated {
        typed: String,
    },
    OutOfRange {
        figure: Figure,
        min: u32,
        max: u32,
    },
    VehicleIsOneModel,

    BadName {
        max: usize,
    },
    LineTooLong {
        max: usize,
    },
    TooManyLines {
        max: usize,
    },
    TooMuchProse {
        max: usize,
    },

    NotAReportLine,
    UnclearLoss {
        typed: String,
    },
    NotOnSheet {
        typed: String,
        suggestion: Option<String>,
    },
    OnBothSides {
        choices: Vec<String>,
    },
    NotASide {
        typed: String,
        choices: Vec<Name>,
    },
    ConfirmNeedsCode,

    NoSuchCodex {
        typed: String,
        suggestion: Option<String>,
    },
    NotInRoster,
}
