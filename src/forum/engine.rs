//! The description of a forum engine: selectors, addresses and form fields.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use anyhow::{Result, anyhow};
use regex::Regex;
use scraper::{ElementRef, Html, Selector};
use serde::Deserialize;

use crate::report::markup::Markup;
use crate::setup::file::offer;

/// Tried in this order when a page's engine is not known.
const BUILT_IN: [&str; 4] = [
    include_str!("../../data/engines/practice.toml"),
    include_str!("../../data/engines/spirit.toml"),
    include_str!("../../data/engines/machina.toml"),
    include_str!("../../data/engines/phpbb.toml"),
];

pub static ENGINES: LazyLock<Vec<Engine>> =
    LazyLock::new(|| BUILT_IN.iter().map(|text| toml::from_str(text).expect("a valid built-in engine")).collect());

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Engine {
    pub name: String,
    /// Found on every page of this engine.
    pub recognise: Css,
    /// Takes a thread's address apart. Its named groups fill the `{...}` in the addresses below.
    pub thread: Pattern,
    pub max_post_chars: usize,
    pub posts: PostRules,
    pub pages: PageRules,
    pub login: LoginRules,
    pub reply: ReplyRules,
    pub markup: Markup,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PostRules {
    pub each: Css,
    pub id: Field,
    pub author: Field,
    pub author_id: Field,
    pub time: Option<Field>,
    pub body: Css,
    /// Inside the body, but not the author's words.
    pub skip: Option<Css>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PageRules {
    pub first: String,
    pub of_post: String,
    pub next: Css,
    pub previous: Css,
    /// Links to other pages, and the number in each that grows towards the last.
    pub numbered: Field,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LoginRules {
    pub page: String,
    pub form: Css,
    pub username: String,
    pub password: String,
    #[serde(default)]
    pub fields: BTreeMap<String, String>,
    pub logged_in: Css,
    pub error: Css,
    pub captcha: Option<Css>,
    /// Seconds between getting the form and sending it.
    #[serde(default)]
    pub wait: f64,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReplyRules {
    pub page: String,
    pub edit_page: Option<String>,
    pub form: Css,
    pub text: String,
    #[serde(default)]
    pub fields: BTreeMap<String, String>,
    /// Ticked boxes that are not to be sent.
    #[serde(default)]
    pub omit: Vec<String>,
    /// Finds the new post's id in the address that the forum redirects to.
    pub posted: Pattern,
    pub error: Css,
    /// Saved, but hidden until a moderator approves it.
    pub held: Option<Css>,
    #[serde(default)]
    pub wait: f64,
    #[serde(default)]
    pub flood_seconds: u32,
}

impl Engine {
    pub fn named(name: &str) -> Result<Self> {
        let names: Vec<&str> = ENGINES.iter().map(|engine| engine.name.as_str()).collect();
        let found = ENGINES.iter().find(|engine| engine.name.eq_ignore_ascii_case(name.trim()));
        found.cloned().ok_or_else(|| anyhow!("there is no engine \"{name}\". {}", offer(name, &names)))
    }

    /// For a members' thread, where a guest gets only a login page that names no engine.
    pub fn for_address(address: &str) -> Option<Self> {
        ENGINES.iter().find(|engine| engine.thread.0.is_match(address)).cloned()
    }

    /// An engine that finds posts is preferred, since a post can link to any engine's site.
    pub fn recognise(html: &Html) -> Option<Self> {
        let marked = || ENGINES.iter().filter(|engine| engine.recognise.is_in(html));
        marked().find(|engine| engine.posts.each.is_in(html)).or_else(|| marked().next()).cloned()
    }
}

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Css(pub Selector);

impl TryFrom<String> for Css {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Selector::parse(&text).map(Self).map_err(|_| format!("\"{text}\" is not a CSS selector"))
    }
}

impl Css {
    pub fn is_in(&self, html: &Html) -> bool {
        html.select(&self.0).next().is_some()
    }

    /// The text of the first match that has any.
    pub fn text_in(&self, html: &Html) -> Option<String> {
        html.select(&self.0).map(words).find(|text| !text.is_empty()).map(|text| text.chars().take(300).collect())
    }
}

fn words(element: ElementRef) -> String {
    element.text().collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(pub Regex);

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Regex::new(&text).map(Self).map_err(|_| format!("\"{text}\" is not a regular expression"))
    }
}

impl Pattern {
    /// The first group that took part in the match, or else the whole match.
    pub fn find(&self, text: &str) -> Option<String> {
        let captures = self.0.captures(text)?;
        Some(captures.iter().skip(1).flatten().next().unwrap_or(captures.get_match()).as_str().to_owned())
    }
}

/// A value on a page: an element's text or attribute, cut down by a pattern.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Field {
    /// Left out, the element itself is meant.
    pub select: Option<Css>,
    attribute: Option<String>,
    pattern: Option<Pattern>,
}

impl Field {
    pub fn of(&self, element: ElementRef) -> Option<String> {
        let raw = self
            .attribute
            .as_ref()
            .map_or_else(|| Some(words(element)), |name| element.attr(name).map(str::to_owned))?;
        self.pattern.as_ref().map_or(Some(raw.clone()), |pattern| pattern.find(&raw)).filter(|value| !value.is_empty())
    }

    /// Never from inside `body`, where a poster could plant another's name or id.
    pub fn within(&self, post: ElementRef, body: Option<ElementRef>) -> Option<String> {
        let Some(select) = &self.select else { return self.of(post) };
        let planted =
            |element: &ElementRef| body.is_some_and(|body| element.ancestors().any(|above| above.id() == body.id()));
        post.select(&select.0).filter(|element| !planted(element)).find_map(|element| self.of(element))
    }
}
