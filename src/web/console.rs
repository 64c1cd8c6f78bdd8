//! The GM's pages. Each of their forms is a command line in disguise, and goes through the same [`Power`].

use std::sync::PoisonError;

use anyhow::{Result, ensure};
use axum::Router;
use axum::extract::{Form, Path, Query, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use serde::Deserialize;
use serde_json::{Value, json};

use super::page::{Page, file};
use super::{Web, changes, login};
use crate::campaign::{Desk, same_secret};
use crate::daemon::presence;
use crate::files::source::Source;
use crate::powers::{Given, Power, application};
use crate::report::notice::Caution;
use crate::rules::ruleset::Term;
use crate::store::records::{Draft, Edition, Recipient};

#[derive(Deserialize)]
struct Asked {
    said: Option<u32>,
}

pub fn routes() -> Router<Web> {
    let home = async |web, asked, headers| show(web, Path(String::new()), asked, headers).await;
    Router::new().route("/gm/", get(home)).route("/gm/{name}", get(show)).route("/gm/do", post(exercise))
}

/// So that no form or link can lead anywhere else.
pub fn known_page(name: &str) -> &str {
    if matches!(name, "draft" | "powers") { name } else { "" }
}

async fn show(
    State(web): State<Web>,
    Path(name): Path<String>,
    Query(asked): Query<Asked>,
    headers: HeaderMap,
) -> Response {
    let (last, is_demo) = (web.0.said.lock().unwrap_or_else(PoisonError::into_inner).clone(), web.0.is_demo);
    web.answer(move |host, now| {
        let Some(token) = login::form_token(host, &headers, now)? else {
            return Ok(Redirect::to(&format!("../login?next={}", known_page(&name))).into_response());
        };
        let (page, desk) = (Page { host, language: host.config.gm.language, root: "../" }, host.desk(now)?);
        let (template, mut values) = match name.as_str() {
            "" => ("console.html", overview(&desk)?),
            "draft" => ("draft.html", desk.waiting_draft()?.map_or(Ok(json!({})), |draft| review(&desk, &draft))?),
            "powers" => ("powers.html", record(&desk)?),
            _ => return draft_map(&desk, &name)?.map_or_else(|| page.not_found(), |svg| Ok(file("svg", svg))),
        };
        values["gm"] = json!({
            "token": token, "stage": desk.stage.id, "page": name, "demo": is_demo, "thread": host.config.forum.thread,
            "said": (asked.said == Some(last.0)).then_some(last.1), "story": desk.story()?, "status": desk.status()?,
            "battles": battles(&desk)?, "choices": choices(&desk)?,
        });
        page.show(template, values)
    })
    .await
}

/// What the forms offer.
fn choices(desk: &Desk) -> Result<Value> {
    let game = desk.latest_game()?;
    let groups = game.players.iter().flat_map(|player| &player.groups);
    Ok(json!({
        "players": game.player_ids().into_iter().map(|id| &game[id].name).collect::<Vec<_>>(),
        "groups": groups.map(|group| &group.name).collect::<Vec<_>>(),
        "units": game.players.iter().flat_map(|player| player.units()).map(|unit| &unit.name).collect::<Vec<_>>(),
        "buildings": desk.rules.buildings.iter().map(|row| (&row.id, row.name())).collect::<Vec<_>>(),
    }))
}

fn battles(desk: &Desk) -> Result<Vec<Value>> {
    let (host, language) = (desk.host, desk.host.config.gm.language);
    let one = |battle| {
        let receipt = desk.battle_receipt(battle)?;
        let authors: Vec<_> = receipt.dossier.versions.iter().map(|version| &version.author).collect();
        Ok(json!({ "authors": authors, "html": host.texts.render(language, "page.dossier", &receipt)?.html() }))
    };
    desk.game.battles.iter().map(one).collect()
}

fn overview(desk: &Desk) -> Result<Value> {
    let host = desk.host;
    let player = |id: crate::rules::state::PlayerId| {
        let name = &desk.game[id].name;
        let standing = desk.standing(id)?;
        let pass = host.secrets_of(&Recipient::Player(name.clone()))?.pass;
        Ok(json!({ "id": id, "pass": pass, "lines": standing.lines().collect::<Vec<_>>() }))
    };
    let application = |one: crate::campaign::Application| {
        let (number, name, sound) = (one.receipt.number, one.receipt.name.clone(), one.receipt.sound);
        Ok(json!({ "number": number, "name": name, "sound": sound, "html": application::describe(desk, one)?.html() }))
    };
    let read = |note| host.store.note::<Value>(note);
    Ok(json!({
        "players": desk.game.player_ids().into_iter().map(player).collect::<Result<Vec<_>>>()?,
        "applications": desk.applications()?.into_iter().map(application).collect::<Result<Vec<_>>>()?,
        "published": host.store.part_of_each_edition::<u32>(None, "$.chart.turn")?.last().map(|(stage, _)| stage),
        "restored": host.is_restored()?,
        "channels": [
            { "name": "forum", "on": true, "read": read("last read")?, "topics": ["reading", "login", "wall", "posting", "held"] },
            { "name": "messages", "on": host.abilities()?.messages, "read": read("messages read")?, "topics": ["messages", "full_inbox"] },
            { "name": "mailbox", "on": host.config.mail.imap.is_some(), "read": read("mailbox read")?, "topics": ["mailbox"] },
        ],
    }))
}

fn review(desk: &Desk, draft: &Draft) -> Result<Value> {
    let (host, language, content) = (desk.host, desk.host.config.gm.language, &draft.content);
    let html = |edition: &Edition, map: String| {
        let document = desk.undated(edition)?;
        anyhow::Ok(if host.config.pictures {
            document.html_with(crate::text::markup::Figure {
                address: &map,
                name: &host.texts.word(edition.language, &crate::i18n::phrase!("page.map")),
            })
        } else {
            document.html()
        })
    };
    let caution = |one: &Caution| {
        let has_button =
            matches!(one, Caution::Unsettled { .. } | Caution::LateChange { .. } | Caution::QuestMet { .. });
        let words = host.texts.say(language, if has_button { "brief" } else { "caution" }, one)?;
        Ok(json!({ "facts": one, "html": words.html() }))
    };
    let report = |(index, (name, report)): (usize, &(_, Edition))| {
        Ok(json!({ "player": name, "lang": report.language, "html": html(report, format!("map-{}.svg", index + 1))? }))
    };
    let earlier = host.store.draft(desk.stage.id, "replaced rejected")?;
    Ok(json!({
        "code": draft.code,
        "cautions": content.note.cautions.iter().filter(|one| !matches!(one, Caution::Rerun { .. })).map(caution).collect::<Result<Vec<_>>>()?,
        "notes": host.texts.render(language, "page.draft_notes", &content.note)?.html(),
        "earlier": earlier.as_ref().map(|earlier| &earlier.code),
        "changes": earlier.as_ref().map(|earlier| changes::between(&earlier.content, content)),
        "post": { "lang": content.post.language, "html": html(&content.post, "map-0.svg".into())? },
        "reports": content.reports.iter().enumerate().map(report).collect::<Result<Vec<_>>>()?,
    }))
}

/// `map-0.svg` is the post's, and the reports' follow.
fn draft_map(desk: &Desk, name: &str) -> Result<Option<String>> {
    let index = name.strip_prefix("map-").and_then(|rest| rest.strip_suffix(".svg")?.parse().ok());
    let Some((index, Draft { content, .. })) = index.zip(desk.waiting_draft()?) else { return Ok(None) };
    let edition = [&content.post].into_iter().chain(content.reports.iter().map(|(_, report)| report)).nth(index);
    edition.map(|edition| desk.host.svg(&edition.chart, edition.language)).transpose()
}

fn record(desk: &Desk) -> Result<Value> {
    let (zone, undoable) = (&desk.host.config.rhythm.zone, desk.undoable()?);
    let entry = |one: crate::store::records::Logged| {
        let (time, undo) =
            (zone.local(one.at).format("%F %R").to_string(), undoable.iter().any(|live| live.id == one.id));
        json!({ "number": one.id, "time": time, "summary": one.summary, "reason": one.reason, "undo": undo })
    };
    let mut stages = desk.store.standing_stages()?;
    stages.pop();
    let log: Vec<Value> = desk.store.all_actions()?.into_iter().rev().take(100).map(entry).collect();
    Ok(json!({ "log": log, "stages": stages, "contacts": desk.host.contacts()? }))
}

/// A form's `words` are split at spaces, each `arg` is one argument, and a name with `--` is an option.
pub fn command_line(fields: &[(String, String)]) -> Vec<String> {
    let filled =
        fields.iter().map(|(name, value)| (name.as_str(), value.trim())).filter(|(_, value)| !value.is_empty());
    let arguments = |(name, value): (&str, &str)| match name {
        "words" => value.split(' ').map(str::to_owned).collect(),
        "arg" => vec![value.to_owned()],
        _ if name.starts_with("--") => vec![format!("{name}={value}")],
        _ => Vec::new(),
    };
    filled.flat_map(arguments).collect()
}

async fn exercise(State(web): State<Web>, headers: HeaderMap, Form(fields): Form<Vec<(String, String)>>) -> Response {
    let shared = web.0.clone();
    web.answer(move |host, now| {
        let field = |name: &str| fields.iter().find(|(field, _)| field == name).map_or("", |(_, value)| value.as_str());
        let page = Page { host, language: host.config.gm.language, root: "../" };
        if !login::form_token(host, &headers, now)?.is_some_and(|token| same_secret(&token, field("token"))) {
            return page.refuse(StatusCode::FORBIDDEN, "log_in_again", "", field("text"));
        }
        let given =
            Given { reason: field("reason").trim(), text: Source::new("the text", &field("text").replace('\r', "")) };
        let outcome = host.work(now, |desk| {
            let is_current = field("stage") == desk.stage.id.to_string();
            ensure!(is_current, "the campaign has moved on since that page was opened. Reload it, and look again");
            Power::parse(command_line(&fields))?.apply(desk, &given)
        });
        match outcome {
            Ok(said) => {
                presence::ring(&host.store);
                let number = rand::random();
                *shared.said.lock().unwrap_or_else(PoisonError::into_inner) = (number, said);
                Ok(Redirect::to(&format!("./{}?said={number}", known_page(field("page")))).into_response())
            }
            Err(error) => {
                let why = format!("{error:#}");
                let why = why.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
                page.refuse(StatusCode::UNPROCESSABLE_ENTITY, "nothing_changed", why, field("text"))
            }
        }
    })
    .await
}
