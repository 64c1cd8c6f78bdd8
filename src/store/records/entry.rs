//! The lines of the GM's log. They are worded under `[log]` and `[reason]`.

use serde::{Deserialize, Serialize};

use super::channel::Channel;
use crate::rules::name::Name;
use crate::rules::quest::Medal;
use crate::rules::ruleset::Bilingual;
use crate::stage::Phase;
use crate::time::Time;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Entry {
    FirstTurnOpened,
    Approved { code: String },
    Rejected { code: String },
    DeadlineMoved { deadline: Time },
    StageClosed,
    NotWaited,
    Grace { players: Vec<Name> },
    GraceOver,
    Paused,
    Resumed,
    RolledBack { turn: u32, phase: Phase },
    Restored,
    RulesChanged { turn: u32 },
    StorySet,
    PostedByHand,
    Undone { number: i64, entry: Box<Entry> },

    BlockEntered { player: Name },
    LateAccepted { name: String },
    RosterEntered { name: Name },
    ApplicationAccepted { number: i64 },
    ApplicationDeclined { number: i64 },
    Joined { name: Name, citadel: String },
    ContactChanged { player: Name },
    Replaced { player: Name },
    Resent { player: Name },
    // With no player, the GM's own.
    SecretsReplaced { player: Option<Name> },
    Awarded { player: Name, medal: Medal },
    Retired { player: Name },

    ResultEntered { battle: String },
    Upheld { battle: String, player: Name },
    Forfeited { battle: String, player: Name },
    Voided { battle: String },
    Carried { battle: String },
    Retreat { group: Name, place: String },

    Treasury { player: Name, points: String },
    Owner { place: String, player: Option<Name> },
    Building { place: String, building: Bilingual, stands: bool },
    Unit { player: Name, group: Name, description: String, plain: Option<Box<Bilingual>> },
    UnitRemoved { player: Name, unit: Name },
    GroupMoved { player: Name, group: Name, place: String },
    GroupRemoved { player: Name, group: Name },
    Citadel { player: Name, place: String },
    Quest { player: Name },
    Renamed { player: Name, name: Name },

    Diplomacy { on: bool },
    Garrison { name: Name, place: String },
    GarrisonRemoved { name: Name },
    // With the text and the turn of the first.
    EventsAdded { count: usize, text: Bilingual, turn: Option<u32> },
    EventsRemoved { count: usize, text: Bilingual },
    Announced,
    // With no army and not as a GM, they play the garrisons.
    MemberAdded { nick: Name, army: Option<Name>, is_gm: bool, until: Option<Time> },
    MemberRemoved { nick: Name },
    Chronicled { player: Name, is_public: bool },

    // A sentence of format 1 that fits none of the above.
    Verbatim { text: String },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Reason {
    /// The GM's own words, if any.
    Given {
        text: String,
    },
    Sent {
        channel: Channel,
    },
    TimeOut,
    EveryoneReady,
    AsBefore,
    Leaked,
    Demo,
    TermOver,
}

impl Reason {
    pub const NONE: Self = Self::Given { text: String::new() };

    /// What the GM wrote, for a notice that passes it on.
    pub fn given(&self) -> String {
        if let Self::Given { text } = self { text.clone() } else { String::new() }
    }
}
