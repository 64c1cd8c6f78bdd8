//! Serves the pages under a domain name with no proxy, with a certificate that is got and renewed by ACME.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::Request;
use axum::http::HeaderValue;
use axum::middleware::map_request;
use futures_util::StreamExt;
use rustls_acme::caches::DirCache;
use rustls_acme::{AcmeConfig, AcmeState, EventOk, is_tls_alpn_challenge};
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio_rustls::LazyConfigAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::server::TlsStream;

use super::connections;
use super::session::PROXIED;
use super::site::Web;
use crate::campaign::outbox::Outbox;
use crate::campaign::outbox::trouble::{self, Urgency};
use crate::config::web::Domain;
use crate::daemon::presence;
use crate::files::private;
use crate::files::source;
use crate::i18n::{Phrase, phrase};
use crate::report::trouble::Topic;
use crate::venues::network::tls_config;

/// Let's Encrypt bars a name after five failures in an hour.
const PAUSE_AFTER_A_FAILURE: Duration = Duration::from_secs(15 * 60);
const USUAL_PORT: u16 = 443;

/// A failure is the GM's to mend, and does not stop the campaign.
pub fn start(site: &Web, domain: Option<&Domain>, router: Router) {
    let Some(domain) = domain else {
        return record(site, |outbox| trouble::drop_quietly(outbox, Topic::Certificate));
    };
    if let Err(problem) = try_to_start(site, domain, router) {
        report(site, problem);
    }
}

fn try_to_start(site: &Web, domain: &Domain, router: Router) -> Result<(), Phrase> {
    let port = domain.listen.map_or(USUAL_PORT, |address| address.port());
    let cannot_listen = |error| phrase!("config.cannot_serve_https", port, problem = Phrase::from(error));
    let listener = listen(domain.listen).map_err(cannot_listen)?;
    let state = certificates(domain)?;
    let (for_the_authority, for_visitors) = (state.challenge_rustls_config(), state.default_rustls_config());
    let mark = async |mut request: Request| {
        request.headers_mut().insert(PROXIED, HeaderValue::from_static("unknown"));
        request
    };
    let greet = move |stream| handshake(stream, for_the_authority.clone(), for_visitors.clone());
    connections::start_with(&listener, router.layer(map_request(mark)), greet).map_err(cannot_listen)?;
    tokio::spawn(keep_renewed(site.clone(), domain.name.clone(), state));
    Ok(())
}

fn listen(address: Option<SocketAddr>) -> std::io::Result<TcpListener> {
    let everywhere: [SocketAddr; 2] =
        [(Ipv6Addr::UNSPECIFIED, USUAL_PORT).into(), (Ipv4Addr::UNSPECIFIED, USUAL_PORT).into()];
    // Outside Windows the first takes both kinds of address, unless the machine has no IPv6.
    address.map_or_else(|| TcpListener::bind(&everywhere[usize::from(cfg!(windows))..]), TcpListener::bind)
}

fn certificates(domain: &Domain) -> Result<AcmeState<std::io::Error>, Phrase> {
    let folder = domain.certificates.clone();
    private::create_folder(&folder).map_err(|error| source::cannot_write(&folder, error))?;
    let client = tls_config(Vec::new()).map_err(|error| phrase!("system.other", detail = error.to_string()))?;
    let config = AcmeConfig::new_with_client_config([&domain.name], Arc::new(client));
    Ok(config.directory(&domain.authority).cache(DirCache::new(folder)).state())
}

/// None if the caller was the authority, checking that the name leads here.
async fn handshake(
    stream: TcpStream,
    for_the_authority: Arc<ServerConfig>,
    for_visitors: Arc<ServerConfig>,
) -> Option<TlsStream<TcpStream>> {
    let greeting = LazyConfigAcceptor::new(Default::default(), stream).await.ok()?;
    if is_tls_alpn_challenge(&greeting.client_hello()) {
        greeting.into_stream(for_the_authority).await.ok()?.shutdown().await.ok()?;
        return None;
    }
    greeting.into_stream(for_visitors).await.ok()
}

async fn keep_renewed(site: Web, domain: String, mut state: AcmeState<std::io::Error>) {
    while let Some(event) = state.next().await {
        match event {
            Ok(EventOk::DeployedNewCert | EventOk::DeployedCachedCert) => {
                tracing::info!(domain, "the certificate is in use");
                record(&site, |outbox| trouble::clear(outbox, Topic::Certificate));
            }
            Ok(EventOk::CertCacheStore | EventOk::AccountCacheStore) => {}
            Err(error) => {
                tracing::warn!(domain, "no certificate: {error}");
                report(&site, phrase!("config.no_certificate", domain));
                tokio::time::sleep(PAUSE_AFTER_A_FAILURE).await;
            }
        }
    }
}

fn report(site: &Web, problem: Phrase) {
    record(site, |outbox| trouble::report(outbox, Topic::Certificate, problem, Urgency::AtOnce));
}

fn record(site: &Web, change: impl FnOnce(Outbox) -> anyhow::Result<()>) {
    if let Err(error) = site.campaign.with_outbox((site.clock)(), change) {
        tracing::error!("cannot note how the certificate stands: {error:#}");
    }
    presence::ring(&site.campaign.store);
}
