//! What has been published, as the web pages and `resend` need it. A stage that was rolled back is left out.

use anyhow::Result;
use serde::de::DeserializeOwned;

use super::records::Edition;
use super::{Json, Store, json};
use crate::rules::name::Name;

const STANDING: &str = "FROM editions WHERE reader = ? AND stage NOT IN (SELECT id FROM stages WHERE void)";

/// With no reader, the public edition is meant.
fn key(reader: Option<&Name>) -> &str {
    reader.map_or("", Name::key)
}

impl Store {
    pub fn add_edition(&self, stage: i64, reader: Option<&Name>, edition: &Edition) -> Result<()> {
        self.run("INSERT OR REPLACE INTO editions VALUES (?, ?, ?)", (stage, key(reader), Json(edition))).map(drop)
    }

    /// With no stage, the latest.
    pub fn edition(&self, reader: Option<&Name>, stage: Option<i64>) -> Result<Option<(i64, Edition)>> {
        let sql = format!("SELECT stage, edition {STANDING} AND stage = coalesce(?, stage) ORDER BY stage DESC");
        self.one(&sql, (key(reader), stage), |row| Ok((row.get(0)?, json(row, 1)?)))
    }

    /// One part of every edition, oldest first. `path` is a JSON path such as `$.chart`.
    pub fn part_of_each_edition<T: DeserializeOwned>(
        &self,
        reader: Option<&Name>,
        path: &str,
    ) -> Result<Vec<(i64, T)>> {
        let sql = format!("SELECT stage, coalesce(edition -> ?, 'null') {STANDING} ORDER BY stage");
        self.all(&sql, (path, key(reader)), |row| Ok((row.get(0)?, json(row, 1)?)))
    }
}
