//! Who a clause says has won.

use super::Reader;
use super::clauses::Clause;
use super::items::{Item, Sense, What, battle_number};
use crate::orders::mistake::Mistake;
use crate::orders::prose::cues::Cue;
use crate::orders::prose::endings;
use crate::orders::prose::scan::Mark;
use crate::rules::battle::Role;

impl Clause<'_> {
    /// «Выиграл у Крамера» names the loser, and «победа у Крамера» the winner.
    fn is_opponent(&self, at: usize) -> bool {
        let Some(before) = at.checked_sub(1) else { return false };
        self.items[before].is(Sense::Against) || Cue::Opponent.is(self.word(before)) && !self.says(Cue::Victory)
    }

    /// The sides that it is about, in order.
    fn subjects(&self) -> Vec<Role> {
        let mut sides: Vec<Role> =
            (0..self.items.len()).filter(|&at| !self.is_opponent(at)).filter_map(|at| self.items[at].side()).collect();
        sides.dedup();
        sides
    }

    /// A word that stands by the verb may say who won. An adverb does not, nor does what a preposition governs.
    fn may_be_a_name(&self, at: usize) -> bool {
        let (key, start) = (&self.word(at).key, self.items[at].words.start);
        let is_an_adverb = ["но", "ко", "ло", "ly"].iter().any(|ending| key.ends_with(ending));
        let is_governed = self.items[..at].iter().any(|item| item.is(Sense::Against) || item.is(Sense::Circumstance));
        let phrase = (0..at).rfind(|&at| self.items[at].what != What::Unknown);
        let is_in_a_phrase =
            phrase.is_some_and(|first| self.items[first].words.len() == 1 && Cue::Preposition.is(self.word(first)));
        self.items[at].what == What::Unknown
            && !is_governed
            && (self.text.is_capitalised(start) && start > 0 || !is_an_adverb && !is_in_a_phrase)
    }

    /// «Бой 3-1 наш», «3-1 за Крамером»
    fn claims_the_battle(&self) -> bool {
        let last = self.items.len() - 1;
        let names_it = self.words().any(|at| battle_number(&self.text.words, at).is_some()) || self.says(Cue::Field);
        names_it
            && (Cue::Own.is(self.word(last)) && !self.items[last].is_unit()
                || (0..last).any(|at| Cue::InFavour.is(self.word(at)) && self.items[at + 1].side().is_some()))
    }

    /// «Противник разбит», «мы разбиты»
    fn says_a_side_is_routed(&self) -> bool {
        let is_alone = self.is_general() && self.unknown() == 0 && self.subjects().len() == 1;
        is_alone && self.says(Cue::Routed) && self.has(Sense::Died) && !self.has(Sense::Part)
    }

    /// The side after «проиграл» or «уступил», if it is in the dative.
    fn yields_to(&self) -> Option<Role> {
        let verb = self.position(|item| item.is(Sense::Beaten) || item.is(Sense::Lost))?;
        let is_dative = |&at: &usize| endings::is_dative(&self.word(at).key) || Cue::YieldsTo.is(self.word(at - 1));
        (verb + 1..self.items.len()).filter(is_dative).find_map(|at| self.items[at].side())
    }
}

impl Reader {
    /// Whom «…и победил» after this clause would be said of.
    pub(super) fn opener(&self, clause: &Clause) -> Option<Role> {
        let is_empty =
            |item: &Item| item.is(Sense::Filler) || item.is(Sense::Circumstance) || matches!(item.what, What::Mark(_));
        let Some(first) = clause.position(|item| !is_empty(item)) else { return self.author };
        let may_act = |at: usize| {
            clause.items[at].side().is_some_and(|side| Some(side) == self.author || self.may_act(clause, at))
        };
        match clause.items[first].what {
            What::Side(side) => Some(side),
            // «Перехватил рейдеров»
            _ if Cue::Engaged.is(clause.word(first))
                && (clause.word(first).key.is_ascii() || !(0..clause.items.len()).any(may_act)) =>
            {
                self.author
            }
            _ => None,
        }
    }

    /// None if the clause does not say how the battle ended.
    pub(super) fn result(&self, clause: &Clause) -> Result<Option<Option<Role>>, Mistake> {
        let sides = clause.subjects();
        let is_beaten = clause.has(Sense::Beaten) || clause.says_a_side_is_routed() || self.has_lost_the_battle(clause);
        let not_a_side = || {
            let unknown = clause.items.iter().filter(|item| item.what == What::Unknown);
            let typed = unknown.map(|item| clause.text.typed(item.words.clone())).collect::<Vec<_>>().join(" ");
            Mistake::NotASide { typed, choices: self.players.clone() }
        };
        let subject = match sides[..] {
            [] if (0..clause.items.len())
                .take_while(|&at| !is_beaten || !Cue::YieldsTo.is(clause.word(at)))
                .any(|at| clause.may_be_a_name(at)) =>
            {
                None
            }
            [] if clause.follows_and() => self.last.opened_by,
            [] => self.author,
            [role] if self.is_the_object_of_winning(clause) => Some(role.other()),
            [role] => Some(role),
            // «Орки победили гвардию»
            [first, _] if self.is_said_of_the_first(clause) => Some(first),
            _ => None,
        };
        let verdict = match () {
            () if clause.has(Sense::Not) || clause.says(Cue::Elsewhen) => return Ok(None),
            () if clause.has(Sense::Draw) => return Ok(Some(None)),
            // «Первый ход был за ним»
            () if (clause.has(Sense::Ours) || clause.has(Sense::Theirs)) && clause.says(Cue::Initiative) => {
                return Ok(None);
            }
            () if clause.has(Sense::Ours) => self.author,
            () if clause.has(Sense::Theirs) => self.author.map(Role::other),
            () if self.is_thrashed(clause) => self.author.map(Role::other),
            () if is_beaten => self.winner_over(clause, subject),
            () if self.only_congratulates(clause) => return Ok(None),
            () if clause.has(Sense::Won) || clause.claims_the_battle() => subject,
            () => return Ok(None),
        };
        match verdict {
            // «Вкус победы сладок» names nobody, and need not where another clause does.
            None if self.has_any_result => Ok(None),
            verdict => Ok(Some(Some(verdict.ok_or_else(not_a_side)?))),
        }
    }

    /// "Got stomped", before any unit is spoken of.
    fn is_thrashed(&self, clause: &Clause) -> bool {
        let is_of_the_author = clause.side().is_none_or(|side| Some(side) == self.author);
        Cue::Thrashed.is_in(&clause.text.words[clause.words()])
            && clause.is_general()
            && clause.unknown() <= usize::from(!clause.word(0).key.is_ascii())
            && is_of_the_author
            && !clause.follows_and()
            && self.last.victim.is_none()
            && !self.has_result
    }

    /// "I lost", as against "I lost three".
    fn has_lost_the_battle(&self, clause: &Clause) -> bool {
        clause.says(Cue::Lose)
            && clause.is_general()
            && (clause.unknown() == 0 || clause.says(Cue::YieldsTo) && !self.has_result)
            && !clause.has(Sense::Whole)
            && !clause.has(Sense::Part)
            && !clause.word_after().is_some_and(|next| next.is(Mark::Colon))
            && (self.last.victim.is_none() || clause.side().is_some())
    }

    fn may_act(&self, clause: &Clause, at: usize) -> bool {
        self.tagger.may_act(clause.text, clause.items[at].words.start)
    }

    /// «Победил некронов», "Ulf beat me"
    fn is_the_object_of_winning(&self, clause: &Clause) -> bool {
        let (Some(verb), Some(side)) =
            (clause.position(|item| item.is(Sense::Won)), clause.position(|item| item.side().is_some()))
        else {
            return false;
        };
        let is_governed = side > 0
            && clause.items[side - 1].is(Sense::Filler)
            && !clause.word(side - 1).key.is_ascii()
            && clause.word(side - 1).letters() <= 2;
        match Cue::Beats.is(clause.word(verb)) {
            true if clause.word(verb).key.is_ascii() => side > verb,
            is_transitive => is_transitive && !is_governed && !self.may_act(clause, side),
        }
    }

    fn is_said_of_the_first(&self, clause: &Clause) -> bool {
        let verb = clause.position(|item| item.is(Sense::Won) || item.is(Sense::Beaten) || item.is(Sense::Lost));
        let first = clause.position(|item| item.side().is_some());
        first.zip(verb).is_some_and(|(first, verb)| first < verb && self.may_act(clause, first))
    }

    /// «Проиграл Крамеру» names the winner, and «проиграл Крамер» the loser.
    fn winner_over(&self, clause: &Clause, subject: Option<Role>) -> Option<Role> {
        let verb = clause.position(|item| item.is(Sense::Beaten) || item.is(Sense::Lost));
        let follows = |verb: usize| {
            clause.items[..verb].iter().all(|item| item.side().is_none()) && !clause.subjects().is_empty()
        };
        match clause.yields_to() {
            Some(winner) if Some(winner) != self.author => Some(winner),
            _ if verb.is_some_and(follows) && subject != self.author && !clause.says(Cue::Defeat) => None,
            _ => subject.map(Role::other),
        }
    }

    /// «Поздравляю!» names nobody, and is not its author's victory.
    fn only_congratulates(&self, clause: &Clause) -> bool {
        clause.says(Cue::Congratulation)
            && (self.has_result || !clause.any(|item| item.side().is_some_and(|role| Some(role) != self.author)))
    }
}
