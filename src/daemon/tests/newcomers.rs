//! What a GM with no terminal and no English is sent, and their players.

use std::collections::BTreeSet;

use regex::Regex;

use super::visitor::texts_of;
use super::*;
use crate::rules::economy::Common;

const RUSSIAN_CAMPAIGN: &str = r#"
name = "Пепел"
map = "city field city"

[[player]]
name = "Гвардия"
account_id = 101
email = "guard@example.org"
citadel = "A1"
group = [{ name = "Молот", kind = "line", units = ["Лорд hq 100 pts hero", "Стрелки troops 10 models 400 pts"] }]

[[player]]
name = "Орки"
account_id = 102
email = "orks@example.org"
citadel = "C1"
group = [{ name = "Орда", kind = "line", units = ["Босс hq 100 pts hero", "Парни troops 10 models 400 pts"] }]
"#;

/// But for addresses, codes, territories and the labels of dice. A code may have no digit, but never has I, L or O.
fn latin_words(text: &str) -> BTreeSet<String> {
    let no_words = Regex::new(r"\S*[/@\d]\S*|\[[^\]]*\]|\b([A-HJKMNP-Z]{4}|[A-HJKMNP-Z]{6})\b").unwrap();
    let words = Regex::new("[A-Za-z]{2,}").unwrap();
    words.find_iter(&no_words.replace_all(text, " ")).map(|word| word.as_str().to_owned()).collect()
}

#[tokio::test]
async fn a_russian_campaigns_mails_and_posts_have_no_english_but_names() {
    let mut table = Table::with(RUSSIAN_CAMPAIGN, |_| ()).await;
    table.wait_minutes(1).await;
    let in_english = (table.mails("gm", "").len(), table.mails("guard", "").len(), table.posts_with("").len());
    table.rewrite("config.toml", "\"en\"", "\"ru\"");
    table.configure("gm", "commands = false");
    table.post(SPECTATOR, "Пепельные Волки\nРаса: орки\nШтаб: Вожак - 135\nВойска: 20 парней - 200").await;
    table.message(SPECTATOR, "Заявка на 1 ход\nстою").await;
    table.post(GUARD, "Заявка на 1 ход\nМолот идёт на B1. Строю замок.").await;
    table.post(ORKS, "Заявка на 1 ход\nОрда идёт на B1").await;
    for question in ["статус", "армия", "карта", "цены", "помощь"] {
        table.message(GUARD, question).await;
    }
    table.finish_stage().await;
    table.post(GUARD, "Бой 1-1. Я победил. Парни -3.").await;
    table.post(ORKS, "Бой 1-1. Я победил. Стрелки -3.").await;
    table.pass_the_deadline().await;
    table.command("battle|1-1|uphold|Гвардия").unwrap();
    table.approve().await;
    table.wire.lock().unwrap().down = true;
    table.wait_minutes(180).await;

    let to_the_gm = table.mails("gm", "").split_off(in_english.0);
    assert!(to_the_gm.len() >= 5 && to_the_gm.iter().any(|mail| mail.contains("на пульте")));
    let all =
        [to_the_gm, table.mails("guard", "").split_off(in_english.1), table.posts_with("").split_off(in_english.2)];
    let mut found = latin_words(&all.concat().join("\n"));
    found.retain(|word| !["turnwarden", "UTC", "Spectator"].contains(&word.as_str()));
    assert_eq!(found, BTreeSet::new());
}

#[tokio::test]
async fn examples_name_places_that_the_map_has() {
    let mut table = Table::new().await;
    table.message(GUARD, "help").await;
    assert!(table.mail("guard", "in your own words").contains("GROUP moves to A1, then B1."));
    assert!(table.posts_with("B3").is_empty() && table.posts_with("outpost at A1").len() == 1);
}

#[tokio::test]
async fn a_message_that_cannot_carry_the_map_says_where_it_is() {
    let mut table = Table::with(&CAMPAIGN.replace("email = \"orks@example.org\"", ""), |_| ()).await;
    table.rewrite("config.toml", "pictures = false", "");
    table.restart();
    table.wait_minutes(1).await;
    table.message(ORKS, "map").await;
    let messages = table.messages_to(ORKS, "does not let a map be attached");
    assert!(messages.len() == 2 && messages.iter().all(|text| text.contains("http://127.0.0.1")), "{messages:?}");
    assert!(table.mails("guard", "does not let").is_empty());
}

#[tokio::test]
async fn a_password_that_is_entered_in_the_console_is_tried_even_if_it_was_rejected_before() {
    let mut table = Table::new().await;
    std::fs::write(table.folder.path().join("password"), "hunter2").unwrap();
    table.rewrite("config.toml", "password = \"practice\"", "password_file = \"password\"");
    table.restart();
    table.wait_minutes(1).await;
    assert!(table.read(Reader::rejected_login).is_some());
    let mut console = table.console().await;
    console.open("settings").await;
    console.fill("\"settings\"", &[("new_forum_password", "hunter2")]).await;
    assert!(table.read(Reader::rejected_login).is_none());
}

#[tokio::test]
async fn a_forgotten_line_is_noticed_and_entering_it_keeps_the_players_other_orders() {
    let mut table = Table::with(&format!("names = {{ B1 = 'Новая Кадия' }}\n{CAMPAIGN}"), |_| ()).await;
    table.wait_minutes(1).await;
    table.message(GUARD, "Orders for turn 1\nGhosts go to B1").await;
    let forgotten = "Ещё забыл: строю аванпост в Новой Кадии.";
    table.message(GUARD, forgotten).await;
    assert!(table.mail("guard", "похожа на приказ").contains("Дополнение к заявке на 1 ход"));
    table.pass_the_deadline().await;
    assert!(table.mail("gm", "awaits").contains("аванпост в Новой Кадии"));

    let mut console = table.console().await;
    for _ in 0..2 {
        console.open("draft").await;
        console.fill("earlier_orders", &[("player", "Guard"), ("text", forgotten)]).await;
        let said = texts_of(&console.page, "[role=status]");
        assert!(said.contains("Ghosts B1") && said.matches("build outpost").count() == 1, "{said}");
    }
    console.open("draft").await;
    let replacement = [("player", "Guard"), ("text", "hold"), ("earlier_orders", "replace")];
    console.fill("earlier_orders", &replacement).await;
    let said = texts_of(&console.page, "[role=status]");
    assert!(said.contains("no longer stand") && said.contains("Ghosts go to B1"), "{said}");
}

#[tokio::test]
async fn a_receipt_that_is_still_waiting_goes_before_the_turns_report() {
    let mut table = Table::new().await;
    table.pass_the_deadline().await;
    let text = "move Hammer C1".into();
    table.execute(&GmCommand::Submit { player: "Guard".into(), text, adds: true }).unwrap();
    table.approve().await;
    let mails = table.mails("guard", "");
    assert!(mails[mails.len() - 2].contains("orders received"), "{mails:?}");
}

#[tokio::test]
async fn an_account_can_be_named_by_its_nick_and_an_unknown_nick_is_refused() {
    let mut table = Table::new().await;
    let refusal = table.command("contact|Orks|--account|Spectator").unwrap_err().to_string();
    assert!(refusal.contains("exactly the nick"), "{refusal}");
    table.message(SPECTATOR, "hello").await;
    assert!(table.command("contact|Orks|--account|spectator").is_err());
    table.command("contact|Orks|--account|Spectator").unwrap();
    assert_eq!(table.contact("Orks").account, Some(SPECTATOR.to_string()));
    table.command("replace|Orks|--email|new@example.org").unwrap();
    table.command("contact|Orks|--nick|Spectator").unwrap();
    assert_eq!(table.contact("Orks").account, Some(SPECTATOR.to_string()));
}

#[tokio::test]
async fn a_restart_keeps_to_the_forums_flood_interval() {
    let mut table = Table::new().await;
    table.configure("forum", "flood_seconds = 50");
    table.wait_minutes(2).await;
    table.execute(&GmCommand::Announce { text: "First".into() }).unwrap();
    table.wait_until(table.now() + Span::from_secs(5)).await;
    assert_eq!(table.posts_with("First").len(), 1);
    table.restart();
    table.execute(&GmCommand::Announce { text: "Second".into() }).unwrap();
    table.wait_until(table.now() + Span::from_secs(40)).await;
    assert!(table.posts_with("Second").is_empty());
    table.wait_minutes(1).await;
    assert_eq!(table.posts_with("Second").len(), 1);
}

#[tokio::test]
async fn letters_that_waited_for_an_account_go_out_before_newer_ones() {
    let campaign = CAMPAIGN.replace("email = \"orks@example.org\"", "").replace("account_id = 102", "");
    let mut table = Table::with(&campaign, |_| ()).await;
    table.wait_minutes(10).await;
    table.finish_stage().await;
    table.command("contact|Orks|--account|102").unwrap();
    table.command("pause").unwrap();
    table.wait_minutes(5).await;
    let messages = table.messages_to(ORKS, "");
    let places =
        ["your army", "report on turn 1", "paused"].map(|words| messages.iter().position(|one| one.contains(words)));
    assert!(places[0].is_some() && places.is_sorted(), "{places:?}");
}

#[tokio::test]
async fn a_report_gives_the_income_that_the_coming_rules_will_pay() {
    let mut table = Table::new().await;
    table.pass_the_deadline().await;
    let (first, mut console) = (table.code(), table.console().await);
    console.open("settings").await;
    console.fill("\"settings\"", &[("terrains.1.income", "1111")]).await;
    table.restart();
    assert_ne!(table.code(), first);
    table.approve().await;
    let promised = table.look(|snapshot| Ok(Common::of(snapshot.world(), &snapshot.game).income(PlayerId(0))));
    assert!(promised > 1000 && table.mail("guard", "report on turn 1").contains(&promised.to_string()));
    assert!(table.posts_with("Turn 1: results")[0].contains(&promised.to_string()));
}

#[tokio::test]
async fn a_unit_that_is_corrected_by_its_form_is_described_in_russian() {
    let mut table = Table::with(RUSSIAN_CAMPAIGN, |_| ()).await;
    table.rewrite("config.toml", "\"en\"", "\"ru\"");
    table.restart();
    let mut console = table.console().await;
    console.open("army-0").await;
    let answer = console.fill("value=\"Стрелки\"", &[("points", "350"), ("save", "3+"), ("xp", "7")]).await;
    assert!(answer.contains("350") && answer.contains("опыт 7"), "{answer}");
    assert_eq!(latin_words(&answer), BTreeSet::new());
}
