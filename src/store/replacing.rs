//! Puts one database's rows in place of another's.

use anyhow::Result;
use rusqlite::params_from_iter;
use rusqlite::types::Value;

use super::connection::{Reader, Writer};

impl Writer {
    /// Both are in the newest format. Being part of a transaction, it leaves no moment at which a write could be lost.
    pub fn replace_with(&self, other: &Reader) -> Result<()> {
        let sql = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'";
        let tables: Vec<String> = self.all(sql, [], |row| row.get(0))?;
        self.0.0.pragma_update(None, "defer_foreign_keys", true)?;
        tables.iter().try_for_each(|table| self.run(&format!("DELETE FROM {table}"), []))?;
        for table in &tables {
            let mut select = other.0.prepare(&format!("SELECT * FROM {table} NOT INDEXED"))?;
            let columns = select.column_count();
            let insert = format!("INSERT INTO {table} VALUES ({})", vec!["?"; columns].join(", "));
            let mut rows = select.query([])?;
            while let Some(row) = rows.next()? {
                let values = (0..columns).map(|column| row.get(column)).collect::<Result<Vec<Value>, _>>()?;
                self.run(&insert, params_from_iter(values))?;
            }
        }
        Ok(())
    }
}
