//! Finds the names that a text mentions: whole or in part, in any case, or clipped as «дред» is.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::glossary::Glossary;
use super::scan::{Form, Slang, Text, Word};
use crate::orders::word_files::{self, COMMON};
use crate::rules::name::fold_lookalikes;

/// The fewest letters of a clipped word.
const SHORTEST_CLIP: usize = 3;

/// A letter, a digit, and two more letters.
const ID_PIECES: usize = 3;

static GENERIC: LazyLock<Glossary<()>> = LazyLock::new(|| Glossary::new(word_files::rows(&COMMON, "generic")));

/// How closely the words follow a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Clipped,
    Part,
    Inflected,
    Exact,
}

/// The things that some words could name.
#[derive(Clone, Debug, PartialEq)]
pub struct Mention<T> {
    pub things: Vec<(T, Fit)>,
    pub length: usize,
    /// The words are spelt as in the name, which in Russian marks the subject.
    pub uninflected: bool,
}

impl<T: PartialEq> Mention<T> {
    /// Things that are meant without being named, which takes no words of a name. None if there are none.
    pub fn of(things: Vec<T>) -> Option<Self> {
        let things: Vec<_> = things.into_iter().map(|thing| (thing, Fit::Part)).collect();
        (!things.is_empty()).then_some(Self { things, length: 0, uninflected: false })
    }

    /// Keeps what both could be, if anything: «бете» says which «генокрады» are meant.
    pub fn narrow(&mut self, other: &Self) {
        let is_shared = |(thing, _): &(T, Fit)| other.things.iter().any(|(own, _)| own == thing);
        if self.things.iter().any(is_shared) {
            self.things.retain(is_shared);
        }
    }

    pub fn is_whole(&self) -> bool {
        self.things.iter().any(|(_, fit)| *fit >= Fit::Inflected)
    }

    /// Those of the wanted things that fit best. More than one is an ambiguity.
    pub fn best<'a, U>(&'a self, wanted: impl Fn(&'a T) -> Option<U>) -> Vec<U> {
        let fitting = || self.things.iter().filter_map(|(thing, fit)| Some((wanted(thing)?, *fit)));
        let best = fitting().map(|(_, fit)| fit).max();
        fitting().filter(|&(_, fit)| Some(fit) == best).map(|(thing, _)| thing).collect()
    }
}

pub struct Known<T> {
    names: Vec<(T, Vec<Word>)>,
    by_id: HashMap<String, T>,
    /// Which word of which name.
    by_stem: HashMap<String, Vec<(usize, usize)>>,
    by_clip: HashMap<String, Vec<(usize, usize)>>,
    /// For a name that is typed in the other alphabet, as «Хаммерхед» for Hammerhead. True is for Latin.
    by_sound: HashMap<(bool, String), Vec<(usize, usize)>>,
}

impl<T> Default for Known<T> {
    fn default() -> Self {
        Self {
            names: Vec::new(),
            by_id: HashMap::new(),
            by_stem: HashMap::new(),
            by_clip: HashMap::new(),
            by_sound: HashMap::new(),
        }
    }
}

impl<T: Clone + PartialEq> Known<T> {
    pub fn add(&mut self, thing: T, name: &str, slang: &Slang) {
        let mut words = Text::of(name).words;
        slang.translate(&mut words);
        words.retain(|word| !word.is_mark());
        for (at, word) in words.iter().enumerate() {
            self.by_stem.entry(word.stem.clone()).or_default().push((self.names.len(), at));
            if let Some(sound) = consonants(word) {
                self.by_sound.entry((word.key.is_ascii(), sound)).or_default().push((self.names.len(), at));
            }
            for clip in clips(word) {
                self.by_clip.entry(clip.to_owned()).or_default().push((self.names.len(), at));
            }
        }
        self.names.push((thing, words));
    }

    /// An id counts only whole: `g4mx` is not the territory G4.
    pub fn add_id(&mut self, thing: T, id: &str) {
        self.by_id.insert(id.to_owned(), thing);
    }

    /// The longest mention that begins at this word.
    pub fn find(&self, text: &Text, at: usize) -> Option<Mention<T>> {
        let words = &text.words[at..];
        let id = words
            .get(..ID_PIECES)
            .filter(|pieces| pieces[1].number().is_some())
            .map(|_| fold_lookalikes(&text.typed(at..at + ID_PIECES)));
        if let Some(thing) = id.and_then(|id| self.by_id.get(&id)) {
            return Some(Mention { things: vec![(thing.clone(), Fit::Exact)], length: ID_PIECES, uninflected: true });
        }
        let first = words.first().filter(|word| !word.is_mark())?;
        let starts = (self.by_stem.get(&first.stem))
            .or_else(|| {
                shortenings(first)
                    .filter(|key| key.chars().count() > SHORTEST_CLIP || first.letters() > SHORTEST_CLIP + 1)
                    .find_map(|key| self.by_clip.get(key))
            })
            .or_else(|| roots(first).find_map(|root| self.by_stem.get(root)))
            .or_else(|| self.by_sound.get(&(!first.key.is_ascii(), consonants(first)?)))?;
        let mut found: Vec<_> =
            starts.iter().filter_map(|&(name, from)| Some((name, follow(&self.names[name].1, from, words)?))).collect();
        let length = found.iter().map(|(_, run)| run.length).max()?;
        found.retain(|(_, run)| run.length == length);
        found.sort_by_key(|(_, run)| std::cmp::Reverse(run.fit));
        let mut things: Vec<(T, Fit)> = Vec::new();
        for (name, run) in &found {
            if things.iter().all(|(thing, _)| *thing != self.names[*name].0) {
                things.push((self.names[*name].0.clone(), run.fit));
            }
        }
        Some(Mention { things, length, uninflected: found[0].1.uninflected })
    }
}

struct Run {
    length: usize,
    fit: Fit,
    uninflected: bool,
}

/// How far the words go along a name from its word `from`. They may leave some of its words out.
fn follow(name: &[Word], from: usize, words: &[Word]) -> Option<Run> {
    let mut pairs = vec![(&words[0], &name[from])];
    let mut rest = name[from + 1..].iter();
    let mut length = 1;
    for (at, word) in words.iter().enumerate().skip(1) {
        // Only between quote marks can a name hold a comma, and only there is it sure to end.
        if word.is_mark() && word.quote.is_some() {
            continue;
        } else if words[0].quote.is_some() && word.quote != words[0].quote {
            break;
        }
        let Some(own) = rest.find(|own| !word.is_mark() && (own.stem == word.stem || sounds_like(word, own))) else {
            break;
        };
        pairs.push((word, own));
        length = at + 1;
    }
    let uninflected = pairs.iter().all(|(word, own)| word.key == own.key || own.key.ends_with(&word.key));
    let is_distinctive = |(word, _): &(&Word, &Word)| match word.form {
        Form::Letters => word.letters() > 2 && GENERIC.find(std::slice::from_ref(word)).is_none(),
        form => matches!(form, Form::Ordinal(_)),
    };
    let fit = match pairs.len() == name.len() {
        _ if pairs.len() < name.len().min(2) && !is_distinctive(&pairs[0]) => return None,
        _ if words[0].stem != name[from].stem => is_distinctive(&pairs[0]).then_some(Fit::Clipped)?,
        true if pairs.iter().all(|(word, own)| word.key == own.key) => Fit::Exact,
        true => Fit::Inflected,
        false => Fit::Part,
    };
    Some(Run { length, fit, uninflected })
}

/// The beginnings and ends that a word may be clipped to. In English a beginning is more often a slip.
fn clips(word: &Word) -> Vec<&str> {
    let cuts = |text: &str| text.char_indices().map(|(at, _)| at).skip(1).collect::<Vec<_>>();
    let ends = shortenings(word).flat_map(|key| cuts(key).into_iter().skip(2).map(move |at| &key[at..]));
    let mut clips: Vec<&str> =
        ends.filter(|end| end.chars().count() > SHORTEST_CLIP + usize::from(end.is_ascii())).collect();
    let beginnings = cuts(&word.key).into_iter().skip(SHORTEST_CLIP - 1).map(|at| &word.key[..at]);
    clips.extend(beginnings.filter(|beginning| !beginning.is_ascii()));
    clips
}

/// What a Russian word may be made from, as «штурмовики» is from «штурмовой».
fn roots(word: &Word) -> impl Iterator<Item = &str> {
    let ends = word.stem.char_indices().map(|(at, _)| at).skip(SHORTEST_CLIP + 2);
    ends.filter(|_| !word.stem.is_ascii()).collect::<Vec<_>>().into_iter().rev().take(3).map(|end| &word.stem[..end])
}

/// The word with less and less of its ending.
fn shortenings(word: &Word) -> impl Iterator<Item = &str> {
    let ends = word.key.char_indices().map(|(at, c)| at + c.len_utf8()).rev();
    ends.take_while(|&end| end >= word.stem.len()).take(4).map(|end| &word.key[..end])
}

fn sounds_like(word: &Word, own: &Word) -> bool {
    word.key.is_ascii() != own.key.is_ascii() && consonants(word).is_some_and(|sound| Some(sound) == consonants(own))
}

/// How a word sounds in either alphabet, without its vowels and its ending. None if too little is left to go by.
fn consonants(word: &Word) -> Option<String> {
    const RUSSIAN: &str = "бвгджзклмнпрстфцчшщ";
    const LATIN: &str = "bvgdgsklmnprstfskss";
    let spelt = match word.key.is_ascii() {
        true => {
            word.key.trim_end_matches('s').replace("gh", "").replace("ph", "f").replace('x', "ks").replace("ce", "se")
        }
        false => shortenings(word).last()?.replace("дж", "g"),
    };
    let sound = |letter| match letter {
        'c' | 'q' => Some('k'),
        'z' => Some('s'),
        'w' => Some('v'),
        'j' => Some('g'),
        _ if LATIN.contains(letter) => Some(letter),
        _ => LATIN.chars().nth(RUSSIAN.chars().position(|russian| russian == letter)?),
    };
    let mut sounds: Vec<char> = spelt.chars().filter_map(sound).collect();
    sounds.dedup();
    (sounds.len() >= 3).then(|| sounds.into_iter().collect())
}
