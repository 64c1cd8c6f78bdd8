//! What the store holds. These types, and those inside them, are the stored format: see `docs/architecture.md`.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::orders::blocks::Reading;
use crate::report::document::Document;
use crate::report::notice::DraftNote;
use crate::report::texts::Language;
use crate::rules::battle::Ruling;
use crate::rules::decree::Decree;
use crate::rules::dice::Key;
use crate::rules::map::Place;
use crate::rules::name::Name;
use crate::rules::state::{Game, PlayerId};
use crate::stage::Phase;

pub type Time = DateTime<Utc>;

#[derive(Clone)]
pub struct Stage {
    pub id: i64,
    pub turn: u32,
    pub phase: Phase,
    pub opened_at: Time,
    pub since: Time,
    pub deadline: Time,
    /// The deadline has passed, and the thread has been read since.
    pub closed: bool,
    pub key: Key,
    pub game: Game,
}

pub struct Draft {
    pub id: i64,
    pub code: String,
    /// Of everything that it was made from.
    pub fingerprint: String,
    pub made_at: Time,
    pub content: DraftContent,
}

#[derive(Serialize, Deserialize)]
pub struct DraftContent {
    /// The release that resolved it.
    pub version: String,
    pub cut: Cut,
    pub note: DraftNote,
    pub post: Document,
    pub reports: Vec<(Name, Language, Document)>,
    pub game: Game,
    pub next_key: Key,
}

/// How much of the log there was.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Cut {
    pub submission: i64,
    pub action: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Channel {
    Thread,
    /// Entered by the GM. It counts whenever that is done.
    Gm,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sender {
    pub player: Option<Name>,
    pub gm: bool,
    pub account: Option<String>,
    /// As the forum shows it.
    pub name: String,
}

#[derive(Clone, Debug)]
pub struct Submission {
    pub id: i64,
    pub channel: Channel,
    /// The post's id, or another channel's own name for the message.
    pub source: String,
    pub sender: Sender,
    pub seen_at: Time,
    pub counts_at: Time,
    pub reading: Reading,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Decree {
        decree: Decree,
        after: bool,
    },
    Rule {
        battle: String,
        ruling: Ruling,
    },
    Retreat {
        player: PlayerId,
        group: Name,
        place: Place,
    },
    AcceptLate {
        submission: i64,
    },
    Story {
        text: String,
    },
    Undo {
        action: i64,
    },
    Application {
        submission: i64,
        accepted: bool,
    },
    /// Changes no stage's result, and is kept for the record.
    Noted,
}

#[derive(Clone)]
pub struct Logged {
    pub id: i64,
    pub at: Time,
    pub action: Action,
    pub summary: String,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Message {
    /// `minor` marks one that is kept up to date by editing, and may be dropped.
    Post {
        document: Document,
        minor: bool,
    },
    Letter {
        to: Recipient,
        language: Language,
        document: Document,
    },
}

/// An address is looked up when the letter is sent, so that a correction reaches what is waiting.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Recipient {
    Gm,
    Player(Name),
    Applicant { name: String, email: String },
}

pub struct Outgoing {
    pub id: i64,
    pub label: String,
    pub message: Message,
    pub queued_at: Time,
    pub tries: u32,
    pub next_try: Time,
    pub error: Option<String>,
}

pub struct Posting {
    pub reference: String,
    pub sent_at: Time,
    pub landed: bool,
    pub post: Option<String>,
    pub text: String,
}
