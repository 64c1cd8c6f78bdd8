//! Gives a word the sense that its neighbours call for, before any order is read.

use super::Reader;
use super::clauses::Clause;
use super::items::{Act, Item, Link, Sense, What};
use crate::orders::prose::cues::Cue;
use crate::orders::prose::endings;
use crate::orders::prose::scan::{Mark, Text};
use crate::orders::prose::sketch::Keyword;
use crate::orders::words::Figure;

const FILLER: What = What::Sense(Sense::Filler);

fn is_cue(text: &Text, item: &Item, cue: Cue) -> bool {
    !item.is_name() && cue.begins(&text.words[item.words.clone()])
}

fn does(items: &[Item], is: impl Fn(Act) -> bool) -> bool {
    items.iter().filter_map(Item::act).any(is)
}

/// For a sentence that is not yet cut into clauses.
pub fn sentence(whole: &mut Clause) {
    let (text, has_slot) = (whole.text, whole.has_slot());
    if whole.items.iter().all(|item| item.bracketed || item.is_mark(Mark::Stop))
        && whole.any(|item| item.act().is_some())
    {
        open(&mut whole.items);
    }
    let is_a_new_name = |item: &Item| item.is(Sense::Called) || item.what == What::Unknown && whole.is_quoted(item);
    let gives_a_name = whole.any(is_a_new_name) && !has_slot;
    for aside in whole.items.chunk_by_mut(|one, other| one.bracketed && other.bracketed).filter(|aside| aside.len() > 2)
    {
        open_or_mute(aside);
    }
    if whole.any(|item| item.is_place() && !item.bracketed) {
        whole.items.chunk_by_mut(|one, other| one.bracketed && other.bracketed).for_each(pass_over_a_remark);
    }
    for stretch in whole.items.split_mut(Item::is_joint) {
        let land = if stretch.iter().any(Item::is_place) { FILLER } else { What::Unknown };
        stretch.iter_mut().filter(|item| item.is(Sense::Land)).for_each(|item| item.what = land.clone());
        pass_over_a_working(text, stretch);
        state_a_price(text, stretch);
        settle_the_past(text, stretch);
        pass_over_likenesses(text, stretch);
        settle_until(text, stretch);
        pass_over_other_strikes(text, stretch);
        take_command(text, stretch);
        pass_over_the_replaced(text, stretch);
        announce_a_group(text, stretch, gives_a_name);
        pass_over_a_site(stretch);
        // "Squad Lucia +4 sisters" raises no unit, whatever the rest of its sentence does.
        if !has_slot || matches!(stretch, [unit, plus, ..] if unit.is_rather_a_unit() && plus.is_mark(Mark::Plus)) {
            count_men(text, stretch);
        }
    }
    // "…, which then marches"
    for at in 1..whole.items.len() {
        if whole.items[at].is(Sense::Then)
            && whole.items[at - 1].is(Sense::Pronoun)
            && (at == 1 || whole.items[at - 2].is_joint())
        {
            whole.items[at].what = FILLER;
        }
    }
}

fn open(aside: &mut [Item]) {
    for item in aside {
        item.bracketed = false;
        if item.is_mark(Mark::Open) || item.is_mark(Mark::Close) {
            item.what = What::Mark(Mark::Comma);
        }
    }
}

/// Brackets that hold a way of retreat are a clause. Those that hold no order, and do not open with a condition or a
/// denial, put none on the order outside them.
fn open_or_mute(aside: &mut [Item]) {
    let has_place = aside.iter().any(Item::is_place);
    let retreats = does(aside, Act::is_retreat);
    if has_place && (retreats || aside.iter().any(|item| item.is(Sense::Defeat))) {
        return open(aside);
    }
    let is_a_hedge = |item: &Item| {
        matches!(item.what, What::Sense(Sense::If | Sense::Or | Sense::Doubt | Sense::Later | Sense::Not))
    };
    let opening =
        aside.iter().find(|item| !matches!(item.what, What::Mark(_) | What::Sense(Sense::But | Sense::Filler)));
    if !has_place && !opening.is_some_and(is_a_hedge) {
        aside.iter_mut().filter(|item| is_a_hedge(item)).for_each(|item| item.what = What::Unknown);
    }
}

/// «Командование принимает комиссар» names a leader, where «командование, 100» names a slot.
fn take_command(text: &Text, stretch: &mut [Item]) {
    if stretch.iter().any(Item::is_unit)
        && !stretch.iter().any(Item::is_a_units_price)
        && !does(stretch, |act| matches!(act, Act::Recruit | Act::Buy))
        && stretch
            .iter()
            .any(|item| is_cue(text, item, Cue::Command) && !item.bracketed && item.act() != Some(Act::Hero))
    {
        for item in stretch {
            if is_cue(text, item, Cue::Command) {
                item.what = What::Sense(Sense::Act(Act::Leader));
            } else if matches!(item.act(), Some(Act::Transfer | Act::Move)) {
                item.what = FILLER;
            }
        }
    }
}

/// In «героем вместо погибшего полковника будет комиссар», nothing is denied.
fn pass_over_the_replaced(text: &Text, stretch: &mut [Item]) {
    let appoints = does(stretch, |act| matches!(act, Act::Hero | Act::Leader | Act::Recruit | Act::Buy))
        || stretch.iter().any(Item::is_slot);
    let at = stretch.iter().position(|item| Cue::Instead.begins(&text.words[item.words.start..]));
    let Some(at) =
        at.filter(|&at| appoints && !stretch[at].is(Sense::Filler) && !stretch.iter().any(Item::is_building))
    else {
        return;
    };
    let is_an_epithet =
        |item: &&Item| item.is(Sense::Filler) || item.is(Sense::Pronoun) || is_cue(text, item, Cue::Fallen);
    let name = at + 1 + stretch[at + 1..].iter().take_while(is_an_epithet).count();
    let is_more_of_it = |item: &&Item| item.what == What::Unknown && text.is_capitalised(item.words.start);
    let length = match stretch.get(name).map(|item| &item.what) {
        // «Докупаю взамен убитых двух нобов» replaces models.
        Some(What::Name(_)) if stretch[name].is_rather_a_group() => 0,
        Some(What::Name(_))
            if stretch.iter().filter(|item| item.is_name()).count() > 1 || stretch.iter().any(Item::is_slot) =>
        {
            1
        }
        Some(What::Unknown) => 1 + stretch[name + 1..].iter().take_while(is_more_of_it).count(),
        _ if stretch[at].is(Sense::Not) => 0,
        _ => return,
    };
    stretch[at..name + length].iter_mut().for_each(|item| item.what = FILLER);
}

/// «Новая рейдерская группировка "Ветер"» and «вылупляется патруль, назову Гнездо» form one, whatever the verb.
fn announce_a_group(text: &Text, stretch: &mut [Item], is_named: bool) {
    let Some(kind) = stretch.iter().position(|item| matches!(item.what, What::Sense(Sense::Kind(_)))) else { return };
    let is_new = |&at: &usize| is_cue(text, &stretch[at], Cue::New);
    let makes = |&at: &usize| {
        is_named
            && (matches!(stretch[at].act(), Some(Act::Recruit | Act::Build | Act::Buy | Act::Grow))
                || is_cue(text, &stretch[at], Cue::Makes))
    };
    // «Делаю скрытую группировку Шуршуны»
    let is_a_new_name = |name: &Item| name.what == What::Unknown && text.is_capitalised(name.words.start);
    let has_a_new_name =
        matches!(&stretch[kind + 1..], [group, name, ..] if group.is(Sense::Group) && is_a_new_name(name));
    let is_any_verb =
        |&at: &usize| has_a_new_name && at + 1 == kind && !stretch[at].is_name() && !stretch.iter().any(Item::is_slot);
    let Some(verb) = (kind.saturating_sub(2)..kind).find(|at| is_new(at) || makes(at) || is_any_verb(at)) else {
        return;
    };
    let is_joined = stretch[verb.saturating_sub(1)..kind]
        .iter()
        .any(|item| matches!(item.what, What::Sense(Sense::Link(Link::To | Link::For))));
    if !is_joined
        && !does(&stretch[kind..], Act::is_movement)
        && !does(stretch, |act| matches!(act, Act::Form | Act::Leader))
    {
        stretch[verb].what = What::Sense(Sense::Act(Act::Form));
    }
}

/// «Чиню подбитую в прошлом бою Химеру» is an order, and «в прошлом ходу чинил Химеру» is not.
fn settle_the_past(text: &Text, stretch: &mut [Item]) {
    let is_past = |item: &Item| endings::is_past(&text.words[item.words.start].key);
    let is_present = does(stretch, |act| act != Act::Hero) && !stretch.iter().any(is_past);
    let is_an_epithet = stretch.first().is_some_and(|first| first.is(Sense::Filler))
        && !stretch.iter().any(|item| item.is_name() || item.is_place())
        && !does(stretch, |_| true);
    let sense = if is_present || is_an_epithet { FILLER } else { What::Sense(Sense::Later) };
    stretch.iter_mut().filter(|item| item.is(Sense::Past)).for_each(|item| item.what = sense.clone());
}

/// The place in «на B1 (с прицелом на C1)» is no part of the route.
fn pass_over_a_remark(aside: &mut [Item]) {
    let is_a_word = |item: &Item| matches!(item.what, What::Unknown | What::Upgrade(_, None));
    let before_the_place = aside.iter().take_while(|item| !item.is_place());
    if aside[0].bracketed
        && aside.iter().any(Item::is_place)
        && before_the_place.clone().any(is_a_word)
        && !before_the_place.clone().any(|item| item.is(Sense::Link(Link::Via)))
    {
        aside.iter_mut().filter(|item| item.is_place() || is_a_word(item)).for_each(|item| item.what = What::Unknown);
    }
}

/// Neither «базу пока не строю» nor «…, пока не перестрелял своих» puts a condition on the rest of its sentence.
fn settle_until(text: &Text, stretch: &mut [Item]) {
    for (at, item) in stretch.iter_mut().enumerate() {
        let is_of_the_author = text.words.get(item.words.end).is_some_and(|verb| endings::is_first_person(&verb.key));
        if is_cue(text, item, Cue::Until) && (at > 0 || is_of_the_author) {
            item.what = What::Sense(Sense::Not);
        } else if is_cue(text, item, Cue::Until)
            && text.words.get(item.words.end).is_some_and(|verb| endings::is_past(&verb.key))
        {
            item.what = What::Sense(Sense::Because);
        }
    }
}

/// «После рейда», «из рейда» and «без диверсии» order none.
fn pass_over_other_strikes(text: &Text, stretch: &mut [Item]) {
    for at in 1..stretch.len() {
        let before = &stretch[at - 1];
        let is_another = before.is(Sense::Link(Link::From))
            || is_cue(text, before, Cue::After)
            || is_cue(text, before, Cue::Without);
        if is_another && matches!(stretch[at].act(), Some(Act::Raid | Act::Sabotage | Act::Attack)) {
            (stretch[at - 1].what, stretch[at].what) = (FILLER, FILLER);
        }
    }
}

/// «Силовой кулак» is not the group Бронекулак.
fn pass_over_likenesses(text: &Text, stretch: &mut [Item]) {
    for at in 1..stretch.len() {
        let is_qualified = stretch[at - 1].what == What::Unknown
            && endings::is_adjective(&text.words[stretch[at - 1].words.start].key);
        if is_qualified
            && matches!(&stretch[at].what, What::Name(mention) if mention.is_loose())
            && stretch[at].is_rather_a_group()
        {
            stretch[at].what = What::Unknown;
        }
    }
}

/// Of «2х25=50», the count and the result say all.
fn pass_over_a_working(text: &Text, stretch: &mut [Item]) {
    for at in 1..stretch.len() {
        if let [count, sign, price, equals, ..] = &mut stretch[at - 1..]
            && matches!((&count.what, &price.what), (What::Number(_), What::Number(_)))
            && text.words[sign.words.start].is_a_times_sign()
            && equals.is_mark(Mark::Equals)
        {
            (sign.what, price.what) = (FILLER, FILLER);
        }
    }
}

/// «…, выходит 145» is no march.
fn state_a_price(text: &Text, stretch: &mut [Item]) {
    for at in 0..stretch.len() {
        let is_priced = stretch[at + 1..].iter().take(2).any(Item::is_a_units_price);
        if is_priced && is_cue(text, &stretch[at], Cue::ComesTo) && !stretch.iter().any(Item::is_place) {
            stretch[at].what = FILLER;
        }
    }
}

/// «…идёт портить стройку на A5» builds nothing.
fn pass_over_a_site(stretch: &mut [Item]) {
    if does(stretch, Act::is_movement) && !stretch.iter().any(Item::is_building) {
        stretch.iter_mut().filter(|item| item.act() == Some(Act::Build)).for_each(|item| item.what = What::Unknown);
    }
}

/// «+12 парней» counts models, when another word names the unit.
fn count_men(text: &Text, stretch: &mut [Item]) {
    for at in 1..stretch.len() {
        let is_spare = stretch[at].what == What::Unknown
            || stretch[at].is_part_of_a_name()
                && stretch.iter().any(|other| {
                    other.is_unit() && other.words != stretch[at].words && !Cue::Men.is(&text.words[other.words.start])
                });
        let is_counted = matches!(stretch[at - 1].what, What::Number(_)) && stretch[at].words.len() == 1;
        if is_counted && is_spare && Cue::Men.is(&text.words[stretch[at].words.start]) {
            stretch[at].what = What::Keyword(Keyword::Figure(Figure::Models));
        }
    }
}

/// For one clause of a sentence.
pub fn clause(clause: &mut Clause) {
    let meanings: Vec<Option<What>> = (0..clause.items.len())
        .map(|at| match clause.items[at].act() {
            Some(act) => clause.meaning_of_a_verb(at, act),
            None => clause.meaning_of_a_word(at),
        })
        .collect();
    for (item, meaning) in clause.items.iter_mut().zip(meanings) {
        item.what = meaning.unwrap_or_else(|| item.what.clone());
    }
}

impl Clause<'_> {
    /// None if it keeps its own.
    fn meaning_of_a_verb(&self, at: usize, act: Act) -> Option<What> {
        let verb = |act| What::Sense(Sense::Act(act));
        let is = |cue| self.is_cue(&self.items[at], cue);
        let names_a_group =
            || self.any(|item| item.is_rather_a_group() && item.mention().is_some_and(|name| name.length > 0));
        let goes_nowhere = || !self.any(|item| item.is_place() || matches!(item.what, What::Sense(Sense::Link(_))));
        let prices_a_unit = || {
            self.any(Item::is_a_price)
                && self.any(Item::is_rather_a_unit)
                && !self.any(Item::is_place)
                && !self.has_slot()
        };
        Some(match act {
            // «Выращиваю Тервигона: штаб, 180»
            Act::Build | Act::Grow if self.is_recruit() && !self.has_building() => verb(Act::Recruit),
            // «Дредноут отдаю технодесантникам в ремонт»
            Act::Transfer if self.does(Act::Repair) && !self.any(Item::is_rather_a_group) => FILLER,
            Act::Grow if self.unknown().count() > 0 && self.any(Item::is_a_price) => verb(Act::Add),
            Act::Grow => verb(Act::Replenish),
            Act::Move | Act::Buy | Act::Add | Act::Take if self.makes_up_losses() => verb(Act::Replenish),
            // «Стаю поведёт Волчья гвардия»
            Act::Move if is(Cue::Leads) && names_a_group() && self.any(Item::is_rather_a_unit) && goes_nowhere() => {
                verb(Act::Leader)
            }
            // «Девастаторов взамен отправляю в Гарнизон»
            Act::Replenish
                if is(Cue::Instead)
                    && self.any(Item::is_rather_a_group)
                    && (self.acts().count() > 1 || !self.has_number()) =>
            {
                FILLER
            }
            // "…takes over as my hero"
            Act::Leader if self.does(Act::Hero) && !names_a_group() && !self.says(Cue::Leader) => FILLER,
            // «На месте Орды строю базу»
            Act::Hold
                if is(Cue::Onto) && self.does(Act::Build) && self.items.get(at + 1).is_some_and(Item::is_group) =>
            {
                FILLER
            }
            Act::Hold | Act::Disband | Act::Add | Act::Buy | Act::Replenish | Act::Repair if self.is_a_purpose(at) => {
                What::Unknown
            }
            // «Серпенту звёздные двигатели, 15»
            _ if act.is_movement() && act != Act::Hold && prices_a_unit() => What::Unknown,
            _ => return None,
        })
    }

    fn meaning_of_a_word(&self, at: usize) -> Option<What> {
        let is_next = |cue| {
            self.items[at + 1..]
                .iter()
                .find(|next| !next.is_mark(Mark::Comma))
                .is_some_and(|next| self.is_cue(next, cue))
        };
        match self.items[at].what {
            // «Стража навстречу на H2» says where it goes.
            What::Sense(Sense::Vague) if is_next(Cue::Onto) => Some(FILLER),
            What::Unknown | What::Keyword(_)
                if at > 0 && self.items[at - 1].is_group() && self.is_cue(&self.items[at], Cue::Flies) =>
            {
                Some(What::Sense(Sense::Act(Act::Move)))
            }
            What::Building(_) if self.is_a_landmark(at) => Some(FILLER),
            What::Number(..10) if is_next(Cue::Square) && self.any(Item::is_place) => Some(FILLER),
            What::Keyword(Keyword::Slot(_)) if self.is_wargear_with_a_slots_word() => Some(What::Unknown),
            _ => None,
        }
    }

    /// «…отходит на B1 зализывать раны», «…идёт за добавкой на C5»
    fn is_a_purpose(&self, at: usize) -> bool {
        let before = &self.items[..at];
        does(before, |act| act == Act::Move)
            && before.iter().any(Item::is_rather_a_group)
            && (before.iter().any(Item::is_place) || self.link_to(at) == Some(Link::For))
            && !self
                .any(|item| item.is_rather_a_unit() || item.is_number() || item.is(Sense::All) || item.is(Sense::And))
            && !self.items[at].bracketed
            && (self.any(Item::is_place) && self.link_to(at).is_some() || !self.items[at..].iter().any(Item::is_place))
    }

    /// «Рейд на аванпост в D3» builds nothing.
    fn is_a_landmark(&self, at: usize) -> bool {
        let is_a_march = self.acts().any(|act| act.is_movement() && act != Act::Hold)
            && !self.does(Act::Build)
            && (self.has_name() || !self.any(Item::is_a_units_price));
        let is_struck = does(&self.items[..at], |act| matches!(act, Act::Raid | Act::Sabotage | Act::Attack));
        is_a_march && (is_struck || self.link_to(at).is_some())
    }

    /// «Когтям вернуть 4 убитых», «добираю когтей до 12»
    fn makes_up_losses(&self) -> bool {
        let is_a_size =
            |at: usize| matches!(self.items[at].what, What::Number(_)) && self.link_to(at) == Some(Link::UpTo);
        self.any(Item::is_rather_a_unit)
            // In "a jump pack for 25", the only number is a price.
            && self.items.iter().filter(|item| item.is_number()).count() > usize::from(self.says_a_price())
            && !self.has_slot()
            && !self.has(Sense::Experience)
            && !self.any(Item::is_place)
            && self.unknown().all(|item| self.is_cue(item, Cue::Fallen))
            && (self.says(Cue::Fallen)
                || self.does(Act::Move) && !self.any(Item::is_rather_a_group)
                || (0..self.items.len()).any(is_a_size))
    }

    /// «Химере тяжёлый огнемёт за 20» raises no heavy unit.
    fn is_wargear_with_a_slots_word(&self) -> bool {
        let mut slots = (0..self.items.len()).filter(|&at| self.items[at].is_slot());
        let is_an_adjective = |at: usize| {
            self.items.get(at + 1).is_some_and(|next| next.what == What::Unknown || next.is_part_of_a_name())
        };
        let is_given_to = |at: usize| match &self.items[at].what {
            What::Name(mention) if self.items[at].is_rather_a_unit() && (at == 0 || !self.items[at - 1].is_slot()) => {
                !mention.uninflected || self.link_to(at).is_some() || mention.is_whole()
            }
            _ => false,
        };
        slots.all(is_an_adjective)
            && !self.any(Item::is_rather_a_group)
            && !self.does(Act::Recruit)
            && (0..self.items.len()).any(is_given_to)
    }
}

impl Reader<'_> {
    /// Settles the words that are both an upgrade and a verb.
    pub(super) fn settle_upgrades(&self, clause: &mut Clause) {
        let is_chosen = clause.does(Act::Upgrade) || clause.does(Act::Take) || self.section == Some(Act::Upgrade);
        let (has_unit, has_place) = (clause.any(Item::is_unit), clause.any(Item::is_place));
        let upgrades = clause.items.iter().filter(|item| matches!(item.what, What::Upgrade(..))).count();
        for item in &mut clause.items {
            match item.what {
                What::Upgrade(_, Some(sense @ Sense::Act(Act::Replenish))) if !is_chosen || upgrades > 1 => {
                    item.what = What::Sense(sense)
                }
                What::Upgrade(_, Some(sense)) if has_place || !(is_chosen || has_unit) => {
                    item.what = What::Sense(sense)
                }
                _ => {}
            }
        }
    }
}
