//! An address that an account gives is only a claim, until its code comes back from that account.

use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use super::contacts;
use crate::campaign::keys::short_code;
use crate::campaign::secrets::searchable;
use crate::campaign::snapshot::{Snapshot, Transaction};
use crate::files::campaign::Contact;
use crate::files::values;
use crate::i18n::Language;
use crate::orders::body::Body;
use crate::report::notice::Notice;
use crate::store::records::{Channel, Claim, Label, Member, Recipient, Sender};
use crate::text::pattern::pattern;

/// From one account, so that nobody can have the daemon pester strangers.
const MAX_CLAIMS: usize = 5;

/// From a line such as `email name@example.org`.
pub fn written_in(body: &Body) -> Option<String> {
    static LINE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?im)^\s*(?:e-?mail|mail|почта|адрес)[\s:]+<?([^\s<>]+@[^\s<>]*\w)"));
    values::email(&LINE.captures(&body.text())?[1]).ok()
}

fn code_for(snapshot: &Snapshot, account: &str, email: &str) -> String {
    short_code(&snapshot.campaign.keys.secret.sign(format!("address\n{account}\n{email}").as_bytes()), 8)
}

fn label(account: &str) -> Label {
    Label::notice("address").and(account)
}

/// For an address that comes beside something else, as in a signature or a roster that is being edited.
pub fn claim_if_new(tx: &Transaction, sender: &Sender, email: &str, language: Language) -> Result<()> {
    let Some(account) = &sender.account else { return Ok(()) };
    let is_known = tx.store.claims_of(account)?.last().is_some_and(|last| last.email == email);
    if is_known { Ok(()) } else { claim(tx, sender, email, language) }
}

pub fn claim(tx: &Transaction, sender: &Sender, email: &str, language: Language) -> Result<()> {
    let Some(account) = sender.account.as_ref().filter(|_| tx.campaign.settings.sends_letters()) else { return Ok(()) };
    let answer = |label: Label, notice: Notice| match tx.store.channel(Channel::Account)?.in_use {
        true => tx.outbox().notify_in(language, &label, Recipient::Account(account.clone()), &notice),
        false => Ok(()),
    };
    let earlier = tx.store.claims_of(account)?.len();
    if earlier >= MAX_CLAIMS {
        return answer(label(account).and("refused in").and(tx.stage.id), Notice::TooManyCodes { limit: MAX_CLAIMS });
    }
    tx.store.add_claim(account, &Claim { email: email.to_owned(), language, confirmed: false })?;
    let label = label(account).and(earlier + 1);
    let to = Recipient::Address { name: sender.name.clone(), email: email.to_owned() };
    let notice = Notice::ConfirmAddress { name: sender.name.clone(), code: code_for(tx, account, email) };
    tx.outbox().notify_in(language, &label, to, &notice)?;
    answer(label.and("sent"), Notice::ConfirmationSent { email: email.to_owned() })
}

/// True if this post or message holds the code that its author was waiting to send.
pub fn confirm(tx: &Transaction, sender: &Sender, body: &Body) -> Result<bool> {
    let Some(account) = &sender.account else { return Ok(false) };
    let mut claims = tx.store.claims_of(account)?;
    let label = label(account).and(claims.len()).and("confirmed");
    let has_code = |claim: &Claim| searchable(&body.everything()).contains(&code_for(tx, account, &claim.email));
    let Some(Claim { email, language, .. }) = claims.pop().filter(|last| !last.confirmed && has_code(last)) else {
        return Ok(false);
    };
    tx.store.update_last_claim(account, &Claim { email: email.clone(), language, confirmed: true })?;
    let member = tx.store.members()?.into_iter().find(|member| member.account.as_ref() == Some(account));
    if let Some(member) = &member {
        tx.store.save_member(&Member { email: Some(email.clone()), ..member.clone() })?;
    }
    if let Some(player) = sender.player.as_ref().filter(|_| member.is_none_or(|one| one.seat.army().is_none())) {
        contacts::save(tx, &Contact { email: Some(email.clone()), ..tx.store.contact(player)? })?;
    }
    let to = Recipient::Address { name: sender.name.clone(), email: email.clone() };
    tx.outbox().notify_in(language, &label, to, &Notice::AddressConfirmed { email })?;
    Ok(true)
}

pub fn confirmed_for(snapshot: &Snapshot, account: &str) -> Result<Option<String>> {
    Ok(snapshot.store.claims_of(account)?.into_iter().rfind(|claim| claim.confirmed).map(|claim| claim.email))
}

/// The account that has confirmed this address.
pub fn account_with(snapshot: &Snapshot, email: &str) -> Result<Option<String>> {
    Ok(snapshot.store.claimants_of(email)?.into_iter().find(|(_, claim)| claim.confirmed).map(|(account, _)| account))
}

/// The address as it was given, and the code that was sent there and has not come back, with its language.
pub fn awaited_from(snapshot: &Snapshot, email: &str) -> Result<Option<(String, String, Language)>> {
    let awaited = snapshot.store.claimants_of(email)?.into_iter().rfind(|(_, claim)| !claim.confirmed);
    Ok(awaited
        .map(|(account, claim)| (claim.email.clone(), code_for(snapshot, &account, &claim.email), claim.language)))
}
