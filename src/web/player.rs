//! A player's own pages. The secret in the address says whose they are, and nothing else in a request does.

use anyhow::Result;
use axum::Router;
use axum::extract::{Form, Path, RawQuery, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Web;
use super::page::{Page, file, stage_file};
use crate::campaign::Desk;
use crate::daemon::presence;
use crate::report::notice::Receipt;
use crate::rules::state::PlayerId;
use crate::store::records::Recipient;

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

async fn for_holder(
    web: Web,
    pass: String,
    respond: impl FnOnce(Page, &Desk, PlayerId) -> Result<Response> + Send + 'static,
) -> Response {
    web.answer(move |host, now| {
        let page = Page { host, language: host.config.language, root: "../../" };
        let refuse = || page.refuse(StatusCode::NOT_FOUND, "dead_link", "", "");
        let Some(ref holder @ Recipient::Player(ref name)) = host.holder_of_pass(&pass)? else { return refuse() };
        let desk = host.desk(now)?;
        let Some(id) = desk.game.find_player(name) else { return refuse() };
        respond(Page { language: host.language_of(holder)?, ..page }, &desk, id)
    })
    .await
}

fn receipt_html(page: Page, receipt: Option<Receipt>) -> Result<Option<String>> {
    receipt.map(|receipt| Ok(page.host.texts.render(page.language, "page.receipt", &receipt)?.html())).transpose()
}

async fn home(State(web): State<Web>, Path(pass): Path<String>, RawQuery(query): RawQuery) -> Response {
    for_holder(web, pass, move |page, desk, id| {
        let (host, name) = (desk.host, Some(&desk.game[id].name));
        let (standing, charts) = (desk.standing(id)?, host.store.part_of_each_edition::<Value>(name, "$.chart")?);
        let accounts = host.store.part_of_each_edition::<Value>(name, "$.data.orders")?;
        let report = |((stage, chart), (_, orders)): (&(i64, Value), (i64, Value))| {
            json!({ "stage": stage, "turn": chart["turn"], "phase": chart["phase"], "orders": orders })
        };
        let has_orders = standing.lines().next().is_some();
        page.show(
            "player.html",
            json!({
                "id": id, "me": desk.portrait(id)?.data, "sent": query.as_deref() == Some("sent"),
                "turn": desk.stage.turn, "phase": desk.stage.phase, "deadline": desk.deadline_for(id)?,
                "paused": host.is_paused()?, "order_turn": desk.turn_to_order(), "lines": desk.lines_for_box(id)?,
                "private_orders": host.config.private_orders,
                "receipt": receipt_html(page, desk.standing_receipt(id)?.filter(|_| has_orders))?,
                "reports": charts.iter().zip(accounts).map(report).collect::<Vec<_>>(),
            }),
        )
    })
    .await
}

async fn check(State(web): State<Web>, Path(pass): Path<String>, Form(typed): Form<Typed>) -> Response {
    for_holder(web, pass, move |page, desk, id| {
        let html = match receipt_html(page, desk.preview(id, &typed.text)?)? {
            Some(html) => html,
            None => desk.host.texts.say(page.language, "page", &"nothing_to_check")?.html(),
        };
        Ok(file("html", html))
    })
    .await
}

async fn submit(State(web): State<Web>, Path(pass): Path<String>, Form(typed): Form<Typed>) -> Response {
    for_holder(web, pass, move |page, desk, id| {
        let refuse = |status, phrase| page.refuse(status, phrase, "", &typed.text);
        let turn = typed.turn.unwrap_or(desk.turn_to_order());
        if desk.is_over() || desk.game[id].out {
            return refuse(StatusCode::GONE, "no_more_orders");
        } else if desk.typed_for(id, turn, &typed.text).is_err() {
            return refuse(StatusCode::UNPROCESSABLE_ENTITY, "no_orders_found");
        } else if !desk.host.work(desk.now, |desk| desk.take_from_page(id, turn, &typed.text))? {
            return refuse(StatusCode::TOO_MANY_REQUESTS, "too_many");
        }
        presence::ring(desk.store);
        Ok(Redirect::to("./?sent").into_response())
    })
    .await
}

async fn report(State(web): State<Web>, Path((pass, name)): Path<(String, String)>) -> Response {
    for_holder(web, pass, move |page, desk, id| {
        let Some((stage, ending)) = stage_file(&name) else { return page.not_found() };
        let Some((_, edition)) = desk.store.edition(Some(&desk.game[id].name), Some(stage))? else {
            return page.not_found();
        };
        match ending {
            "svg" => Ok(file(ending, desk.host.svg(&edition.chart, page.language)?)),
            "json" => Ok(file(ending, edition.data.to_string())),
            _ => {
                let html = edition.document.html_with(crate::text::markup::Figure {
                    address: &format!("stage-{stage}.svg"),
                    name: &desk.host.texts.word(edition.language, &crate::i18n::phrase!("page.map")),
                });
                page.show("report.html", json!({ "stage": stage, "title": edition.document.title(), "html": html }))
            }
        }
    })
    .await
}
