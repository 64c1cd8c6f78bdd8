//! Cuts a sentence at each comma and conjunction, and where one was left out.

use super::clauses::Clause;
use super::items::{Act, Item, Link, Sense, What};
use super::joining::{self, Fragment};
use crate::orders::prose::cues::Cue;
use crate::orders::prose::scan::{Mark, Text};
use crate::orders::prose::sketch::Keyword;

/// So many items after a colon or a name are looked at, which keeps the work in step with the sentence's length.
const ITEMS_AHEAD: usize = 16;

pub fn of<'a>(text: &'a Text, items: &[Item]) -> Vec<Clause<'a>> {
    let mut fragments = fragments(text, items);
    mark_reasons(&mut fragments);
    joining::join(fragments)
}

fn fragments<'a>(text: &'a Text, items: &[Item]) -> Vec<Fragment<'a>> {
    let empty = |joint, turns| Fragment { joint, clause: Clause { turns, ..Clause::new(text, Vec::new()) } };
    let (mut fragments, mut current) = (Vec::new(), empty(None, 0));
    for (at, item) in items.iter().enumerate() {
        let rest = &items[at..items.len().min(at + ITEMS_AHEAD)];
        let is_a_joint = !item.bracketed && current.clause.is_parted_at(rest, fragments.is_empty());
        if is_a_joint && item.is_mark(Mark::Colon) && current.clause.only_announces(&rest[1..]) {
            current.clause.items.clear();
        }
        if is_a_joint || !item.bracketed && current.clause.lacks_a_comma_before(rest) {
            let turns = current.clause.turns + usize::from(item.is(Sense::But));
            fragments.push(std::mem::replace(&mut current, empty(is_a_joint.then(|| item.clone()), turns)));
        }
        current.clause.items.extend((!is_a_joint).then(|| item.clone()));
    }
    fragments.push(current);
    fragments.retain(|fragment| !fragment.clause.items.is_empty());
    fragments
}

/// «…, чтобы прикрыть базу» orders nothing, and «…, чтобы устроить диверсию» says what the march is. A purpose that
/// would be an order of its own may or may not be meant for this turn.
fn mark_reasons(fragments: &mut [Fragment]) {
    let mut is_in_a_reason = false;
    for fragment in fragments {
        let goes_on = is_in_a_reason && fragment.follows(Sense::And) && !fragment.clause.any(Item::is_name);
        let clause = &fragment.clause;
        let is_remote = clause.has(Sense::Later)
            || clause.has(Sense::Not)
            || !fragment.joint.as_ref().is_some_and(|joint| clause.is_cue(joint, Cue::Purpose));
        let strikes = !is_remote && clause.acts().any(|act| matches!(act, Act::Raid | Act::Sabotage | Act::Attack));
        is_in_a_reason = goes_on || fragment.follows(Sense::Because) && !strikes;
        fragment.clause.is_a_reason = is_in_a_reason;
        if let Some(joint) = fragment
            .joint
            .clone()
            .filter(|joint| strikes && joint.is(Sense::Because) && fragment.clause.any(Item::is_place))
        {
            fragment.clause.items.insert(0, Item { what: What::Sense(Sense::Doubt), ..joint });
        }
    }
}

impl Clause<'_> {
    /// Whether the first of `rest` stands between this clause and the next.
    fn is_parted_at(&self, rest: &[Item], is_first: bool) -> bool {
        match rest[0].what {
            What::Mark(Mark::Colon | Mark::Dash) if self.is_whole_before(&rest[1..]) => true,
            // «Казна 900 - база на B1 (400) - аванпост на C1 (150)»
            What::Mark(Mark::Dash | Mark::Plus) if rest.get(1).is_some_and(Item::is_building) => {
                self.has_building() && self.any(Item::is_place)
            }
            // «Гарпию оттуда отдаю» is one clause.
            What::Sense(Sense::Then | Sense::But) if self.is_bare_name() => false,
            // «…кроме разведки: она идёт на B5»
            What::Mark(Mark::Colon)
                if self.has_name()
                    && matches!(rest, [_, pronoun, verb, ..] if pronoun.is(Sense::Pronoun) && verb.act().is_some()) =>
            {
                true
            }
            // «На A7 пусть построят аванпост» is one too.
            What::Sense(Sense::But) if is_first && self.any(Item::is_place) && self.is_detail() => false,
            What::Mark(Mark::Colon) => {
                let heads_groups =
                    self.any(Item::is_rather_a_group) && !self.any(Item::is_place) && self.is_about_movement();
                self.is_chat_before_a_march(rest)
                    || self.is_preamble()
                    || self.is_story_before(&rest[1..])
                    || self.only_announces(&rest[1..])
                    || heads_groups && rest.get(1).is_some_and(Item::is_rather_a_group)
            }
            // «Формирую патруль "Псы" из 10 стрелков (трупсы, 100)»
            What::Sense(Sense::Link(Link::From | Link::With)) => {
                self.does(Act::Form)
                    && self.items.last().is_some_and(|last| self.is_quoted(last) || last.what == What::Unknown)
                    && rest.iter().any(Item::is_slot)
            }
            // «Стая B3 / Гончие C4»
            What::Mark(Mark::Slash) => self.has_name() && rest.get(1).is_some_and(Item::is_name),
            _ => rest[0].is_joint(),
        }
    }

    /// «Просто расширяюсь: Орда захватывает B1»
    fn is_chat_before_a_march(&self, rest: &[Item]) -> bool {
        let bears_on_it = |item: &Item| match item.what {
            What::Sense(Sense::Act(act)) => act.is_movement(),
            What::Sense(Sense::If | Sense::Not | Sense::Defeat | Sense::Doubt | Sense::Later | Sense::Kind(_)) => true,
            _ => item.is_name() || item.is_place() || item.is_number(),
        };
        !self.any(bears_on_it)
            && matches!(rest, [_, group, verb, ..] if group.is_rather_a_group() && verb.act().is_some())
            && rest.iter().any(Item::is_place)
    }

    /// «Штурмовиков распускаю: им здесь не место»
    fn is_whole_before(&self, after: &[Item]) -> bool {
        let story: Vec<&Item> = after.iter().take_while(|item| !item.is_joint()).collect();
        let is_idle = |item: &&Item| match item.what {
            What::Sense(sense) => !matches!(sense, Sense::Act(_) | Sense::If | Sense::Defeat | Sense::Called),
            What::Unknown | What::Mark(_) => true,
            _ => item.is_part_of_a_name() && !self.text.is_capitalised(item.words.start),
        };
        let is_whole = self.has_name()
            && (self.any(Item::is_place)
                || self
                    .acts()
                    .any(|act| matches!(act, Act::Disband | Act::Repair | Act::Replenish | Act::Hero | Act::Hold)));
        is_whole
            && !self.has_slot()
            && !self.does(Act::Form)
            && story.first().is_some_and(|first| !first.is(Sense::Not))
            && story.iter().all(is_idle)
            && story.iter().filter(|item| item.what == What::Unknown || item.is_name()).count() > 1
    }

    /// «Ковену нужно свежее мясо: нанимаю в него…»
    fn is_story_before(&self, after: &[Item]) -> bool {
        let is_figures = |item: &Item| item.is_place() || item.is_slot() || item.is_a_price();
        let opens_with = |is: fn(&Item) -> bool| after.iter().take(2).any(is);
        let appoints = !self.any(|item| item.is_name() && self.text.is_capitalised(item.words.start))
            && opens_with(|item| matches!(item.act(), Some(Act::Hero | Act::Leader)));
        appoints && self.unknown().count() > 0 && self.acts().all(|act| act == Act::Hold)
            || self.unknown().count() > 1
                && !self.any(is_figures)
                && (!self.has_verb() && opens_with(|item| item.act().is_some())
                    || !self.has_name() && !self.has(Sense::Not) && opens_with(Item::is_building))
    }

    /// «Объединяю фаланги: Вторую присоединяю к Первой»
    fn only_announces(&self, after: &[Item]) -> bool {
        let is_said_again = |act: Act| {
            after.iter().take_while(|item| !item.is_joint()).any(|item| item.act() == Some(act) && !item.bracketed)
        };
        self.acts().any(|act| matches!(act, Act::Merge | Act::Transfer) && is_said_again(act))
            && !self.any(|item| item.is_name() && !item.is_part_of_a_name())
    }

    /// «поход b6 гончие d6 аванпост на a1 вагон чиню» has no commas.
    fn lacks_a_comma_before(&self, rest: &[Item]) -> bool {
        let is_strong = |item: &Item| {
            matches!(
                item.act(),
                Some(Act::Replenish | Act::Repair | Act::Disband | Act::Build | Act::Recruit | Act::Buy)
            )
        };
        let is_an_order = |item: &Item| item.is_rather_a_unit() || item.is(Sense::All);
        let begins_an_order =
            rest[0].is_rather_a_group() || is_an_order(&rest[0]) && rest.get(1).is_some_and(is_strong);
        match self.items.iter().rfind(|item| !item.bracketed) {
            Some(last) if last.is_place() && self.has_building() => {
                begins_an_order && rest.len() > 1
                    || is_strong(&rest[0]) && !matches!(rest[0].act(), Some(Act::Build | Act::Buy))
            }
            Some(last) if last.is_place() && self.any(Item::is_rather_a_group) && !self.does(Act::Form) => {
                let is_sited = rest[0].is_building() && rest.iter().take(3).any(Item::is_place);
                // «…на B2 на соединение с Ордой»
                let joins = rest.iter().take(2).any(|item| item.act() == Some(Act::Merge));
                // «…атакует B1 с отходом на A1»
                let retreats = rest.iter().take(2).any(|item| item.act().is_some_and(Act::is_retreat))
                    && rest.iter().any(Item::is_place)
                    && !rest[0].is_place();
                begins_an_order || is_sited || (is_strong(&rest[0]) || joins || retreats) && self.is_about_movement()
            }
            // "…g7, g6 then merge it"
            Some(_) if self.items.iter().all(Item::is_place) => {
                rest.iter().take(2).any(|item| matches!(item.act(), Some(Act::Merge | Act::Transfer)))
            }
            // «колёса стоят тени на h4»
            Some(last)
                if last.act() == Some(Act::Hold) && self.items.len() == 2 && self.items[0].is_rather_a_group() =>
            {
                rest[0].is_rather_a_group()
            }
            // "+2 pathfinders +3 drones"
            Some(last) if last.is_unit() && self.any(|item| item.is_mark(Mark::Plus)) && self.has_number() => {
                matches!(rest, [plus, count, unit, ..] if plus.is_mark(Mark::Plus) && count.is_number() && unit.is_unit())
                    || self.ends_before(rest)
            }
            Some(_) => self.ends_before(rest),
            None => false,
        }
    }

    /// What stands before a colon and is complete: a new group's name, or a remark.
    fn is_preamble(&self) -> bool {
        let is_idle = |item: &Item| {
            matches!(
                item.what,
                What::Unknown
                    | What::Keyword(Keyword::Figure(_))
                    | What::Sense(Sense::Filler | Sense::Link(_) | Sense::Pronoun | Sense::Citadel)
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
}
