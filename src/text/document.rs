//! A finished text in the templates' own small markup, before it is written for a forum or a mail.
//!
//! Every value that a template prints is escaped, so nobody's words can become markup.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

/// Stands for the next deadline, which is known only at publication.
pub const DEADLINE: char = '\u{e000}';

/// A line that says where the map goes.
pub const PICTURE: &str = "<map>";

const FOLD: &str = ">> ";

/// The reference on the line that ends each of the daemon's posts, messages and mails.
pub fn reference_in(line: &str) -> Option<&str> {
    let reference = line.trim().strip_prefix("turnwarden ")?.split(' ').next()?;
    (reference.len() == 12 && reference.starts_with("tw")).then_some(reference)
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Document(String);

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
    /// The title of what is folded away, from here to the end.
    Fold,
}

#[derive(Clone)]
pub struct Line<'a> {
    pub kind: Kind,
    /// Still in the templates' markup.
    source: Cow<'a, str>,
}

pub struct Span<'a> {
    pub style: Style,
    pub text: Cow<'a, str>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Plain,
    Bold,
    Code,
    Link,
    /// A tag of the GM's own BBCode.
    Tag,
}

pub fn escape_into(text: &str, out: &mut impl std::fmt::Write) -> std::fmt::Result {
    let mut from = 0;
    for (at, c) in
        text.char_indices().filter(|&(_, c)| !matches!(c, 'a'..='z' | 'A'..='Z' | '0'..='9' | ' ' | 'А'..='я'))
    {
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

fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    escape_into(text, &mut escaped).expect("a string takes any write");
    escaped
}

impl Document {
    /// `source` is in the markup, with every value in it escaped.
    pub fn new(source: String) -> Self {
        Self(source)
    }

    pub fn source(&self) -> &str {
        &self.0
    }

    pub fn with_deadline(&self, deadline: &str) -> Self {
        Self(self.0.replace(DEADLINE, &escaped(deadline)))
    }

    /// None unless its title begins with `old` and a colon.
    pub fn retitled(&self, old: &str, new: &str) -> Option<Self> {
        let rest = self.0.trim_start().strip_prefix(&format!("# {}:", escaped(old)))?;
        Some(Self(format!("# {}:{rest}", escaped(new))))
    }

    pub fn followed_by(mut self, other: &Self) -> Self {
        self.0.push_str("\n\n");
        self.0.push_str(&other.0);
        self
    }

    /// Without what is folded away.
    pub fn unfolded(&self) -> Self {
        Self(self.0.split(&format!("\n{FOLD}")).next().unwrap_or_default().to_owned())
    }

    /// The first line, which is a mail's subject.
    pub fn title(&self) -> String {
        let first = self.0.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
        lines_of(first).first().map(Line::text).unwrap_or_default()
    }

    /// No blank line is first, last or next to another.
    pub fn lines(&self) -> Vec<Line<'_>> {
        lines_of(&self.0)
    }

    /// What stands above the first place that is marked for the map, and below it. With none, all is above.
    pub fn around_the_picture(&self) -> [Vec<Line<'_>>; 2] {
        let (above, below) = self.0.split_once(&format!("\n{PICTURE}\n")).unwrap_or((&self.0, ""));
        [lines_of(above), lines_of(below)]
    }

    /// For a terminal or an error: line for line, with backticks round every command.
    pub fn message(&self) -> String {
        let show = |span: Span| if span.style == Style::Code { format!("`{}`", span.text) } else { span.text.into() };
        let line =
            |source: &str| Line { kind: Kind::Text, source: source.into() }.spans().map(show).collect::<String>();
        self.0.trim_end().lines().map(line).collect::<Vec<_>>().join("\n")
    }
}

fn lines_of(text: &str) -> Vec<Line<'_>> {
    const PREFIXES: [(&str, Kind); 6] = [
        (FOLD, Kind::Fold),
        ("# ", Kind::Title),
        ("## ", Kind::Heading),
        ("- ", Kind::Item),
        ("  - ", Kind::SubItem),
        ("~ ", Kind::Small),
    ];
    let mut lines = Vec::<Line>::new();
    let mut in_code = false;
    for raw in text.lines().map(str::trim_end) {
        let (kind, source) = match raw {
            "```" => {
                in_code = !in_code;
                (Kind::Blank, "")
            }
            "" if in_code => continue,
            "" | PICTURE => (Kind::Blank, ""),
            _ if in_code => (Kind::Code, raw),
            _ => PREFIXES
                .into_iter()
                .find_map(|(prefix, kind)| Some((kind, raw.strip_prefix(prefix)?)))
                .unwrap_or_else(|| (Kind::Text, raw.trim_start())),
        };
        if kind != Kind::Blank || lines.last().is_some_and(|last| last.kind != Kind::Blank) {
            lines.push(Line { kind, source: source.into() });
        }
    }
    lines.pop_if(|last| last.kind == Kind::Blank);
    lines
}

impl Line<'_> {
    /// With no styles in it.
    pub fn new(kind: Kind, text: &str) -> Self {
        Self { kind, source: escaped(text).into() }
    }

    /// About as many bytes as it takes to write.
    pub fn size(&self) -> usize {
        self.source.len()
    }

    pub fn text(&self) -> String {
        self.spans().filter(|span| span.style != Style::Tag).map(|span| span.text).collect()
    }

    /// None of them is empty.
    pub fn spans(&self) -> impl Iterator<Item = Span<'_>> {
        let mut rest = &*self.source;
        let mut style = Style::Plain;
        let next = move || (!rest.is_empty()).then(|| take_span(&mut rest, &mut style, self.kind == Kind::Code));
        std::iter::from_fn(next).filter(|span| !span.text.is_empty())
    }
}

/// Takes the text up to the next mark, and leaves `style` as that mark sets it. `literal` text has no marks.
fn take_span<'a>(rest: &mut &'a str, style: &mut Style, literal: bool) -> Span<'a> {
    let mut span = Span { style: *style, text: Cow::Borrowed("") };
    while let Some(at) = rest.bytes().position(|byte| matches!(byte, b'*' | b'`' | b'<' | b'>' | b'\\')) {
        span.text += &rest[..at];
        let toggle = |wanted| if span.style == wanted { Style::Plain } else { wanted };
        let (next, length) = match &rest.as_bytes()[at..] {
            [b'*', b'*', ..] if !literal => (toggle(Style::Bold), 2),
            [b'`', ..] if !literal => (toggle(Style::Code), 1),
            [b'<', b'h', ..] if !literal => (Style::Link, 1),
            [b'<', b'[', ..] if !literal => (Style::Tag, 1),
            [b'>', ..] if matches!(span.style, Style::Link | Style::Tag) => (Style::Plain, 1),
            other => {
                // A backslash at the end keeps a blank line, or the spaces before it.
                let mut after = rest[at + usize::from(other[0] == b'\\')..].chars();
                span.text.to_mut().extend(after.next());
                *rest = after.as_str();
                continue;
            }
        };
        *rest = &rest[at + length..];
        *style = next;
        return span;
    }
    span.text += std::mem::take(rest);
    span
}
