//! The GM's way in and out of the console.

use anyhow::Result;
use axum::Router;
use axum::extract::{Form, Query, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use serde::Deserialize;
use serde_json::json;

use super::site::{Site, Web};
use super::{console, session};
use crate::campaign::secrets::{self, Holder};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    password: String,
    next: String,
}

pub fn routes() -> Router<Web> {
    Router::new().route("/login", get(form).post(log_in)).route("/logout", post(log_out))
}

fn page(site: &Site, next: &str, wrong: bool) -> Result<Response> {
    site.page(site.campaign.settings.gm.language, "").show("login.html", json!({ "next": next, "wrong": wrong }))
}

async fn form(State(web): State<Web>, Query(fields): Query<Fields>) -> Response {
    web.answer(move |site, _| page(site, &fields.next, false)).await
}

/// The password is 118 random bits, so guesses need no limit, and nobody can lock the GM out by making them.
async fn log_in(State(web): State<Web>, headers: HeaderMap, Form(fields): Form<Fields>) -> Response {
    web.answer(move |site, now| {
        let campaign = &site.campaign;
        let holder = campaign.store.read(|store| secrets::holder_of_pass(&campaign.keys, store, &fields.password))?;
        let Some(gm) = holder.filter(Holder::is_gm) else {
            return Ok((StatusCode::FORBIDDEN, page(site, &fields.next, true)?).into_response());
        };
        let next = Redirect::to(&format!("gm/{}", console::known_page(&fields.next)));
        Ok((session::begin(campaign, &gm, &headers, now)?, next).into_response())
    })
    .await
}

async fn log_out(State(web): State<Web>, headers: HeaderMap) -> Response {
    web.answer(move |site, now| {
        Ok((session::end(&site.campaign, &headers, now)?, Redirect::to("login")).into_response())
    })
    .await
}
