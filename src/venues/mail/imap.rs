//! One connection to an IMAP server. Every answer is whole, or is an error.

use std::fmt::Debug;
use std::sync::Arc;

use crate::venues::network::tls_config;
use async_imap::error::Error;
use async_imap::imap_proto::{AttributeValue, MailboxDatum, Response, Status};
use async_imap::{Client, Session};
use secrecy::{ExposeSecret, SecretString};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, ServerName};

use super::settings::{Security, Server, TIMEOUT};
use crate::files::source::read_bytes;
use crate::i18n::{Phrase, phrase};
use crate::time::{Span, Time};
use crate::venues::network::cause_of;

const LOGOUT_WITHIN: std::time::Duration = std::time::Duration::from_secs(2);

trait Wire: AsyncRead + AsyncWrite + Unpin + Debug + Send {}
impl<T: AsyncRead + AsyncWrite + Unpin + Debug + Send> Wire for T {}

pub struct Account {
    pub server: Server,
    pub username: String,
    pub password: SecretString,
}

pub struct Inbox<'a> {
    account: &'a Account,
    session: Session<Box<dyn Wire>>,
    /// A server that renumbers its mail changes it.
    pub validity: u32,
}

pub enum Failure {
    /// With what the server said. It can be asked for something else.
    Refused(String),
    /// The connection is of no further use.
    Broken(Phrase),
}

pub struct Fetched {
    pub bytes: Vec<u8>,
    pub arrived: Option<Time>,
}

impl Account {
    pub async fn open(&self) -> Result<Inbox<'_>, Phrase> {
        tokio::time::timeout(TIMEOUT, self.log_in()).await.map_err(|_| self.timed_out())?
    }

    fn timed_out(&self) -> Phrase {
        phrase!("mail.timed_out", host = self.server.host, seconds = TIMEOUT.as_secs())
    }

    /// A server may repeat the password in its complaint.
    fn without_password(&self, said: &str) -> String {
        said.replace(self.password.expose_secret(), "...")
    }

    fn complaint(&self, error: Error) -> Phrase {
        phrase!("mail.server_says", said = self.without_password(&error.to_string()))
    }

    async fn log_in(&self) -> Result<Inbox<'_>, Phrase> {
        let unreachable = |problem: Phrase| phrase!("mail.unreachable", host = self.server.host, problem);
        let client = self.connect().await.map_err(unreachable)?;
        let refusal = |(error, _)| match error {
            Error::No(_) | Error::Bad(_) => phrase!("mail.login_rejected"),
            other => self.complaint(other),
        };
        let mut session = client.login(&self.username, self.password.expose_secret()).await.map_err(refusal)?;
        let folder = session.examine("INBOX").await.map_err(|error| self.complaint(error))?;
        Ok(Inbox { account: self, session, validity: folder.uid_validity.unwrap_or(0) })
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

impl Inbox<'_> {
    /// The numbers from `first` up, in order. Mail from days before `since` is left out.
    pub async fn search(&mut self, first: u32, since: Time) -> Result<Vec<u32>, Phrase> {
        let day = (since - Span::from_hours(24 * 2)).strftime("%d-%b-%Y");
        let mut found = Vec::new();
        let note = |response: &Response| {
            if let Response::MailboxData(MailboxDatum::Search(uids)) = response {
                // `N:*` names the last mail even when its number is below N.
                found.extend(uids.iter().filter(|&&uid| uid >= first));
            }
        };
        self.ask(format!("UID SEARCH UID {first}:* SINCE {day}"), note).await.map_err(|failure| match failure {
            Failure::Refused(said) => phrase!("mail.search_failed", said),
            Failure::Broken(problem) => problem,
        })?;
        found.sort_unstable();
        found.dedup();
        Ok(found)
    }

    /// At most `limit` bytes of one mail.
    pub async fn fetch(&mut self, uid: u32, limit: usize) -> Result<Fetched, Failure> {
        let mut fetched = None;
        let note = |response: &Response| {
            if let Response::Fetch(_, values) = response
                && values.contains(&AttributeValue::Uid(uid))
            {
                fetched = fetched.take().or_else(|| mail_in(values, limit));
            }
        };
        self.ask(format!("UID FETCH {uid} (UID INTERNALDATE BODY.PEEK[]<0.{limit}>)"), note).await?;
        fetched.ok_or_else(|| Failure::Refused(String::new()))
    }

    /// Nothing is lost if this fails.
    pub async fn close(mut self) {
        let _ = tokio::time::timeout(LOGOUT_WITHIN, self.session.logout()).await;
    }

    /// async-imap's own commands take a refusal, or a closed connection, for an empty answer.
    async fn ask(&mut self, command: String, mut note: impl FnMut(&Response)) -> Result<(), Failure> {
        let Self { account, session, .. } = self;
        let broken = |error: Error| Failure::Broken(account.complaint(error));
        let exchange = async {
            let asked = session.run_command(command).await.map_err(broken)?;
            while let Some(response) = session.read_response().await.map_err(|error| broken(error.into()))? {
                match response.parsed() {
                    Response::Done { tag, status: Status::Ok, .. } if *tag == asked => return Ok(()),
                    Response::Done { tag, outcome, .. } if *tag == asked => {
                        let said = outcome.information.as_deref().unwrap_or_default();
                        return Err(Failure::Refused(account.without_password(said)));
                    }
                    other => note(other),
                }
            }
            Err(Failure::Broken(phrase!("system.connection_lost")))
        };
        tokio::time::timeout(TIMEOUT, exchange).await.map_err(|_| Failure::Broken(account.timed_out()))?
    }
}

fn mail_in(values: &[AttributeValue], limit: usize) -> Option<Fetched> {
    let arrived = values.iter().find_map(|value| match value {
        AttributeValue::InternalDate(date) => Time::strptime("%d-%b-%Y %H:%M:%S %z", date.trim()).ok(),
        _ => None,
    });
    values.iter().find_map(|value| match value {
        AttributeValue::BodySection { data: Some(bytes), .. } if !bytes.is_empty() => {
            Some(Fetched { bytes: bytes[..bytes.len().min(limit)].to_vec(), arrived })
        }
        _ => None,
    })
}
