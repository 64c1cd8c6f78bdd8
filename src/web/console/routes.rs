//! Shows the console's pages to the GM, and carries out their forms.

use std::sync::PoisonError;

use anyhow::Result;
use axum::Router;
use axum::extract::{Form, Path, Query, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use serde::Deserialize;
use serde_json::json;

use super::views;
use crate::campaign::cycle::draft;
use crate::campaign::gm::{self, Failure, Outcome, Refusal};
use crate::campaign::keys::same_secret;
use crate::campaign::secrets::Holder;
use crate::campaign::{Snapshot, changes};
use crate::store::explain;
use crate::store::records::Reason;
use crate::time::Time;
use crate::web::fields::Fields;
use crate::web::page::{Page, file};
use crate::web::session;
use crate::web::site::{Site, Web};

#[derive(Deserialize)]
struct Asked {
    said: Option<u32>,
}

pub fn routes() -> Router<Web> {
    let home = async |web, asked, headers| show(web, Path(String::new()), asked, headers).await;
    Router::new().route("/gm/", get(home)).route("/gm/{name}", get(show)).route("/gm/do", post(act))
}

/// So that no form or link can lead anywhere else.
pub fn known_page(name: &str) -> &str {
    if matches!(name, "draft" | "powers") { name } else { "" }
}

fn page(site: &Site) -> Page<'_> {
    site.page(site.campaign.settings.gm.language, "../")
}

fn logged_in(site: &Site, headers: &HeaderMap) -> Option<Holder> {
    session::form_token(&site.campaign, headers, (site.clock)()).ok().flatten().map(|_| Holder::Gm)
}

async fn show(
    State(web): State<Web>,
    Path(name): Path<String>,
    Query(asked): Query<Asked>,
    headers: HeaderMap,
) -> Response {
    let holder = logged_in(&web, &headers);
    web.answer_for(holder, move |site, now| {
        let Some(token) = session::form_token(&site.campaign, &headers, now)? else {
            return Ok(Redirect::to(&format!("../login?next={}", known_page(&name))).into_response());
        };
        let (number, said) = site.said.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let said = (asked.said == Some(number)).then_some(said);
        site.campaign.look(now, |snapshot| show_page(site, snapshot, &name, &token, said))
    })
    .await
}

fn show_page(site: &Site, snapshot: &Snapshot, name: &str, token: &str, said: Option<String>) -> Result<Response> {
    let page = page(site);
    let log = snapshot.log()?;
    let (template, mut values) = match name {
        "" => ("console.html", views::overview(page, snapshot, &log)?),
        "draft" => ("draft.html", views::draft(page, snapshot)?),
        "powers" => ("powers.html", views::powers(page, snapshot, &log)?),
        _ => return views::draft_map(snapshot, name)?.map_or_else(|| page.not_found(), |svg| Ok(file("svg", svg))),
    };
    values["gm"] = json!({
        "token": token,
        "stage": snapshot.stage.id,
        "page": name,
        "demo": site.is_demo,
        "thread": site.campaign.settings.thread,
        "said": said,
        "story": log.story(),
    });
    values["gm"]["status"] = json!(gm::status::of(snapshot, &log, |phrase| page.word(phrase))?);
    values["gm"]["battles"] = views::battles(page, snapshot, &log)?.into();
    values["gm"]["choices"] = views::choices(page, snapshot)?;
    page.show(template, values)
}

async fn act(State(web): State<Web>, headers: HeaderMap, Form(fields): Form<Vec<(String, String)>>) -> Response {
    let holder = logged_in(&web, &headers);
    web.answer_for(holder, move |site, now| {
        let page = page(site);
        let fields = Fields::new(fields);
        let refuse = |status, heading, detail| page.refuse(status, heading, detail, fields.text("text"));
        let outcome = match session::form_token(&site.campaign, &headers, now) {
            Ok(Some(token)) if same_secret(&token, fields.text("token")) => carry_out(site, &fields, now),
            Ok(_) => return refuse(StatusCode::FORBIDDEN, "log_in_again", None),
            Err(error) => Err(error.into()),
        };
        match outcome {
            Ok(outcome) => {
                let number = rand::random();
                *site.said.lock().unwrap_or_else(PoisonError::into_inner) =
                    (number, outcome.word(page.texts, page.language));
                Ok(Redirect::to(&format!("./{}?said={number}", known_page(fields.text("page")))).into_response())
            }
            Err(Failure::Refused(refusal)) => {
                refuse(StatusCode::UNPROCESSABLE_ENTITY, "nothing_changed", Some(refusal.phrase()))
            }
            Err(Failure::Internal(error)) => {
                site.raise_alarm(&error);
                refuse(StatusCode::INTERNAL_SERVER_ERROR, "daemon_failed", Some(explain(&error)))
            }
        }
    })
    .await
}

fn carry_out(site: &Site, fields: &Fields, now: Time) -> Result<Outcome, Failure> {
    let command = fields.command().map_err(|problem| Refusal::Mistyped { problem })?;
    let reason = Reason::Given { text: fields.text("reason").trim().to_owned() };
    let outcome = changes::make(&site.campaign, now, |tx| {
        Refusal::MovedOn.unless(fields.text("stage") == tx.stage.id.to_string())?;
        gm::execute(tx, &command, &reason)
    })?;
    // So that the next page shows the new draft. If this fails, the daemon's own try will tell the GM.
    let _ = draft::refresh(&site.campaign, now);
    site.note_a_change();
    Ok(outcome)
}
