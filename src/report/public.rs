//! What everyone may know of a stage (section 9).

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use super::affairs::Affairs;
use crate::rules::battle::{Battle, BattleKind, Role};
use crate::rules::dice::{Key, Throw};
use crate::rules::event::{BattleOutcome, Fate, PublicEvent};
use crate::rules::group::GroupKind;
use crate::rules::name::Name;
use crate::rules::quest::Medal;
use crate::rules::ruleset::Bilingual;
use crate::rules::state::{Game, PlayerId};
use crate::rules::{Points, World};
use crate::stage::{Phase, Played};

/// What comes after a stage.
#[derive(Clone, Copy, Serialize)]
pub struct Next {
    pub turn: u32,
    pub phase: Phase,
    /// The campaign has been won, so nothing does.
    pub over: bool,
}

impl Next {
    pub fn after(played: &Played) -> Self {
        Self { turn: played.game.turn, phase: played.phase.next(&played.game), over: played.game.winner.is_some() }
    }
}

pub struct Keys<'a> {
    pub stage: &'a Key,
    pub next: &'a Key,
    pub campaign: &'a Key,
}

#[derive(Serialize)]
pub struct PublicView {
    turn: u32,
    phase: Phase,
    next: Next,
    story: Vec<String>,
    players: Vec<ArmySummary>,
    unattributed: Vec<PublicEvent>,
    news: Vec<PublicEvent>,
    #[serde(flatten)]
    affairs: Affairs,
    battles: Vec<BattleNotice>,
    outcomes: Vec<BattleOutcome>,
    dice: Vec<Throw>,
    key: String,
    next_key_hash: String,
    campaign_key_hash: String,
    ending: Option<Ending>,
}

#[derive(Serialize)]
pub struct ArmySummary {
    pub name: Name,
    /// What its players are called on the forum.
    nicks: Vec<String>,
    codex: Option<String>,
    citadel: String,
    pub territories: Vec<String>,
    pub income: Points,
    pub out: bool,
    groups: Vec<Marker>,
    buildings: Vec<Site>,
    inactive: Vec<String>,
    events: Vec<PublicEvent>,
}

#[derive(Serialize)]
struct Marker {
    name: Name,
    kind: GroupKind,
    at: Option<String>,
}

#[derive(Serialize)]
struct Site {
    building: Bilingual,
    place: String,
    planned: bool,
}

#[derive(Serialize)]
pub struct BattleNotice {
    number: String,
    place: String,
    kind: BattleKind,
    attacker: Name,
    defender: Name,
    /// Only the visible ones.
    attacking_groups: Vec<Name>,
    defending_groups: Vec<Name>,
    mission: Option<Bilingual>,
    attacker_nicks: Vec<String>,
    defender_nicks: Vec<String>,
}

/// The secrets, told when the campaign is over.
#[derive(Serialize)]
struct Ending {
    winner: Name,
    campaign_key: String,
    secrets: Vec<Secrets>,
    /// Every secret throw of the campaign.
    dice: Vec<Throw>,
}

#[derive(Serialize)]
struct Secrets {
    name: Name,
    treasury: Points,
    battles_won: u32,
    quest: Vec<GoalView>,
    hidden_groups: Vec<Marker>,
}

#[derive(Serialize)]
pub struct GoalView {
    medal: Medal,
    text: String,
    awarded: bool,
}

impl GoalView {
    pub fn all(game: &Game, id: PlayerId) -> Vec<Self> {
        game[id]
            .quest
            .iter()
            .map(|(&medal, goal)| Self { medal, text: goal.text.clone(), awarded: goal.awarded })
            .collect()
    }
}

impl PublicView {
    /// The first post, in which no key is given away.
    pub fn opening(world: World, played: &Played, keys: &Keys) -> Self {
        Self { key: String::new(), ..Self::of(world, played, keys, "", Vec::new()) }
    }

    /// `earlier_secret_dice` is shown only if the campaign ends here.
    pub fn of(world: World, played: &Played, keys: &Keys, story: &str, earlier_secret_dice: Vec<Throw>) -> Self {
        let game = &played.game;
        let chronicle = &played.chronicle;
        let mut players = ArmySummary::all(world, game);
        for (standing, id) in players.iter_mut().zip(game.player_ids()) {
            standing.events = chronicle.public.get(&id).cloned().unwrap_or_default();
        }
        let ending = game.winner.map(|winner| Ending {
            winner: game[winner].name.clone(),
            campaign_key: keys.campaign.hex(),
            secrets: game.player_ids().into_iter().map(|id| Secrets::of(world, game, id)).collect(),
            dice: [earlier_secret_dice, played.secret_dice.clone()].concat(),
        });
        Self {
            turn: played.turn,
            phase: played.phase,
            next: Next::after(played),
            story: story.trim().lines().map(str::to_owned).collect(),
            players,
            unattributed: chronicle.unattributed.clone(),
            news: chronicle.news.clone(),
            affairs: Affairs::of(world, game),
            battles: game.battles.iter().map(|battle| BattleNotice::of(world, game, battle)).collect(),
            outcomes: chronicle.outcomes.iter().map(|outcome| outcome_for(outcome, false)).collect(),
            dice: played.public_dice.clone(),
            key: keys.stage.hex(),
            next_key_hash: keys.next.commitment(),
            campaign_key_hash: keys.campaign.commitment(),
            ending,
        }
    }

    /// A nick that is only the army's name again is left out.
    pub fn with_nicks(mut self, nicks: &BTreeMap<Name, Vec<String>>) -> Self {
        let of = |army: &Name| {
            nicks.get(army).into_iter().flatten().filter(|nick| Name::new(nick) != *army).cloned().collect()
        };
        self.players.iter_mut().for_each(|player| player.nicks = of(&player.name));
        for battle in &mut self.battles {
            (battle.attacker_nicks, battle.defender_nicks) = (of(&battle.attacker), of(&battle.defender));
        }
        self
    }

    /// Of a view that was stored as JSON. None if it has no nicks.
    pub fn without_nicks(mut view: Value) -> Option<Value> {
        let mut removed = 0;
        for (list, key) in [("players", "nicks"), ("battles", "attacker_nicks"), ("battles", "defender_nicks")] {
            let all = view.get_mut(list)?.as_array_mut()?.iter_mut().filter_map(|one| one.get_mut(key)?.as_array_mut());
            removed += all.map(|nicks| std::mem::take(nicks).len()).sum::<usize>();
        }
        (removed > 0).then_some(view)
    }
}

/// Those who did not fight learn only of the units that were harmed, and not by whom.
pub fn outcome_for(outcome: &BattleOutcome, took_part: bool) -> BattleOutcome {
    let mut casualties: Vec<_> =
        outcome.casualties.iter().filter(|casualty| took_part || casualty.harmed).cloned().collect();
    for fate in casualties.iter_mut().flat_map(|casualty| &mut casualty.fates).filter(|_| !took_part) {
        if let Fate::Destroyed { by } = fate {
            *by = None;
        }
    }
    BattleOutcome { casualties, ..outcome.clone() }
}

impl ArmySummary {
    /// In the order of [`Game::player_ids`].
    pub fn all(world: World, game: &Game) -> Vec<Self> {
        let blank = |id: PlayerId| Self {
            name: game[id].name.clone(),
            nicks: Vec::new(),
            codex: game[id].codex.clone(),
            citadel: world.map.name(game[id].citadel),
            territories: Vec::new(),
            income: 0,
            out: game[id].out,
            groups: markers(world, game, id, true),
            buildings: Vec::new(),
            inactive: Vec::new(),
            events: Vec::new(),
        };
        let mut all: Vec<Self> = (0..game.players.len()).map(|id| blank(PlayerId(id))).collect();
        for (place, land) in world.map.places().zip(&game.land) {
            let Some(standing) = land.owner.map(|owner| &mut all[owner.0]) else { continue };
            standing.territories.push(world.map.name(place));
            if land.inactive {
                standing.inactive.push(world.map.name(place));
            } else {
                standing.income += game.yield_at(world, place);
            }
            let sites = land.buildings.iter().map(|id| (id, false)).chain(land.planned.iter().map(|id| (id, true)));
            standing.buildings.extend(sites.map(|(id, planned)| Site {
                building: world.rules.buildings.name_of(id),
                place: world.map.name(place),
                planned,
            }));
        }
        let mut all: Vec<_> = game.players.iter().zip(all).collect();
        all.sort_by_cached_key(|(player, _)| player.army_id());
        all.into_iter().map(|(_, standing)| standing).collect()
    }
}

fn markers(world: World, game: &Game, id: PlayerId, visible: bool) -> Vec<Marker> {
    let groups = game[id].groups.iter().filter(|group| group.kind.is_visible() == visible);
    let mut markers: Vec<Marker> = groups
        .map(|group| Marker {
            name: group.name.clone(),
            kind: group.kind,
            at: group.at.map(|place| world.map.name(place)),
        })
        .collect();
    markers.sort_by(|one, other| one.name.cmp(&other.name));
    markers
}

impl Secrets {
    fn of(world: World, game: &Game, id: PlayerId) -> Self {
        let player = &game[id];
        Self {
            name: player.name.clone(),
            treasury: player.treasury,
            battles_won: player.battles_won,
            quest: GoalView::all(game, id),
            hidden_groups: markers(world, game, id, false),
        }
    }
}

impl BattleNotice {
    pub fn of(world: World, game: &Game, battle: &Battle) -> Self {
        let [attacking_groups, defending_groups] = Role::BOTH.map(|role| {
            let side = battle.side(role);
            let visible = side
                .groups()
                .filter(|_| !side.player.is_garrison())
                .filter(|name| game[side.player].group(name).is_some_and(|group| group.kind.is_visible()));
            let mut names: Vec<Name> = visible.cloned().collect();
            names.sort();
            names
        });
        Self {
            number: battle.number.clone(),
            place: world.map.name(battle.place),
            kind: battle.kind,
            attacker: game[battle.attacker.player].name.clone(),
            defender: game[battle.defender.player].name.clone(),
            attacking_groups,
            defending_groups,
            mission: battle.mission.clone(),
            attacker_nicks: Vec::new(),
            defender_nicks: Vec::new(),
        }
    }
}
