//! What one clause of a report says befell a unit.

use super::items::{Fighter, Item, Sense, What};
use super::{Clause, Reader};
use crate::orders::mistake::Mistake;
use crate::orders::prose::scan::Mark;
use crate::rules::battle::Role;
use crate::rules::battle::report::{Claim, Harm};

type Reading = Result<Vec<Claim>, Mistake>;

/// The unit that was harmed and the one that did it, each with where it stands in the clause.
struct Cast {
    victim: Option<usize>,
    killer: Option<usize>,
    /// The verb is said of the one who did it.
    is_active: bool,
}

impl Clause<'_> {
    fn position(&self, is: impl Fn(&Item) -> bool) -> Option<usize> {
        self.items.iter().position(is)
    }

    fn is_uninflected(&self, at: usize) -> bool {
        matches!(&self.items[at].what, What::Unit(mention) if mention.uninflected)
    }

    /// As in «уничтожен Нобами» or "killed by Nobz".
    fn is_agent(&self, at: usize) -> bool {
        const ENDINGS: [&str; 7] = ["ами", "ями", "ом", "ем", "ой", "ыми", "ими"];
        let last = &self.text.words[self.items[at].words.clone()];
        let before = self.items[..at].iter().rfind(|item| !item.is(Sense::Filler) && item.side().is_none());
        before.is_some_and(|item| item.is(Sense::By))
            || !self.is_uninflected(at)
                && last.iter().any(|word| ENDINGS.iter().any(|ending| word.key.ends_with(ending)))
    }

    fn follows_a_number(&self, at: usize) -> bool {
        self.items[..at]
            .iter()
            .rfind(|item| !matches!(item.what, What::Sense(Sense::Filler | Sense::OutOf) | What::Side(_)))
            .is_some_and(|item| item.number().is_some())
    }

    /// Russian may put the object first. Where the cases do not tell, the verb's number may.
    fn is_object_first(&self, first: usize, second: usize, verb: usize) -> bool {
        let verb = &self.text.words[self.items[verb].words.start].key;
        let is_many = |at: usize| matches!(&self.items[at].what, What::Unit(mention) if mention.things[0].0.models > 1);
        let agrees = |at| is_many(at) == verb.ends_with("ли");
        match (self.is_uninflected(first), self.is_uninflected(second)) {
            _ if verb.is_ascii() || self.follows_a_number(second) => false,
            _ if self.follows_a_number(first) || self.is_agent(second) && !self.is_agent(first) => true,
            (true, true) => {
                ["л", "ла", "ло", "ли"].iter().any(|ending| verb.ends_with(ending)) && !agrees(first) && agrees(second)
            }
            (first, second) => !first && second,
        }
    }

    /// Who did what to whom, by the verb's voice, the cases and the order of the words.
    fn cast(&self, verb: Option<Sense>) -> Option<Cast> {
        let units: Vec<usize> = (0..self.items.len()).filter(|&at| self.items[at].is_unit()).collect();
        let verb_at = self.position(|item| Some(&item.what) == verb.map(What::Sense).as_ref());
        let is_after_the_verb = |at: usize| verb_at.is_none_or(|verb| at > verb);
        let is_active = match verb {
            Some(Sense::Killed | Sense::Damages) => {
                !self.has(Sense::By) || !self.text.words[self.items[verb_at.unwrap_or(0)].words.start].key.is_ascii()
            }
            Some(Sense::KilledOrDied | Sense::Damaged) => {
                units.iter().any(|&at| is_after_the_verb(at))
                    && !self.has(Sense::By)
                    && self.text.words[self.items[verb_at.unwrap_or(0)].words.start].key.is_ascii()
            }
            _ => false,
        };
        let pair = |victim, killer| Some(Cast { victim: Some(victim), killer: Some(killer), is_active });
        match (&units[..], is_active) {
            ([], _) => Some(Cast { victim: None, killer: None, is_active }),
            (&[only], true) if self.has(Sense::Pronoun) || self.items[only].bracketed => {
                Some(Cast { victim: None, killer: Some(only), is_active })
            }
            (&[only], true)
                if self.is_uninflected(only) && !is_after_the_verb(only) && !self.follows_a_number(only) =>
            {
                None
            }
            (&[only], false) if self.has(Sense::By) && self.is_agent(only) => {
                Some(Cast { victim: None, killer: Some(only), is_active })
            }
            (&[only], _) => Some(Cast { victim: Some(only), killer: None, is_active }),
            (&[first, second], true) => {
                let is_reversed = self.is_object_first(first, second, verb_at.unwrap_or(0));
                if is_reversed { pair(first, second) } else { pair(second, first) }
            }
            (&[first, second], false)
                if matches!(verb, Some(Sense::Died | Sense::KilledOrDied | Sense::Damaged | Sense::Lost)) =>
            {
                if self.is_agent(first) && !self.is_agent(second) { pair(second, first) } else { pair(first, second) }
            }
            _ => None,
        }
    }

    fn verb(&self) -> Option<Sense> {
        use Sense::*;
        [Remain, KilledOrDied, Killed, Died, Damages, Damaged, Lost, Minus]
            .into_iter()
            .find(|&verb| self.has(verb) && (verb != Remain || self.any(|item| item.number().is_some())))
    }
}

impl Reader {
    pub(super) fn harm(&mut self, clause: &Clause) -> Reading {
        let unclear = || Mistake::UnclearLoss { typed: clause.typed() };
        let numbers: Vec<u32> = clause.items.iter().filter_map(Item::number).collect();
        let has_unit = clause.any(Item::is_unit);
        let is_denied = clause.has(Sense::Not) && numbers.is_empty();
        if clause.has(Sense::Unharmed) && !clause.any(Item::is_harm)
            || is_denied
            || clause.has(Sense::Remain)
                && numbers.is_empty()
                && !clause.any(|item| item.is_harm() && !item.is(Sense::Remain))
        {
            return Ok(Vec::new());
        }
        let is_a_working = !has_unit && clause.any(|item| matches!(item.what, What::Mark(Mark::Equals | Mark::Times)));
        // «Шесть ходов резались за руины»
        let is_mutual = !has_unit
            && numbers.is_empty()
            && clause
                .items
                .iter()
                .any(|item| item.is(Sense::Killed) && clause.text.words[item.words.start].key.ends_with("сь"));
        if is_a_working || is_mutual {
            return Ok(Vec::new());
        }
        // «Кусака меня съел»
        if clause.any(|item| item.side().is_some())
            && clause.has(Sense::Killed)
            && !has_unit
            && numbers.is_empty()
            && clause.unknown() == 0
        {
            return Ok(Vec::new());
        }
        let says_harm = clause.any(Item::is_harm) || clause.has(Sense::Losses) && has_unit;
        let is_listed = self.section.is_some() || self.last.verb.is_some() || self.last.side.is_some();
        // In «3/5 (двое убиты)» the brackets say which figure is which.
        let is_explained = numbers.len() == 2
            && clause.any(|item| item.what == What::Mark(Mark::Slash))
            && self.is_described_after(clause);
        if !says_harm && (numbers.is_empty() || is_explained || !has_unit && !is_listed) {
            return self.without_a_verb(clause);
        }
        let carried = self.last.verb.filter(|_| !clause.any(Item::is_harm) && numbers.len() < 2);
        let verb = clause.verb().or(carried);
        self.last.verb = verb.filter(|verb| !matches!(verb, Sense::Remain | Sense::Damaged)).or(self.last.verb);
        let mut cast = clause.cast(verb).ok_or_else(unclear)?;
        // «Огрины уничтожены, добил Маршал»
        let finishes = |&at: &usize| {
            let is_of_the_other_side = |victim: &Fighter| {
                self.fighter(clause, at, Some(victim.role.other())).is_ok_and(|unit| unit.role != victim.role)
            };
            self.last.destroyed
                && self.last.killer.is_none()
                && clause.items.len() == 2
                && clause.is_uninflected(at)
                && self.last.victim.as_ref().is_some_and(is_of_the_other_side)
        };
        if cast.is_active && cast.victim.as_ref().is_some_and(finishes) {
            cast.killer = cast.victim.take();
        }
        let is_active = cast.is_active;
        let (victim, killer) = match cast.victim {
            Some(at) => self.both_sides(clause, at, cast.killer, is_active)?,
            None => {
                let doer = cast.killer.and_then(|at| self.fighter(clause, at, None).ok());
                // «…потом их самих растоптал Дефайлер»
                let avenged =
                    self.last.killer.clone().filter(|earlier| doer.is_some_and(|doer| doer.role != earlier.role));
                let victim = avenged.or_else(|| self.implied_victim(clause)).ok_or_else(unclear)?;
                let killer = cast.killer.map(|at| self.fighter(clause, at, Some(victim.role.other()))).transpose()?;
                (victim, killer)
            }
        };
        let doer = self.last.killer.clone().or(self.last.subject.clone());
        let killer =
            killer.or(doer.filter(|doer| is_active && doer.role != victim.role && self.goes_on_killing(clause)));
        // In «потеряли 6 (двое от своей плазмы)» the two may be among the six.
        let is_counted_again =
            self.last.is_counted && self.last.victim.as_ref().is_some_and(|last| last.name == victim.name);
        if is_counted_again && !says_harm && clause.items.iter().all(|item| item.bracketed) {
            return Err(unclear());
        }
        let is_whole = clause.has(Sense::Whole);
        let mut harm = Harm { fled: clause.has(Sense::Fled), absent: clause.has(Sense::Absent), ..Harm::default() };
        match (verb, &numbers[..]) {
            (Some(Sense::Damaged | Sense::Damages), [] | [1]) => harm.damaged = true,
            (Some(Sense::Remain), &[left]) => harm.lost = victim.models.checked_sub(left).ok_or_else(unclear)?,
            (Some(Sense::Remain), &[one, other]) => harm.lost = one.abs_diff(other),
            (Some(Sense::Died | Sense::KilledOrDied | Sense::Lost), &[lost, of])
                if of == victim.models && lost <= of && clause.any(|item| item.what == What::Mark(Mark::Slash)) =>
            {
                harm.lost = lost
            }
            (None, &[was, is])
                if clause.any(|item| item.what == What::Mark(Mark::Arrow))
                    || self.section.is_some_and(|section| section.before_and_after) =>
            {
                harm.lost = was.checked_sub(is).ok_or_else(unclear)?
            }
            (Some(Sense::Damaged | Sense::Damages), _) => return Err(unclear()),
            // «3 гретчина сбежали» is no loss of three.
            (None, [_]) if harm.fled && clause.follows_a_number(cast.victim.unwrap_or(0)) => return Err(unclear()),
            (_, &[lost]) if says_harm || is_listed => harm.lost = lost,
            (_, &[lost, of]) if clause.has(Sense::OutOf) && lost <= of && clause.verb().is_some() => harm.lost = lost,
            (Some(Sense::Died | Sense::Killed | Sense::KilledOrDied), []) if clause.verb().is_some() || !harm.fled => {
                harm.destroyed = true
            }
            (Some(Sense::Lost | Sense::Minus), []) if clause.verb().is_some() && (is_whole || victim.models == 1) => {
                harm.destroyed = true
            }
            (_, []) if (harm.fled || harm.absent) && clause.verb().is_none() => {}
            _ => return Err(unclear()),
        }
        let is_destroyed = harm.destroyed || harm.lost == victim.models;
        let is_story = clause.unknown() > 3 && numbers.is_empty() && cast.killer.is_none();
        if is_story || is_destroyed && killer.is_none() && self.names_an_unknown_killer(clause, is_active) {
            return Err(unclear());
        }
        let killer_role = killer.as_ref().map(|killer| killer.role).filter(|_| is_destroyed);
        harm.by = killer.as_ref().filter(|_| is_destroyed).map(|killer| killer.name.clone());
        self.last.is_counted = harm.lost > 0;
        let claim = Claim::Unit { role: victim.role, unit: victim.name.clone(), harm, killer_role };
        self.last.killer =
            killer.filter(|_| is_active).or(self.last.killer.take().filter(|_| cast.victim.is_none() || is_active));
        let is_the_subject = cast.victim.is_some_and(|at| clause.is_uninflected(at)) && verb == Some(Sense::Lost);
        self.last.subject = is_the_subject.then(|| victim.clone()).or(self
            .last
            .subject
            .take()
            .filter(|_| is_active || cast.victim.is_none()));
        (self.last.victim, self.last.destroyed) = (Some(victim), is_destroyed);
        self.has_begun = true;
        Ok(vec![claim])
    }

    /// «Хавоки сожгли пиранью и положили 6 веспидов» has one subject.
    fn goes_on_killing(&self, clause: &Clause) -> bool {
        clause.unknown() == 0
            && clause.words().start.checked_sub(1).is_some_and(|before| !clause.text.words[before].is(Mark::Stop))
            && !clause.any(|item| item.side().is_some())
    }

    fn names_an_unknown_killer(&self, clause: &Clause, is_active: bool) -> bool {
        let is_unknown = |at: usize| clause.items[at].what == What::Unknown;
        let is_agent = |at: usize| {
            is_unknown(at) && (clause.is_agent(at) || is_active && clause.items.get(at + 1).is_some_and(Item::is_harm))
        };
        (0..clause.items.len()).any(is_agent)
            || is_active && clause.unknown() > 0 && clause.items.first().is_some_and(Item::is_unit)
    }

    /// A clause with no verb of harm and no count: a killer in brackets, one more unit in a list, or story.
    fn without_a_verb(&mut self, clause: &Clause) -> Reading {
        let unclear = || Mistake::UnclearLoss { typed: clause.typed() };
        let is_aside = clause.items[0].bracketed;
        let destroyed = self.last.victim.clone().filter(|_| self.last.destroyed);
        let claim = |victim: &Fighter, harm, killer_role| {
            Ok(vec![Claim::Unit { role: victim.role, unit: victim.name.clone(), harm, killer_role }])
        };
        let units: Vec<usize> = (0..clause.items.len()).filter(|&at| clause.items[at].is_unit()).collect();
        match (&units[..], destroyed) {
            ([], Some(_)) if is_aside && clause.unknown() > 0 && clause.items.len() <= 2 => Err(unclear()),
            // «Воины (все)»
            ([], None)
                if clause.has(Sense::Whole) && clause.unknown() == 0 && (is_aside || self.last.is_undescribed) =>
            {
                let victim = self.last.victim.clone().ok_or_else(unclear)?;
                self.last.destroyed = true;
                claim(&victim, Harm { destroyed: true, ..Harm::default() }, None)
            }
            // «Остальные улетели» may mean that they fled.
            ([], _) if clause.has(Sense::Rest) && clause.unknown() > 0 && self.last.victim.is_some() => Err(unclear()),
            ([], _) => Ok(Vec::new()),
            (&[at], Some(victim)) if is_aside || clause.has(Sense::By) || self.is_of_the_other_side(clause, at) => {
                let killer = self.fighter(clause, at, Some(victim.role.other()))?;
                claim(&victim, Harm { by: Some(killer.name), ..Harm::default() }, Some(killer.role))
            }
            (&[at], _) if self.is_only_doing_something(clause, at) => {
                (self.last.subject, self.last.killer) = (self.fighter(clause, at, self.likely_side()).ok(), None);
                self.last.victim.clone_from(&self.last.subject);
                self.last.destroyed = false;
                Ok(Vec::new())
            }
            (&[_], None) if is_aside && self.last.victim.is_some() => Ok(Vec::new()),
            (&[at], _) if clause.unknown() == 0 || self.is_described_after(clause) => {
                let unit = self.fighter(clause, at, self.likely_side())?;
                let is_listed =
                    matches!(self.last.verb, Some(Sense::Lost | Sense::Died | Sense::Killed | Sense::KilledOrDied));
                let is_described_next = clause
                    .text
                    .words
                    .get(clause.words().end)
                    .is_some_and(|next| next.is(Mark::Open) || self.last.verb.is_none())
                    && self.is_described_after(clause);
                let is_counted_next = clause.text.words[clause.words().end..]
                    .iter()
                    .take(2)
                    .any(|word| word.number().is_some() && word.bracketed);
                let goes_on = self.last.destroyed
                    && self.last.verb == Some(Sense::Killed)
                    && self.last.victim.as_ref().is_some_and(|last| last.role == unit.role);
                let is_dead = (goes_on || self.section.is_some_and(|section| section.are_dead))
                    && clause.unknown() == 0
                    && !is_counted_next;
                let is_lost = is_dead
                    || clause.unknown() == 0 && clause.has(Sense::Whole)
                    || (is_listed && unit.models == 1 && !is_described_next);
                let killer = self.last.killer.take().filter(|killer| killer.role != unit.role && is_lost);
                (self.last.victim, self.last.destroyed) = (Some(unit.clone()), is_lost);
                match (is_lost, is_described_next) {
                    (true, _) => claim(
                        &unit,
                        Harm {
                            destroyed: true,
                            by: killer.as_ref().map(|killer| killer.name.clone()),
                            ..Harm::default()
                        },
                        killer.map(|killer| killer.role),
                    ),
                    (false, true) => {
                        self.last.is_undescribed = true;
                        Ok(Vec::new())
                    }
                    _ => Err(unclear()),
                }
            }
            _ => Err(unclear()),
        }
    }

    /// Story about a unit: before the report has begun, or as the subject of what the next clause says.
    fn is_only_doing_something(&self, clause: &Clause, at: usize) -> bool {
        let end = clause.words().end;
        let joins_on = clause.text.words.get(end).is_some_and(|next| matches!(next.key.as_str(), "и" | "and"));
        let next = self.tagger.items(clause.text, (end + 1).min(clause.text.words.len())..clause.text.words.len());
        let has_a_verb_next = joins_on
            && next.iter().find(|item| !item.is(Sense::Filler) && !item.is(Sense::Whole)).is_some_and(Item::is_harm);
        let is_an_opening = !self.has_begun && self.section.is_none() && clause.unknown() > 1;
        clause.is_uninflected(at)
            && clause.unknown() > 0
            && !clause.has(Sense::Whole)
            && (has_a_verb_next || is_an_opening)
    }

    /// Under «Потери орков:», a unit of the Guard can only be a killer.
    fn is_of_the_other_side(&self, clause: &Clause, at: usize) -> bool {
        let side = self.section.and_then(|section| section.side).filter(|_| clause.items.len() == 1);
        side.is_some_and(|side| self.fighter(clause, at, Some(side.other())).is_ok_and(|unit| unit.role != side))
    }

    /// As in «Fire Warriors, 6 dead»: what follows the comma or the bracket has a loss, and no unit of its own.
    fn is_described_after(&self, clause: &Clause) -> bool {
        let end = clause.words().end;
        let length = clause.text.words[end..].iter().take_while(|word| !word.is(Mark::Stop)).count();
        let after = self.tagger.items(clause.text, end..end + length);
        let is_joint = |item: &Item| {
            matches!(item.what, What::Mark(Mark::Comma | Mark::Open | Mark::Close) | What::Sense(Sense::And))
        };
        let mut without_units = after.split(is_joint).take_while(|clause| !clause.iter().any(Item::is_unit));
        without_units.any(|clause| {
            clause
                .iter()
                .any(|item| item.is_harm() || (item.number().is_some() || item.is(Sense::Whole)) && item.bracketed)
        })
    }

    /// The unit that a clause with none of its own is about.
    fn implied_victim(&self, clause: &Clause) -> Option<Fighter> {
        let has_own_subject = clause.items.iter().any(|item| item.what == What::Unknown && !item.bracketed)
            && !clause.has(Sense::Fled)
            || clause.items[0].what == What::Unknown;
        match &self.last.killer {
            _ if has_own_subject || clause.any(|item| item.side().is_some()) => None,
            Some(killer) if clause.has(Sense::Themselves) || clause.has(Sense::Lost) => Some(killer.clone()),
            Some(_) if self.last.destroyed && clause.has(Sense::Died) => self.last.victim.clone(),
            // «Нобы убили пятерых и убежали»: which of them?
            Some(_) if !clause.has(Sense::Rest) && !clause.has(Sense::Pronoun) && !clause.items[0].bracketed => None,
            _ => self.last.victim.clone(),
        }
    }

    fn likely_side(&self) -> Option<Role> {
        self.last.side.or(self.section.and_then(|section| section.side))
    }

    /// A name that both sides have is settled by the other unit, or by whose losses are being told.
    fn both_sides(
        &self,
        clause: &Clause,
        victim: usize,
        killer: Option<usize>,
        is_active: bool,
    ) -> Result<(Fighter, Option<Fighter>), Mistake> {
        let Some(killer) = killer else {
            let side =
                if is_active { clause.items.iter().find_map(Item::side).map(Role::other) } else { self.likely_side() };
            return Ok((self.fighter(clause, victim, side)?, None));
        };
        let sure_killer = self.fighter(clause, killer, None).ok();
        let victim = self.fighter(
            clause,
            victim,
            sure_killer.map(|killer| killer.role.other()).or(self.likely_side().filter(|_| !is_active)),
        )?;
        let killer = self.fighter(clause, killer, Some(victim.role.other()))?;
        if killer.role == victim.role {
            Err(Mistake::UnclearLoss { typed: clause.typed() })
        } else {
            Ok((victim, Some(killer)))
        }
    }

    fn fighter(&self, clause: &Clause, at: usize, likely: Option<Role>) -> Result<Fighter, Mistake> {
        let What::Unit(mention) = &clause.items[at].what else { return Err(Mistake::NotAReportLine) };
        let owner = at
            .checked_sub(1)
            .and_then(|before| clause.items[before].side())
            .filter(|_| !clause.any(|item| item.is(Sense::Killed)));
        let on_side = mention.best(|fighter| Some(fighter).filter(|fighter| Some(fighter.role) == owner.or(likely)));
        let found = if on_side.is_empty() { mention.best(Some) } else { on_side };
        match found[..] {
            [fighter] => Ok(fighter.clone()),
            [one, other] if one.role != other.role => Err(Mistake::OnBothSides {
                choices: found.iter().map(|one| format!("{} {}", self.players[one.role as usize], one.name)).collect(),
            }),
            _ => Err(Mistake::WhichName {
                typed: clause.text.typed(clause.items[at].words.clone()),
                choices: found.iter().map(|fighter| fighter.name.clone()).collect(),
            }),
        }
    }
}
