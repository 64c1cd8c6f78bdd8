//! The form of a battle's result, with a row for each unit. Players and the GM fill in the same one.

use serde_json::{Value, json};

use super::fields::Fields;
use crate::orders::battle::Statement;
use crate::rules::battle::report::{Claim, Harm, Report};
use crate::rules::battle::{Battle, Role};
use crate::rules::name::Name;
use crate::rules::state::Game;
use crate::rules::unit::Unit;

/// Each unit on the sheet, with what its fields' names end in.
fn rows<'a>(game: &'a Game, battle: &'a Battle) -> impl Iterator<Item = (Role, &'a Unit, String)> {
    let side = move |role| {
        battle.side(role).units(game).map(move |unit| (role, unit, format!("{}-{}", role as usize, unit.id)))
    };
    Role::BOTH.into_iter().flat_map(side)
}

fn harm_in(fields: &Fields, key: &str) -> Harm {
    let fate = fields.text(&format!("fate-{key}"));
    let destroyed = fate == "destroyed";
    Harm {
        // A count that is no number is more than any unit has, and is refused as that.
        lost: fields
            .optional(&format!("lost-{key}"))
            .filter(|_| !destroyed)
            .map_or(0, |typed| typed.parse().unwrap_or(u16::MAX.into())),
        fled: fate == "fled",
        damaged: fate == "damaged",
        destroyed,
        by: fields.optional(&format!("by-{key}")).filter(|_| destroyed).map(|name| Name::new(&name)),
        absent: fate == "absent",
    }
}

fn result_key(report: &Report) -> &'static str {
    match report.winner {
        Some(Role::Attacker) => "attacker",
        Some(Role::Defender) => "defender",
        None => "draw",
    }
}

/// It starts from the first of the `versions` that there is, or from what was `typed` into it and refused.
pub fn view(game: &Game, battle: &Battle, versions: [Option<&Report>; 2], typed: Option<&Fields>) -> Value {
    let start_from = versions[0].or(versions[1]);
    let row = |(role, unit, key): (Role, &Unit, String)| {
        let harm = |report: &Report| report.of(role, &unit.name).cloned().unwrap_or_default();
        json!({
            "role": role,
            "name": unit.name,
            "models": unit.models(),
            "is_vehicle": unit.is_vehicle(),
            "versions": versions.map(|report| report.map(harm)),
            "is_harmed": versions.iter().flatten().any(|report| report.of(role, &unit.name).is_some()),
            "harm": typed.map(|fields| harm_in(fields, &key)).or(start_from.map(harm)).unwrap_or_default(),
            "key": key,
        })
    };
    json!({
        "names": { "attacker": game[battle.attacker.player].name, "defender": game[battle.defender.player].name },
        "results": versions.map(|report| report.map(result_key)),
        "result": typed.map(|fields| fields.text("winner")).or(start_from.map(result_key)),
        "rows": rows(game, battle).map(row).collect::<Vec<_>>(),
    })
}

pub fn claims(game: &Game, battle: &Battle, fields: &Fields) -> Vec<Statement> {
    let result = match fields.text("winner") {
        "attacker" => Some(Some(Role::Attacker)),
        "defender" => Some(Some(Role::Defender)),
        "draw" => Some(None),
        _ => None,
    };
    let claim = |(role, unit, key): (Role, &Unit, String)| Claim::Unit {
        role,
        unit: unit.name.clone(),
        harm: harm_in(fields, &key),
        killer_role: None,
    };
    result.map(Claim::Result).into_iter().chain(rows(game, battle).map(claim)).map(Statement::Claim).collect()
}
