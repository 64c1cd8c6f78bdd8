//! Tells story from loss. What might hide a loss is never taken for story.

use super::Reader;
use super::clauses::Clause;
use super::items::{Fighter, Item, Sense, What, battle_number};
use crate::orders::prose::cues::Cue;
use crate::orders::prose::scan::Mark;

/// A paragraph with so many words that mean nothing to a report, and none that tells of harm, is story.
const STORY_WORDS: usize = 3;

pub fn is_a_paragraph_of_story(items: &[Item]) -> bool {
    let is_a_fact = |item: &Item| item.is_harm() || item.is(Sense::Losses);
    items.iter().filter(|item| item.what == What::Unknown).count() >= STORY_WORDS && !items.iter().any(is_a_fact)
}

impl Clause<'_> {
    /// «Рапторы не потеряли никого», «потерь нет», «Рино цел»
    pub fn denies_harm(&self) -> bool {
        let has_harm = self.any(|item| item.is_harm() && !item.is(Sense::Remain));
        // «Торвальд потерял 2 раны»
        let counts_wounds =
            self.text.words[self.words()].windows(2).any(|pair| pair[0].number().is_some() && Cue::Wounds.is(&pair[1]));
        let loses_no_model = match self.verb() {
            Some(Sense::Lost | Sense::Minus) => self.says(Cue::Harmless),
            Some(Sense::Killed | Sense::Died) => counts_wounds && self.says(Cue::TakesOff),
            _ => false,
        } && !self.has(Sense::Fled);
        // «Инкубов больше нет», "no Incubi left"
        let may_deny_the_unit = self.any(Item::is_unit)
            && self.has(Sense::Not)
            && !has_harm
            && !self.has(Sense::Losses)
            && !self.has(Sense::Unharmed)
            && (self.has(Sense::Remain) || self.items.last().is_some_and(|last| last.is(Sense::Not)));
        self.numbers().is_empty()
            && !may_deny_the_unit
            && (self.is_negated()
                || loses_no_model
                || !has_harm && (self.has(Sense::Unharmed) || self.has(Sense::Remain)))
    }

    /// "No Screamers" and «от поджигал остались одни баллоны» may mean that none is left.
    pub fn denies_the_unit(&self) -> bool {
        let is_left_of_it = self.has(Sense::Remain)
            && self.numbers().is_empty()
            && self.unknown() > 0
            && self.units().first().is_some_and(|&at| at > 0 && Cue::Cause.is(self.word(at - 1)));
        is_left_of_it
            || matches!(&self.items[..], [no, unit] if no.is(Sense::Not) && unit.is_unit() && self.word(0).key == "no")
    }

    /// In «ни в чём не повинная Химера сгорела» a unit parts "not" from the verb, and something else is denied.
    fn is_negated(&self) -> bool {
        let (Some(not), verb) = (self.position(|item| item.is(Sense::Not)), self.position(Item::is_harm)) else {
            return false;
        };
        let between = verb.and_then(|verb| self.items.get(not..verb)).unwrap_or_default();
        let is_parted = between.iter().any(Item::is_unit) && between.iter().any(|item| item.what == What::Unknown);
        !is_parted || between.iter().skip(1).any(|item| item.is(Sense::Not))
    }

    /// A clause that names no unit, and whose numbers and verbs are of something else.
    pub fn is_of_no_unit(&self, follows_a_unit: bool) -> bool {
        let is_of_a_force = self.any(|item| item.side().is_some() || item.is(Sense::Force));
        let is_a_score = self.has(Sense::Measure) && !self.any(Item::is_harm);
        // «Шесть ходов резались за руины»
        let is_mutual =
            (0..self.items.len()).any(|at| self.items[at].is(Sense::Killed) && self.word(at).key.ends_with("сь"));
        let is_a_working = self.has_mark(Mark::Equals) || self.has_mark(Mark::Times);
        match self.verb() {
            _ if self.any(Item::is_unit) => false,
            _ if is_a_working
                || is_a_score
                || self.says(Cue::Dice)
                    && self.is_general()
                    && !self.has(Sense::Pronoun)
                    && self.begins_a_sentence() =>
            {
                true
            }
            // «Утешает одно: …»
            None if self.unknown() > 0
                && self.begins_a_sentence()
                && self.word_after().is_some_and(|next| next.is(Mark::Colon)) =>
            {
                true
            }
            _ if !self.is_general() || self.has(Sense::Whole) => false,
            // «Павшим вечная память», «меня расстреляли с дистанции»
            Some(_) if self.has(Sense::Deed) && self.unknown() <= 1 && !self.has(Sense::Pronoun) && !follows_a_unit => {
                true
            }
            Some(Sense::Killed) if self.items[0].side().is_some() && Cue::Object.is(self.word(0)) => true,
            // "Got stomped" has nobody to be said of.
            Some(_) if !follows_a_unit && !is_of_a_force && self.unknown() == 0 => true,
            // «Кусака меня съел», «атака разбита»
            Some(Sense::Killed | Sense::KilledOrDied) => is_mutual || is_of_a_force && self.unknown() == 0,
            Some(_) => is_of_a_force && self.says(Cue::Routed),
            // «Враг бежал» may be said of each unit, but a side that has lost retreats anyway.
            None => {
                self.has(Sense::Force)
                    || is_of_a_force && self.has(Sense::Fled)
                    || self.has(Sense::Absent) && self.unknown() > 0
            }
        }
    }
}

impl Reader {
    /// A verb of harm with no unit and no count, before the result of a report that goes on to list its losses.
    pub(super) fn is_in_a_prologue(&self, clause: &Clause) -> bool {
        clause.is_general()
            && clause.unknown() > 0
            && self.last.victim.is_none()
            && self.section.is_none()
            && !(self.has_losses || self.has_result || self.whole_report.is_empty())
    }

    /// For a clause that names units, and has no verb of harm and no count.
    pub(super) fn is_story(&self, clause: &Clause) -> bool {
        let is_a_title = !self.has_losses && clause.words().any(|at| battle_number(&clause.text.words, at).is_some());
        let is_harmless = is_a_title
            || clause.has(Sense::Deed)
            || clause.has(Sense::Against) && !self.has_losses
            || clause.says(Cue::Elsewhen)
            || clause.says(Cue::Harmless);
        match clause.units()[..] {
            _ if clause.has(Sense::By)
                || clause.has(Sense::Whole) && !is_harmless && (!self.is_in_story || self.has_result) =>
            {
                false
            }
            _ if is_harmless => true,
            // A story opens the report, and the losses follow.
            _ if (self.is_in_story && clause.unknown() > 0
                || !self.has_result && self.section.is_none() && clause.items.len() > 1)
                && !self.has_losses
                && !self.whole_report.is_empty() =>
            {
                true
            }
            [at] if clause.unknown() > 0 => self.is_story_of(clause, at),
            // «Азгар поднял голову тирана», with the tyrant's death told further on.
            [first, second] => {
                self.is_in_story
                    && !self.has_losses
                    && clause.is_uninflected(first)
                    && self.is_told_later(clause, second)
            }
            _ => false,
        }
    }

    fn is_told_later(&self, clause: &Clause, at: usize) -> bool {
        self.fighter(clause, at, self.likely_side())
            .is_ok_and(|unit| self.whole_report.has(&unit) && !self.ledger.has(&unit))
    }

    /// The verb is not known, so something else must show that it is harmless.
    fn is_story_of(&self, clause: &Clause, at: usize) -> bool {
        let is_its_subject = clause.is_uninflected(at) || clause.likeliest(at).is_some_and(Fighter::is_a_person);
        let is_an_opening = self.section.is_none()
            && !self.has_losses
            && (self.is_in_story || !self.has_result && clause.unknown() > 1);
        // «…чья кровь льётся» is only like a name.
        let is_no_name = self.is_in_story && clause.unknown() > 1 && clause.is_a_likeness(at);
        let is_told = self.fighter(clause, at, None).is_ok_and(|unit| self.ledger.has(&unit));
        is_an_opening && is_its_subject
            || is_no_name
            || is_told && self.is_in_story && clause.unknown() > 2
            || clause.is_uninflected(at) && self.has_a_verb_next(clause)
            || self.is_told_later(clause, at)
    }

    /// «Стелсы зашли в корму и сожгли Рино»
    fn has_a_verb_next(&self, clause: &Clause) -> bool {
        let (end, length) = (clause.words().end, clause.text.words.len());
        let joins_on = clause.word_after().is_some_and(|next| Cue::And.is(next) || next.is(Mark::Comma));
        let next = self.tagger.items(clause.text, (end + 1).min(length)..(end + 6).min(length));
        let is_empty = |item: &&Item| matches!(item.what, What::Sense(Sense::Filler | Sense::Whole | Sense::But));
        joins_on && next.iter().find(|item| !is_empty(item)).is_some_and(Item::is_harm)
    }
}
