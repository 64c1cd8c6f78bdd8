//! Gifts, ceded land and pacts, however they are worded. They name another army, which no other order does, so they are
//! picked out of the lines before the rest is read.

use std::ops::Range;
use std::sync::LazyLock;

use serde::Deserialize;

use super::lines::Line;
use super::mistake::Mistake;
use super::prose::glossary::Glossary;
use super::prose::mentions::Known;
use super::prose::orders::{SENSES, Sense, is_coordinate};
use super::prose::scan::{Mark, Slang, Text};
use super::sheet::{self, Standing};
use super::word_files::{self, DEALS};
use super::words::Verb;
use super::{MAX_LINE_CHARS, MAX_LINES, PLACE_WORDS, plain};
use crate::rules::World;
use crate::rules::diplomacy::{Deal, Pact};
use crate::rules::map::Place;
use crate::rules::name::Name;
use crate::rules::order::Order;
use crate::rules::state::{Game, PlayerId};

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Word {
    /// Points or land, by what else the clause holds.
    Give,
    Truce,
    Alliance,
    War,
    /// With a pact after it, the same as war.
    Break,
    Refuse,
    Filler,
}

static WORDS: LazyLock<Glossary<Word>> = LazyLock::new(|| Glossary::new(word_files::rows(&DEALS, "words")));

/// The same as [`sheet::read`], in a game with other armies.
pub fn read(world: World, game: &Game, id: PlayerId, standing: &Standing) -> Vec<Line<Order>> {
    let mut rest = standing.clone();
    let mut deals = Vec::new();
    let reader = LazyLock::new(|| Reader::new(world, game, id));
    for (private, lines) in [(false, &mut rest.public), (true, &mut rest.private)] {
        let readable = (1..=MAX_LINES).zip(lines).filter(|_| !world.rules.revision.is_first());
        for (number, line) in readable.filter(|(_, line)| may_hold_one(line)) {
            let line_of = |(text, reading): (String, Result<Order, Mistake>)| {
                let written = reading.as_ref().ok().map(|order| plain::write(world, order));
                let plain = written.filter(|plain| ![&plain.en, &plain.ru].contains(&&text));
                Line { number, text, private, reading, plain }
            };
            deals.extend(reader.take_from(line).into_iter().map(line_of));
        }
    }
    let mut lines = sheet::read(world, &game[id], &rest);
    if !deals.is_empty() {
        drop_private_repeats(&mut deals);
        lines.append(&mut deals);
        lines.sort_by_key(|line| (line.private, line.number));
    }
    lines
}

/// Cheap, since nearly every line of nearly every campaign holds none.
fn may_hold_one(line: &str) -> bool {
    static BEGINNINGS: LazyLock<Vec<String>> = LazyLock::new(|| {
        let telling = word_files::rows::<Word>(&DEALS, "words").into_iter();
        let telling = telling.filter(|(word, _)| matches!(word, Word::Give | Word::Truce | Word::Alliance | Word::War));
        telling.map(|(_, spelling)| spelling.trim_start_matches('=').chars().take(3).collect()).collect()
    });
    let line = line.to_lowercase();
    let is_telling = |word: &str| BEGINNINGS.iter().any(|beginning| word.starts_with(beginning));
    line.chars().count() <= MAX_LINE_CHARS && line.split(|c: char| !c.is_alphabetic()).any(is_telling)
}

/// A gift that is sent privately as well as posted is one gift.
fn drop_private_repeats(deals: &mut Vec<Line<Order>>) {
    let mut public: Vec<Order> = deals.iter().filter(|one| !one.private).flat_map(|one| one.reading.clone()).collect();
    deals.retain(|line| {
        let repeated = public.iter().position(|order| line.private && line.reading.as_ref() == Ok(order));
        repeated.map(|at| public.swap_remove(at)).is_none()
    });
}

struct Reader<'a> {
    world: World<'a>,
    slang: Slang,
    others: Known<Name>,
    own: Known<()>,
    is_on: bool,
}

/// What a clause holds.
#[derive(Default)]
struct Clause {
    words: Vec<Word>,
    /// For each mention, the armies that it could be.
    players: Vec<Vec<Name>>,
    places: Vec<Place>,
    numbers: Vec<u32>,
    unknown: Vec<usize>,
    names_own_forces: bool,
    is_denied: bool,
    begins_with_its_verb: bool,
}

impl<'a> Reader<'a> {
    fn new(world: World<'a>, game: &Game, id: PlayerId) -> Self {
        let slang = Slang::new(&world.rules.slang);
        let (mut others, mut own) = (Known::default(), Known::default());
        for other in game.player_ids().into_iter().filter(|&other| other != id) {
            others.add(game[other].name.clone(), game[other].name.as_str(), &slang);
        }
        for name in game[id].groups.iter().map(|group| &group.name).chain(game[id].units().map(|unit| &unit.name)) {
            own.add((), name.as_str(), &slang);
        }
        Self { world, slang, others, own, is_on: game.diplomacy.on }
    }

    /// Leaves in the line only what is no deal.
    fn take_from(&self, line: &mut String) -> Vec<(String, Result<Order, Mistake>)> {
        let text = Text::of_line(line, &self.slang);
        let mut found = Vec::new();
        for sentence in text.sentences().into_iter().filter(|one| !text.words[one.end - 1].is(Mark::Question)) {
            let mut senses = SENSES.all_in(&text.words[sentence.clone()]);
            let is_conditional = senses.any(|(_, sense)| matches!(sense, Sense::If | Sense::Doubt));
            for words in clauses(&text, sentence) {
                let clause = self.tag(&text, words.clone());
                let Some(reading) = clause.order(&text).transpose() else { continue };
                let choices = reading.iter().map(|order| plain::write(self.world, order)).collect();
                let reading = match () {
                    () if is_conditional => Err(Mistake::Conditional { choices }),
                    () if clause.is_denied => Err(Mistake::Negated { choices }),
                    () => reading,
                };
                // With no diplomacy, loose talk of war and peace is story.
                if reading.is_err() && !self.is_on {
                    continue;
                }
                let typed = text.typed(words);
                *line = line.replacen(&typed, "", 1);
                found.push((typed, reading));
            }
        }
        if !found.is_empty() {
            let is_leftover = |c: char| !c.is_alphanumeric() && !"«\"+".contains(c);
            *line = line.trim_start_matches(is_leftover).trim_end_matches([' ', ',']).to_owned();
            if !line.contains(char::is_alphabetic) {
                line.clear();
            }
        }
        found
    }

    fn tag(&self, text: &Text, words: Range<usize>) -> Clause {
        let mut clause = Clause::default();
        let mut at = words.start;
        while at < words.end {
            let rest = &text.words[at..words.end];
            let other = self.others.find(text, at);
            let is_whole = other.as_ref().is_some_and(|other| other.is_whole());
            let known = WORDS.find(rest).filter(|_| rest[0].quote.is_none() && !is_whole && !is_coordinate(text, at));
            at += if let Some((word, length)) = known {
                clause.begins_with_its_verb |= at == words.start && word != Word::Filler;
                clause.is_denied |= word == Word::Refuse;
                clause.words.push(word);
                length
            } else if let Some((place, length)) = self.place(text, at..words.end).filter(|_| !is_whole) {
                clause.places.push(place);
                length
            } else if let Some(own) = self.own.find(text, at).filter(|_| !is_whole && rest[0].number().is_none()) {
                clause.names_own_forces = true;
                own.length
            } else if let Some(other) = other {
                clause.players.push(other.best(|name| Some(name.clone())));
                other.length
            } else if let Some(number) = rest[0].number().filter(|_| !matches!(rest[0].key.as_str(), "a" | "an")) {
                clause.numbers.push(number);
                1
            } else {
                let sense = SENSES.find(rest);
                clause.is_denied |= matches!(sense, Some((Sense::Not, _)));
                let is_idle = matches!(sense, Some((Sense::Filler | Sense::Link(_) | Sense::And | Sense::Not, _)));
                clause.unknown.extend((!is_idle && !rest[0].is_mark() && !rest[0].bracketed).then_some(at));
                sense.filter(|_| is_idle).map_or(1, |(_, length)| length)
            };
        }
        clause
    }

    fn place(&self, text: &Text, words: Range<usize>) -> Option<(Place, usize)> {
        let (map, at) = (self.world.map, words.start);
        if is_coordinate(text, at) {
            return Some((map.find_by_sound(&text.typed(at..at + 2))?, 2));
        }
        let longest = text.words[words].iter().take(PLACE_WORDS).take_while(|word| !word.is_mark()).count();
        (1..=longest).rev().find_map(|length| Some((map.find_inflected(&text.typed(at..at + length))?, length)))
    }
}

/// Between commas, and "and" where a verb follows it.
fn clauses(text: &Text, sentence: Range<usize>) -> Vec<Range<usize>> {
    let words = &text.words[sentence.clone()];
    let deals = WORDS.all_in(words).filter(|&(_, word)| word != Word::Filler).map(|(at, _)| at);
    let acts = SENSES.all_in(words).filter(|(_, sense)| matches!(sense, Sense::Act(_))).map(|(at, _)| at);
    let last_verb = deals.chain(acts).max().map_or(0, |at| sentence.start + at);
    let parts = |&at: &usize| {
        let word = &text.words[at];
        let joins = at < last_verb && matches!(SENSES.find(&text.words[at..]), Some((Sense::And | Sense::But, 1)));
        word.quote.is_none() && !word.bracketed && (word.is(Mark::Comma) || word.is(Mark::Stop) || joins)
    };
    let ends = sentence.clone().filter(parts).chain([sentence.end]);
    let mut start = sentence.start;
    ends.map(|end| std::mem::replace(&mut start, end + 1)..end).filter(|words| !words.is_empty()).collect()
}

impl Clause {
    /// None if it is some other order, or story.
    fn order(&self, text: &Text) -> Result<Option<Order>, Mistake> {
        let has = |word| self.words.contains(&word);
        let pacts: Vec<Pact> = [(Word::Truce, Pact::Truce), (Word::Alliance, Pact::Alliance)]
            .into_iter()
            .filter_map(|(word, pact)| has(word).then_some(pact))
            .collect();
        let (verb, deal) = match (&pacts[..], &self.places[..], &self.numbers[..]) {
            ([_, ..], [], []) if has(Word::Break) || has(Word::War) => (Verb::War, Some(Deal::War)),
            ([], [], []) if has(Word::War) => (Verb::War, Some(Deal::War)),
            (&[pact], [], []) => (verb_of(Deal::Offer(pact)), Some(Deal::Offer(pact))),
            ([pact, ..], ..) => (verb_of(Deal::Offer(*pact)), None),
            _ if !has(Word::Give) => return Ok(None),
            (_, &[place], []) => (Verb::Cede, Some(Deal::Cede(place))),
            (_, [], &[points]) if points > 0 => (Verb::Give, Some(Deal::Give(points.into()))),
            (_, places, _) => (if places.is_empty() { Verb::Give } else { Verb::Cede }, None),
        };
        let typed = |&at: &usize| text.typed(at..at + 1);
        let is_terse = self.begins_with_its_verb && (1..=3).contains(&self.unknown.len());
        let with = match (&self.players[..], deal) {
            ([], _) if self.names_own_forces || self.is_denied => return Ok(None),
            ([], Some(Deal::War)) if self.unknown.len() > 1 => return Ok(None),
            // The rules will say that there is no such army, and suggest one.
            ([], Some(deal)) if is_terse && (self.unknown.len() == 1 || !matches!(deal, Deal::Give(_))) => {
                Name::new(&self.unknown.iter().map(typed).collect::<Vec<_>>().join(" "))
            }
            ([], _) if self.unknown.is_empty() && !pacts.is_empty() => return Err(Mistake::WrongForm { verb }),
            ([], _) => return Ok(None),
            ([names], _) if names.len() > 1 => {
                return Err(Mistake::WhichName { typed: text.typed(0..text.words.len()), choices: names.clone() });
            }
            _ if self.unknown.len() > 3 && !self.begins_with_its_verb => return Ok(None),
            ([names], _) if self.unknown.is_empty() && !self.names_own_forces => names[0].clone(),
            _ => {
                let unclear = self.unknown.first().map(|at| Mistake::Unclear { typed: typed(at), verb });
                return Err(unclear.unwrap_or(Mistake::WrongForm { verb }));
            }
        };
        Ok(Some(Order::Deal { with, deal: deal.ok_or(Mistake::WrongForm { verb })? }))
    }
}

pub fn verb_of(deal: Deal) -> Verb {
    match deal {
        Deal::Give(_) => Verb::Give,
        Deal::Cede(_) => Verb::Cede,
        Deal::Offer(Pact::Truce) => Verb::Truce,
        Deal::Offer(Pact::Alliance) => Verb::Alliance,
        Deal::War => Verb::War,
    }
}
