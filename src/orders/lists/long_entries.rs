//! A unit that takes several lines: its slot and name, then its size or wargear, then its price alone.

use super::vocabulary::Vocabulary;
use crate::orders::prose::scan::Mark;
use crate::orders::prose::sketch::{KEYWORDS, Keyword};
use crate::orders::words::Figure;

const MOST_LINES: usize = 4;
/// A smaller number on the first line counts units or models.
const LEAST_PRICE: u32 = 35;

/// The entry that these lines begin with, as one line, and how many it took.
pub fn starting(vocabulary: &Vocabulary, lines: &[String]) -> Option<(String, usize)> {
    lines.first().filter(|line| line.contains(':'))?;
    let is_only_a_price = |line: &String| {
        let words = if line.len() <= 30 { vocabulary.scan(line).words } else { Vec::new() };
        let is_labelled = |rest| matches!(KEYWORDS.find(rest), Some((Keyword::Figure(Figure::Points), _)));
        matches!(&words[..], [price, rest @ ..] if price.number().is_some() && rest.len() == 1 && is_labelled(rest))
    };
    let last = 1 + lines.iter().take(MOST_LINES).skip(1).position(is_only_a_price)?;
    let texts: Vec<_> = lines[..last].iter().map(|line| vocabulary.scan(line)).collect();
    let first = &texts[0];
    let has_a_slot = |words: &[_]| matches!(KEYWORDS.find(words), Some((Keyword::Slot(_), _)));
    let colon = first.words.iter().position(|word| word.is(Mark::Colon)).filter(|&at| at + 1 < first.words.len())?;
    let is_one_entry = has_a_slot(&first.words)
        && !texts[1..].iter().any(|text| text.words.is_empty() || has_a_slot(&text.words))
        && !texts.iter().flat_map(|text| &text.words).any(|word| word.number() >= Some(LEAST_PRICE));
    if !is_one_entry {
        return None;
    }
    // The 2 of "Troops 2:" is no size.
    let head = format!("{}: {}", first.typed(0..1), first.from(colon + 1));
    let head = if first.words[colon - 1].number().is_some() && colon == 2 { &head } else { &lines[0] };
    let whole = [head].into_iter().chain(&lines[1..=last]).map(|line| line.trim()).collect::<Vec<_>>().join(", ");
    Some((whole, last + 1))
}
