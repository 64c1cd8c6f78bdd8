//! Replacing a person's key and link.

use anyhow::Result;

use crate::campaign::post::Post;
use crate::campaign::secrets::{self, Holder, searchable};
use crate::campaign::snapshot::Transaction;
use crate::report::notice::Notice;
use crate::store::records::{Entry, Kind, Label, Member, Reason};

/// The old key and link stop working, and their holder is not told.
pub fn renew(tx: &Transaction, holder: &Holder) -> Result<()> {
    match holder {
        Holder::Member(member) => tx.store.save_member(&Member { salt: rand::random(), ..member.clone() }),
        Holder::Gm | Holder::Player(_) => tx.store.set_salt(holder.player(), rand::random()),
    }
}

/// The same, and their holder is sent new ones.
pub fn revoke(tx: &Transaction, holder: Holder, reason: &Reason) -> Result<()> {
    renew(tx, &holder)?;
    let player = match &holder {
        Holder::Member(member) => Some(member.nick.clone()),
        Holder::Gm | Holder::Player(_) => holder.player().map(|army| tx.game.name_of(army)),
    };
    let action = tx.note(&Entry::SecretsReplaced { player }, reason)?;
    // A second GM's password goes only in a welcome.
    let kind = if matches!(holder, Holder::Member(_)) { Kind::Welcome } else { Kind::Notice };
    let label = Label { kind, ..Label::notice("secrets").and(action) };
    let notice = Notice::NewSecrets { leaked: *reason == Reason::Leaked };
    tx.outbox().notify_alone(&label, holder.into(), &notice)
}

pub fn revoke_leaked(tx: &Transaction, posts: &[Post]) -> Result<()> {
    let thread: String =
        posts.iter().map(|post| searchable(&(post.body.everything() + &post.links.concat()))).collect();
    let mut leaked = secrets::of_everyone(&tx.campaign.keys, tx.store)?;
    leaked.retain(|one| thread.contains(&one.reply_key) || thread.contains(&one.pass));
    leaked.into_iter().try_for_each(|one| revoke(tx, one.holder, &Reason::Leaked))
}
