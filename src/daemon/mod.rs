//! The running daemon: a loop over the forum's events, and beside it the courier, so that slow mail never holds up a poll.

mod courier;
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

use self::courier::Courier;
use self::presence::Presence;
use crate::forum::client::Forum;
use crate::forum::{Fault, Post};
use crate::host::Host;
use crate::orders::blocks::{self, Header};
use crate::report::notice::Topic;
use crate::store::records::Time;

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
}

pub struct Daemon {
    host: Rc<Host>,
    clock: Clock,
    forum: Forum,
    /// When the last read began, whatever came of it.
    last_poll: Option<Time>,
    failed_polls: u32,
    /// The forum asked to be left alone until then, or a step failed.
    quiet_until: Time,
    last_post: Time,
}

/// 30 s, doubling to half an hour.
fn back_off(failures: u32) -> TimeDelta {
    (TimeDelta::seconds(30) * (1 << failures.min(6))).min(TimeDelta::minutes(30))
}

impl Daemon {
    pub fn new(host: Rc<Host>, clock: Clock) -> Result<Self> {
        let mut forum = Forum::new(&host.config.forum)?;
        forum.on_each_request(presence::heartbeat);
        forum.rejected = host.rejected_login(&forum)?;
        Ok(Self {
            host,
            clock,
            forum,
            last_poll: None,
            failed_polls: 0,
            quiet_until: Time::UNIX_EPOCH,
            last_post: Time::UNIX_EPOCH,
        })
    }

    /// Runs until `stop` resolves.
    pub async fn run(mut self, presence: Presence, stop: impl Future<Output = ()>) -> Result<()> {
        let (clock, host) = (self.clock.clone(), self.host.clone());
        let courier = Courier::new(host.clone(), clock.clone())?;
        // True once it is time to stop. Any send wakes both loops.
        let (bell, stopping) = watch::channel(false);
        let watching = async {
            let mut stopping = stopping.clone();
            while !*stopping.borrow_and_update() {
                presence::heartbeat();
                match self.step().await {
                    None => bell.send_modify(|_| ()),
                    Some(next) => wait(&clock, next, &mut stopping).await,
                }
            }
        };
        let mailing = async {
            let mut stopping = stopping.clone();
            while !*stopping.borrow_and_update() {
                if let Some(next) = courier.step().await {
                    wait(&clock, next, &mut stopping).await;
                }
            }
        };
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
            _ = async { tokio::join!(watching, mailing) } => {}
            () = listening => {}
        }
        Ok(())
    }

    /// Handles the next event if it is due, and otherwise says when it will be.
    async fn step(&mut self) -> Option<Time> {
        let now = (self.clock)();
        let outcome = match self.next_event(now) {
            Ok((_, due)) if due > now => return Some(due),
            Ok((Event::Poll, _)) => self.poll().await,
            Ok((Event::Post, _)) => self.publish().await,
            Err(error) => Err(error),
        };
        if let Err(error) = outcome.and_then(|()| self.host.clear_trouble(now, Topic::Daemon)) {
            self.quiet_until = now + back_off(0);
            if let Err(worse) = self.host.report_trouble(now, Topic::Daemon, &format!("{error:#}"), true) {
                tracing::error!("cannot tell the GM: {worse:#}");
            }
            return Some(self.quiet_until);
        }
        None
    }

    fn next_event(&self, now: Time) -> Result<(Event, Time)> {
        let interval = self.host.config.forum.poll;
        let deadline = self.host.deadline()?;
        let poll = match (self.last_poll.filter(|&last| last <= now), deadline) {
            (None, _) => now,
            (Some(last), Some(deadline)) if last < deadline - LAST_LOOK => (last + interval).min(deadline - LAST_LOOK),
            (Some(last), Some(deadline)) if last <= deadline => deadline + TimeDelta::milliseconds(1),
            (Some(last), Some(_)) => last + interval.min(back_off(self.failed_polls.saturating_sub(1))),
            (Some(last), None) => last + interval,
        };
        let hushed =
            |time: Time| deadline.is_some_and(|deadline| (deadline - LAST_LOOK - HUSH..=deadline).contains(&time));
        let post = self
            .host
            .store
            .next_post()?
            .map(|post| post.next_try.max(self.last_post.min(now) + self.flood_interval()).max(now));
        let (event, due) = match post.filter(|&post| post < poll && !hushed(post) && self.failed_polls == 0) {
            Some(post) => (Event::Post, post),
            None => (Event::Poll, poll),
        };
        Ok((event, due.max(self.quiet_until.min(now + TimeDelta::hours(6)))))
    }

    async fn poll(&mut self) -> Result<()> {
        let (host, began) = (self.host.clone(), (self.clock)());
        self.last_poll = Some(began);
        let stage = host.store.current_stage()?;
        let wanted = |post: &Post| {
            let is_current = |header: &Header| {
                matches!(header, Header::Orders { turn, .. } if *turn == stage.turn) || *header == Header::Roster
            };
            blocks::read(&post.body).blocks.iter().any(|block| is_current(&block.header))
        };
        match self.forum.read(&host.store.reach(stage.since)?, wanted).await {
            Ok(snapshot) => {
                self.failed_polls = 0;
                host.work((self.clock)(), |desk| desk.take_thread(&snapshot, began))?;
                if host.store.postings_without_post()?.iter().all(|posting| !posting.landed) {
                    host.clear_trouble(began, Topic::Held)?;
                }
                [Topic::Reading, Topic::Login].into_iter().try_for_each(|topic| host.clear_trouble(began, topic))
            }
            Err(fault) => {
                self.failed_polls += 1;
                let overdue = host.deadline()?.is_some_and(|deadline| began > deadline && self.failed_polls > 2);
                // Reminders go by mail, and need not wait for the forum.
                host.work(began, |_| Ok(()))?;
                self.complain(Topic::Reading, &fault, overdue)
            }
        }
    }

    fn complain(&mut self, topic: Topic, fault: &Fault, urgent: bool) -> Result<()> {
        let now = (self.clock)();
        match fault {
            Fault::Login(detail) => {
                self.host.note_login(&self.forum)?;
                self.host.report_trouble(now, Topic::Login, detail, true)
            }
            Fault::Unavailable { detail, retry_after } => {
                self.quiet_until = now + retry_after.unwrap_or_default();
                self.host.report_trouble(now, topic, detail, urgent)
            }
            Fault::Refused(detail) => self.host.report_trouble(now, topic, detail, urgent),
        }
    }
}

async fn wait(clock: &Clock, until: Time, bell: &mut watch::Receiver<bool>) {
    let longest = presence::heartbeat_interval().map_or(LONGEST_SLEEP, |interval| interval.min(LONGEST_SLEEP));
    let _ = tokio::time::timeout((until - clock()).to_std().unwrap_or_default().min(longest), bell.changed()).await;
}

impl Host {
    /// Why this very login was rejected before, if it was. A restart must not try it again.
    fn rejected_login(&self, forum: &Forum) -> Result<Option<String>> {
        let noted: Option<(String, String)> = self.store.note("rejected login")?.flatten();
        Ok(noted
            .filter(|(tag, _)| forum.login_tag(|login| self.tag(login, 16)).as_ref() == Some(tag))
            .map(|(_, why)| why))
    }

    pub fn note_login(&self, forum: &Forum) -> Result<()> {
        self.store.set_note("rejected login", &forum.login_tag(|login| self.tag(login, 16)).zip(forum.rejected.clone()))
    }
}
