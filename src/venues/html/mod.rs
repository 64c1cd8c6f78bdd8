//! Other people's HTML, from a forum's page or from a mail.

pub mod bounds;
pub mod select;
mod tags;
#[cfg(test)]
mod tests;
pub mod text;

use scraper::{ElementRef, Html};

use crate::i18n::{Phrase, phrase};
use bounds::{MAX_TAGS, Scope};

/// They leave a post about 18,000 tags, and then 2,600, with which a page of a hundred posts fits.
const SURCHARGES: [usize; 2] = [24, 192];
/// A reply may quote a long exchange.
const SURCHARGE_IN_A_MESSAGE: usize = 10;

/// The heaviest posts are cut until the page fits. If it still does not, it is refused.
pub fn parse(text: &str) -> Result<Html, Phrase> {
    let trimmed = SURCHARGES.iter().find_map(|&surcharge| bounds::trimmed(text, Scope::Page, surcharge));
    Ok(Html::parse_document(&trimmed.ok_or_else(|| phrase!("forum.too_many_tags", limit = MAX_TAGS))?))
}

/// The text of one post or mail.
pub fn parse_message(text: &str) -> Html {
    let trimmed = bounds::trimmed(text, Scope::Message, SURCHARGE_IN_A_MESSAGE);
    Html::parse_document(trimmed.as_deref().unwrap_or(bounds::CUT))
}

/// Some of it was over a limit, and has been left out.
pub fn is_cut(element: ElementRef) -> bool {
    element.descendent_elements().any(|inner| inner.attr("data-turnwarden-cut").is_some())
}
