//! The description of a forum engine: selectors, addresses and form fields. `docs/forums.md` explains each key.

use std::collections::BTreeMap;

use include_dir::{Dir, include_dir};
use scraper::Html;
use serde::Deserialize;

use crate::files::values::offer;
use crate::i18n::{Phrase, phrase};
use crate::text::markup::Markup;
use crate::venues::html::select::{Css, Field, Pattern};

static DESCRIPTIONS: Dir = include_dir!("$CARGO_MANIFEST_DIR/data/engines");

/// Tried in this order when a page's engine is not known.
const BUILT_IN: [&str; 10] =
    ["practice", "machina", "spirit", "xenforo", "invision", "discourse", "vbulletin", "smf", "mybb", "phpbb"];

/// They are parsed each time: that is seldom, and all together they would hold a megabyte.
fn built_in() -> impl Iterator<Item = Engine> {
    BUILT_IN.iter().map(|name| Engine::named(name).expect("a valid description"))
}

/// What an engine from the config is called.
pub const CUSTOM: &str = "custom";

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Engine {
    pub name: String,
    /// Found on every page of this engine.
    recognise: Option<Css>,
    /// Takes a thread's address apart. Its named groups fill the `{...}` in the addresses below.
    pub thread: Option<Pattern>,
    /// The engine is spoken to in JSON, and not through its pages.
    pub api: Option<Api>,
    #[serde(default = "a_cautious_length")]
    pub max_post_chars: usize,
    /// Between two posts or messages.
    #[serde(default)]
    pub flood_seconds: u32,
    /// What the forum puts between two posts by one author when it joins them.
    pub merges_with: Option<String>,
    pub picture: Option<PictureRules>,
    pub posts: PostRules,
    #[serde(default)]
    pub pages: PageRules,
    pub login: Option<LoginRules>,
    pub reply: Option<FormRules>,
    pub edit: Option<FormRules>,
    pub messages: Option<MessageRules>,
    #[serde(default)]
    pub markup: Markup,
}

fn a_cautious_length() -> usize {
    10_000
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Api {
    Discourse,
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
    /// Quotes and code boxes other than `blockquote` and `pre`.
    pub quote: Option<Css>,
    pub code: Option<Css>,
    /// Marks a post that only its author sees until a moderator approves it.
    pub unapproved: Option<Css>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PageRules {
    pub first: Option<String>,
    pub of_post: Option<String>,
    pub next: Option<Css>,
    pub previous: Option<Css>,
    /// Links to other pages, and the number in each that grows towards the last.
    pub numbered: Option<Field>,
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
    pub error: Option<Css>,
    pub captcha: Option<Css>,
    /// Seconds between getting the form and sending it.
    #[serde(default)]
    pub wait: f64,
}

/// A form that takes a text: a reply, an edit or a private message.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FormRules {
    pub page: String,
    pub form: Css,
    pub text: String,
    pub subject: Option<String>,
    #[serde(default)]
    pub fields: BTreeMap<String, String>,
    /// Ticked boxes and the like that are not to be sent.
    #[serde(default)]
    pub omit: Vec<String>,
    /// Matches the address that the forum leads to on success. Its group, if it has one, is the post's id.
    pub posted: Pattern,
    /// The same for a post that is saved, but hidden until a moderator approves it.
    pub held: Option<Pattern>,
    pub error: Option<Css>,
    #[serde(default)]
    pub wait: f64,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PictureRules {
    /// The reply form's file input.
    pub field: String,
    pub max_kb: usize,
    /// Put into the text to show the picture there.
    pub inline: Option<String>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MessageRules {
    /// Lists the newest first.
    pub inbox: String,
    /// Tells the inbox, even an empty one, from a page that refuses it.
    pub is_inbox: Css,
    pub next: Option<Css>,
    /// The ids in the inbox, and the page of one. Without them, the inbox itself shows the messages.
    pub listed: Option<Field>,
    pub page: Option<String>,
    /// Each listed page is an exchange that can grow, paged as a thread is.
    #[serde(default)]
    pub conversations: bool,
    /// Where a message is not laid out as a post is.
    pub posts: Option<PostRules>,
    /// The link that lets in messages held back by a full inbox.
    pub release: Option<Css>,
    pub delete: Option<DeleteRules>,
    pub max_chars: Option<usize>,
    pub send: FormRules,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DeleteRules {
    /// On the message's page.
    pub link: Css,
    /// The button that answers "Are you sure?".
    pub confirm: Option<Css>,
    /// The first time only moves it to a bin, which counts towards the limit too.
    #[serde(default)]
    pub twice: bool,
}

impl Engine {
    pub fn named(name: &str) -> Result<Self, Phrase> {
        Self::description(name)?.try_into().map_err(Phrase::verbatim)
    }

    /// A built-in description, before it is checked.
    pub fn description(name: &str) -> Result<toml::Table, Phrase> {
        let file = DESCRIPTIONS.get_file(format!("{}.toml", name.trim().to_lowercase()));
        let text = file.and_then(|file| file.contents_utf8());
        let text = text.ok_or_else(|| phrase!("config.no_such_engine", name, offer = offer(name, &BUILT_IN)))?;
        text.parse().map_err(Phrase::verbatim)
    }

    /// For a members' thread, where a guest gets only a login page that names no engine.
    pub fn for_address(address: &str) -> Option<Self> {
        built_in().find(|engine| engine.thread.as_ref().is_some_and(|thread| thread.0.is_match(address)))
    }

    /// An engine that finds posts is preferred, since a post can link to any engine's site.
    pub fn recognise(html: &Html) -> Option<Self> {
        let marked = || built_in().filter(|engine| engine.recognise.as_ref().is_some_and(|sign| sign.is_in(html)));
        marked().find(|engine| engine.posts.each.is_in(html)).or_else(|| marked().next())
    }

    pub fn can_post(&self) -> bool {
        self.api.is_some() || (self.login.is_some() && self.reply.is_some())
    }

    pub fn can_edit(&self) -> bool {
        self.api.is_some() || self.edit.is_some()
    }
}
