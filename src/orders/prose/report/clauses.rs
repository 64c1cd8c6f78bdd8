//! Cuts a sentence of a report into clauses, each of which says one thing of one unit or side.

use std::ops::Range;

use super::items::{Item, Sense, What};
use crate::orders::mistake::Mistake;
use crate::orders::prose::cues::Cue;
use crate::orders::prose::endings::{self, Agreement};
use crate::orders::prose::item::words_of;
use crate::orders::prose::scan::{Mark, Text, Word};
use crate::rules::battle::Role;

#[derive(Clone)]
pub struct Clause<'a> {
    pub text: &'a Text,
    pub items: Vec<Item>,
}

impl Clause<'_> {
    pub fn has(&self, sense: Sense) -> bool {
        self.any(|item| item.is(sense))
    }

    pub fn has_mark(&self, mark: Mark) -> bool {
        self.any(|item| item.what == What::Mark(mark))
    }

    pub fn any(&self, is: impl Fn(&Item) -> bool) -> bool {
        self.items.iter().any(is)
    }

    pub fn position(&self, is: impl Fn(&Item) -> bool) -> Option<usize> {
        self.items.iter().position(is)
    }

    pub fn unknown(&self) -> usize {
        self.items.iter().filter(|item| item.what == What::Unknown).count()
    }

    /// Where each one stands.
    pub fn units(&self) -> Vec<usize> {
        (0..self.items.len()).filter(|&at| self.items[at].is_unit()).collect()
    }

    pub fn numbers(&self) -> Vec<u32> {
        self.items.iter().filter_map(Item::number).collect()
    }

    /// Whether it names no unit and counts nothing.
    pub fn is_general(&self) -> bool {
        !self.any(|item| item.is_unit() || item.number().is_some())
    }

    pub fn side(&self) -> Option<Role> {
        self.items.iter().take_while(|item| !item.is(Sense::Against)).find_map(Item::side)
    }

    pub fn is_aside(&self) -> bool {
        self.items.iter().all(|item| item.bracketed)
    }

    pub fn words(&self) -> Range<usize> {
        words_of(&self.items)
    }

    /// The first word of an item.
    pub fn word(&self, at: usize) -> &Word {
        &self.text.words[self.items[at].words.start]
    }

    pub fn word_before(&self) -> Option<&Word> {
        self.text.words[..self.words().start].last()
    }

    pub fn word_after(&self) -> Option<&Word> {
        self.text.words.get(self.words().end)
    }

    pub fn opens_brackets(&self) -> bool {
        self.word_after().is_some_and(|next| next.is(Mark::Open))
    }

    pub fn says(&self, cue: Cue) -> bool {
        self.any(|item| !item.is_unit() && cue.is_in(&self.text.words[item.words.clone()]))
    }

    pub fn follows_and(&self) -> bool {
        self.word_before().is_some_and(|word| Cue::And.is(word))
    }

    pub fn begins_a_sentence(&self) -> bool {
        self.word_before().is_none_or(|before| before.is(Mark::Stop))
    }

    pub fn typed(&self) -> String {
        self.text.typed(self.words())
    }

    pub fn unclear(&self) -> Mistake {
        Mistake::UnclearLoss { typed: self.typed() }
    }

    /// A question tells of nothing, unless it is tagged on to a loss: «Наёмники сбежали — за что я им плачу?»
    pub fn without_its_question(mut self) -> Self {
        if self.items.last().is_some_and(|last| last.what == What::Mark(Mark::Question)) {
            let end = self.items.iter().rposition(|item| matches!(item.what, What::Mark(Mark::Comma | Mark::Dash)));
            let opens_with_a_loss = matches!(&self.items[..], [unit, verb, ..] if unit.is_unit() && verb.is_harm());
            self.items.truncate(end.filter(|_| opens_with_a_loss).unwrap_or(0));
        }
        self
    }

    /// Gives a word the sense that its neighbours call for.
    fn reword(&mut self) {
        let (has_two_units, has_numbers) = (self.units().len() == 2, !self.numbers().is_empty());
        let verbs = self.items.iter().filter(|item| item.is_harm()).count();
        let sides: Vec<Role> = self.items.iter().filter_map(Item::side).collect();
        let is_between_sides =
            matches!(sides[..], [one, other] if one != other) && self.is_general() && self.unknown() == 0;
        let is_no_more = match &self.items[usize::from(self.items[0].side().is_some())..] {
            [unit, next, _] => unit.is_unit() && Cue::NoMore.begins(&self.text.words[next.words.start..]),
            _ => false,
        };
        for at in 0..self.items.len() {
            let counts_weapons = self.items.get(at + 1).is_some_and(|next| next.is(Sense::Weapon));
            let is_a_means = endings::is_an_instrumental_number(&self.word(at).key)
                && self.items.get(at + 1).is_some_and(|next| next.what == What::Unknown)
                && self.has(Sense::Killed);
            let start = self.items[at].words.start;
            let is_denied = Cue::Without.is_in(&self.text.words[start.saturating_sub(2)..start]);
            let has_no_object = !self.items[at..].iter().any(|item| item.is_unit() || item.number().is_some());
            self.items[at].what = What::Sense(match self.items[at].what {
                // «Клыки двумя ракетами разобрали Монолит»
                What::Number(_) if counts_weapons && has_two_units => Sense::Filler,
                // «…одним блином уничтожил»
                What::Number(_) if is_a_means => Sense::Filler,
                // «Два мельтовика» may be a unit.
                What::Sense(Sense::Weapon) if at > 0 && self.items[at - 1].number().is_some() => {
                    self.items[at].what = What::Unknown;
                    continue;
                }
                // «Спидер лишился мультимельты»
                What::Sense(Sense::Weapon)
                    if !has_numbers && !has_two_units && at > 0 && self.items[at - 1].is(Sense::Lost) =>
                {
                    Sense::Part
                }
                What::Sense(Sense::Weapon) => Sense::Filler,
                // «Торвальд одолел Лорда»
                What::Sense(Sense::Won)
                    if has_two_units && (endings::is_past(&self.word(at).key) || Cue::Beats.is(self.word(at))) =>
                {
                    Sense::Killed
                }
                // «Жатва разбила Алый ветер»
                What::Sense(Sense::Killed | Sense::KilledOrDied)
                    if is_between_sides && Cue::Routs.is(self.word(at)) =>
                {
                    Sense::Won
                }
                // «…стало на 7 меньше»
                What::Sense(Sense::Remain) if self.says(Cue::Fewer) => Sense::Lost,
                What::Unknown if has_numbers && Cue::Fewer.is(self.word(at)) => Sense::Filler,
                // «Байкеров больше нет»
                What::Unknown if is_no_more => Sense::Died,
                What::Sense(Sense::Not) if is_no_more => Sense::Filler,
                // «…без единого убитого»
                What::Sense(Sense::Died | Sense::KilledOrDied) if is_denied && verbs > 1 => Sense::Filler,
                // "Vorgath defeated Sehmet"
                What::Sense(Sense::Beaten)
                    if is_between_sides
                        && self.word(at).key == "defeated"
                        && self.items.get(at + 1).is_some_and(|next| next.side().is_some()) =>
                {
                    Sense::Won
                }
                // «7 живы»
                What::Sense(Sense::Unharmed) if has_numbers && verbs == 0 && self.items[at].words.len() == 1 => {
                    Sense::Remain
                }
                What::Sense(Sense::Killed)
                    if Cue::Got.is(self.word(at)) && (verbs > 1 || has_no_object && !self.has(Sense::Pronoun)) =>
                {
                    Sense::Filler
                }
                _ => continue,
            });
        }
    }

    /// «Когорту догнали и уничтожили Гончие» is one clause. If it is so, this one takes in the next.
    fn shares_its_object_with(&mut self, next: &mut Self) -> bool {
        let opens_with_an_object = self.units() == [0] && !self.is_uninflected(0) && self.items.len() == 2;
        let is_shared = opens_with_an_object
            && endings::is_past(&self.word(1).key)
            && !self.any(Item::is_harm)
            && next.follows_and()
            && next.items[0].is(Sense::Killed);
        if is_shared {
            self.items[1].what = What::Sense(Sense::Filler);
            self.items.append(&mut next.items);
        }
        is_shared
    }

    /// A unit, and nothing that is said of it.
    fn is_bare_unit(&self) -> bool {
        self.units().len() == 1
            && !self.is_aside()
            && self
                .items
                .iter()
                .all(|item| matches!(item.what, What::Unit(_) | What::Side(_) | What::Sense(Sense::Filler)))
    }

    /// What it says of its unit, if that can be said of the units before it too: «Байкеры и спидер целы».
    fn shared_predicate(&self, follows_a_verb: bool) -> Option<&[Item]> {
        let [unit] = self.units()[..] else { return None };
        let verb = self.position(|item| item.is_harm() || item.is(Sense::Unharmed) || item.is(Sense::Deed))?;
        let key = &self.word(verb).key;
        let is_plural = key.ends_with('ы') || endings::of_verb(key) == Some(Agreement::Plural);
        // «…без потерь» has no number of its own.
        let is_plural = is_plural || self.items[verb].is(Sense::Unharmed) && self.items[verb].words.len() > 1;
        let is_for_each = self.numbers().is_empty() || self.says(Cue::Each);
        (self.follows_and()
            && unit < verb
            && is_for_each
            && self.is_uninflected(unit)
            && !self.has(Sense::Killed)
            && (is_plural || !follows_a_verb && (key.is_ascii() || !self.items[verb].is_harm())))
        .then(|| &self.items[unit + 1..])
    }
}

/// What stands in brackets is a clause of its own, after the one that it interrupts.
pub fn of<'a>(text: &'a Text, items: &[Item]) -> Vec<Clause<'a>> {
    let mut items = without_glosses(items);
    merge_namings(&mut items);
    let mut clauses = Vec::new();
    let mut start = 0;
    for (at, item) in items.iter().enumerate() {
        let so_far = &items[start..at];
        let parts = match item.what {
            // «Лутазы после этого сбежали»
            What::Sense(Sense::And | Sense::But)
                if item.words.len() > 1
                    && matches!(so_far, [unit] if unit.is_unit())
                    && items.get(at + 1).is_some_and(Item::is_harm) =>
            {
                false
            }
            What::Mark(Mark::Comma | Mark::Stop | Mark::Open | Mark::Close) | What::Sense(Sense::And | Sense::But) => {
                true
            }
            // After a unit or «Победа», what follows the colon is part of the clause.
            What::Mark(Mark::Colon) => {
                let is_whole =
                    so_far.iter().any(Item::is_harm) && so_far.iter().filter(|item| item.is_unit()).count() > 1;
                let ends_a_story = (is_whole || so_far.iter().filter(|item| item.what == What::Unknown).count() > 2)
                    && items.get(at + 1).is_some_and(Item::is_unit);
                ends_a_story || !so_far.iter().any(|item| item.is_unit() || item.is(Sense::Won))
            }
            _ => false,
        };
        if parts || begins_anew(so_far, &items[at..]) {
            clauses.push(so_far);
            start = at + usize::from(parts);
        }
    }
    clauses.push(&items[start..]);
    let clauses = clauses.into_iter().filter(|items| !items.is_empty());
    let mut clauses: Vec<Clause> = clauses.map(|items| Clause { text, items: items.to_vec() }).collect();
    clauses.dedup_by(|next, before| before.shares_its_object_with(next));
    clauses.iter_mut().for_each(Clause::reword);
    share_predicates(&mut clauses);
    clauses
}

/// «Ведьмы (Wyches)» names one unit twice.
fn without_glosses(items: &[Item]) -> Vec<Item> {
    let mut kept = Vec::new();
    let mut rest = items;
    while let [item, after @ ..] = rest {
        let mut item = item.clone();
        rest = after;
        if let (What::Unit(mention), [open, Item { what: What::Unit(gloss), .. }, close, after @ ..]) =
            (&mut item.what, after)
            && (&open.what, &close.what) == (&What::Mark(Mark::Open), &What::Mark(Mark::Close))
            && mention.things.iter().any(|(unit, _)| gloss.best(Some) == [unit])
        {
            mention.narrow(gloss);
            rest = after;
        }
        kept.push(item);
    }
    kept
}

/// «3 фаера из Alpha» and «скаутов с дробовиками» name one unit in two parts.
fn merge_namings(items: &mut [Item]) {
    for first in 0..items.len() {
        let links = items[first + 1..]
            .iter()
            .take(2)
            .take_while(|item| item.is(Sense::OutOf) || item.is(Sense::Filler) || item.side().is_some())
            .count();
        let (before, after) = items.split_at_mut(first + 1 + links);
        let (What::Unit(one), Some(What::Unit(other))) =
            (&mut before[first].what, after.first().map(|item| &item.what))
        else {
            continue;
        };
        if one.things.iter().filter(|(unit, _)| other.things.iter().any(|(own, _)| own == unit)).count() == 1 {
            one.narrow(other);
            after[0].what = What::Sense(Sense::Filler);
        }
    }
}

/// Where a comma was left out.
fn begins_anew(so_far: &[Item], rest: &[Item]) -> bool {
    let is_counted = |count: &Item, sign: &Item| {
        count.number().is_some() && (sign.what == What::Mark(Mark::Minus) || sign.is(Sense::Minus))
    };
    let is_told = || so_far.iter().any(Item::is_unit) && so_far.iter().any(Item::is_harm);
    match (&rest[0].what, so_far) {
        // «кавалерия -1 волки -6»
        (What::Unit(_), [.., unit, sign, count]) => unit.is_unit() && is_counted(count, sign),
        // «у меня минус 2 байкера у него минус 1 паук»
        (What::Side(_), [.., last]) => last.is_unit() && rest.get(1).is_some_and(Item::is_harm) && is_told(),
        // «Химера сгорела не сделав ни выстрела»
        (What::Sense(Sense::Not), _) => rest.get(1).is_some_and(|next| next.what == What::Unknown) && is_told(),
        _ => false,
    }
}

fn share_predicates(clauses: &mut [Clause]) {
    let first_verb = clauses.iter().position(|clause| clause.any(Item::is_harm));
    for at in 1..clauses.len() {
        let (before, rest) = clauses.split_at_mut(at);
        let Some(predicate) = rest[0].shared_predicate(first_verb.is_some_and(|first| first < at)) else { continue };
        for clause in before.iter_mut().rev().take_while(|clause| clause.is_bare_unit()) {
            clause.items.extend_from_slice(predicate);
        }
    }
}
