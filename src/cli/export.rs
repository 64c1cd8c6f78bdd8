use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::context::Context;
use crate::campaign::recovery::handover;
use crate::files::source;
use crate::i18n::{Phrase, phrase};
use crate::time::Time;
use crate::web;

#[derive(clap::Args)]
pub struct Args {
    dir: PathBuf,
    #[arg(long)]
    secrets: bool,
}

pub fn run(context: &Context, Args { dir, secrets }: &Args) -> Result<()> {
    let campaign = context.campaign()?;
    // The same folder may be one that a web server shows to everyone.
    ensure!(!(*secrets && dir.exists()), phrase!("cli.secrets_folder_exists", dir));
    let files =
        if *secrets { campaign.look(Time::now(), handover::files)? } else { web::static_site(&campaign, Time::now())? };
    let mut folder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folder, if *secrets { 0o700 } else { 0o777 });
    let made = folder.recursive(true).create(dir);
    made.map_err(|error| source::cannot_write(dir, error))?;
    files.iter().try_for_each(|(name, text)| source::write(&dir.join(name), text))?;
    remove_voided(dir, &files)?;
    let first = dir.join(if *secrets { "campaign.txt" } else { "index.html" });
    context.say(phrase!("cli.exported", files = files.len(), first))
}

/// An earlier export may have written stages that have been rolled back since.
fn remove_voided(dir: &Path, files: &[(String, String)]) -> Result<(), Phrase> {
    let cannot_write = |error| source::cannot_write(dir, error);
    let is_voided = |name: &str| web::stage_file(name).is_some() && files.iter().all(|(kept, _)| kept != name);
    let entries = std::fs::read_dir(dir).map_err(cannot_write)?.flatten();
    let mut voided = entries.filter(|entry| entry.file_name().to_str().is_some_and(is_voided));
    voided.try_for_each(|entry| std::fs::remove_file(entry.path())).map_err(cannot_write)
}
