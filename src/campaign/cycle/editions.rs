//! Writes the public post and each player's report, and publishes them.

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;

use crate::campaign::snapshot::{Snapshot, Transaction};
use crate::i18n::{Language, Texts};
use crate::report::picture::{Chart, Picture, Secrets};
use crate::report::player::PlayerView;
use crate::rules::World;
use crate::rules::economy::Common;
use crate::rules::state::PlayerId;
use crate::stage::{Phase, Played};
use crate::store::records::{Content, Edition, Label, Ledger, Recipient};

const REPORT: &str = "report.txt";

pub fn write(
    texts: &Texts,
    language: Language,
    layout: &str,
    view: &impl Serialize,
    picture: Picture,
) -> Result<Edition> {
    let data = json!(view);
    let ledger: Option<Ledger> = serde::Deserialize::deserialize(&data["orders"])?;
    Ok(Edition { language, document: texts.render(language, layout, view)?, picture, ledger, data: data.to_string() })
}

/// For everyone but those who were out before this stage. They hear only of the campaign's end.
pub fn reports(snapshot: &Snapshot, world: World, played: &Played, public: &Picture) -> Result<Vec<Edition>> {
    let mut readers = Vec::new();
    for id in played.game.player_ids() {
        let player = &played.game[id];
        let was_out = snapshot.start.players.get(id.0).is_some_and(|before| before.out);
        if was_out && player.out && played.game.winner.is_none() {
            continue;
        }
        let language = snapshot.campaign.language_of(snapshot.store, &Recipient::Player(player.army_id()))?;
        let earlier = snapshot.store.secrets_earlier_in_turn(&player.army_id(), &snapshot.stage)?;
        readers.push((id, language, Secrets::of(world, played, id).remembering(earlier)));
    }
    let common = Common::of(world, &played.game);
    let texts = &snapshot.campaign.texts;
    let report = |(id, language, secrets)| {
        write(texts, language, REPORT, &PlayerView::of(&common, played, id), public.with(secrets))
    };
    readers.into_par_iter().map(report).collect()
}

/// The game as it stands, with nothing having happened in it.
pub fn as_it_stands(snapshot: &Snapshot) -> (Played, Picture) {
    let played = Played::nothing(snapshot.game.clone(), Phase::Battles);
    let picture = Picture::public(Chart::public(snapshot.world(), &played).at_the_start());
    (played, picture)
}

/// A report on each of these armies as it stands.
pub fn portraits(snapshot: &Snapshot, players: &[PlayerId]) -> Result<Vec<Edition>> {
    let (played, public) = as_it_stands(snapshot);
    let world = snapshot.world();
    let common = Common::of(world, &played.game);
    let portrait = |&id: &PlayerId| {
        let language = snapshot.campaign.language_of(snapshot.store, &snapshot.recipient(id))?;
        let view = PlayerView::welcome(&common, &played, id, snapshot.stage.phase);
        write(&snapshot.campaign.texts, language, REPORT, &view, public.with(Secrets::of(world, &played, id)))
    };
    players.iter().map(portrait).collect()
}

/// Fills in the current deadline, files the stored edition `id` under `stage`, and sends it to its reader.
pub fn publish(tx: &Transaction, id: i64, edition: &Edition, stage: Option<i64>, label: &Label) -> Result<()> {
    let deadline = tx.campaign.texts.when(edition.language, Some(tx.stage.deadline));
    tx.store.publish_edition(id, stage, &deadline)?;
    send(tx, id, edition, label)
}

pub fn send(tx: &Transaction, id: i64, edition: &Edition, label: &Label) -> Result<()> {
    let content = Content::Edition { id, title: edition.document.title() };
    match edition.picture.reader() {
        Some(army) => tx.outbox().send(&label.and(&army), Recipient::Player(army), edition.language, content),
        None => tx.outbox().post(label, content),
    }
}

/// The same for editions that were in no draft.
pub fn publish_new(tx: &Transaction, editions: &[Edition], stage: Option<i64>, label: &Label) -> Result<()> {
    let ids = tx.store.add_editions(None, editions)?;
    ids.into_iter().zip(editions).try_for_each(|(id, edition)| publish(tx, id, edition, stage, label))
}
