//! Settles which unit or group a word means, where it is only part of a name or no name at all.

use super::Reader;
use super::clauses::Clause;
use super::items::{Act, Item, Link, SENSES, Sense, Thing, What};
use crate::orders::prose::cues::Cue;
use crate::orders::prose::endings;
use crate::orders::prose::mentions::Mention;
use crate::orders::prose::scan::{Form, Mark};
use crate::rules::name::Name;
use crate::rules::order::Order;

/// A group that is so many steps from a place is not the one that is meant to go there, if its namesake is next to it.
const OUT_OF_REACH: u32 = 3;

fn group_called(name: &Name) -> What {
    Mention::of(vec![Thing::Group(name.clone())]).map_or(What::Unknown, What::Name)
}

impl Reader<'_> {
    /// «Скрытая» stands for the army's stealth groups, unless it is only a title before a name.
    pub(super) fn name_kinds(&self, clause: &mut Clause) {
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

    /// In «Крамер ведёт Трибунал на A5» or «Крамер идёт на A5», it is his group that goes.
    pub(super) fn settle_commanders(&self, whole: &mut Clause) {
        let text = whole.text;
        for stretch in whole.items.split_mut(Item::is_joint).filter(|stretch| stretch.iter().any(Item::is_place)) {
            let leads = |item: &Item| item.act().is_some() && Cue::Leads.begins(&text.words[item.words.clone()]);
            let marches =
                |item: &Item| leads(item) || item.act().is_some_and(|act| act.is_movement() && act != Act::Hold);
            if !stretch.iter().any(marches) || stretch.iter().any(|item| item.act().is_some() && !marches(item)) {
                continue;
            }
            let Some(home) = self.commanded(stretch) else { continue };
            let mut is_named = stretch.iter().any(Item::is_rather_a_group);
            for item in stretch {
                if leads(item) {
                    item.what = What::Sense(Sense::Act(Act::Move));
                } else if item.is_rather_a_unit() {
                    item.what = if std::mem::replace(&mut is_named, true) {
                        What::Sense(Sense::Filler)
                    } else {
                        group_called(home)
                    };
                }
            }
        }
    }

    /// The group that every name here is of, if it is named itself or by one who may command it.
    fn commanded(&self, stretch: &[Item]) -> Option<&Name> {
        let units = || stretch.iter().filter(|item| item.is_rather_a_unit()).flat_map(Item::units);
        let home = self.homes.get(units().next()?)?;
        let is_a_person =
            |name: &Name| self.army_unit(name).is_some_and(|unit| unit.description.size == 1 && !unit.is_vehicle());
        let is_at_home = |item: &Item| !item.is_rather_a_group() || item.groups().contains(&home);
        let is_left = stretch.windows(2).any(|pair| pair[0].is(Sense::Link(Link::From)) && pair[1].is_name());
        let is_an_escort = stretch.windows(2).any(|pair| pair[0].is(Sense::Link(Link::With)) && pair[1].is_unit())
            && stretch.iter().any(Item::is_rather_a_group);
        (units().all(|unit| self.homes.get(unit) == Some(home))
            && stretch.iter().all(is_at_home)
            && !is_left
            && (is_an_escort || units().any(is_a_person)))
        .then_some(home)
    }

    pub(super) fn settle_names(&self, clause: &mut Clause) {
        let is_a_joint = |item: &Item| !item.bracketed && (item.is(Sense::And) || item.is_mark(Mark::Comma));
        clause.items.split_mut(is_a_joint).for_each(narrow_by_each_other);
        for at in 0..clause.items.len() {
            if clause.is_a_sergeant(at) || clause.begins_another_name(at) {
                clause.items[at].what = What::Unknown;
            } else if let Some(verb) = clause.verb_in_a_name(at) {
                clause.items[at].what = What::Sense(verb);
            }
        }
        // «Скауты (Молчальники) на C4»
        clause.take_the_group_from_brackets();
        for at in 0..clause.items.len() {
            if let Some(group) = self.likely_group(clause, &clause.items[at]) {
                clause.items[at].what = group_called(&group);
            } else if clause.is_only_a_word(at) {
                clause.items[at].what = What::Unknown;
            }
        }
    }

    /// Of namesakes, the one that «сама фаланга» points back to, or the only one that is near the place.
    fn likely_group(&self, clause: &Clause, item: &Item) -> Option<Name> {
        let groups = Some(item.groups()).filter(|groups| groups.len() > 1 && !clause.has(Sense::All))?;
        let was_joined =
            matches!(self.last.order, Some(Order::Recruit { .. } | Order::Transfer { .. } | Order::Leader { .. }))
                && clause.acts().any(Act::is_movement);
        if let Some(last) =
            self.last.group.as_ref().filter(|last| (clause.has(Sense::Pronoun) || was_joined) && groups.contains(last))
        {
            return Some(last.clone());
        }
        let places =
            clause.items.iter().filter_map(|item| if let What::Place(place) = item.what { Some(place) } else { None });
        let distances = self.world.map.distances_within(places.take(1), OUT_OF_REACH);
        let steps = |group: &Name| self.position_of(group).map_or(0, |at| distances[at.0]);
        match groups.into_iter().filter(|group| steps(group) < OUT_OF_REACH).collect::<Vec<_>>()[..] {
            [near] if steps(near) <= 1 && self.position_of(near).is_some() => Some(near.clone()),
            _ => None,
        }
    }
}

/// «Трёх сестёр в отряде Марфы» names one unit twice.
fn narrow_by_each_other(part: &mut [Item]) {
    let sure = |item: &Item| match &item.what {
        What::Name(mention) if item.units().len() == 1 && !item.is_rather_a_group() => Some(mention.clone()),
        _ => None,
    };
    for mut sure in part.iter().filter_map(sure).collect::<Vec<_>>() {
        sure.things.truncate(1);
        for item in part.iter_mut().filter(|item| item.is_part_of_a_name()) {
            if let What::Name(mention) = &mut item.what {
                mention.narrow(&sure);
            }
        }
    }
}

impl Clause<'_> {
    /// In «Марко докупаю кулак сержанту» and «ихнему нобу рубило», he is one of another unit's models.
    fn is_a_sergeant(&self, at: usize) -> bool {
        let item = &self.items[at];
        let is_owned = at > 0 && self.is_cue(&self.items[at - 1], Cue::Their);
        let names_another = self.any(|other| {
            other.is_rather_a_unit() && other.units() != item.units() && other.words.start < item.words.start
        });
        item.is_unit()
            && item.words.len() == 1
            && Cue::Sergeant.is(&self.text.words[item.words.start])
            && endings::is_singular(self.key(item))
            && !self.text.is_capitalised(item.words.start)
            && self.any(Item::is_a_price)
            && !self.has_slot()
            && (is_owned || names_another && item.is_part_of_a_name())
    }

    /// Between a group and a place, «атака» is not the unit Атак-байк.
    fn verb_in_a_name(&self, at: usize) -> Option<Sense> {
        let item = &self.items[at];
        let stands_as_one = item.is_part_of_a_name()
            && self.items[..at].iter().any(Item::is_rather_a_group)
            && self.items[at..].iter().any(Item::is_place)
            && !self.has_verb();
        let (sense, _) = SENSES.find(&self.text.words[item.words.clone()]).filter(|_| stands_as_one)?;
        matches!(sense, Sense::Act(act) if act.is_movement()).then_some(sense)
    }

    /// «Воинство Солнца» is not the group Воинство Луны.
    fn begins_another_name(&self, at: usize) -> bool {
        let is_a_name = |next: &Item| {
            next.what == What::Unknown && self.text.is_capitalised(next.words.start) && !self.is_quoted(next)
        };
        self.items.len() == 2
            && self.items[at].is_part_of_a_name()
            && self.items[at].is_rather_a_group()
            && self.items.get(at + 1).is_some_and(is_a_name)
    }

    /// A group's name in brackets says which one the words before it mean, if those name no other.
    fn take_the_group_from_brackets(&mut self) {
        let is_named = |three: &[Item]| {
            three[0].is_mark(Mark::Open) && three[1].is_rather_a_group() && three[2].is_mark(Mark::Close)
        };
        let Some(open) = self.items.windows(3).position(is_named) else { return };
        let (before, after) = (&self.items[..open], &self.items[open + 3..]);
        let is_a_gloss = (1..=3).contains(&before.len())
            && !before
                .iter()
                .any(|item| item.act().is_some() || item.is_group() || item.is_unit() && !item.is_part_of_a_name())
            && after.iter().any(Item::is_place)
            && !after.iter().any(Item::is_name);
        if is_a_gloss {
            let group = Item { bracketed: false, ..self.items[open + 1].clone() };
            self.items.splice(..open + 3, [group]);
        }
    }

    /// Whether a part of a name is an ordinary word here. In «Врайтлорду светлое копьё» the last one is wargear.
    fn is_only_a_word(&self, at: usize) -> bool {
        let item = &self.items[at];
        let What::Name(mention) = &item.what else { return false };
        let is_another_unit = |other: &Item| other.is_rather_a_unit() && other.units() != item.units();
        let follows_a_stray = at > 0 && self.items[at - 1].what == What::Unknown;
        let is_in_a_list = self.any(|item| item.is(Sense::And) || item.is_mark(Mark::Comma) && !item.bracketed);
        let is_bought_for = |other: usize| {
            let is_given_to =
                matches!(self.link_to(other), Some(Link::For | Link::To)) || self.is_dative(&self.items[other]);
            is_another_unit(&self.items[other])
                && (is_given_to || other < at && !is_in_a_list)
                && self.link_to(at) != Some(Link::For)
        };
        let buys = self.any(Item::is_a_price)
            && !self.has_slot()
            && self.acts().all(|act| matches!(act, Act::Buy | Act::Add | Act::Take | Act::Equip));
        // «Тени идут на D2 ловить ведьм»
        let ends_a_march = self.items[..at].iter().any(Item::is_place)
            && self.any(|other| other.is_rather_a_group() && other.words != item.words)
            && !self.items[at..].iter().any(Item::is_place);
        let is_one_of_a_squad =
            !mention.uninflected && !self.text.is_capitalised(item.words.start) && endings::is_singular(self.key(item));
        let word = &self.text.words[item.words.start];
        let is_an_adverb = matches!(word.form, Form::Ordinal(1))
            && word.key.is_ascii()
            && item.words.len() == 1
            && !mention.is_whole()
            && !self.text.is_capitalised(item.words.start)
            && (self.has(Sense::All) || self.items[..at].iter().any(|before| before.is_name() || before.is_place()));
        let is_left_behind = self.link_to(at) == Some(Link::From)
            && !self.text.is_capitalised(item.words.start)
            && self.items[..at].iter().any(Item::is_rather_a_group)
            && self.items[at..].iter().any(Item::is_place);
        match () {
            // "Repair all vehicles first"
            () if is_an_adverb => true,
            // «Ему же беру терминаторскую броню за 25»
            () if buys
                && !mention.is_whole()
                && self.says(Cue::Recipient)
                && self.link_to(at).is_none()
                && !self.text.is_capitalised(item.words.start) =>
            {
                true
            }
            // «Ардбойзам клешню для ноба за 25»
            () if buys
                && is_one_of_a_squad
                && (0..at).any(|at| self.items[at].is_rather_a_unit() && self.is_dative(&self.items[at]))
                && !is_in_a_list =>
            {
                true
            }
            // «Шута бойзам клешню нобу за 25»
            () if mention.is_whole() => {
                buys && follows_a_stray && !is_in_a_list && self.link_to(at).is_none() && (0..at).any(is_bought_for)
            }
            () if buys && (0..self.items.len()).any(is_bought_for) => true,
            // «Поход выходит из обители на B8»
            () if is_left_behind => true,
            () if ends_a_march && !item.is_group() => {
                !self.says(Cue::Without) && (follows_a_stray || mention.is_loose())
            }
            () => follows_a_stray && !item.is_group() && self.any(is_another_unit),
        }
    }
}
