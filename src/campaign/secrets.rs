//! Each person's two secrets: the key that makes a letter theirs, and the link or password that opens their pages.

use anyhow::Result;

use super::keys::{same_secret, short_code};
use crate::rules::name::is_invisible;
use crate::rules::state::ArmyId;
use crate::store::Reader;
use crate::store::records::{Keys, Recipient};

const KEY_LETTERS: usize = 14;
const LINK_LETTERS: usize = 24;

#[derive(Clone, Debug, PartialEq)]
pub enum Holder {
    Gm,
    Player(ArmyId),
}

impl Holder {
    pub fn player(&self) -> Option<&ArmyId> {
        if let Self::Player(army) = self { Some(army) } else { None }
    }
}

impl From<Holder> for Recipient {
    fn from(holder: Holder) -> Self {
        holder.player().cloned().map_or(Self::Gm, Self::Player)
    }
}

pub struct Secrets {
    pub holder: Holder,
    pub reply_key: String,
    /// A player's link ends in it, and the GM logs in with it.
    pub pass: String,
}

pub fn of(keys: &Keys, store: &Reader, holder: Holder) -> Result<Secrets> {
    let name = holder.player().map_or("gm".into(), |army| format!("player {}", army.key()));
    let salt = store.salt(holder.player())?;
    // The first word of each label is fixed: running campaigns' secrets are derived from it.
    let secret =
        |label: &str, letters| short_code(&keys.secret.sign(format!("{label}{salt}\n{name}").as_bytes()), letters);
    Ok(Secrets { reply_key: secret("mail\n", KEY_LETTERS), pass: secret("pass\n", LINK_LETTERS), holder })
}

pub fn of_everyone(keys: &Keys, store: &Reader) -> Result<Vec<Secrets>> {
    let players = store.contacts()?.into_iter().map(|contact| Holder::Player(contact.player));
    players.chain([Holder::Gm]).map(|holder| of(keys, store, holder)).collect()
}

pub fn holder_of_pass(keys: &Keys, store: &Reader, typed: &str) -> Result<Option<Holder>> {
    let typed = searchable(typed);
    Ok(of_everyone(keys, store)?.into_iter().find(|one| same_secret(&one.pass, &typed)).map(|one| one.holder))
}

/// Proof that the daemon wrote `text`, good until the GM's secrets are revoked.
pub fn seal(keys: &Keys, store: &Reader, text: &str) -> Result<String> {
    let pass = of(keys, store, Holder::Gm)?.pass;
    Ok(hex::encode(keys.secret.sign(format!("seal\n{pass}\n{text}").as_bytes())))
}

/// As a secret would look in it, however the text has been wrapped or spaced on its way.
pub fn searchable(text: &str) -> String {
    text.chars().filter(|&c| !is_invisible(c) && !c.is_whitespace()).flat_map(char::to_uppercase).collect()
}
