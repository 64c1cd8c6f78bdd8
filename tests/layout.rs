//! The code keeps the shape that `docs/architecture.md` gives it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use regex::Regex;
use syn::{Item, UseTree};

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
        inner.contains("tests") || inner.contains("properties")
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
fn imports_between_layers_run_one_way() {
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

type Module = Vec<String>;

/// The whole path of each thing that a `use` names. `path` begins as that of the module that it stands in.
fn imported(tree: &UseTree, mut path: Module) -> Vec<Module> {
    match tree {
        UseTree::Path(step) => {
            match step.ident.to_string().as_str() {
                "crate" => path.clear(),
                "super" => path.truncate(path.len() - 1),
                "self" => {}
                name => path.push(name.into()),
            }
            imported(&step.tree, path)
        }
        UseTree::Group(group) => group.items.iter().flat_map(|tree| imported(tree, path.clone())).collect(),
        UseTree::Name(last) => vec![[path, vec![last.ident.to_string()]].concat()],
        UseTree::Rename(_) | UseTree::Glob(_) => vec![path],
    }
}

#[test]
fn no_files_outside_the_core_import_each_other_in_a_circle() {
    let mut imports: BTreeMap<Module, Vec<Module>> = BTreeMap::new();
    // The types of the rules and of the order grammar refer to each other, as the game's notions do.
    for (path, code) in LAYERS.into_iter().filter(|layer| !["rules", "orders"].contains(layer)).flat_map(code_of) {
        let inner = path.strip_prefix(source()).unwrap().with_extension("");
        let module: Module =
            inner.iter().map(|name| name.to_string_lossy().into()).filter(|name| name != "mod").collect();
        let items = syn::parse_file(&code).unwrap().items;
        let uses = items.iter().filter_map(|item| if let Item::Use(one) = item { Some(&one.tree) } else { None });
        imports.insert(module.clone(), uses.flat_map(|tree| imported(tree, module.clone())).collect());
    }
    let file_of = |path: &Module| imports.keys().filter(|module| path.starts_with(module)).max();
    let mut left: BTreeSet<&Module> = imports.keys().collect();
    // Whatever imports nothing that is left is in no circle.
    while let Some(&free) = left.iter().find(|&&module| {
        imports[module].iter().filter_map(file_of).all(|other| other == module || !left.contains(other))
    }) {
        left.remove(free);
    }
    assert_eq!(left, BTreeSet::new(), "these are in a circle, or import one");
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
