//! Loads a ruleset, and refuses one that the rules could not play by.

use std::path::Path;

use serde_json::Value;
use std::collections::HashMap;

use super::source::Source;
use crate::i18n::{Phrase, phrase};
use crate::rules::name::fold;
use crate::rules::ruleset::{Revision, Ruleset, Table, Term};

pub const BUILT_IN: &str = include_str!("../../data/rules.toml");

/// Keeps every product of two numbers well within range.
const MAX_NUMBER: u64 = 1_000_000;

pub fn load(path: Option<&Path>) -> Result<Ruleset, Phrase> {
    let rules = match path {
        Some(path) => parse(&Source::read(path)?)?,
        None => Source::typed(BUILT_IN).parse()?,
    };
    Ok(Ruleset { revision: Revision::LATEST, ..rules })
}

pub fn parse(source: &Source) -> Result<Ruleset, Phrase> {
    let rules: Ruleset = source.parse()?;
    if let Some(number) = too_large(&serde_json::to_value(&rules).unwrap_or_default()) {
        return Err(source.error_near(&number.to_string(), phrase!("ruleset.too_large", number, limit = MAX_NUMBER)));
    }
    let defaults = &rules.unit_defaults;
    let checks = [
        (rules.supply.bands.is_sorted_by(|near, far| near.up_to < far.up_to), "bands", phrase!("ruleset.bands")),
        (
            rules.movement.speeds.is_sorted_by(|slow, fast| slow.inches < fast.inches),
            "speeds",
            phrase!("ruleset.speeds"),
        ),
        (rules.movement.speeds.iter().all(|band| band.territories <= 50), "speeds", phrase!("ruleset.speed")),
        (rules.upgrades.iter().all(|upgrade| upgrade.speed <= 50), "[[upgrades]]", phrase!("ruleset.upgrade_speed")),
        (rules.experience.levels.is_sorted_by(|low, high| low.xp < high.xp), "levels", phrase!("ruleset.levels")),
        (rules.retreat.wound_dice <= 20, "wound_dice", phrase!("ruleset.wound_dice")),
        (matches!(rules.retreat.hit_die, 1 | 2 | 3 | 6), "hit_die", phrase!("ruleset.die", key = "hit_die")),
        (matches!(rules.recovery.rally_die, 1 | 2 | 3 | 6), "rally_die", phrase!("ruleset.die", key = "rally_die")),
        (
            defaults.min.min(defaults.wounds).min(defaults.toughness).min(defaults.armour) > 0,
            "[unit_defaults]",
            phrase!("ruleset.defaults"),
        ),
        ((2..=7).contains(&defaults.save), "[unit_defaults]", phrase!("ruleset.save")),
    ];
    if let Some((_, needle, message)) = checks.into_iter().find(|(holds, ..)| !holds) {
        return Err(source.error_near(needle, message));
    }
    let groups = [&rules.groups.line, &rules.groups.patrol, &rules.groups.raider, &rules.groups.stealth];
    for (group, kind) in groups.into_iter().zip(["line", "patrol", "raider", "stealth"]) {
        if group.min_points > group.max_points || group.slots.values().any(|(min, max)| min > max) {
            return Err(source.error_near(&format!("groups.{kind}"), phrase!("ruleset.minimum")));
        }
    }
    let is_colour = |text: &String| {
        text.strip_prefix('#').is_some_and(|hex| hex.len() == 6 && hex.chars().all(|c| c.is_ascii_hexdigit()))
    };
    if let Some(colour) =
        rules.terrains.iter().filter_map(|terrain| terrain.colour.as_ref()).find(|colour| !is_colour(colour))
    {
        return Err(source.error_near(colour, phrase!("ruleset.colour")));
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

fn check_spellings<T: Term>(source: &Source, table: &Table<T>) -> Result<(), Phrase> {
    let mut rows: HashMap<String, usize> = HashMap::new();
    for (at, row) in table.iter().enumerate() {
        for word in row.spellings() {
            if fold(word).is_empty() || *rows.entry(fold(word)).or_insert(at) != at {
                let message = phrase!("ruleset.name_taken", word, row = row.id());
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
        assert_eq!((rules.codices.len(), rules.terrains.iter().len(), rules.upgrades.iter().len()), (16, 9, 41));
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
