//! Units: what a player described, and what has happened to it since.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Points;
use super::name::Name;
use super::ruleset::{Level, Ruleset, Upgrade};

pub const MAX_MODELS: u32 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Slot {
    Hq,
    Troops,
    Elite,
    Fast,
    Heavy,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum UnitKind {
    Infantry,
    Jump,
    Bike,
    Cavalry,
    Monster,
    Vehicle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tag {
    Character,
    Named,
    Hero,
    Tank,
    FastVehicle,
    OpenTopped,
    Infiltrate,
    Stealth,
    Scout,
}

/// Which upgrades a unit may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Class {
    Squads,
    Vehicles,
    Characters,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Description {
    pub name: Name,
    pub slot: Slot,
    pub kind: UnitKind,
    pub price: Points,
    pub size: u32,
    pub speed: u32,
    pub min: u32,
    pub toughness: u32,
    pub wounds: u32,
    pub save: u32,
    pub armour: u32,
    pub tags: BTreeSet<Tag>,
    pub transport: Option<Name>,
    /// In the player's own words. Its cost is part of the price.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub wargear: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Condition {
    #[default]
    Ok,
    Damaged,
    Wreck,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TakenUpgrade {
    pub id: String,
    pub detail: Option<String>,
    /// The starting hero's, which uses up no level.
    pub free: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    pub id: String,
    /// The description's name, with a number if the army already had one.
    pub name: Name,
    /// Shared, since units are copied far more often than they change.
    pub description: Arc<Description>,
    pub lost: u32,
    pub condition: Condition,
    pub xp: u32,
    pub upgrades: Vec<TakenUpgrade>,
    pub equipment: Vec<String>,
}

impl Unit {
    /// The id and the final name come when it joins an army.
    pub fn new(description: Arc<Description>) -> Self {
        Self {
            id: String::new(),
            name: description.name.clone(),
            description,
            lost: 0,
            condition: Condition::Ok,
            xp: 0,
            upgrades: Vec::new(),
            equipment: Vec::new(),
        }
    }

    pub fn description_mut(&mut self) -> &mut Description {
        Arc::make_mut(&mut self.description)
    }

    /// What it came with, then what it was given.
    pub fn wargear(&self) -> Vec<String> {
        [&self.description.wargear[..], &self.equipment].concat()
    }

    pub fn models(&self) -> u32 {
        self.description.size - self.lost
    }

    pub fn price_of(&self, models: u32) -> Points {
        (self.description.price * Points::from(models)).div_ceil(self.description.size.into())
    }

    pub fn points(&self) -> Points {
        match self.condition {
            Condition::Wreck => 0,
            _ if self.lost == 0 => self.description.price,
            _ => self.description.price - self.price_of(self.lost),
        }
    }

    pub fn is_wreck(&self) -> bool {
        self.condition == Condition::Wreck
    }

    pub fn is_vehicle(&self) -> bool {
        self.description.kind == UnitKind::Vehicle
    }

    pub fn is(&self, tag: Tag) -> bool {
        self.description.tags.contains(&tag)
    }

    /// Has the tag, or an upgrade that gives it.
    pub fn counts_as(&self, tag: Tag, rules: &Ruleset) -> bool {
        self.is(tag) || self.skills(rules).any(|skill| skill.tag == Some(tag))
    }

    pub fn class(&self) -> Class {
        if self.is(Tag::Character) {
            Class::Characters
        } else if self.is_vehicle() {
            Class::Vehicles
        } else {
            Class::Squads
        }
    }

    pub fn skills<'a>(&'a self, rules: &'a Ruleset) -> impl Iterator<Item = &'a Upgrade> {
        self.upgrades.iter().filter_map(|taken| rules.upgrades.get(&taken.id))
    }

    pub fn levels<'a>(&self, rules: &'a Ruleset) -> &'a [Level] {
        let levels = &rules.experience.levels;
        &levels[..levels.partition_point(|level| level.xp <= self.xp)]
    }

    pub fn picks(&self, rules: &Ruleset) -> usize {
        self.levels(rules).len().saturating_sub(self.upgrades.iter().filter(|taken| !taken.free).count())
    }
}

/// An id such as `k7mx`. It comes from names and not from a counter, so it tells nothing about the rest of the army;
/// the salt keeps anyone from finding its name by trying likely ones.
pub fn short_id(salt: &str, player: &Name, unit: &Name, attempt: u32) -> String {
    const LETTERS: &[u8] = b"abcdefghjkmnpqrstuvwxyz";
    const DIGITS: &[u8] = b"23456789";
    let digest = Sha256::digest(format!("{salt}{}\n{}\n{attempt}", player.key(), unit.key()));
    let alphabets = [LETTERS, DIGITS, LETTERS, LETTERS].into_iter().zip(digest);
    alphabets.map(|(alphabet, byte)| char::from(alphabet[usize::from(byte) % alphabet.len()])).collect()
}
