//! Naming those who take part beside the players and the GM.

use super::command::{NewMember, Part};
use super::lookup;
use super::outcome::Outcome::Changed;
use super::outcome::{Answer, Failure, Handled, Refusal, mistyped};
use super::stages;
use crate::campaign::cycle::garrisons;
use crate::campaign::people::members;
use crate::campaign::snapshot::{Snapshot, Transaction};
use crate::files::values;
use crate::report::notice::Notice;
use crate::rules::name::Name;
use crate::store::records::{Channel, Content, Entry, Kind, Label, Member, Reason, Recipient, Seat};

const MAX_MEMBERS: usize = 100;

pub fn add(tx: &Transaction, new: &NewMember, reason: &Reason) -> Handled {
    Refusal::Over.unless(!tx.is_over())?;
    let member = read(tx, new)?;
    check_is_free(tx, &member)?;
    tx.store.save_member(&member)?;
    let (nick, until) = (member.nick.clone(), member.until);
    let (army, is_gm) = (member.seat.army().map(|army| tx.game.name_of(army)), member.seat == Seat::Gm);
    let entry = Entry::MemberAdded { nick: nick.clone(), army: army.clone(), is_gm, until };
    let action = tx.note(&entry, reason)?;
    let to = Recipient::Member(nick.clone());
    let notice = Notice::NewMember { nick, army, is_gm, until };
    tx.outbox().notify(&Label::new(Kind::Welcome, "member").and(action), to.clone(), &notice)?;
    let label = Label::notice("for a new member").and(action);
    match &member.seat {
        Seat::Army(army) => {
            tx.outbox().notify_alone(&label.and("named"), Recipient::Player(army.clone()), &notice)?;
            if let Some((_, id)) = tx.store.find_edition(Some(army), None)? {
                let report = tx.store.edition(id)?;
                let content = Content::Edition { id, title: report.document.title() };
                tx.outbox().send(&label, to, report.language, content)?;
            }
        }
        Seat::Garrisons => garrisons::send_sheets(tx, &label, &to)?,
        Seat::Gm => {}
    }
    Ok(Changed(Answer::MemberAdded { entry }))
}

fn read(snapshot: &Snapshot, new: &NewMember) -> Result<Member, Failure> {
    let nick = values::name(&new.nick).map_err(mistyped)?;
    let seat = match &new.part {
        Part::Army(typed) => Seat::Army(snapshot.game[lookup::player(&snapshot.game, typed)?].army_id()),
        Part::Gm => Seat::Gm,
        Part::Garrisons => Seat::Garrisons,
    };
    let account = match new.account.as_deref() {
        Some(typed) => Some(lookup::account(snapshot, typed)?),
        None => lookup::account_called(snapshot, nick.as_str())?,
    };
    let email = new.email.as_deref().map(values::email).transpose().map_err(mistyped)?;
    let gets_letters = email.is_some() && snapshot.campaign.settings.sends_letters();
    let has_messages = account.is_some() && snapshot.store.channel(Channel::Account)?.in_use;
    Refusal::CannotReach { nick: nick.clone(), has_account: account.is_some() }.unless(gets_letters || has_messages)?;
    let until = new.until.as_deref().map(|typed| stages::future_time(snapshot, typed)).transpose()?;
    Ok(Member { nick, seat, account, email, until, salt: rand::random() })
}

/// Nobody sees two armies' secrets but a GM.
fn check_is_free(snapshot: &Snapshot, new: &Member) -> Result<(), Failure> {
    let is_them = |account: &Option<String>, email: &Option<String>| {
        (account.is_some() && *account == new.account) || (email.is_some() && *email == new.email)
    };
    let members = snapshot.store.members()?;
    Refusal::TooManyMembers { limit: MAX_MEMBERS }.unless(members.len() < MAX_MEMBERS)?;
    if let Some(other) = members.iter().find(|one| one.nick == new.nick || is_them(&one.account, &one.email)) {
        return Err(Refusal::IsAMember { nick: other.nick.clone() }.into());
    }
    match snapshot.store.contacts()?.iter().find(|one| new.seat != Seat::Gm && is_them(&one.account, &one.email)) {
        Some(playing) => Err(Refusal::AccountTaken { player: snapshot.game.name_of(&playing.player) }.into()),
        None => Ok(()),
    }
}

pub fn remove(tx: &Transaction, typed: &str, reason: &Reason) -> Handled {
    let all: Vec<Name> = tx.store.members()?.into_iter().map(|member| member.nick).collect();
    let member = tx.store.member(&Name::new(typed))?.ok_or(Refusal::NoSuchMember { typed: typed.to_owned(), all })?;
    members::remove(tx, &member, reason)?;
    Ok(Changed(Answer::MemberRemoved { nick: member.nick }))
}
