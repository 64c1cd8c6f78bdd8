//! Decides which lines keep their plain reading, and which are read again as free wording.

use super::line::LineReader;
use super::lines::{Line, ProseBudget};
use super::mistake::Mistake;
use super::plain;
use super::prose::orders::{Found, Reader};
use super::prose::scan::Text;
use super::prose::sketch::{KEYWORDS, Keyword};
use super::words::Figure;
use crate::rules::World;
use crate::rules::order::{Order, Recruit};
use crate::rules::state::Player;
use crate::rules::unit::Description;

pub fn freely(world: World, army: Option<&Player>, plain: &LineReader, lines: Vec<Line<Order>>) -> Vec<Line<Order>> {
    let is_sound = |line: &Line<Order>| {
        line.reading.as_ref().is_ok_and(|order| plain.knows_names_in(order) && !has_wargear_for_a_transport(order))
    };
    if lines.iter().all(|line| is_sound(line) && !may_hold_more(line)) {
        return lines;
    }
    let mut reader = Reader::new(world, army);
    for line in lines.iter().filter(|line| is_sound(line) && !may_hold_more(line)) {
        line.reading.iter().for_each(|order| reader.learn(order));
    }
    let mut all = Vec::new();
    let mut budget = ProseBudget::default();
    for line in lines {
        let is_final = matches!(
            line.reading,
            Err(Mistake::LineTooLong { .. } | Mistake::TooManyLines { .. } | Mistake::Ambiguous { .. })
        );
        let found = match is_final || (is_sound(&line) && !may_hold_more(&line)) {
            true => None,
            false => match budget.spend(&line.text) {
                Ok(()) => Some(reader.read(&line.text)).filter(|found| is_better(found, &line, is_sound(&line))),
                Err(mistake) => Some(vec![Found { text: line.text.clone(), reading: Err(mistake) }]),
            },
        };
        let Some(found) = found else {
            line.reading.iter().for_each(|order| reader.follow(order));
            all.push(line);
            continue;
        };
        found.iter().flat_map(|one| &one.reading).for_each(|order| reader.learn(order));
        for one in &found {
            withdraw_denied(&mut all, &one.reading);
        }
        all.extend(found.into_iter().map(|Found { text, reading }| {
            let plain = reading.as_ref().ok().filter(|order| !order.is_idle()).map(|order| plain::write(world, order));
            Line { number: line.number, text, private: line.private, reading, plain }
        }));
    }
    all
}

/// «UPD: не на C5, а на D6» is refused, and the earlier order that it takes back must not stand either.
fn withdraw_denied(earlier: &mut [Line<Order>], reading: &Result<Order, Mistake>) {
    let Err(denial @ Mistake::Negated { choices }) = reading else { return };
    for line in earlier.iter_mut().filter(|line| line.plain.is_some() && line.plain.as_ref() == choices.first()) {
        (line.reading, line.plain) = (Err(denial.clone()), None);
    }
}

/// The plain form reads `in Rhino (2 meltas)` as one name.
fn has_wargear_for_a_transport(order: &Order) -> bool {
    let Order::Recruit { unit: Recruit::Described(unit), .. } = order else { return false };
    unit.transport.as_ref().is_some_and(|name| name.as_str().contains('('))
}

/// The plain form reads «10 гретчинов» or «гретчины: 10 моделей» as the name of one model.
fn has_its_count_in_its_name(unit: &Description) -> bool {
    if unit.size != 1 {
        return false;
    }
    let words = Text::of(unit.name.as_str()).words;
    let is_labelled = |at: usize| matches!(KEYWORDS.find(&words[at + 1..]), Some((Keyword::Figure(Figure::Models), _)));
    let is_a_count = |at: usize| {
        words[at].key.parse::<u32>().is_ok_and(|count| count > 1)
            && words[at].number().is_some()
            && (at == 0 && words.get(1).is_some_and(|next| !next.joined) || is_labelled(at))
    };
    (0..words.len()).any(is_a_count)
}

/// These end in free text, which may have swallowed the rest of a sentence.
fn may_hold_more(line: &Line<Order>) -> bool {
    let free_text = match &line.reading {
        Ok(Order::Recruit { unit: Recruit::Described(unit), .. }) if has_its_count_in_its_name(unit) => {
            unit.name.as_str()
        }
        Ok(Order::Form { group, .. }) => group.as_str(),
        Ok(Order::Equip { text: Some(text), .. } | Order::Upgrade { detail: Some(text), .. }) => text,
        _ => return false,
    };
    free_text.contains(' ') && !line.text.contains(&plain::quoted(free_text))
}

fn is_better(found: &[Found], line: &Line<Order>, is_sound: bool) -> bool {
    let orders: Vec<&Order> = found.iter().flat_map(|one| &one.reading).filter(|order| !order.is_idle()).collect();
    let mistakes = || found.iter().filter_map(|one| one.reading.as_ref().err());
    if is_sound {
        // In «создать патруль "Псы" на A8» the quote marks show where the name ends.
        let ends_sooner = |order: &&Order| {
            matches!(order, Order::Form { .. })
                && line.reading.as_ref() != Ok(order)
                && super::prose::orders::says_where(&line.text)
        };
        let is_counted = matches!(orders[..], [Order::Recruit { unit: Recruit::Described(unit), .. }] if unit.size > 1);
        return mistakes().next().is_none() && (orders.len() > 1 || is_counted || orders.iter().any(ends_sooner));
    }
    let is_vague = |mistake: &Mistake| {
        matches!(mistake, Mistake::Unclear { .. } | Mistake::NeedsGroup { .. } | Mistake::WrongForm { .. })
    };
    let is_telling = mistakes().any(|mistake| !is_vague(mistake));
    let is_short = line.text.split_whitespace().count() <= 4;
    match &line.reading {
        Ok(plain) if orders == [plain] => false,
        _ if !orders.is_empty() => true,
        Err(Mistake::UnknownOrder { suggestion: Some(_), .. }) => {
            is_telling || !is_short || found.iter().all(Found::is_sums)
        }
        Err(Mistake::UnknownOrder { .. } | Mistake::VerbNotFirst { .. }) => true,
        // It began with an order's word. A heading has nothing else, and a sentence of story has more.
        _ => is_telling || found.is_empty() || (!is_short && mistakes().next().is_none()),
    }
}
