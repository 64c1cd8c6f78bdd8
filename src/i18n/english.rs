//! The technical log and JSON are in English, whatever the GM's language.

use std::fmt;

use super::language::Language;
use super::phrase::Phrase;
use super::texts::Texts;

impl fmt::Display for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Texts::built_in().word(Language::ENGLISH, self))
    }
}

impl std::error::Error for Phrase {}
