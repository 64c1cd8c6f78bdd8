//! The codices, by whatever players call them.

use std::sync::LazyLock;

use super::glossary::Glossary;
use crate::orders::word_files::{self, LISTS};
use crate::rules::name::stems;
use crate::rules::ruleset::Ruleset;

static NICKNAMES: LazyLock<Vec<(String, &str)>> = LazyLock::new(|| word_files::rows(&LISTS, "codices"));

/// Each meaning is the ruleset's name for a codex.
pub fn glossary(rules: &Ruleset) -> Glossary<String> {
    let own = rules.codices.iter().map(|codex| (codex.clone(), codex.as_str()));
    let mut rows: Vec<(String, &str)> = own.collect();
    for (codex, nickname) in NICKNAMES.iter() {
        // The GM may have written "Necrons" for "Necron".
        let is_it = |own: &&String| {
            own.eq_ignore_ascii_case(codex) || (own.starts_with(&codex[..3]) && stems(own) == stems(codex))
        };
        rows.extend(rules.codices.iter().find(is_it).map(|own| (own.clone(), *nickname)));
    }
    Glossary::new(rows)
}
