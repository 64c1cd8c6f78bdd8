//! The console and the players' pages, over HTTP. `tests/live/console.py` uses them in a browser.

use super::visitor::Visitor;
use super::*;

#[tokio::test]
async fn the_console_needs_the_gms_login_and_its_forms_their_token() {
    let mut table = Table::new().await;
    table.pass_the_deadline().await;
    let mut visitor = table.visitor().await;
    for path in ["gm/", "gm/draft", "gm/powers", "gm/map-1.svg"] {
        assert!(matches!(visitor.get(path).await, (303, to) if to.starts_with("../login")), "{path}");
    }
    assert_eq!(visitor.post("login", &[("password", &table.secrets("Guard").pass)]).await.0, 403);
    let token = visitor.log_in(&table).await;
    let words = format!("approve {}", table.code());
    let fields = |token, stage| [("token", token), ("stage", stage), ("words", words.as_str())];
    assert_eq!(visitor.post("gm/do", &fields("", "1")).await.0, 403);
    assert_eq!(
        visitor.send(visitor.form("gm/do", &fields(&token, "1")).header("sec-fetch-site", "same-site")).await.0,
        403
    );
    assert_eq!(visitor.post("gm/do", &fields(&token, "0")).await.0, 422);
    assert_eq!(visitor.get(&format!("gm/do?token={token}&stage=1&words={words}")).await.0, 405);
    assert_eq!(table.status().turn, 1);
    assert_eq!(visitor.post("gm/do", &fields(&token, "1")).await.0, 303);
    assert_eq!((visitor.post("gm/do", &fields(&token, "1")).await.0, table.status().turn), (422, 2));
    table.command("revoke").unwrap();
    assert_eq!(visitor.get("gm/").await.0, 303);
    visitor.log_in(&table).await;
    table.jump_to(table.now() + Span::from_hours(24 * 31));
    assert_eq!(visitor.get("gm/").await.0, 303);
}

#[tokio::test]
async fn every_form_in_the_console_is_a_command_and_no_page_changes_anything() {
    for language in ["en", "ru"] {
        let mut table = Table::new().await;
        table.rewrite("config.toml", "\"en\"", &format!("'{language}'"));
        table.restart();
        table.post(GUARD, "ORDERS 1\nmove Hammer C1").await;
        table.post(ORKS, "ORDERS 1\nmove Horde C1").await;
        table.finish_stage().await;
        table.post(GUARD, "BATTLE 1-1\nwinner Guard").await;
        table.post(SPECTATOR, sign_up::ROSTER).await;
        table.pass_the_deadline().await;
        table.command("set|treasury|Orks|5").unwrap();
        let mut visitor = table.visitor().await;
        let pass = table.secrets("Guard").pass;
        visitor.log_in(&table).await;
        let before = table.writes();
        let mut forms = 0;
        let own = ["", "stage-0.html", "stage-1.svg", "stage-1.json"].map(|name| format!("p/{pass}/{name}"));
        for path in
            ["", "stage-0.html", "stage-1.json", "login", "gm/", "gm/draft", "gm/powers", "gm/army-0", "gm/map-2.svg"]
                .map(String::from)
                .iter()
                .chain(&own)
        {
            let (status, text) = visitor.get(path).await;
            assert_eq!(status, 200, "{path}");
            for command in commands_on(&text) {
                assert!(command.is_ok(), "{path}: {command:?}");
                forms += 1;
            }
        }
        assert!(forms > 45 && table.writes() == before, "{forms}");
    }
}

/// Each form filled in with "1", which suits any argument's type.
fn commands_on(page: &str) -> Vec<Result<GmCommand, crate::i18n::Phrase>> {
    let html = scraper::Html::parse_document(page);
    let css = |text| scraper::Selector::parse(text).unwrap();
    let field = |control: scraper::ElementRef| {
        let value = control
            .attr("value")
            .filter(|value| !value.is_empty())
            .or_else(|| control.select(&css("option")).last()?.attr("value"));
        (control.attr("name").unwrap().to_owned(), value.unwrap_or("1").to_owned())
    };
    let command =
        |form: scraper::ElementRef| crate::web::Fields::new(form.select(&css("[name]")).map(field).collect()).command();
    html.select(&css("form[action=do]")).map(command).collect()
}

#[tokio::test]
async fn a_players_link_opens_only_their_own_and_can_be_revoked() {
    let mut table = Table::new().await;
    table.configure("web", "public_url = 'https://example.org/planet'");
    let mut visitor = table.visitor().await;
    let guard = table.secrets("Guard").pass;
    let orks = table.secrets("Orks").pass;
    let box_of_guard = format!("p/{guard}/");
    let text = [("text", "move Ghosts B1\nbuild spaceport A1")];
    assert!(visitor.post(&format!("p/{guard}/check"), &text).await.1.contains("It costs 800 pts"));
    assert_eq!(table.status().players[0].lines, None);
    assert_eq!(visitor.post(&box_of_guard, &text).await, (303, "./?sent".into()));
    table.pass_the_deadline().await;
    table.mail("gm", "https://example.org/planet/gm/draft");
    assert_eq!(visitor.get("stage-1.json").await.0, 404, "a draft is not public");
    table.approve().await;
    assert!(table.mail("guard", "report on turn 1").contains(&format!("https://example.org/planet/{box_of_guard}")));
    for name in ["", "stage-1.html", "stage-1.svg", "stage-1.json"] {
        assert!(visitor.get(&format!("p/{guard}/{name}")).await.1.contains("Ghosts"), "{name}");
        for (status, text) in [visitor.get(&format!("p/{orks}/{name}")).await, visitor.get(name).await] {
            assert!(
                status == 200 && ["Ghosts", "Take the far city", &guard].iter().all(|secret| !text.contains(secret)),
                "{name}"
            );
        }
    }
    assert!(
        crate::web::static_site(&table.process.campaign, table.now())
            .unwrap()
            .iter()
            .all(|(_, text)| !text.is_empty() && !text.contains("Ghosts"))
    );
    table.command("revoke|Guard").unwrap();
    for path in [box_of_guard, format!("p/{}/", table.secrets("gm").pass)] {
        assert_eq!((visitor.get(&path).await.0, visitor.post(&path, &text).await.0), (404, 404));
    }
    assert_eq!(visitor.post(&format!("p/{orks}/"), &[("text", &"x".repeat(crate::web::MAX_FORM_BYTES))]).await.0, 413);
}

#[tokio::test]
async fn with_no_public_url_only_the_gm_is_sent_a_link_and_health_follows_the_loop() {
    let mut table = Table::new().await;
    let mut visitor = table.visitor().await;
    table.finish_stage().await;
    assert!(table.mails("guard", "http").is_empty() && table.posts_with("http").is_empty());
    table.mail("gm", &format!("{}gm/", visitor.site));
    assert_eq!(visitor.get("health").await.0, 200);
    table.jump_to(table.now() + Span::from_hours(1));
    assert_eq!(visitor.get("health").await.0, 503);
    table.wait_minutes(1).await;
    assert_eq!(visitor.get("health").await.0, 200);
}

#[tokio::test]
async fn the_order_box_holds_what_was_sent_for_a_turn_that_has_not_opened() {
    let mut awaiting_approval = Table::new().await;
    awaiting_approval.message(GUARD, "ORDERS 2\ndisband Second").await;
    awaiting_approval.pass_the_deadline().await;
    for mut table in [awaiting_approval, battles::at_battle().await] {
        let mut visitor = table.visitor().await;
        let page = format!("p/{}/", table.secrets("Guard").pass);
        assert!(visitor.get(&page).await.1.contains(">ORDERS 2\nhold"));
        table.message(GUARD, "ORDERS 2\nmove Ghosts B1").await;
        table.message(ORKS, "ORDERS 2\nmove Horde E1").await;
        assert!(visitor.get(&page).await.1.contains(">ORDERS 2\nmove Ghosts B1\nEND<"));
    }
}

#[tokio::test]
async fn bare_lines_in_the_order_box_are_for_the_turn_that_its_page_offered() {
    let mut table = Table::new().await;
    let mut visitor = table.visitor().await;
    let page = format!("p/{}/", table.secrets("Guard").pass);
    for (offered, answer) in [("1", "Orders closed"), ("2", "your orders are kept")] {
        assert!(visitor.get(&page).await.1.contains(&format!("name=\"turn\" value=\"{offered}\"")));
        if offered == "1" {
            table.pass_the_deadline().await;
        }
        visitor.post(&page, &[("turn", offered), ("text", "move Hammer C1")]).await;
        table.wait_minutes(1).await;
        assert_eq!(table.mails("guard", answer).len(), 1, "{answer}");
    }
}

impl Visitor {
    /// A form of the first stage. Returns the status, and the page that the GM then sees.
    async fn command(&mut self, token: &str, fields: &[(&str, &str)]) -> (u16, String) {
        match self.post("gm/do", &[&[("token", token), ("stage", "1")], fields].concat()).await {
            (303, next) => self.get(&format!("gm/{next}")).await,
            refused => refused,
        }
    }
}

#[tokio::test]
async fn the_console_answers_a_russian_gm_in_russian_and_in_its_own_terms() {
    let mut table = Table::new().await;
    table.configure("gm", "language = 'ru'");
    let mut visitor = table.visitor().await;
    let token = visitor.log_in(&table).await;
    for (fields, status, expected) in [
        (&[("command", "set treasury"), ("player", "Guard"), ("points", "+50")][..], 200, "казна игрока «Guard»"),
        (&[("command", "set treasury"), ("player", "Guard"), ("points", "много")], 422, "не сумма"),
        (&[("command", "set treasury"), ("player", "Guard")], 422, "не заполнено"),
        (&[("command", "award"), ("player", "Guard"), ("level", "gold"), ("bonus", "сто")], 422, "целое число"),
        (&[("command", "approve"), ("code", "ABCDEF")], 422, "Черновика сейчас нет"),
        (&[("command", "pause")], 200, "на паузе"),
        (&[("command", "resolve")], 422, "Сначала продолжите"),
    ] {
        let (answered, page) = visitor.command(&token, fields).await;
        assert!(answered == status && page.contains(expected), "{fields:?}: {answered} {page}");
        assert!(!page.contains("`turnwarden") && !page.contains("--"), "{page}");
    }
}

#[tokio::test]
async fn a_name_that_looks_like_a_flag_is_a_name() {
    let table = Table::with(&CAMPAIGN.replace("\"Guard\"", "\"-=Kain=-\""), |_| ()).await;
    let mut visitor = table.visitor().await;
    let token = visitor.log_in(&table).await;
    let gift = [("command", "set treasury"), ("player", "-=Kain=-"), ("points", "70")];
    assert_eq!(visitor.command(&token, &gift).await.0, 200);
    table.command("set|treasury|-=Kain=-|-20").unwrap();
    assert_eq!(table.army("-=Kain=-").treasury, 50);
}

#[tokio::test]
async fn a_database_that_fails_is_not_blamed_on_the_gm_who_is_alerted() {
    let table = Table::new().await;
    let mut visitor = table.visitor().await;
    let token = visitor.log_in(&table).await;
    table.process.campaign.store.tamper(|database| database.pragma_update(None, "query_only", true));
    let (status, page) = visitor.command(&token, &[("command", "story"), ("text", "A long tale")]).await;
    assert!(status == 500 && page.contains("A long tale"), "{status} {page}");
    table.mail("gm", "could not finish a step");
}

#[tokio::test]
async fn an_order_from_a_page_counts_from_its_arrival_however_long_the_database_is_busy() {
    let mut table = Table::new().await;
    let deadline = table.deadline();
    // The deadline passes as soon as the request's arrival has been noted.
    let true_clock = table.clock.clone();
    let time = table.time.clone();
    table.clock = Arc::new(move || std::mem::replace(&mut *time.lock().unwrap(), deadline + Span::from_secs(30)));
    let mut visitor = table.visitor().await;
    table.clock = true_clock;
    table.jump_to(deadline - Span::from_secs(1));
    let page = format!("p/{}/", table.secrets("Guard").pass);
    assert_eq!(visitor.post(&page, &[("turn", "1"), ("text", "move Hammer C1")]).await.0, 303);
    table.wait_minutes(1).await;
    table.approve().await;
    assert_eq!(table.position("Guard"), "C1");
}

#[tokio::test]
async fn idle_connections_are_capped_and_keep_nobody_out() {
    use tokio::io::AsyncReadExt;
    let table = Table::new().await;
    let mut visitor = table.visitor().await;
    let address = visitor.site.trim_start_matches("http://").trim_end_matches('/').to_owned();
    let mut idle = Vec::new();
    for _ in 0..300 {
        idle.push(tokio::net::TcpStream::connect(&address).await.unwrap());
    }
    assert_eq!(visitor.get("health").await.0, 200);
    let is_closed = |stream: &&tokio::net::TcpStream| matches!(stream.try_read(&mut [0]), Ok(0));
    assert!(idle.iter().filter(is_closed).count() >= 300 - 256);
    tokio::time::pause();
    assert_eq!(idle[299].read(&mut [0]).await.unwrap(), 0, "the rest time out");
}

#[tokio::test]
async fn on_a_full_disk_health_fails_and_the_order_box_gives_the_text_back() {
    let table = Table::new().await;
    let mut visitor = table.visitor().await;
    assert_eq!(visitor.get("health").await.0, 200);
    table.process.campaign.store.tamper(|database| database.pragma_update(None, "max_page_count", 1));
    let text: String = (0..900).map(|number| format!("move Hammer Z{number}\n")).collect();
    let text = format!("hold\n{text}");
    let (status, page) = visitor.post(&format!("p/{}/", table.secrets("Guard").pass), &[("text", &text)]).await;
    assert!(status == 503 && page.contains(text.trim()) && page.contains("disk is full"), "{status} {page}");
    assert_eq!(visitor.get("health").await.0, 503);
}

#[tokio::test]
async fn a_post_that_can_carry_no_map_shows_the_one_on_the_public_pages() {
    let mut table = Table::with(CAMPAIGN, |_| ()).await;
    table.rewrite("config.toml", "pictures = false", "");
    table.configure("web", "public_url = 'https://example.org/planet/'");
    table.configure("engine", "like = 'practice'\npicture = false");
    table.finish_stage().await;
    assert!(table.posts_with("Turn 1: results")[0].contains("[img]https://example.org/planet/stage-1.png[/img]"));
    let mut visitor = table.visitor().await;
    assert!(visitor.get("stage-1.png").await.1.starts_with("\u{fffd}PNG"));
    assert_eq!(visitor.get("stage-2.png").await.0, 404);
}
