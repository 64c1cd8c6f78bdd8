//! Finds known names among the words of a line.

use std::collections::{HashMap, HashSet};
use std::iter::successors;

use super::MAX_NAME_CHARS;
use super::tokens::{Token, phrase, trim_end};
use super::words::{FILLERS, NOUNS};
use crate::rules::name::{Name, fold, fold_lookalikes};

/// No name is typed in more tokens than this, which keeps the work on a line in step with its length.
const LONGEST_NAME: usize = MAX_NAME_CHARS / 2 + NOUNS_BEFORE_A_NAME;
/// As in "the group".
const NOUNS_BEFORE_A_NAME: usize = 3;

/// Names of one sort, such as an army's units.
#[derive(Default)]
pub struct Names {
    exact: HashSet<Name>,
    /// Ids, names without a closing smiley, and stems. None where two names share the key.
    loose: HashMap<String, Option<Name>>,
}

impl Names {
    pub fn add(&mut self, name: &Name) {
        if self.exact.replace(name.clone()).is_none() {
            self.add_loose(loose_key(name.as_str()), name);
        }
    }

    pub fn add_id(&mut self, id: &str, name: &Name) {
        self.add_loose(id.to_owned(), name);
    }

    fn add_loose(&mut self, key: String, name: &Name) {
        let slot = self.loose.entry(key).or_insert_with(|| Some(name.clone()));
        if slot.as_ref() != Some(name) {
            *slot = None;
        }
    }

    pub fn has(&self, name: &Name) -> bool {
        self.exact.contains(name)
    }

    pub fn exactly(&self, tokens: &[Token]) -> Option<Name> {
        self.exact.get(fold(&one_name(tokens)?).as_str()).cloned()
    }

    /// The name that the tokens spell, perhaps after a word such as "group" or in another Russian case.
    pub fn find(&self, tokens: &[Token]) -> Option<Name> {
        let loosely = |tokens| self.loose.get(&loose_key(&one_name(tokens)?)).cloned().flatten();
        successors(Some(tokens), |tokens| Some(NOUNS.prefix(tokens)?.1))
            .take(NOUNS_BEFORE_A_NAME + 1)
            .find_map(|tokens| self.exactly(tokens).or_else(|| loosely(tokens)))
    }

    pub fn all(&self) -> Vec<&str> {
        let mut all: Vec<&str> = self.exact.iter().map(Name::as_str).collect();
        all.sort_unstable();
        all
    }
}

impl<'a> FromIterator<&'a Name> for Names {
    fn from_iter<I: IntoIterator<Item = &'a Name>>(names: I) -> Self {
        let mut all = Self::default();
        let names = Vec::from_iter(names);
        all.exact.reserve(names.len());
        all.loose.reserve(names.len());
        names.into_iter().for_each(|name| all.add(name));
        all
    }
}

/// Quote marks round the first word end the name there. Later ones may be part of it, as in `Рота «Гром»`.
fn one_name(tokens: &[Token]) -> Option<String> {
    (tokens.len() == 1 || (tokens.len() <= LONGEST_NAME && !tokens.first()?.quoted)).then(|| phrase(tokens))
}

fn loose_key(text: &str) -> String {
    let folded = fold(trim_end(text).trim_start_matches('#').trim_end_matches([')', ':']));
    if folded.is_ascii() {
        return folded;
    }
    fold_lookalikes(&folded.split(' ').map(stem).collect::<Vec<_>>().join(" "))
}

/// A Russian word without its case ending. Published turns replay through this, so it cannot become a stemmer.
fn stem(word: &str) -> &str {
    const ENDINGS: &str = "ами ями ого его ому ему ыми ими ов ев ей ом ем ой ый ий ая яя ую юю ое ее ые ие ых их ым им ам ям ах ях а я у ю ы и е о ь й";
    if word.is_ascii() || word.contains(|c: char| c.is_ascii_digit()) {
        return word;
    }
    ENDINGS
        .split(' ')
        .filter_map(|ending| word.strip_suffix(ending))
        .find(|stem| stem.chars().count() >= 3)
        .unwrap_or(word)
}

/// Every way to cut the tokens in two, with what could be a name on the left, and with or without a "to" between.
pub fn cuts(tokens: &[Token]) -> impl DoubleEndedIterator<Item = (&[Token], &[Token])> {
    (1..=tokens.len().min(LONGEST_NAME)).flat_map(|at| {
        let (left, right) = tokens.split_at(at);
        [Some((left, right)), FILLERS.prefix(right).filter(|(_, rest)| !rest.is_empty()).map(|(_, rest)| (left, rest))]
            .into_iter()
            .flatten()
    })
}
