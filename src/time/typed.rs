//! Times as a GM types them.

use chrono::{DateTime, NaiveDate, NaiveDateTime, TimeDelta, Utc};

use super::mistake::TimeMistake;
use super::zone::Zone;

pub fn wall_time(text: &str) -> Option<NaiveDateTime> {
    let text = text.to_uppercase().replace('T', " ");
    let parsed = ["%Y-%m-%d %H:%M", "%Y-%m-%d %H:%M:%S", "%d.%m.%Y %H:%M"]
        .iter()
        .find_map(|format| NaiveDateTime::parse_from_str(&text, format).ok());
    parsed.filter(|wall| (1970..=2100).contains(&chrono::Datelike::year(wall)))
}

/// `now`, a span from `base` such as `+36h`, a wall time in `zone`, or an RFC 3339 time.
pub fn parse_time(
    text: &str,
    now: DateTime<Utc>,
    base: DateTime<Utc>,
    zone: &Zone,
) -> Result<DateTime<Utc>, TimeMistake> {
    let text = text.trim();
    let span = || {
        let rest = text.strip_prefix('+')?;
        let (count, unit) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
        let seconds = match unit.trim() {
            "s" => 1,
            "m" | "min" => 60,
            "h" | "hour" | "hours" | "ч" => 3600,
            "d" | "day" | "days" | "д" => 86_400,
            "w" | "week" | "weeks" => 604_800,
            _ => return None,
        };
        base.checked_add_signed(TimeDelta::seconds(i64::from(count.parse::<u16>().ok()?) * seconds))
    };
    let date = || NaiveDate::parse_from_str(text, "%Y-%m-%d").ok().and_then(|_| wall_time(&format!("{text} 00:00")));
    (matches!(text.to_lowercase().as_str(), "now" | "сейчас").then_some(now))
        .or_else(span)
        .or_else(|| DateTime::parse_from_rfc3339(text).ok().map(|time| time.to_utc()))
        .or_else(|| zone.instant(wall_time(text).or_else(date)?))
        .ok_or_else(|| TimeMistake::NotATime { typed: text.into() })
}
