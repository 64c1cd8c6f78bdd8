//! Tells which kind of order a clause gives.

use super::clauses::Clause;
use super::items::{Act, Item, Link, Sense, What};
use super::{Reader, Reading, sums};
use crate::orders::mistake::Mistake;
use crate::orders::prose::cues::Cue;
use crate::orders::prose::scan::Mark;
use crate::orders::prose::sketch::Keyword;
use crate::orders::words::Verb;
use crate::rules::group::GroupKind;
use crate::rules::name::Name;
use crate::rules::order::Order;
use crate::rules::unit::UnitKind;

impl Act {
    pub(super) fn is_movement(self) -> bool {
        matches!(
            self,
            Self::Move
                | Self::Raid
                | Self::Sabotage
                | Self::Attack
                | Self::Hold
                | Self::Fallback
                | Self::Retreat
                | Self::Withdrawal
                | Self::Evade
        )
    }

    pub(super) fn is_retreat(self) -> bool {
        matches!(self, Self::Fallback | Self::Retreat | Self::Withdrawal)
    }

    /// Whether a clause with no verb goes on with it.
    pub(super) fn carries_over(self) -> bool {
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
    pub(super) fn weight(self) -> u8 {
        match self {
            Self::Take | Self::Ready => 0,
            Self::Move | Self::Buy | Self::Add => 1,
            Self::Attack | Self::Hold | Self::Build | Self::Retreat | Self::Withdrawal => 2,
            Self::Rename | Self::Form => 4,
            _ => 3,
        }
    }
}

impl Reader<'_> {
    pub(super) fn read_clause(&mut self, clause: &Clause) -> Reading {
        let own = clause.main_act();
        let adds = clause.any(|item| item.is_mark(Mark::Plus) && !item.bracketed);
        let act = own
            .or(self.last.act.filter(|act| act.carries_over() && !adds))
            .or(self.section.filter(|act| act.carries_over()));
        self.last.act = own.or(self.last.act);
        let is_aside = |item: &Item| item.bracketed && own == Some(Act::Leader);
        let has_upgrade = clause.any(|item| matches!(item.what, What::Upgrade(..)) && !is_aside(item));
        match act {
            _ if self.is_a_placement(clause) => Ok(Vec::new()),
            Some(Act::Rename) => self.rename(clause),
            Some(Act::Form) if clause.any(|item| matches!(item.what, What::Sense(Sense::Kind(_)))) => self.form(clause),
            Some(Act::Enlarge | Act::Unequip) if own.is_some() && !clause.is_route() => self.order_units(clause, act),
            _ if clause.is_recruit() || own == Some(Act::Recruit) && !clause.adds_models() => self.recruit(clause),
            Some(Act::Form) if own.is_some() && clause.has(Sense::Group) => {
                Err(Mistake::WrongForm { verb: Verb::Form })
            }
            _ if clause.is_about_building(own) => self.build(clause),
            _ if has_upgrade && !clause.has_number_over(9) => self.upgrade(clause, act),
            Some(Act::Ready) => {
                Ok(Vec::from_iter((clause.unknown().count() == 0 && !clause.has_name()).then_some(Order::Ready)))
            }
            Some(Act::Transfer | Act::Merge) if own.is_some() && !clause.is_route() => self.regroup(clause, act),
            _ if !clause.any(Item::is_place) && clause.is_transfer(own) => self.regroup(clause, Some(Act::Transfer)),
            // "The Cadets have graduated, move them to Dawn Cadre"
            Some(Act::Move) if self.last.is_of_the_unit && clause.sends_them_to_a_group() => {
                self.regroup(clause, Some(Act::Transfer))
            }
            _ if own.is_some_and(Act::is_movement) || clause.is_route() || clause.sends_thither() => {
                self.order_groups(clause, own.or(self.heading_for(clause)))
            }
            _ => match self.order_units(
                clause,
                act.map(|act| if act == Act::Recruit && own.is_some() { Act::Replenish } else { act }),
            ) {
                Ok(orders) if orders.is_empty() => Ok(sums::read(clause)),
                reading => reading,
            },
        }
    }

    /// Whether the group is of the kind that raids, or sabotages.
    pub(super) fn is_its_work(&self, group: &Name, act: Act) -> bool {
        matches!(
            (act, self.groups.get(group)),
            (Act::Raid, Some((GroupKind::Raider, _))) | (Act::Sabotage, Some((GroupKind::Stealth, _)))
        )
    }

    /// The verb of a heading such as «Рейды:», for a route with none.
    fn heading_for(&self, clause: &Clause) -> Option<Act> {
        let suits = |&act: &Act| {
            act == Act::Fallback || clause.items.iter().flat_map(Item::groups).any(|group| self.is_its_work(group, act))
        };
        self.section.filter(suits).filter(|_| clause.is_route() && clause.acts().next().is_none())
    }
}

impl Clause<'_> {
    fn main_act(&self) -> Option<Act> {
        // In «Следопыты уходят в Вальхаллу (роспуск)», the brackets say what is meant.
        let says_enough = |act: Act| {
            act != Act::Move && act != Act::Take || self.any(|item| item.is_place() || item.is_rather_a_group())
        };
        let has_own = self.any(|item| item.act().is_some_and(says_enough) && !item.bracketed);
        let is_aside = |item: &&Item| {
            item.bracketed && has_own && !matches!(item.act(), Some(Act::Leader | Act::Raid | Act::Sabotage))
        };
        self.items.iter().filter(|item| !is_aside(item)).filter_map(Item::act).rev().max_by_key(|act| act.weight())
    }

    fn has_number_over(&self, most: u32) -> bool {
        self.any(|item| matches!(item.what, What::Number(number) if number > most) && !item.bracketed)
            && !self.has(Sense::Experience)
    }

    pub(super) fn is_recruit(&self) -> bool {
        (self.has_slot()
            || self.any(|item| item.bracketed && item.what == What::Keyword(Keyword::Kind(UnitKind::Infantry))))
            && self.any(Item::is_a_units_price)
            && !self.any(|item| item.is_place() && !item.bracketed && self.acts().any(Act::is_movement))
    }

    /// «Набираю 6 человек в Первый взвод» raises no new unit.
    fn adds_models(&self) -> bool {
        let is_joined = |at: usize| self.items[at].is_rather_a_unit() && self.link_to(at) == Some(Link::To);
        self.has_number() && self.unknown().count() == 0 && !self.has_slot() && (0..self.items.len()).any(is_joined)
    }

    fn is_about_building(&self, own: Option<Act>) -> bool {
        let says_where = self.any(Item::is_place) || own == Some(Act::Build);
        let is_paid_for = own == Some(Act::Move) && self.any(Item::is_a_units_price) && !self.has_name();
        self.has_building()
            && !matches!(own, Some(Act::Replenish | Act::Repair))
            && (is_paid_for || !own.is_some_and(Act::is_movement))
            && (says_where || !self.any(Item::is_rather_a_group))
    }

    /// A place, and no unit that the clause could be about instead.
    fn is_route(&self) -> bool {
        self.any(Item::is_place)
            && !self.any(|item| item.is_unit() && !item.is_group() && !item.bracketed)
            && self
                .items
                .iter()
                .filter(|item| !item.bracketed)
                .filter_map(Item::act)
                .all(|act| act.is_movement() || matches!(act, Act::Take | Act::Transfer))
    }

    fn sends_them_to_a_group(&self) -> bool {
        let is_joined = |at: usize| self.items[at].is_rather_a_group() && self.link_to(at) == Some(Link::To);
        self.has(Sense::Pronoun)
            && !self.any(Item::is_place)
            && self.unknown().count() == 0
            && (0..self.items.len()).any(is_joined)
    }

    /// «Гонщики туда же»
    fn sends_thither(&self) -> bool {
        self.says(Cue::Thither)
            && self.any(Item::is_rather_a_group)
            && !self.any(Item::is_rather_a_unit)
            && self.unknown().count() == 0
            && self.acts().next().is_none()
            && !self.has_number()
    }

    /// «Лутасов в банду», with a verb of motion or none.
    fn is_transfer(&self, act: Option<Act>) -> bool {
        let is_target = |(at, item): (usize, &Item)| {
            (item.is_group() || item.is(Sense::Pronoun)) && self.link_to(at) == Some(Link::To)
        };
        let is_plain = self.unknown().count() == 0;
        (act == Some(Act::Move)
            || is_plain
                && matches!(act, None | Some(Act::Add | Act::Take))
                && (act.is_none() || self.has(Sense::Link(Link::From)) || self.says(Cue::Gives)))
            && self.any(Item::is_rather_a_unit)
            && (self.items.iter().enumerate().any(is_target)
                || self.says(Cue::Thither)
                || act == Some(Act::Add) && self.any(Item::is_rather_a_group))
            && !self.has_number()
    }
}
