//! What cannot be acted on is shown to the GM.

use anyhow::Result;

use super::budget;
use crate::campaign::outbox::merging;
use crate::campaign::snapshot::Transaction;
use crate::i18n::Phrase;
use crate::orders::body::Body;
use crate::report::notice::Notice;
use crate::store::records::{Channel, Label, Recipient, Sender};

const SHOWN_LINES: usize = 12;
const SHOWN_LINE_CHARS: usize = 200;
const SHOWN_NAME_CHARS: usize = 80;

pub struct Skipped<'a> {
    /// Nothing is shown twice under one of these.
    pub occasion: String,
    pub channel: Channel,
    pub post: Option<&'a str>,
    pub sender: &'a Sender,
    pub body: &'a Body,
    pub cause: Phrase,
}

pub fn show(tx: &Transaction, Skipped { occasion, channel, post, sender, body, cause }: Skipped) -> Result<()> {
    let label = Label::notice("skipped").and(occasion);
    if tx.store.was_queued(&label)? || (sender.is_stranger() && !budget::may_tell_gm_of_a_stranger(tx)?) {
        return Ok(());
    }
    let notice = Notice::Skipped {
        channel: channel.to_string(),
        post: post.map(str::to_owned),
        name: sender.name.chars().take(SHOWN_NAME_CHARS).collect(),
        cause: tx.campaign.texts.word(tx.campaign.settings.gm.language, &cause),
        lines: body.first_lines(SHOWN_LINES, SHOWN_LINE_CHARS),
    };
    merging::caused_by(tx.outbox(), sender, || tx.outbox().notify(&label, Recipient::Gm, &notice))
}
