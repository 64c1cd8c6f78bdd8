//! A text that is to be posted, and what came of it.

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
}

pub(super) fn under_the_title(text: &str, picture: Option<&str>) -> String {
    let (title, rest) = text.split_once('\n').unwrap_or((text, ""));
    picture.map_or_else(|| text.to_owned(), |picture| format!("{title}\n\n{picture}\n{rest}"))
}
