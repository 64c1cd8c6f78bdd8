//! The campaign's story, put together from what has been published. Its secrets are added once it is over.

use anyhow::Result;
use serde_json::{Value, json};

use crate::campaign::Snapshot;
use crate::campaign::people::members;
use crate::report::army::OwnGroup;
use crate::report::public::GoalView;
use crate::rules::state::{ArmyId, PlayerId};
use crate::store::records::Filed;

pub const PAGE: &str = "chronicle.html";

/// A published stage, and the view that its post or report was made from.
type Told = (Filed, Value);

fn told_to(snapshot: &Snapshot, reader: Option<&ArmyId>) -> Result<Vec<Told>> {
    let read = |filed: Filed| {
        let mut data: Value = serde_json::from_str(&snapshot.store.data_and_document(filed.id)?.0)?;
        keep_what_is_told(&mut data);
        Ok((filed, data))
    };
    snapshot.store.editions_filed_for(reader)?.into_iter().filter(|filed| filed.stage > 0).map(read).collect()
}

/// A long campaign's views are too large to hold whole.
fn keep_what_is_told(data: &mut Value) {
    let keep = |value: &mut Value, keys: &str| {
        value.as_object_mut().into_iter().for_each(|all| all.retain(|key, _| keys.split(' ').any(|kept| kept == key)));
    };
    keep(data, "story news players outcomes events adjustments");
    for (list, keys) in [
        ("players", "name nicks out income territories events"),
        ("outcomes", "number place attacker defender winner result"),
    ] {
        data.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten().for_each(|one| keep(one, keys));
    }
}

fn items<'a>(data: &'a Value, list: &str) -> impl Iterator<Item = &'a Value> {
    data[list].as_array().into_iter().flatten()
}

pub fn view(snapshot: &Snapshot) -> Result<Value> {
    let stages = told_to(snapshot, None)?;
    let mut nicks = members::nicks(snapshot, &snapshot.game)?;
    let mut armies = Vec::new();
    for id in snapshot.game.player_ids() {
        let army = &snapshot.game[id];
        let story = Some(snapshot.store.story_of(&army.army_id())?).filter(|story| story.is_public);
        let hero = army.hero().filter(|_| story.is_some());
        armies.push(json!({
            "id": id,
            "name": army.name,
            "nicks": nicks.remove(&army.name),
            "codex": army.codex,
            "out": army.out,
            "hero": hero.map(|hero| &hero.name),
            "story": story.map(|story| story.text),
            "battles": stages.iter().flat_map(|stage| battles(stage, id)).collect::<Vec<_>>(),
            "secrets": snapshot.is_over().then(|| secrets(snapshot, id)).transpose()?,
        }));
    }
    let turns = stages.chunk_by(|one, other| one.0.chart.turn == other.0.chart.turn).map(|stages| {
        let posts: Vec<Value> = stages.iter().map(|(filed, post)| json!({ "id": filed.stage, "post": post })).collect();
        json!({ "turn": stages[0].0.chart.turn, "stages": posts })
    });
    Ok(json!({ "armies": armies, "turns": turns.collect::<Vec<_>>() }))
}

/// The army is found by the name that it had then.
fn battles((filed, post): &Told, id: PlayerId) -> Vec<Value> {
    let Some(name) = filed.chart.realms.get(id.0).map(|realm| json!(realm.name)) else { return Vec::new() };
    let own = items(post, "players").find(|player| player["name"] == name);
    let earlier = own.and_then(|own| items(own, "events").find(|event| event["id"] == "army_renamed"));
    let names = [Some(&name), earlier.map(|renaming| &renaming["was"])];
    let battle = |outcome: &Value| {
        let sides = [("attacker", "defender"), ("defender", "attacker")];
        let (own, other) = sides.into_iter().find(|(own, _)| names.contains(&Some(&outcome[*own])))?;
        let result = match &outcome["winner"] {
            Value::Null => "draw",
            winner if *winner == outcome[own] => "won",
            _ => "lost",
        };
        let is_decided = outcome["result"] == "fought" || outcome["result"] == "forfeit";
        is_decided.then(|| {
            json!({ "stage": filed.stage, "number": outcome["number"], "place": outcome["place"], "against": outcome[other], "result": result })
        })
    };
    items(post, "outcomes").filter_map(battle).collect()
}

/// Only what the rules made, since what a player typed may hold an address.
fn secrets(snapshot: &Snapshot, id: PlayerId) -> Result<Value> {
    let army = &snapshot.game[id];
    let reports = told_to(snapshot, Some(&army.army_id()))?;
    let doings = reports.iter().map(|(filed, report)| {
        let moves = items(report, "events").filter(|event| event["id"] == "crept" || event["id"] == "sabotaged");
        let gifts = items(report, "adjustments").filter(|adjustment| adjustment["gift_of"].is_string());
        json!({ "turn": filed.chart.turn, "moves": moves.collect::<Vec<_>>(), "gifts": gifts.collect::<Vec<_>>() })
    });
    Ok(json!({
        "treasury": army.treasury,
        "quest": GoalView::all(&snapshot.game, id),
        "groups": army.groups.iter().map(|group| OwnGroup::of(snapshot.world(), group)).collect::<Vec<_>>(),
        "doings": doings.collect::<Vec<_>>(),
    }))
}
