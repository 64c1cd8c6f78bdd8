//! Opens the database, and hands out its one writer and any number of readers. No reader waits for anyone.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use rusqlite::config::DbConfig;
use rusqlite::{OpenFlags, Transaction, TransactionBehavior};

use super::connection::{Reader, Writer, connect};
use super::failure::explain;
use super::{backup, format};
use crate::files::private;
use crate::i18n::phrase;

const IDLE_READERS: usize = 4;

pub struct Store {
    path: PathBuf,
    /// Of the file that was opened.
    inode: Option<u64>,
    idle_readers: Mutex<Vec<Reader>>,
    /// After the readers, so that it closes last and folds the write-ahead log into the file.
    writer: Mutex<Writer>,
}

/// A transaction that panicked has been rolled back, so what it held is sound.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// None for a file that is gone or empty. Windows lets nobody replace one that is open.
fn inode(path: &Path) -> Option<u64> {
    let file = path.metadata().ok().filter(|file| file.len() > 0);
    #[cfg(unix)]
    return file.map(|file| std::os::unix::fs::MetadataExt::ino(&file));
    #[cfg(not(unix))]
    file.map(|_| 0)
}

impl Store {
    /// An earlier format is converted, once a copy has gone into `backups`.
    pub fn open(path: &Path, backups: &Path) -> Result<Self> {
        Self::connect(path, backups)
            .map_err(|error| phrase!("database.cannot_use", path, problem = explain(&error)).into())
    }

    pub fn needs_converting(path: &Path) -> bool {
        let found = connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY).and_then(|connection| format::of(&connection));
        found.is_ok_and(|found| (1..format::NEWEST).contains(&found))
    }

    /// There is no such file, or nothing in it.
    pub fn is_blank(path: &Path) -> bool {
        let found = || connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY).and_then(|connection| format::of(&connection));
        inode(path).is_none() || found().is_ok_and(|found| found == 0)
    }

    /// Its file has been deleted, emptied or replaced since it was opened.
    pub fn is_gone(&self) -> bool {
        inode(&self.path) != self.inode
    }

    /// A deleted file can be read for as long as it is open, so one last copy may be had.
    pub fn rescue(&self, to: &Path) -> Result<()> {
        let writer = lock(&self.writer);
        // Closing would write pages into a file that is no longer this campaign's.
        writer.0.0.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        backup::write(&writer.0.0, to)
    }

    fn connect(path: &Path, backups: &Path) -> Result<Self> {
        if !path.exists() {
            private::create_file(path)?;
        }
        let mut connection = connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        let found = format::of(&connection)?;
        if found < format::NEWEST {
            if found > 0 {
                backup::copy(path, &backups.join(format!("before-format-{}.db", format::NEWEST)))?;
            }
            format::migrate(&mut connection)?;
        }
        connection.pragma_update(None, "journal_mode", "WAL")?;
        connection.pragma_update(None, "synchronous", "FULL")?;
        Ok(Self {
            path: path.to_owned(),
            inode: inode(path),
            idle_readers: Mutex::default(),
            writer: Writer(Reader(connection)).into(),
        })
    }

    /// Opens a scratch copy of a backup, in the newest format. The backup itself is left as it is.
    pub fn from_backup(backup: &Path, scratch: &Path) -> Result<Self> {
        backup::check(backup)
            .map_err(|error| phrase!("database.not_a_backup", path = backup, problem = explain(&error)))?;
        let path = scratch.join("restored.db");
        backup::copy(backup, &path)?;
        Self::open(&path, scratch)
    }

    pub fn read<T, E: From<anyhow::Error>>(&self, look: impl FnOnce(&Reader) -> Result<T, E>) -> Result<T, E> {
        let idle = lock(&self.idle_readers).pop();
        let reader = idle.map_or_else(|| connect(&self.path, OpenFlags::SQLITE_OPEN_READ_ONLY).map(Reader), Ok)?;
        let snapshot = reader.0.unchecked_transaction().map_err(anyhow::Error::from)?;
        let value = look(&reader);
        drop(snapshot);
        let mut idle = lock(&self.idle_readers);
        if idle.len() < IDLE_READERS {
            idle.push(reader);
        }
        value
    }

    /// All or nothing, and alone: other writers wait, in this process or another.
    pub fn write<T, E: From<anyhow::Error>>(&self, change: impl FnOnce(&Writer) -> Result<T, E>) -> Result<T, E> {
        if self.is_gone() {
            return Err(anyhow::Error::from(phrase!("database.removed", path = self.path)).into());
        }
        let writer = lock(&self.writer);
        let transaction =
            Transaction::new_unchecked(&writer.0.0, TransactionBehavior::Immediate).map_err(anyhow::Error::from)?;
        let value = change(&writer)?;
        transaction.commit().map_err(anyhow::Error::from)?;
        Ok(value)
    }

    /// For tests that make writes fail.
    #[cfg(test)]
    pub fn tamper<T>(&self, with: impl FnOnce(&mut rusqlite::Connection) -> rusqlite::Result<T>) -> T {
        with(&mut lock(&self.writer).0.0).unwrap()
    }
}

#[cfg(test)]
mod tests {
    use rusqlite::Connection;

    use super::*;

    #[test]
    fn a_newer_or_foreign_database_is_refused_untouched() {
        let folder = tempfile::tempdir().unwrap();
        let newer = folder.path().join("newer.db");
        Store::open(&newer, folder.path()).unwrap().tamper(|db| db.pragma_update(None, "user_version", 99));
        let foreign = folder.path().join("foreign.db");
        Connection::open(&foreign).unwrap().execute("CREATE TABLE other (x)", []).unwrap();
        for (path, expected) in [(newer, "newer turnwarden"), (foreign, "another program")] {
            let before = std::fs::read(&path).unwrap();
            assert!(Store::open(&path, folder.path()).err().unwrap().to_string().contains(expected));
            assert_eq!(std::fs::read(&path).unwrap(), before);
        }
    }

    #[test]
    fn a_reader_waits_for_no_writer_or_reader_and_sees_one_moment() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&folder.path().join("campaign.db"), folder.path()).unwrap();
        let identity = || store.read(|reader| reader.thread()).unwrap().identity;
        let outcome = store.read(|first| {
            first.thread()?;
            store.write(|writer| writer.add_thread("new").map(|()| assert_eq!(identity(), "")))?;
            anyhow::Ok([first.thread()?.identity, identity()])
        });
        assert_eq!(outcome.unwrap(), ["", "new"]);
    }
}
