//! What the last release offered must keep working. `tests/release/` holds what was recorded from it.

mod common;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use common::{Site, configure, data, in_tests, stored, succeed};
use serde_json::Value;

/// One table of `offered.toml`.
fn offered(table: &str) -> BTreeMap<String, Vec<String>> {
    let text = std::fs::read_to_string(in_tests("release/offered.toml")).unwrap();
    toml::from_str::<BTreeMap<String, _>>(&text).unwrap().remove(table).unwrap()
}

fn words(line: &str) -> Vec<&str> {
    line.split('|').filter(|word| !word.is_empty()).collect()
}

/// Every key, with those that it lies under, as in `players.name`.
fn keys(value: &Value) -> BTreeSet<String> {
    let with_inner = |(key, inner): (&String, &Value)| {
        keys(inner).iter().map(|rest| format!("{key}.{rest}")).chain([key.clone()]).collect::<Vec<_>>()
    };
    match value {
        Value::Array(items) => items.iter().flat_map(keys).collect(),
        Value::Object(fields) => fields.iter().flat_map(with_inner).collect(),
        _ => BTreeSet::new(),
    }
}

#[track_caller]
fn assert_has_keys(value: &Value, expected: &[String], what: &str) {
    let found = keys(value);
    let missing: Vec<_> = expected.iter().filter(|key| !found.contains(*key)).collect();
    assert!(missing.is_empty() && !expected.is_empty(), "{what} lacks {missing:?}");
}

#[test]
fn every_command_keeps_its_flags() {
    for (command, flags) in offered("commands") {
        let help = succeed(Path::new("."), &[&["help"], &words(&command)[..]].concat());
        let listed: Vec<&str> = help.split(|c: char| !c.is_alphanumeric() && c != '-').collect();
        for flag in flags.iter().map(String::as_str).chain(["--config", "--json", "--reason"]) {
            assert!(listed.contains(&flag), "{command} {flag}");
        }
    }
}

#[test]
fn every_config_key_is_taken() {
    let folder = stored("format-1");
    let here = folder.path();
    std::fs::create_dir(here.join("templates")).unwrap();
    for config in ["every-key.toml", "other-keys.toml"] {
        std::fs::copy(in_tests("release").join(config), here.join("config.toml")).unwrap();
        assert!(data(here, &["check"])["facts"][0].as_str().unwrap().contains("120 territories"), "{config}");
    }
}

#[test]
fn json_keeps_its_keys() {
    for campaign in ["format-1", "format-1-long"] {
        let folder = stored(campaign);
        std::fs::copy(in_tests("scenarios/battle-draw.toml"), folder.path().join("scenario.toml")).unwrap();
        std::fs::copy(in_tests("release/page.html"), folder.path().join("page.html")).unwrap();
        for (command, expected) in offered(campaign) {
            assert_has_keys(&data(folder.path(), &words(&command)), &expected, &command);
        }
    }
}

#[test]
fn every_route_answers_and_reports_keep_their_variables() {
    let folder = stored("format-1");
    let here = folder.path();
    // The draft is made again, so that its reports are this program's.
    succeed(here, &["set", "treasury", "Rust Horde", "+1"]);
    let mut site = Site::start(here);
    let own = site.players_pages().remove(0);
    for (status, routes) in offered("routes") {
        for route in routes {
            let route = route.replace("p/PASS/", &own).replace("p/PASS", own.trim_end_matches('/'));
            let answer = match route.strip_prefix("POST ") {
                Some(path) => site.post(path, "text=ORDERS+5%0Ahold"),
                None => site.get(&route),
            };
            assert_eq!(answer.0.to_string(), status, "{route}");
        }
    }
    let form = site.form_start();
    let code = data(here, &["status"])["draft"].as_str().unwrap().to_owned();
    assert_eq!(site.post("gm/do", &format!("{form}&words=approve+{code}")).0, 303);
    for (route, expected) in offered("pages") {
        assert_has_keys(
            &serde_json::from_str(&site.get(&route.replace("p/PASS/", &own)).1).unwrap(),
            &expected,
            &route,
        );
    }
    assert_eq!(site.post("logout", "").0, 303);
}

/// A template fails on a variable that is not there, and an override under a name that is not known is refused.
#[test]
fn the_releases_templates_load_as_overrides_and_are_filled_in() {
    for campaign in ["format-1", "format-1-long"] {
        for language in ["en", "ru"] {
            let folder = stored(campaign);
            let here = folder.path();
            let config = std::fs::read_to_string(here.join("config.toml")).unwrap();
            std::fs::write(here.join("config.toml"), config.replace("\"en\"", &format!("\"{language}\""))).unwrap();
            configure(here, &format!("templates = '{}'", in_tests("release/templates").display()));
            succeed(here, &["set", "treasury", "Rust Horde", "+1"]);
            assert_eq!(succeed(here, &["draft"]).contains("ждёт утверждения"), language == "ru");
            let number = data(here, &["application", "list"])[0]["number"].to_string();
            assert!(succeed(here, &["application", "show", &number]).contains("Third Company"));
            let mut site = Site::start(here);
            let own = site.players_pages();
            for path in ["", "gm/", "gm/draft", "gm/powers", "gm/map-1.svg", &own[0], &own[2]] {
                assert_eq!(site.get(path).0, 200, "{path}");
            }
            drop(site);
            succeed(here, &["approve", data(here, &["status"])["draft"].as_str().unwrap()]);
            succeed(here, &["export", "everything", "--secrets"]);
        }
    }
}
