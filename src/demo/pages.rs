//! The practice forum's routes.

use anyhow::Result;
use axum::body::Bytes;
use axum::extract::{Form, FromRequest, Multipart, Path, Query, Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use mail_parser::MimeHeaders;
use minijinja::value::Serde;
use serde_json::{Value, json};
use std::collections::HashMap;

use super::bbcode;
use super::board::{self, ACCOUNTS, Board, PASSWORD, Post};
use crate::i18n::html;

const PAGE_SIZE: usize = 10;
const MAILS_LISTED: usize = 8;

type Fields = HashMap<String, String>;

pub fn router(board: Board) -> axum::Router {
    axum::Router::new()
        .route("/", get(async || Redirect::to("/thread#end")))
        .route("/thread", get(thread))
        .route("/login", get(async |State(board): State<Board>| board.page(json!({ "form": "login" }))).post(log_in))
        .route("/reply", get(reply_form).post(reply))
        .route("/inbox", get(inbox))
        .route("/maps/{name}", get(picture))
        .route("/visitor", post(visitor))
        .route("/mail/{name}", get(mail))
        .route("/mail/{name}/{picture}", get(picture_in_mail))
        .with_state(board)
}

fn name_of(account: u32) -> &'static str {
    ACCOUNTS.iter().find(|(id, _)| *id == account).map_or("?", |(_, name)| name)
}

fn number(fields: &Fields, name: &str) -> Option<u32> {
    fields.get(name)?.parse().ok()
}

impl Board {
    fn render(&self, values: Value) -> Result<String> {
        let environment = html::environment(self.texts.clone(), self.language);
        Ok(environment.get_template("practice.html")?.render(Serde(values))?)
    }

    fn page(&self, values: Value) -> Response {
        self.render(values)
            .map(Html)
            .map_err(|error| (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))
            .into_response()
    }

    fn member(&self, headers: &HeaderMap) -> Option<u32> {
        let cookies = headers.get(header::COOKIE)?.to_str().ok()?;
        self.contents().sessions.iter().find(|(cookie, _)| cookies.contains(cookie)).map(|&(_, account)| account)
    }

    /// As one page, with its pictures beside it.
    pub fn save_thread(&self, dir: &std::path::Path) -> Result<()> {
        let posts = self.contents().posts.clone();
        std::fs::create_dir_all(dir.join("maps"))?;
        for post in &posts {
            post.picture.iter().try_for_each(|png| std::fs::write(dir.join(format!("maps/{}.png", post.id)), png))?;
        }
        Ok(std::fs::write(dir.join("thread.html"), self.render(json!({ "posts": shown(&posts) }))?)?)
    }

    /// The newest mails to the GM and to the visitor's army.
    fn mails(&self) -> Vec<Value> {
        let mut names: Vec<String> = std::fs::read_dir(&self.mail)
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|entry| entry.file_name().into_string().ok())
            .collect();
        names.sort();
        let readers = [board::visitor(self.language).1, "gm@example.org"];
        let listed = |name: &String| {
            let bytes = std::fs::read(self.mail.join(name)).ok().filter(|_| name.ends_with(".eml"))?;
            let mail = mail_parser::MessageParser::default().parse_headers(&bytes)?;
            let to = mail.to()?.first()?;
            let subject = mail.subject()?.split_once("] ")?.1;
            readers
                .contains(&to.address()?)
                .then(|| json!({ "file": name, "to": to.name().unwrap_or("GM"), "subject": subject }))
        };
        names.iter().rev().filter_map(listed).take(MAILS_LISTED).collect()
    }
}

fn shown(posts: &[Post]) -> Vec<Value> {
    let show = |post: &Post| json!({ "id": post.id, "account": post.account, "author": name_of(post.account), "time": post.time, "clock": post.time.strftime("%H:%M:%S").to_string(), "picture": post.picture.is_some(), "html": bbcode::to_html(&post.text) });
    posts.iter().map(show).collect()
}

async fn thread(State(board): State<Board>, Query(query): Query<Fields>, headers: HeaderMap) -> Response {
    let member = board.member(&headers).map(name_of);
    let (posts, hint) = {
        let contents = board.contents();
        (contents.posts.clone(), contents.hint.clone())
    };
    let pages = posts.len().div_ceil(PAGE_SIZE).max(1);
    let page = match number(&query, "post").map(|id| posts.iter().position(|post| post.id == id)) {
        Some(None) => {
            return (StatusCode::NOT_FOUND, board.page(json!({ "member": member, "error": "No such post." })))
                .into_response();
        }
        Some(Some(position)) => position / PAGE_SIZE + 1,
        None => number(&query, "page").map_or(pages, |page| (page as usize).clamp(1, pages)),
    };
    let posts = shown(posts.chunks(PAGE_SIZE).nth(page - 1).unwrap_or_default());
    // The daemon is logged in, and has no use for the visitor's panel.
    let panel = member.is_none().then(|| json!({ "hint": hint, "mails": board.mails(), "accounts": ACCOUNTS.iter().filter(|(id, _)| *id != super::board::DAEMON).collect::<Vec<_>>() }));
    board.page(json!({ "member": member, "posts": posts, "page": page, "pages": pages, "panel": panel }))
}

async fn log_in(State(board): State<Board>, Form(fields): Form<Fields>) -> Response {
    let field = |name| fields.get(name).map_or("", String::as_str);
    let Some(&(account, _)) =
        ACCOUNTS.iter().find(|(_, name)| *name == field("username") && field("password") == PASSWORD)
    else {
        return board.page(json!({ "form": "login", "error": "Wrong name or password." }));
    };
    let cookie = format!("practice={:032x}", rand::random::<u128>());
    board.contents().sessions.push((cookie.clone(), account));
    ([(header::SET_COOKIE, cookie)], Redirect::to("/thread")).into_response()
}

async fn reply_form(State(board): State<Board>, headers: HeaderMap) -> Response {
    let member = board.member(&headers).map(name_of);
    board.page(json!({ "member": member, "form": if member.is_some() { "reply" } else { "login" } }))
}

async fn inbox(State(board): State<Board>, headers: HeaderMap) -> Response {
    let Some(account) = board.member(&headers) else { return board.page(json!({ "form": "login" })) };
    let own = |(to, message): &(u32, Post)| (*to == account).then(|| message.clone());
    let messages: Vec<Post> = board.contents().messages.iter().rev().filter_map(own).collect();
    board.page(json!({ "member": name_of(account), "inbox": true, "posts": shown(&messages) }))
}

async fn picture(State(board): State<Board>, Path(name): Path<String>) -> Response {
    let found = board
        .contents()
        .posts
        .iter()
        .find(|post| format!("{}.png", post.id) == name)
        .and_then(|post| post.picture.clone());
    found.map(|png| ([(header::CONTENT_TYPE, "image/png")], png)).ok_or(StatusCode::NOT_FOUND).into_response()
}

/// A form's fields, and its picture if it has one.
async fn filled_in(request: Request) -> Option<(Fields, Option<Bytes>)> {
    if !request.headers().get(header::CONTENT_TYPE)?.as_bytes().starts_with(b"multipart") {
        return Some((Form::from_request(request, &()).await.ok()?.0, None));
    }
    let mut parts = Multipart::from_request(request, &()).await.ok()?;
    let mut fields = Fields::default();
    let mut picture = None;
    while let Some(part) = parts.next_field().await.ok()? {
        match part.name()?.to_owned() {
            name if name == "picture" => picture = Some(part.bytes().await.ok()?),
            name => drop(fields.insert(name, part.text().await.ok()?)),
        }
    }
    Some((fields, picture))
}

async fn reply(State(board): State<Board>, Query(query): Query<Fields>, request: Request) -> Response {
    let Some(account) = board.member(request.headers()) else { return board.page(json!({ "form": "login" })) };
    let Some((fields, picture)) = filled_in(request).await else { return StatusCode::BAD_REQUEST.into_response() };
    let text = fields.get("text").map_or("", String::as_str);
    if let Some(to) = number(&query, "to") {
        board.send(account, to, text);
        return Redirect::to("/inbox").into_response();
    }
    let owns = |id| board.contents().posts.iter().any(|post| (post.id, post.account) == (id, account));
    let id = match number(&query, "edit") {
        Some(id) if !owns(id) => return board.page(json!({ "error": "That is not your post." })),
        Some(id) => {
            board.edit(id, text);
            id
        }
        None => board.post(account, text),
    };
    if let Some(post) = board.contents().posts.last_mut().filter(|post| post.id == id && picture.is_some()) {
        post.picture = picture;
    }
    Redirect::to(&format!("/thread?post={id}")).into_response()
}

/// The visitor may post as anyone, without logging in, and may bring the deadline forward.
async fn visitor(State(board): State<Board>, Form(fields): Form<Fields>) -> Redirect {
    match (number(&fields, "account"), fields.get("text").filter(|text| !text.trim().is_empty())) {
        (Some(account), Some(text)) => drop(board.post(account, text)),
        _ => board.contents().skip = fields.contains_key("skip"),
    }
    // Long enough for the daemon to poll and answer, so that the page shows what came of it.
    tokio::time::sleep(std::time::Duration::from_millis(1800)).await;
    Redirect::to("/thread#end")
}

async fn picture_in_mail(State(board): State<Board>, Path((name, id)): Path<(String, String)>) -> Response {
    let png = || {
        let bytes = std::fs::read(board.mail.join(std::path::Path::new(&name).file_name()?)).ok()?;
        let mail = mail_parser::MessageParser::default().parse(&bytes)?;
        Some(mail.parts.iter().find(|part| part.content_id() == Some(&id))?.contents().to_vec())
    };
    png().map(|png| ([(header::CONTENT_TYPE, "image/png")], png)).ok_or(StatusCode::NOT_FOUND).into_response()
}

async fn mail(State(board): State<Board>, Path(name): Path<String>) -> Response {
    let html = || {
        let bytes = std::fs::read(board.mail.join(std::path::Path::new(&name).file_name()?)).ok()?;
        let html = mail_parser::MessageParser::default().parse(&bytes)?.body_html(0)?.into_owned();
        // A browser does not know a picture by its id in the mail.
        let file: String = url::form_urlencoded::byte_serialize(name.as_bytes()).collect();
        Some(html.replace("src=\"cid:", &format!("src=\"{file}/")))
    };
    html().map(Html).ok_or(StatusCode::NOT_FOUND).into_response()
}
