//! Takes in a whole read of the turn's pages.

use anyhow::Result;

use super::submissions::{self, permitted};
use crate::campaign::outbox::trouble::{self, Urgency};
use crate::campaign::people::contacts::Authors;
use crate::campaign::people::{access, addresses};
use crate::campaign::post::Post;
use crate::campaign::recovery::restore;
use crate::campaign::snapshot::Transaction;
use crate::campaign::venue::ThreadRead;
use crate::i18n::phrase;
use crate::orders::blocks::{Header, Reading, Warning};
use crate::report::notice::{Notice, Topic};
use crate::store::records::{Channel, Submission};
use crate::time::Time;

pub fn take(tx: &mut Transaction, read: &ThreadRead, readings: Vec<Reading>, began: Time) -> Result<()> {
    note_a_move(tx, &read.identity)?;
    let thread = tx.store.thread()?.number;
    let source_of = |post: &str| format!("{thread}/{post}");
    recognise_own_posts(tx, &read.posts, began)?;
    restore::compare_with_thread(tx, &read.posts)?;
    access::revoke_leaked(tx, &read.posts)?;
    let authors = Authors::known_to(tx)?;
    for (post, reading) in read.posts.iter().zip(readings) {
        let counts_at = keep_version(tx, post, began)?;
        let is_own = !tx.store.postings_in(&post.id)?.is_empty();
        let Some(sender) = authors.of(post).filter(|_| !is_own) else { continue };
        addresses::confirm(tx, &sender, &post.body)?;
        let mut reading = permitted(reading, &sender);
        if tx.campaign.settings.private_orders {
            refuse_orders(&mut reading);
        }
        let source = source_of(&post.id);
        let channel = Channel::Thread;
        submissions::log(tx, &Submission { id: 0, channel, source, sender, seen_at: began, counts_at, reading })?;
    }
    for id in &read.gone {
        tx.store.mark_gone(id)?;
        if let Some(earlier) =
            tx.store.latest_version(Channel::Thread, &source_of(id))?.filter(|one| !one.reading.is_empty())
        {
            tx.store.add_submission(&Submission {
                seen_at: began,
                counts_at: began,
                reading: Reading::default(),
                ..earlier
            })?;
        }
    }
    Ok(())
}

/// If the campaign was in another thread, what was posted there still stands.
fn note_a_move(tx: &Transaction, identity: &str) -> Result<()> {
    let known = tx.store.thread()?;
    if known.identity == identity {
        return Ok(());
    }
    tx.store.add_thread(identity)?;
    if known.number == 0 {
        return Ok(());
    }
    let notice = Notice::Moved {
        turn: tx.stage.turn,
        phase: tx.stage.phase,
        deadline: tx.stage.closes_at(&tx.progress),
        thread: tx.campaign.settings.thread.to_string(),
        last_read: tx.store.channel(Channel::Thread)?.read_at,
    };
    tx.proclaim(&format!("moved {}", known.number), &notice)
}

/// Keeps the post's text if it is new, and returns the time from which that text counts.
fn keep_version(tx: &Transaction, post: &Post, seen_at: Time) -> Result<Time> {
    let counts_at = match tx.store.last_version(&post.id)? {
        Some(last) if !last.is_gone && last.body == post.body => return Ok(last.counts_at),
        // An edit has no time of its own that can be trusted.
        Some(_) => seen_at,
        None => post.time.map_or(seen_at, |time| time.min(seen_at)),
    };
    tx.store.add_version(&post.id, (post.author_id.as_deref(), &post.author), &post.body, seen_at, counts_at)?;
    Ok(counts_at)
}

fn refuse_orders(reading: &mut Reading) {
    let count = reading.blocks.len();
    reading.blocks.retain(|block| !matches!(block.header, Header::Orders { .. }));
    reading.warnings.retain(|warning| !matches!(warning, Warning::OnlyQuoted { .. }));
    reading.warnings.extend((reading.blocks.len() < count).then_some(Warning::MustBePrivate));
}

/// The first post to carry a reference is the daemon's: nobody could have known it before.
fn recognise_own_posts(tx: &Transaction, posts: &[Post], began: Time) -> Result<()> {
    let mut is_any_hidden = false;
    for mut posting in tx.store.unconfirmed_postings()? {
        if let Some(post) = posts.iter().find(|post| post.body.text().contains(&posting.reference)) {
            posting.landed = true;
            posting.seen = !post.unapproved;
            posting.post = Some(post.id.clone());
            tx.store.save_posting(&posting)?;
        }
        is_any_hidden |= posting.landed && !posting.seen && (tx.stage.opened_at..began).contains(&posting.sent_at);
    }
    match is_any_hidden {
        true => trouble::report(tx.outbox(), Topic::Held, phrase!("outbox.not_shown"), Urgency::IfItLasts),
        false => trouble::clear(tx.outbox(), Topic::Held),
    }
}
