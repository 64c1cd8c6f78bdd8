//! The posts and reports of drafts and of published stages. A stage that was rolled back is left out.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use rusqlite::params;

use super::columns::{Columns, Json, Packed, deflate, inflate};
use super::connection::{Reader, Writer};
use super::records::{Edition, Filed, Stage};
use crate::i18n::Language;
use crate::report::picture::{Chart, Picture, Secrets};
use crate::rules::state::ArmyId;
use crate::text::document::Document;

const STANDING: &str =
    "reader = ? AND stage >= 0 AND stage NOT IN (SELECT id FROM stages WHERE void_under IS NOT NULL)";

/// A report is much like its reader's earlier ones, so it is deflated against one. After this many they have drifted.
const EDITIONS_ON_A_BASE: u32 = 8;

/// With no reader, the public edition is meant.
fn key(reader: Option<&ArmyId>) -> &str {
    reader.map_or("", ArmyId::key)
}

/// The charts read so far, by id. A stage's editions share one.
type Charts = HashMap<i64, Arc<Chart>>;

impl Reader {
    pub fn edition(&self, id: i64) -> Result<Edition> {
        self.load(id, &mut Charts::new())
    }

    /// With no stage, the latest. Returns its stage and its id.
    pub fn find_edition(&self, reader: Option<&ArmyId>, stage: Option<i64>) -> Result<Option<(i64, i64)>> {
        let sql = format!(
            "SELECT stage, id FROM editions WHERE {STANDING} AND stage = coalesce(?, stage) ORDER BY stage DESC"
        );
        self.one(&sql, (key(reader), stage), |row| row.try_into())
    }

    /// Oldest first.
    pub fn editions_filed_for(&self, reader: Option<&ArmyId>) -> Result<Vec<Filed>> {
        let sql = format!(
            "SELECT editions.id, stage, ledger, charts.chart FROM editions JOIN charts ON editions.chart = charts.id
             WHERE {STANDING} ORDER BY stage"
        );
        self.all(&sql, [key(reader)], |row| {
            Ok(Filed {
                id: row.get("id")?,
                stage: row.get("stage")?,
                chart: Arc::new(row.packed("chart")?),
                ledger: row.json("ledger")?,
            })
        })
    }

    /// The id and the secrets of each of a player's reports, the latest first.
    pub fn secrets_filed_for(&self, player: &ArmyId) -> Result<Vec<(i64, Secrets)>> {
        let sql = format!("SELECT id, secrets FROM editions WHERE {STANDING} AND secrets NOT NULL ORDER BY stage DESC");
        self.all(&sql, [player.key()], |row| Ok((row.get("id")?, row.json("secrets")?)))
    }

    /// The same as [`Self::edition`], but naming another deadline than the one that it was published with.
    pub fn edition_due(&self, id: i64, deadline: impl FnOnce(Language) -> String) -> Result<Edition> {
        let mut edition = self.edition(id)?;
        edition.document = self.data_and_document(id)?.1.with_deadline(&deadline(edition.language));
        Ok(edition)
    }

    /// From a player's report on the moves of the turn that `current` is a later stage of.
    pub fn secrets_earlier_in_turn(&self, player: &ArmyId, current: &Stage) -> Result<Option<Secrets>> {
        let sql = format!(
            "SELECT secrets FROM editions WHERE {STANDING} AND stage IN (SELECT id FROM stages WHERE turn = ?)"
        );
        Ok(self.one(&sql, (player.key(), current.turn), |row| row.json("secrets"))?.flatten())
    }

    /// The post's is first, and the reports' follow in the players' order.
    pub fn edition_ids_of(&self, draft: i64) -> Result<Vec<i64>> {
        self.all("SELECT id FROM editions WHERE draft = ? ORDER BY id", [draft], |row| row.get(0))
    }

    pub fn editions_of(&self, draft: i64) -> Result<Vec<Edition>> {
        let mut charts = Charts::new();
        self.edition_ids_of(draft)?.into_iter().map(|id| self.load(id, &mut charts)).collect()
    }

    fn load(&self, id: i64, charts: &mut Charts) -> Result<Edition> {
        let sql = "SELECT language, deadline, chart, secrets, ledger FROM editions WHERE id = ?";
        let (Json::<Language>(language), deadline, chart, Json(secrets), Json(ledger)): (_, Option<String>, i64, _, _) =
            self.only(sql, [id], |row| row.try_into())?;
        let chart = match charts.get(&chart) {
            Some(known) => known.clone(),
            None => {
                let read = self.only("SELECT chart FROM charts WHERE id = ?", [chart], |row| row.packed("chart"))?;
                charts.entry(chart).or_insert(Arc::new(read)).clone()
            }
        };
        let (data, document) = self.data_and_document(id)?;
        Ok(Edition {
            language,
            document: deadline.map(|deadline| document.with_deadline(&deadline)).unwrap_or(document),
            picture: Picture { chart, secrets },
            ledger,
            data,
        })
    }

    pub fn data_and_document(&self, id: i64) -> Result<(String, Document)> {
        let body = String::from_utf8(self.body(id)?)?;
        let (data, document) = body.split_once('\n').context("an edition has no document")?;
        Ok((data.to_owned(), Document::new(document.to_owned())))
    }

    fn body(&self, id: i64) -> Result<Vec<u8>> {
        let sql = "SELECT own.body, base.body FROM editions own LEFT JOIN editions base ON own.base = base.id WHERE own.id = ?";
        let (own, base): (Vec<u8>, Option<Vec<u8>>) = self.only(sql, [id], |row| row.try_into())?;
        let dictionary = base.map(|base| inflate(&base, None)).transpose()?;
        Ok(inflate(&own, dictionary.as_deref())?)
    }

    /// It is a published one, since those are never deleted.
    fn base_for(&self, reader: Option<&ArmyId>) -> Result<Option<i64>> {
        let sql = "SELECT id, base FROM editions WHERE reader = ? AND stage > 0 ORDER BY stage DESC LIMIT ?";
        let latest: Vec<(i64, Option<i64>)> = self.all(sql, (key(reader), EDITIONS_ON_A_BASE), |row| row.try_into())?;
        Ok(latest.into_iter().find(|(_, base)| base.is_none()).map(|(id, _)| id))
    }
}

impl Writer {
    /// They are unpublished. Returns their ids.
    pub fn add_editions(&self, draft: Option<i64>, editions: &[Edition]) -> Result<Vec<i64>> {
        let mut ids = Vec::new();
        for sharing in editions.chunk_by(|one, next| Arc::ptr_eq(&one.picture.chart, &next.picture.chart)) {
            let chart = self.insert("INSERT INTO charts VALUES (NULL, ?)", [Packed(&sharing[0].picture.chart)])?;
            for edition in sharing {
                ids.push(self.add_edition(draft, chart, edition)?);
            }
        }
        Ok(ids)
    }

    fn add_edition(&self, draft: Option<i64>, chart: i64, edition: &Edition) -> Result<i64> {
        let Edition { language, document, picture, ledger, data } = edition;
        let base = self.base_for(picture.reader().as_ref())?;
        let dictionary = base.map(|base| self.body(base)).transpose()?;
        let body = deflate(format!("{data}\n{}", document.source()).as_bytes(), dictionary.as_deref());
        let secrets = picture.secrets.as_ref().map(Json);
        self.insert(
            "INSERT INTO editions VALUES (NULL, ?, NULL, ?, ?, NULL, ?, ?, ?, ?, ?)",
            params![
                draft,
                key(picture.reader().as_ref()),
                Json(language),
                chart,
                secrets,
                ledger.as_ref().map(Json),
                base,
                body
            ],
        )
    }

    /// With a stage it is filed, in place of any other that its reader has there. With none it is only sent.
    pub fn publish_edition(&self, id: i64, stage: Option<i64>, deadline: &str) -> Result<()> {
        let unfile =
            "UPDATE editions SET stage = NULL WHERE stage = ? AND reader = (SELECT reader FROM editions WHERE id = ?)";
        self.run(unfile, (stage, id))?;
        self.run("UPDATE editions SET draft = NULL, stage = ?, deadline = ? WHERE id = ?", (stage, deadline, id))
    }
}
