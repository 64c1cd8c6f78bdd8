//! The campaign, its rulesets and its stages.

use anyhow::Result;
use rusqlite::{Row, params};

use super::columns::{At, Columns, Json, Packed};
use super::connection::{Reader, Writer};
use super::records::{Action, Charter, Past, Progress, Stage};
use crate::rules::decree::Decree;
use crate::rules::map::{Backdrop, Map};
use crate::rules::name::Name;
use crate::rules::ruleset::Ruleset;
use crate::rules::state::{ArmyId, Game};
use crate::time::Time;

const STAGES: &str = "SELECT id, turn, phase, opened_at, since, deadline, closed, key, grace_until, first_closed,
                      reminded_of, draft_is_due FROM stages";
const RULES_FOR_TURN: &str = "FROM rulesets WHERE from_turn <= ? ORDER BY from_turn DESC";

fn stage(row: &Row) -> rusqlite::Result<Stage> {
    Ok(Stage {
        id: row.get("id")?,
        turn: row.get("turn")?,
        phase: row.json("phase")?,
        opened_at: row.time("opened_at")?,
        since: row.time("since")?,
        deadline: row.time("deadline")?,
        closed: row.get("closed")?,
        key: row.json("key")?,
        grace_until: row.optional_time("grace_until")?,
        first_closed: row.optional_time("first_closed")?,
        reminded_of: row.optional_time("reminded_of")?,
        draft_is_due: row.get("draft_is_due")?,
    })
}

impl Reader {
    pub fn charter(&self) -> Result<Option<Charter>> {
        self.one("SELECT * FROM campaign", [], |row| {
            let mut map: Map = row.packed("map")?;
            let jpeg: Option<Vec<u8>> = row.get("picture")?;
            let size: Option<(u32, u32)> = row.json("picture_size")?;
            map.backdrop = jpeg.zip(size).map(|(jpeg, size)| Backdrop { size, jpeg: jpeg.into() });
            Ok(Charter { name: row.get("name")?, keys: row.json("keys")?, map })
        })
    }

    pub fn progress(&self) -> Result<Progress> {
        self.only("SELECT * FROM progress", [], |row| {
            Ok(Progress {
                signing_up: row.get("signing_up")?,
                paused_at: row.optional_time("paused_at")?,
                resumed_at: row.optional_time("resumed_at")?,
                deadline_moved_at: row.optional_time("deadline_moved_at")?,
                rolled_back_at: row.optional_time("rolled_back_at")?,
                restored: row.json("restored")?,
            })
        })
    }

    pub fn rules_for(&self, turn: u32) -> Result<Ruleset> {
        self.only(&format!("SELECT rules {RULES_FOR_TURN}"), [turn], |row| row.packed("rules"))
    }

    /// A void stage keeps its own, since its turn may be played again under others.
    pub fn rules_of(&self, stage: &Stage) -> Result<Ruleset> {
        let sql = "SELECT rules FROM rulesets JOIN stages ON void_under = rulesets.id WHERE stages.id = ?";
        self.one(sql, [stage.id], |row| row.packed("rules"))?.map_or_else(|| self.rules_for(stage.turn), Ok)
    }

    /// Each with the turn that it applies from, in order.
    pub fn rulesets_after(&self, turn: u32) -> Result<Vec<(u32, Ruleset)>> {
        let sql = "SELECT * FROM rulesets WHERE from_turn > ? ORDER BY from_turn";
        self.all(sql, [turn], |row| Ok((row.get("from_turn")?, row.packed("rules")?)))
    }

    pub fn founded_at(&self) -> Result<Time> {
        self.only("SELECT opened_at FROM stages ORDER BY id", [], |row| row.time("opened_at"))
    }

    pub fn current_stage(&self) -> Result<Stage> {
        self.only(&format!("{STAGES} ORDER BY id DESC"), [], stage)
    }

    pub fn stage(&self, id: i64) -> Result<Option<Stage>> {
        self.one(&format!("{STAGES} WHERE id = ?"), [id], stage)
    }

    /// Those that have not been rolled back, oldest first. The current one is last.
    pub fn standing_stages(&self) -> Result<Vec<Stage>> {
        self.all(&format!("{STAGES} WHERE void_under IS NULL ORDER BY id"), [], stage)
    }

    /// Also of an army that has joined in the current stage.
    pub fn name_of(&self, id: &ArmyId) -> Result<Name> {
        let stage = self.current_stage()?.id;
        let joined = self.actions_of(stage, self.cut()?)?.into_iter().find_map(|logged| match logged.action {
            Action::Decree { decree: Decree::Join { army, .. }, .. } if army.army_id() == *id => Some(army.name),
            _ => None,
        });
        joined.map_or_else(|| Ok(self.game_of(stage)?.name_of(id)), Ok)
    }

    /// The state that it starts from.
    pub fn game_of(&self, stage: i64) -> Result<Game> {
        self.only("SELECT game FROM stages WHERE id = ?", [stage], |row| row.packed("game"))
    }

    pub fn course(&self) -> Result<Vec<Past>> {
        self.all("SELECT past FROM course ORDER BY id", [], |row| row.json("past"))
    }
}

impl Writer {
    pub fn found_campaign(&self, Charter { name, keys, map }: &Charter) -> Result<()> {
        self.run("INSERT INTO campaign (id, name, keys, map) VALUES (1, ?, ?, x'')", (name, Json(keys)))?;
        self.set_map(map)
    }

    pub fn set_map(&self, map: &Map) -> Result<()> {
        let (jpeg, size) = map.backdrop.as_ref().map(|backdrop| (&*backdrop.jpeg, backdrop.size)).unzip();
        self.run("UPDATE campaign SET map = ?, picture = ?, picture_size = ?", (Packed(map), jpeg, Json(size)))
    }

    /// Only before anything has been played.
    pub fn set_game(&self, stage: i64, game: &Game) -> Result<()> {
        self.run("UPDATE stages SET game = ? WHERE id = ?", (Packed(game), stage))
    }

    pub fn set_name(&self, name: &str) -> Result<()> {
        self.run("UPDATE campaign SET name = ?1 WHERE name != ?1", [name])
    }

    pub fn save_progress(&self, progress: &Progress) -> Result<()> {
        let Progress { signing_up, paused_at, resumed_at, deadline_moved_at, rolled_back_at, restored } = progress;
        let [paused, resumed, moved, rolled_back] =
            [paused_at, resumed_at, deadline_moved_at, rolled_back_at].map(|time| time.map(At));
        let values = (signing_up, paused, resumed, moved, rolled_back, restored.as_ref().map(Json));
        self.run("INSERT OR REPLACE INTO progress VALUES (1, ?, ?, ?, ?, ?, ?)", values)
    }

    /// Also drops any change that was to come later.
    pub fn set_rules_from(&self, turn: u32, rules: &Ruleset) -> Result<()> {
        self.run("UPDATE rulesets SET from_turn = NULL WHERE from_turn >= ?", [turn])?;
        self.run("INSERT INTO rulesets VALUES (NULL, ?, ?)", (turn, Packed(rules)))
    }

    pub fn add_stage(&self, stage: &Stage, game: &Game) -> Result<()> {
        let sql = "INSERT INTO stages (id, turn, phase, since, key, game, opened_at, deadline, closed, draft_is_due)
                   VALUES (?, ?, ?, ?, ?, ?, 0, 0, 0, 0)";
        self.run(sql, (stage.id, stage.turn, Json(stage.phase), At(stage.since), Json(&stage.key), Packed(game)))?;
        self.save_stage(stage)
    }

    /// All of it that can change.
    pub fn save_stage(&self, stage: &Stage) -> Result<()> {
        let sql = "UPDATE stages SET opened_at = ?, deadline = ?, closed = ?, grace_until = ?, first_closed = ?,
                   reminded_of = ?, draft_is_due = ? WHERE id = ?";
        let [grace, first_closed, reminded] =
            [stage.grace_until, stage.first_closed, stage.reminded_of].map(|time| time.map(At));
        let Stage { id, opened_at, deadline, closed, draft_is_due, .. } = *stage;
        self.run(sql, params![At(opened_at), At(deadline), closed, grace, first_closed, reminded, draft_is_due, id])
    }

    pub fn void_stages_from(&self, first: i64) -> Result<()> {
        let sql = format!("UPDATE stages SET void_under = (SELECT id {RULES_FOR_TURN}) WHERE id = ?");
        let mut voided = self.standing_stages()?.into_iter().filter(|stage| stage.id >= first);
        voided.try_for_each(|stage| self.run(&sql, (stage.turn, stage.id)))
    }

    pub fn set_course(&self, course: &[Past]) -> Result<()> {
        self.run("DELETE FROM course", [])?;
        course.iter().try_for_each(|past| self.run("INSERT INTO course VALUES (NULL, ?)", [Json(past)]))
    }
}
