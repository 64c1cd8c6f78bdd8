//! The code keeps the shape that `docs/architecture.md` gives it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use regex::Regex;

/// Each may use only those before it.
const LAYERS: [&str; 17] = [
    "text", "rules", "orders", "stage", "time", "i18n", "files", "report", "scenario", "store", "campaign", "venues",
    "config", "daemon", "web", "demo", "cli",
];

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

fn source() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

/// Each file of a layer, without its tests, which may use any layer.
fn code_of(layer: &str) -> Vec<(PathBuf, String)> {
    let is_test = |path: &Path| {
        let inner = path.strip_prefix(source()).unwrap().to_string_lossy();
        inner.contains("tests") || inner.ends_with("properties.rs")
    };
    let files = files_in(&source().join(layer)).into_iter();
    let code = files.filter(|path| path.extension().is_some_and(|ending| ending == "rs") && !is_test(path));
    let read = |path: PathBuf| {
        let text = std::fs::read_to_string(&path).unwrap();
        (path, text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned())
    };
    code.map(read).collect()
}

#[test]
fn every_folder_is_a_layer() {
    let entries = std::fs::read_dir(source()).unwrap().map(|entry| entry.unwrap());
    let found: BTreeSet<String> = entries.map(|entry| entry.file_name().into_string().unwrap()).collect();
    assert_eq!(found, LAYERS.into_iter().chain(["main.rs"]).map(String::from).collect());
}

#[test]
fn imports_run_one_way_so_there_are_no_cycles() {
    let import = Regex::new(r"crate::(\w+|\{)").unwrap();
    let mut upward = Vec::new();
    for (level, layer) in LAYERS.iter().enumerate() {
        for (path, code) in code_of(layer) {
            let used = import.captures_iter(&code).map(|found| found[1].to_owned());
            let above = used.filter(|used| !LAYERS[..=level].contains(&used.as_str()));
            upward.extend(above.map(|used| format!("{} uses {used}", path.display())));
            let depth = path.strip_prefix(source()).unwrap().iter().count() - usize::from(path.ends_with("mod.rs"));
            assert!(!code.contains(&"super::".repeat(depth)), "{} leaves its layer by `super`", path.display());
        }
    }
    assert_eq!(upward, [""; 0]);
}

#[test]
fn the_rules_touch_no_clock_file_or_network() {
    let outside = Regex::new(r"std::(fs|io|net|time|env)|tokio|jiff|rusqlite|reqwest").unwrap();
    for (path, code) in ["rules", "orders", "stage"].into_iter().flat_map(code_of) {
        assert_eq!(outside.find(&code).map(|found| found.as_str()), None, "{}", path.display());
    }
}

#[test]
fn the_campaign_names_no_venue() {
    let literal = Regex::new(r#""[^"\n]*""#).unwrap();
    let venue = Regex::new(r"(?i)forum|(\b|_)mail|smtp|imap|reqwest|lettre").unwrap();
    for (path, code) in code_of("campaign") {
        let names = literal.replace_all(&code, "");
        assert_eq!(names.lines().find(|line| venue.is_match(line)), None, "{}", path.display());
    }
}
