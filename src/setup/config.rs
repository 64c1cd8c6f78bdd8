//! `config.toml`: where the campaign is played, when its deadlines fall, and how mail is sent.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use chrono::TimeDelta;
use chrono_tz::Tz;
use lettre::message::Mailbox;
use serde::Deserialize;
use toml::Spanned;
use url::Url;

use super::campaign::{account, email};
use super::file::{Loose, Source, offer};
use super::password::Password;
use crate::forum::engine::Engine;
use crate::report::texts::Language;
use crate::schedule::{Schedule, parse_zone};

pub const EXAMPLE: &str = include_str!("../../config.toml.example");

/// The shortest wait between polls of a forum on another machine, and between requests to it.
const POLITE_POLL_SECONDS: f64 = 30.0;
const POLITE_PAUSE_SECONDS: f64 = 0.5;

#[derive(Clone)]
pub struct Config {
    pub campaign: PathBuf,
    pub ruleset: Option<PathBuf>,
    pub database: PathBuf,
    pub templates: Option<PathBuf>,
    pub language: Language,
    pub gm: Gm,
    pub forum: ForumConfig,
    pub rhythm: Rhythm,
    pub mail: MailConfig,
}

#[derive(Clone)]
pub struct Gm {
    pub account: Option<String>,
    pub email: String,
    pub language: Language,
}

#[derive(Clone)]
pub struct ForumConfig {
    pub thread: Url,
    pub engine: Option<Engine>,
    pub login: Option<Login>,
    pub login_url: Option<Url>,
    pub poll: TimeDelta,
    pub pause: Duration,
    pub max_post_chars: Option<usize>,
}

#[derive(Clone)]
pub struct Login {
    pub username: String,
    pub password: Password,
}

#[derive(Clone)]
pub struct Rhythm {
    pub zone: Tz,
    pub orders: Schedule,
    pub battles: Schedule,
    pub minimum: TimeDelta,
    pub remind: TimeDelta,
}

#[derive(Clone)]
pub struct MailConfig {
    pub from: Mailbox,
    pub route: Route,
}

#[derive(Clone)]
pub enum Route {
    Folder(PathBuf),
    Smtp(Server),
}

#[derive(Clone)]
pub struct Server {
    pub host: String,
    pub port: u16,
    pub security: Security,
    pub login: Option<Login>,
    pub ca_file: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Security {
    Starttls,
    Tls,
    None,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ConfigFile {
    campaign: Option<String>,
    ruleset: Option<String>,
    database: Option<String>,
    templates: Option<String>,
    #[serde(default)]
    language: Language,
    gm: GmSection,
    forum: ForumSection,
    schedule: ScheduleSection,
    mail: MailSection,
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
struct ForumSection {
    thread: Spanned<String>,
    engine: Option<Spanned<String>>,
    username: Option<Loose>,
    password: Option<Loose>,
    password_env: Option<String>,
    password_file: Option<String>,
    login_url: Option<Spanned<String>>,
    poll_seconds: Option<Spanned<f64>>,
    pause_seconds: Option<Spanned<f64>>,
    max_post_chars: Option<Spanned<usize>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ScheduleSection {
    deadlines: Spanned<String>,
    battles: Option<Spanned<String>>,
    zone: Spanned<String>,
    minimum_hours: Option<Spanned<f64>>,
    remind_hours: Option<Spanned<f64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MailSection {
    from: Spanned<String>,
    folder: Option<String>,
    smtp: Option<ServerSection>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ServerSection {
    host: Spanned<String>,
    port: Option<u16>,
    security: Option<Spanned<String>>,
    username: Option<Loose>,
    password: Option<Loose>,
    password_env: Option<String>,
    password_file: Option<String>,
    ca_file: Option<String>,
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
            templates: path(&file.templates),
            language: file.language,
            gm: Gm {
                account: file.gm.account_id.map(|id| source.check(&id, |id| account(&id.0))).transpose()?,
                email: source.check(&file.gm.email, |typed| email(typed))?,
                language: file.gm.language.unwrap_or(file.language),
            },
            forum: file.forum.build(source)?,
            rhythm: file.schedule.build(source)?,
            mail: file.mail.build(source)?,
        })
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

impl ForumSection {
    fn build(self, source: &Source) -> Result<ForumConfig> {
        let thread = source.check(&self.thread, |typed| web_address(typed))?;
        let local = thread.host_str().is_some_and(is_loopback);
        let (min_poll, min_pause) = if local { (0.1, 0.0) } else { (POLITE_POLL_SECONDS, POLITE_PAUSE_SECONDS) };
        let password = Password::choose(source, self.password, self.password_env, self.password_file);
        let roomy = |&chars: &usize| if chars >= 500 { Ok(chars) } else { Err("this must be at least 500") };
        Ok(ForumConfig {
            engine: self.engine.map(|name| source.check(&name, |name| Engine::named(name))).transpose()?,
            login: login(self.username, password).map_err(|error| source.error(self.thread.span(), error))?,
            login_url: self.login_url.map(|url| source.check(&url, |typed| web_address(typed))).transpose()?,
            poll: seconds(number(source, self.poll_seconds.as_ref(), 300.0, min_poll, 86_400.0)?),
            pause: Duration::from_secs_f64(number(source, self.pause_seconds.as_ref(), 1.0, min_pause, 60.0)?),
            max_post_chars: self.max_post_chars.map(|chars| source.check(&chars, roomy)).transpose()?,
            thread,
        })
    }
}

impl ScheduleSection {
    fn build(self, source: &Source) -> Result<Rhythm> {
        let zone = source.check(&self.zone, |name| parse_zone(name))?;
        let schedule = |written| source.check(written, |expression: &String| Schedule::parse(expression, zone));
        let hours = |written: &Option<_>, default| {
            number(source, written.as_ref(), default, 0.0, 2000.0).map(|hours| seconds(hours * 3600.0))
        };
        Ok(Rhythm {
            zone,
            orders: schedule(&self.deadlines)?,
            battles: schedule(self.battles.as_ref().unwrap_or(&self.deadlines))?,
            minimum: hours(&self.minimum_hours, 48.0)?,
            remind: hours(&self.remind_hours, 24.0)?,
        })
    }
}

impl MailSection {
    fn build(self, source: &Source) -> Result<MailConfig> {
        let route = match (self.folder, self.smtp) {
            (Some(folder), None) => Route::Folder(source.beside(folder.trim())),
            (None, Some(server)) => Route::Smtp(server.build(source, [587, 465, 25])?),
            _ => {
                return Err(source
                    .error(self.from.span(), "mail needs either `folder` or a [mail.smtp] section. Keep exactly one"));
            }
        };
        let sender = |typed: &String| {
            typed.trim().parse().map_err(|_| "this is not a sender. Write it as \"Campaign <campaign@example.org>\"")
        };
        Ok(MailConfig { from: source.check(&self.from, sender)?, route })
    }
}

impl ServerSection {
    /// `ports` are the usual ones for STARTTLS, TLS and neither.
    fn build(self, source: &Source, ports: [u16; 3]) -> Result<Server> {
        let host = self.host.get_ref().trim().to_owned();
        let security = |typed: &String| match typed.trim().to_lowercase().as_str() {
            "starttls" => Ok(Security::Starttls),
            "tls" | "ssl" => Ok(Security::Tls),
            "none" if is_loopback(&host) => Ok(Security::None),
            "none" => {
                Err("mail holds the players' secrets, so \"none\" is allowed only for a server on this machine"
                    .to_owned())
            }
            other => Err(format!("\"{other}\" is not a choice here. {}", offer(other, &["starttls", "tls", "none"]))),
        };
        let usual = if self.port == Some(ports[1]) { Security::Tls } else { Security::Starttls };
        let security = self.security.map_or(Ok(usual), |typed| source.check(&typed, security))?;
        let password = Password::choose(source, self.password, self.password_env, self.password_file);
        Ok(Server {
            port: self.port.unwrap_or(ports[security as usize]),
            security,
            login: login(self.username, password).map_err(|error| source.error(self.host.span(), error))?,
            ca_file: self.ca_file.map(|path| source.beside(path.trim())),
            host,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_example_is_valid_with_or_without_its_optional_keys() {
        Config::parse(&Source::new("config.toml", EXAMPLE)).unwrap();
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
