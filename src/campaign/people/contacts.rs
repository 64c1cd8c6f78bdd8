//! How a player is known and reached.

use anyhow::Result;

use crate::campaign::post::Post;
use crate::campaign::snapshot::{Snapshot, Transaction};
use crate::files::campaign::Contact;
use crate::store::records::Sender;

/// Whatever was waiting for a working address is tried again at once.
pub fn save(tx: &Transaction, contact: &Contact) -> Result<()> {
    tx.store.save_contact(contact)?;
    tx.store.hurry(tx.now)
}

/// Tells who wrote a post or a message.
pub struct Authors {
    contacts: Vec<Contact>,
    gm: Option<String>,
}

impl Authors {
    pub fn known_to(snapshot: &Snapshot) -> Result<Self> {
        Ok(Self { contacts: snapshot.store.contacts()?, gm: snapshot.campaign.settings.gm.account.clone() })
    }

    /// A guest is nobody.
    pub fn of(&self, post: &Post) -> Option<Sender> {
        let account = post.author_id.as_ref()?;
        let contact = self.contacts.iter().find(|contact| contact.account.as_ref() == Some(account));
        Some(Sender {
            player: contact.map(|contact| contact.player.clone()),
            gm: self.gm.as_ref() == Some(account),
            account: Some(account.clone()),
            name: post.author.clone(),
        })
    }
}
