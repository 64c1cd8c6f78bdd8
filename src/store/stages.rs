//! The campaign, its rulesets, its stages and their drafts.

use anyhow::{Context, Result};
use rusqlite::Row;

use super::records::{Charter, Cut, Draft, DraftContent, Stage, Time};
use super::{Json, Store, json};
use crate::rules::ruleset::Ruleset;
use crate::stage::Phase;

fn stage(row: &Row) -> rusqlite::Result<Stage> {
    Ok(Stage {
        id: row.get(0)?,
        turn: row.get(1)?,
        phase: json(row, 2)?,
        opened_at: row.get(3)?,
        since: row.get(4)?,
        deadline: row.get(5)?,
        closed: row.get(6)?,
        key: json(row, 7)?,
        game: json(row, 8)?,
    })
}

fn rules_note(stage: i64) -> String {
    format!("rules of stage {stage}")
}

impl Store {
    pub fn charter(&self) -> Result<Option<Charter>> {
        self.one("SELECT name, key, seed, secret, map FROM campaign", [], |row| {
            Ok(Charter {
                name: row.get(0)?,
                key: json(row, 1)?,
                seed: json(row, 2)?,
                secret: json(row, 3)?,
                map: json(row, 4)?,
            })
        })
    }

    pub fn found_campaign(&self, Charter { name, key, seed, secret, map }: &Charter) -> Result<()> {
        let sql = "INSERT INTO campaign VALUES (1, ?, ?, ?, ?, ?)";
        self.run(sql, (name, Json(key), Json(seed), Json(secret), Json(map))).map(drop)
    }

    pub fn rules_for(&self, turn: u32) -> Result<Ruleset> {
        let sql = "SELECT rules FROM rulesets WHERE from_turn <= ? ORDER BY from_turn DESC";
        self.one(sql, [turn], |row| json(row, 0))?.context("the database has no ruleset")
    }

    /// A void stage keeps its own, since its turn may be played again under others.
    pub fn rules_of(&self, stage: &Stage) -> Result<Ruleset> {
        self.note(&rules_note(stage.id))?.map_or_else(|| self.rules_for(stage.turn), Ok)
    }

    /// Each with the turn that it applies from, in order.
    pub fn rulesets_after(&self, turn: u32) -> Result<Vec<(u32, Ruleset)>> {
        let sql = "SELECT * FROM rulesets WHERE from_turn > ? ORDER BY from_turn";
        self.all(sql, [turn], |row| Ok((row.get(0)?, json(row, 1)?)))
    }

    /// Also drops any change that was to come later.
    pub fn set_rules_from(&self, turn: u32, rules: &Ruleset) -> Result<()> {
        self.run("DELETE FROM rulesets WHERE from_turn >= ?", [turn])?;
        self.run("INSERT INTO rulesets VALUES (?, ?)", (turn, Json(rules))).map(drop)
    }

    pub fn founded_at(&self) -> Result<Time> {
        self.one("SELECT opened_at FROM stages ORDER BY id", [], |row| row.get(0))?.context("the database has no stage")
    }

    pub fn current_stage(&self) -> Result<Stage> {
        self.one("SELECT * FROM stages ORDER BY id DESC", [], stage)?.context("the database has no stage")
    }

    pub fn stage(&self, id: i64) -> Result<Option<Stage>> {
        self.one("SELECT * FROM stages WHERE id = ?", [id], stage)
    }

    /// The current stage's id, its deadline and whether it is closed, without the cost of reading its game.
    pub fn timing(&self) -> Result<(i64, Time, bool)> {
        let sql = "SELECT id, deadline, closed FROM stages ORDER BY id DESC";
        self.one(sql, [], |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)))?.context("the database has no stage")
    }

    /// The last submission that a turn's moves were resolved from, as things stood in stage `seen_from`.
    pub fn last_submission_of(&self, turn: u32, seen_from: i64) -> Result<Option<i64>> {
        let sql = "SELECT content -> '$.cut' FROM stages JOIN drafts ON stage = stages.id
                   WHERE turn = ? AND phase = ? AND stage < ? AND state = 'approved' ORDER BY stage DESC";
        Ok(self.one(sql, (turn, Json(Phase::Orders), seen_from), |row| json(row, 0))?.map(Cut::last_submission))
    }

    /// The id, turn and phase of each stage that has not been rolled back, oldest first.
    pub fn standing_stages(&self) -> Result<Vec<(i64, u32, Phase)>> {
        let sql = "SELECT id, turn, phase FROM stages WHERE NOT void ORDER BY id";
        self.all(sql, [], |row| Ok((row.get(0)?, row.get(1)?, json(row, 2)?)))
    }

    pub fn void_stages_from(&self, id: i64) -> Result<()> {
        for (stage, turn, _) in self.standing_stages()?.into_iter().filter(|&(stage, ..)| stage >= id) {
            self.set_note(&rules_note(stage), &self.rules_for(turn)?)?;
        }
        self.run("UPDATE stages SET void = 1 WHERE id >= ?", [id]).map(drop)
    }

    pub fn add_stage(&self, stage: &Stage) -> Result<()> {
        let Stage { id, turn, phase, opened_at, since, deadline, closed, key, game } = stage;
        self.run(
            "INSERT INTO stages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 0)",
            (id, turn, Json(phase), opened_at, since, deadline, closed, Json(key), Json(game)),
        )
        .map(drop)
    }

    pub fn save_timing(&self, stage: &Stage) -> Result<()> {
        self.run(
            "UPDATE stages SET opened_at = ?, deadline = ?, closed = ? WHERE id = ?",
            (stage.opened_at, stage.deadline, stage.closed, stage.id),
        )
        .map(drop)
    }

    /// The latest of a stage's drafts that is in one of these states.
    pub fn draft(&self, stage: i64, states: &str) -> Result<Option<Draft>> {
        let sql = "SELECT id, code, fingerprint, made_at, content FROM drafts WHERE stage = ? AND instr(?, state) ORDER BY id DESC";
        self.one(sql, (stage, states), |row| {
            Ok(Draft {
                id: row.get(0)?,
                code: row.get(1)?,
                fingerprint: row.get(2)?,
                made_at: row.get(3)?,
                content: json(row, 4)?,
            })
        })
    }

    pub fn count_drafts(&self, stage: i64) -> Result<u32> {
        Ok(self.one("SELECT count(*) FROM drafts WHERE stage = ?", [stage], |row| row.get(0))?.unwrap_or(0))
    }

    pub fn was_approved(&self, code: &str) -> Result<bool> {
        Ok(self.one("SELECT 1 FROM drafts WHERE code = ? AND state = 'approved'", [code], |_| Ok(()))?.is_some())
    }

    pub fn add_draft(&self, stage: i64, draft: &Draft) -> Result<i64> {
        self.insert(
            "INSERT INTO drafts VALUES (NULL, ?, 'waiting', ?, ?, ?, ?)",
            (stage, &draft.code, &draft.fingerprint, draft.made_at, Json(&draft.content)),
        )
    }

    pub fn mark_approved(&self, draft: i64, content: &DraftContent) -> Result<()> {
        self.run("UPDATE drafts SET state = 'approved', content = ? WHERE id = ?", (Json(content), draft)).map(drop)
    }

    pub fn set_draft_state(&self, draft: i64, state: &str) -> Result<()> {
        self.run("UPDATE drafts SET state = ? WHERE id = ?", (state, draft)).map(drop)
    }
}
