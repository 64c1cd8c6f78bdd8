//! Those who take part beside the players and the GM: an army's other players, a second GM, the garrisons' keeper.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::{Value, json};

use crate::campaign::outbox::trouble;
use crate::campaign::snapshot::{Snapshot, Transaction};
use crate::report::trouble::Topic;
use crate::rules::name::Name;
use crate::rules::state::{ArmyId, Game};
use crate::store::Reader;
use crate::store::records::{Entry, Member, Reason, Recipient, Seat};

/// Their key and link stop working. What they have sent still stands.
pub fn remove(tx: &Transaction, member: &Member, reason: &Reason) -> Result<()> {
    let nick = member.nick.clone();
    tx.store.remove_member(&nick)?;
    tx.store.drop_letters_to(&Recipient::Member(nick.clone()))?;
    trouble::clear_for(tx.outbox(), Topic::Address, Some(&ArmyId(nick.clone())))?;
    tx.note(&Entry::MemberRemoved { nick }, reason).map(drop)
}

pub fn remove_expired(tx: &Transaction) -> Result<()> {
    let mut members = tx.store.members()?;
    members.retain(|member| member.until.is_some_and(|until| until <= tx.now));
    members.iter().try_for_each(|member| remove(tx, member, &Reason::TermOver))
}

/// What the army's first player is called in the thread, if that is known.
pub fn nick_of(store: &Reader, army: &ArmyId) -> Result<Option<String>> {
    let contact = store.contact(army)?;
    let posted = contact.account.map(|account| store.name_of_poster(&account)).transpose()?;
    Ok(contact.nick.or(posted.flatten()))
}

/// Under each army's name in `game`.
pub fn nicks(snapshot: &Snapshot, game: &Game) -> Result<BTreeMap<Name, Vec<String>>> {
    let members = snapshot.store.members()?;
    let in_seat = |seat: Seat| members.iter().filter(move |one| one.seat == seat).map(|one| one.nick.to_string());
    let mut nicks = BTreeMap::new();
    for army in &game.players {
        let first = nick_of(snapshot.store, &army.army_id())?;
        nicks.insert(army.name.clone(), first.into_iter().chain(in_seat(Seat::Army(army.army_id()))).collect());
    }
    nicks.extend(game.garrisons.iter().map(|garrison| (garrison.name.clone(), in_seat(Seat::Garrisons).collect())));
    Ok(nicks)
}

/// For the GM.
pub fn as_shown(snapshot: &Snapshot) -> Result<Vec<Value>> {
    let show = |Member { nick, seat, account, email, until, .. }| {
        let army = seat.army().map(|army| snapshot.game.name_of(army));
        json!({ "nick": nick, "army": army, "is_gm": seat == Seat::Gm, "account_id": account, "email": email, "until": until })
    };
    Ok(snapshot.store.members()?.into_iter().map(show).collect())
}
