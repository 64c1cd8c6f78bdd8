//! Makes each post exactly once.
//!
//! Every part carries a reference, which is stored before the part is sent. After an unclear outcome, the part is
//! sent again only once a later read of the thread has failed to find that reference.

use anyhow::Result;
use url::Url;

use super::client::Forum;
use super::fault::{Failed, Fault};
use super::parts::{self, Part};
use super::words::{Sent, Words, opening_of, place_picture};
use crate::campaign::Campaign;
use crate::campaign::outbox::parcel::Parcel;
use crate::campaign::outbox::trouble::{self, Urgency};
use crate::campaign::venue::Delivery;
use crate::i18n::phrase;
use crate::report::notice::Notice;
use crate::report::trouble::Topic;
use crate::store::records::{Channel, Content, Kind, Label, Posting, Recipient};
use crate::time::{Clock, Span, Time};

/// A request that timed out may still be carried out this much later.
const IN_FLIGHT: Span = Span::from_secs(45);
/// After this many refusals a minor post is dropped, and any other goes without its picture, so that neither can hold
/// up the results.
const PATIENT_TRIES: u32 = 3;
const LONGEST_WAIT_FOR_GM: Span = Span::from_mins(30);

#[derive(Default)]
pub struct Publisher {
    /// The label of the post that the forum last refused, and how many times in a row.
    refused: (String, u32),
}

/// One try at one post.
struct Attempt<'a> {
    forum: &'a mut Forum,
    parcel: &'a Parcel,
    campaign: &'a Campaign,
    clock: &'a Clock,
    with_picture: bool,
    /// False once the forum has refused to: most allow edits only for a time.
    may_edit: bool,
}

impl Publisher {
    /// Even posts with no picture are being refused.
    pub fn is_shut_out(&self) -> bool {
        self.refused.1 > PATIENT_TRIES
    }

    pub async fn publish(
        &mut self,
        forum: &mut Forum,
        parcel: &Parcel,
        campaign: &Campaign,
        clock: &Clock,
    ) -> Result<Delivery, Failed> {
        let outgoing = &parcel.outgoing;
        let label = &outgoing.label;
        let refusals = if self.refused.0 == label.text { self.refused.1 } else { 0 };
        let may_edit = refusals < PATIENT_TRIES - 1;
        let with_picture = refusals < PATIENT_TRIES;
        let outcome = Attempt { forum, parcel, campaign, clock, with_picture, may_edit }.run().await;
        match &outcome {
            Err(Failed::Forum(Fault::Refused(why))) if label.kind.is_kept_up_to_date() && !may_edit => {
                tracing::warn!(label = label.text, "dropped a post: {why}");
                self.refused.1 = 0;
                return Ok(Delivery::Dropped);
            }
            Err(Failed::Forum(Fault::Refused(_))) => self.refused = (label.text.clone(), refusals + 1),
            Ok(Delivery::Done | Delivery::PartSent) | Err(Failed::Forum(_)) => self.refused.1 = 0,
            Ok(Delivery::Later(_) | Delivery::AfterRead | Delivery::Dropped) | Err(Failed::Own(_)) => {}
        }
        outcome
    }
}

fn unsent(Part { reference, text }: Part, now: Time) -> Posting {
    Posting { reference, sent_at: now, landed: false, post: None, text, seen: false }
}

impl Attempt<'_> {
    async fn run(mut self) -> Result<Delivery, Failed> {
        let site = self.forum.site().await?;
        let label = &self.parcel.outgoing.label;
        let is_minor = label.kind.is_kept_up_to_date();
        let can_edit = self.forum.may_post() && site.engine.can_edit();
        // A minor post that cannot be edited is made again if it changes, unless it is only the acknowledgement.
        let revision = match (is_minor, can_edit || label.kind == Kind::Acknowledgement) {
            (false, _) => String::new(),
            (true, true) => format!(" in thread {}", self.campaign.store.read(|store| store.thread())?.number),
            (true, false) => self.parcel.document.plain(),
        };
        let mut revised = Label { text: format!("{}{revision}", label.text), ..*label };
        if is_minor && can_edit {
            revised = self.latest_of(revised)?;
        }
        let markup = &site.engine.markup;
        let is_attached = self.forum.may_post() && site.engine.picture.is_some();
        let image = self.address_of_map()?.filter(|_| !is_attached).and_then(|address| markup.image(&address));
        let limit = self.forum.post_limit().saturating_sub(image.as_ref().map_or(0, String::len));
        let mut parts = parts::split(self.campaign, markup, &self.parcel.document, &revised, limit)?;
        if let Some(first) = parts.first_mut().filter(|_| self.with_picture) {
            first.text = place_picture(&first.text, &self.opening(), image.as_deref());
        }
        match self.forum.may_post() {
            true => self.send_next(parts, is_minor && can_edit).await,
            false if label.kind == Kind::Acknowledgement => Ok(Delivery::Done),
            false => Ok(self.hand_to_gm(parts)?),
        }
    }

    /// A post that can no longer be edited is followed by a new one, which is kept up to date in its turn.
    fn latest_of(&self, first: Label) -> Result<Label> {
        let posting =
            |label: &Label| self.campaign.store.read(|store| store.posting(&self.campaign.keys.reference(label, 1)));
        let mut latest = first;
        while posting(&latest.and("again"))?.is_some() {
            latest = latest.and("again");
        }
        let is_closed = !self.may_edit && posting(&latest)?.is_some_and(|posting| posting.landed);
        Ok(if is_closed { latest.and("again") } else { latest })
    }

    fn save(&self, posting: &Posting) -> Result<()> {
        self.campaign.store.write(|store| store.save_posting(posting))
    }

    /// Done once the GM says that every part is posted, or each has been found in the thread.
    fn hand_to_gm(&self, parts: Vec<Part>) -> Result<Delivery> {
        self.campaign.with_outbox((self.clock)(), |outbox| {
            let mut waiting = Vec::new();
            for part in parts {
                if !outbox.store.posting(&part.reference)?.is_some_and(|earlier| earlier.landed) {
                    waiting.push(unsent(part, outbox.now));
                }
            }
            let Some(last) = waiting.last() else { return Ok(Delivery::Done) };
            waiting.iter().try_for_each(|posting| outbox.store.save_posting(posting))?;
            let parts = waiting.iter().map(|part| part.text.lines().map(str::to_owned).collect()).collect();
            let language = self.campaign.settings.gm.language;
            let notice = Notice::PostByHand { title: self.parcel.document.title(), parts };
            let document = self.campaign.texts.say(language, "notice", &notice)?;
            let content = Content::Words { document, picture_of: self.parcel.outgoing.message.content.edition() };
            outbox.send(&Label::notice("paste").and(&last.reference), Recipient::Gm, language, content)?;
            Ok(Delivery::Later(outbox.now + self.forum.config.poll.min(LONGEST_WAIT_FOR_GM)))
        })
    }

    async fn send_next(&mut self, parts: Vec<Part>, may_edit: bool) -> Result<Delivery, Failed> {
        let count = parts.len();
        let now = (self.clock)();
        for (index, part) in parts.into_iter().enumerate() {
            let posting = match self.campaign.store.read(|store| store.posting(&part.reference))? {
                Some(earlier) if earlier.landed && may_edit && earlier.text != part.text && earlier.post.is_some() => {
                    Posting { text: part.text, ..earlier }
                }
                Some(earlier) if earlier.landed => continue,
                Some(earlier) => match self.wait_for(earlier, now)? {
                    Some(wait) => return Ok(wait),
                    None => unsent(part, now),
                },
                None => unsent(part, now),
            };
            let picture = if index == 0 { self.picture() } else { None };
            self.send(posting, picture.as_deref()).await?;
            return Ok(if index + 1 == count { Delivery::Done } else { Delivery::PartSent });
        }
        Ok(Delivery::Done)
    }

    /// None once it is sure that an earlier try did not get through.
    fn wait_for(&self, earlier: Posting, now: Time) -> Result<Option<Delivery>> {
        if earlier.sent_at > now {
            // The clock has been set back since.
            self.save(&Posting { sent_at: now, ..earlier })?;
            return Ok(Some(Delivery::Later(now)));
        }
        let settled = earlier.sent_at + IN_FLIGHT;
        let read_at = self.campaign.store.read(|store| store.channel(Channel::Thread))?.read_at;
        Ok(match read_at {
            Some(read) if (settled..=now).contains(&read) => None,
            _ if now < settled => Some(Delivery::Later(settled)),
            _ => Some(Delivery::AfterRead),
        })
    }

    /// On the campaign's public pages.
    fn address_of_map(&self) -> Result<Option<Url>> {
        let settings = &self.campaign.settings;
        let site = settings.public_url.as_ref().filter(|_| settings.pictures);
        let Some((site, edition)) = site.zip(self.parcel.outgoing.message.content.edition()) else { return Ok(None) };
        let filed = self.campaign.store.read(|store| store.editions_filed_for(None))?;
        Ok(filed
            .iter()
            .find(|one| one.id == edition)
            .and_then(|one| site.join(&format!("stage-{}.png", one.stage)).ok()))
    }

    fn opening(&self) -> String {
        self.forum.engine().map(|engine| opening_of(&self.parcel.document, &engine.markup)).unwrap_or_default()
    }

    fn picture(&self) -> Option<Vec<u8>> {
        let rules = self.forum.engine()?.picture.as_ref().filter(|_| self.with_picture)?;
        self.campaign.png(self.parcel.picture.as_ref(), self.parcel.language, rules.max_bytes())
    }

    /// Where the forum has joined several of the daemon's posts, an edit must write them all.
    fn whole_text(&self, posting: &Posting) -> Result<String> {
        let joint = self.forum.engine().and_then(|engine| engine.merges_with.as_ref());
        let Some((post, joint)) = posting.post.as_ref().zip(joint) else { return Ok(posting.text.clone()) };
        let joined = self.campaign.store.read(|store| store.postings_in(post))?;
        let text = |one: Posting| if one.reference == posting.reference { posting.text.clone() } else { one.text };
        Ok(joined.into_iter().map(text).collect::<Vec<_>>().join(joint))
    }

    async fn send(&mut self, mut posting: Posting, picture: Option<&[u8]>) -> Result<(), Failed> {
        let is_edit = posting.post.is_some();
        let text = self.whole_text(&posting)?;
        let reply = self
            .forum
            .prepare(&Words { text: &text, edit: posting.post.as_deref(), picture, opening: &self.opening() })
            .await?;
        if !is_edit {
            posting.sent_at = (self.clock)();
            self.save(&posting)?;
        }
        let sent = self.forum.send(reply).await;
        let now = (self.clock)();
        if !is_edit {
            self.forum.last_sent = now;
        }
        match sent {
            Ok(Sent::Posted(id)) => posting.post = posting.post.or(id),
            Ok(Sent::Held) => {
                let detail = phrase!("forum.held", title = self.parcel.document.title());
                self.campaign
                    .with_outbox(now, |outbox| trouble::report(outbox, Topic::Held, detail, Urgency::AtOnce))?;
            }
            Err(refusal @ Fault::Refused(_)) if !is_edit => {
                // The forum has answered, so nothing is in flight, and one more read settles it.
                self.save(&Posting { sent_at: now - IN_FLIGHT, ..posting })?;
                return Err(refusal.into());
            }
            Err(fault) => return Err(fault.into()),
        }
        let label = &self.parcel.outgoing.label.text;
        tracing::info!(post = posting.post, label, "{}", if is_edit { "edited" } else { "posted" });
        Ok(self.save(&Posting { landed: true, ..posting })?)
    }
}
