//! A message's lines, sorted into its author's own and those that it quotes.

use std::sync::LazyLock;

use regex::Regex;

use super::MAX_LINE_CHARS;
use super::body::{Body, Passage};
use crate::rules::name::is_invisible;
use crate::text::pattern::pattern;

pub enum Piece {
    Line(String),
    CodeBegins,
    CodeEnds,
    Divider,
}

/// A message's lines, sorted by whose they are once the markup that the forum left as text is taken into account.
#[derive(Default)]
pub struct Sorted {
    pub own: Vec<Piece>,
    pub quoted: Vec<Piece>,
    /// What stood before a `[/quote]` that nothing had opened.
    pub stray: Vec<Piece>,
    open_quotes: usize,
}

static STRUCK: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?is)\[(?:s|strike|del)\].*?\[/(?:s|strike|del)\]|~~[^~\n]+~~"));
static QUOTE_TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\[(/?)quote(?:[= ][^\]]*)?\]"));
static EDGE_TAGS: LazyLock<Regex> = LazyLock::new(|| {
    let tags = r"(?:\s*(?:\[/?(?:b|i|u|code|pre|color|size|font|center|list|spoiler|hide)(?:=[^\]]*)?\]|```\w*))+\s*";
    pattern(&format!("(?i)^{tags}|{tags}$"))
});

impl Sorted {
    pub fn of(body: &Body) -> Self {
        let mut sorted = Self::default();
        for passage in &body.0 {
            match passage {
                Passage::Quote(text) => sorted.quoted.extend(lines_of(text)),
                Passage::Divider => sorted.own.push(Piece::Divider),
                Passage::Prose(text) => sorted.add(&STRUCK.replace_all(text, "")),
                Passage::Code(text) => {
                    sorted.own.push(Piece::CodeBegins);
                    sorted.add(&STRUCK.replace_all(text, ""));
                    sorted.own.push(Piece::CodeEnds);
                }
            }
        }
        sorted
    }

    fn add(&mut self, text: &str) {
        for line in text.split(['\n', '\r', '\u{2028}', '\u{2029}']) {
            if let Some(quoted) = line.trim_start().strip_prefix('>') {
                self.quoted.extend(lines_of(quoted.trim_start_matches(['>', ' '])));
                continue;
            }
            let mut from = 0;
            for tag in QUOTE_TAG.captures_iter(line) {
                let whole = tag.get_match();
                // Between quote marks, a tag is part of a unit's name.
                if line.len() <= MAX_LINE_CHARS
                    && line[..whole.start()].matches('"').count() % 2 == 1
                    && line[whole.end()..].contains('"')
                {
                    continue;
                }
                self.push(&line[from..whole.start()]);
                from = whole.end();
                match (tag[1].is_empty(), self.open_quotes) {
                    (true, _) => self.open_quotes += 1,
                    (false, 0) => self.stray.append(&mut self.own),
                    (false, _) => self.open_quotes -= 1,
                }
            }
            self.push(&line[from..]);
        }
    }

    fn push(&mut self, text: &str) {
        if self.open_quotes > 0 { &mut self.quoted } else { &mut self.own }.extend(lines_of(text));
    }
}

fn lines_of(text: &str) -> impl Iterator<Item = Piece> {
    let lines = text.lines().map(|line| EDGE_TAGS.replace_all(line, "").trim().to_owned());
    lines.filter(|line| !line.chars().all(|c| c.is_whitespace() || is_invisible(c))).map(Piece::Line)
}

impl Piece {
    pub fn line(&self) -> Option<&str> {
        if let Self::Line(line) = self { Some(line) } else { None }
    }
}
