//! What one player may know of a stage (section 9).

use serde::Serialize;

use super::affairs::Relation;
use super::army::{OpenPicks, OwnGroup, UnitView};
use super::lines::OrdersView;
use super::public::{BattleNotice, GoalView, Next, outcome_for};
use crate::rules::battle::{Battle, BattleKind, Role};
use crate::rules::economy::{self, Common};
use crate::rules::event::{Adjustment, BattleOutcome, Intel, PrivateEvent, PublicEvent, Sighting};
use crate::rules::group::{Group, GroupKind};
use crate::rules::map::Place;
use crate::rules::name::Name;
use crate::rules::ruleset::{Bilingual, Wording};
use crate::rules::state::{Essential, Game, PlayerId};
use crate::rules::{Points, World};
use crate::stage::{Phase, Played};

#[derive(Serialize)]
pub struct PlayerView {
    player: Name,
    turn: u32,
    phase: Phase,
    /// The player's first report: nothing has been played yet.
    welcome: bool,
    next: Next,
    out: bool,
    winner: Option<Name>,
    pub orders: Option<OrdersView>,
    /// What everyone was told of this player.
    deeds: Vec<PublicEvent>,
    events: Vec<PrivateEvent>,
    news: Vec<PublicEvent>,
    relations: Vec<Relation>,
    intel: Vec<Intel>,
    sightings: Vec<Sighting>,
    outcomes: Vec<BattleOutcome>,
    sheets: Vec<BattleSheet>,
    /// Before the stage and the GM's changes.
    opening: Points,
    adjustments: Vec<Adjustment>,
    treasury: Points,
    next_income: Points,
    citadel: String,
    territories: usize,
    groups: Vec<OwnGroup>,
    lacks: Vec<Essential>,
    picks: Vec<OpenPicks>,
    quest: Vec<GoalView>,
    /// For next turn's orders: the groups that everyone sees, then the hidden ones.
    public_steps: Vec<Step>,
    private_steps: Vec<Step>,
}

/// What a group does if its player changes nothing.
#[derive(Serialize)]
struct Step {
    group: Name,
    to: Option<String>,
}

#[derive(Serialize)]
pub struct BattleSheet {
    #[serde(flatten)]
    notice: BattleNotice,
    terrain: Bilingual,
    /// Of the terrain, and of each finished building.
    notes: Vec<Bilingual>,
    limit: Option<Points>,
    reserve: Points,
    reserve_of: Name,
    reserve_penalty: u32,
    sides: [SheetSide; 2],
}

#[derive(Serialize)]
struct SheetSide {
    player: Name,
    role: Role,
    codex: Option<String>,
    points: Points,
    groups: Vec<SheetGroup>,
    /// Names that the other side has too, which a report must give with their player's.
    shared_names: Vec<Name>,
}

#[derive(Serialize)]
struct SheetGroup {
    name: Name,
    kind: GroupKind,
    leader: Option<Name>,
    units: Vec<UnitView>,
}

impl PlayerView {
    /// A first report, on a game in which this phase is open.
    pub fn welcome(common: &Common, unplayed: &Played, id: PlayerId, open: Phase) -> Self {
        let next = Next { phase: open, ..Next::after(unplayed) };
        Self { welcome: true, next, ..Self::of(common, unplayed, id) }
    }

    /// `common` is the public knowledge of `played.game`.
    pub fn of(common: &Common, played: &Played, id: PlayerId) -> Self {
        let world = common.world;
        let game = &played.game;
        let chronicle = &played.chronicle;
        let player = &game[id];
        let outcomes = chronicle
            .outcomes
            .iter()
            .filter(|outcome| outcome.attacker == player.name || outcome.defender == player.name);
        let next = Next::after(played);
        let [public_steps, private_steps] =
            if next.phase == Phase::Orders { Step::standing_orders(common, game, id) } else { Default::default() };
        let deeds = chronicle.public.get(&id).cloned().unwrap_or_default();
        let adjustments = chronicle.adjustments.get(&id).cloned().unwrap_or_default();
        let adjusted: i64 = adjustments.iter().map(|adjustment| adjustment.amount).sum();
        let (opening, closing) =
            played.judged.get(&id).map_or((0, 0), |one| (one.account.opening, one.account.closing));
        Self {
            opening: (player.treasury + opening).saturating_sub_signed(adjusted).saturating_sub(closing),
            adjustments,
            player: player.name.clone(),
            turn: played.turn,
            phase: played.phase,
            welcome: false,
            next,
            out: player.out,
            winner: game.winner.map(|winner| game[winner].name.clone()),
            orders: played.judged.get(&id).map(OrdersView::of),
            deeds,
            events: chronicle.private.get(&id).cloned().unwrap_or_default(),
            news: chronicle.news.clone(),
            relations: Relation::all(game, id).into_iter().filter(Relation::is_telling).collect(),
            intel: chronicle.intel.get(&id).cloned().unwrap_or_default(),
            sightings: chronicle.sightings.get(&id).cloned().unwrap_or_default(),
            outcomes: outcomes.map(|outcome| outcome_for(outcome, true)).collect(),
            sheets: game
                .battles
                .iter()
                .filter(|battle| battle.role_of(id).is_some())
                .map(|battle| BattleSheet::of(world, game, battle))
                .collect(),
            treasury: player.treasury,
            next_income: common.income(id),
            citadel: world.map.name(player.citadel),
            territories: common.holdings(id).len(),
            groups: player.groups.iter().map(|group| OwnGroup::of(world, group)).collect(),
            lacks: player.lacks(world.rules),
            picks: OpenPicks::of(world.rules, player.units()),
            quest: GoalView::all(game, id),
            public_steps,
            private_steps,
        }
    }
}

impl Step {
    /// Those of the visible groups, then those of the hidden ones.
    fn standing_orders(common: &Common, game: &Game, id: PlayerId) -> [Vec<Self>; 2] {
        let marches = economy::plan(common, game, id, &[]).marches;
        let free = game[id].groups.iter().filter(|group| {
            group.at.is_some()
                && !group.leaderless
                && !game.battles.iter().any(|battle| battle.involves(id, &group.name))
        });
        let step = |group: &Group| Self {
            group: group.name.clone(),
            to: marches.get(&group.name).map(|march| common.world.map.code(march.path[0])),
        };
        [true, false].map(|visible| free.clone().filter(|group| group.kind.is_visible() == visible).map(step).collect())
    }
}

impl BattleSheet {
    pub fn of(world: World, game: &Game, battle: &Battle) -> Self {
        let sides = Role::BOTH.map(|role| {
            let side = battle.side(role);
            let other = battle.side(role.other());
            let groups = side.groups().filter_map(|name| game[side.player].group(name)).map(|group| SheetGroup {
                name: group.name.clone(),
                kind: group.kind,
                leader: group.leader().map(|unit| unit.name.clone()),
                units: group.fighters().map(|unit| UnitView::of(world.rules, unit)).collect(),
            });
            let names = side.units(game).map(|unit| unit.name.clone());
            let shared_names = names.filter(|name| other.units(game).any(|unit| unit.name == *name)).collect();
            let army = &game[side.player];
            SheetSide {
                player: army.name.clone(),
                role,
                codex: army.codex.clone(),
                points: side.points,
                groups: groups.collect(),
                shared_names,
            }
        });
        let holding_back = if battle.kind == BattleKind::Sabotage { &battle.defender } else { &battle.attacker };
        Self {
            notice: BattleNotice::of(world, game, battle),
            terrain: world.rules.terrains.name_of(&world.map.territory(battle.place).terrain),
            notes: notes_on(world, game, battle.place),
            limit: battle.limit,
            reserve: battle.reserve,
            reserve_of: game[holding_back.player].name.clone(),
            reserve_penalty: if battle.kind == BattleKind::Intercept {
                world.rules.battles.patrol_reserve_penalty
            } else {
                0
            },
            sides,
        }
    }
}

fn notes_on(World { rules, map }: World, game: &Game, place: Place) -> Vec<Bilingual> {
    let terrain = rules.terrains.get(&map.territory(place).terrain).map(|row| &row.note);
    let buildings = game[place].buildings.iter().filter_map(|id| rules.buildings.get(id)).map(|row| &row.note);
    terrain.into_iter().chain(buildings).flatten().map(Wording::both).collect()
}
