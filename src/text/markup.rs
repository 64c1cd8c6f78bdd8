//! Writes a document as plain text, BBCode, Markdown or HTML, and splits it at a forum's length limit.

use std::collections::BTreeMap;

use serde::Deserialize;
use url::Url;

use super::document::{Document, Kind, Line, Style};
use super::story::{self, Meaning};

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
    /// What opens and closes a spoiler, where the forum has them. `{}` stands for its title.
    pub fold: Option<[String; 2]>,
}

/// A picture on a page or in a mail.
pub struct Figure<'a> {
    pub address: &'a str,
    /// For those who cannot see it.
    pub name: &'a str,
}

impl Document {
    pub fn plain(&self) -> String {
        Markup::plain().write(&self.lines())
    }

    pub fn html(&self) -> String {
        Markup::html().write(&self.lines())
    }

    pub fn html_with(&self, Figure { address, name }: Figure) -> String {
        let [above, below] = self.around_the_picture().map(|lines| Markup::html().write(&lines));
        let mut alt = String::new();
        Markup::html().escaped(&mut alt, name, &BTreeMap::new());
        let image = format!(r#"<img src="{address}" alt="{alt}" width="648" style="width:100%;height:auto">"#);
        format!("{above}\n<figure>{image}</figure>\n{below}")
    }
}

impl Markup {
    pub fn plain() -> Self {
        Self::default()
    }

    pub fn html() -> Self {
        let fold = ["<details><summary>{}</summary>", "</details>"].map(String::from);
        Self { syntax: Syntax::Html, fold: Some(fold), ..Self::default() }
    }

    pub fn write(&self, lines: &[Line]) -> String {
        let Some((at, [open, close])) = lines.iter().position(|line| line.kind == Kind::Fold).zip(self.fold.as_ref())
        else {
            return self.write_open(lines);
        };
        // A title begins another document, as in a draft.
        let end =
            lines[at..].iter().position(|line| line.kind == Kind::Title).map_or(lines.len(), |length| at + length);
        let mut title = String::new();
        self.escaped(&mut title, &lines[at].text(), &self.escape);
        let folded =
            format!("{}\n{}\n{close}", open.replace("{}", &title), self.write_open(&lines[at + 1..end]).trim_start());
        let parts = [self.write_open(&lines[..at]), folded, self.write(&lines[end..])];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
    }

    fn write_open(&self, lines: &[Line]) -> String {
        let is_item = |line: &Line| matches!(line.kind, Kind::Item | Kind::SubItem);
        let together = |one: &Line, other: &Line| {
            (is_item(one) && is_item(other))
                || (one.kind == other.kind && matches!(one.kind, Kind::Text | Kind::Small | Kind::Code))
        };
        let mut out = String::with_capacity(lines.iter().map(|line| line.size() + 8).sum());
        for run in lines.chunk_by(together) {
            match run[0].kind {
                Kind::Blank if matches!(self.syntax, Syntax::Markdown | Syntax::Html) => continue,
                Kind::Blank => {}
                Kind::Title | Kind::Heading | Kind::Fold => self.heading(&mut out, &run[0]),
                Kind::Item | Kind::SubItem => self.list(&mut out, run),
                Kind::Text | Kind::Small => self.paragraph(&mut out, run),
                Kind::Code => self.code(&mut out, run),
            }
            out.push_str(if self.syntax == Syntax::Markdown { "\n\n" } else { "\n" });
        }
        out.truncate(out.trim_end().len());
        out
    }

    /// Shows a picture that is kept elsewhere. None in plain text.
    pub fn image(&self, address: &Url) -> Option<String> {
        match self.syntax {
            Syntax::Plain => None,
            Syntax::Bbcode => Some(format!("[img]{address}[/img]")),
            Syntax::Markdown => Some(format!("![](<{address}>)")),
            Syntax::Html => Some(format!(r#"<p><img src="{address}" alt=""></p>"#)),
        }
    }

    /// One of the parts that `split` made, and a footer below it.
    pub fn write_part(&self, part: &[Line], footer: &Document) -> String {
        // The footer's reference must show, so it stays outside any fold.
        let between = if self.syntax == Syntax::Html { "\n" } else { "\n\n" };
        [self.write(part), self.write(&footer.lines())].join(between).trim_end().to_owned()
    }

    /// Parts of at most `limit` characters, each with its markup closed. They break between lines where they can.
    pub fn split<'a>(&self, lines: Vec<Line<'a>>, limit: usize) -> Vec<Vec<Line<'a>>> {
        let fits = |lines: &[Line]| self.length(lines) <= limit;
        let lines: Vec<Line> =
            if fits(&lines) { lines } else { lines.into_iter().flat_map(|line| self.wrap(line, limit)).collect() };
        let mut parts = Vec::new();
        let mut rest = lines.as_slice();
        while !rest.is_empty() {
            let counts: Vec<usize> = (1..=rest.len().min(limit)).collect();
            let mut count = counts.partition_point(|&count| fits(&rest[..count])).max(1);
            // A code box stays whole if it can, and a heading stays with what it heads.
            let bad_cut = |at: usize| {
                at < rest.len()
                    && (matches!(rest[at - 1].kind, Kind::Heading | Kind::Fold | Kind::Blank)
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

    fn wrap<'a>(&self, line: Line<'a>, limit: usize) -> Vec<Line<'a>> {
        let text = line.text();
        let middle = text.floor_char_boundary(text.len() / 2);
        if middle == 0 || self.length(std::slice::from_ref(&line)) <= limit {
            return vec![line];
        }
        let (head, tail) = text.split_at(text[..middle].rfind(' ').filter(|&at| at > 0).unwrap_or(middle));
        [head, tail].into_iter().flat_map(|text| self.wrap(Line::new(line.kind, text.trim()), limit)).collect()
    }

    fn escaped(&self, out: &mut String, text: &str, table: &BTreeMap<char, String>) {
        if table.is_empty() && self.syntax != Syntax::Html {
            return out.push_str(text);
        }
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
    }

    fn inline(&self, out: &mut String, line: &Line) {
        let start = out.len();
        for span in line.spans() {
            let (open, close) = match (span.style, self.syntax) {
                (Style::Bold, Syntax::Bbcode) => ("[b]", "[/b]"),
                (Style::Bold, Syntax::Markdown) => ("**", "**"),
                (Style::Bold, Syntax::Html) => ("<strong>", "</strong>"),
                // A whole quoted line needs no marks to set it off.
                (Style::Code, Syntax::Plain) if line.spans().nth(2).is_some() => ("`", "`"),
                (Style::Code, Syntax::Bbcode) => ("[i]", "[/i]"),
                (Style::Code, Syntax::Markdown) => ("*", "*"),
                (Style::Code, Syntax::Html) => ("<code>", "</code>"),
                (Style::Tag, _) => {
                    self.tag(out, &span.text);
                    continue;
                }
                (Style::Link, _) => {
                    self.link(out, &span.text);
                    continue;
                }
                _ => {
                    self.escaped(out, &span.text, &self.escape);
                    continue;
                }
            };
            out.push_str(open);
            self.escaped(out, &span.text, &self.escape);
            out.push_str(close);
        }
        if self.syntax == Syntax::Markdown && opens_markdown_block(&out[start..]) {
            out.insert(start, '\u{200b}');
        }
    }

    fn tag(&self, out: &mut String, tag: &str) {
        match (self.syntax, story::meaning(tag)) {
            (Syntax::Bbcode, _) => out.push_str(tag),
            (Syntax::Html, Meaning::Emphasis { name, closes }) => {
                out.push_str(&format!("<{}{name}>", if closes { "/" } else { "" }))
            }
            (Syntax::Markdown, Meaning::Emphasis { name: 'b', .. }) => out.push_str("**"),
            (Syntax::Markdown, Meaning::Emphasis { name: 'i', .. }) => out.push('*'),
            (_, Meaning::Link(address)) => {
                self.link(out, address);
                out.push(' ');
            }
            (_, Meaning::Bullet) => out.push_str("• "),
            _ => {}
        }
    }

    fn link(&self, out: &mut String, address: &str) {
        let mut shown = String::new();
        self.escaped(&mut shown, address, &self.escape);
        match self.syntax {
            Syntax::Plain => out.push_str(&shown),
            Syntax::Bbcode => out.extend(["[url]", &address.replace('[', "%5B"), "[/url]"]),
            Syntax::Markdown => out.extend(["<", &address.replace('>', "%3E"), ">"]),
            Syntax::Html => out.extend(["<a href=\"", &shown, "\">", &shown, "</a>"]),
        }
    }

    /// `marks` go before the lines, between them and after them.
    fn joined(&self, out: &mut String, lines: &[Line], [open, between, close]: [&str; 3]) {
        for (at, line) in lines.iter().enumerate() {
            out.push_str(if at == 0 { open } else { between });
            match line.kind {
                Kind::Code => line.spans().for_each(|span| self.escaped(out, &span.text, &self.escape_in_code)),
                _ => self.inline(out, line),
            }
        }
        out.push_str(close);
    }

    fn heading(&self, out: &mut String, line: &Line) {
        let mut text = String::new();
        let title = line.kind == Kind::Title;
        self.inline(&mut text, line);
        out.push_str(&match (self.syntax, self.title_size.as_ref().filter(|_| title)) {
            (Syntax::Plain, _) => {
                format!("{text}\n{}", if title { "=" } else { "-" }.repeat(text.chars().count().min(60)))
            }
            (Syntax::Bbcode, Some(size)) => format!("[size={size}][b]{text}[/b][/size]"),
            (Syntax::Bbcode, None) => format!("[b]{text}[/b]"),
            (Syntax::Markdown, _) => format!("{} {text}", if title { "##" } else { "###" }),
            (Syntax::Html, _) if title => format!("<h2>{text}</h2>"),
            (Syntax::Html, _) => format!("<h3>{text}</h3>"),
        });
    }

    fn paragraph(&self, out: &mut String, lines: &[Line]) {
        let marks = match (self.syntax, lines[0].kind == Kind::Small, &self.small_size) {
            (Syntax::Bbcode, true, Some(size)) => [&format!("[size={size}]"), "\n", "[/size]"],
            (Syntax::Html, true, _) => ["<p><small>", "<br>\n", "</small></p>"],
            (Syntax::Html, false, _) => ["<p>", "<br>\n", "</p>"],
            (Syntax::Markdown, ..) => ["", "  \n", ""],
            _ => ["", "\n", ""],
        };
        self.joined(out, lines, marks);
    }

    fn list(&self, out: &mut String, lines: &[Line]) {
        // What goes round the whole and round an item; then the marks of the lines below an item.
        let (whole, item, below) = match self.syntax {
            Syntax::Plain => (("", ""), ("- ", ""), ["\n    ", "\n    ", ""]),
            Syntax::Markdown => (("", ""), ("- ", ""), ["\n    - ", "\n    - ", ""]),
            Syntax::Bbcode if self.closed_list_items => {
                (("[list]", "[/list]"), ("[li]", "[/li]"), ["\n– ", "\n– ", ""])
            }
            Syntax::Bbcode => (("[list]", "[/list]"), ("[*]", ""), ["\n– ", "\n– ", ""]),
            Syntax::Html => (("<ul>", "</ul>"), ("<li>", "</li>"), ["<ul><li>", "</li><li>", "</li></ul>"]),
        };
        out.push_str(whole.0);
        for run in lines.chunk_by(|_, next| next.kind == Kind::SubItem) {
            out.push_str(item.0);
            self.inline(out, &run[0]);
            if run.len() > 1 {
                self.joined(out, &run[1..], below);
            }
            out.extend([item.1, "\n"]);
        }
        out.pop();
        out.push_str(whole.1);
    }

    fn code(&self, out: &mut String, lines: &[Line]) {
        let marks = match self.syntax {
            Syntax::Plain => ["", "\n", ""],
            Syntax::Bbcode => ["[code]", "\n", "[/code]"],
            // Indented, since not every Markdown knows fences.
            Syntax::Markdown => ["    ", "\n    ", ""],
            Syntax::Html => ["<pre>", "\n", "</pre>"],
        };
        self.joined(out, lines, marks);
    }
}

/// Markdown reads these as a list, a heading or a rule, but only at the start of a line.
fn opens_markdown_block(line: &str) -> bool {
    let numbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    line.starts_with(['-', '+', '=', '#', '>']) || (numbered.len() < line.len() && numbered.starts_with(['.', ')']))
}

#[cfg(test)]
mod tests {
    use super::super::document::escape_into;
    use super::*;

    fn bbcode() -> Markup {
        Markup { syntax: Syntax::Bbcode, escape: [('[', "[\u{200b}".into())].into(), ..Markup::default() }
    }

    #[test]
    fn a_users_words_stay_text() {
        let mut source = "- **Unit** ".to_owned();
        escape_into("<b>**x**[/list]\n# `y`", &mut source).unwrap();
        let document = Document::new(source);
        let lines = document.lines();
        assert_eq!(Markup::html().write(&lines), "<ul><li><strong>Unit</strong> &lt;b&gt;**x**[/list] # `y`</li></ul>");
        assert_eq!(bbcode().write(&lines), "[list][*][b]Unit[/b] <b>**x**[\u{200b}/list] # `y`[/list]");
    }

    #[test]
    fn long_texts_split_between_lines_in_order_with_markup_closed() {
        let items: String = (0..200).map(|n| format!("- пункт {n}\n")).collect();
        let document = Document::new(format!("# Title\n\n{items}\n{}", "слово ".repeat(200)));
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
