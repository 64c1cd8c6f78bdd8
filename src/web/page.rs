//! Fills in the pages' templates. Their words are in `templates/*/pages.toml`.

use std::sync::Arc;

use anyhow::Result;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Kwargs, Serde};
use minijinja::{Environment, Error, ErrorKind, Value};
use serde_json::json;

use crate::campaign::Host;
use crate::i18n::{Language, Texts};
use crate::report::picture::colours;

macro_rules! built_in {
    ($($file:literal),*) => { [$(($file, include_str!(concat!("../../templates/web/", $file)))),*] };
}

pub const ASSETS: [(&str, &str); 3] = built_in!["style.css", "page.js", "icon.svg"];
const TEMPLATES: &[(&str, &str)] = &built_in![
    "frame.html",
    "parts.html",
    "note.html",
    "login.html",
    "console.html",
    "forms.html",
    "draft.html",
    "powers.html",
    "player.html",
    "report.html",
    "public.html"
];

#[derive(Clone, Copy)]
pub struct Page<'a> {
    pub host: &'a Host,
    pub language: Language,
    /// The way from this page up to the site's top.
    pub root: &'static str,
}

impl Page<'_> {
    pub fn text(&self, template: &str, mut values: serde_json::Value) -> Result<String> {
        for (name, value) in
            [("lang", json!(self.language)), ("root", json!(self.root)), ("campaign", json!(self.host.name))]
        {
            values[name] = value;
        }
        Ok(environment(self.host.texts.clone(), self.language)?
            .get_template(template)?
            .render(Value::from(Serde(values)))?)
    }

    pub fn show(&self, template: &str, values: serde_json::Value) -> Result<Response> {
        Ok(file("html", self.text(template, values)?))
    }

    /// `phrase` is its heading in `pages.toml`.
    pub fn refuse(&self, status: StatusCode, phrase: &str, detail: &str, typed: &str) -> Result<Response> {
        Ok((status, self.show("note.html", json!({ "phrase": phrase, "detail": detail, "typed": typed }))?)
            .into_response())
    }

    pub fn not_found(&self) -> Result<Response> {
        self.refuse(StatusCode::NOT_FOUND, "not_found", "", "")
    }
}

fn environment(texts: Arc<Texts>, language: Language) -> Result<Environment<'static>> {
    let mut environment = Environment::new();
    environment.set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?);
    environment.set_undefined_behavior(minijinja::UndefinedBehavior::SemiStrict);
    environment
        .set_loader(|name| Ok(TEMPLATES.iter().find(|(file, _)| *file == name).map(|(_, text)| (*text).to_owned())));
    // A phrase comes back as plain text, so it is escaped like any other value.
    environment.add_function("t", move |key: &str, facts: Kwargs| {
        let facts = facts.args().map(|name| Ok((name, facts.get::<Value>(name)?)));
        let facts = facts.collect::<Result<std::collections::BTreeMap<_, _>, Error>>()?;
        let phrase =
            texts.render(language, &if key.contains('.') { key.to_owned() } else { format!("page.{key}") }, &facts);
        phrase.map(|phrase| phrase.plain()).map_err(|error| Error::new(ErrorKind::InvalidOperation, error.to_string()))
    });
    environment.add_function("colours", |player: usize| <[&str; 2]>::from(colours(player)).to_vec());
    Ok(environment)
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

/// The stage and the ending of a name such as `stage-3.svg`.
pub fn stage_file(name: &str) -> Option<(i64, &str)> {
    let (stage, ending) = name.strip_prefix("stage-")?.split_once('.')?;
    Some((stage.parse().ok()?, ending)).filter(|_| matches!(ending, "html" | "svg" | "json"))
}
