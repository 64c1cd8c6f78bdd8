//! What the forum and the mail share in speaking to a server.

use std::error::Error;
use std::sync::Arc;

use tokio_rustls::rustls::pki_types::CertificateDer;
use tokio_rustls::rustls::{ClientConfig, crypto};

use crate::i18n::{Phrase, phrase};

pub fn is_loopback(host: &str) -> bool {
    host == "localhost"
        || host.trim_matches(['[', ']']).parse::<std::net::IpAddr>().is_ok_and(|address| address.is_loopback())
}

/// The innermost cause. The outer ones may hold an address with a session's id in it.
pub fn cause_of(error: &(dyn Error + 'static)) -> Phrase {
    let cause = std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error);
    let known = cause.downcast_ref::<std::io::Error>().map(Phrase::from);
    known.unwrap_or_else(|| phrase!("system.other", detail = cause.to_string()))
}

/// It trusts the system's certificate authorities, and `roots`.
pub fn tls_config(roots: Vec<CertificateDer<'static>>) -> Result<ClientConfig, tokio_rustls::rustls::Error> {
    let provider = Arc::new(crypto::aws_lc_rs::default_provider());
    let verifier = rustls_platform_verifier::Verifier::new_with_extra_roots(roots, provider.clone())?;
    // rustls calls any verifier but its own "dangerous".
    let builder = ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?.dangerous();
    Ok(builder.with_custom_certificate_verifier(Arc::new(verifier)).with_no_client_auth())
}
