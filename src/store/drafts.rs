//! Each stage's drafts. Their texts are in `editions.rs`.

use anyhow::Result;
use rusqlite::{Row, params};

use super::columns::{At, Columns, Json, Packed};
use super::connection::{Reader, Writer};
use super::records::{Basis, Cut, Draft, DraftState};
use crate::rules::state::Game;
use crate::stage::Phase;

const DRAFTS: &str = "SELECT id, code, made_at, basis, version, cut, next_key, note FROM drafts";
const DISCARDED: &str = "state IN ('replaced', 'rejected')";

fn draft(row: &Row) -> rusqlite::Result<Draft> {
    Ok(Draft {
        id: row.get("id")?,
        code: row.get("code")?,
        made_at: row.time("made_at")?,
        basis: row.json("basis")?,
        version: row.get("version")?,
        cut: row.json("cut")?,
        next_key: row.json("next_key")?,
        note: row.packed("note")?,
    })
}

impl Reader {
    /// The latest of a stage's drafts that is in this state.
    pub fn draft(&self, stage: i64, state: DraftState) -> Result<Option<Draft>> {
        self.one(
            &format!("{DRAFTS} WHERE stage = ? AND state = ? ORDER BY id DESC"),
            (stage, <&str>::from(state)),
            draft,
        )
    }

    /// The one that the stage's corrections began from, whose texts are kept to show what they have changed.
    pub fn uncorrected_draft(&self, stage: i64) -> Result<Option<Draft>> {
        let has_texts = "id IN (SELECT draft FROM editions WHERE draft NOT NULL)";
        self.one(&format!("{DRAFTS} WHERE stage = ? AND {DISCARDED} AND {has_texts} ORDER BY id"), [stage], draft)
    }

    /// The game as a waiting draft leaves it.
    pub fn result_of(&self, draft: &Draft) -> Result<Game> {
        self.only("SELECT game FROM drafts WHERE id = ?", [draft.id], |row| row.packed("game"))
    }

    pub fn count_drafts(&self, stage: i64) -> Result<u32> {
        self.only("SELECT count(*) FROM drafts WHERE stage = ?", [stage], |row| row.get(0))
    }

    pub fn was_approved(&self, code: &str) -> Result<bool> {
        self.exists("SELECT 1 FROM drafts WHERE code = ? AND state = 'approved'", [code])
    }

    /// The last submission that a turn's moves were resolved from, as things stood in stage `seen_from`.
    pub fn last_submission_of(&self, turn: u32, seen_from: i64) -> Result<Option<i64>> {
        let sql = "SELECT cut FROM stages JOIN drafts ON stage = stages.id
                   WHERE turn = ? AND phase = ? AND stage < ? AND state = 'approved' ORDER BY stage DESC";
        Ok(self.one(sql, (turn, Json(Phase::Orders), seen_from), |row| row.json("cut"))?.map(Cut::last_submission))
    }
}

impl Writer {
    /// The record's own id is ignored, and the new one returned.
    pub fn add_draft(&self, stage: i64, draft: &Draft, result: &Game) -> Result<i64> {
        let Draft { id: _, code, made_at, basis, version, cut, next_key, note } = draft;
        self.insert(
            "INSERT INTO drafts VALUES (NULL, ?, 'waiting', ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                stage,
                code,
                At(*made_at),
                Json(basis),
                version,
                Json(cut),
                Json(next_key),
                Packed(note),
                Packed(result)
            ],
        )
    }

    pub fn set_basis(&self, draft: &Draft, basis: &Basis) -> Result<()> {
        self.run("UPDATE drafts SET basis = ? WHERE id = ?", (Json(basis), draft.id))
    }

    /// The texts of one discarded draft are kept: the first of a run of corrections, or one that was rejected.
    pub fn discard_draft(&self, draft: &Draft, state: DraftState) -> Result<()> {
        let stage: i64 = self.only("SELECT stage FROM drafts WHERE id = ?", [draft.id], |row| row.get(0))?;
        let first = self.uncorrected_draft(stage)?.filter(|_| matches!(state, DraftState::Replaced));
        self.run("UPDATE drafts SET state = ?, game = NULL WHERE id = ?", (<&str>::from(state), draft.id))?;
        self.forget_discarded_texts(Some(first.map_or(draft.id, |first| first.id)))
    }

    pub fn approve_draft(&self, draft: &Draft, cut: Cut) -> Result<()> {
        self.forget_discarded_texts(None)?;
        self.run("UPDATE drafts SET state = 'approved', cut = ?, game = NULL WHERE id = ?", (Json(cut), draft.id))
    }

    fn forget_discarded_texts(&self, except: Option<i64>) -> Result<()> {
        let sql =
            format!("DELETE FROM editions WHERE draft IN (SELECT id FROM drafts WHERE {DISCARDED} AND id IS NOT ?)");
        self.run(&sql, [except])?;
        self.run("DELETE FROM charts WHERE id NOT IN (SELECT chart FROM editions)", [])
    }
}
