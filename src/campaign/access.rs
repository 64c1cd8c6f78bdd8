//! Each person's two secrets: the key that makes a mail theirs, and the link or password that opens their pages.

use std::collections::BTreeMap;

use anyhow::Result;
use sha2::{Digest, Sha256};

use super::{Desk, Host};
use crate::report::notice::Notice;
use crate::rules::name::is_invisible;
use crate::store::records::{Action, Recipient};
use crate::venues::forum::Post;

const KEY_LETTERS: usize = 14;
const LINK_LETTERS: usize = 24;

pub struct Secrets {
    pub holder: Recipient,
    pub mail_key: String,
    /// A player's link ends in it, and the GM logs in with it.
    pub pass: String,
}

fn name_of(holder: &Recipient) -> String {
    if let Recipient::Player(name) = holder { format!("player {}", name.key()) } else { "gm".into() }
}

/// Letters and digits that are hard to mistake for one another.
pub(super) fn short_code(bytes: &[u8], length: usize) -> String {
    const ALPHABET: &[u8] = b"23456789ABCDEFGHJKMNPQRSTUVWXYZ";
    bytes.iter().take(length).map(|&byte| char::from(ALPHABET[usize::from(byte) % ALPHABET.len()])).collect()
}

/// Takes the same time wherever the two differ.
pub fn same_secret(one: &str, other: &str) -> bool {
    Sha256::digest(one) == Sha256::digest(other)
}

/// As a secret would look in it, whatever a forum or a mail program has done to the text.
pub(super) fn searchable(text: &str) -> String {
    text.chars().filter(|&c| !is_invisible(c) && !c.is_whitespace()).flat_map(char::to_uppercase).collect()
}

impl Host {
    pub fn secrets_of(&self, holder: &Recipient) -> Result<Secrets> {
        Ok(self.derive(holder.clone(), &self.store.note("revocations")?.unwrap_or_default()))
    }

    fn derive(&self, holder: Recipient, salts: &BTreeMap<String, u64>) -> Secrets {
        let name = name_of(&holder);
        let secret = |kind, letters| {
            short_code(
                &self.secret.sign(format!("{kind}\n{}\n{name}", salts.get(&name).unwrap_or(&0)).as_bytes()),
                letters,
            )
        };
        Secrets { mail_key: secret("mail", KEY_LETTERS), pass: secret("pass", LINK_LETTERS), holder }
    }

    pub(super) fn everyones_secrets(&self) -> Result<Vec<Secrets>> {
        let salts = self.store.note("revocations")?.unwrap_or_default();
        let players = self.contacts()?.into_iter().map(|contact| Recipient::Player(contact.player));
        Ok(players.chain([Recipient::Gm]).map(|holder| self.derive(holder, &salts)).collect())
    }

    pub fn holder_of_pass(&self, typed: &str) -> Result<Option<Recipient>> {
        let typed = searchable(typed);
        Ok(self.everyones_secrets()?.into_iter().find(|one| same_secret(&one.pass, &typed)).map(|one| one.holder))
    }

    /// Proof that the daemon wrote `text`, good until the GM's secrets are revoked.
    pub fn seal(&self, text: &str) -> Result<String> {
        let pass = self.secrets_of(&Recipient::Gm)?.pass;
        Ok(hex::encode(self.secret.sign(format!("seal\n{pass}\n{text}").as_bytes())))
    }
}

impl Desk<'_> {
    pub(super) fn renew_secrets(&self, holder: &Recipient) -> Result<()> {
        let mut salts: BTreeMap<String, u64> = self.store.note("revocations")?.unwrap_or_default();
        salts.insert(name_of(holder), rand::random());
        self.store.set_note("revocations", &salts)
    }

    /// The old key and link stop working, and their holder is sent new ones.
    pub fn revoke(&self, holder: &Recipient, leaked: bool, reason: &str) -> Result<()> {
        self.renew_secrets(holder)?;
        let whose = if let Recipient::Player(name) = holder { name.as_str() } else { "the GM" };
        let action = self.record(&Action::Noted, &format!("replaced the secrets of {whose}"), reason)?;
        self.notify(&format!("secrets {action}"), holder.clone(), &Notice::NewSecrets { leaked })
    }

    pub(super) fn replace_leaked_secrets(&self, posts: &[Post]) -> Result<()> {
        let thread: String =
            posts.iter().map(|post| searchable(&(post.body.everything() + &post.links.concat()))).collect();
        let mut leaked = self.host.everyones_secrets()?;
        leaked.retain(|one| thread.contains(&one.mail_key) || thread.contains(&one.pass));
        leaked.iter().try_for_each(|one| self.revoke(&one.holder, true, "they were posted in the thread"))
    }
}
