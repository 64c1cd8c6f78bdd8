use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::context::Context;
use crate::files::source::Source;
use crate::i18n::phrase;
use crate::scenario::{self, Turn};

#[derive(clap::Args)]
pub struct Args {
    file: PathBuf,
}

#[derive(Serialize)]
struct Played {
    turns: Vec<Turn>,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let source = Source::read(&args.file)?;
    let mut turns = Vec::new();
    scenario::run(&source, context.json, |turn| {
        if context.json {
            turns.push(turn);
            return Ok(());
        }
        for text in [&turn.public].into_iter().chain(turn.reports.values()) {
            say!("{text}\n\n");
        }
        for why in &turn.refused_reports {
            say!("{}\n", context.word(phrase!("cli.report_refused", why)));
        }
        Ok(())
    })?;
    if context.json {
        say!("{}", serde_json::to_string(&Played { turns })?);
    }
    Ok(())
}
