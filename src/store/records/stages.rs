//! The campaign, its stages, and what each stage gave out.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::inputs::Cut;
use crate::i18n::Language;
use crate::report::draft::DraftNote;
use crate::report::picture::{Chart, Picture};
use crate::rules::Points;
use crate::rules::dice::Key;
use crate::rules::map::Map;
use crate::stage::Phase;
use crate::text::document::Document;
use crate::time::Time;

/// What is fixed when a campaign is founded.
pub struct Charter {
    pub name: String,
    pub keys: Keys,
    pub map: Map,
}

#[derive(Serialize, Deserialize)]
pub struct Keys {
    /// Of the secret rolls. It is published at the end.
    pub dice: Key,
    /// The stages' keys come from it, so that a restored campaign rolls the same dice.
    pub seed: Key,
    /// Reply keys, links and the GM's password come from it.
    pub secret: Key,
}

/// Where the campaign stands, apart from its current stage.
#[derive(Clone, Default)]
pub struct Progress {
    /// From the first start of a campaign that has no players, until the GM opens the first turn.
    pub signing_up: bool,
    pub paused_at: Option<Time>,
    pub resumed_at: Option<Time>,
    pub deadline_moved_at: Option<Time>,
    pub rolled_back_at: Option<Time>,
    pub restored: Option<Restored>,
}

/// A restored campaign, until the GM resumes it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Restored {
    /// The titles of the daemon's posts that this copy had not made. None until the thread has been read.
    pub later_posts: Option<Vec<String>>,
    /// What was sent privately since then could not be taken over from the replaced campaign.
    pub gap_since: Option<Time>,
    /// The last submission in the backup.
    pub last_known: i64,
}

#[derive(Clone)]
pub struct Stage {
    pub id: i64,
    pub turn: u32,
    pub phase: Phase,
    pub opened_at: Time,
    /// The previous deadline for orders. What came before it belongs to an earlier turn.
    pub since: Time,
    pub deadline: Time,
    /// The deadline has passed, and every channel has been read since.
    pub closed: bool,
    pub key: Key,
    /// Until when those who sent nothing have been given more time.
    pub grace_until: Option<Time>,
    /// Orders for the next turn are taken from then on, and stay good if the GM reopens this one.
    pub first_closed: Option<Time>,
    /// The deadline that the players have been reminded of.
    pub reminded_of: Option<Time>,
    /// It is ready for a draft, and has none that is true to its inputs.
    pub draft_is_due: bool,
}

impl Stage {
    /// When it is to close, if that is being waited for.
    pub fn closes_at(&self, progress: &Progress) -> Option<Time> {
        let is_running = !self.closed && !progress.signing_up && progress.paused_at.is_none();
        is_running.then(|| self.grace_until.map_or(self.deadline, |until| until.max(self.deadline)))
    }

    pub fn open(id: i64, turn: u32, phase: Phase, now: Time, since: Time, deadline: Time, key: Key) -> Self {
        Self {
            id,
            turn,
            phase,
            opened_at: now,
            since,
            deadline,
            closed: false,
            key,
            grace_until: None,
            first_closed: None,
            reminded_of: None,
            draft_is_due: false,
        }
    }
}

/// A stage that a restored campaign has yet to play again.
#[derive(Serialize, Deserialize)]
pub struct Past {
    pub stage: (u32, Phase),
    /// As in [`Cut`].
    pub later: Option<(i64, i64)>,
    /// None where it is not known, or has been applied.
    pub timing: Option<PastTiming>,
}

#[derive(Serialize, Deserialize)]
pub struct PastTiming {
    pub deadline: Time,
    pub closed: bool,
    pub first_closed: Time,
    /// The submissions that counted, some of them by grace or by the GM's leave.
    pub counted: Vec<i64>,
}

#[derive(Clone, Copy, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum DraftState {
    Waiting,
    Replaced,
    Rejected,
    Approved,
}

/// Its result and its editions are read separately, since they are large.
pub struct Draft {
    pub id: i64,
    pub code: String,
    pub made_at: Time,
    pub basis: Basis,
    /// The release that resolved it.
    pub version: String,
    pub cut: Cut,
    pub next_key: Key,
    pub note: DraftNote,
}

/// Digests of everything that a draft was made from.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Basis {
    /// The orders, the rulings, the GM's changes and story, and the rules.
    pub inputs: String,
    /// Where the reports will go, and in what language.
    pub contacts: String,
    /// The GM's templates, and the settings that they can use. This and `build` are unknown in a draft of format 1.
    pub wording: Option<String>,
    pub build: Option<String>,
}

/// A stage as one reader is told of it.
#[derive(Clone)]
pub struct Edition {
    pub language: Language,
    pub document: Document,
    /// Its secrets say whose edition this is. One with none is everyone's.
    pub picture: Picture,
    pub ledger: Option<Ledger>,
    /// The view that the document was made from, as JSON.
    pub data: String,
}

/// What a turn's orders did to a treasury.
#[derive(Clone, Serialize, Deserialize)]
pub struct Ledger {
    pub opening: Points,
    pub income: Points,
    pub spent: Points,
    pub closing: Points,
}

/// A published edition, as a list of them shows it.
pub struct Filed {
    pub id: i64,
    pub stage: i64,
    pub chart: Arc<Chart>,
    pub ledger: Option<Ledger>,
}
