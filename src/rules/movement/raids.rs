//! Raids, sabotage, interception of raiders, and raiders with no leader (5.2, 5.3, 5.7).

use super::{Field, PieceId};
use crate::rules::battle::{BattleKind, retreat};
use crate::rules::dice::Purpose;
use crate::rules::event::{PrivateEvent, PublicEvent};
use crate::rules::group::GroupKind;
use crate::rules::order::Aim;

impl Field<'_> {
    /// What raiders do before their first step.
    pub(super) fn begin_raids(&mut self) {
        self.step = "raider0".into();
        let idle = self.in_turn(|piece| {
            piece.kind == GroupKind::Raider && piece.path.is_empty() && !piece.in_battle && !piece.slipped
        });
        for id in idle {
            if self.pieces[id].homing {
                self.go_home(id);
            } else {
                self.risk_interception(id);
                self.attack_if_at_target(id);
            }
        }
    }

    fn go_home(&mut self, id: PieceId) {
        let player = self.pieces[id].player;
        let from = self.pieces[id].at();
        if self.game.is_friendly_land(from, player) {
            return;
        }
        let free = |place| self.is_free(place, player);
        let mut route = retreat::raider_route(self.world, self.game, player, self.group(id), None, &free);
        if route.is_empty() {
            // The turn's battles have yet to be fought, so everyone in them is staying.
            let held = self.world.map.places().filter(|&place| !free(place)).collect();
            route.extend(retreat::last_refuge(self.world, self.game, player, from, &held));
        }
        let Some(&end) = route.last() else {
            // With nowhere to go, it is destroyed like a line group (6.6).
            self.visible.entry(from).or_default().remove(&id);
            self.game[player].groups[self.pieces[id].index].units.clear();
            return;
        };
        for place in route {
            self.relocate(id, place);
        }
        self.chronicle
            .tell(player, PrivateEvent::WentHome { group: self.group_name(id), place: self.world.map.name(end) });
    }

    pub(super) fn risk_interception(&mut self, id: PieceId) {
        let player = self.pieces[id].player;
        let place = self.pieces[id].at();
        let enemy =
            self.game[place].owner.filter(|&owner| self.game.are_enemies(owner, player) && !self.pieces[id].in_battle);
        let Some(patrol) = enemy.and_then(|owner| self.free_patrol(owner, place)) else { return };
        let rules = &self.world.rules.raids;
        let group = self.group(id);
        let base = if group.inches() >= rules.fast_inches { rules.intercept_fast } else { rules.intercept };
        let needed = base.saturating_sub(group.turns_on_enemy_land.saturating_mul(rules.bonus_per_turn)).max(1);
        let who = format!("{}/{}/{}", self.label(id), self.step, self.world.map.code(place));
        if self.dice.test(Purpose::Intercept, &who, needed).passed() {
            self.join_battle(place, BattleKind::Intercept, &[patrol], &[id]);
        }
    }

    pub(super) fn attack_if_at_target(&mut self, id: PieceId) {
        let piece = &mut self.pieces[id];
        if piece.aim == Aim::Move || !piece.path.is_empty() {
            return;
        }
        let aim = std::mem::replace(&mut piece.aim, Aim::Move);
        let player = piece.player;
        let at = piece.at();
        let group = self.group_name(id);
        let place = self.world.map.name(at);
        let battle = self.battlefields.contains(&at);
        if self.game[at].owner.is_some_and(|owner| self.game.diplomacy.are_partners(owner, player)) {
            return self.chronicle.tell(player, PrivateEvent::Spared { group, place });
        }
        let mut defenders = self.enemies_at(at, player);
        if self.game.garrison_at(at).is_some() && !battle {
            return self.join_battle(at, BattleKind::Sabotage, &[id], &defenders);
        }
        let Some(owner) = self.game[at].owner.filter(|&owner| owner != player && !battle) else {
            return self.chronicle.tell(player, PrivateEvent::AttackLapsed { group, place, aim, battle });
        };
        if defenders.is_empty() {
            defenders.extend(self.free_patrol(owner, at));
        }
        if !defenders.is_empty() {
            let kind = if aim == Aim::Raid { BattleKind::Raid } else { BattleKind::Sabotage };
            return self.join_battle(at, kind, &[id], &defenders);
        }
        self.game.strike(at);
        self.chronicle.tell(owner, PrivateEvent::LandStruck { place: place.clone() });
        let owner = self.game[owner].name.clone();
        if aim == Aim::Raid {
            self.chronicle.announce(player, PublicEvent::Struck { place, owner, group: Some(group) });
        } else {
            self.chronicle.unattributed.push(PublicEvent::Sabotaged { place: place.clone(), owner });
            self.chronicle.tell(player, PrivateEvent::Sabotaged { group, place });
        }
    }
}
