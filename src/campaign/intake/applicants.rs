//! Finds an army list, or the answers about one, in what a stranger has sent.

use anyhow::Result;

use super::tickets;
use crate::campaign::people::applications;
use crate::campaign::snapshot::Transaction;
use crate::orders::blocks::{self, Block, Header};
use crate::orders::body::Body;
use crate::orders::{MAX_LINES, lists, roster};
use crate::store::records::Submission;

/// More than any list takes, and no more than a stranger may have stored.
pub const MAX_BYTES: usize = 60 << 10;

/// During sign-up a list needs no header. It is kept whole, with the sheet's fields that stand above any header.
pub fn recognise(tx: &Transaction, new: &mut Submission, body: &Body) -> Result<()> {
    let roster_in = |one: &Submission| one.reading.blocks.iter().position(|block| block.header == Header::Roster);
    let headed = roster_in(new);
    let is_plain = headed.is_some_and(|at| roster::is_plain(&new.reading.blocks[at].lines));
    if !new.sender.is_stranger() || is_plain || body.bytes() > MAX_BYTES {
        return Ok(());
    }
    if let Some(entered) = if headed.is_none() { tickets::redeem(tx, new, body)? } else { None } {
        new.reading = entered;
        return Ok(());
    }
    // What was an application stays one when sign-up ends, and what was an answer when it has been acted on.
    let earlier =
        tx.store.latest_version(new.channel, &new.source)?.map(|earlier| earlier.reading.blocks).unwrap_or_default();
    let mut lines = blocks::own_lines(body);
    lines.truncate(MAX_LINES);
    if let Some(same) = earlier.iter().find(|block| block.lines == lines) {
        new.reading.blocks = vec![same.clone()];
        return Ok(());
    }
    let is_expected = tx.progress.signing_up || earlier.iter().any(|block| block.header == Header::Roster);
    let list = (is_expected || headed.is_some()).then(|| lists::read(&tx.rules, &lines));
    if list.is_some_and(|list| lists::is_an_army(&list) || headed.is_some() && !list.units.is_empty()) {
        new.reading.blocks = vec![Block { header: Header::Roster, lines }];
    } else if new.reading.blocks.is_empty() && applications::are_answers(tx, new, &lines)? {
        new.reading.blocks = vec![Block { header: Header::Answers, lines }];
    }
    Ok(())
}
