//! The movement phase (sections 4 and 5): stealth groups, then line groups, then raiders.

mod contest;
mod raids;
mod stealth;
mod step;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use std::collections::{HashMap, HashSet};

use super::battle::{Battle, BattleKind, Force, Side};
use super::dice::Dice;
use super::economy::March;
use super::event::{Chronicle, PrivateEvent, PublicEvent, Stop};
use super::group::{Group, GroupKind};
use super::map::Place;
use super::name::Name;
use super::order::Aim;
use super::state::{Game, PlayerId};
use super::{Points, World};

/// Moves every group, and adds the battles that come of it to `game.battles`.
pub fn run(
    world: World,
    game: &mut Game,
    marches: &BTreeMap<PlayerId, BTreeMap<Name, March>>,
    dice: &mut Dice,
    chronicle: &mut Chronicle,
) {
    let mut field = Field::new(world, game, marches, dice, chronicle);
    field.move_stealth_groups();
    field.move_in_steps(GroupKind::Line);
    field.begin_raids();
    field.move_in_steps(GroupKind::Raider);
    field.search_for_stealth_groups();
    field.scout();
    field.share_sightings();
    field.finish();
}

/// A group, for the length of the phase.
struct Piece {
    player: PlayerId,
    index: usize,
    kind: GroupKind,
    points: Points,
    may_attack: bool,
    /// Where it has been, from its start. A patrol's is its citadel, and means nothing.
    trail: Vec<Place>,
    path: VecDeque<Place>,
    /// It still means to raid or sabotage at the end of its path.
    aim: Aim,
    in_battle: bool,
    slipped: bool,
    /// A leaderless raider is not intercepted.
    homing: bool,
}

impl Piece {
    fn at(&self) -> Place {
        self.trail[self.trail.len() - 1]
    }

    fn came_from(&self) -> Option<Place> {
        self.trail.iter().rev().nth(1).copied()
    }
}

type PieceId = usize;

struct Field<'a> {
    world: World<'a>,
    game: &'a mut Game,
    dice: &'a mut Dice,
    chronicle: &'a mut Chronicle,
    /// By player's name, then group's name.
    pieces: Vec<Piece>,
    visible: HashMap<Place, BTreeSet<PieceId>>,
    patrols: HashMap<PlayerId, Vec<PieceId>>,
    battlefields: HashSet<Place>,
    battles: Vec<Battle>,
    /// Connected land, kept until a capture changes it.
    covered: HashMap<PlayerId, HashSet<Place>>,
    /// Names the step in the labels of its dice.
    step: String,
}

impl<'a> Field<'a> {
    fn new(
        world: World<'a>,
        game: &'a mut Game,
        marches: &BTreeMap<PlayerId, BTreeMap<Name, March>>,
        dice: &'a mut Dice,
        chronicle: &'a mut Chronicle,
    ) -> Self {
        let mut pieces = Vec::new();
        for player in game.army_ids() {
            let mut groups: Vec<(usize, &Group)> = game[player].groups.iter().enumerate().collect();
            groups.sort_by_key(|(_, group)| &group.name);
            for (index, group) in groups {
                let march = marches.get(&player).and_then(|marches| marches.get(&group.name));
                let unasked = march.is_some_and(|march| march.line.is_none());
                if unasked {
                    chronicle.tell(player, PrivateEvent::HeadedBack { group: group.name.clone() });
                }
                pieces.push(Piece {
                    player,
                    index,
                    kind: group.kind,
                    points: group.points(),
                    may_attack: group.may_attack() && !unasked,
                    trail: vec![game[player].station(group)],
                    path: march.map(|march| march.path.iter().copied().collect()).unwrap_or_default(),
                    aim: march.map_or(Aim::Move, |march| march.aim),
                    in_battle: game.battles.iter().any(|battle| battle.involves(player, &group.name)),
                    slipped: false,
                    homing: group.leaderless,
                });
            }
        }
        let mut visible: HashMap<Place, BTreeSet<PieceId>> = HashMap::new();
        let mut patrols: HashMap<PlayerId, Vec<PieceId>> = HashMap::new();
        for (id, piece) in pieces.iter().enumerate() {
            if piece.kind.is_visible() {
                visible.entry(piece.at()).or_default().insert(id);
            } else if piece.kind == GroupKind::Patrol {
                patrols.entry(piece.player).or_default().push(id);
            }
        }
        let battlefields = game.battles.iter().map(|battle| battle.place).collect();
        Self {
            world,
            game,
            dice,
            chronicle,
            pieces,
            visible,
            patrols,
            battlefields,
            battles: Vec::new(),
            covered: HashMap::new(),
            step: String::new(),
        }
    }

    fn group(&self, id: PieceId) -> &Group {
        &self.game[self.pieces[id].player].groups[self.pieces[id].index]
    }

    fn group_name(&self, id: PieceId) -> Name {
        self.group(id).name.clone()
    }

    /// `Player/Group`, for the labels of dice.
    fn label(&self, id: PieceId) -> String {
        format!("{}/{}", self.game[self.pieces[id].player].army_id(), self.group(id).name)
    }

    /// Map order, then the largest, then by names.
    fn in_turn(&self, wanted: impl Fn(&Piece) -> bool) -> Vec<PieceId> {
        self.sorted((0..self.pieces.len()).filter(|&id| wanted(&self.pieces[id])).collect())
    }

    fn sorted(&self, mut ids: Vec<PieceId>) -> Vec<PieceId> {
        ids.sort_by_key(|&id| (self.pieces[id].at(), Reverse(self.pieces[id].points), id));
        ids
    }

    fn visible_at(&self, place: Place) -> impl Iterator<Item = PieceId> {
        self.visible.get(&place).into_iter().flatten().copied()
    }

    fn enemies_at(&self, place: Place, player: PlayerId) -> Vec<PieceId> {
        self.visible_at(place).filter(|&id| self.game.are_enemies(self.pieces[id].player, player)).collect()
    }

    /// With no battle, not closed, and with nobody else's visible group on it.
    fn is_free(&self, place: Place, player: PlayerId) -> bool {
        let is_vacant = self.visible_at(place).all(|id| self.pieces[id].player == player);
        is_vacant && !self.battlefields.contains(&place) && !self.game.is_closed(place)
    }

    fn relocate(&mut self, id: PieceId, to: Place) {
        if self.pieces[id].kind.is_visible() {
            self.visible.entry(self.pieces[id].at()).or_default().remove(&id);
            self.visible.entry(to).or_default().insert(id);
        }
        self.pieces[id].trail.push(to);
    }

    fn advance(&mut self, id: PieceId) {
        if let Some(next) = self.pieces[id].path.pop_front() {
            self.relocate(id, next);
        }
    }

    /// Ends a group's movement, and tells its player why if it had farther to go.
    fn stop(&mut self, id: PieceId, why: Stop) {
        if !self.pieces[id].path.is_empty() {
            let event = PrivateEvent::Stopped {
                group: self.group_name(id),
                place: self.world.map.name(self.pieces[id].at()),
                why,
            };
            self.chronicle.tell(self.pieces[id].player, event);
            self.pieces[id].path.clear();
            self.pieces[id].aim = Aim::Move;
        }
    }

    fn capture(&mut self, place: Place, player: PlayerId) {
        for changed in self.game[place].owner.into_iter().chain([player]) {
            for connected in self.game.diplomacy.allies_of(changed).into_iter().chain([changed]) {
                self.covered.remove(&connected);
            }
        }
        super::turn::capture(self.world, self.game, place, player, self.chronicle);
    }

    fn covers(&mut self, player: PlayerId, place: Place) -> bool {
        self.game[place].owner == Some(player)
            && self
                .covered
                .entry(player)
                .or_insert_with(|| self.game.connected_land(self.world.map, player))
                .contains(&place)
    }

    /// The largest of the player's free patrols, if they cover the place and it has no battle (5.1).
    fn free_patrol(&mut self, player: PlayerId, place: Place) -> Option<PieceId> {
        let free = self.patrols.get(&player)?.iter().copied().filter(|&id| !self.pieces[id].in_battle);
        let patrol = free.min_by_key(|&id| Reverse(self.pieces[id].points))?;
        (!self.battlefields.contains(&place) && self.covers(player, place)).then_some(patrol)
    }

    /// Each side is one player's groups, and is not empty.
    fn join_battle(&mut self, place: Place, kind: BattleKind, attackers: &[PieceId], defenders: &[PieceId]) {
        let side = |ids: &[PieceId]| {
            let force = |&id: &PieceId| Force { group: self.group_name(id), came_from: self.pieces[id].came_from() };
            Side {
                player: self.pieces[ids[0]].player,
                forces: ids.iter().map(force).collect(),
                points: ids.iter().map(|&id| self.pieces[id].points).sum(),
            }
        };
        let has_arrived = |&id: &PieceId| self.pieces[id].aim != Aim::Move && self.pieces[id].path.is_empty();
        let on_target =
            kind == BattleKind::Intercept && defenders.iter().any(has_arrived) && !self.world.rules.revision.is_first();
        let battle = Battle::new(self.world.rules, place, kind, side(attackers), side(defenders));
        self.battles.push(Battle { on_target, ..battle });
        self.battlefields.insert(place);
        for &id in attackers.iter().chain(defenders) {
            self.stop(id, Stop::InBattle);
            self.pieces[id].in_battle = true;
            self.pieces[id].aim = Aim::Move;
        }
    }

    fn finish(mut self) {
        for piece in self.pieces.iter().filter(|piece| piece.trail.len() > 1) {
            let moved = &mut self.game[piece.player].groups[piece.index];
            moved.at = Some(piece.at());
            let walked = &piece.trail[..piece.trail.len() - usize::from(piece.slipped)];
            let group = moved.name.clone();
            let route = self.world.map.names(walked);
            if !piece.kind.is_visible() {
                self.chronicle.tell(piece.player, PrivateEvent::Crept { group, route });
            } else if route.len() > 1 {
                self.chronicle.announce(piece.player, PublicEvent::Moved { group, route });
            }
        }
        self.battles.sort_by_key(|battle| battle.place);
        for (index, battle) in self.battles.iter_mut().enumerate() {
            battle.number = format!("{}-{}", self.game.turn, index + 1);
            battle.draw_mission(self.world, self.dice);
        }
        self.game.battles.append(&mut self.battles);
        self.game.battles.sort_by_key(|battle| battle.place);
    }
}
