//! Clauses about the units that an army has: replenishing, repair, wargear, upgrades, heroes and leaders.

use super::clauses::Clause;
use super::items::{Act, Item, Link, Sense, What};
use super::{Reader, Reading};
use crate::orders::details::MAX_POINTS;
use crate::orders::mistake::Mistake;
use crate::orders::prose::scan::Mark;
use crate::orders::prose::sketch::Keyword;
use crate::orders::words::{Figure, Verb};
use crate::rules::name::Name;
use crate::rules::order::Order;
use crate::rules::unit::Unit;

/// With more words than this that mean nothing, a clause is story.
const STRAY_WORDS: usize = 2;
/// No wargear costs less, so a smaller number with no label counts something.
const LEAST_PRICE: u32 = 5;

/// A unit with the figures that stand by it.
struct Target {
    unit: Name,
    count: Option<u32>,
    /// The count is the size to reach, as in «до пяти».
    up_to: bool,
    price: Option<u32>,
}

impl Reader<'_> {
    fn army_unit(&self, name: &Name) -> Option<&Unit> {
        self.army?.units().find(|unit| unit.name == *name)
    }

    pub(super) fn order_units(&self, clause: &Clause, act: Option<Act>) -> Reading {
        let has_own_verb = clause.acts().next().is_some();
        let strays = clause.unknown().count();
        let targets = self.targets(clause, act, has_own_verb)?;
        let has_price = targets.iter().any(|target| target.price.is_some());
        let adds = clause.any(|item| item.is_mark(Mark::Plus) && !item.bracketed);
        let names_wargear = strays > 0
            || clause
                .any(|item| matches!(item.what, What::Upgrade(..) | What::Keyword(Keyword::Figure(Figure::Armour))));
        let verb = match act {
            Some(Act::Unequip) => Verb::Unequip,
            Some(Act::Enlarge) => Verb::Enlarge,
            Some(Act::Equip) if has_own_verb || has_price => Verb::Equip,
            Some(Act::Repair) if has_own_verb || !names_wargear => Verb::Repair,
            // «Карнифексу отращиваю биоплазму за 20» buys something, whatever its verb.
            Some(Act::Replenish | Act::Restore)
                if has_own_verb && strays > 0 && has_price && targets.iter().all(|target| target.count.is_none()) =>
            {
                return Err(Mistake::WrongForm { verb: Verb::Equip });
            }
            Some(Act::Replenish | Act::Restore) if has_own_verb || !names_wargear => Verb::Replenish,
            Some(Act::Disband) => Verb::Disband,
            Some(Act::Hero) => Verb::Hero,
            // «Теперь главный Шуруп» may be said of the hero.
            Some(Act::Leader)
                if clause.any(Item::is_group)
                    || self.last.group.is_some() && strays == 0
                    || clause.text.words[clause.words()]
                        .iter()
                        .any(|word| word.key.starts_with("лидер") || word.key == "leader") =>
            {
                Verb::Leader
            }
            Some(Act::Leader) if !targets.is_empty() && strays == 0 => {
                return Err(Mistake::WrongForm { verb: Verb::Leader });
            }
            // «+12 парней» may be models, and «+2 мельты» wargear.
            None if strays > 0
                && clause.items.windows(2).any(|pair| {
                    pair[0].is_mark(Mark::Plus)
                        && matches!(pair[1].what, What::Number(LEAST_PRICE..))
                        && clause
                            .items
                            .iter()
                            .any(|item| item.words.start == pair[1].words.end && item.what == What::Unknown)
                })
                && !targets.is_empty() =>
            {
                return Err(Mistake::WrongForm { verb: Verb::Replenish });
            }
            _ if has_price && names_wargear => Verb::Equip,
            Some(Act::Take) | None
                if strays == 0
                    && clause.any(|item| item.what == What::Keyword(Keyword::Figure(Figure::Models)))
                    && !targets.is_empty() =>
            {
                Verb::Replenish
            }
            Some(Act::Add) | None
                if (adds || act.is_some()) && strays == 0 && targets.iter().any(|target| target.count.is_some()) =>
            {
                Verb::Replenish
            }
            Some(Act::Buy | Act::Add) if !targets.is_empty() => {
                return Err(Mistake::WrongForm { verb: if names_wargear { Verb::Equip } else { Verb::Recruit } });
            }
            Some(Act::Buy | Act::Add | Act::Take | Act::Recruit)
                if clause.has_number() && strays > 0 && !clause.has(Sense::Experience) =>
            {
                return self.recruit(clause);
            }
            Some(Act::Upgrade) if has_own_verb && clause.any(Item::is_unit) && strays > 0 && !clause.has_number() => {
                let typed = clause.unknown().map(|item| clause.typed(item)).collect::<Vec<_>>().join(" ");
                return Err(Mistake::NoSuchUpgrade { suggestion: self.world.rules.upgrades.suggest(&typed), typed });
            }
            _ if (has_price || clause.says_a_price() && strays > 0) && !clause.has(Sense::Experience) => {
                return Err(Mistake::WrongForm { verb: Verb::Equip });
            }
            _ => return self.unknown_in_a_list(clause, act),
        };
        if targets.is_empty() {
            return self.without_a_unit(clause, act, verb, has_own_verb);
        }
        let takes_text = matches!(verb, Verb::Equip | Verb::Unequip);
        let is_stray = |item: &&Item| match item.what {
            _ if item.bracketed => false,
            What::Place(_) | What::NoPlace | What::Building(_) => !takes_text,
            What::Sense(Sense::Act(other)) => Some(other) != act && other.weight() > 2 && !takes_text,
            _ => false,
        };
        let too_wordy = clause.unknown().nth(if takes_text { 8 } else { STRAY_WORDS });
        let second =
            clause.items.iter().filter(|item| item.is_unit() && !item.is_rather_a_group() && !item.bracketed).nth(1);
        let is_for_one = matches!(verb, Verb::Equip | Verb::Unequip | Verb::Enlarge | Verb::Hero | Verb::Leader);
        if let Some(stray) =
            clause.items.iter().find(is_stray).or(too_wordy).or(second.filter(|_| is_for_one && targets.len() > 1))
        {
            return Err(Self::unclear(clause, stray, verb));
        }
        targets.into_iter().map(|target| self.order_unit(clause, target, act, verb)).collect()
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
            Verb::Repair => Order::Repair { unit },
            Verb::Disband => Order::Disband { unit },
            Verb::Hero => Order::Hero { unit },
            _ => Order::Leader { unit },
        })
    }

    /// The units that the clause names, or else the one that the line has been speaking of.
    fn targets(&self, clause: &Clause, act: Option<Act>, has_own_verb: bool) -> Result<Vec<Target>, Mistake> {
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
        let may_have_strays = clause.has_number() || clause.any(|item| matches!(item.what, What::Upgrade(..)));
        let refers_back = clause.has(Sense::Pronoun) && (may_have_strays || clause.unknown().count() == 0)
            || has_own_verb && clause.unknown().count() == 0 && !clause.has_name() && !clause.has(Sense::All);
        if let Some(unit) = self.last.unit.clone().filter(|_| targets.is_empty() && refers_back) {
            targets.push(figures(clause, 0..clause.items.len(), unit, act));
        }
        Ok(targets)
    }

    fn without_a_unit(&self, clause: &Clause, act: Option<Act>, verb: Verb, has_own_verb: bool) -> Reading {
        let strays: Vec<String> = clause.unknown().map(|item| clause.typed(item)).collect();
        let is_for_vehicles = clause.any(|item| matches!(item.what, What::Keyword(Keyword::Kind(_))));
        let group = clause.items.iter().find(|item| item.is_group());
        let is_for_all = (clause.has(Sense::All) || is_for_vehicles)
            && strays
                .first()
                .is_none_or(|first| matches!(first.as_str(), "кого" | "who") || is_for_vehicles && strays.len() == 1);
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
        let follows_and = clause
            .words()
            .start
            .checked_sub(1)
            .is_some_and(|at| matches!(clause.text.words[at].key.as_str(), "и" | "and"));
        let verb = match (act, self.last.act) {
            (Some(Act::Repair), _) => Verb::Repair,
            (Some(Act::Replenish | Act::Restore), _) => Verb::Replenish,
            (None, Some(Act::Disband)) => Verb::Disband,
            (None, Some(Act::Transfer)) => Verb::Transfer,
            _ => return Ok(Vec::new()),
        };
        let is_listed = follows_and || clause.has_number() || self.last.act.is_none() || clause.items.len() == 1;
        match clause.unknown().next().filter(|_| {
            is_listed
                && clause.unknown().count() <= STRAY_WORDS
                && !clause.any(|item| matches!(item.what, What::Sense(Sense::Sum(_) | Sense::Total)))
        }) {
            Some(stray) => Err(Self::unclear(clause, stray, verb)),
            None => Ok(Vec::new()),
        }
    }

    pub(super) fn upgrade(&self, clause: &Clause, act: Option<Act>) -> Reading {
        let is_chosen = matches!(act, Some(Act::Upgrade | Act::Take | Act::Buy | Act::Add));
        let strays = clause.unknown().count();
        let upgrades: Vec<(usize, &String)> = clause
            .items
            .iter()
            .enumerate()
            .filter_map(|(at, item)| if let What::Upgrade(id, _) = &item.what { Some((at, id)) } else { None })
            .collect();
        let targets = self.targets(clause, act.or(Some(Act::Upgrade)), true)?;
        let takes_detail = |id: &str| self.world.rules.upgrades.get(id).is_some_and(|row| row.detail);
        let allowed =
            if is_chosen { STRAY_WORDS } else { 0 } + usize::from(upgrades.iter().any(|(_, id)| takes_detail(id))) * 2;
        let ([target], true) = (&targets[..], strays <= allowed) else {
            let is_story = !is_chosen && (strays > 1 || strays == 0 && targets.is_empty() && clause.items.len() > 2);
            return if is_story { Ok(Vec::new()) } else { Err(Mistake::WrongForm { verb: Verb::Upgrade }) };
        };
        let order = |(at, id): (usize, &String)| {
            let detail = clause.items[at + 1..].iter().filter(|item| item.what == What::Unknown && takes_detail(id));
            let detail = Some(detail.map(|item| clause.typed(item)).collect::<Vec<_>>().join(" "))
                .filter(|detail| !detail.is_empty());
            Order::Upgrade { unit: target.unit.clone(), upgrade: id.clone(), detail }
        };
        Ok(upgrades.into_iter().map(order).collect())
    }
}

impl Clause<'_> {
    fn says_a_price(&self) -> bool {
        let is_price = |(at, item): (usize, &Item)| {
            matches!(item.what, What::Number(LEAST_PRICE..)) && self.link_to(at) == Some(Link::For)
        };
        self.items.iter().enumerate().any(is_price)
    }
}

/// Sorts the numbers in a stretch of the clause into a count of models and a price.
fn figures(clause: &Clause, items: std::ops::Range<usize>, unit: Name, act: Option<Act>) -> Target {
    let mut target = Target { unit, count: None, up_to: false, price: None };
    let counts_first = matches!(act, Some(Act::Replenish | Act::Restore | Act::Enlarge));
    for at in items {
        let item = &clause.items[at];
        let What::Number(number) = item.what else { continue };
        let next = clause
            .items
            .get(at + 1)
            .filter(|next| !matches!(next.what, What::Mark(_)) && next.bracketed == item.bracketed);
        let is_signed = at > 0 && clause.items[at - 1].is_mark(Mark::Plus) && !item.bracketed;
        let link = clause.link_to(at);
        let is_price = match (clause.label_of(at), next.map(|next| &next.what)) {
            _ if at > 0 && clause.items[at - 1].is_mark(Mark::Hash) => continue,
            (Some(figure), _) => figure == Figure::Points,
            (_, Some(What::Sense(Sense::Experience))) => continue,
            _ if link == Some(Link::For) && number >= LEAST_PRICE => true,
            (_, Some(What::Name(_))) => false,
            (_, Some(What::Unknown)) if !counts_first => continue,
            _ if counts_first => target.count.is_some() || item.bracketed && number >= 20,
            _ => number >= LEAST_PRICE && !(is_signed && clause.unknown().count() == 0),
        };
        if is_price {
            target.price = Some(number);
        } else if target.count.is_none() {
            (target.count, target.up_to) = (Some(number), link == Some(Link::UpTo));
        }
    }
    target
}

/// The words that mean nothing else, with the count before them and what stands between them.
fn wargear(clause: &Clause) -> Option<String> {
    let is_text = |item: &Item| {
        matches!(
            item.what,
            What::Unknown
                | What::Upgrade(..)
                | What::Keyword(Keyword::Figure(Figure::Armour) | Keyword::Kind(_) | Keyword::Tag(_))
        )
    };
    let runs = clause.items.split(|item| {
        matches!(item.what, What::Name(_) | What::Mark(Mark::Open | Mark::Close)) || item.act().is_some()
    });
    let text = |run: &[Item]| {
        let (first, last) = (run.iter().position(is_text)?, run.iter().rposition(is_text)?);
        let is_counted = first > 0 && matches!(run[first - 1].what, What::Number(..LEAST_PRICE));
        Some(clause.text.typed(run[first - usize::from(is_counted)].words.start..run[last].words.end))
    };
    Some(runs.filter_map(text).collect::<Vec<_>>().join(" ")).filter(|text| !text.is_empty())
}
