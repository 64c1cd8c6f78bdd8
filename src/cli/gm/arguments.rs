//! What each command takes. A name may begin with a hyphen, as "-=Kain=-" does.

use std::path::PathBuf;

use clap::Subcommand;

use crate::campaign::gm::Unsent;
use crate::cli::arguments::one_of;
use crate::rules::quest::Medal;
use crate::stage::Phase;

#[derive(Subcommand)]
pub enum Args {
    Approve {
        code: String,
    },
    Reject {
        #[arg(long, value_name = "TIME")]
        until: Option<String>,
    },
    Story {
        file: Option<PathBuf>,
    },
    Submit {
        #[arg(allow_hyphen_values = true)]
        player: String,
        file: Option<PathBuf>,
    },
    AcceptLate {
        number: i64,
    },
    Deadline {
        time: String,
        #[arg(long)]
        yes: bool,
    },
    Resolve {
        #[arg(long)]
        unread: bool,
    },
    Pause,
    Resume {
        #[arg(long, value_parser = one_of::<Unsent>("unsent", &["send", "drop"]))]
        unsent: Option<Unsent>,
    },
    Rollback {
        turn: u32,
        #[arg(default_value = "orders", value_parser = one_of::<Phase>("stage", &["orders", "battles"]))]
        phase: Phase,
        #[arg(long)]
        yes: bool,
    },
    Posted,
    Battle {
        battle: String,
        #[command(subcommand)]
        ruling: Option<Ruling>,
    },
    #[command(subcommand)]
    Application(Application),
    Start,
    Award {
        #[arg(allow_hyphen_values = true)]
        player: String,
        #[arg(value_parser = one_of::<Medal>("medal", &["bronze", "silver", "gold"]))]
        level: Medal,
        #[arg(long, value_name = "POINTS")]
        bonus: Option<u32>,
    },
    Contact(Contact),
    Replace(Contact),
    Retire(Player),
    Rename {
        #[command(flatten)]
        of: Player,
        #[arg(allow_hyphen_values = true)]
        name: String,
    },
    Resend(Player),
    Revoke {
        #[arg(allow_hyphen_values = true)]
        player: Option<String>,
    },
    #[command(subcommand)]
    Set(Set),
    Undo {
        number: i64,
    },
    Announce {
        file: Option<PathBuf>,
    },
    House,
    Diplomacy {
        #[arg(value_parser = one_of::<Switch>("switch", &["on", "off"]))]
        switch: Switch,
    },
    #[command(subcommand)]
    Garrison(Garrison),
    #[command(subcommand)]
    Event(Event),
    #[command(subcommand)]
    Member(Member),
    Chronicle {
        #[command(flatten)]
        of: Player,
        #[arg(value_parser = one_of::<Switch>("switch", &["on", "off"]))]
        switch: Switch,
        file: Option<PathBuf>,
    },
}

#[derive(Clone, Copy, PartialEq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Switch {
    On,
    Off,
}

#[derive(Subcommand)]
pub enum Garrison {
    Set { name: String, territory: String, file: Option<PathBuf> },
    Remove { name: String },
}

#[derive(Subcommand)]
pub enum Event {
    Add { file: Option<PathBuf> },
    Remove { number: usize },
    Deck,
    NoDeck,
}

#[derive(Subcommand)]
pub enum Member {
    List,
    Add {
        #[arg(allow_hyphen_values = true)]
        nick: String,
        #[command(flatten)]
        part: Part,
        #[arg(long)]
        account: Option<String>,
        #[arg(long)]
        email: Option<String>,
        #[arg(long, value_name = "TIME")]
        until: Option<String>,
    },
    Remove {
        #[arg(allow_hyphen_values = true)]
        nick: String,
    },
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
pub struct Part {
    #[arg(long, value_name = "PLAYER", allow_hyphen_values = true)]
    pub army: Option<String>,
    #[arg(long)]
    pub gm: bool,
    #[arg(long)]
    pub garrisons: bool,
}

#[derive(clap::Args)]
#[group(skip)]
pub struct Player {
    #[arg(allow_hyphen_values = true)]
    pub player: String,
}

#[derive(clap::Args)]
#[group(skip)]
pub struct Group {
    #[arg(allow_hyphen_values = true)]
    pub player: String,
    #[arg(allow_hyphen_values = true)]
    pub group: String,
}

#[derive(clap::Args)]
#[group(skip)]
pub struct Contact {
    #[arg(allow_hyphen_values = true)]
    pub player: String,
    #[arg(long)]
    pub email: Option<String>,
    #[arg(long)]
    pub account: Option<String>,
    #[arg(long)]
    pub language: Option<String>,
    #[arg(long, allow_hyphen_values = true)]
    pub nick: Option<String>,
}

#[derive(Subcommand)]
pub enum Ruling {
    Result {
        file: Option<PathBuf>,
    },
    Uphold {
        #[arg(allow_hyphen_values = true)]
        player: String,
        code: Option<String>,
    },
    Forfeit {
        #[arg(allow_hyphen_values = true)]
        winner: String,
    },
    Void,
    Carry,
}

#[derive(Subcommand)]
pub enum Application {
    List,
    Show {
        number: i64,
    },
    Add {
        #[arg(allow_hyphen_values = true)]
        name: String,
        file: Option<PathBuf>,
        #[arg(long)]
        account: Option<String>,
        #[arg(long)]
        email: Option<String>,
    },
    Accept {
        number: i64,
        #[arg(long, value_name = "TERRITORY")]
        citadel: String,
        #[arg(long)]
        yes: bool,
        #[arg(long)]
        email: Option<String>,
        #[arg(long, value_name = "FILE")]
        quest: Option<PathBuf>,
        #[arg(long, allow_hyphen_values = true)]
        name: Option<String>,
    },
    Decline {
        number: i64,
    },
}

#[derive(Subcommand)]
pub enum Set {
    Treasury {
        #[command(flatten)]
        of: Player,
        #[arg(allow_hyphen_values = true)]
        points: String,
    },
    Owner {
        territory: String,
        #[arg(allow_hyphen_values = true)]
        player: Option<String>,
    },
    Building {
        territory: String,
        building: String,
        #[arg(long)]
        remove: bool,
    },
    Unit {
        #[command(flatten)]
        of: Group,
        description: String,
        #[arg(long, value_name = "KIND")]
        new_group: Option<String>,
    },
    NoUnit {
        #[command(flatten)]
        of: Player,
        #[arg(allow_hyphen_values = true)]
        unit: String,
    },
    Group {
        #[command(flatten)]
        which: Group,
        territory: String,
    },
    NoGroup(Group),
    Retreat {
        #[command(flatten)]
        of: Group,
        territory: String,
    },
    Citadel {
        #[command(flatten)]
        of: Player,
        territory: String,
    },
    Quest {
        #[command(flatten)]
        of: Player,
        file: PathBuf,
    },
}
