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
    catalogue::phrases(language.code()).into_keys().collect()
}

#[test]
fn every_language_has_every_phrase_and_all_compile() {
    for language in Language::built_in() {
        let own: BTreeSet<String> = names(language).into_iter().filter(|name| !name.starts_with("term.")).collect();
        assert_eq!(own.symmetric_difference(&names(Language::ENGLISH)).collect::<Vec<_>>(), [""; 0], "{language}");
        for name in own.iter().chain(catalogue::layouts().keys()) {
            Texts::built_in().environment(language).get_template(name).unwrap();
        }
    }
}

#[test]
fn every_message_has_its_phrase_and_no_phrase_is_spare() {
    let all = names(Language::ENGLISH);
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
        ("time_mistake", crate::time::TimeMistake::VARIANTS),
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
    let said = [1, 2, 5, 11, 21, 112, 1004]
        .map(|points| Texts::built_in().word(Language::RUSSIAN, &phrase!("part.points", points)));
    assert_eq!(said, ["1 очко", "2 очка", "5 очков", "11 очков", "21 очко", "112 очков", "1004 очка"]);
}
