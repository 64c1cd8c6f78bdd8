//! A text that is to be posted, and what came of it.

use crate::text::document::Document;
use crate::text::markup::Markup;

#[derive(Debug, PartialEq)]
pub enum Sent {
    /// With the post's id, where the forum gives it.
    Posted(Option<String>),
    /// Saved, but hidden until a moderator approves it.
    Held,
}

#[derive(Default)]
pub struct Words<'a> {
    pub text: &'a str,
    /// The post to change; with none, a new one is made.
    pub edit: Option<&'a str>,
    /// A PNG. It is left out where the account may not attach one.
    pub picture: Option<&'a [u8]>,
    /// The start of the text, which the picture goes under.
    pub opening: &'a str,
}

/// What a document has above its map. Empty if it marks no place for one.
pub(super) fn opening_of(document: &Document, markup: &Markup) -> String {
    let [above, below] = document.around_the_picture();
    if below.is_empty() { String::new() } else { markup.write(&above).trim_end().to_owned() }
}

/// Under the opening, or under the title of a text that does not begin with it.
pub(super) fn place_picture(text: &str, opening: &str, picture: Option<&str>) -> String {
    let below = text.strip_prefix(opening).and_then(|rest| rest.strip_prefix('\n'));
    let (above, below) = below.map(|below| (opening, below)).or(text.split_once('\n')).unwrap_or((text, ""));
    picture.map_or_else(|| text.to_owned(), |picture| format!("{above}\n\n{picture}\n{below}"))
}

#[test]
fn a_picture_goes_under_the_opening_or_else_the_title() {
    let text = "Title\n\nNews\n\nMore";
    assert_eq!(place_picture(text, "Title\n\nNews", Some("map")), "Title\n\nNews\n\nmap\n\nMore");
    for opening in ["", "Another"] {
        assert_eq!(place_picture(text, opening, Some("map")), "Title\n\nmap\n\nNews\n\nMore");
    }
}
