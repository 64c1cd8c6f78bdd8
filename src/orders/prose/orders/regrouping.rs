//! Clauses in which units change group, or one group joins another.

use super::clauses::Clause;
use super::items::{Act, Item, Link, Sense, What};
use super::{Reader, Reading};
use crate::orders::mistake::Mistake;
use crate::orders::prose::cues::Cue;
use crate::orders::words::Verb;
use crate::rules::group::GroupKind;
use crate::rules::name::Name;
use crate::rules::order::Order;

#[derive(Default)]
struct Named {
    units: Vec<Name>,
    /// Those that no preposition gives a part to.
    groups: Vec<Name>,
    target: Option<Name>,
}

impl Clause<'_> {
    /// Whether an unknown word stands where a name would: in a list, after the verb, or by a part of a name.
    fn may_be_a_name(&self, at: usize, verb_at: usize) -> bool {
        let is_telling =
            |item: &Item| item.is(Sense::And) || matches!(&item.what, What::Name(mention) if !mention.is_whole());
        let neighbours = [at.checked_sub(1), Some(at + 1)].into_iter().flatten().filter_map(|at| self.items.get(at));
        let is_last_name = self.items[at..].iter().all(|item| !matches!(item.what, What::Name(_)));
        neighbours.into_iter().any(is_telling) || at > verb_at && !is_last_name || at + 1 == verb_at
    }
}

impl Reader<'_> {
    pub(super) fn regroup(&self, clause: &Clause, act: Option<Act>) -> Reading {
        let verb = if act == Some(Act::Merge) { Verb::Merge } else { Verb::Transfer };
        // «…идут на соединение: первая на C3» orders marches.
        let is_a_march = clause.does(Act::Move) && clause.has(Sense::And);
        if let Some(place) = clause.items.iter().find(|item| item.is_place() && is_a_march && act == Some(Act::Merge)) {
            return Err(Self::unclear(clause, place, verb));
        }
        let mut named = self.named_in(clause, act, verb)?;
        self.add_the_subject(clause, act, &mut named);
        let Named { units, mut groups, target } = named;
        // «Дозор отдаёт Дредноут стае» names where the unit comes from.
        groups.retain(|group| !units.iter().any(|unit| self.homes.get(unit) == Some(group)));
        let is_referred_to = clause.has(Sense::Pronoun) || clause.has(Sense::There);
        let target = target
            .or_else(|| self.take_the_target(clause, &mut groups, !units.is_empty()))
            .or_else(|| self.last.group.clone().or(self.formed.clone()).filter(|_| is_referred_to))
            .or_else(|| self.formed.clone().filter(|_| groups.is_empty()));
        groups.retain(|group| Some(group) != target.as_ref());
        // In «в него Килла кан из Сторожей» the group that is named is where it comes from.
        let is_where_they_are = |into: &Name| {
            clause.has(Sense::Link(Link::From)) && units.iter().any(|unit| self.homes.get(unit) == Some(into))
        };
        let target = target.filter(|into| !is_where_they_are(into));
        let is_mixed = !units.is_empty() && !groups.is_empty();
        let Some(into) = target.filter(|_| !is_mixed && units.len() + groups.len() > 0) else {
            let is_story = !clause.has_name() && clause.unknown().count() > 2;
            return if is_story { Ok(Vec::new()) } else { Err(Mistake::WrongForm { verb }) };
        };
        let transfers = units.into_iter().map(|unit| Order::Transfer { unit, group: into.clone() });
        Ok(transfers.chain(groups.into_iter().map(|from| Order::Merge { from, into: into.clone() })).collect())
    }

    fn named_in(&self, clause: &Clause, act: Option<Act>, verb: Verb) -> Result<Named, Mistake> {
        let mut named = Named::default();
        let verb_at = clause.items.iter().position(|item| item.act() == act).unwrap_or(0);
        for (at, item) in clause.items.iter().enumerate().filter(|(_, item)| !item.bracketed) {
            let is_its_name = clause.before(at).is_some_and(|(_, before)| before.is(Sense::Called));
            match (&item.what, clause.link_to(at)) {
                (What::Name(_), Some(Link::From)) if item.is_group() => {}
                (What::Name(_), link)
                    if item.is_group() && named.target.is_none() && (link == Some(Link::To) || is_its_name) =>
                {
                    named.target = Some(Self::only(clause, item, item.groups())?)
                }
                (What::Name(_), link)
                    if item.is_rather_a_group()
                        && (act == Some(Act::Merge) || !named.units.is_empty() || !item.is_unit())
                        || item.is_group() && link == Some(Link::With) =>
                {
                    named.groups.push(Self::only(clause, item, item.groups())?)
                }
                (What::Name(_), _) => named.units.push(Self::only(clause, item, item.units())?),
                (What::Place(_), _)
                    if act == Some(Act::Merge) || !named.units.is_empty() && clause.any(Item::is_rather_a_group) => {}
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
        Ok(named)
    }

    /// «…и вливается в Орду», «…отремонтировать и отдать Великой роте»
    fn add_the_subject(&self, clause: &Clause, act: Option<Act>, named: &mut Named) {
        let names_only_the_target =
            named.units.is_empty() && named.groups.len() + usize::from(named.target.is_some()) == 1;
        let is_the_object = named.target.is_none() && clause.says(Cue::Thither);
        match &self.last {
            _ if !names_only_the_target || is_the_object || clause.unknown().count() > 0 => {}
            last if act == Some(Act::Merge) && last.group.is_some() && !last.is_of_the_unit => {
                named.groups = last.group.iter().chain(&named.groups).cloned().collect()
            }
            last => named.units.extend(last.unit.clone()),
        }
    }

    /// Of groups with no «в» before any, the last is joined. «Орда поглощает Гонщиков» and a line group that is joined
    /// with one of another kind are the other way round.
    fn take_the_target(&self, clause: &Clause, groups: &mut Vec<Name>, has_units: bool) -> Option<Name> {
        let is_a_line = |group: &Name| matches!(self.groups.get(group), Some((GroupKind::Line, _)));
        let is_mutual = clause.has(Sense::And) || clause.has(Sense::Link(Link::With));
        match &groups[..] {
            [first, second] if clause.says(Cue::Absorbs) || is_mutual && is_a_line(first) && !is_a_line(second) => {
                Some(groups.remove(0))
            }
            [_] if !has_units => None,
            _ => groups.pop(),
        }
    }

    pub(super) fn is_home_of(&self, item: &Item, unit: &Name) -> bool {
        self.homes.get(unit).is_some_and(|home| item.groups() == [home])
    }
}
