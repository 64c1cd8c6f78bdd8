//! The GM's commands that change a campaign. The command line and the console both parse into [`Power`].

pub mod application;
pub mod battle;
pub mod player;
mod set;
mod stage;
mod submit;

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{FromArgMatches, Subcommand};

use crate::campaign::{Desk, Unsent};
use crate::files::source::Source;

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Power {
    /// Publish the draft
    Approve {
        /// The draft's code, from its mail or from `turnwarden draft`
        code: String,
    },
    /// Throw the draft away and reopen the stage
    Reject {
        /// The new deadline, such as +24h or "2027-03-26 20:00"; by default the schedule's next
        #[arg(long, value_name = "TIME")]
        until: Option<String>,
    },
    /// Put your own story at the top of the coming results post
    Story {
        /// The text; without a file it is read from standard input
        file: Option<PathBuf>,
    },
    /// Enter a player's block as a private one
    Submit(submit::Args),
    /// Let a change that came after the deadline count
    AcceptLate {
        /// The change's number, from the draft or from `turnwarden status`
        number: i64,
    },
    /// Move the current deadline
    Deadline {
        /// now, a span from the present deadline such as +24h or +2d, or a time such as "2027-03-26 20:00"
        time: String,
    },
    /// Close the stage now, and make its draft
    Resolve {
        /// Do not wait for a last read of the thread, the messages and the mailbox
        #[arg(long)]
        unread: bool,
    },
    /// Stop the clock
    Pause,
    /// Go on after a pause or a restore
    Resume {
        /// After a restore: what to do with the posts and mails that are waiting
        #[arg(long)]
        unsent: Option<Unsent>,
    },
    /// Go back to a stage whose results have been published
    Rollback(stage::RollbackArgs),
    /// Say that you have pasted the waiting post into the thread
    Posted,
    /// Show a battle, or settle it yourself
    Battle(battle::Args),
    /// See, add, accept and decline applications to join
    #[command(subcommand)]
    Application(application::Command),
    /// End the sign-up and open the first turn
    Start,
    /// Award a level of a quest; gold wins the campaign
    Award(player::AwardArgs),
    /// Show or change how a player is known and reached
    Contact(player::ContactArgs),
    /// Hand an army to a new player
    Replace(player::ContactArgs),
    /// Take a player's army off the map
    Retire { player: String },
    /// Send a player their last report again
    Resend { player: String },
    /// Replace a player's link and mail key; with no player, your own key and console password
    Revoke { player: Option<String> },
    /// Correct the game: a treasury, an owner, a building, a unit and more
    #[command(subcommand)]
    Set(set::Command),
    /// Take back a change made in the current stage
    Undo {
        /// The change's number, from `turnwarden log`
        number: i64,
    },
}

/// What comes with a command.
pub struct Given<'a> {
    pub reason: &'a str,
    /// The contents of [`Power::file`], or the console's text box. A power never opens a file itself.
    pub text: Source,
}

impl Power {
    /// From a command's words, without the program's name.
    pub fn parse(words: impl IntoIterator<Item = impl Into<std::ffi::OsString> + Clone>) -> Result<Self> {
        let command = Self::augment_subcommands(clap::Command::new("turnwarden").no_binary_name(true));
        Ok(Self::from_arg_matches(&command.try_get_matches_from(words)?)?)
    }

    /// The file that it reads, if it reads one. `-` is standard input.
    pub fn file(&self) -> Option<&Path> {
        use application::Command::{Accept, Add};
        match self {
            Self::Story { file }
            | Self::Submit(submit::Args { file, .. })
            | Self::Application(Add { file, .. })
            | Self::Battle(battle::Args { ruling: Some(battle::Decision::Result { file }), .. }) => {
                Some(file.as_deref().unwrap_or(Path::new("-")))
            }
            Self::Application(Accept { quest, .. }) => quest.as_deref(),
            Self::Set(set::Command::Quest { file, .. }) => Some(file),
            _ => None,
        }
    }

    /// Returns what to tell the GM.
    pub fn apply(&self, desk: &mut Desk, given: &Given) -> Result<String> {
        let (reason, said) = (given.reason, |words: &str| words.to_owned());
        match self {
            Self::Approve { code } => stage::approve(desk, code, reason),
            Self::Reject { until } => stage::reject(desk, until.as_deref(), reason),
            Self::Story { .. } => desk
                .tell_story(given.text.text.clone(), reason)
                .map(|()| said("The story will open the coming results post.")),
            Self::Submit(args) => submit::apply(desk, args, given),
            Self::AcceptLate { number } => desk.accept_late(*number, reason).map(|()| said("The change now counts.")),
            Self::Deadline { time } => stage::move_deadline(desk, time, reason),
            Self::Resolve { unread } => stage::resolve(desk, *unread, reason),
            Self::Pause => desk.pause(reason).map(|()| said("Paused. No deadline runs until you resume.")),
            Self::Resume { unsent } => stage::resume(desk, *unsent, reason),
            Self::Rollback(args) => stage::roll_back(desk, args, reason),
            Self::Posted => desk.confirm_pasted(reason).map(|()| said("Noted as posted.")),
            Self::Battle(args) => battle::apply(desk, args, given),
            Self::Application(command) => application::apply(desk, command, given),
            Self::Start => desk.open_first_turn(reason).map(|()| said("The first turn is open.")),
            Self::Award(args) => player::award(desk, args, reason),
            Self::Contact(args) => player::contact(desk, args, reason),
            Self::Replace(args) => player::replace(desk, args, reason),
            Self::Retire { player } => player::retire(desk, player, reason),
            Self::Resend { player } => player::resend(desk, player, reason),
            Self::Revoke { player } => player::revoke(desk, player.as_deref(), reason),
            Self::Set(command) => set::apply(desk, command, given),
            Self::Undo { number } => desk.undo(*number, reason).map(|()| said("Undone.")),
        }
    }
}
