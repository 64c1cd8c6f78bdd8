//! What each of the console's pages shows.

use anyhow::Result;
use serde_json::{Value, json};

use super::changes;
use crate::campaign::cycle::{battle_receipts, rhythm};
use crate::campaign::inputs::log::Log;
use crate::campaign::outbox::parcel::undated;
use crate::campaign::people::applications::{self, Application};
use crate::campaign::people::{contacts, members};
use crate::campaign::secrets::{self, Holder};
use crate::campaign::{Snapshot, gm};
use crate::i18n::{Phrase, phrase};
use crate::report::draft::Caution;
use crate::report::house::HouseView;
use crate::rules::battle::{Battle, Role, Ruling};
use crate::rules::ruleset::Term;
use crate::rules::state::PlayerId;
use crate::store::records::{Channel, Edition, Logged};
use crate::time::Span;
use crate::web::battle_form;
use crate::web::fields::Fields;
use crate::web::page::Page;

const LOG_LINES: usize = 100;
/// The overview reloads itself for this long after a read has been asked for.
const READ_TAKES: Span = Span::from_secs(12);

/// What the forms offer.
pub fn choices(page: Page, snapshot: &Snapshot) -> Result<Value> {
    let game = snapshot.latest_game()?;
    let groups = game.players.iter().flat_map(|player| &player.groups);
    let buildings =
        snapshot.rules.buildings.iter().map(|row| (&row.id, page.word(phrase!("map.term", name = row.name()))));
    let terrains =
        snapshot.rules.terrains.iter().map(|row| (&row.id, page.word(phrase!("map.term", name = row.name()))));
    let languages =
        page.texts.languages().into_iter().map(|one| (one, page.texts.word(one, &phrase!("language.name"))));
    Ok(json!({
        "players": game.player_ids().into_iter().map(|id| &game[id].name).collect::<Vec<_>>(),
        "armies": game.players.iter().map(|player| &player.name).collect::<Vec<_>>(),
        "groups": groups.map(|group| &group.name).collect::<Vec<_>>(),
        "units": game.players.iter().flat_map(|player| player.units()).map(|unit| &unit.name).collect::<Vec<_>>(),
        "buildings": buildings.collect::<Vec<_>>(),
        "terrains": terrains.collect::<Vec<_>>(),
        "languages": languages.collect::<Vec<_>>(),
    }))
}

/// `refused` is a form that is to be shown as it was filled in.
pub fn battles(page: Page, snapshot: &Snapshot, log: &Log, refused: Option<&Fields>) -> Result<Vec<Value>> {
    let one = |battle: &Battle| {
        let receipt = battle_receipts::summary(snapshot, log, battle);
        let dossier = log.dossier(snapshot.world(), &snapshot.game, battle);
        let ruled = if let Some(Ruling::Fought(report)) = &dossier.ruled { Some(report) } else { None };
        let reported = Role::BOTH.into_iter().find_map(|role| dossier.report_of(role));
        let typed = refused
            .filter(|fields| fields.text("command") == "battle result" && fields.text("battle") == battle.number);
        Ok(json!({
            "versions": receipt.dossier.versions,
            "html": page.html("page.dossier", &receipt)?,
            "form": battle_form::view(&snapshot.game, battle, [ruled, reported], typed),
        }))
    };
    snapshot.game.battles.iter().map(one).collect()
}

pub fn overview(snapshot: &Snapshot, log: &Log) -> Result<Value> {
    let Snapshot { campaign, store, game, .. } = snapshot;
    let orders = log.orders();
    let player = |id: PlayerId| {
        let army = game[id].army_id();
        let lines: Vec<&String> = orders.get(&army).into_iter().flat_map(|standing| standing.lines()).collect();
        Ok(json!({ "id": id, "pass": secrets::of(&campaign.keys, store, Holder::Player(army))?.pass, "lines": lines }))
    };
    let application = |Application { receipt, nick, .. }| json!({ "number": receipt.number, "name": receipt.name, "nick": nick, "sound": receipt.sound, "asks": !receipt.questions.is_empty() });
    let thread = store.channel(Channel::Thread)?;
    let messages = store.channel(Channel::Account)?;
    let replies = store.channel(Channel::Address)?;
    Ok(json!({
        "players": game.player_ids().into_iter().map(player).collect::<Result<Vec<_>>>()?,
        "applications": applications::waiting(snapshot)?.into_iter().map(application).collect::<Vec<_>>(),
        "arriving": snapshot.arriving()?,
        "published": store.find_edition(None, None)?.map(|(stage, _)| stage),
        "restored": snapshot.progress.restored.is_some(),
        "is_reading": store.read_asked_at()?.is_some_and(|asked| snapshot.now < asked + READ_TAKES),
        "channels": [
            { "name": "forum", "on": true, "read": thread.read_at, "topics": ["reading", "login", "wall", "posting", "held"] },
            { "name": "messages", "on": messages.in_use || (campaign.settings.account_name.is_some() && thread.read_at.is_none()), "read": messages.read_at, "topics": ["messages", "full_inbox"] },
            { "name": "mailbox", "on": campaign.settings.reads_replies, "read": replies.read_at, "topics": ["mailbox"] },
        ],
    }))
}

pub fn draft(page: Page, snapshot: &Snapshot) -> Result<Value> {
    let Snapshot { campaign, store, stage, .. } = snapshot;
    let Some(draft) = snapshot.waiting_draft()? else { return Ok(json!({})) };
    let editions = store.editions_of(draft.id)?;
    let show = |(index, edition): (usize, &Edition)| {
        let document = undated(campaign, edition);
        let with_map = || page.html_with_map(&document, edition, &format!("map-{index}.svg"));
        let html = if campaign.settings.pictures { with_map() } else { document.html() };
        json!({ "player": edition.picture.readers_name(), "lang": edition.language, "html": html })
    };
    let mut shown = editions.iter().enumerate().map(show);
    let caution = |one: &Caution| {
        let has_button =
            matches!(one, Caution::Unsettled { .. } | Caution::LateChange { .. } | Caution::QuestMet { .. });
        let words = page.texts.say(page.language, if has_button { "brief" } else { "caution" }, one)?;
        Ok(json!({ "facts": one, "html": words.html() }))
    };
    let cautions = draft.note.cautions.iter().filter(|one| !matches!(one, Caution::Rerun { .. }));
    let earlier = store.uncorrected_draft(stage.id)?;
    let earlier_editions = earlier.as_ref().map(|earlier| store.editions_of(earlier.id)).transpose()?;
    Ok(json!({
        "code": draft.code,
        "next_deadline": rhythm::next_deadline(snapshot, stage.phase.next(&store.result_of(&draft)?)).ok(),
        "cautions": cautions.map(caution).collect::<Result<Vec<_>>>()?,
        "notes": page.html("page.draft_notes", &draft.note)?,
        "earlier": earlier.map(|earlier| earlier.code),
        "changes": earlier_editions.map(|old| changes::between(&old, &editions)),
        "post": shown.next(),
        "reports": shown.collect::<Vec<_>>(),
    }))
}

/// `map-0.svg` is the post's, and the reports' follow.
pub fn draft_map(snapshot: &Snapshot, name: &str) -> Result<Option<String>> {
    let index = name.strip_prefix("map-").and_then(|rest| rest.strip_suffix(".svg")?.parse::<usize>().ok());
    let Some((index, draft)) = index.zip(snapshot.waiting_draft()?) else { return Ok(None) };
    let Some(&id) = snapshot.store.edition_ids_of(draft.id)?.get(index) else { return Ok(None) };
    let edition = snapshot.store.edition(id)?;
    snapshot.campaign.svg(snapshot.store, &edition.picture, edition.language).map(Some)
}

pub fn house(page: Page, snapshot: &Snapshot) -> Result<Value> {
    let mut view = json!(HouseView::of(snapshot.world(), &snapshot.latest_game()?, gm::coming_events(snapshot)));
    let players = snapshot.game.players.iter().map(|army| (format!("player {}", army.name), army.name.to_string()));
    let terrains = snapshot.rules.terrains.iter().filter(|row| !row.impassable);
    let terrains =
        terrains.map(|row| (format!("terrain {}", row.id), page.word(phrase!("map.term", name = row.name()))));
    view["scopes"] = json!(players.chain(terrains).collect::<Vec<_>>());
    Ok(view)
}

pub fn powers(page: Page, snapshot: &Snapshot, log: &Log) -> Result<Value> {
    let line = |one: Logged| {
        json!({
            "number": one.id,
            "time": page.word(phrase!("time.in_digits", time = one.at)),
            "summary": page.word(Phrase::of("log", &one.entry)),
            "reason": page.word(Phrase::of("reason", &one.reason)),
            "by": one.second_gm,
            "undo": gm::undoable(snapshot, log).any(|undoable| undoable.id == one.id),
        })
    };
    let mut published = snapshot.store.standing_stages()?;
    published.pop();
    Ok(json!({
        "log": snapshot.store.all_actions()?.into_iter().rev().take(LOG_LINES).map(line).collect::<Vec<_>>(),
        "stages": published.iter().map(|stage| (stage.turn, stage.phase)).collect::<Vec<_>>(),
        "members": members::as_shown(snapshot)?,
        "accounts": snapshot.store.known_accounts()?,
        "contacts": snapshot.store.contacts()?.into_iter().map(|one| contacts::as_shown(snapshot, one)).collect::<Vec<_>>(),
    }))
}
