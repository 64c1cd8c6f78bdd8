//! How the house rules stand: pacts, garrisons and events.

use serde::Serialize;

use crate::rules::World;
use crate::rules::diplomacy::Pact;
use crate::rules::happening::Notice;
use crate::rules::name::Name;
use crate::rules::state::{Game, PlayerId};

/// What everyone knows.
#[derive(Serialize)]
pub struct Affairs {
    diplomacy: bool,
    pacts: Vec<PactView>,
    /// Each with its territory.
    garrisons: Vec<(Name, String)>,
    /// Those that act in the game's turn.
    happenings: Vec<Notice>,
}

#[derive(Serialize)]
struct PactView {
    between: [Name; 2],
    pact: Pact,
    is_ending: bool,
}

impl Affairs {
    pub fn of(world: World, game: &Game) -> Self {
        let pacts = game.diplomacy.treaties.iter().map(|treaty| PactView {
            between: treaty.between.map(|id| game[id].name.clone()),
            pact: treaty.pact,
            is_ending: treaty.is_ending,
        });
        let garrisons =
            game.standing_garrisons().map(|(id, group)| (group.name.clone(), world.map.name(game[id].citadel)));
        Self {
            diplomacy: game.diplomacy.on,
            pacts: pacts.collect(),
            garrisons: garrisons.collect(),
            happenings: game.happenings.acting_in(game.turn).map(|happening| happening.notice(world, game)).collect(),
        }
    }
}

/// How one player stands with another.
#[derive(Serialize)]
pub struct Relation {
    pub player: Name,
    pub pact: Option<Pact>,
    pub our_offer: Option<Pact>,
    pub their_offer: Option<Pact>,
}

impl Relation {
    /// With each who is still in the game. None while diplomacy is off.
    pub fn all(game: &Game, id: PlayerId) -> Vec<Self> {
        let diplomacy = &game.diplomacy;
        let others = game.player_ids().into_iter().filter(|&other| diplomacy.on && other != id && !game[other].out);
        let relation = |other: PlayerId| Self {
            player: game[other].name.clone(),
            pact: diplomacy.pact(id, other),
            our_offer: diplomacy.offer(id, other),
            their_offer: diplomacy.offer(other, id),
        };
        others.map(relation).collect()
    }

    pub fn is_telling(&self) -> bool {
        self.pact.or(self.our_offer).or(self.their_offer).is_some()
    }
}
