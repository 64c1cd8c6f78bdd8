//! Copies of the database, made while it is in use.

use std::path::{Path, PathBuf};

use anyhow::Result;
use rusqlite::OpenFlags;

use super::connection::{connect, create_private};
use super::failure::explain;
use crate::i18n::phrase;

const AUTOMATIC: &str = "auto-";
const AUTOMATIC_KEPT: usize = 10;

/// What was last committed, even while a change is under way. A copy that fails leaves no file.
pub fn copy(database: &Path, to: &Path) -> Result<()> {
    let part = to.with_added_extension("part");
    let write = || {
        std::fs::create_dir_all(to.parent().unwrap_or(Path::new("")))?;
        create_private(&part)?;
        connect(database, OpenFlags::SQLITE_OPEN_READ_ONLY)?.execute("VACUUM INTO ?", [part.to_string_lossy()])?;
        std::fs::File::options().write(true).open(&part)?.sync_all()?;
        anyhow::Ok(std::fs::rename(&part, to)?)
    };
    write().map_err(|error| {
        let _ = std::fs::remove_file(&part);
        phrase!("database.cannot_copy", from = database, to, problem = explain(&error)).into()
    })
}

/// `name` sorts after those of earlier copies. The oldest are removed.
pub fn automatic(database: &Path, folder: &Path, name: &str) -> Result<()> {
    copy(database, &folder.join(format!("{AUTOMATIC}{name}.db")))?;
    let is_automatic = |entry: &std::fs::DirEntry| entry.file_name().to_string_lossy().starts_with(AUTOMATIC);
    let mut copies: Vec<PathBuf> =
        std::fs::read_dir(folder)?.flatten().filter(is_automatic).map(|one| one.path()).collect();
    copies.sort();
    Ok(copies.iter().rev().skip(AUTOMATIC_KEPT).try_for_each(std::fs::remove_file)?)
}
