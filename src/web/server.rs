//! Listens, routes, and guards every request.

use std::net::{SocketAddr, TcpListener};
use std::sync::{Arc, Mutex};

use anyhow::Result;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::{Next, from_fn};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use serde_json::json;

use super::lanes::Lanes;
use super::site::{Hosting, Site, Web};
use super::{connections, console, https, join, login, page, player, public};
use crate::campaign::Campaign;
use crate::daemon::alarm::Alarm;
use crate::i18n::{Phrase, phrase};
use crate::report::picture::Painter;
use crate::report::trouble::Topic;
use crate::store::records::Channel;
use crate::time::{Clock, Span};

const USUAL_PORT: u16 = 8040;
pub const MAX_FORM_BYTES: usize = 512 << 10;

/// With no address in the config, the usual port is tried and then any, since a machine may host several campaigns.
pub fn listen(address: Option<SocketAddr>) -> Result<TcpListener> {
    match TcpListener::bind(address.unwrap_or(([127, 0, 0, 1], USUAL_PORT).into())) {
        Ok(listener) => Ok(listener),
        Err(_) if address.is_none() => Ok(TcpListener::bind(("127.0.0.1", 0))?),
        Err(error) => Err(phrase!("config.cannot_listen", problem = Phrase::from(error)).into()),
    }
}

/// Serves until the runtime ends, and returns the address. `poll` is how often the thread should be read.
pub fn serve(
    listener: &TcpListener,
    campaign: Arc<Campaign>,
    clock: Clock,
    alarm: Arc<Alarm>,
    poll: Span,
    hosting: Hosting,
) -> Result<String> {
    let address = format!("http://{}/", listener.local_addr()?);
    campaign.store.write(|store| store.set_console(Some(&address)))?;
    let site = Arc::new(Site {
        texts: campaign.texts.for_console().into(),
        campaign,
        clock,
        alarm,
        said: Mutex::default(),
        lanes: Lanes::default(),
        painter: Painter::default(),
        tabletop: Default::default(),
        workbench: Mutex::default(),
        hosting,
    });
    let router = axum::Router::new()
        .route("/health", get(async move |State(web): State<Web>| health(web, poll).await))
        .route("/gm", get(async || Redirect::to("gm/")))
        .merge(login::routes())
        .merge(console::routes())
        .merge(player::routes())
        .merge(join::routes())
        .merge(public::routes())
        .layer(DefaultBodyLimit::max(MAX_FORM_BYTES))
        .layer(from_fn(guard))
        .with_state(site.clone());
    if let Hosting::Real { domain, .. } = &site.hosting {
        https::start(&site, domain.as_ref(), router.clone());
    }
    connections::start(listener, router)?;
    Ok(address)
}

/// Refuses a form that another site sent, and tells the browser to run, frame, keep and pass on nothing.
pub async fn guard(request: Request, next: Next) -> Response {
    let site = request.headers().get("sec-fetch-site");
    let is_foreign =
        request.method() == Method::POST && site.is_some_and(|site| site != "same-origin" && site != "none");
    let mut response = if is_foreign { StatusCode::FORBIDDEN.into_response() } else { next.run(request).await };
    let policy = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, policy),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// 503 if the thread has gone unread for three polls, the daemon's own work is failing, or the GM has been told of a
/// trouble that still holds.
async fn health(web: Web, poll: Span) -> Response {
    web.answer(move |site, now| {
        let stored =
            site.campaign.store.read(|store| anyhow::Ok((store.channel(Channel::Thread)?.read_at, store.troubles()?)));
        let is_failing = stored.is_err() || site.alarm.is_raised();
        let (last_read, troubles) = stored.unwrap_or_default();
        let is_fresh = last_read.is_some_and(|read| now < read + poll * 3 + Span::from_mins(5));
        let ok = is_fresh && !is_failing && troubles.iter().all(|trouble| !trouble.told);
        let mut topics: Vec<_> = troubles.iter().map(|trouble| trouble.topic).collect();
        if is_failing && !topics.contains(&Topic::Daemon) {
            topics.push(Topic::Daemon);
        }
        let facts = json!({ "ok": ok, "last_read": last_read, "troubles": topics });
        let status = if ok { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE };
        Ok((status, page::file("json", facts.to_string())).into_response())
    })
    .await
}
