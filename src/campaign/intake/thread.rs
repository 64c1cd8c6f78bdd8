//! Takes in a whole read of the turn's pages.

use anyhow::Result;

use super::applicants;
use super::budget::{self, Excess};
use super::own_posts::recognise_own_posts;
use super::skipped::{self, Skipped};
use super::submissions::{self, permitted};
use crate::campaign::cycle::answers;
use crate::campaign::outbox::merging;
use crate::campaign::people::contacts::Authors;
use crate::campaign::people::{access, addresses};
use crate::campaign::post::{Flaw, Post};
use crate::campaign::recovery::restore;
use crate::campaign::snapshot::Transaction;
use crate::campaign::venue::ThreadRead;
use crate::i18n::{Phrase, phrase};
use crate::orders::blocks::{Header, Reading, Warning};
use crate::report::notice::Notice;
use crate::store::records::{Channel, Label, Recipient, Sender, Submission};
use crate::time::Time;

pub fn take(tx: &mut Transaction, read: &ThreadRead, readings: Vec<Reading>, began: Time) -> Result<()> {
    note_a_move(tx, &read.identity)?;
    let thread = tx.store.thread()?.number;
    let source_of = |post: &str| format!("{thread}/{post}");
    recognise_own_posts(tx, &read.posts, began)?;
    restore::compare_with_thread(tx, &read.posts)?;
    access::revoke_leaked(tx, &read.posts)?;
    let authors = Authors::known_to(tx)?;
    let latest = submissions::latest_arrival(tx, Channel::Thread, began)?;
    for (post, written) in read.posts.iter().zip(readings) {
        let sender = authors.of(post);
        let counts_at = keep_version(tx, post, sender.as_ref(), began, latest)?;
        if tx.store.postings_in(&post.id)?.is_empty() {
            let sender = sender.unwrap_or_else(|| Sender { name: post.author.clone(), ..Sender::default() });
            let (channel, source) = (Channel::Thread, source_of(&post.id));
            take_post(
                tx,
                post,
                Submission { id: 0, channel, source, sender, seen_at: began, counts_at, reading: written },
            )?;
        }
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

/// `new` holds all that the post says, whether or not its author may say it.
fn take_post(tx: &Transaction, post: &Post, mut new: Submission) -> Result<()> {
    new.reading.blocks.retain(|block| !matches!(block.header, Header::Query { .. }));
    if post.flaw.is_none() {
        applicants::recognise(tx, &mut new, &post.body)?;
    }
    let is_for_now = new.has_orders_for(tx.turn_to_order())
        || new.reading.blocks.iter().any(|block| matches!(block.header, Header::Battle { .. }));
    let is_application = new.reading.blocks.iter().any(|block| block.header == Header::Roster);
    match (post.flaw, &new.sender.account) {
        (Some(Flaw::NoAuthor), _) if new.reading.blocks.is_empty() => return Ok(()),
        (Some(Flaw::NoText), _) if new.sender.player.is_none() => return Ok(()),
        (Some(flaw), _) => return skip(tx, post, &new, flaw.cause()),
        (None, None) if is_for_now || is_application => return skip(tx, post, &new, phrase!("flaw.guest")),
        (None, None) => return Ok(()),
        // It may mean a wrong id in the campaign file.
        (None, Some(account)) if is_for_now && new.sender.is_stranger() => {
            if tx.store.latest_version(new.channel, &new.source)?.is_none_or(|earlier| earlier.sender.is_stranger()) {
                skip(tx, post, &new, phrase!("flaw.not_a_player", account))?;
            }
        }
        (None, Some(_)) => {}
    }
    merging::caused_by(tx.outbox(), &new.sender, || addresses::confirm(tx, &new.sender, &post.body))?;
    new.reading = permitted(new.reading, &new.sender);
    // The GM's is a sample for others, and so is one that an earlier campaign posted from the daemon's account.
    let is_a_sample = new.sender.gm || tx.campaign.settings.account_name.as_ref() == Some(&post.author);
    new.reading.blocks.retain(|block| !(is_a_sample && block.header == Header::Roster));
    if tx.campaign.settings.private_orders {
        refuse_orders(&mut new.reading);
    }
    match submissions::log(tx, &new)? {
        Ok(()) => Ok(()),
        Err(Excess::TooMany { .. }) if new.sender.player.is_some() => Ok(()),
        Err(Excess::TooLong) if budget::is_too_long(&new.sender, &new.reading) => {
            skip(tx, post, &new, Flaw::TooLarge.cause())
        }
        Err(_) => skip(tx, post, &new, phrase!("flaw.over_budget")),
    }
}

/// Nothing is logged, so what the post said before still stands. The GM hears once of each version, and so does a
/// player who wrote it.
fn skip(tx: &Transaction, post: &Post, new: &Submission, cause: Phrase) -> Result<()> {
    if !answers::is_recent(tx, new) {
        return Ok(());
    }
    let Submission { channel, ref sender, .. } = *new;
    let occasion = format!("{} {}", new.source, new.counts_at);
    if let Some(player) = &sender.player {
        let to = Recipient::Player(player.clone());
        let cause = tx.campaign.texts.word(tx.campaign.language_of(tx.store, &to)?, &cause);
        let label = Label::notice("post not read").and(&occasion);
        merging::caused_by(tx.outbox(), sender, || tx.outbox().notify(&label, to, &Notice::PostNotRead { cause }))?;
    }
    skipped::show(tx, Skipped { occasion, channel, post: Some(&post.id), sender, body: &post.body, cause })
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
fn keep_version(tx: &Transaction, post: &Post, sender: Option<&Sender>, seen_at: Time, latest: Time) -> Result<Time> {
    let counts_at = match tx.store.last_version(&post.id)? {
        Some(last) if !last.is_gone && budget::is_kept_as(&post.body, &last.body) => return Ok(last.counts_at),
        // An edit has no time of its own that can be trusted.
        Some(_) => latest,
        None => post.time.map_or(latest, |time| time.min(latest)),
    };
    let body = budget::text_to_keep(tx, sender, &post.body)?;
    tx.store.add_version(&post.id, (post.author_id.as_deref(), &post.author), &body, seen_at, counts_at)?;
    Ok(counts_at)
}

fn refuse_orders(reading: &mut Reading) {
    let count = reading.blocks.len();
    reading.blocks.retain(|block| !matches!(block.header, Header::Orders { .. }));
    reading.warnings.retain(|warning| !matches!(warning, Warning::OnlyQuoted { .. }));
    reading.warnings.extend((reading.blocks.len() < count).then_some(Warning::MustBePrivate));
}
