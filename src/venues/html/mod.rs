//! Other people's HTML, from a forum's page or from a mail.

pub mod bounds;
pub mod select;
pub mod text;

use scraper::Html;

use crate::i18n::{Phrase, phrase};

const MAX_TAGS: usize = 300_000;

/// A page that is over a limit even when trimmed is refused, since parsing it would take too much memory.
pub fn parse(text: &str) -> Result<Html, Phrase> {
    let text = bounds::trimmed(text);
    if text.bytes().filter(|&byte| byte == b'<').count() > MAX_TAGS {
        return Err(phrase!("forum.too_many_tags", limit = MAX_TAGS));
    }
    Ok(Html::parse_document(&text))
}
