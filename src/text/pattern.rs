//! Regular expressions that are written in the code. One from a file must report its mistakes instead.

use regex::Regex;

pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}
