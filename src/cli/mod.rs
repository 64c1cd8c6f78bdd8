//! The command line. Results go to stdout and errors to stderr; the exit code is 1 for a failure and 2 for wrong usage.

/// `println!`, but a closed pipe is an error to return and not a panic.
macro_rules! say {
    ($($words:tt)*) => {{
        use std::io::Write as _;
        writeln!(std::io::stdout(), $($words)*)?
    }};
}

mod backup;
mod check;
mod console;
mod demo;
mod draft;
mod export;
mod init;
mod log;
mod manual;
mod map;
mod roll;
mod run;
mod scan;
mod schedule;
mod show;
mod simulate;
mod status;
mod verify;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context as _, Result};
use chrono::Utc;
use clap::{Parser, Subcommand};
use serde::Serialize;

use crate::campaign::Host;
use crate::config::Config;
use crate::daemon::presence;
use crate::files::source::{self, Source};
use crate::powers::{Given, Power};

/// Hosts a play-by-post strategy campaign on a web forum.
#[derive(Parser)]
#[command(version, after_help = "New here? Try `turnwarden demo`.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    context: Context,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Common options")]
struct Context {
    /// The campaign's config
    #[arg(long, global = true, value_name = "FILE", env = "TURNWARDEN_CONFIG", default_value = "config.toml")]
    config: PathBuf,
    /// Print data as JSON
    #[arg(long, global = true)]
    json: bool,
    /// Why you are making a change; it is kept in the log
    #[arg(long, global = true, value_name = "TEXT", default_value = "", hide_default_value = true)]
    reason: String,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Play on a practice forum on this computer, against scripted rivals
    Demo(demo::Args),
    /// Write a config, a starter campaign and the rules into a folder
    Init(init::Args),
    /// Check the files; with --online, the forum and the mail too
    Check(check::Args),
    /// Run the daemon
    Run,
    /// Show where the campaign stands
    Status,
    /// Show the draft that awaits approval
    Draft,
    /// Show the address of your console, and its password
    Console,
    #[command(flatten)]
    Power(Power),
    /// Print the post that waits for you to paste it into the thread
    Paste,
    /// List your changes and decisions
    Log,
    /// Draw the map into an SVG or PNG file
    Map(map::Args),
    /// Write the public pages as a static site, or everything as text for finishing by hand
    Export(export::Args),
    /// Copy the campaign into a file
    Backup(backup::BackupArgs),
    /// Replace the campaign with a backup, paused
    Restore(backup::RestoreArgs),
    /// Replay the campaign from its log and compare every stage
    Verify,
    /// Play a scenario file, with no forum, mail or database
    Simulate(simulate::Args),
    /// Show what the daemon reads on a forum page
    Scan(scan::Args),
    /// Show the deadlines that a schedule gives
    Schedule(schedule::Args),
    /// Print one die, to check a published roll
    Roll(roll::Args),
    /// Write the built-in templates into a folder, to reword them
    Templates(init::TemplateArgs),
    /// Print the script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Manual,
}

pub fn main() -> ExitCode {
    let Cli { command, context } = Cli::parse();
    let context = &context;
    let outcome = match command {
        Command::Demo(args) => demo::run(&args),
        Command::Init(args) => init::run(&args),
        Command::Check(args) => check::run(context, &args),
        Command::Run => run::run(context),
        Command::Status => status::run(context),
        Command::Draft => draft::show(context),
        Command::Console => console::run(context),
        Command::Power(power) => show::run(context, &power).unwrap_or_else(|| context.exercise(&power)),
        Command::Paste => draft::paste(context),
        Command::Log => log::show(context),
        Command::Map(args) => map::run(context, &args),
        Command::Export(args) => export::run(context, &args),
        Command::Backup(args) => backup::make(context, &args),
        Command::Restore(args) => backup::restore(context, &args),
        Command::Completions { shell } => manual::completions(shell),
        Command::Manual => manual::man_page(),
        Command::Verify => verify::run(context),
        Command::Simulate(args) => simulate::run(context, &args),
        Command::Scan(args) => scan::run(context, &args),
        Command::Schedule(args) => schedule::run(context, &args),
        Command::Roll(args) => roll::run(&args),
        Command::Templates(args) => init::templates(&args),
    };
    match outcome {
        Err(error)
            if error
                .downcast_ref::<std::io::Error>()
                .is_none_or(|error| error.kind() != std::io::ErrorKind::BrokenPipe) =>
        {
            let _ = writeln!(std::io::stderr(), "error: {error:#}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

impl Context {
    fn host(&self) -> Result<Host> {
        Host::open(Config::load(&self.config)?)
    }

    /// Makes a change, prints what it says, and wakes the daemon to send whatever came of it.
    fn exercise(&self, power: &Power) -> Result<()> {
        let (host, text) = (self.host()?, power.file().map_or_else(|| Ok(Source::new("", "")), read_text)?);
        let change = |desk: &mut crate::campaign::Desk| power.apply(desk, &Given { reason: &self.reason, text });
        let code = || anyhow::Ok(host.desk(Utc::now())?.waiting_draft()?.map(|draft| draft.code));
        let before = code()?;
        let said = host.work(Utc::now(), change)?;
        presence::ring(&host.store);
        say!("{said}");
        if let Some(code) = code()?.filter(|code| Some(code) != before.as_ref()) {
            say!("There is a new draft, {code}. Read it with `turnwarden draft`.");
        }
        if !presence::is_running(&host.config.database) {
            say!("The daemon is not running, so nothing will be sent until you start it.");
        }
        Ok(())
    }
}

fn print_json(value: &impl Serialize) -> Result<()> {
    say!("{}", serde_json::to_string_pretty(value)?);
    Ok(())
}

/// A file, or for `-`, standard input.
fn read_text(path: &Path) -> Result<Source> {
    if path != Path::new("-") {
        return Ok(Source::read(path)?);
    }
    let bytes = source::read_limited(std::io::stdin()).context("cannot read standard input")?;
    Ok(Source::from_bytes(None, &bytes)?)
}

fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(work)
}
