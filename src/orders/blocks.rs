//! Finds the blocks in a message, and notices what was meant as one but is not.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::body::Body;
use super::headless::{headless_order, headless_report, under_a_bare_header};
use super::pieces::{Piece, Sorted};
use super::prose::headers;
use super::tokens::{Token, is_coordinate, phrase, short_tokens, split_figures, tokenize};
use super::word_files::{self, COMMON};
use super::words::{ANSWERS, Answer, HEADINGS, Heading, LOSSES, ROSTER_FIELDS, TURN_WORDS, VERBS, Verb};
use super::{MAX_BLOCKS, MAX_LINE_CHARS};
use crate::rules::name::fold_lookalikes;
use crate::rules::ruleset::Revision;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Header {
    Orders {
        turn: u32,
        plus: bool,
    },
    Check {
        turn: u32,
    },
    Battle {
        battle: String,
    },
    Roster,
    /// An applicant's answers to the questions about their list.
    Answers,
    Query {
        query: Query,
    },
    Approve {
        turn: u32,
        code: String,
    },
}

/// A message that holds only one of these words is a question.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Query {
    Status,
    Army,
    Map,
    Prices,
    Help,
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
    /// «Подтверждаю», with nothing to show of what.
    BareConfirmation {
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

/// The author's own lines.
pub fn own_lines(body: &Body) -> Vec<String> {
    Sorted::of(body).own.iter().filter_map(Piece::line).map(str::to_owned).collect()
}

/// The author's lines that belong to no block: those above the first, and those further down.
pub fn outside(body: &Body) -> [Vec<String>; 2] {
    let sorted = Sorted::of(body);
    let FoundBlocks { blocks, above, loose } = find_blocks(&sorted.own, Revision::LATEST);
    // A report in free wording takes in the lines above its header.
    let is_taken = |line: &str| blocks.first().is_some_and(|first| first.lines.iter().any(|own| own == line));
    let above = above.into_iter().filter(|line| !is_taken(line)).map(str::to_owned).collect();
    [above, loose.into_iter().map(str::to_owned).collect()]
}

pub fn read(body: &Body) -> Reading {
    read_under(Revision::LATEST, body)
}

pub fn read_under(revision: Revision, body: &Body) -> Reading {
    let sorted = Sorted::of(body);
    let find_blocks = |pieces| find_blocks(pieces, revision);
    let FoundBlocks { blocks: found, loose, .. } = find_blocks(&sorted.own);
    if let (true, &[only]) = (found.is_empty(), &loose[..])
        && let Some(reading) = one_word(only, || find_blocks(&sorted.quoted).blocks)
    {
        return reading;
    }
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
        let mut quoted = find_blocks(&sorted.quoted).blocks.into_iter().filter_map(|block| match block.header {
            Header::Orders { turn, .. } => Some(Warning::OnlyQuoted { turn }),
            _ => None,
        });
        let stray = (!find_blocks(&sorted.stray).blocks.is_empty()).then_some(Warning::StrayQuote);
        let in_prose = || headers::first_like_an_order(&loose).filter(|_| !revision.is_first());
        let headless = || {
            let report = headless_report(&loose).map(|line| Warning::NoBattleHeader { line: line.to_owned() });
            report.or_else(|| {
                Some(Warning::NoHeader {
                    line: headless_order(&loose).or_else(|| under_a_bare_header(&loose)).or_else(in_prose)?.to_owned(),
                })
            })
        };
        reading.warnings.extend(stray.or_else(headless).or(quoted.next_back()));
    } else if !find_blocks(&sorted.stray).blocks.is_empty() {
        reading.warnings.push(Warning::StrayQuote);
    } else if let Some(line) = headless_order(&loose) {
        reading.warnings.push(Warning::Outside { line: line.to_owned() });
    }
    reading
}

/// A query, or a confirmation of the version that the quoted mail offers to confirm.
fn one_word(line: &str, quoted: impl Fn() -> Vec<Block>) -> Option<Reading> {
    static QUERIES: LazyLock<Vec<(Query, &str)>> = LazyLock::new(|| word_files::rows(&COMMON, "queries"));
    let tokens = short_tokens(line);
    let is_typed = |word: &str| matches!(&tokens[..], [only] if only.word() == word);
    if let Some(&(query, _)) = QUERIES.iter().find(|(_, word)| is_typed(word)) {
        return Some(Reading {
            blocks: vec![Block { header: Header::Query { query }, lines: vec![line.to_owned()] }],
            warnings: Vec::new(),
        });
    }
    let confirms = |tokens: &[Token], words| matches!(ANSWERS.prefix(tokens), Some((Answer::Confirm, rest)) if rest.len() == words);
    let is_offered = |block: &Block| matches!((&block.header, &block.lines[..]), (Header::Battle { .. }, [line]) if confirms(&short_tokens(line), 1));
    let is_bare = (0..tokens.len().min(3)).any(|at| {
        confirms(&tokens[at..], 0)
            && tokens[..at]
                .iter()
                .all(|token| matches!(token.word(), "да" | "все" | "верно" | "так" | "я" | "yes" | "i" | "ok"))
    });
    is_bare.then(|| match quoted().into_iter().find(is_offered) {
        Some(offered) => Reading { blocks: vec![offered], warnings: Vec::new() },
        None => Reading { blocks: Vec::new(), warnings: vec![Warning::BareConfirmation { line: line.to_owned() }] },
    })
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

struct FoundBlocks<'a> {
    blocks: Vec<Block>,
    /// What stands above the first block. In a post it is story.
    above: Vec<&'a str>,
    /// The other lines outside the blocks.
    loose: Vec<&'a str>,
}

fn find_blocks(pieces: &[Piece], revision: Revision) -> FoundBlocks<'_> {
    let found = cut(pieces, revision, false);
    // «Ход 3» also begins a paragraph of story, so it is a header only where a message has no better one.
    if found.blocks.is_empty() && !revision.is_first() { cut(pieces, revision, true) } else { found }
}

fn cut(pieces: &[Piece], revision: Revision, by_turn_alone: bool) -> FoundBlocks<'_> {
    let mut above = Vec::new();
    let mut blocks = Vec::<Block>::new();
    let mut loose = Vec::new();
    let mut open = false;
    let mut in_code = false;
    let mut began_in_code = false;
    let mut free = headers::Finder::new(by_turn_alone);
    for (at, piece) in pieces.iter().enumerate() {
        let Piece::Line(line) = piece else {
            in_code = matches!(piece, Piece::CodeBegins);
            // A rule just under a header is an ornament.
            let divides = matches!(piece, Piece::Divider) && blocks.last().is_some_and(|block| !block.lines.is_empty());
            open &= (in_code || !began_in_code) && !divides;
            continue;
        };
        let tokens = short_tokens(line);
        let below = || pieces[at + 1..].iter().filter_map(Piece::line);
        let plain = header(line, &tokens, || below().next().map(short_tokens));
        // «Бой 3-1, B4» has always been a header, but of a battle that could not be found.
        let names_a_place = matches!(&plain, Some(Header::Battle { battle }) if battle.contains(' '));
        let current = blocks.last().filter(|_| open).map(|block| &block.header);
        let worded = match !revision.is_first() && (plain.is_none() || names_a_place) {
            true => worded_block(&mut free, line, &loose, below(), current),
            false => None,
        };
        // Below an END, such a header would take the place of the orders above it.
        let worded = worded.filter(|block| open || blocks.iter().all(|earlier| earlier.header != block.header));
        if let Some(block) = worded.or(plain.map(|header| Block { header, lines: Vec::new() })) {
            open = !matches!(block.header, Header::Approve { .. });
            began_in_code = in_code;
            if blocks.is_empty() {
                above = std::mem::take(&mut loose);
            }
            blocks.push(block);
        } else if HEADINGS.whole(&tokens) == Some(Heading::End) {
            open = false;
        } else if let Some(block) = blocks.last_mut().filter(|_| open) {
            block.lines.push(line.clone());
        } else {
            loose.push(line.as_str());
        }
    }
    blocks.retain(|block| !block.lines.is_empty() || !matches!(block.header, Header::Roster | Header::Battle { .. }));
    for block in blocks.iter_mut().filter(|block| !revision.is_first() && block.header != Header::Roster) {
        block.lines = block.lines.iter().flat_map(|line| within_the_limit(line)).collect();
    }
    FoundBlocks { blocks, above, loose }
}

/// The beginning of a block whose header is worded freely.
fn worded_block<'a>(
    finder: &mut headers::Finder,
    line: &str,
    above: &[&str],
    below: impl Iterator<Item = &'a str> + Clone,
    current: Option<&Header>,
) -> Option<Block> {
    let in_a_report = matches!(current, Some(Header::Battle { .. }));
    let block = match finder.find(line, above, below, current.is_some() && !in_a_report)? {
        headers::Found::Orders { turn, plus, lines } => Block { header: Header::Orders { turn, plus }, lines },
        headers::Found::Battle { number, lines, is_certain } if is_certain || !in_a_report => {
            Block { header: Header::Battle { battle: number }, lines }
        }
        headers::Found::Battle { .. } => return None,
    };
    // A header that is only said again goes on with its block.
    let has_more = !block.lines.is_empty();
    Some(block).filter(|block| current != Some(&block.header) || !has_more)
}

/// A paragraph is cut between its sentences.
fn within_the_limit(line: &str) -> Vec<String> {
    let mut parts: Vec<String> = Vec::new();
    for sentence in line.split_inclusive(". ") {
        match parts.last_mut() {
            Some(part) if part.chars().count() + sentence.chars().count() <= MAX_LINE_CHARS => part.push_str(sentence),
            _ => parts.push(sentence.to_owned()),
        }
    }
    parts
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
