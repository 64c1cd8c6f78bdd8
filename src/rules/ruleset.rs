//! Every number and table of the game, as the ruleset file gives them.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use std::collections::HashMap;

use super::Points;
use super::group::GroupKind;
use super::name::{closest, fold};
use super::unit::{Class, Slot, Tag};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bilingual {
    pub en: String,
    pub ru: String,
}

/// A GM's text, who need not write it twice.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged, expecting = "a text, or one each for en and ru")]
pub enum Wording {
    One(String),
    Both(Bilingual),
}

impl Wording {
    pub fn both(&self) -> Bilingual {
        match self {
            Self::One(text) => Bilingual { en: text.clone(), ru: text.clone() },
            Self::Both(both) => both.clone(),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ruleset {
    pub from_turn: Option<u32>,
    /// The program sets it, whatever the file says.
    #[serde(default, skip_serializing_if = "Revision::is_first")]
    pub revision: Revision,
    pub codices: Vec<String>,
    /// The GM's own words, each with the known one that it stands for.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub slang: BTreeMap<String, String>,
    pub missions: Vec<Bilingual>,
    pub terrains: Table<Terrain>,
    pub buildings: Table<Building>,
    pub army: ArmyRules,
    pub unit_defaults: UnitDefaults,
    pub groups: GroupTable,
    pub supply: SupplyRules,
    pub movement: MovementRules,
    pub stealth: StealthRules,
    pub raids: RaidRules,
    pub battles: BattleRules,
    pub retreat: RetreatRules,
    pub recovery: RecoveryRules,
    pub experience: ExperienceRules,
    pub upgrades: Table<Upgrade>,
}

/// Which rulings, and which reader of orders, a turn is played by. It is stored with the turn's rules, so that a
/// published turn replays as it was played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Revision {
    /// Orders are read in the plain form alone.
    #[default]
    First,
    /// Free wording is read too, and rulings 1.3, 5.3, 6.4 and 6.6 are corrected.
    Second,
}

impl Revision {
    pub const LATEST: Self = Self::Second;

    pub fn is_first(&self) -> bool {
        *self == Self::First
    }
}

/// A row that people call by its id or by a name in either language.
pub trait Term {
    fn id(&self) -> &str;
    fn name(&self) -> Bilingual;
    fn spellings(&self) -> impl Iterator<Item = &str>;
}

macro_rules! term {
    ($($row:ty),*) => {$(
        impl Term for $row {
            fn id(&self) -> &str {
                &self.id
            }

            fn name(&self) -> Bilingual {
                Bilingual { en: self.en.clone(), ru: self.ru.clone() }
            }

            fn spellings(&self) -> impl Iterator<Item = &str> {
                [&self.id, &self.en, &self.ru].into_iter().chain(&self.also).map(String::as_str)
            }
        }
    )*};
}
term!(Terrain, Building, Upgrade);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Table<T> {
    rows: Vec<T>,
    #[serde(skip)]
    by_spelling: OnceLock<HashMap<String, usize>>,
}

impl<T: Term> Table<T> {
    pub fn iter(&self) -> std::slice::Iter<'_, T> {
        self.rows.iter()
    }

    pub fn get(&self, id: &str) -> Option<&T> {
        self.rows.iter().find(|row| row.id() == id)
    }

    pub fn find(&self, typed: &str) -> Option<&T> {
        let index = self.by_spelling.get_or_init(|| {
            let rows = self.rows.iter().enumerate();
            rows.flat_map(|(at, row)| row.spellings().map(move |word| (fold(word), at))).collect()
        });
        index.get(&fold(typed)).map(|&at| &self.rows[at])
    }

    pub fn suggest(&self, typed: &str) -> Option<String> {
        closest(typed, self.rows.iter().flat_map(Term::spellings))
    }

    /// A row that a later ruleset dropped is still shown, by its id.
    pub fn name_of(&self, id: &str) -> Bilingual {
        self.get(id).map_or_else(|| Bilingual { en: id.into(), ru: id.into() }, Term::name)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Terrain {
    pub id: String,
    pub en: String,
    pub ru: String,
    #[serde(default)]
    pub also: Vec<String>,
    #[serde(default)]
    pub income: Points,
    pub colour: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub impassable: bool,
    /// For the sheet of every battle there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<Wording>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Building {
    pub id: String,
    pub en: String,
    pub ru: String,
    #[serde(default)]
    pub also: Vec<String>,
    pub cost: Points,
    #[serde(default)]
    pub supplies: bool,
    #[serde(default)]
    pub recruits: bool,
    pub port_range: Option<u32>,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub income: Points,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<Wording>,
}

fn is_zero(points: &Points) -> bool {
    *points == 0
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Upgrade {
    pub id: String,
    pub en: String,
    pub ru: String,
    #[serde(default)]
    pub also: Vec<String>,
    #[serde(rename = "for")]
    pub class: Class,
    pub effect: Bilingual,
    #[serde(default)]
    pub detail: bool,
    #[serde(default)]
    pub speed: u32,
    #[serde(default)]
    pub wounds: u32,
    pub tag: Option<Tag>,
    #[serde(default)]
    pub retreat: u32,
    #[serde(default)]
    pub rally: bool,
    #[serde(default)]
    pub outwit: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ArmyRules {
    pub starting_points: Points,
    pub min_hq: usize,
    pub min_troops: usize,
    pub territory_limit: Points,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UnitDefaults {
    pub speed: u32,
    #[serde(default, skip_serializing_if = "KindSpeeds::are_usual")]
    pub speeds: KindSpeeds,
    pub min: u32,
    pub toughness: u32,
    pub wounds: u32,
    pub save: u32,
    pub armour: u32,
}

/// The kinds that go faster than the rest (1.3).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct KindSpeeds {
    pub jump: u32,
    pub bike: u32,
    pub vehicle: u32,
    pub fast_vehicle: u32,
}

/// For a ruleset file that was written before it had these.
impl Default for KindSpeeds {
    fn default() -> Self {
        Self { jump: 12, bike: 12, vehicle: 12, fast_vehicle: 18 }
    }
}

impl KindSpeeds {
    fn are_usual(&self) -> bool {
        *self == Self::default()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroupTable {
    pub line: GroupRules,
    pub patrol: GroupRules,
    pub raider: GroupRules,
    pub stealth: GroupRules,
}

impl GroupTable {
    pub fn of(&self, kind: GroupKind) -> &GroupRules {
        match kind {
            GroupKind::Line => &self.line,
            GroupKind::Patrol => &self.patrol,
            GroupKind::Raider => &self.raider,
            GroupKind::Stealth => &self.stealth,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroupRules {
    pub min_points: Points,
    pub max_points: Points,
    /// The fewest and the most; a slot that is left out has no limit.
    pub slots: BTreeMap<Slot, (usize, usize)>,
    #[serde(default)]
    pub fast_fills_troops: bool,
    #[serde(default)]
    pub min_speed: u32,
    #[serde(default)]
    pub no_slow_tanks: bool,
    #[serde(default)]
    pub needs_tag: Vec<Tag>,
    pub retreat_damage: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SupplyRules {
    pub bands: Vec<SupplyBand>,
    pub repair_damaged_percent: Points,
    pub repair_wreck_percent: Points,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SupplyBand {
    pub up_to: u32,
    pub factor: Points,
    #[serde(default = "yes")]
    pub equip: bool,
}

fn yes() -> bool {
    true
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MovementRules {
    pub speeds: Vec<SpeedBand>,
    pub outwit: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SpeedBand {
    pub inches: u32,
    pub territories: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StealthRules {
    pub detect: u32,
    pub detect_all_stealth: u32,
    pub detect_after_defeat: u32,
    pub intel_presence: u32,
    pub intel_composition: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RaidRules {
    pub intercept: u32,
    pub intercept_fast: u32,
    pub fast_inches: u32,
    pub bonus_per_turn: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BattleRules {
    pub sabotage_reserve_percent: Points,
    pub patrol_reserve_penalty: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RetreatRules {
    pub wound_dice: u32,
    pub instant_death_toughness: u32,
    pub hit_die: u32,
    pub hit_strength: u32,
    pub glance_penalty: u32,
    pub open_topped_bonus: u32,
    pub damaged: u32,
    pub destroyed: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RecoveryRules {
    pub survive: u32,
    pub salvage_damaged_lost: u32,
    pub salvage_destroyed_won: u32,
    pub salvage_destroyed_lost: u32,
    pub hero_fails: u32,
    pub rally_die: u32,
    pub rally: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExperienceRules {
    pub took_part: u32,
    pub won: u32,
    pub kill: u32,
    pub levels: Vec<Level>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Level {
    pub xp: u32,
    pub en: String,
    pub ru: String,
}
