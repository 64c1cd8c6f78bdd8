//! Works one venue: decides when to read it and when to send to it, and records what came of each.

use std::sync::Arc;

use anyhow::Result;

use super::alarm::{Alarm, Worker};
use crate::campaign::cycle::absence;
use crate::campaign::outbox::Outbox;
use crate::campaign::outbox::routing::{self, back_off};
use crate::campaign::outbox::trouble::{self, Urgency};
use crate::campaign::venue::{Abilities, Delivery, Extent, Outage, Service, Setback, Venue};
use crate::campaign::{Campaign, changes};
use crate::store::Reader;
use crate::store::records::{Channel, Outgoing};
use crate::time::{Clock, Span, Time};

/// A venue is read this long before a deadline, so that a last edit counts.
const LAST_LOOK: Span = Span::from_secs(2);
/// Nothing is sent this near to that read, or the read might be late.
const HUSH: Span = Span::from_secs(5);
/// However slow the reads are, a message gets this long between two of them to begin.
const BETWEEN_READS: Span = Span::from_millis(50);
/// No venue is left alone for longer, even if the clock has been set back.
const LONGEST_QUIET: Span = Span::from_hours(25);
/// A trouble is urgent once it has kept a deadline open for this many reads.
const OVERDUE_READS: u32 = 3;

#[derive(Clone, Copy)]
enum Task {
    Read,
    Send(Service),
}

pub struct Runner {
    worker: Worker,
    venue: Box<dyn Venue>,
    abilities: Abilities,
    campaign: Arc<Campaign>,
    clock: Clock,
    alarm: Arc<Alarm>,
    /// When the last read began, whatever came of it. None calls for one at once.
    read_began: Option<Time>,
    read_ended: Time,
    /// In a row. While there are any, the venue is down.
    failed_reads: u32,
    /// Reads since the deadline, which is still open because something could not be read.
    overdue_reads: u32,
    /// The venue asked to be left alone until then, or a step failed.
    quiet_until: Time,
}

fn deadline(store: &Reader) -> Result<Option<Time>> {
    Ok(store.current_stage()?.closes_at(&store.progress()?))
}

fn clear_troubles(outbox: Outbox, service: Service) -> Result<()> {
    service.topics.iter().try_for_each(|&topic| trouble::clear(outbox, topic))
}

impl Runner {
    pub fn new(
        worker: Worker,
        venue: Box<dyn Venue>,
        campaign: Arc<Campaign>,
        clock: Clock,
        alarm: Arc<Alarm>,
    ) -> Self {
        Self {
            worker,
            abilities: venue.abilities(),
            venue,
            campaign,
            clock,
            alarm,
            read_began: None,
            read_ended: Time::UNIX_EPOCH,
            failed_reads: 0,
            overdue_reads: 0,
            quiet_until: Time::UNIX_EPOCH,
        }
    }

    /// Does the next task if it is due, and otherwise says when it will be.
    pub async fn step(&mut self) -> Option<Time> {
        let now = (self.clock)();
        self.quiet_until = self.quiet_until.min(now + LONGEST_QUIET);
        if self.quiet_until > now {
            return Some(self.quiet_until);
        }
        match self.work(now).await {
            Ok(next) => next,
            Err(error) => {
                self.quiet_until = now + back_off(0);
                // What went wrong may have been the record of a read, which must then be made again.
                self.read_began = None;
                self.alarm.raise(self.worker, &error).await;
                None
            }
        }
    }

    async fn work(&mut self, now: Time) -> Result<Option<Time>> {
        let (task, due) = self.campaign.store.read(|store| self.next_task(store, now))?;
        match task {
            _ if due > now => {}
            Task::Read => self.read().await?,
            Task::Send(service) => self.send(service).await?,
        }
        self.alarm.clear(self.worker)?;
        Ok((due > now).then_some(due))
    }

    fn next_task(&self, store: &Reader, now: Time) -> Result<(Task, Time)> {
        let is_read = !self.abilities.reads.is_empty();
        let deadline = deadline(store)?.filter(|_| is_read);
        let mut next = (Task::Read, if is_read { self.next_read(deadline, now) } else { Time::MAX });
        if is_read && store.read_asked_at()?.is_some_and(|asked| asked <= now && Some(asked) > self.read_began) {
            return Ok((Task::Read, now));
        }
        // Nothing is sent to a venue that has not just been read.
        if is_read && (self.read_began.is_none() || self.failed_reads > 0) {
            return Ok(next);
        }
        let is_hushed =
            |time: Time| deadline.is_some_and(|deadline| (deadline - LAST_LOOK - HUSH..=deadline).contains(&time));
        for &service in &self.abilities.sends {
            let due = routing::next_due(store, service.channel, now)?.map(|due| due.max(self.venue.ready_at(now)));
            if let Some(due) = due.filter(|&due| due < next.1 && !is_hushed(due)) {
                next = (Task::Send(service), due);
            }
        }
        Ok(next)
    }

    fn next_read(&self, deadline: Option<Time>, now: Time) -> Time {
        let Some(last) = self.read_began.filter(|&last| last <= now) else { return now };
        let usual = self.abilities.poll;
        // A server may lock an account whose login keeps failing. The thread has its own guard against that.
        let slows_down = self.abilities.reads[0].channel != Channel::Thread;
        let poll = match self.failed_reads.checked_sub(1).filter(|_| slows_down) {
            Some(repeats) => usual.saturating_mul(repeats.min(100) as i32 + 1).min(back_off(repeats)).max(usual),
            None => usual,
        };
        let after = |wait: Span| (last + wait).max(self.read_ended.min(now) + BETWEEN_READS);
        match deadline {
            Some(deadline) if last < deadline - LAST_LOOK => after(poll).min(deadline - LAST_LOOK),
            Some(deadline) if last <= deadline => deadline + Span::from_millis(1),
            Some(_) => after(poll.min(back_off(self.overdue_reads.saturating_sub(1)))),
            None => after(poll),
        }
    }

    async fn read(&mut self) -> Result<()> {
        let began = (self.clock)();
        if self.abilities.reads[0].channel == Channel::Thread {
            absence::tell_of_a_missed_deadline(&self.campaign, began)?;
        }
        self.read_began = Some(began);
        let is_overdue = self.campaign.store.read(deadline)?.is_some_and(|deadline| began > deadline);
        self.overdue_reads = if is_overdue { self.overdue_reads + 1 } else { 0 };
        for (index, service) in self.abilities.reads.clone().into_iter().enumerate() {
            let is_read = self.read_channel(service, began, index == 0).await?;
            if index == 0 {
                self.failed_reads = if is_read { 0 } else { self.failed_reads + 1 };
            }
            if !is_read {
                break;
            }
        }
        self.read_ended = (self.clock)();
        Ok(())
    }

    /// False if the venue failed.
    async fn read_channel(&mut self, service: Service, began: Time, is_first: bool) -> Result<bool> {
        let campaign = self.campaign.clone();
        let arrivals = match self.venue.fetch(service.channel, &campaign).await {
            Ok(arrivals) => arrivals,
            Err(Setback::Own(error)) => return Err(error),
            Err(Setback::Recipient(detail)) => return Err(detail.into()),
            Err(Setback::Venue(outage)) => {
                // Reminders need not wait for this venue.
                changes::tick(&campaign, (self.clock)())?;
                let is_awaited = is_first || campaign.store.read(|store| store.channel(service.channel))?.in_use;
                self.report(outage, is_awaited && self.overdue_reads >= OVERDUE_READS)?;
                return Ok(false);
            }
        };
        if arrivals.extent() == Extent::MoreWaiting {
            self.read_began = None;
        }
        changes::receive(&campaign, (self.clock)(), arrivals, began)?;
        campaign.with_outbox(began, |outbox| clear_troubles(outbox, service))?;
        self.venue.tidy(service.channel, &campaign, (self.clock)()).await?;
        Ok(true)
    }

    async fn send(&mut self, service: Service) -> Result<()> {
        let campaign = self.campaign.clone();
        let Some(parcel) = routing::take_next(&campaign, service.channel, (self.clock)())? else { return Ok(()) };
        let delivery = self.venue.deliver(&parcel, &campaign, &self.clock).await;
        let outgoing = &parcel.outgoing;
        let now = (self.clock)();
        match delivery {
            Ok(Delivery::Done) => campaign.with_outbox(now, |outbox| {
                routing::delivered(outbox, outgoing)?;
                clear_troubles(outbox, service)
            }),
            Ok(Delivery::Dropped) => campaign.store.write(|store| store.finish(outgoing)),
            Ok(Delivery::PartSent) => campaign.store.write(|store| store.finish_part(outgoing)),
            Ok(Delivery::Later(time)) => campaign.store.write(|store| store.try_at(outgoing, time)),
            Ok(Delivery::AfterRead) => {
                self.read_began = None;
                Ok(())
            }
            Err(Setback::Recipient(why)) => {
                campaign.with_outbox(now, |outbox| routing::undelivered(outbox, outgoing, why))
            }
            Err(Setback::Venue(outage)) => {
                campaign
                    .store
                    .write(|store| store.postpone(outgoing, now + self.wait_after(outgoing), &outage.detail))?;
                self.report(outage, false)
            }
            Err(Setback::Own(error)) => Err(error),
        }
    }

    /// A post holds up all that follow it, so on a thread that is polled often it is tried as often.
    fn wait_after(&self, failed: &Outgoing) -> Span {
        let wait = back_off(failed.tries);
        let polls = self.abilities.poll.saturating_mul(failed.tries.min(100) as i32 + 1);
        if failed.channel == Channel::Thread { wait.min(polls) } else { wait }
    }

    fn report(&mut self, outage: Outage, holds_up_a_deadline: bool) -> Result<()> {
        let now = (self.clock)();
        self.quiet_until = now + outage.retry_after.unwrap_or_default();
        let urgency = if outage.is_lasting || holds_up_a_deadline { Urgency::AtOnce } else { Urgency::IfItLasts };
        self.campaign.with_outbox(now, |outbox| trouble::report(outbox, outage.topic, outage.detail, urgency))
    }
}
