//! A language is the code that names its folder of phrases.

use std::fmt;

use icu_locale_core::LanguageIdentifier;
use icu_locale_core::subtags::{self, language};
use icu_plurals::PluralRules;
use serde::{Deserialize, Serialize};

use super::catalogue;
use super::phrase::{Phrase, phrase};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Language(subtags::Language);

impl Language {
    /// It stands in for any phrase that another language lacks.
    pub const ENGLISH: Self = Self(language!("en"));
    pub const RUSSIAN: Self = Self(language!("ru"));

    /// Two or three letters, as in ISO 639.
    pub fn from_code(code: &str) -> Option<Self> {
        code.parse().ok().map(Self)
    }

    pub fn code(&self) -> &str {
        self.0.as_str()
    }

    /// The spelling of an order that suits a reader of this language.
    pub fn pick(self, spellings: crate::rules::ruleset::Bilingual) -> String {
        if self == Self::RUSSIAN { spellings.ru } else { spellings.en }
    }

    pub fn built_in() -> Vec<Self> {
        catalogue::language_codes().filter_map(Self::from_code).collect()
    }

    /// One of `known`, by its code or by a name for it.
    pub fn find(typed: &str, known: &[Self]) -> Result<Self, Phrase> {
        let wanted = typed.trim().to_lowercase();
        let is_called_so = |language: &&Self| {
            let names = catalogue::phrases(language.code()).remove("language.called").unwrap_or_default();
            names.split_whitespace().any(|name| name == wanted)
        };
        let found = known.iter().find(|language| language.code() == wanted).or_else(|| known.iter().find(is_called_so));
        found.copied().ok_or_else(|| phrase!("value.no_such_language", typed, known))
    }

    /// The first of the system's languages that is built in.
    pub fn of_system() -> Self {
        let mut preferred = sys_locale::get_locales().filter_map(|name| Self::from_code(name.split('-').next()?));
        preferred.find(|language| Self::built_in().contains(language)).unwrap_or(Self::ENGLISH)
    }

    /// Which of the two languages that orders can be written in a text is mostly in.
    pub fn of_text(text: &str) -> Self {
        let cyrillic = text.chars().filter(|c| ('а'..='я').contains(c)).count();
        let latin = text.chars().filter(char::is_ascii_lowercase).count();
        if cyrillic * 2 > latin { Self::RUSSIAN } else { Self::ENGLISH }
    }

    /// Which form of a word goes with a number. The forms are counted in Unicode's order: zero, one, two, few,
    /// many and other, leaving out those that the language lacks.
    pub(super) fn plural_form(self, count: u64) -> usize {
        let Ok(rules) = PluralRules::try_new_cardinal((&LanguageIdentifier::from(self.0)).into()) else { return 0 };
        let category = rules.category_for(count);
        rules.categories().position(|one| one == category).unwrap_or(0)
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.code())
    }
}

impl std::str::FromStr for Language {
    type Err = Phrase;

    fn from_str(typed: &str) -> Result<Self, Phrase> {
        Self::find(typed, &Self::built_in())
    }
}

impl TryFrom<String> for Language {
    type Error = &'static str;

    fn try_from(code: String) -> Result<Self, Self::Error> {
        Self::from_code(&code).ok_or("not a language's code")
    }
}

impl From<Language> for String {
    fn from(language: Language) -> Self {
        language.to_string()
    }
}
