//! Fills in the pages' templates. Their words are in each language's `pages.toml`.

use std::sync::Arc;

use anyhow::Result;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use serde_json::{Value, json};

use crate::campaign::Campaign;
use crate::i18n::{Language, Phrase, Texts, html, phrase};
use crate::report::picture::colours;
use crate::rules::map::Backdrop;
use crate::store::records::Edition;
use crate::text::document::Document;
use crate::text::markup::Figure;

#[derive(Clone, Copy)]
pub struct Page<'a> {
    pub campaign: &'a Campaign,
    pub texts: &'a Arc<Texts>,
    pub language: Language,
    /// The way from this page up to the site's top.
    pub root: &'static str,
}

impl Page<'_> {
    pub fn text(&self, template: &str, mut values: Value) -> Result<String> {
        values["root"] = json!(self.root);
        values["campaign"] = json!(self.campaign.name);
        render(self.texts, self.language, template, values)
    }

    pub fn show(&self, template: &str, values: Value) -> Result<Response> {
        Ok(file("html", self.text(template, values)?))
    }

    pub fn word(&self, phrase: Phrase) -> String {
        self.texts.word(self.language, &phrase)
    }

    /// A layout or a phrase, as a part of the page.
    pub fn html(&self, template: &str, view: &impl Serialize) -> Result<String> {
        Ok(self.texts.render(self.language, template, view)?.html())
    }

    /// An edition's `document`, with its map at this address.
    pub fn html_with_map(&self, document: &Document, edition: &Edition, address: &str) -> String {
        document.html_with(Figure { address, name: &self.texts.word(edition.language, &phrase!("page.map")) })
    }

    /// `heading` is a phrase under `[page]`. What was `typed` is shown again, so that it is not lost.
    pub fn refuse(&self, status: StatusCode, heading: &str, detail: Option<Phrase>, typed: &str) -> Result<Response> {
        let detail = detail.map(|detail| self.word(detail));
        Ok((status, self.show("note.html", json!({ "phrase": heading, "detail": detail, "typed": typed }))?)
            .into_response())
    }

    pub fn not_found(&self) -> Result<Response> {
        self.refuse(StatusCode::NOT_FOUND, "not_found", None, "")
    }
}

pub fn render(texts: &Arc<Texts>, language: Language, template: &str, values: Value) -> Result<String> {
    let mut environment = html::environment(texts.clone(), language);
    environment.add_function("colours", |player: usize| <[&str; 2]>::from(colours(player)).to_vec());
    Ok(environment.get_template(template)?.render(minijinja::value::Serde(values))?)
}

/// `name` is a file's name, or only its ending.
pub fn file(name: &str, text: String) -> Response {
    let kind = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        Some("json") => "application/json",
        _ => "text/html; charset=utf-8",
    };
    ([(header::CONTENT_TYPE, kind)], text).into_response()
}

/// It is on every player's page, so browsers may keep it.
pub fn backdrop(backdrop: &Backdrop) -> Response {
    ([(header::CONTENT_TYPE, "image/jpeg"), (header::CACHE_CONTROL, "max-age=600")], backdrop.jpeg.to_vec())
        .into_response()
}

/// The stage and the ending of a name such as `stage-3.svg`.
pub fn stage_file(name: &str) -> Option<(i64, &str)> {
    let (stage, ending) = name.strip_prefix("stage-")?.split_once('.')?;
    Some((stage.parse().ok()?, ending)).filter(|_| matches!(ending, "html" | "svg" | "json"))
}
