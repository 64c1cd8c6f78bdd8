//! Tells tags from text without building a tree, in time that is linear in the text.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::text::pattern::pattern;

/// On one tag. The parser compares each with all before it.
const MAX_ATTRIBUTES: usize = 100;

/// These follow the parser's own grammar, so that the two agree on where a tag ends.
const ATTRIBUTE: &str =
    r#"[^\t\n\f\r />][^\t\n\f\r />=]*(?:[\t\n\f\r ]*=[\t\n\f\r ]*(?:"[^"]*"?|'[^']*'?|[^\t\n\f\r >]*))?"#;
static ATTRIBUTES: LazyLock<Regex> = LazyLock::new(|| pattern(ATTRIBUTE));
static TAG: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"</?[a-zA-Z][^\t\n\f\r />]*(?:[\t\n\f\r /]|{ATTRIBUTE})*>?")));

/// A tag, a comment, or a whole script or style.
pub static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    let opaque = r"<!--.*?(?:-->|$)|<script\b.*?(?:</script>|$)|<style\b.*?(?:</style>|$)";
    pattern(&format!("(?is:{opaque})|{}", TAG.as_str()))
});

/// How an element bears on the depth of the tree.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// It has no end tag, or needs none.
    Unclosed,
    /// Left open, it is made anew in every block that follows.
    Formatting,
    Inline,
    Block,
    /// The next of its kind ends it.
    Item,
    /// No end tag within it reaches an element outside.
    Enclosure,
    /// Within it, an element ends only where it says so.
    Drawing,
}

pub struct Tag<'a> {
    pub markup: &'a str,
    pub name: String,
    pub closes: bool,
}

impl<'a> Tag<'a> {
    pub fn of(markup: &'a str) -> Self {
        let (closes, rest) = markup.strip_prefix("</").map_or((false, &markup[1..]), |rest| (true, rest));
        let end = if rest.starts_with('!') { None } else { rest.find(['\t', '\n', '\x0c', '\r', ' ', '/', '>']) };
        Self { markup, name: rest[..end.unwrap_or(0)].to_ascii_lowercase(), closes }
    }

    /// A comment, a script or a style, which comes with its end.
    pub fn is_whole(&self) -> bool {
        matches!(self.name.as_str(), "" | "script" | "style")
    }

    pub fn kind(&self) -> Kind {
        match self.name.as_str() {
            "area" | "base" | "body" | "br" | "col" | "embed" | "head" | "hr" | "html" | "img" | "input" | "link"
            | "meta" | "option" | "p" | "source" | "tbody" | "td" | "th" | "tr" | "wbr" => Kind::Unclosed,
            "a" | "b" | "big" | "code" | "em" | "font" | "i" | "nobr" | "s" | "small" | "strike" | "strong" | "tt"
            | "u" => Kind::Formatting,
            "address" | "article" | "aside" | "blockquote" | "button" | "center" | "details" | "dir" | "div" | "dl"
            | "fieldset" | "figcaption" | "figure" | "footer" | "form" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6"
            | "header" | "hgroup" | "listing" | "main" | "menu" | "nav" | "ol" | "pre" | "section" | "summary"
            | "ul" => Kind::Block,
            "dd" | "dt" | "li" => Kind::Item,
            "applet" | "marquee" | "object" | "select" | "table" | "template" => Kind::Enclosure,
            "math" | "svg" => Kind::Drawing,
            _ => Kind::Inline,
        }
    }

    /// Every post begins with such a tag, and nobody's text can hold one.
    pub fn has_id(&self) -> bool {
        let is_id = |attribute: &str| {
            ["id=", "data-p", "data-node-id="].iter().any(|sign| attribute.starts_with(sign))
                || (self.name == "a" && attribute.starts_with("name="))
        };
        let may_have = ["id=", "data-p", "name="].iter().any(|sign| self.markup.contains(sign));
        may_have
            && !self.closes
            && !self.is_whole()
            && ATTRIBUTES.find_iter(self.markup).take(MAX_ATTRIBUTES).any(|attribute| is_id(attribute.as_str()))
    }

    /// The part of the opening tag that holds attributes past the limit.
    pub fn excess_attributes(&self) -> Option<Range<usize>> {
        if self.markup.len() <= 2 * MAX_ATTRIBUTES || self.markup.starts_with("<!") {
            return None;
        }
        let tag = TAG.find(self.markup)?;
        // The first match is the tag's name.
        Some(ATTRIBUTES.find_iter(tag.as_str()).nth(MAX_ATTRIBUTES + 1)?.start()..tag.end())
    }
}
