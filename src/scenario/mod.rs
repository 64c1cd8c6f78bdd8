//! Plays a scenario file with no forum, mail or database, through the daemon's own parser, rules and templates.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::{Value, json};

use crate::files::campaign::{CampaignFile, Setup, TurnEntry};
use crate::files::ruleset;
use crate::files::source::Source;
use crate::files::values;
use crate::i18n::{Globals, Language, Overrides, Phrase, Texts, phrase};
use crate::orders::battle;
use crate::orders::blocks::{self, Header};
use crate::orders::body::Body;
use crate::orders::sheet::Standing;
use crate::report::affairs::Relation;
use crate::report::battle::read_report;
use crate::report::lines::OrdersView;
use crate::report::player::PlayerView;
use crate::report::public::{Keys, PublicView};
use crate::rules::World;
use crate::rules::battle::Ruling;
use crate::rules::dice::{Dice, Key};
use crate::rules::economy::Common;
use crate::rules::event::{Chronicle, IntelLevel};
use crate::rules::state::{Game, PlayerId};
use crate::rules::unit::Tag;
use crate::stage::{self, Inputs, Judged, Phase, Played};

/// One turn, as things stand when its aftermath is over.
#[derive(Default, Serialize)]
pub struct Turn {
    pub turn: u32,
    pub public: String,
    pub reports: BTreeMap<String, String>,
    /// Why battle reports were refused.
    #[serde(serialize_with = "in_english")]
    pub refused_reports: Vec<Phrase>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub players: BTreeMap<String, Value>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub territories: BTreeMap<String, LandFacts>,
    pub battles: BTreeMap<String, Value>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub garrisons: BTreeMap<String, Value>,
    pub events: Vec<String>,
}

fn in_english<S: serde::Serializer>(phrases: &[Phrase], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(phrases.iter().map(Phrase::to_string))
}

#[derive(Serialize)]
pub struct LandFacts {
    owner: Option<String>,
    inactive: bool,
    buildings: Vec<String>,
    planned: Vec<String>,
}

/// Hands over each turn as it is played. `facts` adds the figures to the texts.
pub fn run(source: &Source, facts: bool, mut each: impl FnMut(Turn) -> Result<()>) -> Result<()> {
    let file: CampaignFile = source.parse()?;
    let language =
        file.language.as_ref().map(|typed| source.check(typed, |typed| Language::find(typed, &Language::built_in())));
    let language = language.transpose()?.unwrap_or(Language::ENGLISH);
    let rules = ruleset::load(file.ruleset.as_ref().map(|path| source.beside(path)).as_deref())?;
    let Setup { map, mut game, .. } = file.build(source, &rules)?;
    let table = Table {
        source,
        world: World { rules: &rules, map: &map },
        texts: Texts::new(Globals { campaign: file.title(), ..Globals::default() }, Overrides::new()),
        language,
        seed: Key::new(file.seed.as_ref().map_or("", |seed| &seed.0).as_bytes()),
    };
    for entry in &file.turn {
        let turn;
        (game, turn) = table.play_turn(game, entry, facts)?;
        each(turn)?;
    }
    Ok(())
}

struct Table<'a> {
    source: &'a Source,
    world: World<'a>,
    texts: Texts,
    language: Language,
    seed: Key,
}

impl Table<'_> {
    fn key(&self, label: &str) -> Key {
        Key::new(&self.seed.sign(label.as_bytes()))
    }

    fn play_turn(&self, game: Game, entry: &TurnEntry, facts: bool) -> Result<(Game, Turn)> {
        let acting = game.happenings.acting_in(game.turn).map(|happening| &happening.text);
        let events = acting.map(|text| if self.language == Language::RUSSIAN { &text.ru } else { &text.en }).cloned();
        let mut turn = Turn { turn: game.turn, events: events.collect(), ..Turn::default() };
        let mut inputs = Inputs::default();
        for (name, text) in &entry.orders {
            inputs
                .orders
                .insert(self.source.check(name, |typed| values::player(&game, typed))?, Standing::public(text));
        }
        let Played { mut game, judged, chronicle, .. } =
            self.play_stage(game, Phase::Orders, &inputs, entry, &mut turn)?;
        for battle in &game.battles {
            let [attacker, defender] = [&battle.attacker, &battle.defender].map(|side| &game[side.player].name);
            let terms = json!({ "number": battle.number, "kind": battle.kind, "attacker": attacker, "defender": defender, "limit": battle.limit, "reserve": battle.reserve });
            turn.battles.insert(self.world.map.code(battle.place), terms);
        }
        let inputs = Inputs { rulings: self.rulings(&game, entry, &mut turn.refused_reports), ..Inputs::default() };
        if !game.battles.is_empty() {
            game = self.play_stage(game, Phase::Battles, &inputs, entry, &mut turn)?.game;
        }
        if facts {
            let of_player =
                |id: PlayerId| (game[id].name.to_string(), self.player_facts(&game, id, &judged[&id], &chronicle));
            turn.players = game.player_ids().into_iter().map(of_player).collect();
            turn.territories =
                self.world.map.places().map(|place| (self.world.map.code(place), land_facts(&game, place))).collect();
        }
        for (id, group) in game.standing_garrisons().filter(|_| facts) {
            let facts = json!({ "at": self.world.map.code(game[id].citadel), "points": group.points() });
            turn.garrisons.insert(group.name.to_string(), facts);
        }
        Ok((game, turn))
    }

    fn play_stage(
        &self,
        game: Game,
        phase: Phase,
        inputs: &Inputs,
        entry: &TurnEntry,
        turn: &mut Turn,
    ) -> Result<Played> {
        let face = |&face: &u32| if (1..=6).contains(&face) { Ok(face) } else { Err(phrase!("scenario.face")) };
        let fixed = entry
            .dice
            .iter()
            .map(|(&purpose, written)| Ok((purpose, self.source.check(written, face)?)))
            .collect::<Result<_>>()?;
        let stage = self.key(&format!("{} {phase}", game.turn));
        let campaign = self.key("campaign");
        let dice = Dice::new(game.turn, stage.clone(), campaign.clone()).with_fixed(fixed);
        let played = stage::play(self.world, game, phase, inputs, dice);
        let keys = Keys {
            stage: &stage,
            next: &self.key(&format!("{} {}", played.game.turn, phase.next(&played.game))),
            campaign: &campaign,
        };
        let deadline = self.texts.when(self.language, None);
        let common = Common::of(self.world, &played.game);
        let readers: Vec<_> = [None].into_iter().chain(played.game.player_ids().into_iter().map(Some)).collect();
        let name = |id: PlayerId| played.game[id].name.as_str();
        let texts = readers.par_iter().map(|reader| {
            let texts = &self.texts;
            let language = self.language;
            let (earlier, document) = match *reader {
                None => {
                    let view = PublicView::of(self.world, &played, &keys, "", Vec::new());
                    (Some(&turn.public), texts.render(language, "results.txt", &view)?)
                }
                Some(id) => {
                    let view = PlayerView::of(&common, &played, id);
                    (turn.reports.get(name(id)), texts.render(language, "report.txt", &view)?)
                }
            };
            let text = document.with_deadline(&deadline).plain();
            anyhow::Ok(match earlier.filter(|earlier| !earlier.is_empty()) {
                Some(earlier) => [earlier, "\n\n", &text].concat(),
                None => text,
            })
        });
        let texts: Vec<_> = texts.collect();
        for (reader, text) in readers.into_iter().zip(texts) {
            *reader.map_or(&mut turn.public, |id| turn.reports.entry(name(id).to_owned()).or_default()) = text?;
        }
        Ok(played)
    }

    /// A refused report leaves its battle void.
    fn rulings(&self, game: &Game, entry: &TurnEntry, refused: &mut Vec<Phrase>) -> BTreeMap<String, Ruling> {
        let mut rulings = BTreeMap::new();
        for text in &entry.battles {
            let mut complain = |problem: Phrase| refused.push(self.source.error(text.span(), problem));
            let found = blocks::read(&Body::plain(text.get_ref())).blocks;
            if found.is_empty() {
                complain(phrase!("scenario.not_a_battle_block"));
            }
            for block in found {
                let Header::Battle { battle: typed } = &block.header else { continue };
                let Some(battle) = battle::find(self.world, game, typed) else {
                    complain(phrase!("scenario.no_such_battle", typed));
                    continue;
                };
                match read_report(self.world, game, battle, &block.lines) {
                    Ok(report) => drop(rulings.insert(battle.number.clone(), Ruling::Fought(report))),
                    Err(reasons) => complain(reasons),
                }
            }
        }
        rulings
    }

    /// `judged` and `moves` are from the turn's stage of orders.
    fn player_facts(&self, end: &Game, id: PlayerId, judged: &Judged, moves: &Chronicle) -> Value {
        let rules = self.world.rules;
        let map = self.world.map;
        let player = &end[id];
        let refused: BTreeSet<usize> =
            OrdersView::of(judged).lines.iter().filter(|line| line.is_refused()).map(|line| line.number).collect();
        let mut groups = BTreeMap::new();
        let mut units = BTreeMap::new();
        let mut intel = BTreeMap::new();
        for group in &player.groups {
            let at = group.at.map(|place| map.code(place));
            groups.insert(
                &group.name,
                json!({ "kind": group.kind, "at": at, "points": group.points(), "speed": group.speed(rules) }),
            );
            for unit in &group.units {
                let upgrades: Vec<&String> = unit.upgrades.iter().map(|taken| &taken.id).collect();
                let facts = json!({
                    "id": unit.id, "kind": unit.description.kind, "wargear": unit.wargear(), "group": group.name,
                    "models": unit.models(), "points": unit.points(), "xp": unit.xp,
                    "picks": unit.picks(rules), "upgrades": upgrades, "state": unit.condition, "hero": unit.is(Tag::Hero),
                });
                units.insert(&unit.name, facts);
            }
        }
        for found in moves.intel.get(&id).into_iter().flatten().filter(|found| found.from.is_none()) {
            let mut names: Vec<&str> =
                found.forces.iter().flat_map(|force| &force.units).map(|unit| unit.name.as_str()).collect();
            names.sort_unstable();
            let names = (found.level == IntelLevel::Composition).then_some(names);
            intel.insert(&found.group, json!({ "level": found.level, "troops": found.troops, "units": names }));
        }
        let mut sightings: Vec<String> =
            moves.sightings.get(&id).into_iter().flatten().map(|sighting| map.code(sighting.at)).collect();
        let pacts: BTreeMap<_, _> =
            Relation::all(end, id).into_iter().filter_map(|relation| Some((relation.player, relation.pact?))).collect();
        sightings.dedup();
        json!({
            "treasury": player.treasury, "income": judged.account.income, "refused": refused, "out": player.out,
            "groups": groups, "units": units, "intel": intel, "sightings": sightings, "pacts": pacts,
        })
    }
}

fn land_facts(game: &Game, place: crate::rules::map::Place) -> LandFacts {
    let land = &game[place];
    LandFacts {
        owner: land.owner.map(|owner| game[owner].name.to_string()),
        inactive: land.inactive,
        buildings: land.buildings.iter().cloned().collect(),
        planned: land.planned.iter().cloned().collect(),
    }
}

#[cfg(test)]
mod tests;
