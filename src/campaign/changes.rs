//! The way in for whatever changes a campaign. Each change is one transaction, together with all that follows from it.

use anyhow::Result;

use super::cycle::{acknowledgement, answers, approval, draft, reminders, rhythm};
use super::gm::{self, Failure, GmCommand, Outcome};
use super::intake::arrivals;
use super::people::members;
use super::snapshot::Transaction;
use super::state::Campaign;
use super::venue::Arrivals;
use crate::orders::blocks::Header;
use crate::report::notice::Notice;
use crate::store::records::{Label, Reason, Recipient, Submission};
use crate::time::Time;

/// A draft that this makes due is left for [`draft::refresh`], since making one is slow.
pub fn make<T, E: From<anyhow::Error>>(
    campaign: &Campaign,
    now: Time,
    change: impl FnOnce(&mut Transaction) -> Result<T, E>,
) -> Result<T, E> {
    campaign.transact(now, |tx| {
        members::remove_expired(tx)?;
        let value = change(tx)?;
        follow_up(tx)?;
        Ok(value)
    })
}

/// Does only what the time calls for.
pub fn tick(campaign: &Campaign, now: Time) -> Result<()> {
    make(campaign, now, |_| Ok(()))
}

/// `began` is when the venue began its read.
pub fn receive(campaign: &Campaign, now: Time, arrivals: Arrivals, began: Time) -> Result<()> {
    let parsed = arrivals::parse(arrivals, began);
    make(campaign, now, |tx| arrivals::take(tx, parsed))
}

pub fn command(campaign: &Campaign, now: Time, command: &GmCommand, reason: &Reason) -> Result<Outcome, Failure> {
    make(campaign, now, |tx| gm::execute(tx, command, reason))
}

/// For a process that has just started: a waiting draft is made again if this one would word it otherwise.
pub fn check_draft(campaign: &Campaign, now: Time) -> Result<()> {
    campaign.transact(now, draft::review_wording)?;
    draft::refresh(campaign, now).map(drop)
}

fn follow_up(tx: &mut Transaction) -> Result<()> {
    let fresh = tx.store.take_unanswered()?;
    if tx.is_over() {
        return Ok(());
    }
    answers::answer(tx, &fresh)?;
    rhythm::close_if_due(tx, &fresh)?;
    acknowledgement::update(tx)?;
    reminders::remind(tx)?;
    draft::review(tx)?;
    let stage = tx.stage.id;
    for submission in &fresh {
        for block in &submission.reading.blocks {
            if let Header::Approve { turn, code } = &block.header {
                approve_as_sent(tx, submission, *turn, code)?;
            }
        }
    }
    approval::remind_or_publish(tx)?;
    // A restored campaign's next stage may have closed already.
    if tx.stage.id == stage { Ok(()) } else { draft::review(tx) }
}

/// An APPROVE line from the GM's account or with the GM's key.
fn approve_as_sent(tx: &mut Transaction, submission: &Submission, turn: u32, code: &str) -> Result<()> {
    if turn == tx.stage.turn {
        let reason = Reason::Sent { channel: submission.channel };
        let second_gm = submission.sender.is_member.then_some(submission.sender.name.as_str());
        match tx.signed(second_gm, |tx| gm::execute(tx, &GmCommand::Approve { code: code.to_owned() }, &reason)) {
            Ok(_) => return Ok(()),
            Err(Failure::Internal(error)) => return Err(error),
            Err(Failure::Refused(_)) => {}
        }
    }
    let is_old =
        tx.store.was_approved(code)? || submission.counts_at < tx.stage.since || tx.progress.restored.is_some();
    if is_old {
        return Ok(());
    }
    let waiting = draft::current_code(tx)?.filter(|_| !tx.is_paused()).map(|code| (tx.stage.turn, code));
    let notice = Notice::ApprovalRefused { typed: code.to_owned(), waiting };
    tx.outbox().notify(&Label::notice("approval").and(submission.id), Recipient::Gm, &notice)
}
