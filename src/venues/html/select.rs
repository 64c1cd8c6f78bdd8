//! The ways in which an engine's description points at things on a page.

use regex::Regex;
use scraper::{ElementRef, Html, Selector};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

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

pub fn words(element: ElementRef) -> String {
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

/// A value on a page, or a list of ways to it, of which the first that gives anything counts.
#[derive(Clone)]
pub struct Field(Vec<Way>);

/// An element's text or attribute, cut down by a pattern.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Way {
    /// Left out, the element itself is meant.
    select: Option<Css>,
    attribute: Option<String>,
    pattern: Option<Pattern>,
}

impl<'de> Deserialize<'de> for Field {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // An untagged enum would hide which key of which way is wrong.
        struct OneOrMany;
        impl<'de> Visitor<'de> for OneOrMany {
            type Value = Vec<Way>;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("struct Field")
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Vec<Way>, A::Error> {
                Ok(vec![Way::deserialize(MapAccessDeserializer::new(map))?])
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Vec<Way>, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(list))
            }
        }
        deserializer.deserialize_any(OneOrMany).map(Self)
    }
}

impl Way {
    fn of(&self, element: ElementRef) -> Option<String> {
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
}

impl Field {
    /// That of its first way.
    pub fn selector(&self) -> Option<&Css> {
        self.0.first()?.select.as_ref()
    }

    pub fn of(&self, element: ElementRef) -> Option<String> {
        self.0.iter().find_map(|way| way.of(element))
    }

    pub fn within(&self, frame: ElementRef, is_trusted: impl Fn(ElementRef) -> bool) -> Option<String> {
        self.0.iter().find_map(|way| match &way.select {
            None => way.of(frame),
            Some(select) => frame.select(&select.0).filter(|found| is_trusted(*found)).find_map(|found| way.of(found)),
        })
    }

    pub fn all_in(&self, html: &Html) -> Vec<String> {
        let found = self.selector().into_iter().flat_map(|select| html.select(&select.0));
        found.filter_map(|element| self.of(element)).collect()
    }
}

/// Whether something between the element and `frame` is such.
pub fn is_within(element: ElementRef, frame: ElementRef, is_such: impl Fn(ElementRef) -> bool) -> bool {
    element.ancestors().take_while(|above| above.id() != frame.id()).filter_map(ElementRef::wrap).any(is_such)
}
