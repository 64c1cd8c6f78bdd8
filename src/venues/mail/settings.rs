//! What the config says of mail.

use std::path::PathBuf;
use std::time::Duration;

use lettre::message::Mailbox;

use crate::venues::login::Login;

/// For a whole exchange with a server: the libraries' own time-outs cover only the connecting.
pub const TIMEOUT: Duration = Duration::from_secs(60);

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
