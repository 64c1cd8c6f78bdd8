//! Fetches new mail by IMAP. The mailbox is only read: nothing in it is marked, moved or deleted.

use std::fmt::Debug;
use std::sync::Arc;

use crate::time::{Span, Time};
use async_imap::Client;
use async_imap::error::Error;
use futures_util::TryStreamExt;
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, ServerName};
use tokio_rustls::rustls::{ClientConfig, crypto};

use super::incoming::{self, MAX_MAIL_BYTES};
use super::settings::{Security, Server, TIMEOUT};
use crate::campaign::venue::Letter;
use crate::files::source::read_bytes;
use crate::i18n::{Phrase, phrase};
use crate::venues::network::cause_of;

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

pub struct Batch {
    pub letters: Vec<Letter>,
    pub cursor: Cursor,
    /// Nothing more is waiting.
    pub is_last: bool,
}

impl Mailbox {
    pub fn new(server: &Server) -> Result<Self, Phrase> {
        let login = server.login.as_ref().ok_or_else(|| phrase!("config.mailbox_login"))?;
        let password = login.password.fetch().map_err(|problem| problem.at("[mail.imap]"))?;
        Ok(Self { server: server.clone(), username: login.username.clone(), password })
    }

    /// Mail from days before `since` is left alone.
    pub async fn fetch(&self, cursor: Cursor, since: Time) -> Result<Batch, Phrase> {
        let timed_out = |_| phrase!("mail.timed_out", host = self.server.host, seconds = TIMEOUT.as_secs());
        tokio::time::timeout(TIMEOUT, self.exchange(cursor, since)).await.map_err(timed_out)?
    }

    /// A server may repeat the password in its complaint.
    fn complaint(&self, error: Error) -> Phrase {
        phrase!("mail.server_says", said = error.to_string().replace(self.password.expose_secret(), "..."))
    }

    async fn exchange(&self, mut cursor: Cursor, since: Time) -> Result<Batch, Phrase> {
        let unreachable = |problem: Phrase| phrase!("mail.unreachable", host = self.server.host, problem);
        let client = self.connect().await.map_err(unreachable)?;
        let complaint = |error| self.complaint(error);
        let refusal = |(error, _)| match error {
            Error::No(_) | Error::Bad(_) => phrase!("mail.login_rejected"),
            other => complaint(other),
        };
        let mut session = client.login(&self.username, self.password.expose_secret()).await.map_err(refusal)?;
        let validity = session.examine("INBOX").await.map_err(complaint)?.uid_validity.unwrap_or(0);
        cursor = cursor.within(format!("{} at {}", self.username, self.server.host), validity);
        let day = (since - Span::from_hours(24 * 2)).strftime("%d-%b-%Y");
        let found = session
            .uid_search(format!("UID {}:* SINCE {day}", cursor.last.saturating_add(1)))
            .await
            .map_err(complaint)?;
        // `N:*` names the last mail even when its number is below N.
        let mut fresh: Vec<u32> = found.into_iter().filter(|&uid| uid > cursor.last).collect();
        fresh.sort_unstable();
        let mut letters = Vec::new();
        for &uid in fresh.iter().take(BATCH) {
            let wanted = format!("(UID INTERNALDATE BODY.PEEK[]<0.{MAX_MAIL_BYTES}>)");
            let answers = session.uid_fetch(uid.to_string(), wanted).await.map_err(complaint)?;
            let answers: Vec<_> = answers.try_collect().await.map_err(complaint)?;
            let answer = answers
                .iter()
                .find_map(|one| Some((one.body().filter(|_| one.uid == Some(uid))?, one.internal_date())));
            let (bytes, arrived) = answer.ok_or_else(|| phrase!("mail.not_handed_over"))?;
            letters.extend(incoming::read(bytes, arrived.and_then(|time| Time::from_second(time.timestamp()).ok())));
            cursor.last = uid;
        }
        // Everything has been fetched, so a failed logout does not matter.
        let _ = session.logout().await;
        Ok(Batch { letters, cursor, is_last: fresh.len() <= BATCH })
    }

    async fn connect(&self) -> Result<Client<Box<dyn Wire>>, Phrase> {
        let mut wire: Box<dyn Wire> =
            Box::new(TcpStream::connect((self.server.host.as_str(), self.server.port)).await?);
        if self.server.security == Security::Tls {
            wire = self.secure(wire).await?;
        }
        let mut client = Client::new(wire);
        client.read_response().await?.ok_or_else(|| phrase!("system.connection_lost"))?;
        if self.server.security == Security::Starttls {
            client.run_command_and_check_ok("STARTTLS", None).await.map_err(|_| phrase!("mail.no_starttls"))?;
            client = Client::new(self.secure(client.into_inner()).await?);
        }
        Ok(client)
    }

    async fn secure(&self, wire: Box<dyn Wire>) -> Result<Box<dyn Wire>, Phrase> {
        let pem = self.server.ca_file.as_deref().map(read_bytes).transpose()?.unwrap_or_default();
        let roots = CertificateDer::pem_slice_iter(&pem).collect::<Result<Vec<_>, _>>();
        let roots = roots.map_err(|_| phrase!("config.not_a_certificate", path = self.server.ca_file))?;
        let config = tls_config(roots).map_err(|error| cause_of(&error))?;
        let name = ServerName::try_from(self.server.host.clone()).map_err(|error| cause_of(&error))?;
        Ok(Box::new(TlsConnector::from(Arc::new(config)).connect(name, wire).await?))
    }
}

/// It trusts the system's certificate authorities, and `roots`.
fn tls_config(roots: Vec<CertificateDer<'static>>) -> Result<ClientConfig, tokio_rustls::rustls::Error> {
    let provider = Arc::new(crypto::aws_lc_rs::default_provider());
    let verifier = rustls_platform_verifier::Verifier::new_with_extra_roots(roots, provider.clone())?;
    // rustls calls any verifier but its own "dangerous".
    let builder = ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?.dangerous();
    Ok(builder.with_custom_certificate_verifier(Arc::new(verifier)).with_no_client_auth())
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
