use anyhow::Result;

use super::context::{Context, print_json};
use crate::i18n::{Globals, Phrase, phrase};
use crate::time::{Schedule, Time, Zone, parse_time};

#[derive(clap::Args)]
pub struct Args {
    expression: String,
    #[arg(long)]
    zone: Option<String>,
    #[arg(long, value_name = "TIME", default_value = "now")]
    from: String,
    #[arg(long, value_name = "N", default_value_t = 5)]
    count: u16,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let zone = match &args.zone {
        Some(name) => Zone::parse(name).map_err(Phrase::from)?,
        None => context.config().map_err(|problem| phrase!("cli.name_a_zone", problem))?.settings.rhythm.zone,
    };
    let schedule = Schedule::parse(&args.expression, zone.clone()).map_err(Phrase::from)?;
    let now = Time::now();
    let from = parse_time(&args.from, now, now, &zone).map_err(Phrase::from)?;
    let times = std::iter::successors(schedule.after(from), |&time| schedule.after(time)).take(args.count.into());
    if context.json {
        return print_json(&times.map(|time| format!("{time:.0}")).collect::<Vec<_>>());
    }
    let speech = context.speech();
    let texts = speech.texts.with_globals(Globals { zone, ..Globals::default() });
    for time in times {
        say!("{}", texts.word(speech.language, &phrase!("time.briefly", time)));
    }
    Ok(())
}
