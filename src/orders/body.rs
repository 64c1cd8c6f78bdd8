//! A message with its markup gone, whichever channel brought it.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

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

    pub fn bytes(&self) -> usize {
        let size = |passage: &Passage| match passage {
            Passage::Prose(text) | Passage::Code(text) | Passage::Quote(text) => text.len() + 1,
            Passage::Divider => 1,
        };
        self.0.iter().map(size).sum()
    }

    /// Itself if it is within `bytes`. Otherwise its beginning, and a digest by which an edit shows.
    pub fn excerpt(&self, bytes: usize) -> Self {
        if self.bytes() <= bytes {
            return self.clone();
        }
        let text = self.text();
        let digest = hex::encode(&Sha256::digest(&text)[..8]);
        Self::plain(&format!("{} [… {digest}]", &text[..text.floor_char_boundary(bytes)]))
    }

    /// The first of the author's own lines, each cut short.
    pub fn first_lines(&self, count: usize, chars: usize) -> Vec<String> {
        self.text().lines().take(count).map(|line| line.chars().take(chars).collect()).collect()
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
