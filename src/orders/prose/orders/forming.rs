//! Clauses that make or reshape things: groups, new units, buildings and names.

use std::ops::Range;

use super::clauses::Clause;
use super::items::{Act, Item, Link, Sense, What};
use super::{Reader, Reading};
use crate::orders::MAX_NAME_CHARS;
use crate::orders::mistake::Mistake;
use crate::orders::prose::scan::Mark;
use crate::orders::prose::sketch::{Keyword, Setting, Sketch};
use crate::orders::words::{Figure, Verb};
use crate::rules::name::{Name, stems};
use crate::rules::order::{Order, Recruit};

fn new_name(typed: &str) -> Result<Name, Mistake> {
    let name = Name::new(typed);
    let is_good = !name.key().is_empty() && name.as_str().chars().count() <= MAX_NAME_CHARS;
    if is_good { Ok(name) } else { Err(Mistake::BadName { max: MAX_NAME_CHARS }) }
}

impl Clause<'_> {
    fn is_quoted(&self, item: &Item) -> bool {
        self.text.words[item.words.start].quote.is_some()
    }

    /// Whether an unknown word stands where a name would: in a list, after the verb, or by a part of a name.
    fn may_be_a_name(&self, at: usize, verb_at: usize) -> bool {
        let is_telling =
            |item: &Item| item.is(Sense::And) || matches!(&item.what, What::Name(mention) if !mention.is_whole());
        let neighbours = [at.checked_sub(1), Some(at + 1)].into_iter().flatten().filter_map(|at| self.items.get(at));
        let is_last_name = self.items[at..].iter().all(|item| !matches!(item.what, What::Name(_)));
        neighbours.into_iter().any(is_telling) || at > verb_at && !is_last_name || at + 1 == verb_at
    }

    /// A new name among these items: the one in quote marks, or else the words from the first that is no keyword.
    fn new_name_in(&self, items: &[Item]) -> Option<Range<usize>> {
        if let Some(quoted) = items.iter().find(|item| self.is_quoted(item)) {
            return Some(quoted.words.clone());
        }
        let is_text = |item: &Item| match item.what {
            _ if item.bracketed => false,
            What::Sense(Sense::Kind(_) | Sense::Citadel | Sense::Called | Sense::Link(_) | Sense::Act(Act::Form))
            | What::Mark(_)
            | What::Place(_) => false,
            What::Sense(_) => {
                item.words.start > self.words().start
                    && self.text.is_capitalised(item.words.start)
                    && !item.is(Sense::Group)
            }
            _ => true,
        };
        let from = items.iter().rposition(|item| item.is(Sense::Called)).unwrap_or(0);
        let mut runs = items[from..].split(|item| !is_text(item)).filter(|run| !run.is_empty());
        let capitalised = runs.clone().rfind(|run| self.text.is_capitalised(run[0].words.start));
        capitalised.or(runs.next_back()).map(|run| run[0].words.start..run[run.len() - 1].words.end)
    }
}

impl Reader<'_> {
    pub(super) fn form(&self, clause: &Clause) -> Reading {
        let kind = clause
            .items
            .iter()
            .find_map(|item| if let What::Sense(Sense::Kind(kind)) = item.what { Some(kind) } else { None });
        // «…из Гарнизона» names where its units come from, which this clause cannot order.
        let source =
            clause.items.iter().position(|item| item.is(Sense::Link(Link::From))).unwrap_or(clause.items.len());
        let name = clause.new_name_in(&clause.items[..source]);
        let (Some(kind), Some(name)) = (kind, name) else { return Err(Mistake::WrongForm { verb: Verb::Form }) };
        let group = new_name(&clause.text.typed(name.clone()))?;
        let mut orders = vec![Order::Form { group: group.clone(), kind }];
        for item in clause.items.iter().filter(|item| item.words.start >= name.end && !item.bracketed) {
            match item.what {
                What::Name(_) if item.is_unit() && !item.is_rather_a_group() => {
                    orders
                        .push(Order::Transfer { unit: Self::only(clause, item, item.units())?, group: group.clone() });
                }
                What::Unknown | What::Number(_) | What::Keyword(_) => {
                    return Err(Self::unclear(clause, item, Verb::Form));
                }
                _ => {}
            }
        }
        Ok(orders)
    }

    pub(super) fn recruit(&self, clause: &Clause) -> Reading {
        let items = &clause.items;
        // A new unit's name may hold part of a group's, so a group needs a preposition or its whole name.
        let is_group = |&at: &usize| {
            let is_whole = matches!(&items[at].what, What::Name(mention) if mention.is_whole() && mention.uninflected && items[at].is_rather_a_group());
            let is_led = matches!(clause.link_to(at), Some(Link::To | Link::For))
                || items.get(at + 1).and_then(Item::act).is_some()
                || at > 0 && items[at - 1].is(Sense::Group);
            items[at].is_group() && (is_whole || is_led)
        };
        let led = (0..items.len()).filter(is_group).find(|&at| clause.link_to(at).is_some());
        let named = led.or((0..items.len()).find(is_group));
        let earlier =
            || if let Some(Order::Recruit { group, .. }) = &self.last.order { Some(group.clone()) } else { None };
        let sole = || self.groups.keys().next().filter(|_| self.groups.len() == 1).cloned();
        let group = named.map(|at| Self::only(clause, &items[at], items[at].groups())).transpose()?;
        let joined = if let Some(Order::Transfer { group, .. }) = &self.last.order {
            Some(group.clone())
        } else {
            self.last.group.clone()
        };
        let referred = joined.filter(|_| clause.has(Sense::Pronoun));
        let group = group.or_else(earlier).or(referred).or_else(|| self.formed.clone()).or_else(sole);

        let verb = items.iter().position(|item| {
            matches!(item.act(), Some(Act::Recruit | Act::Buy | Act::Add | Act::Take)) && !item.bracketed
        });
        // «Куплю-ка я ещё пехоты: 10 бессмертных» has its description after the colon, or else after the verb.
        let is_text = |at: usize| {
            matches!(items[at].what, What::Unknown | What::Name(_)) && !items[at].bracketed && Some(at) != named
        };
        let colon = verb
            .and_then(|verb| (verb..items.len()).find(|&at| items[at].is_mark(Mark::Colon) && !items[at].bracketed));
        let has_price_before = |end: usize| items[..end].iter().any(|item| matches!(item.what, What::Number(20..)));
        // «На сдачу 3 кана»
        let count = (1..items.len())
            .find(|&at| matches!(items[at].what, What::Number(..20)) && at + 1 < items.len() && is_text(at + 1));
        let count = count.filter(|&at| {
            matches!(items[0].what, What::Sense(Sense::Link(_)))
                && verb.is_none_or(|verb| verb < at)
                && !items[..at].iter().any(|item| matches!(item.what, What::Mark(_)))
        });
        let opening = [colon, count, verb]
            .into_iter()
            .flatten()
            .find(|&end| (end..items.len()).any(is_text) && !has_price_before(end));
        let is_frame = |at: usize| match items[at].what {
            _ if Some(at) == named => true,
            _ if items[at].bracketed => false,
            What::Keyword(Keyword::Slot(_)) => false,
            _ if opening.is_some_and(|end| at < end) => true,
            What::Sense(Sense::Filler)
                if at > 0
                    && (items[at - 1].is(Sense::Pronoun) || Some(at - 1) == verb)
                    && !clause.text.is_capitalised(items[at].words.start) =>
            {
                true
            }
            What::Sense(Sense::Filler) if at == 0 && items[at].words.len() > 1 => true,
            What::Sense(Sense::Sum(_)) => items.get(at + 1).is_some_and(|next| next.is_mark(Mark::Colon)),
            What::Sense(Sense::Act(act)) => matches!(act, Act::Recruit | Act::Buy | Act::Add | Act::Take),
            What::Sense(Sense::Pronoun | Sense::Citadel | Sense::Called) | What::Place(_) => {
                !clause.is_quoted(&items[at])
            }
            What::Sense(Sense::Group) => {
                named == Some(at + 1) || items.get(at + 1).is_some_and(|next| next.is_mark(Mark::Colon))
            }
            What::Sense(Sense::Filler | Sense::Link(_) | Sense::Not) => {
                verb.is_some_and(|verb| at < verb)
                    || items.get(at + 1).is_some_and(|next| next.is_mark(Mark::Colon) && at == 0)
                    || named == Some(at + 1)
            }
            _ => false,
        };
        let called =
            items.iter().position(|item| item.is(Sense::Called)).and_then(|at| clause.new_name_in(&items[at..]));
        let skipped: Vec<Range<usize>> = (0..items.len())
            .filter(|&at| is_frame(at))
            .map(|at| items[at].words.clone())
            .chain(called.clone())
            .collect();
        let mut sketch = Sketch::of(clause.text, clause.words(), &skipped, Setting::Order);
        if let Some(called) = called {
            sketch.name = clause.text.typed(called);
        }
        let copies = sketch.copies as usize;
        let unit = match self.described_before(&sketch) {
            Some(name) => Recruit::Again(name),
            None if sketch.slot.is_none()
                && sketch.figure(Figure::Points).is_none()
                && !sketch.name.is_empty()
                && sketch.details.wargear.is_empty() =>
            {
                Recruit::Again(new_name(&sketch.name)?)
            }
            None => Recruit::Described(sketch.into_unit(self.world.rules)?.description),
        };
        Ok(vec![Order::Recruit { group: group.ok_or_else(|| self.needs_group(Verb::Recruit))?, unit }; copies])
    }

    /// The earlier description of that name, if this one says nothing against it.
    fn described_before(&self, sketch: &Sketch) -> Option<Name> {
        let wanted = stems(&sketch.name);
        let known = self.army?.catalogue.iter().find(|known| stems(known.name.as_str()) == wanted)?;
        let agrees = sketch.figure(Figure::Points).is_none_or(|price| known.price == u64::from(price))
            && sketch.figure(Figure::Models).is_none_or(|size| size == known.size);
        (sketch.slot.is_none() && agrees && sketch.details.wargear.is_empty()).then(|| known.name.clone())
    }

    /// Units that change group, or a group that joins another.
    pub(super) fn regroup(&self, clause: &Clause, act: Option<Act>) -> Reading {
        let (mut units, mut groups, mut target) = (Vec::new(), Vec::new(), None);
        let verb = if act == Some(Act::Merge) { Verb::Merge } else { Verb::Transfer };
        let verb_at = clause.items.iter().position(|item| item.act() == act).unwrap_or(0);
        for (at, item) in clause.items.iter().enumerate().filter(|(_, item)| !item.bracketed) {
            let link = clause.link_to(at);
            match (&item.what, link) {
                (What::Name(_), Some(Link::From)) if item.is_group() => {}
                (What::Name(_), Some(Link::To | Link::With)) if item.is_group() && target.is_none() => {
                    target = Some(Self::only(clause, item, item.groups())?)
                }
                (What::Name(_), _)
                    if item.is_rather_a_group()
                        && (act == Some(Act::Merge) || !units.is_empty() || !item.is_unit()) =>
                {
                    groups.push(Self::only(clause, item, item.groups())?)
                }
                (What::Name(_), _) => units.push(Self::only(clause, item, item.units())?),
                (What::Place(_), _) if act == Some(Act::Merge) => {}
                (What::Number(_) | What::Place(_) | What::NoPlace | What::Building(_), _) => {
                    return Err(Self::unclear(clause, item, verb));
                }
                // It may be a unit whose name was not found, or the half of a name.
                (What::Unknown, _) if clause.has_name() && clause.may_be_a_name(at, verb_at) => {
                    return Err(Self::unclear(clause, item, verb));
                }
                _ => {}
            }
        }
        let is_referred_to = clause.has(Sense::Pronoun) || clause.has(Sense::There);
        if units.is_empty() && groups.is_empty() && target.is_some() && clause.unknown().count() == 0 {
            match &self.last {
                last if act == Some(Act::Merge) && last.group.is_some() => groups.extend(last.group.clone()),
                last => units.extend(last.unit.clone()),
            }
        }
        let referred = self.last.group.clone().or(self.formed.clone()).filter(|_| is_referred_to);
        // «…отремонтировать и отдать Великой роте»
        if act == Some(Act::Transfer)
            && units.is_empty()
            && groups.len() == 1
            && target.is_none()
            && clause.unknown().count() == 0
        {
            units.extend(self.last.unit.clone());
        }
        let target = target
            .or_else(|| if groups.len() + units.len() > 1 { groups.pop() } else { None })
            .or(referred)
            .or_else(|| self.formed.clone().filter(|_| groups.is_empty()));
        let Some(into) = target.filter(|_| !units.is_empty() || !groups.is_empty()) else {
            return if clause.has_name() || clause.unknown().count() <= 2 {
                Err(Mistake::WrongForm { verb })
            } else {
                Ok(Vec::new())
            };
        };
        let transfers = units.into_iter().map(|unit| Order::Transfer { unit, group: into.clone() });
        Ok(transfers.chain(groups.into_iter().map(|from| Order::Merge { from, into: into.clone() })).collect())
    }

    pub(super) fn build(&self, clause: &Clause) -> Reading {
        let buildings: Vec<&Item> = clause.items.iter().filter(|item| matches!(item.what, What::Building(_))).collect();
        let mut places = Vec::new();
        for item in &clause.items {
            match item.what {
                What::Place(place) => places.push(place),
                What::NoPlace => return Err(Mistake::NoSuchPlace { typed: clause.typed(item), suggestion: None }),
                What::Sense(Sense::Vague) => return Err(Self::unclear(clause, item, Verb::Build)),
                What::Sense(Sense::Act(act)) if act.weight() > 2 && act != Act::Form && !item.bracketed => {
                    return Err(Self::unclear(clause, item, Verb::Build));
                }
                _ => {}
            }
        }
        if places.is_empty() {
            let citadel = self.army.map(|army| army.citadel).filter(|_| clause.has(Sense::Citadel));
            places.extend(citadel.or(self.last.place.filter(|_| clause.has(Sense::There))));
        }
        let is_ordered = clause.does(Act::Build) || clause.does(Act::Buy) || clause.does(Act::Form);
        let stray = clause.unknown().nth(if is_ordered { 4 } else { 0 });
        match (&buildings[0].what, stray) {
            _ if places.is_empty() && (!is_ordered && (stray.is_some() || clause.items.len() > 2)) => Ok(Vec::new()),
            _ if places.is_empty() => Err(Mistake::WrongForm { verb: Verb::Build }),
            (_, Some(stray)) => Err(Self::unclear(clause, stray, Verb::Build)),
            (first, _) if buildings.iter().any(|other| other.what != *first && !other.bracketed) => {
                Err(Self::unclear(clause, buildings[1], Verb::Build))
            }
            (What::Building(id), _) => {
                places.dedup();
                Ok(places.into_iter().map(|place| Order::Build { building: id.clone(), place }).collect())
            }
            _ => Ok(Vec::new()),
        }
    }

    pub(super) fn rename(&self, clause: &Clause) -> Reading {
        let wrong = || Mistake::WrongForm { verb: Verb::Rename };
        let at = clause.items.iter().position(|item| matches!(item.what, What::Name(_))).ok_or_else(wrong)?;
        let old = &clause.items[at];
        let is_joint = |item: &&Item| {
            !clause.is_quoted(item)
                && (matches!(item.what, What::Sense(Sense::Link(_) | Sense::Act(Act::Rename)) | What::Mark(_))
                    || clause.typed(item) == "as")
        };
        let first = clause.items[at + 1..].iter().find(|item| !is_joint(item)).ok_or_else(wrong)?;
        let name = new_name(&clause.text.typed(first.words.start..clause.words().end))?;
        Ok(vec![match old.is_rather_a_group() {
            true => Order::RenameGroup { group: Self::only(clause, old, old.groups())?, name },
            false => Order::RenameUnit { unit: Self::only(clause, old, old.units())?, name },
        }])
    }
}
