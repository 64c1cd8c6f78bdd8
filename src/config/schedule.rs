//! The config's `[schedule]` section.

use serde::Deserialize;
use toml::Spanned;

use super::values::{number, seconds};
use crate::campaign::settings::Rhythm;
use crate::files::source::Source;
use crate::i18n::Phrase;
use crate::time::{Schedule, Zone};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ScheduleSection {
    deadlines: Spanned<String>,
    battles: Option<Spanned<String>>,
    zone: Spanned<String>,
    minimum_hours: Option<Spanned<f64>>,
    remind_hours: Option<Spanned<f64>>,
    grace_hours: Option<Spanned<f64>>,
    grace_times: Option<u16>,
    #[serde(default)]
    resolve_when_ready: bool,
    remind_of_draft_hours: Option<Spanned<f64>>,
    approve_after_hours: Option<Spanned<f64>>,
}

impl ScheduleSection {
    pub(super) fn build(self, source: &Source) -> Result<Rhythm, Phrase> {
        let zone = source.check(&self.zone, |name| Zone::parse(name))?;
        let schedule = |written| source.check(written, |expression: &String| Schedule::parse(expression, zone.clone()));
        let hours = |written: &Option<_>, default| {
            number(source, written.as_ref(), default, 0.0, 2000.0).map(|hours| seconds(hours * 3600.0))
        };
        Ok(Rhythm {
            zone: zone.clone(),
            orders: schedule(&self.deadlines)?,
            battles: schedule(self.battles.as_ref().unwrap_or(&self.deadlines))?,
            minimum: hours(&self.minimum_hours, 48.0)?,
            remind: hours(&self.remind_hours, 24.0)?,
            grace: hours(&self.grace_hours, 0.0)?,
            grace_times: self.grace_times.map_or(2, Into::into),
            resolve_when_ready: self.resolve_when_ready,
            remind_of_draft: hours(&self.remind_of_draft_hours, 24.0)?,
            approve_after: hours(&self.approve_after_hours, 0.0)?,
        })
    }
}
