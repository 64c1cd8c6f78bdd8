//! The army's name, where a typed list has no line for it.

use super::list::ArmyList;
use super::vocabulary::{FIELDS, ListWord, Vocabulary, WORDS};
use crate::orders::prose::endings;
use crate::orders::prose::scan::{Form, Mark, Text, Word};
use crate::orders::prose::sketch::KEYWORDS;

const LONGEST_TITLE: usize = 5;

/// As in «Армия называется "Пепел"».
pub fn stated(text: &Text) -> Option<String> {
    let (at, _) = WORDS.all_in(&text.words).find(|&(_, word)| word == ListWord::Called)?;
    Some(text.typed((at..text.words.len()).find_map(|at| text.quotation(at))?))
}

/// From one of the first two lines, if it stands above the units and groups.
pub fn in_title(vocabulary: &Vocabulary, list: &ArmyList, lines: &[String]) -> Option<String> {
    let first_listed =
        list.units.iter().map(|unit| unit.line).chain(list.groups.iter().map(|group| group.line)).min()?;
    let above = lines.iter().take(first_listed - 1).filter(|line| !line.trim().is_empty());
    // What follows a field of the sheet may be that field's text.
    let texts = above.take(2).map(|line| vocabulary.scan(line));
    texts.take_while(|text| !is_a_field(text)).find_map(|text| title(vocabulary, &text))
}

fn is_a_field(text: &Text) -> bool {
    FIELDS.find(&text.words).is_some_and(|(_, length)| text.words.get(length).is_none_or(Word::is_mark))
}

/// A few words that are no talk, perhaps with the codex and the points after them: «Стальной Кулак (гвардия, 1500)».
fn title(vocabulary: &Vocabulary, text: &Text) -> Option<String> {
    let is_a_sum = |word: &Word| word.number() >= Some(500);
    let end = text.words.iter().position(|word| word.is_mark() || is_a_sum(word)).unwrap_or(text.words.len());
    let (name, rest) = text.words.split_at(end);
    let only_describes = |words: &[Word]| vocabulary.codex_in(words).is_some() || words.iter().any(is_a_sum);
    let stands_alone = rest.iter().all(Word::is_mark) || only_describes(rest) && rest.len() <= 2 * LONGEST_TITLE;
    let is_a_sentence = rest.iter().any(|word| word.is(Mark::Stop) || word.is(Mark::Question));
    let is_a_verb = |word: &str| endings::is_a_verb(word) || endings::is_past(word);
    let is_talk = WORDS.all_in(name).any(|(_, word)| matches!(word, ListWord::Talk | ListWord::Total))
        || (1..end).any(|at| !text.is_capitalised(at) && is_a_verb(&name[at].key));
    let is_a_name = (1..=LONGEST_TITLE).contains(&end)
        && (text.is_capitalised(0) || name[0].form != Form::Letters && end > 1)
        && !vocabulary.is_only_a_codex(name)
        && KEYWORDS.find(name).is_none();
    (is_a_name && stands_alone && !is_a_sentence && !is_talk).then(|| text.typed(0..end))
}
