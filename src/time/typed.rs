//! Times as a GM types them.

use jiff::civil::DateTime;
use jiff::{SignedDuration, Timestamp};

use super::mistake::TimeMistake;
use super::zone::Zone;

const YEARS: std::ops::RangeInclusive<i16> = 1970..=2100;

pub fn wall_time(text: &str) -> Option<DateTime> {
    let text = text.to_uppercase().replace('T', " ");
    let formats = ["%Y-%m-%d %H:%M", "%Y-%m-%d %H:%M:%S", "%d.%m.%Y %H:%M"];
    formats.iter().find_map(|format| DateTime::strptime(format, &text).ok()).filter(|wall| YEARS.contains(&wall.year()))
}

/// Such as `+36h`.
fn span(text: &str) -> Option<SignedDuration> {
    let rest = text.strip_prefix('+')?;
    let (count, unit) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
    let seconds = match unit.trim() {
        "s" => 1,
        "m" | "min" | "м" | "мин" => 60,
        "h" | "hour" | "hours" | "ч" | "час" | "часа" | "часов" => 3600,
        "d" | "day" | "days" | "д" | "день" | "дня" | "дней" => 86_400,
        "w" | "week" | "weeks" => 604_800,
        _ => return None,
    };
    Some(SignedDuration::from_secs(i64::from(count.parse::<u16>().ok()?) * seconds))
}

/// `now`, a span from `base`, a wall time or a date in `zone`, or an RFC 3339 time.
pub fn parse_time(text: &str, now: Timestamp, base: Timestamp, zone: &Zone) -> Result<Timestamp, TimeMistake> {
    let text = text.trim();
    (matches!(text.to_lowercase().as_str(), "now" | "сейчас").then_some(now))
        .or_else(|| base.checked_add(span(text)?).ok())
        .or_else(|| text.parse().ok())
        .or_else(|| zone.instant(wall_time(text).or_else(|| wall_time(&format!("{text} 00:00")))?))
        .filter(|&time| YEARS.contains(&zone.local(time).year()))
        .ok_or_else(|| TimeMistake::NotATime { typed: text.into() })
}
