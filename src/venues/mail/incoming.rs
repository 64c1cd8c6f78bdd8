//! A mail's bytes -> its author's own words, and whether a person wrote it at all.

use std::sync::LazyLock;

use crate::time::Time;
use mail_parser::{Message, MessageParser, MessagePart, MimeHeaders, PartType};
use sha2::{Digest, Sha256};

use super::history;
use crate::campaign::venue::{Letter, Origin};
use crate::orders::body::Body;
use crate::text::decode::decode;
use crate::venues::html::select::Css;
use crate::venues::html::{self, text};

/// Only this much of a mail is fetched. Its text comes before its attachments, so a large photo does no harm.
pub const MAX_MAIL_BYTES: usize = 1 << 20;

/// `arrived` is by the mailbox's clock.
pub fn read(bytes: &[u8], arrived: Option<Time>) -> Option<Letter> {
    let bytes = &bytes[..bytes.len().min(MAX_MAIL_BYTES)];
    let mail = MessageParser::default().parse(bytes)?;
    let subject = mail.subject().unwrap_or_default().to_owned();
    // The plain copy of an HTML mail has long lines broken, and struck words kept.
    let part = mail.html_bodies().find(|part| part.is_text_html()).or_else(|| mail.text_bodies().next());
    let body = history::set_apart(part.map(|part| words(part, bytes)).unwrap_or_default(), &subject);
    let from = mail.from().and_then(|from| from.first()?.address()).map(str::to_lowercase);
    let identity = mail.message_id().map_or(bytes.to_vec(), |id| format!("{id}\n{}", body.text()).into_bytes());
    let letter = Letter {
        source: format!("mail {}", hex::encode(&Sha256::digest(identity)[..16])),
        arrived,
        origin: origin(&mail, from.as_deref().unwrap_or_default(), bytes),
        from,
        subject,
        body,
        cut_short: bytes.len() == MAX_MAIL_BYTES && part.is_none_or(|part| part.offset_end as usize + 2 >= bytes.len()),
    };
    take_apart(mail.parts);
    Some(letter)
}

/// Dropped whole, a mail inside thousands of mails would overflow the stack.
fn take_apart(mut parts: Vec<MessagePart>) {
    while let Some(part) = parts.pop() {
        if let PartType::Message(inner) = part.body {
            parts.extend(inner.parts);
        }
    }
}

fn words(part: &MessagePart, mail: &[u8]) -> Body {
    static MARKS: LazyLock<[Css; 2]> = LazyLock::new(|| {
        let skip = "head, .gmail_signature, .moz-signature, .moz-cite-prefix, #Signature, [data-signature-widget], [data-smartmail]";
        [skip, ".gmail_quote, .yahoo_quoted, .mail-quote-collapse, .protonmail_quote"].map(Css::built_in)
    });
    let attribute = |name| part.content_type().and_then(|kind| kind.attribute(name)).map(str::to_lowercase);
    let mut text = part.text_contents().unwrap_or_default().to_owned();
    if attribute("charset").is_none() && text.contains('\u{fffd}') {
        let raw = mail.get(part.offset_body as usize..part.offset_end as usize).filter(|raw| !raw.is_ascii());
        text = raw.map_or(text, |raw| decode(raw, None).text);
    }
    if matches!(part.body, PartType::Html(_)) {
        let marks = text::Marks { skip: Some(&MARKS[0]), quote: Some(&MARKS[1]), code: None };
        return text::body(html::parse_message(&text).root_element(), &marks);
    }
    let text = text.replace("\r\n", "\n");
    let flowed = attribute("format").as_deref() == Some("flowed");
    Body::plain(&if flowed { unflow(&text, attribute("delsp").as_deref() == Some("yes")) } else { text })
}

/// Joins the lines that the sender's program broke (RFC 3676).
fn unflow(text: &str, drop_space: bool) -> String {
    let mut joined = String::with_capacity(text.len());
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        let runs_on = line.ends_with(' ')
            && line != "-- "
            && !line.starts_with('>')
            && lines.peek().is_some_and(|next| !next.starts_with('>'));
        let line = line.strip_prefix(' ').unwrap_or(line);
        joined.push_str(if runs_on && drop_space { line.strip_suffix(' ').unwrap_or(line) } else { line });
        joined.push_str(if runs_on { "" } else { "\n" });
    }
    joined
}

fn origin(mail: &Message, from: &str, bytes: &[u8]) -> Origin {
    let header = |wanted: &str| {
        let found = mail.headers_raw().find(|(name, _)| name.eq_ignore_ascii_case(wanted));
        found.map(|(_, value)| value.trim().to_lowercase())
    };
    let kind = header("Content-Type").unwrap_or_default();
    let is_postmaster = ["mailer-daemon@", "postmaster@"].iter().any(|name| from.starts_with(name));
    if is_postmaster || kind.contains("delivery-status") || header("X-Failed-Recipients").is_some() {
        return failed_addresses(bytes).map_or(Origin::Machine, Origin::Bounce);
    }
    let automatic = header("Auto-Submitted").is_some_and(|value| value != "no")
        || header("Precedence").is_some_and(|value| matches!(value.as_str(), "bulk" | "junk" | "list" | "auto_reply"))
        || header("Return-Path").as_deref() == Some("<>")
        || kind.starts_with("multipart/report")
        || ["X-Autoreply", "X-Autorespond", "X-Auto-Reply", "List-Id"].iter().any(|name| header(name).is_some());
    if automatic { Origin::Machine } else { Origin::Person }
}

/// None for a notice that the mail is only late, or has arrived.
fn failed_addresses(bytes: &[u8]) -> Option<Vec<String>> {
    let text = String::from_utf8_lossy(bytes).to_lowercase();
    let words = text.split(|c: char| c.is_whitespace() || "<>\"',;:()".contains(c));
    let addresses = words.filter(|word| word.contains('@')).map(|word| word.trim_end_matches('.').to_owned());
    (text.contains("\naction: failed") || !text.contains("\naction: ")).then(|| addresses.take(100).collect())
}
