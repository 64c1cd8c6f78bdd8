//! One line of orders. Names may hold spaces and keywords, so each line is cut wherever known names allow.

use super::PLACE_WORDS;
use super::description;
use super::details::MAX_POINTS;
use super::mistake::Mistake;
use super::names::{Names, cuts};
use super::tokens::{Token, new_name, phrase, split_figures, split_route};
use super::words::{
    EVERYONE, FIGURES, FILLERS, Figure, GROUP_KINDS, NOUNS, SWITCHES, Switch, VERBS, Verb, WAYPOINTS, Waypoint,
};
use crate::rules::World;
use crate::rules::map::Place;
use crate::rules::name::Name;
use crate::rules::order::{Aim, Order, Recruit};
use crate::rules::ruleset::Term;
use crate::rules::state::Player;

/// The longest route that is looked for behind the name of an unknown group.
const ROUTE_WORDS: usize = 24;

pub struct LineReader<'a> {
    world: World<'a>,
    groups: Names,
    units: Names,
    descriptions: Names,
}

type Reading<T> = Result<T, Mistake>;

impl<'a> LineReader<'a> {
    pub fn new(world: World<'a>, army: Option<&Player>) -> Self {
        let mut reader =
            Self { world, groups: Names::default(), units: Names::default(), descriptions: Names::default() };
        if let Some(army) = army {
            reader.groups = army.groups.iter().map(|group| &group.name).collect();
            reader.descriptions = army.catalogue.iter().map(|description| &description.name).collect();
            reader.units = army.units().map(|unit| &unit.name).collect();
            army.units().for_each(|unit| reader.units.add_id(&unit.id, &unit.name));
        }
        reader
    }

    /// Reads a whole block. Lines that make groups go first, then those that make units, so that any line can name them.
    pub fn read_all(&mut self, lines: &[Vec<Token>]) -> Vec<Reading<Order>> {
        let mut order: Vec<usize> = (0..lines.len()).collect();
        order.sort_by_cached_key(|&at| match verb_of(&lines[at]) {
            Some((Verb::Form, _)) => 0,
            Some((Verb::Recruit, _)) => 1,
            _ => 2,
        });
        let mut readings: Vec<(usize, Reading<Order>)> =
            order.into_iter().map(|at| (at, self.read(&lines[at]))).collect();
        readings.sort_by_key(|&(at, _)| at);
        readings.into_iter().map(|(_, reading)| reading).collect()
    }

    /// Whether every group and unit that an order names is in the army, or is made by a line of the block.
    pub fn knows_names_in(&self, order: &Order) -> bool {
        let is_described = match order {
            Order::Recruit { unit: Recruit::Again(name), .. } => self.descriptions.has(name),
            _ => true,
        };
        is_described
            && order.groups().iter().all(|group| self.groups.has(group))
            && order.unit().is_none_or(|unit| self.units.has(unit))
    }

    fn read(&mut self, tokens: &[Token]) -> Reading<Order> {
        let (verb, rest) = verb_of(tokens).ok_or_else(|| self.no_verb(tokens))?;
        let order = self.order(verb, rest).transpose().ok_or(Mistake::WrongForm { verb })??;
        match &order {
            Order::Form { group, .. } => self.groups.add(group),
            Order::Recruit { unit: Recruit::Described(description), .. } => {
                self.descriptions.add(&description.name);
                self.units.add(&description.name);
            }
            Order::Recruit { unit: Recruit::Again(name), .. } => self.units.add(name),
            _ => {}
        }
        Ok(order)
    }

    fn no_verb(&self, tokens: &[Token]) -> Mistake {
        let named_first = cuts(tokens).find_map(|(name, rest)| {
            let name = self.groups.find(name).or_else(|| self.units.find(name))?;
            let (_, after) = VERBS.prefix(rest)?;
            Some(
                format!("{} {name} {}", phrase(&rest[..rest.len() - after.len()]), phrase(after)).trim_end().to_owned(),
            )
        });
        let typed = tokens.first().map(|token| token.text.clone()).unwrap_or_default();
        named_first.map_or_else(
            || Mistake::UnknownOrder { suggestion: VERBS.suggest(&typed), typed },
            |fixed| Mistake::VerbNotFirst { fixed },
        )
    }

    /// None means that the line does not have the verb's form.
    fn order(&self, verb: Verb, rest: &[Token]) -> Reading<Option<Order>> {
        if rest.is_empty() || (verb == Verb::Hold && self.groups.find(rest).is_none() && EVERYONE.whole(rest).is_some())
        {
            return Ok(match verb {
                Verb::Hold => Some(Order::Hold { group: None }),
                Verb::Ready => Some(Order::Ready),
                _ => None,
            });
        }
        let unit = || name_in(&self.units, rest);
        Ok(match verb {
            Verb::Move => Some(self.route(rest)?)
                .filter(|(_, path)| !path.is_empty())
                .map(|(group, path)| Order::Move { group, path, aim: Aim::Move }),
            Verb::Raid => Some(self.route(rest)?).map(|(group, path)| Order::Move { group, path, aim: Aim::Raid }),
            Verb::Sabotage => {
                Some(self.route(rest)?).map(|(group, path)| Order::Move { group, path, aim: Aim::Sabotage })
            }
            Verb::Fallback => Some(self.route(rest)?)
                .filter(|(_, path)| path.len() == 1)
                .map(|(group, path)| Order::Fallback { group, place: path[0] }),
            Verb::Hold => Some(Order::Hold { group: Some(name_in(&self.groups, rest)) }),
            Verb::Evade => Some(self.evade(rest)),
            Verb::Form => form(rest)?,
            Verb::Recruit => self.recruit(rest)?,
            Verb::Replenish => Some(self.replenish(rest)),
            Verb::Equip => self.equip(rest)?,
            Verb::Transfer => {
                pair(&self.units, &self.groups, rest)?.map(|(unit, group)| Order::Transfer { unit, group })
            }
            Verb::Merge => pair(&self.groups, &self.groups, rest)?.map(|(from, into)| Order::Merge { from, into }),
            Verb::Build => self.build(rest)?,
            Verb::Upgrade => self.upgrade(rest)?,
            Verb::Repair => Some(Order::Repair { unit: unit() }),
            Verb::Disband => Some(Order::Disband { unit: unit() }),
            Verb::Hero => Some(Order::Hero { unit: unit() }),
            Verb::Leader => Some(Order::Leader { unit: unit() }),
            Verb::Ready | Verb::Attack | Verb::Enlarge | Verb::Unequip | Verb::Rename => None,
            Verb::Give | Verb::Cede | Verb::Truce | Verb::Alliance | Verb::War => None,
        })
    }

    /// A group and the territories after it.
    fn route(&self, tokens: &[Token]) -> Reading<(Name, Vec<Place>)> {
        let mut mistake = None;
        let mut readings = Vec::new();
        for (group, rest) in cuts(tokens).filter_map(|(name, rest)| Some((self.groups.find(name)?, rest))) {
            match self.path(rest) {
                Ok(path) => readings.push((group, path)),
                Err(wrong) => mistake = Some(wrong),
            }
        }
        let describe =
            |(group, path): &(Name, Vec<Place>)| format!("\"{group}\" {}", self.world.map.codes(path).join(" "));
        match (only(readings, describe)?, mistake) {
            (Some(reading), _) => Ok(reading),
            (None, Some(mistake)) => Err(mistake),
            (None, None) => {
                let parts: Vec<Token> = tokens.iter().flat_map(split_route).collect();
                if parts.len() > tokens.len() && cuts(&parts).any(|(name, _)| self.groups.find(name).is_some()) {
                    return self.route(&parts);
                }
                // The rules will say that there is no such group, and suggest one.
                let guess = cuts(tokens)
                    .filter(|(_, rest)| rest.len() <= ROUTE_WORDS)
                    .find_map(|(name, rest)| self.path(rest).ok().map(|path| (typed_name(name), path)));
                Ok(guess.unwrap_or_else(|| (typed_name(tokens), Vec::new())))
            }
        }
    }

    fn path(&self, mut tokens: &[Token]) -> Reading<Vec<Place>> {
        let mut path = Vec::new();
        let mut ends_in_a_detour = false;
        while let Some(first) = tokens.first() {
            tokens = if let Some((place, rest)) = self.place(tokens) {
                path.push(place);
                rest
            } else if let Some((_, rest)) = FILLERS.prefix(tokens).filter(|(_, rest)| !rest.is_empty()) {
                let waypoint = WAYPOINTS.whole(&tokens[..1]).filter(|_| !path.is_empty());
                if waypoint == Some(Waypoint::Start) {
                    return Err(Mistake::RouteOutOfOrder);
                }
                ends_in_a_detour = waypoint == Some(Waypoint::Middle);
                rest
            } else if let parts @ [_, _, ..] = split_route(first).as_slice() {
                path.extend(self.path(parts)?);
                &tokens[1..]
            } else {
                return Err(Mistake::NoSuchPlace {
                    typed: first.text.clone(),
                    suggestion: self.world.map.suggest(&phrase(tokens)).or_else(|| self.world.map.suggest(&first.text)),
                });
            };
        }
        if ends_in_a_detour { Err(Mistake::RouteOutOfOrder) } else { Ok(path) }
    }

    fn place<'t>(&self, tokens: &'t [Token]) -> Option<(Place, &'t [Token])> {
        let map = self.world.map;
        (1..=tokens.len().min(PLACE_WORDS)).rev().find_map(|length| {
            let found = match &tokens[..length] {
                [one] => map.find(&one.text).or_else(|| map.find(one.word())),
                [letter, number] if number.number().is_some() => {
                    map.find(&phrase(&tokens[..2])).or_else(|| map.find(&format!("{}{}", letter.word(), number.word())))
                }
                words => map.find(&phrase(words)),
            };
            Some((found?, &tokens[length..]))
        })
    }

    fn evade(&self, tokens: &[Token]) -> Order {
        let (name, last) = tokens.split_at(tokens.len() - 1);
        match SWITCHES.whole(last).filter(|_| !name.is_empty() && self.groups.exactly(tokens).is_none()) {
            Some(switch) => Order::Evade { group: name_in(&self.groups, name), on: switch == Switch::On },
            None => Order::Evade { group: name_in(&self.groups, tokens), on: true },
        }
    }

    fn recruit(&self, tokens: &[Token]) -> Reading<Option<Order>> {
        let known = |tokens| {
            cuts(tokens)
                .rev()
                .filter(|(_, rest)| !rest.is_empty())
                .find_map(|(name, rest)| Some((self.groups.find(name)?, rest.len())))
        };
        let Some((group, length)) = known(tokens)
            .or_else(|| known(FILLERS.prefix(tokens)?.1))
            .or_else(|| Some((typed_name(&tokens[..1]), tokens.len() - 1)))
        else {
            return Ok(None);
        };
        let rest = &tokens[tokens.len() - length..];
        let unit = match self.descriptions.find(rest) {
            _ if rest.is_empty() => return Ok(None),
            Some(name) => Recruit::Again(name),
            None if description::has_figures(rest) => Recruit::Described(description::read(rest, self.world.rules)?),
            None => Recruit::Again(typed_name(rest)),
        };
        Ok(Some(Order::Recruit { group, unit }))
    }

    fn replenish(&self, tokens: &[Token]) -> Order {
        let counted = || cuts(tokens).find_map(|(name, rest)| Some((name, count(rest, Figure::Models)?)));
        match (self.units.find(tokens), counted()) {
            (Some(unit), _) => Order::Replenish { unit, models: None },
            _ if EVERYONE.whole(tokens).is_some() => Order::ReplenishAll,
            (None, Some((name, models))) => Order::Replenish { unit: name_in(&self.units, name), models: Some(models) },
            (None, None) => Order::Replenish { unit: typed_name(tokens), models: None },
        }
    }

    fn equip(&self, tokens: &[Token]) -> Reading<Option<Order>> {
        let readings = cuts(tokens).filter_map(|(name, rest)| {
            let (length, points) = (1..=rest.len().min(2))
                .rev()
                .find_map(|length| Some((length, count(&rest[..length], Figure::Points)?)))?;
            // A bare number counts as the points only if nothing but a quoted text follows it.
            let labelled = length == 2 || rest[0].number().is_none();
            (labelled || rest[1..].iter().all(|token| token.quoted)).then_some((name, points, &rest[length..]))
        });
        let Some((name, points, text)) = readings.min_by_key(|(name, ..)| self.units.find(name).is_none()) else {
            return Ok(None);
        };
        if !(1..=MAX_POINTS).contains(&points) {
            return Err(Mistake::OutOfRange { figure: Figure::Points, min: 1, max: MAX_POINTS });
        }
        Ok(Some(Order::Equip {
            unit: name_in(&self.units, name),
            points: points.into(),
            text: Some(phrase(text)).filter(|text| !text.is_empty()),
        }))
    }

    fn build(&self, tokens: &[Token]) -> Reading<Option<Order>> {
        let buildings = &self.world.rules.buildings;
        let tokens = NOUNS.prefix(tokens).map_or(tokens, |(_, rest)| rest);
        let Some((building, rest)) =
            cuts(tokens).rev().find_map(|(name, rest)| Some((buildings.find(&phrase(name))?, rest)))
        else {
            let typed = cuts(tokens).find(|(_, rest)| self.path(rest).is_ok()).map_or(tokens, |(name, _)| name);
            return Err(Mistake::NoSuchBuilding {
                typed: phrase(typed),
                choices: buildings.iter().map(Term::name).collect(),
            });
        };
        Ok(match self.path(rest)?[..] {
            [place] => Some(Order::Build { building: building.id.clone(), place }),
            _ => None,
        })
    }

    fn upgrade(&self, tokens: &[Token]) -> Reading<Option<Order>> {
        let rules = self.world.rules;
        let readings = cuts(tokens).filter(|(_, rest)| !rest.is_empty()).map(|(name, rest)| {
            let reading = description::upgrade(rest, rules).and_then(|(id, detail, after)| match after {
                [] => Ok((id, detail)),
                _ if detail.is_none() && rules.upgrades.get(&id).is_some_and(|row| row.detail) => {
                    Ok((id, Some(phrase(after).trim_matches(['(', ')']).to_owned())))
                }
                _ => Err(Mistake::WrongForm { verb: Verb::Upgrade }),
            });
            (name, reading)
        });
        let Some((name, reading)) =
            readings.max_by_key(|(name, reading)| (reading.is_ok(), self.units.find(name).is_some()))
        else {
            return Ok(None);
        };
        let (upgrade, detail) = reading?;
        Ok(Some(Order::Upgrade { unit: name_in(&self.units, name), upgrade, detail }))
    }
}

/// A bare number before the verb is the line's own.
fn verb_of(tokens: &[Token]) -> Option<(Verb, &[Token])> {
    VERBS.prefix(tokens).or_else(|| VERBS.prefix(tokens.split_first().filter(|(first, _)| first.number().is_some())?.1))
}

fn typed_name(tokens: &[Token]) -> Name {
    Name::new(&phrase(tokens))
}

/// An unknown name goes to the rules as typed: an earlier line may yet make it, or they will suggest another.
fn name_in(names: &Names, tokens: &[Token]) -> Name {
    names.find(tokens).unwrap_or_else(|| typed_name(tokens))
}

/// A number, alone or with the word for what it counts.
pub(super) fn count(tokens: &[Token], figure: Figure) -> Option<u32> {
    if tokens.len() > 2 {
        return None;
    }
    let is_label = |word: &Token| !word.quoted && FIGURES.get(word.word()) == Some(figure);
    match &*split_figures(tokens) {
        [number] => number.number(),
        [number, word] | [word, number] if is_label(word) => number.number(),
        _ => None,
    }
}

fn form(tokens: &[Token]) -> Reading<Option<Order>> {
    let without_noun = |tokens| NOUNS.prefix(tokens).map_or(tokens, |(_, rest)| rest);
    // "The Wolves" is a name, but "group Wolves" is not.
    let is_article = |name: &[Token]| matches!(name[0].word(), "the" | "a" | "an" | "unit" | "отряд");
    let kind_last = cuts(tokens).find_map(|(name, rest)| {
        let (kind, after) = GROUP_KINDS.prefix(rest)?;
        without_noun(after).is_empty().then(|| {
            (kind, Some(without_noun(name)).filter(|bare| !bare.is_empty() && !is_article(name)).unwrap_or(name))
        })
    });
    let kind_first = || {
        GROUP_KINDS.prefix(tokens).map(|(kind, name)| (kind, without_noun(name))).filter(|(_, name)| !name.is_empty())
    };
    let Some((kind, name)) = kind_last.or_else(kind_first) else { return Ok(None) };
    Ok(Some(Order::Form { group: new_name(name)?, kind }))
}

/// Two names in a row. Where only one is known, the rest of the line is taken for the other.
fn pair(first: &Names, second: &Names, tokens: &[Token]) -> Reading<Option<(Name, Name)>> {
    let halves = || cuts(tokens).filter(|(_, right)| !right.is_empty());
    let both = halves().filter_map(|(left, right)| Some((first.find(left)?, second.find(right)?))).collect();
    let one = || {
        let known = halves()
            .find(|(_, right)| second.find(right).is_some())
            .or_else(|| halves().rfind(|(left, _)| first.find(left).is_some()));
        known.or_else(|| halves().next()).map(|(left, right)| (name_in(first, left), name_in(second, right)))
    };
    Ok(only(both, |(left, right)| format!("\"{left}\" \"{right}\""))?.or_else(one))
}

/// The one reading, if there is any. A real ambiguity is refused with the choices.
fn only<T: PartialEq>(mut readings: Vec<T>, describe: impl Fn(&T) -> String) -> Reading<Option<T>> {
    readings.dedup();
    if readings.len() > 1 {
        return Err(Mistake::Ambiguous { choices: readings.iter().map(describe).collect() });
    }
    Ok(readings.pop())
}
