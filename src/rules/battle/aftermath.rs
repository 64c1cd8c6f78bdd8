//! Settles a turn's battles, in the order of rule 6.3.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use std::collections::HashSet;

use super::casualties::Reckoning;
use super::report::Report;
use super::{Battle, BattleKind, Role, Ruling, retreat};
use crate::rules::World;
use crate::rules::dice::Dice;
use crate::rules::event::{BattleOutcome, Casualty, Chronicle, Fate, PrivateEvent, PublicEvent, Settled};
use crate::rules::group::{Group, GroupKind};
use crate::rules::map::Place;
use crate::rules::name::Name;
use crate::rules::state::{Game, PlayerId};
use crate::rules::turn;

/// How each battle ends, by its number, and where the GM sends retreating groups instead.
#[derive(Default)]
pub struct Rulings {
    pub battles: BTreeMap<String, Ruling>,
    pub retreats: BTreeMap<(PlayerId, Name), Place>,
}

/// A battle with no ruling is void. Those carried over stay in `game.battles`.
pub fn run(world: World, game: &mut Game, rulings: &Rulings, dice: &mut Dice, chronicle: &mut Chronicle) {
    let battles = std::mem::take(&mut game.battles);
    let battlefields = battles.iter().map(|battle| battle.place).collect();
    let mut aftermath =
        Aftermath { world, game, rulings, chronicle, battlefields, returning: Vec::new(), retreating: Vec::new() };
    for battle in battles {
        aftermath.settle(battle, dice);
    }
    aftermath.remove_beaten_garrisons();
    turn::bury_spent_groups(aftermath.game, false, aftermath.chronicle);
    aftermath.return_from_void_battles();
    for kind in [GroupKind::Line, GroupKind::Raider, GroupKind::Stealth] {
        for mover in aftermath.in_turn(&aftermath.retreating) {
            if aftermath.group(&mover).is_some_and(|group| group.kind == kind) {
                aftermath.retreat(&mover);
                aftermath.retreating.retain(|waiting| *waiting != mover);
            }
        }
    }
    note_losses_with_groups(game, chronicle);
}

/// A unit that came through its rolls is lost all the same if its group is.
fn note_losses_with_groups(game: &Game, chronicle: &mut Chronicle) {
    for casualty in chronicle.outcomes.iter_mut().flat_map(|outcome| &mut outcome.casualties) {
        let army = game.find_player(&casualty.player).or(game.find_garrison(&casualty.player)).map(|id| &game[id]);
        let remains = army.is_some_and(|army| army.units().any(|unit| unit.id == casualty.unit_id));
        if !remains && casualty.fates.last() != Some(&Fate::Gone) {
            casualty.fates.push(Fate::LostWithGroup);
        }
    }
}

#[derive(Clone, PartialEq)]
struct Mover {
    player: PlayerId,
    group: Name,
    came_from: Option<Place>,
}

struct Aftermath<'a> {
    world: World<'a>,
    game: &'a mut Game,
    rulings: &'a Rulings,
    chronicle: &'a mut Chronicle,
    battlefields: HashSet<Place>,
    returning: Vec<Mover>,
    retreating: Vec<Mover>,
}

fn movers(battle: &Battle, role: Role) -> impl Iterator<Item = Mover> {
    let side = battle.side(role);
    side.forces.iter().map(|force| Mover {
        player: side.player,
        group: force.group.clone(),
        came_from: force.came_from,
    })
}

impl Aftermath<'_> {
    fn group(&self, mover: &Mover) -> Option<&Group> {
        self.game[mover.player].group(&mover.group)
    }

    fn settle(&mut self, battle: Battle, dice: &mut Dice) {
        let ruling = self.rulings.battles.get(&battle.number).unwrap_or(&Ruling::Void);
        let (result, winner, casualties) = match ruling {
            Ruling::Fought(report) => (Settled::Fought, report.winner, self.reckon(&battle, report, dice)),
            Ruling::Forfeit { winner } => (Settled::Forfeit, Some(*winner), Vec::new()),
            Ruling::Void => (Settled::Void, None, Vec::new()),
            Ruling::Carried => (Settled::Carried, None, Vec::new()),
        };
        let name = |role| self.game[battle.side(role).player].name.clone();
        self.chronicle.outcomes.push(BattleOutcome {
            number: battle.number.clone(),
            place: self.world.map.name(battle.place),
            kind: battle.kind,
            attacker: name(Role::Attacker),
            defender: name(Role::Defender),
            result,
            winner: winner.map(name),
            casualties,
        });
        match result {
            Settled::Carried => self.game.battles.push(battle),
            Settled::Void => {
                let entered =
                    Role::BOTH.into_iter().filter(|&role| role == Role::Attacker || battle.kind == BattleKind::Meeting);
                self.returning.extend(entered.flat_map(|role| movers(&battle, role)));
            }
            Settled::Fought | Settled::Forfeit => {
                winner.into_iter().for_each(|winner| self.reward(&battle, winner));
                let leaving = Role::BOTH.into_iter().filter(|&role| battle.retreats(role, winner));
                self.retreating.extend(leaving.flat_map(|role| movers(&battle, role)));
            }
        }
    }

    fn reckon(&mut self, battle: &Battle, report: &Report, dice: &mut Dice) -> Vec<Casualty> {
        let mut all = Vec::new();
        for role in Role::BOTH {
            for Mover { player, group: name, .. } in movers(battle, role) {
                let retreats = battle.retreats(role, report.winner);
                let mut reckoning = Reckoning {
                    rules: self.world.rules,
                    dice,
                    report,
                    battle: &battle.number,
                    player: self.game[player].name.clone(),
                    army: self.game[player].army_id(),
                    role,
                    retreats,
                    is_garrison: player.is_garrison(),
                };
                let Some(group) = self.game[player].group_mut(&name) else { continue };
                let leader = group.leader().map(|unit| unit.name.clone());
                let (casualties, news) = reckoning.apply(group);
                all.extend(casualties);
                news.into_iter().for_each(|event| self.chronicle.tell(player, event));
                if group.fighters().all(|unit| Some(&unit.name) != leader.as_ref()) && group.leader().is_some() {
                    group.named_leader = None;
                    if group.kind == GroupKind::Raider {
                        group.leaderless = true;
                        self.chronicle.tell(player, PrivateEvent::LeaderLost { group: name });
                    }
                }
            }
        }
        all
    }

    /// Captures and strikes, which happen even if nothing of the winner is left.
    fn reward(&mut self, battle: &Battle, winner: Role) {
        let player = battle.side(winner).player;
        let place = battle.place;
        let turn = self.game.turn;
        self.game[player].battles_won += 1;
        for loser in movers(battle, winner.other()) {
            if let Some(group) = self.game[loser.player].group_mut(&loser.group) {
                group.defeated_in_turn = Some(turn);
            }
        }
        let has_line_group =
            movers(battle, winner).any(|mover| self.group(&mover).is_some_and(|group| group.kind == GroupKind::Line));
        let owner = self.game[place].owner;
        let strikes = match winner {
            Role::Attacker => matches!(battle.kind, BattleKind::Raid | BattleKind::Sabotage),
            Role::Defender => battle.on_target,
        };
        match (battle.kind, winner, owner) {
            _ if owner.is_some_and(|owner| !self.game.are_enemies(owner, player)) => {}
            (BattleKind::Meeting, _, Some(_)) if !has_line_group => {}
            (BattleKind::Line, Role::Attacker, _) | (BattleKind::Meeting, ..) => {
                turn::capture(self.world, self.game, place, player, self.chronicle)
            }
            (_, _, Some(owner)) if strikes => {
                self.game.strike(place);
                let place = self.world.map.name(place);
                self.chronicle.tell(owner, PrivateEvent::LandStruck { place: place.clone() });
                self.chronicle
                    .announce(player, PublicEvent::Struck { place, owner: self.game[owner].name.clone(), group: None });
            }
            _ => {}
        }
    }

    /// Rule 11.4.
    fn remove_beaten_garrisons(&mut self) {
        for id in self.game.garrison_ids() {
            let is_beaten = self.retreating.iter().any(|mover| mover.player == id);
            let is_gone = |group: &mut Group| is_beaten || group.fighters().next().is_none();
            if let Some(Group { name, at: Some(at), .. }) = self.game[id].groups.pop_if(is_gone) {
                self.chronicle.news.push(PublicEvent::GarrisonGone { name, place: self.world.map.name(at) });
            }
        }
    }

    /// Map order, then the largest, then by names.
    fn in_turn(&self, movers: &[Mover]) -> Vec<Mover> {
        let mut movers = movers.to_vec();
        movers.sort_by_cached_key(|mover| {
            let position = self.group(mover).map(|group| (group.at, Reverse(group.points())));
            (position, self.game[mover.player].army_id(), mover.group.clone())
        });
        movers
    }

    /// Rule 6.2.
    fn return_from_void_battles(&mut self) {
        for mover in self.in_turn(&self.returning) {
            self.returning.retain(|waiting| *waiting != mover);
            let (Some(from), Some(to)) = (self.group(&mover).and_then(Group::visible_at), mover.came_from) else {
                continue;
            };
            let is_barred = self.game.is_occupied(to, mover.player) || self.game.is_closed(to);
            if is_barred || self.game.battles.iter().any(|carried| carried.place == to) {
                self.retreat(&mover);
            } else {
                self.relocate(&mover, to);
                self.chronicle.announce(
                    mover.player,
                    PublicEvent::Returned { group: mover.group, route: self.world.map.names(&[from, to]) },
                );
            }
        }
    }

    fn retreat(&mut self, mover: &Mover) {
        let world = self.world;
        let game = &*self.game;
        let player = mover.player;
        let Some((group, from)) = self.group(mover).and_then(|group| Some((group, group.at?))) else { return };
        let occupied: HashSet<Place> = game.rival_places(player).collect();
        let free = |place| !self.battlefields.contains(&place) && !occupied.contains(&place) && !game.is_closed(place);
        let visible = group.kind.is_visible();
        let ordered = self.rulings.retreats.get(&(player, mover.group.clone())).copied();
        let route: Vec<Place> = match (ordered.filter(|place| !visible || !occupied.contains(place)), group.kind) {
            (Some(place), _) => vec![place],
            (_, GroupKind::Line) => {
                retreat::line_refuge(world, game, player, group, mover.came_from, &free).into_iter().collect()
            }
            (_, GroupKind::Raider) => retreat::raider_route(world, game, player, group, mover.came_from, &free),
            _ => vec![retreat::hiding_place(world, game, player, group).unwrap_or(from)],
        };
        let route = match route.is_empty() {
            true => Vec::from_iter(retreat::last_refuge(world, game, player, from, &self.held_against(player))),
            false => route,
        };
        let group = mover.group.clone();
        let Some(&to) = route.last() else {
            self.game[player].groups.retain(|other| other.name != group);
            return self.chronicle.announce(player, PublicEvent::Destroyed { group, cornered: true });
        };
        self.relocate(mover, to);
        if visible {
            self.chronicle.announce(
                player,
                PublicEvent::Retreated { group, route: world.map.names(&[&[from], route.as_slice()].concat()) },
            );
        } else {
            self.chronicle.tell(player, PrivateEvent::Withdrew { group, place: world.map.name(to) });
        }
    }

    /// Where an enemy is staying, or a battle was carried over. One that has yet to retreat is not staying.
    fn held_against(&self, player: PlayerId) -> HashSet<Place> {
        let leaving = || self.retreating.iter().chain(&self.returning);
        let mut held: HashSet<Place> = self.game.battles.iter().map(|carried| carried.place).collect();
        for rival in self.game.army_ids().into_iter().filter(|&id| id != player) {
            let stays = |group: &&Group| !leaving().any(|mover| mover.player == rival && mover.group == group.name);
            held.extend(self.game[rival].groups.iter().filter(stays).filter_map(Group::visible_at));
        }
        held
    }

    fn relocate(&mut self, mover: &Mover, to: Place) {
        if let Some(group) = self.game[mover.player].group_mut(&mover.group) {
            group.at = Some(to);
        }
    }
}
