//! Starts the loops, wakes them, and stops them.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use tokio::sync::{mpsc, watch};

use super::alarm::{Alarm, Worker};
use super::drafter::Drafter;
use super::presence::{self, Presence};
use super::runner::Runner;
use crate::campaign::Campaign;
use crate::config::Config;
use crate::time::{Clock, Time};

/// A sleep is cut short this often, to notice a changed clock and to feed the watchdog.
const LONGEST_SLEEP: Duration = Duration::from_secs(60);
/// A step that is under way gets this long to finish when the daemon is told to stop.
const STOP_WITHIN: Duration = Duration::from_secs(20);

pub struct Daemon {
    campaign: Arc<Campaign>,
    clock: Clock,
    pub alarm: Arc<Alarm>,
    /// The thread's venue is first.
    pub(super) runners: Vec<Runner>,
    pub(super) drafter: Drafter,
}

/// What the loops share.
#[derive(Clone)]
struct Threads {
    campaign: Arc<Campaign>,
    clock: Clock,
    /// True once it is time to stop. Any send wakes every loop.
    bell: watch::Sender<bool>,
    /// Each loop says here that it has ended.
    ended: mpsc::UnboundedSender<()>,
}

impl Daemon {
    pub fn new(config: &Config, campaign: &Arc<Campaign>, clock: Clock) -> Result<Self> {
        let alarm = Arc::new(Alarm::new(campaign.clone(), clock.clone(), config.mail_sender()?));
        let runner =
            |(index, venue)| Runner::new(Worker::Venue(index), venue, campaign.clone(), clock.clone(), alarm.clone());
        let runners =
            config.venues(campaign, presence::heartbeat, clock())?.into_iter().enumerate().map(runner).collect();
        let drafter = Drafter::new(campaign.clone(), clock.clone(), alarm.clone());
        Ok(Self { campaign: campaign.clone(), runners, drafter, alarm, clock })
    }

    /// Runs until `stop` resolves.
    pub async fn run(self, presence: Presence, stop: impl Future<Output = ()>) -> Result<()> {
        let Self { campaign, clock, runners, mut drafter, alarm } = self;
        let (ended, mut endings) = mpsc::unbounded_channel();
        let threads = Threads { campaign, clock, bell: watch::Sender::new(false), ended };
        for (index, mut runner) in runners.into_iter().enumerate() {
            threads.start(async move || {
                // The watchdog watches the loop that no deadline can close without.
                if index == 0 {
                    presence::heartbeat();
                }
                runner.step().await
            })?;
        }
        threads.start(async move || drafter.step().await)?;
        let Threads { campaign, clock, bell, ended } = threads;
        drop(ended);
        presence::ready();
        let was_asked = tokio::select! {
            () = stop => true,
            () = presence.listen(|| bell.send_modify(|_| ())) => true,
            _ = endings.recv() => false,
        };
        bell.send_replace(true);
        let _ = tokio::time::timeout(STOP_WITHIN, async { while endings.recv().await.is_some() {} }).await;
        if campaign.store.is_gone() {
            let error = campaign.rescue(clock()).into();
            alarm.give_last_word(&error).await;
            return Err(error);
        }
        ensure!(was_asked, "one of the daemon's loops has stopped");
        Ok(())
    }
}

impl Threads {
    fn start(&self, step: impl AsyncFnMut() -> Option<Time> + Send + 'static) -> std::io::Result<()> {
        let threads = self.clone();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        std::thread::Builder::new().spawn(move || {
            // A loop that panics must end the program, so that systemd starts it again.
            let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
                runtime.block_on(threads.keep_stepping(step))
            }));
            let _ = threads.ended.send(());
        })?;
        Ok(())
    }

    /// A step gives None if it did something, which may have made work for the others, or else when it is next due.
    async fn keep_stepping(&self, mut step: impl AsyncFnMut() -> Option<Time>) {
        let longest = presence::heartbeat_interval().map_or(LONGEST_SLEEP, |interval| interval.min(LONGEST_SLEEP));
        let mut ringing = self.bell.subscribe();
        while !*ringing.borrow_and_update() && !self.campaign.store.is_gone() {
            let Some(next) = step().await else {
                self.bell.send_modify(|_| ());
                continue;
            };
            let wait = Duration::try_from(next.duration_since((self.clock)())).unwrap_or_default();
            let _ = tokio::time::timeout(wait.min(longest), ringing.changed()).await;
        }
    }
}
