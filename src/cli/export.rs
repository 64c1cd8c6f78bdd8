use std::path::PathBuf;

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
    let files = if *secrets { campaign.look(Time::now(), handover::files)? } else { web::static_site(&campaign)? };
    let mut folder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folder, if *secrets { 0o700 } else { 0o777 });
    let made = folder.recursive(true).create(dir);
    made.map_err(|error| phrase!("file.cannot_write", path = dir, problem = Phrase::from(error)))?;
    files.iter().try_for_each(|(name, text)| source::write(&dir.join(name), text))?;
    let first = dir.join(if *secrets { "campaign.txt" } else { "index.html" });
    context.say(phrase!("cli.exported", files = files.len(), first))
}
