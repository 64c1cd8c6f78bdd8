//! Marks what each word of a report is: a unit on the sheet, a side, a number or a verb.

use std::ops::Range;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::orders::prose::codex;
use crate::orders::prose::glossary::Glossary;
use crate::orders::prose::mentions::{Known, Mention};
use crate::orders::prose::orders::is_coordinate;
use crate::orders::prose::scan::{Form, Mark, Slang, Text, Word};
use crate::orders::word_files::{self, REPORTS};
use crate::rules::World;
use crate::rules::battle::{Battle, Role};
use crate::rules::name::Name;
use crate::rules::state::Game;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sense {
    Me,
    Enemy,
    // These two say who won, with or without a word for winning.
    Ours,
    Theirs,
    Against,
    Won,
    Beaten,
    Draw,
    Confirm,
    Dispute,
    Concede,
    Losses,
    Lost,
    Minus,
    Died,
    Killed,
    KilledOrDied,
    Damaged,
    Damages,
    Fled,
    Absent,
    Unharmed,
    Remain,
    Was,
    BeforeAndAfter,
    Whole,
    By,
    OutOf,
    Themselves,
    Rest,
    Pronoun,
    And,
    But,
    Not,
    /// What a number beside it counts is not models.
    Turn,
    Filler,
}

pub static SENSES: LazyLock<Glossary<Sense>> = LazyLock::new(|| Glossary::new(word_files::rows(&REPORTS, "senses")));

#[derive(Clone, Debug, PartialEq)]
pub struct Fighter {
    pub role: Role,
    pub name: Name,
    pub models: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum What {
    Unit(Mention<Fighter>),
    Side(Role),
    Sense(Sense),
    Number(u32),
    Mark(Mark),
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub what: What,
    pub words: Range<usize>,
    pub bracketed: bool,
}

impl Item {
    pub fn is(&self, sense: Sense) -> bool {
        self.what == What::Sense(sense)
    }

    pub fn is_unit(&self) -> bool {
        matches!(self.what, What::Unit(_))
    }

    pub fn number(&self) -> Option<u32> {
        if let What::Number(number) = self.what { Some(number) } else { None }
    }

    pub fn side(&self) -> Option<Role> {
        if let What::Side(role) = self.what { Some(role) } else { None }
    }

    pub fn is_harm(&self) -> bool {
        use Sense::*;
        matches!(
            self.what,
            What::Sense(Lost | Minus | Died | Killed | KilledOrDied | Damaged | Damages | Fled | Absent | Remain)
                | What::Mark(Mark::Minus)
        )
    }
}

/// Two numbers joined by a dash, as in `3-1`.
pub fn battle_number(words: &[Word], at: usize) -> Option<String> {
    let (turn, next) = (words[at].number()?, words.get(at + 1)?);
    let is_in_a_run = words[at].joined || words.get(at + 2).is_some_and(|after| after.joined && !after.is_mark());
    let is_figures = words[at].key.starts_with(|c: char| c.is_ascii_digit());
    next.number()
        .filter(|&place| next.joined && !is_in_a_run && is_figures && place > 0)
        .map(|place| format!("{turn}-{place}"))
}

pub struct Tagger {
    units: Known<Fighter>,
    /// By the names of the players and of their groups.
    sides: Known<Role>,
    codices: Glossary<String>,
    side_of_codex: Vec<(Option<String>, Role)>,
    author: Option<Role>,
}

impl Tagger {
    pub fn new(world: World, game: &Game, battle: &Battle, author: Option<Role>, slang: &Slang) -> Self {
        let (mut units, mut sides) = (Known::default(), Known::default());
        for role in Role::BOTH {
            let side = battle.side(role);
            for name in side.groups().chain([&game[side.player].name]) {
                sides.add(role, name.as_str(), slang);
            }
            for unit in side.units(game) {
                let fighter = Fighter { role, name: unit.name.clone(), models: unit.models() };
                units.add_id(fighter.clone(), &unit.id);
                units.add(fighter, unit.name.as_str(), slang);
            }
        }
        let side_of_codex = Role::BOTH.map(|role| (game[battle.side(role).player].codex.clone(), role)).into();
        Self { units, sides, codices: codex::glossary(world.rules), side_of_codex, author }
    }

    pub fn items(&self, text: &Text, words: Range<usize>) -> Vec<Item> {
        let mut items: Vec<Item> = Vec::new();
        let mut at = words.start;
        while at < words.end {
            let (what, length) = self.item(text, at);
            items.push(Item { what, words: at..at + length, bracketed: text.words[at].bracketed });
            at += length;
        }
        items
    }

    /// The longest reading wins, and of equals the first that is listed here.
    fn item(&self, text: &Text, at: usize) -> (What, usize) {
        let words = &text.words[at..];
        let sense_at = |at: usize| SENSES.find(text.words.get(at..)?).map(|(sense, _)| sense);
        let is_score = words.len() > 2
            && words[0].number().and(words[2].number()).is_some()
            && words[1].is(Mark::Colon)
            && words[1].span.end == words[2].span.start;
        let counts_turns = sense_at(at + 1) == Some(Sense::Turn)
            || at > 0 && sense_at(at - 1) == Some(Sense::Turn) && text.words[at - 1].key.is_ascii();
        match words[0].form {
            Form::Mark(mark) => return (What::Mark(mark), 1),
            _ if sense_at(at) == Some(Sense::Was) => {
                let is_a_size = words.get(1).and_then(Word::number).is_some()
                    && words.iter().skip(2).take(4).any(|word| {
                        SENSES.find(std::slice::from_ref(word)).is_some_and(|(sense, _)| sense == Sense::Remain)
                    });
                return (What::Sense(Sense::Filler), 1 + usize::from(is_a_size));
            }
            _ if is_score => return (What::Sense(Sense::Filler), 3),
            _ if battle_number(&text.words, at).is_some() => return (What::Sense(Sense::Filler), 2),
            Form::Number(_) | Form::Ordinal(_) if counts_turns => return (What::Sense(Sense::Filler), 1),
            _ => {}
        }
        let unit = self.units.find(text, at).map(|mention| {
            (
                mention.is_whole()
                    || mention.uninflected && SENSES.only_begins(&words[0]) && self.codices.find(words).is_none(),
                mention.length,
                What::Unit(mention),
            )
        });
        let side = self.sides.find(text, at).and_then(|mention| match mention.best(|role| Some(*role))[..] {
            [role] => Some((mention.is_whole(), mention.length, What::Side(role))),
            _ => None,
        });
        let of = |found: &Option<(bool, usize, What)>, whole| {
            found.clone().filter(|(own, ..)| *own == whole).map(|(_, length, what)| (what, length))
        };
        let sense = SENSES
            .find(words)
            .filter(|_| words[0].quote.is_none())
            .map(|(sense, length)| (self.in_person(sense), length));
        let race = self.codices.find(words).and_then(|(codex, length)| {
            let mut sides = self.side_of_codex.iter().filter(|(own, _)| own.as_ref() == Some(&codex));
            sides.next().filter(|_| sides.next().is_none()).map(|&(_, role)| (What::Side(role), length))
        });
        // «Волки» may be the army or one of its units.
        let before = at.checked_sub(1).map(|before| (text.words[before].key.as_str(), sense_at(before)));
        let after = race.as_ref().map_or(at, |(_, length)| at + length);
        let is_an_army = unit.is_none()
            || matches!(before, Some(("за", _) | (_, Some(Sense::Won | Sense::Losses))))
            || text.words.get(after).is_none_or(|next| next.is(Mark::Colon) && at == 0) && at == 0
            || matches!(sense_at(after), Some(Sense::Won | Sense::Beaten | Sense::Losses))
            || matches!(before, Some(("у" | "the", _)))
                && (after..text.words.len())
                    .take_while(|&at| !text.words[at].is(Mark::Comma) && !text.words[at].is(Mark::Stop))
                    .any(|at| self.units.find(text, at).is_some());
        let race = race.filter(|_| is_an_army);
        let place = is_coordinate(text, at).then_some((What::Sense(Sense::Filler), 2));
        let number = words[0].number().map(|number| (What::Number(number), 1));
        let readings =
            [of(&unit, true), of(&side, true), place, sense, race, of(&unit, false), of(&side, false), number];
        readings.into_iter().flatten().rev().max_by_key(|&(_, length)| length).unwrap_or((What::Unknown, 1))
    }

    fn in_person(&self, sense: Sense) -> What {
        match (sense, self.author) {
            (Sense::Me, Some(author)) => What::Side(author),
            (Sense::Enemy, Some(author)) => What::Side(author.other()),
            _ => What::Sense(sense),
        }
    }
}
