//! What a venue brings from the thread, or from an account's private messages.

use crate::i18n::{Phrase, phrase};
use crate::orders::body::Body;
use crate::time::Time;

#[derive(Clone, Debug, PartialEq)]
pub struct Post {
    pub id: String,
    /// A guest has none.
    pub author_id: Option<String>,
    pub author: String,
    /// Only where the venue gives it to the second and with its zone.
    pub time: Option<Time>,
    pub body: Body,
    /// Where its links lead, since what they show may be shortened.
    pub links: Vec<String>,
    /// Only its author sees it, until a moderator approves it.
    pub unapproved: bool,
    pub flaw: Option<Flaw>,
}

/// Why a post is there but cannot be acted on. What it said before still stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    TooLarge,
    /// It is not marked as a guest's, and shows no account.
    NoAuthor,
    NoText,
}

impl Flaw {
    pub fn cause(self) -> Phrase {
        match self {
            Self::TooLarge => phrase!("flaw.too_large"),
            Self::NoAuthor => phrase!("flaw.no_author"),
            Self::NoText => phrase!("flaw.no_text"),
        }
    }
}

/// Posts are numbered in the order that they were made.
pub fn post_order(id: &str) -> (usize, &str) {
    (id.len(), id)
}
