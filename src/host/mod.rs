//! The turn cycle, with no network and no clock of its own. The daemon and the command line both work through it.
//!
//! Every change is made at a [`Desk`], inside one transaction that ends by tending the campaign:
//! answering what came in, and bringing the draft up to date.

mod acknowledge;
mod applications;
pub mod dossier;
mod draft;
mod founding;
mod gm;
mod intake;
mod log;
mod receipts;
mod reminders;
pub mod status;
mod trouble;
pub mod verify;

use anyhow::{Context, Result};
use serde::Serialize;

pub use applications::{Application, Terms};

use crate::report::document::Document;
use crate::report::notice::Notice;
use crate::report::texts::{Language, Texts};
use crate::rules::World;
use crate::rules::dice::Key;
use crate::rules::event::Chronicle;
use crate::rules::map::Map;
use crate::rules::name::Name;
use crate::rules::ruleset::Ruleset;
use crate::rules::state::Game;
use crate::setup::campaign::Contact;
use crate::setup::config::Config;
use crate::store::Store;
use crate::store::records::{Message, Recipient, Stage, Time};

pub struct Host {
    pub config: Config,
    pub store: Store,
    pub texts: Texts,
    pub name: String,
    pub map: Map,
    key: Key,
    /// Set by the demo, whose dice are to be the same on every run.
    seed: Option<Key>,
}

/// The campaign at one moment.
pub struct Desk<'a> {
    pub host: &'a Host,
    pub store: &'a Store,
    pub now: Time,
    pub stage: Stage,
    pub rules: Ruleset,
    /// The stage's starting state, with the GM's changes to it.
    pub game: Game,
}

fn new_key(seed: Option<&Key>, purpose: &str) -> Key {
    Key::new(&seed.map_or_else(rand::random, |seed| seed.sign(purpose.as_bytes())))
}

impl Host {
    /// Opens a campaign that has been started.
    pub fn open(config: Config) -> Result<Self> {
        let not_started = || {
            format!(
                "the campaign has not started: there is none in {}. Start it with `turnwarden run`",
                config.database.display()
            )
        };
        anyhow::ensure!(config.database.exists(), not_started());
        let store = Store::open(&config.database)?;
        let (name, key, map) = store.campaign()?.with_context(not_started)?;
        let texts = Texts::load(&name, config.rhythm.zone, config.templates.as_deref())?;
        Ok(Self { config, store, texts, name, map, key, seed: None })
    }

    /// Makes a change, and everything that follows from it, or nothing.
    pub fn work<T>(&self, now: Time, change: impl FnOnce(&mut Desk) -> Result<T>) -> Result<T> {
        self.store.atomically(|| {
            let mut desk = self.desk(now)?;
            let value = change(&mut desk)?;
            desk.tend()?;
            Ok(value)
        })
    }

    /// For looking only.
    pub fn desk(&self, now: Time) -> Result<Desk<'_>> {
        let stage = self.store.current_stage()?;
        let (rules, mut game) = (self.store.rules_for(stage.turn)?, stage.game.clone());
        for decree in log::decrees(&log::actions(&self.store, stage.id, self.store.cut()?)?, false) {
            // One that no longer fits is shown in the draft.
            let _ = decree.apply(World { rules: &rules, map: &self.map }, &mut game, &mut Chronicle::default());
        }
        Ok(Desk { host: self, store: &self.store, now, stage, rules, game })
    }

    /// A short text that is always the same for one label, and that nobody without the campaign's key can foresee.
    pub fn tag(&self, label: &str, bytes: usize) -> String {
        hex::encode(&self.key.sign(format!("tag\n{label}").as_bytes())[..bytes])
    }

    pub fn contacts(&self) -> Result<Vec<Contact>> {
        Ok(self.store.note("contacts")?.unwrap_or_default())
    }

    pub fn contact(&self, player: &Name) -> Result<Contact> {
        let found = self.contacts()?.into_iter().find(|contact| contact.player == *player);
        Ok(found.unwrap_or(Contact { player: player.clone(), account: None, email: None, language: None }))
    }

    fn language_of(&self, recipient: &Recipient) -> Result<Language> {
        Ok(match recipient {
            Recipient::Gm => self.config.gm.language,
            Recipient::Player(name) => self.contact(name)?.language.unwrap_or(self.config.language),
            Recipient::Applicant { .. } => self.config.language,
        })
    }

    fn mail(
        &self,
        now: Time,
        label: &str,
        to: Recipient,
        write: impl FnOnce(&Texts, Language) -> Result<Document>,
    ) -> Result<()> {
        let language = self.language_of(&to)?;
        self.store.queue(label, &Message::Letter { document: write(&self.texts, language)?, to, language }, now)
    }

    /// True from the first start of a campaign that has no players, until the GM opens the first turn.
    pub fn is_signing_up(&self) -> Result<bool> {
        Ok(self.store.note("signing up")?.unwrap_or(false))
    }

    /// The deadline that is running, if one is.
    pub fn deadline(&self) -> Result<Option<Time>> {
        let (_, deadline, closed) = self.store.timing()?;
        Ok((!closed && !self.is_signing_up()?).then_some(deadline))
    }
}

impl Desk<'_> {
    pub fn world(&self) -> World<'_> {
        World { rules: &self.rules, map: &self.host.map }
    }

    pub fn is_over(&self) -> bool {
        self.stage.game.winner.is_some()
    }

    fn reload(&mut self) -> Result<()> {
        *self = self.host.desk(self.now)?;
        Ok(())
    }

    fn tend(&mut self) -> Result<()> {
        let fresh = self.store.take_unanswered()?;
        if self.is_over() {
            return Ok(());
        }
        self.answer(&fresh)?;
        self.acknowledge()?;
        self.remind()?;
        self.refresh_draft()?;
        self.take_approvals(&fresh)
    }

    fn write(&self, label: &str, to: Recipient, template: &str, view: &impl Serialize) -> Result<()> {
        self.host.mail(self.now, label, to, |texts, language| texts.render(language, template, view))
    }

    fn notify(&self, label: &str, to: Recipient, notice: &Notice) -> Result<()> {
        self.host.mail(self.now, label, to, |texts, language| texts.say(language, "notice", notice))
    }

    fn post(&self, label: &str, document: Document) -> Result<()> {
        self.store.queue(label, &Message::Post { document, minor: false }, self.now)
    }

    fn announce(&self, label: &str, notice: &Notice) -> Result<()> {
        self.post(label, self.host.texts.say(self.host.config.language, "notice", notice)?)
    }

    fn active_players(&self) -> impl Iterator<Item = (crate::rules::state::PlayerId, Name)> {
        self.game.player_ids().into_iter().filter(|&id| !self.game[id].out).map(|id| (id, self.game[id].name.clone()))
    }
}
