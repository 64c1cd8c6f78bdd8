//! A finished text in the templates' own small markup, before it is written for a forum or a mail.
//!
//! Every value that a template prints is escaped, so nobody's words can become markup.

use serde::{Deserialize, Serialize};

/// Stands for the next deadline, which is known only at publication.
pub const DEADLINE: char = '\u{e000}';

/// A line that says where the map goes.
const PICTURE: &str = "<map>";

/// The reference on the line that ends each of the daemon's posts, messages and mails.
pub fn reference_in(line: &str) -> Option<&str> {
    let reference = line.trim().strip_prefix("turnwarden ")?.split(' ').next()?;
    (reference.len() == 12 && reference.starts_with("tw")).then_some(reference)
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Document(pub(super) String);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Title,
    Heading,
    Item,
    SubItem,
    Text,
    Small,
    Code,
    Blank,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub kind: Kind,
    pub spans: Vec<Span>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    pub style: Style,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Plain,
    Bold,
    Code,
    Link,
}

pub fn escape_into(text: &str, out: &mut impl std::fmt::Write) -> std::fmt::Result {
    let mut from = 0;
    for (at, c) in text.char_indices().filter(|&(_, c)| !c.is_ascii_alphanumeric() && c != ' ') {
        let replacement = match c {
            '\\' | '*' | '`' | '#' | '-' | '~' | '<' | '>' => Some(("\\", 0)),
            DEADLINE | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => Some(("", c.len_utf8())),
            _ if c.is_control() || matches!(c, '\u{2028}' | '\u{2029}') => Some((" ", c.len_utf8())),
            _ => None,
        };
        if let Some((replacement, skipped)) = replacement {
            out.write_str(&text[from..at])?;
            out.write_str(replacement)?;
            from = at + skipped;
        }
    }
    out.write_str(&text[from..])
}

impl Document {
    pub fn with_deadline(&self, deadline: &str) -> Self {
        let mut escaped = String::new();
        escape_into(deadline, &mut escaped).expect("a string takes any write");
        Self(self.0.replace(DEADLINE, &escaped))
    }

    pub fn blank_line() -> Vec<Line> {
        vec![Line { kind: Kind::Blank, spans: Vec::new() }]
    }

    pub fn followed_by(mut self, other: &Self) -> Self {
        self.0.push_str("\n\n");
        self.0.push_str(&other.0);
        self
    }

    /// The first line, which is a mail's subject.
    pub fn title(&self) -> String {
        let first = Self(self.0.lines().find(|line| !line.trim().is_empty()).unwrap_or_default().to_owned());
        first.lines().first().map(Line::text).unwrap_or_default()
    }

    /// No blank line is first, last or next to another.
    pub fn lines(&self) -> Vec<Line> {
        let (mut lines, mut in_code) = (Vec::<Line>::new(), false);
        for raw in self.0.lines().map(str::trim_end) {
            let prefixes = [
                ("# ", Kind::Title),
                ("## ", Kind::Heading),
                ("- ", Kind::Item),
                ("  - ", Kind::SubItem),
                ("~ ", Kind::Small),
            ];
            let (kind, text) = match raw {
                "```" => {
                    in_code = !in_code;
                    (Kind::Blank, "")
                }
                "" if in_code => continue,
                "" | PICTURE => (Kind::Blank, ""),
                _ if in_code => (Kind::Code, raw),
                _ => prefixes
                    .into_iter()
                    .find_map(|(prefix, kind)| Some((kind, raw.strip_prefix(prefix)?)))
                    .unwrap_or((Kind::Text, raw.trim_start())),
            };
            if kind != Kind::Blank || lines.last().is_some_and(|last| last.kind != Kind::Blank) {
                lines.push(Line { kind, spans: spans(text, kind == Kind::Code) });
            }
        }
        lines.pop_if(|last| last.kind == Kind::Blank);
        lines
    }

    /// `picture` is the map's address. It goes at the first place marked for it, or else at the end.
    pub fn html(&self, picture: Option<&str>, language: super::texts::Language) -> String {
        let write = |text: &str| super::markup::Markup::html().write(&Self(text.to_owned()).lines());
        let Some(address) = picture else { return write(&self.0) };
        let (above, below) = self.0.split_once(&format!("\n{PICTURE}\n")).unwrap_or((&self.0, ""));
        let name = if language == super::texts::Language::Ru { "Карта" } else { "Map" };
        let image = format!(
            r#"<figure><img src="{address}" alt="{name}" width="648" style="width:100%;height:auto"></figure>"#
        );
        [write(above), image, write(below)].join("\n")
    }

    pub fn plain(&self) -> String {
        super::markup::Markup::plain().write(&self.lines())
    }
}

impl Line {
    pub fn text(&self) -> String {
        self.spans.iter().map(|span| span.text.as_str()).collect()
    }
}

fn spans(mut text: &str, literal: bool) -> Vec<Span> {
    let (mut spans, mut span) = (Vec::with_capacity(1), Span { style: Style::Plain, text: String::new() });
    while let Some(at) = text.bytes().position(|byte| matches!(byte, b'*' | b'`' | b'<' | b'>' | b'\\')) {
        span.text.push_str(&text[..at]);
        let toggle = |style| if span.style == style { Style::Plain } else { style };
        let (style, length) = match &text.as_bytes()[at..] {
            [b'*', b'*', ..] if !literal => (toggle(Style::Bold), 2),
            [b'`', ..] if !literal => (toggle(Style::Code), 1),
            [b'<', b'h', ..] if !literal => (Style::Link, 1),
            [b'>', ..] if span.style == Style::Link => (Style::Plain, 1),
            other => {
                // A backslash at the end keeps a blank line, or the spaces before it.
                let mut rest = text[at + usize::from(other[0] == b'\\')..].chars();
                span.text.extend(rest.next());
                text = rest.as_str();
                continue;
            }
        };
        text = &text[at + length..];
        let ended = std::mem::replace(&mut span, Span { style, text: String::new() });
        spans.extend(Some(ended).filter(|ended| !ended.text.is_empty()));
    }
    span.text.push_str(text);
    spans.extend(Some(span).filter(|last| !last.text.is_empty()));
    spans
}
