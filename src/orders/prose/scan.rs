//! Cuts free text into words, numbers and the marks between them.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::orders::word_files::{self, COMMON};
use crate::rules::name::{fold, is_dash, is_invisible, is_quote_mark, stem};
use crate::text::pattern::pattern;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    Comma,
    Stop,
    Question,
    Colon,
    Dash,
    /// A dash that touches the number after it, and not the word before.
    Minus,
    Plus,
    Equals,
    Arrow,
    Open,
    Close,
    Slash,
    Times,
    Inches,
    Hash,
    About,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Letters,
    /// One that is too large to hold reads as the largest, which every range refuses.
    Number(u32),
    Ordinal(u32),
    Mark(Mark),
}

#[derive(Clone, Debug)]
pub struct Word {
    pub form: Form,
    pub span: Range<usize>,
    /// Folded.
    pub key: String,
    /// For a number, however it is written, its digits.
    pub stem: String,
    /// Nothing, or only a hyphen, parts it from the word before.
    pub joined: bool,
    pub bracketed: bool,
    /// Which pair of quote marks it stands in.
    pub quote: Option<usize>,
}

impl Word {
    pub fn number(&self) -> Option<u32> {
        if let Form::Number(number) = self.form { Some(number) } else { None }
    }

    pub fn is(&self, mark: Mark) -> bool {
        self.form == Form::Mark(mark)
    }

    pub fn is_mark(&self) -> bool {
        matches!(self.form, Form::Mark(_))
    }

    pub fn is_a_times_sign(&self) -> bool {
        self.is(Mark::Times) || matches!(self.key.as_str(), "x" | "х")
    }

    pub fn roman(&self) -> Option<u32> {
        self.stem.parse().ok().filter(|_| self.form == Form::Letters)
    }

    pub fn letters(&self) -> usize {
        self.key.chars().count()
    }
}

pub struct Text {
    line: String,
    pub words: Vec<Word>,
}

const ROMAN: &str = "I II III IV V VI VII VIII IX X XI XII XIII XIV XV";
const ABBREVIATIONS: [&str; 12] = ["доп", "шт", "чел", "оч", "о", "мод", "ед", "тяж", "отр", "вкл", "inc", "incl"];

static PIECE: LazyLock<Regex> = LazyLock::new(|| {
    let smiley = r"[:;]-?[)(]+|\s[:;]-?[DPДР]\b|\s:[a-z_]+:";
    let number = r"[0-9]{1,3}(?:,[0-9]{3})+\b|[0-9]+\.[0-9]{1,2}\b|[0-9]+";
    let word = r"['’‘`]?\p{L}[\p{L}\p{M}'’ʼ`]*";
    pattern(&format!(r"https?://\S+|{smiley}|{number}|{word}|[\p{{Pd}}=]*>+|\.{{2,}}|\S"))
});

static BULLET: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:\s|[*•·‣⁃_#\p{So}\x{fe0f}]|[\p{Pd}=]+\s|\[\*\]|\d\x{fe0f}?\x{20e3}|\(?\d{1,2}[.)](?:\s|\b)|[a-zа-я]\)\s)+",
    )
});

static SPELT_NUMBERS: LazyLock<HashMap<String, Form>> = LazyLock::new(|| {
    const ENDINGS: &str = " ый ой ий ая я ое е ого его ому ему ым им ом ем ей ую ю ые ых их ыми";
    let rows = |section| word_files::rows::<String>(&COMMON, section).into_iter();
    let value = |digits: String| digits.parse().expect("the keys are numbers");
    let mut spelt = HashMap::new();
    for (digits, root) in rows("ordinals") {
        let ordinal = Form::Ordinal(value(digits));
        spelt.extend(ENDINGS.split(' ').map(|ending| (format!("{root}{ending}"), ordinal)));
    }
    spelt.extend(rows("numbers").map(|(digits, word)| (word.to_owned(), Form::Number(value(digits)))));
    spelt
});

impl Text {
    /// A line of a message, without its bullet or number.
    pub fn of_line(line: &str, slang: &Slang) -> Self {
        let line = line.split(" //").next().unwrap_or_default().replace(is_invisible, "");
        let mut text = Self::of(&line[BULLET.find(&line).map_or(0, |bullet| bullet.end())..]);
        slang.translate(&mut text.words);
        text
    }

    pub fn of(line: &str) -> Self {
        let mut scanner = Scanner { line, ..Scanner::default() };
        PIECE.find_iter(line).for_each(|piece| scanner.take(piece.as_str(), piece.range()));
        Self { words: scanner.words, line: line.to_owned() }
    }

    /// The words as they were typed, with the quote marks and brackets that they open or close.
    pub fn typed(&self, words: Range<usize>) -> String {
        let Some((first, last)) = self.words[words.clone()].first().zip(self.words[words].last()) else {
            return String::new();
        };
        let mut span = first.span.start..last.span.end;
        if first.quote != last.quote {
            let length = |mark: Option<char>| mark.filter(|&c| is_quote_mark(c)).map_or(0, char::len_utf8);
            span.start -= length(self.line[..span.start].chars().next_back());
            span.end += length(self.line[span.end..].chars().next());
        }
        self.line[span].trim().to_owned()
    }

    /// The rest of the line, from this word.
    pub fn from(&self, at: usize) -> String {
        let start = self.words[at].span.start;
        let opening = self.line[..start].chars().next_back().filter(|&c| is_quote_mark(c));
        self.line[start - opening.map_or(0, char::len_utf8)..].trim().to_owned()
    }

    /// All that stands between the quote marks that this word is in.
    pub fn quotation(&self, at: usize) -> Option<Range<usize>> {
        let quote = self.words[at].quote?;
        let is_inside = |word: &Word| word.quote == Some(quote);
        Some(self.words.iter().position(is_inside)?..self.words.iter().rposition(is_inside)? + 1)
    }

    pub fn is_capitalised(&self, at: usize) -> bool {
        self.line[self.words[at].span.clone()].starts_with(char::is_uppercase)
    }

    /// Each with the mark that ends it.
    pub fn sentences(&self) -> Vec<Range<usize>> {
        let ends =
            |word: &Word| (word.is(Mark::Stop) || word.is(Mark::Question)) && !word.bracketed && word.quote.is_none();
        let mut end = 0;
        let range = |sentence: &[Word]| {
            end += sentence.len();
            end - sentence.len()..end
        };
        self.words.split_inclusive(ends).map(range).collect()
    }
}

#[derive(Default)]
struct Scanner<'a> {
    line: &'a str,
    words: Vec<Word>,
    brackets: usize,
    quotes: Vec<usize>,
    /// Where the last word, or the hyphen after it, ended.
    joins_at: Option<usize>,
}

impl Scanner<'_> {
    fn take(&mut self, piece: &str, span: Range<usize>) {
        let first = piece.chars().next().unwrap_or(' ');
        let after = &self.line[span.end..];
        let touches_last = self.joins_at == Some(span.start);
        if piece.starts_with("http") && piece.contains("://") {
            self.push(Form::Letters, piece, span);
        } else if first.is_ascii_digit() {
            let digits = piece.trim_end_matches(".00").trim_end_matches(".0").replace(',', "");
            // A fraction or a percentage counts nothing.
            let form = if digits.contains('.') || after.starts_with('%') {
                Form::Letters
            } else {
                Form::Number(digits.parse().unwrap_or(u32::MAX))
            };
            self.push(form, piece, span);
        } else if piece.contains(char::is_alphabetic) && !piece.trim_start().starts_with([':', ';']) {
            self.take_word(piece, span);
        } else if is_quote_mark(first) {
            self.take_quote_mark(first, span);
        } else if is_dash(first)
            && piece.chars().count() == 1
            && touches_last
            && after.starts_with(char::is_alphanumeric)
        {
            self.joins_at = Some(span.end);
        } else if let Some(mark) = self.mark(piece, after, touches_last) {
            self.brackets += usize::from(mark == Mark::Open);
            self.push(Form::Mark(mark), "", span);
            self.brackets -= usize::from(mark == Mark::Close);
        }
    }

    fn take_word(&mut self, piece: &str, span: Range<usize>) {
        const ORDINAL_ENDINGS: [&str; 17] =
            ["й", "я", "ю", "м", "го", "му", "ый", "ий", "ой", "ая", "ую", "ом", "ого", "st", "nd", "rd", "th"];
        let key = fold(piece);
        let touches_last = self.joins_at == Some(span.start);
        let touches_a_number = self.line[span.end..].starts_with(|c: char| c.is_ascii_digit());
        if let Some(last) = self.words.last_mut().filter(|_| touches_last && ORDINAL_ENDINGS.contains(&key.as_str()))
            && let Some(number) = last.number().filter(|_| !touches_a_number)
        {
            (last.form, last.span.end) = (Form::Ordinal(number), span.end);
            return;
        }
        let form = SPELT_NUMBERS.get(&key).copied().unwrap_or(Form::Letters);
        // «Двадцать пять»
        if let (Some(last), Form::Number(units @ ..10)) = (self.words.last_mut(), form)
            && let Some(tens @ (20 | 30)) = last.number().filter(|_| last.key.starts_with(char::is_alphabetic))
        {
            (last.form, last.stem, last.span.end) = (Form::Number(tens + units), (tens + units).to_string(), span.end);
            return;
        }
        self.push(form, piece, span);
    }

    fn take_quote_mark(&mut self, mark: char, span: Range<usize>) {
        let follows_a_word =
            self.line[..span.start].ends_with(|c: char| !c.is_whitespace() && !matches!(c, '(' | ':' | '['));
        let closes = mark == '»' || (mark != '«' && follows_a_word);
        if closes && self.quotes.pop().is_none() {
            if self.words.last().is_some_and(|last| last.number().is_some()) {
                self.push(Form::Mark(Mark::Inches), "", span);
            }
        } else if !closes && self.line[span.end..].contains(is_quote_mark) {
            self.quotes.push(span.start);
        }
    }

    fn mark(&self, piece: &str, after: &str, touches_last: bool) -> Option<Mark> {
        // As in «10 чел. с мельтой».
        let is_abbreviation = || {
            let is_clipped = self.words.last().is_some_and(|last| ABBREVIATIONS.contains(&last.key.as_str()));
            is_clipped && touches_last && !after.trim_start().starts_with(char::is_uppercase)
        };
        let leads_to_a_number = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit());
        Some(match piece {
            "." if is_abbreviation() => return None,
            // Dots that lead to a price.
            ".." | "..." | "…" if leads_to_a_number(if touches_last { after } else { after.trim_start() }) => {
                Mark::Dash
            }
            "," => Mark::Comma,
            ";" if self.brackets > 0 => Mark::Comma,
            "?" => Mark::Question,
            ":" => Mark::Colon,
            "+" => Mark::Plus,
            "=" => Mark::Equals,
            "(" | "[" if after.contains([')', ']']) && !after.starts_with('(') => Mark::Open,
            ")" | "]" if self.brackets > 0 => Mark::Close,
            "/" | "|" | "\\" => Mark::Slash,
            "×" => Mark::Times,
            "*" if after.trim_start().starts_with(|c: char| c.is_ascii_digit()) => Mark::Times,
            "#" | "№" => Mark::Hash,
            "~" | "≈" => Mark::About,
            "." | "!" | ";" | "…" | "(" | ")" => Mark::Stop,
            _ if piece.ends_with('>')
                || piece.starts_with(|c| matches!(c, '\u{2190}'..='\u{21ff}' | '\u{2794}'..='\u{27bf}' | '👉')) =>
            {
                Mark::Arrow
            }
            _ if piece.starts_with("....") => Mark::Dash,
            _ if piece.starts_with(is_dash) && after.starts_with(|c: char| c.is_ascii_digit()) => Mark::Minus,
            _ if piece.starts_with(is_dash) => Mark::Dash,
            // A smiley, or three dots.
            _ if piece.chars().count() > 1 => Mark::Stop,
            _ => return None,
        })
    }

    fn push(&mut self, form: Form, piece: &str, span: Range<usize>) {
        let key = fold(piece);
        let stem = match form {
            Form::Number(number) | Form::Ordinal(number) => number.to_string(),
            Form::Letters => match ROMAN.split(' ').position(|roman| roman == piece) {
                Some(at) => (at + 1).to_string(),
                None => stem(&key),
            },
            Form::Mark(_) => String::new(),
        };
        let joined = self.joins_at == Some(span.start);
        self.joins_at = (!matches!(form, Form::Mark(_))).then_some(span.end);
        let (bracketed, quote) = (self.brackets > 0, self.quotes.first().copied());
        self.words.push(Word { form, span, key, stem, joined, bracketed, quote });
    }
}

/// The GM's own words, each with those that it stands for.
#[derive(Default)]
pub struct Slang(Vec<(Vec<Word>, Vec<Word>)>);

impl Slang {
    pub fn new(table: &BTreeMap<String, String>) -> Self {
        let scanned = table.iter().map(|(slang, meaning)| (Text::of(slang).words, Text::of(meaning).words));
        let mut pairs: Vec<_> = scanned.filter(|(slang, meaning)| !slang.is_empty() && !meaning.is_empty()).collect();
        pairs.sort_by_key(|(slang, _)| std::cmp::Reverse(slang.len()));
        Self(pairs)
    }

    /// What is put in keeps the place in the line of what was typed.
    pub fn translate(&self, words: &mut Vec<Word>) {
        let mut at = 0;
        while at < words.len() {
            let is_here = |slang: &[Word]| {
                words[at..].iter().take(slang.len()).map(|word| &word.stem).eq(slang.iter().map(|word| &word.stem))
            };
            let Some((slang, meaning)) = self.0.iter().find(|(slang, _)| is_here(slang)) else {
                at += 1;
                continue;
            };
            let typed = Word { span: words[at].span.start..words[at + slang.len() - 1].span.end, ..words[at].clone() };
            let put =
                |word: &Word| Word { form: word.form, key: word.key.clone(), stem: word.stem.clone(), ..typed.clone() };
            words.splice(at..at + slang.len(), meaning.iter().map(put));
            at += meaning.len();
        }
    }
}
