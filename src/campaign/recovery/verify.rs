//! Replays every published stage from the log, and compares it with what was stored.

use anyhow::Result;
use serde::Serialize;

use crate::campaign::inputs::actions;
use crate::campaign::inputs::log::Log;
use crate::campaign::snapshot::Snapshot;
use crate::rules::World;
use crate::rules::dice::Dice;
use crate::stage::{self, Phase};
use crate::store::records::DraftState;

#[derive(Serialize)]
pub struct Replay {
    pub turn: u32,
    pub phase: Phase,
    pub matches: bool,
    /// The release that resolved it. Where that is not this one, a difference may be a fix to the rules.
    pub resolved_by: String,
}

pub fn verify(Snapshot { campaign, store, stage: current, .. }: &Snapshot) -> Result<Vec<Replay>> {
    let mut replays = Vec::new();
    // A stage that was rolled back was published all the same, so it is checked too.
    for id in 1..current.id {
        let Some(draft) = store.draft(id, DraftState::Approved)? else { continue };
        let Some((stage, next)) = store.stage(id)?.zip(store.stage(id + 1)?) else { continue };
        let rules = store.rules_of(&stage)?;
        let world = World { rules: &rules, map: &campaign.map.as_of(id) };
        let start = store.game_of(id)?;
        let log = Log::read(store, &stage, &start, draft.cut)?;
        let inputs = log.inputs(world, &actions::amended_game(world, &start, &log.actions));
        let dice = Dice::new(stage.turn, stage.key.clone(), campaign.keys.dice.clone());
        let played = stage::play(world, start, stage.phase, &inputs, dice);
        let matches = played.game == store.game_of(next.id)?
            && played.secret_dice == draft.note.secret_dice
            && next.key == draft.next_key;
        replays.push(Replay { turn: stage.turn, phase: stage.phase, matches, resolved_by: draft.version });
    }
    Ok(replays)
}
