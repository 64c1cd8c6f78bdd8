//! What can go wrong while nobody is watching.

use serde::{Deserialize, Serialize};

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
