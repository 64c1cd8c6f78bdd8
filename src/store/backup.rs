//! Copies of the database, made and put back while it is in use.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use rusqlite::backup::Backup;
use rusqlite::{Connection, OpenFlags};

use super::{MIGRATIONS, Store, create_private, format_of};

const AUTOMATIC: &str = "auto-";
const AUTOMATIC_KEPT: usize = 10;

/// What was last committed, even while a change is under way. A copy that fails leaves no file.
pub fn copy(database: &Path, to: &Path) -> Result<()> {
    let part = PathBuf::from(format!("{}.part", to.display()));
    let write = || {
        std::fs::create_dir_all(to.parent().unwrap_or(Path::new("")))?;
        create_private(&part)?;
        let source = Connection::open_with_flags(database, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        source.busy_timeout(Duration::from_secs(30))?;
        source.execute("VACUUM INTO ?", [part.to_string_lossy()])?;
        std::fs::File::options().write(true).open(&part)?.sync_all()?;
        anyhow::Ok(std::fs::rename(&part, to)?)
    };
    let written = write().inspect_err(|_| drop(std::fs::remove_file(&part)));
    written.with_context(|| format!("cannot copy {} to {}", database.display(), to.display()))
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

impl Store {
    /// Opens a scratch copy of a backup, in the newest format. The backup itself is left as it is.
    pub fn from_backup(backup: &Path, scratch: &Path) -> Result<Self> {
        let check = || {
            let source = Connection::open_with_flags(backup, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
            ensure!(format_of(&source, MIGRATIONS.len())? > 0, "it is empty");
            let verdict: String = source.pragma_query_value(None, "quick_check", |row| row.get(0))?;
            ensure!(verdict == "ok", "it is damaged ({verdict})");
            anyhow::Ok(())
        };
        check().map_err(|why| {
            anyhow!("{} is not a backup that can be restored: {why}. Choose another", backup.display())
        })?;
        let path = scratch.join("restored.db");
        copy(backup, &path)?;
        Self::open(&path, scratch)
    }

    /// In one step, so that a running daemon sees either the old campaign or the new.
    pub fn replace_with(&mut self, other: &Self) -> Result<()> {
        let backup = Backup::new(&other.connection, &mut self.connection)?;
        Ok(backup.run_to_completion(i32::MAX, Duration::from_millis(100), None)?)
    }
}
