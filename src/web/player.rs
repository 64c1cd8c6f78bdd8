//! A player's own pages. The secret in the address says whose they are, and nothing else in a request does.

use anyhow::Result;
use axum::Router;
use axum::extract::{Form, Path, RawQuery, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use serde::Deserialize;
use serde_json::json;

use super::page::{Page, file, stage_file};
use super::site::{Site, Web};
use crate::campaign::cycle::receipts;
use crate::campaign::intake::budget::Excess;
use crate::campaign::intake::order_box;
use crate::campaign::secrets::{self, Holder};
use crate::campaign::{Snapshot, changes};
use crate::report::player::PlayerView;
use crate::rules::economy::Common;
use crate::rules::state::PlayerId;
use crate::stage::{Phase, Played};
use crate::store::explain;
use crate::store::records::Filed;
use crate::time::Time;

const ROOT: &str = "../../";

#[derive(Deserialize)]
struct Typed {
    text: String,
    /// The turn that the page offered, which may have closed since.
    turn: Option<u32>,
}

pub fn routes() -> Router<Web> {
    let add_slash = async |Path(pass): Path<String>| {
        Redirect::to(&format!("./{}/", pass.replace(|c: char| !c.is_ascii_alphanumeric(), "")))
    };
    Router::new()
        .route("/p/{pass}", get(add_slash))
        .route("/p/{pass}/", get(home).post(submit))
        .route("/p/{pass}/check", post(check))
        .route("/p/{pass}/{name}", get(report))
}

fn for_holder(
    site: &Site,
    pass: &str,
    now: Time,
    respond: impl FnOnce(Page, &Snapshot, PlayerId) -> Result<Response>,
) -> Result<Response> {
    let campaign = &site.campaign;
    let dead_link = || site.page(campaign.settings.language, ROOT).refuse(StatusCode::NOT_FOUND, "dead_link", None, "");
    let holder = campaign.store.read(|store| secrets::holder_of_pass(&campaign.keys, store, pass))?;
    let Some(Holder::Player(name)) = holder else { return dead_link() };
    campaign.look(now, |snapshot| {
        let Some(id) = snapshot.game.find_player(&name) else { return dead_link() };
        respond(site.page(campaign.language_of(snapshot.store, &snapshot.recipient(id))?, ROOT), snapshot, id)
    })
}

async fn home(State(web): State<Web>, Path(pass): Path<String>, RawQuery(query): RawQuery) -> Response {
    let is_sent = query.as_deref() == Some("sent");
    web.answer_by_link(pass, move |site, pass, now| {
        for_holder(site, pass, now, |page, snapshot, id| show_home(page, snapshot, id, is_sent))
    })
    .await
}

fn show_home(page: Page, snapshot: &Snapshot, id: PlayerId, is_sent: bool) -> Result<Response> {
    let Snapshot { stage, game, .. } = snapshot;
    let name = &game[id].name;
    let log = snapshot.log()?;
    let has_orders = log.orders_of(name, None).lines().next().is_some();
    let receipt = receipts::standing(snapshot, &log, id).filter(|_| has_orders);
    let as_it_stands = Played::nothing(game.clone(), Phase::Battles);
    let report = |Filed { stage, chart, ledger, .. }| json!({ "stage": stage, "turn": chart.turn, "phase": chart.phase, "orders": ledger });
    let values = json!({
        "id": id,
        "me": PlayerView::welcome(&Common::of(snapshot.world(), game), &as_it_stands, id, stage.phase),
        "sent": is_sent,
        "turn": stage.turn,
        "phase": stage.phase,
        "deadline": receipts::deadline_for(snapshot, &log, id),
        "paused": snapshot.is_paused(),
        "order_turn": snapshot.turn_to_order(),
        "lines": order_box::lines(snapshot, &log, name),
        "private_orders": snapshot.campaign.settings.private_orders,
        "receipt": receipt.map(|receipt| page.html("page.receipt", &receipt)).transpose()?,
        "reports": snapshot.store.editions_filed_for(Some(name))?.into_iter().map(report).collect::<Vec<_>>(),
    });
    page.show("player.html", values)
}

async fn check(State(web): State<Web>, Path(pass): Path<String>, Form(typed): Form<Typed>) -> Response {
    web.answer_by_link(pass, move |site, pass, now| {
        for_holder(site, pass, now, |page, snapshot, id| {
            let html = match order_box::preview(snapshot, id, &typed.text)? {
                Some(receipt) => page.html("page.receipt", &receipt)?,
                None => page.html("page.nothing_to_check", &json!({}))?,
            };
            Ok(file("html", html))
        })
    })
    .await
}

async fn submit(State(web): State<Web>, Path(pass): Path<String>, Form(typed): Form<Typed>) -> Response {
    web.answer_by_link(pass, move |site, pass, arrived| {
        for_holder(site, pass, arrived, |page, snapshot, id| {
            let refuse = |status, heading| page.refuse(status, heading, None, &typed.text);
            let player = &snapshot.game[id];
            if snapshot.is_over() || player.out {
                return refuse(StatusCode::GONE, "no_more_orders");
            }
            let Some(reading) =
                order_box::read(&player.name, typed.turn.unwrap_or(snapshot.turn_to_order()), &typed.text)
            else {
                return refuse(StatusCode::UNPROCESSABLE_ENTITY, "no_orders_found");
            };
            match changes::make(&site.campaign, (site.clock)(), |tx| {
                order_box::take(tx, &player.name, reading, arrived)
            }) {
                Ok(Ok(())) => {
                    site.note_a_change();
                    Ok(Redirect::to("./?sent").into_response())
                }
                Ok(Err(Excess::TooMany { .. })) => refuse(StatusCode::TOO_MANY_REQUESTS, "too_many"),
                Ok(Err(Excess::TooLong)) => refuse(StatusCode::PAYLOAD_TOO_LARGE, "too_long"),
                Err(error) => {
                    site.raise_alarm(&error);
                    page.refuse(StatusCode::SERVICE_UNAVAILABLE, "not_saved", Some(explain(&error)), &typed.text)
                }
            }
        })
    })
    .await
}

async fn report(State(web): State<Web>, Path((pass, name)): Path<(String, String)>) -> Response {
    web.answer_by_link(pass, move |site, pass, now| {
        for_holder(site, pass, now, |page, snapshot, id| show_report(page, snapshot, id, &name))
    })
    .await
}

fn show_report(page: Page, snapshot: &Snapshot, id: PlayerId, name: &str) -> Result<Response> {
    let Some((stage, ending)) = stage_file(name) else { return page.not_found() };
    let Some((_, edition)) = snapshot.store.find_edition(Some(&snapshot.game[id].name), Some(stage))? else {
        return page.not_found();
    };
    let edition = snapshot.store.edition(edition)?;
    match ending {
        "svg" => Ok(file(ending, snapshot.campaign.svg(snapshot.store, &edition.picture, page.language)?)),
        "json" => Ok(file(ending, edition.data)),
        _ => {
            let html = page.html_with_map(&edition.document, &edition, &format!("stage-{stage}.svg"));
            page.show("report.html", json!({ "stage": stage, "title": edition.document.title(), "html": html }))
        }
    }
}
