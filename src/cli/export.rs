use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};
use chrono::Utc;

use super::Context;
use crate::web;

#[derive(clap::Args)]
pub struct Args {
    dir: PathBuf,
    /// Write every army, order and key as text, into a new folder that is for your eyes only
    #[arg(long)]
    secrets: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let (host, dir) = (context.host()?, &args.dir);
    // The same folder may be one that a web server shows to everyone.
    ensure!(!(args.secrets && dir.exists()), "{} exists already. Name a new folder for the secrets", dir.display());
    let files = if args.secrets { host.desk(Utc::now())?.handover()? } else { web::static_site(&host)? };
    let mut folder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folder, if args.secrets { 0o700 } else { 0o777 });
    let written = folder
        .recursive(true)
        .create(dir)
        .and_then(|()| files.iter().try_for_each(|(name, text)| std::fs::write(dir.join(name), text)));
    written.with_context(|| format!("cannot write into {}", dir.display()))?;
    say!(
        "Wrote {} files. Begin with {}.",
        files.len(),
        dir.join(if args.secrets { "campaign.txt" } else { "index.html" }).display()
    );
    Ok(())
}
