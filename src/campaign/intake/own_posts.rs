//! Finds the daemon's own posts in the thread.

use anyhow::Result;

use crate::campaign::outbox::trouble::{self, Urgency};
use crate::campaign::post::Post;
use crate::campaign::snapshot::Transaction;
use crate::i18n::phrase;
use crate::report::trouble::Topic;
use crate::time::Time;

/// The first post to carry a reference is the daemon's: nobody could have known it before.
pub fn recognise_own_posts(tx: &Transaction, posts: &[Post], began: Time) -> Result<()> {
    let mut hidden = Vec::new();
    for mut posting in tx.store.unconfirmed_postings()? {
        if let Some(post) = posts.iter().find(|post| post.body.text().contains(&posting.reference)) {
            posting.landed = true;
            posting.seen = !post.unapproved;
            posting.post = Some(post.id.clone());
            tx.store.save_posting(&posting)?;
        }
        hidden.extend((posting.landed && !posting.seen).then_some(posting.sent_at));
    }
    if hidden.iter().any(|sent| (tx.stage.opened_at..began).contains(sent)) {
        trouble::report(tx.outbox(), Topic::Held, phrase!("outbox.not_shown"), Urgency::IfItLasts)
    } else if hidden.iter().any(|&sent| sent >= began) {
        // This read began too early to show it.
        Ok(())
    } else if hidden.is_empty() {
        trouble::clear(tx.outbox(), Topic::Held)
    } else {
        trouble::drop_quietly(tx.outbox(), Topic::Held)
    }
}
