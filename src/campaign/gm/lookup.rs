//! Finds what the GM has named, or refuses.

use std::collections::BTreeMap;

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

/// By its id or its nick. Where ids are numbers, any other word would leave its player out of reach.
pub fn account(snapshot: &Snapshot, typed: &str) -> Result<String, Failure> {
    let typed = typed.trim();
    let is_a_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let known = snapshot.store.known_accounts()?;
    if !is_a_number(typed) && !known.contains_key(typed) {
        if let Some(account) = only_one_called(&known, typed) {
            return Ok(account);
        }
        let are_numbers = !known.is_empty() && known.keys().all(|account| is_a_number(account));
        Refusal::NoSuchAccount { typed: typed.to_owned() }.unless(!are_numbers)?;
    }
    Ok(values::account(typed).map_err(mistyped)?)
}

pub fn account_called(snapshot: &Snapshot, nick: &str) -> anyhow::Result<Option<String>> {
    Ok(only_one_called(&snapshot.store.known_accounts()?, nick))
}

/// Letter for letter: a lookalike must not be given an army's secrets.
fn only_one_called(known: &BTreeMap<String, String>, nick: &str) -> Option<String> {
    let mut accounts = known.iter().filter(|(_, name)| *name == nick).map(|(account, _)| account);
    accounts.next().filter(|_| accounts.next().is_none()).cloned()
}
