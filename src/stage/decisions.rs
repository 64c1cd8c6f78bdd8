//! Carries out the GM's decisions, and tells each player concerned why they were made.

use std::collections::BTreeMap;

use crate::rules::World;
use crate::rules::decree::{Decree, Objection};
use crate::rules::event::{Adjustment, Chronicle, PrivateEvent};
use crate::rules::state::{Game, PlayerId};

/// Returns the objections to those that no longer fit.
pub fn enact(
    world: World,
    game: &mut Game,
    decrees: &[Decree],
    reasons: &[String],
    chronicle: &mut Chronicle,
) -> Vec<Objection> {
    let mut objections = Vec::new();
    for (at, decree) in decrees.iter().enumerate() {
        let reason = reasons.get(at).cloned().unwrap_or_default();
        let standing = |id: PlayerId| (id, game[id].treasury, chronicle.count_for(id));
        let before: Vec<_> = game.player_ids().into_iter().map(standing).collect();
        objections.extend(decree.apply(world, game, chronicle).err());
        for (id, treasury, events) in before {
            let amount = game[id].treasury.checked_signed_diff(treasury).unwrap_or_default();
            if amount != 0 {
                let medal = if let Decree::Award { medal, .. } = decree { Some(*medal) } else { None };
                chronicle.adjustments.entry(id).or_default().push(Adjustment {
                    amount,
                    medal,
                    reason: reason.clone(),
                    gift_of: None,
                });
            } else if chronicle.count_for(id) > events && !reason.is_empty() {
                chronicle.tell(id, PrivateEvent::Explained { reason: reason.clone(), battle: None });
            }
        }
    }
    objections
}

pub fn explain_rulings(game: &Game, reasons: &BTreeMap<String, String>, chronicle: &mut Chronicle) {
    for battle in &game.battles {
        let Some(reason) = reasons.get(&battle.number) else { continue };
        for side in [&battle.attacker, &battle.defender] {
            let event = PrivateEvent::Explained { reason: reason.clone(), battle: Some(battle.number.clone()) };
            chronicle.tell(side.player, event);
        }
    }
}
