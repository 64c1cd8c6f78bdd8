//! What waits to go out, and what keeps it from going.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

use super::channel::Channel;
use crate::i18n::{Language, Phrase};
use crate::report::trouble::Topic;
use crate::rules::name::Name;
use crate::rules::state::ArmyId;
use crate::text::document::Document;
use crate::time::Time;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    Results,
    Report,
    Welcome,
    Receipt,
    /// Whatever else answers something that a player sent.
    Answer,
    /// A draft for the GM, or the reminder of it.
    Draft,
    /// The one post in each stage that says whose orders were seen.
    Acknowledgement,
    /// The one post that answers an applicant's roster.
    Applicant,
    Restored,
    Trouble,
    Notice,
}

impl Kind {
    /// Such a post is edited when its words change, and is dropped if it would hold up the results.
    pub fn is_kept_up_to_date(self) -> bool {
        matches!(self, Self::Acknowledgement | Self::Applicant)
    }

    /// These go out even while a restored campaign awaits the GM's word.
    pub const ALERTS: [Self; 2] = [Self::Restored, Self::Trouble];
}

/// What a message is for. Two with the same text are one message, and a post's reference is derived from it.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub kind: Kind,
    /// The stage or the draft that it falls with.
    pub about: Option<i64>,
    pub text: String,
}

impl Label {
    pub fn of(kind: Kind) -> Self {
        Self { kind, about: None, text: kind.to_string() }
    }

    pub fn new(kind: Kind, occasion: impl Display) -> Self {
        Self::of(kind).and(occasion)
    }

    pub fn about(kind: Kind, number: i64) -> Self {
        Self { about: Some(number), ..Self::new(kind, number) }
    }

    pub fn notice(occasion: impl Display) -> Self {
        Self { kind: Kind::Notice, about: None, text: occasion.to_string() }
    }

    /// For one of several messages on the same occasion.
    pub fn and(&self, detail: impl Display) -> Self {
        Self { text: format!("{} {detail}", self.text), ..*self }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Message {
    /// None for a post.
    pub reader: Option<(Recipient, Language)>,
    pub content: Content,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Content {
    /// `picture_of` is an edition, whose map goes with the words.
    Words {
        document: Document,
        picture_of: Option<i64>,
    },
    Edition {
        id: i64,
        title: String,
    },
    /// The covering note, and after it every edition of that draft.
    Draft {
        id: i64,
        note: Document,
    },
}

impl Content {
    /// The edition whose map goes with it.
    pub fn edition(&self) -> Option<i64> {
        match *self {
            Self::Words { picture_of, .. } => picture_of,
            Self::Edition { id, .. } => Some(id),
            Self::Draft { .. } => None,
        }
    }

    pub fn title(&self) -> String {
        match self {
            Self::Words { document, .. } | Self::Draft { note: document, .. } => document.title(),
            Self::Edition { title, .. } => title.clone(),
        }
    }
}

impl From<Document> for Content {
    fn from(document: Document) -> Self {
        Self::Words { document, picture_of: None }
    }
}

/// An address is looked up when the letter is sent, so that a correction reaches what is waiting.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Recipient {
    Gm,
    Player(ArmyId),
    /// Someone known only by an address, or only by an account.
    Address {
        name: String,
        email: String,
    },
    Account(String),
    Member(Name),
    /// Whoever plays them. A queued letter names that person instead.
    Garrisons,
}

#[derive(Clone)]
pub struct Outgoing {
    pub id: i64,
    pub label: Label,
    pub channel: Channel,
    pub message: Message,
    pub queued_at: Time,
    pub tries: u32,
    pub error: Option<Phrase>,
    pub parts_sent: u32,
}

/// One part of one of the daemon's posts.
pub struct Posting {
    pub reference: String,
    pub sent_at: Time,
    pub landed: bool,
    pub post: Option<String>,
    pub text: String,
    /// In the thread, as everyone sees it.
    pub seen: bool,
}

pub struct Trouble {
    pub topic: Topic,
    /// Whose address it is about.
    pub player: Option<ArmyId>,
    pub since: Time,
    pub detail: Phrase,
    pub told: bool,
}

impl Trouble {
    /// No two at one time have the same.
    pub fn name(&self) -> String {
        self.player.as_ref().map_or_else(|| self.topic.to_string(), |player| format!("{} {player}", self.topic))
    }
}
