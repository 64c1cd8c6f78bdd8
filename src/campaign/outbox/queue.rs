//! Words a message in its reader's language, and queues it.

use anyhow::Result;
use serde::Serialize;

use crate::campaign::snapshot::Transaction;
use crate::campaign::state::Campaign;
use crate::i18n::Language;
use crate::report::notice::Notice;
use crate::store::records::{Channel, Content, Label, Message, Recipient, Seat};
use crate::store::{Reader, Writer};
use crate::time::Time;

/// An open transaction that has no need of the game.
#[derive(Clone, Copy)]
pub struct Outbox<'a> {
    pub campaign: &'a Campaign,
    pub store: &'a Writer,
    pub now: Time,
}

impl Campaign {
    pub fn with_outbox<T>(&self, now: Time, change: impl FnOnce(Outbox) -> Result<T>) -> Result<T> {
        self.store.write(|store| change(Outbox { campaign: self, store, now }))
    }
}

impl Transaction<'_> {
    pub fn outbox(&self) -> Outbox<'_> {
        Outbox { campaign: self.campaign, store: self.store, now: self.now }
    }

    /// In the thread, and to each player.
    pub fn proclaim(&self, occasion: &str, notice: &Notice) -> Result<()> {
        let outbox = self.outbox();
        // A restored campaign numbers its actions again, so the label has the time too.
        let label = Label::notice(occasion).and(self.now);
        outbox.announce(&label, notice)?;
        self.active_players().try_for_each(|(id, army)| outbox.notify(&label.and(army), self.recipient(id), notice))
    }
}

impl Outbox<'_> {
    pub fn post(self, label: &Label, content: impl Into<Content>) -> Result<()> {
        self.store.queue(label, &Message { reader: None, content: content.into() }, Channel::Thread, self.now)
    }

    pub fn announce(self, label: &Label, notice: &Notice) -> Result<()> {
        self.post(label, self.campaign.texts.say(self.campaign.settings.language, "notice", notice)?)
    }

    /// The members who share its reader's seat each get a copy.
    pub fn send(self, label: &Label, to: Recipient, language: Language, content: impl Into<Content>) -> Result<()> {
        let content = content.into();
        for reader in readers(self.store, to)? {
            let label = if let Recipient::Member(nick) = &reader { label.and("for").and(nick) } else { label.clone() };
            self.send_alone(&label, reader, language, content.clone())?;
        }
        Ok(())
    }

    pub fn send_alone(
        self,
        label: &Label,
        to: Recipient,
        language: Language,
        content: impl Into<Content>,
    ) -> Result<()> {
        // A player who turns out to have no address is rerouted when their turn comes.
        let is_a_letter = self.campaign.settings.sends_letters() && !matches!(to, Recipient::Account(_));
        let channel = if is_a_letter { Channel::Address } else { Channel::Account };
        self.store.queue(label, &Message { reader: Some((to, language)), content: content.into() }, channel, self.now)
    }

    /// `layout` is one such as `receipt.txt`.
    pub fn write(self, label: &Label, to: Recipient, layout: &str, view: &impl Serialize) -> Result<()> {
        let language = self.campaign.language_of(self.store, &to)?;
        self.send(label, to, language, self.campaign.texts.render(language, layout, view)?)
    }

    pub fn notify(self, label: &Label, to: Recipient, notice: &Notice) -> Result<()> {
        let language = self.campaign.language_of(self.store, &to)?;
        self.notify_in(language, label, to, notice)
    }

    pub fn notify_alone(self, label: &Label, to: Recipient, notice: &Notice) -> Result<()> {
        let language = self.campaign.language_of(self.store, &to)?;
        self.send_alone(label, to, language, self.campaign.texts.say(language, "notice", notice)?)
    }

    pub fn notify_in(self, language: Language, label: &Label, to: Recipient, notice: &Notice) -> Result<()> {
        self.send(label, to, language, self.campaign.texts.say(language, "notice", notice)?)
    }
}

/// Everyone who gets a copy of what is for `to`. The garrisons are the GMs' until they have a keeper.
fn readers(store: &Reader, to: Recipient) -> Result<Vec<Recipient>> {
    let members = store.members()?;
    let in_seat = |seat: Seat| {
        members.iter().filter(move |member| member.seat == seat).map(|member| Recipient::Member(member.nick.clone()))
    };
    Ok(match &to {
        Recipient::Player(army) => [to.clone()].into_iter().chain(in_seat(Seat::Army(army.clone()))).collect(),
        Recipient::Garrisons if in_seat(Seat::Garrisons).next().is_some() => in_seat(Seat::Garrisons).collect(),
        Recipient::Garrisons | Recipient::Gm => [Recipient::Gm].into_iter().chain(in_seat(Seat::Gm)).collect(),
        Recipient::Member(_) | Recipient::Address { .. } | Recipient::Account(_) => vec![to.clone()],
    })
}
