//! Cuts a sentence into clauses, each of which gives at most one kind of order.

use std::ops::Range;

use super::items::{Act, Item, Link, Sense, What};
use crate::orders::prose::scan::{Mark, Text};
use crate::orders::prose::sketch::Keyword;
use crate::orders::words::Figure;

pub struct Clause<'a> {
    pub text: &'a Text,
    pub items: Vec<Item>,
    /// How many times the sentence has said "but" or "so" before it.
    pub turns: usize,
}

impl Clause<'_> {
    pub fn words(&self) -> Range<usize> {
        self.items.first().zip(self.items.last()).map_or(0..0, |(first, last)| first.words.start..last.words.end)
    }

    pub fn typed(&self, item: &Item) -> String {
        self.text.typed(item.words.clone())
    }

    pub fn any(&self, is: impl Fn(&Item) -> bool) -> bool {
        self.items.iter().any(is)
    }

    pub fn has(&self, sense: Sense) -> bool {
        self.any(|item| item.is(sense))
    }

    pub fn does(&self, act: Act) -> bool {
        self.has(Sense::Act(act))
    }

    pub fn acts(&self) -> impl Iterator<Item = Act> {
        self.items.iter().filter_map(Item::act)
    }

    /// Outside brackets, which hold asides.
    pub fn unknown(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|item| item.what == What::Unknown && !item.bracketed)
    }

    pub fn has_slot(&self) -> bool {
        self.any(|item| matches!(item.what, What::Keyword(Keyword::Slot(_))))
    }

    pub fn has_number(&self) -> bool {
        self.any(|item| matches!(item.what, What::Number(_)))
    }

    pub fn has_name(&self) -> bool {
        self.any(|item| matches!(item.what, What::Name(_)))
    }

    pub fn has_building(&self) -> bool {
        self.any(|item| matches!(item.what, What::Building(_)))
    }

    /// The nearest item before this one that is more than a filler, and where it is.
    pub fn before(&self, at: usize) -> Option<(usize, &Item)> {
        let is_empty = |item: &Item| {
            matches!(
                item.what,
                What::Sense(Sense::Filler | Sense::Group | Sense::Kind(_)) | What::Mark(Mark::Open | Mark::Colon)
            )
        };
        self.items[..at].iter().enumerate().rfind(|(_, item)| !is_empty(item))
    }

    /// The preposition or arrow that governs an item.
    pub fn link_to(&self, at: usize) -> Option<Link> {
        match self.before(at)?.1.what {
            What::Sense(Sense::Link(link)) => Some(link),
            What::Mark(Mark::Arrow) => Some(Link::To),
            _ => None,
        }
    }

    /// What the word after a number says that it counts.
    pub fn label_of(&self, at: usize) -> Option<Figure> {
        if let What::Keyword(Keyword::Figure(figure)) = self.items.get(at + 1)?.what { Some(figure) } else { None }
    }

    pub fn is_about_movement(&self) -> bool {
        let moves = |act| matches!(act, Act::Move | Act::Raid | Act::Sabotage | Act::Attack);
        let has_route = self.any(Item::is_place) && !self.has_building();
        self.acts().all(moves)
            && (has_route || self.acts().next().is_some())
            && !self.any(|item| item.is_unit() && !item.is_rather_a_group())
    }

    /// More places or figures for the clause before it, with no verb or subject of its own.
    fn is_detail(&self) -> bool {
        let is_detail = |(at, item): (usize, &Item)| match item.what {
            _ if item.bracketed => true,
            What::Name(_) => {
                item.is_group() && self.link_to(at).is_some() || at > 0 && self.items[at - 1].is(Sense::Group)
            }
            What::Unknown => self.has(Sense::Called),
            What::Sense(sense) => !matches!(
                sense,
                Sense::Act(_) | Sense::Sum(_) | Sense::Total | Sense::If | Sense::Doubt | Sense::Defeat | Sense::All
            ),
            What::Building(_) | What::Upgrade(..) => false,
            What::Keyword(_) => !self.any(Item::is_place),
            _ => true,
        };
        // «Дальше это одна группировка»
        let is_a_remark = self.has(Sense::Group) && !self.has_name() && !self.has_slot() && !self.any(Item::is_place);
        !is_a_remark
            && self.items.iter().enumerate().all(is_detail)
            && !self.items.first().is_some_and(|first| first.is_mark(Mark::Plus))
    }

    /// One of several that share a verb, as in «чиню Химеру и Вендетту».
    fn is_bare_name(&self) -> bool {
        let is_bare = |item: &Item| {
            item.bracketed
                || matches!(
                    item.what,
                    What::Name(_)
                        | What::Number(_)
                        | What::Keyword(Keyword::Figure(_))
                        | What::Mark(_)
                        | What::Sense(
                            Sense::Filler
                                | Sense::Group
                                | Sense::Kind(_)
                                | Sense::All
                                | Sense::Link(Link::To | Link::From)
                        )
                )
        };
        self.any(|item| matches!(item.what, What::Name(_) | What::Sense(Sense::Kind(_))))
            && self.items.iter().all(is_bare)
            && !(0..self.items.len()).any(|at| self.items[at].is_group() && self.link_to(at) == Some(Link::To))
            && !self.any(|item| item.is_mark(Mark::Plus))
    }

    /// What stands before a colon and is complete: a new group's name, or a remark.
    fn is_preamble(&self) -> bool {
        let is_idle = |item: &Item| {
            matches!(
                item.what,
                What::Unknown
                    | What::Keyword(Keyword::Figure(_))
                    | What::Sense(Sense::Filler | Sense::Link(_) | Sense::Pronoun)
            )
        };
        let is_named = self.any(|item| matches!(item.what, What::Unknown | What::Name(_)));
        is_named && (self.does(Act::Form) || self.items.iter().all(is_idle))
    }

    /// «Всех пополнить всё починить» has two verbs and no comma. Each keeps its object on the same side.
    fn ends_before(&self, rest: &[Item]) -> bool {
        let is_strong = |act: &Act| matches!(act, Act::Replenish | Act::Repair | Act::Disband | Act::Build);
        let is_object = |item: &Item| matches!(item.what, What::Name(_) | What::Building(_) | What::Sense(Sense::All));
        let Some(own) = self.acts().find(is_strong).filter(|_| self.any(is_object)) else { return false };
        let is_another = |item: &Item| item.act().is_some_and(|act| is_strong(&act) && act != own);
        match self.items.last().is_some_and(|last| last.act().is_some()) {
            true => is_object(&rest[0]) && rest.get(1).is_some_and(is_another),
            false => is_another(&rest[0]),
        }
    }

    fn is_recruiting(&self) -> bool {
        self.has_slot() && self.has_number()
    }

    fn begins_with_a_name(&self) -> bool {
        self.items.iter().find(|item| !item.is(Sense::Filler)).is_some_and(|item| matches!(item.what, What::Name(_)))
    }

    /// Whether `next` goes on with what this one says.
    fn is_continued_by(&self, next: &Self) -> bool {
        let (has_verb, has_group) = (next.acts().next().is_some(), next.any(Item::is_rather_a_group));
        let has_subject = has_group
            || next.items.iter().take_while(|item| item.act().is_none()).any(|item| item.what == What::Unknown);
        let only_hero = next.acts().all(|act| act == Act::Hero);
        // «На B1 и A2 ставлю по аванпосту»
        if self.is_detail()
            && self.any(Item::is_place)
            && !self.has_name()
            && next.has_building()
            && next.items[0].is_place()
        {
            return true;
        }
        // «Химере отвал и стаббер за 20»
        let is_priced = |clause: &Self| clause.any(|item| matches!(item.what, What::Number(5..)));
        let lists_wargear = self.any(Item::is_unit)
            && self.unknown().count() > 0
            && !is_priced(self)
            && self.acts().all(|act| act.weight() < 2 || act == Act::Equip);
        if lists_wargear
            && is_priced(next)
            && !has_verb
            && !next.has_name()
            && !next.has_slot()
            && !next.has_building()
            && self.text.words[next.words().start - 1].key == "и"
        {
            return true;
        }
        // «Восполнить всех, кроме Парней»
        if next.items[0].is(Sense::Not) && !has_verb && next.has_name() && !next.any(Item::is_place) {
            return true;
        } else if self.is_recruiting() {
            let is_wargear = only_hero
                && !next.has_name()
                && !next.has_building()
                && !next.any(|item| item.is_place() || matches!(item.what, What::Sense(Sense::Sum(_) | Sense::Total)));
            let buys_them = next.has(Sense::Pronoun)
                && next.unknown().count() == 0
                && !next.has_number()
                && next.acts().all(|act| act.weight() < 2 || act == Act::Recruit);
            return !next.has_slot()
                && (next.is_detail()
                    || buys_them
                    || is_wargear && !next.any(|item| matches!(item.what, What::Number(20..))));
        }
        let goes_on_moving = has_verb
            && !has_subject
            && self.is_about_movement()
            && next.is_about_movement()
            && !self.has(Sense::Not)
            && !next.has(Sense::Defeat);
        // Were it refused by itself, the group would go by another route than the one that was meant.
        let adds_to_the_route = self.is_about_movement()
            && !has_group
            && next.has(Sense::Link(Link::Via))
            && next.any(Item::is_place)
            && !next.has(Sense::Defeat)
            && !next.does(Act::Fallback);
        // «Кавалеристы, 10 всадников, фаст, 110»
        let is_a_new_name = !self.has_slot()
            && !self.any(|item| item.is_place() || matches!(item.what, What::Number(20..)))
            && self.acts().all(|act| matches!(act, Act::Recruit | Act::Buy));
        if is_a_new_name
            && !has_verb
            && next.items[0].what != What::Unknown
            && !matches!(next.items[0].what, What::Name(_))
            && next.has_number()
            && self.acts().next().is_some()
        {
            return true;
        }
        let only_names_the_group = self.does(Act::Form)
            && !has_verb
            && !next.has_number()
            && next.any(|item| item.what == What::Unknown && self.text.words[item.words.start].quote.is_some());
        (next.is_detail() && !(next.has(Sense::Not) && next.any(Item::is_place) && self.has(Sense::Not)))
            || goes_on_moving
            || adds_to_the_route
            || only_names_the_group
    }
}

struct Fragment<'a> {
    /// What parted it from the one before.
    joint: Option<Item>,
    clause: Clause<'a>,
}

pub fn of<'a>(text: &'a Text, items: Vec<Item>) -> Vec<Clause<'a>> {
    let mut fragments = fragments(text, items);
    let mut at = 0;
    while at + 1 < fragments.len() {
        let (this, next) = (&fragments[at].clause, &fragments[at + 1]);
        let is_next_step = next.joint.as_ref().is_some_and(|joint| joint.is(Sense::Then))
            && this.is_about_movement()
            && next.clause.is_about_movement()
            && !next.clause.has_name();
        if is_next_step || this.is_continued_by(&next.clause) { join(&mut fragments, at) } else { at += 1 }
    }
    share_verbs(&mut fragments);
    fragments.into_iter().map(|fragment| fragment.clause).collect()
}

fn join(fragments: &mut Vec<Fragment>, at: usize) {
    let Fragment { joint, clause } = fragments.remove(at + 1);
    fragments[at].clause.items.extend(joint.into_iter().chain(clause.items));
}

fn fragments<'a>(text: &'a Text, items: Vec<Item>) -> Vec<Fragment<'a>> {
    let empty = |joint, turns| Fragment { joint, clause: Clause { text, items: Vec::new(), turns } };
    let mut fragments = vec![empty(None, 0)];
    for (at, item) in items.iter().enumerate() {
        let current = &fragments[fragments.len() - 1].clause;
        let has_place = || current.any(Item::is_place) && current.any(Item::is_rather_a_group);
        let parts = match item.what {
            _ if item.bracketed => false,
            // «Гарпию оттуда отдаю» is one clause.
            What::Sense(Sense::Then) if current.is_bare_name() => false,
            // So is «На A7 пусть построят аванпост».
            What::Sense(Sense::But) if fragments.len() == 1 && current.any(Item::is_place) && current.is_detail() => {
                false
            }
            What::Mark(Mark::Comma | Mark::Stop | Mark::Question)
            | What::Sense(Sense::And | Sense::But | Sense::Then) => true,
            What::Mark(Mark::Colon) => {
                current.is_preamble()
                    || current.any(Item::is_rather_a_group)
                        && !current.any(Item::is_place)
                        && current.is_about_movement()
                        && items.get(at + 1).is_some_and(Item::is_rather_a_group)
            }
            _ => false,
        };
        // «поход b6 гончие d6» has no commas.
        let is_next_group = item.is_rather_a_group() && at > 0 && items[at - 1].is_place() && has_place();
        let is_next_verb = at > 0 && !item.bracketed && current.ends_before(&items[at..]);
        if parts || is_next_group || is_next_verb {
            fragments.push(empty(parts.then(|| item.clone()), current.turns + usize::from(item.is(Sense::But))));
        }
        if let Some(last) = fragments.last_mut().filter(|_| !parts) {
            last.clause.items.push(item.clone());
        }
    }
    fragments.retain(|fragment| !fragment.clause.items.is_empty());
    fragments
}

/// A run of bare names goes with the verb after it if "and" joins it to a name there, or else with the one before.
fn share_verbs(fragments: &mut Vec<Fragment>) {
    let mut at = 0;
    while at < fragments.len() {
        let length = fragments[at..].iter().take_while(|fragment| fragment.clause.is_bare_name()).count();
        let is_and = |fragment: &Fragment| fragment.joint.as_ref().is_some_and(|joint| joint.is(Sense::And));
        let has_verb = |fragment: &&Fragment| {
            fragment.clause.acts().next().is_some()
                || fragment.clause.any(Item::is_group)
                || fragment.clause.any(Item::is_place)
        };
        let previous = at.checked_sub(1).map(|at| &fragments[at]).filter(has_verb);
        let next = fragments.get(at + length).filter(|next| next.clause.begins_with_a_name()).filter(has_verb);
        let goes_forward = next.is_some_and(|next| previous.is_none() || (is_and(next) && !is_and(&fragments[at])));
        match (length, goes_forward, previous) {
            (1.., true, _) => (0..length).for_each(|_| join(fragments, at)),
            (1.., false, Some(_)) => {
                (0..length).for_each(|_| join(fragments, at - 1));
                continue;
            }
            _ => {}
        }
        at += 1;
    }
}
