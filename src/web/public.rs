//! The pages that anyone may see. They hold what has been posted in the thread, with the deadline and the map as they are now.

use std::sync::Arc;

use anyhow::Result;
use axum::Router;
use axum::extract::{Path, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use serde_json::{Value, json};

use super::chronicle;
use super::page::{Page, backdrop, file, stage_file};
use super::plot::plot;
use super::site::{Site, Web};
use crate::campaign::{Campaign, Snapshot};
use crate::i18n::catalogue;
use crate::report::picture::{Captions, Chart, Realm};
use crate::rules::World;
use crate::store::Reader;
use crate::store::records::{Edition, Filed};
use crate::time::Time;

const ASSETS: [&str; 4] = ["style.css", "page.js", "zoom.js", "icon.svg"];
/// No exported page needs these.
const LIVE_ASSETS: [&str; 4] = ["map.js", "play.css", "play.js", "upload.js"];
const PICTURE_BYTES: usize = 400 << 10;
const INDEX: &str = "index.html";

pub fn routes() -> Router<Web> {
    Router::new().route("/", get(async |web| show(web, Path(INDEX.into())).await)).route("/{name}", get(show))
}

pub fn asset(name: &str) -> Option<Response> {
    let text = catalogue::web_file(name).filter(|_| ASSETS.contains(&name) || LIVE_ASSETS.contains(&name))?;
    Some(file(name, text.to_owned()))
}

async fn show(State(web): State<Web>, Path(name): Path<String>) -> Response {
    web.answer(move |site, now| {
        let page = site.page(site.campaign.settings.language, "");
        if let Some(stage) = name.strip_prefix("stage-").and_then(|rest| rest.strip_suffix(".png")?.parse().ok()) {
            return site.campaign.store.read(|store| map_for_a_post(site, page, store, stage));
        }
        if let Some(picture) = site.campaign.map.backdrop.as_ref().filter(|_| name == "map.jpg") {
            return Ok(backdrop(picture));
        }
        if let Some(asset) = asset(&name) {
            return Ok(asset);
        }
        let text = site.campaign.look(now, |snapshot| text_of(page, snapshot, &name, true))?;
        text.map_or_else(|| page.not_found(), |text| Ok(file(&name, text)))
    })
    .await
}

/// For forums that take no attachments. Every reader of the thread asks for it, so browsers may keep it.
fn map_for_a_post(site: &Site, page: Page, store: &Reader, stage: i64) -> Result<Response> {
    let Some((_, id)) = store.find_edition(None, Some(stage))? else { return page.not_found() };
    let picture = store.edition(id)?.picture;
    let rules = store.rules_for(picture.chart.turn)?;
    let world = World { rules: &rules, map: &site.campaign.map };
    let captions = Captions { texts: &site.campaign.texts, language: page.language };
    let png = site.painter.png(&picture, world, captions, PICTURE_BYTES)?;
    Ok(([(header::CONTENT_TYPE, "image/png"), (header::CACHE_CONTROL, "max-age=3600")], png).into_response())
}

/// Each file's name, and its text.
pub fn static_site(campaign: &Campaign, now: Time) -> Result<Vec<(String, String)>> {
    let texts = Arc::new(campaign.texts.for_console());
    let page = Page { campaign, texts: &texts, language: campaign.settings.language, root: "" };
    let assets = ASSETS.map(|name| Ok((name.to_owned(), catalogue::web_file(name).unwrap_or_default().to_owned())));
    campaign.look(now, |snapshot| {
        let stages = snapshot.store.editions_filed_for(None)?.into_iter().map(|filed| filed.stage);
        let files = stages.flat_map(|stage| ["html", "svg", "json"].map(|ending| format!("stage-{stage}.{ending}")));
        let write = |name: String| Ok((name.clone(), text_of(page, snapshot, &name, false)?.unwrap_or_default()));
        assets
            .into_iter()
            .chain([INDEX, chronicle::PAGE].map(str::to_owned).into_iter().chain(files).map(write))
            .collect()
    })
}

/// `is_live` unless the page is being exported.
fn text_of(page: Page, snapshot: &Snapshot, name: &str, is_live: bool) -> Result<Option<String>> {
    if name == chronicle::PAGE {
        return page.text(chronicle::PAGE, chronicle::view(snapshot)?).map(Some);
    }
    let Snapshot { store, stage: current, progress, .. } = snapshot;
    let now = json!({
        "turn": current.turn,
        "phase": current.phase,
        // Not the end of anyone's grace, which would tell that somebody has sent nothing.
        "deadline": current.closes_at(progress).map(|_| current.deadline).filter(|&deadline| deadline > snapshot.now),
        "paused": snapshot.is_paused(),
        "signing_up": progress.signing_up,
        "over": snapshot.is_over(),
        "may_join": is_live && !snapshot.is_over(),
    });
    let (stage, ending) = match (stage_file(name), store.find_edition(None, None)?) {
        (Some(asked), _) => asked,
        (None, Some((latest, _))) if name == INDEX => (latest, "html"),
        (None, None) if name == INDEX => return page.text("public.html", json!({ "now": now })).map(Some),
        (None, _) => return Ok(None),
    };
    let Some(edition) = snapshot.edition_now(None, stage)? else { return Ok(None) };
    Ok(Some(match ending {
        "svg" => page.campaign.svg(store, &edition.picture, page.language)?,
        "json" => edition.data,
        _ => stage_page(page, stage, &edition, &store.editions_filed_for(None)?, now)?,
    }))
}

fn stage_page(page: Page, stage: i64, edition: &Edition, history: &[Filed], now: Value) -> Result<String> {
    let standing = |(id, realm): (usize, &Realm)| json!({ "id": id, "name": realm.name, "out": realm.out, "territories": realm.land.len(), "income": realm.income });
    let link = |filed: &Filed| json!({ "id": filed.stage, "turn": filed.chart.turn, "phase": filed.chart.phase });
    // One point for each turn: its end. The start is turn 0.
    let turn_of = |filed: &Filed| filed.chart.turn - u32::from(filed.stage == 0);
    let shown = &history[..history.partition_point(|filed| filed.stage <= stage)];
    let ends = shown.chunk_by(|one, other| turn_of(one) == turn_of(other)).filter_map(<[_]>::last);
    let ends: Vec<(u32, &Chart)> = ends.map(|end| (turn_of(end), &*end.chart)).collect();
    let plots =
        || [plot("territories", &ends, |realm| realm.land.len() as u64), plot("income", &ends, |realm| realm.income)];
    let values = json!({
        "now": now,
        "stage": stage,
        "stages": history.iter().map(link).collect::<Vec<_>>(),
        "standings": edition.picture.chart.realms.iter().enumerate().map(standing).collect::<Vec<_>>(),
        "plots": (ends.len() > 1).then(plots),
        "post": edition.document.html(),
        "thread": page.campaign.settings.thread,
    });
    page.text("public.html", values)
}
