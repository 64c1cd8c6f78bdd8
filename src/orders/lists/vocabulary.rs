//! The words that army lists are read with.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::orders::MAX_LINE_CHARS;
use crate::orders::prose::codex;
use crate::orders::prose::glossary::Glossary;
use crate::orders::prose::scan::{Slang, Text, Word};
use crate::orders::prose::sketch::{KEYWORDS, Keyword, Sketch};
use crate::orders::word_files::{self, LISTS};
use crate::rules::ruleset::{Ruleset, Term};
use crate::rules::unit::Slot;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Field {
    Codex,
    Name,
    Character,
    History,
    Email,
    Leader,
    List,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ListWord {
    Total,
    Group,
    Line,
    Agreement,
    Transport,
    Called,
    Talk,
    Army,
}

pub static FIELDS: LazyLock<Glossary<Field>> = LazyLock::new(|| Glossary::new(word_files::rows(&LISTS, "fields")));
pub static WORDS: LazyLock<Glossary<ListWord>> = LazyLock::new(|| Glossary::new(word_files::rows(&LISTS, "words")));
static CATEGORIES: LazyLock<Glossary<Slot>> = LazyLock::new(|| Glossary::new(word_files::rows(&LISTS, "categories")));

pub struct Vocabulary<'a> {
    pub rules: &'a Ruleset,
    pub slang: Slang,
    codices: Glossary<String>,
    pub upgrades: Glossary<String>,
}

impl<'a> Vocabulary<'a> {
    pub fn new(rules: &'a Ruleset) -> Self {
        let upgrades = rules.upgrades.iter().flat_map(|row| row.spellings().map(|spelling| (row.id.clone(), spelling)));
        Self {
            rules,
            slang: Slang::new(&rules.slang),
            codices: codex::glossary(rules),
            upgrades: Glossary::new(upgrades),
        }
    }

    pub fn scan(&self, line: &str) -> Text {
        Text::of_line(&line[..line.floor_char_boundary(4 * MAX_LINE_CHARS)], &self.slang)
    }

    pub fn codex_in(&self, words: &[Word]) -> Option<String> {
        self.codices.all_in(words).next().map(|(_, codex)| codex)
    }

    pub fn is_only_a_codex(&self, words: &[Word]) -> bool {
        self.codices.find(words).is_some_and(|(_, length)| length == words.len())
    }

    pub fn codices_in(&self, words: &[Word]) -> Vec<String> {
        self.codices.all_in(words).map(|(_, codex)| codex).collect()
    }

    /// A builder's title goes from the wide to the narrow, as in "Imperium - Adeptus Astartes - Blood Angels".
    pub fn codex_in_title(&self, title: &str) -> Option<String> {
        let named = self.codices_in(&self.scan(title).words);
        named.iter().find(|codex| !codex.ends_with("Space Marines")).or(named.first()).cloned()
    }
}

pub fn has_word(words: &[Word], wanted: ListWord) -> bool {
    WORDS.all_in(words).any(|(_, word)| word == wanted)
}

/// The slot that a builder's category names, and whether that is only a guess.
pub fn slot_of_category(category: &str) -> Option<(Slot, bool)> {
    let words = Text::of(category.rsplit(':').next().unwrap_or_default()).words;
    let own = KEYWORDS.find(&words).and_then(|(keyword, length)| match keyword {
        Keyword::Slot(slot) if length == words.len() => Some((slot, false)),
        _ => None,
    });
    own.or_else(|| CATEGORIES.find(&words).filter(|&(_, length)| length == words.len()).map(|(slot, _)| (slot, true)))
}

/// Takes the kind or the tag that a builder's category names.
pub fn take_category(sketch: &mut Sketch, category: &str) {
    let words = Text::of(category).words;
    match KEYWORDS.find(&words).filter(|&(_, length)| length == words.len()) {
        // Jump troops are "Infantry" as well.
        Some((Keyword::Kind(crate::rules::unit::UnitKind::Infantry), _)) if sketch.details.kind.is_some() => {}
        Some((keyword @ (Keyword::Kind(_) | Keyword::Tag(_) | Keyword::Walker), _)) => sketch.take(keyword),
        _ => {}
    }
}
