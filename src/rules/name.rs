//! Names as people type them: shown as written, compared loosely.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rust_stemmers::{Algorithm, Stemmer};
use serde::{Deserialize, Serialize};
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

#[derive(Clone, Deserialize)]
#[serde(from = "String")]
pub struct Name {
    text: Arc<str>,
    key: Arc<str>,
}

impl Name {
    pub fn new(text: &str) -> Self {
        if text.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return Self { key: fold(text).into(), text: text.into() };
        }
        let words: Vec<&str> = text.split_whitespace().collect();
        let shown: String = words.join(" ").chars().filter(|&c| !is_invisible(c)).nfc().collect();
        Self { key: fold(&shown).into(), text: shown.into() }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn key(&self) -> &str {
        &self.key
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

impl Serialize for Name {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for Name {}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

/// So that a set of names can be searched by folded text.
impl Borrow<str> for Name {
    fn borrow(&self) -> &str {
        &self.key
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key.cmp(&other.key)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(f)
    }
}

/// Zero-width characters, direction marks, and controls other than white space.
pub fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
        || (c.is_control() && !c.is_whitespace())
}

pub fn is_dash(c: char) -> bool {
    matches!(c, '-' | '\u{2010}'..='\u{2015}' | '\u{2212}')
}

pub fn is_apostrophe(c: char) -> bool {
    matches!(c, '\'' | '‘' | '’' | '‚' | '‛' | 'ʼ' | '`' | '´' | '′')
}

pub fn is_quote_mark(c: char) -> bool {
    matches!(c, '"' | '“' | '”' | '„' | '‟' | '«' | '»' | '‹' | '›' | '″' | '＂')
}

/// The form in which words are compared. `*` and `_` go too, since Markdown forums eat them.
pub fn fold(text: &str) -> String {
    if text.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return text.to_ascii_lowercase();
    }
    let composed: String;
    let text = if is_nfc_quick(text.chars()) == IsNormalized::Yes {
        text
    } else {
        composed = text.nfc().collect();
        &composed
    };
    let mut folded = String::with_capacity(text.len());
    let mut gap = false;
    for c in text.chars() {
        if c.is_whitespace() || is_dash(c) || matches!(c, ',' | '.' | ';') {
            gap = true;
        } else if !(is_invisible(c) || is_apostrophe(c) || is_quote_mark(c) || matches!(c, '*' | '_' | '\u{fe0f}')) {
            if std::mem::take(&mut gap) && !folded.is_empty() {
                folded.push(' ');
            }
            match c {
                'ё' | 'Ё' => folded.push('е'),
                _ if c.is_ascii() => folded.push(c.to_ascii_lowercase()),
                _ => folded.extend(c.to_lowercase()),
            }
        }
    }
    folded
}

/// As [`fold`], with Cyrillic letters read as the Latin ones that they look like.
pub fn fold_lookalikes(text: &str) -> String {
    let latin = |c| match c {
        'а' => 'a',
        'в' => 'b',
        'с' => 'c',
        'е' => 'e',
        'н' => 'h',
        'і' => 'i',
        'к' => 'k',
        'м' => 'm',
        'о' => 'o',
        'р' => 'p',
        'т' => 't',
        'х' => 'x',
        'у' => 'y',
        other => other,
    };
    let folded = fold(text);
    if folded.is_ascii() { folded } else { folded.chars().map(latin).collect() }
}

/// A folded word without its Russian or English ending.
pub fn stem(word: &str) -> String {
    if word.chars().count() <= 2 {
        return word.to_owned();
    }
    if word.is_ascii() {
        return Stemmer::create(Algorithm::English).stem(word).into_owned();
    }
    // It takes the end of «тиран» for an ending, but not that of «тирану»; passing again makes them the same.
    let stemmer = Stemmer::create(Algorithm::Russian);
    let mut stem = word.to_owned();
    for _ in 0..3 {
        let shorter = stemmer.stem(&stem).into_owned();
        if shorter == stem || shorter.chars().count() < if word.chars().count() > 4 { 3 } else { 2 } {
            break;
        }
        stem = shorter;
    }
    // The vowel that «ветер» has and «ветра» has not.
    let mut letters: Vec<char> = stem.chars().collect();
    if let [_, _, _, .., 'е' | 'о', 'к' | 'л' | 'р' | 'ц'] = letters[..] {
        letters.remove(letters.len() - 2);
    }
    letters.into_iter().collect()
}

pub fn stems(text: &str) -> Vec<String> {
    fold(text).split(' ').map(stem).collect()
}

/// The candidate that `typed` most likely meant. It is only ever suggested, never obeyed.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let typed = fold(typed);
    let length = typed.chars().count();
    let allowed = length.div_ceil(3).min(4);
    let distance = |candidate: &str| {
        let candidate = fold(candidate);
        if length >= 3 && candidate.starts_with(&typed) {
            1
        } else if candidate.chars().count().abs_diff(length) > allowed {
            usize::MAX
        } else {
            strsim::osa_distance(&typed, &candidate)
        }
    };
    candidates
        .into_iter()
        .filter(|candidate| candidate.len() + allowed >= length)
        .map(|candidate| (distance(candidate), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_match_however_they_are_typed() {
        for (one, other) in [
            ("Чёрные гусары", "ЧЕРНЫЕ\u{a0} гу\u{200b}сары"),
            ("T'au", "t’au"),
            ("Counter-attack", "counter — attack"),
            ("Мой", "Мои\u{306}"),
            ("a_b_c", "abc"),
        ] {
            assert_eq!(Name::new(one), Name::new(other));
        }
        assert_eq!(Name::new(" Мои\u{306}\u{a0}полк").as_str(), "Мой полк");
        assert_ne!(Name::new("Squad"), Name::new("Squad 2"));
    }

    #[test]
    fn only_near_words_are_suggested() {
        assert_eq!(closest("Hamer", ["Anvil", "Hammer"]).as_deref(), Some("Hammer"));
        assert_eq!(closest("Tact", ["Tactical Squad"]).as_deref(), Some("Tactical Squad"));
        assert_eq!(closest("Wolves", ["Anvil", "Hammer"]), None);
    }
}
