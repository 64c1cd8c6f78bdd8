//! Finds what the GM has named, or refuses.

use super::outcome::{Failure, Refusal, mistyped};
use crate::campaign::people::applications::{self, Application};
use crate::campaign::snapshot::Snapshot;
use crate::files::campaign::Contact;
use crate::files::values;
use crate::rules::battle::Battle;
use crate::rules::map::Place;
use crate::rules::state::{Game, PlayerId};
use crate::store::records::Draft;

pub fn player(game: &Game, typed: &str) -> Result<PlayerId, Refusal> {
    values::player(game, typed).map_err(mistyped)
}

pub fn place(snapshot: &Snapshot, typed: &str) -> Result<Place, Refusal> {
    values::place(&snapshot.campaign.map, typed).map_err(mistyped)
}

pub fn battle<'a>(snapshot: &'a Snapshot, typed: &str) -> Result<&'a Battle, Refusal> {
    crate::orders::battle::find(snapshot.world(), &snapshot.game, typed).ok_or_else(|| {
        let open = snapshot.game.battles.iter().map(|battle| battle.number.clone()).collect();
        Refusal::NoSuchBattle { typed: typed.to_owned(), open }
    })
}

pub fn application(snapshot: &Snapshot, number: i64) -> Result<Application, Failure> {
    let found = applications::waiting(snapshot)?.into_iter().find(|one| one.receipt.number == number);
    Ok(found.ok_or(Refusal::NoSuchApplication { number })?)
}

/// A player who joins with the waiting draft has one too.
pub fn contact(snapshot: &Snapshot, typed: &str) -> Result<Contact, Failure> {
    let game = snapshot.latest_game()?;
    Ok(snapshot.store.contact(&game[player(&game, typed)?].army_id())?)
}

pub fn draft(snapshot: &Snapshot) -> Result<Draft, Failure> {
    Ok(snapshot.waiting_draft()?.ok_or(Refusal::NoDraft)?)
}
