//! The ways by which words come and go.

use serde::{Deserialize, Serialize};

use crate::time::Time;

/// The first three are served by venues, in both directions.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Channel {
    /// Posts, which everyone reads.
    Thread,
    /// Private messages. The venue vouches for the account that each is from.
    Account,
    /// Letters between addresses. Anyone can claim an address, so a letter is somebody's only by the key in it.
    Address,
    /// The order box of a player's own page.
    Page,
    /// Entered by the GM. It counts whenever that is done.
    Gm,
}

#[derive(Default)]
pub struct ChannelState {
    /// Its venue offers it, and it has been read at least once.
    pub in_use: bool,
    /// The daemon cannot write there, so the GM does.
    pub by_hand: bool,
    /// When the last read began that missed nothing.
    pub read_at: Option<Time>,
    /// Where its venue is to read on from.
    pub bookmark: serde_json::Value,
}

#[derive(Default)]
pub struct Thread {
    /// From 1; 0 until a thread has been read.
    pub number: u32,
    /// Its venue's name for it, which is the same for each of its addresses.
    pub identity: String,
}

impl Thread {
    /// A private message's id is unique only on the site that the thread is on.
    pub fn source_of_message(&self, id: &str) -> String {
        format!("message {} {id}", self.identity.split('/').next().unwrap_or_default())
    }
}
