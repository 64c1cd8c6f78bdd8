//! A time zone. Its rules are the system's, which are kept up to date; a built-in copy serves where there are none.

use std::fmt;

use jiff::civil::DateTime;
use jiff::tz::{AmbiguousOffset, TimeZone};
use jiff::{SignedDuration, Timestamp};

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

    pub fn names() -> Vec<String> {
        let mut names: Vec<String> = jiff::tz::db().available().map(|zone| zone.to_string()).collect();
        names.retain(|name| name == "UTC" || name.contains('/') && !name.starts_with("Etc"));
        names.sort();
        names
    }

    /// What its clocks show at that instant.
    pub fn local(&self, time: Timestamp) -> DateTime {
        self.0.to_datetime(time)
    }

    /// A skipped wall time falls at the first instant after the gap; a repeated one, the first time.
    pub fn instant(&self, wall: DateTime) -> Option<Timestamp> {
        let mut later = (0..=25 * 60).filter_map(|minutes| wall.checked_add(SignedDuration::from_mins(minutes)).ok());
        later.find_map(|wall| match self.0.to_ambiguous_timestamp(wall).offset() {
            AmbiguousOffset::Gap { .. } => None,
            AmbiguousOffset::Unambiguous { offset } | AmbiguousOffset::Fold { before: offset, .. } => {
                offset.to_timestamp(wall).ok()
            }
        })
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
