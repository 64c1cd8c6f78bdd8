//! The turn (section 2): orders and movement, then the battles' aftermath, then its end.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::dice::Dice;
use super::economy::{Account, Common, Plan};
use super::event::{Chronicle, PrivateEvent, PublicEvent, QuestMet};
use super::group::{Group, GroupKind};
use super::map::Place;
use super::state::{Game, Player, PlayerId};
use super::{World, diplomacy, happening, movement, quest};

/// Carries out every player's plan, and moves. The battles that result are left in `game.battles`.
pub fn play_orders(
    game: &mut Game,
    common: Common,
    plans: Vec<(PlayerId, Plan)>,
    dice: &mut Dice,
    chronicle: &mut Chronicle,
) -> BTreeMap<PlayerId, Account> {
    let world = common.world;
    for place in world.map.places() {
        for (owner, id) in
            game[place].owner.iter().flat_map(|&owner| game[place].planned.iter().map(move |id| (owner, id)))
        {
            chronicle.announce(
                owner,
                PublicEvent::Built { building: world.rules.buildings.name_of(id), place: world.map.name(place) },
            );
        }
    }
    let mut accounts = BTreeMap::new();
    let mut marches = BTreeMap::new();
    let mut builds = Vec::new();
    let mut deals = Vec::new();
    for (id, plan) in plans {
        announce_groups(world, id, &game[id], &plan, chronicle);
        accounts.insert(id, plan.account);
        builds.extend(plan.builds.into_iter().map(|build| (id, build)));
        deals.extend(plan.deals.into_iter().map(|(with, deal)| (id, with, deal)));
        marches.insert(id, plan.marches);
        game[id] = plan.army;
    }
    game.land = common.land;
    game.land.iter_mut().for_each(|land| land.inactive = false);
    for (id, (place, building)) in builds {
        chronicle.announce(
            id,
            PublicEvent::Planned { building: world.rules.buildings.name_of(&building), place: world.map.name(place) },
        );
        game[place].planned.insert(building);
    }
    diplomacy::settle(game, &deals, chronicle);
    movement::run(world, game, &marches, dice, chronicle);
    // Only a raider with no way home is lost in movement.
    bury_spent_groups(game, true, chronicle);
    accounts
}

/// Visible groups that came or went in the economy phase.
fn announce_groups(world: World, id: PlayerId, before: &Player, plan: &Plan, chronicle: &mut Chronicle) {
    let after = &plan.army;
    let mut before = Cow::Borrowed(before);
    for group in 0..before.groups.len() {
        let Some((old, new)) = plan.renamed.iter().find(|(old, _)| *old == before.groups[group].name) else { continue };
        let kind = before.groups[group].kind;
        if kind.is_visible() && after.group(new).is_some_and(|renamed| renamed.kind == kind) {
            chronicle.announce(id, PublicEvent::Renamed { group: old.clone(), name: new.clone() });
            before.to_mut().groups[group].name = new.clone();
        }
    }
    let is_in = |group: &Group, army: &Player| {
        army.group(&group.name).is_some_and(|other| (other.kind, other.at) == (group.kind, group.at))
    };
    for group in before.groups.iter().filter(|group| group.kind.is_visible() && !is_in(group, after)) {
        chronicle.announce(id, PublicEvent::Dissolved { group: group.name.clone() });
    }
    for group in after.groups.iter().filter(|group| group.kind.is_visible() && !is_in(group, &before)) {
        chronicle.announce(
            id,
            PublicEvent::Formed { group: group.name.clone(), kind: group.kind, place: world.map.name(after.citadel) },
        );
    }
}

pub(super) fn capture(world: World, game: &mut Game, at: Place, id: PlayerId, chronicle: &mut Chronicle) {
    let place = world.map.name(at);
    let loser = game[at].owner;
    if let Some(loser) = loser {
        chronicle.tell(loser, PrivateEvent::LostLand { place: place.clone(), to: game[id].name.clone() });
    }
    chronicle.announce(id, PublicEvent::Captured { place, loser: loser.map(|loser| game[loser].name.clone()) });
    game.capture(at, id);
}

pub(super) fn bury_spent_groups(game: &mut Game, cornered: bool, chronicle: &mut Chronicle) {
    for id in game.player_ids() {
        for Group { name: group, kind, .. } in game[id].drop_spent_groups() {
            if kind.is_visible() {
                chronicle.announce(id, PublicEvent::Destroyed { group, cornered });
            } else {
                chronicle.tell(id, PrivateEvent::GroupLost { group });
            }
        }
    }
}

/// The end of the turn: ceded land, raiders' tallies, new leaders, quests, elimination, and the next turn's events.
pub fn conclude(world: World, game: &mut Game, dice: &mut Dice, chronicle: &mut Chronicle) {
    diplomacy::cede(world, game, chronicle);
    for id in game.player_ids() {
        if game[id].out {
            continue;
        }
        for index in 0..game[id].groups.len() {
            let Some(at) = game[id].groups[index].at else { continue };
            let (is_abroad, is_home) = (game.is_enemy_land(at, id), game.is_friendly_land(at, id));
            let group = &mut game[id].groups[index];
            if group.kind != GroupKind::Raider {
                continue;
            }
            group.turns_on_enemy_land = if is_abroad { group.turns_on_enemy_land + 1 } else { 0 };
            if let Some(leader) = group.leader().filter(|_| group.leaderless && is_home) {
                chronicle.tell(id, PrivateEvent::NewLeader { group: group.name.clone(), leader: leader.name.clone() });
                group.leaderless = false;
            }
        }
        for medal in quest::advance(world, game, id) {
            chronicle.quests_met.push(QuestMet {
                player: game[id].name.clone(),
                medal,
                text: game[id].quest[&medal].text.clone(),
            });
        }
        if game[id].groups.is_empty() && game.owned_by(id).next().is_none() {
            game[id].out = true;
            chronicle.announce(id, PublicEvent::Eliminated);
        }
    }
    diplomacy::lapse(game);
    game.turn += 1;
    happening::turn_over(world, game, dice, chronicle);
}
