//! Forums that cannot be installed, played by small servers that follow what their docs and clients say.

use std::sync::{Arc, Mutex};

use axum::body::Bytes;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse};
use serde_json::{Value, json};

use super::super::client::Forum;
use super::*;
use crate::config::{Config, EXAMPLE};
use crate::files::source::Source;

pub type Answer = axum::response::Response;
/// The method and address of each request, and its body.
pub type Asked = Arc<Mutex<Vec<(String, String)>>>;

fn config(thread: &str, more: &str) -> Result<Config, crate::i18n::Phrase> {
    let text = EXAMPLE
        .replace("https://forum.example.org/viewtopic.php?t=1", thread)
        .replace("# pause_seconds = 1", "pause_seconds = 0");
    Config::parse(&Source::new(
        "config.toml",
        &(text.replace("password_file = \"forum-password\"", "password = 'пароль'") + more),
    ))
}

/// `answer` is given the method and address, and whether a login has been sent.
pub async fn forum(path: &str, more: &str, answer: fn(&str, bool) -> Answer) -> (Forum, Asked) {
    let asked = Asked::default();
    let log = asked.clone();
    let handle = async move |request: Request| {
        let line = format!("{} {}", request.method(), request.uri());
        let body: Bytes = axum::body::to_bytes(request.into_body(), usize::MAX).await.unwrap();
        let mut log = log.lock().unwrap();
        let has_sent_login = log.iter().any(|(line, _)| line.starts_with("POST"));
        log.push((line.clone(), String::from_utf8_lossy(&body).into_owned()));
        answer(&line, has_sent_login)
    };
    let site = crate::demo::serve(axum::Router::new().fallback(handle), 0).await.unwrap();
    (Forum::new(&config(&format!("{site}{path}"), more).unwrap().forum).unwrap(), asked)
}

pub async fn post(forum: &mut Forum, words: Words<'_>) -> Result<Sent, Fault> {
    let reply = forum.prepare(&words).await?;
    forum.send(reply).await
}

pub fn sent_to(asked: &Asked, line: &str) -> Vec<String> {
    asked.lock().unwrap().iter().filter(|(other, _)| other == line).map(|(_, body)| body.clone()).collect()
}

pub fn texts(found: &super::super::reading::Found) -> Vec<String> {
    found.posts.iter().map(|post| format!("{} {:?} {}", post.id, post.author_id, post.body.text())).collect()
}

#[tokio::test]
async fn discourse_is_read_by_id_and_posted_to_as_a_member() {
    fn answer(line: &str, logged_in: bool) -> Answer {
        let cooked = "<aside class=quote><div class=title>x:</div><blockquote>theirs</blockquote></aside><p>own</p>";
        let post =
            |id: &str| json!({ "id": id.parse::<u32>().unwrap(), "user_id": 7, "username": "a", "cooked": cooked });
        let json: Value = match line {
            "GET /t/planet/57" => return Html("<meta name=generator content='Discourse 3.4'>").into_response(),
            "GET /session/current.json" if !logged_in => return StatusCode::NOT_FOUND.into_response(),
            "GET /session/current.json" => json!({ "current_user": {} }),
            "GET /session/csrf.json" => json!({ "csrf": "token" }),
            "POST /session.json" => json!({ "user": {} }),
            "GET /t/57.json" => {
                json!({ "post_stream": { "stream": (1..=500).filter(|&id| id != 499).collect::<Vec<_>>() } })
            }
            "POST /uploads.json" => json!({ "short_url": "upload://abc.png" }),
            "POST /posts.json" => json!({ "id": 501 }),
            "PUT /posts/501.json" => {
                return (StatusCode::UNPROCESSABLE_ENTITY, r#"{"errors":["Too late."]}"#).into_response();
            }
            _ => {
                json!({ "post_stream": { "posts": line.split('=').skip(1).map(|id| post(&id[..3])).collect::<Vec<_>>() } })
            }
        };
        json.to_string().into_response()
    }
    let (mut forum, asked) = forum("t/planet/57", "", answer).await;
    let reach = Reach { anchors: vec!["498".into()], known: vec!["499".into()] };
    let snapshot = forum.read(&reach, |_| true).await.unwrap();
    assert_eq!(
        (texts(&snapshot), snapshot.gone),
        (vec!["498 Some(\"7\") own".into(), "500 Some(\"7\") own".into()], vec!["499".into()])
    );
    let words = Words { text: "Title\nText", picture: Some(b"png"), ..Words::default() };
    assert_eq!(post(&mut forum, words).await, Ok(Sent::Posted(Some("501".into()))));
    assert!(sent_to(&asked, "POST /posts.json")[0].contains(r"Title\n\n![map](upload://abc.png)\nText"));
    let edited = post(&mut forum, Words { edit: Some("501"), ..Words::default() }).await;
    assert!(matches!(edited, Err(Fault::Refused(why)) if why.to_string().ends_with("Too late.")));
    assert_eq!(sent_to(&asked, "POST /session.json").len(), 1);
}

#[tokio::test]
async fn xenforo_is_sent_bbcode_with_its_token() {
    fn answer(line: &str, logged_in: bool) -> Answer {
        let page =
            |inside: &str| Html(format!("<html id=XF data-logged-in={logged_in}>{inside}</html>")).into_response();
        match line {
            "GET /login/" => page("<form action=/login/login><input name=_xfToken value=a></form>"),
            "POST /login/login" => Redirect::to("/").into_response(),
            "POST /threads/planet.9/add-reply" => Redirect::to("/threads/planet.9/page-2#post-31").into_response(),
            _ => page(
                "<form action=/threads/planet.9/add-reply><textarea name=message_html></textarea><input name=_xfToken value=b></form>",
            ),
        }
    }
    let (mut forum, asked) = forum("threads/planet.9/page-2", "", answer).await;
    assert_eq!(post(&mut forum, Words { text: "hi", ..Words::default() }).await, Ok(Sent::Posted(Some("31".into()))));
    assert_eq!(sent_to(&asked, "POST /threads/planet.9/add-reply"), ["_xfToken=b&message=hi"]);
}

#[tokio::test]
async fn invision_is_sent_the_field_that_is_named_after_its_topic() {
    fn answer(line: &str, logged_in: bool) -> Answer {
        let member = if logged_in { "<a id=elUserLink></a>" } else { "" };
        let page = |inside: &str| Html(format!("<body class=ipsApp>{member}{inside}")).into_response();
        match line {
            "GET /login/" => page("<form><input name=auth></form>"),
            "POST /login/" => Redirect::to("/").into_response(),
            "POST /topic/12-planet/" => Redirect::to("/topic/12-planet/?do=findComment&comment=88").into_response(),
            _ => page(
                "<form><input name=_contentReply value=1><textarea name=topic_comment_12_noscript></textarea></form>",
            ),
        }
    }
    let (mut forum, asked) = forum("topic/12-planet/page/3/", "", answer).await;
    assert_eq!(post(&mut forum, Words { text: "hi", ..Words::default() }).await, Ok(Sent::Posted(Some("88".into()))));
    assert_eq!(sent_to(&asked, "POST /topic/12-planet/"), ["_contentReply=1&topic_comment_12=hi"]);
    assert!(sent_to(&asked, "POST /login/")[0].contains("_processLogin=usernamepassword"));
}

/// The example in `docs/forums.md`.
fn described_in_the_manual() -> &'static str {
    include_str!("../../../../docs/forums.md").split("```toml").nth(1).unwrap().split("```").next().unwrap()
}

#[tokio::test]
async fn a_forum_in_windows_1251_is_played_on_from_the_manuals_description() {
    fn answer(line: &str, logged_in: bool) -> Answer {
        let post = |id: u32| {
            format!(
                "<div class=post id=p{id}><b class=pa-author><a href='profile.php?id=5'>Я</a></b><div class=post-content>Ход {id}<div class=post-sig>подпись</div></div></div>"
            )
        };
        let html = match line {
            "GET /viewtopic.php?id=4" => post(1) + "<a class=next href='viewtopic.php?id=4&p=2'></a>",
            "GET /viewtopic.php?id=4&p=2" => post(2) + &post(4),
            "GET /login.php" => "<form id=login></form>".into(),
            "GET /post.php?tid=4" => "<form id=post></form>".into(),
            _ => "<meta http-equiv=refresh content='1;URL=viewtopic.php?pid=5#p5'>".into(),
        };
        let html = format!("<meta charset=windows-1251>{html}{}", if logged_in { "<li id=navlogout>" } else { "" });
        encoding_rs::WINDOWS_1251.encode(&html).0.into_owned().into_response()
    }
    let (mut forum, asked) = forum("viewtopic.php?id=4", described_in_the_manual(), answer).await;
    let snapshot = forum.read(&Reach { anchors: vec!["2".into()], known: vec!["3".into()] }, |_| true).await.unwrap();
    assert_eq!((&texts(&snapshot)[2], snapshot.gone), (&"4 Some(\"5\") Ход 4".into(), vec!["3".into()]));
    assert_eq!(post(&mut forum, Words { text: "Ход", ..Words::default() }).await, Ok(Sent::Posted(Some("5".into()))));
    assert_eq!(sent_to(&asked, "POST /post.php?tid=4"), ["req_message=%D5%EE%E4"]);
    assert!(sent_to(&asked, "POST /login.php")[0].ends_with("req_password=%EF%E0%F0%EE%EB%FC"));
}

#[test]
fn a_mistake_in_a_description_is_blamed_on_its_line() {
    for (from, to, expected) in [
        ("body = \".post-content\"", "body = \"div..x\"", "is not a CSS selector"),
        ("body = \".post-content\"", "body = \"p\"\nskpi = \"x\"", "Did you mean \"skip\""),
        ("author = { select = \".pa-author\" }", "author = \".pa-author\"", "write this as { select"),
    ] {
        let text = described_in_the_manual().replace(from, to);
        let line =
            (EXAMPLE.to_owned() + &text).lines().position(|line| line == to.lines().last().unwrap()).unwrap() + 1;
        let error = config("https://forum.example.org/", &text).err().unwrap().to_string();
        assert!(error.contains(&format!("line {line}:")) && error.contains(expected), "{error}");
    }
}

#[tokio::test]
async fn a_wall_a_captcha_and_a_login_that_does_not_take_are_reported_and_not_pressed() {
    let wall = |_: &str, _| (StatusCode::FORBIDDEN, [("cf-mitigated", "challenge")], "").into_response();
    assert_eq!(forum("viewtopic.php?t=1", "", wall).await.0.site().await.err(), Some(Fault::Wall));
    let captcha = |_: &str, _| Html("<form id=login><div class=g-recaptcha></div></form>").into_response();
    let reminder = |line: &str, _| match line {
        "POST /login.php" => Redirect::to("/reminder").into_response(),
        _ => Html("<form id=login></form>").into_response(),
    };
    for (answer, passwords_sent) in [(captcha as fn(&str, bool) -> Answer, 0), (reminder, 1)] {
        let (mut forum, asked) = forum("viewtopic.php?id=4", described_in_the_manual(), answer).await;
        for _ in 0..3 {
            assert!(matches!(forum.read(&Reach::default(), |_| true).await, Err(Fault::Login(_))));
        }
        assert_eq!(sent_to(&asked, "POST /login.php").len(), passwords_sent);
    }
}

#[tokio::test]
async fn a_message_carries_its_picture_if_the_form_takes_a_file() {
    fn answer(line: &str, _: bool) -> Answer {
        let file = if line.ends_with("u=7") { "<input type=file name=fileupload>" } else { "" };
        let form = format!("<form id=postform action=/send>{file}</form>");
        match line {
            "POST /send" => Redirect::to("/ucp.php?i=pm&mode=view&p=3").into_response(),
            _ => Html(format!("<body id=phpbb><a id=username_logged_in></a>{form}")).into_response(),
        }
    }
    let (mut forum, asked) = forum("viewtopic.php?t=1", "", answer).await;
    let words = Words { text: "Title\nText", picture: Some(b"png"), ..Words::default() };
    for account in ["7", "8"] {
        forum.send_message(account, "Turn 1", &words, Some("elsewhere")).await.unwrap();
    }
    let shown = |body: &String| ["image/png", "ATTACHMENT", "elsewhere"].map(|part| body.contains(part));
    let sent: Vec<_> = sent_to(&asked, "POST /send").iter().map(shown).collect();
    assert_eq!(sent, [[true, true, false], [false, false, true]]);
}
