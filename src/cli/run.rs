use std::rc::Rc;

use anyhow::Result;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::{Context, block_on};
use crate::daemon::presence::{Presence, stop_signal};
use crate::daemon::{Daemon, system_clock};
use crate::forum::client::Forum;
use crate::host::Host;
use crate::mail::Mailer;
use crate::setup::config::Config;

pub fn run(context: &Context) -> Result<()> {
    let config = Config::load(&context.config)?;
    log_to_stderr(Level::INFO);
    block_on(async {
        // A missing password is found before the campaign is founded and its first deadline set.
        Forum::new(&config.forum)?;
        Mailer::new(&config.mail)?;
        let (stop, presence, clock) = (stop_signal()?, Presence::claim(&config.database)?, system_clock());
        let host = Rc::new(Host::start(config, clock(), None)?);
        presence.advertise(&host.store)?;
        tracing::info!(campaign = host.name, "running");
        Daemon::new(host, clock)?.run(presence, stop).await?;
        tracing::info!("stopped");
        Ok(())
    })
}

/// Only the daemon's own messages: a library's could hold a password.
pub fn log_to_stderr(level: Level) {
    let lines = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_target(false);
    tracing_subscriber::registry().with(lines).with(Targets::new().with_target(env!("CARGO_CRATE_NAME"), level)).init();
}
