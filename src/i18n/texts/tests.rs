use std::collections::BTreeSet;

use proc_macro2::{TokenStream, TokenTree};
use strum::VariantNames;

use super::*;
use crate::campaign::gm::{self, Answer};
use crate::orders::blocks::Warning;
use crate::orders::mistake::Mistake;
use crate::report::draft::Caution;
use crate::report::notice::Notice;
use crate::report::trouble::Topic;
use crate::rules::battle::report::ReportFault;
use crate::rules::decree::Objection;
use crate::rules::event::{Fate, PrivateEvent, PublicEvent, Stop};
use crate::rules::roster::Gap;
use crate::rules::verdict::{Effect, Refusal};
use crate::store::records::{Entry, Reason};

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

/// The others are worded by a layout, or by the phrase that they hold.
fn worded_but(variants: &[&'static str], others: &[&str]) -> Vec<&'static str> {
    variants.iter().copied().filter(|variant| !others.contains(variant)).collect()
}

/// The name and the facts of each `phrase!` in the source.
fn uses_in(tokens: TokenStream, found: &mut Vec<(String, BTreeSet<String>)>) {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    for (at, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else { continue };
        uses_in(group.stream(), found);
        let inner: Vec<String> = group.stream().into_iter().map(|one| one.to_string()).collect();
        if at >= 2
            && tokens[at - 2].to_string() == "phrase"
            && tokens[at - 1].to_string() == "!"
            && inner[0].starts_with('"')
        {
            let facts = inner.windows(2).filter(|pair| pair[0] == ",").map(|pair| pair[1].clone());
            found.push((inner[0].trim_matches('"').to_owned(), facts.collect()));
        }
    }
}

#[test]
fn every_phrase_that_the_code_names_exists_and_is_given_its_facts() {
    let mut found = Vec::new();
    let mut paths = vec![std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src")];
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(std::fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            uses_in(std::fs::read_to_string(path).unwrap().parse().unwrap(), &mut found);
        }
    }
    assert!(found.len() > 200);
    for language in Language::built_in() {
        let known = names(language);
        for (name, facts) in &found {
            assert!(known.contains(name), "{name}");
            let shown = Texts::built_in().shown_by(language, name);
            assert_eq!(shown.difference(facts).collect::<Vec<_>>(), [""; 0], "{name} in {language}");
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
        ("brief_fate", Fate::VARIANTS),
        ("question", crate::orders::lists::mustering::Question::VARIANTS),
        ("file_fault", crate::orders::lists::file::FileFault::VARIANTS),
        ("notice", Notice::VARIANTS),
        ("caution", Caution::VARIANTS),
        ("time_mistake", crate::time::TimeMistake::VARIANTS),
        ("log", Entry::VARIANTS),
        ("reason", Reason::VARIANTS),
        ("answer", &worded_but(Answer::VARIANTS, &["receipt", "application"])),
        ("refused", &worded_but(gm::Refusal::VARIANTS, &["mistyped"])),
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

#[test]
fn a_letter_names_a_command_only_to_a_gm_who_uses_them() {
    let letters = ["notice.", "caution.", "advice.", "draft.", "roster.", "battle_receipt.", "footer.", "flaw."];
    for language in Language::built_in() {
        for (name, text) in catalogue::phrases(language.code()) {
            let is_in_a_letter = letters.iter().any(|section| name.starts_with(section));
            assert!(!is_in_a_letter || !text.contains("`turnwarden ") || text.contains("commands"), "{name}");
        }
    }
}

#[test]
fn a_russian_deadline_names_its_zone_in_russian_where_there_is_a_name() {
    let said = ["Europe/Moscow", "Asia/Yekaterinburg", "America/Lima"].map(|name| {
        let globals = Globals { zone: crate::time::Zone::parse(name).unwrap(), ..Globals::default() };
        Texts::built_in().with_globals(globals).when(Language::RUSSIAN, Some(Time::UNIX_EPOCH))
    });
    assert_eq!(
        said.map(|when| when.split_once(":00 ").unwrap().1.to_owned()),
        ["МСК", "по Екатеринбургу", "America/Lima"]
    );
}
