//! The codices, by whatever players call them.

use std::sync::LazyLock;

use super::glossary::Glossary;
use crate::orders::word_files::{self, LISTS};
use crate::rules::name::stems;
use crate::rules::ruleset::Ruleset;

static NICKNAMES: LazyLock<Vec<(String, &str)>> = LazyLock::new(|| word_files::rows(&LISTS, "codices"));

/// The GM may have written "Necrons" for "Necron".
fn is_the_same(own: &str, codex: &str) -> bool {
    own.eq_ignore_ascii_case(codex) || (own.starts_with(&codex[..3]) && stems(own) == stems(codex))
}

/// Each meaning is the ruleset's name for a codex.
pub fn glossary(rules: &Ruleset) -> Glossary<String> {
    let own = rules.codices.iter().map(|codex| (codex.clone(), codex.as_str()));
    let mut rows: Vec<(String, &str)> = own.collect();
    for (codex, nickname) in NICKNAMES.iter() {
        rows.extend(rules.codices.iter().find(|own| is_the_same(own, codex)).map(|own| (own.clone(), *nickname)));
    }
    Glossary::new(rows)
}

/// A codex's name and nicknames, with those that `more` has for it.
pub fn spellings<'a>(own: &'a str, more: &'a [(String, &'static str)]) -> impl Iterator<Item = &'a str> {
    let nicknames = NICKNAMES.iter().chain(more).filter(move |(codex, _)| is_the_same(own, codex));
    nicknames.map(|(_, nickname)| *nickname).chain([own])
}
