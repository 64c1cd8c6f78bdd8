//! Reads a line of orders that is worded freely, clause by clause.

mod acts;
mod clauses;
mod corrections;
mod cutting;
mod doubts;
mod fallbacks;
mod figures;
mod forming;
mod fragments;
mod headings;
mod items;
mod joining;
mod movement;
mod naming;
mod recruits;
mod regrouping;
mod remoteness;
mod rewording;
mod subjects;
mod sums;
mod units;
mod upgrades;

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet, VecDeque};

use clauses::Clause;
pub use items::{Act, SENSES, Sense, is_coordinate};
use items::{Item, Tagger, Thing, What};

use super::cues::Cue;
use super::glossary::Glossary;
use super::item::words_of;
use super::scan::{Mark, Slang, Text};
use crate::orders::mistake::Mistake;
use crate::orders::words::Verb;
use crate::rules::World;
use crate::rules::group::GroupKind;
use crate::rules::map::Place;
use crate::rules::name::Name;
use crate::rules::order::{Aim, Order, Recruit};
use crate::rules::state::Player;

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
    /// It is seldom needed.
    codices: OnceCell<Glossary<String>>,
    /// The army's groups and those that the block forms, each with its kind and where it stands.
    groups: HashMap<Name, (GroupKind, Option<Place>)>,
    /// The group that each unit is in, after the transfers so far.
    homes: HashMap<Name, Name>,
    moved: HashSet<Name>,
    held: HashSet<Name>,
    /// The verb of a heading such as «Ремонт:», for the lines under it.
    section: Option<Act>,
    /// The group of a heading such as «Орда:», for the lines under it.
    headed_by: Option<Name>,
    /// The group that was formed last, which new units join unless another is named.
    formed: Option<Name>,
    /// Each «…идут в Орду» of the line that follows new units, by the word that it begins at.
    placements: Vec<(usize, Name)>,
    /// The group that the sentence names after all its new units.
    shared_group: Option<Name>,
    /// A strike that was ordered with no route, as on a form whose next line gives one.
    unrouted: Option<(Name, Aim)>,
    last: Last,
}

/// What a line has mentioned so far, which a pronoun or a verb with no subject refers to.
#[derive(Default)]
struct Last {
    group: Option<Name>,
    /// The group that the line above spoke of.
    above: Option<Name>,
    unit: Option<Name>,
    /// The unit was in the dative, so that what is listed after it is given to it.
    is_given_to: bool,
    /// A clause named a unit and then a group, so that a verb with no subject is said of the unit.
    is_of_the_unit: bool,
    place: Option<Place>,
    order: Option<Order>,
    taken_back: Option<Order>,
    /// The verb of the clause before, in the same sentence.
    act: Option<Act>,
    /// The sentence has sent a group somewhere.
    has_marched: bool,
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
            codices: OnceCell::new(),
            groups: HashMap::new(),
            homes: HashMap::new(),
            moved: HashSet::new(),
            held: HashSet::new(),
            placements: Vec::new(),
            shared_group: None,
            unrouted: None,
            section: None,
            headed_by: None,
            formed: None,
            last: Last::default(),
        };
        for group in army.iter().flat_map(|army| &army.groups) {
            reader.add_group(&group.name, group.kind, group.at);
            for unit in &group.units {
                reader.add_unit(&unit.name);
                reader.homes.insert(unit.name.clone(), group.name.clone());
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
            Order::Form { group, .. } => (self.formed, self.headed_by) = (Some(group.clone()), None),
            Order::Transfer { unit, group } => drop(self.homes.insert(unit.clone(), group.clone())),
            Order::Hold { group: Some(group) } => {
                self.held.insert(group.clone());
                self.last.place = self.position_of(group).or(self.last.place);
            }
            Order::Move { group, path, aim } => {
                self.unrouted = path.is_empty().then(|| (group.clone(), *aim));
                self.moved.insert(group.clone());
                self.last.has_marched = true;
                self.last.place = path.last().copied().or(self.last.place);
            }
            Order::Build { place, .. } => self.last.place = Some(*place),
            _ => {}
        }
        if matches!(order, Order::Move { group, .. } if self.headed_by.as_ref() != Some(group)) {
            self.headed_by = None;
        }
        self.last.group = order.groups().pop().cloned().or(self.last.group.take());
        self.last.unit = order.unit().cloned().or(self.last.unit.take());
        (self.last.order, self.last.taken_back) = (Some(order.clone()), None);
    }

    fn position_of(&self, group: &Name) -> Option<Place> {
        self.groups.get(group)?.1
    }

    /// Nothing for a heading.
    pub fn read(&mut self, line: &str) -> Vec<Found> {
        let text = Text::of_line(line, &self.slang);
        if !Cue::RefersBack.is_in(&text.words) {
            self.last = Last { above: self.last.group.take(), ..Last::default() };
        }
        self.last.group = self.last.group.take().or(self.headed_by.clone());
        let mut sentences = self.sentences(&text, 0);
        let whole = Clause::new(&text, sentences.iter().flatten().cloned().collect());
        if self.take_heading(&whole) {
            return Vec::new();
        }
        self.placements = recruits::placements(&whole);
        let mut found = Vec::new();
        while let Some(items) = sentences.pop_front() {
            let groups = self.groups.len();
            for (at, stretch) in corrections::split(&items).enumerate() {
                if at > 0 {
                    self.take_back(&mut found);
                }
                self.read_sentence(Clause::new(&text, stretch.to_vec()), &mut found);
            }
            // The rest of the line may name the group that has just been formed.
            if self.groups.len() > groups {
                sentences = self.sentences(&text, words_of(&items).end);
            }
        }
        sums::gather(found)
    }

    fn sentences(&self, text: &Text, from: usize) -> VecDeque<Vec<Item>> {
        let ranges = text.sentences().into_iter().filter(|sentence| sentence.start >= from);
        recruits::join_descriptions(ranges.map(|sentence| self.tagger.items(text, sentence)).collect()).into()
    }

    fn read_sentence(&mut self, mut whole: Clause, found: &mut Vec<Found>) {
        let is_question = whole.items.last().is_some_and(|last| last.is_mark(Mark::Question));
        let typed = whole.text.typed(whole.words());
        rewording::sentence(&mut whole);
        if !whole.does(Act::Form) {
            self.name_kinds(&mut whole);
        }
        if !whole.does(Act::Upgrade) && !whole.does(Act::Take) {
            self.settle_upgrades(&mut whole);
        }
        self.settle_commanders(&mut whole);
        let mut clauses = cutting::of(whole.text, &whole.items);
        for clause in &mut clauses {
            self.settle_upgrades(clause);
            rewording::clause(clause);
        }
        fallbacks::mark(&mut clauses);
        self.shared_group = recruits::shared_group(&clauses);
        let is_conditional = doubts::is_conditional(&clauses);
        let doubted = doubts::doubted(&clauses);
        let first = found.len();
        (self.last.act, self.last.has_marched) = (None, false);
        let mut spans = Vec::new();
        for (clause, is_doubted) in clauses.iter_mut().zip(doubted).filter(|_| !is_question) {
            let start = found.len();
            self.settle_names(clause);
            let reading = if clause.is_a_reason { Ok(Vec::new()) } else { self.read_clause(clause) };
            let reading = self.unless_hedged(clause, reading, is_conditional || is_doubted);
            let text = if is_conditional { typed.clone() } else { whole.text.typed(clause.words()) };
            self.record(clause, reading, text, found);
            spans.push(start..found.len());
        }
        let sentence: Vec<_> =
            clauses.iter().zip(spans).map(|(clause, found)| fragments::Read { clause, found }).collect();
        fragments::refuse_the_incomplete(&sentence, found);
        if found.len() == first && whole.any(|item| !matches!(item.what, What::Mark(_))) {
            found.push(Found { text: typed, reading: Ok(Order::Remark) });
        }
    }

    fn record(&mut self, clause: &Clause, reading: Reading, text: String, found: &mut Vec<Found>) {
        if clause.is_only_a_denial() && !found.is_empty() {
            return self.take_back(found);
        }
        match reading {
            Err(mistake) => {
                self.last = Last::default();
                self.note_names(clause);
                // What was refused may have been a plan or a rival's march, so nothing is built «там».
                self.last.place = None;
                found.push(Found { text, reading: Err(mistake) });
            }
            Ok(orders) if orders.is_empty() => {
                if !clause.is_a_reason {
                    self.forget_at_a_stranger(clause);
                    self.note_names(clause);
                }
                // It may have been meant as an order, so its author is shown that it was not taken for one.
                if clause.has_name() || clause.has_building() || clause.any(Item::is_place) {
                    found.push(Found { text, reading: Ok(Order::Remark) });
                }
            }
            Ok(orders) => {
                self.note_names(clause);
                for order in orders {
                    if self.is_said_again(&order) {
                        continue;
                    }
                    self.learn(&order);
                    self.follow(&order);
                    found.push(Found { text: text.clone(), reading: Ok(order) });
                }
            }
        }
    }

    fn is_said_again(&self, order: &Order) -> bool {
        use Order::*;
        match (order, &self.last.order) {
            // «+2 байкера, это восполнение»
            (Replenish { unit, models: None }, Some(Replenish { unit: same, .. })) => unit == same,
            (
                Replenish { .. } | Hero { .. } | Leader { .. } | Hold { .. } | Upgrade { .. } | Disband { .. },
                Some(last),
            ) => order == last,
            _ => false,
        }
    }

    /// In «…, смерч разворачивается и летит на C7» the verb is not said of the group before.
    fn forget_at_a_stranger(&mut self, clause: &Clause) {
        let goes_on = clause.text.words.get(clause.words().end).is_some_and(|next| Cue::And.is(next));
        if goes_on && clause.items[0].what == What::Unknown && clause.items.len() > 1 {
            (self.last.group, self.last.unit) = (None, None);
        }
    }

    /// «Скорпионы дошли до уровня, выбираю Налёт» names its unit in a clause that orders nothing.
    fn note_names(&mut self, clause: &Clause) {
        let only = |names: Vec<&Name>| if let [name] = names[..] { Some(name.clone()) } else { None };
        if let Some(first) = clause.items.iter().find(|item| item.is_name()) {
            self.last.is_of_the_unit = first.is_rather_a_unit();
        }
        if clause.any(Item::is_rather_a_group) {
            // «Туда» never means the group that a unit was taken from.
            let is_kept =
                |&at: &usize| clause.link_to(at) != Some(items::Link::From) || !clause.any(Item::is_rather_a_unit);
            self.last.group =
                only((0..clause.items.len()).filter(is_kept).flat_map(|at| clause.items[at].groups()).collect());
        }
        if let [What::Place(place)] =
            clause.items.iter().filter(|item| item.is_place()).map(|item| &item.what).collect::<Vec<_>>()[..]
        {
            self.last.place = Some(*place);
        }
        if clause.any(Item::is_unit) {
            self.last.is_given_to = clause.any(|item| item.is_unit() && clause.is_dative(item));
            // «Ратлинги стали ветеранами» is about the first.
            let subject = clause.items.first().filter(|first| {
                first.is_rather_a_unit() && !clause.has(Sense::And) && !clause.any(|item| item.is_mark(Mark::Comma))
            });
            self.last.unit =
                only(subject.map_or_else(|| clause.items.iter().flat_map(Item::units).collect(), Item::units));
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
