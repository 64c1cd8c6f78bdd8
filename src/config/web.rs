//! The config's `[web]` section.

use std::net::SocketAddr;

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
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct WebSection {
    listen: Option<Spanned<Loose>>,
    public_url: Option<Spanned<String>>,
}

impl WebSection {
    pub(super) fn build(self, source: &Source) -> Result<Web, Phrase> {
        let socket = |typed: &Loose| {
            let typed = typed.0.trim().replace("localhost", "127.0.0.1");
            let address = if typed.contains(':') { typed } else { format!("127.0.0.1:{typed}") };
            address.parse().map_err(|_| phrase!("config.listen"))
        };
        let folder = |typed: &String| {
            let url = web_address(&format!("{}/", typed.trim().trim_end_matches('/')))?;
            let is_bare = url.query().is_none() && url.fragment().is_none();
            is_bare.then_some(url).ok_or_else(|| phrase!("config.public_url"))
        };
        Ok(Web {
            listen: self.listen.map(|typed| source.check(&typed, socket)).transpose()?,
            public_url: self.public_url.map(|typed| source.check(&typed, folder)).transpose()?,
        })
    }
}
