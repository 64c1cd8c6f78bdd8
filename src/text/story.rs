//! The GM's story, with its BBCode kept as formatting. A tag that is never closed stays text, so that it cannot
//! swallow the results below it.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::document::escape_into;
use super::pattern::pattern;

static TAG: LazyLock<Regex> = LazyLock::new(|| {
    let paired = "b|i|u|s|center|right|color|size|font|quote|url|list|li|spoiler";
    pattern(&format!(
        r"(?i)\[(?:url|img)\]https?://[^\s\[\]<>]+\[/(?:url|img)\]|\[(?:\*|hr)\]|\[(/?)({paired})(?:=[^\]\n]*)?\]"
    ))
});

/// Its lines in the templates' markup.
pub fn lines(story: &str) -> Vec<String> {
    let tags: Vec<Captures> = TAG.captures_iter(story).collect();
    let mut is_kept = vec![false; tags.len()];
    let mut open: Vec<(usize, String)> = Vec::new();
    for (at, tag) in tags.iter().enumerate() {
        match tag.get(2).map(|name| name.as_str().to_lowercase()) {
            None => is_kept[at] = true,
            Some(name) if tag[1].is_empty() => open.push((at, name)),
            Some(name) => {
                if let Some(depth) = open.iter().rposition(|(_, own)| *own == name) {
                    (is_kept[open[depth].0], is_kept[at]) = (true, true);
                    open.truncate(depth);
                }
            }
        }
    }
    let mut marked = String::new();
    let mut from = 0;
    for tag in tags.iter().zip(is_kept).filter(|(_, is_kept)| *is_kept).map(|(tag, _)| tag.get_match()) {
        push_text(&mut marked, &story[from..tag.start()]);
        marked.push('<');
        push_text(&mut marked, tag.as_str());
        marked.push('>');
        from = tag.end();
    }
    push_text(&mut marked, &story[from..]);
    marked.lines().map(str::to_owned).collect()
}

fn push_text(marked: &mut String, text: &str) {
    for (at, line) in text.split('\n').enumerate() {
        marked.extend((at > 0).then_some('\n'));
        escape_into(line, marked).expect("a string takes any write");
    }
}

/// What a tag comes to outside BBCode.
pub enum Meaning<'a> {
    /// By the tag's name, which is HTML's too.
    Emphasis {
        name: char,
        closes: bool,
    },
    Link(&'a str),
    Bullet,
    Nothing,
}

pub fn meaning(tag: &str) -> Meaning<'_> {
    let address = tag.find("http").map(|at| tag[at..].split(['[', ']', '"']).next().unwrap_or_default());
    match (tag.to_lowercase().as_bytes(), address) {
        ([b'[', name @ (b'b' | b'i' | b'u' | b's'), b']'], _) => {
            Meaning::Emphasis { name: char::from(*name), closes: false }
        }
        ([b'[', b'/', name @ (b'b' | b'i' | b'u' | b's'), b']'], _) => {
            Meaning::Emphasis { name: char::from(*name), closes: true }
        }
        (b"[*]" | b"[li]", _) => Meaning::Bullet,
        ([b'[', b'u' | b'i', ..], Some(address)) => Meaning::Link(address),
        _ => Meaning::Nothing,
    }
}
