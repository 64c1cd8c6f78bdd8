//! One page of a thread: its bytes -> its posts and its links to other pages.

use std::sync::LazyLock;

use chrono::{DateTime, Utc};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1251};
use scraper::{ElementRef, Html};
use url::Url;

use super::engine::{Engine, PostRules};
use super::http::Response;
use super::select::{Css, Field};
use super::{Fault, Post, bounds, discourse, text};

const MAX_TAGS: usize = 300_000;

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

/// A page that is over a limit even when trimmed is refused, since parsing it would take too much memory.
pub fn parse(text: &str) -> Result<Html, Fault> {
    let text = bounds::trimmed(text);
    if text.bytes().filter(|&byte| byte == b'<').count() > MAX_TAGS {
        return Err(Fault::unavailable(format!("a page is over the limit of {MAX_TAGS} tags")));
    }
    Ok(Html::parse_document(&text))
}

#[derive(Default)]
pub struct Page {
    pub posts: Vec<Post>,
    pub next: Option<Url>,
    pub previous: Option<Url>,
    /// The farthest page that this one links to.
    pub last: Option<Url>,
    pub canonical: Option<Url>,
}

/// Only the forum's own markup counts: a post may hold HTML that looks like a post or a link to the next page.
fn is_outside_posts(element: &ElementRef, rules: &PostRules) -> bool {
    !element.ancestors().filter_map(ElementRef::wrap).any(|above| rules.each.0.matches(&above))
}

pub fn read(response: &Response, engine: &Engine) -> Page {
    static CANONICAL: LazyLock<Css> = LazyLock::new(|| Css::built_in("head link[rel=canonical]"));
    if let Some(json) = &response.json {
        return Page { posts: discourse::posts(json, &engine.posts), ..Page::default() };
    }
    let links = |selector: Option<&Css>| -> Vec<(ElementRef, &str)> {
        let found = selector.into_iter().flat_map(|selector| response.html.select(&selector.0));
        let own = found.filter(|link| is_outside_posts(link, &engine.posts));
        own.filter_map(|link| Some((link, link.attr("href").filter(|href| !href.is_empty() && *href != "#")?)))
            .collect()
    };
    let whole = |link: Option<&(ElementRef, &str)>| response.link(link?.1);
    let pages = &engine.pages;
    let last = pages.numbered.as_ref().and_then(|numbered| {
        let number = |(link, href)| Some((numbered.of(link)?.parse::<u64>().ok()?, href));
        response.link(links(numbered.select.as_ref()).into_iter().filter_map(number).max()?.1)
    });
    Page {
        posts: posts(&response.html, &engine.posts),
        next: whole(links(pages.next.as_ref()).first()),
        previous: whole(links(pages.previous.as_ref()).last()),
        last,
        canonical: whole(links(Some(&CANONICAL)).first()),
    }
}

pub fn posts(html: &Html, rules: &PostRules) -> Vec<Post> {
    let post = |element: ElementRef| {
        let body = element.select(&rules.body.0).next()?;
        let field = |field: &Field| field.within(element, Some(body));
        let marked = |mark: &Css| mark.0.matches(&element) || element.select(&mark.0).next().is_some();
        Some(Post {
            id: field(&rules.id)?,
            author_id: field(&rules.author_id),
            author: field(&rules.author).unwrap_or_default(),
            time: rules.time.as_ref().and_then(|time| exact_time(&field(time)?)),
            body: text::body(body, &rules.marks()),
            links: text::links(body),
            unapproved: rules.unapproved.as_ref().is_some_and(marked),
        })
    };
    html.select(&rules.each.0).filter(|element| is_outside_posts(element, rules)).filter_map(post).collect()
}

/// For someone who is writing a description.
pub fn why_no_posts(html: &Html, rules: &PostRules) -> &'static str {
    match html.select(&rules.each.0).next() {
        None => "nothing matches `each`. It may be a login page, or a theme with other markup",
        Some(post) if post.select(&rules.body.0).next().is_none() => {
            "`each` matches, but `body` matches nothing inside it"
        }
        Some(_) => "`each` and `body` match, but `id` gives nothing",
    }
}

/// ISO with a zone, or Unix seconds.
pub fn exact_time(text: &str) -> Option<DateTime<Utc>> {
    let iso = DateTime::parse_from_rfc3339(text).or_else(|_| DateTime::parse_from_str(text, "%Y-%m-%dT%H:%M:%S%z"));
    iso.ok().map(|time| time.to_utc()).or_else(|| DateTime::from_timestamp(text.parse().ok()?, 0))
}

impl PostRules {
    pub fn marks(&self) -> text::Marks<'_> {
        text::Marks { skip: self.skip.as_ref(), quote: self.quote.as_ref(), code: self.code.as_ref() }
    }
}
