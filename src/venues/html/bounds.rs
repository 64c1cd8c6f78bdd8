//! Trims HTML before it is parsed, so that one monstrous post cannot keep the rest of its page from being read.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::text::pattern::pattern;

/// Deeper than this, the parser takes quadratic time.
pub const MAX_NESTING: usize = 200;
/// Of markup with no id in it. Every post begins with an id, and nobody's text can hold one.
pub const MAX_POST_BYTES: usize = 512 << 10;
/// On one tag. The parser compares each with all before it.
const MAX_ATTRIBUTES: usize = 100;

/// These follow the parser's own grammar, so that the two agree on where a tag ends.
const ATTRIBUTE: &str =
    r#"[^\t\n\f\r />][^\t\n\f\r />=]*(?:[\t\n\f\r ]*=[\t\n\f\r ]*(?:"[^"]*"?|'[^']*'?|[^\t\n\f\r >]*))?"#;
static TAG: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"</?[a-zA-Z][^\t\n\f\r />]*(?:[\t\n\f\r /]|{ATTRIBUTE})*>?")));

/// Elements that have no end tag, or need none.
const UNCLOSED: [&str; 21] = [
    "area", "base", "br", "col", "dd", "dt", "embed", "hr", "img", "input", "li", "link", "meta", "option", "p",
    "source", "tbody", "td", "th", "tr", "wbr",
];

#[derive(Default)]
struct Trimmer<'a> {
    kept: String,
    /// The name of each open element, and where in `kept` it began.
    open: Vec<(&'a str, usize)>,
    last_id: usize,
    /// Nothing is kept until the open element at this depth ends.
    skipping: Option<usize>,
    /// How many more of that element's kind have been opened since.
    nested_alike: usize,
}

pub fn trimmed(html: &str) -> String {
    static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
        let opaque = r"<!--.*?(?:-->|$)|<script\b.*?(?:</script>|$)|<style\b.*?(?:</style>|$)";
        pattern(&format!("(?is:{opaque})|{}", TAG.as_str()))
    });
    let mut trimmer = Trimmer::default();
    let mut from = 0;
    for markup in MARKUP.find_iter(html) {
        trimmer.text(&html[from..markup.start()]);
        trimmer.markup(markup.as_str());
        from = markup.end();
    }
    trimmer.text(&html[from..]);
    trimmer.kept
}

/// The part of the opening tag that holds attributes past the limit.
fn excess_attributes(markup: &str) -> Option<Range<usize>> {
    static EACH: LazyLock<Regex> = LazyLock::new(|| pattern(ATTRIBUTE));
    if markup.len() <= 2 * MAX_ATTRIBUTES || markup.starts_with("<!") {
        return None;
    }
    let tag = TAG.find(markup)?;
    // The first match is the tag's name.
    Some(EACH.find_iter(tag.as_str()).nth(MAX_ATTRIBUTES + 1)?.start()..tag.end())
}

impl<'a> Trimmer<'a> {
    fn text(&mut self, text: &str) {
        if self.skipping.is_some() {
            return;
        }
        let room = (self.last_id + MAX_POST_BYTES).saturating_sub(self.kept.len());
        self.kept.push_str(&text[..text.floor_char_boundary(room)]);
        if text.len() >= room {
            // The rest of the innermost element that holds most of it is dropped.
            let middle = self.last_id + MAX_POST_BYTES / 2;
            self.skip_rest_of(self.open.iter().rposition(|&(_, start)| start < middle));
        }
    }

    fn skip_rest_of(&mut self, depth: Option<usize>) {
        let Some(depth) = depth else { return };
        let inner = self.open.split_off(depth + 1);
        let name = self.open[depth].0;
        self.skipping = Some(depth);
        self.nested_alike = inner.iter().filter(|(other, _)| other.eq_ignore_ascii_case(name)).count();
        inner.iter().rev().for_each(|(name, _)| self.kept += &format!("</{name}>"));
    }

    fn markup(&mut self, markup: &'a str) {
        let (closes, rest) = markup.strip_prefix("</").map_or((false, &markup[1..]), |rest| (true, rest));
        let name = &rest[..rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '-').unwrap_or(0)];
        let is = |other: &str| other.eq_ignore_ascii_case(name);
        let has_id = !closes && [" id=", " data-p"].iter().any(|sign| markup.contains(sign));
        if let Some(depth) = self.skipping {
            match (is(self.open[depth].0), closes, self.nested_alike) {
                (true, true, 0) => self.last_id = self.kept.len(),
                _ if has_id => {}
                (true, true, _) => return self.nested_alike -= 1,
                (true, false, _) => return self.nested_alike += 1,
                (false, ..) => return,
            }
            self.skipping = None;
        }
        let start = self.kept.len();
        match excess_attributes(markup) {
            Some(excess) => self.kept.extend([&markup[..excess.start], ">", &markup[excess.end..]]),
            None => self.kept.push_str(markup),
        }
        let is_opaque = name.is_empty() || is("script") || is("style");
        self.last_id =
            if has_id { self.kept.len() } else { self.last_id + if is_opaque { self.kept.len() - start } else { 0 } };
        let in_svg = || self.open.iter().any(|(open, _)| *open == "svg");
        let closes_itself = UNCLOSED.into_iter().any(is) || (markup.ends_with("/>") && in_svg());
        if closes {
            self.open.truncate(self.open.iter().rposition(|(open, _)| is(open)).unwrap_or(usize::MAX));
        } else if !(is_opaque || closes_itself) {
            self.open.push((name, start));
            // Its own end may never come, but that of the block round it will.
            if self.open.len() > MAX_NESTING {
                self.skip_rest_of(
                    self.open.iter().rposition(|(open, _)| open.eq_ignore_ascii_case("div")).or(Some(MAX_NESTING)),
                );
            }
        }
    }
}
