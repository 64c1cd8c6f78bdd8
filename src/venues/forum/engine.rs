//! The description of a forum engine: selectors, addresses and form fields. `docs/forums.md` explains each key.

use std::collections::BTreeMap;

use include_dir::{Dir, include_dir};
use scraper::Html;
use serde::Deserialize;
use toml::{Table, Value};

use super::json::JsonRules;
use super::posts::PostRules;
use crate::files::values::offer;
use crate::i18n::{Phrase, phrase};
use crate::text::markup::Markup;
use crate::venues::html::select::{Css, Field, Pattern};

static DESCRIPTIONS: Dir = include_dir!("$CARGO_MANIFEST_DIR/data/engines");

/// Where two read a page equally well, the earlier is taken.
const BUILT_IN: [&str; 22] = [
    "practice",
    "machina",
    "spirit",
    "xenforo",
    "xenforo-1",
    "invision",
    "invision-3",
    "discourse",
    "nodebb",
    "flarum",
    "vbulletin-5",
    "vbulletin",
    "smf",
    "smf-2.0",
    "smf-1.1",
    "mybb-ru",
    "punbb",
    "fluxbb",
    "mybb",
    "forumotion",
    "phpbb-3.0",
    "phpbb",
];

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
    pub json: Option<JsonRules>,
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

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PageRules {
    pub first: Option<String>,
    pub of_post: Option<String>,
    /// On the page that a deleted post's link leads to, where that does not come as an error.
    pub no_such_post: Option<Css>,
    pub next: Option<Css>,
    pub previous: Option<Css>,
    /// Links to other pages, and the number in each that grows towards the last.
    pub numbered: Option<Field>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LoginRules {
    /// Leads to the login page, where that need not lie under `{root}`.
    pub link: Option<Css>,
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

impl PictureRules {
    pub fn max_bytes(&self) -> usize {
        self.max_kb.saturating_mul(1000)
    }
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
    /// On the page of one message.
    pub subject: Option<Field>,
    /// Where a message is not laid out as a post is.
    pub posts: Option<PostRules>,
    /// The link that lets in messages held back by a full inbox.
    pub release: Option<Css>,
    pub delete: Option<DeleteRules>,
    pub max_chars: Option<usize>,
    /// A file in a message is shown to its reader alone, so a player's own map may be attached.
    #[serde(default)]
    pub private_files: bool,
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
    fn description(name: &str) -> Result<Table, Phrase> {
        let file = DESCRIPTIONS.get_file(format!("{}.toml", name.trim().to_lowercase()));
        let text = file.and_then(|file| file.contents_utf8());
        let text = text.ok_or_else(|| phrase!("config.no_such_engine", name, offer = offer(name, &BUILT_IN)))?;
        Self::completed(text.parse().map_err(Phrase::verbatim)?)
    }

    /// With whatever it leaves out taken from the description that it is `like`.
    pub fn completed(mut written: Table) -> Result<Table, Phrase> {
        let mut whole = match written.remove("like") {
            Some(name) => Self::description(name.as_str().unwrap_or_default())?,
            None if written.contains_key("api") && !written.contains_key("json") => {
                Self::description("discourse")?.into_iter().filter(|(key, _)| key == "json").collect()
            }
            None => Table::new(),
        };
        for (key, value) in written {
            match (whole.get_mut(&key), value) {
                (Some(Value::Table(section)), Value::Table(changes)) if key != "picture" => {
                    section.extend(changes);
                    section.retain(|key, value| key == "conversations" || *value != Value::Boolean(false));
                }
                (_, Value::Boolean(false)) => drop(whole.remove(&key)),
                (_, value) => drop(whole.insert(key, value)),
            }
        }
        Ok(whole)
    }

    /// They are parsed each time: that is seldom, and all together they would hold megabytes.
    pub fn built_in() -> impl Iterator<Item = Self> {
        BUILT_IN.iter().map(|name| Self::named(name).expect("a valid description"))
    }

    /// Whether the page bears this engine's mark.
    pub fn has_marked(&self, html: &Html) -> bool {
        self.recognise.as_ref().is_some_and(|sign| sign.is_in(html))
    }

    pub fn has_threads_at(&self, address: &str) -> bool {
        self.thread.as_ref().is_some_and(|thread| thread.0.is_match(address))
    }

    pub fn can_post(&self) -> bool {
        self.api.is_some() || (self.login.is_some() && self.reply.is_some())
    }

    pub fn can_edit(&self) -> bool {
        self.api.is_some() || self.edit.is_some()
    }
}
