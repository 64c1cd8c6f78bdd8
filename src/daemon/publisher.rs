//! Sends the outbox's posts, each exactly once.
//!
//! Every part carries a reference, which is stored before the part is sent. After an unclear outcome,
//! the part is sent again only once a later read of the thread has failed to find that reference.

use anyhow::Result;
use chrono::TimeDelta;
use serde_json::json;

use super::{Daemon, back_off};
use crate::forum::{Fault, Sent};
use crate::report::document::Document;
use crate::report::notice::Topic;
use crate::store::records::{Message, Outgoing, Posting, Time};

/// Room for the line with the reference.
const FOOTER_CHARS: usize = 120;
/// A request that timed out may still be carried out this much later.
const IN_FLIGHT: TimeDelta = TimeDelta::seconds(45);
/// A minor post is dropped after this many refusals, so that it cannot hold up the results.
const MINOR_TRIES: u32 = 3;

enum Progress {
    Done,
    /// One part has gone, or a read is needed first.
    Later(Time),
}

impl Daemon {
    pub(super) fn flood_interval(&self) -> TimeDelta {
        TimeDelta::seconds(self.forum.engine().map_or(0, |engine| engine.reply.flood_seconds).into())
    }

    pub(super) async fn publish(&mut self) -> Result<()> {
        let host = self.host.clone();
        let Some(outgoing @ Outgoing { message: Message::Post { document, minor }, .. }) = &host.store.next_post()?
        else {
            return Ok(());
        };
        let outcome = self.send_next_part(&outgoing.label, document, *minor).await?;
        let now = (self.clock)();
        match outcome {
            Ok(Progress::Done) => host.store.finish(outgoing).and_then(|()| host.clear_trouble(now, Topic::Posting)),
            Ok(Progress::Later(time)) => host.store.try_at(outgoing.id, time),
            Err(Fault::Refused(why)) if *minor && outgoing.tries + 1 >= MINOR_TRIES => {
                tracing::warn!("dropped the post \"{}\": {why}", outgoing.label);
                host.store.finish(outgoing)
            }
            Err(fault) => {
                let wait = back_off(outgoing.tries)
                    .min(host.config.forum.poll.max(self.flood_interval()) * (outgoing.tries as i32 + 1));
                host.store.postpone(outgoing.id, now + wait, &fault.to_string())?;
                self.complain(
                    Topic::Posting,
                    &fault,
                    outgoing.tries + 1 >= MINOR_TRIES && matches!(fault, Fault::Refused(_)),
                )
            }
        }
    }

    /// The outer error is the daemon's own; the inner, the forum's.
    async fn send_next_part(
        &mut self,
        label: &str,
        document: &Document,
        minor: bool,
    ) -> Result<Result<Progress, Fault>> {
        let host = self.host.clone();
        let (site, limit) = match self.forum.site().await {
            Ok(site) => (site.clone(), host.config.forum.max_post_chars.unwrap_or(site.engine.max_post_chars)),
            Err(fault) => return Ok(Err(fault)),
        };
        let markup = &site.engine.markup;
        let parts = markup.split(document.lines(), limit.saturating_sub(FOOTER_CHARS));
        let count = parts.len();
        for (part, mut lines) in (1..).zip(parts) {
            let reference = format!("tw{}", host.tag(&format!("post {label} {part}"), 5));
            let footer = host.texts.render(
                host.config.language,
                "footer.post",
                &json!({ "reference": reference, "part": part, "parts": count }),
            )?;
            lines.extend(Document::blank_line().into_iter().chain(footer.lines()));
            let text = markup.write(&lines);
            let earlier = host.store.posting(&reference)?;
            let edit = match &earlier {
                Some(posting) if posting.landed && (!minor || posting.text == text || posting.post.is_none()) => {
                    continue;
                }
                Some(posting) if posting.landed => posting.post.clone(),
                Some(posting) => {
                    let settled = posting.sent_at + IN_FLIGHT;
                    if host.store.note::<Time>("last read")?.is_none_or(|read| read < settled) {
                        let now = (self.clock)();
                        self.last_poll = self.last_poll.filter(|_| now < settled);
                        return Ok(Ok(Progress::Later(settled.max(now))));
                    }
                    None
                }
                None => None,
            };
            let posting = Posting { reference, sent_at: (self.clock)(), landed: false, post: edit, text };
            let sent = self.send_part(posting, label).await?;
            return Ok(sent.map(|()| if part == count { Progress::Done } else { Progress::Later((self.clock)()) }));
        }
        Ok(Ok(Progress::Done))
    }

    async fn send_part(&mut self, mut posting: Posting, label: &str) -> Result<Result<(), Fault>> {
        let (host, editing) = (self.host.clone(), posting.post.is_some());
        let reply = match self.forum.prepare(&posting.text, posting.post.as_deref()).await {
            Ok(reply) => reply,
            Err(fault) => return Ok(Err(fault)),
        };
        if !editing {
            posting.sent_at = (self.clock)();
            host.store.save_posting(&posting)?;
        }
        let sent = self.forum.send(reply).await;
        let now = (self.clock)();
        if !editing {
            self.last_post = now;
        }
        match sent {
            Ok(Sent::Posted(id)) => posting.post = posting.post.or(id),
            Ok(Sent::Held) => host.report_trouble(now, Topic::Held, label, true)?,
            Err(Fault::Refused(why)) if !editing => {
                // The forum has answered, so nothing is in flight; one more read settles it.
                host.store.save_posting(&Posting { sent_at: now - IN_FLIGHT, ..posting })?;
                return Ok(Err(Fault::Refused(why)));
            }
            Err(fault) => return Ok(Err(fault)),
        }
        tracing::info!(post = posting.post, "{} \"{label}\"", if editing { "updated" } else { "posted" });
        host.store.save_posting(&Posting { landed: true, ..posting })?;
        Ok(Ok(()))
    }
}
