//! What a forum answered, parsed.

use std::sync::LazyLock;

use encoding_rs::Encoding;
use regex::bytes::Regex;
use reqwest::StatusCode;
use scraper::Html;
use url::Url;

use super::fault::Fault;
use crate::text::decode::{Decoded, decode};
use crate::venues::html::{self, select::Css};

/// A page names its encoding within this many bytes.
const HEAD_BYTES: usize = 4096;

pub struct Response {
    pub status: StatusCode,
    pub url: Url,
    pub redirect: Option<Url>,
    pub html: Html,
    /// The body, where that is JSON and not a page.
    pub json: Option<serde_json::Value>,
    pub encoding: &'static Encoding,
}

impl Response {
    /// As it was saved or received.
    pub fn of(url: Url, bytes: &[u8], content_type: Option<&str>) -> Result<Self, Fault> {
        let head = &bytes[..bytes.len().min(HEAD_BYTES)];
        let declared = content_type.and_then(|header| charset_in(header.as_bytes())).or_else(|| charset_in(head));
        let Decoded { text, encoding, .. } = decode(bytes, declared);
        let json = serde_json::from_str(&text).ok();
        let html =
            if json.is_some() { Html::new_document() } else { html::parse(&text).map_err(Fault::unavailable)? };
        Ok(Self { status: StatusCode::OK, url, redirect: None, html, json, encoding })
    }

    /// A link on this page, as a whole address.
    pub fn link(&self, href: &str) -> Option<Url> {
        static BASE: LazyLock<Css> = LazyLock::new(|| Css::built_in("head base"));
        let base = BASE.attribute_in(&self.html, "href").and_then(|base| self.url.join(base).ok());
        base.as_ref().unwrap_or(&self.url).join(href.trim()).ok()
    }

    /// Where a browser would go next, by a redirect or by a "you will now be taken to..." page.
    pub fn leads_to(&self) -> Option<Url> {
        static REFRESH: LazyLock<Css> = LazyLock::new(|| Css::built_in("meta[http-equiv=refresh i]"));
        let refresh = || self.link(REFRESH.attribute_in(&self.html, "content")?.split_once('=')?.1);
        self.redirect.clone().or_else(refresh)
    }
}

fn charset_in(text: &[u8]) -> Option<&'static Encoding> {
    static CHARSET: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(?i-u)charset\s*=\s*["']?([\w-]+)"#).expect("a valid pattern"));
    Encoding::for_label(&CHARSET.captures(text)?[1])
}
