//! Mail out: text plus HTML, by SMTP or into a folder.

use std::error::Error;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use lettre::message::header::{HeaderName, HeaderValue};
use lettre::message::{Attachment, Mailbox, MultiPart, SinglePart};
use lettre::transport::smtp::authentication::Credentials;
use lettre::transport::smtp::client::{Certificate, Tls, TlsParameters};
use lettre::{AsyncSmtpTransport, AsyncTransport, Message, Tokio1Executor};
use secrecy::ExposeSecret;

use super::settings::{MailConfig, Route, Security, Server, TIMEOUT};
use crate::campaign::settings::Settings;
use crate::files::private;
use crate::files::source;
use crate::files::source::read_bytes;
use crate::i18n::{Language, Phrase, Texts, catalogue, phrase};
use crate::report::notice::Notice;
use crate::text::document::Document;
use crate::text::markup::Figure;
use crate::time::Time;
use crate::venues::network::cause_of;

pub struct Mail {
    /// The same on every try, so that a repeat can be told from a new mail.
    pub id: String,
    /// Its file in the mail folder, without the ending.
    pub file_name: String,
    pub date: Time,
    pub name: Option<String>,
    pub address: String,
    pub reply_to: Option<String>,
    pub subject: String,
    pub language: Language,
    pub document: Document,
    /// The map, as a PNG.
    pub picture: Option<Vec<u8>>,
    /// It is attached as a page.
    pub attachment: Option<Document>,
}

impl Mail {
    /// For the GM, of a campaign that may not have started yet.
    pub fn test(settings: &Settings, campaign: &str, now: Time) -> Result<Self, Phrase> {
        let language = settings.gm.language;
        let document = settings.texts(campaign).say(language, "notice", &Notice::TestMail)?;
        Ok(Self {
            id: format!("test-{}", now.as_nanosecond()),
            file_name: format!("{}-gm-test", now.strftime("%Y%m%d-%H%M%S")),
            date: now,
            name: None,
            address: settings.gm.email.clone().unwrap_or_default(),
            reply_to: None,
            subject: format!("[{campaign}] {}", document.title()),
            language,
            document,
            picture: None,
            attachment: None,
        })
    }
}

#[derive(Debug)]
pub enum Undelivered {
    /// The server will not take mail for this one recipient.
    Address(Phrase),
    /// It will not send from the campaign's address. With what it said.
    Sender(String),
    Server(Phrase),
}

impl From<Undelivered> for Phrase {
    fn from(undelivered: Undelivered) -> Self {
        match undelivered {
            Undelivered::Address(why) | Undelivered::Server(why) => why,
            Undelivered::Sender(said) => phrase!("mail.server_says", said),
        }
    }
}

pub struct Mailer {
    from: Mailbox,
    transport: Transport,
}

enum Transport {
    Folder(PathBuf),
    Smtp { host: String, transport: Box<AsyncSmtpTransport<Tokio1Executor>> },
}

impl Mailer {
    pub fn new(config: &MailConfig) -> Result<Self, Phrase> {
        let transport = match &config.route {
            Route::Folder(folder) => Transport::Folder(folder.clone()),
            Route::Smtp(server) => {
                let transport = smtp(server).map_err(|problem| problem.at("[mail.smtp]"))?;
                Transport::Smtp { host: server.host.clone(), transport: Box::new(transport) }
            }
        };
        Ok(Self { from: config.from.clone(), transport })
    }

    pub async fn send(&self, mail: &Mail) -> Result<(), Undelivered> {
        let not_an_address = |_| Undelivered::Address(phrase!("value.not_an_email", typed = mail.address));
        let message = self.compose(mail).map_err(not_an_address)?;
        match &self.transport {
            Transport::Folder(folder) => write_into(folder, &mail.file_name, &message)
                .map_err(|error| Undelivered::Server(source::cannot_write(folder, error))),
            Transport::Smtp { host, transport } => match tokio::time::timeout(TIMEOUT, transport.send(message)).await {
                Ok(sent) => sent.map(drop).map_err(|error| undelivered(host, &mail.address, &error)),
                Err(_) => Err(Undelivered::Server(phrase!("mail.timed_out", host, seconds = TIMEOUT.as_secs()))),
            },
        }
    }

    fn compose(&self, mail: &Mail) -> anyhow::Result<Message> {
        let header_text = |text: &str| text.chars().filter(|c| !c.is_control()).take(200).collect::<String>();
        let header = |name, value: &str| HeaderValue::new(HeaderName::new_from_ascii_str(name), value.to_owned());
        let mut builder = Message::builder()
            .message_id(Some(format!("<{}@{}>", mail.id, self.from.email.domain())))
            .date(SystemTime::try_from(mail.date).unwrap_or(SystemTime::UNIX_EPOCH))
            .from(self.from.clone())
            .to(Mailbox::new(mail.name.as_deref().map(header_text), mail.address.parse()?))
            .subject(header_text(&mail.subject))
            .raw_header(header("Auto-Submitted", "auto-generated"))
            .raw_header(header("X-Auto-Response-Suppress", "All"));
        if let Some(address) = &mail.reply_to {
            builder = builder.reply_to(address.parse()?);
        }
        // Set apart from the headers, so that no name can confuse the reading of the address.
        builder = builder
            .envelope(lettre::address::Envelope::new(Some(self.from.email.clone()), vec![mail.address.parse()?])?);
        let both = MultiPart::alternative().singlepart(SinglePart::plain(mail.document.plain() + "\n"));
        let page = |picture| SinglePart::html(html(&mail.document, mail.language, picture));
        let text = match &mail.picture {
            None => both.singlepart(page(None)),
            Some(png) => {
                let map = Attachment::new_inline_with_name("map".into(), "map.png".into());
                let map = map.body(png.clone(), "image/png".parse()?);
                both.multipart(MultiPart::related().singlepart(page(Some("cid:map"))).singlepart(map))
            }
        };
        let Some(attached) = &mail.attachment else { return Ok(builder.multipart(text)?) };
        let page = Attachment::new("draft.html".into())
            .body(html(attached, mail.language, None), "text/html; charset=utf-8".parse()?);
        Ok(builder.multipart(MultiPart::mixed().multipart(text).singlepart(page))?)
    }
}

/// Under another name first, so that a reader never finds half a mail. Mails hold secrets, so only the owner may read.
fn write_into(folder: &Path, name: &str, message: &Message) -> std::io::Result<()> {
    private::create_folder(folder)?;
    let mut part = tempfile::Builder::new().suffix(".part").tempfile_in(folder)?;
    part.write_all(&message.formatted())?;
    part.persist(folder.join(format!("{name}.eml")))?;
    Ok(())
}

fn undelivered(host: &str, recipient: &str, error: &lettre::transport::smtp::Error) -> Undelivered {
    match error.status().map(u16::from) {
        Some(code) => blame(code, error.source().map(ToString::to_string).unwrap_or_default(), recipient),
        None => Undelivered::Server(phrase!("mail.unreachable", host, problem = cause_of(error))),
    }
}

/// lettre does not say which command was refused, so that is told from the words and the codes of RFC 3463.
fn blame(code: u16, said: String, recipient: &str) -> Undelivered {
    let words = said.to_lowercase();
    let has = |signs: &[&str]| signs.iter().any(|sign| words.contains(sign));
    let is_recipients = !has(&["sender address", "relay"])
        && has(&[&recipient.to_lowercase(), "recipient", "target address", "5.1.1", "5.1.2", "5.2.", "5.3.4"]);
    let is_senders = code == 554 || has(&["5.7.", "5.4.5", "5.1.7", "5.1.8", "sender", "spam", "sending limit"]);
    match code {
        501 | 550..=554 if is_senders && !is_recipients => Undelivered::Sender(said),
        450 | 452 | 501 | 550..=554 => Undelivered::Address(phrase!("mail.recipient_refused", code, said)),
        534 | 535 => Undelivered::Server(phrase!("mail.login_rejected")),
        _ => Undelivered::Server(phrase!("mail.refused", code, said)),
    }
}

/// Styles are written on each element, since many mail readers drop a style sheet.
fn html(document: &Document, language: Language, picture: Option<&str>) -> String {
    let styles = [
        ("h2", "font-size:20px;line-height:1.25;margin:24px 0 12px"),
        ("h3", "font-size:16px;margin:24px 0 8px;padding-bottom:4px;border-bottom:1px solid #d9d4c7;color:#7a2e1d"),
        ("ul", "margin:4px 0 10px;padding-left:20px"),
        (
            "pre",
            "background:#f3f0e8;border-radius:6px;padding:12px;font-size:14px;white-space:pre-wrap;overflow-wrap:anywhere",
        ),
        ("code", "background:#f3f0e8;border-radius:3px;padding:1px 4px;font-size:14px"),
        ("figure", "margin:16px 0"),
        ("small", "color:#66625a"),
    ];
    let name = Texts::built_in().word(language, &phrase!("page.map"));
    let body = picture.map_or_else(|| document.html(), |address| document.html_with(Figure { address, name: &name }));
    let body = styles
        .iter()
        .fold(body, |body, (tag, style)| body.replace(&format!("<{tag}>"), &format!("<{tag} style=\"{style}\">")));
    let frame = catalogue::web_file("mail.html").unwrap_or_default();
    frame.replace("{language}", language.code()).replace("{body}", &body)
}

fn smtp(server: &Server) -> Result<AsyncSmtpTransport<Tokio1Executor>, Phrase> {
    let parameters = || {
        let mut builder = TlsParameters::builder(server.host.clone());
        if let Some(path) = &server.ca_file {
            let certificate = Certificate::from_pem(&read_bytes(path)?);
            builder = builder.add_root_certificate(certificate.map_err(|_| phrase!("config.not_a_certificate", path))?);
        }
        builder.build().map_err(|error| cause_of(&error))
    };
    let tls = match server.security {
        Security::Starttls => Tls::Required(parameters()?),
        Security::Tls => Tls::Wrapper(parameters()?),
        Security::None => Tls::None,
    };
    let mut builder = AsyncSmtpTransport::<Tokio1Executor>::builder_dangerous(&server.host).port(server.port).tls(tls);
    if let Some(login) = &server.login {
        builder = builder
            .credentials(Credentials::new(login.username.clone(), login.password.fetch()?.expose_secret().to_owned()));
    }
    Ok(builder.build())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::notice::Notice;

    fn mail(name: &str) -> Mail {
        let document = Texts::built_in()
            .say(Language::RUSSIAN, "notice", &Notice::Declined { nick: "Kais".into(), reason: "<script>".into() })
            .unwrap();
        let id = "id1".into();
        let file_name = "one".into();
        let address = "kais@example.org".into();
        Mail {
            id,
            file_name,
            date: Time::now(),
            name: Some(name.into()),
            address,
            reply_to: None,
            subject: format!("Ход 1: {name}"),
            language: Language::RUSSIAN,
            document,
            attachment: None,
            picture: Some(vec![1, 2, 3]),
        }
    }

    fn mailer(route: Route) -> Mailer {
        Mailer::new(&MailConfig { from: "Campaign <bot@example.org>".parse().unwrap(), route, imap: None }).unwrap()
    }

    #[test]
    fn any_name_makes_a_valid_header_and_stays_text() {
        for name in ["Shas'O Kais, Commander: T'au", "Ёжик \"77\" <x@y.z>", "a\r\nBcc: spy@example.org"] {
            let bytes = mailer(Route::Folder("unused".into())).compose(&mail(name)).unwrap().formatted();
            let mail = mail_parser::MessageParser::default().parse(&bytes).unwrap();
            let to: Vec<_> = mail.to().unwrap().iter().map(|to| to.address().unwrap()).collect();
            assert_eq!((to, mail.bcc()), (vec!["kais@example.org"], None));
            assert_eq!(mail.subject().unwrap(), format!("Ход 1: {}", name.replace("\r\n", "")));
            assert_eq!(mail.message_id(), Some("id1@example.org"));
            assert!(
                mail.body_text(0).unwrap().contains("<script>")
                    && mail.body_html(0).unwrap().contains("&lt;script&gt;")
            );
        }
    }

    #[test]
    fn a_refusal_is_put_down_to_whom_it_is_about() {
        let blamed = |said: &str| match blame(said[..3].parse().unwrap(), said.into(), "Kais@example.org") {
            Undelivered::Address(_) => "address",
            Undelivered::Sender(_) => "sender",
            Undelivered::Server(_) => "server",
        };
        for (said, expected) in [
            ("554 5.7.1 Message rejected under suspicion of SPAM", "sender"),
            ("553 5.7.1 Sender address rejected: not owned by auth user", "sender"),
            ("550 5.4.5 Daily user sending limit exceeded", "sender"),
            ("550 spam message rejected", "sender"),
            ("554 Transaction failed", "sender"),
            ("554 5.7.1 <kais@example.org>: Relay access denied", "sender"),
            ("554 5.7.1 <kais@example.org>: Access denied", "address"),
            ("550 5.7.1 Policy rejection on the target address", "address"),
            ("550 5.1.1 No such user", "address"),
            ("552 5.2.2 Mailbox full", "address"),
            ("535 5.7.8 Authentication failed", "server"),
        ] {
            assert_eq!(blamed(said), expected, "{said}");
        }
    }

    #[cfg(unix)]
    #[tokio::test]
    async fn mail_in_a_folder_is_for_the_owner_alone() {
        use std::os::unix::fs::PermissionsExt;
        let top = tempfile::tempdir().unwrap();
        let folder = top.path().join("mail");
        mailer(Route::Folder(folder.clone())).send(&mail("x")).await.unwrap();
        let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
        assert_eq!([mode(&folder), mode(&folder.join("one.eml"))], [0o700, 0o600]);
    }

    #[tokio::test(start_paused = true)]
    async fn a_server_that_never_speaks_is_given_up_on() {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Server {
            host: "127.0.0.1".into(),
            port: listener.local_addr().unwrap().port(),
            security: Security::None,
            login: None,
            ca_file: None,
        };
        assert!(matches!(mailer(Route::Smtp(server)).send(&mail("x")).await, Err(Undelivered::Server(_))));
    }
}
