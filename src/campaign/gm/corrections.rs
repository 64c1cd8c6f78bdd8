//! Corrections to the game: a treasury, an owner, a unit and the like.

use super::command::Correction;
use super::outcome::Outcome::{Changed, NothingToChange};
use super::outcome::{Answer, Handled, Refusal, mistyped};
use super::{decrees, lookup};
use crate::campaign::snapshot::{Snapshot, Transaction};
use crate::files::{quest, values};
use crate::i18n::Phrase;
use crate::orders::description::{read_amendment, write_unit};
use crate::orders::plain;
use crate::rules::decree::{Decree, TreasuryChange};
use crate::rules::event::Chronicle;
use crate::rules::name::{Name, is_dash};
use crate::rules::state::Game;
use crate::store::records::{Entry, Reason};

pub fn correct(tx: &mut Transaction, correction: &Correction, reason: &Reason) -> Handled {
    let game = tx.latest_game()?;
    let (decree, entry) = read(tx, &game, correction)?;
    let mut corrected = game.clone();
    if decree.apply(tx.world(), &mut corrected, &mut Chronicle::default()).is_ok() && corrected == game {
        return Ok(NothingToChange(Answer::AlreadySo));
    }
    decrees::issue(tx, decree, &entry, reason)?;
    Ok(Changed(Answer::Corrected { entry }))
}

fn treasury_change(typed: &str) -> Result<TreasuryChange, Refusal> {
    let text = typed.replace(is_dash, "-").replace(char::is_whitespace, "");
    let sum: i32 = text.parse().map_err(|_| Refusal::NotASum { typed: typed.to_owned() })?;
    Ok(if text.starts_with(['+', '-']) {
        TreasuryChange::By(sum.into())
    } else {
        TreasuryChange::To(sum.unsigned_abs().into())
    })
}

fn read(snapshot: &Snapshot, game: &Game, correction: &Correction) -> Result<(Decree, Entry), Refusal> {
    let find_player = |typed: &str| lookup::player(game, typed).map(|id| (id, game[id].name.clone()));
    let find_place = |typed: &str| lookup::place(snapshot, typed).map(|at| (at, snapshot.campaign.map.name(at)));
    Ok(match correction {
        Correction::Treasury { player, points } => {
            let (id, player) = find_player(player)?;
            let decree = Decree::Treasury { player: id, change: treasury_change(points)? };
            (decree, Entry::Treasury { player, points: points.trim().to_owned() })
        }
        Correction::Owner { territory, player } => {
            let (at, place) = find_place(territory)?;
            let (owner, player) = player.as_deref().map(find_player).transpose()?.unzip();
            (Decree::Owner { place: at, owner }, Entry::Owner { place, player })
        }
        Correction::Building { territory, building, remove } => {
            let (at, place) = find_place(territory)?;
            let id = values::building(&snapshot.rules, building).map_err(mistyped)?;
            let entry = Entry::Building { place, building: snapshot.rules.buildings.name_of(&id), stands: !remove };
            (Decree::Building { place: at, building: id, stands: !remove }, entry)
        }
        Correction::Unit { player, group, description, new_group } => {
            let (id, player) = find_player(player)?;
            let group = values::name(group).map_err(mistyped)?;
            let units: Vec<_> = game[id].units().collect();
            let unit = read_amendment(description, units.into_iter(), &snapshot.rules);
            let unit = unit.map_err(|mistake| mistyped(Phrase::of("mistake", &mistake)))?;
            let kind = new_group.as_deref().map(values::group_kind).transpose().map_err(mistyped)?;
            let plain = Some(plain::write_unit(snapshot.world(), &unit).into());
            let entry = Entry::Unit { player, group: group.clone(), description: write_unit(&unit), plain };
            (Decree::Unit { player: id, group, kind, unit: unit.into() }, entry)
        }
        Correction::RemoveUnit { player, unit } => {
            let (id, player) = find_player(player)?;
            (
                Decree::RemoveUnit { player: id, unit: Name::new(unit) },
                Entry::UnitRemoved { player, unit: Name::new(unit) },
            )
        }
        Correction::MoveGroup { player, group, territory } => {
            let (id, player) = find_player(player)?;
            let (at, place) = find_place(territory)?;
            let group = Name::new(group);
            (
                Decree::Group { player: id, group: group.clone(), place: Some(at) },
                Entry::GroupMoved { player, group, place },
            )
        }
        Correction::RemoveGroup { player, group } => {
            let (id, player) = find_player(player)?;
            let group = Name::new(group);
            (Decree::Group { player: id, group: group.clone(), place: None }, Entry::GroupRemoved { player, group })
        }
        Correction::Citadel { player, territory } => {
            let (id, player) = find_player(player)?;
            let (at, place) = find_place(territory)?;
            (Decree::Citadel { player: id, place: at }, Entry::Citadel { player, place })
        }
        Correction::Quest { player, quest } => {
            let (id, player) = find_player(player)?;
            let quest = quest::parse(quest, snapshot.world()).map_err(mistyped)?;
            (Decree::Quest { player: id, quest }, Entry::Quest { player })
        }
    })
}
