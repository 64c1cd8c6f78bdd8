use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use quote::ToTokens;
use syn::visit::Visit;
use syn::{Attribute, Item};

use super::NEWEST;

/// Where the stored types are declared. Every other type that is stored is reached from these.
const ROOTS: &str = "src/store/records";
/// Stored in columns of their own.
const OTHER_ROOTS: [&str; 7] = ["Game", "Map", "Ruleset", "Contact", "Chart", "Secrets", "Reading"];

fn source_files(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = entries.flat_map(|path| if path.is_dir() { source_files(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|ending| ending == "rs")).collect()
}

fn has(attributes: &[Attribute], word: &str) -> bool {
    attributes.iter().any(|one| !one.path().is_ident("doc") && one.to_token_stream().to_string().contains(word))
}

/// A type's name, and its declaration with only what decides how it is written. None if serde does not read it.
fn shape(item: &Item) -> Option<(String, String)> {
    let serde = |attributes: &[Attribute]| -> String {
        let own = attributes.iter().filter(|one| one.path().is_ident("serde"));
        own.map(|one| format!("{} ", one.meta.to_token_stream().to_string().replace(' ', ""))).collect()
    };
    let fields = |fields: &syn::Fields| -> String {
        let field = |one: &syn::Field| {
            let kind = one.ty.to_token_stream().to_string().replace(' ', "");
            format!("{}{}: {kind}", serde(&one.attrs), one.ident.as_ref().map_or("_".into(), ToString::to_string))
        };
        fields.iter().map(field).collect::<Vec<_>>().join(", ")
    };
    let (name, attributes, body) = match item {
        Item::Struct(one) => (&one.ident, &one.attrs, fields(&one.fields)),
        Item::Enum(one) => {
            let variant =
                |one: &syn::Variant| format!("\n    {}{}({})", serde(&one.attrs), one.ident, fields(&one.fields));
            (&one.ident, &one.attrs, one.variants.iter().map(variant).collect())
        }
        Item::Type(one) => return Some((one.ident.to_string(), format!("= {}", one.ty.to_token_stream()))),
        _ => return None,
    };
    has(attributes, "Deserialize").then(|| (name.to_string(), format!("{}{{ {body} }}", serde(attributes))))
}

#[derive(Default)]
struct Mentioned(Vec<String>);

impl Visit<'_> for Mentioned {
    fn visit_path_segment(&mut self, segment: &syn::PathSegment) {
        self.0.push(segment.ident.to_string());
        syn::visit::visit_path_segment(self, segment);
    }
}

/// Every stored type's shape, in the order of their names.
fn stored_shapes() -> String {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut declared: BTreeMap<String, Vec<(String, Mentioned)>> = BTreeMap::new();
    let mut wanted: Vec<String> = OTHER_ROOTS.map(String::from).into();
    // The types of the files that people type, and of venues, are not stored, and some share a name with one that is.
    let layers = ["text", "rules", "orders", "stage", "i18n", "report", "store/records"];
    let files = layers.iter().flat_map(|layer| source_files(&root.join("src").join(layer)));
    for file in files.chain([root.join("src/files/campaign.rs")]) {
        for item in syn::parse_file(&std::fs::read_to_string(&file).unwrap()).unwrap().items {
            let mut mentioned = Mentioned::default();
            mentioned.visit_item(&item);
            if file.starts_with(root.join(ROOTS)) {
                wanted.extend(mentioned.0.clone());
            }
            let Some((name, shape)) = shape(&item) else { continue };
            wanted.extend(file.starts_with(root.join(ROOTS)).then(|| name.clone()));
            declared.entry(name).or_default().push((shape, mentioned));
        }
    }
    let mut shapes = BTreeSet::new();
    while let Some(name) = wanted.pop() {
        for (shape, mentioned) in declared.remove(&name).unwrap_or_default() {
            shapes.insert(format!("{name} {shape}\n"));
            wanted.extend(mentioned.0);
        }
    }
    shapes.into_iter().collect()
}

#[test]
fn no_stored_type_changes_without_a_new_format() {
    let list = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("src/store/format/{NEWEST}.shapes"));
    let shapes = stored_shapes();
    let Ok(released) = std::fs::read_to_string(&list) else {
        std::fs::write(&list, shapes).unwrap();
        panic!("the shapes of a new format have been written to {}: commit them", list.display());
    };
    let difference = similar::TextDiff::from_lines(&released, &shapes).unified_diff().context_radius(1).to_string();
    assert!(
        difference.is_empty(),
        "what is stored has changed, so it needs a new format and a migration:\n{difference}"
    );
}

#[test]
fn a_new_database_has_the_newest_schema_and_no_other_tables() {
    let tables = |database: &rusqlite::Connection| -> Vec<String> {
        let mut query = database.prepare("SELECT sql FROM sqlite_schema WHERE sql NOT NULL ORDER BY name").unwrap();
        query.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
    };
    let mut migrated = rusqlite::Connection::open_in_memory().unwrap();
    super::migrate(&mut migrated).unwrap();
    let declared = rusqlite::Connection::open_in_memory().unwrap();
    declared.execute_batch(include_str!("2.sql")).unwrap();
    assert_eq!(tables(&migrated), tables(&declared));
}
