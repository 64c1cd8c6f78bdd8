use std::sync::Arc;

use anyhow::Result;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::context::{Context, block_on};
use crate::campaign::founding;
use crate::daemon::Daemon;
use crate::daemon::presence::{Presence, stop_signal};
use crate::time::{Clock, Time};
use crate::web;

pub fn run(context: &Context) -> Result<()> {
    let config = context.config()?;
    log_to_stderr(Level::INFO, context.json);
    block_on(async {
        // A missing password is found before the campaign is founded and its first deadline set.
        config.missing_credentials().next().map_or(Ok(()), Err)?;
        let stop = stop_signal()?;
        let presence = Presence::claim(&config.settings.database)?;
        let listener = web::listen(config.listen).await?;
        let clock: Clock = Arc::new(Time::now);
        let campaign = Arc::new(founding::start(config.settings.clone(), clock(), None)?);
        presence.advertise(&campaign.store)?;
        let daemon = Daemon::new(&config, &campaign, clock.clone())?;
        let console = web::serve(listener, campaign.clone(), clock, daemon.alarm.clone(), config.forum.poll, false)?;
        tracing::info!(campaign = campaign.name, console, "running");
        daemon.run(presence, stop).await?;
        tracing::info!("stopped");
        Ok(())
    })
}

/// Only the daemon's own messages: a library's could hold a password.
pub fn log_to_stderr(level: Level, json: bool) {
    let lines =
        tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_target(false).log_internal_errors(false);
    let lines = if json { lines.json().flatten_event(true).boxed() } else { lines.boxed() };
    tracing_subscriber::registry().with(lines).with(Targets::new().with_target(env!("CARGO_CRATE_NAME"), level)).init();
}
