//! The daemon's shorter messages and its receipts. They are worded in `templates/*/notices.toml` and the layouts.

use crate::time::Time;
use serde::{Deserialize, Serialize};

use super::lines::{LineView, OrdersView};
use crate::i18n::{Phrase, phrase};
use crate::rules::battle::Battle;
use crate::rules::battle::report::{Harm, Report, ReportFault};
use crate::rules::dice::Throw;
use crate::rules::name::Name;
use crate::rules::quest::Medal;
use crate::rules::state::Game;
use crate::rules::unit::Description;
use crate::stage::Phase;

#[derive(Serialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Notice {
    WrongTurn { turn: u32, expected: u32 },
    Late { turn: u32, deadline: Time },
    Kept { turn: u32 },
    CannotCheck { turn: u32 },
    NotRead { warning: crate::orders::blocks::Warning, turn: u32 },
    NoSuchBattle { typed: String, battles: Vec<String> },
    AlreadyPlaying,
    DeadlineMoved { turn: u32, phase: Phase, deadline: Time, reopened: bool },
    OrdersReminder { turn: u32, deadline: Time },
    BattleReminder { number: String, place: String, deadline: Time, confirm: Option<String> },
    Accepted { name: Name, citadel: String },
    SignUp { points: crate::rules::Points, codices: Vec<String>, has_account: bool, sends_letters: bool },
    Declined { reason: String },
    Withdrawn,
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

/// What can go wrong while nobody is watching.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Topic {
    Reading,
    Login,
    Posting,
    Held,
    Mail,
    Address,
    GmAddress,
    Daemon,
    Wall,
    Messages,
    FullInbox,
    Mailbox,
    Backup,
    Certificate,
}

impl Topic {
    /// The GM cannot be told of it at their address.
    pub fn stops_letters(self) -> bool {
        matches!(self, Self::Mail | Self::GmAddress)
    }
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

/// What stands above each part of a draft.
pub fn draft_heading(reader: Option<&Name>) -> Phrase {
    reader.map_or_else(|| phrase!("footer.draft_post"), |player| phrase!("footer.draft_mail", player))
}

/// What the GM should look at before approving.
#[derive(Clone, Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Caution {
    Cornered {
        player: Name,
        group: Name,
    },
    Unsettled {
        number: String,
        place: String,
        attacker: Name,
        defender: Name,
        dossier: DossierView,
    },
    LateChange {
        player: Name,
        submission: i64,
        lines: Vec<String>,
    },
    FirstSeenLate {
        player: Name,
    },
    Missed {
        player: Name,
        turns: u32,
    },
    Refused {
        player: Name,
        lines: usize,
        #[serde(default)]
        texts: Vec<String>,
    },
    Unread {
        player: Name,
        line: String,
    },
    QuestMet {
        player: Name,
        medal: Medal,
        text: String,
    },
    Objection {
        objection: serde_json::Value,
    },
    Unreachable {
        player: Name,
    },
    Rerun {
        earlier: u32,
    },
}

#[derive(Serialize)]
pub struct Receipt {
    pub player: Name,
    pub turn: u32,
    /// None once it has passed.
    pub deadline: Option<Time>,
    pub dry_run: bool,
    /// A post that held orders was deleted, or no longer holds any.
    pub withdrawn: bool,
    /// The message that this answers has been replaced by a later one.
    pub superseded: bool,
    pub by_gm: bool,
    /// Which of the army's players changed them, if it has several.
    pub by: Option<String>,
    /// It is sent because the GM changed the game under these orders.
    pub amended: bool,
    pub dropped: Vec<String>,
    /// Hidden groups that a public line gives away.
    pub exposed: Vec<Name>,
    pub orders: OrdersView,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BattleState {
    Open,
    Reported,
    Disputed,
    Agreed,
    Ruled,
}

/// Where a battle's reporting stands.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DossierView {
    pub state: BattleState,
    pub versions: Vec<ReportView>,
    pub disputes: Vec<(Name, String)>,
    pub logs: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReportView {
    pub author: Name,
    pub code: String,
    winner: Option<Name>,
    units: Vec<UnitLine>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct UnitLine {
    player: Name,
    unit: Name,
    harm: Harm,
}

impl ReportView {
    pub fn of(game: &Game, battle: &Battle, report: &Report, author: Name, code: String) -> Self {
        let name = |role| game[battle.side(role).player].name.clone();
        let units = report.units.iter().map(|line| UnitLine {
            player: name(line.role),
            unit: line.unit.clone(),
            harm: line.harm.clone(),
        });
        Self { author, code, winner: report.winner.map(name), units: units.collect() }
    }
}

#[derive(Serialize)]
pub struct BattleReceipt {
    pub number: String,
    pub place: String,
    pub deadline: Option<Time>,
    /// Who wrote what this answers, unless it was the reader.
    pub author: Option<Name>,
    pub for_gm: bool,
    pub mistakes: Vec<LineView>,
    pub faults: Vec<ReportFault>,
    /// A confirmation named a version that does not stand.
    pub stale_code: Option<String>,
    /// The code that the reader may confirm.
    pub confirm: Option<String>,
    pub dossier: DossierView,
}

impl BattleReceipt {
    /// The GM's copy, which answers no player's message.
    pub fn of(world: crate::rules::World, battle: &Battle, dossier: DossierView) -> Self {
        let number = battle.number.clone();
        let place = world.map.name(battle.place);
        Self {
            number,
            place,
            deadline: None,
            author: None,
            for_gm: true,
            mistakes: Vec::new(),
            faults: Vec::new(),
            stale_code: None,
            confirm: None,
            dossier,
        }
    }
}

/// The public sign that orders were seen. It knows only what was posted in the thread.
#[derive(PartialEq, Serialize)]
pub struct Acknowledgement {
    pub turn: u32,
    pub seen: Vec<Name>,
    pub unread: Vec<Name>,
}

/// The GM's covering note to a draft.
#[derive(Clone, Serialize, Deserialize)]
pub struct DraftNote {
    pub turn: u32,
    pub phase: Phase,
    pub code: String,
    pub cautions: Vec<Caution>,
    /// Descriptions that their players had not used before.
    pub novelties: Vec<(Name, Description)>,
    pub secret_dice: Vec<Throw>,
}

impl DraftNote {
    /// Those who sent no orders, and for how many turns in a row.
    pub fn absentees(&self) -> impl Iterator<Item = (&Name, u32)> {
        self.cautions
            .iter()
            .filter_map(|one| if let Caution::Missed { player, turns } = one { Some((player, *turns)) } else { None })
    }
}
