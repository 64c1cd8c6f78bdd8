//! A player's battles: the sheet, each side's report, and the form that writes or answers one.

use serde_json::{Value, json};

use crate::campaign::Snapshot;
use crate::campaign::inputs::log::Log;
use crate::campaign::intake::order_box::{self, Rejection};
use crate::i18n::Language;
use crate::orders::battle::Statement;
use crate::orders::blocks::Reading;
use crate::orders::plain;
use crate::report::player::BattleSheet;
use crate::rules::battle::report::{Claim, Harm, Report};
use crate::rules::battle::{Battle, Role};
use crate::rules::name::Name;
use crate::rules::state::{Game, PlayerId};
use crate::rules::unit::Unit;
use crate::web::fields::Fields;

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

/// `fields` are those of a form that was refused, which is shown as it was filled in.
pub fn views(snapshot: &Snapshot, log: &Log, id: PlayerId, fields: &Fields) -> Vec<Value> {
    let (world, game) = (snapshot.world(), &snapshot.game);
    let view = |battle: &Battle| {
        let own = battle.role_of(id)?;
        let dossier = log.dossier(world, game, battle);
        let versions = [own, own.other()].map(|role| dossier.report_of(role));
        let start_from = versions[0].or(versions[1]);
        let is_refused = fields.text("battle") == battle.number && fields.text("act") == "report";
        let row = |(role, unit, key): (Role, &Unit, String)| {
            let harm = |report: &Report| report.of(role, &unit.name).cloned().unwrap_or_default();
            json!({
                "role": role,
                "name": unit.name,
                "models": unit.models(),
                "is_vehicle": unit.is_vehicle(),
                "versions": versions.map(|report| report.map(harm)),
                "is_harmed": versions.iter().flatten().any(|report| report.of(role, &unit.name).is_some()),
                "form": if is_refused { harm_in(fields, &key) } else { start_from.map(harm).unwrap_or_default() },
                "key": key,
            })
        };
        Some(json!({
            "sheet": BattleSheet::of(world, game, battle),
            "role": own,
            "dossier": dossier.view(game, battle),
            "confirm": dossier.to_confirm(battle, own),
            "results": versions.map(|report| report.map(result_key)),
            "result": if is_refused { Some(fields.text("winner")) } else { start_from.map(result_key) },
            "is_refused": is_refused,
            "log": is_refused.then(|| fields.text("log")),
            "rows": rows(game, battle).map(row).collect::<Vec<_>>(),
        }))
    };
    game.battles.iter().filter_map(view).collect()
}

/// The form becomes the block that the player could have typed.
pub fn read_form(
    snapshot: &Snapshot,
    log: &Log,
    id: PlayerId,
    language: Language,
    fields: &Fields,
) -> Result<Reading, Rejection> {
    let game = &snapshot.game;
    let battle =
        game.battles.iter().find(|battle| battle.number == fields.text("battle")).ok_or(Rejection::NoSuchBattle)?;
    let statements = match fields.text("act") {
        "confirm" => vec![Statement::Confirm(fields.text("code").to_owned())],
        "dispute" => vec![Statement::Dispute(fields.text("why").split_whitespace().collect::<Vec<_>>().join(" "))],
        _ => {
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
            let claims = result.map(Claim::Result).into_iter().chain(rows(game, battle).map(claim));
            claims.map(Statement::Claim).chain(fields.optional("log").map(Statement::Log)).collect()
        }
    };
    let line = |statement| language.pick(plain::write_statement(snapshot.world(), game, battle, statement));
    let reading = order_box::report(battle, statements.iter().map(line).collect());
    order_box::check_report(snapshot, log, id, &reading.blocks[0]).map(|()| reading)
}
