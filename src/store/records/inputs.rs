//! The log of inputs: what players have sent, and what the GM has done.

use serde::{Deserialize, Serialize};

use super::channel::Channel;
use super::entry::{Entry, Reason};
use crate::i18n::{Phrase, phrase};
use crate::orders::blocks::{Block, Header, Reading};
use crate::rules::battle::Ruling;
use crate::rules::decree::Decree;
use crate::rules::map::Place;
use crate::rules::name::Name;
use crate::rules::state::{ArmyId, PlayerId};
use crate::stage::Phase;
use crate::time::Time;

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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sender {
    pub player: Option<ArmyId>,
    pub gm: bool,
    pub account: Option<String>,
    /// As its venue shows it.
    pub name: String,
    /// One of the members, and not the army's first player or the first GM.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_member: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub plays_garrisons: bool,
}

impl Sender {
    /// Known by something other than an account.
    pub fn player(army: &ArmyId, name: &Name) -> Self {
        Self { player: Some(army.clone()), name: name.to_string(), ..Self::default() }
    }

    /// Someone who is to be told of whatever they send that cannot be read.
    pub fn is_playing(&self) -> bool {
        self.player.is_some() || (self.plays_garrisons && !self.gm)
    }

    pub fn is_stranger(&self) -> bool {
        self.player.is_none() && !self.gm && !self.plays_garrisons
    }

    /// The same for one person in every channel. Budgets are kept under it.
    pub fn key(&self) -> String {
        match &self.player {
            Some(army) => format!("player {}", army.key()),
            None if self.gm => "gm".into(),
            None if self.plays_garrisons => "garrisons".into(),
            None => format!("stranger {}", self.account.as_deref().unwrap_or_default()),
        }
    }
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

impl Submission {
    pub fn orders_for(&self, turn: u32) -> impl Iterator<Item = &Block> {
        let is_for_turn =
            move |block: &&Block| matches!(block.header, Header::Orders { turn: named, .. } if named == turn);
        self.reading.blocks.iter().filter(is_for_turn)
    }

    pub fn has_orders_for(&self, turn: u32) -> bool {
        self.orders_for(turn).next().is_some()
    }

    pub fn lines_for(&self, turn: u32) -> Vec<String> {
        self.orders_for(turn).flat_map(|block| block.lines.clone()).collect()
    }

    pub fn is_private(&self) -> bool {
        self.channel != Channel::Thread
    }
}

/// One sender's letters in a row that brought nothing new.
#[derive(Default, Serialize, Deserialize)]
pub struct IdleRun {
    pub stage: i64,
    /// Of the last letter that had any blocks.
    pub last: Reading,
    pub idle: u32,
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
        players: Vec<ArmyId>,
        until: Time,
    },
    /// The army has a new player: its orders up to this submission no longer count, from that stage on.
    Replace {
        player: ArmyId,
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
    pub entry: Entry,
    pub reason: Reason,
    /// The nick of the one who did it.
    pub second_gm: Option<String>,
}

impl Logged {
    /// Its time, what was done, and why.
    pub fn line(&self) -> Phrase {
        phrase!("cli.log_line", at = self.at, entry = self.entry, reason = self.reason, by = self.second_gm)
    }
}
