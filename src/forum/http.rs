//! Polite HTTP: one request at a time with a pause between, bounded in time and size, and never off the forum's site.

use std::time::Duration;

use chrono::TimeDelta;
use encoding_rs::Encoding;
use reqwest::header::{CONTENT_TYPE, LOCATION, REFERER, RETRY_AFTER};
use reqwest::{RequestBuilder, StatusCode};
use scraper::Html;
use tokio::time::Instant;
use url::Url;

use super::form::Form;
use super::{Fault, page};
use crate::setup::config::is_loopback;

pub const USER_AGENT: &str =
    concat!("turnwarden/", env!("CARGO_PKG_VERSION"), " (play-by-post game host; reads one thread)");
pub const MAX_PAGE_BYTES: usize = 8 << 20;
pub const TIMEOUT: Duration = Duration::from_secs(30);
const MAX_REDIRECTS: usize = 8;

pub struct Http {
    client: reqwest::Client,
    site: Url,
    pause: Duration,
    quiet_until: Instant,
    /// Called at each request, so that a long read does not look like a hang.
    pub heartbeat: fn(),
}

pub struct Response {
    pub status: StatusCode,
    pub url: Url,
    pub redirect: Option<Url>,
    pub html: Html,
    pub encoding: &'static Encoding,
}

impl Http {
    pub fn new(site: &Url, pause: Duration) -> anyhow::Result<Self> {
        let mut builder = reqwest::Client::builder()
            .user_agent(USER_AGENT)
            .cookie_store(true)
            .timeout(TIMEOUT)
            .redirect(reqwest::redirect::Policy::none());
        if site.host_str().is_some_and(is_loopback) {
            builder = builder.no_proxy();
            if site.scheme() == "http" {
                // The demo must work on a machine that has no root certificates.
                builder = builder.tls_certs_only([]);
            }
        }
        Ok(Self { client: builder.build()?, site: site.clone(), pause, quiet_until: Instant::now(), heartbeat: || () })
    }

    pub async fn get(&mut self, url: &Url) -> Result<Response, Fault> {
        let mut url = url.clone();
        for _ in 0..MAX_REDIRECTS {
            let response = self.send(&url, self.client.get(url.clone())).await?;
            let Some(next) = response.redirect else { return Ok(response) };
            url = next;
        }
        Err(Fault::unavailable("the forum redirects in a circle"))
    }

    /// The redirect is not followed: it is the answer, and a 307 would send the password again.
    pub async fn submit(&mut self, form: &Form) -> Result<Response, Fault> {
        let request = self.client.post(form.action.clone()).header(CONTENT_TYPE, "application/x-www-form-urlencoded");
        self.send(&form.action, request.header(REFERER, form.page.as_str()).body(form.encode())).await
    }

    async fn send(&mut self, url: &Url, request: RequestBuilder) -> Result<Response, Fault> {
        let upgraded = url.scheme() == "https"
            && url.host() == self.site.host()
            && url.port().is_none()
            && self.site.port().is_none();
        if url.origin() != self.site.origin() && !upgraded {
            let elsewhere = url.origin().ascii_serialization();
            return Err(Fault::Refused(format!(
                "the forum points to another site, {elsewhere}. If it has moved there, change `thread` in the config"
            )));
        }
        tokio::time::sleep_until(self.quiet_until).await;
        (self.heartbeat)();
        let outcome = receive(url, request).await;
        self.quiet_until = Instant::now() + self.pause;
        outcome
    }
}

async fn receive(url: &Url, request: RequestBuilder) -> Result<Response, Fault> {
    let mut response = request.send().await.map_err(network_fault)?;
    let status = response.status();
    let header =
        |name| response.headers().get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned());
    let (content_type, location, retry_after) = (header(CONTENT_TYPE), header(LOCATION), header(RETRY_AFTER));
    if status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS {
        let until =
            |date: &str| chrono::DateTime::parse_from_rfc2822(date).ok().map(|date| date.to_utc() - chrono::Utc::now());
        let retry_after = retry_after
            .and_then(|value| value.trim().parse().ok().and_then(TimeDelta::try_seconds).or_else(|| until(&value)));
        return Err(Fault::Unavailable {
            detail: format!("the forum answers {status}"),
            retry_after: retry_after.map(|wait| wait.min(TimeDelta::hours(6))),
        });
    }
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(network_fault)? {
        bytes.extend_from_slice(&chunk);
        if bytes.len() > MAX_PAGE_BYTES {
            return Err(Fault::unavailable(format!("a page is over the limit of {} MB", MAX_PAGE_BYTES >> 20)));
        }
    }
    let (text, encoding) = page::decode(&bytes, content_type.as_deref());
    let has = |tag: &str| bytes.windows(tag.len()).any(|window| window.eq_ignore_ascii_case(tag.as_bytes()));
    if status.is_success() && has("<html") && !has("</html") {
        return Err(Fault::unavailable("a page arrived cut short"));
    }
    let redirect = location.filter(|_| status.is_redirection()).and_then(|location| url.join(&location).ok());
    Ok(Response { status, url: url.clone(), redirect, html: page::parse(&text), encoding })
}

/// Without the address, which can carry a session id.
fn network_fault(error: reqwest::Error) -> Fault {
    if error.is_timeout() {
        return Fault::unavailable(format!("the forum did not answer within {} seconds", TIMEOUT.as_secs()));
    }
    let error = anyhow::Error::from(error.without_url());
    Fault::unavailable(format!("cannot reach the forum: {}", error.root_cause()))
}
