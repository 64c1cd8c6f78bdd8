//! The page on which anyone can check an army list, and get the code that makes it their application.

use anyhow::Result;
use axum::Router;
use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{Form, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use serde_json::json;

use super::fields::Fields;
use super::site::{Site, Web};
use super::uploads;
use crate::campaign::intake::{applicants, tickets};
use crate::campaign::people::applications;
use crate::campaign::{Snapshot, changes};
use crate::i18n::{Phrase, phrase};
use crate::orders::blocks::{Block, Header, Reading};
use crate::orders::lists::file;
use crate::orders::{MAX_LINE_CHARS, MAX_NAME_CHARS};
use crate::report::roster::RosterReceipt;
use crate::store::records::Channel;

pub fn routes() -> Router<Web> {
    let blank = async |web| join(web, Form(Fields::default())).await;
    Router::new().route("/join", get(blank).post(join)).route("/list", post(list).layer(uploads::LIMIT))
}

async fn list(State(web): State<Web>, bytes: Result<Bytes, BytesRejection>) -> Response {
    web.answer(move |site, _| {
        Ok(uploads::list_as_text(site.page(site.campaign.settings.language, ""), bytes.ok().as_deref()))
    })
    .await
}

async fn join(State(web): State<Web>, Form(fields): Form<Fields>) -> Response {
    web.answer(move |site, now| site.campaign.look(now, |snapshot| show(site, snapshot, &fields))).await
}

fn show(site: &Site, snapshot: &Snapshot, fields: &Fields) -> Result<Response> {
    let page = site.page(site.campaign.settings.language, "");
    if snapshot.is_over() {
        return page.not_found();
    }
    let mut values = json!({
        "typed": fields.typed(),
        "thread": site.campaign.settings.thread,
        "account": site.campaign.settings.account_name.as_ref().filter(|_| snapshot.store.channel(Channel::Account).is_ok_and(|channel| channel.in_use)),
        "upgrades": snapshot.rules.upgrades,
        "points": snapshot.rules.army.starting_points,
    });
    let mut problem = None;
    match fields.is_ticked("do").then(|| read(snapshot, fields)) {
        Some(Ok((nick, reading, receipt))) => {
            values["receipt"] = page.html("page.join_receipt", &receipt)?.into();
            values["is_sound"] = receipt.sound.into();
            if fields.text("do") == "apply" && receipt.sound {
                match changes::make(&site.campaign, snapshot.now, |tx| tickets::issue(tx, &nick, reading))? {
                    Some(ticket) => {
                        values["ticket"] =
                            json!({ "code": ticket.code, "nick": ticket.nick, "expires": ticket.expires })
                    }
                    None => problem = Some((StatusCode::TOO_MANY_REQUESTS, phrase!("page.no_more_codes"))),
                }
            }
        }
        Some(Err(mistake)) => problem = Some((StatusCode::UNPROCESSABLE_ENTITY, mistake)),
        None => {}
    }
    let (status, problem) = problem.unzip();
    values["problem"] = json!(problem.map(|problem| page.word(problem)));
    Ok((status.unwrap_or(StatusCode::OK), page.show("join.html", values)?).into_response())
}

/// The nick, the application, and what is made of it.
fn read(snapshot: &Snapshot, fields: &Fields) -> Result<(String, Reading, RosterReceipt), Phrase> {
    let nick: String = fields.required("nick")?.chars().take(MAX_NAME_CHARS).collect();
    let list = fields.required("list")?;
    let fault = |fault| Phrase::of("file_fault", &fault);
    if list.len() > applicants::MAX_BYTES {
        return Err(fault(file::TOO_LONG));
    }
    let upgrade = snapshot.rules.upgrades.get(fields.text("hero_upgrade")).map(|row| format!("upgrade {}", row.en));
    let typed = fields.optional("answers").map(|answers| answers.chars().take(MAX_LINE_CHARS).collect());
    let blocks = vec![
        Block { header: Header::Roster, lines: file::lines(list.as_bytes()).map_err(fault)? },
        Block { header: Header::Answers, lines: upgrade.into_iter().chain(typed).collect() },
    ];
    let reading = Reading { blocks, warnings: Vec::new() };
    let is_an_army =
        |receipt: &RosterReceipt| receipt.orders.lines.len() > receipt.orders.refused || !receipt.units.is_empty();
    let receipt = applications::preview(snapshot, &nick, reading.clone()).filter(is_an_army);
    Ok((nick, reading, receipt.ok_or_else(|| phrase!("page.no_units"))?))
}
