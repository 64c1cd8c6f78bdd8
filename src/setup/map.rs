//! The map of a campaign or scenario file: rows of hexes, or named territories.

use std::collections::BTreeSet;

use anyhow::{Result, anyhow, bail, ensure};
use serde::Deserialize;
use toml::Spanned;

use super::file::{Source, offer};
use crate::orders::MAX_NAME_CHARS;
use crate::rules::map::{Map, Place, Spot, Territory};
use crate::rules::name::{Name, is_dash};
use crate::rules::ruleset::{Ruleset, Table, Term};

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

pub fn term<T: Term>(table: &Table<T>, what: &str, typed: &str) -> Result<String> {
    table.find(typed).map(|row| row.id().to_owned()).ok_or_else(|| {
        let ids: Vec<&str> = table.iter().map(Term::id).collect();
        anyhow!("there is no {what} \"{typed}\". {}", offer(typed, &ids))
    })
}

pub fn place(map: &Map, typed: &str) -> Result<Place> {
    map.find(typed).ok_or_else(|| match map.suggest(typed) {
        Some(near) => anyhow!("there is no territory \"{typed}\". Did you mean \"{near}\"?"),
        None => anyhow!(
            "there is no territory \"{typed}\" on the map, which runs from {} to {}",
            map.name(Place(0)),
            map.name(Place(map.size() - 1))
        ),
    })
}

pub fn build(
    source: &Source,
    rules: &Ruleset,
    rows: Option<&Spanned<String>>,
    entries: &[TerritoryEntry],
) -> Result<Map> {
    match (rows, entries) {
        (Some(rows), []) => hexes(source, rules, rows),
        (None, [_, ..]) => free_form(source, rules, entries),
        (Some(rows), _) => {
            Err(source.error(rows.span(), "the file has both a `map` and [[territory]] sections. Keep one kind"))
        }
        (None, []) => {
            bail!("{} has no map. Add `map` above the first section, or [[territory]] sections", source.path.display())
        }
    }
}

fn hexes(source: &Source, rules: &Ruleset, text: &Spanned<String>) -> Result<Map> {
    let (mut rows, mut cells) = (Vec::new(), 0);
    for line in text.get_ref().lines().filter(|line| !line.trim().is_empty()) {
        let words = line.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';')).filter(|word| !word.is_empty());
        let cell = |word: &str| {
            cells += 1;
            ensure!(cells <= MAX_TERRITORIES, "the map is over the limit of {MAX_TERRITORIES} hexes");
            if word.chars().all(is_dash) { Ok(None) } else { term(&rules.terrains, "terrain", word).map(Some) }
        };
        rows.push(words.map(cell).collect::<Result<Vec<_>>>().map_err(|error| source.error_near(line.trim(), error))?);
    }
    let map = Map::hexes(&rows);
    if map.size() == 0 {
        return Err(source.error(text.span(), "the map is empty. Write one line of terrains for each row"));
    }
    Ok(map)
}

fn free_form(source: &Source, rules: &Ruleset, entries: &[TerritoryEntry]) -> Result<Map> {
    ensure!(
        entries.len() <= MAX_TERRITORIES,
        "{}: the map is over the limit of {MAX_TERRITORIES} territories",
        source.path.display()
    );
    let territory = |entry: &TerritoryEntry| {
        let spot = match (entry.x, entry.y) {
            (Some(x), Some(y)) if x.abs() < 1e6 && y.abs() < 1e6 => Spot::Point { x, y },
            (None, None) => Spot::Anywhere,
            _ => {
                return Err(source
                    .error(entry.name.span(), "give this territory both x and y, each under a million, or neither"));
            }
        };
        let terrain = source.check(&entry.terrain, |typed| term(&rules.terrains, "terrain", typed))?;
        Ok(Territory {
            name: source.check(&entry.name, |typed| name(typed))?.to_string(),
            terrain,
            neighbours: Vec::new(),
            spot,
        })
    };
    let unlinked = Map::from(entries.iter().map(territory).collect::<Result<Vec<_>>>()?);
    let mut links = vec![BTreeSet::new(); entries.len()];
    for (here, entry) in unlinked.places().zip(entries) {
        if unlinked.find(entry.name.get_ref()) != Some(here) {
            return Err(source.error(entry.name.span(), "a later territory has this name too. Rename one"));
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

pub fn name(typed: &str) -> Result<Name> {
    let name = Name::new(typed);
    ensure!(
        !name.key().is_empty() && name.as_str().chars().count() <= MAX_NAME_CHARS,
        "a name needs 1 to {MAX_NAME_CHARS} characters"
    );
    Ok(name)
}
