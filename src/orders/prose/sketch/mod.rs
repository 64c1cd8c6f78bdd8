//! A unit as a player writes it down, in an army list or an order: the slot, the price and the size may stand anywhere.

mod figures;
mod naming;
mod pieces;

use std::ops::Range;
use std::sync::LazyLock;

pub use pieces::{HINTS, KEYWORDS, Keyword};
use pieces::{Part, Piece, What};

use super::scan::{Mark, Text};
use crate::orders::MAX_NAME_CHARS;
use crate::orders::details::Details;
use crate::orders::mistake::Mistake;
use crate::orders::words::{FIGURES, Figure, SLOTS, TRAITS};
use crate::rules::name::{Name, closest, fold};
use crate::rules::ruleset::Ruleset;
use crate::rules::unit::{Slot, Tag, Unit, UnitKind};

/// A number with no label counts models up to this many.
const MOST_MODELS: u32 = 60;

fn keywords() -> impl Iterator<Item = &'static str> {
    TRAITS.spellings().chain(FIGURES.spellings()).chain(SLOTS.spellings())
}

static FOLDED_KEYWORDS: LazyLock<Vec<String>> = LazyLock::new(|| keywords().map(fold).collect());

#[derive(Clone, Copy, PartialEq)]
pub enum Setting {
    Order,
    List,
    /// A heading has given the slot, so a slot's word in a name is only a name.
    UnderHeading,
}

#[derive(Clone, Debug, Default)]
pub struct Sketch {
    pub name: String,
    pub slot: Option<Slot>,
    pub details: Details,
    /// As in "two squads of ten".
    pub copies: u32,
    pub slot_guessed: bool,
    pub models_guessed: bool,
    pub kind_guessed: bool,
    /// What follows a `+`, and may be a transport whose price is in the unit's.
    pub addition: Option<String>,
    /// What an order would be refused for. A list is forgiven it.
    pub mistake: Option<Mistake>,
}

impl Sketch {
    pub fn of(text: &Text, words: Range<usize>, skipped: &[Range<usize>], setting: Setting) -> Self {
        let parts = pieces::parts(text, words, skipped);
        let mut reader = Reader { text, parts, setting, sketch: Self { copies: 1, ..Self::default() } };
        reader.take_slot();
        let count = reader.take_name();
        reader.take_price_and_size(count);
        reader.take_the_rest();
        reader.sketch.guess_kind();
        reader.sketch
    }

    pub fn figure(&self, figure: Figure) -> Option<u32> {
        self.details.figures.get(&figure).copied()
    }

    pub fn take(&mut self, keyword: Keyword) {
        match keyword {
            Keyword::Kind(kind) => self.details.kind = Some(kind),
            Keyword::Walker => self.details.walker = true,
            Keyword::Tag(tag) => drop(self.details.tags.insert(tag)),
            Keyword::Slot(slot) => self.slot = Some(slot),
            Keyword::Role(_) | Keyword::Figure(_) | Keyword::Each => {}
        }
    }

    /// From the name, where nothing else has said it. A squad is never guessed to be a vehicle.
    pub fn guess_kind(&mut self) {
        self.kind_guessed = self.details.implied_kind().is_none();
        let words = Text::of(&self.name).words;
        for (_, hint) in HINTS.all_in(&words).filter(|_| self.kind_guessed).collect::<Vec<_>>() {
            let mut guessed = self.clone();
            guessed.take(hint);
            if guessed.details.implied_kind() != Some(UnitKind::Vehicle) || self.figure(Figure::Models) <= Some(1) {
                *self = guessed;
            }
        }
    }

    pub fn into_unit(self, rules: &Ruleset) -> Result<Unit, Mistake> {
        let slot = self.slot.ok_or(Mistake::NoSlot)?;
        let name = Name::new(&self.name);
        if name.key().is_empty() || name.as_str().chars().count() > MAX_NAME_CHARS {
            return Err(Mistake::BadName { max: MAX_NAME_CHARS });
        }
        self.mistake.map_or_else(|| self.details.into_unit(name, slot, rules), Err)
    }
}

/// Each step takes its pieces out of the parts.
struct Reader<'a> {
    text: &'a Text,
    parts: Vec<Part>,
    setting: Setting,
    sketch: Sketch,
}

/// A part and a piece in it.
type Spot = (usize, usize);

impl Reader<'_> {
    fn spots(&self) -> impl DoubleEndedIterator<Item = (Spot, What)> + '_ {
        let parts = self.parts.iter().enumerate();
        parts.flat_map(|(part, own)| own.pieces.iter().enumerate().map(move |(at, piece)| ((part, at), piece.what)))
    }

    fn next_to(&self, (part, at): Spot, step: isize) -> Option<What> {
        self.parts[part].pieces.get(at.checked_add_signed(step)?).map(|piece| piece.what)
    }

    fn typed(&self, pieces: &[Piece]) -> String {
        pieces
            .first()
            .zip(pieces.last())
            .map_or_else(String::new, |(first, last)| self.text.typed(first.words.start..last.words.end))
    }

    /// Splits the part there, so that what stood on the two sides does not run together.
    fn cut_out(&mut self, (part, at): Spot) {
        let pieces = self.parts[part].pieces.drain(at..).skip(1).collect();
        self.parts.insert(part + 1, Part { pieces, bracketed: self.parts[part].bracketed, after: None });
    }

    fn object(&mut self, mistake: Mistake) {
        self.sketch.mistake.get_or_insert(mistake);
    }

    /// A slot's word may be part of a name, as in "Storm Troops" or «Тяжёлые дестроеры».
    fn take_slot(&mut self) {
        let has_slot = self.spots().any(|(_, what)| matches!(what, What::Keyword(Keyword::Slot(_))));
        for part in &mut self.parts {
            let is_label = !has_slot
                && self.setting != Setting::Order
                && part.pieces.get(1).is_none_or(|next| next.what == What::Filler);
            for piece in &mut part.pieces {
                if let What::Keyword(Keyword::Role(slot)) = piece.what {
                    piece.what = if is_label { What::Keyword(Keyword::Slot(slot)) } else { What::Word };
                }
            }
        }
        // With no other slot, "fast vehicle" is a vehicle in that one.
        let is_split = |piece: &&mut Piece| {
            !has_slot
                && piece.what == What::Keyword(Keyword::Tag(Tag::FastVehicle))
                && piece.words.len() == 2
                && !self.text.words[piece.words.end - 1].joined
        };
        if let Some(piece) = self.parts.iter_mut().flat_map(|part| &mut part.pieces).find(is_split) {
            piece.what = What::Keyword(Keyword::Slot(Slot::Fast));
            self.sketch.details.kind = Some(UnitKind::Vehicle);
        }
        let slot_of =
            |(spot, what)| if let What::Keyword(Keyword::Slot(slot)) = what { Some((spot, slot)) } else { None };
        let slots: Vec<(Spot, Slot)> = self.spots().filter_map(slot_of).collect();
        let is_text = |what| matches!(what, Some(What::Word | What::Keyword(Keyword::Slot(_))));
        let alone = slots.iter().find(|((part, _), _)| !self.parts[*part].has_words());
        let after_the_name = || {
            slots.iter().find(|(spot, _)| {
                (self.setting == Setting::Order || !self.parts[spot.0].bracketed)
                    && !is_text(self.next_to(*spot, 1))
                    && self.next_to(*spot, -1).is_some()
            })
        };
        let leading = || {
            slots
                .iter()
                .find(|((part, at), _)| self.parts[*part].pieces[..*at].iter().all(|piece| piece.what != What::Word))
        };
        let in_a_name = || {
            after_the_name()
                .or_else(leading)
                .or(slots.last().filter(|_| self.setting == Setting::Order))
                .filter(|_| self.setting != Setting::UnderHeading)
        };
        let infantry = || {
            let is_alone = |&((part, _), what): &(Spot, What)| {
                what == What::Keyword(Keyword::Kind(UnitKind::Infantry)) && !self.parts[part].has_words()
            };
            self.spots()
                .find(is_alone)
                .filter(|(spot, _)| {
                    self.setting == Setting::List || self.setting == Setting::Order && self.parts[spot.0].bracketed
                })
                .map(|(spot, _)| (spot, Slot::Troops))
        };
        // Under any heading, "HQ Warboss" and "Elite 4 Nobz" give their own.
        let opening = || {
            slots.first().filter(|&&(spot, slot)| {
                spot == (0, 0)
                    && (slot == Slot::Hq && self.typed(&self.parts[0].pieces[..1]).len() <= 4
                        || matches!(self.next_to(spot, 1), Some(What::Number(..=MOST_MODELS))))
            })
        };
        let chosen = alone.or_else(in_a_name).or_else(opening).copied().or_else(infantry);
        for &((part, at), slot) in slots.iter().filter(|&&other| Some(other) != chosen) {
            let follows_a_quote =
                at > 0 && self.text.words[self.parts[part].pieces[at - 1].words.start].quote.is_some();
            if chosen.is_some_and(|(_, chosen)| chosen != slot) && follows_a_quote {
                self.object(Mistake::Repeated { typed: self.typed(&self.parts[part].pieces[at..=at]) });
            }
            self.parts[part].pieces[at].what = What::Word;
        }
        if let Some((spot, slot)) = chosen {
            self.sketch.slot = Some(slot);
            self.sketch.slot_guessed = self.parts[spot.0].after == Some(Mark::About);
            // "Troops 2:" numbers the slot.
            let is_numbered = matches!(self.next_to(spot, 1), Some(What::Number(..10)))
                && self.next_part((spot.0, spot.1 + 1)).is_some_and(|next| next.after == Some(Mark::Colon));
            self.parts[spot.0].pieces.truncate(if is_numbered { spot.1 + 1 } else { usize::MAX });
            self.cut_out(spot);
        }
    }

    /// Returns the number that stands before the name.
    fn take_name(&mut self) -> Option<u32> {
        let is_text = |piece: &Piece| {
            matches!(piece.what, What::Word | What::Keyword(Keyword::Kind(_) | Keyword::Tag(_) | Keyword::Walker))
        };
        let part = self.parts.iter().position(|part| !part.bracketed && part.pieces.iter().any(is_text))?;
        let pieces = &self.parts[part].pieces;
        let start = pieces.iter().position(is_text)?;
        let word = |piece: &Piece| &self.text.words[piece.words.start];
        let is_quoted = word(&pieces[start]).quote.is_some();
        let goes_on = |piece: &&Piece| {
            let begins_wargear =
                matches!(word(piece).key.as_str(), "с" | "со" | "with" | "w") && word(piece).quote.is_none();
            !is_quoted
                && !begins_wargear
                && (is_text(piece) || piece.what == What::Filler || word(piece).joined && piece.words.len() == 1)
        };
        let mut end = start + 1 + pieces[start + 1..].iter().take_while(goes_on).count();
        while pieces[end - 1].what == What::Filler {
            end -= 1;
        }
        // «Воины 3, 10 моделей»
        let has_a_size = self.spots().any(|(_, what)| matches!(what, What::Figure(Figure::Models, _)));
        let is_numbered = matches!(pieces[end..], [Piece { what: What::Number(..10), .. }]);
        end += usize::from(is_numbered && has_a_size && !is_quoted);
        let counted = pieces[..start]
            .iter()
            .rposition(|piece| matches!(piece.what, What::Number(1..=MOST_MODELS) | What::Times(_)));
        let count = counted.and_then(|at| {
            if let What::Number(count) | What::Times(count) = pieces[at].what { Some(count) } else { None }
        });
        let typed = self.typed(&pieces[start..end]);
        self.sketch.name =
            count.filter(|_| !is_quoted).map_or_else(|| typed.clone(), |count| naming::after_a_count(&typed, count));
        self.parts[part].pieces.drain(counted.unwrap_or(start) + 1..end);
        self.cut_out((part, counted.unwrap_or(start)));
        count
    }

    fn take_the_rest(&mut self) {
        for part in std::mem::take(&mut self.parts) {
            let mut pieces = &part.pieces[..];
            while let Some(first) = pieces.first() {
                let length = wargear_length(pieces, part.bracketed);
                match first.what {
                    _ if length > 0 => self.take_wargear(&pieces[..length], &part),
                    What::Figure(figure, value) if self.sketch.figure(figure).is_none() => {
                        self.sketch.details.figures.insert(figure, value);
                    }
                    What::Figure(..) if !part.bracketed => {
                        self.object(Mistake::Repeated { typed: self.typed(&pieces[..1]) })
                    }
                    What::Keyword(Keyword::Kind(kind)) if self.sketch.details.kind.is_some_and(|own| own != kind) => {
                        self.object(Mistake::Repeated { typed: self.typed(&pieces[..1]) });
                    }
                    What::Keyword(keyword) => self.sketch.take(keyword),
                    What::Number(_) | What::Times(_) if !part.bracketed && part.after != Some(Mark::Plus) => {
                        self.object(Mistake::NotInDescription { typed: self.typed(&pieces[..1]), suggestion: None });
                    }
                    _ => {}
                }
                pieces = &pieces[length.max(1)..];
            }
        }
    }

    fn take_wargear(&mut self, pieces: &[Piece], part: &Part) {
        let typed = self.typed(pieces);
        // What is left of «он у меня герой».
        if matches!(typed.to_lowercase().as_str(), "он" | "она" | "это" | "he" | "she") {
            return;
        }
        let (first, before) =
            (pieces[0].words.start, pieces[0].words.start.checked_sub(1).map(|at| &self.text.words[at]));
        let rides = before.is_some_and(|word| matches!(word.key.as_str(), "in" | "в" | "во"));
        if rides && (self.text.is_capitalised(first) || self.text.words[first].quote.is_some()) {
            self.sketch.details.transport = Some(Name::new(&typed));
            return;
        }
        if self.setting == Setting::Order && !part.bracketed && self.sketch.mistake.is_none() {
            self.sketch.mistake = pieces.iter().find_map(|piece| self.near_miss(piece));
        }
        // «10 всадников» may be the unit's size, in a word that is not known for one.
        if matches!(pieces[0].what, What::Number(count) if count >= 5 || part.after.is_none())
            && self.sketch.models_guessed
            && self.sketch.details.wargear.is_empty()
        {
            self.object(Mistake::NotInDescription { typed: typed.clone(), suggestion: None });
        }
        if part.after == Some(Mark::Plus) && !part.bracketed {
            self.sketch.addition.get_or_insert_with(|| typed.clone());
        }
        let start = if rides { first - 1 } else { first };
        self.sketch.details.wargear.push(self.text.typed(start..pieces[pieces.len() - 1].words.end));
    }

    /// A word that was probably meant as a keyword, and so must not pass for wargear.
    fn near_miss(&self, piece: &Piece) -> Option<Mistake> {
        let word = &self.text.words[piece.words.start];
        if piece.what != What::Word || word.quote.is_some() {
            return None;
        }
        let before_a_number =
            self.text.words.get(piece.words.end).is_some_and(|next| next.number().is_some_and(|number| number < 100));
        let (length, slips) = (word.key.chars().count(), usize::from(word.letters() > 4 || before_a_number));
        let is_near = |folded: &str| {
            folded.chars().count().abs_diff(length) <= slips && strsim::osa_distance(&word.key, folded) <= slips
        };
        let is_near_any = word.letters() > 1 && FOLDED_KEYWORDS.iter().any(|folded| is_near(folded));
        let suggestion =
            is_near_any.then(|| closest(&word.key, keywords())).flatten().filter(|keyword| is_near(&fold(keyword)));
        let is_a_figure = word.key.starts_with(|c: char| c.is_ascii_digit());
        // «Силовая броня» is wargear, though it holds a keyword.
        let is_missed = suggestion.as_ref().is_some_and(|keyword| fold(keyword) != word.key || before_a_number);
        (is_missed || is_a_figure).then(|| Mistake::NotInDescription {
            typed: self.text.typed(piece.words.clone()),
            suggestion: suggestion.filter(|keyword| fold(keyword) != word.key),
        })
    }
}

/// How many of the pieces, from the first, are one item of wargear.
fn wargear_length(pieces: &[Piece], bracketed: bool) -> usize {
    let is_word = |at: usize| pieces.get(at).is_some_and(|piece| piece.what == What::Word);
    let opens = match pieces[0].what {
        What::Number(_) | What::Times(_) => is_word(1),
        What::Keyword(_) => bracketed && is_word(1),
        what => what == What::Word,
    };
    let run = pieces.iter().take_while(|piece| opens && !matches!(piece.what, What::Figure(..))).count();
    let closes = |piece: &Piece| {
        matches!(piece.what, What::Word | What::Times(_)) || (bracketed && matches!(piece.what, What::Keyword(_)))
    };
    pieces[..run].iter().rposition(closes).map_or(0, |last| last + 1)
}
