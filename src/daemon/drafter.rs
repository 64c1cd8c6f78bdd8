//! Makes each draft that falls due.

use std::sync::Arc;

use super::alarm::{Alarm, Worker};
use crate::campaign::Campaign;
use crate::campaign::cycle::draft;
use crate::campaign::outbox::routing::back_off;
use crate::time::{Clock, Time};

pub struct Drafter {
    campaign: Arc<Campaign>,
    clock: Clock,
    alarm: Arc<Alarm>,
    /// When it last failed, until it has succeeded.
    failed_at: Option<Time>,
}

impl Drafter {
    pub fn new(campaign: Arc<Campaign>, clock: Clock, alarm: Arc<Alarm>) -> Self {
        Self { campaign, clock, alarm, failed_at: None }
    }

    /// None if it did something, and otherwise when to look again.
    pub async fn step(&mut self) -> Option<Time> {
        let now = (self.clock)();
        if let Some(failed) = self.failed_at.filter(|&failed| (failed..failed + back_off(0)).contains(&now)) {
            return Some(failed + back_off(0));
        }
        let mut outcome = draft::refresh(&self.campaign, now);
        if outcome.is_ok() && self.failed_at.take().is_some() {
            outcome = self.alarm.clear(Worker::Drafter).map(|()| true);
        }
        match outcome {
            Ok(was_due) => (!was_due).then_some(Time::MAX),
            Err(error) => {
                self.failed_at = Some(now);
                self.alarm.raise(Worker::Drafter, &error).await;
                None
            }
        }
    }
}
