//! Rosters and answers that the GM enters for an applicant.

use super::lookup;
use super::outcome::Outcome::Changed;
use super::outcome::{Answer, Handled, Refusal, mistyped};
use crate::campaign::intake::submissions;
use crate::campaign::people::applications::{self, Application};
use crate::campaign::snapshot::Transaction;
use crate::files::values;
use crate::orders::blocks::{self, Block, Header, Reading};
use crate::orders::body::Body;
use crate::orders::{lists, roster};
use crate::rules::name::Name;
use crate::store::records::{Channel, Entry, Reason, Sender, Submission};

/// Enters a roster that reached the GM some other way.
pub fn add(
    tx: &Transaction,
    name: &str,
    account: Option<&str>,
    email: Option<&str>,
    text: &str,
    reason: &Reason,
) -> Handled {
    let name = values::name(name).map_err(mistyped)?;
    let account = account.map(|typed| lookup::account(tx, typed)).transpose()?;
    let email = email.map(values::email).transpose().map_err(mistyped)?;
    let read = |text: &str| {
        let mut reading = blocks::read(&Body::plain(text));
        reading.blocks.retain(|block| block.header == Header::Roster);
        Some(reading).filter(|reading| !reading.blocks.is_empty())
    };
    let lines = blocks::own_lines(&Body::plain(text));
    let is_a_list = !roster::is_plain(&lines) && !lists::read(&tx.rules, &lines).units.is_empty();
    let sender = Sender { account: account.clone(), name: name.to_string(), ..Sender::default() };
    if !is_a_list && let Some(number) = enter_answers(tx, sender.clone(), &lines, reason)? {
        return Ok(Changed(Answer::Application(lookup::application(tx, number)?.receipt.into())));
    }
    let list =
        is_a_list.then(|| Reading { blocks: vec![Block { header: Header::Roster, lines }], warnings: Vec::new() });
    let mut reading =
        list.or_else(|| read(text)).or_else(|| read(&format!("ROSTER\n{text}"))).ok_or(Refusal::NoRoster)?;
    reading.blocks[0].lines.extend(email.map(|email| format!("email {email}")));
    if let Some(playing) = tx.store.contacts()?.into_iter().find(|one| account.is_some() && one.account == account) {
        return Err(Refusal::AccountTaken { player: tx.game.name_of(&playing.player) }.into());
    }
    tx.note(&Entry::RosterEntered { name: name.clone() }, reason)?;
    let number = submissions::enter(tx, sender, reading)?;
    Ok(Changed(Answer::Application(lookup::application(tx, number)?.receipt.into())))
}

/// Answers the program's questions for an applicant.
pub fn answer(tx: &Transaction, number: i64, text: &str, reason: &Reason) -> Handled {
    let Application { account, nick, .. } = lookup::application(tx, number)?;
    let sender = Sender { account, name: nick, ..Sender::default() };
    let number =
        enter_answers(tx, sender, &blocks::own_lines(&Body::plain(text)), reason)?.ok_or(Refusal::NoAnswers)?;
    Ok(Changed(Answer::Application(lookup::application(tx, number)?.receipt.into())))
}

/// Returns the application's new number, or None if the lines answer nothing.
fn enter_answers(tx: &Transaction, sender: Sender, lines: &[String], reason: &Reason) -> anyhow::Result<Option<i64>> {
    let blocks = vec![Block { header: Header::Answers, lines: lines.to_vec() }];
    let (source, reading) = (String::new(), Reading { blocks, warnings: Vec::new() });
    let new = Submission { id: 0, channel: Channel::Gm, source, sender, seen_at: tx.now, counts_at: tx.now, reading };
    if !applications::are_answers(tx, &new, lines)? {
        return Ok(None);
    }
    tx.note(&Entry::RosterEntered { name: Name::new(&new.sender.name) }, reason)?;
    submissions::enter(tx, new.sender, new.reading).map(Some)
}
