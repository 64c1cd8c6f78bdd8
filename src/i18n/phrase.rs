//! Something to say that has no language yet.

use std::io::{self, ErrorKind};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::time::TimeMistake;

/// A phrase's name and the facts that fill it in. A fact may be another phrase.
/// It is also the type of every error that is meant for a person.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Phrase {
    #[serde(rename = "phrase")]
    pub(super) name: String,
    #[serde(flatten)]
    facts: Map<String, Value>,
}

/// `phrase!("file.too_large", path, limit = 16)`. A test checks each use against the built-in phrases.
macro_rules! phrase {
    ($name:literal $(, $fact:ident $(= $value:expr)?)* $(,)?) => {
        $crate::i18n::Phrase::named($name)$(.with(stringify!($fact), &$crate::i18n::phrase!(@value $fact $($value)?)))*
    };
    (@value $fact:ident) => { $fact };
    (@value $fact:ident $value:expr) => { $value };
}
pub(crate) use phrase;

impl Phrase {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), facts: Map::new() }
    }

    pub fn with(mut self, fact: &str, value: &(impl Serialize + ?Sized)) -> Self {
        self.facts.insert(fact.to_owned(), serde_json::to_value(value).unwrap_or_default());
        self
    }

    /// For an enum's variant, which has its phrase in `section`.
    pub fn of(section: &str, message: &impl Serialize) -> Self {
        let (id, facts) = match serde_json::to_value(message).unwrap_or_default() {
            Value::Object(facts) => (facts.get("id").cloned().unwrap_or_default(), facts),
            id => (id, Map::new()),
        };
        Self { name: format!("{section}.{}", id.as_str().unwrap_or_default()), facts }
    }

    /// Words that are not ours to translate, such as a server's.
    pub fn verbatim(text: impl ToString) -> Self {
        phrase!("error.verbatim", text = text.to_string())
    }

    /// Names the file, the section or the line that this is about.
    pub fn at(self, place: impl Serialize) -> Self {
        phrase!("error.at", place, problem = self)
    }
}

impl From<TimeMistake> for Phrase {
    fn from(mistake: TimeMistake) -> Self {
        Self::of("time_mistake", &mistake)
    }
}

impl From<&io::Error> for Phrase {
    fn from(error: &io::Error) -> Self {
        match error.kind() {
            ErrorKind::NotFound => phrase!("system.not_found"),
            ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => phrase!("system.not_allowed"),
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => phrase!("system.disk_full"),
            ErrorKind::IsADirectory => phrase!("system.is_a_folder"),
            ErrorKind::NotADirectory | ErrorKind::AlreadyExists => phrase!("system.file_in_the_way"),
            ErrorKind::ConnectionRefused => phrase!("system.connection_refused"),
            ErrorKind::ConnectionReset | ErrorKind::ConnectionAborted | ErrorKind::UnexpectedEof => {
                phrase!("system.connection_lost")
            }
            ErrorKind::HostUnreachable | ErrorKind::NetworkUnreachable | ErrorKind::TimedOut => {
                phrase!("system.unreachable")
            }
            ErrorKind::AddrInUse => phrase!("system.port_taken"),
            _ => phrase!("system.other", detail = error.to_string()),
        }
    }
}

impl From<io::Error> for Phrase {
    fn from(error: io::Error) -> Self {
        Self::from(&error)
    }
}
