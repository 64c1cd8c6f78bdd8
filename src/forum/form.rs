//! An HTML form, filled in and encoded as a browser would.

use std::sync::LazyLock;

use encoding_rs::Encoding;
use scraper::{ElementRef, Selector};
use url::Url;

use super::engine::Css;
use super::http::Response;

pub struct Form {
    pub action: Url,
    /// The page that it was on.
    pub page: Url,
    encoding: &'static Encoding,
    fields: Vec<(String, String)>,
}

impl Form {
    pub fn find(response: &Response, selector: &Css) -> Option<Self> {
        static CONTROLS: LazyLock<Selector> =
            LazyLock::new(|| Selector::parse("input[name], textarea[name], select[name]").expect("a valid selector"));
        let form = response.html.select(&selector.0).next()?;
        let fields = form
            .select(&CONTROLS)
            .filter_map(|control| Some((control.attr("name")?.to_owned(), value(control)?)))
            .collect();
        let action = response.url.join(form.attr("action").unwrap_or_default()).ok()?;
        Some(Self { action, page: response.url.clone(), encoding: response.encoding, fields })
    }

    pub fn set(&mut self, name: &str, value: &str) {
        self.remove(name);
        self.fields.push((name.to_owned(), value.to_owned()));
    }

    pub fn remove(&mut self, name: &str) {
        self.fields.retain(|(field, _)| field != name);
    }

    /// In the page's own encoding; a character that it lacks goes as a numeric reference.
    pub fn encode(&self) -> String {
        let encode = |text: &str| {
            let text = text.replace("\r\n", "\n").replace('\n', "\r\n");
            url::form_urlencoded::byte_serialize(&self.encoding.encode(&text).0).collect::<String>()
        };
        self.fields
            .iter()
            .map(|(name, value)| format!("{}={}", encode(name), encode(value)))
            .collect::<Vec<_>>()
            .join("&")
    }
}

/// What a browser would send for a control that nobody touched.
fn value(control: ElementRef) -> Option<String> {
    let written = control.attr("value").map(str::to_owned);
    match (control.value().name(), control.attr("type").unwrap_or_default().to_lowercase().as_str()) {
        _ if control.attr("disabled").is_some() => None,
        ("textarea", _) => Some(control.text().collect()),
        ("select", _) => {
            let options = || control.descendent_elements().filter(|option| option.value().name() == "option");
            let chosen = options().find(|option| option.attr("selected").is_some()).or_else(|| options().next())?;
            Some(chosen.attr("value").map_or_else(|| chosen.text().collect(), str::to_owned))
        }
        (_, "submit" | "button" | "reset" | "image" | "file") => None,
        (_, "checkbox" | "radio") => control.attr("checked").map(|_| written.unwrap_or_else(|| "on".into())),
        _ => Some(written.unwrap_or_default()),
    }
}
