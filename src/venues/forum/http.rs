//! Polite HTTP: one request at a time with a pause between, bounded in time and size, and never off the forum's site.

use std::sync::LazyLock;
use std::time::Duration;

use crate::time::{Span, Time};
use reqwest::header::{CONTENT_TYPE, LOCATION, REFERER, RETRY_AFTER};
use reqwest::{Method, Proxy, RequestBuilder, StatusCode};
use tokio::time::Instant;
use url::Url;

use super::fault::Fault;
use super::form::Form;
use super::response::Response;
use crate::i18n::{Phrase, phrase};
use crate::venues::html::select::Css;
use crate::venues::network::{cause_of, is_loopback};

pub const USER_AGENT: &str =
    concat!("turnwarden/", env!("CARGO_PKG_VERSION"), " (play-by-post game host; reads one thread)");
pub const MAX_PAGE_BYTES: usize = 48 << 20;
pub const TIMEOUT: Duration = Duration::from_secs(30);
const MAX_REDIRECTS: usize = 8;

pub struct Http {
    client: reqwest::Client,
    site: Url,
    /// The forum has redirected a page from http to https, so all that follows goes there directly.
    is_upgraded: bool,
    pause: Duration,
    quiet_until: Instant,
    /// Called at each request, so that a long read does not look like a hang.
    pub heartbeat: fn(),
}

impl Http {
    pub fn new(site: &Url, pause: Duration, proxy: Option<&Proxy>) -> Result<Self, Phrase> {
        let mut builder = reqwest::Client::builder()
            .user_agent(USER_AGENT)
            .cookie_store(true)
            .timeout(TIMEOUT)
            .redirect(reqwest::redirect::Policy::none());
        if let Some(proxy) = proxy {
            builder = builder.proxy(proxy.clone());
        } else if site.host_str().is_some_and(is_loopback) {
            builder = builder.no_proxy();
            if site.scheme() == "http" {
                // The demo must work on a machine that has no root certificates.
                builder = builder.tls_certs_only([]);
            }
        }
        let client = builder.build().map_err(|error| cause_of(&error))?;
        Ok(Self {
            client,
            site: site.clone(),
            is_upgraded: false,
            pause,
            quiet_until: Instant::now(),
            heartbeat: || (),
        })
    }

    pub async fn get(&mut self, url: &Url) -> Result<Response, Fault> {
        let mut url = url.clone();
        for _ in 0..MAX_REDIRECTS {
            let response = self.call(Method::GET, &url, |request| request).await?;
            let Some(next) = response.redirect else { return Ok(response) };
            self.is_upgraded |= url.scheme() == "http" && self.is_secure_twin(&next);
            url = next;
        }
        Err(Fault::unavailable(phrase!("forum.redirect_loop")))
    }

    /// The redirect is not followed: it is the answer, and a 307 would send the password again.
    pub async fn submit(&mut self, form: &Form) -> Result<Response, Fault> {
        let request = |request: RequestBuilder| {
            let request = request.header(REFERER, form.page.as_str());
            match form.multipart() {
                Some(parts) => request.multipart(parts),
                None => request.header(CONTENT_TYPE, "application/x-www-form-urlencoded").body(form.encode()),
            }
        };
        self.call(Method::POST, &form.action, request).await
    }

    pub async fn call(
        &mut self,
        method: Method,
        url: &Url,
        finish: impl FnOnce(RequestBuilder) -> RequestBuilder,
    ) -> Result<Response, Fault> {
        let mut url = url.clone();
        if self.is_upgraded && url.origin() == self.site.origin() {
            // A write that is redirected would be lost.
            url.set_scheme("https").expect("both schemes are special");
        }
        self.send(&url, finish(self.client.request(method, url.clone()))).await
    }

    fn is_secure_twin(&self, url: &Url) -> bool {
        url.scheme() == "https" && url.host() == self.site.host() && url.port() == self.site.port()
    }

    async fn send(&mut self, url: &Url, request: RequestBuilder) -> Result<Response, Fault> {
        if url.origin() != self.site.origin() && !self.is_secure_twin(url) {
            let elsewhere = url.origin().ascii_serialization();
            return Err(Fault::Refused(phrase!("forum.another_site", site = elsewhere)));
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
    let content_type = header(CONTENT_TYPE);
    let location = header(LOCATION);
    let retry_after = header(RETRY_AFTER);
    if response.headers().contains_key("cf-mitigated") {
        return Err(Fault::Wall);
    } else if status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS {
        let until = |date: &str| Some(jiff::fmt::rfc2822::parse(date).ok()?.timestamp().duration_since(Time::now()));
        let retry_after =
            retry_after.and_then(|value| value.trim().parse().ok().map(Span::from_secs).or_else(|| until(&value)));
        return Err(Fault::Unavailable {
            detail: phrase!("forum.answers", status = status.as_u16(), reason = status.canonical_reason()),
            retry_after: retry_after.map(|wait| wait.clamp(Span::ZERO, Span::from_hours(6))),
        });
    }
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(network_fault)? {
        bytes.extend_from_slice(&chunk);
        if bytes.len() > MAX_PAGE_BYTES {
            return Err(Fault::unavailable(phrase!("forum.page_too_large", megabytes = MAX_PAGE_BYTES >> 20)));
        }
    }
    let has = |tag: &str| bytes.windows(tag.len()).any(|window| window.eq_ignore_ascii_case(tag.as_bytes()));
    let page = Response::of(url.clone(), &bytes, content_type.as_deref())?;
    static WALL: LazyLock<Css> = LazyLock::new(|| {
        Css::built_in(
            "#challenge-form, #challenge-error-text, #anubis_challenge, script[src*='ddos-guard/js-challenge']",
        )
    });
    if WALL.is_in(&page.html) {
        return Err(Fault::Wall);
    } else if status.is_success() && page.json.is_none() && has("<html") && !has("</html") {
        return Err(Fault::unavailable(phrase!("forum.cut_short")));
    }
    let redirect = location.filter(|_| status.is_redirection()).and_then(|location| url.join(&location).ok());
    Ok(Response { status, redirect, ..page })
}

/// Without the address, which can carry a session id.
fn network_fault(error: reqwest::Error) -> Fault {
    if error.is_timeout() {
        return Fault::unavailable(phrase!("forum.timed_out", seconds = TIMEOUT.as_secs()));
    }
    Fault::unavailable(phrase!("forum.unreachable", problem = cause_of(&error.without_url())))
}
