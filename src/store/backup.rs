//! Copies of the database, made while it is in use. A file gets a backup's name only once it has been checked.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use rusqlite::{Connection, OpenFlags};

use super::connection::connect;
use super::failure::explain;
use super::format;
use crate::files::private;
use crate::i18n::phrase;

pub const TIME_IN_A_NAME: &str = "%Y%m%d-%H%M%S%.3f";
const AUTOMATIC: &str = "auto-";
const AUTOMATIC_KEPT: usize = 10;
/// An unfinished copy of this age is no longer being written.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

/// What was last committed, even while a change is under way. A copy that fails leaves no file.
pub fn copy(database: &Path, to: &Path) -> Result<()> {
    let outcome = connect(database, OpenFlags::SQLITE_OPEN_READ_ONLY).and_then(|source| write(&source, to));
    outcome.map_err(|error| phrase!("database.cannot_copy", from = database, to, problem = explain(&error)).into())
}

pub(super) fn write(source: &Connection, to: &Path) -> Result<()> {
    let folder = to.parent().unwrap_or(Path::new(""));
    private::create_folder(folder)?;
    let part = tempfile::Builder::new().suffix(".part").tempfile_in(folder)?.into_temp_path();
    source.execute("VACUUM INTO ?", [part.to_string_lossy()])?;
    std::fs::File::options().write(true).open(&part)?.sync_all()?;
    check(&part)?;
    Ok(part.persist(to).map_err(|refused| refused.error)?)
}

pub(super) fn check(backup: &Path) -> Result<()> {
    let connection = connect(backup, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    ensure!(format::of(&connection)? > 0, phrase!("database.empty"));
    let verdict: String = connection.pragma_query_value(None, "quick_check", |row| row.get(0))?;
    ensure!(verdict == "ok", phrase!("database.damaged"));
    Ok(())
}

/// `name` sorts after those of earlier copies.
pub fn automatic_path(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{AUTOMATIC}{name}.db"))
}

/// The oldest are removed, and so is what an interrupted copy has left.
pub fn automatic(database: &Path, folder: &Path, name: &str) -> Result<()> {
    copy(database, &automatic_path(folder, name))?;
    let mut copies = files_in(folder, "db");
    copies.retain(|path| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(AUTOMATIC)));
    copies.sort();
    if copies.len() > AUTOMATIC_KEPT {
        copies
            .iter()
            .rev()
            .filter(|path| check(path).is_ok())
            .skip(AUTOMATIC_KEPT)
            .try_for_each(std::fs::remove_file)?;
    }
    let is_abandoned = |path: &&PathBuf| age(path).is_some_and(|age| age > ABANDONED_AFTER);
    Ok(files_in(folder, "part").iter().filter(is_abandoned).try_for_each(std::fs::remove_file)?)
}

/// Of those in the folder that can be restored, whoever made it.
pub fn newest(folder: &Path) -> Option<PathBuf> {
    let mut copies = files_in(folder, "db");
    copies.sort_by_cached_key(|path| (path.metadata().and_then(|file| file.modified()).ok(), path.clone()));
    copies.into_iter().rev().find(|path| check(path).is_ok())
}

fn files_in(folder: &Path, ending: &str) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| path.extension().is_some_and(|found| found == ending)).collect()
}

fn age(path: &Path) -> Option<Duration> {
    path.metadata().ok()?.modified().ok()?.elapsed().ok()
}

#[cfg(test)]
mod tests {
    use std::time::SystemTime;

    use super::*;
    use crate::store::Store;

    #[test]
    fn unfinished_or_damaged_copies_push_out_no_good_one() {
        let top = tempfile::tempdir().unwrap();
        let (database, folder) = (top.path().join("campaign.db"), top.path().join("backups"));
        let _store = Store::open(&database, &folder).unwrap();
        automatic(&database, &folder, "00").unwrap();
        for number in 50..65 {
            let part = std::fs::File::create(folder.join(format!("auto-{number}.db.part"))).unwrap();
            part.set_modified(SystemTime::now() - ABANDONED_AFTER * 2).unwrap();
            std::fs::write(folder.join(format!("auto-{number}.db")), "torn").unwrap();
        }
        (1..=10).for_each(|number| automatic(&database, &folder, &format!("{number:02}")).unwrap());
        let sound = files_in(&folder, "db").into_iter().filter(|path| check(path).is_ok()).count();
        assert_eq!((sound, files_in(&folder, "part").len()), (10, 0));
        assert!(!automatic_path(&folder, "00").exists());
        std::fs::write(folder.join("later.db"), "torn").unwrap();
        assert_eq!(newest(&folder), Some(automatic_path(&folder, "10")));
    }

    #[test]
    fn copies_that_race_for_one_name_leave_a_sound_one() {
        let top = tempfile::tempdir().unwrap();
        let (database, to) = (top.path().join("campaign.db"), top.path().join("copy.db"));
        let _store = Store::open(&database, top.path()).unwrap();
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| copy(&database, &to).and_then(|()| check(&to)).unwrap());
            }
        });
        assert!(files_in(top.path(), "part").is_empty());
    }
}
