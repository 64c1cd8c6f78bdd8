//! Closing, publishing, reopening and going back.

use anyhow::{Result, ensure};

use crate::campaign::{Desk, Unsent};
use crate::i18n::Phrase;
use crate::stage::Phase;
use crate::time::parse_time;

#[derive(clap::Args)]
pub struct RollbackArgs {
    turn: u32,
    /// The stage of that turn: orders or battles
    #[arg(default_value = "orders")]
    phase: Phase,
    /// Do it; without this, you are only told what it would undo
    #[arg(long)]
    yes: bool,
}

fn deadline(desk: &Desk) -> String {
    desk.host.config.rhythm.zone.show(desk.stage.deadline)
}

fn reopened(desk: &Desk) -> String {
    format!("The {} of turn {} are open again until {}.", desk.stage.phase, desk.stage.turn, deadline(desk))
}

pub fn approve(desk: &mut Desk, code: &str, reason: &str) -> Result<String> {
    let turn = desk.stage.turn;
    desk.approve(code, reason)?;
    let next = if desk.is_over() {
        "The campaign is over.".into()
    } else {
        format!("The next deadline is {}.", deadline(desk))
    };
    Ok(format!("Approved. The results of turn {turn} are on their way. {next}"))
}

pub fn reject(desk: &mut Desk, until: Option<&str>, reason: &str) -> Result<String> {
    let until = until
        .map(|time| parse_time(time, desk.now, desk.now, &desk.host.config.rhythm.zone))
        .transpose()
        .map_err(Phrase::from)?;
    desk.reject(until, reason)?;
    Ok(format!("Rejected. {}", reopened(desk)))
}

pub fn move_deadline(desk: &mut Desk, time: &str, reason: &str) -> Result<String> {
    let zone = &desk.host.config.rhythm.zone;
    let to = parse_time(time, desk.now, desk.stage.deadline.max(desk.now), zone).map_err(Phrase::from)?;
    ensure!(to >= desk.now, "{} has passed. To close the stage at once, write `now`", zone.show(to));
    if to == desk.now {
        return resolve(desk, false, reason);
    }
    desk.move_deadline(to, reason)?;
    Ok(format!("The deadline is now {}.", deadline(desk)))
}

pub fn resolve(desk: &mut Desk, unread: bool, reason: &str) -> Result<String> {
    desk.resolve_now(unread, reason)?;
    Ok(if unread {
        "The stage is closed."
    } else {
        "The stage closes now. The draft comes once the thread has been read."
    }
    .into())
}

pub fn resume(desk: &mut Desk, unsent: Option<Unsent>, reason: &str) -> Result<String> {
    desk.thaw(unsent)?;
    desk.resume(reason)?;
    Ok(desk.host.deadline()?.map_or("Resumed.".into(), |_| format!("Resumed. The deadline is {}.", deadline(desk))))
}

pub fn roll_back(desk: &mut Desk, args: &RollbackArgs, reason: &str) -> Result<String> {
    let (target, warning) = desk.rollback_warning(args.turn, args.phase)?;
    if !args.yes {
        return Ok(format!("Nothing has been changed yet. {warning} To go ahead, confirm it with --yes."));
    }
    desk.roll_back(target, reason)?;
    Ok(format!("Rolled back. {}", reopened(desk)))
}
