//! Tells the GM when the daemon's own work fails, even if the database takes no writes.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;

use crate::campaign::Campaign;
use crate::campaign::outbox::parcel::Parcel;
use crate::campaign::outbox::trouble::{self, Urgency};
use crate::campaign::venue::Venue;
use crate::i18n::Phrase;
use crate::report::notice::Notice;
use crate::report::trouble::Topic;
use crate::store::explain;
use crate::store::records::{Kind, Label, Recipient};
use crate::time::{Clock, Span, Time};

/// Nobody may try a page again, so its failure counts as over after this long.
const PAGE_FAILURE_LASTS: Span = Span::from_mins(20);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Worker {
    /// By its place in the list of them.
    Venue(usize),
    Drafter,
    Pages,
}

pub struct Alarm {
    campaign: Arc<Campaign>,
    clock: Clock,
    /// It carries letters to addresses, if the campaign sends any.
    venue: tokio::sync::Mutex<Option<Box<dyn Venue>>>,
    /// Those whose last step failed, and when. The trouble is over only once none is left.
    failing: Mutex<BTreeMap<Worker, Time>>,
    is_told_directly: AtomicBool,
}

impl Alarm {
    pub fn new(campaign: Arc<Campaign>, clock: Clock, venue: Option<Box<dyn Venue>>) -> Self {
        Self { campaign, clock, venue: venue.into(), failing: Mutex::default(), is_told_directly: false.into() }
    }

    pub async fn raise(&self, worker: Worker, error: &anyhow::Error) {
        let now = (self.clock)();
        self.failing.lock().unwrap_or_else(PoisonError::into_inner).insert(worker, now);
        let detail = explain(error);
        let queued = self
            .campaign
            .with_outbox(now, |outbox| trouble::report(outbox, Topic::Daemon, detail.clone(), Urgency::AtOnce));
        let Err(worse) = queued else { return };
        tracing::error!("{error:#}; and cannot write to the database: {worse:#}");
        let mut venue = self.venue.lock().await;
        if !self.is_told_directly.load(Ordering::SeqCst) {
            self.is_told_directly.store(self.tell_directly(&mut venue, &detail, now).await, Ordering::SeqCst);
        }
    }

    /// Why the daemon is stopping.
    pub async fn give_last_word(&self, error: &anyhow::Error) {
        self.tell_directly(&mut *self.venue.lock().await, &explain(error), (self.clock)()).await;
    }

    /// Some worker's last step failed. This is known even when nothing can be stored.
    pub fn is_raised(&self) -> bool {
        !self.failing.lock().unwrap_or_else(PoisonError::into_inner).is_empty()
    }

    async fn tell_directly(&self, venue: &mut Option<Box<dyn Venue>>, detail: &Phrase, now: Time) -> bool {
        let Some(venue) = venue else { return false };
        let campaign = &self.campaign;
        let notice = Notice::Trouble {
            topic: Topic::Daemon,
            detail: campaign.texts.word(campaign.settings.gm.language, detail),
        };
        match Parcel::unqueued(campaign, Label::new(Kind::Trouble, now), &notice, now) {
            Ok(parcel) => venue.deliver(&parcel, campaign, &self.clock).await.is_ok(),
            Err(_) => false,
        }
    }

    /// This worker is well.
    pub fn clear(&self, worker: Worker) -> Result<()> {
        let now = (self.clock)();
        let mut failing = self.failing.lock().unwrap_or_else(PoisonError::into_inner);
        failing.retain(|&one, &mut since| one != worker && (one != Worker::Pages || now < since + PAGE_FAILURE_LASTS));
        if !failing.is_empty() {
            return Ok(());
        }
        drop(failing);
        let is_stored =
            self.campaign.store.read(|store| store.troubles())?.iter().any(|one| one.topic == Topic::Daemon);
        if is_stored {
            self.campaign.with_outbox(now, |outbox| trouble::clear(outbox, Topic::Daemon))?;
        } else if self.is_told_directly.load(Ordering::SeqCst) {
            let label = Label::new(Kind::Trouble, now).and("is over");
            let notice = Notice::TroubleOver { topic: Topic::Daemon };
            self.campaign.with_outbox(now, |outbox| outbox.notify(&label, Recipient::Gm, &notice))?;
        }
        self.is_told_directly.store(false, Ordering::SeqCst);
        Ok(())
    }
}
