//! The templates: built in for each language, and overridden file by file or phrase by phrase.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow, bail};
use chrono::{DateTime, Datelike, Utc};
use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Rest, Serde};
use minijinja::{AutoEscape, Environment, Error, ErrorKind, State, UndefinedBehavior, Value, context};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

use super::document::{DEADLINE, Document, escape_into};
use crate::setup::file::{Source, offer};
use crate::zone::Zone;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[serde(try_from = "String", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Language {
    #[default]
    En,
    Ru,
}

impl Language {
    pub const BOTH: [Self; 2] = [Self::En, Self::Ru];

    /// The language that a text is mostly in.
    pub fn of(text: &str) -> Self {
        let count = |wanted: fn(&char) -> bool| text.chars().filter(wanted).count();
        if count(|c| ('а'..='я').contains(c)) * 2 > count(char::is_ascii_lowercase) { Self::Ru } else { Self::En }
    }
}

impl std::str::FromStr for Language {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().to_lowercase().as_str() {
            "en" | "english" | "английский" => Ok(Self::En),
            "ru" | "russian" | "русский" => Ok(Self::Ru),
            _ => Err(format!("there is no language \"{text}\": write \"en\" or \"ru\"")),
        }
    }
}

impl TryFrom<String> for Language {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

macro_rules! built_in {
    ($($file:literal),* $(,)?) => {
        [$(($file, [include_str!(concat!("../../templates/en/", $file)), include_str!(concat!("../../templates/ru/", $file))])),*]
    };
}

/// Each file in English and Russian. A `.toml` file holds phrases; the others are whole texts.
pub const FILES: &[(&str, [&str; 2])] = &built_in![
    "words.toml",
    "orders.toml",
    "events.toml",
    "notices.toml",
    "pages.toml",
    "parts.txt",
    "opening.txt",
    "results.txt",
    "acknowledgement.txt",
    "report.txt",
    "receipt.txt",
    "battle-receipt.txt",
    "roster-receipt.txt",
    "draft.txt",
];

type Sources = HashMap<String, String>;
/// Phrases with nothing to fill in, which need not be run as templates.
type BarePhrases = HashMap<String, HashMap<String, Value>>;

pub struct Texts {
    environments: HashMap<Language, Environment<'static>>,
}

impl Texts {
    /// `overrides` is a folder with `en/` and `ru/` inside.
    pub fn load(campaign: &str, zone: Zone, overrides: Option<&Path>) -> Result<Self> {
        if let Some(folder) = overrides.filter(|folder| !folder.is_dir()) {
            bail!(
                "the templates folder {} does not exist. Make it, or remove `templates` from the config",
                folder.display()
            );
        }
        Self::load_only(&Language::BOTH, campaign, &zone, overrides)
    }

    /// Starts sooner, for a command that speaks one language.
    pub fn built_in(campaign: &str, language: Language) -> Result<Self> {
        Self::load_only(&[language], campaign, &Zone::UTC, None)
    }

    fn load_only(languages: &[Language], campaign: &str, zone: &Zone, overrides: Option<&Path>) -> Result<Self> {
        let environment = |language: Language| -> Result<Environment<'static>> {
            let mut sources = built_in_sources(language)?;
            let changed = overrides
                .map_or(Ok(Vec::new()), |folder| apply_overrides(&mut sources, &folder.join(language.to_string())))?;
            let environment = environment(language, campaign, zone.clone(), sources)?;
            for name in changed {
                environment
                    .get_template(&name)
                    .with_context(|| format!("your {language} template \"{name}\" has a mistake"))?;
            }
            Ok(environment)
        };
        let loaded = languages.iter().map(|&language| Ok((language, environment(language)?)));
        Ok(Self { environments: loaded.collect::<Result<_>>()? })
    }

    /// Gives every template a variable.
    pub fn set(&mut self, name: &'static str, value: impl Into<Value> + Copy) {
        self.environments.values_mut().for_each(|environment| environment.add_global(name, value));
    }

    pub fn render(&self, language: Language, template: &str, view: &impl Serialize) -> Result<Document> {
        let environment = self.environments.get(&language).context("the texts of that language were not loaded")?;
        let rendered =
            environment.get_template(template).and_then(|template| template.render(Value::from(Serde(view))));
        rendered
            .map(Document)
            .map_err(|error| anyhow!("cannot fill in the {language} template \"{template}\": {error}"))
    }

    /// A message, worded by the phrase that its `id` names in `section`.
    pub fn say(&self, language: Language, section: &str, message: &impl Serialize) -> Result<Document> {
        let value = Value::from(Serde(message));
        let id = value.get_attr("id").ok().filter(|id| !id.is_undefined()).unwrap_or(value);
        self.render(language, &format!("{section}.{id}"), message)
    }

    /// A message in English, for an error on the command line.
    pub fn explain(section: &str, message: &impl Serialize) -> String {
        static BUILT_IN: LazyLock<Result<Texts>> = LazyLock::new(|| Texts::built_in("", Language::En));
        let said = BUILT_IN
            .as_ref()
            .map_err(|error| anyhow!("{error}"))
            .and_then(|texts| texts.say(Language::En, section, message));
        said.map_or_else(|error| error.to_string(), |document| document.plain())
    }

    pub fn when(&self, language: Language, time: Option<DateTime<Utc>>) -> Result<String> {
        Ok(self.render(language, "time.or_pending", &context! { time => time.map(|time| time.to_rfc3339()) })?.plain())
    }
}

pub fn built_in_sources(language: Language) -> Result<Sources> {
    let mut sources = Sources::default();
    for (name, texts) in FILES {
        sources.extend(entries(name, &Source::new(name, texts[language as usize]))?);
    }
    Ok(sources)
}

/// A text under its file's name, or each phrase under `section.key`.
fn entries(name: &str, source: &Source) -> Result<Vec<(String, String)>> {
    if !name.ends_with(".toml") {
        return Ok(vec![(name.to_owned(), source.text.clone())]);
    }
    let sections: HashMap<String, HashMap<String, String>> = source.parse()?;
    Ok(sections
        .into_iter()
        .flat_map(|(section, phrases)| phrases.into_iter().map(move |(key, text)| (format!("{section}.{key}"), text)))
        .collect())
}

fn apply_overrides(sources: &mut Sources, folder: &Path) -> Result<Vec<String>> {
    let mut changed = Vec::new();
    for entry in std::fs::read_dir(folder).into_iter().flatten() {
        let path = entry?.path();
        let file = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        if !(file.ends_with(".txt") || file.ends_with(".toml")) || file.starts_with('.') {
            continue;
        }
        let source = Source::read(&path)?;
        for (name, text) in entries(&file, &source)? {
            if !sources.contains_key(&name) {
                let mut known: Vec<&str> = sources.keys().map(String::as_str).collect();
                known.sort_unstable();
                let key = name.rsplit('.').next().unwrap_or_default();
                return Err(
                    source.error_near(key, format!("there is no text called \"{name}\". {}", offer(&name, &known)))
                );
            }
            sources.insert(name.clone(), text);
            changed.push(name);
        }
    }
    Ok(changed)
}

fn environment(language: Language, campaign: &str, zone: Zone, sources: Sources) -> Result<Environment<'static>> {
    let mut environment = Environment::new();
    let mut bare = BarePhrases::default();
    for (name, text) in sources.iter().filter(|(_, text)| !text.bytes().any(|byte| byte == b'{' || byte == b'\n')) {
        let (section, key) = name.split_once('.').unwrap_or_default();
        bare.entry(section.into()).or_default().insert(key.into(), Value::from_safe_string(text.clone()));
    }
    environment.set_loader(move |name: &str| Ok(sources.get(name).cloned()));
    environment.set_auto_reload(false);
    environment.set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?);
    environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    environment.set_auto_escape_callback(|_| AutoEscape::Custom("document".into()));
    environment.set_formatter(|out, _, value| {
        let written = match value.as_str() {
            Some(text) if value.is_safe() => out.write_str(text),
            Some(text) => escape_into(text, out),
            None if value.is_none() || value.is_undefined() => Ok(()),
            None => escape_into(&value.to_string(), out),
        };
        written.map_err(Error::from)
    });
    environment.add_global("campaign", campaign.to_owned());
    for setting in ["private_orders", "mailbox", "public_url"] {
        environment.add_global(setting, false);
    }
    environment.add_global("next_deadline", Value::from_safe_string(DEADLINE.into()));
    environment
        .add_filter("say", move |state: &State, message: &Value, section: &str| say(state, &bare, message, section));
    environment.add_filter("plural", move |count: u64, forms: Rest<Value>| plural(language, count, &forms));
    environment.add_filter("when", move |state: &State, time: &str| when(state, time, &zone));
    Ok(environment)
}

/// `event|say("public")` words a message by its `id`; `kind|say("group_kind")` words a bare name.
fn say(state: &State, bare: &BarePhrases, message: &Value, section: &str) -> Result<Value, Error> {
    let (id, fields) = match message.as_str() {
        Some(_) => (message, &Value::UNDEFINED),
        None => (&message.get_attr("id")?, message),
    };
    let id = id.as_str().unwrap_or_default();
    if let Some(phrase) = bare.get(section).and_then(|phrases| phrases.get(id)) {
        return Ok(phrase.clone());
    }
    state.env().get_template(&[section, ".", id].concat())?.render(fields.clone()).map(Value::from_safe_string)
}

/// `5|plural("model", "models")`; in Russian, `5|plural("модель", "модели", "моделей")`.
fn plural(language: Language, count: u64, forms: &[Value]) -> String {
    let form = match (language, count % 10, count % 100) {
        (Language::En, ..) => usize::from(count != 1),
        (Language::Ru, _, 11..=14) => 2,
        (Language::Ru, 1, _) => 0,
        (Language::Ru, 2..=4, _) => 1,
        (Language::Ru, ..) => 2,
    };
    let word = forms.get(form).or(forms.last()).and_then(Value::as_str).unwrap_or_default();
    format!("{count} {word}")
}

fn when(state: &State, time: &str, zone: &Zone) -> Result<Value, Error> {
    let time = DateTime::parse_from_rfc3339(time)
        .map_err(|error| Error::new(ErrorKind::InvalidOperation, error.to_string()))?;
    let time = zone.local(time.to_utc());
    let fields = context! {
        weekday => time.weekday().num_days_from_monday(),
        day => time.day(),
        month => time.month0(),
        year => time.year(),
        clock => time.format("%H:%M").to_string(),
        zone => zone.to_string(),
    };
    state.env().get_template("time.format")?.render(fields).map(Value::from_safe_string)
}

#[cfg(test)]
mod tests;
