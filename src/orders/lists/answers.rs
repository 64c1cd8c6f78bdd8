//! What an applicant adds to a list: the hero, the upgrade, or what a line lacked.

use super::list::{ArmyList, Entry};
use super::vocabulary::{ListWord, Vocabulary, WORDS, has_word};
use crate::orders::prose::mentions::Known;
use crate::orders::prose::orders::{Act, SENSES, Sense};
use crate::orders::prose::scan::{Mark, Text};
use crate::orders::prose::sketch::{Setting, Sketch};
use crate::orders::words::Figure;
use crate::rules::ruleset::Ruleset;
use crate::rules::unit::{Slot, Tag, UnitKind};

/// With more words than this, a line that names a codex or says "yes" is talk.
const SHORT_ANSWER: usize = 5;

/// Returns whether any of the lines was an answer.
pub fn take(rules: &Ruleset, list: &mut ArmyList, lines: &[String]) -> bool {
    let vocabulary = Vocabulary::new(rules);
    let answers = lines.iter().take(super::MAX_UNITS).flat_map(|line| line.split_inclusive(';'));
    answers.filter(|answer| take_one(&vocabulary, list, answer)).count() > 0
}

pub fn address_in(line: &str) -> Option<String> {
    let is_address =
        |word: &&str| word.split_once('@').is_some_and(|(name, host)| !name.is_empty() && host.contains('.'));
    line.split(|c: char| c.is_whitespace() || "<>(),;:".contains(c))
        .find(is_address)
        .map(|word| word.trim_end_matches('.').to_owned())
}

fn take_one(vocabulary: &Vocabulary, list: &mut ArmyList, line: &str) -> bool {
    if let Some(address) = address_in(line) {
        list.email = Some(address);
        return true;
    }
    // The number that begins it is a line's, and no bullet.
    let mut text = Text::of(&line[..line.floor_char_boundary(crate::orders::MAX_LINE_CHARS)]);
    vocabulary.slang.translate(&mut text.words);
    if text.words.last().is_some_and(|last| last.is(Mark::Question)) {
        return false;
    }
    let is_short = text.words.iter().filter(|word| !word.is_mark()).count() <= SHORT_ANSWER;
    let is_denied = SENSES.all_in(&text.words).any(|(_, sense)| sense == Sense::Not);
    let is_about_the_hero = take_hero(vocabulary, list, &text, is_short);
    let is_about_a_unit = !is_denied && take_details(vocabulary, list, &text);
    let codex = vocabulary.codex_in(&text.words).filter(|_| is_short && !is_about_a_unit && !is_about_the_hero);
    let agrees = is_short && !is_denied && has_word(&text.words, ListWord::Agreement);
    list.is_confirmed |= agrees;
    let is_answer = is_about_the_hero || is_about_a_unit || codex.is_some() || agrees;
    list.codex = codex.or(list.codex.take());
    is_answer
}

/// A sentence beside the list, which is taken only for what it says of the hero.
pub fn take_aside(vocabulary: &Vocabulary, list: &mut ArmyList, text: &Text) {
    take_hero(vocabulary, list, text, false);
}

/// The unit that the text speaks of, by its line or its name, and the word after that.
fn subject(vocabulary: &Vocabulary, units: &[Entry], text: &Text) -> Option<(usize, usize)> {
    let start = WORDS.find(&text.words).filter(|(word, _)| *word == ListWord::Line).map_or(0, |(_, length)| length);
    let start = start + usize::from(text.words.get(start)?.is(Mark::Hash));
    let is_a_line = start > 0 || text.words.get(1).is_some_and(|next| next.is_mark());
    let by_line = text
        .words
        .get(start)?
        .number()
        .filter(|_| is_a_line)
        .and_then(|line| units.iter().position(|unit| unit.line == line as usize));
    by_line.map(|unit| (unit, start + 1)).or_else(|| {
        let mut names = Known::default();
        units.iter().enumerate().for_each(|(at, unit)| names.add(at, &unit.sketch.name, &vocabulary.slang));
        let named = |at: usize| {
            let mention = names
                .find(text, at)
                .filter(|mention| mention.is_whole() || SENSES.find(&text.words[at..]).is_none())?;
            if let [unit] = mention.best(|unit| Some(*unit))[..] { Some((unit, at + mention.length)) } else { None }
        };
        (0..text.words.len()).find_map(named)
    })
}

fn take_hero(vocabulary: &Vocabulary, list: &mut ArmyList, text: &Text, is_short: bool) -> bool {
    let says = |act| SENSES.all_in(&text.words).any(|(_, sense)| sense == Sense::Act(act));
    let (names_hero, names_upgrade) = (says(Act::Hero), says(Act::Upgrade));
    let unit = if names_hero || is_short { subject(vocabulary, &list.units, text) } else { None };
    // «Чемпион Императора» is a unit.
    let is_in_the_name = |at: usize| {
        unit.is_some_and(|(unit, end)| {
            at < end && crate::rules::name::stems(&list.units[unit].sketch.name).contains(&text.words[at].stem)
        })
    };
    let upgrade = vocabulary
        .upgrades
        .all_in(&text.words)
        .find(|&(at, _)| (names_hero || names_upgrade || is_short) && !is_in_the_name(at));
    let hero = unit.map(|(unit, _)| unit).filter(|_| names_hero);
    for (at, unit) in list.units.iter_mut().enumerate().filter(|_| hero.is_some()) {
        let tags = &mut unit.sketch.details.tags;
        if Some(at) == hero {
            tags.insert(Tag::Hero)
        } else {
            tags.remove(&Tag::Hero)
        };
    }
    let is_answer = hero.is_some() || upgrade.is_some();
    if let Some((at, id)) = upgrade {
        let takes_detail = vocabulary.rules.upgrades.get(&id).is_some_and(|row| row.detail);
        let detail = (at + 1..text.words.len()).find(|&at| takes_detail && !text.words[at].is_mark());
        list.upgrade = Some((id, detail.map(|at| text.from(at).trim_end_matches([')', '.']).to_owned())));
    }
    is_answer
}

/// As in «5: элита, 10 моделей» or «Ветераны — транспорт 55».
fn take_details(vocabulary: &Vocabulary, list: &mut ArmyList, text: &Text) -> bool {
    let all: Vec<Entry> = list.units.iter().chain(&list.unpriced).cloned().collect();
    let Some((at, start)) = subject(vocabulary, &all, text) else { return false };
    let rest = if start < text.words.len() { text.from(start) } else { return false };
    // The name in front keeps a keyword such as «танк» from being taken for one.
    let mut details = Text::of(&format!("\"unit\" {rest}"));
    vocabulary.slang.translate(&mut details.words);
    let said = Sketch::of(&details, 0..details.words.len(), &[], Setting::List);
    let mut entry = all[at].clone();
    let price = said.figure(Figure::Points);
    let is_transport = entry.sketch.addition.is_some()
        && price.is_some_and(|price| price < entry.points())
        && (said.slot == Some(Slot::None) || !said.details.wargear.is_empty() || said.slot.is_none());
    let transport = is_transport.then(|| split_off_transport(&mut entry, price.unwrap_or(0)));
    if !is_transport && !amend(&mut entry, said) {
        return false;
    }
    match at.checked_sub(list.units.len()) {
        None => drop(list.units.splice(at..=at, [entry].into_iter().chain(transport))),
        Some(unpriced) if entry.points() > 0 => {
            list.unpriced.remove(unpriced);
            let at = list.units.partition_point(|unit| unit.line < entry.line);
            list.units
                .insert(at, Entry { group: list.units.get(at.saturating_sub(1)).and_then(|unit| unit.group), ..entry });
        }
        Some(unpriced) => list.unpriced[unpriced] = entry,
    }
    true
}

/// False if nothing was said.
fn amend(entry: &mut Entry, said: Sketch) -> bool {
    let sketch = &mut entry.sketch;
    let states_kind = !said.kind_guessed;
    let is_answer = said.slot.is_some()
        || states_kind
        || !said.details.figures.is_empty()
        || said.details.tags.iter().any(|&tag| tag != Tag::Hero);
    entry.slot_guessed &= said.slot.is_none();
    sketch.slot = said.slot.or(sketch.slot);
    if states_kind {
        (sketch.details.kind, sketch.details.walker, sketch.kind_guessed) =
            (said.details.implied_kind(), said.details.walker, false);
    }
    sketch.models_guessed &= said.figure(Figure::Models).is_none();
    sketch.details.figures.extend(said.details.figures);
    sketch.details.tags.extend(said.details.tags);
    is_answer
}

fn split_off_transport(squad: &mut Entry, price: u32) -> Entry {
    let name = squad.sketch.addition.take().unwrap_or_default();
    squad.sketch.details.wargear.retain(|item| *item != name);
    squad.sketch.details.figures.insert(Figure::Points, squad.points() - price);
    squad.sketch.details.transport = Some(crate::rules::name::Name::new(&name));
    let mut sketch = Sketch { name, slot: Some(Slot::None), copies: 1, ..Sketch::default() };
    sketch.details.kind = Some(UnitKind::Vehicle);
    sketch.details.figures.insert(Figure::Points, price);
    Entry { sketch, slot_guessed: false, ..*squad }
}
