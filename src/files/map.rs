//! The map of a campaign or scenario file: rows of hexes, or named territories.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use toml::Spanned;

use super::source::Source;
use super::values::{self, name, place};
use crate::i18n::{Phrase, phrase};
use crate::rules::map::{Map, Spot, Territory};
use crate::rules::name::{fold_lookalikes, is_dash};
use crate::rules::ruleset::Ruleset;

pub const MAX_TERRITORIES: usize = 20_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TerritoryEntry {
    name: Spanned<String>,
    terrain: Spanned<String>,
    #[serde(default, alias = "neighbors")]
    neighbours: Vec<Spanned<String>>,
    x: Option<f64>,
    y: Option<f64>,
}

pub fn build(
    source: &Source,
    rules: &Ruleset,
    rows: Option<&Spanned<String>>,
    entries: &[TerritoryEntry],
) -> Result<Map, Phrase> {
    match (rows, entries) {
        (Some(rows), []) => hexes(source, rules, rows),
        (None, [_, ..]) => free_form(source, rules, entries),
        (Some(rows), _) => Err(source.error(rows.span(), phrase!("campaign_file.two_maps"))),
        (None, []) => Err(phrase!("campaign_file.no_map").at(&source.path)),
    }
}

pub type Titles = BTreeMap<Spanned<String>, Spanned<String>>;

pub fn with_titles(source: &Source, map: Map, titles: &Titles) -> Result<Map, Phrase> {
    if titles.is_empty() {
        return Ok(map);
    }
    let mut territories = Vec::from(map.clone());
    let mut taken = BTreeMap::new();
    for (written, title) in titles {
        let at = source.check(written, |typed| place(&map, typed))?;
        let text = source.check(title, |typed| values::title(&map, at, typed))?;
        if let Some(other) = taken.insert(fold_lookalikes(&text), map.code(at)) {
            return Err(source.error(title.span(), phrase!("campaign_file.title_taken", typed = text, other)));
        }
        territories[at.0].titles = vec![(0, text)];
    }
    Ok(territories.into())
}

/// As `map` is written in a file.
pub fn rows_as_text(rows: &[Vec<Option<String>>]) -> String {
    let cell = |terrain: &Option<String>| format!("{:10} ", terrain.as_deref().unwrap_or("-"));
    rows.iter().map(|row| row.iter().map(cell).collect::<String>().trim_end().to_owned() + "\n").collect()
}

fn hexes(source: &Source, rules: &Ruleset, text: &Spanned<String>) -> Result<Map, Phrase> {
    let mut rows = Vec::new();
    let mut cells = 0;
    for line in text.get_ref().lines().filter(|line| !line.trim().is_empty()) {
        let words = line.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';')).filter(|word| !word.is_empty());
        let cell = |word: &str| {
            cells += 1;
            if cells > MAX_TERRITORIES {
                return Err(phrase!("campaign_file.map_too_large", limit = MAX_TERRITORIES));
            }
            if word.chars().all(is_dash) { Ok(None) } else { values::terrain(rules, word).map(Some) }
        };
        rows.push(
            words.map(cell).collect::<Result<Vec<_>, _>>().map_err(|error| source.error_near(line.trim(), error))?,
        );
    }
    let map = Map::hexes(&rows);
    if map.size() == 0 {
        return Err(source.error(text.span(), phrase!("campaign_file.empty_map")));
    }
    Ok(map)
}

fn free_form(source: &Source, rules: &Ruleset, entries: &[TerritoryEntry]) -> Result<Map, Phrase> {
    if entries.len() > MAX_TERRITORIES {
        return Err(phrase!("campaign_file.map_too_large", limit = MAX_TERRITORIES).at(&source.path));
    }
    let territory = |entry: &TerritoryEntry| {
        let spot = match (entry.x, entry.y) {
            (Some(x), Some(y)) if x.abs() < 1e6 && y.abs() < 1e6 => Spot::Point { x, y },
            (None, None) => Spot::Anywhere,
            _ => {
                return Err(source.error(entry.name.span(), phrase!("campaign_file.half_a_position")));
            }
        };
        let terrain = source.check(&entry.terrain, |typed| values::terrain(rules, typed))?;
        Ok(Territory::new(source.check(&entry.name, |typed| name(typed))?.to_string(), terrain, spot))
    };
    let unlinked = Map::from(entries.iter().map(territory).collect::<Result<Vec<_>, _>>()?);
    let mut links = vec![BTreeSet::new(); entries.len()];
    for (here, entry) in unlinked.places().zip(entries) {
        if unlinked.find(entry.name.get_ref()) != Some(here) {
            return Err(source.error(entry.name.span(), phrase!("campaign_file.territory_twice")));
        }
        for neighbour in &entry.neighbours {
            let there = source.check(neighbour, |typed| place(&unlinked, typed))?;
            if there != here {
                links[here.0].insert(there);
                links[there.0].insert(here);
            }
        }
    }
    let linked = Vec::from(unlinked).into_iter().zip(links);
    Ok(linked
        .map(|(territory, links)| Territory { neighbours: links.into_iter().collect(), ..territory })
        .collect::<Vec<_>>()
        .into())
}
