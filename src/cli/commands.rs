//! The commands, and how each one ends. Their help is under `[help]` and `[argument]` among the phrases.

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use super::context::{Common, Context, Misuse};
use super::{backup, check, console, demo, draft, export, gm, help, init, log};
use super::{manual, map, roll, roster, run, scan, schedule, setup, simulate, status, verify};
use crate::i18n::phrase;
use crate::store::explain;

#[derive(Parser)]
#[command(version)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

#[derive(Subcommand)]
enum Command {
    Setup(setup::Args),
    Demo(demo::Args),
    Init(init::Args),
    Check(check::Args),
    Run,
    Status,
    Draft,
    Console,
    #[command(flatten)]
    Gm(gm::Args),
    Paste,
    Log,
    Map(map::Args),
    Export(export::Args),
    Backup(backup::BackupArgs),
    Restore(backup::RestoreArgs),
    Verify,
    Simulate(simulate::Args),
    Roster(roster::Args),
    Scan(scan::Args),
    Schedule(schedule::Args),
    Roll(roll::Args),
    Templates(init::TemplateArgs),
    Completions {
        shell: clap_complete::Shell,
    },
    Manual,
}

pub fn main() -> ExitCode {
    let Ok(Cli { command, common }) =
        Cli::try_parse_from(setup::words_of_a_double_click().unwrap_or_else(|| std::env::args_os().collect()))
    else {
        return help::answer(Cli::command());
    };
    let context = Context::new(common);
    let Err(error) = dispatch(&context, command) else { return ExitCode::SUCCESS };
    if error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    let (problem, code) = match error.downcast::<Misuse>() {
        Ok(Misuse(problem)) => (problem, ExitCode::from(help::WRONG_USAGE)),
        Err(error) => (explain(&error), ExitCode::FAILURE),
    };
    let _ = writeln!(std::io::stderr(), "{}", context.word(phrase!("cli.error", problem)));
    code
}

fn dispatch(context: &Context, command: Command) -> Result<()> {
    match command {
        Command::Setup(args) => setup::run(context, &args),
        Command::Demo(args) => demo::run(context, &args),
        Command::Init(args) => init::run(context, &args),
        Command::Check(args) => check::run(context, &args),
        Command::Run => run::run(context),
        Command::Status => status::run(context),
        Command::Draft => draft::show(context),
        Command::Console => console::run(context),
        Command::Gm(args) => gm::run(context, args),
        Command::Paste => draft::paste(context),
        Command::Log => log::show(context),
        Command::Map(args) => map::run(context, &args),
        Command::Export(args) => export::run(context, &args),
        Command::Backup(args) => backup::make(context, &args),
        Command::Restore(args) => backup::restore(context, &args),
        Command::Verify => verify::run(context),
        Command::Simulate(args) => simulate::run(context, &args),
        Command::Roster(args) => roster::run(context, &args),
        Command::Scan(args) => scan::run(context, &args),
        Command::Schedule(args) => schedule::run(context, &args),
        Command::Roll(args) => roll::run(context, &args),
        Command::Templates(args) => init::templates(context, &args),
        Command::Completions { shell } => manual::completions(context, Cli::command(), shell),
        Command::Manual => manual::man_page(context, Cli::command()),
    }
}
