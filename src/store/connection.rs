//! The two ways to hold the database. A function's signature shows by them whether it can change anything.

use std::ops::Deref;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use rusqlite::{Connection, OpenFlags, OptionalExtension, Params, Row};

const BUSY_TIMEOUT: Duration = Duration::from_secs(30);
/// The system caches the file anyway.
const CACHE_KB: i32 = 256;

/// Sees the database as it was at one moment.
pub struct Reader(pub(super) Connection);

/// An open transaction. It reads its own changes.
pub struct Writer(pub(super) Reader);

impl Deref for Writer {
    type Target = Reader;

    fn deref(&self) -> &Reader {
        &self.0
    }
}

/// To a file that exists.
pub fn connect(path: &Path, flags: OpenFlags) -> Result<Connection> {
    let connection = Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    connection.set_prepared_statement_cache_capacity(64);
    connection.pragma_update(None, "cache_size", -CACHE_KB)?;
    Ok(connection)
}

impl Reader {
    pub(super) fn one<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnOnce(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.0.prepare_cached(sql)?.query_row(params, read).optional()?)
    }

    /// For a query that always has a row.
    pub(super) fn only<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnOnce(&Row) -> rusqlite::Result<T>,
    ) -> Result<T> {
        Ok(self.0.prepare_cached(sql)?.query_row(params, read)?)
    }

    pub(super) fn all<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        Ok(self.0.prepare_cached(sql)?.query_map(params, read)?.collect::<Result<_, _>>()?)
    }

    pub(super) fn exists(&self, sql: &str, params: impl Params) -> Result<bool> {
        Ok(self.0.prepare_cached(sql)?.exists(params)?)
    }
}

impl Writer {
    pub(super) fn run(&self, sql: &str, params: impl Params) -> Result<()> {
        self.0.0.prepare_cached(sql)?.execute(params)?;
        Ok(())
    }

    /// Returns the new row's id.
    pub(super) fn insert(&self, sql: &str, params: impl Params) -> Result<i64> {
        Ok(self.0.0.prepare_cached(sql)?.insert(params)?)
    }
}
