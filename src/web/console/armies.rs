//! The console's pages on one army: one that is playing, or one that has applied.

use anyhow::Result;
use serde_json::{Value, json};

use crate::campaign::Snapshot;
use crate::campaign::cycle::editions;
use crate::campaign::founding::Files;
use crate::campaign::people::applications;
use crate::report::army::OwnGroup;
use crate::report::picture::Marks;
use crate::rules::World;
use crate::rules::decree::Decree;
use crate::rules::quest::{Condition, Quest};
use crate::rules::state::{Player, PlayerId};
use crate::store::records::{Action, Channel};
use crate::web::page::Page;
use crate::web::site::Site;

/// As the waiting draft leaves it, if there is one, since that is what a change is made to.
pub fn army(snapshot: &Snapshot, id: usize) -> Result<Option<Value>> {
    let world = snapshot.world();
    let game = snapshot.latest_game()?;
    let story = game.players.get(id).map(|army| snapshot.store.story_of(&army.army_id())).transpose()?;
    Ok(game.players.get(id).map(|army| {
        json!({
            "id": id,
            "name": army.name,
            "treasury": army.treasury,
            "citadel": world.map.code(army.citadel),
            "groups": army.groups.iter().map(|group| OwnGroup::of(world, group)).collect::<Vec<_>>(),
            "story": story,
            "quest": quest_fields(world, &army.quest),
        })
    }))
}

fn quest_fields(world: World, quest: &Quest) -> Value {
    let mut fields = json!({});
    for (medal, goal) in quest {
        let mut set = |name: &str, value: Value| fields[format!("{name}-{medal}")] = value;
        set("goal", json!(goal.text));
        set("reward", json!(goal.bonus));
        for condition in &goal.conditions {
            match condition {
                Condition::Hold { places, turns } => {
                    set("hold", json!(world.map.codes(places).join(", ")));
                    set("turns", json!(turns));
                }
                Condition::Terrain { terrain, count } => {
                    set("terrain", json!(terrain));
                    set("count", json!(count));
                }
                Condition::Income(income) => set("income", json!(income)),
                Condition::Wins(wins) => set("wins", json!(wins)),
                Condition::Building(building) => set("building", json!(building)),
            }
        }
    }
    fields
}

/// The army as it was let in, by an acceptance that has been taken back.
fn accepted_before(snapshot: &Snapshot, number: i64) -> Result<Option<Player>> {
    Ok(snapshot.store.all_actions()?.windows(2).rev().find_map(|pair| match (&pair[0].action, &pair[1].action) {
        (Action::Decree { decree: Decree::Join { army, .. }, .. }, &Action::Application { submission, .. }) => {
            (submission == number).then(|| (**army).clone())
        }
        _ => None,
    }))
}

pub fn application(site: &Site, page: Page, snapshot: &Snapshot, number: i64) -> Result<Option<Value>> {
    let Some(found) = applications::waiting(snapshot)?.into_iter().find(|one| one.receipt.number == number) else {
        return Ok(None);
    };
    let world = snapshot.world();
    let game = snapshot.latest_game()?;
    // The file is only a help here, and may have been changed since the map was taken from it.
    let written = Files::read(&site.campaign.settings).ok().filter(|files| files.setup.map.size() == world.map.size());
    let mut starts = written.map(|files| files.setup.starts).unwrap_or_default();
    let arriving = snapshot.arriving()?;
    starts.retain(|&start| {
        game[start].owner.is_none() && arriving.iter().all(|one| one.citadel != world.map.name(start))
    });
    let citadel = starts.first().copied();
    let marks = Marks {
        chosen: citadel.or(world.map.places().find(|&place| game[place].owner.is_none())),
        in_reach: starts,
        ..Marks::default()
    };
    let earlier = accepted_before(snapshot, number)?;
    let mut values = earlier.as_ref().map_or(json!({}), |army| quest_fields(world, &army.quest));
    values["army"] = json!(earlier.as_ref().map_or(&found.receipt.name, |army| &army.name));
    values["citadel"] = json!(marks.chosen.map(|place| world.map.code(place)).unwrap_or_default());
    let tabletop = site.tabletop();
    // A roster that the GM entered is signed with its army's name.
    let nick = match found.channel {
        Channel::Gm => snapshot.store.known_accounts()?.remove(found.account.as_deref().unwrap_or_default()),
        _ => Some(found.nick),
    };
    Ok(Some(json!({
        "number": number,
        "nick": nick,
        "sound": found.receipt.sound,
        "html": page.html(applications::LAYOUT, &found.receipt)?,
        "values": values,
        "lines": found.lines,
        "is_a_list": !found.receipt.units.is_empty(),
        "has_questions": !found.receipt.sound || !found.receipt.questions.is_empty(),
        "has_mail": site.campaign.settings.sends_letters(),
        "size": tabletop.size(),
        "map": tabletop.board(&editions::as_it_stands(snapshot).1, world, "../map.jpg") + &tabletop.marks(&marks, PlayerId(game.players.len())),
        "targets": tabletop.targets(world.map),
    })))
}
