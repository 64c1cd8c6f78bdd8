//! One thread on one forum: its engine, and the addresses that follow from its own.

use url::Url;

use super::engine::Engine;
use super::fault::Fault;
use crate::i18n::phrase;

pub struct Site {
    pub engine: Engine,
    /// The named parts of the thread's address.
    parts: Vec<(String, String)>,
}

impl Site {
    /// None if the address is not that of one of this engine's threads.
    pub fn at(engine: &Engine, address: &Url) -> Option<Self> {
        let mut parts = Vec::new();
        if let Some(pattern) = &engine.thread {
            let captures = pattern.0.captures(address.as_str())?;
            let part = |name: &str| Some((name.to_owned(), captures.name(name)?.as_str().to_owned()));
            parts.extend(pattern.0.capture_names().flatten().filter_map(part));
        }
        parts.push(("site".into(), format!("{}/", address.origin().ascii_serialization())));
        parts.push(("address".into(), address.to_string()));
        Some(Self { parts, engine: engine.clone() })
    }

    /// `id` is that of a post, a message or an account.
    pub(super) fn fill(&self, template: &str, id: &str) -> String {
        let id: String = url::form_urlencoded::byte_serialize(id.as_bytes()).collect();
        let named = self.parts.iter().map(|(name, value)| (name.as_str(), value));
        named
            .chain([("post", &id), ("account", &id)])
            .fold(template.to_owned(), |text, (name, value)| text.replace(&format!("{{{name}}}"), value))
    }

    pub(super) fn address(&self, template: &str, id: &str) -> Result<Url, Fault> {
        let filled = self.fill(template, id);
        // Where the whole path is a query, as in `index.php?/topic/1/`, a further query joins that one.
        let filled = match filled.split_once('?') {
            Some((page, query)) if query.starts_with('/') => format!("{page}?{}", query.replacen('?', "&", 1)),
            _ => filled,
        };
        Url::parse(&filled).map_err(|_| Fault::Refused(phrase!("forum.not_an_address", typed = filled)))
    }

    pub(super) fn first_page(&self) -> Result<Url, Fault> {
        self.address(self.engine.pages.first.as_deref().unwrap_or("{address}"), "")
    }

    /// None unless the engine lists a thread's posts from the newest.
    pub fn newest_posts(&self, skip: usize) -> Option<Result<Url, Fault>> {
        let template = self.engine.json.as_ref()?.newest.as_ref()?;
        Some(self.address(&template.replace("{skip}", &skip.to_string()), ""))
    }

    fn thread(&self) -> Option<&str> {
        self.parts.iter().find(|(name, _)| name == "thread").map(|(_, id)| id.as_str())
    }

    /// The same for every address of this thread, and after a move from http to https.
    pub fn identity(&self) -> String {
        let address = self.fill(if self.thread().is_some() { "{site}{thread}" } else { "{address}" }, "");
        let bare = address.split_once("://").map_or(address.as_str(), |(_, rest)| rest);
        bare.trim_start_matches("www.").to_owned()
    }

    /// False only if the address is plainly another thread's.
    pub(super) fn may_be_ours(&self, address: &Url) -> bool {
        Self::at(&self.engine, address).is_none_or(|other| other.thread() == self.thread())
    }
}
