//! A clause with no verb of harm and no count: a killer in brackets, one more unit in a list, or story.

use super::clauses::Clause;
use super::items::{Fighter, Sense, What};
use super::{Reader, Reading};
use crate::orders::prose::cues::Cue;
use crate::orders::prose::scan::Mark;
use crate::rules::battle::report::Harm;

/// So many words after a unit are searched for what befell it.
const WORDS_AHEAD: usize = 40;

impl Reader {
    pub(super) fn without_a_verb(&mut self, clause: &Clause) -> Reading {
        let destroyed = self.last.victim.clone().filter(|_| self.last.destroyed);
        match (&clause.units()[..], destroyed) {
            ([], _) => self.without_a_unit(clause),
            _ if clause.has(Sense::Not) && clause.numbers().is_empty() => Err(clause.unclear()),
            ([_], Some(_)) if clause.says(Cue::Both) && (clause.is_aside() || clause.has(Sense::By)) => {
                Err(clause.unclear())
            }
            (&[at], Some(victim)) if self.names_the_killer(clause, at, &victim) => {
                let killer = self.fighter(clause, at, Some(victim.role.other()))?;
                self.last.assailant = Some(killer.clone());
                Ok(vec![self.claim(&victim, Harm::default(), Some(&killer))])
            }
            (&[_], None) if clause.is_aside() && self.last.victim.is_some() => Ok(Vec::new()),
            // A mere likeness is not what the next clause goes on about.
            (&[at], _) if clause.is_a_likeness(at) && self.is_story(clause) => Ok(Vec::new()),
            (units, _) if self.is_story(clause) => {
                let subject = units.first().filter(|&&at| clause.is_uninflected(at));
                self.last.subject = subject.and_then(|&at| self.fighter(clause, at, self.likely_side()).ok());
                self.last.victim.clone_from(&self.last.subject);
                let other = self.last.subject.as_ref().map(|subject| subject.role.other());
                self.last.target = units
                    .get(1)
                    .and_then(|&at| self.fighter(clause, at, other).ok())
                    .filter(|target| Some(target.role) == other);
                (self.last.killer, self.last.assailant, self.last.destroyed) = (None, None, false);
                Ok(Vec::new())
            }
            (&[at], _) if clause.unknown() == 0 || self.is_described_after(clause) => self.listed(clause, at),
            _ => Err(clause.unclear()),
        }
    }

    fn without_a_unit(&mut self, clause: &Clause) -> Reading {
        let may_be_the_killer =
            self.last.destroyed && self.last.assailant.is_none() && clause.is_aside() && clause.items.len() <= 2;
        // «Воины (все)»
        let says_all =
            clause.has(Sense::Whole) && !self.last.destroyed && (clause.is_aside() || self.last.is_undescribed);
        // «Остальные улетели» may mean that they fled.
        let may_have_fled = clause.has(Sense::Rest) && self.last.victim.is_some() && !clause.has(Sense::Deed);
        match clause.unknown() {
            _ if clause.has(Sense::Rose) && self.last.has_lost => Err(clause.unclear()),
            0 if says_all => {
                let victim = self.last.victim.clone().ok_or_else(|| clause.unclear())?;
                self.last.destroyed = true;
                Ok(vec![self.claim(&victim, Harm { destroyed: true, ..Harm::default() }, None)])
            }
            1.. if may_be_the_killer && !clause.has(Sense::Deed) || may_have_fled => Err(clause.unclear()),
            _ => Ok(Vec::new()),
        }
    }

    /// In brackets, after "by", or alone in a list of the other side's losses.
    fn names_the_killer(&self, clause: &Clause, at: usize, victim: &Fighter) -> bool {
        let is_an_enemy =
            self.fighter(clause, at, Some(victim.role.other())).is_ok_and(|unit| unit.role != victim.role);
        let is_in_its_list = self.section.is_some_and(|section| section.side == Some(victim.role));
        let is_alone = clause.items.iter().all(|item| item.is_unit() || item.is(Sense::Filler))
            && !self.is_described_after(clause);
        // «…, стрелял Монолит», «…, до них добрались генокрады»
        let has_shot = (clause.says(Cue::Shot) || clause.has(Sense::Pronoun))
            && clause.unknown() == 0
            && self.last.assailant.is_none();
        clause.is_aside() && !clause.has(Sense::Deed)
            || clause.has(Sense::By)
            || is_an_enemy && (is_in_its_list && is_alone || has_shot && !clause.begins_a_sentence())
    }

    /// A unit that shares the verb of the one before it or of its label, or is described in the next clause.
    fn listed(&mut self, clause: &Clause, at: usize) -> Reading {
        let killed_by = self.last.killer.as_ref().map(|killer| killer.role.other());
        let unit = self.fighter(clause, at, killed_by.or(self.likely_side()))?;
        let is_described_next =
            (clause.opens_brackets() || self.last.verb.is_none()) && self.is_described_after(clause);
        let harm = self.shared_harm(clause, &unit, is_described_next);
        let is_lost = harm.as_ref().is_some_and(|harm| harm.destroyed);
        let killer = self.last.killer.take().filter(|killer| killer.role != unit.role && is_lost);
        (self.last.victim, self.last.destroyed, self.last.assailant) = (Some(unit.clone()), is_lost, killer.clone());
        self.last.killer.clone_from(&killer);
        match harm {
            Some(harm) => Ok(vec![self.claim(&unit, harm, killer.as_ref())]),
            None if is_described_next => {
                self.last.is_undescribed = true;
                Ok(Vec::new())
            }
            None => Err(clause.unclear()),
        }
    }

    fn shared_harm(&self, clause: &Clause, unit: &Fighter, is_described_next: bool) -> Option<Harm> {
        use Sense::*;
        let after = &clause.text.words[clause.words().end..];
        let is_counted_next = after.iter().take(2).any(|word| word.number().is_some() && word.bracketed);
        let is_of_one_side = self.last.victim.as_ref().is_some_and(|last| last.role == unit.role);
        let shared =
            self.last.leading_verb.filter(|_| is_of_one_side).or(self.section.and_then(|section| section.verb));
        let is_plain = clause.unknown() == 0 && !is_counted_next && !clause.says(Cue::Half);
        let is_listed_as_lost = matches!(self.last.verb.or(shared), Some(Lost | Minus | Died | Killed | KilledOrDied))
            // Under a list that had its own line, a name alone may be a signature.
            || self.section.is_some_and(|section| section.is_of_losses && !(section.is_inline && clause.word_before().is_none()))
                && clause.unknown() == 0
                && self.last.verb.is_none();
        let is_one_model = !is_described_next && clause.units().into_iter().any(|at| clause.is_one_model(at));
        let destroyed = Some(Harm { destroyed: true, ..Harm::default() });
        match shared.filter(|_| is_plain) {
            Some(Unharmed | Remain) if !is_described_next => Some(Harm::default()),
            _ if is_plain && is_one_model && (is_listed_as_lost || self.last.side.is_some()) => {
                Some(Harm { lost: 1, ..Harm::default() })
            }
            Some(Died | Killed | KilledOrDied) => destroyed,
            Some(Damaged | Damages) if unit.is_vehicle => Some(Harm { damaged: true, ..Harm::default() }),
            Some(Fled) => Some(Harm { fled: true, ..Harm::default() }),
            Some(Absent) => Some(Harm { absent: true, ..Harm::default() }),
            _ if clause.unknown() == 0
                && clause.has(Whole)
                && !(clause.says(Cue::Both) && clause.word_after().is_some_and(|next| Cue::And.is(next))) =>
            {
                destroyed
            }
            _ if is_listed_as_lost && unit.models == 1 && !is_described_next => destroyed,
            _ => None,
        }
    }

    /// As in «Fire Warriors, 6 dead»: what follows the comma or the bracket has a loss, and no unit of its own.
    pub(super) fn is_described_after(&self, clause: &Clause) -> bool {
        let start = clause.words().end;
        let end = clause.text.words.len().min(start + WORDS_AHEAD);
        let (mut at, mut is_described) = (start, false);
        // Item by item, since the next unit is seldom far.
        while let Some(item) = self.tagger.items(clause.text, at..end.min(at + 1)).pop() {
            match item.what {
                What::Unit(_) => return false,
                What::Mark(Mark::Stop) => break,
                What::Mark(Mark::Comma | Mark::Open | Mark::Close) | What::Sense(Sense::And) if is_described => break,
                What::Number(_) | What::Sense(Sense::Whole) => is_described |= item.bracketed,
                _ => is_described |= item.is_harm() || item.is(Sense::Unharmed),
            }
            at = item.words.end;
        }
        is_described
    }
}
