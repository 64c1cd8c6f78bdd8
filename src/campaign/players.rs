//! The GM's powers over who plays an army, and how they are reached.

use anyhow::{Result, bail, ensure};

use super::Desk;
use crate::files::campaign::Contact;
use crate::rules::state::PlayerId;
use crate::store::records::{Action, Edition, Recipient};

impl Desk<'_> {
    pub fn set_contact(&self, contact: Contact, reason: &str) -> Result<()> {
        let shares = |other: &Contact| {
            other.player != contact.player && other.account.is_some() && other.account == contact.account
        };
        if let Some(other) = self.host.contacts()?.into_iter().find(shares) {
            bail!("that account plays {} already. One account plays one army", other.player);
        }
        self.record(&Action::Noted, &format!("changed how {} is reached", contact.player), reason)?;
        self.save_contact(contact)
    }

    /// The old player's orders, mail key and link stop counting, and the new one is sent the army.
    pub fn replace_player(&self, id: PlayerId, contact: Contact, reason: &str) -> Result<()> {
        self.check_running()?;
        ensure!(contact.account.is_some() || contact.email.is_some(), "name the new player's account, address or both");
        let player = contact.player.clone();
        self.set_contact(contact, reason)?;
        self.renew_secrets(&Recipient::Player(player.clone()))?;
        let (submission, from) = (self.store.cut()?.submission, (self.stage.turn, self.stage.phase));
        let action = Action::Replace { player: player.clone(), submission, from };
        let action = self.record(&action, &format!("{player} has a new player"), reason)?;
        self.send_portrait(id, &format!("welcome {action} {player}"))
    }

    fn send_portrait(&self, id: PlayerId, label: &str) -> Result<()> {
        let portrait = self.portrait(id)?;
        self.send_edition(label, &self.game[id].name, Edition { document: self.dated(&portrait)?, ..portrait })
    }

    pub fn resend(&self, id: PlayerId, reason: &str) -> Result<()> {
        let name = &self.game[id].name;
        let Some((_, edition)) = self.store.edition(Some(name), None)? else { bail!("{name} has had no report yet") };
        let action = self.record(&Action::Noted, &format!("sent {name} the last report again"), reason)?;
        self.send_edition(&format!("resent {action} {name}"), name, edition)
    }
}
