use chrono::{DateTime, Utc};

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
