//! The forum's private messages: fetching the new ones, making room, and sending letters to those with no address.

use std::collections::HashMap;

use anyhow::Result;

use super::client::Forum;
use super::fault::Failed;
use super::messages::Inbox;
use super::parts;
use super::words::{Words, opening_of};
use crate::campaign::Campaign;
use crate::campaign::outbox::parcel::Parcel;
use crate::campaign::outbox::trouble::{self, Urgency};
use crate::campaign::venue::{Arrivals, Delivery, Extent};
use crate::i18n::phrase;
use crate::report::trouble::Topic;
use crate::store::records::{Channel, Content, Sender, Thread};
use crate::text::markup::Markup;
use crate::time::{Span, Time};

/// Forums allow 75 to 120.
const SUBJECT_CHARS: usize = 50;
/// Unless the inbox is full.
const DELETIONS_A_POLL: usize = 5;
const FIRST_READ_WITHIN: Span = Span::from_mins(1);
/// A stranger who has sent more than this many in a day is flooding the inbox.
const STRANGERS_MESSAGES_A_DAY: u32 = 5;

#[derive(Default)]
pub struct Messenger {
    /// As it was last read, but for its fresh messages.
    inbox: Inbox,
}

/// The messages that have been taken in.
struct Known {
    thread: Thread,
    senders: HashMap<String, Sender>,
}

impl Known {
    fn to(campaign: &Campaign) -> Result<Self> {
        campaign.store.read(|store| {
            Ok(Self { thread: store.thread()?, senders: HashMap::from_iter(store.senders_of_messages()?) })
        })
    }

    fn sender_of(&self, id: &str) -> Option<&Sender> {
        self.senders.get(&self.thread.source_of_message(id))
    }
}

/// What the inbox held when the campaign began does not count.
fn is_flooding(campaign: &Campaign, sender: &Sender, now: Time) -> Result<bool> {
    let Some(account) = &sender.account else { return Ok(false) };
    campaign.store.read(|store| {
        let since = (store.founded_at()? + FIRST_READ_WITHIN).max(now - Span::from_hours(24));
        Ok(store.count_messages_from(account, since)? > STRANGERS_MESSAGES_A_DAY)
    })
}

/// For a message that cannot carry its picture.
fn way_to_the_map(campaign: &Campaign, markup: &Markup, parcel: &Parcel) -> Result<String> {
    let is_a_players = parcel.picture.as_ref().is_some_and(|picture| picture.secrets.is_some());
    let is_a_draft = matches!(parcel.outgoing.message.content, Content::Draft { .. });
    let phrase = phrase!("footer.no_picture", is_a_draft, is_a_players, thread = campaign.settings.thread.as_str());
    Ok(markup.write(&campaign.texts.document(parcel.language, &phrase)?.lines()).trim_end().to_owned())
}

/// Some forums cannot store an emoji, and some drop a message whose subject repeats the last one's.
fn subject(title: &str, reference: &str) -> String {
    let mut title: String = title.chars().filter(|c| c.len_utf16() == 1).collect();
    if let Some((end, _)) = title.char_indices().nth(SUBJECT_CHARS) {
        title.replace_range(title[..end].rfind(' ').unwrap_or(end).., "…");
    }
    format!("{title} ({})", &reference[2..8])
}

impl Messenger {
    pub async fn read(&mut self, forum: &mut Forum, campaign: &Campaign) -> Result<Arrivals, Failed> {
        if !forum.has_messages() {
            self.inbox = Inbox::default();
            return Ok(Arrivals::NotOffered(Channel::Account));
        }
        let known = Known::to(campaign)?;
        self.inbox = forum.read_messages(|id| known.sender_of(id).is_some()).await?;
        // Messages that a full inbox holds back may be orders.
        let extent = if self.inbox.is_full { Extent::HeldBack } else { Extent::Whole };
        Ok(Arrivals::Messages { fresh: std::mem::take(&mut self.inbox.fresh), extent })
    }

    /// A message is deleted only once it is in the database. A stranger's may be somebody's own mail, so it is left
    /// unless a flood of them has filled the inbox.
    pub async fn make_room(&self, forum: &mut Forum, campaign: &Campaign, now: Time) -> Result<()> {
        let known = Known::to(campaign)?;
        let mut spare = Vec::new();
        for id in self.inbox.older.iter().rev() {
            let Some(sender) = known.sender_of(id) else { continue };
            if !sender.is_stranger() || (self.inbox.is_full && is_flooding(campaign, sender, now)?) {
                spare.push(id);
            }
        }
        let mut deleted = 0;
        for id in spare.into_iter().take(if self.inbox.is_full { usize::MAX } else { DELETIONS_A_POLL }) {
            if let Err(fault) = forum.delete_message(id).await {
                tracing::warn!("cannot delete an old message: {fault}");
                break;
            }
            deleted += 1;
        }
        campaign.with_outbox(now, |outbox| match (self.inbox.is_full, deleted) {
            (true, 0) => trouble::report(outbox, Topic::FullInbox, phrase!("forum.inbox_full"), Urgency::AtOnce),
            (true, _) => Ok(()),
            (false, _) => trouble::clear(outbox, Topic::FullInbox),
        })
    }

    /// Sends one part. One whose outcome is unclear goes again: twice is better than never.
    pub async fn send(
        forum: &mut Forum,
        account: &str,
        parcel: &Parcel,
        campaign: &Campaign,
    ) -> Result<Delivery, Failed> {
        let site = forum.site().await?;
        let limit = site.engine.messages.as_ref().and_then(|messages| messages.max_chars).unwrap_or(forum.post_limit());
        let markup = &site.engine.markup;
        let has_a_map = parcel.picture.is_some() && campaign.settings.pictures;
        let instead = has_a_map.then(|| way_to_the_map(campaign, markup, parcel)).transpose()?;
        let limit = limit.saturating_sub(instead.as_ref().map_or(0, String::len));
        let parts = parts::split(campaign, markup, &parcel.with_footer(), &parcel.outgoing.label, limit)?;
        let next = parcel.outgoing.parts_sent as usize;
        let Some(part) = parts.get(next) else { return Ok(Delivery::Done) };
        let subject = subject(&parcel.document.title(), &part.reference);
        // It may be the picture that the forum refused, as when it has no room left for files.
        let may_attach = next == 0 && parcel.outgoing.tries == 0;
        let has_private_files = site.engine.messages.as_ref().is_some_and(|messages| messages.private_files);
        let rules = site.engine.picture.as_ref().filter(|_| may_attach && has_private_files);
        let picture = rules.and_then(|rules| campaign.png(parcel.picture.as_ref(), parcel.language, rules.max_bytes()));
        let opening = opening_of(&parcel.document, markup);
        let words = Words { text: &part.text, edit: None, picture: picture.as_deref(), opening: &opening };
        forum.send_message(account, &subject, &words, instead.as_deref().filter(|_| next == 0)).await?;
        if next + 1 < parts.len() {
            return Ok(Delivery::PartSent);
        }
        tracing::info!(label = parcel.outgoing.label.text, "sent as a forum message");
        Ok(Delivery::Done)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_long_subject_is_cut_between_words() {
        let subject = super::subject("Бой 1-1 на D8 (Улей Прайм): отчёт ждёт подтверждения", "tw54e054aaaa");
        assert_eq!(subject, "Бой 1-1 на D8 (Улей Прайм): отчёт ждёт… (54e054)");
    }
}
