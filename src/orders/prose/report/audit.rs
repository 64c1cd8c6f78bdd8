//! Looks over a sentence once its clauses are read. Each clause is read by itself, so one that was passed over as story
//! may hold a loss or a killer in words that are not known. Where it may, the report is refused.

use super::Reader;
use super::clauses::Clause;
use super::items::{Fighter, Item, Sense, What};
use crate::orders::prose::cues::Cue;
use crate::orders::prose::endings;
use crate::orders::prose::scan::Mark;
use crate::rules::battle::Role;
use crate::rules::battle::report::Claim;
use crate::rules::name::Name;

/// A clause, and what it was taken to say.
pub struct Read<'a> {
    pub clause: Clause<'a>,
    pub claims: Vec<Claim>,
    /// It said nothing, and opened no list.
    pub is_passed_over: bool,
}

impl Read<'_> {
    fn destroyed_by_nobody(&self) -> Option<(Role, &Name)> {
        self.claims.iter().find_map(|claim| match claim {
            Claim::Unit { role, unit, harm, .. } if harm.destroyed && harm.by.is_none() => Some((*role, unit)),
            _ => None,
        })
    }

    fn names_a_killer_of(&self, victim: impl Fn(Role, &Name) -> bool) -> bool {
        self.claims.iter().any(|claim| match claim {
            Claim::Unit { role, unit, harm, .. } => harm.by.is_some() && victim(*role, unit),
            _ => false,
        })
    }
}

impl Clause<'_> {
    fn has_an_unknown_verb(&self) -> bool {
        let is_a_verb = |key: &str| endings::is_past(key) || endings::is_a_gerund(key);
        (0..self.items.len()).any(|at| self.items[at].what == What::Unknown && is_a_verb(&self.word(at).key))
    }

    /// But for ordinary words that are only like a name.
    fn named(&self) -> impl Iterator<Item = &Fighter> {
        self.units().into_iter().filter(|&at| !self.is_a_likeness(at)).filter_map(|at| self.likeliest(at))
    }
}

impl Reader {
    /// The first clause that may say more than it was taken to.
    pub(super) fn doubtful<'r, 'a>(&self, sentence: &'r [Read<'a>]) -> Option<&'r Clause<'a>> {
        let is_in_doubt = |&at: &usize| may_hide_a_loss(sentence, at) || may_lack_its_killer(sentence, at);
        let found = (0..sentence.len()).find(is_in_doubt).or_else(|| self.tells_of_a_fight(sentence).then_some(0));
        found.filter(|_| !self.is_in_story).map(|at| &sentence[at].clause)
    }

    /// «Девастаторы пошли на корм имгарлам» sets two enemies together, in unknown words, and the report has no more on
    /// either.
    fn tells_of_a_fight(&self, sentence: &[Read]) -> bool {
        let named: Vec<&Fighter> = sentence.iter().flat_map(|read| read.clause.named()).collect();
        self.has_result
            && sentence.iter().all(|read| read.is_passed_over)
            && sentence.iter().any(|read| read.clause.unknown() > 0)
            && named.iter().any(|unit| unit.role != named[0].role)
            && !named.iter().any(|unit| self.whole_report.has(unit))
    }
}

fn may_hide_a_loss(sentence: &[Read], at: usize) -> bool {
    let Read { clause, is_passed_over: true, .. } = &sentence[at] else { return false };
    let follows_a_unit = sentence[..at].iter().any(|before| before.clause.named().next().is_some());
    if clause.says(Cue::Harmless) || clause.says(Cue::Elsewhen) {
        return false;
    }
    let tells_of_harm = clause.any(Item::is_harm);
    // «…сбежали, оставив на поле троих», «уцелела треть»
    let counts = !clause.numbers().is_empty()
        && !clause.has(Sense::Measure)
        && !clause.has(Sense::Whole)
        && !clause.has_mark(Mark::Equals)
        || clause.says(Cue::Half) && tells_of_harm;
    // «…но личи его тут же уработали», "…, who dropped him dead"
    let is_done_to_it = clause.has(Sense::Pronoun)
        && !clause.has(Sense::Not)
        && (clause.has_an_unknown_verb() && (clause.any(Item::is_unit) || clause.says(Cue::Possessive))
            || tells_of_harm && !clause.has(Sense::Remain));
    // «…минус 8 и в бега», «…и отправился в варп», «…и сам разбился об скалу»
    let is_an_idiom = Cue::Preposition.is(clause.word(0)) && clause.unknown() > 0;
    let goes_on = clause.follows_and()
        && !clause.has(Sense::Whole)
        && ((is_an_idiom || clause.has_an_unknown_verb()) && !clause.has(Sense::Deed) || clause.has(Sense::Themselves));
    // «Уничтоживший гончую спидер сбить не удалось»
    let has_two_verbs = clause.items.iter().filter(|item| item.is(Sense::Killed)).count() > 1;
    follows_a_unit && (counts || is_done_to_it || goes_on) || has_two_verbs && clause.named().next().is_some()
}

/// «Джетбайки попали под огонь гидры и погибли» names the killer in a clause of its own.
fn may_lack_its_killer(sentence: &[Read], at: usize) -> bool {
    let Some((side, victim)) = sentence[at].destroyed_by_nobody() else { return false };
    if sentence.iter().any(|read| read.names_a_killer_of(|role, unit| role == side && unit == victim)) {
        return false;
    }
    let clause = &sentence[at].clause;
    let names_an_enemy = |read: &Read| read.is_passed_over && read.clause.named().any(|unit| unit.role != side);
    let has_killed = |read: &Read| read.names_a_killer_of(|role, _| role == side);
    let names_no_side = !clause.any(|item| matches!(item.what, What::Side(_))) || clause.says(Cue::He);
    // "Both the buggy and the trukk were destroyed by the Devastators"
    let shares_the_next = !clause.any(Item::is_harm)
        && sentence
            .get(at + 1)
            .is_some_and(|next| next.clause.follows_and() && next.clause.any(Item::is_harm) && has_killed(next));
    sentence.iter().any(names_an_enemy)
        || clause.has(Sense::Killed) && names_no_side && sentence[..at].iter().any(has_killed)
        || shares_the_next
}
