//! How much one sender may have read and stored, and all strangers together.

use anyhow::Result;

use crate::campaign::snapshot::Transaction;
use crate::orders::blocks::Reading;
use crate::orders::body::Body;
use crate::store::records::Sender;
use crate::time::Span;

struct Budget {
    an_hour: u32,
    /// Of the blocks in one message.
    at_once: usize,
    a_day: usize,
}

const PLAYER: Budget = Budget { an_hour: 60, at_once: 256 << 10, a_day: 2 << 20 };
const STRANGER: Budget = Budget { an_hour: 20, at_once: 64 << 10, a_day: 256 << 10 };
const ALL_STRANGERS_AN_HOUR: u32 = 100;
const ALL_STRANGERS_A_DAY: usize = 2 << 20;
/// A player's orders of this size are taken even when the day's budget is spent.
const ORDINARY_BYTES: usize = 8 << 10;
/// What is kept of a text that is not kept whole.
const EXCERPT_BYTES: usize = 1000;
const NOTICES_OF_STRANGERS_A_DAY: usize = 20;
const POSTS_TO_APPLICANTS_A_DAY: usize = 30;
const TICKETS_A_DAY: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Excess {
    TooMany { limit: u32 },
    TooLong,
}

fn of(sender: &Sender) -> Budget {
    if sender.is_stranger() { STRANGER } else { PLAYER }
}

pub fn is_too_long(sender: &Sender, reading: &Reading) -> bool {
    reading.bytes() > of(sender).at_once
}

/// Charges the sender for one submission, unless it is over a limit.
pub fn admit(tx: &Transaction, sender: &Sender, reading: &Reading) -> Result<Result<(), Excess>> {
    let since = tx.stage.opened_at.max(tx.now - Span::from_hours(1));
    let limit = of(sender).an_hour;
    if !sender.gm && tx.store.count_submissions(sender, since)? >= limit {
        return Ok(Err(Excess::TooMany { limit }));
    }
    if sender.is_stranger() && tx.store.count_strangers_submissions(since)? >= ALL_STRANGERS_AN_HOUR {
        return Ok(Err(Excess::TooMany { limit: ALL_STRANGERS_AN_HOUR }));
    }
    let is_free = !sender.is_stranger() && reading.bytes() <= ORDINARY_BYTES;
    let fits = is_free || (!is_too_long(sender, reading) && spend_bytes(tx, sender, reading.bytes())?);
    Ok(if fits { Ok(()) } else { Err(Excess::TooLong) })
}

fn spend_bytes(tx: &Transaction, sender: &Sender, bytes: usize) -> Result<bool> {
    let key = sender.key();
    let mut purses = vec![(key.as_str(), of(sender).a_day)];
    purses.extend(sender.is_stranger().then_some(("all strangers", ALL_STRANGERS_A_DAY)));
    tx.store.spend(&purses, bytes, tx.now)
}

/// What is stored of a post or a message. It has a budget of its own, so that stories cannot crowd out orders.
pub fn text_to_keep(tx: &Transaction, sender: Option<&Sender>, body: &Body) -> Result<Body> {
    let is_whole = match sender.filter(|sender| !sender.is_stranger()) {
        Some(sender) if (EXCERPT_BYTES..=PLAYER.at_once).contains(&body.bytes()) => {
            tx.store.spend(&[(&format!("texts of {}", sender.key()), PLAYER.a_day)], body.bytes(), tx.now)?
        }
        _ => false,
    };
    Ok(if is_whole { body.clone() } else { body.excerpt(EXCERPT_BYTES) })
}

pub fn is_kept_as(body: &Body, kept: &Body) -> bool {
    body == kept || body.excerpt(EXCERPT_BYTES) == *kept
}

pub fn may_tell_gm_of_a_stranger(tx: &Transaction) -> Result<bool> {
    tx.store.spend(&[("notices of strangers", NOTICES_OF_STRANGERS_A_DAY)], 1, tx.now)
}

pub fn may_post_to_an_applicant(tx: &Transaction) -> Result<bool> {
    tx.store.spend(&[("posts to applicants", POSTS_TO_APPLICANTS_A_DAY)], 1, tx.now)
}

pub fn may_issue_a_ticket(tx: &Transaction) -> Result<bool> {
    tx.store.spend(&[("tickets", TICKETS_A_DAY)], 1, tx.now)
}
