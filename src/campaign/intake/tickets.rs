//! Sign-up from the public page. A list entered there is nobody's until its code comes from the account named with it.

use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use super::budget;
use crate::campaign::cycle::answers;
use crate::campaign::snapshot::Transaction;
use crate::i18n::phrase;
use crate::orders::blocks::Reading;
use crate::orders::body::Body;
use crate::rules::name::Name;
use crate::store::Ticket;
use crate::store::records::{Channel, Label, Recipient, Submission};
use crate::text::pattern::pattern;
use crate::time::Span;

const LIFE: Span = Span::from_hours(48);
/// A venue that was down may show a post long after it was made.
const KEPT_AFTER_EXPIRY: Span = Span::from_hours(24 * 14);

/// The same list under the same name gets the same code within an hour, so that a reload makes no second one.
/// None if the day's codes have all been given.
pub fn issue(tx: &Transaction, nick: &str, reading: Reading) -> Result<Option<Ticket>> {
    let signed = format!("ticket\n{}\n{nick}\n{}", tx.now.strftime("%F %H"), serde_json::json!(reading));
    let digits: Vec<String> = tx.campaign.keys.secret.sign(signed.as_bytes()).as_chunks().0[..3]
        .iter()
        .map(|&bytes| format!("{:03}", u32::from_be_bytes(bytes) % 1000))
        .collect();
    let code = digits.join("-");
    if let Some(same) = tx.store.ticket(&code)? {
        return Ok(Some(same).filter(|same| same.nick == nick && same.reading == reading));
    }
    if !budget::may_issue_a_ticket(tx)? {
        return Ok(None);
    }
    tx.store.drop_tickets_unused_by(tx.now - KEPT_AFTER_EXPIRY)?;
    let ticket = Ticket { code, nick: nick.to_owned(), reading, expires: tx.now + LIFE, used_by: None };
    tx.store.save_ticket(&ticket)?;
    Ok(Some(ticket))
}

/// The list whose code this post or message brings. The thread is read again and again, so a code stays good for the
/// post that first brought it.
pub fn redeem(tx: &Transaction, new: &Submission, body: &Body) -> Result<Option<Reading>> {
    static CODE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b([0-9]{3})[-–— ]?([0-9]{3})[-–— ]?([0-9]{3})\b"));
    let text = body.text();
    let Some((account, found)) = new.sender.account.as_ref().zip(CODE.captures(&text)) else { return Ok(None) };
    let ticket = tx.store.ticket(&found.extract::<3>().1.join("-"))?;
    let is_meant = ticket.is_some() || text.trim() == &found[0];
    let language = tx.campaign.settings.language;
    match ticket {
        Some(ticket) if ticket.used_by.as_ref() == Some(&new.source) => return Ok(Some(ticket.reading)),
        Some(ticket @ Ticket { used_by: None, .. })
            if new.counts_at <= ticket.expires && Name::new(&ticket.nick) == Name::new(&new.sender.name) =>
        {
            let used = Ticket { used_by: Some(new.source.clone()), ..ticket };
            tx.store.save_ticket(&used)?;
            return Ok(Some(used.reading));
        }
        _ => {}
    }
    let label = Label::notice("dead code").and(&new.source);
    if is_meant && answers::is_recent(tx, new) && !tx.store.was_queued(&label)? && budget::may_post_to_an_applicant(tx)?
    {
        let answer = tx.campaign.texts.document(language, &phrase!("roster.dead_code", code = found[0]))?;
        match new.channel {
            Channel::Thread => tx.outbox().post(&label, answer)?,
            _ => tx.outbox().send(&label, Recipient::Account(account.clone()), language, answer)?,
        }
    }
    Ok(None)
}
