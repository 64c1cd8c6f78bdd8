//! The whole campaign as text and pictures, secrets included, for a GM who has to finish it by hand.

use anyhow::Result;

use crate::campaign::cycle::{battle_receipts, editions, receipts};
use crate::campaign::people::contacts;
use crate::campaign::snapshot::Snapshot;
use crate::i18n::{Phrase, phrase};
use crate::orders::description::write_unit;

/// Each file's name, and its text.
pub fn files(snapshot: &Snapshot) -> Result<Vec<(String, String)>> {
    let Snapshot { campaign, store, stage, game, .. } = snapshot;
    let language = campaign.settings.gm.language;
    let line = |phrase: Phrase| campaign.texts.word(language, &phrase) + "\n";
    let log = snapshot.log()?;
    let mut files = vec![("map.svg".to_owned(), campaign.svg(store, &editions::as_it_stands(snapshot).1, language)?)];
    let mut index =
        line(phrase!("handover.heading", turn = stage.turn, phase = stage.phase, deadline = stage.deadline));
    index += &line(phrase!("handover.keys", stage_key = stage.key.hex(), secret_key = campaign.keys.dice.hex()));
    index += &format!("\n{}", line(phrase!("handover.players")));
    let players = game.player_ids();
    for (&id, portrait) in players.iter().zip(editions::portraits(snapshot, &players)?) {
        let file = format!("player-{}", id.0 + 1);
        let land: Vec<String> = game.owned_by(id).map(|place| campaign.map.name(place)).collect();
        index += &format!(
            "  {}",
            line(phrase!(
                "handover.player",
                contact = contacts::as_shown(snapshot, store.contact(&game[id].army_id())?),
                file,
                land
            ))
        );
        let mut text =
            portrait.document.with_deadline(&campaign.texts.when(portrait.language, Some(stage.deadline))).plain();
        if let Some(receipt) = receipts::standing(snapshot, &log, id) {
            text += &format!("\n\n{}", campaign.texts.render(portrait.language, receipts::LAYOUT, &receipt)?.plain());
        }
        let units: String = game[id].units().map(|unit| format!("\n{}", write_unit(unit))).collect();
        files.push((format!("{file}.txt"), format!("{text}\n{units}\n")));
        files.push((format!("{file}.svg"), campaign.svg(store, &portrait.picture, language)?));
    }
    for battle in &game.battles {
        let receipt = battle_receipts::summary(snapshot, &log, battle);
        index += &format!("\n{}\n", campaign.texts.render(language, battle_receipts::LAYOUT, &receipt)?.plain());
    }
    index += &format!("\n{}", line(phrase!("handover.log")));
    index.extend(store.all_actions()?.iter().map(|logged| format!("  {}", line(logged.line()))));
    let posts = store.editions_filed_for(None)?.into_iter().map(|filed| Ok(store.edition(filed.id)?.document.plain()));
    let history = posts.collect::<Result<Vec<_>>>()?.join("\n\n\n") + "\n";
    files.extend([("campaign.txt".into(), index), ("results.txt".into(), history)]);
    Ok(files)
}
