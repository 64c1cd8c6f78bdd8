//! Finds the names that a text mentions: whole or in part, in any case, clipped as «дред» is, or by a nickname.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::endings::{is_a_counted_plural, is_a_verb, is_nominative, is_surely_past};
use super::glossary::Glossary;
use super::likeness::{as_clips, as_heard, clips, homeland, is_alike, roots, short_adjective_forms, sounds};
use super::scan::{Form, Mark, Slang, Text, Word};
use crate::orders::word_files::{self, COMMON, NICKNAMES};
use crate::rules::name::fold_lookalikes;

/// A letter, a digit, and two more letters.
const ID_PIECES: usize = 3;
/// As «-ами» is.
const LONGEST_ENDING: usize = 3;

static GENERIC: LazyLock<Glossary<()>> = LazyLock::new(|| Glossary::new(word_files::rows(&COMMON, "generic")));

/// Each meaning is the key of a row.
static ROWS: LazyLock<Glossary<String>> = LazyLock::new(|| Glossary::new(word_files::rows(&NICKNAMES, "units")));

/// How closely the words follow a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// Clipped, derived, or spelt otherwise.
    Loose,
    Nickname,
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

    /// Whether it is likelier than what else the words mean. «Грызло» and «драконов» only begin as keywords do.
    pub fn outweighs<S: Clone>(&self, senses: &Glossary<S>, words: &[Word]) -> bool {
        let is_plain = self.uninflected && self.things[0].1 == Fit::Part;
        self.is_whole()
            || !self.is_loose()
                && (is_plain || !is_a_verb(&words[0].key))
                && senses.only_begins(&words[0])
                && (is_plain || senses.find(words).is_some())
    }

    pub fn is_loose(&self) -> bool {
        self.things.iter().all(|(_, fit)| *fit == Fit::Loose)
    }

    /// Those of the wanted things that fit best. More than one is an ambiguity.
    pub fn best<'a, U>(&'a self, wanted: impl Fn(&'a T) -> Option<U>) -> Vec<U> {
        let fitting = || self.things.iter().filter_map(|(thing, fit)| Some((wanted(thing)?, *fit)));
        let best = fitting().map(|(_, fit)| fit).max();
        fitting().filter(|&(_, fit)| Some(fit) == best).map(|(thing, _)| thing).collect()
    }
}

/// Which word of which name.
type Spot = (usize, usize);

/// What a word of a name is looked up by.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    Stem(String),
    Clip(String),
    Heard(String),
    /// For a name that is typed in the other alphabet, as «Хаммерхед» for Hammerhead.
    Sound {
        is_latin: bool,
        sound: String,
    },
    /// A row of nicknames. Its spot is the last word of what the name has of it.
    Row(String),
}

pub struct Known<T> {
    names: Vec<(T, Vec<Word>)>,
    by_id: HashMap<String, T>,
    spots: HashMap<Key, Vec<Spot>>,
}

impl<T> Default for Known<T> {
    fn default() -> Self {
        Self { names: Vec::new(), by_id: HashMap::new(), spots: HashMap::new() }
    }
}

impl<T: Clone + PartialEq> Known<T> {
    pub fn add(&mut self, thing: T, name: &str, slang: &Slang) {
        let mut words = Text::of(name).words;
        slang.translate(&mut words);
        words.retain(|word| !word.is_mark());
        for (at, word) in words.iter().enumerate() {
            let clips = clips(word).into_iter().map(|clip| Key::Clip(clip.to_owned()));
            let sounds = sounds(word).into_iter().map(|sound| Key::Sound { is_latin: word.key.is_ascii(), sound });
            let own = [Key::Stem(word.stem.clone())]
                .into_iter()
                .chain(as_heard(word).map(Key::Heard))
                .chain(clips)
                .chain(short_adjective_forms(word).map(Key::Clip))
                .chain(sounds);
            let rows = ROWS.find_each(&words[at..]).map(|(row, length)| (Key::Row(row.clone()), at + length - 1));
            for (key, at) in own.map(|key| (key, at)).chain(rows) {
                self.spots.entry(key).or_default().push((self.names.len(), at));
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
        let mut runs = self.runs_by_nickname(words);
        // A nickname that is known is no guess at a likeness.
        let starts = self
            .spots
            .get(&Key::Stem(first.stem.clone()))
            .or_else(|| self.likenesses(first).filter(|_| runs.is_empty() && !is_surely_past(&first.key)));
        let follow_from = |&spot: &Spot| follow(spot, &self.names[spot.0].1, words);
        runs.extend(starts.into_iter().flatten().filter_map(follow_from));
        // «Тяж» is too short to name anything, but «тяж дестроеры» is not.
        let clipped = self.spots.get(&Key::Clip(first.key.clone())).into_iter().flatten();
        runs.extend(clipped.filter_map(follow_from).filter(|run| run.length > 1));
        let length = runs.iter().map(|run| run.length).max()?;
        runs.retain(|run| run.length == length);
        self.prefer_the_word_itself(first, &mut runs);
        self.prefer_heads(&mut runs);
        runs.sort_by_key(|run| std::cmp::Reverse(run.fit));
        let mut things: Vec<(T, Fit)> = Vec::new();
        for run in &runs {
            let thing = &self.names[run.spot.0].0;
            if things.iter().all(|(other, _)| other != thing) {
                things.push((thing.clone(), run.fit));
            }
        }
        Some(Mention { things, length, uninflected: runs[0].uninflected })
    }

    /// The words of names that a word is most like, when it is none of them.
    fn likenesses(&self, word: &Word) -> Option<&Vec<Spot>> {
        let is_latin = !word.key.is_ascii();
        (as_heard(word).map(Key::Heard).into_iter())
            .chain(as_clips(word).map(|clip| Key::Clip(clip.to_owned())))
            .chain(roots(word).map(|root| Key::Stem(root.to_owned())))
            .chain(homeland(word).map(|root| Key::Clip(root.to_owned())))
            .chain(sounds(word).into_iter().map(|sound| Key::Sound { is_latin, sound }))
            .find_map(|key| self.spots.get(&key))
    }

    fn runs_by_nickname(&self, words: &[Word]) -> Vec<Run> {
        let mut runs = Vec::new();
        for (row, length) in ROWS.find_each(words) {
            for &spot in self.spots.get(&Key::Row(row.clone())).into_iter().flatten() {
                let name = &self.names[spot.0].1;
                let (_, more) = pair_on(&words[length - 1..], &name[spot.1 + 1..]);
                let uninflected = is_nominative(&words[0].key, &name[spot.1].key);
                runs.push(Run { spot, length: length + more, fit: Fit::Nickname, uninflected });
            }
        }
        runs
    }

    /// «Ветер» and «ветераны» have one stem.
    fn prefer_the_word_itself(&self, word: &Word, runs: &mut Vec<Run>) {
        let own = |run: &Run| &self.names[run.spot.0].1[run.spot.1];
        let gap = |run: &Run| own(run).letters().abs_diff(word.letters());
        if word.form == Form::Letters && runs.iter().any(|run| run.fit > Fit::Nickname && gap(run) <= 1) {
            runs.retain(|run| gap(run) < LONGEST_ENDING || own(run).stem != word.stem);
        }
    }

    /// «Тиран» is «Тиран улья» rather than «Стражи тирана».
    fn prefer_heads(&self, runs: &mut Vec<Run>) {
        let own = |run: &Run| &self.names[run.spot.0].1[run.spot.1].key;
        // «Берсы» are «Берсерки», and not «Рино берсерков».
        if runs.iter().all(|run| run.fit <= Fit::Nickname) && runs.iter().any(|run| run.spot.1 == 0) {
            runs.retain(|run| run.spot.1 == 0 || !is_a_counted_plural(own(run)));
        }
        // «Дестры» are «Дестроеры», and not «Тяжёлые дестроеры».
        let is_all_of_it = |run: &Run| self.names[run.spot.0].1.len() == 1;
        if runs.iter().all(|run| run.fit <= Fit::Nickname) && runs.iter().any(is_all_of_it) {
            let whole: Vec<&String> = runs.iter().filter(|run| is_all_of_it(run)).map(own).collect();
            runs.retain(|run| is_all_of_it(run) || run.spot.1 == 0 || !whole.contains(&own(run)));
        }
        let Some(head) = runs.iter().find(|run| run.spot.1 == 0 && run.fit > Fit::Nickname).map(own) else { return };
        for run in runs.iter_mut().filter(|run| run.spot.1 > 0 && own(run) != head && !head.is_ascii()) {
            run.fit = Fit::Loose;
        }
    }
}

/// Words of a text that go along a name.
struct Run {
    spot: Spot,
    length: usize,
    fit: Fit,
    uninflected: bool,
}

/// Pairs the words after the first with the rest of a name, and says how many that took. They may leave some of it out.
fn pair_on<'a>(words: &'a [Word], rest: &'a [Word]) -> (Vec<(&'a Word, &'a Word)>, usize) {
    let (mut pairs, mut length, mut rest) = (Vec::new(), 0, rest.iter());
    for (at, word) in words.iter().enumerate().skip(1) {
        // Only between quote marks can a name hold a comma, and only there is it sure to end.
        if word.is_mark() && word.quote.is_some() || word.is(Mark::Hash) {
            continue;
        } else if words[0].quote.is_some() && word.quote != words[0].quote {
            break;
        }
        // «2 бат»
        let is_clipped = |own: &Word| {
            words[0].form != Form::Letters
                && word.letters() > 1 + usize::from(!word.key.is_ascii())
                && own.key.starts_with(&word.key)
        };
        let Some(own) = rest.find(|own| !word.is_mark() && (is_alike(word, own) || is_clipped(own))) else { break };
        pairs.push((word, own));
        length = at;
    }
    (pairs, length)
}

/// How far the words go along a name from one of its own.
fn follow(spot: Spot, name: &[Word], words: &[Word]) -> Option<Run> {
    let (first, own) = (&words[0], &name[spot.1]);
    let (mut pairs, more) = pair_on(words, &name[spot.1 + 1..]);
    pairs.insert(0, (first, own));
    let is_distinctive = match first.form {
        Form::Letters => first.letters() > 2 && GENERIC.find(std::slice::from_ref(first)).is_none(),
        form => matches!(form, Form::Ordinal(_)),
    };
    let fit = match pairs.len() == name.len() {
        _ if pairs.len() < name.len().min(2) && !is_distinctive => return None,
        // "A base of Nurglings" is not the Beasts of Nurgle.
        _ if spot.1 > 0 && first.form == Form::Letters && first.letters() <= 2 => return None,
        true if first.stem != own.stem && pairs.len() > 1 => Fit::Inflected,
        _ if first.stem != own.stem => is_distinctive.then_some(Fit::Loose)?,
        true if pairs.iter().all(|(word, own)| word.key == own.key) => Fit::Exact,
        true => Fit::Inflected,
        false => Fit::Part,
    };
    let is_as_named = |(word, own): &(&Word, &Word)| match word.stem == own.stem {
        // «Шнырь» is a subject, though the sheet has «Коммандосы Шныря».
        true => {
            word.key == own.key
                || word.key.is_ascii()
                || spot.1 > 0
                    && word.key.len() <= own.key.len()
                    && is_nominative(&word.key, "")
                    && !word.key.ends_with(['ы', 'и', 'е'])
        }
        false => is_nominative(&word.key, &own.key),
    };
    Some(Run { spot, length: 1 + more, fit, uninflected: pairs.iter().all(is_as_named) })
}
