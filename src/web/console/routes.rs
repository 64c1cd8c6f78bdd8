//! Shows the console's pages to the GM, and carries out their forms.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::PoisonError;

use anyhow::Result;
use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::{Form, Path, Query, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use serde::Deserialize;
use serde_json::json;

use super::{armies, map, settings, views};
use crate::campaign::cycle::draft;
use crate::campaign::gm::{self, Failure, Outcome, Refusal};
use crate::campaign::keys::same_secret;
use crate::campaign::secrets::Holder;
use crate::campaign::{Snapshot, changes};
use crate::files::picture;
use crate::i18n::Phrase;
use crate::store::explain;
use crate::store::records::Reason;
use crate::time::Time;
use crate::web::fields::Fields;
use crate::web::page::{Page, file};
use crate::web::session;
use crate::web::site::{Hosting, Site, Web};

const ANSWERS_KEPT: usize = 20;

#[derive(Deserialize)]
struct Asked {
    said: Option<u32>,
}

pub fn routes() -> Router<Web> {
    let home = async |web, asked, headers| show(web, Path(String::new()), asked, headers).await;
    Router::new()
        .route("/gm/", get(home))
        .route("/gm/{name}", get(show))
        .route("/gm/do", post(act))
        .route("/gm/map-picture.jpg", get(show_picture).post(take_picture))
}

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

fn page(site: &Site) -> Page<'_> {
    site.page(site.campaign.settings.gm.language, "../")
}

fn logged_in(site: &Site, headers: &HeaderMap) -> Option<Holder> {
    session::form_token(&site.campaign, headers, (site.clock)()).ok().flatten().map(|_| Holder::Gm)
}

async fn show(
    State(web): State<Web>,
    Path(name): Path<String>,
    Query(asked): Query<Asked>,
    headers: HeaderMap,
) -> Response {
    let holder = logged_in(&web, &headers);
    web.answer_for(holder, move |site, now| {
        let Some(token) = session::form_token(&site.campaign, &headers, now)? else {
            return Ok(Redirect::to(&format!("../login?next={}", known_page(&name))).into_response());
        };
        // The pages would show what has just been replaced.
        if site.is_reloading() {
            return page(site).show("saved.html", json!({ "next": format!("./{}", known_page(&name)) }));
        }
        let said = site
            .said
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .iter()
            .find(|(number, _)| asked.said == Some(*number))
            .cloned();
        let said = said.map(|(_, said)| said);
        site.campaign.look(now, |snapshot| show_page(site, snapshot, &name, &token, said, None))
    })
    .await
}

/// A form that is shown again, with the reason.
struct Refused<'a> {
    fields: &'a Fields,
    problem: Phrase,
}

fn show_page(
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

async fn act(State(web): State<Web>, headers: HeaderMap, Form(fields): Form<Vec<(String, String)>>) -> Response {
    let holder = logged_in(&web, &headers);
    web.answer_for(holder, move |site, now| {
        let page = page(site);
        let fields = Fields::new(fields);
        let refuse = |status, heading, detail| page.refuse(status, heading, detail, fields.text("text"));
        let name = known_page(fields.text("page"));
        let done = match session::of(&site.campaign, &headers, now) {
            Ok(Some((gm, token))) if same_secret(&token, fields.text("token")) => match fields.text("command") {
                "map" => site.campaign.look(now, |snapshot| map::act(site, page, snapshot, &fields)),
                "settings" | "rules" => settings::save(site, page, &fields),
                _ => carry_out_once(site, &gm, &fields, now)
                    .map(|number| Redirect::to(&format!("./{name}?said={number}")).into_response()),
            },
            Ok(_) => return refuse(StatusCode::FORBIDDEN, "log_in_again", None),
            Err(error) => Err(error.into()),
        };
        match done {
            Ok(response) => Ok(response),
            Err(Failure::Refused(refusal)) => site.campaign.look(now, |snapshot| {
                let refused = Refused { fields: &fields, problem: refusal.phrase() };
                let from = fields.optional("from").map_or(name.to_owned(), |from| known_page(&from).to_owned());
                let again = show_page(site, snapshot, &from, fields.text("token"), None, Some(refused))?;
                Ok((StatusCode::UNPROCESSABLE_ENTITY, again).into_response())
            }),
            Err(Failure::Internal(error)) => {
                site.raise_alarm(&error);
                refuse(StatusCode::INTERNAL_SERVER_ERROR, "daemon_failed", Some(explain(&error)))
            }
        }
    })
    .await
}

async fn show_picture(State(web): State<Web>, headers: HeaderMap) -> Response {
    let Some(holder) = logged_in(&web, &headers) else { return StatusCode::FORBIDDEN.into_response() };
    web.answer_for(Some(holder), |site, now| {
        site.campaign.look(now, |snapshot| map::picture(site, snapshot))?.map_or_else(|| page(site).not_found(), Ok)
    })
    .await
}

/// A large body is read only from the GM.
async fn take_picture(State(web): State<Web>, Query(asked): Query<Fields>, headers: HeaderMap, body: Body) -> Response {
    let token = session::form_token(&web.campaign, &headers, (web.clock)()).ok().flatten();
    if !token.is_some_and(|token| same_secret(&token, asked.text("token"))) {
        return StatusCode::FORBIDDEN.into_response();
    }
    let bytes = to_bytes(body, picture::MAX_MEGABYTES << 20).await.ok();
    web.answer_for(Some(Holder::Gm), move |site, now| {
        Ok(match site.campaign.look(now, |snapshot| map::upload(site, snapshot, bytes.as_deref()))? {
            Ok(()) => Redirect::to("./map").into_response(),
            Err(problem) => (StatusCode::UNPROCESSABLE_ENTITY, page(site).word(problem)).into_response(),
        })
    })
    .await
}

/// The same form from the same showing of a page is a double click, and gets the first one's answer. Returns the
/// number that the answer is kept under.
fn carry_out_once(site: &Site, who: &Holder, fields: &Fields, now: Time) -> Result<u32, Failure> {
    let mut said = site.said.lock().unwrap_or_else(PoisonError::into_inner);
    let number = match fields.is_ticked("visit") {
        true => BuildHasherDefault::<DefaultHasher>::new().hash_one(&fields.0) as u32,
        false => rand::random(),
    };
    if said.iter().all(|(earlier, _)| *earlier != number) {
        let outcome = carry_out(site, who, fields, now)?;
        let answer = outcome.document(&site.texts, page(site).language);
        said.push_front((number, answer.map(|answer| answer.html()).unwrap_or_default()));
        said.truncate(ANSWERS_KEPT);
    }
    Ok(number)
}

fn carry_out(site: &Site, who: &Holder, fields: &Fields, now: Time) -> Result<Outcome, Failure> {
    let reason = Reason::Given { text: fields.text("reason").trim().to_owned() };
    let outcome = changes::make(&site.campaign, now, |tx| {
        Refusal::MovedOn.unless(fields.text("stage") == tx.stage.id.to_string())?;
        let command = fields.with_report(tx).command().map_err(|problem| Refusal::Mistyped { problem })?;
        let second_gm = if let Holder::Member(member) = who { Some(member.nick.as_str()) } else { None };
        tx.signed(second_gm, |tx| gm::execute(tx, &command, &reason))
    })?;
    // So that the next page shows the new draft. If this fails, the daemon's own try will tell the GM.
    let _ = draft::refresh(&site.campaign, now);
    site.note_a_change();
    Ok(outcome)
}
