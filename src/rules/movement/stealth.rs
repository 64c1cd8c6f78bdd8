//! Stealth groups: moving unseen, detection and scouting (5.4 to 5.6).

use super::{Field, PieceId};
use crate::rules::battle::BattleKind;
use crate::rules::dice::Purpose;
use crate::rules::event::{Intel, IntelLevel, SeenForce, SeenUnit, Sighting};
use crate::rules::group::GroupKind;
use crate::rules::map::Place;
use crate::rules::name::Name;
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
                let watchers = self.watchers_at(piece.at(), piece.player);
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
            for watcher in self.sorted(around.flat_map(|near| self.watchers_at(near, player)).collect()) {
                self.risk_detection(id, self.pieces[watcher].player, &self.label(watcher));
            }
        }
    }

    /// A garrison keeps no watch (11.2).
    fn watchers_at(&self, place: Place, player: PlayerId) -> Vec<PieceId> {
        self.enemies_at(place, player).into_iter().filter(|&id| !self.pieces[id].player.is_garrison()).collect()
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
        if !self
            .dice
            .test(Purpose::Detect, &format!("{}/{}/{occasion}", self.label(id), self.world.map.code(at)), needed)
            .passed()
        {
            return;
        }
        let sighting = Sighting { at, place, owner: self.game[self.pieces[id].player].name.clone() };
        self.note_sighting(watcher, sighting);
        if let Some(patrol) = self.free_patrol(watcher, at) {
            self.join_battle(at, BattleKind::Intercept, &[patrol], &[id]);
        }
    }

    fn note_sighting(&mut self, reader: PlayerId, sighting: Sighting) {
        let sightings = self.chronicle.sightings.entry(reader).or_default();
        if let Err(position) = sightings.binary_search(&sighting) {
            sightings.insert(position, sighting);
        }
    }

    /// Rule 10.6. What an ally has sent is not sent on.
    pub(super) fn share_sightings(&mut self) {
        for (watcher, sightings) in self.chronicle.sightings.clone() {
            for ally in self.game.diplomacy.allies_of(watcher) {
                sightings.iter().for_each(|sighting| self.note_sighting(ally, sighting.clone()));
            }
        }
    }

    pub(super) fn scout(&mut self) {
        for id in self.in_turn(|piece| piece.kind == GroupKind::Stealth) {
            let player = self.pieces[id].player;
            let place = self.pieces[id].at();
            let owner = self.game[place].owner.filter(|&owner| owner != player);
            let is_partners = owner.is_some_and(|owner| self.game.diplomacy.are_partners(owner, player));
            if is_partners || owner.is_none() && self.game.garrison_at(place).is_none() {
                continue;
            }
            let rules = &self.world.rules.stealth;
            let level = match self.dice.test(Purpose::Intel, &self.label(id), rules.intel_presence).roll {
                roll if roll >= rules.intel_composition => IntelLevel::Composition,
                roll if roll >= rules.intel_presence => IntelLevel::Presence,
                _ => IntelLevel::None,
            };
            let mut troops: Vec<_> =
                self.visible_at(place).filter(|&seen| self.pieces[seen].player != player).collect();
            if let Some(owner) = owner.filter(|&owner| self.covers(owner, place)) {
                troops.extend(self.patrols.get(&owner).into_iter().flatten());
            }
            let intel = self.intel(id, level, &troops);
            self.chronicle.intel.entry(player).or_default().push(intel);
            troops.retain(|&seen| self.game.are_enemies(self.pieces[seen].player, player));
            for ally in self.game.diplomacy.allies_of(player) {
                let from = Some(self.game[player].name.clone());
                let shared = Intel { group: Name::new(""), from, ..self.intel(id, level, &troops) };
                self.chronicle.intel.entry(ally).or_default().push(shared);
            }
        }
    }

    fn intel(&self, scout: PieceId, level: IntelLevel, troops: &[PieceId]) -> Intel {
        let described = troops.iter().filter(|_| level == IntelLevel::Composition);
        Intel {
            group: self.group_name(scout),
            from: None,
            place: self.world.map.name(self.pieces[scout].at()),
            level,
            troops: (level >= IntelLevel::Presence).then_some(!troops.is_empty()),
            forces: described.map(|&seen| self.describe(seen)).collect(),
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
