//! Headers as players word them: «Заявка на 1 ход», "Turn 3 orders", «Отыграли бой 3-1».

use std::sync::LazyLock;

use serde::Deserialize;

use super::cues::Cue;
use super::endings;
use super::glossary::Glossary;
use super::orders::{Act, SENSES, Sense, is_coordinate};
use super::report;
use super::scan::{Form, Mark, Slang, Text, Word};
use crate::orders::MAX_LINE_CHARS;
use crate::orders::word_files::{self, COMMON};

/// Free wording is looked for in this many lines of a message, which keeps the work on a huge one small.
const LINES_SEARCHED: usize = 200;
/// As in «Заявка 5-го полка на 3 ход».
const OWN_WORDS: usize = 4;
/// In words and marks, with room for a row of stars on each side.
const LONGEST_HEADER: usize = 60;
/// Further into a paragraph, a bare 5-10 is a range or a score.
const OPENING_WORDS: usize = 16;
/// In words and marks.
const SHORT_ORDER: usize = 10;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Role {
    Orders,
    Turn,
    Adds,
    Battle,
    Filler,
}

static WORDS: LazyLock<Glossary<Role>> = LazyLock::new(|| Glossary::new(word_files::rows(&COMMON, "headers")));

pub enum Found {
    /// `lines` are what follows the header on its line, or what it closes.
    Orders { turn: u32, plus: bool, lines: Vec<String> },
    /// Without the word "battle" before it, a number such as 3-1 may be a score.
    Battle { number: String, lines: Vec<String>, is_certain: bool },
}

pub struct Finder {
    by_turn_alone: bool,
    searched: usize,
    has_found: bool,
}

fn scan(line: &str) -> Text {
    Text::of_line(&line[..line.floor_char_boundary(4 * MAX_LINE_CHARS)], &Slang::default())
}

impl Finder {
    pub fn new(by_turn_alone: bool) -> Self {
        Self { by_turn_alone, searched: 0, has_found: false }
    }

    /// `in_orders` says that a block of orders is open, which only the word "battle" can end.
    pub fn find<'a>(
        &mut self,
        line: &str,
        above: &[&str],
        below: impl Iterator<Item = &'a str> + Clone,
        in_orders: bool,
    ) -> Option<Found> {
        self.searched += 1;
        if self.searched > LINES_SEARCHED || (self.by_turn_alone && self.has_found) {
            return None;
        }
        let text = scan(line);
        let near = below.take(LINES_SEARCHED / 10);
        let found = self
            .orders(&text, line, near.clone())
            .or_else(|| closing(&text, above).filter(|_| self.by_turn_alone && near.clone().next().is_none()))
            .or_else(|| battle(&text, line, above, near, in_orders));
        self.has_found |= found.is_some();
        found
    }

    /// The header is the beginning of any sentence of the line, or follows its "so".
    fn orders<'a>(&self, text: &Text, line: &str, mut below: impl Iterator<Item = &'a str>) -> Option<Found> {
        // "Away this weekend, so for turn 4 just top up"
        let follows_a_reason = |&at: &usize| {
            (Cue::ForTurn.is(&text.words[at])
                || WORDS.find(&text.words[at..]).is_some_and(|(role, _)| role == Role::Turn))
                && (1..=at.min(2)).any(|length| SENSES.find(&text.words[at - length..]) == Some((Sense::But, length)))
        };
        let within = (1..text.words.len().min(LONGEST_HEADER)).filter(follows_a_reason);
        let starts = text.sentences().into_iter().map(|sentence| sentence.start).chain(within);
        let mut headers = starts.filter_map(|start| Heading::at(text, start));
        let heading = headers.find(|heading| heading.says_orders || self.by_turn_alone)?;
        let rest = text.words[heading.end..]
            .iter()
            .position(|word| !word.is_mark() || word.is(Mark::Plus))
            .map(|at| text.from(heading.end + at));
        let rest = rest.filter(|rest| rest != "+");
        let is_followed_by_orders = rest.as_deref().is_some_and(|rest| is_like_an_order(rest, true))
            || below.any(|line| is_like_an_order(line, true));
        // «Заявку на 3 ход пришлю завтра» must not replace the orders that stand, and «Заявка на 3 ход» alone need not.
        let plus = heading.adds || line.trim_end().ends_with('+') && rest.is_none();
        is_followed_by_orders.then_some(Found::Orders { turn: heading.turn, plus, lines: Vec::from_iter(rest) })
    }
}

/// «…Это ход 5», at the very end of a message, is the header of all before it.
fn closing(text: &Text, above: &[&str]) -> Option<Found> {
    let last = text.sentences().pop()?;
    let opens = |&at: &usize| Cue::This.is(&text.words[at]) && (at == last.start || text.words[at - 1].is_mark());
    let heading = last.clone().take(OPENING_WORDS).filter(opens).find_map(|at| Heading::at(text, at + 1))?;
    let before = text.typed(0..last.start);
    let lines: Vec<String> =
        above.iter().map(|&line| line.to_owned()).chain([before]).filter(|line| !line.is_empty()).collect();
    lines.iter().take(LINES_SEARCHED).any(|line| is_like_an_order(line, false)).then_some(Found::Orders {
        turn: heading.turn,
        plus: heading.adds,
        lines,
    })
}

#[derive(Clone, Copy, Default)]
struct Heading {
    turn: u32,
    says_orders: bool,
    adds: bool,
    end: usize,
}

impl Heading {
    /// The longest run of a header's words that ends at a mark.
    fn at(text: &Text, start: usize) -> Option<Self> {
        let words = &text.words;
        let role = |at: usize| WORDS.find(words.get(at..)?).map(|(role, _)| role);
        let (mut so_far, mut best, mut own_words) = (Self::default(), None, 0);
        let mut turn = None;
        // The role of the last word that is neither a mark nor a filler.
        let mut before = None;
        // Whether marks stand between the writer's own words and the header's.
        let mut is_set_apart = true;
        for at in start..=words.len().min(start + LONGEST_HEADER) {
            let word = words.get(at);
            // «ход 3 орда на б1» has no mark.
            let leads_to_an_order = own_words == 0
                && best.is_none()
                && turn.is_some()
                && word.is_some_and(|word| !word.is_mark())
                && role(at).is_none_or(|role| role == Role::Filler)
                && begins_an_order(text, at);
            let ends = word.is_none_or(|word| word.is_mark() && !word.is(Mark::Hash)) || leads_to_an_order;
            // «Орки, ход 6» is set apart from its writer's words. "Turn 2 results" is the title of something else.
            let is_a_title =
                is_set_apart && words.get(at).is_none_or(|end| !end.is(Mark::Comma) || begins_an_order(text, at));
            if let Some(turn) = turn.filter(|_| ends && (own_words == 0 || so_far.says_orders || is_a_title)) {
                best = Some(Self { turn, end: at, ..so_far });
            }
            let Some(word) = word else { break };
            let own = role(at);
            // "This turn I march" names no turn.
            let may_be_roman =
                at > 0 && role(at - 1) == Some(Role::Turn) && !(word.key == "i" && words[at - 1].key.is_ascii());
            let form = word.roman().filter(|_| may_be_roman).map_or(word.form, Form::Number);
            match (form, own) {
                (Form::Mark(Mark::Question), _) => return None,
                (Form::Mark(_), _) | (_, Some(Role::Filler)) => {}
                (_, Some(Role::Turn)) if turn.is_none() || at > 0 && !words[at - 1].is_mark() => {}
                (_, Some(Role::Orders)) => so_far.says_orders = true,
                (_, Some(Role::Adds)) if best.is_none() || word.bracketed => so_far.adds = true,
                (Form::Number(number) | Form::Ordinal(number), _)
                    if turn.is_none()
                        && (role(at + 1) == Some(Role::Turn)
                            || before == Some(Role::Turn)
                            || before == Some(Role::Orders) && words.get(at + 1).is_none_or(Word::is_mark)) =>
                {
                    turn = Some(number);
                }
                _ if best.is_none()
                    && own_words < OWN_WORDS
                    && SENSES.find(&words[at..]).is_none_or(|(sense, _)| {
                        !matches!(sense, Sense::Not | Sense::If | Sense::Or | Sense::Doubt | Sense::Later | Sense::Past)
                    }) =>
                {
                    let is_the_headers = |at: usize| role(at) == Some(Role::Turn) || words[at].number().is_some();
                    is_set_apart &= !(at > start && is_the_headers(at - 1) || role(at + 1) == Some(Role::Turn));
                    own_words += 1
                }
                _ => break,
            }
            if !word.is_mark() && own != Some(Role::Filler) {
                before = own;
            }
        }
        best
    }
}

/// A battle's number, in a message that says how it ended or answers its report.
fn battle<'a>(
    text: &Text,
    line: &str,
    above: &[&str],
    mut below: impl Iterator<Item = &'a str>,
    in_orders: bool,
) -> Option<Found> {
    let words = &text.words;
    let at = (0..words.len()).find(|&at| report::battle_number(words, at).is_some())?;
    let is_battle = |word: &Word| WORDS.find(std::slice::from_ref(word)).is_some_and(|(role, _)| role == Role::Battle);
    let is_certain = words[..at].iter().rev().filter(|word| !word.is_mark()).take(2).any(is_battle);
    let is_reported = report::has_verdict(text)
        || below.any(|line| report::has_verdict(&scan(line)))
        || above.iter().rev().take(3).any(|line| report::has_verdict(&scan(line)));
    let is_alone = words
        .iter()
        .all(|word| word.is_mark() || word.number().is_some() || WORDS.find(std::slice::from_ref(word)).is_some());
    let is_a_report = is_reported || is_certain && is_alone;
    if !is_a_report || (!is_certain && (in_orders || at > OPENING_WORDS)) {
        return None;
    }
    let told_above = above
        .iter()
        .rev()
        .take(LINES_SEARCHED / 10)
        .rev()
        .skip_while(|line| is_certain && is_alone || !report::has_verdict(&scan(line)));
    let lines = told_above.copied().chain([line]).map(str::to_owned).collect();
    Some(Found::Battle { number: report::battle_number(words, at)?, lines, is_certain })
}

/// A line that was probably meant as an order, by its words alone.
pub fn first_like_an_order<'a>(lines: &[&'a str]) -> Option<&'a str> {
    lines.iter().copied().take(LINES_SEARCHED).find(|line| is_like_an_order(line, false))
}

/// Whether the words after a header with no mark are an order, and not the rest of a sentence about that turn.
fn begins_an_order(text: &Text, at: usize) -> bool {
    let clause = &text.words[at..];
    let length = clause.iter().skip(1).take(SHORT_ORDER).take_while(|word| !word.is_mark()).count() + 1;
    let is_told = clause[..length].iter().take(3).any(|word| endings::is_past(&word.key));
    let has_verb =
        SENSES.all_in(&clause[..length]).any(|(_, sense)| matches!(sense, Sense::Act(act) if act != Act::Ready));
    !is_told && (has_verb || (at..text.words.len()).any(|at| is_coordinate(text, at)))
        || is_like_an_order(&text.from(at), false)
}

/// Under a header, less is needed.
fn is_like_an_order(line: &str, is_headed: bool) -> bool {
    let text = scan(line);
    let is_order = |sentence: std::ops::Range<usize>| {
        let words = &text.words[sentence.clone()];
        let senses: Vec<(usize, Sense)> = SENSES.all_in(words).collect();
        let acts =
            || senses.iter().filter_map(|(_, sense)| if let Sense::Act(act) = sense { Some(*act) } else { None });
        let has_place = sentence.clone().any(|at| is_coordinate(&text, at));
        let is_economy =
            acts().any(|act| matches!(act, Act::Recruit | Act::Replenish | Act::Repair | Act::Disband | Act::Equip));
        let is_priced = words.iter().any(|word| word.number() >= Some(20));
        let is_hedged = senses.iter().any(|(_, sense)| {
            matches!(sense, Sense::Not | Sense::Doubt | Sense::Later) || *sense == Sense::Past && !is_headed
        });
        let has_figures =
            words.iter().any(|word| word.is(Mark::Arrow) || word.key.starts_with(|c: char| c.is_ascii_digit()))
                || senses.iter().any(|(_, sense)| *sense == Sense::Experience);
        let names_something = words.len() <= SHORT_ORDER && sentence.clone().skip(1).any(|at| text.is_capitalised(at));
        let is_terse = words.iter().filter(|word| word.form == Form::Letters && word.letters() > 2).count() <= 3;
        match words.last().is_some_and(|last| last.is(Mark::Question)) {
            true => false,
            false
                if senses.iter().any(|(_, sense)| *sense == Sense::All)
                    && acts().any(|act| act == Act::Hold)
                    && words.len() <= SHORT_ORDER
                    && !is_hedged =>
            {
                true
            }
            false if is_headed => {
                has_place
                    || Cue::Skips.begins(words)
                    || is_priced
                    || acts().any(|act| matches!(act, Act::Hero | Act::Leader))
                    || !is_hedged && (acts().next().is_some() || is_terse || has_figures || names_something)
            }
            false => {
                !is_hedged
                    && (is_economy
                        || has_place && (is_terse || acts().next().is_some())
                        || is_priced && acts().any(|act| act == Act::Buy))
            }
        }
    };
    text.sentences().into_iter().any(is_order)
}
