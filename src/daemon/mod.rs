//! The running daemon: a loop over the forum's events, and beside it mail out and mail in, so that a slow server
//! holds up no other.

mod collector;
mod courier;
mod messenger;
pub mod presence;
mod publisher;
#[cfg(test)]
mod tests;

use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use chrono::TimeDelta;
use tokio::sync::watch;

use self::collector::Collector;
use self::courier::Courier;
use self::presence::Presence;
use crate::campaign::{Abilities, Host};
use crate::orders::blocks::{self, Header};
use crate::report::notice::{Notice, Topic};
use crate::store::records::{Lane, Outgoing, Recipient, Time};
use crate::venues::forum::client::Forum;
use crate::venues::forum::{Fault, Post, Snapshot};

pub type Clock = Arc<dyn Fn() -> Time + Send + Sync>;

pub fn system_clock() -> Clock {
    Arc::new(chrono::Utc::now)
}

/// The thread is read this long before a deadline, so that a last edit counts.
const LAST_LOOK: TimeDelta = TimeDelta::seconds(2);
/// No post is begun this near to that read, lest it be made late.
const HUSH: TimeDelta = TimeDelta::seconds(5);
/// A sleep is cut short this often, to notice a changed clock and to feed the watchdog.
const LONGEST_SLEEP: Duration = Duration::from_secs(60);
/// A step that is under way gets this long to finish when the daemon is told to stop.
const STOP_WITHIN: Duration = Duration::from_secs(20);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Event {
    Poll,
    Post,
    Message,
}

pub struct Daemon {
    host: Rc<Host>,
    clock: Clock,
    forum: Forum,
    courier: Rc<Courier>,
    /// When the last read began, whatever came of it.
    last_poll: Option<Time>,
    poll_ended: Time,
    failed_polls: u32,
    /// Polls since the deadline, which is still open because something could not be read.
    overdue_polls: u32,
    /// Of one post, in a row.
    refusals: u32,
    /// A rejection is noted only once, so that `check --online` can take it back.
    rejection_noted: bool,
    /// The GM has been told directly that the database takes no writes.
    alarmed: bool,
    /// The forum asked to be left alone until then, or a step failed.
    quiet_until: Time,
    last_post: Time,
}

/// 30 s, doubling to half an hour.
fn back_off(failures: u32) -> TimeDelta {
    (TimeDelta::seconds(30) * (1 << failures.min(6))).min(TimeDelta::minutes(30))
}

/// No wait is anywhere near an hour, so a later time comes from a clock that has since been set back.
fn when_due(outgoing: &Outgoing, now: Time) -> Time {
    if outgoing.next_try > now + TimeDelta::hours(1) { now } else { outgoing.next_try.max(now) }
}

impl Daemon {
    pub fn new(host: Rc<Host>, clock: Clock) -> Result<Self> {
        let mut forum = Forum::new(&host.config.forum)?;
        forum.on_each_request(presence::heartbeat);
        forum.rejected = host.rejected_login(&forum)?;
        Ok(Self {
            courier: Courier::new(host.clone(), clock.clone())?.into(),
            rejection_noted: forum.rejected.is_some(),
            host,
            clock,
            forum,
            overdue_polls: 0,
            refusals: 0,
            alarmed: false,
            last_poll: None,
            poll_ended: Time::UNIX_EPOCH,
            failed_polls: 0,
            quiet_until: Time::UNIX_EPOCH,
            last_post: Time::UNIX_EPOCH,
        })
    }

    /// Runs until `stop` resolves.
    pub async fn run(mut self, presence: Presence, stop: impl Future<Output = ()>) -> Result<()> {
        let (clock, courier) = (self.clock.clone(), self.courier.clone());
        let mut collector = Collector::new(self.host.clone(), clock.clone())?;
        // True once it is time to stop. Any send wakes every loop.
        let bell = watch::Sender::new(false);
        let watching = keep_stepping(&clock, &bell, async || {
            presence::heartbeat();
            self.step().await
        });
        let mailing = keep_stepping(&clock, &bell, async || courier.step().await);
        let collecting = keep_stepping(&clock, &bell, async || collector.step().await);
        let listening = async {
            tokio::select! {
                () = stop => {}
                () = presence.listen(|| bell.send_modify(|_| ())) => {}
            }
            presence::stopping();
            bell.send_replace(true);
            tokio::time::sleep(STOP_WITHIN).await;
        };
        presence::ready();
        tokio::select! {
            _ = async { tokio::join!(watching, mailing, collecting) } => {}
            () = listening => {}
        }
        Ok(())
    }

    /// Handles the next event if it is due, and otherwise says when it will be.
    async fn step(&mut self) -> Option<Time> {
        let now = (self.clock)();
        let outcome = match self.next_event(now) {
            Ok((_, due)) if due > now => return Some(due),
            Ok((Event::Poll, _)) => {
                let polled = self.poll().await;
                self.poll_ended = (self.clock)();
                polled
            }
            Ok((Event::Post, _)) => self.publish().await,
            Ok((Event::Message, _)) => self.send_message().await,
            Err(error) => Err(error),
        };
        let Err(error) = outcome.and_then(|()| self.note_recovery(now)) else { return None };
        self.quiet_until = now + back_off(0);
        // What went wrong may have been the record of a read, which must then be made again.
        self.last_poll = None;
        if let Err(worse) = self.host.report_trouble(now, Topic::Daemon, &format!("{error:#}"), true) {
            tracing::error!("cannot write to the database: {worse:#}");
            self.alarmed = self.alarmed || self.courier.raise_alarm(format!("{error:#}")).await.is_ok();
        }
        Some(self.quiet_until)
    }

    fn note_recovery(&mut self, now: Time) -> Result<()> {
        if self.alarmed {
            let notice = Notice::TroubleOver { topic: Topic::Daemon };
            let label = format!("trouble {now} is over");
            self.host.tell(now, &label, Recipient::Gm, self.host.config.gm.language, &notice)?;
            self.alarmed = false;
        }
        self.host.clear_trouble(now, Topic::Daemon)
    }

    fn next_event(&self, now: Time) -> Result<(Event, Time)> {
        let interval = self.host.config.forum.poll;
        let deadline = self.host.deadline()?;
        // However slow the reads are, a post gets its chance between two of them.
        let after =
            |last: Time, wait: TimeDelta| (last + wait).max(self.poll_ended.min(now) + TimeDelta::milliseconds(50));
        let poll = match (self.last_poll.filter(|&last| last <= now), deadline) {
            (None, _) => now,
            (Some(last), Some(deadline)) if last < deadline - LAST_LOOK => {
                after(last, interval).min(deadline - LAST_LOOK)
            }
            (Some(last), Some(deadline)) if last <= deadline => deadline + TimeDelta::milliseconds(1),
            (Some(last), Some(_)) => after(last, interval.min(back_off(self.overdue_polls.saturating_sub(1)))),
            (Some(last), None) => after(last, interval),
        };
        let hushed =
            |time: Time| deadline.is_some_and(|deadline| (deadline - LAST_LOOK - HUSH..=deadline).contains(&time));
        let rested = self.last_post.min(now) + self.flood_interval();
        let mut next = (Event::Poll, poll);
        // Nothing is sent to a forum that has not just been read.
        let may_send = self.last_poll.is_some() && self.failed_polls == 0;
        for (event, lane) in
            [(Event::Post, Lane::Post), (Event::Message, Lane::Message)].into_iter().filter(|_| may_send)
        {
            let due = self.host.store.next_in(lane)?.map(|outgoing| when_due(&outgoing, now).max(rested));
            next = due.filter(|&due| due < next.1 && !hushed(due)).map_or(next, |due| (event, due));
        }
        let (event, due) = next;
        Ok((event, due.max(self.quiet_until.min(now + TimeDelta::hours(6)))))
    }

    async fn poll(&mut self) -> Result<()> {
        let (host, began) = (self.host.clone(), (self.clock)());
        self.last_poll = Some(began);
        self.overdue_polls = if host.deadline()?.is_some_and(|due| began > due) { self.overdue_polls + 1 } else { 0 };
        let read = match self.forum.site().await {
            Ok(site) => self.read_thread(&site.identity()).await?,
            Err(fault) => Err(fault),
        };
        match read {
            Ok(snapshot) => {
                self.failed_polls = 0;
                host.work((self.clock)(), |desk| desk.take_thread(&snapshot, began))?;
                [Topic::Reading, Topic::Login, Topic::Wall]
                    .into_iter()
                    .try_for_each(|topic| host.clear_trouble(began, topic))?;
                self.read_messages(began).await
            }
            Err(fault) => {
                self.failed_polls += 1;
                // Reminders go by mail, and need not wait for the forum.
                host.work(began, |_| Ok(()))?;
                self.complain(Topic::Reading, &fault, self.overdue_polls > 2)
            }
        }
    }

    async fn read_thread(&mut self, identity: &str) -> Result<Result<Snapshot, Fault>> {
        let host = self.host.clone();
        host.note_abilities(Abilities { by_hand: !self.forum.may_post(), ..host.abilities()? })?;
        if host.store.thread()?.1 != identity {
            host.work((self.clock)(), |desk| desk.settle_in(identity))?;
        }
        let stage = host.store.current_stage()?;
        let wanted = |post: &Post| {
            let is_current = |header: &Header| {
                matches!(header, Header::Orders { turn, .. } if *turn == stage.turn) || *header == Header::Roster
            };
            blocks::read(&post.body).blocks.iter().any(|block| is_current(&block.header))
        };
        Ok(self.forum.read(&host.store.reach(stage.since)?, wanted).await)
    }

    fn complain(&mut self, topic: Topic, fault: &Fault, urgent: bool) -> Result<()> {
        let now = (self.clock)();
        match fault {
            Fault::Login(detail) => {
                if !self.rejection_noted {
                    self.host.note_login(&self.forum)?;
                    self.rejection_noted = self.forum.rejected.is_some();
                }
                self.host.report_trouble(now, Topic::Login, &detail.to_string(), true)
            }
            Fault::Unavailable { detail, retry_after } => {
                self.quiet_until = now + retry_after.unwrap_or_default();
                self.host.report_trouble(now, topic, &detail.to_string(), urgent)
            }
            Fault::Wall => self.host.report_trouble(now, Topic::Wall, &fault.to_string(), true),
            Fault::Refused(detail) => self.host.report_trouble(now, topic, &detail.to_string(), urgent),
        }
    }
}

/// A step gives None if it did something, which may have made work for the other loops, or else when it is next due.
async fn keep_stepping(clock: &Clock, bell: &watch::Sender<bool>, mut step: impl AsyncFnMut() -> Option<Time>) {
    let longest = presence::heartbeat_interval().map_or(LONGEST_SLEEP, |interval| interval.min(LONGEST_SLEEP));
    let mut ringing = bell.subscribe();
    while !*ringing.borrow_and_update() {
        if let Some(next) = step().await {
            let _ = tokio::time::timeout((next - clock()).to_std().unwrap_or_default().min(longest), ringing.changed())
                .await;
        } else {
            bell.send_modify(|_| ());
            // Writing mail into a folder never waits, and must not keep the other loops from their turn.
            tokio::task::yield_now().await;
        }
    }
}
