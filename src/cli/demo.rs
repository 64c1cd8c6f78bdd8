use std::io::Write;
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Result, ensure};
use tracing::Level;

use super::{block_on, init, run};
use crate::campaign::Host;
use crate::config::Config;
use crate::daemon::presence::{Presence, stop_signal};
use crate::daemon::{Daemon, system_clock};
use crate::demo::director::Director;
use crate::demo::{self, Board};
use crate::files::{campaign, ruleset};
use crate::i18n::Language;
use crate::rules::dice::Key;
use crate::store::records::Recipient;
use crate::web;

#[derive(clap::Args)]
pub struct Args {
    /// Play every side and approve every draft, then exit
    #[arg(long)]
    auto: bool,
    /// How many turns to play unattended
    #[arg(long, default_value_t = 3, requires = "auto", value_parser = clap::value_parser!(u32).range(1..=500))]
    turns: u32,
    /// Keep the campaign, its thread and its mail in this new folder
    #[arg(long)]
    dir: Option<PathBuf>,
    /// en or ru
    #[arg(long, default_value = "en")]
    language: Language,
    /// The practice forum's port; by default, any free one
    #[arg(long, default_value_t = 0, hide_default_value = true)]
    port: u16,
    /// Any text; the same seed gives the same dice
    #[arg(long, default_value = "demo")]
    seed: String,
}

pub fn run(args: &Args) -> Result<()> {
    run::log_to_stderr(Level::WARN, false);
    let scratch = tempfile::Builder::new().prefix("turnwarden-demo-").tempdir()?;
    let dir = args.dir.clone().unwrap_or_else(|| scratch.path().to_owned());
    ensure!(!dir.join("campaign.db").exists(), "{} holds a campaign already. Choose another folder", dir.display());
    block_on(async {
        let (stop, clock) = (stop_signal()?, system_clock());
        let board = Board::new(clock.clone(), args.language, dir.join("mail"));
        let address = demo::serve(demo::router(board.clone()), args.port).await?;
        let mut config = demo::config(&address, args.language, if args.auto { 0.1 } else { 1.0 });
        let listener = web::listen(Some(([127, 0, 0, 1], 0).into())).await?;
        if !args.auto {
            config += &format!("\n[web]\npublic_url = \"http://{}/\"\n", listener.local_addr()?);
        }
        init::write_new(
            &dir,
            &[
                ("config.toml", &config),
                ("campaign.toml", &campaign::starter(args.language)),
                ("rules.toml", ruleset::BUILT_IN),
            ],
        )?;
        let config = Config::load(&dir.join("config.toml"))?;
        let presence = Presence::claim(&config.database)?;
        let host = Rc::new(Host::start(config, clock(), Some(Key::new(args.seed.as_bytes())))?);
        presence.advertise(&host.store)?;
        let mut director = Director::new(host.clone(), board.clone(), clock.clone(), args.auto.then_some(args.turns));
        if !args.auto {
            let console = web::serve(listener, &host, clock.clone(), true)?;
            say!(
                "{}",
                director.welcome(&format!("{console}login#{}", host.secrets_of(&Recipient::Gm)?.pass), &address, &dir)
            );
        }
        let mut outcome = Ok(());
        let played = async {
            tokio::select! {
                () = stop => {}
                result = director.run(|line| Ok(writeln!(std::io::stdout(), "{line}")?)) => outcome = result,
            }
        };
        Daemon::new(host, clock)?.run(presence, played).await?;
        board.save_thread(&dir)?;
        if args.dir.is_some() {
            say!(
                "The thread is in {}, and the mail in {}.",
                dir.join("thread.html").display(),
                dir.join("mail").display()
            );
        }
        outcome
    })
}
