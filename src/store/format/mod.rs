//! What is stored, and how each earlier format becomes the newest.
//!
//! `N.sql` is the schema of format N, and `N.shapes` lists the Rust types that its columns hold. Neither changes once
//! it is released: a change is a new format, with a migration here and a campaign in `tests/stored/`.

mod from_1;
#[cfg(test)]
mod tests;

use anyhow::{Result, ensure};
use rusqlite::Connection;
use rusqlite_migration::{HookError, M, Migrations};

use crate::i18n::phrase;

pub const NEWEST: usize = 2;
const APPLICATION_ID: i32 = 0x5457_444e;

/// Small, since most rows are a few packed kilobytes, and would leave much of a larger page empty.
const PAGE_BYTES: u32 = 1024;

/// 0 for an empty file. Another program's, or a newer release's, is refused.
pub fn of(connection: &Connection) -> Result<usize> {
    let pragma = |name| connection.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    let format = pragma("user_version")? as usize;
    ensure!(pragma("application_id")? == APPLICATION_ID || pragma("schema_version")? == 0, phrase!("database.foreign"));
    ensure!(format <= NEWEST, phrase!("database.newer", format));
    Ok(format)
}

/// All the way or not at all.
pub fn migrate(connection: &mut Connection) -> Result<()> {
    let to_2 = M::up_with_hook("", |transaction| {
        from_1::migrate(transaction).map_err(|error| HookError::Hook(format!("{error:#}")))
    });
    // The page size can be changed only outside WAL mode, which cannot be left while another process reads.
    let _ = connection.pragma_update(None, "journal_mode", "DELETE");
    connection.pragma_update(None, "page_size", PAGE_BYTES)?;
    connection.pragma_update(None, "application_id", APPLICATION_ID)?;
    connection.pragma_update(None, "foreign_keys", false)?;
    Migrations::new(vec![M::up(include_str!("1.sql")), to_2]).to_latest(connection)?;
    connection.pragma_update(None, "foreign_keys", true)?;
    // It only gives room back, so a disk too full for it is no reason to stop.
    let _ = connection.execute("VACUUM", []);
    Ok(())
}
