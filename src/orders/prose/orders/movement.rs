//! Clauses that tell groups where to go, or to stay.

use super::clauses::Clause;
use super::items::{Act, Item, Link, Sense, What};
use super::{Reader, Reading};
use crate::orders::mistake::Mistake;
use crate::orders::plain::{self, verb_of};
use crate::orders::prose::cues::Cue;
use crate::orders::prose::scan::Mark;
use crate::orders::words::Verb;
use crate::rules::group::GroupKind;
use crate::rules::map::Place;
use crate::rules::name::Name;
use crate::rules::order::{Aim, Order};

impl Reader<'_> {
    pub(super) fn order_groups(&mut self, clause: &Clause, act: Option<Act>) -> Reading {
        let aim = match act {
            Some(Act::Raid) => Aim::Raid,
            Some(Act::Sabotage) => Aim::Sabotage,
            Some(Act::Attack) => Aim::Attack,
            _ => Aim::Move,
        };
        let verb = match act {
            Some(Act::Hold) => Verb::Hold,
            Some(Act::Fallback | Act::Withdrawal) => Verb::Fallback,
            Some(Act::Evade) => Verb::Evade,
            _ => verb_of(aim),
        };
        let has_place = clause.any(|item| item.is_place() || item.is(Sense::Citadel));
        let mut groups = self.subjects(clause, act, verb)?;
        // An army of one group need not name it.
        if groups.is_empty() && self.groups.len() == 1 && has_place && act.is_some() && !clause.has_name() {
            let is_about_it = clause.unknown().count() == 0 || clause.has(Sense::All);
            groups.extend(self.groups.keys().filter(|_| is_about_it).cloned());
        }
        if groups.is_empty() {
            let everyone_holds = act == Some(Act::Hold)
                && !clause.has_name()
                && (clause.unknown().count() == 0 || clause.has(Sense::All));
            return match (has_place, everyone_holds) {
                (true, _) if act.is_some() || clause.unknown().count() <= 2 => Err(self.needs_group(verb)),
                (_, everyone_holds) => Ok(Vec::from_iter(everyone_holds.then_some(Order::Hold { group: None }))),
            };
        }
        if let Some(stray) = self.stray_word(clause, act, &groups).filter(|_| has_place) {
            return Err(self.not_a_place(clause, stray).unwrap_or_else(|| Self::unclear(clause, stray, verb)));
        }
        let mut orders = Vec::new();
        for group in groups {
            orders.extend(self.order_group(clause, group, act, aim, verb)?);
        }
        Ok(orders)
    }

    /// A word that the march does not account for, and that may make it another order or none.
    fn stray_word<'c>(&self, clause: &'c Clause, act: Option<Act>, groups: &[Name]) -> Option<&'c Item> {
        let places = clause.items.iter().filter(|item| item.is_place()).count();
        let first = clause.items.iter().position(Item::is_place).unwrap_or(0);
        // Whatever a group that cannot raid does along a whole route, or after «на B1», it goes there.
        let only_marches =
            groups.iter().all(|group| matches!(self.groups.get(group), Some((GroupKind::Line | GroupKind::Patrol, _))));
        let is_a_route = places > 1
            && (clause.has(Sense::Link(Link::Via))
                || clause.has(Sense::Link(Link::From))
                || clause.any(|item| item.is_mark(Mark::Arrow)));
        let is_stray = |&(at, item): &(usize, &Item)| match item.what {
            What::Sense(Sense::Vague) => {
                clause.items[at..].iter().any(Item::is_place)
                    && clause.items.get(at + 1).is_none_or(|next| next.what != What::Unknown)
            }
            _ if item.bracketed => false,
            What::Sense(Sense::Act(other)) => {
                let ends_a_story = at > first
                    && clause.items[at - 1..].iter().all(|item| !item.is_name() && !item.is_building())
                    && clause.items[first..at].iter().any(|item| item.what == What::Unknown);
                // "…assaults E6 with F6 as its line of retreat" gives two orders.
                let is_a_second =
                    act.is_some_and(Act::is_retreat) && matches!(other, Act::Attack | Act::Raid | Act::Sabotage);
                is_a_second || !other.is_movement() && !matches!(other, Act::Take | Act::Transfer) && !ends_a_story
            }
            // «…на две клетки: C5, C4» counts its own places.
            What::Number(count) if count as usize == places => false,
            What::Number(_) | What::Building(_) => act != Some(Act::Hold),
            What::Name(_) => !item.is_group() && act != Some(Act::Hold),
            What::Unknown | What::Keyword(_) => act.is_none() && !(only_marches && (at > first || is_a_route)),
            _ => false,
        };
        clause.items.iter().enumerate().find(is_stray).map(|(_, item)| item)
    }

    fn order_group(
        &self,
        clause: &Clause,
        group: Name,
        act: Option<Act>,
        aim: Aim,
        verb: Verb,
    ) -> Result<Option<Order>, Mistake> {
        let (kind, position) = self.groups.get(&group).copied().unwrap_or((GroupKind::Line, None));
        let position = position.or(self.army.map(|army| army.citadel));
        let path = self.with_the_march_so_far(clause, &group, act, self.route(clause, position, verb)?);
        if self.is_out_of_order(position, &path) || self.may_be_two_routes(clause, &path) {
            return Err(Mistake::RouteOutOfOrder);
        }
        let is_implied = !clause.any(|item| item.is_group() && !item.is_part_of_a_name());
        if is_implied && self.groups.len() > 1 && matches!(aim, Aim::Raid | Aim::Sabotage) && kind == GroupKind::Line {
            return Err(self.needs_group(verb));
        }
        let either = |one: Order, other: Order| Mistake::TwoReadings {
            choices: [one, other].iter().map(|order| plain::write(self.world, order)).collect(),
        };
        let unrouted = self.unrouted.as_ref().filter(|(own, _)| *own == group && aim == Aim::Move);
        let aim = unrouted.map_or(aim, |&(_, aim)| aim);
        let moving = |path: &[Place], aim| Order::Move { group: group.clone(), path: path.to_vec(), aim };
        let falling_back = |place| Order::Fallback { group: group.clone(), place };
        let has_its_order = self.has_its_order(&group);
        let follows_a_fallback = self.last.act.is_some()
            && matches!(&self.last.order, Some(Order::Fallback { group: other, .. }) if *other != group);
        let end = path.last().copied().or(position);
        match (&self.last.taken_back, &path[..]) {
            _ if act.is_some() || clause.has_name() => {}
            (Some(Order::Fallback { .. }), &[place]) => return Ok(Some(falling_back(place))),
            (Some(Order::Move { aim, .. }), [_, ..]) => return Ok(Some(moving(&path, *aim))),
            _ => {}
        }
        Ok(Some(match (act, &path[..]) {
            (Some(Act::Evade), []) => Order::Evade { group, on: true },
            (Some(Act::Hold), _) if self.moved.contains(&group) && (path.is_empty() || end == self.last.place) => {
                return Ok(None);
            }
            (Some(Act::Hold), _) if end == position => Order::Hold { group: Some(group) },
            (Some(Act::Hold), _) => {
                return Err(either(moving(&path, Aim::Move), Order::Hold { group: Some(group.clone()) }));
            }
            (Some(Act::Fallback), &[.., place]) if path.len() == 1 || Some(path[0]) == position => falling_back(place),
            (Some(Act::Withdrawal), &[place]) if has_its_order => falling_back(place),
            // «Если огребут, банда откатывается на B6, поход на C5»
            (None | Some(Act::Move | Act::Retreat), &[place]) if has_its_order && follows_a_fallback => {
                falling_back(place)
            }
            (None, &[place]) if follows_a_fallback && !self.last.has_marched => {
                return Err(either(moving(&path, Aim::Move), falling_back(place)));
            }
            (Some(Act::Retreat | Act::Withdrawal), &[.., place]) => {
                return Err(either(moving(&path, Aim::Move), falling_back(place)));
            }
            (Some(Act::Raid | Act::Sabotage), [])
                if clause.unknown().count() == 0
                    && self.last.place.is_none_or(|place| Some(place) == position || clause.any(Item::is_group)) =>
            {
                moving(&path, aim)
            }
            (_, []) if clause.unknown().count() > 2 || !clause.any(Item::is_group) => return Ok(None),
            (Some(Act::Fallback | Act::Evade), _) | (_, []) => {
                return Err(clause
                    .unknown()
                    .find_map(|item| self.not_a_place(clause, item))
                    .unwrap_or(Mistake::WrongForm { verb }));
            }
            // «Напомню, Орда сейчас на A1» takes back no march.
            (None, [_]) if end == position && self.moved.contains(&group) => return Ok(None),
            (None, _) if end == position && path.len() == 1 => Order::Hold { group: Some(group) },
            // After a raid, «Гонщики на B2» may be another.
            (None, _) if self.last.act == Some(Act::Raid) && kind == GroupKind::Raider => {
                return Err(either(moving(&path, Aim::Move), moving(&path, Aim::Raid)));
            }
            (None, _) if self.last.act == Some(Act::Sabotage) && kind == GroupKind::Stealth => {
                return Err(either(moving(&path, Aim::Move), moving(&path, Aim::Sabotage)));
            }
            _ => moving(&path[usize::from(path.len() > 1 && Some(path[0]) == position)..], aim),
        }))
    }

    fn is_unbroken(&self, path: &[Place]) -> bool {
        path.windows(2).all(|step| step[0] == step[1] || self.world.map.neighbours(step[0]).contains(&step[1]))
    }

    /// «На H2: сперва G3, затем H3» names its end first.
    fn is_out_of_order(&self, position: Option<Place>, path: &[Place]) -> bool {
        let from_the_start = |places: &[&[Place]]| self.is_unbroken(&[position.as_slice(), &places.concat()].concat());
        path.len() > 1 && !from_the_start(&[path]) && from_the_start(&[&path[1..], &path[..1]])
    }

    /// «Луна на G3, шаг на E3» has a gap, and words in it that may name another group.
    fn may_be_two_routes(&self, clause: &Clause, path: &[Place]) -> bool {
        let last = clause.items.iter().rposition(Item::is_place).unwrap_or(0);
        let first = clause.items.iter().position(Item::is_place).unwrap_or(0);
        let is_continued = path.len() > clause.items.iter().filter(|item| item.is_place()).count();
        let begins_anew = clause.items[first..last]
            .windows(2)
            .any(|pair| pair[0].is_mark(Mark::Comma) && (pair[1].act().is_some() || pair[1].what == What::Unknown));
        (begins_anew || is_continued) && !self.is_unbroken(path)
    }

    /// «Тени идут на F5. Там диверсия» is one order.
    fn with_the_march_so_far(
        &self,
        clause: &Clause,
        group: &Name,
        act: Option<Act>,
        mut path: Vec<Place>,
    ) -> Vec<Place> {
        if let Some(Order::Move { group: same, path: so_far, aim: Aim::Move }) = &self.last.order
            && same == group
            && !clause.any(Item::is_group)
            && !act.is_some_and(|act| act.is_retreat() || matches!(act, Act::Hold | Act::Evade))
        {
            path = so_far.iter().copied().chain(path).collect();
            path.dedup();
        }
        path
    }

    /// The places in the order that they are passed, which is not always the one that they are named in.
    fn route(&self, clause: &Clause, position: Option<Place>, verb: Verb) -> Result<Vec<Place>, Mistake> {
        let mut path: Vec<Place> = Vec::new();
        let mut target = None;
        let mut only_leaves = false;
        let mut stranger: Option<&Item> = None;
        for (at, item) in clause.items.iter().enumerate() {
            let place = match item.what {
                What::Place(place) => place,
                What::NoPlace => return Err(Mistake::NoSuchPlace { typed: clause.typed(item), suggestion: None }),
                What::Sense(Sense::Citadel) if !clause.any(Item::is_place) => {
                    self.army.map(|army| army.citadel).ok_or(Mistake::WrongForm { verb })?
                }
                What::Sense(Sense::Pronoun | Sense::There)
                    if verb != Verb::Hold
                        && (clause.is_cue(item, Cue::Thither)
                            || verb == Verb::Attack && at + 1 == clause.items.len())
                        && !clause.any(Item::is_place)
                        && clause.any(Item::is_group) =>
                {
                    self.last.place.ok_or(Mistake::WrongForm { verb })?
                }
                What::Unknown | What::Keyword(_) if !item.bracketed => {
                    let is_on_the_way = !path.is_empty() || clause.link_to(at).is_some();
                    if let Some(mistake) = self.not_a_place(clause, item).filter(|_| is_on_the_way) {
                        return Err(mistake);
                    }
                    stranger = Some(item);
                    continue;
                }
                _ => continue,
            };
            let link = clause.link_to(at);
            let has_target = path.iter().any(|&passed| Some(passed) != position);
            if let Some(stranger) = stranger.take().filter(|_| has_target) {
                return Err(Self::unclear(clause, stranger, verb));
            }
            only_leaves = matches!(link, Some(Link::From | Link::With)) && !has_target;
            match link {
                Some(Link::From | Link::With) if has_target && Some(place) != position => {
                    return Err(Mistake::RouteOutOfOrder);
                }
                Some(Link::From | Link::With) if has_target => continue,
                // "…heads for G3"
                Some(Link::For)
                    if at > 1
                        && clause.items[at - 2].act() == Some(Act::Move)
                        && clause.typed(&clause.items[at - 1]).is_ascii() => {}
                Some(Link::For) => return Err(Self::unclear(clause, item, verb)),
                Some(Link::Via) if has_target && target.is_none() => target = path.pop(),
                Some(Link::To | Link::UpTo) => path.extend(target.take()),
                _ if clause.before(at).is_some_and(|(_, before)| before.is(Sense::Then)) && clause.does(Act::Move) => {
                    path.extend(target.take())
                }
                _ => {}
            }
            path.push(place);
        }
        // «Проберётся туда через E3» does not say where it ends.
        let first = clause.items.iter().position(Item::is_place).unwrap_or(0);
        let only_passes = clause.link_to(first) == Some(Link::Via) && path.len() == 1 && clause.says(Cue::Thither);
        let goes_there = clause.has(Sense::There) && clause.has(Sense::Link(Link::Via)) && !clause.any(Item::is_group);
        if only_passes || goes_there && target.is_some() {
            return Err(Mistake::RouteOutOfOrder);
        }
        path.extend(target);
        path.dedup();
        // «На F7: D7, E7, F7» names its end twice.
        if path.len() > 2 && path.first() == path.last() && path.first().copied() != position {
            path.remove(0);
        }
        // «На D7 через E7: F8, E8, E7, D7» gives the route twice.
        let start = path.iter().rposition(|&place| Some(place) == position).unwrap_or(0);
        if path[..start].iter().all(|place| path[start + 1..].contains(place)) {
            path.drain(..start);
        }
        let says_where_it_is = path.first().copied() == position && clause.acts().next().is_none();
        if only_leaves && !says_where_it_is { Err(Mistake::WrongForm { verb }) } else { Ok(path) }
    }

    /// The mistake in a word that was probably meant as a territory.
    fn not_a_place(&self, clause: &Clause, item: &Item) -> Option<Mistake> {
        let typed = clause.typed(item);
        let suggestion = self.world.map.suggest(&typed);
        let is_place = item.what == What::Unknown && (suggestion.is_some() || typed.chars().count() <= 2);
        is_place.then_some(Mistake::NoSuchPlace { typed, suggestion })
    }

    /// For «не на B3, а на B1»: a move to each place that is named.
    pub(super) fn each_destination(&self, clause: &Clause) -> Option<Vec<Order>> {
        let is_alternative =
            clause.any(|item| item.is(Sense::But) || item.is(Sense::Not)) && clause.is_about_movement();
        let groups = clause.items.iter().find(|item| item.is_group() && is_alternative)?.groups();
        let to = |item: &Item| if let What::Place(place) = item.what { Some(place) } else { None };
        let order = |place| Order::Move { group: groups[0].clone(), path: vec![place], aim: Aim::Move };
        Some(clause.items.iter().filter_map(to).map(order).collect())
    }
}
