//! Mangles samples, for the tests of readers that must not panic on anything.
//!
//! `TURNWARDEN_FUZZ` sets the number of rounds. A failure prints its input.

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

const AWKWARD: &[&str] = &[
    "0",
    "-1",
    "4294967295",
    "4294967296",
    "18446744073709551615",
    "99999",
    "x65535",
    "\"",
    "'",
    "«",
    "\n",
    "\r",
    " ",
    "\0",
    "\u{200b}",
    "\u{a0}",
    "İ",
    "ß",
    "ﬁ",
    "й\u{306}",
    "😀",
    "\u{202e}",
    "\u{e000}",
    "+",
    "→",
    "[quote]",
    "[/quote]",
    "[s]",
    "\\",
    "\n> ",
    "\n-- \n",
    "<div>",
    "</div>",
    "<blockquote>",
    "<table><tr>",
    "<b>",
    "<!--",
    "&#0;",
    "=?koi8-r?b?",
    "=\n",
    "--b\n",
    "\nturnwarden twЖЖЖЖЖ\n",
];

pub fn rounds() -> u64 {
    std::env::var("TURNWARDEN_FUZZ").map_or(600, |rounds| rounds.parse().unwrap())
}

pub fn fuzz(samples: &[&str], mut read: impl FnMut(&[u8])) {
    let words: Vec<&str> = samples.iter().flat_map(|sample| sample.split_inclusive([' ', '\n', '>'])).collect();
    for seed in 0..rounds() {
        let random = &mut StdRng::seed_from_u64(seed);
        let mut pieces: Vec<Vec<u8>> =
            samples.choose(random).unwrap().split_inclusive([' ', '\n', '>']).map(Into::into).collect();
        for _ in 0..random.random_range(1..25) {
            let at = random.random_range(0..pieces.len());
            let awkward = AWKWARD.choose(random).unwrap();
            let within = random.random_range(0..=pieces[at].len());
            match random.random_range(0..7) {
                0 => pieces[at].clear(),
                1 => pieces[at] = format!("{awkward} ").into(),
                2 => pieces.insert(at, (*words.choose(random).unwrap()).into()),
                3 => drop(pieces[at].splice(within..within, awkward.bytes())),
                4 => pieces[at].insert(within, random.random()),
                5 => pieces[at] = pieces[at].repeat(random.random_range(2..40)),
                _ => pieces[at].truncate(within),
            }
        }
        let input = pieces.concat();
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| read(&input)));
        assert!(outcome.is_ok(), "seed {seed}: {:?}", String::from_utf8_lossy(&input));
    }
}
