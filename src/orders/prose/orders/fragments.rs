//! An order is refused if a piece of it may have been cut off as a clause of its own, and not understood.

use super::Found;
use super::clauses::Clause;
use super::items::{Act, Item, Sense, What};
use crate::orders::mistake::Mistake;
use crate::orders::words::Verb;
use crate::rules::order::Order;

/// A clause, and which of the line's readings came of it.
pub struct Read<'c> {
    pub clause: &'c Clause<'c>,
    pub found: std::ops::Range<usize>,
}

impl Clause<'_> {
    /// «Через F4», «Хормагаунтам»
    fn only_names(&self) -> bool {
        let is_a_name = |item: &Item| item.is_place() || item.is_rather_a_unit();
        self.any(is_a_name)
            && self
                .items
                .iter()
                .all(|item| is_a_name(item) || matches!(item.what, What::Sense(Sense::Link(_) | Sense::Filler)))
    }

    /// «…и цепной кулак 5»
    fn only_prices(&self) -> bool {
        let is_of_another_thing =
            self.has_slot() || self.has_building() || self.any(|item| matches!(item.what, What::Sense(Sense::Sum(_))));
        self.follows_and() && !self.has_verb() && self.any(Item::is_a_price) && !is_of_another_thing
    }

    /// «На E3 идёт рой, а на его место, на F3, садится Саранча»
    fn has_left_its_place_in(&self, before: &Self) -> bool {
        self.any(Item::is_rather_a_group) && self.does(Act::Move) && !self.any(Item::is_place) && before.has(Sense::But)
    }
}

pub fn refuse_the_incomplete(sentence: &[Read], found: &mut [Found]) {
    for pair in sentence.windows(2) {
        let Some((fragment, whole)) = fragment_in(&pair[0], &pair[1], found) else { continue };
        let typed = fragment.text.typed(fragment.words());
        for one in &mut found[whole.found.clone()] {
            let verb = match one.reading {
                Ok(Order::Equip { .. }) => Verb::Equip,
                Ok(Order::Move { .. }) if fragment.any(|item| item.is_place() || item.is_group()) => Verb::Move,
                _ => continue,
            };
            one.reading = Err(Mistake::Unclear { typed: typed.clone(), verb });
        }
    }
}

/// Of two neighbours, the one that is a piece of the other, and that other.
fn fragment_in<'r, 'c>(
    one: &'r Read<'c>,
    next: &'r Read<'c>,
    found: &[Found],
) -> Option<(&'c Clause<'c>, &'r Read<'c>)> {
    let readings = |read: &Read| found[read.found.clone()].iter().map(|one| &one.reading);
    let is_lost = |read: &Read| readings(read).flatten().all(Order::is_idle);
    // "…, and it gets there over G6"
    let mends_the_route = !next.clause.any(Item::is_group)
        && readings(next).any(|reading| matches!(reading, Err(Mistake::RouteOutOfOrder)));
    if is_lost(one) && one.clause.only_names() && next.clause.follows_and() {
        Some((one.clause, next))
    } else if mends_the_route
        || is_lost(next) && (next.clause.only_prices() || next.clause.has_left_its_place_in(one.clause))
    {
        Some((next.clause, one))
    } else {
        None
    }
}
