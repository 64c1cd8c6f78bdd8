use anyhow::{Context as _, Result};
use chrono::{SecondsFormat, Utc};

use super::{Context, print_json};
use crate::config::Config;
use crate::i18n::Phrase;
use crate::time::Zone;
use crate::time::{Schedule, parse_time};

#[derive(clap::Args)]
pub struct Args {
    /// Five cron fields, such as "0 20 * * 5", or "every 2 weeks from 2027-01-08 20:00"
    expression: String,
    /// A time zone, such as Europe/Moscow; by default the config's
    #[arg(long)]
    zone: Option<String>,
    /// Show the deadlines after this time
    #[arg(long, value_name = "TIME", default_value = "now")]
    from: String,
    #[arg(long, default_value_t = 5)]
    count: u16,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let configured = || {
        let config = Config::load(&context.config).context("name a time zone, as in --zone Europe/Moscow")?;
        Ok(config.rhythm.zone)
    };
    let (zone, now) = (
        args.zone.as_deref().map_or_else(configured, |name| anyhow::Ok(Zone::parse(name).map_err(Phrase::from)?))?,
        Utc::now(),
    );
    let schedule = Schedule::parse(&args.expression, zone.clone()).map_err(Phrase::from)?;
    let times = std::iter::successors(
        schedule.after(parse_time(&args.from, now, now, &zone).map_err(Phrase::from)?),
        |&time| schedule.after(time),
    )
    .take(args.count.into());
    if context.json {
        return print_json(&times.map(|time| time.to_rfc3339_opts(SecondsFormat::Secs, true)).collect::<Vec<_>>());
    }
    for time in times {
        say!("{}", zone.show(time));
    }
    Ok(())
}
