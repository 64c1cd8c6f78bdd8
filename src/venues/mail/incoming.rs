//! A mail's bytes -> its author's own words, and whether a person wrote it at all.

use std::sync::LazyLock;

use mail_parser::decoders::html::html_to_text;
use mail_parser::{Message, MessageParser, MessagePart, MimeHeaders, PartType};
use sha2::{Digest, Sha256};

use super::{history, wrapping};
use crate::campaign::secrets::{Holder, Secrets, searchable};
use crate::campaign::venue::{Letter, Origin};
use crate::orders::body::Body;
use crate::orders::lists;
use crate::orders::subjects;
use crate::text::decode::decode;
use crate::time::Time;
use crate::venues::html::select::Css;
use crate::venues::html::{self, text};

/// Of all a mail's texts together.
pub const MAX_TEXT_BYTES: usize = 1 << 20;
/// Of a mail with no key: enough to see whether it holds orders, and to show the GM.
const KEYLESS_BYTES: usize = 16 << 10;
const SUBJECT_BYTES: usize = 2000;
/// A text, a picture and another text are one run; each change between plain text and HTML begins another.
const MAX_RUNS: usize = 8;

/// One text part, decoded.
struct Text {
    is_html: bool,
    content: String,
}

/// `arrived` is by the mailbox's clock. Only a mail that carries somebody's key has its HTML parsed.
pub fn read(bytes: &[u8], arrived: Option<Time>, everyone: &[Secrets]) -> Option<Letter> {
    let mail = MessageParser::default().parse(bytes)?;
    let subject = mail.subject().unwrap_or_default();
    let subject = &subject[..subject.floor_char_boundary(SUBJECT_BYTES)];
    let (texts, is_too_long) = texts_of(&mail, bytes);
    let roughly = roughly(&texts);
    let (body, is_cut) = match holder_in([subject, &roughly], everyone) {
        Some(_) => words(&texts),
        None => (Body::plain(&roughly[..roughly.floor_char_boundary(KEYLESS_BYTES)]), false),
    };
    let body = subjects::with_confirmed_version(subject, history::set_apart(body, subject));
    let from = mail.from().and_then(|from| from.first()?.address()).map(str::to_lowercase);
    let identity = match mail.message_id() {
        Some(id) => Sha256::digest(format!("{id}\n{}", body.text())),
        None => Sha256::digest(bytes),
    };
    let letter = Letter {
        source: format!("mail {}", hex::encode(&identity[..16])),
        arrived,
        origin: origin(&mail, from.as_deref().unwrap_or_default(), bytes),
        from,
        holder: holder_in([subject, &body.text(), &roughly], everyone),
        body,
        attachment: attachment_of(&mail),
        cut_short: is_too_long || is_cut,
    };
    take_apart(mail.parts);
    Some(letter)
}

fn attachment_of(mail: &Message) -> Option<Vec<u8>> {
    let is_a_file = |part: &&MessagePart| {
        let is_picture = part.content_type().is_some_and(|kind| kind.ctype().eq_ignore_ascii_case("image"));
        part.attachment_name().is_some_and(|name| !name.ends_with(".p7s") && !name.ends_with(".asc")) && !is_picture
    };
    let file = mail.attachments().find(is_a_file)?.contents();
    Some(file[..file.len().min(lists::file::MAX_BYTES + 1)].to_vec())
}

/// Whose key is in the first of the places that has one.
fn holder_in<const N: usize>(places: [&str; N], everyone: &[Secrets]) -> Option<Holder> {
    let holder_of = |text: String| everyone.iter().find(|one| text.contains(&one.reply_key));
    places.into_iter().map(searchable).find_map(holder_of).map(|secrets| secrets.holder.clone())
}

/// Dropped whole, a mail inside thousands of mails would overflow the stack.
fn take_apart(mut parts: Vec<MessagePart>) {
    while let Some(part) = parts.pop() {
        if let PartType::Message(inner) = part.body {
            parts.extend(inner.parts);
        }
    }
}

/// In order, and whether they are over the limit. Of two copies the HTML is taken, since the plain one has long lines
/// broken and struck words kept.
fn texts_of(mail: &Message, bytes: &[u8]) -> (Vec<Text>, bool) {
    let has_html = mail.html_bodies().any(MessagePart::is_text_html);
    let parts: Vec<_> = if has_html { mail.html_bodies().collect() } else { mail.text_bodies().collect() };
    let (mut texts, mut room) = (Vec::new(), MAX_TEXT_BYTES);
    for part in parts.into_iter().filter(|part| part.is_text()) {
        let whole = part.text_contents().unwrap_or_default();
        let fitting = &whole[..whole.floor_char_boundary(room)];
        texts.push(text_of(part, fitting, bytes));
        if fitting.len() < whole.len() {
            return (texts, true);
        }
        room -= fitting.len();
    }
    (texts, false)
}

fn text_of(part: &MessagePart, decoded: &str, mail: &[u8]) -> Text {
    let attribute = |name| part.content_type().and_then(|kind| kind.attribute(name)).map(str::to_lowercase);
    let mut content = decoded.to_owned();
    if attribute("charset").is_none() && content.contains('\u{fffd}') {
        let raw = mail.get(part.offset_body as usize..part.offset_end as usize);
        let raw = raw.filter(|raw| raw.len() <= MAX_TEXT_BYTES && !raw.is_ascii());
        content = raw.map_or(content, |raw| decode(raw, None).text);
    }
    let is_html = matches!(part.body, PartType::Html(_));
    let content = match attribute("format").as_deref() {
        _ if is_html => content,
        Some("flowed") => wrapping::unflow(&content, attribute("delsp").as_deref() == Some("yes")),
        _ => wrapping::unwrap(&content),
    };
    Text { is_html, content }
}

/// In time that is linear in the text, whatever its tags.
fn roughly(texts: &[Text]) -> String {
    let plain = |text: &Text| match text.is_html {
        true => html_to_text(&text.content.replace("<div", "<br><div").replace("</div>", "</div><br>")),
        false => text.content.clone(),
    };
    texts.iter().map(plain).collect::<Vec<_>>().join("\n")
}

/// And whether some of them were over a limit.
fn words(texts: &[Text]) -> (Body, bool) {
    static MARKS: LazyLock<[Css; 2]> = LazyLock::new(|| {
        let skip = "head, title, .gmail_signature, .moz-signature, .moz-cite-prefix, #Signature, \
                    [data-signature-widget], [data-smartmail]";
        // Gmail puts what is typed below a quote inside the quote's own wrapper.
        let quote = ".gmail_quote:not(:has(> blockquote)), .gmail_attr, .yahoo_quoted, .mail-quote-collapse, \
                     .protonmail_quote";
        [skip, quote].map(Css::built_in)
    });
    let marks = text::Marks { skip: Some(&MARKS[0]), quote: Some(&MARKS[1]), code: None };
    let (mut passages, mut is_cut) = (Vec::new(), false);
    let mut runs = texts.chunk_by(|one, other| one.is_html == other.is_html);
    for run in runs.by_ref().take(MAX_RUNS) {
        let contents: Vec<&str> = run.iter().map(|text| text.content.as_str()).collect();
        if run[0].is_html {
            let page = html::parse_message(&contents.join("<br>"));
            is_cut |= html::is_cut(page.root_element());
            passages.extend(text::body(page.root_element(), &marks).0);
        } else {
            passages.extend(Body::plain(&contents.join("\n")).0);
        }
    }
    (Body(passages), is_cut || runs.next().is_some())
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
