//! One page of a thread: its bytes -> its posts and its links to other pages.

use std::borrow::Cow;
use std::sync::LazyLock;

use chrono::DateTime;
use encoding_rs::{Encoding, UTF_8, WINDOWS_1251};
use regex::Regex;
use scraper::{Html, Selector};

use super::engine::Engine;
use super::{Post, text};

pub const MAX_NESTING: usize = 200;

/// By the byte order mark, the header, the meta tag, and last by whether the bytes are UTF-8.
pub fn decode(bytes: &[u8], content_type: Option<&str>) -> (String, &'static Encoding) {
    static CHARSET: LazyLock<regex::bytes::Regex> =
        LazyLock::new(|| regex::bytes::Regex::new(r#"(?i-u)charset\s*=\s*["']?([\w-]+)"#).expect("a valid pattern"));
    let declared = |text: &[u8]| Encoding::for_label(&CHARSET.captures(text)?[1]);
    let is_utf8 = std::str::from_utf8(bytes).is_ok();
    // A page that was saved again as UTF-8 keeps its old meta tag.
    let meta = || declared(&bytes[..bytes.len().min(4096)]).filter(|_| !is_utf8 || bytes.is_ascii());
    let encoding = content_type.and_then(|header| declared(header.as_bytes())).or_else(meta).unwrap_or(if is_utf8 {
        UTF_8
    } else {
        WINDOWS_1251
    });
    let (text, encoding, _) = encoding.decode(bytes);
    (text.into_owned(), encoding)
}

pub fn parse(text: &str) -> Html {
    Html::parse_document(&bound_nesting(text))
}

/// Cuts out whatever lies deeper than [`MAX_NESTING`], where the parser would take quadratic time.
fn bound_nesting(text: &str) -> Cow<'_, str> {
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)<(/?)(?:div|blockquote|ul|ol|dl|table|section|article|aside|details|center|fieldset)\b[^<>]*>")
            .expect("a valid pattern")
    });
    let (mut kept, mut from, mut depth) = (String::new(), 0, 0usize);
    for tag in TAG.find_iter(text) {
        let opens = !tag.as_str().starts_with("</");
        depth = if opens { depth + 1 } else { depth.saturating_sub(1) };
        if opens && depth == MAX_NESTING + 1 {
            kept.push_str(&text[from..tag.start()]);
        } else if !opens && depth == MAX_NESTING {
            from = tag.end();
        }
    }
    match (kept.is_empty(), depth > MAX_NESTING) {
        (true, _) => Cow::Borrowed(text),
        (_, true) => Cow::Owned(kept),
        _ => Cow::Owned(kept + &text[from..]),
    }
}

#[derive(Default)]
pub struct Page {
    pub posts: Vec<Post>,
    pub next: Option<String>,
    pub previous: Option<String>,
    /// The farthest page that this one links to.
    pub last: Option<String>,
    pub canonical: Option<String>,
}

pub fn read(html: &Html, engine: &Engine) -> Page {
    static CANONICAL: LazyLock<Selector> =
        LazyLock::new(|| Selector::parse("head link[rel=canonical]").expect("a valid selector"));
    let (rules, pages) = (&engine.posts, &engine.pages);
    // Only the forum's own markup counts: a post may hold HTML that looks like a post or a link to the next page.
    let outside_posts = |element: &scraper::ElementRef| {
        !element.ancestors().filter_map(scraper::ElementRef::wrap).any(|above| rules.each.0.matches(&above))
    };
    let post = |element: scraper::ElementRef| {
        let body = element.select(&rules.body.0).next();
        let time = rules.time.as_ref().and_then(|time| DateTime::parse_from_rfc3339(&time.within(element, body)?).ok());
        Some(Post {
            id: rules.id.within(element, body)?,
            author_id: rules.author_id.within(element, body),
            author: rules.author.within(element, body).unwrap_or_default(),
            time: time.map(|time| time.to_utc()),
            body: text::body(body?, rules),
        })
    };
    let links = |selector| {
        html.select(selector)
            .filter(outside_posts)
            .filter(|link| link.attr("href").is_some_and(|href| !href.is_empty() && href != "#"))
    };
    let href = |link: scraper::ElementRef| link.attr("href").map(str::to_owned);
    let numbered = pages.numbered.select.iter().flat_map(|select| links(&select.0));
    Page {
        posts: html.select(&rules.each.0).filter(outside_posts).filter_map(post).collect(),
        next: links(&pages.next.0).next().and_then(href),
        previous: links(&pages.previous.0).next_back().and_then(href),
        last: numbered
            .filter_map(|link| Some((pages.numbered.of(link)?.parse::<u64>().ok()?, href(link)?)))
            .max()
            .map(|(_, link)| link),
        canonical: links(&CANONICAL).next().and_then(href),
    }
}
