use std::io::{Cursor, Write};

use serde_json::{Value, json};

use super::file::{self, FileFault};
use super::list::ArmyList;
use super::{is_an_army, mustering, read, take_answers};
use crate::files::ruleset;

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/lists/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn list_in(bytes: &[u8]) -> ArmyList {
    read(&ruleset::load(None).unwrap(), &file::lines(bytes).unwrap())
}

fn units(list: &ArmyList) -> Vec<Value> {
    list.units
        .iter()
        .map(|unit| json!({ "slot": unit.slot(), "points": unit.points(), "models": unit.models() }))
        .collect()
}

fn zipped(name: &str, bytes: &[u8]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(bytes).unwrap();
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_list_of_every_kind_gives_its_expected_values() {
    let expected: serde_json::Map<String, Value> = serde_json::from_slice(&sample("expected.json")).unwrap();
    assert_eq!(expected.len(), 6);
    for (name, expected) in expected {
        let list = list_in(&sample(&name));
        assert_eq!(
            (json!(list.codex), json!(list.points())),
            (expected["codex"].clone(), expected["points"].clone()),
            "{name}"
        );
        let wanted = expected["units"].as_array().unwrap();
        assert_eq!(list.units.len(), wanted.len(), "{name}");
        for (unit, wanted) in units(&list).iter().zip(wanted) {
            assert!(wanted.as_object().unwrap().iter().all(|(key, value)| unit[key] == *value), "{name}: {unit}");
        }
        assert!(is_an_army(&list));
    }
}

#[test]
fn a_builders_file_reads_the_same_zipped_or_as_json() {
    let roster = sample("battlescribe.ros");
    assert_eq!(units(&list_in(&zipped("Ash Company.ros", &roster))), units(&list_in(&roster)));
    let part = json!({ "name": "Brother", "type": "model", "number": 9, "costs": [{ "name": "pts", "value": 144 }, { "name": "PL", "value": 7 }] });
    let squad = json!({ "name": "Ash Squad", "type": "unit", "number": 1, "selections": [part], "categories": [{ "name": "Troops", "primary": true }] });
    let file = json!({ "roster": { "forces": [{ "catalogueName": "Imperium - Adeptus Astartes - Dark Angels", "selections": [squad] }] } });
    let list = list_in(file.to_string().as_bytes());
    assert_eq!(
        (list.codex.as_deref(), units(&list)),
        (Some("Dark Angels"), vec![json!({ "slot": "troops", "points": 144, "models": 9 })])
    );
}

#[test]
fn an_export_survives_what_a_forum_does_to_it() {
    for name in ["new-recruit.txt", "battlescribe.txt", "army-builder.txt"] {
        let text = String::from_utf8(sample(name)).unwrap();
        let bare: Vec<&str> = text.lines().map(|line| line.trim_start_matches(['#', '+', ' '])).collect();
        assert_eq!(units(&list_in(bare.join("\r\n").as_bytes())), units(&list_in(text.as_bytes())), "{name}");
    }
}

#[test]
fn a_file_that_is_no_list_or_too_large_is_refused() {
    let roster = sample("battlescribe.ros");
    let deep = format!("<roster>{}", "<force>".repeat(100_000));
    for (bytes, fault) in [
        (zipped("bomb.ros", &vec![b' '; file::MAX_BYTES + 1]), "too_large"),
        (zipped("a.ros", &roster)[..200].to_vec(), "damaged"),
        (roster[..900].to_vec(), "damaged"),
        (deep.into_bytes(), "damaged"),
        (b"<html><body>Hello</body></html>".to_vec(), "not_a_list"),
        (b"{\"name\": 1}".to_vec(), "not_a_list"),
        (b"\x89PNG\r\n\x1a\n\0\0".to_vec(), "not_a_list"),
        ("a\n".repeat(2000).into_bytes(), "too_long"),
    ] {
        let found: FileFault = file::lines(&bytes).unwrap_err();
        assert_eq!(json!(found)["id"], fault);
    }
}

#[test]
fn talk_about_prices_is_no_army() {
    for talk in [
        "А сколько стоит база, 400? Я бы взял 1500 очков орков.",
        "Leman Russ is 150, right? I paid 165 last time.\nSee you at 18.",
    ] {
        assert!(!is_an_army(&list_in(talk.as_bytes())), "{talk}");
    }
}

#[test]
fn a_file_keeps_a_unit_of_any_price_and_any_name() {
    let unit = |name: &str, points: u32| json!({ "name": name, "type": "model", "number": 1, "costs": [{ "name": "pts", "value": points }] });
    let selections =
        [unit("Colossus", 650), unit("The one who came back from the far side of it", 90), unit("Mule", 5)];
    let list = list_in(json!({ "roster": { "forces": [{ "selections": selections }] } }).to_string().as_bytes());
    assert_eq!((list.units.len(), list.points()), (3, 745));
}

#[test]
fn the_questions_are_few_and_each_can_be_answered_alone() {
    let rules = ruleset::load(None).unwrap();
    let mut list = list_in(&[&sample("character-sheet.txt")[..], "\nИтого: 800".as_bytes()].concat());
    let asked = |list: &ArmyList| {
        mustering::questions(list).iter().map(|question| json!(question)["id"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(asked(&list), ["total", "sizes", "transport", "hero"]);
    assert_eq!(
        (list.character.concat(), list.history.concat()),
        ("суровый, но справедливый".into(), "полк собран из шахтёров.".into())
    );
    let mut answer = |text: &str| take_answers(&rules, &mut list, &text.lines().map(str::to_owned).collect::<Vec<_>>());
    assert!(!answer("Спасибо! А когда начинаем?"));
    assert!(answer(
        "8: 10 моделей\nстрока 9 - 10 рыл\n8: транспорт 55\n9. транспорт 55\nгерой Command Section\nЖивучий"
    ));
    assert_eq!(asked(&list), ["total"]);
    assert_eq!((list.points(), list.upgrade.clone()), (730, Some(("tough".into(), None))));
    assert_eq!(
        units(&list)[1..3],
        [
            json!({ "slot": "troops", "points": 100, "models": 10 }),
            json!({ "slot": "none", "points": 55, "models": 1 })
        ]
    );
}

#[test]
fn a_typed_list_past_its_limit_says_where_reading_stopped() {
    let story = format!("{}\n", "The wind howled over the waste. ".repeat(15)).repeat(140);
    let list = list_in(format!("HQ: Boss 100\nTroops: 10 Boyz 90\n{story}Heavy: Wagon 100").as_bytes());
    assert_eq!(list.units.len(), 2);
    assert!(matches!(mustering::questions(&list)[0], mustering::Question::Unread { line: 139 }));
}

#[test]
fn a_title_above_the_list_is_the_armys_name_and_talk_is_not() {
    let name = |above: &str| list_in(format!("{above}\nШтаб: Босс - 100\nВойска: 10 Парней - 90").as_bytes()).name;
    for (above, expected) in [
        ("Железные Черепа", "Железные Черепа"),
        ("Всем привет!\n\n«Банда Горгуца»\nРаса: орки", "Банда Горгуца"),
        ("Стальной Кулак (гвардия, 1500)", "Стальной Кулак"),
        ("8-й Кадианский полк", "8-й Кадианский полк"),
        ("Орки Кривого Клыка, 1500 очков", "Орки Кривого Клыка"),
        ("The Ashen Host - Necrons", "The Ashen Host"),
        ("Армия: 8-й Кадианский полк\nРаса: гвардия", "8-й Кадианский полк"),
        ("Пепел\nНазвание: Зола", "Зола"),
    ] {
        assert_eq!(name(above).as_deref(), Some(expected), "{above}");
    }
    for above in [
        "Всем привет",
        "Записываюсь!",
        "Мой ростер:",
        "Орки",
        "Армия: орки",
        "Имперская Гвардия, 1500",
        "Ростер на 1500",
        "Играю за тау",
        "Наконец собрал банду",
        "Характер:\nСуровый",
        "Штаб",
        "Here we go",
        "Поздно, да?",
    ] {
        assert_eq!(name(above), None, "{above}");
    }
}
