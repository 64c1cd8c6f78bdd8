//! Clauses that raise a new unit: which group it joins, and which of the words describe it.

use std::ops::Range;

use super::clauses::Clause;
use super::forming::new_name;
use super::items::{Act, Item, Link, Sense, What};
use super::{Reader, Reading};
use crate::orders::prose::cues::Cue;
use crate::orders::prose::endings;
use crate::orders::prose::scan::{Form, Mark};
use crate::orders::prose::sketch::{Setting, Sketch};
use crate::orders::words::{Figure, Verb};
use crate::rules::name::{Name, stems};
use crate::rules::order::{Order, Recruit};

/// A larger number before a name is a price.
const MOST_COUNTED: u32 = 30;

pub fn buys(item: &Item) -> bool {
    matches!(item.act(), Some(Act::Recruit | Act::Buy | Act::Add | Act::Take))
}

/// «Нанимаю скаутов. Элита, 85 очков.» is one sentence.
pub fn join_descriptions(sentences: Vec<Vec<Item>>) -> Vec<Vec<Item>> {
    let mut joined: Vec<Vec<Item>> = Vec::new();
    for sentence in sentences {
        let is_a_detail = |item: &Item| {
            matches!(
                item.what,
                What::Keyword(_) | What::Number(_) | What::Mark(_) | What::Sense(Sense::Filler | Sense::Link(_))
            )
        };
        let describes = sentence.iter().all(|item| item.bracketed || is_a_detail(item))
            && sentence.iter().any(|item| item.is_slot() || item.is_a_units_price());
        let lacks_it = |last: &&mut Vec<Item>| {
            last.iter().any(|item| buys(item) || item.is_slot())
                && !(last.iter().any(Item::is_slot) && last.iter().any(Item::is_a_units_price))
        };
        match joined.last_mut().filter(|last| describes && lacks_it(last)) {
            Some(last) => {
                last.iter_mut()
                    .filter(|item| item.is_mark(Mark::Stop))
                    .for_each(|item| item.what = What::Mark(Mark::Comma));
                last.extend(sentence);
            }
            None => joined.push(sentence),
        }
    }
    joined
}

/// Each «…, идут в Орду» that follows a description, by the word that it begins at.
pub fn placements(line: &Clause) -> Vec<(usize, Name)> {
    let stretches: Vec<&[Item]> = line.items.split(Item::is_joint).filter(|stretch| !stretch.is_empty()).collect();
    let placement = |pair: &[&[Item]]| {
        let describes = pair[0].iter().any(|item| item.is_slot() || item.is_a_units_price());
        let group = placed_in(pair[1]).filter(|_| describes)?;
        Some((pair[1][0].words.start, group.clone()))
    };
    stretches.windows(2).filter_map(placement).collect()
}

/// The only group of a sentence such as "Buying a Cronos (…) and 5 Trueborn (…) for the Choir".
pub fn shared_group(clauses: &[Clause]) -> Option<Name> {
    let (last, before) = clauses.split_last().filter(|(last, _)| last.follows_and())?;
    let at = last.group_to_join().filter(|&at| last.items[..at].iter().any(Item::is_slot))?;
    let is_a_list = before.iter().all(|clause| clause.is_recruit() && clause.group_to_join().is_none());
    if let [group] = last.items[at].groups()[..] { is_a_list.then(|| group.clone()) } else { None }
}

/// The group of words that say only where something goes.
fn placed_in(items: &[Item]) -> Option<&Name> {
    let is_frame = |item: &&Item| match item.what {
        What::Sense(Sense::Act(act)) => matches!(act, Act::Move | Act::Transfer | Act::Add | Act::Take | Act::Merge),
        What::Sense(Sense::Filler | Sense::All | Sense::Pronoun | Sense::Group | Sense::Link(Link::To | Link::For))
        | What::Mark(_) => true,
        _ => false,
    };
    let [name] = items.iter().filter(|item| !is_frame(item)).collect::<Vec<_>>()[..] else { return None };
    let is_led = items.iter().any(|item| {
        item.words.start < name.words.start
            && matches!(item.what, What::Sense(Sense::Link(_) | Sense::Act(Act::Transfer)))
    });
    if let [group] = name.groups()[..] { Some(group).filter(|_| is_led) } else { None }
}

impl Reader<'_> {
    /// Whether the clause only says what the new units before it have already taken from it.
    pub(super) fn is_a_placement(&self, clause: &Clause) -> bool {
        matches!(&self.last.order, Some(Order::Recruit { group, .. }) if placed_in(&clause.items) == Some(group))
    }

    pub(super) fn recruit(&self, clause: &Clause) -> Reading {
        let items = &clause.items;
        let named = clause.group_to_join();
        let group = named.map(|at| Self::only(clause, &items[at], items[at].groups())).transpose()?;
        let called =
            items.iter().position(|item| item.is(Sense::Called)).and_then(|at| clause.new_name_in(&items[at..]));
        let skipped: Vec<Range<usize>> = clause.frame(named).chain(called.clone()).collect();
        let mut sketch = Sketch::of(clause.text, clause.words(), &skipped, Setting::Order);
        if let Some(called) = called {
            sketch.name = clause.text.typed(called);
        }
        // "Add a second troops squad - Squad Brigid"
        let is_a_name = |text: &String| text.starts_with(char::is_uppercase);
        let is_no_name = |item: &Item| {
            let is_an_ordinal = matches!(clause.text.words[item.words.start].form, Form::Ordinal(_));
            (is_an_ordinal || matches!(item.what, What::Sense(_))) && clause.typed(item) == sketch.name
        };
        if !is_a_name(&sketch.name) && clause.any(is_no_name) && sketch.details.wargear.first().is_some_and(is_a_name) {
            sketch.name = sketch.details.wargear.remove(0);
        }
        let copies = sketch.copies as usize;
        let is_only_named = sketch.slot.is_none()
            && sketch.figure(Figure::Points).is_none()
            && !sketch.name.is_empty()
            && sketch.details.wargear.is_empty();
        let unit = match self.described_before(&sketch) {
            Some(name) => Recruit::Again(name),
            None if is_only_named => Recruit::Again(new_name(&sketch.name)?),
            None => Recruit::Described(sketch.into_unit(self.world.rules)?.description),
        };
        let group = group.or_else(|| self.implied_group(clause)).ok_or_else(|| self.needs_group(Verb::Recruit))?;
        Ok(vec![Order::Recruit { group, unit }; copies])
    }

    /// The group that a new unit joins when its clause names none.
    fn implied_group(&self, clause: &Clause) -> Option<Name> {
        let placed = self.placements.iter().find(|(at, _)| *at > clause.words().start).map(|(_, group)| group);
        let is_referred_to = clause.has(Sense::Pronoun) || clause.says(Cue::Thither) || clause.says(Cue::Instead);
        let earlier = match &self.last.order {
            Some(Order::Recruit { group, .. }) => Some(group),
            Some(Order::Transfer { group, .. }) if is_referred_to && !clause.says(Cue::Instead) => Some(group),
            Some(Order::Disband { unit }) if clause.says(Cue::Instead) => self.homes.get(unit),
            _ => self.last.group.as_ref().filter(|_| is_referred_to && !clause.says(Cue::Instead)),
        };
        let sole = self.groups.keys().next().filter(|_| self.groups.len() == 1);
        let shared = self.shared_group.as_ref();
        placed.or(earlier).or(self.headed_by.as_ref()).or(self.formed.as_ref()).or(shared).or(sole).cloned()
    }

    /// The earlier description of that name, if this one says nothing against it.
    fn described_before(&self, sketch: &Sketch) -> Option<Name> {
        let wanted = stems(&sketch.name);
        let known = self.army?.catalogue.iter().find(|known| stems(known.name.as_str()) == wanted)?;
        let agrees = sketch.figure(Figure::Points).is_none_or(|price| known.price == u64::from(price))
            && sketch.figure(Figure::Models).is_none_or(|size| size == known.size);
        (sketch.slot.is_none() && agrees && sketch.details.wargear.is_empty()).then(|| known.name.clone())
    }
}

impl Clause<'_> {
    /// A new unit's name may hold part of a group's, so a group needs a preposition or its whole name.
    fn group_to_join(&self) -> Option<usize> {
        let items = &self.items;
        let is_group = |&at: &usize| {
            let is_whole = items[at].is_rather_a_group()
                && items[at].mention().is_some_and(|name| name.is_whole() && (name.uninflected || name.length > 1));
            let is_led = matches!(self.link_to(at), Some(Link::To | Link::For))
                || items.get(at + 1).is_some_and(|next| {
                    next.act().is_some() || at == 0 && (next.is_mark(Mark::Colon) || next.is_mark(Mark::Plus))
                })
                || at > 0 && items[at - 1].is(Sense::Group)
                || at > 0
                    && buys(&items[at - 1])
                    && items[at].is_rather_a_group()
                    && self.is_dative(&items[at])
                    && self.text.is_capitalised(items[at].words.start);
            items[at].is_group() && (is_whole || is_led) && self.link_to(at) != Some(Link::From)
        };
        let led = (0..items.len()).filter(is_group).find(|&at| self.link_to(at).is_some());
        led.or((0..items.len()).find(is_group))
    }

    /// Where the description begins: after a colon, at a count or after the verb.
    fn opening(&self, named: Option<usize>, verb: Option<usize>) -> Option<usize> {
        let items = &self.items;
        let is_text = |at: usize| {
            matches!(items[at].what, What::Unknown | What::Name(_)) && !items[at].bracketed && Some(at) != named
        };
        let is_led = matches!(items[0].what, What::Sense(Sense::Link(_)));
        // «Куплю-ка я ещё пехоты: 10 бессмертных», «Из варпа приходит подкрепление: 5 одержимых»
        let story = verb.or(items.iter().position(|item| item.act().is_some())).or(is_led.then_some(0));
        let colon = story
            .and_then(|from| (from..items.len()).find(|&at| items[at].is_mark(Mark::Colon) && !items[at].bracketed));
        // «Пробуждаю Третью когорту: 10 воинов» has named it before the colon.
        let is_named = |colon: usize| {
            verb.is_some_and(|verb| {
                (verb + 1..colon).any(|at| is_text(at) && self.text.is_capitalised(items[at].words.start))
            })
        };
        let colon = colon.filter(|&colon| !(is_named(colon) && items.get(colon + 1).is_some_and(Item::is_number)));
        // «На сдачу 3 кана», «выползают 20 гаунтов»
        let is_a_verb = |at: usize| {
            !items[at].is_name()
                && !self.is_quoted(&items[at])
                && endings::is_a_verb(&self.text.words[items[at].words.start].key)
                && (at == 0 || !self.text.is_capitalised(items[at].words.start))
        };
        let count =
            (1..items.len() - 1).find(|&at| matches!(items[at].what, What::Number(..=MOST_COUNTED)) && is_text(at + 1));
        let count = count.filter(|&at| {
            (is_led || (0..at).any(is_a_verb))
                && verb.is_none_or(|verb| verb < at)
                && !items[..at].iter().any(|item| matches!(item.what, What::Mark(_)))
        });
        [colon, count, verb]
            .into_iter()
            .flatten()
            .find(|&end| (end..items.len()).any(is_text) && !items[..end].iter().any(Item::is_a_units_price))
    }

    /// The words that are no part of the description.
    fn frame(&self, named: Option<usize>) -> impl Iterator<Item = Range<usize>> {
        let items = &self.items;
        let verb = items.iter().position(|item| buys(item) && !item.bracketed);
        let opening = self.opening(named, verb);
        let is_a_label = move |at: usize| items.get(at + 1).is_some_and(|next| next.is_mark(Mark::Colon));
        let leads_the_group = move |at: usize| {
            named.is_some_and(|named| {
                at < named
                    && items[at + 1..named]
                        .iter()
                        .all(|item| matches!(item.what, What::Sense(Sense::Filler | Sense::Group | Sense::Link(_))))
            })
        };
        let is_counted_next = move |at: usize| {
            let [link, count, name, ..] = &items[at + 1..] else { return false };
            matches!(link.what, What::Sense(_))
                && count.is_number()
                && (name.is_name() || name.what == What::Unknown)
                && items[..at].iter().all(|item| !matches!(item.what, What::Number(2..)))
        };
        let is_frame = move |&at: &usize| match items[at].what {
            _ if Some(at) == named => true,
            _ if items[at].bracketed || items[at].is_slot() => false,
            _ if opening.is_some_and(|end| at < end) => true,
            What::Sense(Sense::Filler)
                if at == 0 && (items[at].words.len() > 1 || items.get(1).is_some_and(Item::is_number)) =>
            {
                true
            }
            What::Sense(Sense::Filler)
                if at > 0
                    && (items[at - 1].is(Sense::Pronoun) || Some(at - 1) == verb)
                    && !self.text.is_capitalised(items[at].words.start) =>
            {
                true
            }
            What::Sense(Sense::Sum(_)) => is_a_label(at),
            What::Sense(Sense::Act(_)) => {
                buys(&items[at])
                    || at > 0 && named == Some(at - 1) && !self.text.is_capitalised(items[at].words.start)
                    || leads_the_group(at) && items[at + 1..].len() > 1
            }
            What::Sense(Sense::Pronoun | Sense::Citadel | Sense::Called) | What::Place(_) => {
                !self.is_quoted(&items[at])
            }
            // "…a squad of 5 Reapers"
            What::Sense(Sense::Group) => leads_the_group(at) || is_a_label(at) || is_counted_next(at),
            What::Sense(Sense::Filler | Sense::Link(_) | Sense::Not) => {
                verb.is_some_and(|verb| at < verb) || at == 0 && is_a_label(at) || leads_the_group(at)
            }
            _ => false,
        };
        (0..items.len()).filter(is_frame).map(|at| items[at].words.clone())
    }
}
