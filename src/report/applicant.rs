//! The answer that an applicant gets in the thread. Anyone can apply, so it repeats nothing that they typed.

use serde::Serialize;
use serde_json::{Value, json};

use super::notice::RosterReceipt;

pub const LAYOUT: &str = "roster-answer.txt";

const SHOWN_FAULTS: usize = 5;
const NICK_CHARS: usize = 30;
/// The facts that come from the rules, and never from the roster.
const OWN_FACTS: [&str; 10] =
    ["id", "verb", "figure", "slot", "tags", "essential", "class", "codices", "upgrade", "building"];

#[derive(Serialize)]
pub struct PublicAnswer {
    name: String,
    sound: bool,
    gaps: Value,
    faults: Value,
    more: usize,
    /// The whole receipt has been sent privately.
    by_message: bool,
}

impl PublicAnswer {
    pub fn of(receipt: &RosterReceipt, nick: &str, by_message: bool) -> Self {
        let faults: Vec<_> = receipt.orders.lines.iter().filter(|line| line.is_refused()).take(SHOWN_FAULTS).collect();
        Self {
            name: nick.chars().take(NICK_CHARS).collect(),
            sound: receipt.sound,
            gaps: without_words(json!(receipt.gaps)),
            more: receipt.orders.refused - faults.len(),
            faults: without_words(json!(faults)),
            by_message,
        }
    }
}

fn without_words(value: Value) -> Value {
    let fact = |(name, value): (String, Value)| match name.as_str() {
        "suggestion" => (name, Value::Null),
        own if OWN_FACTS.contains(&own) => (name, value),
        _ => (name, without_words(value)),
    };
    match value {
        Value::String(_) => json!("…"),
        Value::Array(values) => values.into_iter().take(SHOWN_FAULTS).map(without_words).collect(),
        Value::Object(facts) => Value::Object(facts.into_iter().map(fact).collect()),
        other => other,
    }
}
