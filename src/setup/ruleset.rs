//! Loads a ruleset, and refuses one that the rules could not play by.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;
use std::collections::HashMap;

use super::file::Source;
use crate::rules::name::fold;
use crate::rules::ruleset::{Ruleset, Table, Term};

pub const BUILT_IN: &str = include_str!("../../data/rules.toml");

/// Keeps every product of two numbers well within range.
const MAX_NUMBER: u64 = 1_000_000;

pub fn load(path: Option<&Path>) -> Result<Ruleset> {
    let Some(path) = path else { return Source::new("the built-in ruleset", BUILT_IN).parse() };
    parse(&Source::read(path)?)
}

fn parse(source: &Source) -> Result<Ruleset> {
    let rules: Ruleset = source.parse()?;
    if let Some(number) = too_large(&serde_json::to_value(&rules)?) {
        return Err(source.error_near(&number.to_string(), format!("{number} is over the limit of {MAX_NUMBER}")));
    }
    let defaults = &rules.unit_defaults;
    let checks = [
        (
            rules.supply.bands.is_sorted_by(|near, far| near.up_to < far.up_to),
            "bands",
            "the bands must go from the nearest to the farthest",
        ),
        (
            rules.movement.speeds.is_sorted_by(|slow, fast| slow.inches < fast.inches),
            "speeds",
            "the speeds must go from the slowest to the fastest",
        ),
        (
            rules.movement.speeds.iter().all(|band| band.territories <= 50),
            "speeds",
            "a speed is at most 50 territories",
        ),
        (rules.upgrades.iter().all(|upgrade| upgrade.speed <= 50), "[[upgrades]]", "an upgrade's speed is at most 50"),
        (
            rules.experience.levels.is_sorted_by(|low, high| low.xp < high.xp),
            "levels",
            "the levels must go from the lowest to the highest",
        ),
        (rules.retreat.wound_dice <= 20, "wound_dice", "wound_dice is at most 20"),
        (matches!(rules.retreat.hit_die, 1 | 2 | 3 | 6), "hit_die", "hit_die is 1, 2, 3 or 6"),
        (matches!(rules.recovery.rally_die, 1 | 2 | 3 | 6), "rally_die", "rally_die is 1, 2, 3 or 6"),
        (
            defaults.min.min(defaults.wounds).min(defaults.toughness).min(defaults.armour) > 0,
            "[unit_defaults]",
            "min, toughness, wounds and armour are at least 1",
        ),
        ((2..=7).contains(&defaults.save), "[unit_defaults]", "save is 2 to 7"),
    ];
    if let Some((_, needle, message)) = checks.into_iter().find(|(holds, ..)| !holds) {
        return Err(source.error_near(needle, message));
    }
    let groups = [&rules.groups.line, &rules.groups.patrol, &rules.groups.raider, &rules.groups.stealth];
    for (group, kind) in groups.into_iter().zip(["line", "patrol", "raider", "stealth"]) {
        if group.min_points > group.max_points || group.slots.values().any(|(min, max)| min > max) {
            return Err(source.error_near(&format!("groups.{kind}"), "a minimum here is above its maximum"));
        }
    }
    let is_colour = |text: &String| {
        text.strip_prefix('#').is_some_and(|hex| hex.len() == 6 && hex.chars().all(|c| c.is_ascii_hexdigit()))
    };
    if let Some(colour) =
        rules.terrains.iter().filter_map(|terrain| terrain.colour.as_ref()).find(|colour| !is_colour(colour))
    {
        return Err(source.error_near(colour, "write a colour as # and six hex digits, such as \"#a9c49a\""));
    }
    check_spellings(source, &rules.terrains)?;
    check_spellings(source, &rules.buildings)?;
    check_spellings(source, &rules.upgrades)?;
    Ok(rules)
}

fn too_large(value: &Value) -> Option<u64> {
    match value {
        Value::Array(items) => items.iter().find_map(too_large),
        Value::Object(fields) => fields.values().find_map(too_large),
        other => other.as_u64().filter(|&number| number > MAX_NUMBER),
    }
}

fn check_spellings<T: Term>(source: &Source, table: &Table<T>) -> Result<()> {
    let mut rows: HashMap<String, usize> = HashMap::new();
    for (at, row) in table.iter().enumerate() {
        for word in row.spellings() {
            if fold(word).is_empty() || *rows.entry(fold(word)).or_insert(at) != at {
                let message =
                    format!("\"{word}\" is empty or names another row too. Give \"{}\" a name of its own", row.id());
                return Err(source.error_near(&format!("\"{}\"", row.id()), message));
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_ruleset_is_sound_and_whole() {
        let rules = parse(&Source::new("rules.toml", BUILT_IN)).unwrap();
        assert_eq!((rules.codices.len(), rules.terrains.iter().len(), rules.upgrades.iter().len()), (16, 8, 41));
    }

    #[test]
    fn a_ruleset_that_cannot_be_played_is_refused_at_its_line() {
        for (from, to, expected) in [
            ("hit_die = 3", "hit_die = 0", "1, 2, 3 or 6"),
            ("cost = 150", "cost = 99999999", "over the limit"),
            ("ru = \"база\"", "ru = \"аванпост\"", "names another row"),
        ] {
            let line = BUILT_IN.lines().position(|line| line.contains(from)).unwrap() + 1;
            let error = parse(&Source::new("rules.toml", &BUILT_IN.replace(from, to))).unwrap_err().to_string();
            assert!(error.contains(expected) && error.contains(&format!("line {line}:")), "{error}");
        }
    }
}
