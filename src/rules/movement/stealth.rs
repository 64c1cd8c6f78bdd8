//! Stealth groups: moving unseen, detection and scouting (5.4 to 5.6).

use super::{Field, PieceId};
use crate::rules::battle::BattleKind;
use crate::rules::dice::Purpose;
use crate::rules::event::{Intel, IntelLevel, SeenForce, SeenUnit, Sighting};
use crate::rules::group::GroupKind;
use crate::rules::state::PlayerId;
use crate::rules::unit::{Tag, Unit};

impl Field<'_> {
    pub(super) fn move_stealth_groups(&mut self) {
        for id in self.in_turn(|piece| piece.kind == GroupKind::Stealth) {
            self.attack_if_at_target(id);
        }
        for step in 1.. {
            let movers = self.in_turn(|piece| piece.kind == GroupKind::Stealth && !piece.path.is_empty());
            if movers.is_empty() {
                return;
            }
            movers.iter().for_each(|&id| self.advance(id));
            for id in self.sorted(movers) {
                let piece = &self.pieces[id];
                let watchers = self.enemies_at(piece.at(), piece.player);
                if let (Some(&watcher), false) = (watchers.first(), piece.path.is_empty()) {
                    self.risk_detection(id, self.pieces[watcher].player, &format!("step{step}"));
                }
                self.attack_if_at_target(id);
            }
        }
    }

    /// After all movement, every visible enemy on or next to a stealth group looks for it.
    pub(super) fn search_for_stealth_groups(&mut self) {
        for id in self.in_turn(|piece| piece.kind == GroupKind::Stealth && !piece.in_battle) {
            let player = self.pieces[id].player;
            let place = self.pieces[id].at();
            let around = self.world.map.neighbours(place).iter().copied().chain([place]);
            for watcher in self.sorted(around.flat_map(|near| self.enemies_at(near, player)).collect()) {
                self.risk_detection(id, self.pieces[watcher].player, &self.label(watcher));
            }
        }
    }

    fn risk_detection(&mut self, id: PieceId, watcher: PlayerId, occasion: &str) {
        let rules = self.world.rules;
        let group = self.group(id);
        let at = self.pieces[id].at();
        let needed = if group.defeated_in_turn.is_some_and(|turn| turn + 1 == self.game.turn) {
            rules.stealth.detect_after_defeat
        } else if group.fighters().all(|unit| unit.counts_as(Tag::Stealth, rules)) {
            rules.stealth.detect_all_stealth
        } else {
            rules.stealth.detect
        };
        let place = self.world.map.name(at);
        if !self.dice.test(Purpose::Detect, &format!("{}/{place}/{occasion}", self.label(id)), needed).passed() {
            return;
        }
        let sighting = Sighting { at, place, owner: self.game[self.pieces[id].player].name.clone() };
        let sightings = self.chronicle.sightings.entry(watcher).or_default();
        if let Err(position) = sightings.binary_search(&sighting) {
            sightings.insert(position, sighting);
        }
        if let Some(patrol) = self.free_patrol(watcher, at) {
            self.join_battle(at, BattleKind::Intercept, &[patrol], &[id]);
        }
    }

    pub(super) fn scout(&mut self) {
        for id in self.in_turn(|piece| piece.kind == GroupKind::Stealth) {
            let player = self.pieces[id].player;
            let place = self.pieces[id].at();
            let Some(owner) = self.game[place].owner.filter(|&owner| owner != player) else { continue };
            let rules = &self.world.rules.stealth;
            let level = match self.dice.test(Purpose::Intel, &self.label(id), rules.intel_presence).roll {
                roll if roll >= rules.intel_composition => IntelLevel::Composition,
                roll if roll >= rules.intel_presence => IntelLevel::Presence,
                _ => IntelLevel::None,
            };
            let mut troops = self.enemies_at(place, player);
            if self.covers(owner, place) {
                troops.extend(self.patrols.get(&owner).into_iter().flatten());
            }
            let intel = Intel {
                group: self.group_name(id),
                place: self.world.map.name(place),
                level,
                troops: (level >= IntelLevel::Presence).then_some(!troops.is_empty()),
                forces: troops
                    .iter()
                    .filter(|_| level == IntelLevel::Composition)
                    .map(|&seen| self.describe(seen))
                    .collect(),
            };
            self.chronicle.intel.entry(player).or_default().push(intel);
        }
    }

    fn describe(&self, id: PieceId) -> SeenForce {
        let group = self.group(id);
        let seen = |unit: &Unit| SeenUnit {
            name: unit.name.clone(),
            slot: unit.description.slot,
            kind: unit.description.kind,
            models: unit.models(),
            points: unit.points(),
            state: unit.condition,
            wargear: unit.wargear(),
        };
        let player = self.game[self.pieces[id].player].name.clone();
        SeenForce { player, group: group.name.clone(), kind: group.kind, units: group.units.iter().map(seen).collect() }
    }
}
