//! The one post in each stage that says whose public orders were seen.

use std::collections::BTreeSet;

use anyhow::Result;

use super::Desk;
use crate::report::notice::Acknowledgement;
use crate::rules::name::Name;
use crate::stage::Phase;
use crate::store::records::{Message, Submission};

pub(super) fn label(stage: i64) -> String {
    format!("acknowledgement {stage}")
}

pub fn is_label(label: &str) -> bool {
    label.starts_with("acknowledgement ")
}

impl Desk<'_> {
    /// It is made from the thread alone, so that it cannot show who wrote privately.
    pub(super) fn acknowledge(&self) -> Result<()> {
        if self.stage.phase != Phase::Orders || self.stage.closed || self.host.is_signing_up()? {
            return Ok(());
        }
        let (log, turn) = (self.log()?, self.stage.turn);
        let posts: Vec<&Submission> = log.counting(i64::MAX).into_iter().filter(|one| !one.is_private()).collect();
        let authors = |wanted: &dyn Fn(&Submission) -> bool| -> BTreeSet<Name> {
            posts.iter().filter(|one| wanted(one)).filter_map(|one| one.sender.player.clone()).collect()
        };
        let seen = authors(&|one| one.orders_for(turn).next().is_some());
        let misnumbered = |one: &Submission| {
            one.reading.blocks.iter().any(|block| matches!(block.header, crate::orders::blocks::Header::Orders { .. }))
        };
        let unread = authors(&|one| {
            one.counts_at >= self.stage.opened_at - chrono::TimeDelta::seconds(1)
                && (misnumbered(one)
                    || one.reading.warnings.iter().any(|warning| self.is_worth_telling(&log, one, warning)))
        });
        let view = Acknowledgement {
            turn,
            unread: unread.difference(&seen).cloned().collect(),
            seen: seen.into_iter().collect(),
        };
        let label = label(self.stage.id);
        if view.seen.is_empty() && view.unread.is_empty() && !self.store.was_queued(&label)? {
            return Ok(());
        }
        let document = self.host.texts.render(self.host.config.language, "acknowledgement.txt", &view)?;
        self.store.queue(&label, &Message::Post { document, chart: None, minor: true }, self.now)
    }
}
