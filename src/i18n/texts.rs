//! Fills in layouts and phrases, in any language that is built in or that the GM has added.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{LazyLock, OnceLock};

use minijinja::value::Serde;
use minijinja::{Environment, Value};
use serde::Serialize;

use super::catalogue::{self, Sources};
use super::environment::{self, Globals};
use super::language::Language;
use super::phrase::{Phrase, phrase};
use crate::text::document::{Document, PICTURE};
use crate::time::Time;

/// The GM's own templates, by language and name.
pub type Overrides = BTreeMap<Language, BTreeMap<String, String>>;

pub struct Texts {
    globals: Globals,
    overrides: Overrides,
    /// Each is set up when it is first spoken.
    environments: BTreeMap<Language, OnceLock<Environment<'static>>>,
}

impl Texts {
    pub fn new(globals: Globals, overrides: Overrides) -> Self {
        let languages = Language::built_in().into_iter().chain(overrides.keys().copied());
        Self { environments: languages.map(|language| (language, OnceLock::new())).collect(), globals, overrides }
    }

    /// Of no campaign in particular.
    pub fn built_in() -> &'static Self {
        static BUILT_IN: LazyLock<Texts> = LazyLock::new(|| Texts::new(Globals::default(), Overrides::new()));
        &BUILT_IN
    }

    pub fn for_console(&self) -> Self {
        self.with_globals(Globals { in_console: true, ..self.globals.clone() })
    }

    pub fn with_example_places(&self, example_places: Option<[String; 2]>) -> Self {
        self.with_globals(Globals { example_places, ..self.globals.clone() })
    }

    pub fn with_globals(&self, globals: Globals) -> Self {
        Self::new(globals, self.overrides.clone())
    }

    pub fn has(&self, phrase: &Phrase) -> bool {
        self.environment(Language::ENGLISH).get_template(&phrase.name).is_ok()
    }

    pub fn languages(&self) -> Vec<Language> {
        self.environments.keys().copied().collect()
    }

    /// All that makes these texts differ from the built-in ones.
    pub fn particulars(&self) -> impl Serialize {
        let Globals {
            campaign,
            zone,
            private_orders,
            reads_replies,
            knows_gms_account,
            public_url,
            in_console: _,
            hides_commands,
            example_places: _,
        } = &self.globals;
        let switches = (private_orders, reads_replies, knows_gms_account, hides_commands);
        (campaign, zone.to_string(), switches, public_url, &self.overrides)
    }

    fn environment(&self, language: Language) -> &Environment<'static> {
        match self.environments.get(&language) {
            Some(cell) => cell.get_or_init(|| environment::build(language, &self.globals, self.sources(language))),
            // A player's language may be one whose folder has since been removed.
            None => self.environment(Language::ENGLISH),
        }
    }

    fn sources(&self, language: Language) -> Sources {
        let mut sources = catalogue::layouts();
        sources.extend(catalogue::phrases(Language::ENGLISH.code()));
        if language != Language::ENGLISH {
            sources.extend(catalogue::phrases(language.code()));
        }
        sources.extend(self.overrides.get(&language).cloned().unwrap_or_default());
        sources
    }

    /// `template` is a layout such as `report.txt`, or a phrase such as `footer.post`.
    pub fn render(&self, language: Language, template: &str, view: &impl Serialize) -> Result<Document, Phrase> {
        let found = self.environment(language).get_template(template);
        let rendered = found.and_then(|template| template.render(Value::from(Serde(view))));
        rendered.map(Document::new).map_err(|error| mistake(language, template, &error))
    }

    /// An enum's variant, by its phrase in `section`.
    pub fn say(&self, language: Language, section: &str, message: &impl Serialize) -> Result<Document, Phrase> {
        self.document(language, &Phrase::of(section, message))
    }

    pub fn document(&self, language: Language, phrase: &Phrase) -> Result<Document, Phrase> {
        self.render(language, &phrase.name, phrase)
    }

    /// As plain text. It cannot fail, since it words errors: a broken override gives way to the built-in phrase.
    pub fn word(&self, language: Language, phrase: &Phrase) -> String {
        let render = |texts: &Self| texts.document(language, phrase);
        render(self).or_else(|_| render(Self::built_in())).map_or_else(|_| phrase.name.clone(), |text| text.message())
    }

    /// A deadline; with none, that it has yet to be set.
    pub fn when(&self, language: Language, time: Option<Time>) -> String {
        self.word(language, &phrase!("time.or_pending", time))
    }

    /// Refuses an override that is not a well-formed template.
    pub fn check_overrides(&self) -> Result<(), Phrase> {
        for (&language, templates) in &self.overrides {
            for name in templates.keys() {
                self.environment(language).get_template(name).map_err(|error| mistake(language, name, &error))?;
            }
        }
        Ok(())
    }

    /// What the overrides do not show that the built-in templates do, and what an added language lacks.
    pub fn omissions(&self) -> Vec<Phrase> {
        let mut found = Vec::new();
        for (&language, templates) in &self.overrides {
            for template in templates.keys() {
                let own = self.shown_by(language, template);
                let built_in = Self::built_in().shown_by(language, template);
                let left_out: Vec<&String> = built_in.difference(&own).collect();
                if !left_out.is_empty() {
                    found.push(phrase!("template.leaves_out", language, template, left_out));
                }
            }
            if !Language::built_in().contains(&language) {
                let all: BTreeSet<String> = catalogue::phrases(Language::ENGLISH.code()).into_keys().collect();
                let lacking: Vec<&String> = all.iter().filter(|name| !templates.contains_key(*name)).collect();
                if !lacking.is_empty() {
                    found.push(phrase!("template.untranslated", language, lacking));
                }
            }
        }
        found
    }

    /// The variables of its own that a template uses, and the place for the map.
    fn shown_by(&self, language: Language, name: &str) -> BTreeSet<String> {
        let environment = self.environment(language);
        let Ok(template) = environment.get_template(name) else { return BTreeSet::new() };
        let mut shown: BTreeSet<String> = template.undeclared_variables(false).into_iter().collect();
        shown.retain(|variable| variable == "next_deadline" || environment.globals().all(|(name, _)| name != variable));
        shown.extend(template.source().contains(PICTURE).then(|| PICTURE.to_owned()));
        shown
    }
}

fn mistake(language: Language, template: &str, error: &minijinja::Error) -> Phrase {
    let is_syntax = error.kind() == minijinja::ErrorKind::SyntaxError;
    let template = error.name().unwrap_or(template);
    phrase!("template.mistake", language, template, line = error.line(), is_syntax, detail = error.detail())
}

#[cfg(test)]
mod tests;
