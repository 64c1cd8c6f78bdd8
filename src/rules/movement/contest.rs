//! Who stops and who goes on when groups take a step together (4.4 a to e).

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::{Field, Piece, PieceId};
use crate::rules::Points;
use crate::rules::dice::Purpose;
use crate::rules::diplomacy::Pact;
use crate::rules::event::Stop;
use crate::rules::group::GroupKind;
use crate::rules::map::Place;
use crate::rules::state::PlayerId;

/// Equal tie dice are thrown again, this many times at most; then the first name wins.
const TIE_ROUNDS: u32 = 8;

/// The groups entering each territory, by player.
pub(super) type Arrivals = BTreeMap<Place, BTreeMap<PlayerId, Vec<PieceId>>>;

type Rule<'a> = fn(&mut Field<'a>, &Arrivals, &BTreeSet<PieceId>) -> Vec<PieceId>;

impl<'a> Field<'a> {
    /// Stops every mover that cannot take this step, and returns the rest.
    pub(super) fn settle(&mut self, mut movers: BTreeSet<PieceId>) -> Arrivals {
        let rules: [(Rule<'a>, Stop); 8] = [
            (Self::facing_a_battle, Stop::BattleAhead),
            (Self::at_a_truce_border, Stop::Truce),
            (Self::meeting_a_partner, Stop::Partner),
            (Self::raiding_a_garrison, Stop::Garrison),
            (Self::losing_a_swap, Stop::MetHeadOn),
            (Self::unable_to_attack, Stop::MayNotAttack),
            (Self::over_the_limit, Stop::TerritoryFull),
            (Self::crowded_out, Stop::Crowded),
        ];
        let mut arrivals = self.arrivals(&movers);
        loop {
            let before = movers.len();
            for (rule, why) in rules {
                for id in rule(self, &arrivals, &movers) {
                    movers.remove(&id);
                    self.withdraw(id, &mut arrivals);
                    self.stop(id, why);
                }
            }
            if movers.len() == before {
                return arrivals;
            }
        }
    }

    fn arrivals(&self, movers: &BTreeSet<PieceId>) -> Arrivals {
        let mut arrivals = Arrivals::new();
        for &id in movers {
            let piece = &self.pieces[id];
            arrivals.entry(piece.path[0]).or_default().entry(piece.player).or_default().push(id);
        }
        arrivals
    }

    fn withdraw(&self, id: PieceId, arrivals: &mut Arrivals) {
        let place = self.pieces[id].path[0];
        let players = arrivals.entry(place).or_default();
        players.values_mut().for_each(|ids| ids.retain(|&other| other != id));
        players.retain(|_, ids| !ids.is_empty());
        if players.is_empty() {
            arrivals.remove(&place);
        }
    }

    fn staying(&self, place: Place, movers: &BTreeSet<PieceId>) -> impl Iterator<Item = PieceId> {
        self.visible_at(place).filter(|id| !movers.contains(id))
    }

    fn facing_a_battle(&mut self, _: &Arrivals, movers: &BTreeSet<PieceId>) -> Vec<PieceId> {
        movers.iter().copied().filter(|&id| self.battlefields.contains(&self.pieces[id].path[0])).collect()
    }

    /// Rule 10.5.
    fn at_a_truce_border(&mut self, _: &Arrivals, movers: &BTreeSet<PieceId>) -> Vec<PieceId> {
        let barred = |&id: &PieceId| {
            let piece = &self.pieces[id];
            let is_under_truce = |place: Place| {
                self.game[place]
                    .owner
                    .is_some_and(|owner| self.game.diplomacy.pact(owner, piece.player) == Some(Pact::Truce))
            };
            let is_going_home = || {
                let from_home = self.world.map.distances(self.game.friendly_land(piece.player));
                is_under_truce(piece.at()) && from_home[piece.path[0].0] < from_home[piece.at().0]
            };
            is_under_truce(piece.path[0]) && !is_going_home()
        };
        movers.iter().copied().filter(barred).collect()
    }

    /// Rule 10.4: towards each other, partners are groups that may not attack.
    fn meeting_a_partner(&mut self, arrivals: &Arrivals, movers: &BTreeSet<PieceId>) -> Vec<PieceId> {
        let barred = |&id: &PieceId| {
            let piece = &self.pieces[id];
            let next = piece.path[0];
            let is_partner = |other: PlayerId| self.game.diplomacy.are_partners(other, piece.player);
            let is_in_the_way = |other: PieceId| {
                is_partner(self.pieces[other].player)
                    && (!movers.contains(&other) || self.pieces[other].path[0] == piece.at())
            };
            let is_contested = || arrivals[&next].keys().any(|&other| is_partner(other));
            self.visible_at(next).any(is_in_the_way) || self.game[next].owner != Some(piece.player) && is_contested()
        };
        movers.iter().copied().filter(|_| !self.game.diplomacy.treaties.is_empty()).filter(barred).collect()
    }

    /// Rule 11.2.
    fn raiding_a_garrison(&mut self, _: &Arrivals, movers: &BTreeSet<PieceId>) -> Vec<PieceId> {
        let barred = |piece: &Piece| piece.kind == GroupKind::Raider && self.game.garrison_at(piece.path[0]).is_some();
        movers.iter().copied().filter(|&id| barred(&self.pieces[id])).collect()
    }

    fn losing_a_swap(&mut self, _: &Arrivals, movers: &BTreeSet<PieceId>) -> Vec<PieceId> {
        let mut crossings: BTreeMap<(Place, Place), Vec<PieceId>> = BTreeMap::new();
        for &id in movers {
            crossings.entry((self.pieces[id].at(), self.pieces[id].path[0])).or_default().push(id);
        }
        let mut stopped = Vec::new();
        for (&(from, to), side) in &crossings {
            let Some(other) = crossings.get(&(to, from)) else { continue };
            if self.pieces[side[0]].player == self.pieces[other[0]].player {
                continue;
            }
            let may_attack = |ids: &[PieceId]| ids.iter().any(|&id| self.pieces[id].may_attack);
            if !may_attack(side) || (may_attack(other) && self.outranks(other, side)) {
                stopped.extend(side);
            }
        }
        stopped
    }

    fn unable_to_attack(&mut self, arrivals: &Arrivals, movers: &BTreeSet<PieceId>) -> Vec<PieceId> {
        let barred = |&id: &PieceId| {
            let player = self.pieces[id].player;
            let next = self.pieces[id].path[0];
            let held = self.staying(next, movers).any(|other| self.pieces[other].player != player);
            held || (arrivals[&next].len() > 1 && self.game[next].owner != Some(player))
        };
        movers.iter().copied().filter(|&id| !self.pieces[id].may_attack).filter(barred).collect()
    }

    fn over_the_limit(&mut self, arrivals: &Arrivals, movers: &BTreeSet<PieceId>) -> Vec<PieceId> {
        let mut stopped = Vec::new();
        for (&place, players) in arrivals {
            for (&player, ids) in players {
                let own = self.staying(place, movers).map(|id| &self.pieces[id]).filter(|piece| piece.player == player);
                let mut total: Points = own.map(|piece| piece.points).sum();
                let mut ids = ids.clone();
                ids.sort_by_key(|&id| (Reverse(self.pieces[id].points), self.pieces[id].at()));
                for id in ids {
                    if total + self.pieces[id].points <= self.world.rules.army.territory_limit {
                        total += self.pieces[id].points;
                    } else {
                        stopped.push(id);
                    }
                }
            }
        }
        stopped
    }

    fn crowded_out(&mut self, arrivals: &Arrivals, movers: &BTreeSet<PieceId>) -> Vec<PieceId> {
        let mut stopped = Vec::new();
        for (&place, players) in arrivals {
            let holder = self.holder(place, players, movers);
            let mut rivals: Vec<&Vec<PieceId>> =
                players.iter().filter(|(player, _)| Some(**player) != holder).map(|(_, ids)| ids).collect();
            let room = if holder.is_some() { 1 } else { 2 };
            if rivals.len() > room {
                rivals.sort_by_key(|ids| ids[0]);
                for _ in 0..room {
                    let best = (1..rivals.len())
                        .fold(0, |best, next| if self.outranks(rivals[next], rivals[best]) { next } else { best });
                    rivals.remove(best);
                }
                stopped.extend(rivals.into_iter().flatten());
            }
        }
        stopped
    }

    pub(super) fn holder(
        &self,
        place: Place,
        entering: &BTreeMap<PlayerId, Vec<PieceId>>,
        movers: &BTreeSet<PieceId>,
    ) -> Option<PlayerId> {
        let staying = self.staying(place, movers).next().map(|id| self.pieces[id].player);
        staying.or(self.game[place].owner.filter(|owner| entering.contains_key(owner)))
    }

    /// Whether one player's groups are the larger side.
    pub(super) fn outranks(&mut self, one: &[PieceId], other: &[PieceId]) -> bool {
        let points = |ids: &[PieceId]| ids.iter().map(|&id| self.pieces[id].points).sum::<Points>();
        if points(one) != points(other) {
            return points(one) > points(other);
        }
        let [one, other] = [one, other].map(|ids| self.game[self.pieces[ids[0]].player].army_id());
        let rounds = if self.dice.is_fixed(Purpose::Tie) { 1 } else { TIE_ROUNDS };
        for round in 1..=rounds {
            let [ours, theirs] =
                [&one, &other].map(|army| self.dice.d6(Purpose::Tie, &format!("{}/round{round}/{army}", self.step)));
            if ours != theirs {
                return ours > theirs;
            }
        }
        one < other
    }
}
