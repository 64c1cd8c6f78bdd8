//! Pages -> posts; logging in and replying. Engines differ only by their descriptions in `data/engines`.

pub mod client;
pub mod engine;
mod form;
pub mod http;
pub mod page;
mod posting;
mod reading;
#[cfg(test)]
mod tests;
mod text;

use std::fmt;

use chrono::{DateTime, TimeDelta, Utc};

pub use posting::Sent;
pub use reading::{Reach, Snapshot};

use crate::orders::body::Body;

#[derive(Clone, Debug, PartialEq)]
pub struct Post {
    pub id: String,
    /// A guest has none.
    pub author_id: Option<String>,
    pub author: String,
    /// Only where the forum gives it to the second and with its zone.
    pub time: Option<DateTime<Utc>>,
    pub body: Body,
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
}

impl Fault {
    pub fn unavailable(detail: impl Into<String>) -> Self {
        Self::Unavailable { detail: detail.into(), retry_after: None }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Unavailable { detail, .. } | Self::Refused(detail) | Self::Login(detail)) = self;
        f.write_str(detail)
    }
}

impl std::error::Error for Fault {}
