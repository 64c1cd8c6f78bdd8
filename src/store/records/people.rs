//! What is known of the people, and of the daemon's own account.

use serde::{Deserialize, Serialize};

use crate::i18n::{Language, Phrase};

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
