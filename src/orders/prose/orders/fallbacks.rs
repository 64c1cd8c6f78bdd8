//! "If beaten, go to B2" is no condition but the standing order `fallback`.

use super::clauses::Clause;
use super::items::{Act, Item, Sense, What};
use crate::orders::prose::cues::Cue;
use crate::orders::prose::endings;

/// As "the orks kick out".
const LONGEST_DEFEAT: usize = 3;

/// Joins each such condition and its retreat into one clause, whose verb is `Fallback`.
pub fn mark(clauses: &mut Vec<Clause>) {
    name_defeats(clauses);
    let mut from = 0;
    while let Some(at) = (from..clauses.len()).find(|&at| clauses[at].has(Sense::Defeat) && !clauses[at].is_a_reason) {
        from = at + 1;
        let Some((start, end)) = extent(clauses, at) else { continue };
        let mut items: Vec<Item> = clauses.drain(start + 1..=end).flat_map(|clause| clause.items).collect();
        clauses[start].items.append(&mut items);
        reword(&mut clauses[start]);
        from = start + 1;
    }
}

/// In «если навешают, отступаем на B2», a few unknown words for a condition can only be a defeat.
fn name_defeats(clauses: &mut [Clause]) {
    for at in 0..clauses.len() {
        let retreats = clauses[at..].iter().take(2).any(|clause| clause.acts().any(Act::is_retreat));
        let clause = &mut clauses[at];
        let Some(opening) = clause.items.iter().position(|item| item.is(Sense::If)).filter(|_| retreats) else {
            continue;
        };
        let is_empty = |item: &Item| {
            matches!(item.what, What::Mark(_) | What::Sense(Sense::Filler | Sense::Pronoun)) || item.is_rather_a_group()
        };
        let condition =
            clause.items[opening + 1..].iter_mut().take_while(|item| !item.act().is_some_and(Act::is_retreat));
        let mut words: Vec<&mut Item> = condition.filter(|item| !is_empty(item)).collect();
        let is_a_verb =
            |item: &&mut Item| item.what == What::Unknown || item.act().is_some_and(|act| !act.is_movement());
        if (1..=LONGEST_DEFEAT).contains(&words.len()) && words.iter().all(is_a_verb) {
            words.iter_mut().for_each(|word| word.what = What::Sense(Sense::Defeat));
        }
    }
}

/// The first and the last clause of the order whose defeat is at `at`.
fn extent(clauses: &[Clause], at: usize) -> Option<(usize, usize)> {
    let retreats = |clause: &Clause| clause.acts().any(Act::is_retreat);
    // «…, при неудаче на A1» needs no verb, and «проиграл на B2» is story.
    let is_terse = |clause: &Clause| {
        clause.acts().next().is_none()
            && clause.unknown().count() == 0
            && clauses[..=at].iter().any(|clause| clause.says(Cue::InCase))
    };
    let goes_back = |clause: &Clause| retreats(clause) || clause.does(Act::Move) || is_terse(clause);
    let earlier = at.checked_sub(1).filter(|&before| {
        retreats(&clauses[before])
            && clauses[before].turns == clauses[at].turns
            && !(retreats(&clauses[at]) && clauses[before].any(Item::is_place))
    });
    if let Some(before) = earlier.filter(|&before| clauses[before].any(Item::is_place)) {
        return Some((before, at));
    }
    let has_come = |item: &Item| item.is(Sense::Defeat) && endings::is_past(clauses[at].key(item));
    let is_supposed = clauses[..=at].iter().any(|clause| clause.says(Cue::InCase) || clause.has(Sense::If))
        || !clauses[at].says(Cue::After)
            && !clauses[at].any(has_come)
            && !clauses[at].any(|item| item.is(Sense::Defeat) && clauses[at].is_cue(item, Cue::Defeat));
    let end = (at..clauses.len()).find(|&at| clauses[at].any(Item::is_place) || clauses[at].has(Sense::Citadel))?;
    let opening = clauses[..=at]
        .iter()
        .rposition(|clause| clause.has(Sense::If))
        .filter(|&from| !clauses[from..at].iter().any(|clause| clause.any(Item::is_place)));
    // «После поражения Орда отходит на A1» is a march.
    (is_supposed && (goes_back(&clauses[end]) || earlier.is_some()))
        .then(|| ([earlier, opening].into_iter().flatten().fold(at, usize::min), end))
}

fn reword(clause: &mut Clause) {
    let defeat = clause.items.iter().position(|item| item.is(Sense::Defeat)).unwrap_or(0);
    let verb = clause
        .items
        .iter()
        .position(|item| item.is_place() || item.act().is_some_and(|act| act.is_retreat() || act == Act::Move));
    for (at, item) in clause.items.iter_mut().enumerate() {
        item.what = match item.what {
            What::Sense(Sense::Act(Act::Move | Act::Retreat | Act::Withdrawal | Act::Attack)) => {
                What::Sense(Sense::Act(Act::Fallback))
            }
            What::Sense(Sense::Defeat) if at == defeat => What::Sense(Sense::Act(Act::Fallback)),
            What::Sense(Sense::If | Sense::Or | Sense::Doubt | Sense::Defeat) => What::Sense(Sense::Filler),
            // «Если рейд провалится»
            What::Sense(Sense::Act(Act::Raid | Act::Sabotage | Act::Hold)) if Some(at) < verb => {
                What::Sense(Sense::Filler)
            }
            _ => continue,
        };
    }
}
