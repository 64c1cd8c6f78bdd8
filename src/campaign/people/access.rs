//! Replacing a person's key and link.

use anyhow::Result;

use crate::campaign::post::Post;
use crate::campaign::secrets::{self, Holder, searchable};
use crate::campaign::snapshot::Transaction;
use crate::report::notice::Notice;
use crate::store::records::{Entry, Label, Reason};

/// The old key and link stop working, and their holder is not told.
pub fn renew(tx: &Transaction, holder: &Holder) -> Result<()> {
    tx.store.set_salt(holder.player(), rand::random())
}

/// The same, and their holder is sent new ones.
pub fn revoke(tx: &Transaction, holder: Holder, reason: &Reason) -> Result<()> {
    renew(tx, &holder)?;
    let action =
        tx.note(&Entry::SecretsReplaced { player: holder.player().map(|army| tx.game.name_of(army)) }, reason)?;
    let notice = Notice::NewSecrets { leaked: *reason == Reason::Leaked };
    tx.outbox().notify(&Label::notice("secrets").and(action), holder.into(), &notice)
}

pub fn revoke_leaked(tx: &Transaction, posts: &[Post]) -> Result<()> {
    let thread: String =
        posts.iter().map(|post| searchable(&(post.body.everything() + &post.links.concat()))).collect();
    let mut leaked = secrets::of_everyone(&tx.campaign.keys, tx.store)?;
    leaked.retain(|one| thread.contains(&one.reply_key) || thread.contains(&one.pass));
    leaked.into_iter().try_for_each(|one| revoke(tx, one.holder, &Reason::Leaked))
}
