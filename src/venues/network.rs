//! What the forum and the mail share in speaking to a server.

use std::error::Error;

use crate::i18n::{Phrase, phrase};

pub fn is_loopback(host: &str) -> bool {
    host == "localhost"
        || host.trim_matches(['[', ']']).parse::<std::net::IpAddr>().is_ok_and(|address| address.is_loopback())
}

/// The innermost cause. The outer ones may hold an address with a session's id in it.
pub fn cause_of(error: &(dyn Error + 'static)) -> Phrase {
    let cause = std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error);
    let known = cause.downcast_ref::<std::io::Error>().map(Phrase::from);
    known.unwrap_or_else(|| phrase!("system.other", detail = cause.to_string()))
}
