//! The config's `[forum]` and `[engine]` sections.

use std::time::Duration;

use serde::Deserialize;
use toml::{Spanned, Table};
use url::Url;

use super::values::{login, number, password, seconds};
use crate::files::source::{Loose, Source};
use crate::files::values::web_address;
use crate::i18n::{Phrase, phrase};
use crate::venues::forum::engine::{CUSTOM, Engine};
use crate::venues::forum::settings::ForumConfig;
use crate::venues::network::is_loopback;

/// The shortest wait between polls of a forum on another machine, and between requests to it.
const POLITE_POLL_SECONDS: f64 = 30.0;
const POLITE_PAUSE_SECONDS: f64 = 0.5;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ForumSection {
    thread: Spanned<String>,
    engine: Option<Spanned<String>>,
    username: Option<Loose>,
    password: Option<Loose>,
    password_env: Option<String>,
    password_file: Option<String>,
    login_url: Option<Spanned<String>>,
    proxy: Option<Spanned<String>>,
    poll_seconds: Option<Spanned<f64>>,
    pause_seconds: Option<Spanned<f64>>,
    max_post_chars: Option<Spanned<usize>>,
    flood_seconds: Option<u16>,
    #[serde(default)]
    post_by_hand: bool,
    messages: Option<bool>,
}

impl ForumSection {
    pub(super) fn build(self, source: &Source, described: Option<Table>) -> Result<ForumConfig, Phrase> {
        let thread = source.check(&self.thread, |typed| web_address(typed))?;
        let local = thread.host_str().is_some_and(is_loopback);
        let (min_poll, min_pause) = if local { (0.1, 0.0) } else { (POLITE_POLL_SECONDS, POLITE_PAUSE_SECONDS) };
        let password = password(source, self.password, self.password_env, self.password_file);
        let roomy = |&chars: &usize| if chars >= 500 { Ok(chars) } else { Err(phrase!("value.too_small", min = 500)) };
        let engine = match (self.engine, described) {
            (Some(name), Some(_)) if name.get_ref() != CUSTOM => {
                let fix = phrase!("config.two_engines");
                return Err(source.error(name.span(), fix));
            }
            (_, Some(written)) => Some(described_engine(source, written)?),
            (name, None) => name.map(|name| source.check(&name, |name| Engine::named(name))).transpose()?,
        };
        Ok(ForumConfig {
            engine,
            flood_seconds: self.flood_seconds.map(Into::into),
            post_by_hand: self.post_by_hand,
            messages: self.messages.unwrap_or(true),
            login: login(self.username, password).map_err(|error| source.error(self.thread.span(), error))?,
            login_url: self.login_url.map(|url| source.check(&url, |typed| web_address(typed))).transpose()?,
            proxy: self.proxy.map(|typed| source.check(&typed, |typed| proxy(typed))).transpose()?,
            poll: seconds(number(source, self.poll_seconds.as_ref(), 300.0, min_poll, 86_400.0)?),
            pause: Duration::from_secs_f64(number(source, self.pause_seconds.as_ref(), 1.0, min_pause, 60.0)?),
            max_post_chars: self.max_post_chars.map(|chars| source.check(&chars, roomy)).transpose()?,
            thread,
        })
    }
}

/// The error does not repeat the address, which may hold a password.
fn proxy(typed: &str) -> Result<reqwest::Proxy, Phrase> {
    let is_proxy = |url: &Url| {
        url.has_host() && ["http", "https", "socks4", "socks4a", "socks5", "socks5h"].contains(&url.scheme())
    };
    let url = Url::parse(typed.trim()).ok().filter(is_proxy);
    url.and_then(|url| reqwest::Proxy::all(url).ok()).ok_or_else(|| phrase!("config.not_a_proxy"))
}

/// An engine of the GM's own, which may start from a built-in one.
fn described_engine(source: &Source, mut written: Table) -> Result<Engine, Phrase> {
    written.entry("name").or_insert(CUSTOM.into());
    let whole = Engine::completed(written).map_err(|error| source.error_near("like", error))?;
    whole.try_into().map_err(|error| source.error_in("engine", &error))
}
