//! Sorts the words of a unit's description into figures, keywords and the rest, part by part.

use std::ops::Range;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::orders::prose::cues::Cue;
use crate::orders::prose::glossary::Glossary;
use crate::orders::prose::scan::{Form, Mark, Text, Word};
use crate::orders::word_files::{self, UNITS};
use crate::orders::words::Figure;
use crate::rules::unit::{Slot, Tag, UnitKind};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Keyword {
    Slot(Slot),
    Role(Slot),
    Figure(Figure),
    Kind(UnitKind),
    Walker,
    Tag(Tag),
    Each,
}

pub static KEYWORDS: LazyLock<Glossary<Keyword>> =
    LazyLock::new(|| Glossary::new(word_files::rows(&UNITS, "keywords")));
pub static HINTS: LazyLock<Glossary<Keyword>> = LazyLock::new(|| Glossary::new(word_files::rows(&UNITS, "hints")));
static FILLERS: LazyLock<Glossary<()>> = LazyLock::new(|| Glossary::new(word_files::rows(&UNITS, "fillers")));

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum What {
    Word,
    /// Such as «за» or "for". It belongs to a name or to wargear only between two words.
    Filler,
    Number(u32),
    Figure(Figure, u32),
    /// `x10` or `10x`.
    Times(u32),
    Keyword(Keyword),
}

#[derive(Clone, Debug)]
pub struct Piece {
    pub what: What,
    pub words: Range<usize>,
}

/// What stands between two marks.
#[derive(Debug, Default)]
pub struct Part {
    pub pieces: Vec<Piece>,
    pub bracketed: bool,
    pub after: Option<Mark>,
}

impl Part {
    pub fn has_words(&self) -> bool {
        self.pieces.iter().any(|piece| piece.what == What::Word)
    }
}

/// The `skipped` words part what stands round them, as a mark does.
pub fn parts(text: &Text, words: Range<usize>, skipped: &[Range<usize>]) -> Vec<Part> {
    let mut parts = vec![Part::default()];
    let mut at = words.start;
    while at < words.end {
        let end = skipped.iter().map(|skip| skip.start).filter(|&start| start > at).fold(words.end, usize::min);
        let rest = &text.words[at..end];
        let found = match text.quotation(at) {
            _ if skipped.iter().any(|skip| skip.contains(&at)) => None,
            Some(quotation) => Some((What::Word, quotation.end.min(end) - at)),
            None => piece(rest),
        };
        let Some((what, length)) = found else {
            let after = if let Form::Mark(mark) = rest[0].form { Some(mark) } else { None };
            parts.push(Part { after, ..Part::default() });
            at += 1;
            continue;
        };
        if let Some(part) = parts.last_mut() {
            part.bracketed = rest[0].bracketed;
            part.pieces.push(Piece { what, words: at..at + length });
        }
        at += length;
    }
    parts.retain(|part| !part.pieces.is_empty());
    parts
}

/// None for a mark that parts two pieces.
fn piece(words: &[Word]) -> Option<(What, usize)> {
    if let Some(found) = facing(words).or_else(|| times(words)).or_else(|| figure(words)) {
        return Some(found);
    }
    let first = &words[0];
    Some(match (first.number(), KEYWORDS.find(words), FILLERS.find(words)) {
        // "Two units, 10 Warriors and…" only announces them.
        (Some(_), ..)
            if matches!(words, [_, squads, mark, ..] if Cue::Squads.is(squads) && (mark.is(Mark::Comma) || mark.is(Mark::Colon)))
                && first.key.starts_with(char::is_alphabetic) =>
        {
            (What::Filler, 2)
        }
        (Some(number), ..) => (What::Number(number), 1),
        // «Химера №2» is one model.
        _ if first.is(Mark::Hash) && words.get(1).is_some_and(|next| next.number().is_some()) => (What::Word, 2),
        _ if first.is_mark() => return None,
        _ if first.key == "w" && words.get(1).is_some_and(|next| next.is(Mark::Slash)) => (What::Word, 2),
        (_, Some((Keyword::Figure(_), length)), _) => (What::Word, length),
        // In «Шута-бойз» or "Scout-Major" a keyword is half of a word.
        (_, Some((keyword, length)), _)
            if !first.joined && words.get(length).is_none_or(|next| !next.joined || next.form != first.form) =>
        {
            (What::Keyword(keyword), length)
        }
        (_, _, Some(((), length))) if !first.joined => (What::Filler, length),
        _ => (What::Word, 1),
    })
}

/// Armour as front, side and rear. The side counts.
fn facing(words: &[Word]) -> Option<(What, usize)> {
    let label = KEYWORDS.find(words).filter(|(keyword, _)| *keyword == Keyword::Figure(Figure::Armour));
    let skipped =
        label.map_or(0, |(_, length)| length + usize::from(words.get(length).is_some_and(|next| next.is(Mark::Colon))));
    let figures: Vec<&Word> = words[skipped..].iter().filter(|word| !word.is(Mark::Slash)).take(3).collect();
    let values: Vec<u32> =
        figures.iter().map_while(|word| word.number().filter(|value| (9..=15).contains(value))).collect();
    let is_linked = |at: usize| words.get(skipped + at).is_some_and(|word| word.is(Mark::Slash));
    match values[..] {
        [_, side, _] if is_linked(1) && is_linked(3) => Some((What::Figure(Figure::Armour, side), skipped + 5)),
        [_, side, _] if figures[1].joined && figures[2].joined => {
            Some((What::Figure(Figure::Armour, side), skipped + 3))
        }
        _ => None,
    }
}

fn times(words: &[Word]) -> Option<(What, usize)> {
    let is_sign = Word::is_a_times_sign;
    let [first, second, rest @ ..] = words else { return None };
    let leads_on = rest.first().is_some_and(|next| next.number().is_some() && next.span.start == second.span.end);
    let is_summed = rest.get(1).is_some_and(|next| next.is(Mark::Plus) || next.is(Mark::Equals));
    match (first.number(), second.number()) {
        // «3*58» is a working.
        (Some(_), _) if leads_on && (second.is(Mark::Times) || is_sign(second) && is_summed) => Some((What::Filler, 3)),
        (Some(count), _) if second.is(Mark::Hash) => Some((What::Figure(Figure::Models, count), 2)),
        (Some(count), _) if is_sign(second) && !leads_on => Some((What::Times(count), 2)),
        (_, Some(count)) if is_sign(first) => Some((What::Times(count), 2)),
        _ => None,
    }
}

/// A number with the word or the sign for what it is, on either side.
fn figure(words: &[Word]) -> Option<(What, usize)> {
    let label_at = |at: usize| match KEYWORDS.find(words.get(at..)?)? {
        (Keyword::Figure(figure), length) => Some((figure, at + length)),
        _ => None,
    };
    let number_at = |at: usize| words.get(at).and_then(Word::number);
    let sign_at = |at: usize| {
        let sign = words.get(at).filter(|sign| sign.span.start == words[at - 1].span.end)?;
        let is_save = sign.is(Mark::Plus)
            && number_at(at - 1) <= Some(7)
            && words.get(at + 1).is_none_or(|next| next.span.start > sign.span.end || next.is_mark());
        is_save.then_some(Figure::Save).or(sign.is(Mark::Inches).then_some(Figure::Speed))
    };
    if let Some(number) = number_at(0) {
        let owns_it = |&(figure, end): &(Figure, usize)| {
            matches!(figure, Figure::Models | Figure::Points) || number_at(end).is_none()
        };
        let (figure, end) = label_at(1).filter(owns_it).or_else(|| Some((sign_at(1)?, 2)))?;
        return Some((What::Figure(figure, number), end));
    }
    let (figure, end) = label_at(0)?;
    let at = end + usize::from(words.get(end)?.is(Mark::Colon));
    // A letter is a label only where it touches its number, as in "T4".
    let number = number_at(at).filter(|_| words[0].letters() > 1 || words[at].joined)?;
    // «Сокрушитель душ 155» counts no souls.
    let is_a_price = figure == Figure::Models && at == end && number > super::MOST_MODELS;
    (!is_a_price).then(|| (What::Figure(figure, number), at + 1 + usize::from(sign_at(at + 1) == Some(figure))))
}
