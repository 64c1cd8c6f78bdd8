//! Keeps the answers that one sender causes from piling up, for them or for anyone else.

use anyhow::Result;

use super::queue::Outbox;
use crate::i18n::{Language, phrase};
use crate::store::records::{Content, Kind, Label, Outgoing, Recipient, Sender};
use crate::text::document::Document;
use crate::time::{Span, Time};

/// More than this many, waiting for one reader, become one.
const KEPT_APART: usize = 3;
/// Past this many in an hour, a sender's answers wait for [`PAUSE`], and all that gather meanwhile become one.
const PROMPT_AN_HOUR: u32 = 30;
const PAUSE: Span = Span::from_mins(10);
/// The newest is kept whatever its size.
const MERGED_BYTES: usize = 48 << 10;

/// Whatever `answer` queues is put down to the sender, and so goes out after results and drafts.
pub fn caused_by<T>(outbox: Outbox, sender: &Sender, answer: impl FnOnce() -> Result<T>) -> Result<T> {
    let last = outbox.store.last_queued()?;
    let value = answer()?;
    if outbox.store.set_cause(sender, last)? {
        merge(outbox, sender, last)?;
    }
    Ok(value)
}

/// The letters after `last` are new.
fn merge(outbox: Outbox, sender: &Sender, last: i64) -> Result<()> {
    let since = outbox.store.current_stage()?.opened_at.max(outbox.now - Span::from_hours(1));
    let is_paused = outbox.store.count_answers_sent(sender, since)? >= PROMPT_AN_HOUR;
    let mut waiting = outbox.store.waiting_answers(sender)?;
    while let Some(reader) = waiting.first().map(|(letter, _)| letter.message.reader.clone()) {
        let theirs: Vec<_> = waiting.extract_if(.., |(letter, _)| letter.message.reader == reader).collect();
        let (Some((to, language)), Some((newest, _))) = (reader, theirs.last()) else { continue };
        if newest.id <= last || !(is_paused || theirs.len() > KEPT_APART) {
            continue;
        }
        let earlier_due = theirs.iter().filter(|(letter, _)| letter.id <= last).map(|(_, due)| *due).min();
        let due = earlier_due.unwrap_or(if is_paused { outbox.now + PAUSE } else { outbox.now });
        let letters: Vec<&Outgoing> = theirs.iter().map(|(letter, _)| letter).collect();
        replace(outbox, sender, &letters, (to, language), due)?;
    }
    Ok(())
}

/// Under a new label, since one of the letters may be on its way out.
fn replace(
    outbox: Outbox,
    sender: &Sender,
    letters: &[&Outgoing],
    (to, language): (Recipient, Language),
    due: Time,
) -> Result<()> {
    let last = outbox.store.last_queued()?;
    let label = Label::new(Kind::Answer, "merged").and(outbox.now).and(last);
    let picture_of = letters.iter().rev().find_map(|letter| letter.message.content.edition());
    let content = Content::Words { document: newest_first(outbox, letters, language)?, picture_of };
    outbox.send_alone(&label, to, language, content)?;
    outbox.store.set_cause(sender, last)?;
    outbox.store.take_the_place_of(&label, letters, due)
}

fn newest_first(outbox: Outbox, letters: &[&Outgoing], language: Language) -> Result<Document> {
    let mut documents = letters.iter().rev().filter_map(|letter| match &letter.message.content {
        Content::Words { document, .. } => Some(document),
        Content::Edition { .. } | Content::Draft { .. } => None,
    });
    let mut merged = documents.next().cloned().unwrap_or_default();
    for document in documents {
        if merged.source().len() + document.source().len() > MERGED_BYTES {
            return Ok(merged.followed_by(&outbox.campaign.texts.document(language, &phrase!("footer.left_out"))?));
        } else if !merged.source().contains(document.source()) {
            let divider = outbox.campaign.texts.document(language, &phrase!("footer.earlier"))?;
            merged = merged.followed_by(&divider).followed_by(document);
        }
    }
    Ok(merged)
}
