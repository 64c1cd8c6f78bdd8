//! Discourse, through the JSON API that its own pages use, as an ordinary member.

use reqwest::header::{ACCEPT, CONTENT_TYPE};
use reqwest::{Method, RequestBuilder, multipart};
use secrecy::ExposeSecret;
use serde_json::{Value, json};
use url::Url;

use super::client::Forum;
use super::fault::Fault;
use super::paging::{IDLE_PAGES, MAX_PAGES, Reach};
use super::response::Response;
use super::site::Site;
use super::words::{Sent, Words, place_picture};
use super::{form, page};
use crate::campaign::post::Post;
use crate::i18n::phrase;

/// As many posts as Discourse's own pages ask for at once.
const CHUNK: usize = 20;

pub struct Request {
    method: Method,
    url: Url,
    token: String,
    body: Value,
}

fn scripted(request: RequestBuilder, token: &str) -> RequestBuilder {
    request
        .header(ACCEPT, "application/json")
        .header("X-Requested-With", "XMLHttpRequest")
        .header("X-CSRF-Token", token)
}

fn complaint(answer: &Response) -> Option<String> {
    let json = answer.json.as_ref().unwrap_or(&Value::Null);
    let said = [&json["errors"][0], &json["error"], &json["message"], &json[0]].into_iter().find_map(Value::as_str);
    said.map(|said| said.chars().take(300).collect())
}

impl Forum {
    async fn fetch_json(&mut self, url: &Url) -> Result<Response, Fault> {
        let response = self.http.get(url).await?;
        if response.status.is_success() && response.json.is_some() {
            Ok(response)
        } else {
            Err(Fault::no_posts(response.status))
        }
    }

    async fn csrf_token(&mut self, site: &Site) -> Result<String, Fault> {
        let answer = self.http.get(&site.address("{root}session/csrf.json", "")?).await?;
        let token = answer.json.as_ref().and_then(|json| json["csrf"].as_str());
        token
            .map(Into::into)
            .ok_or_else(|| Fault::unavailable(phrase!("forum.no_token", status = answer.status.as_u16())))
    }

    async fn call_api(&mut self, request: Request) -> Result<Response, Fault> {
        let Request { method, url, token, body } = request;
        let finish =
            |request| scripted(request, &token).header(CONTENT_TYPE, "application/json").body(body.to_string());
        self.http.call(method, &url, finish).await
    }

    async fn stay_in_discourse(&mut self, site: &Site) -> Result<(), Fault> {
        let current = site.address("{root}session/current.json", "")?;
        let is_member = |answer: Response| answer.json.is_some_and(|json| json["current_user"].is_object());
        if self.credentials.is_none() || is_member(self.http.get(&current).await?) {
            return Ok(());
        }
        let (login, password) = self.login()?;
        let token = self.csrf_token(site).await?;
        let body = json!({ "login": login, "password": password.expose_secret() });
        let url = site.address("{root}session.json", "")?;
        let answer = self.call_api(Request { method: Method::POST, url, token, body }).await?;
        if !answer.json.as_ref().is_some_and(|json| json["user"].is_object()) {
            let said = self.without_password(complaint(&answer));
            return Err(self.reject(phrase!("forum.login_rejected", said)));
        }
        tracing::info!("logged in to the forum");
        Ok(())
    }

    /// The topic lists the id of every post that stands, so the turn's are asked for by id, from the end.
    pub(super) async fn read_discourse(
        &mut self,
        site: &Site,
        reach: &Reach,
        wanted: impl Fn(&Post) -> bool,
    ) -> Result<Vec<Post>, Fault> {
        self.stay_in_discourse(site).await?;
        let topic = self.fetch_json(&site.address("{root}t/{thread}.json", "")?).await?.json.unwrap_or_default();
        let stream = topic["post_stream"]["stream"].as_array().into_iter().flatten();
        let ids: Vec<String> = stream.filter_map(Value::as_u64).map(|id| id.to_string()).collect();
        let start = ids.iter().rposition(|id| reach.is_start(id)).unwrap_or(0);
        let mut found = Vec::new();
        let mut idle = 0;
        for (count, chunk) in ids[start..].rchunks(CHUNK).enumerate() {
            if count == MAX_PAGES {
                return Err(Fault::too_many_pages());
            }
            let mut url = site.address("{root}t/{thread}/posts.json", "")?;
            url.query_pairs_mut().extend_pairs(chunk.iter().map(|id| ("post_ids[]", id)));
            let posts = page::read(&self.fetch_json(&url).await?, &site.engine).checked()?.posts;
            if !chunk.iter().all(|id| posts.iter().any(|post| post.id == *id)) {
                return Err(Fault::unavailable(phrase!("forum.cut_short")));
            }
            idle = if !reach.anchors.is_empty() || posts.iter().any(&wanted) { 0 } else { idle + 1 };
            found.extend(posts);
            if idle == IDLE_PAGES {
                break;
            }
        }
        if found.is_empty() { Err(Fault::no_posts(reqwest::StatusCode::OK)) } else { Ok(found) }
    }

    pub(super) async fn prepare_discourse(&mut self, site: &Site, words: &Words<'_>) -> Result<Request, Fault> {
        self.stay_in_discourse(site).await?;
        let token = self.csrf_token(site).await?;
        let mut picture = None;
        if let Some(png) = words.picture {
            let parts = multipart::Form::new().text("upload_type", "composer").text("type", "composer");
            let parts = parts.part("file", form::picture_part(png));
            let url = site.address("{root}uploads.json", "")?;
            let answer =
                self.http.call(Method::POST, &url, |request| scripted(request, &token).multipart(parts)).await?;
            picture = answer.json.and_then(|json| Some(format!("![map]({})", json["short_url"].as_str()?)));
        }
        let raw = place_picture(words.text, words.opening, picture.as_deref());
        let (method, url, body) = match words.edit {
            Some(post) => {
                (Method::PUT, site.address("{root}posts/{post}.json", post)?, json!({ "post": { "raw": raw } }))
            }
            None => {
                let body = json!({ "topic_id": site.fill("{thread}", ""), "raw": raw });
                (Method::POST, site.address("{root}posts.json", "")?, body)
            }
        };
        Ok(Request { method, url, token, body })
    }

    pub(super) async fn send_discourse(&mut self, request: Request) -> Result<Sent, Fault> {
        let answer = self.call_api(request).await?;
        match &answer.json {
            _ if !answer.status.is_success() => Err(Fault::Refused(phrase!(
                "forum.not_taken",
                said = complaint(&answer),
                status = answer.status.as_u16()
            ))),
            Some(json) if json["action"] == "enqueued" => Ok(Sent::Held),
            Some(json) => {
                Ok(Sent::Posted(json["id"].as_u64().or(json["post"]["id"].as_u64()).map(|id| id.to_string())))
            }
            None => Err(Fault::unavailable(phrase!("forum.unclear"))),
        }
    }
}
