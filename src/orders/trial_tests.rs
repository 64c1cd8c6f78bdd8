//! Texts that were written with no sight of the reader, each with its meaning. See `tests/trial/README.md`.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Deserialize;
use serde_json::{Value, json};

use super::blocks::{self, Header};
use super::body::Body;
use super::sheet::{self, Standing};
use super::{battle, lists};
use crate::files::campaign::{CampaignFile, Setup};
use crate::files::ruleset;
use crate::files::source::Source;
use crate::rules::World;
use crate::rules::battle::report::{Harm, Report};
use crate::rules::battle::{Battle, BattleKind, Force, Role, Side};
use crate::rules::group::GroupKind;
use crate::rules::name::{Name, stems};
use crate::rules::order::{Aim, Order, Recruit};
use crate::rules::ruleset::Ruleset;
use crate::rules::state::Game;
use crate::rules::state::Player;

const MENDED_SETS: u32 = 61;
const HARD_SETS: u32 = 14;
/// In the hard sets, all told.
const STILL_MISUNDERSTOOD: usize = 39;

#[derive(Deserialize)]
struct Set {
    #[serde(default)]
    adds_header: bool,
    army: Vec<Value>,
    list: Vec<Value>,
    turn: Vec<Value>,
    battle: Vec<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Understood,
    /// Some of it was refused or passed over, which the answer shows, and nothing was done that was not meant.
    Told,
    Misunderstood,
}

fn text<'a>(value: &'a Value, key: &str) -> &'a str {
    value[key].as_str().unwrap_or_default()
}

fn each<'a>(value: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> {
    value[key].as_array().into_iter().flatten()
}

fn campaign(set: &Set, rules: &Ruleset) -> Setup {
    let unit = |unit: &Value| {
        let kind = if unit["vehicle"] == true { "vehicle".into() } else { format!("{} models", unit["models"]) };
        format!("{} none {kind} 100 pts", super::plain::quoted(text(unit, "name")))
    };
    let group = |group: &Value| {
        let mut entry = json!({ "name": group["name"], "kind": group["kind"], "units": each(group, "units").map(unit).collect::<Vec<_>>() });
        if group["kind"] != "patrol" {
            entry["at"] = group["at"].clone();
        }
        entry
    };
    let player = |army: &Value| json!({ "name": army["name"], "citadel": army["citadel"], "codex": army["codex"], "group": each(army, "groups").map(group).collect::<Vec<_>>() });
    let file = json!({ "map": format!("{}\n", "field ".repeat(8)).repeat(8), "player": set.army.iter().map(player).collect::<Vec<_>>() });
    let source = Source::new("trial", &toml::to_string(&file).unwrap());
    source.parse::<CampaignFile>().unwrap().build(&source, rules).unwrap()
}

/// Whether an order is the one that was meant. A new unit's name need only share a word with the meant one.
fn is_meant(world: World, army: &Player, order: &Order, meant: &Value) -> bool {
    let is = |name: &Name, key: &str| *name == Name::new(text(meant, key));
    let resembles = |name: &Name, key: &str| {
        stems(text(meant, key))
            .iter()
            .any(|word| stems(name.as_str()).iter().any(|own| own.chars().take(4).eq(word.chars().take(4))))
    };
    let is_at = |place, key: &str| world.map.find(text(meant, key)) == Some(place);
    let is_group = |name: &Name| is(name, "group") || army.group(name).is_none() && resembles(name, "group");
    match (order, text(meant, "do")) {
        (Order::Move { group, path, aim }, verb @ ("move" | "raid" | "sabotage")) => {
            let found = army.group(group);
            let aim = match (aim, found.map(|group| group.kind)) {
                (Aim::Attack, Some(GroupKind::Raider | GroupKind::Stealth)) => verb,
                (Aim::Raid, _) => "raid",
                (Aim::Sabotage, _) => "sabotage",
                _ => "move",
            };
            let start = found.and_then(|group| group.at).unwrap_or(army.citadel);
            let wanted: Vec<_> = each(meant, "path").filter_map(|place| world.map.find(place.as_str()?)).collect();
            is_group(group)
                && aim == verb
                && path
                    .iter()
                    .skip_while(|&&place| place == start)
                    .eq(wanted.iter().skip_while(|&&place| place == start))
        }
        (Order::Fallback { group, place }, "fallback") => is_group(group) && is_at(*place, "at"),
        (Order::Build { building, place }, "build") => meant["building"] == **building && is_at(*place, "at"),
        (Order::Form { group, kind }, "form") => resembles(group, "group") && meant["kind"] == json!(kind),
        (Order::Recruit { group, unit: Recruit::Described(unit) }, "recruit") => {
            is_group(group)
                && resembles(&unit.name, "name")
                && meant["slot"] == json!(unit.slot)
                && meant["models"] == unit.size
                && meant["points"] == unit.price
        }
        (Order::Replenish { unit, models }, "replenish") => {
            is(unit, "unit") && (meant["models"] == json!(models) || *models == Some(0))
        }
        (Order::ReplenishAll, "replenish") | (Order::RepairAll, "repair") => meant["all"] == true,
        (Order::Equip { unit, points, .. }, "equip") => is(unit, "unit") && meant["points"] == *points,
        (Order::Transfer { unit, group }, "transfer") => is(unit, "unit") && is_group(group),
        (Order::Merge { from, into }, "merge") => is(from, "group") && is(into, "into"),
        (Order::Upgrade { unit, upgrade, .. }, "upgrade") => {
            is(unit, "unit") && world.rules.upgrades.find(text(meant, "upgrade")).is_none_or(|row| row.id == *upgrade)
        }
        (Order::Repair { unit }, "repair")
        | (Order::Disband { unit }, "disband")
        | (Order::Hero { unit }, "hero")
        | (Order::Leader { unit }, "leader") => is(unit, "unit"),
        _ => false,
    }
}

/// Staying put is what a group does anyway, and the rules refuse a name that is nobody's.
fn judge_turn(world: World, army: &Player, turn: &Value, adds_header: bool) -> (Outcome, String) {
    let read = |text: &str| {
        blocks::read(&Body::plain(text)).blocks.into_iter().rfind(|block| matches!(block.header, Header::Orders { .. }))
    };
    // The first sets were written with no word of a header, so they are given one.
    let headed = || read(&format!("ORDERS {}\n{}", turn["turn"], text(turn, "text"))).filter(|_| adds_header);
    let Some(block) = read(text(turn, "text")).or_else(headed) else { return (Outcome::Told, "  no header".into()) };
    let lines = sheet::read(world, army, &Standing::public(&block.lines.join("\n")));
    let mut orders: Vec<&Order> = sheet::understood(&lines);
    let formed: Vec<&Name> =
        orders.iter().filter(|order| matches!(order, Order::Form { .. })).flat_map(|order| order.groups()).collect();
    let is_replaced = |at: usize, order: &Order| {
        let is_march = |order: &Order| matches!(order, Order::Move { .. } | Order::Hold { group: Some(_) });
        is_march(order)
            && sheet::understood(&lines)[at + 1..]
                .iter()
                .any(|later| is_march(later) && later.groups() == order.groups())
    };
    let mut at = 0..;
    orders.retain(|order| {
        let is_known = order.unit().is_none_or(|unit| army.locate(unit).is_some())
            && order.groups().iter().all(|group| army.group(group).is_some() || formed.contains(group));
        let is_described =
            !matches!(order, Order::Recruit { unit: Recruit::Again(name), .. } if army.locate(name).is_none());
        !is_replaced(at.next().unwrap(), order)
            && is_known
            && is_described
            && !order.is_idle()
            && !matches!(order, Order::Hold { .. } | Order::Ready)
    });
    let mut missed = Vec::new();
    for meant in each(turn, "means").filter(|meant| meant["do"] != "hold") {
        match orders.iter().position(|order| is_meant(world, army, order, meant)) {
            Some(at) => drop(orders.remove(at)),
            None => missed.push(meant.to_string()),
        }
    }
    let outcome = match (orders.is_empty(), missed.is_empty()) {
        (false, _) => Outcome::Misunderstood,
        (true, false) => Outcome::Told,
        (true, true) => Outcome::Understood,
    };
    let wrong: Vec<String> = orders.iter().map(|order| super::plain::write(world, order).en).collect();
    let refused: Vec<String> = lines
        .iter()
        .filter_map(|line| match &line.reading {
            Ok(order) => (*order == Order::Remark).then(|| format!("{}: no order", line.text)),
            Err(mistake) => Some(format!("{}: {}", line.text, json!(mistake))),
        })
        .collect();
    (outcome, format!("  missed {}\n  wrong {wrong:?}\n  refused {}", missed.join(" "), refused.join("\n          ")))
}

fn judge_battle(world: World, game: &Game, case: &Value) -> (Outcome, String) {
    let side = |army, group| {
        let player = game.find_player(&Name::new(text(case, army))).unwrap();
        Side { player, forces: vec![Force { group: Name::new(text(case, group)), came_from: None }], points: 0 }
    };
    let place = world.map.find(text(case, "place")).unwrap();
    let fought = Battle::new(world.rules, place, BattleKind::Line, side("army", "group"), side("enemy", "enemy_group"));
    let mut found = blocks::read(&Body::plain(text(case, "text"))).blocks;
    found.retain(|block| matches!(&block.header, Header::Battle { battle } if battle == "3-1" || world.map.find(battle) == Some(place)));
    let Some(block) = found.pop() else { return (Outcome::Told, "  no header".into()) };
    let lines = battle::read(world, game, &fought, Some(Role::Attacker), &block.lines);
    let report = battle::claims(&lines).map(|claims| Report::compile(&fought, game, &claims));
    let Some(Ok(report)) = report else {
        let refused = lines
            .iter()
            .filter_map(|line| Some(format!("{}: {}", line.text, json!(line.reading.as_ref().err()?)["id"])));
        return (Outcome::Told, format!("  refused {:?} {report:?}", refused.collect::<Vec<_>>()));
    };
    let role = |name: &str| if name == text(case, "army") { Role::Attacker } else { Role::Defender };
    let mut wrong = Vec::from_iter((report.winner != case["winner"].as_str().map(role)).then(|| "winner".to_owned()));
    for side in Role::BOTH {
        for unit in fought.side(side).units(game) {
            let is_its = |loss: &&Value| role(text(loss, "army")) == side && Name::new(text(loss, "unit")) == unit.name;
            let meant = each(case, "losses").find(is_its).map_or_else(Harm::default, |loss| {
                let lost = loss["lost"].as_u64().unwrap_or(0) as u32;
                let destroyed = loss["destroyed"] == true || lost == unit.models();
                let by = loss["by"].as_str().filter(|_| destroyed).map(Name::new);
                Harm {
                    lost: if destroyed { 0 } else { lost },
                    fled: loss["fled"] == true,
                    damaged: loss["damaged"] == true && !destroyed,
                    destroyed,
                    by,
                    absent: false,
                }
            });
            let read = report.of(side, &unit.name).cloned().unwrap_or_default();
            wrong.extend((read != meant).then(|| format!("{}: {read:?}, not {meant:?}", unit.name)));
        }
    }
    (if wrong.is_empty() { Outcome::Understood } else { Outcome::Misunderstood }, format!("  wrong {wrong:?}"))
}

/// A slot or a size that the list does not give is asked for, which counts as understood.
fn judge_list(rules: &Ruleset, case: &Value) -> (Outcome, String) {
    let list = lists::read(rules, &blocks::own_lines(&Body::plain(text(case, "text"))));
    let read: Vec<_> = list
        .units
        .iter()
        .map(|unit| json!([unit.sketch.name, unit.slot(), unit.models(), unit.points()]).to_string())
        .collect();
    let detail = format!(
        "  read {:?} {}\n  meant {}",
        list.codex,
        read.join(" "),
        each(case, "units")
            .map(|unit| json!([unit["slot"], unit["models"], unit["points"]]).to_string())
            .collect::<String>()
    );
    let is_meant = |(unit, meant): (&lists::list::Entry, &Value)| {
        (unit.slot_guessed || meant["slot"] == json!(unit.slot()))
            && (unit.sketch.models_guessed || meant["models"] == unit.models())
            && meant["points"] == unit.points()
    };
    let has_units =
        list.units.len() == each(case, "units").count() && list.units.iter().zip(each(case, "units")).all(is_meant);
    let meant_codex = lists::read(rules, &[format!("Codex: {}", text(case, "codex"))]).codex;
    let is_flagged = lists::mustering::questions(&list)
        .iter()
        .any(|question| matches!(json!(question)["id"].as_str(), Some("total" | "price")));
    let outcome = match (has_units, &list.codex) {
        _ if !lists::is_an_army(&list) => Outcome::Told,
        (true, codex) if *codex == meant_codex => Outcome::Understood,
        (true, None) => Outcome::Told,
        (false, _) if is_flagged => Outcome::Told,
        _ => Outcome::Misunderstood,
    };
    (outcome, detail)
}

fn tally(name: &str) -> BTreeMap<(&'static str, Outcome), usize> {
    let path = format!("{}/tests/trial/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    let set: Set = toml::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
    let rules = ruleset::load(None).unwrap();
    let Setup { map, game, .. } = campaign(&set, &rules);
    let world = World { rules: &rules, map: &map };
    let army = |case: &Value| &game[game.find_player(&Name::new(text(case, "army"))).unwrap()];
    let mut counts = BTreeMap::new();
    let turns = set.turn.iter().map(|case| ("turn", case, judge_turn(world, army(case), case, set.adds_header)));
    let battles = set.battle.iter().map(|case| ("battle", case, judge_battle(world, &game, case)));
    let lists = set.list.iter().map(|case| ("list", case, judge_list(&rules, case)));
    for (kind, case, (outcome, detail)) in turns.chain(battles).chain(lists) {
        if outcome != Outcome::Understood {
            println!("{outcome:?} {name}: {}\n{detail}", text(case, "text").trim());
        }
        *counts.entry((kind, outcome)).or_default() += 1;
    }
    println!("{name}: {counts:?}");
    counts
}

fn total(counts: &BTreeMap<(&str, Outcome), usize>, wanted: Outcome) -> usize {
    counts.iter().filter(|((_, outcome), _)| *outcome == wanted).map(|(_, count)| count).sum()
}

#[test]
fn nothing_is_misunderstood_in_the_sets_that_the_reader_was_mended_on() {
    (1..=MENDED_SETS).into_par_iter().for_each(|number| {
        let counts = tally(&format!("set{number}"));
        let of = |wanted| total(&counts, wanted);
        assert_eq!(of(Outcome::Misunderstood), 0, "set {number}");
        // Fewer of the later sets' refusals have been mended.
        let least = if number <= 18 { 115 } else { 110 };
        assert!(of(Outcome::Understood) >= least, "set {number}: {counts:?}");
    });
}

#[test]
fn no_more_is_misunderstood_in_the_hard_sets_than_was() {
    let misunderstood = |number| total(&tally(&format!("hard{number}")), Outcome::Misunderstood);
    let found: usize = (1..=HARD_SETS).into_par_iter().map(misunderstood).sum();
    assert!(found <= STILL_MISUNDERSTOOD, "{found}");
}

/// `TRIAL=set5 cargo test measure_a_trial -- --ignored --nocapture`
#[test]
#[ignore = "prints figures"]
fn measure_a_trial() {
    for name in std::env::var("TRIAL").unwrap().split(' ') {
        assert!(!tally(name).is_empty());
    }
}
