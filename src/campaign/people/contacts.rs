//! How a player is known and reached.

use anyhow::Result;

use crate::campaign::post::Post;
use crate::campaign::snapshot::{Snapshot, Transaction};
use crate::files::campaign::Contact;
use crate::i18n::Language;
use crate::orders;
use crate::rules::state::ArmyId;
use crate::store::records::{Channel, Sender, Submission};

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

/// A player who has chosen no language is answered in the one that they write in.
pub fn note_language(tx: &Transaction, player: &ArmyId, submission: &Submission) -> Result<()> {
    let contact = tx.store.contact(player)?;
    let is_russian = orders::is_in_russian(&submission.reading).filter(|_| submission.channel != Channel::Gm);
    let writes_in = is_russian.map(|is_russian| if is_russian { Language::RUSSIAN } else { Language::ENGLISH });
    let spoken = contact.writes_in.unwrap_or(tx.campaign.settings.language);
    if writes_in.is_none_or(|language| language == spoken) {
        Ok(())
    } else {
        tx.store.save_contact(&Contact { writes_in, ..contact })
    }
}

/// For the GM: under the army's present name, and with its language filled in.
pub fn as_shown(snapshot: &Snapshot, contact: Contact) -> Contact {
    let language = contact.language.or(Some(snapshot.campaign.settings.language));
    Contact { player: ArmyId(snapshot.game.name_of(&contact.player)), language, ..contact }
}
