//! The one post in each stage that says whose public orders were seen.

use std::collections::BTreeSet;

use anyhow::Result;

use super::answers::is_worth_telling;
use crate::campaign::snapshot::Transaction;
use crate::orders::blocks::Header;
use crate::report::receipt::Acknowledgement;
use crate::rules::name::Name;
use crate::stage::Phase;
use crate::store::records::{Kind, Label, Submission};
use crate::time::Span;

/// It is made from the thread alone, so that it cannot show who wrote privately.
pub fn update(tx: &Transaction) -> Result<()> {
    if tx.stage.phase != Phase::Orders || tx.stage.closed || tx.progress.signing_up {
        return Ok(());
    }
    let log = tx.log()?;
    let turn = tx.stage.turn;
    let posts: Vec<&Submission> = log.counting().into_iter().filter(|one| !one.is_private()).collect();
    let authors = |wanted: &dyn Fn(&Submission) -> bool| -> BTreeSet<Name> {
        posts
            .iter()
            .filter(|one| wanted(one))
            .filter_map(|one| Some(tx.game.name_of(one.sender.player.as_ref()?)))
            .collect()
    };
    let seen = authors(&|post| post.has_orders_for(turn));
    let unread = authors(&|post| {
        let is_misnumbered = post.reading.blocks.iter().any(|block| matches!(block.header, Header::Orders { .. }));
        let has_warning = || post.reading.warnings.iter().any(|warning| is_worth_telling(tx, &log, post, warning));
        // A post's time may be given only to the second.
        post.counts_at >= tx.stage.opened_at - Span::from_secs(1) && (is_misnumbered || has_warning())
    });
    let view =
        Acknowledgement { turn, unread: unread.difference(&seen).cloned().collect(), seen: Vec::from_iter(seen) };
    let label = Label::about(Kind::Acknowledgement, tx.stage.id);
    if view.seen.is_empty() && view.unread.is_empty() && !tx.store.was_queued(&label)? {
        return Ok(());
    }
    tx.outbox().post(&label, tx.campaign.texts.render(tx.campaign.settings.language, "acknowledgement.txt", &view)?)
}
