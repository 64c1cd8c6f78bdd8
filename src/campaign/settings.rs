use chrono::TimeDelta;

use crate::time::{Schedule, Zone};

#[derive(Clone)]
pub struct Rhythm {
    pub zone: Zone,
    pub orders: Schedule,
    pub battles: Schedule,
    pub minimum: TimeDelta,
    pub remind: TimeDelta,
    /// Each of these three is off at zero.
    pub grace: TimeDelta,
    pub remind_of_draft: TimeDelta,
    pub approve_after: TimeDelta,
    pub grace_times: usize,
    pub resolve_when_ready: bool,
}
