//! Cuts a line into words, leaving out what makes no difference: bullets, arrows, commas, a closing smiley.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::mistake::Mistake;
use super::{MAX_LINE_CHARS, MAX_NAME_CHARS};
use crate::rules::name::{Name, fold, is_apostrophe, is_dash, is_invisible, is_quote_mark};
use crate::text::pattern::pattern;

#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    pub text: String,
    /// It was in quote marks, so it is a whole name and never a keyword.
    pub quoted: bool,
    /// A comma followed it, which matters only when a new name is put together again.
    comma: bool,
    /// None if the text is that already, as most are.
    word: Option<String>,
}

impl Token {
    fn new(text: &str, quoted: bool) -> Self {
        let is_bare = text.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | 'а'..='я'));
        let word = (!is_bare).then(|| {
            let folded = fold(text);
            let word = folded.trim_matches(|c: char| !c.is_alphanumeric());
            if word.len() == folded.len() { folded } else { word.to_owned() }
        });
        Self { text: text.to_owned(), quoted, comma: false, word }
    }

    /// Folded, with the punctuation round it gone.
    pub fn word(&self) -> &str {
        self.word.as_deref().unwrap_or(&self.text)
    }

    /// A figure too large to hold reads as the largest, which every range refuses.
    pub fn number(&self) -> Option<u32> {
        let digits = self.text.trim_matches(['(', ')', ':', '.']);
        (!self.quoted && !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
            .then(|| digits.parse().unwrap_or(u32::MAX))
    }
}

static OPENING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?:\s|[\p{Pd}\p{So}\x{fe0f}*•·‣⁃#+=~_→]|\[\*\]|\d\x{fe0f}?\x{20e3}|\(?\d{1,3}[.)]|[a-zа-я]\)\s)+")
});

static CLOSING: LazyLock<Regex> = LazyLock::new(|| {
    let smiley = r"[:;=]-?[)(]+|[:;]-?[DPpxXoO?|3*РрД]|\s:[a-z_]+:|\s8-?\)|\s[xXхХ=][DД]+|\s\^_*\^|\s<3|\s\)+|\){2,}";
    pattern(&format!(
        r"(?:\s//.*|{smiley}|[\s.!…;,*_\p{{Extended_Pictographic}}\p{{Emoji_Modifier}}\p{{Regional_Indicator}}\x{{fe0f}}])+$"
    ))
});

/// The line without its bullet, number, comment, full stop or smiley.
pub fn trim(line: &str) -> Cow<'_, str> {
    if line.contains(|c| !is_plain(c) && is_invisible(c)) {
        return trim(&line.replace(is_invisible, "")).into_owned().into();
    } else if line.trim_start().starts_with("//") {
        return "".into();
    }
    let begins_with_a_word = line.chars().take(2).all(|c| is_plain(c) && !c.is_ascii_digit());
    let opening = if begins_with_a_word { None } else { OPENING.find(line) };
    trim_end(&line[opening.map_or(0, |found| found.end())..]).into()
}

pub fn trim_end(text: &str) -> &str {
    let ends_with_a_word = text.ends_with(|c| (is_plain(c) && c != 'D' && c != 'Д') || c == '"');
    if ends_with_a_word && !text.bytes().any(|byte| b":;/<".contains(&byte)) {
        return text;
    }
    &text[..CLOSING.find(text).map_or(text.len(), |found| found.start())]
}

/// Most lines begin and end with these, and so need no pattern run over them.
fn is_plain(c: char) -> bool {
    c.is_ascii_alphanumeric() || ('А'..='я').contains(&c)
}

fn is_separator(c: char) -> bool {
    c.is_whitespace()
        || matches!(c, ',' | ';' | '\u{2190}'..='\u{21ff}' | '\u{2794}'..='\u{27bf}' | '\u{27f0}'..='\u{27ff}' | '\u{2b05}'..='\u{2b0d}' | '▶' | '►' | '👉' | '\u{fe0f}')
}

pub fn tokenize(line: &str) -> Vec<Token> {
    let trimmed = trim(line);
    let mut tokens: Vec<Token> = Vec::with_capacity(trimmed.bytes().filter(|&byte| byte == b' ').count() + 1);
    let mut rest = &*trimmed;
    while let Some(first) = rest.chars().next() {
        let length = if first == ' ' {
            1
        } else if let Some((inside, after)) = quotation(rest) {
            tokens.push(Token::new(inside.trim(), true));
            rest.len() - after.len()
        } else if let Some(length) = arrow(rest) {
            length
        } else if is_separator(first) {
            if let (',', Some(last)) = (first, tokens.last_mut()) {
                last.comma = true;
            }
            first.len_utf8()
        } else {
            let ends = |&(at, c): &(usize, char)| !is_plain(c) && (is_separator(c) || arrow(&rest[at..]).is_some());
            let length = rest.char_indices().find(ends).map_or(rest.len(), |(at, _)| at);
            let word = &rest[..length];
            if !word.chars().all(|c| is_dash(c) || matches!(c, ':' | '>' | '=' | '/' | '|' | '.' | '(' | ')')) {
                tokens.push(Token::new(word, false));
            }
            length
        };
        rest = &rest[length..];
    }
    tokens
}

/// The length of a typed arrow, such as `->` or `=>`.
fn arrow(text: &str) -> Option<usize> {
    let head = text.trim_start_matches(|c| is_dash(c) || c == '=');
    (head.len() < text.len() && head.starts_with('>')).then(|| text.len() - head.len() + 1)
}

/// What is inside the quote marks that `text` begins with, and what follows them.
fn quotation(text: &str) -> Option<(&str, &str)> {
    let inside = text.strip_prefix(is_quote_mark)?;
    let closes = |&(at, c): &(usize, char)| {
        let after = inside[at + c.len_utf8()..].chars().next();
        is_quote_mark(c)
            && at > 0
            && after.is_none_or(|c| is_separator(c) || is_dash(c) || matches!(c, ':' | '.' | ')' | '('))
    };
    // In «Рота «Гром» первая» the inner pair is part of the name.
    let mut depth = 0;
    for (at, c) in inside.char_indices() {
        match c {
            '«' => depth += 1,
            '»' if depth > 0 => depth -= 1,
            '»' if at > 0 && text.starts_with('«') => return Some((&inside[..at], &inside[at + c.len_utf8()..])),
            _ if closes(&(at, c)) => return Some((&inside[..at], &inside[at + c.len_utf8()..])),
            _ => {}
        }
    }
    None
}

/// The tokens as they were typed.
pub fn phrase(tokens: &[Token]) -> String {
    let mut joined = String::with_capacity(tokens.iter().map(|token| token.text.len() + 2).sum());
    for token in tokens {
        joined.push_str(&token.text);
        joined.push_str(if token.comma { ", " } else { " " });
    }
    joined.pop();
    if !tokens.last().is_some_and(|last| last.quoted && !last.comma) {
        joined.truncate(joined.trim_end_matches([',', ':']).len());
    }
    joined
}

/// A name for something new.
pub fn new_name(tokens: &[Token]) -> Result<Name, Mistake> {
    let text = phrase(tokens);
    let unwrapped = text.strip_prefix(is_apostrophe).and_then(|rest| rest.strip_suffix(is_apostrophe));
    let name = Name::new(unwrapped.filter(|_| tokens.iter().all(|token| !token.quoted)).unwrap_or(&text));
    if name.key().is_empty() || name.as_str().chars().count() > MAX_NAME_CHARS {
        return Err(Mistake::BadName { max: MAX_NAME_CHARS });
    }
    Ok(name)
}

/// Splits `x10`, `170pts` and `speed:6` into their words and numbers.
pub fn split_figures(tokens: &[Token]) -> Cow<'_, [Token]> {
    static PART: LazyLock<Regex> = LazyLock::new(|| pattern(r"\p{Pd}?[0-9]+(?:\.[0-9]+)?|[^0-9:=()]+"));
    let is_mixed = |token: &Token| {
        let digits = token.text.bytes().filter(u8::is_ascii_digit).count();
        !token.quoted && digits > 0 && digits < token.text.len()
    };
    let parts = |token: &Token| match is_mixed(token) {
        true => PART.find_iter(&token.text).map(|part| Token::new(part.as_str(), false)).collect(),
        false => vec![token.clone()],
    };
    if tokens.iter().any(is_mixed) { tokens.iter().flat_map(parts).collect() } else { tokens.into() }
}

/// Splits `B3-C4`, `B3>C4` and `Alpha:B3`.
pub fn split_route(token: &Token) -> Vec<Token> {
    if token.quoted && !token.text.contains(|c: char| c.is_ascii_digit()) {
        return vec![token.clone()];
    }
    token
        .text
        .split(|c| is_dash(c) || matches!(c, '>' | '/' | ':'))
        .filter(|part| !part.is_empty())
        .map(|part| Token::new(part, false))
        .collect()
}

pub fn is_coordinate(token: &Token) -> bool {
    let first = token.word().split(|c| c == ' ' || is_dash(c)).next().unwrap_or_default();
    let letters = first.trim_end_matches(|c: char| c.is_ascii_digit());
    letters.len() < first.len()
        && (1..=2).contains(&letters.chars().count())
        && letters.chars().all(char::is_alphabetic)
}

/// Empty for a line that is far over the limit.
pub fn short_tokens(line: &str) -> Vec<Token> {
    if line.len() > 4 * MAX_LINE_CHARS { Vec::new() } else { tokenize(line) }
}
