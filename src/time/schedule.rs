//! When deadlines fall: a Unix cron expression, or "every N weeks from DATE TIME", in a time zone.

use std::str::FromStr;

use jiff::civil::DateTime;
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};

use super::mistake::TimeMistake;
use super::typed::wall_time;
use super::zone::Zone;

const WEEKDAYS: [&str; 7] = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];
const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

#[derive(Clone, Debug)]
pub struct Schedule {
    rhythm: Rhythm,
    zone: Zone,
}

#[derive(Clone, Debug)]
enum Rhythm {
    /// A time matches if any of these does: Unix takes the day of the month or the weekday, the crate only both.
    Cron(Vec<cron::Schedule>),
    Weeks {
        first: DateTime,
        every: i64,
    },
}

impl Schedule {
    pub fn parse(expression: &str, zone: Zone) -> Result<Self, TimeMistake> {
        let lower = expression.to_lowercase();
        let words: Vec<&str> = lower.split_whitespace().collect();
        let rhythm = match words[..] {
            ["every", count, "weeks" | "week", "from", ref start @ ..] => weeks(count, start)?,
            ["every", "week", "from", ref start @ ..] => weeks("1", start)?,
            ["@hourly"] => cron(["0", "*", "*", "*", "*"])?,
            ["@daily" | "@midnight"] => cron(["0", "0", "*", "*", "*"])?,
            ["@weekly"] => cron(["0", "0", "*", "*", "0"])?,
            ["@monthly"] => cron(["0", "0", "1", "*", "*"])?,
            [minute, hour, day, month, weekday] if minute != "every" => cron([minute, hour, day, month, weekday])?,
            _ => return Err(TimeMistake::NotASchedule { typed: expression.into() }),
        };
        let schedule = Self { rhythm, zone };
        if schedule.after(Timestamp::UNIX_EPOCH).is_none() {
            return Err(TimeMistake::NeverComes { typed: expression.into() });
        }
        Ok(schedule)
    }

    /// Five cron fields for one time in the week, or in every second week from the coming one. Monday is 1.
    pub fn expression(weekday: u8, clock: jiff::civil::Time, is_fortnightly: bool, today: jiff::civil::Date) -> String {
        let is_the_day = |day: &jiff::civil::Date| day.weekday().to_monday_one_offset() as u8 == weekday;
        let mut coming = std::iter::successors(today.tomorrow().ok(), |day| day.tomorrow().ok()).take(7);
        match coming.find(is_the_day).filter(|_| is_fortnightly) {
            Some(first) => format!("every 2 weeks from {first} {}", clock.strftime("%H:%M")),
            None => format!("{} {} * * {}", clock.minute(), clock.hour(), weekday % 7),
        }
    }

    /// The first deadline later than `time`.
    pub fn after(&self, time: Timestamp) -> Option<Timestamp> {
        let wall = self.zone.local(time);
        let walls = std::iter::successors(self.wall_after(wall), |&wall| self.wall_after(wall));
        walls.filter_map(|wall| self.zone.instant(wall)).find(|&deadline| deadline > time)
    }

    fn wall_after(&self, wall: DateTime) -> Option<DateTime> {
        match &self.rhythm {
            Rhythm::Cron(any) => any.iter().filter_map(|schedule| cron_after(schedule, wall)).min(),
            Rhythm::Weeks { first, .. } if wall < *first => Some(*first),
            Rhythm::Weeks { first, every } => {
                let period = every * 7 * 86_400;
                let periods = wall.duration_since(*first).as_secs() / period + 1;
                first.checked_add(SignedDuration::from_secs(periods * period)).ok()
            }
        }
    }
}

/// The crate is wrong around clock changes, so it is given wall time as if it were UTC. Only it needs chrono.
fn cron_after(schedule: &cron::Schedule, wall: DateTime) -> Option<DateTime> {
    let from = chrono::DateTime::from_timestamp(Offset::UTC.to_timestamp(wall).ok()?.as_second(), 0)?;
    Some(Offset::UTC.to_datetime(Timestamp::from_second(schedule.after(&from).next()?.timestamp()).ok()?))
}

fn weeks(count: &str, start: &[&str]) -> Result<Rhythm, TimeMistake> {
    let every = count
        .parse()
        .ok()
        .filter(|every| (1..=52).contains(every))
        .ok_or_else(|| TimeMistake::NotWeeks { typed: count.into() })?;
    let start = start.iter().filter(|&&word| word != "at").copied().collect::<Vec<_>>().join(" ");
    let first = wall_time(&start).ok_or(TimeMistake::NotADate { typed: start })?;
    Ok(Rhythm::Weeks { first, every })
}

fn cron([minute, hour, day, month, weekday]: [&str; 5]) -> Result<Rhythm, TimeMistake> {
    let list = |values: Vec<u32>| values.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
    let minutes = list(field(minute, "minute", 0, 59, &[])?);
    let hours = list(field(hour, "hour", 0, 23, &[])?);
    let days = list(field(day, "day", 1, 31, &[])?);
    let months = list(field(month, "month", 1, 12, &MONTHS)?);
    // Unix counts Sunday as 0 or 7; the crate as 1.
    let weekdays = list(field(weekday, "weekday", 0, 7, &WEEKDAYS)?.into_iter().map(|day| day % 7 + 1).collect());
    let either = !day.starts_with('*') && !weekday.starts_with('*');
    let choices: &[(&str, &str)] = if either { &[(&days, "*"), ("*", &weekdays)] } else { &[(&days, &weekdays)] };
    let parse = |(days, weekdays): &(&str, &str)| {
        cron::Schedule::from_str(&format!("0 {minutes} {hours} {days} {months} {weekdays}"))
    };
    let schedules = choices.iter().map(parse).collect::<Result<_, _>>();
    schedules
        .map(Rhythm::Cron)
        .map_err(|_| TimeMistake::NotASchedule { typed: [minute, hour, day, month, weekday].join(" ") })
}

/// The values of one field, such as `1-5`, `*/15` or `sat,sun`. `names` begin at `min`.
fn field(text: &str, what: &'static str, min: u32, max: u32, names: &[&str]) -> Result<Vec<u32>, TimeMistake> {
    let value = |word: &str| {
        let named = || {
            names
                .iter()
                .position(|name| word.starts_with(name) && word.chars().all(char::is_alphabetic))
                .map(|at| at as u32 + min)
        };
        word.parse().ok().or_else(named).filter(|value| (min..=max).contains(value))
    };
    let part = |part: &str| {
        let (range, step) = part.split_once('/').map_or((part, None), |(range, step)| (range, Some(step)));
        let (from, to) = match range.split_once('-') {
            _ if range == "*" => (min, max),
            // In "sat-sun" Sunday is 7.
            Some((from, to)) => (
                value(from)?,
                value(to).map(|to| if to == 0 && names == WEEKDAYS && value(from) != Some(0) { 7 } else { to })?,
            ),
            None => (value(range)?, if step.is_some() { max } else { value(range)? }),
        };
        let step = step.map_or(Some(1), |step| step.parse().ok().filter(|&step| step > 0))?;
        (from <= to).then(|| (from..=to).step_by(step))
    };
    let parts: Option<Vec<_>> = text.split(',').map(part).collect();
    let parts = parts.ok_or_else(|| TimeMistake::NotInField { typed: text.into(), field: what, min, max })?;
    Ok(parts.into_iter().flatten().collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::i18n::Phrase;

    fn next(expression: &str, zone: &str, from: &str, count: usize) -> Vec<String> {
        let schedule = Schedule::parse(expression, Zone::parse(zone).unwrap()).unwrap();
        let times = std::iter::successors(Some(from.parse().unwrap()), |&time| schedule.after(time));
        times.skip(1).take(count).map(|time| time.strftime("%F %R").to_string()).collect()
    }

    #[test]
    fn weekdays_are_counted_as_in_unix() {
        assert_eq!(
            next("0 20 * * 5", "Europe/Berlin", "2027-03-22T00:00:00Z", 2),
            ["2027-03-26 19:00", "2027-04-02 18:00"]
        );
        for sunday in ["0", "7", "SUN", "Sunday"] {
            assert_eq!(next(&format!("0 0 * * {sunday}"), "utc", "2027-03-22T00:00:00Z", 1), ["2027-03-28 00:00"]);
        }
        assert_eq!(
            next("0 0 * * sat-sun", "UTC", "2027-03-22T00:00:00Z", 3),
            ["2027-03-27 00:00", "2027-03-28 00:00", "2027-04-03 00:00"]
        );
    }

    #[test]
    fn a_day_of_the_month_or_a_weekday_is_enough() {
        assert_eq!(next("0 0 13 * fri", "UTC", "2027-01-09T00:00:00Z", 2), ["2027-01-13 00:00", "2027-01-15 00:00"]);
    }

    #[test]
    fn a_skipped_time_falls_at_the_end_of_the_gap() {
        assert_eq!(
            next("30 2 * * 0", "Europe/Berlin", "2027-03-22T00:00:00Z", 2),
            ["2027-03-28 01:00", "2027-04-04 00:30"]
        );
        assert_eq!(
            next("*/30 * * * *", "Europe/Berlin", "2027-03-28T00:40:00Z", 2),
            ["2027-03-28 01:00", "2027-03-28 01:30"]
        );
    }

    #[test]
    fn a_repeated_time_comes_once() {
        assert_eq!(
            next("30 2 * * *", "Europe/Berlin", "2027-10-30T12:00:00Z", 2),
            ["2027-10-31 00:30", "2027-11-01 01:30"]
        );
        assert_eq!(next("30 2 * * *", "Europe/Berlin", "2027-10-31T01:10:00Z", 1), ["2027-11-01 01:30"]);
    }

    #[test]
    fn fortnights_keep_their_wall_time() {
        let every = "every 2 weeks from 2027-03-05 20:00";
        assert_eq!(
            next(every, "Europe/Berlin", "2027-01-01T00:00:00Z", 3),
            ["2027-03-05 19:00", "2027-03-19 19:00", "2027-04-02 18:00"]
        );
    }

    #[test]
    fn bad_schedules_name_their_fault() {
        for (expression, hint) in [
            ("0 20 * * * *", "five cron fields"),
            ("0 25 * * *", "hour field"),
            ("0 0 30 2 *", "never comes"),
            ("every 0 weeks from 2027-01-01 10:00", "1 to 52"),
            ("0 0 * * 5#2", "weekday"),
        ] {
            let error = Phrase::from(Schedule::parse(expression, Zone::UTC).unwrap_err()).to_string();
            assert!(error.contains(hint), "{expression}: {error}");
        }
        assert!(Phrase::from(Zone::parse("Moscow").unwrap_err()).to_string().contains("Europe/Moscow"));
    }
}
