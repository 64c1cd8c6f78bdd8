//! The GM's folder of templates: `layouts/` for all languages, and a folder of phrases for each.
//!
//! A layout in a language's folder is for that language alone.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::source::Source;
use super::values::offer;
use crate::i18n::catalogue::{self, LAYOUTS, Sources};
use crate::i18n::{Language, Overrides, Phrase, phrase};

pub fn load(folder: &Path) -> Result<Overrides, Phrase> {
    if !folder.is_dir() {
        return Err(phrase!("template.no_folder", path = folder));
    }
    let mut known = catalogue::layouts();
    known.extend(catalogue::phrases(Language::ENGLISH.code()));
    let shared = read_folder(&folder.join(LAYOUTS), &known)?;
    let mut overrides: Overrides =
        Language::built_in().into_iter().map(|language| (language, shared.clone())).collect();
    for path in entries(folder) {
        let Some(language) = Language::from_code(&name_of(&path)).filter(|_| path.is_dir()) else { continue };
        // A folder such as `old` has a name that could be a language's.
        if overrides.contains_key(&language) || names_its_language(&path)? {
            overrides.entry(language).or_insert_with(|| shared.clone()).extend(read_folder(&path, &known)?);
        }
    }
    overrides.retain(|_, templates| !templates.is_empty());
    Ok(overrides)
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> =
        std::fs::read_dir(folder).into_iter().flatten().flatten().map(|one| one.path()).collect();
    paths.retain(|path| !name_of(path).starts_with('.'));
    paths.sort();
    paths
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn names_its_language(folder: &Path) -> Result<bool, Phrase> {
    for path in entries(folder).iter().filter(|path| name_of(path).ends_with(".toml")) {
        if Source::read(path)?.text.contains("[language]") {
            return Ok(true);
        }
    }
    Ok(false)
}

fn read_folder(folder: &Path, known: &Sources) -> Result<BTreeMap<String, String>, Phrase> {
    let mut templates = BTreeMap::new();
    for path in entries(folder) {
        let file = name_of(&path);
        if !file.ends_with(".txt") && !file.ends_with(".toml") {
            continue;
        }
        let source = Source::read(&path)?;
        let found: BTreeMap<String, String> = match file.ends_with(".toml") {
            true => catalogue::flatten(source.parse()?).collect(),
            false => [(file, source.text.clone())].into(),
        };
        if let Some(name) = found.keys().find(|name| !known.contains_key(*name) && !name.starts_with("term.")) {
            let mut names: Vec<&str> = known.keys().map(String::as_str).collect();
            names.sort_unstable();
            let key = name.rsplit('.').next().unwrap_or_default();
            return Err(source.error_near(key, phrase!("template.no_such_text", name, offer = offer(name, &names))));
        }
        templates.extend(found);
    }
    Ok(templates)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::i18n::{Globals, Texts};

    fn texts_from(files: &[(&str, &str)]) -> Result<Texts, Phrase> {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        let texts = Texts::new(Globals { campaign: "Tarsis".into(), ..Globals::default() }, load(folder.path())?);
        texts.check_overrides().map(|()| texts)
    }

    #[test]
    fn a_gm_can_override_one_phrase_and_a_misspelt_or_broken_one_is_refused() {
        let texts =
            texts_from(&[("en/notices.toml", "[notice]\nalready_playing = '# {{ campaign }} sleeps'")]).unwrap();
        let title = |id: &str| texts.say(Language::ENGLISH, "notice", &id).unwrap().title();
        assert_eq!([title("already_playing"), title("test_mail")], ["Tarsis sleeps", "Mail works"]);

        let error = texts_from(&[("en/notices.toml", "[notice]\nalready_plaing = 'x'")]).err().unwrap().to_string();
        assert!(error.contains("line 2") && error.contains("notice.already_playing"), "{error}");
        let error = texts_from(&[("ru/report.txt", "\n{% if %}")]).err().unwrap().to_string();
        assert!(error.contains("ru template \"report.txt\"") && error.contains("line 2"), "{error}");
    }

    #[test]
    fn a_third_language_is_a_folder_of_phrases_with_its_own_plurals() {
        let polish = r#"
            [language]
            name = "Polski"
            [part]
            points = "{{ points|plural('punkt', 'punkty', 'punktów') }}"
            [term]
            outpost = "placówka"
        "#;
        let texts = texts_from(&[("pl/words.toml", polish), ("old/junk.txt", "")]).unwrap();
        let language = Language::find("PL", &texts.languages()).unwrap();
        let points = [1, 3, 21, 22].map(|points| texts.word(language, &phrase!("part.points", points)));
        assert_eq!(points, ["1 punkt", "3 punkty", "21 punktów", "22 punkty"]);
        let built = json!({ "id": "built", "building": { "en": "outpost", "ru": "аванпост" }, "place": "A1" });
        assert_eq!(texts.say(language, "public", &built).unwrap().plain(), "Finished: placówka at A1");
        assert!(texts.omissions()[0].to_string().contains("will be in English"));
    }

    #[test]
    fn what_an_override_leaves_out_is_named() {
        let texts = texts_from(&[("ru/acknowledgement.txt", "{{ turn }} {{ seen|join }}")]).unwrap();
        let omissions: Vec<String> = texts.omissions().iter().map(Phrase::to_string).collect();
        assert!(omissions.len() == 1 && omissions[0].ends_with(": unread"), "{omissions:?}");
    }

    #[test]
    fn the_releases_own_templates_leave_out_only_what_is_new() {
        let overrides = load(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/release/templates")).unwrap();
        let omissions: Vec<String> =
            Texts::new(Globals::default(), overrides).omissions().iter().map(Phrase::to_string).collect();
        let left_out: Vec<&str> = omissions.iter().filter_map(|one| one.rsplit(": ").next()).collect();
        assert_eq!(
            left_out,
            [
                "texts",
                "choices",
                "nick",
                "battles, has_orders",
                "has_account, sends_letters",
                "nick",
                "by",
                "adjustments, news, opening, relations",
                "news",
                "history, questions, units"
            ]
            .repeat(2)
        );
    }
}
