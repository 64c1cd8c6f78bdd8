//! Looks up words and phrases in whatever form they are typed.

use std::collections::HashMap;

use super::likeness::respellings;
use super::scan::{Text, Word};

/// How one word of a spelling is matched.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Pattern {
    Exact(String),
    Beginning(String),
    Stem(String),
}

impl Pattern {
    fn matches(&self, word: &Word) -> bool {
        match self {
            Self::Exact(key) => word.key == *key,
            Self::Beginning(key) => word.key.starts_with(key),
            Self::Stem(stem) => word.stem == *stem,
        }
    }

    /// Of two spellings that match, the one that says more about the word wins.
    fn precision(&self) -> usize {
        match self {
            Self::Exact(_) => usize::MAX,
            Self::Beginning(key) => 2 * key.chars().count(),
            Self::Stem(stem) => 2 * stem.chars().count() + 1,
        }
    }
}

/// Longer beginnings are not looked for, which keeps the work on a word small.
const LONGEST_BEGINNING: usize = 14;

pub struct Glossary<T>(HashMap<Pattern, Vec<(Vec<Pattern>, T)>>);

impl<T: Clone> Glossary<T> {
    pub fn new<'a>(rows: impl IntoIterator<Item = (T, &'a str)>) -> Self {
        let mut index: HashMap<Pattern, Vec<_>> = HashMap::new();
        for (meaning, spelling) in rows {
            for patterns in variants(spelling).iter().map(|variant| patterns(variant)) {
                if let Some(first) = patterns.first() {
                    index.entry(first.clone()).or_default().push((patterns, meaning.clone()));
                }
            }
        }
        Self(index)
    }

    /// The longest spelling that the words begin with, and how many of them it takes.
    pub fn find(&self, words: &[Word]) -> Option<(T, usize)> {
        let (meaning, length, _) = self.matches(words).max_by_key(|&(_, length, precision)| (length, precision))?;
        Some((meaning.clone(), length))
    }

    /// Every meaning that the words begin with.
    pub fn find_each<'a>(&'a self, words: &'a [Word]) -> impl Iterator<Item = (&'a T, usize)> {
        self.matches(words).map(|(meaning, length, _)| (meaning, length))
    }

    /// Each with its length and its precision.
    fn matches<'a>(&'a self, words: &'a [Word]) -> impl Iterator<Item = (&'a T, usize, usize)> {
        let keys = words.first().filter(|word| !word.is_mark()).into_iter().flat_map(|first| {
            let ends = first.key.char_indices().map(|(at, c)| at + c.len_utf8()).take(LONGEST_BEGINNING);
            let beginnings = ends.skip(1).map(|end| Pattern::Beginning(first.key[..end].to_owned()));
            [Pattern::Exact(first.key.clone()), Pattern::Stem(first.stem.clone())].into_iter().chain(beginnings)
        });
        keys.filter_map(|key| self.0.get(&key)).flatten().filter_map(|(patterns, meaning)| {
            Some((meaning, length_of_match(patterns, words)?, patterns[0].precision()))
        })
    }

    /// For a word that is spelt as it sounds, as orks spell «пабеда».
    pub fn find_by_ear(&self, word: &Word) -> Option<T> {
        respellings(word).find_map(|word| Some(self.find(&[word])?.0))
    }

    /// Whether the word is known only by how it begins, which a name such as «Грызло» may share with a verb.
    pub fn only_begins(&self, word: &Word) -> bool {
        [Pattern::Exact(word.key.clone()), Pattern::Stem(word.stem.clone())].iter().all(|key| !self.0.contains_key(key))
    }

    /// Each meaning that is found in the words, with where it begins.
    pub fn all_in<'a>(&'a self, words: &'a [Word]) -> impl Iterator<Item = (usize, T)> + 'a {
        let mut next = 0;
        (0..words.len()).filter_map(move |at| {
            let (meaning, length) = self.find(&words[at..]).filter(|_| at >= next)?;
            next = at + length;
            Some((at, meaning))
        })
    }
}

/// A dash may stand between two words of a spelling.
fn length_of_match(patterns: &[Pattern], words: &[Word]) -> Option<usize> {
    let mut spelt = words.iter().enumerate().filter(|(_, word)| !word.is(super::scan::Mark::Dash));
    let mut length = 0;
    for pattern in patterns {
        length = spelt.next().filter(|(_, word)| pattern.matches(word))?.0 + 1;
    }
    Some(length)
}

/// A root with each prefix, or a hyphenated word with and without its hyphen.
fn variants(spelling: &str) -> Vec<String> {
    const PREFIXES: &str = " в во вы до за из ис на об от ото пере по под подо при про раз разо рас с со у";
    match spelling.strip_prefix('+') {
        Some(root) => PREFIXES.split(' ').map(|prefix| format!("={prefix}{root}")).collect(),
        None if spelling.contains('-') => vec![spelling.to_owned(), spelling.replace('-', "")],
        None => vec![spelling.to_owned()],
    }
}

fn patterns(spelling: &str) -> Vec<Pattern> {
    let pattern = |word: Word| match () {
        () if spelling[word.span.end..].starts_with('*') => Pattern::Beginning(word.key),
        () if spelling.starts_with('=')
            || word.number().is_some()
            || word.letters() + usize::from(word.key.is_ascii()) <= 3 =>
        {
            Pattern::Exact(word.key)
        }
        () => Pattern::Stem(word.stem),
    };
    Text::of(spelling).words.into_iter().filter(|word| !word.is_mark()).map(pattern).collect()
}
