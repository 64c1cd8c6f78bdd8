//! Says what a TOML error means to someone who has never heard of TOML. No value is repeated: it may be a password.

use super::values::offer;
use crate::i18n::{Phrase, phrase};
use crate::rules::name::is_quote_mark;

/// How a type that checks its own text ends its message, so that the message can be recognised here.
pub const NOT_A_SELECTOR: &str = " is not a CSS selector";
pub const NOT_A_PATTERN: &str = " is not a regular expression";

/// `message` is the parser's, and `line` the one that it blames.
pub fn explain(message: &str, line: &str) -> Phrase {
    let names: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    let value = line.split_once('=').map_or("", |(_, value)| value.trim());
    let says = |words: &str| message.contains(words);
    if let Some(typed) = message.strip_suffix(NOT_A_SELECTOR) {
        return phrase!("toml.not_a_selector", typed);
    } else if let Some(typed) = message.strip_suffix(NOT_A_PATTERN) {
        return phrase!("toml.not_a_pattern", typed);
    }
    match names.split_first() {
        Some((typed, known)) if message.starts_with("unknown field") => {
            phrase!("toml.unknown_key", typed, offer = offer(typed, known))
        }
        Some((typed, known)) if message.starts_with("unknown variant") => {
            phrase!("toml.unknown_choice", typed, offer = offer(typed, known))
        }
        Some((key, _)) if message.starts_with("missing field") => phrase!("toml.missing_key", key),
        _ if says("escape") || says("unicode value") => phrase!("toml.backslash"),
        _ if message.starts_with("invalid type: string") && says("expected u") => phrase!("toml.quoted_number"),
        _ if says("expected a boolean") => phrase!("toml.needs_boolean"),
        _ if says("expected f64") => phrase!("toml.needs_number"),
        _ if says("expected struct Field") => phrase!("toml.needs_field"),
        _ if says("expected u") => phrase!("toml.needs_whole_number"),
        _ if line.contains(|c| is_quote_mark(c) && c != '"') && !value.starts_with(['"', '\'']) => {
            phrase!("toml.curly_quotes")
        }
        _ if says("unquoted key") => phrase!("toml.unquoted_key"),
        _ if ["[player]", "[player.group]", "[territory]", "[turn]"].contains(&line.trim()) => {
            phrase!("toml.single_brackets", heading = line.trim())
        }
        _ if says("duplicate key") => phrase!("toml.duplicate"),
        _ if says("must be quoted") || says("expected a string") => phrase!("toml.needs_quotes"),
        _ if says("expected a sequence") => phrase!("toml.needs_list"),
        _ if says("expected struct") || says("expected a map") => phrase!("toml.needs_section"),
        _ if says("unclosed") || says(" string, expected `") => phrase!("toml.unclosed"),
        _ if line.trim_start().starts_with("```") => phrase!("toml.markdown"),
        _ => phrase!("toml.other", detail = message.trim_end()),
    }
}
