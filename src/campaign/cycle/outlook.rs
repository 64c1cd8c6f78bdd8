//! The game that a player's next orders will meet, as far as that player can know it.

use anyhow::Result;

use super::rhythm;
use crate::campaign::inputs::log::{self, Log};
use crate::campaign::snapshot::Snapshot;
use crate::orders::blocks::{Header, Reading};
use crate::orders::sheet::Standing;
use crate::rules::World;
use crate::rules::map::Map;
use crate::rules::ruleset::Ruleset;
use crate::rules::state::{ArmyId, Game, PlayerId};
use crate::stage::Phase;
use crate::stage::worksheet::Worksheet;

pub struct Outlook<'a> {
    map: &'a Map,
    rules: Ruleset,
    pub id: PlayerId,
    /// It holds no other player's secret.
    pub game: Game,
    /// Moves or battles are still to be resolved before these orders.
    pub is_provisional: bool,
    /// What the player has sent for its turn.
    pub sent: Standing,
}

impl<'a> Outlook<'a> {
    pub fn of(snapshot: &Snapshot<'a>, log: &Log, id: PlayerId) -> Result<Self> {
        let turn = snapshot.turn_to_order();
        let is_provisional = turn != snapshot.stage.turn;
        let army = &snapshot.game[id].army_id();
        let mut game = snapshot.game.as_known_to(id);
        if is_provisional && snapshot.stage.phase == Phase::Orders {
            game = Worksheet::new(snapshot.world(), &game, id, log.orders_of(army, None)).into_projection();
        }
        if is_provisional {
            game.turn = turn;
            game.battles.clear();
        }
        let rules = if is_provisional { snapshot.store.rules_for(turn)? } else { snapshot.rules.clone() };
        Ok(Self { map: &snapshot.campaign.map, rules, id, game, is_provisional, sent: sent(snapshot, log, army) })
    }

    pub fn world(&self) -> World<'_> {
        World { rules: &self.rules, map: self.map }
    }

    pub fn player(&self) -> ArmyId {
        self.game[self.id].army_id()
    }

    pub fn is_for_its_turn(&self, header: &Header) -> bool {
        matches!(*header, Header::Orders { turn, .. } | Header::Check { turn } if turn == self.game.turn)
    }

    /// The orders that would stand if this were sent privately.
    pub fn worksheet(&self, reading: &Reading) -> Worksheet<'_> {
        let mut standing = self.sent.clone();
        let blocks = reading.blocks.iter().filter(|block| self.is_for_its_turn(&block.header));
        blocks.for_each(|block| standing.take(block, true));
        Worksheet::new(self.world(), &self.game, self.id, standing)
    }
}

/// A player's orders for the turn that is asked for now, even where it has yet to open.
pub fn sent(snapshot: &Snapshot, log: &Log, player: &ArmyId) -> Standing {
    let messages = match snapshot.stage.phase {
        Phase::Battles => log.latest(|one| log.is_current(one)),
        Phase::Orders if snapshot.stage.closed => {
            log.latest(|one| one.counts_at >= rhythm::next_orders_count_from(&snapshot.stage))
        }
        Phase::Orders => log.counting(),
    };
    log::orders_in(messages, snapshot.turn_to_order()).remove(player).unwrap_or_default()
}
