//! The built-in templates: `layouts/`, `web/`, and one folder of phrases for each language.

use std::collections::HashMap;

use include_dir::{Dir, include_dir};

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");

pub const LAYOUTS: &str = "layouts";
const PAGES: &str = "web";

/// Each template's text: a layout's under its file's name, and a phrase's under `section.key`.
pub type Sources = HashMap<String, String>;

/// A file of phrases, by section and key.
pub type Sections = HashMap<String, HashMap<String, String>>;

pub fn language_codes() -> impl Iterator<Item = &'static str> {
    TEMPLATES.dirs().filter_map(|folder| folder.path().to_str()).filter(|name| ![LAYOUTS, PAGES].contains(name))
}

/// The name and the text of each file in a folder.
pub fn files(folder: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let files = TEMPLATES.get_dir(folder).into_iter().flat_map(Dir::files);
    files.filter_map(|file| Some((file.path().file_name()?.to_str()?, file.contents_utf8()?)))
}

/// A web page's template, or a file that the pages load.
pub fn web_file(name: &str) -> Option<&'static str> {
    TEMPLATES.get_file(format!("{PAGES}/{name}"))?.contents_utf8()
}

pub fn flatten(sections: Sections) -> impl Iterator<Item = (String, String)> {
    sections
        .into_iter()
        .flat_map(|(section, phrases)| phrases.into_iter().map(move |(key, text)| (format!("{section}.{key}"), text)))
}

/// Empty for a language that is not built in.
pub fn phrases(code: &str) -> Sources {
    files(code).flat_map(|(_, text)| flatten(toml::from_str(text).expect("a test parses each built-in file"))).collect()
}

pub fn layouts() -> Sources {
    files(LAYOUTS).map(|(name, text)| (name.to_owned(), text.to_owned())).collect()
}
