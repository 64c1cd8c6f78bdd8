use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use tracing::Level;

use super::arguments::number_in;
use super::context::{Context, block_on};
use super::{init, run};
use crate::campaign::founding;
use crate::campaign::secrets::{self, Holder};
use crate::config::Config;
use crate::daemon::Daemon;
use crate::daemon::presence::{Presence, stop_signal};
use crate::demo::director::Director;
use crate::demo::{self, Board};
use crate::files::{campaign, ruleset, source};
use crate::i18n::{Language, phrase};
use crate::rules::dice::Key;
use crate::time::{Clock, Time};
use crate::web;

#[derive(clap::Args)]
pub struct Args {
    #[arg(long)]
    auto: bool,
    #[arg(long, value_name = "N", default_value_t = 3, requires = "auto", value_parser = number_in(1..=500))]
    turns: u32,
    #[arg(long)]
    dir: Option<PathBuf>,
    #[arg(long)]
    language: Option<Language>,
    #[arg(long, default_value_t = 0)]
    port: u16,
    #[arg(long, value_name = "TEXT", default_value = "demo")]
    seed: String,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let as_before = || Some(Config::load(&args.dir.as_ref()?.join("config.toml")).ok()?.settings.language);
    context.speak_only(args.language.or_else(as_before).unwrap_or_else(Language::of_system));
    run::log_to_stderr(Level::WARN, false);
    let scratch = tempfile::Builder::new().prefix("turnwarden-demo-").tempdir()?;
    let dir = args.dir.as_deref().unwrap_or(scratch.path());
    block_on(play(context, args, dir))
}

async fn play(context: &Context, args: &Args, dir: &Path) -> Result<()> {
    let stop = stop_signal()?;
    let clock: Clock = Arc::new(Time::now);
    let language = context.speech().language;
    let board = Board::new(clock.clone(), language, dir.join("mail"));
    let is_resumed = board.load(dir)?;
    ensure!(is_resumed || !dir.join("campaign.db").exists(), phrase!("demo.folder_taken", dir));
    let config_file = dir.join("config.toml");
    // At another port it would be another thread.
    let earlier_port =
        is_resumed.then(|| Config::load(&config_file)).transpose()?.and_then(|config| config.forum.thread.port());
    let forum = demo::serve(demo::router(board.clone()), earlier_port.unwrap_or(args.port)).await?;
    let listener = web::listen(Some(([127, 0, 0, 1], 0).into()))?;

    let mut config = demo::config(&forum, language, if args.auto { 0.1 } else { 1.0 });
    if !args.auto {
        config += &format!("\n[web]\npublic_url = \"http://{}/\"\n", listener.local_addr()?);
    }
    let starter =
        format!("diplomacy = true\n\n{}{}", campaign::starter(language), include_str!("../../data/demo.toml"));
    if is_resumed {
        source::write(&config_file, config)?;
    } else {
        init::write_new(
            dir,
            &[("config.toml", &config), ("campaign.toml", &starter), ("rules.toml", ruleset::BUILT_IN)],
        )?;
    }
    let config = Config::load(&config_file)?;

    let presence = Presence::claim(&config.settings.database)?;
    let campaign = Arc::new(founding::start(config.settings.clone(), clock(), Some(Key::new(args.seed.as_bytes())))?);
    presence.advertise(&campaign.store)?;
    let daemon = Daemon::new(&config, &campaign, clock.clone())?;
    if !args.auto {
        let site = web::serve(
            &listener,
            campaign.clone(),
            clock.clone(),
            daemon.alarm.clone(),
            config.forum.poll,
            web::Hosting::Demo,
        )?;
        let password = campaign.store.read(|store| secrets::of(&campaign.keys, store, Holder::Gm))?.pass;
        let console = format!("{site}login#{password}");
        say!("{}\n", context.word(phrase!("demo.welcome", console, forum, config = config_file)));
    }

    let mut director = Director::new(campaign, board.clone(), clock, args.auto.then_some(args.turns));
    let mut outcome = Ok(());
    let played = async {
        tokio::select! {
            () = stop => {}
            result = director.run(|line| Ok(writeln!(std::io::stdout(), "{line}")?)) => outcome = result,
        }
    };
    daemon.run(presence, played).await?;
    board.save_thread(dir)?;
    board.save(dir)?;
    if args.dir.is_some() {
        context.say(phrase!("demo.kept", thread = dir.join("thread.html"), mail = dir.join("mail")))?;
    }
    outcome
}
