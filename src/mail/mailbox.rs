//! Fetches new mail by IMAP. The mailbox is only read: nothing in it is marked, moved or deleted.

use std::fmt::Debug;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use async_imap::Client;
use async_imap::error::Error;
use chrono::{DateTime, Utc};
use futures_util::TryStreamExt;
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, ServerName};
use tokio_rustls::rustls::{ClientConfig, crypto};

use super::TIMEOUT;
use super::incoming::{Incoming, MAX_MAIL_BYTES};
use crate::setup::config::{Security, Server};
use crate::setup::file::read_bytes;

/// So that a full mailbox is worked through a part at a time, each within the time-out.
const BATCH: usize = 20;

trait Wire: AsyncRead + AsyncWrite + Unpin + Debug + Send {}
impl<T: AsyncRead + AsyncWrite + Unpin + Debug + Send> Wire for T {}

pub struct Mailbox {
    server: Server,
    username: String,
    password: SecretString,
}

/// How far the mailbox has been read. A server that renumbers its mail changes `validity`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Cursor {
    /// Two mailboxes can have the same validity.
    mailbox: String,
    validity: u32,
    last: u32,
}

impl Cursor {
    /// It starts again where the numbers no longer mean the same mails.
    fn within(self, mailbox: String, validity: u32) -> Self {
        let last = if (&self.mailbox, self.validity) == (&mailbox, validity) { self.last } else { 0 };
        Self { mailbox, validity, last }
    }
}

pub struct Delivery {
    pub mails: Vec<Incoming>,
    pub cursor: Cursor,
    /// Nothing more is waiting.
    pub complete: bool,
}

impl Mailbox {
    pub fn new(server: &Server) -> Result<Self> {
        let login = server.login.as_ref().context("[mail.imap] needs a username and a password")?;
        let password = login.password.fetch().context("[mail.imap]")?;
        Ok(Self { server: server.clone(), username: login.username.clone(), password })
    }

    /// Mail from days before `since` is left alone.
    pub async fn fetch(&self, cursor: Cursor, since: DateTime<Utc>) -> Result<Delivery, String> {
        match tokio::time::timeout(TIMEOUT, self.exchange(cursor, since)).await {
            Ok(outcome) => outcome.map_err(|error| format!("{error:#}").replace(self.password.expose_secret(), "...")),
            Err(_) => Err(format!("the mailbox did not answer within {} seconds", TIMEOUT.as_secs())),
        }
    }

    async fn exchange(&self, mut cursor: Cursor, since: DateTime<Utc>) -> Result<Delivery> {
        let client = self.connect().await.with_context(|| format!("cannot reach {}", self.server.host))?;
        let refusal = |(error, _)| match error {
            Error::No(_) | Error::Bad(_) => {
                anyhow!("the mailbox rejected the login. Some providers want an app password")
            }
            other => other.into(),
        };
        let mut session = client.login(&self.username, self.password.expose_secret()).await.map_err(refusal)?;
        let validity = session.examine("INBOX").await?.uid_validity.unwrap_or(0);
        cursor = cursor.within(format!("{} at {}", self.username, self.server.host), validity);
        let day = (since - chrono::TimeDelta::days(2)).format("%d-%b-%Y");
        let found = session.uid_search(format!("UID {}:* SINCE {day}", cursor.last.saturating_add(1))).await?;
        // `N:*` names the last mail even when its number is below N.
        let mut fresh: Vec<u32> = found.into_iter().filter(|&uid| uid > cursor.last).collect();
        fresh.sort_unstable();
        let mut mails = Vec::new();
        for &uid in fresh.iter().take(BATCH) {
            let wanted = format!("(UID INTERNALDATE BODY.PEEK[]<0.{MAX_MAIL_BYTES}>)");
            let answers: Vec<_> = session.uid_fetch(uid.to_string(), wanted).await?.try_collect().await?;
            let answer = answers
                .iter()
                .find_map(|one| Some((one.body().filter(|_| one.uid == Some(uid))?, one.internal_date())));
            let (bytes, arrived) = answer.context("the mailbox lists a mail, but does not hand it over")?;
            mails.extend(Incoming::read(bytes, arrived.map(|time| time.to_utc())));
            cursor.last = uid;
        }
        // Everything has been had, so a rude goodbye is no fault.
        let _ = session.logout().await;
        Ok(Delivery { mails, cursor, complete: fresh.len() <= BATCH })
    }

    async fn connect(&self) -> Result<Client<Box<dyn Wire>>> {
        let mut wire: Box<dyn Wire> =
            Box::new(TcpStream::connect((self.server.host.as_str(), self.server.port)).await?);
        if self.server.security == Security::Tls {
            wire = self.secure(wire).await?;
        }
        let mut client = Client::new(wire);
        client.read_response().await?.context("it hung up")?;
        if self.server.security == Security::Starttls {
            client.run_command_and_check_ok("STARTTLS", None).await.context("it does not offer STARTTLS")?;
            client = Client::new(self.secure(client.into_inner()).await?);
        }
        Ok(client)
    }

    async fn secure(&self, wire: Box<dyn Wire>) -> Result<Box<dyn Wire>> {
        let pem = self.server.ca_file.as_deref().map(read_bytes).transpose()?.unwrap_or_default();
        let roots =
            CertificateDer::pem_slice_iter(&pem).collect::<Result<Vec<_>, _>>().context("ca_file is not PEM")?;
        let provider = Arc::new(crypto::aws_lc_rs::default_provider());
        let verifier = rustls_platform_verifier::Verifier::new_with_extra_roots(roots, provider.clone())?;
        // rustls calls any verifier but its own "dangerous"; this one checks against the system's authorities.
        let builder = ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?.dangerous();
        let config = builder.with_custom_certificate_verifier(Arc::new(verifier)).with_no_client_auth();
        let name = ServerName::try_from(self.server.host.clone())?;
        Ok(Box::new(TlsConnector::from(Arc::new(config)).connect(name, wire).await?))
    }
}

#[cfg(test)]
mod tests {
    use super::Cursor;

    #[test]
    fn another_mailbox_or_a_renumbered_one_is_read_from_its_start() {
        let last = |mailbox: &str, validity| {
            Cursor { mailbox: "old".into(), validity: 1, last: 40 }.within(mailbox.into(), validity).last
        };
        assert_eq!([last("old", 1), last("old", 2), last("new", 1)], [40, 0, 0]);
    }
}
