//! Marks what each word of a line is: a place, a name, a verb, or nothing that is known.

use std::ops::Range;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::orders::PLACE_WORDS;
use crate::orders::prose::glossary::Glossary;
use crate::orders::prose::item;
use crate::orders::prose::mentions::{Known, Mention};
use crate::orders::prose::scan::{Form, Mark, Text, Word};
use crate::orders::prose::sketch::{KEYWORDS, Keyword};
use crate::orders::word_files::{self, ORDERS};
use crate::orders::words::Figure;
use crate::rules::World;
use crate::rules::group::GroupKind;
use crate::rules::map::{Map, Place};
use crate::rules::name::Name;
use crate::rules::order::Sum;
use crate::rules::ruleset::{Table, Term};

/// No wargear costs less, so a smaller number with no label counts something.
pub const LEAST_PRICE: u32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Act {
    Move,
    Raid,
    Sabotage,
    Attack,
    Hold,
    Fallback,
    /// Either a move now, or where to go if beaten.
    Retreat,
    /// As «отход»: where to go if beaten, for a group that has its order already.
    Withdrawal,
    Evade,
    Form,
    Recruit,
    // What these three order depends on what is bought, added or taken.
    Buy,
    Add,
    Take,
    Replenish,
    /// Replenishing, or wargear if it has a price.
    Grow,
    /// Repair for a vehicle, and replenishing for a squad.
    Restore,
    Repair,
    Equip,
    Unequip,
    Enlarge,
    Rename,
    Transfer,
    Merge,
    Disband,
    Build,
    Upgrade,
    Hero,
    Leader,
    Ready,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Link {
    To,
    UpTo,
    From,
    Via,
    With,
    For,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sense {
    Act(Act),
    Kind(GroupKind),
    Link(Link),
    And,
    Then,
    But,
    Not,
    /// It takes back the order before it.
    Correction,
    /// It puts the whole sentence in doubt.
    If,
    /// It does so too, unless it stands in story.
    Or,
    /// A guess. It reaches as far as a "but".
    Doubt,
    /// Another time than now. It reaches forward only.
    Later,
    /// With a verb in the past it is another time, and otherwise it says which thing is meant.
    Past,
    /// What follows is a reason or a purpose.
    Because,
    /// A direction that names no territory to go to.
    Vague,
    /// A name after it is of somebody else's group.
    Foreign,
    Defeat,
    Pronoun,
    There,
    Citadel,
    All,
    Called,
    Group,
    Sum(Sum),
    Total,
    Experience,
    /// Beside a place it says what is there. Elsewhere it is any word.
    Land,
    Filler,
}

pub static SENSES: LazyLock<Glossary<Sense>> = LazyLock::new(|| Glossary::new(word_files::rows(&ORDERS, "senses")));

/// These give way to any name that is more than a likeness.
static WEAK_SENSES: LazyLock<Glossary<Sense>> =
    LazyLock::new(|| Glossary::new(word_files::rows(&ORDERS, "weak_senses")));
static BUILDINGS: LazyLock<Vec<(String, &str)>> = LazyLock::new(|| word_files::rows(&ORDERS, "buildings"));

#[derive(Clone, Debug, PartialEq)]
pub enum Thing {
    Group(Name),
    Unit(Name),
}

#[derive(Clone, Debug, PartialEq)]
pub enum What {
    Place(Place),
    /// It looks like a territory, and the map has none such.
    NoPlace,
    Name(Mention<Thing>),
    Building(String),
    /// With its other meaning, as «Налёт» has.
    Upgrade(String, Option<Sense>),
    Sense(Sense),
    /// A word of a unit's description.
    Keyword(Keyword),
    Number(u32),
    Mark(Mark),
    Unknown,
}

pub type Item = item::Item<What>;

impl Item {
    pub fn is(&self, sense: Sense) -> bool {
        self.what == What::Sense(sense)
    }

    pub fn is_mark(&self, mark: Mark) -> bool {
        self.what == What::Mark(mark)
    }

    pub fn act(&self) -> Option<Act> {
        if let What::Sense(Sense::Act(act)) = self.what { Some(act) } else { None }
    }

    pub fn mention(&self) -> Option<&Mention<Thing>> {
        if let What::Name(mention) = &self.what { Some(mention) } else { None }
    }

    pub fn is_number(&self) -> bool {
        matches!(self.what, What::Number(_))
    }

    pub fn is_name(&self) -> bool {
        matches!(self.what, What::Name(_))
    }

    pub fn is_part_of_a_name(&self) -> bool {
        matches!(&self.what, What::Name(mention) if !mention.is_whole())
    }

    pub fn is_building(&self) -> bool {
        matches!(self.what, What::Building(_))
    }

    pub fn is_slot(&self) -> bool {
        matches!(self.what, What::Keyword(Keyword::Slot(_)))
    }

    pub fn is_a_price(&self) -> bool {
        matches!(self.what, What::Number(LEAST_PRICE..))
    }

    /// Large enough to be what a unit costs.
    pub fn is_a_units_price(&self) -> bool {
        matches!(self.what, What::Number(20..))
    }

    /// A comma, or a word that parts clauses as one does.
    pub fn is_joint(&self) -> bool {
        !self.bracketed
            && matches!(
                self.what,
                What::Mark(Mark::Comma | Mark::Stop | Mark::Question)
                    | What::Sense(Sense::And | Sense::But | Sense::Then | Sense::Because)
            )
    }

    pub fn is_rather_a_unit(&self) -> bool {
        self.is_unit() && !self.is_rather_a_group()
    }

    pub fn is_place(&self) -> bool {
        matches!(self.what, What::Place(_) | What::NoPlace)
    }

    /// The groups that it could name.
    pub fn groups(&self) -> Vec<&Name> {
        let What::Name(mention) = &self.what else { return Vec::new() };
        mention.best(|thing| if let Thing::Group(name) = thing { Some(name) } else { None })
    }

    pub fn units(&self) -> Vec<&Name> {
        let What::Name(mention) = &self.what else { return Vec::new() };
        mention.best(|thing| if let Thing::Unit(name) = thing { Some(name) } else { None })
    }

    pub fn is_group(&self) -> bool {
        !self.groups().is_empty()
    }

    pub fn is_unit(&self) -> bool {
        !self.units().is_empty()
    }

    /// A unit's whole name is not part of a group's.
    pub fn is_rather_a_group(&self) -> bool {
        let What::Name(mention) = &self.what else { return false };
        mention.best(Some).iter().any(|thing| matches!(thing, Thing::Group(_)))
    }
}

/// What the words of a campaign and of one army can name.
pub struct Tagger<'a> {
    map: &'a Map,
    pub names: Known<Thing>,
    buildings: Glossary<String>,
    upgrades: Glossary<String>,
}

fn glossary_of<T: Term>(table: &Table<T>, nicknames: &[(String, &str)]) -> Glossary<String> {
    let own = table.iter().flat_map(|row| row.spellings().map(|spelling| (row.id().to_owned(), spelling)));
    // The ruleset's own words come last, so that they win.
    Glossary::new(nicknames.iter().filter(|(id, _)| table.get(id).is_some()).cloned().chain(own))
}

impl<'a> Tagger<'a> {
    pub fn new(World { rules, map }: World<'a>) -> Self {
        Self {
            map,
            names: Known::default(),
            buildings: glossary_of(&rules.buildings, &BUILDINGS),
            upgrades: glossary_of(&rules.upgrades, &[]),
        }
    }

    pub fn items(&self, text: &Text, words: Range<usize>) -> Vec<Item> {
        item::tag(text, words, |at| match text.quotation(at) {
            Some(quotation) => (self.quoted(text, &quotation), quotation.end - at),
            None => self.unquoted(text, at),
        })
    }

    /// Between quote marks there is a name, or text that means nothing to the rules.
    fn quoted(&self, text: &Text, quotation: &Range<usize>) -> What {
        let words = &text.words[quotation.clone()];
        let length = words.iter().rposition(|word| !word.is_mark()).map_or(0, |last| last + 1);
        let whole = |found: Option<(String, usize)>| found.filter(|&(_, own)| own == length).map(|(id, _)| id);
        let name = self.names.find(text, quotation.start).filter(|mention| mention.length == length);
        match (name, whole(self.upgrades.find(words))) {
            (Some(mention), upgrade) if mention.is_whole() || upgrade.is_none() => What::Name(mention),
            (_, Some(upgrade)) => What::Upgrade(upgrade, None),
            _ => self.map.find_inflected(&text.typed(quotation.clone())).map_or(What::Unknown, What::Place),
        }
    }

    fn unquoted(&self, text: &Text, at: usize) -> (What, usize) {
        let words = &text.words[at..];
        if let Form::Mark(mark) = words[0].form {
            return (What::Mark(mark), 1);
        }
        let name = self.names.find(text, at);
        let name_if = |is: &dyn Fn(&Mention<Thing>) -> bool| {
            name.as_ref().filter(|mention| is(mention)).map(|mention| (What::Name(mention.clone()), mention.length))
        };
        let sense = SENSES.find(words);
        // «Место» has the stem of «Месть».
        let is_a_filler = |length| sense == Some((Sense::Filler, length)) && !SENSES.only_begins(&words[0]);
        let upgrade = self.upgrades.find(words).filter(|&(_, length)| !is_a_filler(length)).map(|(id, length)| {
            (What::Upgrade(id, sense.filter(|&(_, own)| own == length).map(|(sense, _)| sense)), length)
        });
        let keyword = KEYWORDS.find(words).map(|(keyword, length)| (What::Keyword(keyword), length));
        let is_label = matches!(keyword, Some((What::Keyword(Keyword::Figure(_)), _)))
            && at > 0
            && text.words[at - 1].number().is_some();
        let is_a_turn = matches!(words[0].key.as_str(), "ход" | "turn")
            && words.get(1).is_some_and(|next| next.number() < Some(100) && next.number().is_some());
        // In "1 model" the number is no group, even if one is called "One".
        let is_counted =
            matches!(KEYWORDS.find(&words[1..]), Some((Keyword::Figure(Figure::Models | Figure::Points), _)));
        let may_be_in_a_name = at > 0 && text.is_capitalised(at) && !text.words[at - 1].is(Mark::Stop);
        let readings = [
            words[0].number().filter(|_| is_counted).map(|number| (What::Number(number), 1)),
            is_a_turn.then_some((What::Sense(Sense::Filler), 2)),
            name_if(&|mention| mention.outweighs(&SENSES, words)),
            place(self.map, text, at),
            keyword.clone().filter(|_| is_label),
            self.buildings.find(words).map(|(id, length)| (What::Building(id), length)),
            upgrade,
            sense.map(|(sense, length)| (What::Sense(sense), length)),
            name_if(&|mention| !mention.is_loose()),
            keyword.clone().filter(|(what, _)| matches!(what, What::Keyword(Keyword::Slot(_) | Keyword::Figure(_)))),
            WEAK_SENSES.find(words).filter(|_| !may_be_in_a_name).map(|(sense, length)| (What::Sense(sense), length)),
            name_if(&|_| true),
            keyword,
            words[0].number().map(|number| (What::Number(number), 1)),
        ];
        item::longest(readings).unwrap_or_else(|| (self.by_ear(&words[0]), 1))
    }

    fn by_ear(&self, word: &Word) -> What {
        let verb = || SENSES.find_by_ear(word).filter(|sense| matches!(sense, Sense::Act(_) | Sense::Kind(_)));
        self.buildings
            .find_by_ear(word)
            .map(What::Building)
            .or_else(|| verb().map(What::Sense))
            .unwrap_or(What::Unknown)
    }
}

/// A letter or two that touch a number, as in `B3`. `x10` is a count.
pub fn is_coordinate(text: &Text, at: usize) -> bool {
    let [letters, number, ..] = &text.words[at..] else { return false };
    let stands_alone = text.words.get(at + 2).is_none_or(|next| next.span.start > number.span.end || next.is_mark());
    letters.form == Form::Letters
        && letters.letters() <= 1 + usize::from(letters.key.is_ascii())
        && number.number().is_some()
        && number.span.start == letters.span.end
        && stands_alone
}

fn place(map: &Map, text: &Text, at: usize) -> Option<(What, usize)> {
    if is_coordinate(text, at) {
        let is_count = matches!(text.words[at].key.as_str(), "x" | "х" | "t" | "w" | "sv" | "av");
        let found = map.find_by_sound(&text.typed(at..at + 2)).map(What::Place);
        return found.or((!is_count).then_some(What::NoPlace)).map(|what| (what, 2));
    }
    if let [letter, number, ..] = &text.words[at..]
        && letter.letters() == 1
        && (number.joined || letter.key.is_ascii() && at > 0 && text.is_capitalised(at) && letter.stem == letter.key)
        && let Some(place) = number.number().and_then(|_| map.find_by_sound(&format!("{}{}", letter.key, number.key)))
    {
        // As «D-3» or «D 3».
        return Some((What::Place(place), 2));
    }
    let longest = text.words[at..].iter().take(PLACE_WORDS).take_while(|word| !word.is_mark()).count();
    (1..=longest)
        .rev()
        .find_map(|length| Some((What::Place(map.find_inflected(&text.typed(at..at + length))?), length)))
}
