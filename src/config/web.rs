//! The config's `[web]` section.

use std::net::SocketAddr;
use std::path::PathBuf;

use rustls_acme::acme::LETS_ENCRYPT_PRODUCTION_DIRECTORY;
use serde::Deserialize;
use toml::Spanned;
use url::Url;

use crate::files::source::{Loose, Source};
use crate::files::values::web_address;
use crate::i18n::{Phrase, phrase};

#[derive(Clone, Default)]
pub struct Web {
    pub listen: Option<SocketAddr>,
    /// It ends in a slash.
    pub public_url: Option<Url>,
    pub domain: Option<Domain>,
}

/// The name under which the daemon serves HTTPS itself.
#[derive(Clone)]
pub struct Domain {
    /// In ASCII, as certificates have it.
    pub name: String,
    pub listen: Option<SocketAddr>,
    /// The ACME directory.
    pub authority: Url,
    pub certificates: PathBuf,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct WebSection {
    listen: Option<Spanned<Loose>>,
    public_url: Option<Spanned<String>>,
    domain: Option<Spanned<String>>,
    https_listen: Option<Spanned<Loose>>,
    acme_directory: Option<Spanned<String>>,
}

fn socket(typed: &Loose) -> Result<SocketAddr, Phrase> {
    let typed = typed.0.trim().replace("localhost", "127.0.0.1");
    let address = if typed.contains(':') { typed } else { format!("127.0.0.1:{typed}") };
    address.parse().map_err(|_| phrase!("config.listen"))
}

fn folder(typed: &str) -> Result<Url, Phrase> {
    let url = web_address(&format!("{}/", typed.trim().trim_end_matches('/')))?;
    let is_bare = url.query().is_none() && url.fragment().is_none();
    is_bare.then_some(url).ok_or_else(|| phrase!("config.public_url"))
}

/// It may have been pasted from a browser, with `https://` before it.
fn domain_name(typed: &str) -> Result<String, Phrase> {
    let bare = typed.trim().trim_start_matches("https://").trim_start_matches("http://");
    let url = folder(&format!("https://{bare}")).ok().filter(|url| url.path() == "/" && url.port().is_none());
    let name = url.as_ref().and_then(Url::domain).filter(|name| name.contains('.'));
    name.map(str::to_owned).ok_or_else(|| phrase!("config.not_a_domain", typed))
}

impl WebSection {
    pub(super) fn build(self, source: &Source) -> Result<Web, Phrase> {
        let address = |written: &Option<Spanned<Loose>>| written.as_ref().map(|one| source.check(one, socket));
        let public_url = self.public_url.map(|typed| source.check(&typed, |typed| folder(typed))).transpose()?;
        let listen = address(&self.listen).transpose()?;
        let Some(domain) = &self.domain else { return Ok(Web { listen, public_url, domain: None }) };
        let authority = self.acme_directory.map(|typed| source.check(&typed, |typed| web_address(typed)));
        let domain = Domain {
            name: source.check(domain, |typed| domain_name(typed))?,
            listen: address(&self.https_listen).transpose()?,
            authority: authority.unwrap_or_else(|| web_address(LETS_ENCRYPT_PRODUCTION_DIRECTORY))?,
            certificates: source.beside("certificates"),
        };
        let own_url = folder(&format!("https://{}:{}", domain.name, domain.listen.map_or(443, |one| one.port())))?;
        Ok(Web { listen, public_url: public_url.or(Some(own_url)), domain: Some(domain) })
    }
}
