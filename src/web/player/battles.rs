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
use crate::rules::battle::Battle;
use crate::rules::state::PlayerId;
use crate::web::battle_form;
use crate::web::fields::Fields;

/// `fields` are those of a form that was refused, which is shown as it was filled in.
pub fn views(snapshot: &Snapshot, log: &Log, id: PlayerId, fields: &Fields) -> Vec<Value> {
    let (world, game) = (snapshot.world(), &snapshot.game);
    let view = |battle: &Battle| {
        let own = battle.role_of(id)?;
        let dossier = log.dossier(world, game, battle);
        let versions = [own, own.other()].map(|role| dossier.report_of(role));
        let is_refused = fields.text("battle") == battle.number && fields.text("act") == "report";
        Some(json!({
            "sheet": BattleSheet::of(world, game, battle),
            "role": own,
            "dossier": dossier.view(game, battle),
            "confirm": dossier.to_confirm(battle, own),
            "is_refused": is_refused,
            "log": is_refused.then(|| fields.text("log")),
            "form": battle_form::view(game, battle, versions, is_refused.then_some(fields)),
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
        _ => battle_form::claims(game, battle, fields)
            .into_iter()
            .chain(fields.optional("log").map(Statement::Log))
            .collect(),
    };
    let line = |statement| language.pick(plain::write_statement(snapshot.world(), game, battle, statement));
    let reading = order_box::report(battle, statements.iter().map(line).collect());
    order_box::check_report(snapshot, log, id, &reading.blocks[0]).map(|()| reading)
}
