//! The ways in which a forum fails.

use crate::time::Span;
use reqwest::StatusCode;

use super::paging::MAX_PAGES;
use crate::i18n::{Phrase, phrase};

#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    /// Worth trying again later.
    Unavailable { detail: Phrase, retry_after: Option<Span> },
    /// The forum said no, so nothing was saved.
    Refused(Phrase),
    /// The password was rejected, or a CAPTCHA was asked for. Trying again could lock the account.
    Login(Phrase),
    /// The page came, but its markup does not say what must be known. That will not mend by itself.
    Unreadable(Phrase),
    /// A check for robots stands in front of the forum.
    Wall,
}

impl Fault {
    pub fn unavailable(detail: Phrase) -> Self {
        Self::Unavailable { detail, retry_after: None }
    }

    pub fn too_many_pages() -> Self {
        Self::unavailable(phrase!("forum.too_many_pages", limit = MAX_PAGES))
    }

    pub fn no_posts(status: StatusCode) -> Self {
        Self::unavailable(phrase!("forum.no_posts", status = status.as_u16()))
    }
}

impl From<Fault> for Phrase {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Unavailable { detail, .. }
            | Fault::Refused(detail)
            | Fault::Login(detail)
            | Fault::Unreadable(detail) => detail,
            Fault::Wall => phrase!("forum.wall"),
        }
    }
}

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        Phrase::from(self.clone()).fmt(f)
    }
}

/// A step fails by the forum's fault, or by the daemon's own.
pub enum Failed {
    Forum(Fault),
    Own(anyhow::Error),
}

impl From<Fault> for Failed {
    fn from(fault: Fault) -> Self {
        Self::Forum(fault)
    }
}

impl From<anyhow::Error> for Failed {
    fn from(error: anyhow::Error) -> Self {
        Self::Own(error)
    }
}
