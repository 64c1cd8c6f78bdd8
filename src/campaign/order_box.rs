//! The order box of a player's page. Lines with no header are for `turn`, the one that the page offered.

use anyhow::Result;

use super::{Desk, log};
use crate::orders::blocks::{self, Header, Reading};
use crate::orders::sheet::Standing;
use crate::report::notice::Receipt;
use crate::rules::state::PlayerId;
use crate::stage::Phase;
use crate::store::records::{Channel, Sender, Submission};

impl Desk<'_> {
    pub fn standing(&self, id: PlayerId) -> Result<Standing> {
        Ok(self.log()?.orders(i64::MAX).remove(&self.game[id].name).unwrap_or_default())
    }

    /// What sending the box would replace, even where its turn has yet to open.
    pub fn lines_for_box(&self, id: PlayerId) -> Result<Vec<String>> {
        let (turn, log, since) = (self.turn_to_order(), self.log()?, self.next_orders_count_from()?);
        let messages = match self.stage.phase {
            Phase::Battles => log.latest(|one| log.is_current(one)),
            Phase::Orders if self.stage.closed => log.latest(|one| one.counts_at >= since),
            Phase::Orders => log.counting(i64::MAX),
        };
        Ok(log::orders_in(messages, turn).remove(&self.game[id].name).unwrap_or_default().private)
    }

    /// The box is filled in down to its END, and people go on typing below that.
    fn typed_in_box(&self, id: PlayerId, turn: u32, text: &str) -> Result<(Sender, Reading)> {
        let (sender, reading) = self.typed_for(id, turn, text)?;
        let goes_on = text.lines().rfind(|line| !line.trim().is_empty()).is_some_and(|last| !blocks::is_end(last));
        if !goes_on || !reading.blocks.iter().all(|block| matches!(block.header, Header::Orders { .. })) {
            return Ok((sender, reading));
        }
        self.typed_for(id, turn, &text.lines().filter(|line| !blocks::is_end(line)).collect::<Vec<_>>().join("\n"))
    }

    /// False if the player is over the hourly limit.
    pub fn take_from_page(&self, id: PlayerId, turn: u32, text: &str) -> Result<bool> {
        let (sender, reading) = self.typed_in_box(id, turn, text)?;
        let source = format!("page {}", self.store.cut()?.submission + 1);
        self.take(Submission {
            id: 0,
            channel: Channel::Page,
            source,
            sender,
            seen_at: self.now,
            counts_at: self.now,
            reading,
        })
    }

    /// The receipt that a text would get. None if it holds no orders for the open turn.
    pub fn preview(&self, id: PlayerId, text: &str) -> Result<Option<Receipt>> {
        let (Ok((_, reading)), Phase::Orders) = (self.typed_in_box(id, self.turn_to_order(), text), self.stage.phase)
        else {
            return Ok(None);
        };
        let mut standing = self.standing(id)?;
        let is_for_this_turn = |header: &Header| match header {
            Header::Orders { turn, .. } | Header::Check { turn } => *turn == self.stage.turn,
            _ => false,
        };
        let blocks: Vec<_> = reading.blocks.iter().filter(|block| is_for_this_turn(&block.header)).collect();
        blocks.iter().for_each(|block| standing.take(block, true));
        (!blocks.is_empty()).then(|| self.dry_run(id, &standing)).transpose()
    }
}
