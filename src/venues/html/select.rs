//! The ways in which an engine's description points at things on a page.

use regex::Regex;
use scraper::{ElementRef, Html, Selector};
use serde::Deserialize;

use crate::files::toml_errors::{NOT_A_PATTERN, NOT_A_SELECTOR};

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Css(pub Selector);

impl TryFrom<String> for Css {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Selector::parse(&text).map(Self).map_err(|_| format!("\"{text}\"{NOT_A_SELECTOR}"))
    }
}

impl Css {
    pub fn built_in(text: &'static str) -> Self {
        Self(Selector::parse(text).expect("a valid selector"))
    }

    pub fn is_in(&self, html: &Html) -> bool {
        html.select(&self.0).next().is_some()
    }

    /// The text of the first match that has any.
    pub fn text_in(&self, html: &Html) -> Option<String> {
        html.select(&self.0).map(words).find(|text| !text.is_empty()).map(|text| text.chars().take(300).collect())
    }

    pub fn attribute_in<'a>(&self, html: &'a Html, name: &str) -> Option<&'a str> {
        html.select(&self.0).find_map(|element| element.attr(name))
    }
}

fn words(element: ElementRef) -> String {
    element.text().collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(pub Regex);

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Regex::new(&text).map(Self).map_err(|_| format!("\"{text}\"{NOT_A_PATTERN}"))
    }
}

impl Pattern {
    /// The first group that took part in the match.
    pub fn group(&self, text: &str) -> Option<String> {
        Some(self.0.captures(text)?.iter().skip(1).flatten().next()?.as_str().to_owned())
    }
}

/// A value on a page: an element's text or attribute, cut down by a pattern.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Field {
    /// Left out, the element itself is meant.
    pub select: Option<Css>,
    attribute: Option<String>,
    pattern: Option<Pattern>,
}

impl Field {
    pub fn of(&self, element: ElementRef) -> Option<String> {
        let raw = match &self.attribute {
            Some(name) => element.attr(name)?.to_owned(),
            None => words(element),
        };
        let value = match &self.pattern {
            Some(pattern) => pattern.group(&raw).or_else(|| Some(pattern.0.find(&raw)?.as_str().to_owned()))?,
            None => raw,
        };
        Some(value).filter(|value| !value.is_empty())
    }

    /// Never from inside `body`, where a poster could plant another's name or id.
    pub fn within(&self, post: ElementRef, body: Option<ElementRef>) -> Option<String> {
        let Some(select) = &self.select else { return self.of(post) };
        let planted =
            |element: &ElementRef| body.is_some_and(|body| element.ancestors().any(|above| above.id() == body.id()));
        post.select(&select.0).filter(|element| !planted(element)).find_map(|element| self.of(element))
    }

    pub fn all_in(&self, html: &Html) -> Vec<String> {
        self.select.iter().flat_map(|select| html.select(&select.0)).filter_map(|element| self.of(element)).collect()
    }
}
