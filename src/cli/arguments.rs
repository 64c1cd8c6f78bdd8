//! Readers of single arguments, whose complaints can be put into any language.

use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::i18n::{Language, Phrase, Texts, phrase};

pub fn number_in(range: RangeInclusive<u32>) -> impl Fn(&str) -> Result<u32, Phrase> + Clone {
    move |typed| {
        let number = typed.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| phrase!("misuse.number_in", least = range.start(), most = range.end()))
    }
}

/// One of `words`, or what a built-in language calls it under `section` of its phrases.
pub fn one_of<T: FromStr>(
    section: &'static str,
    words: &'static [&'static str],
) -> impl Fn(&str) -> Result<T, Phrase> + Clone {
    move |typed| {
        let is_meant = |word: &&&str| {
            let name = |language| Texts::built_in().word(language, &Phrase::of(section, word));
            Language::built_in().into_iter().any(|language| name(language).to_lowercase() == typed.to_lowercase())
        };
        let translated = || words.iter().find(is_meant)?.parse().ok();
        typed.parse().ok().or_else(translated).ok_or_else(|| phrase!("misuse.one_of", words))
    }
}
