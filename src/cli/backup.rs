use std::path::PathBuf;

use anyhow::{Result, ensure};
use chrono::Utc;

use super::Context;
use crate::config::Config;
use crate::daemon::presence;
use crate::store::backup;

#[derive(clap::Args)]
pub struct BackupArgs {
    /// A new file; by default, one in the backups folder
    file: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct RestoreArgs {
    file: PathBuf,
}

pub fn make(context: &Context, args: &BackupArgs) -> Result<()> {
    let config = context.host()?.config;
    let file =
        args.file.clone().unwrap_or_else(|| config.backups.join(Utc::now().format("%Y%m%d-%H%M%S.db").to_string()));
    ensure!(!file.exists(), "{} exists already, and was left as it is. Name a new file", file.display());
    backup::copy(&config.database, &file)?;
    say!("Copied the campaign to {}. It holds every secret, so keep it private.", file.display());
    Ok(())
}

pub fn restore(context: &Context, args: &RestoreArgs) -> Result<()> {
    let config = Config::load(&context.config)?;
    let running = presence::is_running(&config.database);
    let replaced = crate::campaign::restore(&config, &args.file, Utc::now(), running)?;
    let host = context.host()?;
    presence::ring(&host.store);
    let stage = host.store.current_stage()?;
    say!("Restored to the {} of turn {}. The campaign is paused, and sends nothing.", stage.phase, stage.turn);
    if let Some(kept) = replaced.kept_in {
        say!("What it replaced is in {}.", kept.display());
    }
    if !replaced.lost_changes.is_empty() {
        say!("These changes of yours are newer than the backup, and are undone. Make again those that you want:");
        say!("  {}", replaced.lost_changes.join("\n  "));
    }
    say!("Later turns come back for your approval with the same dice. To play one anew, use `rollback` instead.");
    let start = if running { "The daemon" } else { "Start the daemon. It" };
    say!("{start} will compare the campaign with the thread and mail you. Then run `turnwarden resume`.");
    Ok(())
}
