//! Sends the outbox's posts, each exactly once.
//!
//! Every part carries a reference, which is stored before the part is sent. After an unclear outcome,
//! the part is sent again only once a later read of the thread has failed to find that reference.

use anyhow::Result;
use chrono::TimeDelta;

use super::{Daemon, back_off};
use crate::campaign::acknowledge;
use crate::report::notice::{Notice, Topic};
use crate::report::picture::Chart;
use crate::store::records::{Lane, Message, Outgoing, Posting, Recipient, Time};
use crate::text::document::Document;
use crate::venues::forum::engine::Engine;
use crate::venues::forum::{Fault, Sent, Words};

/// Room for the lines with the reference and the picture.
pub(super) const FOOTER_CHARS: usize = 160;
/// A request that timed out may still be carried out this much later.
const IN_FLIGHT: TimeDelta = TimeDelta::seconds(45);
/// After this many refusals a minor post is dropped, and any other goes without its picture, so that neither
/// can hold up the results.
const PATIENT_TRIES: u32 = 3;

enum Progress {
    Done,
    /// One part has gone, or something must be waited for.
    Later(Time),
}

/// The outer error is the daemon's own; the inner, the forum's.
type Attempt<T> = Result<Result<T, Fault>>;

impl Daemon {
    pub(super) fn flood_interval(&self) -> TimeDelta {
        let usual = self.forum.engine().map_or(0, |engine| engine.flood_seconds);
        TimeDelta::seconds(self.host.config.forum.flood_seconds.unwrap_or(usual).into())
    }

    pub(super) fn post_limit(&self) -> usize {
        self.host.config.forum.max_post_chars.or(self.forum.engine().map(|engine| engine.max_post_chars)).unwrap_or(0)
    }

    pub(super) async fn publish(&mut self) -> Result<()> {
        let host = self.host.clone();
        let Some(outgoing @ Outgoing { message: Message::Post { document, chart, minor }, label, tries, .. }) =
            &host.store.next_in(Lane::Post)?
        else {
            return Ok(());
        };
        let can_edit = self.forum.may_post() && self.forum.engine().is_some_and(Engine::can_edit);
        // A minor post that cannot be edited is made again if it changes, unless it is only the acknowledgement.
        let revision = match (*minor, can_edit || acknowledge::is_label(label)) {
            (false, _) => String::new(),
            (true, true) => format!(" in thread {}", host.store.thread()?.0),
            (true, false) => document.plain(),
        };
        let parts = self.parts_of(document, &format!("{label}{revision}"))?;
        let outcome = match self.forum.may_post() {
            true => self.send_next_part(parts, label, chart.as_ref(), *minor && can_edit).await?,
            false if acknowledge::is_label(label) => Ok(Progress::Done),
            false => Ok(self.hand_to_gm(parts, document.title(), chart.clone())?),
        };
        let now = (self.clock)();
        match outcome {
            Ok(Progress::Done) => host.store.finish(outgoing).and_then(|()| host.clear_trouble(now, Topic::Posting)),
            Ok(Progress::Later(time)) => host.store.try_at(outgoing.id, time),
            Err(Fault::Refused(why)) if *minor && tries + 1 >= PATIENT_TRIES => {
                tracing::warn!(label, "dropped a post: {why}");
                host.store.finish(outgoing)
            }
            Err(fault) => {
                let is_refusal = matches!(fault, Fault::Refused(_));
                self.refusals = (self.refusals + 1) * u32::from(is_refusal);
                let wait =
                    back_off(*tries).min(host.config.forum.poll.max(self.flood_interval()) * (*tries as i32 + 1));
                host.store.postpone(outgoing.id, now + wait, &fault.to_string())?;
                self.complain(Topic::Posting, &fault, self.refusals > PATIENT_TRIES)
            }
        }
    }

    /// Each in the forum's markup, within its limit, and with its reference.
    fn parts_of(&self, document: &Document, name: &str) -> Result<Vec<Posting>> {
        let Some(Engine { markup, .. }) = self.forum.engine() else { anyhow::bail!("the forum has not been read yet") };
        let parts = markup.split(document.lines(), self.post_limit().saturating_sub(FOOTER_CHARS));
        let (count, sent_at) = (parts.len(), (self.clock)());
        let posting = |(part, lines): (usize, Vec<_>)| {
            let reference = self.host.reference(name, part);
            let text = markup.write_part(&lines, &self.host.reference_line(&reference, part, count)?);
            Ok(Posting { reference, sent_at, landed: false, post: None, text, seen: false })
        };
        (1..).zip(parts).map(posting).collect()
    }

    /// Done once the GM says that every part is posted, or each has been found in the thread.
    fn hand_to_gm(&self, parts: Vec<Posting>, title: String, chart: Option<Chart>) -> Result<Progress> {
        let (host, now, mut waiting) = (&self.host, (self.clock)(), Vec::new());
        host.store.atomically(|| {
            for part in parts {
                if !host.store.posting(&part.reference)?.is_some_and(|earlier| earlier.landed) {
                    host.store.save_posting(&part)?;
                    waiting.push(part);
                }
            }
            let Some(last) = waiting.last() else { return Ok(Progress::Done) };
            let parts = waiting.iter().map(|part| part.text.lines().map(str::to_owned).collect()).collect();
            let (label, notice) = (format!("paste {}", last.reference), Notice::PostByHand { title, parts });
            host.mail(
                now,
                &label,
                Recipient::Gm,
                chart,
                |texts, language| Ok(texts.say(language, "notice", &notice)?),
            )?;
            Ok(Progress::Later(now + host.config.forum.poll.min(TimeDelta::minutes(30))))
        })
    }

    async fn send_next_part(
        &mut self,
        parts: Vec<Posting>,
        label: &str,
        chart: Option<&Chart>,
        editable: bool,
    ) -> Attempt<Progress> {
        let (host, count, now) = (self.host.clone(), parts.len(), (self.clock)());
        for (index, part) in parts.into_iter().enumerate() {
            let posting = match host.store.posting(&part.reference)? {
                Some(earlier) if earlier.landed && editable && earlier.text != part.text && earlier.post.is_some() => {
                    Posting { text: part.text, ..earlier }
                }
                Some(earlier) if earlier.landed => continue,
                // The clock has been set back since.
                Some(earlier) if earlier.sent_at > now => {
                    host.store.save_posting(&Posting { sent_at: now, ..earlier })?;
                    return Ok(Ok(Progress::Later(now)));
                }
                Some(earlier) => {
                    let settled = earlier.sent_at + IN_FLIGHT;
                    if host.store.note::<Time>("last read")?.is_none_or(|read| !(settled..=now).contains(&read)) {
                        self.last_poll = self.last_poll.filter(|_| now < settled);
                        return Ok(Ok(Progress::Later(settled.max(now))));
                    }
                    part
                }
                None => part,
            };
            let rules = self.forum.engine().and_then(|engine| engine.picture.as_ref());
            let rules = rules.filter(|_| index == 0 && self.refusals < PATIENT_TRIES);
            let picture =
                rules.and_then(|rules| host.picture(chart, host.config.language, rules.max_kb.saturating_mul(1000)));
            let sent = self.send_part(posting, label, picture.as_deref()).await?;
            return Ok(sent.map(|()| if index + 1 == count { Progress::Done } else { Progress::Later((self.clock)()) }));
        }
        Ok(Ok(Progress::Done))
    }

    /// Where the forum has joined several of the daemon's posts, an edit must write them all.
    fn whole_text(&self, posting: &Posting) -> Result<String> {
        let (Some(post), Some(joint)) =
            (&posting.post, self.forum.engine().and_then(|engine| engine.merges_with.as_ref()))
        else {
            return Ok(posting.text.clone());
        };
        let text = |one: Posting| if one.reference == posting.reference { posting.text.clone() } else { one.text };
        Ok(self.host.store.postings_in(post)?.into_iter().map(text).collect::<Vec<_>>().join(joint))
    }

    async fn send_part(&mut self, mut posting: Posting, label: &str, picture: Option<&[u8]>) -> Attempt<()> {
        let (host, editing, text) = (self.host.clone(), posting.post.is_some(), self.whole_text(&posting)?);
        let reply = match self.forum.prepare(&Words { text: &text, edit: posting.post.as_deref(), picture }).await {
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
            Ok(Sent::Held) => {
                host.report_trouble(now, Topic::Held, &format!("\"{label}\" awaits a moderator"), true)?
            }
            Err(Fault::Refused(why)) if !editing => {
                // The forum has answered, so nothing is in flight; one more read settles it.
                host.store.save_posting(&Posting { sent_at: now - IN_FLIGHT, ..posting })?;
                return Ok(Err(Fault::Refused(why)));
            }
            Err(fault) => return Ok(Err(fault)),
        }
        self.refusals = 0;
        tracing::info!(post = posting.post, label, "{}", if editing { "edited" } else { "posted" });
        host.store.save_posting(&Posting { landed: true, ..posting })?;
        Ok(Ok(()))
    }
}
