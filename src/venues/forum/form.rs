//! An HTML form, filled in and encoded as a browser would.

use std::sync::LazyLock;
use std::time::Duration;

use encoding_rs::Encoding;
use reqwest::multipart;
use scraper::{ElementRef, Html};
use url::Url;

use super::response::Response;
use crate::venues::html::select::Css;

pub struct Form {
    pub action: Url,
    /// The page that it was on.
    pub page: Url,
    encoding: &'static Encoding,
    fields: Vec<(String, String)>,
    file_inputs: Vec<String>,
    /// A PNG, and the input that it goes in.
    picture: Option<(String, Vec<u8>)>,
}

impl Form {
    pub fn find(response: &Response, selector: &Css) -> Option<Self> {
        Self::of(response, response.html.select(&selector.0).next()?)
    }

    /// The form round a button, with that button pressed. Some forums check its label, which is in their language.
    pub fn of_button(response: &Response, button: &Css) -> Option<Self> {
        let button = response.html.select(&button.0).next()?;
        let around = button.ancestors().filter_map(ElementRef::wrap).find(|above| above.value().name() == "form")?;
        let mut form = Self::of(response, around)?;
        form.set(button.attr("name")?, button.attr("value").unwrap_or_default());
        Some(form)
    }

    fn of(response: &Response, form: ElementRef) -> Option<Self> {
        static CONTROLS: LazyLock<Css> = LazyLock::new(|| Css::built_in("input[name], textarea[name], select[name]"));
        let controls = || form.select(&CONTROLS.0).filter_map(|control| Some((control.attr("name")?.into(), control)));
        let action = form.attr("action").filter(|action| !action.is_empty());
        Some(Self {
            action: action.map_or_else(|| Some(response.url.clone()), |action| response.link(action))?,
            page: response.url.clone(),
            encoding: response.encoding,
            fields: controls().filter_map(|(name, control)| Some((name, value(control)?))).collect(),
            file_inputs: controls().filter(|(_, one)| one.attr("type") == Some("file")).map(|(name, _)| name).collect(),
            picture: None,
        })
    }

    pub fn set(&mut self, name: &str, value: &str) {
        self.remove(name);
        self.fields.push((name.to_owned(), value.to_owned()));
    }

    pub fn remove(&mut self, name: &str) {
        self.fields.retain(|(field, _)| field != name);
    }

    /// False if the form has no such input, as when the account may not attach files.
    pub fn attach(&mut self, name: &str, png: &[u8]) -> bool {
        self.picture = self.file_inputs.iter().find(|input| *input == name).map(|name| (name.clone(), png.to_vec()));
        self.picture.is_some()
    }

    /// In the page's own encoding; a character that it lacks goes as a numeric reference.
    fn bytes(&self, text: &str) -> Vec<u8> {
        self.encoding.encode(&text.replace("\r\n", "\n").replace('\n', "\r\n")).0.into_owned()
    }

    pub fn encode(&self) -> String {
        let encode = |text: &str| url::form_urlencoded::byte_serialize(&self.bytes(text)).collect::<String>();
        let pairs = self.fields.iter().map(|(name, value)| format!("{}={}", encode(name), encode(value)));
        pairs.collect::<Vec<_>>().join("&")
    }

    /// None unless a picture is attached.
    pub fn multipart(&self) -> Option<multipart::Form> {
        let (input, png) = self.picture.as_ref()?;
        let field = |form: multipart::Form, (name, value): &(String, String)| {
            form.part(name.clone(), multipart::Part::bytes(self.bytes(value)))
        };
        let form = self.fields.iter().fold(multipart::Form::new().percent_encode_noop(), field);
        Some(form.part(input.clone(), picture_part(png)))
    }
}

pub fn picture_part(png: &[u8]) -> multipart::Part {
    multipart::Part::bytes(png.to_vec()).file_name("map.png").mime_str("image/png").expect("a valid type")
}

/// Some forums take a form that comes back at once for a spammer's.
pub async fn wait_before_sending(seconds: f64) {
    if let Ok(wait) = Duration::try_from_secs_f64(seconds.min(60.0))
        && !wait.is_zero()
    {
        tokio::time::sleep(wait).await;
    }
}

pub fn has_captcha(html: &Html, form: &Css) -> bool {
    static SIGNS: LazyLock<Css> = LazyLock::new(|| {
        Css::built_in(
            ".g-recaptcha, .h-captcha, .cf-turnstile, [data-sitekey], img[src*=captcha], input[name*=captcha]",
        )
    });
    html.select(&form.0).take(1).any(|form| form.select(&SIGNS.0).next().is_some())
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
