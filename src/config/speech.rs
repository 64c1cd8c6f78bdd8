//! The GM's language, found before anything else, so that even a mistake in the config can be told in it.

use std::path::Path;

use toml::de::{DeTable, DeValue};

use crate::files::source::{Source, read_bytes};
use crate::files::templates;
use crate::i18n::{Globals, Language, Overrides, Phrase, Texts};
use crate::text::decode::decode;
use crate::time::Zone;

pub struct Speech {
    pub texts: Texts,
    pub language: Language,
}

impl Speech {
    pub fn built_in(language: Language) -> Self {
        Self { texts: Texts::new(Globals::default(), Overrides::new()), language }
    }

    pub fn word(&self, phrase: &Phrase) -> String {
        self.texts.word(self.language, phrase)
    }

    /// It takes what it can from a config that is broken, and from the system the rest.
    pub fn of(config: &Path) -> Self {
        let source = Source::new(config, &decode(&read_bytes(config).unwrap_or_default(), None).text);
        let (table, _mistakes) = DeTable::parse_recoverable(&source.text);
        let table = DeValue::Table(table.into_inner());
        let text_at =
            |keys: &[&str]| keys.iter().try_fold(&table, |value, key| Some(value.get(*key)?.get_ref()))?.as_str();
        let overrides = text_at(&["templates"]).and_then(|folder| templates::load(&source.beside(folder.trim())).ok());
        let zone = text_at(&["schedule", "zone"]).and_then(|name| Zone::parse(name).ok()).unwrap_or_default();
        let texts = Texts::new(Globals { zone, ..Globals::default() }, overrides.unwrap_or_default());
        let written = [text_at(&["gm", "language"]), text_at(&["language"])];
        let language = written.into_iter().flatten().find_map(|typed| Language::find(typed, &texts.languages()).ok());
        Self { texts, language: language.unwrap_or_else(Language::of_system) }
    }
}
