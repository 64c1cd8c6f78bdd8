mod captured;
mod stand_ins;
mod themes;

use std::time::Duration;

use axum::response::Redirect;
use axum::routing::get;

use super::engine::Engine;
use super::fault::Fault;
use super::form::Form;
use super::http::Http;
use super::response::Response;
use super::words::Sent;
use super::*;
use crate::campaign::post::{Flaw, Post};
use crate::orders::body::Passage;
use crate::venues::html::{self, bounds};

fn phpbb_post(id: u32, author: &str, body: &str) -> String {
    format!(
        r#"<div id="p{id}" class="post"><p class="author">{author}<time datetime="2027-01-02T03:04:05+03:00"></time></p>
        <div class="content">{body}</div><div class="signature">ORDERS 1<br>hold</div></div>"#
    )
}

const MEMBER: &str = r#"<a class="username-coloured" href="./memberlist.php?mode=viewprofile&amp;u=60">Duke</a>"#;

fn posts(html: &str) -> Vec<Post> {
    let page = response(&format!("<html><body id=\"phpbb\">{html}</body></html>"), encoding_rs::UTF_8);
    page::read(&page, &recognition::of_page(&page).unwrap()).posts
}

fn response(html: &str, encoding: &'static encoding_rs::Encoding) -> Response {
    Response {
        encoding,
        ..Response::of("http://127.0.0.1/posting.php".parse().unwrap(), html.as_bytes(), None).unwrap()
    }
}

#[test]
fn a_post_is_read_line_by_line_with_quotes_and_code_apart() {
    let body = r#"<blockquote><cite>X wrote:</cite>theirs<blockquote>older</blockquote></blockquote>one <b>B</b>2<br>
        <s>gone</s>two <img class="smilies" alt=":D"><ul><li>a</li><li>b</li></ul>
        <div class="codebox"><p>Code: Select all</p><pre><code>x
y</code></pre></div>"#;
    let post = posts(&phpbb_post(7, MEMBER, body)).remove(0);
    assert_eq!((post.id.as_str(), post.author_id.as_deref(), post.author.as_str()), ("7", Some("60"), "Duke"));
    assert_eq!(post.time, "2027-01-02T00:04:05Z".parse().ok());
    assert_eq!(
        post.body.0,
        [
            Passage::Quote("theirs\nolder".into()),
            Passage::Prose("one B2\ntwo :D\na\nb".into()),
            Passage::Code("x\ny".into())
        ]
    );
}

#[test]
fn markup_inside_a_post_cannot_pass_for_an_author_or_a_post() {
    let found = posts(&phpbb_post(7, r#"<span class="username">Duke</span>"#, &phpbb_post(8, MEMBER, "ORDERS 1")));
    assert_eq!(
        found.iter().map(|post| (post.id.as_str(), post.author_id.as_deref())).collect::<Vec<_>>(),
        [("7", None)]
    );
}

#[test]
fn a_deeply_nested_or_oversized_post_does_not_hide_the_next_one() {
    let nested = |open: &str, close: &str| format!("{}x{}", open.repeat(25_000), close.repeat(25_000));
    for monster in [
        nested("<blockquote><div>", "</div></blockquote>"),
        nested("<span><b>", "<p>y</b></span>"),
        nested("<ul><li>", "</ul>"),
        "<i>".repeat(25_000),
        "я ".repeat(1 << 20),
        "<div>a<br></div>".repeat(200_000),
    ] {
        let found = posts(&(phpbb_post(1, MEMBER, &format!("first<br>{monster}")) + &phpbb_post(2, MEMBER, "plain")));
        let texts: Vec<String> = found.iter().map(|post| post.body.text()).collect();
        assert!(texts.len() == 2 && texts[0].starts_with("first") && texts[1] == "plain", "{}", &monster[..9]);
        assert!(texts[0].len() <= bounds::MAX_POST_BYTES && !texts[0].contains("hold"), "{}", &monster[..9]);
    }
}

#[test]
fn a_long_page_of_ordinary_posts_is_read_whole_up_to_the_limit() {
    let page = |count, body: String| (1..=count).map(|id| phpbb_post(id, MEMBER, &body)).collect::<String>();
    assert_eq!(posts(&page(30, "слово ".repeat(9000))).iter().map(|post| post.body.text().len()).min(), Some(98_999));
    let heavy = posts(&(page(6, "<br>".repeat(60_000)) + &phpbb_post(7, MEMBER, "plain")));
    let flaws: Vec<_> = heavy.iter().map(|post| post.flaw).collect();
    assert_eq!(flaws, [[Some(Flaw::TooLarge); 6].as_slice(), &[None]].concat());
    assert!(html::parse(&page(200, "<br>".repeat(2000))).err().unwrap().to_string().contains("over the limit"));
}

#[test]
fn a_rule_between_joined_posts_ends_a_block() {
    let post = posts(&phpbb_post(7, MEMBER, "ORDERS 1<hr>hold<hr>By the way, hello.")).remove(0);
    assert_eq!(crate::orders::blocks::read(&post.body).blocks[0].lines, ["hold"]);
}

#[test]
fn pages_and_forms_in_windows_1251_work() {
    let bytes = encoding_rs::WINDOWS_1251
        .encode(r#"<meta charset="windows-1251"><form><input name="a" value="Я"><input type="submit" name="b"></form>"#)
        .0;
    let page = Response::of("https://forum.example.org/".parse().unwrap(), &bytes, Some("text/html")).unwrap();
    let mut form = Form::find(&page, &"form".to_owned().try_into().unwrap()).unwrap();
    form.set("text", "Ё\n→");
    assert_eq!(form.encode(), "a=%DF&text=%A8%0D%0A%26%238594%3B");
}

#[test]
fn a_refusal_sent_as_a_normal_page_is_not_taken_for_success() {
    let rules = Engine::named("phpbb").unwrap().reply.unwrap();
    let outcome = |html| posting::classify(&response(html, encoding_rs::UTF_8), &rules);
    assert!(
        matches!(outcome(r#"<form id="postform"><p class="error">Too soon.</p></form>"#), Err(Fault::Refused(why)) if why.to_string().ends_with("Too soon."))
    );
    assert!(matches!(outcome(r#"<form id="postform">Post review</form>"#), Err(Fault::Refused(_))));
    assert!(matches!(outcome(r#"<div id="message"><p>Locked.</p></div>"#), Err(Fault::Refused(_))));
    assert_eq!(
        outcome(
            r#"<meta http-equiv="refresh" content="9; url=viewtopic.php?t=2"><div id="message"><p>Awaits approval.</p></div>"#
        ),
        Ok(Sent::Held)
    );
}

#[tokio::test]
async fn a_redirect_off_the_site_and_a_cut_page_are_faults() {
    let router = axum::Router::new()
        .route("/away", get(async || Redirect::to("http://127.0.0.1:1/")))
        .route("/cut", get(async || "<html><body><div class="))
        .route(
            "/agent",
            get(async |headers: axum::http::HeaderMap| format!("<p>{}</p>", headers["user-agent"].to_str().unwrap())),
        );
    let site: url::Url = crate::demo::serve(router, 0).await.unwrap().parse().unwrap();
    let mut http = Http::new(&site, Duration::ZERO, None).unwrap();
    assert!(
        matches!(http.get(&site.join("away").unwrap()).await, Err(Fault::Refused(why)) if why.to_string().contains("another site"))
    );
    assert!(
        matches!(http.get(&site.join("cut").unwrap()).await, Err(Fault::Unavailable { detail, .. }) if detail.to_string().contains("cut short"))
    );
    assert!(http.get(&site.join("agent").unwrap()).await.unwrap().html.html().contains("turnwarden/"));
}

#[tokio::test]
async fn after_a_redirect_to_https_nothing_more_is_sent_by_http() {
    let upgrade = async |headers: axum::http::HeaderMap| {
        Redirect::permanent(&format!("https://{}/", headers["host"].to_str().unwrap()))
    };
    let router = axum::Router::new().route("/", get(upgrade)).route("/write", axum::routing::post(async || "<p>"));
    let site: url::Url = crate::demo::serve(router, 0).await.unwrap().parse().unwrap();
    let mut http = Http::new(&site, Duration::ZERO, None).unwrap();
    let write = site.join("write").unwrap();
    assert!(http.call(reqwest::Method::POST, &write, |request| request).await.is_ok());
    // This server speaks no TLS, so a request that follows the upgrade fails to connect, and is not refused as foreign.
    assert!(matches!(http.get(&site).await, Err(Fault::Unavailable { .. })));
    assert!(matches!(
        http.call(reqwest::Method::POST, &write, |request| request).await,
        Err(Fault::Unavailable { .. })
    ));
}
