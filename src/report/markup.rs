//! Writes a document as plain text, BBCode, Markdown or HTML, and splits it at a forum's length limit.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Deserialize;

use super::document::{Kind, Line, Span, Style};

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Syntax {
    #[default]
    Plain,
    Bbcode,
    Markdown,
    Html,
}

/// A forum's way of marking up text, and of keeping text from being read as markup.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Markup {
    pub syntax: Syntax,
    /// What to write for a character that the forum would act on.
    pub escape: BTreeMap<char, String>,
    /// The same inside a code box.
    pub escape_in_code: BTreeMap<char, String>,
    /// BBCode's `size` argument for a title and for small print; engines differ.
    pub title_size: Option<String>,
    pub small_size: Option<String>,
    /// SMF writes `[li]...[/li]` where the others write `[*]`.
    pub closed_list_items: bool,
}

impl Markup {
    pub fn plain() -> Self {
        Self::default()
    }

    pub fn html() -> Self {
        Self { syntax: Syntax::Html, ..Self::default() }
    }

    pub fn write(&self, lines: &[Line]) -> String {
        let is_item = |line: &Line| matches!(line.kind, Kind::Item | Kind::SubItem);
        let together = |one: &Line, other: &Line| {
            (is_item(one) && is_item(other))
                || (one.kind == other.kind && matches!(one.kind, Kind::Text | Kind::Small | Kind::Code))
        };
        let mut out = String::new();
        for run in lines.chunk_by(together) {
            let block = match run[0].kind {
                Kind::Blank if matches!(self.syntax, Syntax::Markdown | Syntax::Html) => continue,
                Kind::Blank => String::new(),
                Kind::Title | Kind::Heading => self.heading(&run[0]),
                Kind::Item | Kind::SubItem => self.list(run),
                Kind::Text | Kind::Small => self.paragraph(run),
                Kind::Code => self.code(run),
            };
            out.push_str(&block);
            out.push_str(if self.syntax == Syntax::Markdown { "\n\n" } else { "\n" });
        }
        out.truncate(out.trim_end().len());
        out
    }

    /// Parts of at most `limit` characters, each with its markup closed. They break between lines where they can.
    pub fn split(&self, lines: Vec<Line>, limit: usize) -> Vec<Vec<Line>> {
        let fits = |lines: &[Line]| self.length(lines) <= limit;
        let lines: Vec<Line> =
            if fits(&lines) { lines } else { lines.into_iter().flat_map(|line| self.wrap(line, limit)).collect() };
        let (mut parts, mut rest) = (Vec::new(), lines.as_slice());
        while !rest.is_empty() {
            let counts: Vec<usize> = (1..=rest.len().min(limit)).collect();
            let mut count = counts.partition_point(|&count| fits(&rest[..count])).max(1);
            // A code box stays whole if it can, and a heading stays with what it heads.
            let bad_cut = |at: usize| {
                at < rest.len()
                    && (matches!(rest[at - 1].kind, Kind::Heading | Kind::Blank)
                        || (rest[at - 1].kind, rest[at].kind) == (Kind::Code, Kind::Code))
            };
            count = (1..=count).rfind(|&at| !bad_cut(at)).unwrap_or(count);
            parts.push(rest[..count].to_vec());
            rest = &rest[count..];
            rest = &rest[rest.iter().take_while(|line| line.kind == Kind::Blank).count()..];
        }
        parts
    }

    /// As a forum counts it: a browser sends each line end as two characters.
    fn length(&self, lines: &[Line]) -> usize {
        self.write(lines).chars().map(|c| if c == '\n' { 2 } else { c.len_utf16() }).sum()
    }

    fn wrap(&self, line: Line, limit: usize) -> Vec<Line> {
        let text = line.text();
        let middle = text.floor_char_boundary(text.len() / 2);
        if middle == 0 || self.length(std::slice::from_ref(&line)) <= limit {
            return vec![line];
        }
        let (head, tail) = text.split_at(text[..middle].rfind(' ').filter(|&at| at > 0).unwrap_or(middle));
        let half = |text: &str| Line {
            kind: line.kind,
            spans: vec![Span { style: Style::Plain, text: text.trim().to_owned() }],
        };
        [head, tail].into_iter().flat_map(|text| self.wrap(half(text), limit)).collect()
    }

    fn escaped<'a>(&self, text: &'a str, table: &BTreeMap<char, String>) -> Cow<'a, str> {
        if table.is_empty() && self.syntax != Syntax::Html {
            return text.into();
        }
        let mut out = String::with_capacity(text.len());
        for c in text.chars() {
            match (table.get(&c), self.syntax, c) {
                (Some(replacement), ..) => out.push_str(replacement),
                (_, Syntax::Html, '&') => out.push_str("&amp;"),
                (_, Syntax::Html, '<') => out.push_str("&lt;"),
                (_, Syntax::Html, '>') => out.push_str("&gt;"),
                (_, Syntax::Html, '"') => out.push_str("&quot;"),
                _ => out.push(c),
            }
        }
        out.into()
    }

    fn inline<'a>(&self, line: &'a Line) -> Cow<'a, str> {
        if let [Span { style: Style::Plain, text }] = line.spans.as_slice()
            && self.syntax != Syntax::Markdown
        {
            return self.escaped(text, &self.escape);
        }
        let span = |span: &'a Span| {
            let text = self.escaped(&span.text, &self.escape);
            Cow::Owned(match (span.style, self.syntax) {
                (Style::Bold, Syntax::Bbcode) => format!("[b]{text}[/b]"),
                (Style::Bold, Syntax::Markdown) => format!("**{text}**"),
                (Style::Bold, Syntax::Html) => format!("<strong>{text}</strong>"),
                // A whole quoted line needs no marks to set it off.
                (Style::Code, Syntax::Plain) if line.spans.len() > 2 => format!("`{text}`"),
                (Style::Code, Syntax::Bbcode) => format!("[i]{text}[/i]"),
                (Style::Code, Syntax::Markdown) => format!("*{text}*"),
                (Style::Code, Syntax::Html) => format!("<code>{text}</code>"),
                (Style::Link, Syntax::Bbcode) => format!("[url]{}[/url]", span.text.replace('[', "%5B")),
                (Style::Link, Syntax::Markdown) => format!("<{}>", span.text.replace('>', "%3E")),
                (Style::Link, Syntax::Html) => format!("<a href=\"{text}\">{text}</a>"),
                _ => return text,
            })
        };
        let text: String = line.spans.iter().map(span).collect();
        // Markdown reads these as a list, a heading or a rule, but only at the start of a line.
        let numbered = text.trim_start_matches(|c: char| c.is_ascii_digit());
        let is_markup = text.starts_with(['-', '+', '=', '#', '>'])
            || (numbered.len() < text.len() && numbered.starts_with(['.', ')']));
        if self.syntax == Syntax::Markdown && is_markup { format!("\u{200b}{text}").into() } else { text.into() }
    }

    fn sized(size: Option<&String>, text: String) -> String {
        size.map_or_else(|| text.clone(), |size| format!("[size={size}]{text}[/size]"))
    }

    fn heading(&self, line: &Line) -> String {
        let (text, title) = (self.inline(line), line.kind == Kind::Title);
        match self.syntax {
            Syntax::Plain => format!("{text}\n{}", if title { "=" } else { "-" }.repeat(text.chars().count().min(60))),
            Syntax::Bbcode => Self::sized(self.title_size.as_ref().filter(|_| title), format!("[b]{text}[/b]")),
            Syntax::Markdown => format!("{} {text}", if title { "##" } else { "###" }),
            Syntax::Html if title => format!("<h2>{text}</h2>"),
            Syntax::Html => format!("<h3>{text}</h3>"),
        }
    }

    fn paragraph(&self, lines: &[Line]) -> String {
        let texts: Vec<_> = lines.iter().map(|line| self.inline(line)).collect();
        match (self.syntax, lines[0].kind == Kind::Small) {
            (Syntax::Bbcode, true) => Self::sized(self.small_size.as_ref(), texts.join("\n")),
            (Syntax::Html, true) => format!("<p><small>{}</small></p>", texts.join("<br>\n")),
            (Syntax::Html, false) => format!("<p>{}</p>", texts.join("<br>\n")),
            (Syntax::Markdown, _) => texts.join("  \n"),
            _ => texts.join("\n"),
        }
    }

    fn list(&self, lines: &[Line]) -> String {
        // What goes before and after the whole, an item, the lines below an item, and each of those.
        let [whole, item, below, each] = match self.syntax {
            Syntax::Plain => [("", ""), ("- ", ""), ("", ""), ("\n    ", "")],
            Syntax::Markdown => [("", ""), ("- ", ""), ("", ""), ("\n    - ", "")],
            Syntax::Bbcode if self.closed_list_items => {
                [("[list]", "[/list]"), ("[li]", "[/li]"), ("", ""), ("\n– ", "")]
            }
            Syntax::Bbcode => [("[list]", "[/list]"), ("[*]", ""), ("", ""), ("\n– ", "")],
            Syntax::Html => [("<ul>", "</ul>"), ("<li>", "</li>"), ("<ul>", "</ul>"), ("<li>", "</li>")],
        };
        let mut out = whole.0.to_owned();
        for run in lines.chunk_by(|_, next| next.kind == Kind::SubItem) {
            let below = if run.len() > 1 { below } else { ("", "") };
            out.extend([item.0, &self.inline(&run[0]), below.0]);
            run[1..].iter().for_each(|line| out.extend([each.0, &self.inline(line), each.1]));
            out.extend([below.1, item.1, "\n"]);
        }
        out.pop();
        out + whole.1
    }

    fn code(&self, lines: &[Line]) -> String {
        let texts: Vec<String> =
            lines.iter().map(|line| self.escaped(&line.text(), &self.escape_in_code).into()).collect();
        match self.syntax {
            Syntax::Plain => texts.join("\n"),
            Syntax::Bbcode => format!("[code]{}[/code]", texts.join("\n")),
            // Indented, since not every Markdown knows fences.
            Syntax::Markdown => format!("    {}", texts.join("\n    ")),
            Syntax::Html => format!("<pre>{}</pre>", texts.join("\n")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::document::{Document, escape_into};
    use super::*;

    fn bbcode() -> Markup {
        Markup { syntax: Syntax::Bbcode, escape: [('[', "[\u{200b}".into())].into(), ..Markup::default() }
    }

    #[test]
    fn a_users_words_stay_text() {
        let mut source = "- **Unit** ".to_owned();
        escape_into("<b>**x**[/list]\n# `y`", &mut source).unwrap();
        let lines = Document(source).lines();
        assert_eq!(Markup::html().write(&lines), "<ul><li><strong>Unit</strong> &lt;b&gt;**x**[/list] # `y`</li></ul>");
        assert_eq!(bbcode().write(&lines), "[list][*][b]Unit[/b] <b>**x**[\u{200b}/list] # `y`[/list]");
    }

    #[test]
    fn long_texts_split_between_lines_in_order_with_markup_closed() {
        let items: String = (0..200).map(|n| format!("- пункт {n}\n")).collect();
        let document = Document(format!("# Title\n\n{items}\n{}", "слово ".repeat(200)));
        let parts = bbcode().split(document.lines(), 300);
        for text in parts.iter().map(|part| bbcode().write(part)) {
            assert!(text.chars().count() <= 300);
            assert_eq!(text.matches("[list]").count(), text.matches("[/list]").count());
        }
        let words = |lines: &[Line]| {
            lines
                .iter()
                .map(Line::text)
                .collect::<Vec<_>>()
                .join(" ")
                .split_whitespace()
                .map(str::to_owned)
                .collect::<Vec<_>>()
        };
        assert_eq!(words(&parts.concat()), words(&document.lines()));
    }
}
