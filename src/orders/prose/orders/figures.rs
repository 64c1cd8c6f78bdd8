//! The counts, the price and the wargear that stand by a unit in a clause.

use super::clauses::Clause;
use super::items::{Act, Item, LEAST_PRICE, Link, Sense, What};
use crate::orders::prose::cues::Cue;
use crate::orders::prose::endings;
use crate::orders::prose::scan::Mark;
use crate::orders::prose::sketch::Keyword;
use crate::orders::words::Figure;
use crate::rules::name::Name;

/// A unit with the figures that stand by it.
pub struct Target {
    pub unit: Name,
    pub count: Option<u32>,
    /// The count is the size to reach, as in «до пяти».
    pub up_to: bool,
    pub price: Option<u32>,
}

/// Sorts the numbers in a stretch of the clause into a count of models and a price.
pub fn figures(clause: &Clause, items: std::ops::Range<usize>, unit: Name, act: Option<Act>) -> Target {
    let mut target = Target { unit, count: None, up_to: false, price: None };
    let counts_first = matches!(act, Some(Act::Replenish | Act::Restore | Act::Enlarge));
    // Of wargear, as in «две мельты по 10».
    let mut pieces = None;
    let mut prices = Vec::new();
    for at in items {
        let item = &clause.items[at];
        let What::Number(number) = item.what else { continue };
        let next = clause
            .items
            .get(at + 1)
            .filter(|next| !matches!(next.what, What::Mark(_)) && next.bracketed == item.bracketed);
        let is_signed = at > 0 && clause.items[at - 1].is_mark(Mark::Plus) && !item.bracketed;
        let link = clause.link_to(at);
        let is_price = match (clause.label_of(at), next.map(|next| &next.what)) {
            _ if at > 0 && clause.items[at - 1].is_mark(Mark::Hash) => continue,
            (Some(figure), _) => figure == Figure::Points,
            (_, Some(What::Sense(Sense::Experience))) => continue,
            _ if link == Some(Link::For) && number >= LEAST_PRICE => true,
            _ if link == Some(Link::UpTo) => false,
            // «-75 восполнение 3 байкеров» is a line of accounts.
            _ if at == 1 && clause.items[0].is_mark(Mark::Minus) && clause.items[2..].iter().any(Item::is_number) => {
                true
            }
            (_, Some(What::Name(_))) => false,
            (_, Some(What::Unknown))
                if !counts_first
                    && !clause.is_cue(&clause.items[at + 1], Cue::Each)
                    && (number < LEAST_PRICE || clause.items[..at].iter().all(|item| item.what != What::Unknown)) =>
            {
                pieces = Some(number);
                continue;
            }
            // «Докинуть 5 коммандосов»
            (_, Some(What::Unknown))
                if !counts_first && endings::is_a_counted_plural(&clause.typed(&clause.items[at + 1])) =>
            {
                false
            }
            _ if counts_first => target.count.is_some() || item.bracketed && number >= 20,
            _ => number >= LEAST_PRICE && !(is_signed && clause.unknown().count() == 0),
        };
        if is_price {
            let is_each = at > 0 && clause.is_cue(&clause.items[at - 1], Cue::Each)
                || clause.items[at + 1..].iter().take(2).any(|next| next.what == What::Keyword(Keyword::Each));
            let price = if is_each {
                pieces.or(target.count).map(|pieces| pieces.saturating_mul(number))
            } else {
                Some(number)
            };
            prices.push((at, price));
        } else if target.count.is_none() {
            (target.count, target.up_to) = (Some(number), link == Some(Link::UpTo));
        }
    }
    Target { price: whole_price(clause, &prices), ..target }
}

/// What several prices in one clause come to, each with where it stands. None if that is not clear.
fn whole_price(clause: &Clause, prices: &[(usize, Option<u32>)]) -> Option<u32> {
    let mut whole = prices.first()?.1;
    for pair in prices.windows(2) {
        let ((before, _), (at, price)) = (pair[0], pair[1]);
        let is_between = |is: &dyn Fn(&Item) -> bool| clause.items[before..at].iter().any(is);
        whole = match () {
            () if is_between(&|item| item.is_mark(Mark::Equals) || item.is(Sense::Total)) || whole.is_none() => price,
            () if is_between(&|item| item.is_mark(Mark::Plus) || item.is(Sense::And)) => {
                Some(whole?.saturating_add(price?))
            }
            () if price == whole || clause.items[at].bracketed && !clause.items[before].bracketed => whole,
            () => return None,
        };
    }
    whole
}

pub fn is_wargear(item: &Item) -> bool {
    matches!(
        item.what,
        What::Unknown
            | What::Upgrade(..)
            | What::Keyword(Keyword::Figure(Figure::Armour) | Keyword::Kind(_) | Keyword::Tag(_))
    )
}

/// The words that mean nothing else, with the count before them and what stands between them.
pub fn wargear(clause: &Clause) -> Option<String> {
    let runs = clause.items.split(|item| {
        matches!(item.what, What::Name(_) | What::Mark(Mark::Open | Mark::Close)) || item.act().is_some()
    });
    let text = |run: &[Item]| {
        let (first, last) = (run.iter().position(is_wargear)?, run.iter().rposition(is_wargear)?);
        let is_counted = first > 0 && matches!(run[first - 1].what, What::Number(..LEAST_PRICE));
        Some(clause.text.typed(run[first - usize::from(is_counted)].words.start..run[last].words.end))
    };
    Some(runs.filter_map(text).collect::<Vec<_>>().join(" ")).filter(|text| !text.is_empty())
}
