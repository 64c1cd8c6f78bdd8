//! The GM's actions in a stage, and what they come to.

use std::collections::HashSet;

use anyhow::Result;

use crate::rules::World;
use crate::rules::decree::Decree;
use crate::rules::event::Chronicle;
use crate::rules::state::Game;
use crate::stage::Reasons;
use crate::store::Reader;
use crate::store::records::{Action, Cut, Logged};

/// A stage's actions, less those that were undone.
pub fn standing(store: &Reader, stage: i64, cut: Cut) -> Result<Vec<Logged>> {
    let mut actions = store.actions_of(stage, cut)?;
    let undone: HashSet<i64> = actions
        .iter()
        .filter_map(|logged| if let Action::Undo { action } = logged.action { Some(action) } else { None })
        .collect();
    actions.retain(|logged| !undone.contains(&logged.id));
    Ok(actions)
}

pub fn decrees(actions: &[Logged], on_result: bool) -> Vec<Decree> {
    let decree = |logged: &Logged| match &logged.action {
        Action::Decree { decree, after } if *after == on_result => Some(decree.clone()),
        _ => None,
    };
    actions.iter().filter_map(decree).collect()
}

pub fn reasons(actions: &[Logged]) -> Reasons {
    let mut reasons = Reasons::default();
    for logged in actions {
        match &logged.action {
            Action::Decree { after: false, .. } => reasons.before.push(logged.reason.given()),
            Action::Decree { after: true, .. } => reasons.after.push(logged.reason.given()),
            Action::Rule { battle, .. } => drop(reasons.battles.insert(battle.clone(), logged.reason.given())),
            _ => {}
        }
    }
    reasons
}

/// The state that a stage starts from, with the GM's changes to it.
pub fn amended_game(world: World, start: &Game, actions: &[Logged]) -> Game {
    let mut game = start.clone();
    for decree in decrees(actions, false) {
        // One that no longer fits is shown in the draft.
        let _ = decree.apply(world, &mut game, &mut Chronicle::default());
    }
    game
}
