//! The command line. Results go to stdout and errors to stderr; the exit code is 1 for a failure and 2 for wrong usage.

/// `println!`, but a closed pipe is an error to return and not a panic.
macro_rules! say {
    ($($words:tt)*) => {{
        use std::io::Write as _;
        writeln!(std::io::stdout(), $($words)*)?
    }};
}

mod application;
mod battle;
mod check;
mod deadline;
mod demo;
mod draft;
mod init;
mod log;
mod player;
mod roll;
mod run;
mod scan;
mod schedule;
mod set;
mod simulate;
mod status;
mod submit;
mod verify;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context as _, Result};
use chrono::Utc;
use clap::{Parser, Subcommand};
use serde::Serialize;

use crate::daemon::presence;
use crate::host::{Desk, Host};
use crate::setup::config::Config;
use crate::setup::file;
use crate::store::records::Time;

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
    /// Publish the draft
    Approve(draft::ApproveArgs),
    /// Throw the draft away and reopen the stage
    Reject(draft::RejectArgs),
    /// Enter a player's block as a private one
    Submit(submit::Args),
    /// Move the current deadline
    Deadline(deadline::Args),
    /// Let a change that came after the deadline count
    AcceptLate(deadline::LateArgs),
    /// Put your own story at the top of the coming results post
    Story(draft::StoryArgs),
    /// Show a battle, or settle it yourself
    Battle(battle::Args),
    /// See, add, accept and decline applications to join
    #[command(subcommand)]
    Application(application::Command),
    /// End the sign-up and open the first turn
    Start,
    /// Award a level of a quest; gold wins the campaign
    Award(player::AwardArgs),
    /// Show or change how a player is known and reached
    Contact(player::ContactArgs),
    /// Take a player's army off the map
    Retire(player::RetireArgs),
    /// Correct the game: a treasury, an owner, a building, a unit and more
    #[command(subcommand)]
    Set(set::Command),
    /// List your changes and decisions
    Log,
    /// Take back a change made in the current stage
    Undo(log::UndoArgs),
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
        Command::Approve(args) => draft::approve(context, &args),
        Command::Reject(args) => draft::reject(context, &args),
        Command::Submit(args) => submit::run(context, &args),
        Command::Deadline(args) => deadline::run(context, &args),
        Command::AcceptLate(args) => deadline::accept_late(context, &args),
        Command::Story(args) => draft::story(context, &args),
        Command::Battle(args) => battle::run(context, &args),
        Command::Application(command) => application::run(context, command),
        Command::Start => context.change(|desk| desk.open_first_turn().map(|()| "The first turn is open.".into())),
        Command::Award(args) => player::award(context, &args),
        Command::Contact(args) => player::contact(context, &args),
        Command::Retire(args) => player::retire(context, &args),
        Command::Set(command) => set::run(context, &command),
        Command::Log => log::show(context),
        Command::Undo(args) => log::undo(context, &args),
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
    fn change(&self, change: impl FnOnce(&mut Desk) -> Result<String>) -> Result<()> {
        let host = self.host()?;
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

/// A file, or with none or `-`, standard input.
fn read_text(path: Option<&Path>) -> Result<String> {
    let bytes = match path.filter(|path| *path != Path::new("-")) {
        Some(path) => file::read_bytes(path)?,
        None => file::read_limited(std::io::stdin()).context("cannot read standard input")?,
    };
    Ok(file::decode(&bytes))
}

fn local_time(time: Time, zone: chrono_tz::Tz) -> String {
    format!("{} ({zone})", time.with_timezone(&zone).format("%a %-d %b %Y, %H:%M"))
}

fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(work)
}
