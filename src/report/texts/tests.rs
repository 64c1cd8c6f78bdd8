use std::collections::BTreeSet;

use strum::VariantNames;

use super::*;
use crate::orders::blocks::Warning;
use crate::orders::mistake::Mistake;
use crate::report::notice::{Caution, Notice, Topic};
use crate::rules::battle::report::ReportFault;
use crate::rules::decree::Objection;
use crate::rules::event::{Fate, PrivateEvent, PublicEvent, Stop};
use crate::rules::roster::Gap;
use crate::rules::verdict::{Effect, Refusal};

fn names(language: Language) -> BTreeSet<String> {
    built_in_sources(language).unwrap().into_keys().collect()
}

#[test]
fn both_languages_have_every_text_and_all_compile() {
    assert_eq!(names(Language::En), names(Language::Ru));
    let texts = Texts::load("", Zone::UTC, None).unwrap();
    for environment in texts.environments.values() {
        for name in names(Language::En) {
            environment.get_template(&name).unwrap();
        }
    }
}

#[test]
fn every_message_has_its_phrase_and_no_phrase_is_spare() {
    let all = names(Language::En);
    for (section, ids) in [
        ("effect", Effect::VARIANTS),
        ("refusal", Refusal::VARIANTS),
        ("mistake", Mistake::VARIANTS),
        ("usage", crate::orders::Verb::VARIANTS),
        ("report_fault", ReportFault::VARIANTS),
        ("gap", Gap::VARIANTS),
        ("warning", Warning::VARIANTS),
        ("objection", Objection::VARIANTS),
        ("public", PublicEvent::VARIANTS),
        ("private", PrivateEvent::VARIANTS),
        ("stop", Stop::VARIANTS),
        ("fate", Fate::VARIANTS),
        ("notice", Notice::VARIANTS),
        ("caution", Caution::VARIANTS),
        ("topic", Topic::VARIANTS),
        ("advice", Topic::VARIANTS),
    ] {
        let worded: BTreeSet<&str> =
            all.iter().filter_map(|name| name.strip_prefix(section)?.strip_prefix('.')).collect();
        assert_eq!(worded, ids.iter().copied().collect(), "[{section}]");
    }
}

#[test]
fn russian_numbers_take_the_right_form() {
    let forms = ["очко", "очка", "очков"].map(Value::from);
    let said = [1, 2, 5, 11, 21, 112, 1004].map(|count| plural(Language::Ru, count, &forms));
    assert_eq!(said, ["1 очко", "2 очка", "5 очков", "11 очков", "21 очко", "112 очков", "1004 очка"]);
}

#[test]
fn a_gm_can_override_one_phrase_and_a_misspelt_one_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("en/notices.toml");
    std::fs::create_dir(folder.path().join("en")).unwrap();
    std::fs::write(&file, "[notice]\nalready_playing = '# {{ campaign }} sleeps'").unwrap();
    let texts = Texts::load("Tarsis", Zone::UTC, Some(folder.path())).unwrap();
    assert_eq!(texts.say(Language::En, "notice", &Notice::AlreadyPlaying).unwrap().title(), "Tarsis sleeps");
    assert_eq!(texts.say(Language::En, "notice", &Notice::TestMail).unwrap().title(), "Mail works");

    std::fs::write(&file, "[notice]\nalready_plaing = 'x'").unwrap();
    let error = Texts::load("", Zone::UTC, Some(folder.path())).err().unwrap().to_string();
    assert!(error.contains("line 2") && error.contains("notice.already_playing"), "{error}");
}
