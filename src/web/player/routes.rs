use anyhow::Result;
use axum::Router;
use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{Form, Path, RawQuery, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use serde_json::json;

use super::home::Visit;
use super::notices::{self, Notice};
use super::{battles, calendar};
use crate::campaign::Arrival;
use crate::campaign::changes;
use crate::campaign::cycle::receipts;
use crate::campaign::intake::order_box::{self, Rejection};
use crate::campaign::secrets;
use crate::i18n::phrase;
use crate::orders::blocks::Reading;
use crate::store::explain;
use crate::store::records::{Recipient, Story};
use crate::web::fields::Fields;
use crate::web::page::{file, stage_file};
use crate::web::site::Web;
use crate::web::uploads;

const ROOT: &str = "../../";

pub fn routes() -> Router<Web> {
    let add_slash = async |Path(pass): Path<String>| {
        Redirect::to(&format!("./{}/", pass.replace(|c: char| !c.is_ascii_alphanumeric(), "")))
    };
    Router::new()
        .route("/p/{pass}", get(add_slash))
        .route("/p/{pass}/", get(home).post(send))
        .route("/p/{pass}/plan", get(async || Redirect::to("./")).post(plan))
        .route("/p/{pass}/battle", get(async || Redirect::to("./")).post(report_battle))
        .route("/p/{pass}/story", get(async || Redirect::to("./")).post(tell_story))
        .route("/p/{pass}/check", post(check))
        .route("/p/{pass}/list", post(list).layer(uploads::LIMIT))
        .route("/p/{pass}/{name}", get(download))
}

async fn visit(web: Web, pass: String, respond: impl FnOnce(&Visit) -> Result<Response> + Send + 'static) -> Response {
    web.answer_by_link(pass, move |site, pass, now| {
        let campaign = &site.campaign;
        let dead_link =
            || site.page(campaign.settings.language, ROOT).refuse(StatusCode::NOT_FOUND, "dead_link", None, "");
        let holder = campaign.store.read(|store| secrets::holder_of_pass(&campaign.keys, store, pass))?;
        let Some((army, holder)) = holder.and_then(|holder| Some((holder.player()?.clone(), holder))) else {
            return dead_link();
        };
        campaign.look(now, |snapshot| {
            let page = site.page(campaign.language_of(snapshot.store, &Recipient::Player(army.clone()))?, ROOT);
            let Some(id) = snapshot.game.find_army(&army) else {
                let Some(Arrival { name, citadel, .. }) = snapshot.arriving()?.into_iter().find(|one| one.army == army)
                else {
                    return dead_link();
                };
                return page.show(
                    "player/arriving.html",
                    json!({ "name": name, "citadel": citadel, "turn": snapshot.stage.turn + 1 }),
                );
            };
            respond(&Visit { site, page, snapshot, log: snapshot.log()?, id, holder })
        })
    })
    .await
}

async fn home(State(web): State<Web>, Path(pass): Path<String>, RawQuery(query): RawQuery) -> Response {
    visit(web, pass, move |visit| match query.as_deref() {
        Some("sent") => {
            let sent = notices::of_last_sent(visit.page, visit.snapshot, &visit.log, visit.id)?;
            let fields = Fields(Vec::from_iter(sent.unsent.map(|text| ("text".into(), text))));
            visit.whole_page(&fields, &sent.notices)
        }
        _ => visit.whole_page(&Fields::default(), &[]),
    })
    .await
}

/// With no script, each button sends the form here and gets a whole page.
async fn plan(
    State(web): State<Web>,
    Path(pass): Path<String>,
    RawQuery(query): RawQuery,
    Form(fields): Form<Fields>,
) -> Response {
    visit(web, pass, move |visit| match query.as_deref() {
        Some("parts") => visit.changing_parts(&fields),
        _ => visit.whole_page(&fields, &[]),
    })
    .await
}

async fn check(State(web): State<Web>, Path(pass): Path<String>, Form(fields): Form<Fields>) -> Response {
    visit(web, pass, move |Visit { page, snapshot, id, .. }| {
        let html = match order_box::preview(snapshot, *id, fields.text("text"))? {
            Some(receipt) => page.html("page.receipt", &receipt)?,
            None => page.html("page.nothing_to_check", &json!({}))?,
        };
        Ok(file("html", html))
    })
    .await
}

async fn list(State(web): State<Web>, Path(pass): Path<String>, bytes: Result<Bytes, BytesRejection>) -> Response {
    visit(web, pass, move |visit| Ok(uploads::list_as_text(visit.page, bytes.ok().as_deref()))).await
}

async fn send(State(web): State<Web>, Path(pass): Path<String>, Form(fields): Form<Fields>) -> Response {
    visit(web, pass, move |visit| {
        let Visit { snapshot, log, id, .. } = visit;
        let turn = fields.offered("turn").unwrap_or(snapshot.turn_to_order());
        submit(visit, order_box::prepare(snapshot, log, *id, turn, fields.text("text"))?, fields)
    })
    .await
}

async fn report_battle(State(web): State<Web>, Path(pass): Path<String>, Form(fields): Form<Fields>) -> Response {
    visit(web, pass, move |visit| {
        let reading = battles::read_form(visit.snapshot, &visit.log, visit.id, visit.page.language, &fields);
        submit(visit, reading, fields)
    })
    .await
}

async fn tell_story(State(web): State<Web>, Path(pass): Path<String>, Form(fields): Form<Fields>) -> Response {
    visit(web, pass, move |Visit { site, page, snapshot, id, .. }| {
        let story = Story { text: fields.text("story").trim().to_owned(), is_public: fields.is_ticked("is_public") };
        if story.text.chars().count() > Story::MAX_CHARS {
            let problem = phrase!("refused.bad_length", limit = Story::MAX_CHARS);
            return page.refuse(StatusCode::UNPROCESSABLE_ENTITY, "nothing_changed", Some(problem), &story.text);
        }
        site.campaign.store.write(|store| store.save_story(&snapshot.game[*id].army_id(), &story))?;
        Ok(Redirect::to(if story.is_public { "../../chronicle.html" } else { "./" }).into_response())
    })
    .await
}

/// What is not taken is shown again in its form.
fn submit(visit: &Visit, reading: Result<Reading, Rejection>, mut fields: Fields) -> Result<Response> {
    let Visit { site, page, snapshot, id, .. } = visit;
    let player = &snapshot.game[*id];
    if snapshot.is_over() || player.out {
        return page.refuse(StatusCode::GONE, "no_more_orders", None, fields.text("text"));
    }
    let seen = fields.optional("version");
    let taken = match reading {
        Ok(reading) => changes::make(&site.campaign, (site.clock)(), |tx| {
            order_box::take(
                tx,
                &player.army_id(),
                visit.holder.sender(&tx.game),
                reading,
                seen.as_deref(),
                snapshot.now,
            )
        }),
        Err(rejection) => Ok(Err(rejection)),
    };
    let (status, notice) = match taken {
        Ok(Ok(())) => {
            site.note_a_change();
            return Ok(Redirect::to("./?sent").into_response());
        }
        Ok(Err(rejection)) => {
            // Sending again, now that both versions have been seen, replaces the other.
            if let Rejection::Overtaken { lines } = &rejection {
                fields.0.insert(0, ("version".into(), order_box::version(lines)));
            }
            notices::of_rejection(*page, rejection)
        }
        Err(error) => {
            site.raise_alarm(&error);
            (StatusCode::SERVICE_UNAVAILABLE, Notice::not_saved(*page, explain(&error)))
        }
    };
    Ok((status, visit.whole_page(&fields, &[notice])?).into_response())
}

async fn download(State(web): State<Web>, Path((pass, name)): Path<(String, String)>) -> Response {
    visit(web, pass, move |visit| match name.as_str() {
        "deadline.ics" => {
            calendar::file(visit.page, visit.snapshot, receipts::deadline_for(visit.snapshot, &visit.log, visit.id))
        }
        _ => report(visit, &name),
    })
    .await
}

fn report(Visit { page, snapshot, id, .. }: &Visit, name: &str) -> Result<Response> {
    let Some((stage, ending)) = stage_file(name) else { return page.not_found() };
    let Some(edition) = snapshot.edition_now(Some(&snapshot.game[*id].army_id()), stage)? else {
        return page.not_found();
    };
    match ending {
        "svg" => Ok(file(ending, snapshot.campaign.svg(snapshot.store, &edition.picture, page.language)?)),
        "json" => Ok(file(ending, edition.data)),
        _ => {
            let html = page.html_with_map(&edition.document, &edition, &format!("stage-{stage}.svg"));
            page.show("report.html", json!({ "stage": stage, "title": edition.document.title(), "html": html }))
        }
    }
}
