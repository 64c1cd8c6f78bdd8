//! The map editor's page and its forms.

use std::sync::{MutexGuard, PoisonError};

use anyhow::Result;
use axum::response::{IntoResponse, Redirect, Response};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::campaign::Snapshot;
use crate::campaign::gm::{Failure, Refusal};
use crate::campaign::remapping::{self, Freedom};
use crate::files::{fairness, generate, picture};
use crate::i18n::{Phrase, phrase};
use crate::report::picture::{Chart, Marks, Picture, Tabletop, terrain_colour};
use crate::rules::World;
use crate::rules::map::Place;
use crate::rules::ruleset::Term;
use crate::rules::state::{Game, PlayerId};
use crate::stage::{Phase, Played};
use crate::web::fields::Fields;
use crate::web::page::{self, Page};
use crate::web::site::{Hosting, Site};
use crate::web::workbench::Workbench;
use crate::web::workbench::plan::{HOLE, MAX_TERRITORIES, Plan};

/// It holds none in the demo, or for a map that is too large to edit.
fn open<'a>(site: &'a Site, snapshot: &Snapshot) -> Result<MutexGuard<'a, Option<Workbench>>> {
    let mut bench = site.workbench.lock().unwrap_or_else(PoisonError::into_inner);
    if bench.is_none() && site.campaign.map.size() <= MAX_TERRITORIES && matches!(site.hosting, Hosting::Real { .. }) {
        *bench = Some(Workbench::open(snapshot, remapping::freedom(snapshot)?)?);
    }
    Ok(bench)
}

/// None in the demo, whose files are its own.
pub fn view(site: &Site, page: Page, snapshot: &Snapshot) -> Result<Option<Value>> {
    let Hosting::Real { .. } = site.hosting else { return Ok(None) };
    let mut bench = open(site, snapshot)?;
    let Some(bench) = bench.as_mut() else { return Ok(Some(json!({ "limit": MAX_TERRITORIES }))) };
    let mut map = bench.plan().with_holes();
    map.backdrop = bench.backdrop();
    let plan = bench.plan();
    let rules = &snapshot.rules;
    let terrains = rules.terrains.iter().map(|row| {
        let name = page.word(phrase!("map.term", name = row.name()));
        json!({ "id": row.id, "name": name, "colour": terrain_colour(rules, &row.id), "income": row.income })
    });
    let chosen = bench.chosen.map(|place| map.territory(place));
    Ok(Some(json!({
        "limit": null,
        "freedom": remapping::freedom(snapshot)?,
        "grid": plan.grid(),
        "has_picture": map.backdrop.is_some(),
        "count": plan.land(rules).size(),
        "is_changed": bench.is_changed(),
        "may_undo": bench.may_undo(),
        "chosen": chosen.map(|one| json!({ "name": one.name, "title": one.title().unwrap_or_default() })),
        "terrains": terrains.collect::<Vec<_>>(),
        "players": generate::PLAYERS.collect::<Vec<_>>(),
        "board": board(World { rules, map: &map }, plan, bench.chosen),
        "fairness": fairness_of(page, snapshot, plan),
        "megabytes": picture::MAX_MEGABYTES,
    })))
}

fn board(world: World, plan: &Plan, chosen: Option<Place>) -> Value {
    let map = world.map;
    let tabletop = Tabletop::of(map);
    let empty = Played::nothing(Game::new(1, map), Phase::Orders);
    let marks = Marks {
        in_reach: plan.starts.iter().filter_map(|name| map.find(name)).collect(),
        holes: map.places().filter(|&place| map.territory(place).terrain == HOLE).collect(),
        chosen,
        ..Marks::default()
    };
    // The digest makes a browser fetch a new picture, and keep an old one.
    let picture = format!("map-picture.jpg?{}", hex::encode(&Sha256::digest(json!(plan.picture).to_string())[..6]));
    let drawn = tabletop.board(&Picture::public(Chart::public(world, &empty)), world, &picture);
    json!({ "size": tabletop.size(), "map": drawn + &tabletop.marks(&marks, PlayerId(0)), "targets": tabletop.targets(map) })
}

fn fairness_of(page: Page, snapshot: &Snapshot, plan: &Plan) -> Value {
    let map = plan.land(&snapshot.rules);
    let world = World { rules: &snapshot.rules, map: &map };
    let starts: Vec<(String, Place)> =
        plan.starts.iter().filter_map(|name| Some((name.clone(), map.find(name)?))).collect();
    let citadels: Vec<Place> = starts.iter().map(|&(_, place)| place).collect();
    let steps: Vec<Vec<u32>> = citadels.iter().map(|&citadel| map.distances([citadel])).collect();
    let faults = fairness::faults(world, &starts).into_iter().map(|fault| page.word(fault));
    let row = |((name, _), start): (&(String, Place), fairness::Start)| json!({ "name": name, "start": start });
    let rows = starts.iter().zip(fairness::measure(world, &citadels, &steps)).map(row);
    json!({ "starts": rows.collect::<Vec<_>>(), "faults": faults.collect::<Vec<_>>() })
}

pub fn act(site: &Site, page: Page, snapshot: &Snapshot, fields: &Fields) -> Result<Response, Failure> {
    let mut bench = open(site, snapshot)?;
    let (Some(bench), Hosting::Real { reload, .. }) = (bench.as_mut(), &site.hosting) else {
        return Ok(page.not_found()?);
    };
    let freedom = remapping::freedom(snapshot)?;
    let tool = fields.text("tool");
    let done = match tool {
        "save" => bench.save(snapshot, freedom),
        "undo" => bench.undo(),
        "discard" => bench.discard(),
        _ => bench.touch(fields, &snapshot.rules, freedom),
    };
    done.map_err(|problem| Refusal::Mistyped { problem })?;
    if tool != "save" {
        return Ok(Redirect::to("./map").into_response());
    }
    reload.asked.notify_one();
    Ok(page.show("saved.html", json!({ "next": "./map" }))?)
}

/// With no `bytes`, the file was over the limit.
pub fn upload(site: &Site, snapshot: &Snapshot, bytes: Option<&[u8]>) -> Result<Result<(), Phrase>> {
    let freedom = remapping::freedom(snapshot)?;
    Ok(match open(site, snapshot)?.as_mut().filter(|_| freedom == Freedom::Whole) {
        Some(bench) => bytes.ok_or_else(picture::too_large).and_then(|bytes| bench.take_picture(bytes)),
        None => Err(phrase!("editor.fixed", freedom)),
    })
}

pub fn picture(site: &Site, snapshot: &Snapshot) -> Result<Option<Response>> {
    Ok(open(site, snapshot)?.as_mut().and_then(Workbench::backdrop).as_ref().map(page::backdrop))
}
