//! What the store holds. These types, and those inside them, are the stored format: see `docs/architecture.md`.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::i18n::Language;
use crate::orders::blocks::Reading;
use crate::report::notice::DraftNote;
use crate::report::picture::Chart;
use crate::rules::battle::Ruling;
use crate::rules::decree::Decree;
use crate::rules::dice::Key;
use crate::rules::map::Place;
use crate::rules::name::Name;
use crate::rules::state::{Game, PlayerId};
use crate::stage::Phase;
use crate::text::document::Document;
use crate::time::Zone;

pub type Time = DateTime<Utc>;

/// What is fixed when a campaign is founded.
pub struct Charter {
    pub name: String,
    pub key: Key,
    pub seed: Key,
    pub secret: Key,
    pub map: crate::rules::map::Map,
}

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
    pub post: Edition,
    /// Approval moves them to the editions.
    pub reports: Vec<(Name, Edition)>,
    pub game: Game,
    pub next_key: Key,
}

/// A stage as one audience is told of it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Edition {
    pub language: Language,
    pub document: Document,
    pub chart: Chart,
    /// The view that the document was made from.
    pub data: serde_json::Value,
}

/// How much of the log there was.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Cut {
    pub submission: i64,
    pub action: i64,
    /// In a restored campaign: the submissions after the first of these, up to the second, came in later stages.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub later: Option<(i64, i64)>,
}

impl Cut {
    /// The last that came in the stage itself.
    pub fn last_submission(self) -> i64 {
        self.later.map_or(self.submission, |(last, _)| last.min(self.submission))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Channel {
    Thread,
    /// A private message on the forum.
    Message,
    Mail,
    /// The order box of the player's own page.
    Page,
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
    /// The thread's number and the post's id, as in `1/204`, or another channel's own name for the message.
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
    /// These players' orders count until then. A later one only moves that time.
    Grace {
        players: Vec<Name>,
        until: Time,
    },
    /// The army has a new player: its orders up to this submission no longer count, from that stage on.
    Replace {
        player: Name,
        submission: i64,
        from: (u32, Phase),
    },
    /// Changes no stage's result, and is kept for the record.
    Noted,
}

impl Action {
    pub fn shapes_the_result(&self) -> bool {
        matches!(self, Self::Decree { .. } | Self::Rule { .. } | Self::Retreat { .. } | Self::Story { .. })
    }
}

#[derive(Clone)]
pub struct Logged {
    pub id: i64,
    pub at: Time,
    pub action: Action,
    pub summary: String,
    pub reason: String,
}

impl Logged {
    pub fn describe(&self, zone: &Zone) -> String {
        let reason = if self.reason.is_empty() { String::new() } else { format!(" ({})", self.reason) };
        format!("{}  {}{reason}", zone.local(self.at).format("%F %R"), self.summary)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Message {
    /// `minor` marks one that is kept up to date by editing, and may be dropped.
    Post {
        document: Document,
        chart: Option<Chart>,
        minor: bool,
    },
    Letter {
        to: Recipient,
        language: Language,
        document: Document,
        chart: Option<Chart>,
    },
}

/// An address is looked up when the letter is sent, so that a correction reaches what is waiting.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Recipient {
    Gm,
    Player(Name),
    /// Someone known only by an address, or only by a forum account.
    Address {
        name: String,
        email: String,
    },
    Account(String),
}

#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Lane {
    Post,
    Mail,
    Message,
}

pub struct Outgoing {
    pub id: i64,
    pub label: String,
    pub message: Message,
    pub queued_at: Time,
    pub tries: u32,
    pub next_try: Time,
    pub error: Option<String>,
    pub parts_sent: u32,
}

impl Outgoing {
    pub fn describe(&self) -> String {
        let (to, document) = match &self.message {
            Message::Letter { to, document, .. } => (to, document),
            Message::Post { document, .. } => return format!("a post: {}", document.title()),
        };
        let to = match to {
            Recipient::Gm => "you".into(),
            Recipient::Player(name) => name.to_string(),
            Recipient::Address { name, .. } => name.clone(),
            Recipient::Account(id) => format!("account {id}"),
        };
        format!("to {to}: {}", document.title())
    }
}

pub struct Posting {
    pub reference: String,
    pub sent_at: Time,
    pub landed: bool,
    pub post: Option<String>,
    pub text: String,
    pub seen: bool,
}
