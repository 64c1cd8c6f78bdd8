//! The built binary, used as a GM would use it.

mod common;

use std::path::Path;

use common::{data, fail, program, run, succeed};
use serde_json::json;

#[test]
fn the_demo_plays_battles_of_every_kind_and_verify_notices_tampering() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    succeed(here, &["demo", "--auto", "--turns", "12", "--seed", "2", "--dir", "."]);
    let thread = std::fs::read_to_string(here.join("thread.html")).unwrap();
    assert!((1..=12).all(|turn| thread.matches(&format!("Turn {turn}: results")).count() == 1));
    for kind in ["assault", "meeting engagement", "raid", "sabotage", "interception"] {
        assert!(thread.contains(&format!("({kind}): ")), "no {kind}");
    }
    let stages = data(here, &["verify"])["stages"].as_array().unwrap().len();
    let reports = std::fs::read_dir(here.join("mail"))
        .unwrap()
        .filter(|entry| entry.as_ref().unwrap().path().to_string_lossy().ends_with("-report.eml"));
    let (sheets, reports): (Vec<String>, _) = reports
        .map(|entry| std::fs::read_to_string(entry.unwrap().path()).unwrap())
        .partition(|mail| mail.contains("you play the garrison"));
    assert_eq!((sheets.is_empty(), reports.len()), (false, 4 * stages));
    assert!(["have made a truce", "attacks Bastion", "Ash storms"].iter().all(|news| thread.contains(news)));
    assert_eq!(data(here, &["scan", "thread.html"])["engine"], "practice");

    let database = rusqlite::Connection::open(here.join("campaign.db")).unwrap();
    database.execute("UPDATE stages SET game = (SELECT game FROM stages WHERE id = 2) WHERE id = 3", []).unwrap();
    let output = run(here, &["verify"]);
    assert!(output.status.code() == Some(1) && String::from_utf8_lossy(&output.stdout).contains("altered"));
}

#[test]
fn the_gms_commands_work_on_a_stored_campaign() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    succeed(here, &["demo", "--auto", "--turns", "1", "--dir", "."]);
    std::fs::write(here.join("orders.txt"), "\u{feff}build spaceport C3\r\nhold Hamer\r\n").unwrap();
    succeed(here, &["set", "treasury", "ember guard", "+1000", "--reason", "a gift"]);
    let receipt = succeed(here, &["submit", "Ember Guard", "orders.txt"]);
    assert!(receipt.contains("Cost 800") && receipt.contains("Did you mean “Hammer”?"), "{receipt}");
    let status = data(here, &["status"]);
    assert_eq!(
        [&status["turn"], &status["running"], &status["players"][0]["refused"]],
        [&json!(2), &json!(false), &json!(1)]
    );
    for change in [
        &["set", "owner", "A1", "Rust Horde"][..],
        &["set", "building", "A1", "base"],
        &["set", "unit", "Rust Horde", "Spare", "Reserves troops 10 models 500 pts xp 4", "--new-group", "patrol"],
        &["set", "no-unit", "Rust Horde", "Lookouts"],
        &["set", "group", "Rust Horde", "Big Mob", "A1"],
        &["set", "citadel", "Rust Horde", "A1"],
        &["contact", "Rust Horde", "--email", "new@example.org"],
        &["retire", "Северный Дозор"],
        &["deadline", "+2d"],
    ] {
        succeed(here, change);
    }
    assert!(fail(here, &["set", "group", "Ember Guard", "Hammer", "A1"], 1).contains("Another player's group"));
    assert_eq!(data(here, &["contact", "Rust Horde"])["email"], "new@example.org");
    assert!(succeed(here, &["log"]).contains("(a gift)"));
    assert!(fail(here, &["submit", "Embr Guard", "orders.txt"], 1).contains("Did you mean \"Ember Guard\"?"));
    assert!(fail(here, &["approve", "AAAAAA"], 1).contains("no draft is waiting"));
}

#[test]
fn init_writes_files_that_check_accepts_and_never_overwrites() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    assert!(fail(here, &["status"], 1).contains("turnwarden init"));
    succeed(here, &["init", ".", "--language", "ru"]);
    let findings = data(here, &["check"]);
    assert_eq!(findings["facts"][0], "Спорная планета: 120 territories, 4 players");
    assert!(!findings["warnings"].to_string().contains("rules"));
    assert!(fail(here, &["init", "."], 1).contains("exists already"));
    assert!(fail(here, &["run"], 1).contains("password_file") && !here.join("campaign.db").exists());
    assert!(fail(here, &["draft"], 1).starts_with("ошибка: кампания ещё не начата"));
}

#[test]
fn schedule_and_roll_print_their_data_and_wrong_usage_exits_with_2() {
    let here = Path::new(".");
    let deadlines = data(
        here,
        &["schedule", "0 20 * * 5", "--zone", "Europe/Berlin", "--from", "2027-03-22T00:00:00Z", "--count", "2"],
    );
    assert_eq!(deadlines, json!(["2027-03-26T19:00:00Z", "2027-04-02T18:00:00Z"]));
    let key: String = (0..32).map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(succeed(here, &["roll", "--key", &key, "--label", "turn1/roll0", "--sides", "100"]), "47\n");
    fail(here, &["roll", "--key", "xyz", "--label", "a"], 2);
    fail(here, &["roll", "--key", &key, "--label", "a", "--sides", "0"], 2);
    fail(here, &["schedule", "every friday", "--zone", "UTC"], 1);
}

#[test]
fn a_generated_map_is_fair_and_can_be_drawn_before_the_start() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    succeed(here, &["init", ".", "--players", "6", "--seed", "3", "--private-orders"]);
    assert!(!data(here, &["check"])["warnings"].to_string().contains("the map"));
    assert!(std::fs::read_to_string(here.join("config.toml")).unwrap().contains("\nprivate_orders = true"));
    succeed(here, &["map", "map.PNG"]);
    assert!(std::fs::read(here.join("map.PNG")).unwrap().starts_with(b"\x89PNG"));
    assert!(fail(here, &["map", "map.gif"], 1).contains(".svg or .png"));
    assert!(
        succeed(here, &["manual"]).contains("rollback") && succeed(here, &["completions", "bash"]).contains("rollback")
    );
}

#[test]
fn help_and_mistakes_are_in_the_configs_language_or_else_the_systems() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    let on_a_russian_system = |words: &[&str]| {
        let output = program(here).args(words).env("LANGUAGE", "ru_RU").output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    assert!(on_a_russian_system(&["--help"]).contains("Вызов: turnwarden"));
    assert!(on_a_russian_system(&["status"]).starts_with("ошибка: файла config.toml нет"));
    succeed(here, &["init", "english"]);
    assert!(on_a_russian_system(&["set", "--help", "--config", "english/config.toml"]).contains("Usage:"));

    succeed(here, &["init", ".", "--language", "ru"]);
    for (words, expected) in [
        (&["aprove"][..], "Может быть, approve?"),
        (&["award", "Guard"], "не указано: <УРОВЕНЬ>"),
        (&["award", "Guard", "wood"], "нужно одно из слов bronze, silver, gold"),
        (&["award", "Guard", "бронза", "--bonus", "x"], "для --bonus"),
        (&["undo", "x"], "нужно целое число"),
        (&["map", "a.png", "--language", "xx"], "«xx»"),
    ] {
        assert!(fail(here, words, 2).contains(expected), "{words:?}");
    }
    std::fs::write(here.join("config.toml"), "language = 'ru'\n[gm\n").unwrap();
    assert!(fail(here, &["check"], 1).starts_with("ошибка: config.toml, строка 2"));
}

#[test]
fn a_third_language_needs_only_a_folder_and_check_says_what_overrides_leave_out() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    succeed(here, &["init", "."]);
    let config = std::fs::read_to_string(here.join("config.toml")).unwrap();
    let polish = "[language]\nname = 'Polski'\n[check]\nsize = \"{{ name }} {{ territories }}: {{ players|plural('gracz', 'gracze', 'graczy') }}\"";
    for (path, text) in [
        ("own/pl/words.toml", polish),
        ("own/en/results.txt", "# Turn {{ turn }}"),
        ("config.toml", &format!("templates = 'own'\n{}", config.replace("\nlanguage = \"en\"", "\nlanguage = 'pl'"))),
    ] {
        std::fs::create_dir_all(here.join(path).parent().unwrap()).unwrap();
        std::fs::write(here.join(path), text).unwrap();
    }
    let findings = succeed(here, &["check"]);
    assert!(findings.contains("120: 4 gracze"), "{findings}");
    assert!(findings.lines().any(|line| line.contains("results.txt") && line.contains("next_deadline")), "{findings}");
}

#[test]
fn a_demo_goes_on_where_it_stopped() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    for turns in ["1", "2"] {
        succeed(here, &["demo", "--auto", "--turns", turns, "--dir", "."]);
    }
    let thread = std::fs::read_to_string(here.join("thread.html")).unwrap();
    assert_eq!([1, 2].map(|turn| thread.matches(&format!("Turn {turn}: results")).count()), [1, 1]);
    assert_eq!(data(here, &["status"])["turn"], 3);
}
