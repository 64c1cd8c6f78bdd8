//! Clauses about the units that an army has: replenishing, repair, wargear, heroes and leaders.

use super::clauses::Clause;
use super::figures::{Target, figures, is_wargear, wargear};
use super::items::{Act, Item, LEAST_PRICE, Link, Sense, What};
use super::{Reader, Reading};
use crate::orders::details::MAX_POINTS;
use crate::orders::mistake::Mistake;
use crate::orders::prose::cues::Cue;
use crate::orders::prose::endings;
use crate::orders::prose::scan::Mark;
use crate::orders::prose::sketch::Keyword;
use crate::orders::words::{Figure, Verb};
use crate::rules::name::Name;
use crate::rules::order::Order;
use crate::rules::unit::Unit;

/// With more words than this that mean nothing, a clause is story.
pub const STRAY_WORDS: usize = 2;
const WARGEAR_WORDS: usize = 8;

impl Reader<'_> {
    pub(super) fn army_unit(&self, name: &Name) -> Option<&Unit> {
        self.army?.units().find(|unit| unit.name == *name)
    }

    pub(super) fn order_units(&self, clause: &Clause, act: Option<Act>) -> Reading {
        let has_own_verb = clause.acts().next().is_some();
        let act = act.filter(|&act| has_own_verb || act == Act::Upgrade || !clause.gives_priced_wargear());
        let mut targets = self.targets(clause, act, has_own_verb)?;
        // In "Meks patch up the buggy" only the vehicle is repaired.
        let is_a_vehicle = |target: &Target| self.army_unit(&target.unit).is_some_and(Unit::is_vehicle);
        if act == Some(Act::Repair) && !clause.has(Sense::And) && targets.iter().any(is_a_vehicle) {
            targets.retain(is_a_vehicle);
        }
        let Some(verb) = self.verb_for(clause, act, &targets)? else {
            return self.without_a_verb(clause, act, &targets);
        };
        if targets.is_empty() {
            return self.without_a_unit(clause, act, verb, has_own_verb);
        }
        // "Patch up the tank, 1 biker back"
        let counts_a_squad = |target: &Target| {
            target.count.is_some() && self.army_unit(&target.unit).is_some_and(|unit| !unit.is_vehicle())
        };
        if verb == Verb::Repair && targets.iter().any(counts_a_squad) {
            return Err(Mistake::WrongForm { verb: Verb::Replenish });
        }
        // «По пять термагантам и горгульям»
        if let Some(count) = clause.count_for_each().filter(|_| verb == Verb::Replenish) {
            if let Some(but) = clause.items.iter().find(|item| item.is(Sense::But)) {
                return Err(Self::unclear(clause, but, verb));
            }
            targets.iter_mut().for_each(|target| target.count = Some(count));
        }
        let takes_text = matches!(verb, Verb::Equip | Verb::Unequip);
        let is_stray = |item: &&Item| match item.what {
            _ if item.bracketed || takes_text => false,
            // «Чиню Химеру на базе» says where.
            What::Place(_) | What::NoPlace | What::Building(_) => {
                !matches!(verb, Verb::Replenish | Verb::Repair) || !clause.says_where(item)
            }
            // «Нобов пополнением в Гонщики» may be a transfer.
            What::Name(_) if verb == Verb::Replenish && item.is_rather_a_group() && clause.says_where(item) => {
                targets.iter().any(|target| !item.is_unit() && !self.is_home_of(item, &target.unit))
            }
            What::Sense(Sense::Act(other)) => Some(other) != act && other.weight() > 2 && !other.mends_as(verb),
            _ => false,
        };
        let most_strays = match verb {
            _ if takes_text => WARGEAR_WORDS,
            Verb::Replenish | Verb::Repair | Verb::Hero if has_own_verb && !clause.has_a_stray_in_a_list() => {
                STRAY_WORDS + 2
            }
            _ => STRAY_WORDS,
        };
        let second = clause.items.iter().filter(|item| item.is_rather_a_unit() && !item.bracketed).nth(1);
        let is_for_one = matches!(verb, Verb::Equip | Verb::Unequip | Verb::Enlarge | Verb::Hero | Verb::Leader);
        let stray = clause.items.iter().find(is_stray).or(clause.unknown_by_the_verb().nth(most_strays));
        if let Some(stray) = stray.or(second.filter(|_| is_for_one && targets.len() > 1)) {
            return Err(Self::unclear(clause, stray, verb));
        }
        targets.into_iter().map(|target| self.order_unit(clause, target, act, verb)).collect()
    }

    /// The order that the verb, the figures and the other words come to. None if they come to none.
    fn verb_for(&self, clause: &Clause, act: Option<Act>, targets: &[Target]) -> Result<Option<Verb>, Mistake> {
        let has_own_verb = clause.acts().next().is_some();
        let has_price = targets.iter().any(|target| target.price.is_some());
        let has_count = targets.iter().any(|target| target.count.is_some());
        let is_plain = clause.unknown().count() == 0;
        let adds = clause.any(|item| item.is_mark(Mark::Plus) && !item.bracketed);
        let counts_models = clause.any(|item| item.what == What::Keyword(Keyword::Figure(Figure::Models)));
        let names_wargear = clause.names_wargear();
        Ok(Some(match act {
            Some(Act::Unequip) => Verb::Unequip,
            Some(Act::Enlarge) => Verb::Enlarge,
            Some(Act::Equip) if has_own_verb || has_price => Verb::Equip,
            Some(Act::Repair) if has_own_verb || !names_wargear => Verb::Repair,
            // It buys something, whatever its verb.
            Some(Act::Replenish | Act::Restore) if has_own_verb && !is_plain && has_price && !has_count => {
                return Err(Mistake::WrongForm { verb: Verb::Equip });
            }
            Some(Act::Replenish | Act::Restore) if has_own_verb || !names_wargear => Verb::Replenish,
            Some(Act::Disband) => Verb::Disband,
            Some(Act::Hero) => Verb::Hero,
            // "A knife for the team leader, 5 pts"
            Some(Act::Leader) if has_price && !is_plain => return Err(Mistake::WrongForm { verb: Verb::Equip }),
            // «Пусть теперь стаю ведут руны»
            Some(Act::Leader)
                if clause.says(Cue::Leads)
                    && clause.any(|item| {
                        item.is_rather_a_unit()
                            && item.mention().is_some_and(|name| !name.is_whole() && !name.uninflected)
                            && !clause.text.is_capitalised(item.words.start)
                    }) =>
            {
                return Err(Mistake::WrongForm { verb: Verb::Leader });
            }
            // «Теперь главный Шуруп» may be said of the hero.
            Some(Act::Leader)
                if clause.any(Item::is_group)
                    || clause.has(Sense::Group)
                    || self.last.group.is_some() && is_plain
                    || Cue::Leader.is_in(&clause.text.words[clause.words()]) =>
            {
                Verb::Leader
            }
            Some(Act::Leader) if !targets.is_empty() && is_plain => {
                return Err(Mistake::WrongForm { verb: Verb::Leader });
            }
            None if clause.adds_several_unknown() && !targets.is_empty() => {
                return Err(Mistake::WrongForm { verb: Verb::Replenish });
            }
            // It may be models that are bought, in words that are not known.
            None if counts_models && has_count && has_price && !is_plain => {
                return Err(Mistake::WrongForm { verb: Verb::Equip });
            }
            None if clause.says(Cue::Dice) || clause.tells_of_its_unit() => return Ok(None),
            // «Ведьмы обошлись в 120 очков»
            None if clause.unknown().any(|item| endings::is_surely_past(clause.key(item))) => {
                return Ok(None);
            }
            _ if has_price && names_wargear => Verb::Equip,
            Some(Act::Take | Act::Buy) | None if is_plain && counts_models && has_count => Verb::Replenish,
            Some(Act::Add) | None if (adds || act.is_some()) && is_plain && has_count => Verb::Replenish,
            // «Гвардианы 4 × 8 = 32»
            None if is_plain && has_count && has_price && clause.any(|item| item.is_mark(Mark::Equals)) => {
                Verb::Replenish
            }
            // «2 ноба в отряд нобов»
            Some(Act::Take | Act::Buy) | None if has_count && clause.joins_a_unit() && !names_wargear => {
                Verb::Replenish
            }
            _ => return Ok(None),
        }))
    }

    /// A new unit, a mistake, or story.
    fn without_a_verb(&self, clause: &Clause, act: Option<Act>, targets: &[Target]) -> Reading {
        let has_strays = clause.unknown().count() > 0;
        let is_priced = targets.iter().any(|target| target.price.is_some()) || clause.says_a_price() && has_strays;
        let counts_no_points = clause.has(Sense::Experience) || clause.says(Cue::Dice);
        match act {
            Some(Act::Buy | Act::Add) if !targets.is_empty() => {
                Err(Mistake::WrongForm { verb: if clause.names_wargear() { Verb::Equip } else { Verb::Recruit } })
            }
            Some(Act::Buy | Act::Add | Act::Take | Act::Recruit)
                if clause.has_number() && has_strays && !counts_no_points =>
            {
                self.recruit(clause)
            }
            Some(Act::Upgrade)
                if clause.does(Act::Upgrade) && clause.any(Item::is_unit) && has_strays && !clause.has_number() =>
            {
                let typed = clause.unknown().map(|item| clause.typed(item)).collect::<Vec<_>>().join(" ");
                Err(Mistake::NoSuchUpgrade { suggestion: self.world.rules.upgrades.suggest(&typed), typed })
            }
            _ if is_priced && !counts_no_points && !clause.is_of_sums() => {
                Err(Mistake::WrongForm { verb: Verb::Equip })
            }
            _ => self.unknown_in_a_list(clause, act),
        }
    }

    fn order_unit(
        &self,
        clause: &Clause,
        Target { unit, count, up_to, price }: Target,
        act: Option<Act>,
        verb: Verb,
    ) -> Result<Order, Mistake> {
        let found = self.army_unit(&unit);
        let in_range = |points: u32| match (1..=MAX_POINTS).contains(&points)
            && !(verb == Verb::Equip
                && clause.items.windows(2).any(|pair| pair[0].is_unit() && pair[1].is_mark(Mark::Minus)))
        {
            true => Ok(points.into()),
            false => Err(Mistake::OutOfRange { figure: Figure::Points, min: 1, max: MAX_POINTS }),
        };
        let priced = || price.ok_or(Mistake::WrongForm { verb }).and_then(in_range);
        let models = count.map(|count| if up_to { count.saturating_sub(found.map_or(0, Unit::models)) } else { count });
        Ok(match verb {
            Verb::Replenish if act == Some(Act::Restore) && found.is_some_and(Unit::is_vehicle) => {
                Order::Repair { unit }
            }
            // In «восполняю чумных 69», the number is what it costs.
            Verb::Replenish
                if count.is_some_and(|count| {
                    clause.may_be_a_price(count) && found.is_some_and(|unit| count > unit.description.size)
                }) =>
            {
                Order::Replenish { unit, models: None }
            }
            Verb::Replenish => Order::Replenish { unit, models },
            Verb::Equip => Order::Equip { unit, points: priced()?, text: wargear(clause) },
            Verb::Unequip if price.is_none() && wargear(clause).is_none() => return Err(Mistake::WrongForm { verb }),
            Verb::Unequip => Order::Unequip { unit, points: price.map_or(Ok(0), in_range)?, text: wargear(clause) },
            Verb::Enlarge => Order::Enlarge {
                unit,
                models: models.filter(|&models| models > 0).ok_or(Mistake::WrongForm { verb })?,
                points: priced()?,
            },
            // «Распускаю двух гретчинов» is not the whole unit.
            _ if count.is_some() && verb != Verb::Repair => return Err(Mistake::WrongForm { verb }),
            // «…, 150 списал» is said of points.
            Verb::Disband if price.is_some() && !clause.has_name() => return Err(Mistake::WrongForm { verb }),
            Verb::Repair => Order::Repair { unit },
            Verb::Disband => Order::Disband { unit },
            Verb::Hero => Order::Hero { unit },
            _ => Order::Leader { unit },
        })
    }

    /// The units that the clause names, or else the one that the line has been speaking of.
    pub(super) fn targets(
        &self,
        clause: &Clause,
        act: Option<Act>,
        has_own_verb: bool,
    ) -> Result<Vec<Target>, Mistake> {
        let mut targets = Vec::new();
        let lists = clause.items.iter().filter(|item| item.is_unit() && !item.is_rather_a_group()).count() > 1;
        let mut start = 0;
        let is_joint = |item: &Item| lists && !item.bracketed && (item.is(Sense::And) || item.is_mark(Mark::Comma));
        for part in clause.items.split_inclusive(is_joint) {
            let named = |item: &&Item| {
                item.is_unit()
                    && !item.bracketed
                    && (!item.is_rather_a_group()
                        || !lists
                            && act != Some(Act::Leader)
                            && !clause.any(|other| other.is_unit() && !other.is_group()))
            };
            for item in part.iter().filter(named) {
                if clause.has(Sense::All) && item.units().len() > 1 {
                    targets.extend(
                        item.units()
                            .into_iter()
                            .map(|unit| figures(clause, start..start + part.len(), unit.clone(), act)),
                    );
                    continue;
                }
                let unit = Self::only(clause, item, item.units());
                let is_story = act.is_none() && !clause.has_number();
                match unit {
                    Ok(unit) if targets.iter().all(|target: &Target| target.unit != unit) => {
                        targets.push(figures(clause, start..start + part.len(), unit, act))
                    }
                    Err(mistake) if !is_story => return Err(mistake),
                    _ => {}
                }
            }
            start += part.len();
        }
        // «Спидер распускаю, чинить его себе дороже»
        let is_gone = |unit: &Name| matches!(&self.last.order, Some(Order::Disband { unit: gone }) if gone == unit);
        let may_have_strays = clause.has_number() || clause.any(|item| matches!(item.what, What::Upgrade(..)));
        let refers_back = clause.has(Sense::Pronoun) && (may_have_strays || clause.unknown().count() == 0)
            || has_own_verb
                && clause.unknown().count() == 0
                && (!clause.has_name() || act == Some(Act::Leader))
                && !clause.has(Sense::All)
            || self.goes_on_equipping(clause)
            // «Герой — Босс, стартовый навык Живучий»
            || matches!(self.last.order, Some(Order::Hero { .. })) && clause.does(Act::Upgrade) && !clause.has_name();
        if let Some(unit) = self.last.unit.clone().filter(|unit| targets.is_empty() && refers_back && !is_gone(unit)) {
            targets.push(figures(clause, 0..clause.items.len(), unit, act));
        }
        Ok(targets)
    }

    /// «Нобам клешню (25) и знамя (15)»
    fn goes_on_equipping(&self, clause: &Clause) -> bool {
        let is_given = self.last.is_given_to && self.last.order.is_some() && clause.says_a_price();
        (is_given || matches!(self.last.order, Some(Order::Equip { .. })))
            && clause.follows_and()
            && clause.has_number()
            && !clause.has_name()
            && !clause.is_of_sums()
            && clause.acts().all(|act| is_given && matches!(act, Act::Buy | Act::Add | Act::Take | Act::Equip))
    }

    fn without_a_unit(&self, clause: &Clause, act: Option<Act>, verb: Verb, has_own_verb: bool) -> Reading {
        let strays: Vec<String> = clause.unknown().map(|item| clause.typed(item)).collect();
        let is_for_vehicles = clause.any(|item| matches!(item.what, What::Keyword(Keyword::Kind(_))));
        let group = clause.items.iter().find(|item| item.is_group());
        // «Всех гаунтов» may be a unit that was not found, and «всё, что можно» is not.
        let is_qualified = clause
            .items
            .iter()
            .take_while(|item| !clause.is_cue(item, Cue::Relative))
            .skip_while(|item| !item.is(Sense::All))
            .take_while(|item| !matches!(item.what, What::Mark(Mark::Colon | Mark::Dash)))
            .any(|item| item.what == What::Unknown && !item.bracketed);
        let is_for_all = match clause.has(Sense::All)
            || clause.says(Cue::Losses) && strays.is_empty() && !clause.has_number()
        {
            // "Replacing both" is said of two models, and «все чинят технику» of other players.
            true if clause.says(Cue::Both) && !is_for_vehicles || clause.is_said_of_everyone() => false,
            true if !has_own_verb => strays.is_empty() && !clause.has(Sense::Link(Link::To)) && !clause.is_of_sums(),
            true => !is_qualified && strays.len() <= STRAY_WORDS || is_for_vehicles && strays.len() == 1,
            false => is_for_vehicles && strays.len() <= 1,
        };
        Ok(match (verb, group) {
            (Verb::Replenish | Verb::Repair, Some(item)) if strays.is_empty() && !clause.has_number() => {
                let name = Self::only(clause, item, item.groups())?;
                return self.mend_group(&name, verb).ok_or(Mistake::WrongForm { verb });
            }
            (Verb::Replenish, None) if is_for_all && act == Some(Act::Restore) && is_for_vehicles => {
                vec![Order::RepairAll]
            }
            (Verb::Replenish, None) if is_for_all => vec![Order::ReplenishAll],
            (Verb::Repair, None) if is_for_all => vec![Order::RepairAll],
            _ if (strays.len() > STRAY_WORDS || clause.has(Sense::Pronoun) && !strays.is_empty())
                && !clause.has_number()
                || !has_own_verb && strays.is_empty() =>
            {
                Vec::new()
            }
            // The rules will say that there is no such unit, and suggest one.
            (Verb::Repair, None) if !strays.is_empty() => vec![Order::Repair { unit: Name::new(&strays.join(" ")) }],
            (Verb::Replenish, None) if !strays.is_empty() => {
                vec![Order::Replenish { unit: Name::new(&strays.join(" ")), models: None }]
            }
            _ => return Err(Mistake::WrongForm { verb }),
        })
    }

    /// Each of its units that needs it. None if none does.
    fn mend_group(&self, group: &Name, verb: Verb) -> Option<Vec<Order>> {
        let order = |unit: &Unit| match verb {
            Verb::Repair => {
                (unit.condition != crate::rules::unit::Condition::Ok).then(|| Order::Repair { unit: unit.name.clone() })
            }
            _ => (unit.lost > 0).then(|| Order::Replenish { unit: unit.name.clone(), models: None }),
        };
        Some(self.army?.group(group)?.units.iter().filter_map(order).collect())
            .filter(|orders: &Vec<_>| !orders.is_empty())
    }

    /// In «чиню Химеру и фекса», the last word is a unit that was not found, and not story.
    fn unknown_in_a_list(&self, clause: &Clause, act: Option<Act>) -> Reading {
        let verb = match (act, self.last.act) {
            (Some(Act::Repair), _) => Verb::Repair,
            (Some(Act::Replenish | Act::Restore), _) => Verb::Replenish,
            (None, Some(Act::Disband)) => Verb::Disband,
            (None, Some(Act::Transfer)) => Verb::Transfer,
            _ => return Ok(Vec::new()),
        };
        let is_listed =
            clause.follows_and() || clause.has_number() || self.last.act.is_none() || clause.items.len() == 1;
        match clause
            .unknown()
            .next()
            .filter(|_| is_listed && clause.unknown().count() <= STRAY_WORDS && !clause.is_of_sums())
        {
            Some(stray) => Err(Self::unclear(clause, stray, verb)),
            None => Ok(Vec::new()),
        }
    }
}

impl Act {
    fn mends_as(self, verb: Verb) -> bool {
        matches!(
            (self, verb),
            (Self::Restore | Self::Replenish | Self::Recruit, Verb::Replenish) | (Self::Restore, Verb::Repair)
        )
    }
}

impl Clause<'_> {
    pub(super) fn is_of_sums(&self) -> bool {
        self.any(|item| matches!(item.what, What::Sense(Sense::Sum(_) | Sense::Total)))
    }

    /// Its only number, if that stands before or after all the units and is said to be for each.
    fn count_for_each(&self) -> Option<u32> {
        let mut numbers = self.items.iter().enumerate().filter(|(_, item)| item.is_number());
        let (Some((at, Item { what: What::Number(count), .. })), None) = (numbers.next(), numbers.next()) else {
            return None;
        };
        let says_each = self.items[at.saturating_sub(1)..].iter().take(4).any(|item| self.is_cue(item, Cue::Each));
        let is_outside_the_list =
            [&self.items[..at], &self.items[at..]].iter().any(|side| !side.iter().any(Item::is_unit));
        (says_each && is_outside_the_list).then_some(*count)
    }

    fn is_said_of_everyone(&self) -> bool {
        let key = |at: usize| self.items.get(at).map_or("", |item| self.key(item));
        key(0) == "все" && (key(1).ends_with("ят") || key(1).ends_with("ют"))
    }

    fn names_wargear(&self) -> bool {
        self.any(|item| !item.bracketed && is_wargear(item) || matches!(item.what, What::Upgrade(..)))
    }

    /// In «Штрафники искупили вину — отряд расформировать» the words before the dash are story.
    fn unknown_by_the_verb(&self) -> impl Iterator<Item = &Item> {
        let before_the_verb = self.items.iter().take_while(|item| item.act().is_none());
        let dash =
            before_the_verb.filter(|item| item.is_mark(Mark::Dash) && self.has_verb() && self.items[0].is_unit());
        let start = dash.last().map_or(0, |dash| dash.words.start);
        self.unknown().filter(move |item| item.words.start >= start)
    }

    /// «…, Штольцу силовой кулак (15)» does not go on with the verb before it.
    fn gives_priced_wargear(&self) -> bool {
        let is_given_to = |at: usize| {
            self.items[at].is_rather_a_unit()
                && (self.is_dative(&self.items[at]) || self.link_to(at) == Some(Link::For))
        };
        let mut rest = self.items.iter().skip_while(|item| item.what != What::Unknown);
        (0..self.items.len()).any(is_given_to)
            && rest.any(Item::is_a_price)
            && self.items.iter().filter(|item| item.is_number()).count() == 1
    }

    /// «Архонт упал на кинжал 11 раз»: the unit is the subject, and nothing marks the number as a price.
    fn tells_of_its_unit(&self) -> bool {
        let is_marked = |item: &Item| {
            matches!(item.what, What::Keyword(Keyword::Figure(_)) | What::Mark(Mark::Plus | Mark::Colon | Mark::Dash))
        };
        let is_past = |item: &Item| endings::is_past(self.key(item));
        self.items[0].mention().is_some_and(|name| name.uninflected && !self.is_dative(&self.items[0]))
            && self.unknown().any(is_past)
            && !self.says_a_price()
            && !self.any(is_marked)
    }

    fn says_where(&self, item: &Item) -> bool {
        let at = self.items.iter().position(|own| own.words == item.words);
        at.is_some_and(|at| self.link_to(at) == Some(Link::To))
    }

    fn may_be_a_price(&self, number: u32) -> bool {
        let is_bare = |at: usize| {
            self.items[at].what == What::Number(number)
                && self.label_of(at).is_none()
                && self.link_to(at) != Some(Link::UpTo)
        };
        number >= 2 * LEAST_PRICE && (0..self.items.len()).any(is_bare)
    }

    fn joins_a_unit(&self) -> bool {
        let joins = |link| link == Link::To || link == Link::For && self.says(Cue::New);
        (0..self.items.len()).any(|at| self.items[at].is_rather_a_unit() && self.link_to(at).is_some_and(joins))
    }

    fn has_a_stray_in_a_list(&self) -> bool {
        self.items.windows(2).any(|pair| pair[0].is(Sense::And) && pair[1].what == What::Unknown)
    }

    /// «+12 рубак» may be models, and «+2 мельты» wargear.
    fn adds_several_unknown(&self) -> bool {
        self.items.windows(3).any(|three| {
            three[0].is_mark(Mark::Plus)
                && matches!(three[1].what, What::Number(LEAST_PRICE..))
                && three[2].what == What::Unknown
        })
    }

    pub(super) fn says_a_price(&self) -> bool {
        let is_price = |(at, item): (usize, &Item)| {
            matches!(item.what, What::Number(LEAST_PRICE..)) && self.link_to(at) == Some(Link::For)
        };
        self.items.iter().enumerate().any(is_price)
    }
}
