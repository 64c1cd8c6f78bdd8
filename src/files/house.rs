//! Garrisons and events, as a campaign file has them.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use super::source::Source;
use super::values::{self, name, open_place, place};
use crate::i18n::{Phrase, phrase};
use crate::rules::World;
use crate::rules::garrison::Garrison;
use crate::rules::happening::{Happening, Scope};
use crate::rules::ruleset::Wording;
use crate::rules::state::Game;

pub const DECK: &str = include_str!("../../data/events.toml");
const MAX_EVENTS: usize = 200;
const MAX_UNITS: usize = 200;
const MAX_TEXT_CHARS: usize = 2000;
const MAX_TURNS: u32 = 1000;
const MAX_PERCENT: i32 = 1000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GarrisonEntry {
    name: Spanned<String>,
    at: Spanned<String>,
    units: Vec<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EventEntry {
    text: Spanned<Wording>,
    turn: Option<Spanned<u32>>,
    turns: Option<Spanned<u32>>,
    income: Option<IncomeEntry>,
    #[serde(default)]
    close: Vec<Spanned<String>>,
    #[serde(default)]
    points: BTreeMap<Spanned<String>, i32>,
    garrison: Option<GarrisonEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct IncomeEntry {
    percent: Spanned<i32>,
    player: Option<Spanned<String>>,
    terrain: Option<Spanned<String>>,
    territory: Option<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct EventsFile {
    #[serde(default)]
    event: Vec<EventEntry>,
}

/// A file that holds only `[[event]]` sections. None may begin before the turn `earliest`.
pub fn events(source: &Source, world: World, game: &Game, earliest: u32) -> Result<Vec<Happening>, Phrase> {
    let entries = source.parse::<EventsFile>()?.event;
    if entries.is_empty() {
        return Err(phrase!("house.no_events").at(&source.path));
    }
    build_events(&entries, source, world, game, earliest)
}

pub fn build_events(
    entries: &[EventEntry],
    source: &Source,
    world: World,
    game: &Game,
    earliest: u32,
) -> Result<Vec<Happening>, Phrase> {
    if entries.len() + game.happenings.set.len() + game.happenings.deck.len() > MAX_EVENTS {
        return Err(phrase!("house.too_many_events", limit = MAX_EVENTS).at(&source.path));
    }
    entries.iter().map(|entry| entry.build(source, world, game, earliest)).collect()
}

/// Each line is a unit.
pub fn garrison(world: World, game: &Game, called: &str, at: &str, units: &str) -> Result<Garrison, Phrase> {
    let lines = units.lines().map(str::trim).filter(|line| !line.is_empty());
    let units =
        lines.take(MAX_UNITS + 1).map(|line| values::unit(line, world.rules).map_err(|problem| problem.at(line)));
    let garrison =
        Garrison { name: name(called)?, at: open_place(world.map, at)?, units: units.collect::<Result<_, _>>()? };
    check(&garrison, game).map(|()| garrison)
}

fn check(garrison: &Garrison, game: &Game) -> Result<(), Phrase> {
    if game.find_player(&garrison.name).is_some() {
        Err(phrase!("house.name_taken", name = garrison.name))
    } else if garrison.units.iter().all(|unit| unit.is_wreck()) || garrison.units.len() > MAX_UNITS {
        Err(phrase!("house.no_units", limit = MAX_UNITS))
    } else {
        Ok(())
    }
}

impl GarrisonEntry {
    fn build(&self, source: &Source, world: World, game: &Game) -> Result<Garrison, Phrase> {
        let units = self.units.iter().map(|text| source.check(text, |text| values::unit(text, world.rules)));
        let garrison = Garrison {
            name: source.check(&self.name, |typed| name(typed))?,
            at: source.check(&self.at, |typed| open_place(world.map, typed))?,
            units: units.collect::<Result<_, _>>()?,
        };
        source.check(&self.name, |_| check(&garrison, game)).map(|()| garrison)
    }

    pub fn post(&self, source: &Source, world: World, game: &mut Game) -> Result<(), Phrase> {
        let garrison = self.build(source, world, game)?;
        if game.find_garrison(&garrison.name).is_some() {
            Err(source.error(self.name.span(), phrase!("house.name_taken", name = garrison.name)))
        } else if game.post_garrison(&garrison) {
            Ok(())
        } else {
            Err(source.error(self.at.span(), phrase!("house.occupied", place = world.map.name(garrison.at))))
        }
    }
}

fn within<T: PartialOrd + ToString + Copy>(value: T, min: T, max: T) -> Result<T, Phrase> {
    let refusal = || phrase!("value.out_of_range", min = min.to_string(), max = max.to_string());
    (min..=max).contains(&value).then_some(value).ok_or_else(refusal)
}

impl EventEntry {
    fn build(&self, source: &Source, world: World, game: &Game, earliest: u32) -> Result<Happening, Phrase> {
        let text = |text: &Wording| {
            let text = text.both();
            let fits =
                [&text.en, &text.ru].iter().all(|one| (1..=MAX_TEXT_CHARS).contains(&one.trim().chars().count()));
            fits.then_some(text).ok_or_else(|| phrase!("house.bad_text", limit = MAX_TEXT_CHARS))
        };
        let turn = |&turn: &u32| if turn >= earliest { Ok(turn) } else { Err(phrase!("house.too_early", earliest)) };
        let turns = self.turns.as_ref().map(|turns| source.check(turns, |&turns| within(turns, 1, MAX_TURNS)));
        let close = self.close.iter().map(|at| source.check(at, |typed| place(world.map, typed)));
        let points = |(player, &points): (&Spanned<String>, &i32)| {
            Ok((source.check(player, |typed| values::player(game, typed))?, points.into()))
        };
        Ok(Happening {
            text: source.check(&self.text, text)?,
            turn: self.turn.as_ref().map(|written| source.check(written, turn)).transpose()?,
            turns: turns.unwrap_or(Ok(1))?,
            income: self.income.as_ref().map(|income| income.build(source, world, game)).transpose()?,
            close: close.collect::<Result<_, _>>()?,
            points: self.points.iter().map(points).collect::<Result<_, Phrase>>()?,
            garrison: self.garrison.as_ref().map(|garrison| garrison.build(source, world, game)).transpose()?,
        })
    }
}

impl IncomeEntry {
    fn build(&self, source: &Source, world: World, game: &Game) -> Result<(i32, Scope), Phrase> {
        let scope = match (&self.player, &self.terrain, &self.territory) {
            (None, None, None) => Scope::Everyone,
            (Some(one), None, None) => Scope::Player(source.check(one, |typed| values::player(game, typed))?),
            (None, Some(one), None) => Scope::Terrain(source.check(one, |typed| values::terrain(world.rules, typed))?),
            (None, None, Some(one)) => Scope::Territory(source.check(one, |typed| place(world.map, typed))?),
            _ => return Err(source.error(self.percent.span(), phrase!("house.two_scopes"))),
        };
        Ok((source.check(&self.percent, |&percent| within(percent, -100, MAX_PERCENT))?, scope))
    }
}
