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
use crate::store::records::{Action, Entry, Kind, Label, Reason, Story};

fn laid_over(snapshot: &Snapshot, change: &ContactChange, old: Contact) -> Result<Contact, Failure> {
    let email = match change.email.as_deref() {
        Some("none" | "нет") => None,
        typed => typed.map(values::email).transpose().map_err(mistyped)?.or(old.email),
    };
    let account = match (&change.account, old.account, &change.nick) {
        (Some(typed), _, _) => Some(lookup::account(snapshot, typed)?),
        (None, None, Some(nick)) => lookup::account_called(snapshot, nick.trim())?,
        (None, account, _) => account,
    };
    let language = change.language.as_deref().map(|typed| Language::find(typed, &snapshot.campaign.texts.languages()));
    let language = language.transpose().map_err(mistyped)?.or(old.language);
    let nick = change.nick.as_deref().map(values::name).transpose().map_err(mistyped)?;
    let nick = nick.map(|nick| nick.to_string()).or(old.nick);
    let shares_it = |other: &Contact| other.player != old.player && account.is_some() && other.account == account;
    match snapshot.store.contacts()?.into_iter().find(shares_it) {
        Some(other) => Err(Refusal::AccountTaken { player: snapshot.game.name_of(&other.player) }.into()),
        None => Ok(Contact { player: old.player, email, account, language, nick, writes_in: None }),
    }
}

fn save(tx: &Transaction, contact: &Contact, reason: &Reason) -> anyhow::Result<()> {
    tx.note(&Entry::ContactChanged { player: tx.game.name_of(&contact.player) }, reason)?;
    contacts::save(tx, contact)
}

pub fn change_contact(tx: &Transaction, change: &ContactChange, reason: &Reason) -> Handled {
    let old = lookup::contact(tx, &change.player)?;
    let new = laid_over(tx, change, old.clone())?;
    if (Contact { writes_in: old.writes_in, ..new.clone() }) == old {
        return Ok(NothingToChange(Answer::AlreadySo));
    }
    save(tx, &new, reason)?;
    Ok(Changed(Answer::Contact(contacts::as_shown(tx, new))))
}

/// The old player's orders, key and link stop counting, and the new one is sent the army.
pub fn replace(tx: &Transaction, change: &ContactChange, reason: &Reason) -> Handled {
    Refusal::Over.unless(!tx.is_over())?;
    let id = lookup::player(&tx.game, &change.player)?;
    let new = laid_over(
        tx,
        change,
        Contact { email: None, account: None, nick: None, ..lookup::contact(tx, &change.player)? },
    )?;
    Refusal::NobodyNamed.unless(new.account.is_some() || new.email.is_some())?;
    let player = new.player.clone();
    save(tx, &new, reason)?;
    access::renew(tx, &Holder::Player(player.clone()))?;
    let from = (tx.stage.turn, tx.stage.phase);
    let action = Action::Replace { player, submission: tx.store.cut()?.submission, from };
    let action = tx.record(&action, &Entry::Replaced { player: tx.game[id].name.clone() }, reason)?;
    editions::publish_new(tx, &editions::portraits(tx, &[id])?, None, &Label::new(Kind::Welcome, action))?;
    Ok(Changed(Answer::Replaced(contacts::as_shown(tx, new))))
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

/// Orders and reports that have been sent may use the old name, so the new one comes with the next results.
pub fn rename(tx: &mut Transaction, player: &str, name: &str, reason: &Reason) -> Handled {
    let game = tx.latest_game()?;
    let id = lookup::player(&game, player)?;
    let name = values::name(name).map_err(mistyped)?;
    if name.as_str() == game[id].name.as_str() {
        return Ok(NothingToChange(Answer::AlreadySo));
    }
    let entry = Entry::Renamed { player: game[id].name.clone(), name: name.clone() };
    decrees::issue(tx, Decree::Rename { player: id, name }, &entry, reason)?;
    Ok(Changed(if tx.progress.signing_up { Answer::Corrected { entry } } else { Answer::Decreed { entry } }))
}

pub fn chronicle(tx: &Transaction, player: &str, is_public: bool, text: Option<&str>, reason: &Reason) -> Handled {
    let army = &tx.game[lookup::player(&tx.game, player)?];
    let old = tx.store.story_of(&army.army_id())?;
    let story = Story { text: text.map_or(old.text.as_str(), str::trim).to_owned(), is_public };
    Refusal::BadLength { limit: Story::MAX_CHARS }.unless(story.text.chars().count() <= Story::MAX_CHARS)?;
    if story == old {
        return Ok(NothingToChange(Answer::AlreadySo));
    }
    tx.store.save_story(&army.army_id(), &story)?;
    let entry = Entry::Chronicled { player: army.name.clone(), is_public };
    tx.note(&entry, reason)?;
    Ok(Changed(Answer::Corrected { entry }))
}

pub fn resend(tx: &Transaction, player: &str, reason: &Reason) -> Handled {
    let army = &tx.game[lookup::player(&tx.game, player)?];
    let player = army.name.clone();
    let last = tx.store.find_edition(Some(&army.army_id()), None)?;
    let (_, id) = last.ok_or_else(|| Refusal::NothingToResend { player: player.clone() })?;
    let action = tx.note(&Entry::Resent { player }, reason)?;
    editions::send(tx, id, &tx.store.edition(id)?, &Label::notice("resent").and(action))?;
    Ok(Changed(Answer::Resent))
}

pub fn revoke(tx: &Transaction, player: Option<&str>, reason: &Reason) -> Handled {
    let army = player.map(|typed| lookup::player(&tx.game, typed)).transpose()?.map(|id| &tx.game[id]);
    access::revoke(tx, army.map_or(Holder::Gm, |army| Holder::Player(army.army_id())), reason)?;
    Ok(Changed(Answer::Revoked { player: army.map(|army| army.name.clone()) }))
}
