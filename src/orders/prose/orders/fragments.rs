//! An order is refused if a piece of it may have been cut off as a clause of its own, and not understood.

use super::clauses::Clause;
use super::items::{Act, Item, Sense, What};
use super::{Found, Reader};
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
        self.follows_and() && !self.has_verb() && self.any(Item::is_a_price) && !self.has_slot() && !self.has_building()
    }
}

impl Reader<'_> {
    pub(super) fn refuse_the_incomplete(sentence: &[Read], found: &mut [Found]) {
        for pair in sentence.windows(2) {
            let [one, next] = pair else { continue };
            let orders = |read: &Read, is: fn(&Order) -> bool| {
                found[read.found.clone()].iter().flat_map(|one| &one.reading).any(is)
            };
            let is_lost = |read: &Read| !orders(read, |order| !order.is_idle());
            let (fragment, whole) = match () {
                () if is_lost(one) && one.clause.only_names() && next.clause.follows_and() => (one, next),
                () if is_lost(next)
                    && next.clause.only_prices()
                    && !next.clause.any(|item| matches!(item.what, What::Sense(Sense::Sum(_)))) =>
                {
                    (next, one)
                }
                // "…, and it gets there over G6"
                () if !next.clause.any(Item::is_group)
                    && found[next.found.clone()]
                        .iter()
                        .any(|one| matches!(one.reading, Err(Mistake::RouteOutOfOrder))) =>
                {
                    (next, one)
                }
                // «На E3 идёт рой, а на его место, на F3, садится Саранча»
                () if is_lost(next)
                    && next.clause.any(Item::is_rather_a_group)
                    && next.clause.does(Act::Move)
                    && !next.clause.any(Item::is_place)
                    && one.clause.has(Sense::But) =>
                {
                    (next, one)
                }
                () => continue,
            };
            let typed = fragment.clause.text.typed(fragment.clause.words());
            for one in &mut found[whole.found.clone()] {
                let verb = match one.reading {
                    Ok(Order::Equip { .. }) => Verb::Equip,
                    Ok(Order::Move { .. }) if fragment.clause.any(|item| item.is_place() || item.is_group()) => {
                        Verb::Move
                    }
                    _ => continue,
                };
                one.reading = Err(Mistake::Unclear { typed: typed.clone(), verb });
            }
        }
    }
}
