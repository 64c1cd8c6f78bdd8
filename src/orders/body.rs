//! A message with its markup gone, whichever channel brought it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Body(pub Vec<Passage>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Passage {
    Prose(String),
    /// A block that begins in a code box ends with it.
    Code(String),
    /// Somebody else's words.
    Quote(String),
    /// A horizontal rule, which ends a block.
    Divider,
}

impl Body {
    pub fn plain(text: &str) -> Self {
        Self(vec![Passage::Prose(text.to_owned())])
    }

    /// Every word in it, whoever's.
    pub fn everything(&self) -> String {
        let texts = self.0.iter().filter_map(|passage| match passage {
            Passage::Prose(text) | Passage::Code(text) | Passage::Quote(text) => Some(text.as_str()),
            Passage::Divider => None,
        });
        texts.collect::<Vec<_>>().join("\n")
    }

    /// The author's own words.
    pub fn text(&self) -> String {
        let own = self.0.iter().filter_map(|passage| match passage {
            Passage::Prose(text) | Passage::Code(text) => Some(text.as_str()),
            Passage::Quote(_) | Passage::Divider => None,
        });
        own.collect::<Vec<_>>().join("\n")
    }
}
