//! Accepting or declining an application.

use super::command::Terms;
use super::outcome::Outcome::Changed;
use super::outcome::{Answer, Failure, Handled, Refusal, mistyped};
use super::{decrees, lookup};
use crate::campaign::cycle::opening;
use crate::campaign::people::applications::Application;
use crate::campaign::people::replies;
use crate::campaign::people::{access, addresses, contacts};
use crate::campaign::secrets::Holder;
use crate::campaign::snapshot::{Snapshot, Transaction};
use crate::files::campaign::Contact;
use crate::files::{quest, values};
use crate::report::notice::Notice;
use crate::rules::decree::Decree;
use crate::rules::name::Name;
use crate::rules::state::{ArmyId, Player};
use crate::store::records::{Action, Channel, Entry, Kind, Label, Reason, Recipient, Sender, Story};

/// The army lands at once while orders are open, and otherwise with the next results.
pub fn accept(tx: &mut Transaction, number: i64, terms: &Terms, reason: &Reason) -> Handled {
    let application = lookup::application(tx, number)?;
    drop_stale_answers(tx, &application)?;
    let place = lookup::place(tx, &terms.citadel)?;
    let name = terms.name.as_deref().map(values::name).transpose().map_err(mistyped)?;
    let quest = quest::parse(&terms.quest, tx.world()).map_err(mistyped)?;
    Refusal::UnsoundRoster { number }.unless(application.receipt.sound)?;
    let email = address_for_reports(tx, &application, terms.email.as_deref())?;

    let told = [application.receipt.history.join(" "), application.receipt.about.join(" ")].join("\n");
    let name = name.unwrap_or(application.receipt.name);
    let citadel = tx.campaign.map.name(place);
    let game = tx.latest_game()?;
    if let Some(owner) = game[place].owner.filter(|&owner| !terms.confirmed && game[owner].citadel != place) {
        return Err(Refusal::AnothersLand { place: citadel, player: game[owner].name.clone() }.into());
    }
    let id = unused_id(tx, &name)?;
    let own_id = Some(id.clone()).filter(|id| id.0 != name);
    let army = Box::new(Player { name: name.clone(), id: own_id, quest, ..application.army });
    let entry = Entry::Joined { name: name.clone(), citadel: citadel.clone() };
    decrees::issue(tx, Decree::Join { army, citadel: place }, &entry, reason)?;
    let action = tx.record(
        &Action::Application { submission: number, accepted: true },
        &Entry::ApplicationAccepted { number },
        reason,
    )?;
    let writes_in = Some(application.language);
    let nick = Some(application.nick).filter(|_| application.account.is_some() && application.channel != Channel::Gm);
    let account = application.account;
    contacts::save(tx, &Contact { player: id.clone(), account, email, language: None, writes_in, nick })?;
    tx.store.save_story(&id, &Story { text: told.trim().to_owned(), is_public: false })?;
    // A restore can hide that the id has been used, and then an old link would open this army's page.
    access::renew(tx, &Holder::Player(id.clone()))?;

    let notice = Notice::Accepted { name: name.clone(), citadel };
    tx.outbox().notify(&Label::notice("accepted").and(number).and(action), Recipient::Player(id), &notice)?;
    if let Some(id) = tx.game.find_player(&name).filter(|_| !tx.progress.signing_up) {
        tx.outbox().announce(&Label::notice("joined").and(number), &notice)?;
        opening::welcome(tx, id, &Label::new(Kind::Welcome, "on joining").and(number))?;
    }
    Ok(Changed(Answer::Joined { in_turn: tx.game.find_player(&name).is_none().then(|| tx.stage.turn + 1), name }))
}

/// A venue may send slowly, and "wait for the GM" must not come after the GM's decision.
fn drop_stale_answers(tx: &Transaction, application: &Application) -> anyhow::Result<()> {
    let sender = Sender { account: application.account.clone(), ..Sender::default() };
    let waiting = tx.store.waiting_answers(&sender)?.into_iter().map(|(letter, _)| letter);
    let mut stale = waiting.filter(|letter| sender.account.is_some() && letter.label.kind == Kind::Answer);
    stale.try_for_each(|letter| tx.store.finish(&letter))
}

/// The name itself, unless some army has had it, even one that has since been renamed or rolled back.
fn unused_id(snapshot: &Snapshot, name: &Name) -> anyhow::Result<ArmyId> {
    let mut used: Vec<ArmyId> = snapshot.game.players.iter().map(Player::army_id).collect();
    for logged in snapshot.store.all_actions()? {
        if let Action::Decree { decree: Decree::Join { army, .. }, .. } = logged.action {
            used.push(army.army_id());
        }
    }
    let mut id = ArmyId(name.clone());
    for number in 2.. {
        if !used.contains(&id) {
            break;
        }
        id = ArmyId(Name::new(&format!("{name} {number}")));
    }
    Ok(id)
}

/// None if the reports can go to the applicant's account, or will have an address once its code comes back.
fn address_for_reports(
    snapshot: &Snapshot,
    application: &Application,
    typed: Option<&str>,
) -> Result<Option<String>, Failure> {
    let typed = typed.map(values::email).transpose().map_err(mistyped)?;
    let written = application.receipt.email.clone();
    let entered_by_gm = written.clone().filter(|_| application.channel == Channel::Gm);
    let confirmed =
        application.account.as_deref().map(|account| addresses::confirmed_for(snapshot, account)).transpose()?;
    let email = typed.or(entered_by_gm).or(confirmed.flatten());
    let can_wait =
        application.account.is_some() && (written.is_some() || snapshot.store.channel(Channel::Account)?.in_use);
    Refusal::NoAddress.unless(email.is_some() || can_wait)?;
    Ok(email)
}

pub fn decline(tx: &Transaction, number: i64, reason: &Reason) -> Handled {
    let application = lookup::application(tx, number)?;
    drop_stale_answers(tx, &application)?;
    tx.record(
        &Action::Application { submission: number, accepted: false },
        &Entry::ApplicationDeclined { number },
        reason,
    )?;
    let notice = Notice::Declined { nick: application.nick.clone(), reason: reason.given() };
    let document = tx.campaign.texts.say(application.language, "notice", &notice);
    replies::reply(tx, &application, &Label::notice("declined").and(number), document.map_err(anyhow::Error::from)?)?;
    Ok(Changed(Answer::Declined))
}
