//! Serves the steps, to the one browser that opened the link.

use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use axum::Router;
use axum::extract::{Form, Path, Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::from_fn;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use cookie::{Cookie, SameSite};
use serde_json::{Value, json};
use tokio::runtime::Handle;
use tokio::sync::Notify;

use super::answers::Answers;
use super::steps::{self, STEPS};
use crate::campaign::founding;
use crate::campaign::keys::same_secret;
use crate::campaign::secrets::Holder;
use crate::config::Config;
use crate::files::campaign::CampaignFile;
use crate::files::ruleset;
use crate::i18n::{Globals, Language, Phrase, Texts, phrase};
use crate::report::picture::{Chart, Marks, Picture, Tabletop};
use crate::rules::World;
use crate::rules::state::PlayerId;
use crate::stage::{Phase, Played};
use crate::store::explain;
use crate::time::{Time, Zone};
use crate::web::fields::Fields;
use crate::web::{connections, page, public, server, session};

const COOKIE: &str = "turnwarden-setup";

pub struct Guide {
    dir: PathBuf,
    /// To write into the config, if the GM chose one.
    port: Option<u16>,
    answers: Mutex<Answers>,
    /// The link's key, which opens the pages once.
    key: String,
    is_key_used: AtomicBool,
    /// The cookie's value, and apart from it the forms' token, since other programs on this computer are sent cookies too.
    session: String,
    token: String,
    /// The campaign has been founded.
    pub done: Notify,
}

impl Guide {
    pub fn new(dir: PathBuf, language: Language, port: Option<u16>) -> Self {
        let [key, session, token] = [(); 3].map(|()| format!("{:032x}", rand::random::<u128>()));
        let answers = Answers::load(&dir, language).into();
        Self { dir, port, answers, key, is_key_used: false.into(), session, token, done: Notify::new() }
    }

    fn admits(&self, headers: &HeaderMap) -> bool {
        let lines = headers.get_all(header::COOKIE).iter().filter_map(|line| line.to_str().ok());
        lines
            .flat_map(Cookie::split_parse)
            .flatten()
            .any(|cookie| cookie.name() == COOKIE && same_secret(cookie.value(), &self.session))
    }
}

/// Serves until the runtime ends, and returns the link.
pub fn serve(listener: &TcpListener, guide: Arc<Guide>) -> Result<String> {
    let link = format!("http://{}/?key={}", listener.local_addr()?, guide.key);
    let asset = async |Path(name): Path<String>| public::asset(&name).ok_or(StatusCode::NOT_FOUND);
    let router = Router::new().route("/", get(open).post(answer)).route("/{name}", get(asset));
    connections::start(listener, router.layer(from_fn(server::guard)).with_state(guide))?;
    Ok(link)
}

/// The steps wait for servers, and the forum's client stays on one thread.
async fn with_answers(
    guide: Arc<Guide>,
    respond: impl FnOnce(&Guide, &mut Answers) -> Result<Response> + Send + 'static,
) -> Response {
    let work = move || respond(&guide, &mut guide.answers.lock().unwrap_or_else(PoisonError::into_inner));
    let answered = tokio::task::spawn_blocking(work).await.map_err(Into::into).flatten();
    answered.unwrap_or_else(|error: anyhow::Error| {
        (StatusCode::INTERNAL_SERVER_ERROR, explain(&error).to_string()).into_response()
    })
}

async fn open(State(guide): State<Arc<Guide>>, headers: HeaderMap, Query(asked): Query<Fields>) -> Response {
    if same_secret(asked.text("key"), &guide.key) && !guide.is_key_used.swap(true, Ordering::SeqCst) {
        let mut answers = guide.answers.lock().unwrap_or_else(PoisonError::into_inner);
        answers.language = language_for(&answers, &headers);
        let cookie = Cookie::build((COOKIE, &guide.session))
            .http_only(true)
            .same_site(SameSite::Lax)
            .max_age(cookie::time::Duration::days(7));
        return ([(header::SET_COOKIE, cookie.to_string())], Redirect::to("./")).into_response();
    }
    with_answers(guide, move |guide, answers| match guide.admits(&headers) {
        true => show(guide, answers, asked.offered("step").unwrap_or(answers.passed), None),
        false => turn_away(answers, &headers),
    })
    .await
}

/// A server's system is often in English when its GM's browser is not.
fn language_for(answers: &Answers, headers: &HeaderMap) -> Language {
    if answers.passed > 0 || answers.language != Language::ENGLISH {
        return answers.language;
    }
    let preferred = headers.get(header::ACCEPT_LANGUAGE).and_then(|list| list.to_str().ok()?.get(..2));
    Language::find(preferred.unwrap_or_default(), &Language::built_in()).unwrap_or(Language::ENGLISH)
}

async fn answer(State(guide): State<Arc<Guide>>, headers: HeaderMap, Form(fields): Form<Fields>) -> Response {
    with_answers(guide, move |guide, answers| {
        if !guide.admits(&headers) || !same_secret(fields.text("token"), &guide.token) {
            return turn_away(answers, &headers);
        }
        let at = fields.offered("step").unwrap_or(0).min(answers.passed).min(STEPS.len() - 1);
        let own = fields.typed().into_iter().filter(|&(name, _)| match name {
            "token" | "step" | "do" | "language" => false,
            // Or the campaign would begin on a map that the GM has not seen.
            "players" => fields.text("do") == "another_map",
            _ => true,
        });
        answers.typed.extend(own.map(|(name, value)| (name.to_owned(), value.to_owned())));
        let outcome = Handle::current().block_on(take(guide, answers, at, &fields));
        match answers.save(&guide.dir).and(outcome) {
            Ok(next) if next == STEPS.len() => found(guide, answers, &headers)
                .or_else(|error| show(guide, answers, at, Some((&fields, explain(&error))))),
            Ok(next) => Ok(Redirect::to(&format!("./?step={next}")).into_response()),
            Err(problem) => {
                Ok((StatusCode::UNPROCESSABLE_ENTITY, show(guide, answers, at, Some((&fields, problem)))?)
                    .into_response())
            }
        }
    })
    .await
}

/// Returns the step to show next.
async fn take(guide: &Guide, answers: &mut Answers, at: usize, fields: &Fields) -> Result<usize, Phrase> {
    let now = Time::now();
    match (fields.optional("language"), fields.text("do")) {
        (Some(code), _) => answers.language = Language::find(&code, &Language::built_in())?,
        (_, "read_again") => {
            steps::read_thread(answers, &Config::parse(&answers.config(&guide.dir, at, now)?)?).await?
        }
        (_, "another_map") => answers.seed = rand::random(),
        _ => {
            // The later steps were checked against what this one said before.
            answers.passed = at;
            steps::check(answers, &guide.dir, at, fields, now).await?;
            answers.passed = (at + 1).min(STEPS.len() - 1);
            return Ok(at + 1);
        }
    }
    Ok(at)
}

/// The GM is logged in to the console, which takes over this port.
fn found(guide: &Guide, answers: &Answers, headers: &HeaderMap) -> Result<Response> {
    let now = Time::now();
    let config = answers.write_files(&guide.dir, STEPS.len(), guide.port, now)?;
    let campaign = founding::start(config.settings, now, None)?;
    guide.done.notify_one();
    Ok((
        session::begin(&campaign, &Holder::Gm, headers, now)?,
        render(answers, answers.language, "saved.html", json!({ "next": "gm/" }))?,
    )
        .into_response())
}

fn texts(answers: &Answers) -> Texts {
    let zone = Zone::parse(answers.fields().text("zone")).unwrap_or_default();
    Texts::built_in().with_globals(Globals { zone, in_console: true, ..Globals::default() })
}

fn render(answers: &Answers, language: Language, template: &str, mut values: Value) -> Result<Response> {
    let texts = Arc::new(texts(answers));
    values["root"] = "./".into();
    values["campaign"] = texts.word(language, &phrase!("setup.title")).into();
    Ok(page::file("html", page::render(&texts, language, template, values)?))
}

fn turn_away(answers: &Answers, headers: &HeaderMap) -> Result<Response> {
    let page = render(answers, language_for(answers, headers), "setup.html", json!({}))?;
    Ok((StatusCode::FORBIDDEN, page).into_response())
}

fn show(guide: &Guide, answers: &Answers, at: usize, refused: Option<(&Fields, Phrase)>) -> Result<Response> {
    let at = at.min(answers.passed).min(STEPS.len() - 1);
    let texts = texts(answers);
    let languages = Language::built_in().into_iter().map(|one| (one, texts.word(one, &phrase!("language.name"))));
    let mut values = json!({
        "token": guide.token,
        "at": at,
        "steps": STEPS,
        "answers": answers,
        "v": {
            "typed": answers.typed,
            "field": refused.as_ref().and_then(|(fields, problem)| fields.blamed_for(problem)),
            "problem": refused.as_ref().map(|(_, problem)| texts.word(answers.language, problem)),
        },
        "languages": languages.collect::<Vec<_>>(),
        "zones": Zone::names(),
    });
    if STEPS[at] == "map" {
        // A name that was refused must not keep the map from being shown.
        values["planet"] = planet(guide, answers).unwrap_or_default();
    }
    render(answers, answers.language, "setup.html", values)
}

fn planet(guide: &Guide, answers: &Answers) -> Result<Value> {
    let now = Time::now();
    let rhythm = Config::parse(&answers.config(&guide.dir, STEPS.len(), now)?)?.settings.rhythm;
    let deadlines = std::iter::successors(rhythm.orders.after(now), |&time| rhythm.orders.after(time));
    let (source, rules) = (answers.campaign(&guide.dir)?, ruleset::load(None)?);
    let setup = source.parse::<CampaignFile>()?.build(&source, &rules)?;
    let world = World { rules: &rules, map: &setup.map };
    let picture = Picture::public(Chart::public(world, &Played::nothing(setup.game, Phase::Orders)));
    let tabletop = Tabletop::of(world.map);
    let marks = tabletop.marks(&Marks { in_reach: setup.starts, ..Marks::default() }, PlayerId(0));
    Ok(
        json!({ "size": tabletop.size(), "map": tabletop.board(&picture, world, "") + &marks, "deadlines": deadlines.take(2).collect::<Vec<_>>() }),
    )
}
