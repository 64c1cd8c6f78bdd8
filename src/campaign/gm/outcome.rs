//! What can come of a command. Answers are worded under `[answer]`, and refusals under `[refused]`.

use serde::Serialize;

use crate::campaign::cycle::receipts;
use crate::campaign::people::applications;
use crate::campaign::recovery::rollback::Rollback;
use crate::files::campaign::Contact;
use crate::i18n::{Language, Phrase, Texts};
use crate::report::receipt::Receipt;
use crate::report::roster::RosterReceipt;
use crate::rules::decree::Objection;
use crate::rules::name::Name;
use crate::stage::Phase;
use crate::store::records::Entry;
use crate::text::document::Document;
use crate::time::Time;

pub enum Outcome {
    Changed(Answer),
    NothingToChange(Answer),
}

#[derive(Serialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Answer {
    Started,
    /// There is no deadline once the campaign is over.
    Approved {
        turn: u32,
        deadline: Option<Time>,
    },
    Rejected {
        turn: u32,
        phase: Phase,
        deadline: Time,
        /// How many corrections went with the draft.
        dropped: usize,
    },
    DeadlineMoved {
        deadline: Time,
        dropped: usize,
    },
    Reading,
    Closing,
    Closed,
    Paused,
    Resumed {
        deadline: Option<Time>,
    },
    WouldRollBack(Box<Rollback>),
    RolledBack {
        turn: u32,
        phase: Phase,
        deadline: Time,
    },
    StorySet,
    StoryRemoved,
    Posted,
    Receipt(Box<Receipt>),
    Entered {
        player: Name,
    },
    LateAccepted,
    Settled {
        entry: Entry,
    },
    RetreatDirected {
        group: Name,
        place: String,
    },
    Corrected {
        entry: Entry,
    },
    /// It takes effect with the coming results.
    Decreed {
        entry: Entry,
    },
    Undone,
    Application(Box<RosterReceipt>),
    Joined {
        name: Name,
        /// Unless it lands at once.
        in_turn: Option<u32>,
    },
    Declined,
    /// Its language is filled in.
    Contact(Contact),
    Replaced(Contact),
    Resent,
    Revoked {
        player: Option<Name>,
    },
    MemberAdded {
        entry: Entry,
    },
    MemberRemoved {
        nick: Name,
    },
    HouseRule {
        entry: Entry,
    },
    Announced,
    AlreadySo,
}

impl Outcome {
    /// It cannot fail, since by now the command has been carried out.
    pub fn word(&self, texts: &Texts, language: Language) -> String {
        self.document(texts, language).map_or_else(|why| texts.word(language, &why), |text| text.plain())
    }

    pub fn document(&self, texts: &Texts, language: Language) -> Result<Document, Phrase> {
        let (Self::Changed(answer) | Self::NothingToChange(answer)) = self;
        match answer {
            Answer::Receipt(_) => texts.render(language, receipts::LAYOUT, answer),
            Answer::Application(_) => texts.render(language, applications::LAYOUT, answer),
            _ => texts.document(language, &Phrase::of("answer", answer)),
        }
    }
}

/// The GM's own mistake, or a command that does not fit the moment. Nothing has been changed.
#[derive(Debug, Serialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Refusal {
    /// A name, a time or a text cannot be read.
    Mistyped {
        problem: Phrase,
    },
    Objection {
        objection: Objection,
    },
    /// The command was meant for an earlier stage.
    MovedOn,
    Over,
    Paused,
    AlreadyPaused,
    NotPaused,
    SigningUp,
    AlreadyStarted,
    NobodyJoined,
    NoDraft,
    DraftWaiting,
    WouldDiscardDraft,
    ReportChanged {
        player: Name,
    },
    AnothersLand {
        place: String,
        player: Name,
    },
    WrongCode {
        code: String,
    },
    AlreadyApproved {
        code: String,
    },
    TimeHasPassed {
        time: Time,
    },
    NotPublished {
        turn: u32,
        phase: Phase,
    },
    NotYetCompared,
    DecideOnUnsent {
        later_posts: Vec<String>,
        waiting: Vec<Phrase>,
    },
    NothingToPaste,
    NoOrders,
    WrongTurn {
        turn: u32,
        wanted: u32,
    },
    NoSuchLateChange {
        number: i64,
    },
    NoSuchBattle {
        typed: String,
        open: Vec<String>,
    },
    NotInBattle {
        player: Name,
        battle: String,
    },
    NoReport {
        player: Name,
    },
    CarriedOver {
        battle: String,
    },
    GroupNotFighting {
        player: Name,
        group: Name,
    },
    NotASum {
        typed: String,
    },
    CannotUndo {
        number: i64,
    },
    UndoFirst {
        number: i64,
        entry: Entry,
    },
    NoRoster,
    NoAnswers,
    NoSuchApplication {
        number: i64,
    },
    UnsoundRoster {
        number: i64,
    },
    NoAddress,
    AccountTaken {
        player: Name,
    },
    NoSuchAccount {
        typed: String,
    },
    NobodyNamed,
    CannotReach {
        nick: Name,
        has_account: bool,
    },
    IsAMember {
        nick: Name,
    },
    TooManyMembers {
        limit: usize,
    },
    NoSuchMember {
        typed: String,
        all: Vec<Name>,
    },
    NoSuchEvent {
        number: usize,
    },
    BadLength {
        limit: usize,
    },
    NothingToResend {
        player: Name,
    },
}

#[derive(Debug)]
pub enum Failure {
    Refused(Refusal),
    /// Not the GM's doing: the database, the disk or a template.
    Internal(anyhow::Error),
}

impl Refusal {
    pub fn phrase(&self) -> Phrase {
        match self {
            Self::Mistyped { problem } => problem.clone(),
            _ => Phrase::of("refused", self),
        }
    }

    pub fn unless(self, holds: bool) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(self) }
    }
}

/// For `map_err`, on the reading of something that the GM typed.
pub fn mistyped(problem: impl Into<Phrase>) -> Refusal {
    Refusal::Mistyped { problem: problem.into() }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        Self::Internal(error)
    }
}

/// For the command line, where both kinds end the same way.
impl From<Failure> for anyhow::Error {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Refused(refusal) => refusal.phrase().into(),
            Failure::Internal(error) => error,
        }
    }
}

/// What each command's handler returns.
pub type Handled = Result<Outcome, Failure>;
