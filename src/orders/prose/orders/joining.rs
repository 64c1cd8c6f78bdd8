//! Joins the fragments of a sentence that give one order.

use super::clauses::Clause;
use super::items::{Act, Item, Link, Sense, What};
use crate::orders::prose::cues::Cue;
use crate::orders::prose::scan::Mark;
use crate::orders::prose::sketch::Keyword;
use crate::orders::words::Figure;

pub struct Fragment<'a> {
    /// What parted it from the one before.
    pub joint: Option<Item>,
    pub clause: Clause<'a>,
}

impl Fragment<'_> {
    pub fn follows(&self, sense: Sense) -> bool {
        self.joint.as_ref().is_some_and(|joint| joint.is(sense))
    }
}

pub fn join(mut fragments: Vec<Fragment>) -> Vec<Clause> {
    hand_on_sites(&mut fragments);
    let mut at = 0;
    while at + 1 < fragments.len() {
        if goes_on(&fragments[at].clause, &fragments[at + 1], &fragments[at + 2..]) {
            join_next(&mut fragments, at)
        } else {
            at += 1
        }
    }
    share_verbs(&mut fragments);
    share_objects(&mut fragments);
    fragments.into_iter().map(|fragment| fragment.clause).collect()
}

/// In «На старом месте, C6, ставлю аванпост» all before the building says only where.
fn hand_on_sites(fragments: &mut Vec<Fragment>) {
    let is_a_setting = |fragment: &&Fragment| {
        let is_idle = |item: &Item| match item.what {
            What::Sense(sense) => {
                matches!(
                    sense,
                    Sense::Filler | Sense::There | Sense::Link(_) | Sense::Act(Act::Hold | Act::Build | Act::Grow)
                )
            }
            _ => item.is_place() || matches!(item.what, What::Unknown | What::Upgrade(..)) || item.is_rather_a_unit(),
        };
        fragment.clause.items.iter().all(is_idle)
    };
    let length = fragments.iter().take_while(is_a_setting).count();
    let (setting, rest) = fragments.split_at_mut(length);
    let sites = setting.iter().flat_map(|fragment| &fragment.clause.items).filter(|item| item.is_place());
    if let ([site], Some(Fragment { joint: Some(joint), clause })) = (&sites.collect::<Vec<_>>()[..], rest.first_mut())
        && joint.is_mark(Mark::Comma)
        && clause.has_building()
        && !clause.any(Item::is_place)
    {
        clause.items.insert(0, (*site).clone());
        fragments.drain(..length);
    }
}

fn join_next(fragments: &mut Vec<Fragment>, at: usize) {
    let Fragment { joint, clause } = fragments.remove(at + 1);
    fragments[at].clause.items.extend(joint.into_iter().chain(clause.items));
}

fn goes_on(this: &Clause, fragment: &Fragment, later: &[Fragment]) -> bool {
    let next = &fragment.clause;
    // In «C2 фалангой, C4 и B4 Жатвой» each route stands before its group.
    let leads_to_a_group = || {
        later
            .iter()
            .find(|later| !later.clause.is_only_places())
            .is_some_and(|later| later.clause.ends_with_its_group())
    };
    let is_next_step = (fragment.follows(Sense::Then) || fragment.follows(Sense::Because))
        && this.is_about_movement()
        && next.is_about_movement()
        && !next.has_name()
        && !next.has(Sense::Later)
        && (next.any(Item::is_place) || !next.has(Sense::Not));
    match () {
        () if this.is_a_reason || next.is_a_reason || next.has(Sense::Later) && next.says(Cue::TheRest) => false,
        () if next.is_cue(&next.items[0], Cue::Better) && !this.has_name() && !this.has_verb() => false,
        // «Присоединяю Бритв к Кабалу, и всей толпой на F4»
        () if this.does(Act::Merge) && fragment.follows(Sense::And) && next.is_only_places() => false,
        () if this.is_only_places() && next.ends_with_its_group() => next.items.iter().take(2).any(Item::is_place),
        () if this.ends_with_its_group() && next.is_only_places() && leads_to_a_group() => false,
        () => is_next_step || this.is_continued_by(next),
    }
}

impl Clause<'_> {
    /// More places or figures for the clause before it, with no verb or subject of its own.
    pub(super) fn is_detail(&self) -> bool {
        let is_detail = |(at, item): (usize, &Item)| match item.what {
            _ if item.bracketed => true,
            What::Name(_)
                if self.has(Sense::Called)
                    && item.is_part_of_a_name()
                    && (at.saturating_sub(1)..=at).any(|at| self.text.is_capitalised(self.items[at].words.start)) =>
            {
                true
            }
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
        let is_a_remark = self.has(Sense::Group)
            && !self.has(Sense::Called)
            && !self.has_name()
            && !self.has_slot()
            && !self.any(Item::is_place);
        !is_a_remark
            && self.items.iter().enumerate().all(is_detail)
            && !self.items.first().is_some_and(|first| first.is_mark(Mark::Plus))
    }

    /// One of several that share a verb, as in «чиню Химеру и Вендетту».
    pub(super) fn is_bare_name(&self) -> bool {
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
        // «…, штурмам мельту 10 очков»
        let buys_wargear = self.items.windows(2).any(|pair| pair.iter().all(Item::is_name) && self.is_dative(&pair[0]))
            && self.any(Item::is_a_price);
        self.any(|item| matches!(item.what, What::Name(_) | What::Sense(Sense::Kind(_))))
            && self.items.iter().all(is_bare)
            && !buys_wargear
            && !self.has_slot()
            && !(0..self.items.len()).any(|at| self.items[at].is_group() && self.link_to(at) == Some(Link::To))
            && !self.any(|item| item.is_mark(Mark::Plus))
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

    pub(super) fn has_verb(&self) -> bool {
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
        // "Bring the Warriors and the Gaunts back to full strength"
        let awaits_its_verb = self.does(Act::Add)
            && self.any(Item::is_unit)
            && !self.has_number()
            && self.unknown().count() == 0
            && next.follows_and()
            && next.begins_with_a_name()
            && next.does(Act::Replenish);
        // «Туда же, во Вторую банду, нанимаю…»
        let leads_to_a_recruit = self.is_detail()
            && self.any(Item::is_rather_a_group)
            && !self.any(Item::is_place)
            && matches!(next.items[0].act(), Some(Act::Recruit | Act::Buy | Act::Take | Act::Add));
        // «Перевести Василиск и огринов в Первый батальон»
        let awaits_its_group = (self.does(Act::Transfer) || self.does(Act::Move))
            && self.any(Item::is_rather_a_unit)
            && !self.any(|item| item.is_rather_a_group() || item.is_place() || item.what == What::Unknown)
            && !self.says(Cue::Thither)
            && next.follows_and()
            && next.begins_with_a_name()
            && next.any(Item::is_rather_a_unit)
            && next.any(Item::is_rather_a_group)
            && !next.has_verb();
        if lists_sites
            || awaits_its_group
            || excepts
            || awaits_its_verb
            || leads_to_a_recruit
            || self.is_completed_by(next)
        {
            return true;
        } else if self.has_slot() && (self.has_number() || next.has_number() && !self.any(Item::is_place)) {
            return self.is_described_by(next);
        }
        let is_denied_again = next.has(Sense::Not) && next.any(Item::is_place) && self.has(Sense::Not);
        // «…, на остальное денег нет»
        let denies_another_thing = next.items.last().is_some_and(|last| last.is(Sense::Not))
            && !next.any(Item::is_place)
            && !next.is_only_a_denial()
            && next.has(Sense::Filler);
        next.is_detail() && !is_denied_again && !denies_another_thing || self.marches_on(next) || self.is_named_by(next)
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
        // «Берсеркам пополнение, трое новых психов»
        let is_its_count = self.does(Act::Replenish)
            && !self.has_number()
            && !next.has_verb()
            && !next.is_of_sums()
            && next.unknown().count() <= 1
            && next.items[0].is_number()
            && (next.says(Cue::New) || next.items.len() == 2 && !next.items[0].is_a_units_price());
        // «2 ноба в отряд нобов, взамен убитых»
        let is_its_verb = has_weak_verbs
            && self.has_number()
            && next.does(Act::Replenish)
            && next.items.iter().all(|item| {
                item.bracketed
                    || item.act().is_some()
                    || matches!(item.what, What::Sense(Sense::Filler) | What::Mark(_))
            });
        self.any(Item::is_unit)
            && !self.has_slot()
            && is_bare
            && (lists_wargear || lists_more || adds || is_its_verb || is_its_count)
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
            && next
                .items
                .iter()
                .find(|item| !item.is(Sense::Filler))
                .is_some_and(|first| self.text.is_capitalised(first.words.start));
        // "…, the Ghost March"
        let has_verb = next.any(|item| item.act().is_some() && !self.text.is_capitalised(item.words.start));
        !has_verb && (is_a_new_name && is_counted || self.does(Act::Form) && (is_quoted || is_its_name))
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
            (1.., true, _) => (0..length).for_each(|_| join_next(fragments, at)),
            (1.., false, Some(_)) => {
                (0..length).for_each(|_| join_next(fragments, at - 1));
                continue;
            }
            _ => {}
        }
        at += 1;
    }
}

/// «Героем и лидером Орды назначаю Гайку», «восполняю и чиню всё»
fn share_objects(fragments: &mut [Fragment]) {
    let appoints = |clause: &Clause| clause.does(Act::Hero) || clause.does(Act::Leader);
    let mends = |clause: &Clause| clause.does(Act::Replenish) || clause.does(Act::Repair);
    let is_an_object = |item: &Item| item.is_rather_a_unit() || item.is(Sense::All);
    let may_be_one = |item: &Item| {
        is_an_object(item) || matches!(item.what, What::Unknown | What::Keyword(_) | What::Sense(Sense::Pronoun))
    };
    for at in 1..fragments.len() {
        let (this, next) = (&fragments[at - 1].clause, &fragments[at]);
        let are_alike =
            appoints(this) && appoints(&next.clause) || mends(this) && mends(&next.clause) && !this.has_name();
        // In «Химера подбита, чиню и восполняю Парней» it has been named before.
        let is_named_before = fragments[..at - 1]
            .last()
            .is_some_and(|before| before.clause.any(Item::is_unit) && !before.clause.has_verb());
        if next.follows(Sense::And) && are_alike && !this.any(may_be_one) && !this.says(Cue::Losses) && !is_named_before
        {
            let objects: Vec<Item> = next.clause.items.iter().filter(|item| is_an_object(item)).cloned().collect();
            fragments[at - 1].clause.items.extend(objects);
        }
    }
}
