//! The forum's private messages: taking in the new ones, and sending letters to those who have no address.

use anyhow::Result;

use super::publisher::FOOTER_CHARS;
use super::{Daemon, back_off};
use crate::campaign::Abilities;
use crate::report::notice::Topic;
use crate::store::records::{Lane, Message, Recipient, Time};
use crate::venues::forum::{Fault, Inbox};

/// Forums allow 75 to 120.
const SUBJECT_CHARS: usize = 50;
const DELETIONS_A_POLL: usize = 5;

impl Daemon {
    pub(super) async fn read_messages(&mut self, began: Time) -> Result<()> {
        let host = self.host.clone();
        let abilities = host.abilities()?;
        if !self.forum.has_messages() {
            host.note_abilities(Abilities { messages: false, ..abilities })?;
            return [Topic::Messages, Topic::FullInbox]
                .into_iter()
                .try_for_each(|topic| host.clear_trouble(began, topic));
        }
        let sender_of = |id: &str| host.store.sender_of_message(&host.source_of_message(id)?);
        let inbox = match self.forum.read_messages(|id| sender_of(id).is_ok_and(|sender| sender.is_some())).await {
            Ok(inbox) => inbox,
            Err(fault) => return self.complain(Topic::Messages, &fault, abilities.messages && self.overdue_polls > 2),
        };
        host.work((self.clock)(), |desk| {
            if !abilities.messages {
                host.note_abilities(Abilities { messages: true, ..abilities })?;
                host.store.hurry(desk.now)?;
            }
            // Messages that a full inbox holds back may be orders, so the read does not count as whole.
            desk.take_messages(&inbox.fresh, began, !inbox.is_full)
        })?;
        host.clear_trouble(began, Topic::Messages)?;
        self.make_room(&inbox).await
    }

    /// Only the players' and the GM's messages are deleted, and only once they are in the database.
    async fn make_room(&mut self, inbox: &Inbox) -> Result<()> {
        let (host, mut deleted) = (self.host.clone(), 0);
        for id in inbox.older.iter().rev() {
            let sender = host.store.sender_of_message(&host.source_of_message(id)?)?;
            if deleted < DELETIONS_A_POLL && sender.is_some_and(|sender| sender.player.is_some() || sender.gm) {
                if let Err(fault) = self.forum.delete_message(id).await {
                    tracing::warn!("cannot delete an old message: {fault}");
                    break;
                }
                deleted += 1;
            }
        }
        match (inbox.is_full, deleted) {
            (true, 0) => {
                host.report_trouble((self.clock)(), Topic::FullInbox, "new messages are being held back", true)
            }
            (true, _) => Ok(()),
            (false, _) => host.clear_trouble((self.clock)(), Topic::FullInbox),
        }
    }

    /// Sends one part. As with mail, a part whose outcome is unclear goes again: twice is better than never.
    pub(super) async fn send_message(&mut self) -> Result<()> {
        let host = self.host.clone();
        let Some(outgoing) = host.store.next_in(Lane::Message)? else { return Ok(()) };
        let Message::Letter { to, language, document, .. } = &outgoing.message else { return Ok(()) };
        let account = match to {
            _ if !self.forum.has_messages() => None,
            Recipient::Account(account) => Some(account.clone()),
            Recipient::Player(name) => {
                host.contact(name).map(|contact| contact.account.filter(|_| contact.email.is_none()))?
            }
            _ => None,
        };
        let (Some(account), Some(engine)) = (account, self.forum.engine()) else {
            let is_stranded = matches!(to, Recipient::Account(_));
            return if is_stranded { host.store.finish(&outgoing) } else { host.store.reroute(&outgoing, Lane::Mail) };
        };
        let limit = engine.messages.as_ref().and_then(|messages| messages.max_chars).unwrap_or(self.post_limit());
        let whole = host.with_footer(document.clone(), to, *language, Lane::Message)?;
        let parts = engine.markup.split(whole.lines(), limit.saturating_sub(FOOTER_CHARS));
        let (count, part) = (parts.len(), outgoing.parts_sent as usize + 1);
        let Some(lines) = parts.get(part - 1) else { return host.store.finish(&outgoing) };
        let reference = host.reference(&outgoing.label, part);
        let text = engine.markup.write_part(lines, &host.reference_line(&reference, part, count)?);
        // Some forums drop a message whose subject repeats the last one's.
        let title: String = document.title().chars().filter(|&c| u32::from(c) < 0x1_0000).take(SUBJECT_CHARS).collect();
        let subject = format!("{title} ({})", &reference[2..8]);
        host.store.try_at(outgoing.id, (self.clock)() + back_off(outgoing.tries))?;
        let sent = self.forum.send_message(&account, &subject, &text).await;
        self.last_post = (self.clock)();
        match sent {
            Ok(()) if part < count => host.store.finish_part(&outgoing),
            Ok(()) => {
                tracing::info!(label = outgoing.label, "sent as a forum message");
                host.finish_letter(&outgoing, self.last_post)
            }
            Err(fault) => {
                host.store.postpone(outgoing.id, self.last_post + back_off(outgoing.tries), &fault.to_string())?;
                match fault {
                    Fault::Refused(why) => host.report_undelivered(&outgoing, self.last_post, &why.to_string()),
                    fault => self.complain(Topic::Messages, &fault, false),
                }
            }
        }
    }
}
