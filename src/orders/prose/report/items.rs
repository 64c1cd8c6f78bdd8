//! Marks what each word of a report is: a unit on the sheet, a side, a number or a verb.

use std::ops::Range;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::orders::prose::codex;
use crate::orders::prose::cues::Cue;
use crate::orders::prose::endings;
use crate::orders::prose::glossary::Glossary;
use crate::orders::prose::item;
use crate::orders::prose::mentions::{Known, Mention};
use crate::orders::prose::orders::is_coordinate;
use crate::orders::prose::scan::{Form, Mark, Slang, Text, Word};
use crate::orders::word_files::{self, REPORTS};
use crate::rules::battle::{Battle, Role};
use crate::rules::group::GroupKind;
use crate::rules::name::Name;
use crate::rules::state::Game;

/// So many words after an army's name are searched for one of its units.
const WORDS_AHEAD: usize = 12;
const LONGEST_NAME: usize = 6;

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
    /// It takes back what went before it, and does not say how much of that.
    Correction,
    /// What a number beside it counts is not models.
    Measure,
    /// A part of a vehicle.
    Part,
    Weapon,
    Rose,
    /// Something that a unit does or is spoken of for, and that harms nobody.
    Deed,
    /// A whole force or its venture, of either side.
    Force,
    /// A preposition after which no winner is named.
    Circumstance,
    Filler,
}

pub static SENSES: LazyLock<Glossary<Sense>> = LazyLock::new(|| Glossary::new(word_files::rows(&REPORTS, "senses")));

/// These give way to any name.
static WEAK_SENSES: LazyLock<Glossary<Sense>> =
    LazyLock::new(|| Glossary::new(word_files::rows(&REPORTS, "weak_senses")));
static KINDS: LazyLock<Vec<(GroupKind, &str)>> = LazyLock::new(|| word_files::rows(&REPORTS, "kinds"));
static PEOPLES: LazyLock<Vec<(String, &str)>> = LazyLock::new(|| word_files::rows(&REPORTS, "peoples"));

#[derive(Clone, Debug, PartialEq)]
pub struct Fighter {
    pub role: Role,
    pub name: Name,
    pub models: u32,
    pub is_vehicle: bool,
}

impl Fighter {
    pub fn is_a_person(&self) -> bool {
        self.models == 1 && !self.is_vehicle
    }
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

pub type Item = item::Item<What>;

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
        matches!(self.what, What::Sense(sense) if sense.is_harm()) || self.what == What::Mark(Mark::Minus)
    }
}

impl Sense {
    fn is_harm(self) -> bool {
        use Sense::*;
        matches!(self, Lost | Minus | Died | Killed | KilledOrDied | Damaged | Damages | Fled | Absent | Remain)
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
    /// What each side may be called for its codex or its kind of group.
    peoples: [Glossary<()>; 2],
    author: Option<Role>,
}

impl Tagger {
    pub fn new(game: &Game, battle: &Battle, author: Option<Role>, slang: &Slang) -> Self {
        let (mut units, mut sides) = (Known::default(), Known::default());
        for role in Role::BOTH {
            let side = battle.side(role);
            for name in side.groups().chain([&game[side.player].name]) {
                sides.add(role, name.as_str(), slang);
            }
            for unit in side.units(game) {
                let fighter =
                    Fighter { role, name: unit.name.clone(), models: unit.models(), is_vehicle: unit.is_vehicle() };
                units.add_id(fighter.clone(), &unit.id);
                units.add(fighter, unit.name.as_str(), slang);
            }
        }
        let people = |role| {
            let (side, army) = (battle.side(role), &game[battle.side(role).player]);
            let is_its =
                |kind: &GroupKind| side.groups().filter_map(|name| army.group(name)).any(|group| group.kind == *kind);
            let kinds = KINDS.iter().filter(|(kind, _)| is_its(kind)).map(|(_, spelling)| *spelling);
            let own = army.codex.iter().flat_map(|own| codex::spellings(own, &PEOPLES));
            Glossary::new(own.chain(kinds).map(|spelling| ((), spelling)))
        };
        Self { units, sides, peoples: Role::BOTH.map(people), author }
    }

    pub fn items(&self, text: &Text, words: Range<usize>) -> Vec<Item> {
        item::tag(text, words, |at| {
            figures(text, at).or_else(|| speech(text, at)).unwrap_or_else(|| self.item(text, at))
        })
    }

    fn item(&self, text: &Text, at: usize) -> (What, usize) {
        let words = &text.words[at..];
        let people = self.people(words);
        let unit = self.units.find(text, at);
        let is_sure = |unit: &Mention<Fighter>| unit.is_whole() || unit.outweighs(&SENSES, words) && people.is_none();
        let unit_if = |is: &dyn Fn(&Mention<Fighter>) -> bool| {
            unit.clone().filter(is).map(|unit| (unit.length, unit)).map(|(length, unit)| (What::Unit(unit), length))
        };
        let side = self.sides.find(text, at);
        let side_if = |is_whole| match side.as_ref().filter(|side| side.is_whole() == is_whole)?.best(Some)[..] {
            [&role] => Some((What::Side(role), side.as_ref()?.length)),
            _ => None,
        };
        let is_an_army = |&(_, length): &(What, usize)| unit.is_none() || self.stands_as_an_army(text, at, length);
        let sense = |found: Option<(Sense, usize)>| {
            found.filter(|_| words[0].quote.is_none()).map(|(sense, length)| (self.in_person(sense), length))
        };
        let readings = [
            unit_if(&Mention::is_whole),
            side_if(true).filter(|side| {
                unit.as_ref().is_none_or(|unit| !is_sure(unit) || unit.length < side.1) || is_an_army(side)
            }),
            unit_if(&is_sure),
            is_coordinate(text, at).then_some((What::Sense(Sense::Filler), 2)),
            sense(as_done(text, at).map(|done| (done, 1))),
            sense(SENSES.find(words)),
            people.clone().filter(is_an_army),
            side_if(false).filter(is_an_army),
            unit_if(&|_| true),
            words[0].number().map(|number| (What::Number(number), 1)),
            sense(WEAK_SENSES.find(words)),
        ];
        item::longest(readings)
            .or_else(|| sense(Some((SENSES.find_by_ear(&words[0])?, 1))))
            .unwrap_or((What::Unknown, 1))
    }

    /// Whether the name of a side that begins at this word is in the nominative.
    pub fn may_act(&self, text: &Text, at: usize) -> bool {
        let word = &text.words[at];
        match self.sides.find(text, at) {
            Some(side) => side.uninflected,
            None if word.key.is_ascii() || word.letters() <= 3 => !Cue::Object.is(word),
            None => endings::is_nominative(&word.key, if Cue::FemininePeople.is(word) { &word.key } else { "" }),
        }
    }

    /// The side that alone is called so, or at the greater length.
    fn people(&self, words: &[Word]) -> Option<(What, usize)> {
        let [one, other] = self.peoples.each_ref().map(|people| people.find(words).map_or(0, |((), length)| length));
        (one != other).then(|| (What::Side(Role::BOTH[usize::from(other > one)]), one.max(other)))
    }

    /// «Волки» may be the army or one of its units, and «Грач» the player or his colonel.
    fn stands_as_an_army(&self, text: &Text, at: usize, length: usize) -> bool {
        use Sense::*;
        let (before, after) = (at.checked_sub(1), at + length);
        let names_a_unit_next = || {
            (after..text.words.len())
                .take(WORDS_AHEAD)
                .take_while(|&at| !text.words[at].is(Mark::Comma) && !text.words[at].is(Mark::Stop))
                .any(|at| self.units.find(text, at).is_some())
        };
        let is_a_label = at == 0
            && text.words.get(after).is_none_or(|next| {
                next.is(Mark::Colon) && (after + 1 == text.words.len() || self.units.find(text, after + 1).is_some())
            });
        let governor =
            (at.saturating_sub(2)..at).rfind(|&at| !text.words[at].is_mark() && !Cue::Article.is(&text.words[at]));
        is_a_label
            || before.is_some_and(|before| {
                Cue::InFavour.is(&text.words[before])
                    || Cue::Article.is(&text.words[before]) && !text.words[before].key.is_ascii() && names_a_unit_next()
            })
            || governor.is_some_and(|at| matches!(sense_at(text, at), Some(Won | Beaten | Against)))
            || before.is_some_and(|at| sense_at(text, at) == Some(Losses))
            || matches!(sense_at(text, after), Some(Won | Beaten | Losses | Against))
    }

    fn in_person(&self, sense: Sense) -> What {
        match (sense, self.author) {
            (Sense::Me, Some(author)) => What::Side(author),
            (Sense::Enemy, Some(author)) => What::Side(author.other()),
            _ => What::Sense(sense),
        }
    }
}

fn sense_at(text: &Text, at: usize) -> Option<Sense> {
    SENSES.find(text.words.get(at..)?).map(|(sense, _)| sense)
}

/// «Успел накрыть» is «накрыл».
fn as_done(text: &Text, at: usize) -> Option<Sense> {
    let root = text.words[at].key.strip_suffix("ть")?;
    let is_managed = Cue::Managed.is_in(&text.words[at.saturating_sub(3)..at]);
    if is_managed { sense_at(&Text::of(&format!("{root}л")), 0) } else { None }
}

/// A mark, or numbers that count no losses: a score, a turn, or a size that is followed by what is left of it.
fn figures(text: &Text, at: usize) -> Option<(What, usize)> {
    let words = &text.words[at..];
    let is_score = words.get(..3).is_some_and(|score| {
        let is_even = (score[0].span.end == score[1].span.start) == (score[1].span.end == score[2].span.start);
        score[0].number().and(score[2].number()).is_some() && score[1].is(Mark::Colon) && is_even
    });
    let measures = sense_at(text, at + 1) == Some(Sense::Measure)
        || at > 0 && sense_at(text, at - 1) == Some(Sense::Measure) && text.words[at - 1].key.is_ascii();
    let length = match words[0].form {
        Form::Mark(mark) => return Some((What::Mark(mark), 1)),
        _ if sense_at(text, at) == Some(Sense::Was) => {
            let says_what_is_left = (at + 2..at + 6).any(|at| sense_at(text, at) == Some(Sense::Remain));
            1 + usize::from(words.get(1).and_then(Word::number).is_some() && says_what_is_left)
        }
        _ if is_score => 3,
        _ if battle_number(&text.words, at).is_some() => 2,
        Form::Number(_) | Form::Ordinal(_) if measures => 1,
        _ => return None,
    };
    Some((What::Sense(Sense::Filler), length))
}

/// A quotation that is too long for a name, and tells of no harm.
fn speech(text: &Text, at: usize) -> Option<(What, usize)> {
    let quote = text.words[at].quote.filter(|&quote| at == 0 || text.words[at - 1].quote != Some(quote))?;
    let length = text.words[at..].iter().take_while(|word| word.quote == Some(quote)).count();
    let is_harmless = SENSES.all_in(&text.words[at..at + length]).all(|(_, sense)| !sense.is_harm());
    (length > LONGEST_NAME && is_harmless).then_some((What::Sense(Sense::Deed), length))
}
