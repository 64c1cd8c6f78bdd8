//! What a GM with no terminal and no English is sent, and their players.

use std::collections::BTreeSet;

use regex::Regex;

use super::visitor::texts_of;
use super::*;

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
    let no_words = Regex::new(r"\S*[/@\d]\S*|\[[^\]]*\]|\b[A-HJKMNP-Z]{4,}\b").unwrap();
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
