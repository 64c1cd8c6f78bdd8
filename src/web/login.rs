//! The GM's login. A session is a sealed cookie, so none has to be stored, and `revoke` ends them all.

use anyhow::Result;
use axum::Router;
use axum::extract::{Form, Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use chrono::TimeDelta;
use serde::Deserialize;
use serde_json::json;

use super::Web;
use super::page::Page;
use crate::campaign::{Host, same_secret};
use crate::store::records::{Recipient, Time};

const SESSION: TimeDelta = TimeDelta::days(30);

#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    password: String,
    next: String,
}

pub fn routes() -> Router<Web> {
    Router::new().route("/login", get(form).post(log_in)).route("/logout", post(log_out))
}

/// Browsers share cookies between ports, so each campaign's has its own name.
fn cookie_name(host: &Host) -> String {
    format!("turnwarden-{}", host.tag("cookie", 4))
}

fn cookie(host: &Host, headers: &HeaderMap, value: &str, life: TimeDelta) -> [(header::HeaderName, String); 1] {
    // The console may also be opened directly, over plain HTTP on loopback.
    let is_https = host.config.web.public_url.as_ref().is_some_and(|url| url.scheme() == "https");
    let secure = if is_https && headers.contains_key("x-forwarded-for") { "; Secure" } else { "" };
    let terms = format!("Max-Age={}; Path=/; HttpOnly; SameSite=Lax{secure}", life.num_seconds());
    [(header::SET_COOKIE, format!("{}={value}; {terms}", cookie_name(host)))]
}

/// If the GM is logged in, the token that this session's forms must carry.
pub fn form_token(host: &Host, headers: &HeaderMap, now: Time) -> Result<Option<String>> {
    let cookies =
        headers.get_all(header::COOKIE).iter().filter_map(|line| line.to_str().ok()).flat_map(|line| line.split(';'));
    let prefix = format!("{}=", cookie_name(host));
    for (end, seal) in cookies.filter_map(|cookie| cookie.trim().strip_prefix(&prefix)?.split_once('.')) {
        if end.parse().is_ok_and(|end: i64| end > now.timestamp())
            && same_secret(seal, &host.seal(&format!("session {end}"))?)
        {
            return host.seal(&format!("form {end}")).map(Some);
        }
    }
    Ok(None)
}

fn page(host: &Host, next: &str, wrong: bool) -> Result<Response> {
    Page { host, language: host.config.gm.language, root: "" }
        .show("login.html", json!({ "next": next, "wrong": wrong }))
}

async fn form(State(web): State<Web>, Query(fields): Query<Fields>) -> Response {
    web.answer(move |host, _| page(host, &fields.next, false)).await
}

/// The password is 118 random bits, so guesses need no limit, and nobody can lock the GM out by making them.
async fn log_in(State(web): State<Web>, headers: HeaderMap, Form(fields): Form<Fields>) -> Response {
    web.answer(move |host, now| {
        if host.holder_of_pass(&fields.password)? != Some(Recipient::Gm) {
            return Ok((StatusCode::FORBIDDEN, page(host, &fields.next, true)?).into_response());
        }
        let end = (now + SESSION).timestamp();
        let session = format!("{end}.{}", host.seal(&format!("session {end}"))?);
        let next = Redirect::to(&format!("gm/{}", super::console::known_page(&fields.next)));
        Ok((cookie(host, &headers, &session, SESSION), next).into_response())
    })
    .await
}

async fn log_out(State(web): State<Web>, headers: HeaderMap) -> Response {
    web.answer(
        move |host, _| Ok((cookie(host, &headers, "", TimeDelta::zero()), Redirect::to("login")).into_response()),
    )
    .await
}
