//! `config.toml`: where the campaign is played, when its deadlines fall, and how mail is sent.

mod forum;
mod mail;

use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use chrono::TimeDelta;
use serde::Deserialize;
use toml::Spanned;
use url::Url;

pub use self::forum::ForumConfig;
pub use self::mail::{MailConfig, Route, Security, Server};
use super::campaign::{account, email};
use super::file::{Loose, Source};
use super::password::Password;
use crate::report::texts::{Language, Texts};
use crate::schedule::Schedule;
use crate::zone::Zone;

pub const EXAMPLE: &str = include_str!("../../../config.toml.example");

#[derive(Clone)]
pub struct Config {
    pub campaign: PathBuf,
    pub ruleset: Option<PathBuf>,
    pub database: PathBuf,
    pub backups: PathBuf,
    pub templates: Option<PathBuf>,
    pub language: Language,
    pub private_orders: bool,
    pub pictures: bool,
    pub gm: Gm,
    pub forum: ForumConfig,
    pub rhythm: Rhythm,
    pub mail: MailConfig,
    pub web: Web,
}

#[derive(Clone, Default)]
pub struct Web {
    pub listen: Option<SocketAddr>,
    /// It ends in a slash.
    pub public_url: Option<Url>,
}

#[derive(Clone)]
pub struct Gm {
    pub account: Option<String>,
    pub email: String,
    pub language: Language,
}

#[derive(Clone)]
pub struct Login {
    pub username: String,
    pub password: Password,
}

#[derive(Clone)]
pub struct Rhythm {
    pub zone: Zone,
    pub orders: Schedule,
    pub battles: Schedule,
    pub minimum: TimeDelta,
    pub remind: TimeDelta,
    /// Each of these three is off at zero.
    pub grace: TimeDelta,
    pub remind_of_draft: TimeDelta,
    pub approve_after: TimeDelta,
    pub grace_times: usize,
    pub resolve_when_ready: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ConfigFile {
    campaign: Option<String>,
    ruleset: Option<String>,
    database: Option<String>,
    backups: Option<String>,
    templates: Option<String>,
    #[serde(default)]
    language: Language,
    gm: GmSection,
    #[serde(default)]
    private_orders: bool,
    pictures: Option<bool>,
    forum: forum::ForumSection,
    engine: Option<toml::Table>,
    schedule: ScheduleSection,
    mail: mail::MailSection,
    #[serde(default)]
    web: WebSection,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct WebSection {
    listen: Option<Spanned<Loose>>,
    public_url: Option<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GmSection {
    account_id: Option<Spanned<Loose>>,
    email: Spanned<String>,
    language: Option<Language>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ScheduleSection {
    deadlines: Spanned<String>,
    battles: Option<Spanned<String>>,
    zone: Spanned<String>,
    minimum_hours: Option<Spanned<f64>>,
    remind_hours: Option<Spanned<f64>>,
    grace_hours: Option<Spanned<f64>>,
    grace_times: Option<u16>,
    #[serde(default)]
    resolve_when_ready: bool,
    remind_of_draft_hours: Option<Spanned<f64>>,
    approve_after_hours: Option<Spanned<f64>>,
}

impl Config {
    pub fn load(path: &Path) -> Result<Self> {
        ensure!(
            path.exists(),
            "there is no {}. Name the config with --config, or make one with `turnwarden init FOLDER`",
            path.display()
        );
        Self::parse(&Source::read(path)?)
    }

    pub fn parse(source: &Source) -> Result<Self> {
        let file: ConfigFile = source.parse()?;
        let path = |written: &Option<String>| written.as_ref().map(|path| source.beside(path.trim()));
        Ok(Self {
            campaign: path(&file.campaign).unwrap_or_else(|| source.beside("campaign.toml")),
            ruleset: path(&file.ruleset),
            database: path(&file.database).unwrap_or_else(|| source.beside("campaign.db")),
            backups: path(&file.backups).unwrap_or_else(|| source.beside("backups")),
            private_orders: file.private_orders,
            pictures: file.pictures.unwrap_or(true),
            templates: path(&file.templates),
            language: file.language,
            gm: Gm {
                account: file.gm.account_id.map(|id| source.check(&id, |id| account(&id.0))).transpose()?,
                email: source.check(&file.gm.email, |typed| email(typed))?,
                language: file.gm.language.unwrap_or(file.language),
            },
            forum: file.forum.build(source, file.engine)?,
            rhythm: file.schedule.build(source)?,
            mail: file.mail.build(source)?,
            web: file.web.build(source)?,
        })
    }

    /// The wording, which knows what ways this campaign gives its players.
    pub fn texts(&self, campaign: &str) -> Result<Texts> {
        let mut texts = Texts::load(campaign, self.rhythm.zone.clone(), self.templates.as_deref())?;
        texts.set("private_orders", self.private_orders);
        texts.set("mailbox", self.mail.imap.is_some());
        texts.set("public_url", self.web.public_url.as_ref().map_or("", Url::as_str));
        Ok(texts)
    }
}

fn number(source: &Source, written: Option<&Spanned<f64>>, default: f64, min: f64, max: f64) -> Result<f64> {
    let within = |&value: &f64| {
        if (min..=max).contains(&value) { Ok(value) } else { Err(format!("this must be from {min} to {max}")) }
    };
    written.map_or(Ok(default), |written| source.check(written, within))
}

fn seconds(seconds: f64) -> TimeDelta {
    TimeDelta::milliseconds((seconds * 1000.0) as i64)
}

pub fn web_address(typed: &str) -> Result<Url> {
    let url = Url::parse(typed.trim())
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https") && url.password().is_none());
    url.ok_or_else(|| anyhow!("this is not a plain web address. Copy it from the browser, with its https://"))
}

pub fn is_loopback(host: &str) -> bool {
    host == "localhost"
        || host.trim_matches(['[', ']']).parse::<std::net::IpAddr>().is_ok_and(|address| address.is_loopback())
}

fn login(username: Option<Loose>, password: Result<Option<Password>>) -> Result<Option<Login>> {
    match (username, password?) {
        (Some(username), Some(password)) => Ok(Some(Login { username: username.0.trim().to_owned(), password })),
        (None, None) => Ok(None),
        _ => Err(anyhow!("this section needs both a username and one of password, password_env and password_file")),
    }
}

impl ScheduleSection {
    fn build(self, source: &Source) -> Result<Rhythm> {
        let zone = source.check(&self.zone, |name| Zone::parse(name))?;
        let schedule = |written| source.check(written, |expression: &String| Schedule::parse(expression, zone.clone()));
        let hours = |written: &Option<_>, default| {
            number(source, written.as_ref(), default, 0.0, 2000.0).map(|hours| seconds(hours * 3600.0))
        };
        Ok(Rhythm {
            zone: zone.clone(),
            orders: schedule(&self.deadlines)?,
            battles: schedule(self.battles.as_ref().unwrap_or(&self.deadlines))?,
            minimum: hours(&self.minimum_hours, 48.0)?,
            remind: hours(&self.remind_hours, 24.0)?,
            grace: hours(&self.grace_hours, 0.0)?,
            grace_times: self.grace_times.map_or(2, Into::into),
            resolve_when_ready: self.resolve_when_ready,
            remind_of_draft: hours(&self.remind_of_draft_hours, 24.0)?,
            approve_after: hours(&self.approve_after_hours, 0.0)?,
        })
    }
}

impl WebSection {
    fn build(self, source: &Source) -> Result<Web> {
        let socket = |typed: &Loose| {
            let typed = typed.0.trim().replace("localhost", "127.0.0.1");
            let address = if typed.contains(':') { typed } else { format!("127.0.0.1:{typed}") };
            address.parse().map_err(|_| "write a port, or an address with one, as in \"127.0.0.1:8040\"")
        };
        let folder = |typed: &String| {
            let url = web_address(&format!("{}/", typed.trim().trim_end_matches('/')))?;
            ensure!(url.query().is_none() && url.fragment().is_none(), "write this address without any ? or #");
            Ok(url)
        };
        Ok(Web {
            listen: self.listen.map(|typed| source.check(&typed, socket)).transpose()?,
            public_url: self.public_url.map(|typed| source.check(&typed, folder)).transpose()?,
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
        let alternative = |line: &&str| line.contains("password") || line.contains("folder");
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
