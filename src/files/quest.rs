//! A quest as the GM writes it, in the campaign file or in a file of its own.

use serde::Deserialize;
use toml::Spanned;

use super::source::Source;
use super::values::{self, place};
use crate::i18n::{Phrase, phrase};
use crate::rules::World;
use crate::rules::quest::{Condition, Goal, Medal, Quest};

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct QuestEntry {
    bronze: Option<GoalEntry>,
    silver: Option<GoalEntry>,
    gold: Option<GoalEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GoalEntry {
    text: Spanned<String>,
    #[serde(default)]
    bonus: u32,
    #[serde(default)]
    hold: Vec<Spanned<String>>,
    turns: Option<u32>,
    terrain: Option<Spanned<String>>,
    count: Option<usize>,
    income: Option<u32>,
    wins: Option<u32>,
    building: Option<Spanned<String>>,
    #[serde(default)]
    awarded: bool,
}

pub fn parse(source: &Source, world: World) -> Result<Quest, Phrase> {
    source.parse::<QuestEntry>()?.build(source, world)
}

impl QuestEntry {
    pub fn build(&self, source: &Source, world: World) -> Result<Quest, Phrase> {
        let levels = [(Medal::Bronze, &self.bronze), (Medal::Silver, &self.silver), (Medal::Gold, &self.gold)];
        levels
            .into_iter()
            .filter_map(|(medal, entry)| Some(entry.as_ref()?.build(source, world).map(|goal| (medal, goal))))
            .collect()
    }
}

impl GoalEntry {
    fn build(&self, source: &Source, world: World) -> Result<Goal, Phrase> {
        if (self.turns.is_some() && self.hold.is_empty()) || (self.count.is_some() && self.terrain.is_none()) {
            return Err(source.error(self.text.span(), phrase!("campaign_file.quest_keys")));
        }
        let mut conditions = Vec::new();
        if !self.hold.is_empty() {
            let places = self
                .hold
                .iter()
                .map(|name| source.check(name, |typed| place(world.map, typed)))
                .collect::<Result<_, _>>()?;
            conditions.push(Condition::Hold { places, turns: self.turns.unwrap_or(1) });
        }
        if let Some(terrain) = &self.terrain {
            let terrain = source.check(terrain, |typed| values::terrain(world.rules, typed))?;
            conditions.push(Condition::Terrain { terrain, count: self.count.unwrap_or(1) });
        }
        if let Some(building) = &self.building {
            conditions.push(Condition::Building(source.check(building, |typed| values::building(world.rules, typed))?));
        }
        conditions.extend(self.income.map(|income| Condition::Income(income.into())));
        conditions.extend(self.wins.map(Condition::Wins));
        Ok(Goal {
            text: self.text.get_ref().trim().to_owned(),
            conditions,
            bonus: self.bonus.into(),
            turns_held: 0,
            awarded: self.awarded,
        })
    }
}
