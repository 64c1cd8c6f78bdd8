//! A player's own accounts, as in «доход 200, казна 700».

use super::Found;
use super::clauses::Clause;
use super::items::{Item, Sense, What};
use crate::orders::mistake::Mistake;
use crate::orders::prose::scan::Mark;
use crate::rules::order::Order;

/// Where there is a working, its result is what counts.
pub fn read(clause: &Clause) -> Vec<Order> {
    let sum = clause
        .items
        .iter()
        .find_map(|item| if let What::Sense(Sense::Sum(sum)) = item.what { Some(sum) } else { None });
    let number = |item: &Item| if let What::Number(number) = item.what { Some(number) } else { None };
    let result = clause.items.iter().rposition(|item| item.is_mark(Mark::Equals));
    let numbers: Vec<u32> =
        clause.items[result.unwrap_or(0)..].iter().filter(|item| !item.bracketed).filter_map(number).collect();
    let sums = clause.items.iter().filter(|item| matches!(item.what, What::Sense(Sense::Sum(_)))).count();
    match (sum, &numbers[..]) {
        (Some(sum), &[stated])
            if sums == 1
                && clause.unknown().count() <= 2
                && !clause.any(|item| {
                    item.is_mark(Mark::Plus) && result.is_some() && clause.items[0].what != What::Sense(Sense::Sum(sum))
                }) =>
        {
            vec![Order::Sums(vec![(sum, stated.into())])]
        }
        _ => Vec::new(),
    }
}

/// Sums that follow one another are answered as one, and so are remarks.
pub fn gather(found: Vec<Found>) -> Vec<Found> {
    let mut gathered: Vec<Found> = Vec::new();
    for one in found {
        match (gathered.last_mut(), one.reading) {
            (Some(Found { text, reading: Ok(Order::Sums(earlier)) }), Ok(Order::Sums(more))) => {
                earlier.extend(more);
                *text = format!("{text}, {}", one.text);
            }
            (Some(Found { text, reading: Ok(Order::Remark) }), Ok(Order::Remark)) => {
                *text = format!("{text} {}", one.text)
            }
            (
                Some(Found { text, reading: Err(Mistake::Conditional { choices }) }),
                Err(Mistake::Conditional { choices: more }),
            ) if *text == one.text => choices.extend(more),
            (_, reading) => gathered.push(Found { text: one.text, reading }),
        }
    }
    gathered
}
