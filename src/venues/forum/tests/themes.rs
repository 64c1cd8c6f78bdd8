//! Pages that are not in an engine's stock theme, and what each engine does to text.

use super::stand_ins::{Answer, forum, post, sent_to, texts};
use super::*;
use crate::i18n::{Language, Texts};
use crate::orders::blocks;
use crate::report::notice::Notice;
use axum::response::{Html, IntoResponse};
use serde_json::json;

fn page_of(posts: &str) -> Answer {
    Html(format!("<html><body id=phpbb><a id=username_logged_in></a>{posts}</body></html>")).into_response()
}

#[test]
#[ignore = "needs ../shared"]
fn the_captured_themes_give_their_post() {
    for file in std::fs::read_dir("../shared/inputs/pages").unwrap() {
        let path = file.unwrap().path();
        let response = response(&std::fs::read_to_string(&path).unwrap(), encoding_rs::UTF_8);
        let page = page::read(&response, &recognition::of_page(&response).unwrap());
        let [post] = &page.posts[..] else { panic!("{path:?}") };
        assert_eq!((&*post.id, &*post.author, post.author_id.as_deref()), ("41", "Amber", Some("11")), "{path:?}");
        assert_eq!(blocks::read(&post.body).blocks.len(), 1, "{path:?}");
        assert!(!path.ends_with("phpbb-3.0.html") || page.next.unwrap().as_str().contains("start=10"));
    }
}

#[test]
fn a_rewritten_link_gives_the_account() {
    for href in ["/member11.html", "https://f.example/amber-u11/", "./memberlist.php?mode=viewprofile&amp;u=11"] {
        let post = posts(&phpbb_post(7, &format!("<a class=username href='{href}'>Amber</a>"), "x")).remove(0);
        assert_eq!((post.author_id.as_deref(), post.flaw), (Some("11"), None), "{href}");
    }
}

#[tokio::test]
async fn a_page_whose_authors_cannot_be_told_is_a_fault_and_not_a_page_of_guests() {
    assert_eq!(posts(&phpbb_post(7, "", "x"))[0].flaw, Some(Flaw::NoAuthor));
    let (mut forum, _) = forum("viewtopic.php?t=1", "", |_, _| page_of(&phpbb_post(7, "", "ORDERS 1"))).await;
    assert!(matches!(forum.read(&Reach::default(), |_| true).await, Err(Fault::Unreadable(_))));
}

#[test]
fn an_address_that_cloudflare_hides_is_read() {
    let hidden = hex::encode([0x5a].into_iter().chain("a@b.ru".bytes().map(|byte| byte ^ 0x5a)).collect::<Vec<_>>());
    let body = format!("email <a class=__cf_email__ data-cfemail={hidden}>[email&#160;protected]</a>");
    assert_eq!(posts(&phpbb_post(7, MEMBER, &body))[0].body.text(), "email a@b.ru");
}

#[tokio::test]
async fn a_first_post_that_is_repeated_on_every_page_hides_no_later_one() {
    fn answer(line: &str, _: bool) -> Answer {
        let number: u32 = line.split_once("start=").map_or(0, |(_, start)| start.parse().unwrap());
        let link = |rel, to: u32| format!("<a rel={rel} href='viewtopic.php?t=1&start={to}'></a>");
        let posts: String = [1, number * 2 + 2, number * 2 + 3].map(|id| phpbb_post(id, MEMBER, "x")).concat();
        let bar = [(number > 0).then(|| link("prev", number - 1)), (number < 3).then(|| link("next", number + 1))];
        page_of(&format!("<div class=pagination>{}</div>{posts}", bar.map(Option::unwrap_or_default).concat()))
    }
    let without_links_to_posts = "[engine]\nlike = 'phpbb'\npages.of_post = false";
    let (mut forum, _) = forum("viewtopic.php?t=1", without_links_to_posts, answer).await;
    let reach = Reach { anchors: vec!["4".into()], known: vec!["5".into(), "7".into()] };
    let found = forum.read(&reach, |_| true).await.unwrap();
    assert!(found.gone.is_empty() && found.posts.len() >= 7, "{:?}", texts(&found));
}

#[tokio::test]
async fn mybb_ru_is_read_through_its_api_and_a_refusal_is_no_empty_thread() {
    fn answer(line: &str, _: bool) -> Answer {
        let post = |id: u32| json!({ "id": id.to_string(), "user_id": if id == 250 { "1" } else { "5" }, "username": "Я", "posted": "1800000000", "message": "<div class='quote-box'><blockquote>чужое</blockquote></div><p>своё</p>" });
        match line.split_once("skip=") {
            None => Html("<div id=pun_wrap><div id=pun class=punbb></div></div>").into_response(),
            Some(_) if line.contains("topic_id=9") => {
                json!({ "error": { "message": "Access denied" } }).to_string().into_response()
            }
            Some((_, skip)) => {
                let posts: Vec<_> = (1..=250).rev().skip(skip.parse().unwrap()).take(100).map(post).collect();
                json!({ "response": posts }).to_string().into_response()
            }
        }
    }
    let reach = Reach { anchors: vec!["120".into()], known: Vec::new() };
    let found = texts(&forum("viewtopic.php?id=4", "", answer).await.0.read(&reach, |_| true).await.unwrap());
    assert_eq!((found.len(), &*found[0], &*found[199]), (200, "51 Some(\"5\") своё", "250 None своё"));
    let refused = forum("viewtopic.php?id=9", "", answer).await.0.read(&reach, |_| true).await;
    assert!(refused.err().unwrap().to_string().contains("Access denied"));
}

#[tokio::test]
async fn invision_without_friendly_addresses_is_logged_in_to_and_edited() {
    fn answer(line: &str, logged_in: bool) -> Answer {
        let member =
            if logged_in { "<a id=elUserLink></a>" } else { "<a id=elUserSignIn href='/index.php?/login/'></a>" };
        let page = |inside: &str| Html(format!("<body class=ipsApp>{member}{inside}")).into_response();
        match line {
            "GET /index.php?/login/" => page("<form><input name=auth></form>"),
            "POST /index.php?/login/" => Redirect::to("/").into_response(),
            "GET /forums/index.php?/topic/12-planet/&do=editComment&comment=88" => {
                page("<form><textarea name=comment_value></textarea></form>")
            }
            _ if line.starts_with("POST") => {
                Redirect::to("/forums/index.php?/topic/12-planet/#comment-88").into_response()
            }
            _ => page(""),
        }
    }
    let (mut forum, asked) = forum("forums/index.php?/topic/12-planet/", "", answer).await;
    let edited = post(&mut forum, Words { text: "hi", edit: Some("88"), ..Words::default() }).await;
    assert_eq!((edited, sent_to(&asked, "POST /index.php?/login/").len()), (Ok(Sent::Posted(Some("88".into()))), 1));
}

#[tokio::test]
async fn phpbb_is_sent_a_picture_tag_that_it_does_not_renumber() {
    fn answer(line: &str, _: bool) -> Answer {
        match line.starts_with("POST") {
            true => Redirect::to("viewtopic.php?p=9#p9").into_response(),
            false => {
                page_of("<form id=postform><textarea name=message></textarea><input type=file name=fileupload></form>")
            }
        }
    }
    let (mut forum, asked) = forum("viewtopic.php?t=1", "", answer).await;
    post(&mut forum, Words { text: "Title\nText", picture: Some(b"png"), ..Words::default() }).await.unwrap();
    let sent = asked.lock().unwrap().last().unwrap().1.clone();
    // It renumbers only the tags in lower case.
    assert!(sent.contains("[ATTACHMENT=0]") && !sent.contains("[attachment"), "{sent}");
}

#[test]
fn escapes_survive_forums_that_strip_zero_width_spaces() {
    let notice = Notice::Declined { nick: "Kais".into(), reason: "[img]x[/img]".into() };
    let document = Texts::built_in().say(Language::ENGLISH, "notice", &notice).unwrap();
    for name in ["xenforo", "punbb", "fluxbb"] {
        let stripped = Engine::named(name).unwrap().markup.write(&document.lines()).replace('\u{200b}', "");
        assert!(stripped.contains("img]x") && !stripped.contains("[img]"), "{name}: {stripped}");
    }
}

#[tokio::test]
async fn a_forum_is_reached_through_the_configs_socks_proxy() {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let proxy = format!("proxy = 'socks5h://{}'\npause_seconds = 0", listener.local_addr().unwrap());
    let serve = tokio::spawn(async move {
        let (mut stream, _) = listener.accept().await.unwrap();
        let mut heard = Vec::with_capacity(4096);
        let answers: [&[u8]; 3] = [&[5, 0], &[5, 0, 0, 1, 0, 0, 0, 0, 0, 0], b"HTTP/1.0 200 OK\r\n\r\n<body id=phpbb>"];
        for answer in answers {
            stream.read_buf(&mut heard).await.unwrap();
            stream.write_all(answer).await.unwrap();
        }
        String::from_utf8_lossy(&heard).into_owned()
    });
    let text = crate::config::EXAMPLE.replace("https://forum.example.org/", "http://localhost:1/");
    let text =
        text.replace("# pause_seconds = 1", &proxy).replace("password_file = \"forum-password\"", "password = 'x'");
    let config = crate::config::Config::parse(&crate::files::source::Source::new("config.toml", &text)).unwrap();
    assert_eq!(client::Forum::new(&config.forum).unwrap().site().await.unwrap().engine.name, "phpbb");
    assert!(serve.await.unwrap().contains("GET /viewtopic.php?t=1"));
}
