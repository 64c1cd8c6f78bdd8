//! A step of line groups or raiders: battles, slipping away and captures (4.4, 4.5, 4.8).

use std::collections::BTreeSet;

use super::contest::Arrivals;
use super::{Field, PieceId};
use crate::rules::battle::BattleKind;
use crate::rules::dice::Purpose;
use crate::rules::event::{PublicEvent, Stop};
use crate::rules::group::GroupKind;
use crate::rules::map::Place;
use crate::rules::state::PlayerId;

impl Field<'_> {
    pub(super) fn move_in_steps(&mut self, kind: GroupKind) {
        let class = if kind == GroupKind::Line { "line" } else { "raider" };
        for step in 1.. {
            let movers = self.in_turn(|piece| piece.kind == kind && !piece.path.is_empty());
            if movers.is_empty() {
                return;
            }
            self.step = format!("{class}{step}");
            self.take_step(kind, movers.iter().copied().collect());
            // A raider that was stopped before it could leave has not moved, and runs that risk too (5.2).
            for id in movers.into_iter().filter(|_| kind == GroupKind::Raider && step == 1) {
                if self.pieces[id].trail.len() == 1 && !self.pieces[id].slipped {
                    self.risk_interception(id);
                }
            }
        }
    }

    fn take_step(&mut self, kind: GroupKind, movers: BTreeSet<PieceId>) {
        let arrivals = self.settle(movers);
        let movers: BTreeSet<PieceId> =
            arrivals.values().flat_map(|players| players.values().flatten().copied()).collect();
        let holders: Vec<Option<PlayerId>> =
            arrivals.iter().map(|(&place, players)| self.holder(place, players, &movers)).collect();
        for &id in &movers {
            self.advance(id);
        }
        for ((&place, players), holder) in arrivals.iter().zip(holders) {
            let mut sides =
                players.iter().filter(|(player, _)| Some(**player) != holder).map(|(_, ids)| ids.as_slice());
            match (holder, sides.next(), sides.next()) {
                (Some(_), Some(attackers), _) => self.attack_holder(kind, place, attackers, &arrivals),
                (None, Some(one), Some(other)) => {
                    let (larger, smaller) = if self.outranks(one, other) { (one, other) } else { (other, one) };
                    self.join_battle(place, BattleKind::Meeting, larger, smaller);
                }
                _ => players.values().for_each(|ids| self.enter_unopposed(kind, place, ids)),
            }
        }
        if kind == GroupKind::Raider {
            for id in self.sorted(movers.into_iter().collect()) {
                self.risk_interception(id);
                self.attack_if_at_target(id);
            }
        }
    }

    fn attack_holder(&mut self, kind: GroupKind, place: Place, attackers: &[PieceId], arrivals: &Arrivals) {
        let defenders = self.enemies_at(place, self.pieces[attackers[0]].player);
        if let [defender] = defenders[..]
            && self.slips_away(defender, arrivals)
        {
            for &id in attackers {
                self.stop(id, Stop::EnemySlipped);
            }
            self.enter_unopposed(kind, place, attackers);
        } else {
            let kind = if kind == GroupKind::Line { BattleKind::Line } else { BattleKind::Raid };
            self.join_battle(place, kind, attackers, &defenders);
        }
    }

    fn enter_unopposed(&mut self, kind: GroupKind, place: Place, ids: &[PieceId]) {
        let player = self.pieces[ids[0]].player;
        if self.game[place].owner.is_none() {
            self.capture(place, player);
        } else if kind == GroupKind::Line && self.game.is_enemy_land(place, player) {
            self.capture(place, player);
            for &id in ids {
                self.stop(id, Stop::TookEnemyLand);
            }
        }
    }

    /// Rule 4.8.
    fn slips_away(&mut self, id: PieceId, arrivals: &Arrivals) -> bool {
        let piece = &self.pieces[id];
        let group = self.group(id);
        let map = self.world.map;
        let player = piece.player;
        let place = piece.at();
        let just_arrived = arrivals[&place].contains_key(&player);
        if !group.evade || piece.slipped || just_arrived || !group.skills(self.world.rules).any(|skill| skill.outwit) {
            return false;
        }
        let from_citadel = map.distances([self.game[player].citadel]);
        let refuge = (map.neighbours(place).iter().copied())
            .filter(|next| !arrivals.contains_key(next))
            .filter(|&next| self.game.is_open_land(next, player) && self.is_free(next, player))
            .min_by_key(|&next| (self.game[next].owner.is_none(), from_citadel[next.0]));
        let Some(refuge) = refuge else { return false };
        let test = self.dice.test(Purpose::Outwit, &self.label(id), self.world.rules.movement.outwit);
        let to = test.passed().then(|| map.name(refuge));
        self.chronicle
            .announce(player, PublicEvent::Slipped { group: self.group_name(id), place: map.name(place), to, test });
        if test.passed() {
            self.relocate(id, refuge);
            self.stop(id, Stop::Slipped);
            self.pieces[id].slipped = true;
            self.pieces[id].aim = crate::rules::order::Aim::Move;
        }
        test.passed()
    }
}
