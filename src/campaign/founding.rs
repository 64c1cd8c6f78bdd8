//! Starting a campaign from its files, and taking up later changes to them.

use anyhow::{Context, Result, ensure};

use super::{Desk, Host, derived_key, id_salt};
use crate::config::Config;
use crate::files::campaign::{CampaignFile, Contact, Setup};
use crate::files::ruleset;
use crate::files::source::Source;
use crate::report::notice::Notice;
use crate::report::picture::Chart;
use crate::report::player::PlayerView;
use crate::report::public::{Keys, PublicView};
use crate::rules::dice::Key;
use crate::rules::ruleset::Ruleset;
use crate::rules::state::PlayerId;
use crate::stage::{Phase, Played};
use crate::store::Store;
use crate::store::records::{Action, Charter, Edition, Stage, Time};

impl Host {
    /// The campaign's name, rules, map and armies, as the files have them.
    pub fn read_files(config: &Config) -> Result<(String, Ruleset, Setup)> {
        let (source, rules) = (Source::read(&config.campaign)?, ruleset::load(config.ruleset.as_deref())?);
        let file: CampaignFile = source.parse()?;
        let setup = file.build_with(&source, &rules, &config.texts("")?.languages())?;
        Ok((file.title(), rules, setup))
    }

    /// Opens the campaign, founding it first if this is its first start. A `seed` fixes its dice.
    pub fn start(config: Config, now: Time, seed: Option<Key>) -> Result<Self> {
        let (name, rules, setup) = Self::read_files(&config)?;
        let store = Store::open(&config.database, &config.backups)?;
        store.atomically(|| {
            if store.charter()?.is_none() {
                let [random_seed, secret] = [(); 2].map(|()| Key::new(&rand::random::<[u8; 32]>()));
                let (seed, map) = (seed.unwrap_or(random_seed), setup.map.clone());
                let (mut game, key) = (setup.game.clone(), derived_key(&seed, "stage 1"));
                game.players.iter_mut().for_each(|player| player.salt_ids(id_salt(&seed, &player.name)));
                store.found_campaign(&Charter { name, key: derived_key(&seed, "campaign"), seed, secret, map })?;
                store.set_rules_from(0, &rules)?;
                store.set_note("signing up", &true)?;
                store.add_stage(&Stage {
                    id: 1,
                    turn: game.turn,
                    phase: Phase::Orders,
                    opened_at: now,
                    since: Time::UNIX_EPOCH,
                    deadline: now,
                    closed: false,
                    key,
                    game,
                })?;
            }
            Ok(())
        })?;
        let host = Self::open(config)?;
        host.work(now, |desk| {
            desk.take_contacts(&setup.contacts)?;
            desk.take_rules(&rules)?;
            desk.store.hurry(now)?;
            match (host.is_signing_up()?, desk.stage.game.players.is_empty()) {
                (true, true) => desk.announce(
                    "sign-up",
                    &Notice::SignUp { points: rules.army.starting_points, codices: rules.codices.clone() },
                ),
                (true, false) => desk.open_first_turn(""),
                (false, _) => Ok(()),
            }
        })?;
        Ok(host)
    }
}

fn take_if_changed<T: Clone + PartialEq>(kept: &mut Option<T>, was: Option<&T>, written: &Option<T>) {
    if was != written.as_ref() {
        kept.clone_from(written);
    }
}

impl Desk<'_> {
    /// Each detail is taken from the file only when it has changed there, so that the file does not undo a command.
    fn take_contacts(&self, written: &[Contact]) -> Result<()> {
        let earlier: Vec<Contact> = self.store.note("contacts in the file")?.unwrap_or_default();
        for contact in written.iter().filter(|contact| !earlier.contains(contact)) {
            ensure!(
                self.game.find_player(&contact.player).is_some(),
                "{} names a player, {}, who is not in the running campaign. Its armies are read only at the first start: remove this one, and add it with `turnwarden application add`",
                self.host.config.campaign.display(),
                contact.player
            );
            let (was, mut merged) =
                (earlier.iter().find(|one| one.player == contact.player), self.host.contact(&contact.player)?);
            take_if_changed(&mut merged.account, was.and_then(|was| was.account.as_ref()), &contact.account);
            take_if_changed(&mut merged.email, was.and_then(|was| was.email.as_ref()), &contact.email);
            take_if_changed(&mut merged.language, was.and_then(|was| was.language.as_ref()), &contact.language);
            self.save_contact(merged)?;
        }
        self.store.set_note("contacts in the file", &written)
    }

    pub(super) fn save_contact(&self, contact: Contact) -> Result<()> {
        let mut contacts = self.host.contacts()?;
        contacts.retain(|other| other.player != contact.player);
        for other in contacts.iter_mut().filter(|other| other.account == contact.account) {
            other.account = None;
        }
        contacts.push(contact);
        self.store.set_note("contacts", &contacts)?;
        self.store.hurry(self.now)
    }

    fn take_rules(&mut self, rules: &Ruleset) -> Result<()> {
        let latest = self.store.rules_for(u32::MAX)?;
        if serde_json::to_value(&latest)? == serde_json::to_value(rules)? {
            return Ok(());
        }
        let earliest = self.first_unplayed_turn();
        let from = rules.from_turn.unwrap_or(self.stage.turn + u32::from(!self.host.is_signing_up()?));
        ensure!(
            from >= earliest,
            "the ruleset has changed, but says from_turn = {from}, and that turn has been played. Set it to {earliest} or later, or remove it"
        );
        let terrains = self.host.map.places().map(|place| &self.host.map.territory(place).terrain);
        let buildings = self.game.land.iter().flat_map(|land| land.buildings.iter().chain(&land.planned));
        let upgrades = self
            .game
            .players
            .iter()
            .flat_map(|player| player.units())
            .flat_map(|unit| &unit.upgrades)
            .map(|taken| &taken.id);
        let mut lost = (terrains.filter(|id| rules.terrains.get(id).is_none()))
            .chain(buildings.filter(|id| rules.buildings.get(id).is_none()))
            .chain(upgrades.filter(|id| rules.upgrades.get(id).is_none()));
        if let Some(id) = lost.next() {
            anyhow::bail!("the ruleset no longer has \"{id}\", which the campaign uses. Put that row back");
        }
        drop(lost);
        self.store.set_rules_from(from, rules)?;
        self.record(&Action::Noted, &format!("a changed ruleset applies from turn {from}"), "")?;
        self.reload()
    }

    /// Ends the sign-up, if there was one.
    pub fn open_first_turn(&mut self, reason: &str) -> Result<()> {
        ensure!(self.host.is_signing_up()?, "the campaign has started already");
        ensure!(!self.game.players.is_empty(), "nobody has joined yet. See `turnwarden application list`");
        self.store.set_note("signing up", &false)?;
        self.record(&Action::Noted, "opened the first turn", reason)?;
        (self.stage.opened_at, self.stage.deadline) = (self.now, self.next_deadline(Phase::Orders)?);
        self.store.save_timing(&self.stage)?;
        let keys = Keys { stage: &self.stage.key, next: &self.stage.key, campaign: &self.host.key };
        let played = Played::nothing(self.game.clone(), Phase::Battles);
        let (view, language) = (PublicView::opening(self.world(), &played, &keys), self.host.config.language);
        let chart = Chart::public(self.world(), &played).at_the_start();
        self.publish(0, None, "opening", &self.edition(language, "opening.txt", &view, chart)?)?;
        self.active_players().try_for_each(|(id, name)| self.welcome(0, id, &format!("welcome {name}")))?;
        self.answer_kept_orders()
    }

    /// A report on a player's army as it stands.
    pub fn portrait(&self, id: PlayerId) -> Result<Edition> {
        let played = Played::nothing(self.game.clone(), Phase::Battles);
        let chart = Chart::public(self.world(), &played).at_the_start().with_secrets_of(self.world(), &played, id);
        let language = self.host.contact(&self.game[id].name)?.language.unwrap_or(self.host.config.language);
        self.edition(
            language,
            "report.txt",
            &PlayerView::welcome(self.world(), &self.game, id, self.stage.phase),
            chart,
        )
    }

    /// A first report, filed under the stage that ended before the player came.
    pub(super) fn welcome(&self, stage: i64, id: PlayerId, label: &str) -> Result<()> {
        self.publish(stage, Some(&self.game[id].name), label, &self.portrait(id)?)
    }

    /// The schedule's first that leaves the players their minimum of time.
    pub(super) fn next_deadline(&self, phase: Phase) -> Result<Time> {
        let rhythm = &self.host.config.rhythm;
        let schedule = if phase == Phase::Orders { &rhythm.orders } else { &rhythm.battles };
        schedule.after(self.now + rhythm.minimum).context("the schedule has no more deadlines")
    }
}
