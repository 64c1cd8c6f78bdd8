//! The config's `[mail]` sections.

use std::path::PathBuf;

use anyhow::Result;
use lettre::message::Mailbox;
use serde::Deserialize;
use toml::Spanned;

use super::{Login, is_loopback, login};
use crate::setup::file::{Loose, Source, offer};
use crate::setup::password::Password;

#[derive(Clone)]
pub struct MailConfig {
    pub from: Mailbox,
    pub route: Route,
    /// The mailbox that replies come to.
    pub imap: Option<Server>,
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
pub(super) struct MailSection {
    from: Spanned<String>,
    folder: Option<String>,
    smtp: Option<ServerSection>,
    imap: Option<ServerSection>,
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

impl MailSection {
    pub(super) fn build(self, source: &Source) -> Result<MailConfig> {
        let route = match (self.folder, self.smtp) {
            (Some(folder), None) => Route::Folder(source.beside(folder.trim())),
            (None, Some(server)) => Route::Smtp(server.build(source, [587, 465, 25], Security::Starttls)?),
            _ => {
                return Err(source
                    .error(self.from.span(), "mail needs either `folder` or a [mail.smtp] section. Keep exactly one"));
            }
        };
        let sender = |typed: &String| {
            typed.trim().parse().map_err(|_| "this is not a sender. Write it as \"Campaign <campaign@example.org>\"")
        };
        if let Some(imap) = self.imap.as_ref().filter(|imap| imap.username.is_none()) {
            return Err(source.error(imap.host.span(), "a mailbox needs a login. Add its username and password"));
        }
        let imap = self.imap.map(|server| server.build(source, [143, 993, 143], Security::Tls)).transpose()?;
        Ok(MailConfig { from: source.check(&self.from, sender)?, route, imap })
    }
}

impl ServerSection {
    /// `ports` are the usual ones for STARTTLS, TLS and neither.
    fn build(self, source: &Source, ports: [u16; 3], usual: Security) -> Result<Server> {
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
        let usual = self.port.map_or(usual, |port| if port == ports[1] { Security::Tls } else { Security::Starttls });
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
