//! What the words of the plain form mean. They are spelt in `data/words/plain.toml`.

use std::sync::LazyLock;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};

use super::tokens::Token;
use super::word_files;
use crate::rules::group::GroupKind;
use crate::rules::name::{closest, fold};
use crate::rules::unit::{Slot, Tag, UnitKind};

/// The spellings of each meaning.
pub struct Lexicon<T> {
    rows: Vec<(T, &'static str)>,
    index: HashMap<String, T>,
    /// The first words of the spellings that have several.
    openers: HashSet<String>,
}

/// No spelling has more words than this.
const LONGEST: usize = 3;

impl<T: Copy + DeserializeOwned> Lexicon<T> {
    fn new(section: &str) -> Self {
        let rows = word_files::rows(&word_files::PLAIN, &section.to_lowercase());
        let index: HashMap<String, T> = rows.iter().map(|&(meaning, spelling)| (fold(spelling), meaning)).collect();
        let openers = index.keys().filter_map(|spelling| Some(spelling.split_once(' ')?.0.to_owned())).collect();
        Self { rows, index, openers }
    }

    pub fn get(&self, word: &str) -> Option<T> {
        self.index.get(word).copied()
    }

    /// The longest spelling that the tokens begin with, and the tokens after it.
    pub fn prefix<'a>(&self, tokens: &'a [Token]) -> Option<(T, &'a [Token])> {
        let first = tokens.first().filter(|token| !token.quoted)?.word();
        let longest = if self.openers.contains(first) || first.contains(' ') { LONGEST } else { 1 };
        let unquoted = tokens.iter().take(longest).take_while(|token| !token.quoted).count();
        let several = (2..=unquoted).rev().find_map(|length| {
            let words: Vec<&str> = tokens[..length].iter().map(Token::word).collect();
            Some((self.get(&words.join(" "))?, &tokens[length..]))
        });
        several.or_else(|| Some((self.get(first)?, &tokens[1..])))
    }

    pub fn whole(&self, tokens: &[Token]) -> Option<T> {
        self.prefix(tokens).filter(|(_, rest)| rest.is_empty()).map(|(meaning, _)| meaning)
    }

    pub fn rows(&self) -> impl Iterator<Item = (T, &'static str)> {
        self.rows.iter().copied()
    }

    pub fn spellings(&self) -> impl Iterator<Item = &'static str> {
        self.rows().map(|(_, spelling)| spelling)
    }

    pub fn suggest(&self, typed: &str) -> Option<String> {
        closest(typed, self.spellings())
    }
}

macro_rules! lexicon {
    ($name:ident: $meaning:ty) => {
        pub static $name: LazyLock<Lexicon<$meaning>> = LazyLock::new(|| Lexicon::new(stringify!($name)));
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Verb {
    Move,
    Raid,
    Sabotage,
    Hold,
    Form,
    Recruit,
    Replenish,
    Repair,
    Equip,
    Transfer,
    Merge,
    Disband,
    Build,
    Upgrade,
    Hero,
    Leader,
    Fallback,
    Evade,
    Ready,
    // Free wording alone has these.
    Attack,
    Enlarge,
    Unequip,
    Rename,
    Give,
    Cede,
    Truce,
    Alliance,
    War,
}

lexicon!(VERBS: Verb);

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Heading {
    Orders,
    Check,
    Battle,
    Roster,
    Approve,
    End,
}

lexicon!(HEADINGS: Heading);

lexicon!(TURN_WORDS: ());

lexicon!(FILLERS: ());

/// Fillers that say where in a route the next territory lies.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Waypoint {
    Start,
    Middle,
}

lexicon!(WAYPOINTS: Waypoint);

lexicon!(NOUNS: ());

lexicon!(EVERYONE: ());

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Switch {
    On,
    Off,
}

lexicon!(SWITCHES: Switch);

lexicon!(GROUP_KINDS: GroupKind);

lexicon!(SLOTS: Slot);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Figure {
    Models,
    Points,
    Speed,
    Min,
    Toughness,
    Wounds,
    Save,
    Armour,
    Lost,
    Xp,
}

lexicon!(FIGURES: Figure);

/// The words of a unit description that take no number.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trait {
    Kind(UnitKind),
    Tag(Tag),
    Transport,
    Has,
    Free,
    Damaged,
    Wreck,
}

lexicon!(TRAITS: Trait);

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    Winner,
    Draw,
    Confirm,
    Dispute,
    Concede,
    Log,
}

lexicon!(ANSWERS: Answer);

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Loss {
    Lost,
    Fled,
    Damaged,
    Destroyed,
    Absent,
}

lexicon!(LOSSES: Loss);

lexicon!(BY: ());

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RosterField {
    Codex,
    Name,
    About,
    Email,
}

lexicon!(ROSTER_FIELDS: RosterField);
