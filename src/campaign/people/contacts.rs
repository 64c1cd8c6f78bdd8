//! How a player is known and reached.

use anyhow::Result;

use super::members;
use crate::campaign::post::Post;
use crate::campaign::snapshot::{Snapshot, Transaction};
use crate::files::campaign::Contact;
use crate::i18n::Language;
use crate::orders;
use crate::rules::state::ArmyId;
use crate::store::records::{Channel, Member, Reason, Seat, Sender, Submission};

/// Whatever was waiting for a working address is tried again at once.
pub fn save(tx: &Transaction, contact: &Contact) -> Result<()> {
    tx.store.save_contact(contact)?;
    // Nobody but a GM sees two armies' secrets.
    for member in tx.store.members()?.iter().filter(|one| one.seat != Seat::Gm && one.account.is_some()) {
        if member.account == contact.account {
            members::remove(tx, member, &Reason::NONE)?;
        }
    }
    tx.store.retry_all_now(tx.now)
}

/// Tells who wrote a post or a message.
pub struct Authors {
    contacts: Vec<Contact>,
    members: Vec<Member>,
    gm: Option<String>,
    has_garrisons: bool,
}

impl Authors {
    pub fn known_to(snapshot: &Snapshot) -> Result<Self> {
        Ok(Self {
            contacts: snapshot.store.contacts()?,
            members: snapshot.store.members()?,
            gm: snapshot.campaign.settings.gm.account.clone(),
            has_garrisons: !snapshot.game.garrisons.is_empty(),
        })
    }

    /// A guest is nobody.
    pub fn of(&self, post: &Post) -> Option<Sender> {
        let account = post.author_id.as_ref()?;
        let contact = self.contacts.iter().find(|contact| contact.account.as_ref() == Some(account));
        let member = self.members.iter().find(|member| member.account.as_ref() == Some(account));
        let seat = member.map(|member| &member.seat);
        let gm = self.gm.as_ref() == Some(account) || seat == Some(&Seat::Gm);
        Some(Sender {
            player: contact.map(|contact| &contact.player).or(seat.and_then(Seat::army)).cloned(),
            gm,
            is_member: seat.is_some(),
            plays_garrisons: (gm && self.has_garrisons) || seat == Some(&Seat::Garrisons),
            account: Some(account.clone()),
            name: member.map_or_else(|| post.author.clone(), |member| member.nick.to_string()),
        })
    }
}

/// A player who has chosen no language is answered in the one that they write in.
pub fn note_language(tx: &Transaction, player: &ArmyId, submission: &Submission) -> Result<()> {
    let contact = tx.store.contact(player)?;
    let is_russian = orders::is_in_russian(&submission.reading)
        .filter(|_| submission.channel != Channel::Gm && !submission.sender.is_member);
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
