use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::context::{Context, check_no_older_daemon_runs};
use crate::campaign::recovery::restore::{self, Replaced};
use crate::daemon::presence;
use crate::i18n::phrase;
use crate::store::{Reader, backup};
use crate::time::Time;

#[derive(clap::Args)]
pub struct BackupArgs {
    file: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct RestoreArgs {
    file: PathBuf,
}

pub fn make(context: &Context, args: &BackupArgs) -> Result<()> {
    let settings = context.campaign()?.settings;
    let dated = || settings.backups.join(Time::now().strftime("%Y%m%d-%H%M%S.db").to_string());
    let path = args.file.clone().unwrap_or_else(dated);
    ensure!(!path.exists(), phrase!("file.exists", path));
    backup::copy(&settings.database, &path)?;
    context.say(phrase!("cli.backed_up", path))
}

pub fn restore(context: &Context, args: &RestoreArgs) -> Result<()> {
    let settings = context.config()?.settings;
    check_no_older_daemon_runs(&settings.database)?;
    let running = presence::is_running(&settings.database);
    let Replaced { kept_in, lost_changes } = restore::restore(&settings, &args.file, Time::now(), running)?;
    let store = context.campaign()?.store;
    presence::ring(&store);
    let stage = store.read(Reader::current_stage)?;
    context.say(phrase!("cli.restored", turn = stage.turn, phase = stage.phase, kept_in, lost_changes, running))
}
