//! The answer that an applicant gets in the thread. Anyone can apply, so it repeats nothing that they typed.

use serde::Serialize;
use serde_json::{Value, json};

use super::roster::RosterReceipt;

pub const LAYOUT: &str = "roster-answer.txt";

const SHOWN_FAULTS: usize = 5;
const NICK_CHARS: usize = 30;
/// The facts that come from the rules, and never from the roster.
const OWN_FACTS: [&str; 10] =
    ["id", "verb", "figure", "slot", "tags", "essential", "class", "codices", "upgrade", "building"];

#[derive(Serialize)]
pub struct PublicAnswer {
    pub name: String,
    pub sound: bool,
    pub gaps: Value,
    pub faults: Value,
    pub more: usize,
    /// How many a list was found to have.
    pub units: usize,
    pub questions: Value,
    /// The whole receipt has been sent privately.
    pub by_message: bool,
    #[serde(rename = "by_mail")]
    pub by_letter: bool,
}

impl PublicAnswer {
    pub fn of(receipt: &RosterReceipt, nick: &str) -> Self {
        let faults: Vec<_> = receipt.faults().take(SHOWN_FAULTS).collect();
        Self {
            name: nick.chars().take(NICK_CHARS).collect(),
            sound: receipt.sound,
            gaps: without_words(json!(receipt.gaps)),
            more: receipt.faults().count() - faults.len(),
            units: receipt.units.len(),
            questions: without_words(json!(receipt.questions)),
            faults: without_words(json!(faults)),
            by_message: false,
            by_letter: false,
        }
    }
}

fn without_words(value: Value) -> Value {
    let fact = |(name, value): (String, Value)| match name.as_str() {
        "suggestion" | "plain" => (name, Value::Null),
        "choices" => (name, json!([])),
        own if OWN_FACTS.contains(&own) => (name, value),
        _ => (name, without_words(value)),
    };
    match value {
        Value::String(_) => json!("…"),
        Value::Array(values) => values.into_iter().take(2 * SHOWN_FAULTS).map(without_words).collect(),
        Value::Object(facts) => Value::Object(facts.into_iter().map(fact).collect()),
        other => other,
    }
}
