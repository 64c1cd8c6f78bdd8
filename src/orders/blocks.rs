//! Finds the blocks in a message, and notices what was meant as one but is not.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use super::body::{Body, Passage};
use super::tokens::{Token, phrase, split_figures, tokenize};
use super::words::{
    ANSWERS, Answer, EVERYONE, FIGURES, Figure, HEADINGS, Heading, LOSSES, ROSTER_FIELDS, TURN_WORDS, VERBS, Verb,
};
use super::{MAX_BLOCKS, MAX_LINE_CHARS};
use crate::rules::name::{fold_lookalikes, is_dash, is_invisible};
use crate::text::pattern::pattern;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Header {
    Orders { turn: u32, plus: bool },
    Check { turn: u32 },
    Battle { battle: String },
    Roster,
    Approve { turn: u32, code: String },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Block {
    #[serde(flatten)]
    pub header: Header,
    pub lines: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Warning {
    /// A block ended in a `[/quote]` that nothing had opened.
    StrayQuote,
    NoHeader {
        line: String,
    },
    /// The same for a battle report or an answer to one.
    NoBattleHeader {
        line: String,
    },
    /// An order that follows a block's end.
    Outside {
        line: String,
    },
    /// The only orders were inside a quote.
    OnlyQuoted {
        turn: u32,
    },
    /// Orders in the thread, in a campaign that takes them only privately.
    MustBePrivate,
    /// A private message with nothing in it to act on.
    NoBlock,
    /// It is over a limit of size.
    TooLong,
    TooManyBlocks {
        max: usize,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    pub blocks: Vec<Block>,
    pub warnings: Vec<Warning>,
}

impl Reading {
    pub fn too_long() -> Self {
        Self { blocks: Vec::new(), warnings: vec![Warning::TooLong] }
    }

    /// About what it takes to store.
    pub fn bytes(&self) -> usize {
        serde_json::to_vec(self).map_or(0, |json| json.len())
    }

    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty() && self.warnings.is_empty()
    }
}

pub fn read(body: &Body) -> Reading {
    let sorted = Sorted::of(body);
    let (found, loose) = find_blocks(&sorted.own);
    let mut reading = Reading::default();
    for block in found {
        // Within one message the last block of a sort stands.
        if !block.adds() && !gives_only_a_log(&block) {
            reading.blocks.retain(|earlier| !supersedes(&block.header, &earlier.header));
        }
        reading.blocks.push(block);
        if reading.blocks.len() > MAX_BLOCKS {
            return Reading { blocks: Vec::new(), warnings: vec![Warning::TooManyBlocks { max: MAX_BLOCKS }] };
        }
    }
    if reading.blocks.is_empty() {
        let mut quoted = find_blocks(&sorted.quoted).0.into_iter().filter_map(|block| match block.header {
            Header::Orders { turn, .. } => Some(Warning::OnlyQuoted { turn }),
            _ => None,
        });
        let stray = (!find_blocks(&sorted.stray).0.is_empty()).then_some(Warning::StrayQuote);
        let headless = || {
            let report = headless_report(&loose).map(|line| Warning::NoBattleHeader { line: line.to_owned() });
            report.or_else(|| {
                Some(Warning::NoHeader {
                    line: headless_order(&loose).or_else(|| under_a_bare_header(&loose))?.to_owned(),
                })
            })
        };
        reading.warnings.extend(stray.or_else(headless).or(quoted.next_back()));
    } else if !find_blocks(&sorted.stray).0.is_empty() {
        reading.warnings.push(Warning::StrayQuote);
    } else if let Some(line) = headless_order(&loose) {
        reading.warnings.push(Warning::Outside { line: line.to_owned() });
    }
    reading
}

/// A forum may have joined such a follow-up to the report that it is about.
fn gives_only_a_log(block: &Block) -> bool {
    let is_log = |line: &String| matches!(ANSWERS.prefix(&tokenize(line)), Some((Answer::Log, _)));
    matches!(block.header, Header::Battle { .. }) && block.lines.iter().all(is_log)
}

fn supersedes(later: &Header, earlier: &Header) -> bool {
    match (later, earlier) {
        (Header::Orders { turn: one, .. }, Header::Orders { turn: other, .. }) => one == other,
        _ => later == earlier,
    }
}

enum Piece {
    Line(String),
    CodeBegins,
    CodeEnds,
    Divider,
}

/// A message's lines, sorted by whose they are once the markup that the forum left as text is taken into account.
#[derive(Default)]
struct Sorted {
    own: Vec<Piece>,
    quoted: Vec<Piece>,
    /// What stood before a `[/quote]` that nothing had opened.
    stray: Vec<Piece>,
    open_quotes: usize,
}

static STRUCK: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?is)\[(?:s|strike|del)\].*?\[/(?:s|strike|del)\]|~~[^~\n]+~~"));
static QUOTE_TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\[(/?)quote(?:[= ][^\]]*)?\]"));
static EDGE_TAGS: LazyLock<Regex> = LazyLock::new(|| {
    let tags = r"(?:\s*(?:\[/?(?:b|i|u|code|pre|color|size|font|center|list|spoiler|hide)(?:=[^\]]*)?\]|```\w*))+\s*";
    pattern(&format!("(?i)^{tags}|{tags}$"))
});

impl Sorted {
    fn of(body: &Body) -> Self {
        let mut sorted = Self::default();
        for passage in &body.0 {
            match passage {
                Passage::Quote(text) => sorted.quoted.extend(lines_of(text)),
                Passage::Divider => sorted.own.push(Piece::Divider),
                Passage::Prose(text) => sorted.add(&STRUCK.replace_all(text, "")),
                Passage::Code(text) => {
                    sorted.own.push(Piece::CodeBegins);
                    sorted.add(&STRUCK.replace_all(text, ""));
                    sorted.own.push(Piece::CodeEnds);
                }
            }
        }
        sorted
    }

    fn add(&mut self, text: &str) {
        for line in text.split(['\n', '\r', '\u{2028}', '\u{2029}']) {
            if let Some(quoted) = line.trim_start().strip_prefix('>') {
                self.quoted.extend(lines_of(quoted.trim_start_matches(['>', ' '])));
                continue;
            }
            let mut from = 0;
            for tag in QUOTE_TAG.captures_iter(line) {
                let whole = tag.get_match();
                // Between quote marks, a tag is part of a unit's name.
                if line.len() <= MAX_LINE_CHARS
                    && line[..whole.start()].matches('"').count() % 2 == 1
                    && line[whole.end()..].contains('"')
                {
                    continue;
                }
                self.push(&line[from..whole.start()]);
                from = whole.end();
                match (tag[1].is_empty(), self.open_quotes) {
                    (true, _) => self.open_quotes += 1,
                    (false, 0) => self.stray.append(&mut self.own),
                    (false, _) => self.open_quotes -= 1,
                }
            }
            self.push(&line[from..]);
        }
    }

    fn push(&mut self, text: &str) {
        if self.open_quotes > 0 { &mut self.quoted } else { &mut self.own }.extend(lines_of(text));
    }
}

fn lines_of(text: &str) -> impl Iterator<Item = Piece> {
    let lines = text.lines().map(|line| EDGE_TAGS.replace_all(line, "").trim().to_owned());
    lines.filter(|line| !line.chars().all(|c| c.is_whitespace() || is_invisible(c))).map(Piece::Line)
}

/// It begins as a header, an order, a roster's field or a line of a battle report does.
pub fn begins_a_statement(line: &str) -> bool {
    let tokens = short_tokens(line);
    // Alone, the other verbs are more likely the last word of a unit's description.
    let is_order = |(verb, rest): (Verb, &[Token])| !rest.is_empty() || matches!(verb, Verb::Hold | Verb::Ready);
    let unnumbered = tokens.split_first().filter(|(first, _)| first.number().is_some()).map(|(_, rest)| rest);
    HEADINGS.prefix(&tokens).is_some()
        || VERBS.prefix(unnumbered.unwrap_or(&tokens)).is_some_and(is_order)
        || ROSTER_FIELDS.prefix(&tokens).is_some()
        || is_report_line(&tokens)
}

pub fn is_end(line: &str) -> bool {
    HEADINGS.whole(&short_tokens(line)) == Some(Heading::End)
}

fn short_tokens(line: &str) -> Vec<Token> {
    if line.len() > 4 * MAX_LINE_CHARS { Vec::new() } else { tokenize(line) }
}

/// The blocks, and the lines outside them. What stands above the first block is story, and is left out.
fn find_blocks(pieces: &[Piece]) -> (Vec<Block>, Vec<&str>) {
    let mut blocks = Vec::<Block>::new();
    let mut loose = Vec::new();
    let mut open = false;
    let mut in_code = false;
    let mut began_in_code = false;
    for (at, piece) in pieces.iter().enumerate() {
        let Piece::Line(line) = piece else {
            in_code = matches!(piece, Piece::CodeBegins);
            // A rule just under a header is an ornament.
            let divides = matches!(piece, Piece::Divider) && blocks.last().is_some_and(|block| !block.lines.is_empty());
            open &= (in_code || !began_in_code) && !divides;
            continue;
        };
        let tokens = short_tokens(line);
        let next = || {
            pieces[at + 1..]
                .iter()
                .find_map(|piece| if let Piece::Line(line) = piece { Some(short_tokens(line)) } else { None })
        };
        if let Some(header) = header(line, &tokens, next) {
            open = !matches!(header, Header::Approve { .. });
            began_in_code = in_code;
            if blocks.is_empty() {
                loose.clear();
            }
            blocks.push(Block { header, lines: Vec::new() });
        } else if HEADINGS.whole(&tokens) == Some(Heading::End) {
            open = false;
        } else if let Some(block) = blocks.last_mut().filter(|_| open) {
            block.lines.push(line.clone());
        } else {
            loose.push(line.as_str());
        }
    }
    blocks.retain(|block| !block.lines.is_empty() || !matches!(block.header, Header::Roster | Header::Battle { .. }));
    (blocks, loose)
}

fn header(line: &str, tokens: &[Token], next_line: impl Fn() -> Option<Vec<Token>>) -> Option<Header> {
    let (first, others) = tokens.split_at_checked(1)?;
    let tokens = [&split_figures(first), others].concat();
    let (heading, rest) = HEADINGS.prefix(&tokens)?;
    match heading {
        Heading::Orders => {
            Some(Header::Orders { turn: turn_number(rest)?, plus: super::tokens::trim(line).ends_with('+') })
        }
        Heading::Check => Some(Header::Check { turn: turn_number(rest)? }),
        Heading::Roster => rest.is_empty().then_some(Header::Roster),
        Heading::Approve => {
            let (code, turn) = rest.split_last()?;
            Some(Header::Approve { turn: turn_number(turn)?, code: fold_lookalikes(code.word()).to_uppercase() })
        }
        Heading::Battle => {
            let words: Vec<&str> = rest.iter().map(Token::word).filter(|word| !word.is_empty()).collect();
            let numbers: Vec<&str> = words.iter().flat_map(|word| word.split(' ')).collect();
            if numbers.len() == 2 && numbers.iter().all(|number| number.parse::<u32>().is_ok()) {
                return Some(Header::Battle { battle: numbers.join("-") });
            }
            // "Battle of the bridge" is story, unless a report follows it.
            let named = (1..=6).contains(&rest.len()) && next_line().is_some_and(|line| is_report_line(&line));
            (named || matches!(rest, [place] if is_coordinate(place))).then(|| Header::Battle { battle: phrase(rest) })
        }
        Heading::End => None,
    }
}

/// The one number among words such as "for turn".
fn turn_number(tokens: &[Token]) -> Option<u32> {
    let parts = split_figures(tokens);
    let mut words = parts.iter().map(Token::word).filter(|word| !word.is_empty() && TURN_WORDS.get(word).is_none());
    words.next()?.parse().ok().filter(|_| words.next().is_none())
}

fn is_report_line(tokens: &[Token]) -> bool {
    ANSWERS.prefix(tokens).is_some()
        || (1..tokens.len()).any(|at| LOSSES.prefix(&tokens[at..]).is_some_and(|(_, rest)| rest.len() <= 4))
}

fn is_coordinate(token: &Token) -> bool {
    let first = token.word().split(|c| c == ' ' || is_dash(c)).next().unwrap_or_default();
    let letters = first.trim_end_matches(|c: char| c.is_ascii_digit());
    letters.len() < first.len()
        && (1..=2).contains(&letters.chars().count())
        && letters.chars().all(char::is_alphabetic)
}

/// The line after an `ORDERS` that names no turn.
fn under_a_bare_header<'a>(lines: &[&'a str]) -> Option<&'a str> {
    lines.windows(2).find(|pair| HEADINGS.whole(&short_tokens(pair[0])) == Some(Heading::Orders)).map(|pair| pair[1])
}

/// The first line that was plainly meant for a BATTLE block.
fn headless_report<'a>(lines: &[&'a str]) -> Option<&'a str> {
    let is_loss = |tokens: &[Token]| {
        (1..tokens.len().min(4)).any(|at| LOSSES.prefix(&tokens[at..]).is_some_and(|(_, rest)| rest.len() <= 2))
    };
    let has_losses = lines.iter().any(|line| is_loss(&short_tokens(line)));
    let is_meant = |tokens: &[Token]| match (HEADINGS.prefix(tokens), ANSWERS.prefix(tokens)) {
        (Some((Heading::Battle, [number, rest @ ..])), _) => {
            number.word().starts_with(|c: char| c.is_ascii_digit()) && ANSWERS.prefix(rest).is_some()
        }
        (_, Some((Answer::Confirm, [code]))) => {
            code.word().chars().count() == 4 && !code.text.contains(char::is_lowercase)
        }
        (_, Some((Answer::Winner | Answer::Draw, rest))) => rest.len() <= 3 && has_losses,
        _ => false,
    };
    lines.iter().copied().find(|line| is_meant(&short_tokens(line)))
}

/// The first line that was plainly meant as an order or a header.
fn headless_order<'a>(lines: &[&'a str]) -> Option<&'a str> {
    let lines: Vec<(&str, Vec<Token>)> = lines.iter().map(|&line| (line, short_tokens(line))).collect();
    let begins_with_verb = |tokens: &[Token]| VERBS.prefix(tokens).is_some() && tokens.len() <= 6;
    let is_heading = |tokens: &[Token]| matches!(HEADINGS.prefix(tokens), Some((Heading::Orders, _)));
    let several = lines
        .iter()
        .filter(|(_, tokens)| begins_with_verb(tokens) || (is_heading(tokens) && tokens.len() <= 2))
        .count()
        > 1;
    let is_order = |tokens: &[Token]| {
        let has_verb = (0..tokens.len().min(4)).any(|at| VERBS.prefix(&tokens[at..]).is_some());
        let priced = split_figures(tokens).iter().any(|part| FIGURES.get(part.word()) == Some(Figure::Points));
        let numbered_heading = is_heading(tokens) && tokens.iter().take(4).any(|token| token.number().is_some());
        let placed = tokens.len() <= 8 && tokens.last().is_some_and(is_coordinate);
        let after_verb = VERBS.prefix(tokens).map_or(&[][..], |(_, rest)| rest);
        let headed = HEADINGS.prefix(tokens).is_some_and(|(_, rest)| is_heading(tokens) && begins_with_verb(rest));
        (has_verb && (placed || numbered_heading))
            || headed
            || (after_verb.len() <= 3 && after_verb.iter().skip(1).any(is_coordinate))
            || EVERYONE.whole(after_verb).is_some()
            || (priced && VERBS.prefix(tokens).is_some())
            || (several && begins_with_verb(tokens))
    };
    lines.into_iter().find(|(line, tokens)| is_order(tokens) && !line.ends_with('?')).map(|(line, _)| line)
}
