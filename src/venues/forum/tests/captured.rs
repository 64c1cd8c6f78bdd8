//! Pages captured from running forums. They hold other people's markup, so they are kept outside the project,
//! in `../shared/forums`, and these tests run only with `--ignored`.

use serde_json::Value;

use super::super::site::Site;
use super::super::{client, messages};
use super::*;

fn folder(engine: &str) -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/forums").join(engine)
}

fn manifest(engine: &str) -> serde_json::Map<String, Value> {
    serde_json::from_slice(&std::fs::read(folder(engine).join("manifest.json")).unwrap()).unwrap()
}

fn captured(engine: &str, name: &str) -> Response {
    let file = format!("{name}.html");
    let facts = &manifest(engine)[&file];
    let url: url::Url = facts["url"].as_str().unwrap().parse().unwrap();
    let status = reqwest::StatusCode::from_u16(facts["status"].as_u64().unwrap() as u16).unwrap();
    let redirect = facts["location"].as_str().map(|to| url.join(to).unwrap());
    Response {
        status,
        redirect,
        ..Response::of(url, &std::fs::read(folder(engine).join(file)).unwrap(), None).unwrap()
    }
}

/// What the daemon makes of the answer to a form.
fn verdict(engine: &Engine, name: &str) -> String {
    let answer = captured(&engine.name, name);
    if name.starts_with("login") {
        let refusal = client::login_refusal(&answer, engine.login.as_ref().unwrap(), |said| said);
        return refusal.map_or("logged in".into(), |why| why.to_string());
    }
    let rules =
        if name.starts_with("pm") { &engine.messages.as_ref().unwrap().send } else { engine.reply.as_ref().unwrap() };
    posting::classify(&answer, rules).map_or_else(|fault| fault.to_string(), |sent| format!("{sent:?}"))
}

/// A page's name, and words that the verdict on it must hold.
const ANSWERS: [(&str, &[(&str, &str)]); 3] = [
    (
        "phpbb",
        &[
            ("login_success", "logged in"),
            ("login_failed_password", "rejected the login. You have specified an incorrect password"),
            ("login_failed_unknown_user", "rejected the login. You have specified an incorrect username"),
            ("login_too_fast", "rejected the login. The submitted form was invalid"),
            ("login_captcha", "CAPTCHA"),
            ("login_captcha_right_password", "CAPTCHA"),
            ("post_success", "Posted(Some(\"37\"))"),
            ("post_replayed_without_cur_post_id", "Posted(Some(\"38\"))"),
            ("attachment_one_step", "Posted(Some(\"50\"))"),
            ("post_emoji_subject", "Posted(Some(\"51\"))"),
            ("post_held_for_approval", "Held"),
            ("post_replayed_same_form", "did not take"),
            ("post_review_new_reply", "did not take"),
            ("post_flood", "so soon"),
            ("post_too_long", "60000"),
            ("post_too_fast", "form was invalid"),
            ("post_token_expired", "form was invalid"),
            ("post_topic_locked", "locked"),
            ("post_foreign_referer", "did not take"),
            ("attachment_too_big", "too big"),
            ("attachment_upload", "did not take"),
            ("guest_name_refused", "already in use"),
            ("session_expired_post", "did not take"),
            ("board_disabled_post", "unavailable"),
            ("pm_sent", "Posted(None)"),
            ("pm_sent_replayed", "Posted(None)"),
            ("pm_sent_to_full_box", "Posted(None)"),
            ("pm_flood", "so soon"),
        ],
    ),
    (
        "smf",
        &[
            ("login_success", "logged in"),
            ("login_failed_password", "Password incorrect"),
            ("post_success", "Posted(None)"),
            ("attachment_one_step", "Posted(None)"),
            ("post_replayed_same_form", "already submitted"),
            ("post_replayed_without_last_msg", "already submitted"),
            ("post_review_new_reply", "new reply"),
            ("post_flood", "less than 5 seconds"),
            ("post_too_long", "20000"),
            ("post_topic_locked", "locked"),
            ("session_expired_post", "session timed out"),
            ("post_user_agent_changed", "session timed out"),
            ("pm_sent", "Posted(None)"),
        ],
    ),
    (
        "mybb",
        &[
            ("login_success", "logged in"),
            ("login_failed_password", "invalid username"),
            ("post_success", "Posted(Some(\"18\"))"),
            ("post_merged", "Posted(Some(\"16\"))"),
            ("post_merged_inside_flood_interval", "Posted(Some(\"18\"))"),
            ("post_replayed_same_form", "already posted"),
            ("post_flood", "too quickly"),
            ("post_too_long", "too long"),
            ("post_bad_token", "Authorization code mismatch"),
            ("post_topic_locked", "closed"),
            ("attachment_upload", "did not take"),
            ("pm_sent", "Posted(None)"),
        ],
    ),
];

#[test]
#[ignore = "needs ../shared"]
fn every_answer_to_a_form_is_classified() {
    let mut wrong = Vec::new();
    for (name, answers) in ANSWERS {
        let engine = Engine::named(name).unwrap();
        let verdicts = answers.iter().map(|(page, words)| (page, words, verdict(&engine, page)));
        wrong.extend(
            verdicts.filter(|(_, words, verdict)| !verdict.contains(*words)).map(|one| format!("{name}: {one:?}")),
        );
        for (file, _) in manifest(name).iter().filter(|(_, facts)| facts["method"] == "POST") {
            let is_listed = answers.iter().any(|(page, _)| format!("{page}.html") == *file);
            assert!(
                is_listed || !file.ends_with(".html") || file.ends_with("_followed.html"),
                "{name}/{file} is not listed"
            );
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
#[ignore = "needs ../shared"]
fn a_lapsed_login_a_closed_door_and_a_missing_form_are_noticed() {
    for (name, _) in ANSWERS {
        let engine = Engine::named(name).unwrap();
        let is_member = |page: &str| engine.login.as_ref().unwrap().logged_in.is_in(&captured(name, page).html);
        assert!(
            ["thread_page1_bot", "reply_form", "pm_inbox", "pm_compose", "thread_missing"].into_iter().all(is_member),
            "{name}"
        );
        assert!(
            !is_member("thread_page1_guest") && page::read(&captured(name, "thread_missing"), &engine).posts.is_empty()
        );
        assert!(posting::form_on(&captured(name, "reply_form"), engine.reply.as_ref().unwrap()).is_ok());
        assert!(posting::form_on(&captured(name, "pm_compose"), &engine.messages.as_ref().unwrap().send).is_ok());
        assert!(Form::find(&captured(name, "login_page"), &engine.login.as_ref().unwrap().form).is_some());
        assert!(page::read(&captured(name, "thread_page1_bot"), &engine).next.is_some());
        assert!(page::read(&captured(name, "thread_page2_bot"), &engine).previous.is_some());
    }
    let page = |name| captured("phpbb", name);
    let phpbb = Engine::named("phpbb").unwrap();
    for name in [
        "session_expired_thread",
        "session_expired_reply_form",
        "session_expired_pm_inbox",
        "thread_members_only_guest",
    ] {
        assert!(!phpbb.login.as_ref().unwrap().logged_in.is_in(&page(name).html), "{name}");
    }
    for name in
        ["board_disabled", "board_disabled_guest", "thread_members_only_guest", "thread_deleted_post_id", "reply_form"]
    {
        assert!(page::read(&page(name), &phpbb).posts.is_empty(), "{name}");
    }
    let refusal = |name, rules| posting::form_on(&page(name), rules).err().unwrap().to_string();
    assert!(refusal("reply_form_topic_locked", phpbb.reply.as_ref().unwrap()).contains("locked"));
    assert!(refusal("pm_compose_new_member", &phpbb.messages.as_ref().unwrap().send).contains("no form"));
}

#[test]
#[ignore = "needs ../shared"]
fn private_messages_are_read_without_their_history() {
    let read = |name: &str, page: &str| {
        let engine = Engine::named(name).unwrap();
        let site = Site::at(&engine, &captured(name, "thread_page1_bot").url).unwrap();
        let first =
            messages::messages_on(&captured(name, page), &site, engine.messages.as_ref().unwrap()).into_iter().next();
        first.map(|message| (message.author_id.unwrap(), message.body.text()))
    };
    assert_eq!(
        read("phpbb", "pm_view_with_history").unwrap(),
        ("59".into(), "Передумал.\nПРИКАЗЫ 3\nдвижение Альфа B3 B2".into())
    );
    assert_eq!(read("phpbb", "pm_view_missing"), None);
    for (account, text) in [read("smf", "pm_inbox").unwrap(), read("mybb", "pm_view").unwrap()] {
        assert!(account == "3" && text.starts_with("ПРИКАЗЫ 3\n") && text.ends_with("КОНЕЦ"), "{text}");
    }
    let rules = Engine::named("phpbb").unwrap().messages.unwrap();
    assert_eq!(
        rules.subject.as_ref().unwrap().all_in(&captured("phpbb", "pm_view_with_history").html),
        ["Re: Приказы, ход 3"]
    );
    let inbox = |name| {
        let html = captured("phpbb", name).html;
        (
            rules.is_inbox.is_in(&html),
            rules.listed.as_ref().unwrap().all_in(&html).len(),
            rules.release.as_ref().unwrap().is_in(&html),
        )
    };
    assert_eq!(
        ["pm_inbox_empty", "pm_inbox", "pm_inbox_full"].map(inbox),
        [(true, 0, false), (true, 3, false), (true, 5, true)]
    );
}
