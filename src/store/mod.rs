//! One SQLite file: a log of inputs, a snapshot for each stage, and the outbox.

pub mod backup;
mod editions;
mod log;
mod outbox;
mod posts;
pub mod records;
mod stages;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ToSqlOutput, ValueRef};
use rusqlite::{Connection, OptionalExtension, Params, Row, ToSql, Transaction, TransactionBehavior};
use rusqlite_migration::{M, Migrations};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// One script for each format version. A released one is never changed.
const MIGRATIONS: [&str; 1] = [include_str!("001.sql")];
const APPLICATION_ID: i32 = 0x5457_444e;

pub struct Store {
    connection: Connection,
}

impl Store {
    /// A copy goes into `backups` before any migration.
    pub fn open(path: &Path, backups: &Path) -> Result<Self> {
        Self::connect(path, backups, &MIGRATIONS)
            .with_context(|| format!("cannot use the campaign's database {}", path.display()))
    }

    fn connect(path: &Path, backups: &Path, migrations: &[&'static str]) -> Result<Self> {
        if !path.exists() {
            create_private(path)?;
        }
        let mut connection = Connection::open(path)?;
        connection.busy_timeout(std::time::Duration::from_secs(30))?;
        let version = format_of(&connection, migrations.len())?;
        connection.pragma_update(None, "journal_mode", "WAL")?;
        connection.pragma_update(None, "synchronous", "FULL")?;
        // In KB. The system caches the file anyway.
        connection.pragma_update(None, "cache_size", -256)?;
        if version < migrations.len() {
            if version > 0 {
                backup::copy(path, &backups.join(format!("before-format-{}.db", migrations.len())))?;
            }
            connection.pragma_update(None, "application_id", APPLICATION_ID)?;
            Migrations::new(migrations.iter().copied().map(M::up).collect()).to_latest(&mut connection)?;
        }
        Ok(Self { connection })
    }

    /// All or nothing, and alone: other processes wait. Inside another, it is part of that one.
    pub fn atomically<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        if !self.connection.is_autocommit() {
            return work();
        }
        let transaction = Transaction::new_unchecked(&self.connection, TransactionBehavior::Immediate)?;
        let value = work()?;
        transaction.commit()?;
        Ok(value)
    }

    /// For tests that make writes fail.
    #[cfg(test)]
    pub fn connection(&self) -> &Connection {
        &self.connection
    }

    #[cfg(test)]
    pub fn refuse_commits_when(&mut self, refuses: impl FnMut() -> bool + Send + 'static) {
        self.connection.commit_hook(Some(refuses)).unwrap();
    }

    pub fn note<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        self.one("SELECT value FROM notes WHERE name = ?", [name], |row| json(row, 0))
    }

    pub fn set_note(&self, name: &str, value: &impl Serialize) -> Result<()> {
        let upsert = "INSERT INTO notes VALUES (?, ?) ON CONFLICT DO UPDATE SET value = excluded.value WHERE value != excluded.value";
        self.run(upsert, (name, Json(value))).map(drop)
    }

    fn run(&self, sql: &str, params: impl Params) -> Result<usize> {
        Ok(self.connection.prepare_cached(sql)?.execute(params)?)
    }

    fn insert(&self, sql: &str, params: impl Params) -> Result<i64> {
        Ok(self.connection.prepare_cached(sql)?.insert(params)?)
    }

    fn one<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnOnce(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.connection.prepare_cached(sql)?.query_row(params, read).optional()?)
    }

    fn all<T>(&self, sql: &str, params: impl Params, read: impl FnMut(&Row) -> rusqlite::Result<T>) -> Result<Vec<T>> {
        Ok(self.connection.prepare_cached(sql)?.query_map(params, read)?.collect::<Result<_, _>>()?)
    }
}

/// The file holds every secret, so only its owner may read it.
fn create_private(path: &Path) -> std::io::Result<()> {
    let mut options = std::fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true).truncate(true).open(path).map(drop)
}

fn format_of(connection: &Connection, newest_known: usize) -> Result<usize> {
    let pragma = |name| connection.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    let version = pragma("user_version")? as usize;
    ensure!(
        pragma("application_id")? == APPLICATION_ID || pragma("schema_version")? == 0,
        "it is another program's. Name a different `database` in the config"
    );
    ensure!(version <= newest_known, "it was written by a newer turnwarden (format {version}). Upgrade this one");
    Ok(version)
}

struct Json<T>(T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        serde_json::to_string(&self.0)
            .map(ToSqlOutput::from)
            .map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Self).map_err(|error| FromSqlError::Other(error.into()))
    }
}

fn json<T: DeserializeOwned>(row: &Row, column: usize) -> rusqlite::Result<T> {
    row.get::<_, Json<T>>(column).map(|Json(value)| value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_migration_is_preceded_by_a_backup() {
        let folder = tempfile::tempdir().unwrap();
        let (path, backups) = (folder.path().join("campaign.db"), folder.path().join("backups"));
        Store::open(&path, &backups).unwrap().set_note("kept", &7).unwrap();
        let later = [MIGRATIONS.as_slice(), &["DELETE FROM notes"]].concat();
        assert_eq!(Store::connect(&path, &backups, &later).unwrap().note::<u8>("kept").unwrap(), None);
        let copy = backups.join(format!("before-format-{}.db", later.len()));
        assert_eq!(Store::open(&copy, &backups).unwrap().note("kept").unwrap(), Some(7));
    }

    #[test]
    fn a_newer_or_foreign_database_is_refused_untouched() {
        let folder = tempfile::tempdir().unwrap();
        let (newer, foreign) = (folder.path().join("newer.db"), folder.path().join("foreign.db"));
        Store::open(&newer, folder.path()).unwrap().connection.pragma_update(None, "user_version", 99).unwrap();
        Connection::open(&foreign).unwrap().execute("CREATE TABLE other (x)", []).unwrap();
        for (path, expected) in [(newer, "newer turnwarden"), (foreign, "another program")] {
            let before = std::fs::read(&path).unwrap();
            assert!(format!("{:#}", Store::open(&path, folder.path()).err().unwrap()).contains(expected));
            assert_eq!(std::fs::read(&path).unwrap(), before);
        }
    }
}
