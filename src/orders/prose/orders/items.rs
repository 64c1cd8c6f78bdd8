//! Marks what each word of a line is: a place, a name, a verb, or nothing that is known.

use std::ops::Range;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::orders::prose::glossary::Glossary;
use crate::orders::prose::mentions::{Known, Mention};
use crate::orders::prose::scan::{Form, Mark, Text};
use crate::orders::prose::sketch::{KEYWORDS, Keyword};
use crate::orders::word_files::{self, ORDERS};
use crate::orders::words::Figure;
use crate::rules::World;
use crate::rules::group::GroupKind;
use crate::rules::map::{Map, Place};
use crate::rules::name::Name;
use crate::rules::order::Sum;
use crate::rules::ruleset::{Table, Term};

/// No territory's name has more words than this.
const PLACE_WORDS: usize = 6;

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
    Evade,
    Form,
    Recruit,
    // What these three order depends on what is bought, added or taken.
    Buy,
    Add,
    Take,
    Replenish,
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
    /// It puts the whole sentence in doubt.
    If,
    /// A guess, or another time than now. It reaches as far as a "but".
    Doubt,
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
    Filler,
}

pub static SENSES: LazyLock<Glossary<Sense>> = LazyLock::new(|| Glossary::new(word_files::rows(&ORDERS, "senses")));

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

    pub fn is_mark(&self, mark: Mark) -> bool {
        self.what == What::Mark(mark)
    }

    pub fn act(&self) -> Option<Act> {
        if let What::Sense(Sense::Act(act)) = self.what { Some(act) } else { None }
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

fn glossary_of<T: Term>(table: &Table<T>) -> Glossary<String> {
    Glossary::new(table.iter().flat_map(|row| row.spellings().map(|spelling| (row.id().to_owned(), spelling))))
}

impl<'a> Tagger<'a> {
    pub fn new(World { rules, map }: World<'a>) -> Self {
        Self {
            map,
            names: Known::default(),
            buildings: glossary_of(&rules.buildings),
            upgrades: glossary_of(&rules.upgrades),
        }
    }

    pub fn items(&self, text: &Text, words: Range<usize>) -> Vec<Item> {
        let mut items = Vec::new();
        let mut at = words.start;
        while at < words.end {
            let (what, length) = match text.quotation(at) {
                Some(quotation) => (self.quoted(text, &quotation), quotation.end - at),
                None => self.unquoted(text, at),
            };
            items.push(Item { what, words: at..at + length, bracketed: text.words[at].bracketed });
            at += length;
        }
        items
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
            _ => self.map.find(&text.typed(quotation.clone())).map_or(What::Unknown, What::Place),
        }
    }

    /// The longest reading wins, and of equals the first that is listed here.
    fn unquoted(&self, text: &Text, at: usize) -> (What, usize) {
        let words = &text.words[at..];
        if let Form::Mark(mark) = words[0].form {
            return (What::Mark(mark), 1);
        }
        let is_sure =
            |mention: &Mention<Thing>| mention.is_whole() || mention.uninflected && SENSES.only_begins(&words[0]);
        let name = self.names.find(text, at).map(|mention| (is_sure(&mention), mention.length, What::Name(mention)));
        let name = |whole: bool| name.clone().filter(|(own, ..)| *own == whole).map(|(_, length, what)| (what, length));
        let sense = SENSES.find(words);
        let upgrade = self.upgrades.find(words).map(|(id, length)| {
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
        let readings = [
            words[0].number().filter(|_| is_counted).map(|number| (What::Number(number), 1)),
            is_a_turn.then_some((What::Sense(Sense::Filler), 2)),
            name(true),
            place(self.map, text, at),
            keyword.clone().filter(|_| is_label),
            self.buildings.find(words).map(|(id, length)| (What::Building(id), length)),
            upgrade,
            sense.map(|(sense, length)| (What::Sense(sense), length)),
            name(false),
            keyword,
            words[0].number().map(|number| (What::Number(number), 1)),
        ];
        readings.into_iter().flatten().rev().max_by_key(|&(_, length)| length).unwrap_or((What::Unknown, 1))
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
    let longest = text.words[at..].iter().take(PLACE_WORDS).take_while(|word| !word.is_mark()).count();
    (1..=longest).rev().find_map(|length| Some((What::Place(map.find(&text.typed(at..at + length))?), length)))
}
