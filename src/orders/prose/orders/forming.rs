//! Clauses that make things: groups, buildings and names.

use std::ops::Range;

use super::clauses::Clause;
use super::items::{Act, Item, Link, Sense, What};
use super::{Reader, Reading};
use crate::orders::MAX_NAME_CHARS;
use crate::orders::mistake::Mistake;
use crate::orders::prose::codex;
use crate::orders::prose::cues::Cue;
use crate::orders::prose::endings;
use crate::orders::words::Verb;
use crate::rules::map::Place;
use crate::rules::name::Name;
use crate::rules::order::Order;

pub fn new_name(typed: &str) -> Result<Name, Mistake> {
    let name = Name::new(typed);
    let is_good = !name.key().is_empty() && name.as_str().chars().count() <= MAX_NAME_CHARS;
    if is_good { Ok(name) } else { Err(Mistake::BadName { max: MAX_NAME_CHARS }) }
}

impl Clause<'_> {
    /// A word which shows that it may be somebody else who builds: «Клюев строит», «ты построил», «прикрывает стройку».
    fn other_builder(&self) -> Option<&Item> {
        let verb = self.items.iter().position(|item| item.act() == Some(Act::Build) || self.is_cue(item, Cue::Puts))?;
        let strays: Vec<&Item> = self.items[..verb].iter().filter(|item| item.what == What::Unknown).collect();
        let is_said_of_one = endings::is_past(self.key(&self.items[verb]))
            || endings::is_third_person_singular(self.key(&self.items[verb]));
        let is_a_name =
            |item: &&Item| is_said_of_one && strays.len() == 1 && self.text.is_capitalised(item.words.start);
        let foreign = self.items[..verb].iter().find(|item| item.is(Sense::Foreign));
        foreign.or(strays.iter().copied().find(|item| {
            is_a_name(item) || endings::is_third_person_singular(self.key(item)) && endings::is_a_verb(self.key(item))
        }))
    }

    /// A new name among these items: the one in quote marks, or else the words from the first that is no keyword.
    pub(super) fn new_name_in(&self, items: &[Item]) -> Option<Range<usize>> {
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
        let source = clause
            .items
            .iter()
            .rposition(|item| item.is(Sense::Link(Link::From)))
            .filter(|&at| !clause.items[at..].iter().any(|item| matches!(item.what, What::Sense(Sense::Kind(_)))))
            .unwrap_or(clause.items.len());
        let name = clause.new_name_in(&clause.items[..source]);
        let (Some(kind), Some(name)) = (kind, name) else { return Err(Mistake::WrongForm { verb: Verb::Form }) };
        // «Из врат выходит новая группировка» has not named it yet.
        if clause
            .items
            .iter()
            .position(|item| item.words.start == name.start)
            .is_some_and(|at| clause.link_to(at).is_some())
            && !clause.text.is_capitalised(name.start)
            && clause.text.words[name.start].quote.is_none()
        {
            return Err(Mistake::WrongForm { verb: Verb::Form });
        }
        let group = new_name(&clause.text.typed(name.clone()))?;
        // «Из Снайперов и Следопытов формирую…»
        let is_taken_from =
            |item: &Item| clause.any(|link| link.is(Sense::Link(Link::From)) && link.words.start < item.words.start);
        let mut orders = vec![Order::Form { group: group.clone(), kind }];
        for item in clause.items.iter().filter(|item| !name.contains(&item.words.start) && !item.bracketed) {
            match item.what {
                What::Unknown | What::Number(_) | What::Keyword(_) if item.words.start < name.start => {}
                What::Name(_) if item.is_rather_a_unit() && (item.words.start > name.start || is_taken_from(item)) => {
                    orders
                        .push(Order::Transfer { unit: Self::only(clause, item, item.units())?, group: group.clone() });
                }
                // «…"Псы" для охраны тылов»
                What::Unknown if clause.text.words[name.start].quote.is_some() && source == clause.items.len() => {}
                What::Unknown | What::Number(_) | What::Keyword(_) => {
                    return Err(Self::unclear(clause, item, Verb::Form));
                }
                _ => {}
            }
        }
        Ok(orders)
    }

    pub(super) fn build(&self, clause: &Clause) -> Reading {
        let mut buildings: Vec<&Item> = clause.items.iter().filter(|item| item.is_building()).collect();
        // «Улучшаю аванпост до базы» builds the base.
        let improves =
            (0..clause.items.len()).any(|at| clause.items[at].is_building() && clause.link_to(at) == Some(Link::UpTo));
        buildings.drain(..usize::from(improves && buildings.len() == 2));
        let building = buildings[0];
        let mut places = Vec::new();
        for (at, item) in clause.items.iter().enumerate() {
            match item.what {
                // A route has run on into the clause.
                What::Place(_) if matches!(clause.link_to(at), Some(Link::From | Link::With | Link::Via)) => {
                    return Err(Self::unclear(clause, item, Verb::Build));
                }
                What::Place(place) => places.push(place),
                What::NoPlace => return Err(Mistake::NoSuchPlace { typed: clause.typed(item), suggestion: None }),
                What::Sense(Sense::Vague) => return Err(Self::unclear(clause, item, Verb::Build)),
                What::Sense(Sense::Act(act))
                    if act.weight() > 2 && act != Act::Form && !improves && !item.bracketed =>
                {
                    return Err(Self::unclear(clause, item, Verb::Build));
                }
                _ => {}
            }
        }
        let is_ordered = self.orders_building(clause, building);
        if places.is_empty() {
            places.extend(self.implied_site(clause, is_ordered));
        }
        let stray = clause.unknown().nth(if is_ordered { 4 } else { 0 }).or(clause.other_builder());
        let stray = stray.or_else(|| self.other_people(clause));
        match (&building.what, stray) {
            _ if !is_ordered && clause.says(Cue::Exists) => Ok(Vec::new()),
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

    /// «Орки строят базу», from an army that is not theirs.
    fn other_people<'c>(&self, clause: &'c Clause) -> Option<&'c Item> {
        let verb = clause.items.iter().position(|item| item.act().is_some())?;
        let mut strays = clause.items[..verb].iter().filter(|item| item.what == What::Unknown).peekable();
        strays.peek()?;
        let (codices, own) =
            (self.codices.get_or_init(|| codex::glossary(self.world.rules)), self.army?.codex.as_ref());
        strays.find(|item| {
            codices.find(&clause.text.words[item.words.start..]).is_some_and(|(named, _)| Some(&named) != own)
        })
    }

    /// By a verb, or by naming what it costs.
    fn orders_building(&self, clause: &Clause, building: &Item) -> bool {
        let What::Building(id) = &building.what else { return false };
        let cost = self.world.rules.buildings.get(id).and_then(|row| u32::try_from(row.cost).ok());
        cost.is_some_and(|cost| clause.any(|item| item.what == What::Number(cost)))
            || clause
                .acts()
                .any(|act| matches!(act, Act::Build | Act::Buy | Act::Form) || act == Act::Take && !clause.has_name())
            || clause.says(Cue::Puts)
    }

    /// Where a building is to stand, when the clause names no place.
    fn implied_site(&self, clause: &Clause, is_ordered: bool) -> Option<Place> {
        let groups: Vec<&Name> =
            clause.items.iter().filter(|item| item.is_rather_a_group()).flat_map(Item::groups).collect();
        // «Орда идёт на B1 и строит аванпост»
        let follows_a_march = matches!(self.last.order, Some(Order::Move { .. } | Order::Hold { group: Some(_) }))
            && clause.text.words[..clause.words().start].last().is_some_and(|before| !before.is_mark());
        match groups[..] {
            _ if clause.has(Sense::Citadel) => self.army.map(|army| army.citadel),
            [] if clause.has(Sense::There) || clause.says(Cue::Thither) || is_ordered && follows_a_march => {
                self.last.place
            }
            [group] if is_ordered && !self.moved.contains(group) => self.position_of(group),
            _ => None,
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
