//! Reads a line of orders that is worded freely, clause by clause.

mod clauses;
mod forming;
mod items;
mod movement;
mod sums;
mod units;

use std::collections::{HashMap, HashSet};

use clauses::Clause;
pub use items::{Act, SENSES, Sense, is_coordinate};
use items::{Item, Tagger, Thing, What};

use super::mentions::Mention;
use super::scan::{Mark, Slang, Text};
use super::sketch::Keyword;
use crate::orders::mistake::Mistake;
use crate::orders::plain;
use crate::orders::words::Verb;
use crate::rules::World;
use crate::rules::group::GroupKind;
use crate::rules::map::Place;
use crate::rules::name::Name;
use crate::rules::order::{Order, Recruit};
use crate::rules::state::Player;
use crate::rules::unit::UnitKind;

/// An order or a mistake, with the words that it came from.
pub struct Found {
    pub text: String,
    pub reading: Result<Order, Mistake>,
}

impl Found {
    pub fn is_sums(&self) -> bool {
        matches!(self.reading, Ok(Order::Sums(_)))
    }
}

/// No orders means that the clause is story.
type Reading = Result<Vec<Order>, Mistake>;

pub struct Reader<'a> {
    world: World<'a>,
    army: Option<&'a Player>,
    slang: Slang,
    tagger: Tagger<'a>,
    /// The army's groups and those that the block forms, each with its kind and where it stands.
    groups: HashMap<Name, (GroupKind, Option<Place>)>,
    moved: HashSet<Name>,
    /// The verb of a heading such as «Ремонт:», for the lines under it.
    section: Option<Act>,
    /// The group of a heading such as «Орда:», for the lines under it.
    headed_by: Option<Name>,
    /// The group that was formed last, which new units join unless another is named.
    formed: Option<Name>,
    last: Last,
}

/// What a line has mentioned so far, which a pronoun or a verb with no subject refers to.
#[derive(Default)]
struct Last {
    group: Option<Name>,
    unit: Option<Name>,
    place: Option<Place>,
    order: Option<Order>,
    /// The verb of the clause before, in the same sentence.
    act: Option<Act>,
}

/// Whether a line that forms a group also says where.
pub fn says_where(line: &str) -> bool {
    let text = Text::of(line);
    (0..text.words.len()).any(|at| is_coordinate(&text, at))
        || SENSES.all_in(&text.words).any(|(_, sense)| sense == Sense::Citadel)
}

impl<'a> Reader<'a> {
    pub fn new(world: World<'a>, army: Option<&'a Player>) -> Self {
        let mut reader = Self {
            world,
            army,
            slang: Slang::new(&world.rules.slang),
            tagger: Tagger::new(world),
            groups: HashMap::new(),
            moved: HashSet::new(),
            section: None,
            headed_by: None,
            formed: None,
            last: Last::default(),
        };
        for group in army.iter().flat_map(|army| &army.groups) {
            reader.add_group(&group.name, group.kind, group.at);
            for unit in &group.units {
                reader.add_unit(&unit.name);
                reader.tagger.names.add_id(Thing::Unit(unit.name.clone()), &unit.id);
            }
        }
        reader
    }

    fn add_group(&mut self, name: &Name, kind: GroupKind, at: Option<Place>) {
        if !self.groups.contains_key(name) {
            self.groups.insert(name.clone(), (kind, at));
            self.tagger.names.add(Thing::Group(name.clone()), name.as_str(), &self.slang);
        }
    }

    fn add_unit(&mut self, name: &Name) {
        self.tagger.names.add(Thing::Unit(name.clone()), name.as_str(), &self.slang);
    }

    /// Takes note of the names that an order makes, so that any line can use them.
    pub fn learn(&mut self, order: &Order) {
        match order {
            Order::Form { group, kind } => self.add_group(group, *kind, self.army.map(|army| army.citadel)),
            Order::Recruit { unit: Recruit::Described(unit), .. } => self.add_unit(&unit.name),
            Order::Recruit { unit: Recruit::Again(name), .. } | Order::RenameUnit { name, .. } => self.add_unit(name),
            Order::RenameGroup { group, name } => {
                self.groups.get(group).copied().into_iter().for_each(|(kind, at)| self.add_group(name, kind, at));
            }
            _ => {}
        }
    }

    /// Takes note of an order that the words after it may refer to.
    pub fn follow(&mut self, order: &Order) {
        match order {
            Order::Form { group, .. } => self.formed = Some(group.clone()),
            Order::Move { group, path, .. } => {
                self.moved.insert(group.clone());
                self.last.place = path.last().copied().or(self.last.place);
            }
            Order::Build { place, .. } => self.last.place = Some(*place),
            _ => {}
        }
        self.last.group = order.groups().pop().cloned().or(self.last.group.take());
        self.last.unit = order.unit().cloned().or(self.last.unit.take());
        self.last.order = Some(order.clone());
    }

    /// Nothing for a heading.
    pub fn read(&mut self, line: &str) -> Vec<Found> {
        let text = Text::of_line(line, &self.slang);
        let refers_back =
            text.words.iter().any(|word| matches!(word.key.as_str(), "он" | "она" | "они" | "they" | "them"));
        let group = self.last.group.take().filter(|_| refers_back).or(self.headed_by.clone());
        self.last = Last { group, ..Last::default() };
        if self.take_heading(&text) {
            return Vec::new();
        }
        let mut found = Vec::new();
        for sentence in text.sentences() {
            self.read_sentence(&text, self.tagger.items(&text, sentence), &mut found);
        }
        sums::gather(found)
    }

    fn take_heading(&mut self, text: &Text) -> bool {
        let items = self.tagger.items(text, 0..text.words.len());
        if let [group, colon] = items
            .iter()
            .filter(|item| {
                !item.bracketed && !item.is(Sense::Group) && !matches!(item.what, What::Sense(Sense::Kind(_)))
            })
            .collect::<Vec<_>>()[..]
            && let ([name], true) = (&group.groups()[..], colon.is_mark(Mark::Colon))
        {
            self.headed_by = Some((*name).clone());
            return true;
        }
        let act =
            |item: &Item| if let What::Upgrade(_, Some(Sense::Act(act))) = item.what { Some(act) } else { item.act() };
        let is_empty = |item: &Item| {
            matches!(
                item.what,
                What::Mark(_)
                    | What::Sense(Sense::Filler | Sense::Link(_) | Sense::Pronoun | Sense::And | Sense::Group)
            )
        };
        let section = items.iter().find_map(act);
        let is_labelled = items.len() <= 2 || items.last().is_some_and(|last| last.is_mark(Mark::Colon));
        let is_heading = is_labelled
            && items
                .iter()
                .all(|item| is_empty(item) || act(item).is_some_and(|act| !matches!(act, Act::Hold | Act::Ready)));
        // A verb alone is an order that lacks its object, unless it is a noun.
        let is_a_verb = section.is_some()
            && items.len() == 1
            && crate::orders::words::VERBS.get(&text.words[0].key).is_some()
            && text.words[0].key.is_ascii();
        if is_heading && !is_a_verb {
            (self.section, self.headed_by) = (section, None);
        }
        is_heading && !is_a_verb
    }

    fn read_sentence(&mut self, text: &Text, items: Vec<Item>, found: &mut Vec<Found>) {
        let is_question = items.last().is_some_and(|last| last.is_mark(Mark::Question));
        let mut whole = Clause { text, items, turns: 0 };
        let typed = text.typed(whole.words());
        if !whole.does(Act::Form) {
            self.name_kinds(&mut whole);
        }
        if !whole.does(Act::Upgrade) && !whole.does(Act::Take) {
            self.settle_upgrades(&mut whole);
        }
        let mut clauses = clauses::of(text, whole.items.clone());
        for clause in &mut clauses {
            self.settle_upgrades(clause);
            settle_units(clause);
        }
        let on_defeat = movement::mark_fallbacks(&mut clauses);
        let is_conditional =
            clauses.iter().any(|clause| clause.any(|item| item.is(Sense::If) && !item.bracketed)) && !on_defeat;
        let first = found.len();
        self.last.act = None;
        for clause in clauses.iter().filter(|_| !is_question) {
            let is_doubted = is_conditional
                || clauses.iter().any(|other| {
                    other.turns == clause.turns && other.any(|item| item.is(Sense::Doubt) && !item.bracketed)
                })
                || clause.any(|item| (item.is(Sense::If) || item.is(Sense::Doubt)) && !clause.is_recruit());
            let is_denied = clause.any(|item| item.is(Sense::Not) && (!item.bracketed || !clause.is_recruit()));
            let reading = match self.read_clause(clause) {
                Ok(orders) if orders.iter().all(Order::is_idle) => Ok(orders),
                Err(_) if (is_doubted || is_denied) && !clause.any(Item::is_place) && !clause.has_name() => {
                    Ok(Vec::new())
                }
                reading if is_doubted => Err(Mistake::Conditional { choices: self.choices(clause, reading) }),
                reading if is_denied => Err(Mistake::Negated { choices: self.choices(clause, reading) }),
                reading => reading,
            };
            let text = if is_conditional { typed.clone() } else { text.typed(clause.words()) };
            self.record(clause, reading, text, found);
        }
        if found.len() == first && whole.any(|item| !matches!(item.what, What::Mark(_))) {
            found.push(Found { text: typed, reading: Ok(Order::Remark) });
        }
    }

    fn record(&mut self, clause: &Clause, reading: Reading, text: String, found: &mut Vec<Found>) {
        // «…Нет, стоп» takes back what went before it.
        let is_only_denial = clause
            .any(|item| item.is(Sense::Not) && !matches!(clause.typed(item).to_lowercase().as_str(), "не" | "not"))
            && clause
                .items
                .iter()
                .all(|item| matches!(item.what, What::Sense(Sense::Not | Sense::Filler) | What::Mark(_)));
        if let Some(last) = found.last_mut().filter(|_| is_only_denial && !clause.any(|item| item.is_mark(Mark::Colon)))
        {
            if let Some(order) = last.reading.as_ref().ok().filter(|order| !order.is_idle()) {
                last.reading = Err(Mistake::Negated { choices: vec![plain::write(self.world, order)] });
            }
            return;
        }
        match reading {
            Err(mistake) => {
                self.last = Last::default();
                self.note_names(clause);
                found.push(Found { text, reading: Err(mistake) });
            }
            Ok(orders) if orders.is_empty() => {
                self.note_names(clause);
                // It may have been meant as an order, so its author is shown that it was not taken for one.
                if clause.has_name() || clause.has_building() || clause.any(Item::is_place) {
                    found.push(Found { text, reading: Ok(Order::Remark) });
                }
            }
            Ok(orders) => {
                self.note_names(clause);
                for order in orders {
                    let is_said_again = matches!(
                        order,
                        Order::Hero { .. }
                            | Order::Leader { .. }
                            | Order::Hold { .. }
                            | Order::Upgrade { .. }
                            | Order::Disband { .. }
                    );
                    if is_said_again && self.last.order.as_ref() == Some(&order) {
                        continue;
                    }
                    self.learn(&order);
                    self.follow(&order);
                    found.push(Found { text: text.clone(), reading: Ok(order) });
                }
            }
        }
    }

    /// «Скорпионы дошли до уровня, выбираю Налёт» names its unit in a clause that orders nothing.
    fn note_names(&mut self, clause: &Clause) {
        let only = |names: Vec<&Name>| if let [name] = names[..] { Some(name.clone()) } else { None };
        if clause.any(Item::is_rather_a_group) {
            // «Туда» never means the group that something was taken from.
            let is_kept = |&at: &usize| clause.link_to(at) != Some(items::Link::From);
            self.last.group =
                only((0..clause.items.len()).filter(is_kept).flat_map(|at| clause.items[at].groups()).collect());
        }
        if clause.any(Item::is_unit) {
            self.last.unit = only(clause.items.iter().flat_map(Item::units).collect());
        }
    }

    /// What the clause would order if it were not denied or doubted.
    fn choices(&self, clause: &Clause, reading: Reading) -> Vec<crate::rules::ruleset::Bilingual> {
        let orders = self.each_destination(clause).or(reading.ok()).unwrap_or_default();
        orders.iter().map(|order| plain::write(self.world, order)).collect()
    }

    /// Settles the words that are both an upgrade and a verb.
    fn settle_upgrades(&self, clause: &mut Clause) {
        let is_chosen = clause.does(Act::Upgrade) || clause.does(Act::Take) || self.section == Some(Act::Upgrade);
        let (has_unit, has_place) = (clause.any(Item::is_unit), clause.any(Item::is_place));
        let upgrades = clause.items.iter().filter(|item| matches!(item.what, What::Upgrade(..))).count();
        for item in &mut clause.items {
            match item.what {
                What::Upgrade(_, Some(sense @ Sense::Act(Act::Replenish))) if !is_chosen || upgrades > 1 => {
                    item.what = What::Sense(sense)
                }
                What::Upgrade(_, Some(sense)) if has_place || !(is_chosen || has_unit) => {
                    item.what = What::Sense(sense)
                }
                _ => {}
            }
        }
    }

    /// «Скрытая» stands for the army's stealth groups, unless it is only a title before a name.
    fn name_kinds(&self, clause: &mut Clause) {
        for at in 0..clause.items.len() {
            let What::Sense(Sense::Kind(kind)) = clause.items[at].what else { continue };
            let is_title =
                clause.items[at + 1..].iter().find(|item| !item.is(Sense::Group)).is_some_and(Item::is_group);
            let of_kind =
                self.groups.iter().filter(|(_, (own, _))| *own == kind).map(|(name, _)| Thing::Group(name.clone()));
            match Mention::of(of_kind.collect()) {
                _ if is_title || clause.items[at].bracketed => clause.items[at].what = What::Sense(Sense::Filler),
                Some(mention) => clause.items[at].what = What::Name(mention),
                None => clause.items[at].what = What::Unknown,
            }
        }
    }

    fn read_clause(&mut self, clause: &Clause) -> Reading {
        let own = main_act(clause);
        let adds = clause.any(|item| item.is_mark(Mark::Plus) && !item.bracketed);
        let act = own
            .or(self.last.act.filter(|act| act.carries_over() && !adds))
            .or(self.section.filter(|act| act.carries_over()));
        self.last.act = own.or(self.last.act);
        let is_aside = |item: &Item| item.bracketed && own == Some(Act::Leader);
        let has_upgrade = clause.any(|item| matches!(item.what, What::Upgrade(..)) && !is_aside(item));
        match act {
            Some(Act::Rename) => self.rename(clause),
            Some(Act::Form) if clause.any(|item| matches!(item.what, What::Sense(Sense::Kind(_)))) => self.form(clause),
            Some(Act::Enlarge | Act::Unequip) if own.is_some() => self.order_units(clause, act),
            _ if clause.is_recruit() || own == Some(Act::Recruit) => self.recruit(clause),
            Some(Act::Form) if own.is_some() && clause.has(Sense::Group) => {
                Err(Mistake::WrongForm { verb: Verb::Form })
            }
            _ if clause.has_building()
                && (clause.any(Item::is_place) || own != Some(Act::Hold) && !clause.any(Item::is_rather_a_group))
                && !own.is_some_and(Act::is_movement) =>
            {
                self.build(clause)
            }
            _ if has_upgrade && !clause.has_number_over(9) => self.upgrade(clause, act),
            Some(Act::Ready) => {
                Ok(Vec::from_iter((clause.unknown().count() == 0 && !clause.has_name()).then_some(Order::Ready)))
            }
            Some(Act::Transfer | Act::Merge) if own.is_some() && !clause.is_route() => self.regroup(clause, act),
            _ if !clause.any(Item::is_place) && clause.is_transfer(own) => self.regroup(clause, Some(Act::Transfer)),
            _ if own.is_some_and(Act::is_movement) || clause.is_route() => self.order_groups(clause, own),
            _ => match self.order_units(clause, act) {
                Ok(orders) if orders.is_empty() => Ok(sums::read(clause)),
                reading => reading,
            },
        }
    }

    fn unclear(clause: &Clause, item: &Item, verb: Verb) -> Mistake {
        Mistake::Unclear { typed: clause.typed(item), verb }
    }

    /// The one name among the candidates for an item.
    fn only(clause: &Clause, item: &Item, names: Vec<&Name>) -> Result<Name, Mistake> {
        match names[..] {
            [name] => Ok(name.clone()),
            _ => {
                let mut choices: Vec<Name> = names.into_iter().cloned().collect();
                choices.sort();
                Err(Mistake::WhichName { typed: clause.typed(item), choices })
            }
        }
    }

    fn needs_group(&self, verb: Verb) -> Mistake {
        let mut choices: Vec<Name> = self.groups.keys().cloned().collect();
        choices.sort();
        Mistake::NeedsGroup { verb, choices }
    }
}

impl Act {
    fn is_movement(self) -> bool {
        matches!(
            self,
            Self::Move
                | Self::Raid
                | Self::Sabotage
                | Self::Attack
                | Self::Hold
                | Self::Fallback
                | Self::Retreat
                | Self::Evade
        )
    }

    /// Whether a clause with no verb goes on with it.
    fn carries_over(self) -> bool {
        matches!(
            self,
            Self::Recruit
                | Self::Buy
                | Self::Replenish
                | Self::Restore
                | Self::Repair
                | Self::Equip
                | Self::Upgrade
                | Self::Build
        )
    }

    /// Of two verbs in a clause, as in «идёт в рейд», the one that says more.
    fn weight(self) -> u8 {
        match self {
            Self::Take | Self::Ready => 0,
            Self::Move | Self::Buy | Self::Add => 1,
            Self::Attack | Self::Hold | Self::Build | Self::Retreat => 2,
            Self::Rename | Self::Form => 4,
            _ => 3,
        }
    }
}

/// Settles parts of names by one another. In «Врайтлорду светлое копьё» the last word is wargear, though a unit has it
/// in its name.
fn settle_units(clause: &mut Clause) {
    let is_sure = |item: &Item| match &item.what {
        What::Name(mention) if mention.things.len() == 1 && !mention.is_whole() && item.is_unit() => {
            Some(mention.clone())
        }
        _ => None,
    };
    let is_a_list = clause.any(|item| item.is(Sense::And) || item.is_mark(Mark::Comma));
    for sure in clause.items.iter().filter_map(is_sure).filter(|_| !is_a_list).collect::<Vec<_>>() {
        for item in &mut clause.items {
            if let What::Name(mention) = &mut item.what {
                mention.narrow(&sure);
            }
        }
    }
    for at in 1..clause.items.len() {
        let is_partial = matches!(&clause.items[at].what, What::Name(mention) if !mention.is_whole())
            && !clause.items[at].is_group();
        let has_other = clause.items.iter().enumerate().any(|(other, item)| other != at && item.is_unit());
        if is_partial && has_other && clause.items[at - 1].what == What::Unknown {
            clause.items[at].what = What::Unknown;
        }
    }
}

fn main_act(clause: &Clause) -> Option<Act> {
    let is_aside = |item: &&Item| {
        item.bracketed
            && clause.any(|other| other.act().is_some() && !other.bracketed)
            && !matches!(item.act(), Some(Act::Leader | Act::Raid | Act::Sabotage))
    };
    clause.items.iter().filter(|item| !is_aside(item)).filter_map(Item::act).rev().max_by_key(|act| act.weight())
}

impl Clause<'_> {
    fn has_number_over(&self, most: u32) -> bool {
        self.any(|item| matches!(item.what, What::Number(number) if number > most) && !item.bracketed)
            && !self.has(Sense::Experience)
    }

    fn is_recruit(&self) -> bool {
        (self.has_slot()
            || self.any(|item| item.bracketed && item.what == What::Keyword(Keyword::Kind(UnitKind::Infantry))))
            && self.any(|item| matches!(item.what, What::Number(20..)))
            && !self.any(|item| item.is_place() && !item.bracketed && self.acts().any(Act::is_movement))
    }

    /// A place, and no unit that the clause could be about instead.
    fn is_route(&self) -> bool {
        self.any(Item::is_place)
            && !self.any(|item| item.is_unit() && !item.is_group())
            && self.acts().all(|act| act.is_movement() || matches!(act, Act::Take | Act::Transfer))
    }

    /// «Лутасов в банду», with a verb of motion or none.
    fn is_transfer(&self, act: Option<Act>) -> bool {
        let is_target = |(at, item): (usize, &Item)| {
            (item.is_group() || item.is(Sense::Pronoun)) && self.link_to(at) == Some(items::Link::To)
        };
        (act == Some(Act::Move) || act.is_none() && self.unknown().count() == 0)
            && self.any(|item| item.is_unit() && !item.is_rather_a_group())
            && self.items.iter().enumerate().any(is_target)
            && !self.has_number()
    }
}
