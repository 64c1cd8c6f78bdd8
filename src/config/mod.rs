//! `config.toml`: where the campaign is played, when its deadlines fall, and how mail is sent.

mod forum;
mod mail;
mod schedule;
mod values;
mod web;

use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;
use url::Url;

use self::web::Web;
use crate::campaign::settings::Rhythm;
use crate::files::source::{Loose, Source};
use crate::files::templates;
use crate::files::values::{account, email};
use crate::i18n::{Globals, Language, Overrides, Phrase, Texts, phrase};
use crate::venues::forum::settings::ForumConfig;
use crate::venues::mail::settings::MailConfig;

pub const EXAMPLE: &str = include_str!("../../config.toml.example");

#[derive(Clone)]
pub struct Config {
    pub campaign: PathBuf,
    pub ruleset: Option<PathBuf>,
    pub database: PathBuf,
    pub backups: PathBuf,
    pub overrides: Overrides,
    pub language: Language,
    pub private_orders: bool,
    pub pictures: bool,
    pub gm: Gm,
    pub forum: ForumConfig,
    pub rhythm: Rhythm,
    pub mail: MailConfig,
    pub web: Web,
}

#[derive(Clone)]
pub struct Gm {
    pub account: Option<String>,
    pub email: String,
    pub language: Language,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ConfigFile {
    campaign: Option<String>,
    ruleset: Option<String>,
    database: Option<String>,
    backups: Option<String>,
    templates: Option<String>,
    language: Option<Spanned<String>>,
    gm: GmSection,
    #[serde(default)]
    private_orders: bool,
    pictures: Option<bool>,
    forum: forum::ForumSection,
    engine: Option<toml::Table>,
    schedule: schedule::ScheduleSection,
    mail: mail::MailSection,
    #[serde(default)]
    web: web::WebSection,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GmSection {
    account_id: Option<Spanned<Loose>>,
    email: Spanned<String>,
    language: Option<Spanned<String>>,
}

impl Config {
    pub fn load(path: &Path) -> Result<Self, Phrase> {
        if !path.exists() {
            return Err(phrase!("config.missing", path));
        }
        Self::parse(&Source::read(path)?)
    }

    pub fn parse(source: &Source) -> Result<Self, Phrase> {
        let file: ConfigFile = source.parse()?;
        let path = |written: &Option<String>| written.as_ref().map(|path| source.beside(path.trim()));
        let overrides = path(&file.templates).map(|folder| templates::load(&folder)).transpose()?.unwrap_or_default();
        let texts = Texts::new(Globals::default(), overrides.clone());
        texts.check_overrides()?;
        let language_of = |written: &Option<Spanned<String>>| {
            written
                .as_ref()
                .map(|typed| source.check(typed, |typed| Language::find(typed, &texts.languages())))
                .transpose()
        };
        let language = language_of(&file.language)?.unwrap_or(Language::ENGLISH);
        Ok(Self {
            campaign: path(&file.campaign).unwrap_or_else(|| source.beside("campaign.toml")),
            ruleset: path(&file.ruleset),
            database: path(&file.database).unwrap_or_else(|| source.beside("campaign.db")),
            backups: path(&file.backups).unwrap_or_else(|| source.beside("backups")),
            private_orders: file.private_orders,
            pictures: file.pictures.unwrap_or(true),
            overrides,
            language,
            gm: Gm {
                account: file.gm.account_id.map(|id| source.check(&id, |id| account(&id.0))).transpose()?,
                email: source.check(&file.gm.email, |typed| email(typed))?,
                language: language_of(&file.gm.language)?.unwrap_or(language),
            },
            forum: file.forum.build(source, file.engine)?,
            rhythm: file.schedule.build(source)?,
            mail: file.mail.build(source)?,
            web: file.web.build(source)?,
        })
    }

    /// The wording, which knows what ways this campaign gives its players.
    pub fn texts(&self, campaign: &str) -> Result<Texts, Phrase> {
        let globals = Globals {
            campaign: campaign.into(),
            zone: self.rhythm.zone.clone(),
            private_orders: self.private_orders,
            mailbox: self.mail.imap.is_some(),
            public_url: self.web.public_url.as_ref().map_or("", Url::as_str).into(),
            in_console: false,
        };
        Ok(Texts::new(globals, self.overrides.clone()))
    }
}

impl crate::venues::mail::outgoing::Letter {
    /// One that does not go through the outbox.
    pub fn to_gm(
        config: &Config,
        campaign: &str,
        texts: &Texts,
        notice: &crate::report::notice::Notice,
        date: crate::time::Time,
    ) -> Result<Self, Phrase> {
        let (language, id) = (config.gm.language, format!("gm-{:016x}", rand::random::<u64>()));
        let (document, address) = (texts.say(language, "notice", notice)?, config.gm.email.clone());
        let subject = format!("[{campaign}] {}", document.title());
        Ok(Self {
            file_name: id.clone(),
            id,
            date,
            name: None,
            address,
            reply_to: None,
            subject,
            language,
            document,
            picture: None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_example_is_valid_with_or_without_its_optional_keys() {
        Config::parse(&Source::new("config.toml", EXAMPLE)).unwrap();
        let with_mailbox = EXAMPLE.replace("#[", "[").replace("#h", "h").replace("#u", "u").replace("#p", "p");
        assert_eq!(Config::parse(&Source::new("config.toml", &with_mailbox)).unwrap().mail.imap.unwrap().port, 993);
        let is_optional = |line: &&str| line.starts_with("# ") && line.split(' ').nth(2) == Some("=");
        let alternative =
            |line: &&str| line.contains("password") || line.contains("folder") || line.contains("templates");
        for line in EXAMPLE.lines().filter(is_optional).filter(|line| !alternative(line)) {
            Config::parse(&Source::new("config.toml", &EXAMPLE.replace(line, &line[2..]))).unwrap();
        }
    }

    #[test]
    fn a_wrong_value_is_blamed_on_its_line() {
        for (from, to, expected) in [
            ("# poll_seconds = 300", "poll_seconds = 1", "from 30"),
            ("# poll_seconds = 300", "pol_seconds = 100", "Did you mean \"poll_seconds\""),
            ("# listen = \"127.0.0.1:8040\"", "listen = \"everywhere\"", "write a port"),
            ("zone = \"Europe/Moscow\"", "zone = \"Moscow\"", "Europe/Moscow"),
            ("# security = \"starttls\"", "security = \"none\"", "on this machine"),
        ] {
            let line = EXAMPLE.lines().position(|line| line == from).unwrap() + 1;
            let error =
                Config::parse(&Source::new("config.toml", &EXAMPLE.replacen(from, to, 1))).err().unwrap().to_string();
            assert!(error.starts_with(&format!("config.toml, line {line}:")) && error.contains(expected), "{error}");
        }
    }
}
