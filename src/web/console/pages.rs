//! Which pages the console has, and what each is filled with.

use anyhow::Result;
use axum::response::Response;
use serde_json::json;

use super::{armies, map, settings, views};
use crate::campaign::{Snapshot, gm};
use crate::i18n::Phrase;
use crate::web::fields::Fields;
use crate::web::page::{Page, file};
use crate::web::site::{Hosting, Site};
use crate::web::workbench;

/// So that no form or link can lead anywhere else.
pub fn known_page(name: &str) -> &str {
    if matches!(name, "draft" | "house" | "powers" | "map" | "settings") || numbered(name).is_some() {
        name
    } else {
        ""
    }
}

/// A page such as `army-2`.
fn numbered(name: &str) -> Option<(&str, u32)> {
    let (kind, number) = name.split_once('-').filter(|(kind, _)| matches!(*kind, "army" | "application"))?;
    Some((kind, number.parse().ok()?))
}

pub fn page(site: &Site) -> Page<'_> {
    site.page(site.campaign.settings.gm.language, "../")
}

/// A form that is shown again, with the reason.
pub struct Refused<'a> {
    pub fields: &'a Fields,
    pub problem: Phrase,
}

pub fn show_page(
    site: &Site,
    snapshot: &Snapshot,
    name: &str,
    token: &str,
    said: Option<String>,
    refused: Option<Refused>,
) -> Result<Response> {
    let page = page(site);
    let log = snapshot.log()?;
    let found = match (name, numbered(name)) {
        ("", _) => Some(("console.html", views::overview(snapshot, &log)?)),
        ("draft", _) => Some(("draft.html", views::draft(page, snapshot)?)),
        ("powers", _) => Some(("powers.html", views::powers(page, snapshot, &log)?)),
        ("house", _) => Some(("house.html", views::house(page, snapshot)?)),
        ("map", _) => map::view(site, page, snapshot)?.map(|values| ("map.html", values)),
        ("settings", _) => settings::view(site)?.map(|values| ("settings.html", values)),
        (_, Some(("army", id))) => armies::army(snapshot, id as usize)?.map(|values| ("army.html", values)),
        (_, Some((_, number))) => match armies::application(site, page, snapshot, number.into())? {
            Some(values) => Some(("application.html", values)),
            // It has been decided on, or has a new number.
            None => Some(("console.html", views::overview(snapshot, &log)?)),
        },
        _ => return views::draft_map(snapshot, name)?.map_or_else(|| page.not_found(), |svg| Ok(file("svg", svg))),
    };
    let Some((template, mut values)) = found else { return page.not_found() };
    values["gm"] = json!({
        "token": token,
        "stage": snapshot.stage.id,
        "page": name,
        "visit": rand::random::<u32>(),
        "demo": matches!(site.hosting, Hosting::Demo),
        "thread": site.campaign.settings.thread,
        "said": said,
        "has_unsaved_map": snapshot.progress.signing_up && workbench::has_unsaved_changes(&site.campaign),
        "story": log.story(),
        "refused": refused.as_ref().map(|Refused { fields, problem }| json!({
            "form": fields.text("form"),
            "typed": fields.typed(),
            "field": fields.blamed_for(problem),
            "problem": page.word(problem.clone()),
        })),
    });
    values["gm"]["status"] = json!(gm::status::of(snapshot, &log, |phrase| page.word(phrase))?);
    values["gm"]["battles"] = views::battles(page, snapshot, &log, refused.map(|refused| refused.fields))?.into();
    values["gm"]["choices"] = views::choices(page, snapshot)?;
    page.show(template, values)
}
