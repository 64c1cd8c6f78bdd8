//! An address given on the forum is only a claim, until its code comes back from the account that gave it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;
use serde::{Deserialize, Serialize};

use super::Desk;
use super::access::{searchable, short_code};
use crate::files::campaign::Contact;
use crate::i18n::Language;
use crate::orders::body::Body;
use crate::report::notice::Notice;
use crate::store::records::{Recipient, Sender};
use crate::text::pattern::pattern;

/// From one account, so that nobody can have the daemon pester strangers.
const MAX_CLAIMS: usize = 5;

#[derive(Serialize, Deserialize)]
struct Claim {
    email: String,
    language: Language,
    confirmed: bool,
}

/// By account, the latest last.
type Claims = BTreeMap<String, Vec<Claim>>;

/// From a line such as `email name@example.org`.
pub(super) fn address_in(body: &Body) -> Option<String> {
    static LINE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?im)^\s*(?:e-?mail|mail|почта|адрес)[\s:]+<?([^\s<>]+@[^\s<>]*\w)"));
    crate::files::values::email(&LINE.captures(&body.text())?[1]).ok()
}

impl Desk<'_> {
    fn claims(&self) -> Result<Claims> {
        Ok(self.store.note("claimed addresses")?.unwrap_or_default())
    }

    fn code_for(&self, account: &str, email: &str) -> String {
        short_code(&self.host.secret.sign(format!("address\n{account}\n{email}").as_bytes()), 8)
    }

    /// For an address that comes beside something else, as in a signature or a roster that is being edited.
    pub(super) fn claim_if_new(&self, sender: &Sender, email: &str, language: Language) -> Result<()> {
        let all = self.claims()?;
        let last = sender.account.as_ref().and_then(|account| all.get(account)?.last());
        if last.is_some_and(|last| last.email == email) { Ok(()) } else { self.claim_address(sender, email, language) }
    }

    pub(super) fn claim_address(&self, sender: &Sender, email: &str, language: Language) -> Result<()> {
        let (Some(account), mut all) = (&sender.account, self.claims()?) else { return Ok(()) };
        let answer = |label: &str, notice: Notice| match self.host.abilities()?.messages {
            true => self.host.tell(self.now, label, Recipient::Account(account.clone()), language, &notice),
            false => Ok(()),
        };
        let claims = all.entry(account.clone()).or_default();
        if claims.len() >= MAX_CLAIMS {
            let label = format!("address {account} refused in {}", self.stage.id);
            return answer(&label, Notice::TooManyCodes { limit: MAX_CLAIMS });
        }
        claims.push(Claim { email: email.to_owned(), language, confirmed: false });
        let (label, name) = (format!("address {account} {}", claims.len()), sender.name.clone());
        let notice = Notice::ConfirmAddress { name: name.clone(), code: self.code_for(account, email) };
        self.host.tell(self.now, &label, Recipient::Address { name, email: email.to_owned() }, language, &notice)?;
        answer(&format!("{label} sent"), Notice::ConfirmationSent { email: email.to_owned() })?;
        self.store.set_note("claimed addresses", &all)
    }

    /// True if this post or message holds the code that its author was waiting to send.
    pub(super) fn confirm_address(&self, sender: &Sender, body: &Body) -> Result<bool> {
        let (Some(account), mut all) = (&sender.account, self.claims()?) else { return Ok(false) };
        let has_code = |claim: &Claim| searchable(&body.everything()).contains(&self.code_for(account, &claim.email));
        let latest = all.get_mut(account).and_then(|claims| claims.last_mut());
        let Some(claim) = latest.filter(|claim| !claim.confirmed && has_code(claim)) else { return Ok(false) };
        claim.confirmed = true;
        let (email, language) = (claim.email.clone(), claim.language);
        if let Some(player) = &sender.player {
            self.save_contact(Contact { email: Some(email.clone()), ..self.host.contact(player)? })?;
        }
        let to = Recipient::Address { name: sender.name.clone(), email: email.clone() };
        let label = format!("address {account} {} confirmed", all[account].len());
        self.host.tell(self.now, &label, to, language, &Notice::AddressConfirmed { email })?;
        self.store.set_note("claimed addresses", &all)?;
        Ok(true)
    }

    pub(super) fn confirmed_address(&self, account: &str) -> Result<Option<String>> {
        let claims = self.claims()?.remove(account).unwrap_or_default();
        Ok(claims.into_iter().rfind(|claim| claim.confirmed).map(|claim| claim.email))
    }
}
