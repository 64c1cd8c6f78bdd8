//! The practice forum's BBCode. As on a real forum, a tag that is unknown or unpaired stays as text.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::text::pattern::pattern;

/// Each tag, with the HTML that opens and closes it.
const TAGS: [(&str, &str, &str); 8] = [
    ("b", "<strong>", "</strong>"),
    ("i", "<em>", "</em>"),
    ("s", "<s>", "</s>"),
    ("size=150", "<big>", "</big>"),
    ("size=85", "<small>", "</small>"),
    ("list", "<ul>", "</ul>"),
    ("quote", "<blockquote>", "</blockquote>"),
    ("code", "<pre>", "</pre>"),
];

pub fn to_html(text: &str) -> String {
    static PAIRS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
        let pair = |(tag, ..): &(&str, &str, &str)| {
            Regex::new(&format!(r"(?s)\[{tag}(?:=[^\]]*)?\](.*?)\[/{}\]", tag.split('=').next().unwrap_or(tag)))
        };
        TAGS.iter().map(pair).collect::<Result<_, _>>().expect("valid patterns")
    });
    static SPARE_BREAKS: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?:<br>)*(</?(?:ul|li|pre|blockquote)>)(?:<br>)*"));
    static LINK: LazyLock<Regex> = LazyLock::new(|| pattern(r#"\[url\](https?://[^\s"<\[]+)\[/url\]"#));
    let mut html = text.trim().replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('\n', "<br>");
    html = LINK.replace_all(&html, r#"<a href="$1">$1</a>"#).into_owned();
    for (pair, (tag, open, close)) in PAIRS.iter().zip(TAGS) {
        let inside =
            |found: &Captures| if tag == "list" { found[1].replace("[*]", "<li>") } else { found[1].to_owned() };
        html = pair.replace_all(&html, |found: &Captures| format!("{open}{}{close}", inside(found))).into_owned();
    }
    SPARE_BREAKS.replace_all(&html, "$1").into_owned()
}
