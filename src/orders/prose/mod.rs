//! Free wording: what players write when they write to a person. A line is obeyed only if every name, place and
//! number in it is accounted for by one reading.

pub mod codex;
pub mod cues;
pub mod endings;
pub mod glossary;
pub mod headers;
mod item;
mod likeness;
pub mod mentions;
pub mod orders;
pub mod report;
pub mod scan;
pub mod sketch;

use super::words::{EVERYONE, FILLERS, NOUNS};

/// Whether a word means something to any reader, and so needs quote marks to be a name.
pub fn is_keyword(word: &str) -> bool {
    let words = scan::Text::of(word).words;
    let is_plain_keyword =
        |key: &str| [&*EVERYONE, &*FILLERS, &*NOUNS].iter().any(|lexicon| lexicon.get(key).is_some());
    words.iter().any(|word| word.form != scan::Form::Letters || is_plain_keyword(&word.key))
        || orders::SENSES.find(&words).is_some()
        || sketch::KEYWORDS.find(&words).is_some()
}

/// One answer for each verb and preposition of the line that is not in a name with capitals.
pub fn keywords_are_russian(line: &str) -> Vec<bool> {
    let text = scan::Text::of(&line[..line.floor_char_boundary(super::MAX_LINE_CHARS)]);
    let is_keyword = |&at: &usize| {
        let words = &text.words[at..];
        let is_known = orders::SENSES.find(words).is_some() || report::is_keyword(words);
        is_known && words[0].quote.is_none() && words[0].letters() > 1 && (at == 0 || !text.is_capitalised(at))
    };
    (0..text.words.len()).filter(is_keyword).map(|at| !text.words[at].key.is_ascii()).collect()
}
