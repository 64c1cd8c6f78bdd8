//! The daemon's shorter messages. They are worded in `templates/*/notices.toml`.

use serde::Serialize;

use super::trouble::Topic;
use crate::rules::name::Name;
use crate::stage::Phase;
use crate::time::Time;

#[derive(Serialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Notice {
    WrongTurn { turn: u32, expected: u32 },
    Late { turn: u32, deadline: Time },
    Kept { turn: u32 },
    CannotCheck { turn: u32 },
    NotRead { warning: crate::orders::blocks::Warning, turn: u32, has_orders: bool, battles: Vec<OwnBattle> },
    NoSuchBattle { typed: String, battles: Vec<String> },
    AlreadyPlaying,
    DeadlineMoved { turn: u32, phase: Phase, deadline: Time, reopened: bool },
    OrdersReminder { turn: u32, deadline: Time },
    BattleReminder { number: String, place: String, deadline: Time, confirm: Option<String> },
    Accepted { name: Name, citadel: String },
    SignUp { points: crate::rules::Points, codices: Vec<String>, has_account: bool, sends_letters: bool },
    Declined { nick: String, reason: String },
    Withdrawn { nick: String },
    TooMany { limit: u32 },
    PostNotRead { cause: String },
    NoKey,
    NoLetters,
    NotAPlayer,
    Stranger { name: String, account: String },
    NewSecrets { leaked: bool },
    ConfirmAddress { name: String, code: String },
    CodeByMail { code: String },
    FileRefused { fault: crate::orders::lists::file::FileFault },
    ConfirmationSent { email: String },
    TooManyCodes { limit: usize },
    AddressConfirmed { email: String },
    Grace { turn: u32, until: Time, left: usize },
    Paused { reason: String },
    Resumed { turn: u32, phase: Phase, deadline: Option<Time> },
    RolledBack { turn: u32, phase: Phase, deadline: Time, key_hash: String, voided_turn: Option<u32>, reason: String },
    Moved { turn: u32, phase: Phase, deadline: Option<Time>, thread: String, last_read: Option<Time> },
    SendAgain { since: Time },
    Announcement { lines: Vec<String> },
    NewMember { nick: Name, army: Option<Name>, is_gm: bool, until: Option<Time> },

    LateChange { player: Name, turn: u32, submission: i64, lines: Vec<String> },
    ApprovalRefused { typed: String, waiting: Option<(u32, String)> },
    Trouble { topic: Topic, detail: String },
    TroubleOver { topic: Topic },
    Overslept { deadline: Time, since: Time },
    TestMail,
    Words { name: String, lines: Vec<String> },
    Skipped { channel: String, post: Option<String>, name: String, cause: String, lines: Vec<String> },
    UnreadLetter { since: Time },
    Bounced { player: Name, email: String },
    PostByHand { title: String, parts: Vec<Vec<String>> },
    DraftWaiting { turn: u32, code: String, automatic: Option<Time> },
    Absent { player: Name, turns: u32 },
    Restored { turn: u32, later_posts: Vec<String> },
}

/// How a player can answer a letter.
#[derive(Serialize)]
pub struct Footer<'a> {
    #[serde(rename = "by_mail")]
    pub is_by_address: bool,
    /// The daemon's own, if it takes private messages.
    pub account: Option<&'a str>,
    pub link: Option<String>,
    pub key: Option<&'a str>,
}

#[derive(Serialize)]
pub struct OwnBattle {
    pub number: String,
    /// The code of the other side's report, if that awaits an answer.
    pub confirm: Option<String>,
}
