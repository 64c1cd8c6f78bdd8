//! Readers of single arguments, whose complaints can be put into any language.

use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::i18n::{Phrase, phrase};

pub fn number_in(range: RangeInclusive<u32>) -> impl Fn(&str) -> Result<u32, Phrase> + Clone {
    move |typed| {
        let number = typed.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| phrase!("misuse.number_in", least = range.start(), most = range.end()))
    }
}

pub fn one_of<T: FromStr>(words: &'static [&'static str]) -> impl Fn(&str) -> Result<T, Phrase> + Clone {
    move |typed| typed.parse().map_err(|_| phrase!("misuse.one_of", words))
}
