//! Each person's two secrets: the key that makes a letter theirs, and the link or password that opens their pages.

use anyhow::Result;

use super::keys::{same_secret, short_code};
use crate::rules::name::is_invisible;
use crate::rules::state::{ArmyId, Game};
use crate::store::Reader;
use crate::store::records::{Keys, Member, Recipient, Seat, Sender};

const KEY_LETTERS: usize = 14;
const LINK_LETTERS: usize = 24;

#[derive(Clone, Debug, PartialEq)]
pub enum Holder {
    Gm,
    Player(ArmyId),
    Member(Member),
}

impl Holder {
    pub fn player(&self) -> Option<&ArmyId> {
        match self {
            Self::Player(army) => Some(army),
            Self::Member(member) => member.seat.army(),
            Self::Gm => None,
        }
    }

    pub fn is_gm(&self) -> bool {
        matches!(self, Self::Gm | Self::Member(Member { seat: Seat::Gm, .. }))
    }

    /// As the sender of a letter, or of a form on a page.
    pub fn sender(&self, game: &Game) -> Sender {
        let plays_garrisons = self.is_gm() && !game.garrisons.is_empty();
        match self {
            Self::Player(army) => Sender::player(army, &game.name_of(army)),
            Self::Gm => Sender { gm: true, plays_garrisons, name: "GM".into(), ..Sender::default() },
            Self::Member(member) => Sender {
                player: self.player().cloned(),
                gm: self.is_gm(),
                account: None,
                name: member.nick.to_string(),
                is_member: true,
                plays_garrisons: plays_garrisons || member.seat == Seat::Garrisons,
            },
        }
    }
}

impl From<Holder> for Recipient {
    fn from(holder: Holder) -> Self {
        match holder {
            Holder::Gm => Self::Gm,
            Holder::Player(army) => Self::Player(army),
            Holder::Member(member) => Self::Member(member.nick),
        }
    }
}

pub struct Secrets {
    pub holder: Holder,
    pub reply_key: String,
    /// A player's link ends in it, and the GM logs in with it.
    pub pass: String,
}

pub fn of(keys: &Keys, store: &Reader, holder: Holder) -> Result<Secrets> {
    let (name, salt) = match &holder {
        Holder::Gm => ("gm".into(), store.salt(None)?),
        Holder::Player(army) => (format!("player {}", army.key()), store.salt(Some(army))?),
        Holder::Member(member) => (format!("member {}", member.nick.key()), member.salt),
    };
    // The first word of each label is fixed: running campaigns' secrets are derived from it.
    let secret =
        |label: &str, letters| short_code(&keys.secret.sign(format!("{label}{salt}\n{name}").as_bytes()), letters);
    Ok(Secrets { reply_key: secret("mail\n", KEY_LETTERS), pass: secret("pass\n", LINK_LETTERS), holder })
}

pub fn of_everyone(keys: &Keys, store: &Reader) -> Result<Vec<Secrets>> {
    let players = store.contacts()?.into_iter().map(|contact| Holder::Player(contact.player));
    let members = store.members()?.into_iter().map(Holder::Member);
    players.chain([Holder::Gm]).chain(members).map(|holder| of(keys, store, holder)).collect()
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
