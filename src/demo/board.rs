//! The practice forum's accounts, posts and messages.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::i18n::{Language, Phrase, Texts, phrase};
use crate::time::{Clock, Time};

pub const GM: u32 = 1;
pub const DAEMON: u32 = 2;
/// Every account has this password; the forum listens on loopback only and holds nothing of value.
pub const PASSWORD: &str = "practice";

const SAVED: &str = "forum.json";

/// The ids from 101 up are those of the starter campaign.
pub const ACCOUNTS: [(u32, &str); 7] = [
    (GM, "GM"),
    (DAEMON, "turnwarden"),
    (3, "Spectator"),
    (101, "Ember Guard"),
    (102, "Rust Horde"),
    (103, "Северный Дозор"),
    (104, "Звёздный Ковчег"),
];

/// The account and the address of the army that the visitor plays.
pub fn visitor(language: Language) -> (u32, &'static str) {
    if language == Language::RUSSIAN { (103, "dozor@example.org") } else { (101, "ember@example.org") }
}

#[derive(Clone)]
pub struct Board {
    clock: Clock,
    pub(super) language: Language,
    pub(super) texts: Arc<Texts>,
    pub(super) mail: PathBuf,
    state: Arc<Mutex<Contents>>,
}

#[derive(Default)]
pub struct Contents {
    pub posts: Vec<Post>,
    /// Each with the account that it is to.
    pub messages: Vec<(u32, Post)>,
    last_id: u32,
    /// Cookies, and the accounts that they stand for.
    pub sessions: Vec<(String, u32)>,
    pub hint: Hint,
    /// The visitor has asked for the deadline.
    pub skip: bool,
}

/// What the visitor is told to do next, and the post that would do it.
#[derive(Clone, Default, PartialEq, Serialize)]
pub struct Hint {
    pub advice: String,
    pub account: u32,
    pub text: String,
    pub may_skip: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Post {
    pub id: u32,
    pub account: u32,
    pub time: Time,
    pub text: String,
    #[serde(skip)]
    pub picture: Option<axum::body::Bytes>,
}

impl Board {
    pub fn new(clock: Clock, language: Language, mail: PathBuf) -> Self {
        let board =
            Self { clock, language, texts: Texts::built_in().for_console().into(), mail, state: Arc::default() };
        board.post(GM, &board.texts.word(language, &phrase!("demo.greeting")));
        board
    }

    /// So that the next start can go on where this one stopped.
    pub fn save(&self, dir: &Path) -> Result<()> {
        let contents = self.contents();
        Ok(std::fs::write(
            dir.join(SAVED),
            serde_json::to_vec(&(&contents.posts, &contents.messages, contents.last_id))?,
        )?)
    }

    /// False if the folder holds no saved forum.
    pub fn load(&self, dir: &Path) -> Result<bool> {
        let Ok(saved) = std::fs::read(dir.join(SAVED)) else { return Ok(false) };
        let contents = &mut *self.contents();
        (contents.posts, contents.messages, contents.last_id) = serde_json::from_slice(&saved)?;
        for post in &mut contents.posts {
            post.picture = std::fs::read(dir.join(format!("maps/{}.png", post.id))).ok().map(Into::into);
        }
        Ok(true)
    }

    pub fn contents(&self) -> MutexGuard<'_, Contents> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(&self, contents: &mut Contents, account: u32, text: &str) -> Post {
        contents.last_id += 1;
        Post { id: contents.last_id, account, time: (self.clock)(), text: text.replace('\r', ""), picture: None }
    }

    pub fn post(&self, account: u32, text: &str) -> u32 {
        let mut contents = self.contents();
        let post = self.write(&mut contents, account, text);
        contents.posts.push(post);
        contents.last_id
    }

    pub fn send(&self, from: u32, to: u32, text: &str) {
        let mut contents = self.contents();
        let message = self.write(&mut contents, from, text);
        contents.messages.push((to, message));
    }

    /// As on real forums, an edit keeps the post's time and need leave no mark.
    pub fn edit(&self, id: u32, text: &str) {
        self.contents()
            .posts
            .iter_mut()
            .filter(|post| post.id == id)
            .for_each(|post| post.text = text.replace('\r', ""));
    }
}

/// Serves on loopback until the runtime ends, and returns the forum's address.
pub async fn serve(router: axum::Router, port: u16) -> Result<String> {
    let listener = tokio::net::TcpListener::bind(("127.0.0.1", port))
        .await
        .map_err(|error| phrase!("demo.cannot_listen", port, problem = Phrase::from(error)))?;
    let address = format!("http://{}/", listener.local_addr()?);
    tokio::spawn(axum::serve(listener, router).into_future());
    Ok(address)
}

pub fn config(address: &str, language: Language, poll_seconds: f64) -> String {
    format!(
        r#"# The demo's config. `turnwarden init` writes one with every key explained.
ruleset = "rules.toml"
language = "{language}"

[gm]
account_id = {GM}
email = "gm@example.org"

[forum]
thread = "{address}thread"
username = "turnwarden"
password = "{PASSWORD}"
poll_seconds = {poll_seconds}
pause_seconds = 0

[schedule]
deadlines = "0 20 * * 5"
zone = "UTC"

[mail]
from = "turnwarden <campaign@example.org>"
folder = "mail"
"#
    )
}
