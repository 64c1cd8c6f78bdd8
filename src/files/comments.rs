//! Puts the comments of a file that the program writes into the GM's language.

use std::collections::HashMap;

use crate::i18n::Language;

const RUSSIAN: &str = include_str!("../../data/comments.ru.toml");

pub fn translated(text: &str, language: Language) -> String {
    if language != Language::RUSSIAN {
        return text.to_owned();
    }
    let known: HashMap<String, String> = toml::from_str(RUSSIAN).expect("a test parses it");
    let translate = |line: &str| {
        let (code, comment) = line.split_once("# ")?;
        let (_, russian) = known.iter().find(|(beginning, _)| comment.trim_start().starts_with(*beginning))?;
        Some(format!("{code}# {russian}"))
    };
    text.lines().map(|line| translate(line).unwrap_or_else(|| line.to_owned()) + "\n").collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::{campaign, ruleset};

    #[test]
    fn no_comment_is_left_in_english_and_no_value_is_changed() {
        let example = include_str!("../../config.toml.example");
        for english in [example, ruleset::BUILT_IN, &campaign::starter(Language::ENGLISH)] {
            let russian = translated(english, Language::RUSSIAN);
            assert_eq!(russian.parse::<toml::Table>(), english.parse());
            let is_a_key = |comment: &str| comment.split(' ').nth(1) == Some("=");
            let mut comments = russian.lines().filter_map(|line| Some(line.split_once("# ")?.1));
            assert_eq!(comments.find(|comment| comment.is_ascii() && !is_a_key(comment)), None);
        }
    }
}
