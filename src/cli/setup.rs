use std::ffi::OsString;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::context::{Context, USUAL_CONFIG, block_on, check_no_older_daemon_runs};
use super::run;
use crate::campaign::Campaign;
use crate::campaign::secrets::{self, Holder};
use crate::config::Config;
use crate::config::speech::Speech;
use crate::daemon::presence;
use crate::i18n::{Language, phrase};
use crate::web::{self, setup::Guide};

/// For the last page to be sent.
const BEFORE_THE_START: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
pub struct Args {
    dir: Option<PathBuf>,
    #[arg(long)]
    port: Option<u16>,
    #[arg(long)]
    no_browser: bool,
}

/// On Windows a program that is given no arguments has been double-clicked. Its campaign is in a folder beside it.
pub fn words_of_a_double_click() -> Option<Vec<OsString>> {
    let program = std::env::current_exe().ok().filter(|_| cfg!(windows) && std::env::args_os().len() == 1)?;
    Some(vec![program.clone().into(), "setup".into(), program.with_file_name("campaign").into()])
}

/// In a folder that has a campaign already, it runs that one and opens its console.
pub fn run(context: &Context, args: &Args) -> Result<()> {
    let dir = args.dir.clone().unwrap_or_else(|| ".".into());
    let config = dir.join(USUAL_CONFIG);
    let is_new = !config.exists();
    context.speak_only(Speech::of(&config).language);
    let running = Config::load(&config).ok().filter(|config| presence::is_running(&config.settings.database));
    if let Some(Config { settings, .. }) = running {
        check_no_older_daemon_runs(&settings.database)?;
        let campaign = Campaign::open(settings)?;
        let address = campaign.store.read(|store| store.console())?.unwrap_or_default();
        say!("{address}gm/");
        return open_console(args, &campaign, &address);
    }
    let listener = is_new.then(|| guide(context, args, &dir)).transpose()?;
    // The log is in English, and whoever starts the program this way has the console.
    run::host(context, &config, listener, tracing::Level::ERROR, |campaign, address| {
        if !is_new {
            open_console(args, campaign, address)?;
        }
        say!(
            "{}",
            campaign
                .texts
                .word(campaign.settings.gm.language, &phrase!("cli.hosting", console = format!("{address}gm/")))
        );
        Ok(())
    })
}

/// Returns once the campaign has been founded, with the port that the GM's browser is waiting at.
fn guide(context: &Context, args: &Args, dir: &Path) -> Result<TcpListener> {
    for path in ["campaign.toml", "rules.toml", "campaign.db"].map(|name| dir.join(name)) {
        ensure!(!path.exists(), phrase!("cli.folder_taken", path));
    }
    let listener = web::listen(args.port.map(|port| ([127, 0, 0, 1], port).into()))?;
    block_on(async {
        let guide = Arc::new(Guide::new(dir.to_owned(), Language::of_system(), args.port));
        let link = web::setup::serve(&listener, guide.clone())?;
        context.say(phrase!("cli.setup_link", link))?;
        open(args, &link);
        guide.done.notified().await;
        tokio::time::sleep(BEFORE_THE_START).await;
        Ok(())
    })?;
    Ok(listener)
}

fn open_console(args: &Args, campaign: &Campaign, address: &str) -> Result<()> {
    let password = campaign.store.read(|store| secrets::of(&campaign.keys, store, Holder::Gm))?.pass;
    open(args, &format!("{address}login#{password}"));
    Ok(())
}

/// A server has no browser, and the address has been printed.
fn open(args: &Args, address: &str) {
    if !args.no_browser {
        let _ = open::that_detached(address);
    }
}
