//! Clauses that choose an upgrade for a unit.

use super::clauses::Clause;
use super::items::{Act, Item, Sense, What};
use super::units::STRAY_WORDS;
use super::{Reader, Reading};
use crate::orders::mistake::Mistake;
use crate::orders::prose::cues::Cue;
use crate::orders::prose::scan::Mark;
use crate::orders::words::Verb;
use crate::rules::order::Order;

impl Reader<'_> {
    pub(super) fn upgrade(&self, clause: &Clause, act: Option<Act>) -> Reading {
        let is_quoted = clause.any(Item::is_unit)
            && clause.any(|item| matches!(item.what, What::Upgrade(..)) && clause.is_quoted(item));
        let is_chosen = is_quoted || matches!(act, Some(Act::Upgrade | Act::Take | Act::Buy | Act::Add));
        let strays = clause.unknown().count();
        let upgrades: Vec<(usize, &String)> = clause
            .items
            .iter()
            .enumerate()
            .filter_map(|(at, item)| if let What::Upgrade(id, _) = &item.what { Some((at, id)) } else { None })
            .collect();
        // "A power fist for the champion (25)": no upgrade has a price.
        let is_levelled = clause.any(|item| item.is_mark(Mark::Dash) || item.is_mark(Mark::Colon));
        if clause.any(Item::is_a_price)
            && !is_levelled
            && !clause.has(Sense::Experience)
            && upgrades.iter().any(|&(at, _)| clause.is_cue(&clause.items[at], Cue::Sergeant))
        {
            return Err(Mistake::WrongForm { verb: Verb::Equip });
        }
        let targets = self.targets(clause, act.or(Some(Act::Upgrade)), true)?;
        let takes_detail = |id: &str| self.world.rules.upgrades.get(id).is_some_and(|row| row.detail);
        let allowed = if is_chosen { STRAY_WORDS + 2 * usize::from(is_quoted) } else { 0 }
            + usize::from(upgrades.iter().any(|(_, id)| takes_detail(id))) * 2;
        let ([target], true) = (&targets[..], strays <= allowed) else {
            let is_story = !is_chosen && (strays > 1 || strays == 0 && targets.is_empty() && clause.items.len() > 2);
            return if is_story { Ok(Vec::new()) } else { Err(Mistake::WrongForm { verb: Verb::Upgrade }) };
        };
        let order = |(at, id): (usize, &String)| {
            let detail = clause.items[at + 1..].iter().filter(|item| item.what == What::Unknown && takes_detail(id));
            let detail = Some(detail.map(|item| clause.typed(item)).collect::<Vec<_>>().join(" "))
                .filter(|detail| !detail.is_empty());
            Order::Upgrade { unit: target.unit.clone(), upgrade: id.clone(), detail }
        };
        Ok(upgrades.into_iter().map(order).collect())
    }
}
