//! Starting a campaign from its files, and taking up later changes to them.

use anyhow::{Result, ensure};
use serde_json::json;

use super::cycle::{approval, draft, opening};
use super::people::contacts;
use super::settings::Settings;
use super::snapshot::{Snapshot, Transaction};
use super::state::{self, Campaign};
use super::{changes, remapping};
use crate::files::campaign::{CampaignFile, Contact, Setup};
use crate::files::ruleset;
use crate::files::source::Source;
use crate::i18n::{Phrase, phrase};
use crate::report::notice::Notice;
use crate::rules::dice::Key;
use crate::rules::ruleset::{Revision, Ruleset};
use crate::stage::Phase;
use crate::store::records::{Charter, Content, Entry, Keys, Label, Message, Progress, Reason, Stage};
use crate::store::{Store, Writer, backup};
use crate::time::Time;

/// The campaign as its files have it.
pub struct Files {
    pub name: String,
    pub rules: Ruleset,
    pub setup: Setup,
}

impl Files {
    pub fn read(settings: &Settings) -> Result<Self, Phrase> {
        let source = Source::read(&settings.campaign_file)?;
        let rules = ruleset::load(settings.ruleset_file.as_deref())?;
        let file: CampaignFile = source.parse()?;
        let setup = file.build_with(&source, &rules, &settings.texts("").languages())?;
        Ok(Self { name: file.title(), rules, setup })
    }
}

/// Opens the campaign, founding it first if this is its first start. A `seed` fixes its dice.
pub fn start(settings: Settings, now: Time, seed: Option<Key>) -> Result<Campaign> {
    let files = Files::read(&settings)?;
    let check_never_started = || state::lost(&settings).map_or(Ok(()), Err);
    if Store::is_blank(&settings.database) {
        check_never_started()?;
    }
    Store::open(&settings.database, &settings.backups)?.write(|store| {
        if let Some(charter) = store.charter()? {
            return rename(store, &charter.name, &files.name);
        }
        check_never_started()?;
        found(store, &files, Keys::draw(seed), now)
    })?;
    let mut campaign = Campaign::open(settings.clone())?;
    if campaign.transact(now, |tx| remapping::take(tx, &files.setup))? {
        campaign = Campaign::open(settings)?;
    }
    changes::make(&campaign, now, |tx| {
        take_contacts(tx, &files.setup.contacts)?;
        take_revision(tx)?;
        take_rules(tx, &files.rules)?;
        draft::review_wording(tx)?;
        tx.store.retry_all_now(now)?;
        match (tx.progress.signing_up, tx.start.players.is_empty()) {
            (true, true) => {
                let notice = Notice::SignUp {
                    points: files.rules.army.starting_points,
                    codices: files.rules.codices.clone(),
                    has_account: tx.campaign.settings.account_name.is_some(),
                    sends_letters: tx.campaign.settings.sends_letters(),
                };
                tx.outbox().announce(&Label::notice("sign-up"), &notice)
            }
            (true, false) => opening::open_first_turn(tx, &Reason::NONE),
            (false, _) => Ok(()),
        }
    })?;
    // It is by a backup that a lost campaign is told from a new one.
    if backup::newest(&campaign.settings.backups).is_none() {
        changes::make(&campaign, now, |tx| approval::back_up(tx))?;
    }
    // Now, so that an approval which is waiting to be read finds the draft that it names.
    if let Err(error) = draft::refresh(&campaign, now) {
        tracing::warn!("cannot make the draft yet: {error:#}");
    }
    Ok(campaign)
}

fn found(store: &Writer, files: &Files, keys: Keys, now: Time) -> Result<()> {
    let mut game = files.setup.game.clone();
    game.players.iter_mut().for_each(|player| player.salt_ids(keys.unit_id_salt(&player.name)));
    let stage = Stage::open(1, game.turn, Phase::Orders, now, Time::UNIX_EPOCH, now, keys.of_stage(1, None));
    store.found_campaign(&Charter { name: files.name.clone(), keys, map: files.setup.map_with_its_picture()? })?;
    store.save_progress(&Progress { signing_up: true, ..Progress::default() })?;
    store.set_rules_from(0, &files.rules)?;
    store.add_stage(&stage, &game)
}

/// A post that is still waiting goes out under the new name.
fn rename(store: &Writer, old: &str, new: &str) -> Result<()> {
    if old == new {
        return Ok(());
    }
    for post in store.waiting()?.into_iter().filter(|one| one.message.reader.is_none()) {
        let document = match &post.message.content {
            Content::Words { document, .. } => document.clone(),
            Content::Edition { id, .. } => store.edition(*id)?.document,
            Content::Draft { .. } => continue,
        };
        if let Some(document) = document.retitled(old, new) {
            let content = Content::Words { document, picture_of: post.message.content.edition() };
            store.reword(&post.label, &Message { reader: None, content })?;
        }
    }
    store.set_name(new)
}

fn take_if_changed<T: Clone + PartialEq>(kept: &mut Option<T>, was: Option<&T>, written: &Option<T>) {
    if was != written.as_ref() {
        kept.clone_from(written);
    }
}

/// Each detail is taken from the file only when it has changed there, so that the file does not undo a command.
fn take_contacts(tx: &Transaction, written: &[Contact]) -> Result<()> {
    let earlier = tx.store.contacts_in_file()?;
    for contact in written.iter().filter(|contact| !earlier.contains(contact)) {
        let unknown = phrase!("campaign_file.unknown_player", player = contact.player);
        ensure!(tx.game.find_army(&contact.player).is_some(), unknown.at(&tx.campaign.settings.campaign_file));
        let was = earlier.iter().find(|one| one.player == contact.player);
        let mut merged = tx.store.contact(&contact.player)?;
        take_if_changed(&mut merged.account, was.and_then(|was| was.account.as_ref()), &contact.account);
        take_if_changed(&mut merged.email, was.and_then(|was| was.email.as_ref()), &contact.email);
        take_if_changed(&mut merged.language, was.and_then(|was| was.language.as_ref()), &contact.language);
        contacts::save(tx, &merged)?;
    }
    tx.store.set_contacts_in_file(written)
}

/// A turn that has begun ends as it began. Rules that were set for later turns keep their turns.
fn take_revision(tx: &mut Transaction) -> Result<()> {
    let from = tx.stage.turn + u32::from(!tx.progress.signing_up);
    let mut coming = vec![(from, tx.store.rules_for(from)?)];
    coming.extend(tx.store.rulesets_after(from)?);
    if coming.iter().all(|(_, rules)| rules.revision == Revision::LATEST) {
        return Ok(());
    }
    for (turn, rules) in coming {
        tx.store.set_rules_from(turn, &Ruleset { revision: Revision::LATEST, ..rules })?;
    }
    tx.note(&Entry::RulesChanged { turn: from }, &Reason::NONE)?;
    tx.reload()
}

fn take_rules(tx: &mut Transaction, rules: &Ruleset) -> Result<()> {
    if json!(tx.store.rules_for(u32::MAX)?) == json!(rules) {
        return Ok(());
    }
    let earliest = tx.first_unplayed_turn();
    let from = rules.from_turn.unwrap_or(tx.stage.turn + u32::from(!tx.progress.signing_up));
    ensure!(from >= earliest, phrase!("ruleset.turn_played", from, earliest));
    if let Some(row) = row_in_use_but_not_in(tx, rules) {
        return Err(phrase!("ruleset.row_in_use", row).into());
    }
    let map = &tx.campaign.map;
    let barred = map.with_barriers(rules);
    if let Some(at) = map.places().find(|&at| barred.territory(at).impassable != map.territory(at).impassable) {
        return Err(phrase!("house.barrier_changed", row = map.territory(at).terrain).into());
    }
    tx.store.set_rules_from(from, rules)?;
    tx.note(&Entry::RulesChanged { turn: from }, &Reason::NONE)?;
    tx.reload()?;
    draft::review_figures(tx)
}

fn row_in_use_but_not_in<'a>(Snapshot { campaign, game, .. }: &'a Snapshot, rules: &Ruleset) -> Option<&'a String> {
    let mut terrains = campaign.map.places().map(|place| &campaign.map.territory(place).terrain);
    let mut buildings = game.land.iter().flat_map(|land| land.buildings.iter().chain(&land.planned));
    let units = game.players.iter().flat_map(|player| player.units());
    let mut upgrades = units.flat_map(|unit| &unit.upgrades).map(|taken| &taken.id);
    (terrains.find(|id| rules.terrains.get(id).is_none()))
        .or_else(|| buildings.find(|id| rules.buildings.get(id).is_none()))
        .or_else(|| upgrades.find(|id| rules.upgrades.get(id).is_none()))
}
