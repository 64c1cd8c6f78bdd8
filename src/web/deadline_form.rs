//! The fields that give the deadline by weekday and time.

use crate::config::editing::Editing;
use crate::i18n::{Phrase, phrase};
use crate::time::{Schedule, Time, Zone};

use super::fields::Fields;

pub fn write(config: &mut Editing, fields: &Fields, now: Time) -> Result<(), Phrase> {
    let zone = Zone::parse(&fields.required("zone")?)?;
    let weekday =
        fields.offered("weekday").ok().filter(|day| (1..=7).contains(day)).ok_or_else(|| phrase!("form.garbled"))?;
    let typed = fields.required("clock")?;
    let clock = typed.parse().map_err(|_| phrase!("form.not_a_time", typed))?;
    let expression = Schedule::expression(weekday, clock, fields.text("weeks") == "2", zone.local(now).date());
    config.set("schedule.deadlines", expression);
    config.set("schedule.zone", zone.to_string());
    Ok(())
}

/// The fields' values for a schedule. None unless it is one time in every week or in every other.
pub fn read(schedule: &Schedule, zone: &Zone, now: Time) -> Option<[(&'static str, String); 4]> {
    let times = std::iter::successors(schedule.after(now), |&time| schedule.after(time));
    let walls: Vec<_> = times.take(9).map(|time| zone.local(time)).collect();
    let hours: Vec<i64> = walls.windows(2).map(|pair| pair[1].duration_since(pair[0]).as_hours()).collect();
    let weeks = [1, 2].into_iter().find(|weeks| !hours.is_empty() && hours.iter().all(|&gap| gap == weeks * 7 * 24))?;
    Some([
        ("weekday", walls[0].weekday().to_monday_one_offset().to_string()),
        ("clock", walls[0].strftime("%H:%M").to_string()),
        ("weeks", weeks.to_string()),
        ("zone", zone.to_string()),
    ])
}
