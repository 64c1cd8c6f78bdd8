//! Which groups a clause about movement is said of.

use super::Reader;
use super::clauses::Clause;
use super::items::{Act, Item, Link, Sense, What};
use crate::orders::mistake::Mistake;
use crate::orders::prose::endings::is_adjective;
use crate::orders::prose::scan::Mark;
use crate::orders::words::Verb;
use crate::rules::name::Name;
use crate::rules::order::{Aim, Order};

impl Reader<'_> {
    /// The groups that the clause names, or else the one that the line has been speaking of.
    pub(super) fn subjects(&self, clause: &Clause, act: Option<Act>, verb: Verb) -> Result<Vec<Name>, Mistake> {
        if !clause.any(Item::is_group) {
            return Ok(Vec::from_iter(self.implied_subject(clause, act)));
        }
        let holds = act == Some(Act::Hold);
        let mut groups = Vec::new();
        for (at, item) in clause.items.iter().enumerate().filter(|(_, item)| item.is_group() && !item.bracketed) {
            if let Some(stranger) = clause.stranger_beside(at).filter(|_| !holds) {
                return Err(Self::unclear(clause, stranger, verb));
            }
            match item.groups() {
                several if holds && several.len() > 1 => {}
                // «Обе линейки идут на C6»
                mut several if several.len() > 1 && at > 0 && clause.items[at - 1].is(Sense::All) => {
                    several.sort();
                    groups.extend(several.into_iter().cloned());
                }
                names if names.len() == 1 && groups.contains(names[0]) => {}
                _ if !groups.is_empty() && clause.is_met_at_the_end(at) => {}
                _ if !groups.is_empty() && !clause.is_listed(at) && !holds => {
                    return Err(Self::unclear(clause, item, verb));
                }
                names => groups.push(Self::only(clause, item, names)?),
            }
        }
        Ok(groups)
    }

    fn implied_subject(&self, clause: &Clause, act: Option<Act>) -> Option<Name> {
        let has_other_subject = clause.items.iter().take_while(|item| item.act().is_none()).any(|item| {
            matches!(item.what, What::Unknown | What::Name(_))
                || item.is(Sense::All) && !clause.has(Sense::Pronoun) && !clause.has(Sense::Group)
        });
        // "It leaves H8 empty", "pull your bikes back to G2"
        let is_of_another = clause.any(|item| matches!(item.what, What::Sense(Sense::Sum(_))) && act.is_none())
            || clause.has(Sense::Foreign) && act == Some(Act::Move);
        // A group that has only been joined is not what a bare «на C6» is said of.
        let was_only_joined = matches!(self.last.order, Some(Order::Transfer { .. }))
            && self.headed_by.is_none()
            && act.is_none()
            && !clause.has(Sense::Pronoun)
            && !clause.follows_and();
        if is_of_another || was_only_joined {
            return None;
        }
        let is_a_retreat = act == Some(Act::Fallback) && !clause.has_name();
        if has_other_subject && !is_a_retreat && !self.says_the_aim(clause, act)
            || act == Some(Act::Move) && clause.unknown().count() > 0
        {
            return None;
        }
        // Under «Группировка Орда», a line may give its order. Under its order, one may say where it retreats.
        let goes_on = |group: &Name| match act.is_some_and(Act::is_retreat) {
            true => self.has_its_order(group),
            false => !self.has_its_order(group) && self.is_near(group, clause),
        };
        // A way of retreat goes with the march before it, whatever story has named since.
        let marched = match &self.last.order {
            Some(Order::Move { group, .. }) if is_a_retreat => Some(group.clone()),
            _ => None,
        };
        let marched = marched.filter(|_| {
            self.last.group.as_ref().is_some_and(|last| !self.has_its_order(last)) && !clause.has(Sense::Pronoun)
        });
        marched.or(self.last.group.clone()).or(self.last.above.clone().filter(goes_on)).or_else(|| self.leaving(clause))
    }

    /// «Группировка переходит с C3 на C2», when only one stands there.
    fn leaving(&self, clause: &Clause) -> Option<Name> {
        let at = clause.items.iter().position(Item::is_place)?;
        let is_left = matches!(clause.link_to(at), Some(Link::From | Link::With)) && clause.has(Sense::Group);
        let is_there =
            |group: &&Name| self.position_of(group).map(What::Place).as_ref() == Some(&clause.items[at].what);
        match self.groups.keys().filter(is_there).collect::<Vec<_>>()[..] {
            [group] if is_left => Some(group.clone()),
            _ => None,
        }
    }

    /// «Тени идут на E2 и режут часовых (диверсия)» must not stay a plain march.
    fn says_the_aim(&self, clause: &Clause, act: Option<Act>) -> bool {
        let follows_a_march =
            matches!(self.last.order, Some(Order::Move { aim: Aim::Move, .. })) && !clause.any(Item::is_place);
        (follows_a_march || clause.follows_and())
            && self.last.group.as_ref().zip(act).is_some_and(|(group, act)| self.is_its_work(group, act))
    }

    pub(super) fn has_its_order(&self, group: &Name) -> bool {
        self.moved.contains(group) || self.held.contains(group)
    }

    /// Whether the first place of the clause is the group's own or next to it.
    fn is_near(&self, group: &Name, clause: &Clause) -> bool {
        let first =
            clause.items.iter().find_map(|item| if let What::Place(place) = item.what { Some(place) } else { None });
        first
            .zip(self.position_of(group))
            .is_some_and(|(place, at)| place == at || self.world.map.neighbours(at).contains(&place))
    }
}

impl Clause<'_> {
    /// Whether a word before a part of a name may be the rest of another name, as in «Синяя орда». A verb is not.
    fn may_qualify(&self, item: &Item) -> bool {
        let key = self.key(item);
        key.is_ascii() || is_adjective(key) || self.text.is_capitalised(item.words.start) && item.words.start > 0
    }

    /// A word which may make the name beside it another's.
    fn stranger_beside(&self, at: usize) -> Option<&Item> {
        let item = &self.items[at];
        let qualifies = |before: &&Item| {
            before.is(Sense::Foreign)
                || before.what == What::Unknown && item.is_part_of_a_name() && self.may_qualify(before)
        };
        // "Alpha Prim" is not Alpha while there is an Alpha Prime.
        let has_namesake =
            item.mention().is_some_and(|mention| mention.is_whole() && mention.things.len() > item.groups().len());
        let after = self.items.get(at + 1).filter(|next| next.what == What::Unknown && has_namesake);
        self.items[..at].last().filter(qualifies).or(after)
    }

    fn is_listed(&self, at: usize) -> bool {
        self.before(at).is_some_and(|(_, before)| {
            before.is(Sense::And) || before.is_mark(Mark::Comma) || before.is(Sense::Link(Link::With))
        })
    }

    /// «…на C3, к основным силам», «…к основным силам: C2, C3»
    fn is_met_at_the_end(&self, at: usize) -> bool {
        let has_place = |items: &[Item]| items.iter().any(Item::is_place);
        self.link_to(at) == Some(Link::To)
            && (has_place(&self.items[..at]) && !has_place(&self.items[at..])
                || self.items.get(at + 1).is_some_and(|next| next.is_mark(Mark::Colon)))
    }
}
