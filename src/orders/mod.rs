//! Text -> blocks -> orders and diagnostics. One parser serves receipts, dry runs, scenarios and the turn.

pub mod battle;
pub mod blocks;
pub mod body;
pub mod deals;
pub mod description;
mod details;
#[cfg(test)]
mod fuzz_tests;
#[cfg(test)]
mod guide_tests;
mod headless;
mod line;
pub mod lines;
pub mod lists;
pub mod mistake;
mod names;
mod pieces;
pub mod plain;
mod prose;
#[cfg(test)]
mod prose_tests;
mod rereading;
pub mod roster;
pub mod sheet;
mod statement;
pub mod subjects;
#[cfg(test)]
mod tests;
mod tokens;
#[cfg(test)]
mod trial_tests;
mod word_files;
mod words;

#[cfg(test)]
pub use words::Verb;

/// In one message. Each may need a mail in answer.
pub const MAX_BLOCKS: usize = 50;
pub const MAX_LINES: usize = 1000;
pub const MAX_LINE_CHARS: usize = 500;
/// Of one block. Free wording is far slower to read than the plain form.
const MAX_PROSE_KILOBYTES: usize = 32;
pub const MAX_NAME_CHARS: usize = 60;
/// No territory's name has more words than this.
const PLACE_WORDS: usize = 6;

/// A kind of group, in either language.
pub fn group_kind(typed: &str) -> Option<crate::rules::group::GroupKind> {
    words::GROUP_KINDS.whole(&tokens::tokenize(typed))
}

/// Whether a line, by its first word, was to form a group or recruit a unit.
pub fn makes_something(typed: &str, plain: Option<&crate::rules::ruleset::Bilingual>) -> bool {
    let tokens = tokens::tokenize(plain.map_or(typed, |plain| &plain.en));
    matches!(words::VERBS.prefix(&tokens), Some((words::Verb::Form | words::Verb::Recruit, _)))
}

/// By its keywords, since names may be in either language. None if they do not tell.
pub fn is_in_russian(reading: &blocks::Reading) -> Option<bool> {
    if let [blocks::Block { header: blocks::Header::Query { .. }, lines }] = &reading.blocks[..] {
        return Some(!lines.concat().is_ascii());
    }
    let unread = reading.warnings.iter().filter_map(|warning| match warning {
        blocks::Warning::NoHeader { line }
        | blocks::Warning::NoBattleHeader { line }
        | blocks::Warning::BareConfirmation { line } => Some(line),
        _ => None,
    });
    let lines = reading.blocks.iter().flat_map(|block| &block.lines).chain(unread);
    let keywords: Vec<bool> = lines.take(20).flat_map(|line| prose::keywords_are_russian(line)).collect();
    let russian = keywords.iter().filter(|&&is_russian| is_russian).count();
    (2 * russian != keywords.len()).then_some(2 * russian > keywords.len())
}
