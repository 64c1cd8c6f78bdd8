//! What a message's subject adds to its text.

use std::sync::LazyLock;

use regex::Regex;

use super::blocks::{self, Block, Header, Reading, Warning};
use super::body::{Body, Passage};
use crate::text::pattern::pattern;

/// People put the header in the subject of a message, and the orders in its text.
pub fn with_header(subject: &str, mut body: Body) -> Body {
    let is_a_header = || match &blocks::read(&Body::plain(&format!("{subject}\nhold"))).blocks[..] {
        [Block { header: Header::Orders { .. }, lines }] => lines == &["hold"],
        _ => false,
    };
    let lacks_one = |reading: Reading| {
        reading.blocks.is_empty() && reading.warnings.iter().any(|warning| matches!(warning, Warning::NoHeader { .. }))
    };
    // An answer keeps the subject of what it answers.
    if !subject.contains(':') && is_a_header() && lacks_one(blocks::read(&body)) {
        body.0.insert(0, Passage::Prose(subject.to_owned()));
    }
    body
}

/// An answer may quote nothing. A bare "confirm" is then about the version that its subject names, as in
/// "Re: Battle 1-1: report K7M2 awaits confirmation".
pub fn with_confirmed_version(subject: &str, mut body: Body) -> Body {
    static VERSION: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b([0-9]+-[0-9]+): \S+ ([A-Z2-9]{4})\b"));
    if let Some((_, [battle, code])) = VERSION.captures(subject).map(|found| found.extract())
        && matches!(blocks::read(&body).warnings[..], [Warning::BareConfirmation { .. }])
    {
        body.0.push(Passage::Quote(format!("BATTLE {battle}\nconfirm {code}\nEND")));
    }
    body
}
