//! Campaigns as earlier releases stored them. Each stands at a waiting draft, with mail unsent.

mod common;

use std::path::Path;

use common::{data, fail, succeed};
use serde_json::json;

fn copy_of(format: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for file in std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(format)).unwrap() {
        let file = file.unwrap();
        std::fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    folder
}

#[test]
fn format_1_opens_whole_replays_and_goes_on() {
    let folder = copy_of("format-1");
    let here = folder.path();
    let replayed = || data(here, &["verify"])["stages"].as_array().unwrap().len();
    let (status, stages) = (data(here, &["status"]), replayed());
    assert_eq!((&status["turn"], stages), (&json!(4), 6));
    let treasuries: Vec<_> = status["players"].as_array().unwrap().iter().map(|player| &player["treasury"]).collect();
    assert_eq!(json!(treasuries), json!([1775, 1255, 650, 1088]));
    assert!(succeed(here, &["log"]).contains("(a gift)"));
    assert_eq!(data(here, &["application", "list"])[0]["name"], "Third Company");
    assert_eq!(data(here, &["contact", "Rust Horde"])["email"], "new@example.org");
    let draft = succeed(here, &["draft"]);
    assert!(draft.contains("Ash falls on the plain.") && draft.contains("build spaceport"), "{draft}");
    succeed(here, &["resend", "Rust Horde"]);
    succeed(here, &["approve", status["draft"].as_str().unwrap()]);
    assert_eq!(replayed(), stages + 1);
}

#[test]
fn its_maps_and_pages_show_secrets_only_to_their_owner() {
    let folder = copy_of("format-1");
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
    let folder = copy_of("format-1");
    let here = folder.path();
    let code = data(here, &["status"])["draft"].clone();
    succeed(here, &["backup", "copy.db"]);
    assert!(fail(here, &["backup", "copy.db"], 1).contains("exists already"));
    succeed(here, &["approve", code.as_str().unwrap()]);
    assert!(fail(here, &["restore", "config.toml"], 1).contains("not a backup"));
    succeed(here, &["restore", "copy.db"]);
    let status = data(here, &["status"]);
    assert_eq!((&status["draft"], &status["state"]), (&code, &json!("paused")));
}
