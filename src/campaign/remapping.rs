//! Takes up a changed map from the campaign file, as far as the game so far allows.

use anyhow::Result;
use serde::Serialize;

use super::inputs::actions;
use super::snapshot::{Snapshot, Transaction};
use crate::files::campaign::Setup;
use crate::rules::map::{Map, Territory};
use crate::store::records::Action;

/// What may still be changed.
#[derive(Clone, Copy, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Freedom {
    /// Play has begun.
    Titles,
    /// Armies stand on it, so its territories and their neighbours stay.
    Surface,
    Whole,
}

pub fn freedom(snapshot: &Snapshot) -> Result<Freedom> {
    let actions = actions::standing(snapshot.store, snapshot.stage.id, snapshot.store.cut()?)?;
    let is_used = actions.iter().any(|one| matches!(one.action, Action::Decree { .. }));
    Ok(match snapshot.progress.signing_up {
        true if snapshot.start.players.is_empty() && !is_used => Freedom::Whole,
        true => Freedom::Surface,
        false => Freedom::Titles,
    })
}

/// Says whether it changed, and then the campaign has to be opened anew.
pub(super) fn take(tx: &Transaction, setup: &Setup) -> Result<bool> {
    let kept = &tx.campaign.map;
    let map = match freedom(tx)? {
        Freedom::Whole if setup.game.players.is_empty() => setup.map_with_its_picture()?,
        Freedom::Surface if kept.has_the_shape_of(&setup.map) => setup.map_with_its_picture()?,
        _ => retitled(kept, &setup.map, tx.stage.id),
    };
    if map == *kept {
        return Ok(false);
    }
    if !map.has_the_shape_of(kept) {
        tx.store.set_game(tx.stage.id, &setup.game)?;
    }
    tx.store.set_map(&map)?;
    Ok(true)
}

/// The earlier titles are kept, since published stages replay with them.
fn retitled(kept: &Map, written: &Map, stage: i64) -> Map {
    let update = |territory: &mut Territory| {
        let Some(place) = written.find(&territory.name) else { return };
        let title = written.territory(place).title();
        if title != territory.title() {
            territory.titles.push((stage, title.unwrap_or_default().to_owned()));
        }
    };
    kept.edited(update)
}
