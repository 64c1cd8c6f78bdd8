//! Takes in what a venue has fetched.

use anyhow::Result;

use super::{letters, messages, thread};
use crate::campaign::snapshot::Transaction;
use crate::campaign::venue::{Arrivals, Extent};
use crate::orders::blocks::{self, Reading};
use crate::orders::body::Body;
use crate::rules::ruleset::Revision;
use crate::store::records::Channel;
use crate::time::Time;

/// Arrivals whose blocks have been found. That is done before the transaction, so that it keeps nobody waiting.
pub struct Parsed {
    arrivals: Arrivals,
    /// One for each post, message or letter, in their order.
    readings: Vec<Reading>,
    /// When the read began.
    began: Time,
}

fn read_all(arrivals: &Arrivals, revision: Revision) -> Vec<Reading> {
    let bodies: Vec<&Body> = match arrivals {
        Arrivals::Thread(read) => read.posts.iter().map(|post| &post.body).collect(),
        Arrivals::Messages { fresh, .. } => fresh.iter().map(|message| &message.body).collect(),
        Arrivals::Letters { fresh, .. } => fresh.iter().map(|letter| &letter.body).collect(),
        Arrivals::NotOffered(_) => Vec::new(),
    };
    bodies.into_iter().map(|body| blocks::read_under(revision, body)).collect()
}

pub fn parse(arrivals: Arrivals, began: Time) -> Parsed {
    Parsed { readings: read_all(&arrivals, Revision::LATEST), arrivals, began }
}

pub fn take(tx: &mut Transaction, Parsed { arrivals, mut readings, began }: Parsed) -> Result<()> {
    // In the turn of an upgrade, a post that gave no orders must not begin to replace those that stand.
    if tx.rules.revision != Revision::LATEST {
        readings = read_all(&arrivals, tx.rules.revision);
    }
    let channel = arrivals.channel();
    let mut state = tx.store.channel(channel)?;
    let was_in_use = state.in_use;
    state.in_use = !matches!(arrivals, Arrivals::NotOffered(_));
    // First, so that what has come can be answered the same way.
    tx.store.save_channel(channel, &state)?;
    if state.in_use && !was_in_use {
        tx.store.retry_all_now(tx.now)?;
    }
    let is_whole = arrivals.extent() == Extent::Whole;
    match arrivals {
        Arrivals::Thread(read) => {
            state.by_hand = read.by_hand;
            thread::take(tx, &read, readings, began)?;
        }
        Arrivals::Messages { fresh, .. } => messages::take(tx, &fresh, readings, began)?,
        Arrivals::Letters { fresh, unreadable, bookmark, .. } => {
            state.bookmark = bookmark;
            unreadable.iter().try_for_each(|(name, since)| letters::report_unreadable(tx, name, *since))?;
            fresh.iter().zip(readings).try_for_each(|(letter, reading)| letters::take(tx, letter, reading, began))?;
        }
        // What waits there may yet be sent to an address.
        Arrivals::NotOffered(_) => return tx.store.reroute_all(channel, Channel::Address),
    }
    if is_whole {
        state.read_at = Some(began);
    }
    tx.store.save_channel(channel, &state)
}
