use anyhow::{Result, ensure};

use super::{Context, local_time};
use crate::schedule::parse_time;

#[derive(clap::Args)]
pub struct Args {
    /// now, a span from the present deadline such as +24h or +2d, or a time such as "2027-03-26 20:00"
    time: String,
}

#[derive(clap::Args)]
pub struct LateArgs {
    /// The change's number, from the draft or from `turnwarden status`
    number: i64,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    context.change(|desk| {
        let zone = desk.host.config.rhythm.zone;
        let to = parse_time(&args.time, desk.now, desk.stage.deadline.max(desk.now), zone)?;
        ensure!(to >= desk.now, "{} has passed. To close the stage at once, write `now`", local_time(to, zone));
        desk.move_deadline(to, &context.reason)?;
        Ok(if to > desk.now {
            format!("The deadline is now {}.", local_time(to, zone))
        } else {
            "The stage closes now. The draft comes once the thread has been read.".into()
        })
    })
}

pub fn accept_late(context: &Context, args: &LateArgs) -> Result<()> {
    context.change(|desk| desk.accept_late(args.number, &context.reason).map(|()| "The change now counts.".into()))
}
