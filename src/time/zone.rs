//! A time zone. Its rules are the system's, which are kept up to date; a built-in copy serves where there are none.

use std::fmt;

use chrono::{DateTime, FixedOffset, NaiveDateTime, Offset, TimeDelta, Utc};
use jiff::Timestamp;
use jiff::tz::{AmbiguousOffset, TimeZone};

use super::mistake::TimeMistake;
use crate::rules::name::closest;

#[derive(Clone, Debug)]
pub struct Zone(TimeZone);

impl Zone {
    pub const UTC: Self = Self(TimeZone::UTC);

    pub fn parse(name: &str) -> Result<Self, TimeMistake> {
        let name = name.trim();
        TimeZone::get(name).ok().filter(|zone| !zone.is_unknown()).map(Self).ok_or_else(|| {
            let known: Vec<String> = jiff::tz::db().available().map(|zone| zone.to_string()).collect();
            let is_city = |zone: &&String| zone.rsplit('/').next().is_some_and(|city| city.eq_ignore_ascii_case(name));
            let suggestion =
                known.iter().find(is_city).cloned().or_else(|| closest(name, known.iter().map(String::as_str)));
            TimeMistake::NoSuchZone { typed: name.into(), suggestion }
        })
    }

    /// What its clocks show at that instant.
    pub fn local(&self, time: DateTime<Utc>) -> DateTime<FixedOffset> {
        let offset = Timestamp::from_second(time.timestamp()).map_or(0, |time| self.0.to_offset(time).seconds());
        time.with_timezone(&FixedOffset::east_opt(offset).unwrap_or(Utc.fix()))
    }

    /// A skipped wall time falls at the first instant after the gap; a repeated one, the first time.
    pub fn instant(&self, wall: NaiveDateTime) -> Option<DateTime<Utc>> {
        let mut minutes = (0..=25 * 60).filter_map(|minutes| wall.checked_add_signed(TimeDelta::minutes(minutes)));
        minutes.find_map(|wall| {
            let civil = TimeZone::UTC.to_datetime(Timestamp::from_second(wall.and_utc().timestamp()).ok()?);
            match self.0.to_ambiguous_timestamp(civil).offset() {
                AmbiguousOffset::Gap { .. } => None,
                AmbiguousOffset::Unambiguous { offset } | AmbiguousOffset::Fold { before: offset, .. } => {
                    wall.and_utc().checked_sub_signed(TimeDelta::seconds(offset.seconds().into()))
                }
            }
        })
    }

    /// In English, for the command line.
    pub fn show(&self, time: DateTime<Utc>) -> String {
        format!("{} ({self})", self.local(time).format("%a %-d %b %Y, %H:%M"))
    }
}

impl Default for Zone {
    fn default() -> Self {
        Self::UTC
    }
}

impl fmt::Display for Zone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.iana_name().unwrap_or("UTC"))
    }
}
