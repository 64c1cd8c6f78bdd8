//! The config's `[mail]` sections.

use serde::Deserialize;
use toml::Spanned;

use super::values::{login, password};
use crate::files::source::{Loose, Source};
use crate::files::values::offer;
use crate::i18n::{Phrase, phrase};
use crate::venues::mail::settings::{MailConfig, Route, Security, Server};
use crate::venues::network::is_loopback;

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
    pub(super) fn build(self, source: &Source) -> Result<MailConfig, Phrase> {
        let route = match (self.folder, self.smtp) {
            (Some(folder), None) => Route::Folder(source.beside(folder.trim())),
            (None, Some(server)) => Route::Smtp(server.build(source, [587, 465, 25], Security::Starttls)?),
            _ => {
                return Err(source.error(self.from.span(), phrase!("config.mail_route")));
            }
        };
        let sender = |typed: &String| typed.trim().parse().map_err(|_| phrase!("config.not_a_sender"));
        if let Some(imap) = self.imap.as_ref().filter(|imap| imap.username.is_none()) {
            return Err(source.error(imap.host.span(), phrase!("config.mailbox_login")));
        }
        let imap = self.imap.map(|server| server.build(source, [143, 993, 143], Security::Tls)).transpose()?;
        Ok(MailConfig { from: source.check(&self.from, sender)?, route, imap })
    }
}

impl ServerSection {
    /// `ports` are the usual ones for STARTTLS, TLS and neither.
    fn build(self, source: &Source, ports: [u16; 3], usual: Security) -> Result<Server, Phrase> {
        let host = self.host.get_ref().trim().to_owned();
        let security = |typed: &String| match typed.trim().to_lowercase().as_str() {
            "starttls" => Ok(Security::Starttls),
            "tls" | "ssl" => Ok(Security::Tls),
            "none" if is_loopback(&host) => Ok(Security::None),
            "none" => Err(phrase!("config.insecure_mail")),
            other => {
                Err(phrase!("toml.unknown_choice", typed = other, offer = offer(other, &["starttls", "tls", "none"])))
            }
        };
        let usual = self.port.map_or(usual, |port| if port == ports[1] { Security::Tls } else { Security::Starttls });
        let security = self.security.map_or(Ok(usual), |typed| source.check(&typed, security))?;
        let password = password(source, self.password, self.password_env, self.password_file);
        Ok(Server {
            port: self.port.unwrap_or(ports[security as usize]),
            security,
            login: login(self.username, password).map_err(|error| source.error(self.host.span(), error))?,
            ca_file: self.ca_file.map(|path| source.beside(path.trim())),
            host,
        })
    }
}
