//! Replays every published stage from the log, and compares it with what was stored.

use anyhow::Result;
use serde::Serialize;

use super::Host;
use super::log::{self, Log};
use crate::rules::World;
use crate::rules::dice::Dice;
use crate::stage::{self, Phase};

#[derive(Serialize)]
pub struct Replay {
    pub turn: u32,
    pub phase: Phase,
    pub matches: bool,
    /// The release that resolved it. Where that is not this one, a difference may be a fix to the rules.
    pub resolved_by: String,
}

impl Host {
    pub fn verify(&self) -> Result<Vec<Replay>> {
        let mut replays = Vec::new();
        // A stage that was rolled back was published all the same, so it is checked too.
        for id in 1..self.store.timing()?.0 {
            let (Some(stage), Some(next), Some(draft)) =
                (self.store.stage(id)?, self.store.stage(id + 1)?, self.store.draft(id, "approved")?)
            else {
                continue;
            };
            let (rules, log) = (self.store.rules_of(&stage)?, Log::read(&self.store, &stage, draft.content.cut)?);
            let world = World { rules: &rules, map: &self.map };
            let amended = log::amended_game(world, &stage, &log.actions);
            let dice = Dice::new(stage.turn, stage.key.clone(), self.key.clone());
            let played = stage::play(world, stage.game.clone(), stage.phase, &log.inputs(world, &amended), dice);
            let matches = played.game == next.game
                && played.game == draft.content.game
                && played.secret_dice == draft.content.note.secret_dice
                && next.key == draft.content.next_key;
            replays.push(Replay { turn: stage.turn, phase: stage.phase, matches, resolved_by: draft.content.version });
        }
        Ok(replays)
    }
}
