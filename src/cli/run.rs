use std::rc::Rc;

use anyhow::Result;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::{Context, block_on};
use crate::campaign::Host;
use crate::config::Config;
use crate::daemon::presence::{Presence, stop_signal};
use crate::daemon::{Daemon, system_clock};
use crate::venues::forum::client::Forum;
use crate::venues::mail::mailbox::Mailbox;
use crate::venues::mail::outgoing::Mailer;
use crate::web;

pub fn run(context: &Context) -> Result<()> {
    let config = Config::load(&context.config)?;
    log_to_stderr(Level::INFO, context.json);
    block_on(async {
        // A missing password is found before the campaign is founded and its first deadline set.
        Forum::new(&config.forum)?;
        Mailer::new(&config.mail)?;
        config.mail.imap.as_ref().map(Mailbox::new).transpose()?;
        let (stop, presence, clock) = (stop_signal()?, Presence::claim(&config.database)?, system_clock());
        let listener = web::listen(config.web.listen).await?;
        let host = Rc::new(Host::start(config, clock(), None)?);
        presence.advertise(&host.store)?;
        let console = web::serve(listener, &host, clock.clone(), false)?;
        tracing::info!(campaign = host.name, console, "running");
        Daemon::new(host, clock)?.run(presence, stop).await?;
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
