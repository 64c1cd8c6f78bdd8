//! All that a GM can do to a campaign. Names, places and times are as the GM typed them.

use crate::files::source::Source;
use crate::rules::quest::Medal;
use crate::stage::Phase;

#[derive(Debug)]
pub enum GmCommand {
    Start,
    Approve {
        code: String,
    },
    /// With no time, the stage is open until the schedule's next deadline.
    Reject {
        until: Option<String>,
    },
    MoveDeadline {
        time: String,
        /// Even if that discards a draft.
        confirmed: bool,
    },
    /// With `unread`, the stage closes on what has been read so far.
    Resolve {
        unread: bool,
    },
    /// Without waiting for the next poll.
    ReadNow,
    Pause,
    Resume {
        unsent: Option<Unsent>,
    },
    /// Unless it is confirmed, the answer is only what it would undo.
    RollBack {
        turn: u32,
        phase: Phase,
        confirmed: bool,
    },
    Story {
        text: String,
    },
    /// The GM has pasted the waiting post into the thread.
    Posted,

    Submit {
        player: String,
        text: String,
        /// The player's private orders stay, and these join them.
        adds: bool,
    },
    AcceptLate {
        number: i64,
    },
    Settle {
        battle: String,
        how: Settlement,
    },
    /// Where a group goes if it has to retreat in this aftermath.
    DirectRetreat {
        player: String,
        group: String,
        territory: String,
    },
    Correct(Correction),
    Undo {
        number: i64,
    },

    AddApplication {
        name: String,
        account: Option<String>,
        email: Option<String>,
        roster: String,
    },
    AnswerApplication {
        number: i64,
        text: String,
    },
    AcceptApplication {
        number: i64,
        terms: Terms,
    },
    DeclineApplication {
        number: i64,
    },
    ChangeContact(ContactChange),
    ReplacePlayer(ContactChange),
    Award {
        player: String,
        medal: Medal,
        bonus: Option<u32>,
    },
    Retire {
        player: String,
    },
    Rename {
        player: String,
        name: String,
    },
    Resend {
        player: String,
    },
    /// With no player, the GM's own key and password.
    Revoke {
        player: Option<String>,
    },
    AddMember(NewMember),
    RemoveMember {
        nick: String,
    },
    /// For a player who has told the GM. With no `story`, the one that is kept stays.
    Chronicle {
        player: String,
        is_public: bool,
        story: Option<String>,
    },

    House(HouseRule),
    Announce {
        text: String,
    },
}

#[derive(Debug)]
pub enum HouseRule {
    Diplomacy {
        on: bool,
    },
    /// Adds one, or replaces the one of that name. Each line is a unit.
    Garrison {
        name: String,
        territory: String,
        units: String,
    },
    RemoveGarrison {
        name: String,
    },
    Events(Source),
    BuiltInDeck,
    RemoveEvent {
        number: usize,
    },
    EmptyDeck,
}

#[derive(Debug)]
pub struct NewMember {
    pub nick: String,
    pub part: Part,
    /// With none, that of the thread's poster of this nick.
    pub account: Option<String>,
    pub email: Option<String>,
    pub until: Option<String>,
}

#[derive(Debug)]
pub enum Part {
    Army(String),
    Gm,
    Garrisons,
}

/// What becomes of the messages that a restored campaign has waiting.
#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Unsent {
    Send,
    Drop,
}

#[derive(Debug)]
pub enum Settlement {
    Result {
        report: String,
    },
    /// With a `code`, only if the report is still that one.
    Uphold {
        player: String,
        code: Option<String>,
    },
    Forfeit {
        winner: String,
    },
    Void,
    Carry,
}

#[derive(Debug)]
pub enum Correction {
    /// A sum, or with a sign a change.
    Treasury {
        player: String,
        points: String,
    },
    Owner {
        territory: String,
        player: Option<String>,
    },
    Building {
        territory: String,
        building: String,
        remove: bool,
    },
    /// A unit that is there already keeps what the description leaves out. `new_group` is the kind of group to make.
    Unit {
        player: String,
        group: String,
        description: String,
        new_group: Option<String>,
    },
    RemoveUnit {
        player: String,
        unit: String,
    },
    MoveGroup {
        player: String,
        group: String,
        territory: String,
    },
    RemoveGroup {
        player: String,
        group: String,
    },
    Citadel {
        player: String,
        territory: String,
    },
    Quest {
        player: String,
        quest: Source,
    },
}

/// What the GM gives a new player.
#[derive(Debug, Default)]
pub struct Terms {
    pub citadel: String,
    pub name: Option<String>,
    pub email: Option<String>,
    pub quest: Source,
    /// Even if the citadel is on another army's land.
    pub confirmed: bool,
}

/// What is left out stays as it is.
#[derive(Debug)]
pub struct ContactChange {
    pub player: String,
    pub account: Option<String>,
    /// "none" removes it.
    pub email: Option<String>,
    pub language: Option<String>,
    pub nick: Option<String>,
}
