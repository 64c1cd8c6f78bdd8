//! A form's fields. Each is named as its label is under `[page]`, so that a mistake can say where it is.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::Deserialize;
use serde_json::json;

use crate::i18n::{Phrase, phrase};

#[derive(Default, Deserialize)]
#[serde(transparent)]
pub struct Fields(pub Vec<(String, String)>);

impl Fields {
    pub fn all(&self, name: &str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |(field, _)| field == name).map(|(_, value)| value.as_str())
    }

    /// As it was typed, or empty.
    pub fn text(&self, name: &str) -> &str {
        self.all(name).next().unwrap_or_default()
    }

    pub fn optional(&self, name: &str) -> Option<String> {
        Some(self.text(name).trim().to_owned()).filter(|value| !value.is_empty())
    }

    pub fn required(&self, name: &str) -> Result<String, Phrase> {
        self.optional(name).ok_or_else(|| phrase!("form.empty", field = label(name)))
    }

    pub fn is_ticked(&self, name: &str) -> bool {
        self.optional(name).is_some()
    }

    /// A value that the page itself put there.
    pub fn offered<T: FromStr>(&self, name: &str) -> Result<T, Phrase> {
        self.text(name).parse().map_err(|_| phrase!("form.garbled"))
    }

    pub fn number(&self, name: &str) -> Result<Option<u32>, Phrase> {
        // A save is written "4+".
        let parse = |typed: String| {
            typed.trim_end_matches('+').parse().map_err(|_| phrase!("form.not_a_number", field = label(name), typed))
        };
        self.optional(name).map(parse).transpose()
    }

    pub fn required_number(&self, name: &str) -> Result<u32, Phrase> {
        self.number(name)?.ok_or_else(|| phrase!("form.empty", field = label(name)))
    }

    /// For showing a form again as it was filled in, but for its passwords.
    pub fn typed(&self) -> BTreeMap<&str, &str> {
        let shown = self.0.iter().filter(|(name, _)| !name.ends_with("password"));
        shown.map(|(name, value)| (name.as_str(), value.as_str())).collect()
    }

    /// The field that a mistake names, or whose text it quotes.
    pub fn blamed_for(&self, mistake: &Phrase) -> Option<&str> {
        let facts = json!(mistake).to_string();
        let is_named = |name: &str| facts.contains(&json!(label(name)).to_string());
        let is_quoted = |value: &str| {
            !value.is_empty()
                && ["typed", "place"].iter().any(|fact| facts.contains(&format!("\"{fact}\":{}", json!(value.trim()))))
        };
        self.0.iter().find(|(name, value)| is_named(name) || is_quoted(value)).map(|(name, _)| name.as_str())
    }
}

fn label(field: &str) -> Phrase {
    // One of several alike, such as `wins-gold`.
    Phrase::named(&format!("page.{}", field.split('-').next().unwrap_or(field)))
}
