//! Pages -> posts; logging in, replying and private messages. Engines differ by their descriptions in `data/engines`.

mod bounds;
pub mod client;
mod discourse;
pub mod engine;
mod form;
pub mod http;
mod messages;
pub mod page;
mod posting;
mod reading;
pub mod select;
pub mod site;
#[cfg(test)]
mod tests;
pub mod text;

use std::fmt;

use chrono::{DateTime, TimeDelta, Utc};

pub use messages::Inbox;
pub use posting::{Sent, Words};
pub use reading::{Reach, Snapshot};

use crate::orders::body::Body;

/// A post, or a private message.
#[derive(Clone, Debug, PartialEq)]
pub struct Post {
    pub id: String,
    /// A guest has none.
    pub author_id: Option<String>,
    pub author: String,
    /// Only where the forum gives it to the second and with its zone.
    pub time: Option<DateTime<Utc>>,
    pub body: Body,
    /// Where its links lead, since a forum shortens what they show.
    pub links: Vec<String>,
    /// Only its author sees it, until a moderator approves it.
    pub unapproved: bool,
}

/// Every engine numbers its posts in the order that they were made.
pub fn post_order(id: &str) -> (usize, &str) {
    (id.len(), id)
}

#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    /// Worth trying again later.
    Unavailable { detail: String, retry_after: Option<TimeDelta> },
    /// The forum said no, so nothing was saved.
    Refused(String),
    /// The password was rejected, or a CAPTCHA was asked for. Trying again could lock the account.
    Login(String),
    /// A check for robots stands in front of the forum.
    Wall,
}

impl Fault {
    pub fn unavailable(detail: impl Into<String>) -> Self {
        Self::Unavailable { detail: detail.into(), retry_after: None }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unavailable { detail, .. } | Self::Refused(detail) | Self::Login(detail) => detail,
            Self::Wall => "the forum is behind a check for robots, which turnwarden does not try to get round",
        })
    }
}

impl std::error::Error for Fault {}
