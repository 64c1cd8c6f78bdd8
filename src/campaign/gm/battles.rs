//! Settling a battle.

use super::command::Settlement;
use super::lookup;
use super::outcome::Outcome::{Changed, NothingToChange};
use super::outcome::{Answer, Handled, Refusal, mistyped};
use crate::campaign::snapshot::{Snapshot, Transaction};
use crate::orders::blocks;
use crate::orders::body::Body;
use crate::report::battle::read_report;
use crate::rules::battle::{Battle, Role, Ruling};
use crate::rules::name::{Name, fold_lookalikes};
use crate::stage::Phase;
use crate::store::records::{Action, Entry, Reason};

fn side(snapshot: &Snapshot, battle: &Battle, typed: &str) -> Result<(Name, Role), Refusal> {
    let garrison = snapshot.game.find_garrison(&Name::new(typed));
    let id = garrison.map_or_else(|| lookup::player(&snapshot.game, typed), Ok)?;
    let player = snapshot.game[id].name.clone();
    match battle.role_of(id) {
        Some(role) => Ok((player, role)),
        None => Err(Refusal::NotInBattle { player, battle: battle.number.clone() }),
    }
}

pub fn settle(tx: &Transaction, typed: &str, how: &Settlement, reason: &Reason) -> Handled {
    let fought = lookup::battle(tx, typed)?;
    let battle = fought.number.clone();
    Refusal::CarriedOver { battle: battle.clone() }.unless(tx.stage.phase == Phase::Battles)?;
    let dossier = tx.log()?.dossier(tx.world(), &tx.game, fought);
    let (ruling, entry) = match how {
        Settlement::Result { report } => {
            let block = blocks::read(&Body::plain(report)).blocks.pop();
            let lines = block.map_or_else(|| report.lines().map(str::to_owned).collect(), |block| block.lines);
            (
                Ruling::Fought(read_report(tx.world(), &tx.game, fought, &lines).map_err(mistyped)?),
                Entry::ResultEntered { battle },
            )
        }
        Settlement::Uphold { player, code } => {
            let (player, role) = side(tx, fought, player)?;
            let is_as_seen = code
                .as_ref()
                .is_none_or(|code| dossier.code_of(fought, role) == Some(fold_lookalikes(code).to_uppercase()));
            Refusal::ReportChanged { player: player.clone() }.unless(is_as_seen)?;
            let report = dossier.report_of(role).cloned();
            let report = report.ok_or_else(|| Refusal::NoReport { player: player.clone() })?;
            (Ruling::Fought(report), Entry::Upheld { battle, player })
        }
        Settlement::Forfeit { winner } => {
            let (player, winner) = side(tx, fought, winner)?;
            (Ruling::Forfeit { winner }, Entry::Forfeited { battle, player })
        }
        Settlement::Void => (Ruling::Void, Entry::Voided { battle }),
        Settlement::Carry => (Ruling::Carried, Entry::Carried { battle }),
    };
    if dossier.ruled.as_ref() == Some(&ruling) {
        return Ok(NothingToChange(Answer::AlreadySo));
    }
    tx.record(&Action::Rule { battle: fought.number.clone(), ruling }, &entry, reason)?;
    Ok(Changed(Answer::Settled { entry }))
}

pub fn direct_retreat(tx: &Transaction, player: &str, group: &str, territory: &str, reason: &Reason) -> Handled {
    let id = lookup::player(&tx.game, player)?;
    let to = lookup::place(tx, territory)?;
    let group = Name::new(group);
    let fights = tx.stage.phase == Phase::Battles && tx.game.battles.iter().any(|battle| battle.involves(id, &group));
    Refusal::GroupNotFighting { player: tx.game[id].name.clone(), group: group.clone() }.unless(fights)?;
    let earlier = tx.inputs()?.retreats.into_iter().rfind(|(player, name, _)| (*player, name) == (id, &group));
    if earlier.is_some_and(|(.., place)| place == to) {
        return Ok(NothingToChange(Answer::AlreadySo));
    }
    let place = tx.campaign.map.name(to);
    let entry = Entry::Retreat { group: group.clone(), place: place.clone() };
    tx.record(&Action::Retreat { player: id, group: group.clone(), place: to }, &entry, reason)?;
    Ok(Changed(Answer::RetreatDirected { group, place }))
}
