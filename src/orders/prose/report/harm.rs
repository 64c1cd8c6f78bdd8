//! What one clause of a report says befell a unit.

use super::cast::Cast;
use super::clauses::Clause;
use super::items::{Fighter, Item, Sense, What};
use super::ledger::Count;
use super::{Reader, Reading};
use crate::orders::mistake::Mistake;
use crate::orders::prose::cues::Cue;
use crate::orders::prose::endings;
use crate::orders::prose::mentions::Mention;
use crate::orders::prose::scan::Mark;
use crate::rules::battle::report::{Claim, Harm};

/// With more words than this that mean nothing, and no count or killer, a verb of harm may be a figure of speech.
const STRAY_WORDS: usize = 3;
const STRAYS_BY_A_DEATH: usize = 1;
const STRAYS_IN_A_LIST: usize = 1;

impl Clause<'_> {
    fn says_harm(&self) -> bool {
        self.any(Item::is_harm) || self.has(Sense::Losses) && !self.is_general()
    }

    /// «Хавоки сожгли пиранью и положили 6 веспидов» has one subject.
    fn goes_on_killing(&self) -> bool {
        self.unknown() == 0
            && !self.begins_a_sentence()
            && !self.any(|item| item.side().is_some() && self.items[0].words == item.words)
    }

    fn names_an_unknown_killer(&self, is_active: bool) -> bool {
        let is_agent = |at: usize| {
            self.items[at].what == What::Unknown
                && (self.is_agent(at) || is_active && self.items.get(at + 1).is_some_and(Item::is_harm))
        };
        (0..self.items.len()).any(is_agent)
            || is_active && (self.says(Cue::They) || self.unknown() > 0 && self.items[0].is_unit())
    }

    /// Whether the verb stands before the unit, so that a list of units may follow it.
    fn is_led_by_its_verb(&self, victim: Option<usize>) -> bool {
        victim.is_some_and(|victim| self.position(Item::is_harm).is_none_or(|verb| verb < victim))
    }
}

impl Reader {
    /// «Обе химеры сожжены» is said of each unit that has the name.
    pub(super) fn harm_to_each(&mut self, clause: &Clause) -> Reading {
        let namesakes = |(at, item): (usize, &Item)| match &item.what {
            What::Unit(mention) if clause.items[at.saturating_sub(2)..at].iter().any(|item| item.is(Sense::Whole)) => {
                let units = mention.best(Some);
                (units.len() > 1 && units.iter().all(|unit| unit.role == units[0].role))
                    .then(|| (at, units.into_iter().cloned().collect::<Vec<_>>()))
            }
            _ => None,
        };
        let Some((at, units)) = clause.items.iter().enumerate().find_map(namesakes) else { return self.harm(clause) };
        let mut claims = Vec::new();
        for unit in units {
            let mut clause = clause.clone();
            clause.items[at].what = Mention::of(vec![unit]).map_or(What::Unknown, What::Unit);
            claims.extend(self.harm(&clause)?);
        }
        Ok(claims)
    }

    fn harm(&mut self, clause: &Clause) -> Reading {
        if self.tells_of_the_dead_again(clause) {
            return Ok(Vec::new());
        } else if clause.denies_the_unit()
            || clause.says(Cue::Except) && clause.any(Item::is_harm) && clause.has(Sense::Whole)
        {
            return Err(clause.unclear());
        } else if clause.denies_harm() {
            self.note_unharmed(clause);
            return Ok(Vec::new());
        } else if clause.is_of_no_unit(self.last.victim.is_some()) || self.is_in_a_prologue(clause) {
            return Ok(Vec::new());
        } else if !self.tells_of_a_loss(clause) {
            return self.without_a_verb(clause);
        } else if clause.has(Sense::Not) || clause.has(Sense::Unharmed) && !clause.any(Item::is_harm) {
            return Err(clause.unclear());
        }
        let verb = clause.verb().or(self.carried_verb(clause));
        let cast = self.cast(clause, verb).ok_or_else(|| clause.unclear())?;
        let (victim, killer) = self.parties(clause, &cast)?;
        if clause.may_mean_another(&cast, killer.is_some()) {
            return Err(clause.unclear());
        }
        let mut harm = self.amount(clause, verb, &cast, &victim).ok_or_else(|| clause.unclear())?;
        // «Предатор уничтожен, его подбили драконы»
        let names_its_killer = self.last.destroyed && killer.is_some() && self.last.victim.as_ref() == Some(&victim);
        let is_destroyed = harm.destroyed || harm.lost == victim.models || names_its_killer;
        let most_strays = if is_destroyed { STRAYS_BY_A_DEATH } else { STRAY_WORDS };
        let is_a_figure_of_speech =
            clause.unknown() > most_strays && clause.numbers().is_empty() && cast.killer.is_none();
        if is_a_figure_of_speech || is_destroyed && killer.is_none() && clause.names_an_unknown_killer(cast.is_active) {
            return Err(clause.unclear());
        }
        let count = match () {
            () if verb == Some(Sense::Remain) => Count::Plain,
            () if clause.says(Cue::More) || cast.killer.is_some() && !clause.is_aside() => Count::Further,
            () if clause.is_aside() => Count::Aside,
            () => Count::Plain,
        };
        harm.lost = self.ledger.news(&victim, harm.lost, count).ok_or_else(|| clause.unclear())?;
        self.last.has_lost = is_destroyed || harm.lost > 0;
        let claim = self.claim(&victim, harm, killer.as_ref().filter(|_| is_destroyed));
        self.remember(clause, verb, &cast, (victim, is_destroyed), killer);
        Ok(vec![claim])
    }

    /// «Крутов стёр Монолит, всех 16», «Флеймеры уничтожены, разбились на дипстрайке»
    fn tells_of_the_dead_again(&self, clause: &Clause) -> bool {
        let counts_them = clause.unknown() == 0
            && !clause.any(|item| item.is_unit() || item.is(Sense::Lost) || item.is(Sense::Minus))
            && self.last.victim.as_ref().is_some_and(|last| last.models > 1 && clause.numbers() == [last.models]);
        let says_how = clause.is_general()
            && clause.items[0].is(Sense::Died)
            && clause.items.get(1).is_some_and(|next| next.is(Sense::Filler))
            && !clause.has(Sense::By)
            && !clause.says(Cue::Cause)
            && !clause.begins_a_sentence();
        // «Охотники: 1 (убитый)»
        let says_what_is_counted = self.last.has_lost
            && clause.is_aside()
            && matches!(&clause.items[..], [only] if only.is(Sense::Died) && endings::is_adjective(&clause.word(0).key));
        self.last.destroyed && (counts_them || says_how) || says_what_is_counted
    }

    /// By a verb, by a count, or by going on with the verb before it.
    fn tells_of_a_loss(&self, clause: &Clause) -> bool {
        // «Инквизитор задал пару вопросов»
        let counts_something_else = (self.is_in_story || clause.unknown() > 2)
            && self.section.is_none()
            && !self.has_losses
            && clause.items.windows(2).any(|pair| pair[0].number().is_some() && pair[1].what == What::Unknown);
        match clause.numbers()[..] {
            // "…and half the Bloodletters (6)"
            [] if clause.says(Cue::Half) && clause.opens_brackets() && self.is_described_after(clause) => false,
            _ if clause.says_harm() => true,
            // «Жнецы сожгли байкеров, Врайтлорд — багги»
            [] => {
                clause.units().len() == 2
                    && clause.unknown() == 0
                    && self.last.verb == Some(Sense::Killed)
                    && clause.has_mark(Mark::Dash)
            }
            // In «3/5 (двое убиты)» the brackets say which figure is which.
            [_, _] if clause.has_mark(Mark::Slash) && clause.opens_brackets() && self.is_described_after(clause) => {
                false
            }
            // «Хавокам +3» is experience.
            _ if clause
                .items
                .windows(2)
                .any(|pair| pair[0].what == What::Mark(Mark::Plus) && pair[1].number().is_some())
                && self.last.verb.is_none() =>
            {
                false
            }
            // A count of a unit is never story, so whatever else stands by it is refused.
            _ if !counts_something_else && clause.units().into_iter().any(|at| clause.follows_a_number(at)) => true,
            _ if counts_something_else || clause.has(Sense::Deed) => false,
            _ => clause.any(Item::is_unit) || self.is_in_a_list(),
        }
    }

    fn is_in_a_list(&self) -> bool {
        self.section.is_some() || self.last.verb.is_some() || self.last.side.is_some() || self.last.is_undescribed
    }

    /// The verb of the clause before, or of the label above.
    fn carried_verb(&self, clause: &Clause) -> Option<Sense> {
        let labelled = self.section.and_then(|section| section.verb).filter(|&verb| verb == Sense::Remain);
        let fits = |&verb: &Sense| clause.numbers().len() < 2 || verb == Sense::Remain;
        self.last.verb.or(labelled).filter(|_| !clause.any(Item::is_harm) && !clause.has(Sense::Losses)).filter(fits)
    }

    pub(super) fn claim(&mut self, victim: &Fighter, harm: Harm, killer: Option<&Fighter>) -> Claim {
        self.ledger.note(victim.role, &victim.name, harm.lost);
        self.has_losses = true;
        let harm = Harm { by: killer.map(|killer| killer.name.clone()), ..harm };
        Claim::Unit {
            role: victim.role,
            unit: victim.name.clone(),
            harm,
            killer_role: killer.map(|killer| killer.role),
        }
    }

    /// The clauses after it may go on about that unit: «Ратлинги не пострадали и убили троих».
    fn note_unharmed(&mut self, clause: &Clause) {
        let [at] = clause.units()[..] else { return };
        let Ok(unit) = self.fighter(clause, at, self.likely_side()) else { return };
        if clause.has(Sense::Unharmed) {
            self.ledger.note(unit.role, &unit.name, 0);
        }
        let is_first =
            clause.position(|item| item.is(Sense::Unharmed) || item.is(Sense::Remain)).is_some_and(|verb| verb < at);
        self.last.leading_verb = is_first.then_some(Sense::Unharmed);
        self.last.subject = clause.is_uninflected(at).then(|| unit.clone());
        self.last.assailant = None;
        (self.last.victim, self.last.killer, self.last.destroyed, self.last.verb) = (Some(unit), None, false, None);
    }

    fn cast(&self, clause: &Clause, verb: Option<Sense>) -> Option<Cast> {
        let last_side = self.last.victim.as_ref().map(|last| last.role);
        let in_a_list = self.section.and_then(|section| section.side.or(last_side.filter(|_| section.is_of_losses)));
        let mut cast = clause.cast(verb, in_a_list)?;
        let Some(only) = cast.victim.filter(|_| cast.killer.is_none() && clause.any(Item::is_harm)) else {
            return Some(cast);
        };
        let is_an_enemy_of = |victim: &Fighter| {
            self.fighter(clause, only, Some(victim.role.other())).is_ok_and(|unit| unit.role != victim.role)
        };
        let is_in_russian = clause.position(Item::is_harm).is_some_and(|verb| !clause.word(verb).key.is_ascii());
        let may_act = cast.is_active && is_in_russian && clause.may_be_the_subject(only);
        let must_act = may_act && !clause.may_be_the_object(only);
        let is_the_killer = match clause.numbers()[..] {
            // «Ещё двоих добил Хеллхаунд»
            [_, ..] => may_act && clause.says(Cue::Finishing),
            // «Огрины целиком, убиты Маршалом»
            [] if !cast.is_active => {
                // «Спидер (сбит Crisis Team)»: a Latin name shows no case.
                let is_unbending = clause.is_aside() && is_in_russian && clause.word(only).key.is_ascii() && only > 0;
                (clause.is_agent(only) || is_unbending) && verb != Some(Sense::Lost)
            }
            // «Огрины уничтожены, убил Маршал»
            [] => {
                let is_terse = self.last.assailant.is_none() && clause.is_uninflected(only) && clause.items.len() == 2;
                self.last.destroyed && (is_terse || must_act || may_act && clause.says(Cue::Finishing))
            }
        };
        // «Скауты перебили миномётчиков, после чего были расстреляны взводом»
        let is_an_agent = is_the_killer && verb == Some(Sense::Died) && clause.numbers().is_empty();
        let avenged = self.last.killer.iter().filter(|_| is_an_agent);
        if is_the_killer && self.last.victim.iter().chain(avenged).any(is_an_enemy_of) {
            cast.killer = cast.victim.take();
        }
        (cast.victim.is_none() || !(must_act || is_an_agent)).then_some(cast)
    }

    /// The victim and the killer, whether the clause names them or goes on about them.
    fn parties(&self, clause: &Clause, cast: &Cast) -> Result<(Fighter, Option<Fighter>), Mistake> {
        let (victim, killer) = match cast.victim {
            Some(at) => self.victim_and_killer(clause, at, cast.killer, cast.is_active)?,
            None => {
                let doer = cast.killer.and_then(|at| self.fighter(clause, at, None).ok());
                // «…потом их самих растоптал Дефайлер»
                let avenged =
                    self.last.killer.clone().filter(|earlier| doer.is_some_and(|doer| doer.role != earlier.role));
                let victim = avenged.or_else(|| self.implied_victim(clause, cast)).ok_or_else(|| clause.unclear())?;
                let killer = cast.killer.map(|at| self.fighter(clause, at, Some(victim.role.other()))).transpose()?;
                (victim, killer)
            }
        };
        let doer = self.last.killer.clone().or(self.last.subject.clone());
        let doer = doer.filter(|doer| cast.is_active && doer.role != victim.role && clause.goes_on_killing());
        // «Подбит драконами (exploded)»
        let assailant = self.last.assailant.clone().filter(|_| {
            cast.victim.is_none()
                && clause.numbers().is_empty()
                && !self.last.has_lost
                && self.last.victim.as_ref() == Some(&victim)
        });
        // «Капитан вышел против Кровожада и пал от его топора»
        let blames_the_other =
            (1..clause.items.len()).any(|at| Cue::Cause.is(clause.word(at - 1)) && clause.items[at].is(Sense::Pronoun));
        let other = self.last.target.clone().filter(|other| blames_the_other && other.role != victim.role);
        Ok((victim, killer.or(doer).or(assailant).or(other)))
    }

    /// The unit that a clause with none of its own is about.
    fn implied_victim(&self, clause: &Clause, cast: &Cast) -> Option<Fighter> {
        // In "lost 2 to bad luck", the last words name no unit.
        let cause = (1..clause.items.len())
            .find(|&at| clause.items[at - 1].number().is_some() && Cue::Cause.is(clause.word(at)));
        let said = &clause.items[..cause.unwrap_or(clause.items.len())];
        let has_own_subject = said.iter().any(|item| item.what == What::Unknown && !item.bracketed)
            && !clause.has(Sense::Fled)
            || clause.items[0].what == What::Unknown
            || clause.has(Sense::Force);
        let is_named_side = |at: usize| clause.items[at].side().is_some() && !Cue::He.is(clause.word(at));
        let is_a_side = (0..clause.items.len()).any(is_named_side) && !clause.is_aside()
            || clause.side().is_some() && clause.has(Sense::Lost);
        // «Нобы потеряли двоих и убили пятерых» does not say whom.
        let is_of_the_doer = cast.is_active
            && clause.verb() == Some(Sense::Killed)
            && cast.killer.is_none()
            && self.last.subject.is_some()
            && !clause.has(Sense::Pronoun);
        match &self.last.killer {
            _ if has_own_subject || is_a_side => None,
            _ if cast.killer.is_some() && clause.says(Cue::Finishing) => self.last.victim.clone(),
            // «Когти напали на Бессмертных и убили шестерых»
            None if cast.is_active && cast.killer.is_none() && self.last.target.is_some() => self.last.target.clone(),
            // «…обратили их в бегство, убив пятерых»
            Some(_) if cast.is_active && cast.killer.is_none() && !self.last.has_lost => self.last.victim.clone(),
            _ if is_of_the_doer => None,
            // "…destroyed by the Terminators, who lost 3"
            None if self.last.destroyed
                && (clause.has(Sense::Lost) || clause.has(Sense::Remain))
                && !clause.is_aside()
                && !clause.numbers().is_empty() =>
            {
                self.last.assailant.clone().filter(|_| clause.has(Sense::Pronoun) || clause.has(Sense::Themselves))
            }
            Some(killer) if clause.has(Sense::Themselves) || clause.has(Sense::Lost) => Some(killer.clone()),
            Some(_) if self.last.destroyed && clause.has(Sense::Died) => self.last.victim.clone(),
            // «Нобы убили пятерых и убежали»: which of them?
            Some(_) if !clause.has(Sense::Rest) && !clause.has(Sense::Pronoun) && !clause.is_aside() => None,
            _ => self.last.victim.clone(),
        }
    }

    /// What the verb and the numbers come to. None if that is not clear.
    fn amount(&self, clause: &Clause, verb: Option<Sense>, cast: &Cast, victim: &Fighter) -> Option<Harm> {
        use Sense::*;
        let mut harm = Harm { fled: clause.has(Fled), absent: clause.has(Absent), ..Harm::default() };
        let has_own_verb = clause.verb().is_some();
        // «Шестеро нобов вернулись к вагону» may be anything.
        let is_listed =
            self.is_in_a_list() && clause.unknown() <= STRAYS_IN_A_LIST || self.has_result && clause.unknown() == 0;
        let is_of_losses =
            has_own_verb || clause.has(Losses) || self.section.is_some_and(|section| section.is_of_losses);
        let shows_a_change =
            clause.has_mark(Mark::Arrow) || self.section.is_some_and(|section| section.before_and_after);
        let is_the_object =
            cast.victim.is_some_and(|at| !clause.may_be_the_subject(at) || clause.is_led_by_its_verb(Some(at)));
        // «Ковчег отделался…» has lost something, where «Ковчег потерян» is lost.
        let is_the_loser = cast.victim.is_some_and(|at| clause.may_be_the_subject(at))
            && clause
                .position(|item| item.is(Lost))
                .is_some_and(|at| !clause.word(at).key.is_ascii() && endings::is_past(&clause.word(at).key));
        match (verb, &clause.numbers()[..]) {
            // "…limped home with a broken gun"
            (None, []) if harm.fled && clause.has(Part) => return None,
            (_, []) if clause.says(Cue::Half) => return None,
            // "…wiped out by the Raptors at the cost of two"
            (_, [_, ..]) if cast.killer.is_some() && clause.has(Lost) && verb != Some(Lost) => return None,
            // «20-8=12», «без одной пушки», and a bare «Мандрагоры 0», which may be what is left.
            (_, [_, ..]) if clause.has_mark(Mark::Equals) || clause.has(Part) && !has_own_verb => return None,
            (None, [0]) if !is_of_losses => return None,
            // «Мстителей теперь шестеро»
            (None, [_]) if clause.says(Cue::Now) && clause.unknown() == 0 => return None,
            (Some(Damaged | Damages), [] | [1]) => harm.damaged = true,
            (Some(Damaged | Damages), _) => return None,
            (Some(Remain), &[left]) => harm.lost = victim.models.checked_sub(left)?,
            (Some(Remain), &[one, other]) => harm.lost = one.abs_diff(other),
            (None, &[was, is]) if shows_a_change => harm.lost = was.checked_sub(is)?,
            (_, &[lost, of]) if clause.has_mark(Mark::Slash) && has_own_verb && of == victim.models && lost <= of => {
                harm.lost = lost
            }
            (_, &[one, other]) if clause.has(OutOf) && is_of_losses => harm.lost = one.min(other),
            // «Уничтожены все три» counts a squadron's vehicles.
            (Some(Died | Killed | KilledOrDied), [_]) if clause.has(Whole) && victim.is_vehicle => {
                harm.destroyed = true
            }
            // «3 гретчина сбежали» is no loss of three.
            (None, [_]) if harm.fled && clause.follows_a_number(cast.victim.unwrap_or(0)) => return None,
            (_, &[lost]) if clause.says_harm() || is_listed && !clause.has(Deed) => harm.lost = lost,
            (Some(Died | Killed | KilledOrDied | Lost | Minus), [])
                if cast.victim.is_some_and(|at| clause.is_one_model(at)) =>
            {
                harm.lost = 1
            }
            (Some(Died | Killed | KilledOrDied), []) if has_own_verb || cast.killer.is_some() => harm.destroyed = true,
            (Some(Lost | Minus), [])
                if clause.has(Whole)
                    || victim.models == 1 && (is_the_object || clause.unknown() == 0 && !is_the_loser) =>
            {
                harm.destroyed = true
            }
            (None, []) if harm.fled || harm.absent => {}
            _ => return None,
        }
        Some(harm)
    }

    /// Keeps what the next clause may refer to.
    fn remember(
        &mut self,
        clause: &Clause,
        verb: Option<Sense>,
        cast: &Cast,
        (victim, is_destroyed): (Fighter, bool),
        killer: Option<Fighter>,
    ) {
        let last = &mut self.last;
        let is_the_subject =
            cast.victim.is_some_and(|at| clause.is_uninflected(at) && !clause.is_led_by_its_verb(Some(at)));
        let goes_on = cast.is_active || cast.victim.is_none();
        last.verb = match verb {
            _ if clause.is_aside() && last.verb.is_some() => last.verb,
            Some(Sense::Damaged) => last.verb,
            Some(Sense::Remain) if cast.victim.is_none() || !clause.is_led_by_its_verb(cast.victim) => None,
            _ => verb.or(last.verb),
        };
        if cast.victim.is_some() {
            let is_of_the_whole = clause.numbers().is_empty() && clause.is_led_by_its_verb(cast.victim);
            last.leading_verb = verb.or(clause.has(Sense::Fled).then_some(Sense::Fled)).filter(|_| is_of_the_whole);
        }
        last.assailant = killer.clone().or(last.assailant.take().filter(|_| cast.victim.is_none()));
        last.killer =
            killer.filter(|_| cast.is_active && !clause.is_aside()).or(last.killer.take().filter(|_| goes_on));
        last.subject =
            (is_the_subject && !cast.is_active).then(|| victim.clone()).or(last.subject.take().filter(|_| goes_on));
        last.destroyed = is_destroyed || last.destroyed && last.victim.as_ref() == Some(&victim);
        (last.victim, last.is_undescribed) = (Some(victim), false);
    }
}
