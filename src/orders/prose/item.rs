//! A stretch of words with one meaning. Orders and reports each have their own meanings.

use std::ops::Range;

use super::scan::Text;

#[derive(Clone, Debug)]
pub struct Item<What> {
    pub what: What,
    pub words: Range<usize>,
    pub bracketed: bool,
}

/// `meaning_at` gives what begins at a word, and how many words it takes.
pub fn tag<What>(text: &Text, words: Range<usize>, meaning_at: impl Fn(usize) -> (What, usize)) -> Vec<Item<What>> {
    let mut items = Vec::new();
    let mut at = words.start;
    while at < words.end {
        let (what, length) = meaning_at(at);
        items.push(Item { what, words: at..at + length, bracketed: text.words[at].bracketed });
        at += length;
    }
    items
}

/// From the first item's words to the last one's.
pub fn words_of<What>(items: &[Item<What>]) -> Range<usize> {
    items.first().zip(items.last()).map_or(0..0, |(first, last)| first.words.start..last.words.end)
}

/// The longest reading wins, and of equals the first.
pub fn longest<What>(readings: impl IntoIterator<Item = Option<(What, usize)>>) -> Option<(What, usize)> {
    readings.into_iter().flatten().min_by_key(|&(_, length)| std::cmp::Reverse(length))
}
