//! `config.toml`: where the campaign is played, when its deadlines fall, and how mail is sent.

pub mod editing;
mod forum;
mod mail;
mod schedule;
pub mod speech;
mod values;
pub mod web;

use std::net::SocketAddr;
use std::path::Path;

use serde::Deserialize;
use toml::Spanned;

use self::web::{Domain, Web};
use crate::campaign::Campaign;
use crate::campaign::settings::{Gm, Settings};
use crate::campaign::venue::Venue;
use crate::files::source::{Loose, Source};
use crate::files::templates;
use crate::files::values::{account, email};
use crate::i18n::{Globals, Language, Phrase, Texts, phrase};
use crate::time::Time;
use crate::venues::forum::ForumVenue;
use crate::venues::forum::client::Forum;
use crate::venues::forum::settings::ForumConfig;
use crate::venues::mail::MailVenue;
use crate::venues::mail::settings::MailConfig;

pub const EXAMPLE: &str = include_str!("../../config.toml.example");

#[derive(Clone)]
pub struct Config {
    pub settings: Settings,
    pub forum: ForumConfig,
    pub mail: Option<MailConfig>,
    /// Where the web pages are served.
    pub listen: Option<SocketAddr>,
    pub domain: Option<Domain>,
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
    mail: Option<mail::MailSection>,
    #[serde(default)]
    web: web::WebSection,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GmSection {
    account_id: Option<Spanned<Loose>>,
    email: Option<Spanned<String>>,
    language: Option<Spanned<String>>,
    commands: Option<bool>,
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
        let language = language_of(&file.language)?;
        let gm = Gm {
            account: file.gm.account_id.map(|id| source.check(&id, |id| account(&id.0))).transpose()?,
            email: file
                .gm
                .email
                .filter(|_| file.mail.is_some())
                .map(|typed| source.check(&typed, |typed| email(typed)))
                .transpose()?,
            language: language_of(&file.gm.language)?.or(language).unwrap_or_else(Language::of_system),
            uses_commands: file.gm.commands.unwrap_or(true),
        };
        let forum = file.forum.build(source, file.engine)?;
        let rhythm = file.schedule.build(source)?;
        let mail = file.mail.map(|mail| mail.build(source)).transpose()?;
        let has_messages = gm.account.is_some() && forum.login.is_some() && forum.messages && !forum.post_by_hand;
        if gm.email.is_none() && (mail.is_some() || !has_messages) {
            return Err(phrase!("config.no_way_to_the_gm").at(&source.path));
        }
        let Web { listen, public_url, domain } = file.web.build(source)?;
        let settings = Settings {
            campaign_file: path(&file.campaign).unwrap_or_else(|| source.beside("campaign.toml")),
            ruleset_file: path(&file.ruleset),
            database: path(&file.database).unwrap_or_else(|| source.beside("campaign.db")),
            backups: path(&file.backups).unwrap_or_else(|| source.beside("backups")),
            overrides,
            language: language.unwrap_or(Language::ENGLISH),
            private_orders: file.private_orders,
            pictures: file.pictures.unwrap_or(true),
            gm,
            rhythm,
            thread: forum.thread.clone(),
            account_name: forum.login.as_ref().map(|login| login.username.clone()),
            reads_replies: mail.as_ref().is_some_and(|mail| mail.imap.is_some()),
            public_url,
        };
        Ok(Self { settings, forum, mail, listen, domain })
    }

    /// The thread's is first. `heartbeat` is called at each request to it.
    pub fn venues(&self, campaign: &Campaign, heartbeat: fn(), now: Time) -> anyhow::Result<Vec<Box<dyn Venue>>> {
        let mut venues: Vec<Box<dyn Venue>> = vec![Box::new(ForumVenue::new(&self.forum, campaign, heartbeat, now)?)];
        venues.extend(self.mail_sender()?.into_iter().chain(self.mailbox()?));
        Ok(venues)
    }

    pub fn mail_sender(&self) -> Result<Option<Box<dyn Venue>>, Phrase> {
        let Some(mail) = &self.mail else { return Ok(None) };
        Ok(Some(Box::new(MailVenue::sending(mail)?)))
    }

    fn mailbox(&self) -> Result<Option<Box<dyn Venue>>, Phrase> {
        let Some(mail) = &self.mail else { return Ok(None) };
        Ok(MailVenue::receiving(mail, self.forum.poll)?.map(|venue| Box::new(venue) as _))
    }

    /// The passwords and certificates that cannot be had.
    pub fn missing_credentials(&self) -> impl Iterator<Item = Phrase> {
        [Forum::new(&self.forum).err(), self.mail_sender().err(), self.mailbox().err()].into_iter().flatten()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_example_is_valid_with_or_without_its_optional_keys() {
        Config::parse(&Source::new("config.toml", EXAMPLE)).unwrap();
        let with_mailbox = EXAMPLE.replace("#[", "[").replace("#h", "h").replace("#u", "u").replace("#p", "p");
        assert_eq!(
            Config::parse(&Source::new("config.toml", &with_mailbox)).unwrap().mail.unwrap().imap.unwrap().port,
            993
        );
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
            ("# domain = \"planet.example.org\"", "domain = \"192.0.2.1\"", "a domain name"),
            ("# templates = \"templates\"", r#"templates = "C:\Users\gm""#, "backslash"),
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
