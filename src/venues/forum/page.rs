//! One page of a thread: its bytes -> its posts and its links to other pages.

use std::sync::LazyLock;

use crate::time::Time;
use scraper::{ElementRef, Html};
use url::Url;

use super::engine::{Engine, PostRules};
use super::response::Response;
use crate::campaign::post::Post;
use crate::i18n::{Phrase, phrase};
use crate::venues::html::select::{Css, Field};
use crate::venues::html::{self, text};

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
        return Page { posts: posts_of_topic(json, &engine.posts), ..Page::default() };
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

/// From what Discourse answers in JSON.
pub fn posts_of_topic(topic: &serde_json::Value, rules: &PostRules) -> Vec<Post> {
    let post = |post: &serde_json::Value| {
        let html = html::parse(post["cooked"].as_str()?).ok()?;
        Some(Post {
            id: post["id"].as_u64()?.to_string(),
            author_id: post["user_id"].as_i64().map(|id| id.to_string()),
            author: post["username"].as_str().unwrap_or_default().to_owned(),
            time: post["created_at"].as_str().and_then(exact_time),
            body: text::body(html.root_element(), &rules.marks()),
            links: text::links(html.root_element()),
            unapproved: post["hidden"] == true,
        })
    };
    topic["post_stream"]["posts"].as_array().into_iter().flatten().filter_map(post).collect()
}

/// For someone who is writing a description.
pub fn why_no_posts(html: &Html, rules: &PostRules) -> Phrase {
    match html.select(&rules.each.0).next() {
        None => phrase!("forum.nothing_matches"),
        Some(post) if post.select(&rules.body.0).next().is_none() => {
            phrase!("forum.no_body")
        }
        Some(_) => phrase!("forum.no_id"),
    }
}

/// ISO with a zone, or Unix seconds.
pub fn exact_time(text: &str) -> Option<Time> {
    text.parse().ok().or_else(|| Time::from_second(text.parse().ok()?).ok())
}

impl PostRules {
    pub fn marks(&self) -> text::Marks<'_> {
        text::Marks { skip: self.skip.as_ref(), quote: self.quote.as_ref(), code: self.code.as_ref() }
    }
}
