//! How far a condition, a doubt or a denial reaches in a sentence. What it reaches is refused.

use super::clauses::Clause;
use super::items::{Item, Sense, What};
use super::{Reader, Reading};
use crate::orders::mistake::Mistake;
use crate::orders::plain;
use crate::orders::prose::cues::Cue;
use crate::orders::prose::scan::Mark;
use crate::rules::order::Order;
use crate::rules::ruleset::Bilingual;

impl Clause<'_> {
    fn says_openly(&self, sense: Sense) -> bool {
        !self.is_a_reason && self.any(|item| item.is(sense) && !item.bracketed)
    }

    /// «…, остальное потом, если успею» is a condition on nothing that is said now.
    fn sets_a_condition(&self) -> bool {
        self.waits_for_something()
            || self.says_openly(Sense::If)
                && (self.has_substance() || !self.has(Sense::Later) || self.unknown().count() == 0)
    }

    /// Whether it holds anything that an order is made of.
    fn has_substance(&self) -> bool {
        self.any(|item| {
            item.act().is_some()
                || item.is_place()
                || item.is_name()
                || item.is_building()
                || matches!(item.what, What::Number(_) | What::Upgrade(..))
        })
    }

    /// «…, наверное» doubts the order before it, and «…, там вроде пусто» doubts only itself.
    fn spreads_a_doubt(&self) -> bool {
        let is_of_something_else = self.has(Sense::There) || self.unknown().count() > 1;
        self.says_openly(Sense::Doubt) && !self.says(Cue::Reckon) && (self.has_substance() || !is_of_something_else)
    }

    /// «…Нет, не надо» takes back what went before it.
    pub(super) fn is_only_a_denial(&self) -> bool {
        // «Денег нет» takes nothing back.
        let is_a_particle = |item: &Item| {
            matches!(item.what, What::Mark(_)) || item.is(Sense::Filler) && self.typed(item).chars().count() <= 4
        };
        self.any(|item| item.is(Sense::Not) && !self.is_cue(item, Cue::Particle))
            && !self.is_a_reason
            && !self.any(|item| item.is_mark(Mark::Colon))
            && self.items.iter().all(|item| item.is(Sense::Not) || is_a_particle(item))
    }
}

/// Whether a condition puts the whole sentence in doubt.
pub fn is_conditional(clauses: &[Clause]) -> bool {
    // «…, а если там пусто, на следующем ходу дальше» is a plan, and no condition on what goes before it.
    let is_a_plan = |clause: &Clause| {
        clause.turns > 0 && clauses.iter().any(|other| other.turns == clause.turns && other.says_openly(Sense::Later))
    };
    let offers_a_choice = |clause: &Clause| {
        clause.says_openly(Sense::Or)
            && (clause.has_substance() || clause.has(Sense::Not) || clause.items[0].is(Sense::Or))
    };
    // "Not going there until I know more, so the Mob goes to H6"
    let is_a_ground = |clause: &Clause| {
        let end = clause.words().end;
        clause.has(Sense::Not) && Cue::So.is_in(&clause.text.words[end..clause.text.words.len().min(end + 3)])
    };
    let is_a_condition = |clause: &Clause| clause.sets_a_condition() && !is_a_plan(clause) && !is_a_ground(clause);
    clauses.iter().any(|clause| is_a_condition(clause) || offers_a_choice(clause))
}

/// For each clause, whether a guess or another time reaches it.
pub fn doubted(clauses: &[Clause]) -> Vec<bool> {
    let mut doubted = Vec::new();
    let is_said_to_another = |clause: &Clause| clauses[0].is_an_address() && !clause.has_name();
    for stretch in clauses.chunk_by(|one, other| one.turns == other.turns) {
        // «Орда на B1, но позже»
        let is_put_off = |clause: &Clause| {
            clause.says_openly(Sense::Later)
                && clause.unknown().count() == 0
                && !clause.has_substance()
                && !clause.says(Cue::TheRest)
        };
        let is_all_put_off = stretch.last().is_some_and(|last| is_put_off(last) || last.puts_off_the_rest());
        if let Some(before) = doubted.last_mut().filter(|_| is_all_put_off && stretch.len() == 1) {
            *before = true;
        }
        let mut is_reached =
            is_all_put_off || stretch.iter().any(|clause| clause.spreads_a_doubt() || clause.sets_a_condition());
        for clause in stretch {
            if let Some(before) = doubted.last_mut().filter(|_| clause.describes_the_last()) {
                *before = true;
            }
            is_reached |= clause.says_openly(Sense::Later);
            let has_own = [Sense::If, Sense::Doubt, Sense::Later].into_iter().any(|sense| clause.has(sense));
            doubted.push(
                is_reached || (has_own || clause.is_remote() || is_said_to_another(clause)) && !clause.is_recruit(),
            );
        }
    }
    doubted
}

impl Reader<'_> {
    /// Turns the reading of a clause that is doubted or denied into its refusal.
    pub(super) fn unless_hedged(&self, clause: &Clause, reading: Reading, is_doubted: bool) -> Reading {
        let is_denied = clause.any(|item| item.is(Sense::Not) && (!item.bracketed || !clause.is_recruit()));
        match reading {
            Ok(orders) if orders.iter().all(Order::is_idle) => Ok(orders),
            Err(_) if (is_doubted || is_denied) && !clause.any(Item::is_place) && !clause.has_name() => Ok(Vec::new()),
            reading if is_doubted => Err(Mistake::Conditional { choices: self.choices(clause, reading) }),
            reading if is_denied => Err(Mistake::Negated { choices: self.choices(clause, reading) }),
            reading => reading,
        }
    }

    /// What the clause would order if it were not denied or doubted.
    fn choices(&self, clause: &Clause, reading: Reading) -> Vec<Bilingual> {
        let orders = self.each_destination(clause).or(reading.ok()).unwrap_or_default();
        orders.iter().map(|order| plain::write(self.world, order)).collect()
    }
}
