//! «…на E3, хотя нет, на F4»: the order before such words is refused, and what follows them is read by itself.

use super::items::{Item, Sense, What};
use super::{Found, Last, Reader};
use crate::orders::mistake::Mistake;
use crate::orders::plain;
use crate::orders::prose::scan::Mark;
use crate::rules::order::Order;

/// The stretches of a sentence between its corrections, less the «нет» or «но» that leads up to each.
pub fn split(items: &[Item]) -> impl Iterator<Item = &[Item]> {
    let corrects = |item: &Item| item.is(Sense::Correction) && !item.bracketed;
    let leads_up = |item: &&Item| matches!(item.what, What::Sense(Sense::Not | Sense::But) | What::Mark(Mark::Comma));
    let count = items.split(corrects).count();
    items.split(corrects).enumerate().map(move |(at, stretch)| {
        let lead = if at + 1 < count { stretch.iter().rev().take_while(leads_up).count() } else { 0 };
        let marks = stretch.iter().take_while(|item| at > 0 && item.is_mark(Mark::Colon)).count();
        &stretch[marks..marks.max(stretch.len() - lead)]
    })
}

impl Reader<'_> {
    /// Refuses the orders of the line's last clause. A bare place may then take the place of a group's.
    pub(super) fn take_back(&mut self, found: &mut [Found]) {
        let text = found.last().map(|last| last.text.clone());
        for one in found.iter_mut().rev().take_while(|one| Some(&one.text) == text.as_ref()) {
            let Some(order) = one.reading.as_ref().ok().filter(|order| !order.is_idle()).cloned() else { continue };
            one.reading = Err(Mistake::Negated { choices: vec![plain::write(self.world, &order)] });
            if let Order::Move { group, .. } = &order {
                self.moved.remove(group);
            }
            let is_of_a_group = matches!(order, Order::Move { .. } | Order::Fallback { .. });
            let group = self.last.group.take().filter(|_| is_of_a_group);
            self.last = Last { group, taken_back: Some(order), ..Last::default() };
        }
    }
}
