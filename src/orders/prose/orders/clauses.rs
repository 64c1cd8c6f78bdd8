//! A stretch of a sentence that gives at most one kind of order.

use std::ops::Range;

use super::items::{Act, Item, Link, Sense, What};
use crate::orders::prose::cues::Cue;
use crate::orders::prose::endings;
use crate::orders::prose::item::words_of;
use crate::orders::prose::scan::{Mark, Text};
use crate::orders::prose::sketch::Keyword;
use crate::orders::words::Figure;

pub struct Clause<'a> {
    pub text: &'a Text,
    pub items: Vec<Item>,
    /// How many times the sentence has said "but" or "so" before it.
    pub turns: usize,
    /// It says why, and orders nothing.
    pub is_a_reason: bool,
}

impl<'a> Clause<'a> {
    pub fn new(text: &'a Text, items: Vec<Item>) -> Self {
        Self { text, items, turns: 0, is_a_reason: false }
    }

    pub fn is_cue(&self, item: &Item, cue: Cue) -> bool {
        !item.is_name() && cue.begins(&self.text.words[item.words.start..])
    }

    pub fn says(&self, cue: Cue) -> bool {
        self.any(|item| self.is_cue(item, cue))
    }

    pub fn follows_and(&self) -> bool {
        self.text.words[..self.words().start].last().is_some_and(|word| Cue::And.is(word))
    }

    /// Of the item's first word.
    pub fn key(&self, item: &Item) -> &str {
        &self.text.words[item.words.start].key
    }

    pub fn is_dative(&self, item: &Item) -> bool {
        self.text.words[item.words.clone()].iter().any(|word| endings::is_dative(&word.key))
    }

    pub fn is_quoted(&self, item: &Item) -> bool {
        self.text.words[item.words.start].quote.is_some()
    }

    pub fn words(&self) -> Range<usize> {
        words_of(&self.items)
    }

    pub fn typed(&self, item: &Item) -> String {
        self.text.typed(item.words.clone())
    }

    pub fn any(&self, is: impl Fn(&Item) -> bool) -> bool {
        self.items.iter().any(is)
    }

    pub fn has(&self, sense: Sense) -> bool {
        self.any(|item| item.is(sense))
    }

    pub fn does(&self, act: Act) -> bool {
        self.has(Sense::Act(act))
    }

    pub fn acts(&self) -> impl Iterator<Item = Act> {
        self.items.iter().filter_map(Item::act)
    }

    /// Outside brackets, which hold asides.
    pub fn unknown(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|item| item.what == What::Unknown && !item.bracketed)
    }

    pub fn has_slot(&self) -> bool {
        self.any(Item::is_slot)
    }

    pub fn has_number(&self) -> bool {
        self.any(|item| matches!(item.what, What::Number(_)))
    }

    pub fn has_name(&self) -> bool {
        self.any(Item::is_name)
    }

    pub fn has_building(&self) -> bool {
        self.any(Item::is_building)
    }

    /// The nearest item before this one that is more than a filler, and where it is.
    pub fn before(&self, at: usize) -> Option<(usize, &Item)> {
        let is_empty = |item: &Item| {
            matches!(
                item.what,
                What::Sense(Sense::Filler | Sense::Group | Sense::Kind(_)) | What::Mark(Mark::Open | Mark::Colon)
            )
        };
        self.items[..at].iter().enumerate().rfind(|(_, item)| !is_empty(item))
    }

    /// The preposition or arrow that governs an item.
    pub fn link_to(&self, at: usize) -> Option<Link> {
        match self.before(at)?.1.what {
            What::Sense(Sense::Link(link)) => Some(link),
            What::Mark(Mark::Arrow) => Some(Link::To),
            _ => None,
        }
    }

    /// What the word after a number says that it counts.
    pub fn label_of(&self, at: usize) -> Option<Figure> {
        if let What::Keyword(Keyword::Figure(figure)) = self.items.get(at + 1)?.what { Some(figure) } else { None }
    }

    pub fn is_about_movement(&self) -> bool {
        let moves = |act| matches!(act, Act::Move | Act::Raid | Act::Sabotage | Act::Attack);
        let has_route = self.any(Item::is_place) && !self.has_building();
        let is_about_a_unit = |item: &Item| {
            item.is_rather_a_unit()
                && !item.bracketed
                && !(has_route && item.is_part_of_a_name() && self.any(Item::is_rather_a_group))
        };
        self.items.iter().filter(|item| !item.bracketed).filter_map(Item::act).all(moves)
            && (has_route || self.acts().any(moves))
            && !self.any(is_about_a_unit)
    }
}
