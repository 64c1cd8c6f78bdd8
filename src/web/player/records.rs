//! What a player looks up: the quest, the ledger, past scouting and the rules in force.

use anyhow::Result;
use serde_json::{Value, json};

use crate::campaign::Snapshot;
use crate::campaign::cycle::outlook::Outlook;
use crate::report::affairs::Affairs;
use crate::rules::map::Place;
use crate::rules::quest::{Condition, Goal};
use crate::store::records::Filed;

/// Older findings are in the reports themselves.
const REPORTS_SEARCHED: usize = 24;

pub fn all(snapshot: &Snapshot, outlook: &Outlook) -> Result<Value> {
    let report = |Filed { stage, chart, ledger, .. }| json!({ "stage": stage, "turn": chart.turn, "phase": chart.phase, "orders": ledger });
    Ok(json!({
        "quest": quest(snapshot, outlook),
        "reports": snapshot.store.editions_filed_for(Some(&outlook.player()))?.into_iter().map(report).collect::<Vec<_>>(),
        "scouting": scouting(snapshot, outlook, None)?,
        "story": snapshot.store.story_of(&outlook.player())?,
        "affairs": Affairs::of(snapshot.world(), &snapshot.game),
        "rules": outlook.world().rules,
    }))
}

fn quest(snapshot: &Snapshot, outlook: &Outlook) -> Vec<Value> {
    let (world, game) = (snapshot.world(), &snapshot.game);
    let step = |goal: &Goal, condition: &Condition| {
        let (reached, needed) = condition.progress(world, game, outlook.id, goal);
        let mut step = match condition {
            Condition::Hold { places, .. } => {
                let missing: Vec<Place> =
                    places.iter().copied().filter(|&place| game[place].owner != Some(outlook.id)).collect();
                json!({ "id": "hold", "places": world.map.names(places), "missing": world.map.names(&missing) })
            }
            Condition::Terrain { terrain, .. } => {
                json!({ "id": "terrain", "name": world.rules.terrains.name_of(terrain) })
            }
            Condition::Building(id) => json!({ "id": "building", "name": world.rules.buildings.name_of(id) }),
            Condition::Income(_) => json!({ "id": "income" }),
            Condition::Wins(_) => json!({ "id": "wins" }),
        };
        step["reached"] = reached.into();
        step["needed"] = needed.into();
        step
    };
    let goal = |(medal, goal): (_, &Goal)| {
        let steps: Vec<Value> = goal.conditions.iter().map(|condition| step(goal, condition)).collect();
        json!({ "medal": medal, "text": goal.text, "awarded": goal.awarded, "steps": steps })
    };
    game[outlook.id].quest.iter().map(goal).collect()
}

/// From the player's own reports, the latest first. For one place, only the latest report that has news of it.
pub fn scouting(snapshot: &Snapshot, outlook: &Outlook, place: Option<Place>) -> Result<Vec<Value>> {
    let code = place.map(|place| outlook.world().map.code(place));
    // It may have had another title when the report was written.
    let is_it = |name: &str, code: &String| name == code || name.starts_with(&format!("{code} ("));
    let mut reports = snapshot.store.secrets_filed_for(&outlook.player())?;
    reports.retain(|(_, secrets)| secrets.scouted().any(|scouted| place.is_none_or(|place| place == scouted)));
    let mut found = Vec::new();
    for (id, _) in reports.into_iter().take(REPORTS_SEARCHED) {
        let report: Value = serde_json::from_str(&snapshot.store.data_and_document(id)?.0)?;
        let entries = ["intel", "sightings"].into_iter().filter_map(|list| report[list].as_array()).flatten();
        let is_news = |entry: &&Value| {
            entry["level"] != "none"
                && code.as_ref().is_none_or(|code| is_it(entry["place"].as_str().unwrap_or_default(), code))
        };
        let age = u64::from(snapshot.first_unplayed_turn()).saturating_sub(report["turn"].as_u64().unwrap_or(0));
        found.extend(entries.filter(is_news).map(|entry| json!({ "turn": report["turn"], "age": age, "seen": entry })));
        if place.is_some() && !found.is_empty() {
            break;
        }
    }
    Ok(found)
}
