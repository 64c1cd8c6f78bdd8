//! Text -> blocks -> orders and diagnostics. One parser serves receipts, dry runs, scenarios and the turn.

pub mod battle;
pub mod blocks;
pub mod body;
pub mod description;
#[cfg(test)]
mod fuzz_tests;
#[cfg(test)]
mod guide_tests;
mod line;
pub mod mistake;
mod names;
pub mod roster;
pub mod sheet;
#[cfg(test)]
mod tests;
mod tokens;
mod words;

#[cfg(test)]
pub use words::Verb;

/// In one message. Each may need a mail in answer.
pub const MAX_BLOCKS: usize = 50;
pub const MAX_LINES: usize = 1000;
pub const MAX_LINE_CHARS: usize = 500;
pub const MAX_NAME_CHARS: usize = 60;

/// A kind of group, in either language.
pub fn group_kind(typed: &str) -> Option<crate::rules::group::GroupKind> {
    words::GROUP_KINDS.whole(&tokens::tokenize(typed))
}
