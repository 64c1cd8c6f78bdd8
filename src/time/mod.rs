//! Instants, time zones and schedules.

mod mistake;
mod schedule;
mod typed;
mod zone;

pub use mistake::TimeMistake;
pub use schedule::Schedule;
pub use typed::parse_time;
pub use zone::Zone;

pub type Time = jiff::Timestamp;
pub use jiff::SignedDuration as Span;

/// Tests put their own in place of the system's.
pub type Clock = std::sync::Arc<dyn Fn() -> Time + Send + Sync>;
