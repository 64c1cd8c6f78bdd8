//! Cuts a sentence at each comma and conjunction, and joins again the fragments that give one order.

use super::clauses::Clause;
use super::items::{Act, Item, Link, Sense, What};
use crate::orders::prose::cues::Cue;
use crate::orders::prose::scan::{Mark, Text};
use crate::orders::prose::sketch::Keyword;
use crate::orders::words::Figure;

/// So many items after a colon or a name are looked at, which keeps the work in step with the sentence's length.
const ITEMS_AHEAD: usize = 16;

struct Fragment<'a> {
    /// What parted it from the one before.
    joint: Option<Item>,
    clause: Clause<'a>,
}

impl Fragment<'_> {
    fn follows(&self, sense: Sense) -> bool {
        self.joint.as_ref().is_some_and(|joint| joint.is(sense))
    }
}

pub fn of<'a>(text: &'a Text, items: &[Item]) -> Vec<Clause<'a>> {
    let mut fragments = fragments(text, items);
    mark_reasons(&mut fragments);
    let mut at = 0;
    while at + 1 < fragments.len() {
        let (this, next) = (&fragments[at].clause, &fragments[at + 1]);
        let is_next_step = (next.follows(Sense::Then) || next.follows(Sense::Because))
            && this.is_about_movement()
            && next.clause.is_about_movement()
            && !next.clause.has_name()
            && !next.clause.has(Sense::Later);
        // In «C2 фалангой, C4 и B4 Жатвой» each route stands before its group.
        let leads_the_next = this.ends_with_its_group()
            && next.clause.is_only_places()
            && fragments[at + 2..]
                .iter()
                .find(|later| !later.clause.is_only_places())
                .is_some_and(|later| later.clause.ends_with_its_group());
        let is_led_to = this.is_only_places()
            && next.clause.ends_with_its_group()
            && next.clause.items.iter().take(2).any(Item::is_place);
        let goes_on = is_led_to
            || !leads_the_next
                && !this.is_a_reason
                && !next.clause.is_a_reason
                && (is_next_step || this.is_continued_by(&next.clause));
        if goes_on { join(&mut fragments, at) } else { at += 1 }
    }
    share_verbs(&mut fragments);
    share_objects(&mut fragments);
    fragments.into_iter().map(|fragment| fragment.clause).collect()
}

fn join(fragments: &mut Vec<Fragment>, at: usize) {
    let Fragment { joint, clause } = fragments.remove(at + 1);
    fragments[at].clause.items.extend(joint.into_iter().chain(clause.items));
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
            // «Гарпию оттуда отдаю» is one clause.
            What::Sense(Sense::Then | Sense::But) if self.is_bare_name() => false,
            // «…кроме разведки: она идёт на B5»
            What::Mark(Mark::Colon)
                if self.has_name()
                    && matches!(rest, [_, pronoun, verb, ..] if pronoun.is(Sense::Pronoun) && verb.act().is_some()) =>
            {
                true
            }
            // So is «На A7 пусть построят аванпост».
            What::Sense(Sense::But) if is_first && self.any(Item::is_place) && self.is_detail() => false,
            What::Mark(Mark::Colon) => {
                let heads_groups =
                    self.any(Item::is_rather_a_group) && !self.any(Item::is_place) && self.is_about_movement();
                self.is_preamble()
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
            && story.iter().all(is_idle)
            && story.iter().filter(|item| item.what == What::Unknown || item.is_name()).count() > 1
    }

    /// «Ковену нужно свежее мясо: нанимаю в него…»
    fn is_story_before(&self, after: &[Item]) -> bool {
        let is_figures = |item: &Item| item.is_place() || item.is_slot() || matches!(item.what, What::Number(_));
        self.unknown().count() > 1
            && !self.has_verb()
            && !self.any(is_figures)
            && after.iter().take(2).any(|item| item.act().is_some())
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
        match self.items.last() {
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
            Some(_) => self.ends_before(rest),
            None => false,
        }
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
                Sense::Act(_)
                    | Sense::Sum(_)
                    | Sense::Total
                    | Sense::If
                    | Sense::Doubt
                    | Sense::Later
                    | Sense::Defeat
                    | Sense::All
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
            && !self.has_slot()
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

    fn names_a_price(&self) -> bool {
        !self.is_of_sums()
            && (self.says_a_price() || self.any(|item| item.what == What::Keyword(Keyword::Figure(Figure::Points))))
    }

    fn is_only_places(&self) -> bool {
        self.any(Item::is_place) && self.is_detail() && !self.has_name()
    }

    fn ends_with_its_group(&self) -> bool {
        self.any(Item::is_place) && self.items.last().is_some_and(Item::is_rather_a_group) && !self.has_building()
    }

    fn begins_with_a_name(&self) -> bool {
        self.items.iter().find(|item| !item.is(Sense::Filler)).is_some_and(Item::is_name)
    }

    fn has_verb(&self) -> bool {
        self.acts().next().is_some()
    }

    /// Whether `next` goes on with what this one says.
    fn is_continued_by(&self, next: &Self) -> bool {
        // «На B1 и A2 ставлю по аванпосту»
        let lists_sites = self.is_detail()
            && self.any(Item::is_place)
            && !self.has_name()
            && next.has_building()
            && next.items.iter().take(2).any(Item::is_place);
        // «Восполнить всех, кроме Парней»
        let excepts = next.items[0].is(Sense::Not) && !next.has_verb() && next.has_name() && !next.any(Item::is_place);
        if lists_sites || excepts || self.is_completed_by(next) {
            return true;
        } else if self.has_slot() && self.has_number() {
            return self.is_described_by(next);
        }
        let is_denied_again = next.has(Sense::Not) && next.any(Item::is_place) && self.has(Sense::Not);
        next.is_detail() && !is_denied_again || self.marches_on(next) || self.is_named_by(next)
    }

    /// For a unit, what its order lacks: the price, the count or the verb.
    fn is_completed_by(&self, next: &Self) -> bool {
        let is_priced = |clause: &Self| clause.any(Item::is_a_price);
        let has_weak_verbs = self.acts().all(|act| act.weight() < 2 || act == Act::Equip);
        let is_bare = !next.has_name() && !next.has_slot() && !next.has_building() && !next.any(Item::is_place);
        let is_bought = self.has_verb()
            || self.any(|item| {
                item.is_unit() && self.is_dative(item) || item.is_mark(Mark::Colon) || item.is_mark(Mark::Dash)
            });
        // «Химере отвал и стаббер за 20», «Химере отвал, стаббер, всего 20»
        let lists_wargear = self.unknown().count() > 0
            && !is_priced(self)
            && has_weak_verbs
            && is_priced(next)
            && !next.has_verb()
            && (next.follows_and()
                || next.has(Sense::Total) && next.unknown().count() == 0
                || is_bought && next.names_a_price());
        let lists_more = is_bought
            && has_weak_verbs
            && self.unknown().count() > 0
            && !is_priced(self)
            && !is_priced(next)
            && !next.has_verb();
        // «Штурмовики, +4 модели»
        let adds =
            next.items[0].is_mark(Mark::Plus) && !is_priced(self) && !next.has_verb() && next.unknown().count() == 0;
        // «2 ноба в отряд нобов, взамен убитых»
        let is_its_verb = has_weak_verbs
            && self.has_number()
            && next.does(Act::Replenish)
            && next.items.iter().all(|item| {
                item.bracketed
                    || item.act().is_some()
                    || matches!(item.what, What::Sense(Sense::Filler) | What::Mark(_))
            });
        self.any(Item::is_unit) && !self.has_slot() && is_bare && (lists_wargear || lists_more || adds || is_its_verb)
    }

    /// For a new unit, more of its description.
    fn is_described_by(&self, next: &Self) -> bool {
        let is_foreign = |item: &Item| {
            item.is_name() || item.is_building() || item.is_place() || matches!(item.what, What::Sense(Sense::Sum(_)))
        };
        let has_price = self.any(Item::is_a_units_price)
            && self.items.iter().filter(|item| matches!(item.what, What::Number(_))).count()
                > usize::from(self.any(|item| matches!(item.what, What::Keyword(Keyword::Figure(Figure::Models)))));
        let is_wargear = next.acts().all(|act| act == Act::Hero)
            && !next.any(is_foreign)
            && !next.has(Sense::Later)
            && !next.has(Sense::If)
            && (!has_price || !next.has(Sense::Total) && !next.any(Item::is_a_units_price));
        let buys_them = next.has(Sense::Pronoun)
            && next.unknown().count() == 0
            && !next.has_number()
            && !next.any(Item::is_place)
            && next.acts().all(|act| act.weight() < 2 || act == Act::Recruit);
        match next.has_slot() {
            // «Тяжёлые дестроеры х3, Heavy Support» has a slot's word in its name.
            true => !has_price && next.is_detail(),
            false => next.is_detail() || buys_them || is_wargear,
        }
    }

    fn marches_on(&self, next: &Self) -> bool {
        let has_group = next.any(Item::is_rather_a_group);
        let has_subject = has_group
            || next.items.iter().take_while(|item| item.act().is_none()).any(|item| item.what == What::Unknown);
        let goes_on = next.has_verb()
            && !has_subject
            && next.is_about_movement()
            && !self.has(Sense::Not)
            && !next.has(Sense::Later)
            && (next.any(Item::is_place) || !next.has(Sense::Not));
        // Were it refused by itself, the group would go by another route than the one that was meant.
        let adds_to_the_route = !has_group
            && next.has(Sense::Link(Link::Via))
            && next.any(Item::is_place)
            && !next.acts().any(Act::is_retreat);
        // «Нападаю Ордой на эльдар, которые стоят на B3»
        let says_where_they_are = self.does(Act::Attack)
            && !self.any(Item::is_place)
            && next.items[0].is(Sense::Pronoun)
            && next.any(Item::is_place)
            && !next.has_name()
            && next.acts().all(|act| act == Act::Hold);
        self.is_about_movement() && !next.has(Sense::Defeat) && (says_where_they_are || goes_on || adds_to_the_route)
    }

    /// «Кавалеристы, 10 всадников, фаст, 110», or «Создаю патруль, "Псы"»
    fn is_named_by(&self, next: &Self) -> bool {
        let is_a_new_name = self.has_verb()
            && self.acts().all(|act| matches!(act, Act::Recruit | Act::Buy))
            && !self.any(|item| item.is_slot() || item.is_place() || item.is_a_units_price());
        let is_counted = next.has_number() && next.items[0].what != What::Unknown && !next.items[0].is_name();
        let is_quoted = !next.has_number() && next.any(|item| item.what == What::Unknown && self.is_quoted(item));
        let is_its_name = !self.any(|item| item.what == What::Unknown || item.is_name())
            && !next.has_slot()
            && !next.any(Item::is_place)
            && self.text.is_capitalised(next.words().start);
        !next.has_verb() && (is_a_new_name && is_counted || self.does(Act::Form) && (is_quoted || is_its_name))
    }
}

/// A run of bare names goes with the verb after it if "and" joins it to a name there, or else with the one before.
fn share_verbs(fragments: &mut Vec<Fragment>) {
    let mut at = 0;
    while at < fragments.len() {
        let length = fragments[at..].iter().take_while(|fragment| fragment.clause.is_bare_name()).count();
        let is_and = |fragment: &Fragment| fragment.follows(Sense::And);
        let has_verb = |fragment: &&Fragment| {
            !fragment.clause.is_a_reason
                && (fragment.clause.has_verb()
                    || fragment.clause.says(Cue::Thither)
                    || fragment.clause.any(Item::is_group)
                    || fragment.clause.any(Item::is_place))
        };
        let previous = at.checked_sub(1).map(|at| &fragments[at]).filter(has_verb);
        let next = fragments
            .get(at + length)
            .filter(|next| {
                next.clause.begins_with_a_name() || length > 1 && previous.is_none() && !next.clause.has_name()
            })
            .filter(has_verb);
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

/// «Героем и лидером Орды назначаю Гайку», «восполняю и чиню всё»
fn share_objects(fragments: &mut [Fragment]) {
    let takes_a_unit = |clause: &Clause| {
        clause.acts().any(|act| matches!(act, Act::Hero | Act::Leader | Act::Replenish | Act::Repair))
    };
    let is_an_object = |item: &Item| item.is_rather_a_unit() || item.is(Sense::All);
    for at in 1..fragments.len() {
        let (this, next) = (&fragments[at - 1].clause, &fragments[at]);
        let lacks_one = !this.any(|item| {
            is_an_object(item) || matches!(item.what, What::Unknown | What::Keyword(_)) || item.is(Sense::Pronoun)
        }) && !this.says(Cue::Losses);
        if next.follows(Sense::And)
            && takes_a_unit(this)
            && takes_a_unit(&next.clause)
            && lacks_one
            && !(this.has_name() && (this.does(Act::Replenish) || this.does(Act::Repair)))
            && !fragments[..at - 1]
                .last()
                .is_some_and(|before| before.clause.any(Item::is_unit) && !before.clause.has_verb())
        {
            let objects: Vec<Item> = next.clause.items.iter().filter(|item| is_an_object(item)).cloned().collect();
            fragments[at - 1].clause.items.extend(objects);
        }
    }
}
