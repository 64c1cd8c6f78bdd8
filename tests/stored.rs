//! Campaigns as the releases stored them. Each stands at a waiting draft, with mail unsent.

mod common;

use common::{Site, data, fail, stored, succeed};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

#[test]
fn format_1_opens_whole_replays_and_goes_on() {
    let folder = stored("format-1");
    let here = folder.path();
    let replayed = || data(here, &["verify"])["stages"].as_array().unwrap().len();
    let status = data(here, &["status"]);
    let stages = replayed();
    assert_eq!((&status["turn"], stages), (&json!(4), 6));
    let treasuries: Vec<_> = status["players"].as_array().unwrap().iter().map(|player| &player["treasury"]).collect();
    assert_eq!(json!(treasuries), json!([1775, 1255, 650, 1088]));
    assert!(succeed(here, &["log"]).contains("(a gift)"));
    assert_eq!(data(here, &["application", "list"])[0]["name"], "Third Company");
    assert_eq!(data(here, &["contact", "Rust Horde"])["email"], "new@example.org");
    let draft = succeed(here, &["draft"]);
    assert!(draft.contains("Ash falls on the plain.") && draft.contains("build spaceport"), "{draft}");
    succeed(here, &["resend", "Rust Horde"]);
    // An earlier build worded the stored draft, so it has been made again.
    assert!(fail(here, &["approve", status["draft"].as_str().unwrap()], 1).contains("may have changed"));
    succeed(here, &["approve", data(here, &["status"])["draft"].as_str().unwrap()]);
    assert_eq!(replayed(), stages + 1);

    let before_converting = here.join("backups/before-format-2.db");
    let format = |connection: rusqlite::Connection| {
        connection.pragma_query_value(None, "user_version", |row| row.get::<_, u8>(0))
    };
    assert_eq!(rusqlite::Connection::open(&before_converting).and_then(format), Ok(1));
    succeed(here, &["restore", before_converting.to_str().unwrap()]);
    assert_eq!(replayed(), stages);
}

/// A time's fraction of a second may be written with more or fewer of them.
fn without_trailing_zeros(data: &Value) -> String {
    regex::Regex::new(r#"(\.\d+?)0+Z""#).unwrap().replace_all(&data.to_string(), "${1}Z\"").into_owned()
}

/// A waiting draft is worded anew by a later build, with the same dice keys, and the same units in each report.
fn facts_of(draft: &Value) -> Value {
    let fact = regex::Regex::new(r"\b[0-9a-f]{64}\b|\[[a-z0-9]{4}\][^,]*").unwrap();
    let facts =
        |text: &Value| json!(fact.find_iter(text.as_str().unwrap()).map(|found| found.as_str()).collect::<Vec<_>>());
    let reports: serde_json::Map<_, _> =
        draft["reports"].as_object().unwrap().iter().map(|(player, text)| (player.clone(), facts(text))).collect();
    json!([draft["turn"], draft["phase"], facts(&draft["public"]), reports])
}

/// `recorded.json` holds what the release that stored the campaign said of it.
fn opens_as_recorded(name: &str) {
    let folder = stored(name);
    let here = folder.path();
    let recorded: Value = serde_json::from_slice(&std::fs::read(here.join("recorded.json")).unwrap()).unwrap();
    for command in ["status", "log", "verify", "console"] {
        assert_eq!(
            without_trailing_zeros(&data(here, &[command])),
            without_trailing_zeros(&recorded[command]),
            "{command}"
        );
    }
    assert_eq!(facts_of(&data(here, &["draft"])), facts_of(&recorded["draft"]));
    let mut site = Site::start(here);
    assert_eq!(json!(site.players_pages()), recorded["links"]);
    for (path, digest) in recorded["reports"].as_object().unwrap() {
        assert_eq!(hex::encode(Sha256::digest(site.get(path).1))[..16], *digest.as_str().unwrap(), "{path}");
    }
    let before = recorded["verify"]["stages"].as_array().unwrap().len();
    for more in 1..=3 {
        if data(here, &["status"])["draft"].is_null() {
            succeed(here, &["resolve", "--unread"]);
        }
        succeed(here, &["approve", data(here, &["status"])["draft"].as_str().unwrap()]);
        assert_eq!(data(here, &["verify"])["stages"].as_array().unwrap().len(), before + more);
    }
    assert_eq!(site.get(recorded["links"][0].as_str().unwrap()).0, 200);
}

#[test]
fn a_long_campaign_of_format_1_opens_as_it_was_and_goes_on() {
    opens_as_recorded("format-1-long");
}

#[test]
fn a_campaign_of_format_2_opens_as_it_was_and_goes_on() {
    opens_as_recorded("format-2");
}

/// The first release refused two lines of turn 2 and of turn 3, which is open, and took a tank for infantry.
#[test]
fn a_campaign_takes_the_new_reader_from_its_next_turn_and_its_old_refusals_stand() {
    let folder = stored("format-1-refusals");
    let here = folder.path();
    succeed(here, &["status"]);
    drop(Site::start(here));
    let refused = || data(here, &["status"])["players"][0]["refused"].clone();
    let play_a_stage = || {
        succeed(here, &["resolve", "--unread"]);
        succeed(here, &["approve", data(here, &["status"])["draft"].as_str().unwrap()]);
    };
    let submit = || succeed(here, &["submit", "Ember Guard", "orders.txt"]);
    assert_eq!((refused(), submit().to_lowercase().contains("heavy, infantry")), (json!(2), true));
    while data(here, &["status"])["turn"] == 3 {
        play_a_stage();
    }
    assert_eq!((submit().to_lowercase().contains("heavy, vehicle"), refused()), (true, json!(0)));
    play_a_stage();
    let replays = data(here, &["verify"]);
    assert!(replays["stages"].as_array().unwrap().iter().all(|stage| stage["matches"] == true));
}

#[test]
fn its_maps_and_pages_show_secrets_only_to_their_owner() {
    let folder = stored("format-1");
    let here = folder.path();
    let read = |name: &str| std::fs::read_to_string(here.join(name)).unwrap();
    succeed(here, &["map", "public.svg", "--turn", "1"]);
    succeed(here, &["map", "own.svg", "--turn", "1", "--player", "Ember Guard"]);
    succeed(here, &["export", "site"]);
    succeed(here, &["export", "private", "--secrets"]);
    assert!(read("own.svg").contains("Smoke ·") && read("private/player-1.txt").contains("Smoke"));
    assert!(read("site/index.html").contains("Ember Guard"));
    assert!(!read("public.svg").contains("Smoke ·") && !read("site/index.html").contains("Smoke "));
    assert!(fail(here, &["export", "site", "--secrets"], 1).contains("exists already"));
}

#[test]
fn a_backup_takes_it_back_and_leaves_it_paused() {
    let folder = stored("format-1");
    let here = folder.path();
    let code = data(here, &["draft"])["code"].clone();
    succeed(here, &["backup", "copy.db"]);
    assert!(fail(here, &["backup", "copy.db"], 1).contains("exists already"));
    succeed(here, &["approve", code.as_str().unwrap()]);
    assert!(fail(here, &["restore", "config.toml"], 1).contains("not a backup"));
    succeed(here, &["restore", "copy.db"]);
    let status = data(here, &["status"]);
    assert_eq!((&status["draft"], &status["state"]), (&code, &json!("paused")));
}
