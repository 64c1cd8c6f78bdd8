//! The turn cycle, with no network and no clock of its own. The daemon and the command line both work through it.
//!
//! Every change is made at a [`Desk`], inside one transaction that ends by tending the campaign:
//! answering what came in, and bringing the draft up to date.

mod access;
pub mod acknowledge;
mod addresses;
mod applications;
mod approval;
mod catch_up;
pub mod dossier;
mod draft;
mod founding;
mod gm;
mod handover;
mod intake;
mod letters;
mod log;
mod login;
mod order_box;
mod players;
mod private;
mod receipts;
mod reminders;
mod restore;
mod rhythm;
mod rollback;
pub mod settings;
pub mod status;
mod trouble;
pub mod verify;

use std::sync::Arc;

use anyhow::{Context, Result};
use serde::Serialize;

#[cfg(test)]
pub use access::Secrets;
pub use access::same_secret;
pub use applications::{Application, Terms};
pub use letters::Abilities;
pub use restore::{Unsent, restore};

use crate::config::Config;
use crate::files::campaign::Contact;
use crate::i18n::{Language, Texts};
use crate::report::notice::Notice;
use crate::report::picture::Chart;
use crate::rules::World;
use crate::rules::dice::Key;
use crate::rules::map::Map;
use crate::rules::name::Name;
use crate::rules::ruleset::Ruleset;
use crate::rules::state::Game;
use crate::stage::Phase;
use crate::store::Store;
use crate::store::records::{Charter, Message, Recipient, Stage, Time};
use crate::text::document::Document;

pub struct Host {
    pub config: Config,
    pub store: Store,
    pub texts: Arc<Texts>,
    pub name: String,
    pub map: Map,
    key: Key,
    seed: Key,
    secret: Key,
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

fn derived_key(seed: &Key, purpose: &str) -> Key {
    Key::new(&seed.sign(purpose.as_bytes()))
}

fn id_salt(seed: &Key, player: &Name) -> String {
    derived_key(seed, &format!("unit ids of {}", player.key())).hex()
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
        let store = Store::open(&config.database, &config.backups)?;
        let Charter { name, key, seed, secret, map } = store.charter()?.with_context(not_started)?;
        Ok(Self { texts: config.texts(&name)?.into(), config, store, name, map, key, seed, secret })
    }

    /// The same campaign on a connection of its own, for another thread.
    pub fn twin(&self) -> Result<Self> {
        Ok(Self { texts: self.texts.clone(), ..Self::open(self.config.clone())? })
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
        let rules = self.store.rules_for(stage.turn)?;
        let actions = log::actions(&self.store, stage.id, self.store.cut()?)?;
        let game = log::amended_game(World { rules: &rules, map: &self.map }, &stage, &actions);
        Ok(Desk { host: self, store: &self.store, now, stage, rules, game })
    }

    /// A restored campaign gets the same keys again; one that has been rolled back gets keys that nobody has seen.
    fn stage_key(&self, stage: i64) -> Result<Key> {
        let rolled_back = self.store.note::<Time>("rolled back")?.map(|at| format!(" after {at}"));
        Ok(derived_key(&self.seed, &format!("stage {stage}{}", rolled_back.unwrap_or_default())))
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

    pub fn language_of(&self, recipient: &Recipient) -> Result<Language> {
        Ok(match recipient {
            Recipient::Gm => self.config.gm.language,
            Recipient::Player(name) => self.contact(name)?.language.unwrap_or(self.config.language),
            Recipient::Address { .. } | Recipient::Account(_) => self.config.language,
        })
    }

    pub fn mail(
        &self,
        now: Time,
        label: &str,
        to: Recipient,
        chart: Option<Chart>,
        write: impl FnOnce(&Texts, Language) -> Result<Document>,
    ) -> Result<()> {
        let language = self.language_of(&to)?;
        self.store.queue(label, &Message::Letter { document: write(&self.texts, language)?, to, language, chart }, now)
    }

    pub fn tell(&self, now: Time, label: &str, to: Recipient, language: Language, notice: &Notice) -> Result<()> {
        let document = self.texts.say(language, "notice", notice)?;
        self.store.queue(label, &Message::Letter { to, language, document, chart: None }, now)
    }

    pub fn svg(&self, chart: &Chart, language: Language) -> Result<String> {
        chart.svg(World { rules: &self.store.rules_for(chart.turn)?, map: &self.map }, &self.texts, language)
    }

    pub fn png(&self, chart: &Chart, language: Language, max_bytes: usize) -> Result<Vec<u8>> {
        chart.png(World { rules: &self.store.rules_for(chart.turn)?, map: &self.map }, &self.texts, language, max_bytes)
    }

    /// For a post or a mail, which is worth sending even if its picture cannot be drawn.
    pub fn picture(&self, chart: Option<&Chart>, language: Language, max_bytes: usize) -> Option<Vec<u8>> {
        let drawn = self.png(chart.filter(|_| self.config.pictures)?, language, max_bytes);
        drawn.inspect_err(|error| tracing::error!("cannot draw the map: {error:#}")).ok()
    }

    /// True from the first start of a campaign that has no players, until the GM opens the first turn.
    pub fn is_signing_up(&self) -> Result<bool> {
        Ok(self.store.note("signing up")?.unwrap_or(false))
    }
}

impl Desk<'_> {
    pub fn world(&self) -> World<'_> {
        World { rules: &self.rules, map: &self.host.map }
    }

    pub fn is_over(&self) -> bool {
        self.stage.game.winner.is_some()
    }

    /// The turn whose orders players are asked for now.
    pub fn turn_to_order(&self) -> u32 {
        self.stage.turn + u32::from(self.stage.phase == Phase::Battles || self.stage.closed)
    }

    /// The first turn whose orders have no published results.
    pub fn first_unplayed_turn(&self) -> u32 {
        self.stage.turn + u32::from(self.stage.phase == Phase::Battles)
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
        self.keep_time(&fresh)?;
        self.acknowledge()?;
        self.remind()?;
        self.refresh_draft()?;
        self.take_approvals(&fresh)?;
        self.hasten_approval()
    }

    fn write(&self, label: &str, to: Recipient, template: &str, view: &impl Serialize) -> Result<()> {
        self.host.mail(self.now, label, to, None, |texts, language| Ok(texts.render(language, template, view)?))
    }

    fn notify(&self, label: &str, to: Recipient, notice: &Notice) -> Result<()> {
        let language = self.host.language_of(&to)?;
        self.host.tell(self.now, label, to, language, notice)
    }

    fn post(&self, label: &str, document: Document, chart: Option<Chart>) -> Result<()> {
        self.store.queue(label, &Message::Post { document, chart, minor: false }, self.now)
    }

    fn announce(&self, label: &str, notice: &Notice) -> Result<()> {
        self.post(label, self.host.texts.say(self.host.config.language, "notice", notice)?, None)
    }

    /// In the thread, and to each player.
    fn proclaim(&self, label: &str, notice: &Notice) -> Result<()> {
        self.announce(label, notice)?;
        self.active_players()
            .try_for_each(|(_, name)| self.notify(&format!("{label} {name}"), Recipient::Player(name), notice))
    }

    /// For what the GM has just done. A restored campaign numbers its actions again, so the label has the time too.
    fn proclaim_now(&self, label: &str, notice: &Notice) -> Result<()> {
        self.proclaim(&format!("{label} {}", self.now), notice)
    }

    fn active_players(&self) -> impl Iterator<Item = (crate::rules::state::PlayerId, Name)> {
        self.game.player_ids().into_iter().filter(|&id| !self.game[id].out).map(|id| (id, self.game[id].name.clone()))
    }
}
