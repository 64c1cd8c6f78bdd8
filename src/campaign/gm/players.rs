//! Who plays an army, how they are reached, and their quests.

use super::command::ContactChange;
use super::outcome::Outcome::{Changed, NothingToChange};
use super::outcome::{Answer, Failure, Handled, Refusal, mistyped};
use super::{decrees, lookup};
use crate::campaign::cycle::editions;
use crate::campaign::people::{access, contacts};
use crate::campaign::secrets::Holder;
use crate::campaign::snapshot::{Snapshot, Transaction};
use crate::files::campaign::Contact;
use crate::files::values;
use crate::i18n::Language;
use crate::rules::decree::Decree;
use crate::rules::quest::Medal;
use crate::store::records::{Action, Entry, Kind, Label, Reason};

fn laid_over(snapshot: &Snapshot, change: &ContactChange, old: Contact) -> Result<Contact, Failure> {
    let email = match change.email.as_deref() {
        Some("none" | "нет") => None,
        typed => typed.map(values::email).transpose().map_err(mistyped)?.or(old.email),
    };
    let account = change.account.as_deref().map(values::account).transpose().map_err(mistyped)?.or(old.account);
    let language = change.language.as_deref().map(|typed| Language::find(typed, &snapshot.campaign.texts.languages()));
    let language = language.transpose().map_err(mistyped)?.or(old.language);
    let shares_it = |other: &Contact| other.player != old.player && account.is_some() && other.account == account;
    match snapshot.store.contacts()?.into_iter().find(shares_it) {
        Some(other) => Err(Refusal::AccountTaken { player: other.player }.into()),
        None => Ok(Contact { player: old.player, email, account, language, writes_in: None }),
    }
}

fn save(tx: &Transaction, contact: &Contact, reason: &Reason) -> anyhow::Result<()> {
    tx.note(&Entry::ContactChanged { player: contact.player.clone() }, reason)?;
    contacts::save(tx, contact)
}

fn with_language(snapshot: &Snapshot, contact: Contact) -> Contact {
    Contact { language: contact.language.or(Some(snapshot.campaign.settings.language)), ..contact }
}

pub fn change_contact(tx: &Transaction, change: &ContactChange, reason: &Reason) -> Handled {
    let old = lookup::contact(tx, &change.player)?;
    let new = laid_over(tx, change, old.clone())?;
    if (Contact { writes_in: old.writes_in, ..new.clone() }) == old {
        return Ok(NothingToChange(Answer::AlreadySo));
    }
    save(tx, &new, reason)?;
    Ok(Changed(Answer::Contact(with_language(tx, new))))
}

/// The old player's orders, key and link stop counting, and the new one is sent the army.
pub fn replace(tx: &Transaction, change: &ContactChange, reason: &Reason) -> Handled {
    Refusal::Over.unless(!tx.is_over())?;
    let id = lookup::player(&tx.game, &change.player)?;
    let new = laid_over(tx, change, Contact { email: None, account: None, ..lookup::contact(tx, &change.player)? })?;
    Refusal::NobodyNamed.unless(new.account.is_some() || new.email.is_some())?;
    let player = new.player.clone();
    save(tx, &new, reason)?;
    access::renew(tx, &Holder::Player(player.clone()))?;
    let from = (tx.stage.turn, tx.stage.phase);
    let action = Action::Replace { player: player.clone(), submission: tx.store.cut()?.submission, from };
    let action = tx.record(&action, &Entry::Replaced { player }, reason)?;
    editions::publish_new(tx, &editions::portraits(tx, &[id])?, None, &Label::new(Kind::Welcome, action))?;
    Ok(Changed(Answer::Replaced(with_language(tx, new))))
}

pub fn award(tx: &mut Transaction, player: &str, medal: Medal, bonus: Option<u32>, reason: &Reason) -> Handled {
    let game = tx.latest_game()?;
    let id = lookup::player(&game, player)?;
    let entry = Entry::Awarded { player: game[id].name.clone(), medal };
    decrees::issue(tx, Decree::Award { player: id, medal, bonus: bonus.map(Into::into) }, &entry, reason)?;
    Ok(Changed(Answer::Decreed { entry }))
}

pub fn retire(tx: &mut Transaction, player: &str, reason: &Reason) -> Handled {
    let id = lookup::player(&tx.game, player)?;
    let is_leaving = tx.inputs()?.after.contains(&Decree::Retire { player: id });
    if is_leaving || (tx.game[id].out && tx.game[id].groups.is_empty()) {
        return Ok(NothingToChange(Answer::AlreadySo));
    }
    let entry = Entry::Retired { player: tx.game[id].name.clone() };
    decrees::issue(tx, Decree::Retire { player: id }, &entry, reason)?;
    Ok(Changed(Answer::Decreed { entry }))
}

pub fn resend(tx: &Transaction, player: &str, reason: &Reason) -> Handled {
    let player = tx.game[lookup::player(&tx.game, player)?].name.clone();
    let last = tx.store.find_edition(Some(&player), None)?;
    let (_, id) = last.ok_or_else(|| Refusal::NothingToResend { player: player.clone() })?;
    let action = tx.note(&Entry::Resent { player }, reason)?;
    editions::send(tx, id, &tx.store.edition(id)?, &Label::notice("resent").and(action))?;
    Ok(Changed(Answer::Resent))
}

pub fn revoke(tx: &Transaction, player: Option<&str>, reason: &Reason) -> Handled {
    let player = player.map(|typed| lookup::player(&tx.game, typed)).transpose()?.map(|id| tx.game[id].name.clone());
    access::revoke(tx, player.clone().map_or(Holder::Gm, Holder::Player), reason)?;
    Ok(Changed(Answer::Revoked { player }))
}
