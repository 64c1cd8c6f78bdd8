//! The console's addresses, and who may use them.

use std::sync::PoisonError;

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::{Form, Path, Query, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use serde::Deserialize;
use serde_json::json;

use super::commands::carry_out_once;
use super::pages::{Refused, known_page, page, show_page};
use super::{map, settings};
use crate::campaign::gm::Failure;
use crate::campaign::keys::same_secret;
use crate::campaign::secrets::Holder;
use crate::files::picture;
use crate::store::explain;
use crate::web::fields::Fields;
use crate::web::session;
use crate::web::site::{Site, Web};

#[derive(Deserialize)]
struct Asked {
    said: Option<u32>,
}

pub fn routes() -> Router<Web> {
    let home = async |web, asked, headers| show(web, Path(String::new()), asked, headers).await;
    Router::new()
        .route("/gm/", get(home))
        .route("/gm/{name}", get(show))
        .route("/gm/do", post(act))
        .route("/gm/map-picture.jpg", get(show_picture).post(take_picture))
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
        // The pages would show what has just been replaced.
        if site.is_reloading() {
            return page(site).show("saved.html", json!({ "next": format!("./{}", known_page(&name)) }));
        }
        let said = site
            .said
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .iter()
            .find(|(number, _)| asked.said == Some(*number))
            .cloned();
        let said = said.map(|(_, said)| said);
        site.campaign.look(now, |snapshot| show_page(site, snapshot, &name, &token, said, None))
    })
    .await
}

async fn act(State(web): State<Web>, headers: HeaderMap, Form(fields): Form<Vec<(String, String)>>) -> Response {
    let holder = logged_in(&web, &headers);
    web.answer_for(holder, move |site, now| {
        let page = page(site);
        let fields = Fields::new(fields);
        let refuse = |status, heading, detail| page.refuse(status, heading, detail, fields.text("text"));
        let name = known_page(fields.text("page"));
        let done = match session::of(&site.campaign, &headers, now) {
            Ok(Some((gm, token))) if same_secret(&token, fields.text("token")) => match fields.text("command") {
                "map" => site.campaign.look(now, |snapshot| map::act(site, page, snapshot, &fields)),
                "settings" => settings::save(site, page, &fields),
                _ => carry_out_once(site, &gm, &fields, now)
                    .map(|number| Redirect::to(&format!("./{name}?said={number}")).into_response()),
            },
            Ok(_) => return refuse(StatusCode::FORBIDDEN, "log_in_again", None),
            Err(error) => Err(error.into()),
        };
        match done {
            Ok(response) => Ok(response),
            Err(Failure::Refused(refusal)) => site.campaign.look(now, |snapshot| {
                let refused = Refused { fields: &fields, problem: refusal.phrase() };
                let from = fields.optional("from").map_or(name.to_owned(), |from| known_page(&from).to_owned());
                let again = show_page(site, snapshot, &from, fields.text("token"), None, Some(refused))?;
                Ok((StatusCode::UNPROCESSABLE_ENTITY, again).into_response())
            }),
            Err(Failure::Internal(error)) => {
                site.raise_alarm(&error);
                refuse(StatusCode::INTERNAL_SERVER_ERROR, "daemon_failed", Some(explain(&error)))
            }
        }
    })
    .await
}

async fn show_picture(State(web): State<Web>, headers: HeaderMap) -> Response {
    let Some(holder) = logged_in(&web, &headers) else { return StatusCode::FORBIDDEN.into_response() };
    web.answer_for(Some(holder), |site, now| {
        site.campaign.look(now, |snapshot| map::picture(site, snapshot))?.map_or_else(|| page(site).not_found(), Ok)
    })
    .await
}

/// A large body is read only from the GM.
async fn take_picture(State(web): State<Web>, Query(asked): Query<Fields>, headers: HeaderMap, body: Body) -> Response {
    let token = session::form_token(&web.campaign, &headers, (web.clock)()).ok().flatten();
    if !token.is_some_and(|token| same_secret(&token, asked.text("token"))) {
        return StatusCode::FORBIDDEN.into_response();
    }
    let bytes = to_bytes(body, picture::MAX_MEGABYTES << 20).await.ok();
    web.answer_for(Some(Holder::Gm), move |site, now| {
        Ok(match site.campaign.look(now, |snapshot| map::upload(site, snapshot, bytes.as_deref()))? {
            Ok(()) => Redirect::to("./map").into_response(),
            Err(problem) => (StatusCode::UNPROCESSABLE_ENTITY, page(site).word(problem)).into_response(),
        })
    })
    .await
}
