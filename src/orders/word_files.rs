//! The files in `data/words/`. Each key is a meaning, and its value lists that meaning's spellings.

use std::sync::LazyLock;

use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};
use toml::{Table, Value};

macro_rules! word_file {
    ($name:ident = $file:literal) => {
        pub static $name: LazyLock<Table> = LazyLock::new(|| {
            include_str!(concat!("../../data/words/", $file)).parse().expect("a built-in file of words is TOML")
        });
    };
}

word_file!(PLAIN = "plain.toml");
word_file!(COMMON = "common.toml");
word_file!(ORDERS = "orders.toml");
word_file!(UNITS = "units.toml");
word_file!(REPORTS = "reports.toml");
word_file!(DEALS = "deals.toml");
word_file!(LISTS = "lists.toml");
word_file!(CUES = "cues.toml");
word_file!(NICKNAMES = "nicknames.toml");

/// Every spelling in a section, with its meaning. Keys name an enum's variants, and dotted keys nested ones.
pub fn rows<T: DeserializeOwned + Clone>(file: &'static Table, section: &str) -> Vec<(T, &'static str)> {
    let spelt = |(meaning, spellings): (Json, &'static str)| {
        let meaning: T = serde_json::from_value(meaning).expect("each key of a file of words is a meaning");
        spellings.split(',').map(str::trim).filter(|one| !one.is_empty()).map(move |one| (meaning.clone(), one))
    };
    leaves(&file[section]).into_iter().flat_map(spelt).collect()
}

fn leaves(value: &'static Value) -> Vec<(Json, &'static str)> {
    let Value::Table(table) = value else { return vec![(Json::Null, value.as_str().unwrap_or_default())] };
    let under = |(key, inner): (&'static String, _)| {
        let nest = move |(meaning, spellings): (Json, _)| {
            (if meaning.is_null() { json!(key) } else { json!({ key: meaning }) }, spellings)
        };
        leaves(inner).into_iter().map(nest)
    };
    table.iter().flat_map(under).collect()
}
