//! The GM's console, each player's page, and the public pages. All are rendered here, and load nothing from outside.
//!
//! Every link is relative, so the pages work under any path of a reverse proxy.

mod changes;
mod console;
mod login;
mod page;
mod player;
mod public;

use std::net::SocketAddr;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result};
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::{Next, from_fn};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use chrono::TimeDelta;
use serde_json::json;
use tokio::net::TcpListener;

#[cfg(test)]
pub use console::command_line;
pub use public::static_site;

use crate::campaign::Host;
use crate::daemon::Clock;
use crate::store::records::Time;

const USUAL_PORT: u16 = 8040;
pub const MAX_FORM_BYTES: usize = 512 << 10;

#[derive(Clone)]
struct Web(Arc<Shared>);

struct Shared {
    /// A connection of its own, so that a slow page never holds up a poll.
    host: Mutex<Host>,
    clock: Clock,
    /// What the GM's last command said, and the number that the page after it asks for that by.
    said: Mutex<(u32, String)>,
    is_demo: bool,
}

/// With no address in the config, the usual port is tried and then any, since a machine may host several campaigns.
pub async fn listen(address: Option<SocketAddr>) -> Result<TcpListener> {
    match (TcpListener::bind(address.unwrap_or(([127, 0, 0, 1], USUAL_PORT).into())).await, address) {
        (Err(_), None) => Ok(TcpListener::bind(("127.0.0.1", 0)).await?),
        (bound, _) => {
            bound.context("cannot listen at the address that `listen` gives. Choose another port under [web]")
        }
    }
}

/// Serves until the runtime ends, and returns the address.
pub fn serve(listener: TcpListener, host: &Host, clock: Clock, is_demo: bool) -> Result<String> {
    let address = format!("http://{}/", listener.local_addr()?);
    host.store.set_note("console", &address)?;
    let web = Web(Arc::new(Shared { host: host.twin()?.into(), clock, said: Mutex::default(), is_demo }));
    let router = axum::Router::new()
        .route("/health", get(health))
        .route("/gm", get(async || Redirect::to("gm/")))
        .merge(login::routes())
        .merge(console::routes())
        .merge(player::routes())
        .merge(public::routes())
        .layer(DefaultBodyLimit::max(MAX_FORM_BYTES))
        .layer(from_fn(guard))
        .with_state(web);
    tokio::spawn(axum::serve(listener, router).into_future());
    Ok(address)
}

impl Web {
    async fn answer(&self, respond: impl FnOnce(&Host, Time) -> Result<Response> + Send + 'static) -> Response {
        let shared = self.0.clone();
        let work = move || respond(&shared.host.lock().unwrap_or_else(PoisonError::into_inner), (shared.clock)());
        tokio::task::spawn_blocking(work).await.map_err(Into::into).flatten().unwrap_or_else(|error: anyhow::Error| {
            // Not the address, which may hold a player's secret.
            tracing::error!("cannot make a page: {error:#}");
            (StatusCode::INTERNAL_SERVER_ERROR, "Something went wrong. / Что-то пошло не так.").into_response()
        })
    }
}

/// Refuses a form that another site sent, and tells the browser to run, frame, keep and pass on nothing.
async fn guard(request: Request, next: Next) -> Response {
    let site = request.headers().get("sec-fetch-site");
    let is_foreign =
        request.method() == Method::POST && site.is_some_and(|site| site != "same-origin" && site != "none");
    let mut response = if is_foreign { StatusCode::FORBIDDEN.into_response() } else { next.run(request).await };
    let policy = "default-src 'self'; style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, policy),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// 503 if the thread has gone unread for three polls, or the GM has been told of a trouble that still holds.
async fn health(State(web): State<Web>) -> Response {
    web.answer(|host, now| {
        let (last_read, troubles) = (host.store.note::<Time>("last read")?, host.troubles()?);
        let is_fresh = last_read.is_some_and(|read| now - read < host.config.forum.poll * 3 + TimeDelta::minutes(5));
        let ok = is_fresh && troubles.values().all(|trouble| !trouble.told);
        let facts = json!({ "ok": ok, "last_read": last_read, "troubles": troubles.values().map(|trouble| trouble.topic).collect::<Vec<_>>() });
        Ok((if ok { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE }, page::file("json", facts.to_string()))
            .into_response())
    })
    .await
}
