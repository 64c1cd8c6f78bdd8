use std::net::TcpListener;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::Result;
use tokio::sync::watch;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::context::{Context, block_on};
use crate::campaign::{Campaign, founding};
use crate::config::Config;
use crate::daemon::Daemon;
use crate::daemon::presence::{self, Presence, stop_signal};
use crate::time::{Clock, Time};
use crate::web;

/// For the page that asked for a reload to be sent.
const BEFORE_A_RELOAD: Duration = Duration::from_millis(500);

pub fn run(context: &Context) -> Result<()> {
    host(context, &context.config, None, Level::INFO, |_, _| Ok(()))
}

/// Runs the campaign until it is told to stop. `ready` is called at the first start, with the pages' address.
pub fn host(
    context: &Context,
    config_file: &Path,
    mut listener: Option<TcpListener>,
    level: Level,
    ready: impl FnOnce(&Campaign, &str) -> Result<()>,
) -> Result<()> {
    let mut config = Config::load(config_file)?;
    log_to_stderr(level, context.json);
    let mut ready = Some(ready);
    let mut stop = watch_for_a_stop()?;
    loop {
        // A missing password is found before the campaign is founded and its first deadline set.
        config.missing_credentials().next().map_or(Ok(()), Err)?;
        let is_reloading = block_on(async {
            let presence = Presence::claim(&config.settings.database)?;
            let listener = match &listener {
                Some(open) => open,
                None => listener.insert(web::listen(config.listen)?),
            };
            let clock: Clock = Arc::new(Time::now);
            let campaign = Arc::new(founding::start(config.settings.clone(), clock(), None)?);
            presence.advertise(&campaign.store)?;
            let daemon = Daemon::new(&config, &campaign, clock.clone())?;
            let reload = Arc::new(web::Reload::default());
            let hosting = web::Hosting::Real {
                config: config_file.to_owned(),
                reload: reload.clone(),
                domain: config.domain.clone(),
            };
            let console =
                web::serve(listener, campaign.clone(), clock, daemon.alarm.clone(), config.forum.poll, hosting)?;
            tracing::info!(campaign = campaign.name, console, "running");
            ready.take().map_or(Ok(()), |ready| ready(&campaign, &console))?;
            let reloaded = async {
                reload.asked.notified().await;
                reload.has_begun.store(true, Ordering::SeqCst);
                tokio::time::sleep(BEFORE_A_RELOAD).await
            };
            let end = async {
                tokio::select! {
                    _ = stop.wait_for(|&is_asked| is_asked) => presence::stopping(),
                    () = reloaded => {}
                }
            };
            daemon.run(presence, end).await?;
            Ok(reload.has_begun.load(Ordering::SeqCst) && !*stop.borrow())
        })?;
        if !is_reloading {
            tracing::info!("stopped");
            return Ok(());
        }
        config = Config::load(config_file)?;
    }
}

/// On a runtime of its own, so that a signal is not lost while the program is between two of them.
fn watch_for_a_stop() -> Result<watch::Receiver<bool>> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let signal = runtime.block_on(async { stop_signal() })?;
    let (sender, receiver) = watch::channel(false);
    std::thread::Builder::new().spawn(move || {
        runtime.block_on(signal);
        sender.send_replace(true);
    })?;
    Ok(receiver)
}

/// Only the daemon's own messages: a library's could hold a password.
pub fn log_to_stderr(level: Level, json: bool) {
    let lines =
        tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_target(false).log_internal_errors(false);
    let lines = if json { lines.json().flatten_event(true).boxed() } else { lines.boxed() };
    tracing_subscriber::registry().with(lines).with(Targets::new().with_target(env!("CARGO_CRATE_NAME"), level)).init();
}
