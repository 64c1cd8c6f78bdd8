//! Instants, time zones and schedules.

mod mistake;
mod schedule;
mod typed;
mod zone;

pub use mistake::TimeMistake;
pub use schedule::Schedule;
pub use typed::parse_time;
pub use zone::Zone;

pub type Time = chrono::DateTime<chrono::Utc>;
