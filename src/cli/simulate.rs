use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::Context;
use crate::files::source::Source;
use crate::scenario::{self, Turn};

#[derive(clap::Args)]
pub struct Args {
    /// A scenario: a campaign file with [[turn]] sections
    file: PathBuf,
}

#[derive(Serialize)]
struct Played {
    turns: Vec<Turn>,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let (source, mut turns) = (Source::read(&args.file)?, Vec::new());
    scenario::run(&source, context.json, |turn| {
        if context.json {
            turns.push(turn);
            return Ok(());
        }
        for text in [&turn.public].into_iter().chain(turn.reports.values()) {
            say!("{text}\n\n");
        }
        for why in &turn.refused_reports {
            say!("A battle report was refused. {why}\n");
        }
        Ok(())
    })?;
    if context.json {
        say!("{}", serde_json::to_string(&Played { turns })?);
    }
    Ok(())
}
