//! The lines of a block, each with what was made of it.

use super::mistake::Mistake;
use super::tokens::{Token, tokenize};
use super::{MAX_LINE_CHARS, MAX_LINES, MAX_PROSE_KILOBYTES};
use crate::rules::ruleset::Bilingual;

#[derive(Clone, Debug)]
pub struct Line<T> {
    /// From 1, blank lines included.
    pub number: usize,
    pub text: String,
    pub private: bool,
    pub reading: Result<T, Mistake>,
    /// The same in the plain form, if it was worded freely. One typed line may then give several of these.
    pub plain: Option<Bilingual>,
}

/// How much free wording a block has had.
#[derive(Default)]
pub(super) struct ProseBudget(usize);

impl ProseBudget {
    pub fn spend(&mut self, line: &str) -> Result<(), Mistake> {
        self.0 += line.len();
        let max = MAX_PROSE_KILOBYTES;
        if self.0 <= max << 10 { Ok(()) } else { Err(Mistake::TooMuchProse { max }) }
    }
}

/// Cuts lines into tokens within the limits. Blank lines and comments are left out.
pub(super) fn prepare<'a>(lines: impl IntoIterator<Item = &'a String>) -> Vec<Line<Vec<Token>>> {
    let mut prepared = Vec::new();
    for (number, text) in (1..).zip(lines) {
        let reading = if prepared.len() >= MAX_LINES {
            Err(Mistake::TooManyLines { max: MAX_LINES })
        } else if text.len() > MAX_LINE_CHARS && text.chars().count() > MAX_LINE_CHARS {
            Err(Mistake::LineTooLong { max: MAX_LINE_CHARS })
        } else {
            Ok(tokenize(text))
        };
        if !reading.as_ref().is_ok_and(Vec::is_empty) {
            prepared.push(Line {
                number,
                text: first_chars(text.trim(), MAX_LINE_CHARS).to_owned(),
                private: false,
                reading,
                plain: None,
            });
        }
        if prepared.len() > MAX_LINES {
            break;
        }
    }
    prepared
}

fn first_chars(text: &str, count: usize) -> &str {
    text.char_indices().nth(count).map_or(text, |(end, _)| &text[..end])
}
