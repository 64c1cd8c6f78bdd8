//! Finds where a waiting message is to go, and records what came of trying.

use anyhow::Result;

use super::parcel::{Destination, Parcel};
use super::queue::Outbox;
use super::trouble::{self, Urgency};
use crate::campaign::settings::Gm;
use crate::campaign::state::Campaign;
use crate::i18n::{Phrase, phrase};
use crate::report::notice::Notice;
use crate::report::trouble::Topic;
use crate::rules::state::{ArmyId, Game};
use crate::store::records::{Channel, Kind, Label, Member, Outgoing, Recipient};
use crate::store::{Reader, explain};
use crate::time::{Span, Time};

/// About a day.
const STRANGERS_TRIES: u32 = 50;

/// 30 s, doubling to half an hour.
pub fn back_off(failures: u32) -> Span {
    Span::from_secs(30 << failures.min(6)).min(Span::from_mins(30))
}

/// When the next message in a channel is to be tried.
pub fn next_due(store: &Reader, channel: Channel, now: Time) -> Result<Option<Time>> {
    // No wait is anywhere near an hour, so a later time comes from a clock that has since been set back.
    let due = |next_try: Time| if next_try > now + Span::from_hours(1) { now } else { next_try.max(now) };
    Ok(store.next_in(channel, now)?.map(|(_, next_try)| due(next_try)))
}

/// At their address if they have one, and otherwise at their account.
pub fn whereabouts(campaign: &Campaign, store: &Reader, player: &ArmyId) -> Result<Option<Destination>> {
    let contact = store.contact(player)?;
    match contact.email.filter(|_| campaign.settings.sends_letters()) {
        Some(email) => Ok(Some(Destination::Address { name: Some(store.name_of(player)?.to_string()), email })),
        None => contact.account.map_or(Ok(None), |account| at_account(store, account)),
    }
}

fn at_account(store: &Reader, account: String) -> Result<Option<Destination>> {
    Ok(store.channel(Channel::Account)?.in_use.then_some(Destination::Account(account)))
}

fn destination(campaign: &Campaign, store: &Reader, outgoing: &Outgoing) -> Result<Option<Destination>> {
    let Some((recipient, _)) = &outgoing.message.reader else { return Ok(Some(Destination::Thread)) };
    match recipient.clone() {
        Recipient::Gm => match campaign.settings.gm.clone() {
            Gm { email: Some(email), .. } => Ok(Some(Destination::Address { name: None, email })),
            Gm { account, .. } => account.map_or(Ok(None), |account| at_account(store, account)),
        },
        Recipient::Address { .. } if !campaign.settings.sends_letters() => Ok(None),
        Recipient::Address { name, email } => Ok(Some(Destination::Address { name: Some(name), email })),
        Recipient::Player(army) => whereabouts(campaign, store, &army),
        Recipient::Account(account) => at_account(store, account),
        Recipient::Member(nick) => match store.member(&nick)? {
            Some(Member { email: Some(email), .. }) if campaign.settings.sends_letters() => {
                Ok(Some(Destination::Address { name: Some(nick.to_string()), email }))
            }
            member => member.and_then(|member| member.account).map_or(Ok(None), |account| at_account(store, account)),
        },
        Recipient::Garrisons => Ok(None),
    }
}

/// An earlier letter to the same reader that is due for another try. Coming second, it would tell of what is past.
fn overtaken_by(store: &Reader, letter: &Outgoing, now: Time) -> Result<Option<Outgoing>> {
    let reader = |one: &Outgoing| one.message.reader.as_ref().map(|(recipient, _)| recipient.clone());
    // An alert goes out even while the rest are held.
    if reader(letter).is_none() || Kind::ALERTS.contains(&letter.label.kind) {
        return Ok(None);
    }
    Ok(store.due_again_before(letter, now)?.into_iter().find(|earlier| reader(earlier) == reader(letter)))
}

/// The next message in a channel. None if that one turned out to belong elsewhere, or to have nowhere to go.
pub fn take_next(campaign: &Campaign, channel: Channel, now: Time) -> Result<Option<Parcel>> {
    let next = campaign.store.read(|store| {
        let Some((outgoing, _)) = store.next_in(channel, now)? else { return anyhow::Ok(None) };
        let outgoing = overtaken_by(store, &outgoing, now)?.unwrap_or(outgoing);
        let to = destination(campaign, store, &outgoing)?;
        let here = to.clone().filter(|to| to.channel() == channel);
        let parcel = here.map(|to| Parcel::of(campaign, store, outgoing.clone(), to)).transpose();
        Ok(Some((outgoing, to, parcel)))
    });
    let Some((outgoing, to, parcel)) = next? else { return Ok(None) };
    let recipient = outgoing.message.reader.as_ref().map(|(recipient, _)| recipient);
    if let Err(error) = &parcel {
        // A letter that cannot be written must not hold up the others, or the alert about it.
        return campaign.with_outbox(now, |outbox| unwritten(outbox, &outgoing, explain(error))).map(|()| None);
    }
    campaign.with_outbox(now, |outbox| match (to, recipient) {
        (Some(to), _) if to.channel() != channel => outbox.store.reroute(&outgoing, to.channel()),
        (Some(Destination::Thread), _) => Ok(()),
        // If nothing can be stored, it is found out now, and not by sending the same letter again and again.
        (Some(_), _) => outbox.store.try_at(&outgoing, now + back_off(outgoing.tries)),
        (None, Some(Recipient::Account(_) | Recipient::Address { .. })) => outbox.store.finish(&outgoing),
        // This GM has only the console.
        (None, Some(Recipient::Gm)) => give_up_in_the_end(outbox, &outgoing, &phrase!("outbox.no_address")),
        (None, _) => undelivered(outbox, &outgoing, phrase!("outbox.no_address")),
    })?;
    parcel
}

pub fn delivered(outbox: Outbox, sent: &Outgoing) -> Result<()> {
    outbox.store.finish(sent)?;
    match &sent.message.reader {
        Some((Recipient::Player(army), _)) => trouble::clear_for(outbox, Topic::Address, Some(army)),
        Some((Recipient::Member(nick), _)) => trouble::clear_for(outbox, Topic::Address, Some(&ArmyId(nick.clone()))),
        Some((Recipient::Gm, _)) => trouble::clear(outbox, Topic::GmAddress),
        _ => Ok(()),
    }
}

/// Its recipient's side refused it. Only a letter to a stranger is ever given up.
pub fn undelivered(outbox: Outbox, letter: &Outgoing, why: Phrase) -> Result<()> {
    let (topic, whose, detail) = match &letter.message.reader {
        Some((Recipient::Player(army), _)) => {
            (Topic::Address, Some(army.clone()), why.clone().at(outbox.store.name_of(army)?))
        }
        Some((Recipient::Member(nick), _)) => (Topic::Address, Some(ArmyId(nick.clone())), why.clone().at(nick)),
        Some((Recipient::Gm, _)) => (Topic::GmAddress, None, why.clone()),
        _ => return give_up_in_the_end(outbox, letter, &why),
    };
    outbox.store.postpone(letter, outbox.now + back_off(letter.tries), &why)?;
    trouble::report_for(outbox, topic, whose.as_ref(), detail, Urgency::IfItLasts)
}

/// With no alert.
fn give_up_in_the_end(outbox: Outbox, letter: &Outgoing, why: &Phrase) -> Result<()> {
    outbox.store.postpone(letter, outbox.now + back_off(letter.tries), why)?;
    if letter.tries < STRANGERS_TRIES { Ok(()) } else { outbox.store.finish(letter) }
}

/// The GM is told once, and it is tried again at growing intervals.
fn unwritten(outbox: Outbox, message: &Outgoing, why: Phrase) -> Result<()> {
    outbox.store.postpone(message, outbox.now + back_off(message.tries), &why)?;
    if message.tries > 0 || message.label.kind == Kind::Trouble {
        return Ok(());
    }
    let what = describe(&outbox.store.game_of(outbox.store.current_stage()?.id)?, message);
    let detail = outbox.campaign.texts.word(outbox.campaign.settings.gm.language, &why.at(what));
    let label = Label::new(Kind::Trouble, &message.label.text);
    outbox.notify(&label, Recipient::Gm, &Notice::Trouble { topic: Topic::Daemon, detail })
}

/// Whom it is to, and its title.
pub fn describe(game: &Game, outgoing: &Outgoing) -> Phrase {
    let title = outgoing.message.content.title();
    match outgoing.message.reader.as_ref().map(|(to, _)| to) {
        None => phrase!("outbox.post", title),
        Some(Recipient::Member(name)) => phrase!("outbox.to", name, title),
        Some(Recipient::Gm | Recipient::Garrisons) => phrase!("outbox.to_gm", title),
        Some(Recipient::Player(army)) => phrase!("outbox.to", name = game.name_of(army), title),
        Some(Recipient::Address { name, .. }) => phrase!("outbox.to", name, title),
        Some(Recipient::Account(account)) => phrase!("outbox.to_account", account, title),
    }
}
