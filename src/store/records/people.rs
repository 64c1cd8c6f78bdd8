//! What is known of the people, and of the daemon's own account.

use serde::{Deserialize, Serialize};

use crate::i18n::{Language, Phrase};
use crate::rules::name::Name;
use crate::rules::state::ArmyId;
use crate::time::Time;

/// Someone who takes part beside the players and the GM, with an account, a key and a link of their own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub nick: Name,
    pub seat: Seat,
    pub account: Option<String>,
    pub email: Option<String>,
    /// A deputy's term.
    pub until: Option<Time>,
    /// Goes into their link and key.
    pub salt: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Seat {
    Army(ArmyId),
    Gm,
    Garrisons,
}

impl Seat {
    pub fn army(&self) -> Option<&ArmyId> {
        if let Self::Army(army) = self { Some(army) } else { None }
    }
}

/// What a player tells of their army.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Story {
    pub text: String,
    /// They agree to it, and their hero's name, being in the chronicle.
    pub is_public: bool,
}

impl Story {
    pub const MAX_CHARS: usize = 10_000;
}

/// An address that an account has asked for its reports to go to.
#[derive(Serialize, Deserialize)]
pub struct Claim {
    pub email: String,
    pub language: Language,
    pub confirmed: bool,
}

#[derive(Serialize, Deserialize)]
pub struct RejectedLogin {
    /// Tells one login from another without holding its password.
    pub tag: String,
    pub why: Phrase,
}
