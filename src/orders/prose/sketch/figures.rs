//! Which of the numbers in a unit's description is its price, and which its size.

use super::pieces::{Keyword, Part, Piece, What};
use super::{MOST_MODELS, Reader, Setting, Spot};
use crate::orders::mistake::Mistake;
use crate::orders::prose::cues::Cue;
use crate::orders::prose::scan::Mark;
use crate::orders::words::Figure;

/// A number with no label is a price from this much.
const LEAST_PRICE: u32 = 20;
const MOST_COPIES: u32 = 6;

impl Reader<'_> {
    /// Numbers that no word follows.
    fn bare_numbers(&self) -> Vec<(Spot, u32)> {
        let bare = |(spot, what)| match what {
            What::Number(number) if self.next_to(spot, 1) != Some(What::Word) => Some((spot, number)),
            _ => None,
        };
        self.spots().filter_map(bare).collect()
    }

    fn take_price(&mut self) -> Option<(u32, bool)> {
        let labelled =
            |(spot, what)| if let What::Figure(Figure::Points, price) = what { Some((spot, price)) } else { None };
        let labelled: Vec<(Spot, u32)> = self.spots().filter_map(labelled).collect();
        let follows = |(part, _): Spot, mark| self.parts[part].after == Some(mark);
        let mut prices = self.bare_numbers();
        prices.retain(|&(spot, price)| {
            price >= LEAST_PRICE
                || follows(spot, Mark::Plus) && !self.follows_a_leader(spot)
                || (follows(spot, Mark::Dash) && spot.0 + 1 == self.parts.len())
        });
        let stated_sum = prices
            .iter()
            .chain(&labelled)
            .filter(|(spot, _)| follows(*spot, Mark::Equals))
            .max_by_key(|(spot, _)| *spot)
            .copied();
        let largest =
            if labelled.is_empty() { &prices } else { &labelled }.iter().rev().max_by_key(|(_, price)| *price).copied();
        let (spot, mut price) = stated_sum.or(largest)?;
        let is_added =
            |&&(other, _): &&(Spot, u32)| other > spot && follows(other, Mark::Plus) && !self.parts[other.0].bracketed;
        price = prices.iter().chain(&labelled).filter(is_added).fold(price, |sum, (_, more)| sum.saturating_add(*more));
        let first = self.parts[spot.0].pieces[spot.1].words.start;
        // «Гидра, хэви: -80» is a line of the player's accounts.
        let is_an_expense = first == 1 || first > 1 && self.text.words[first - 2].is_mark();
        if self.setting == Setting::Order
            && follows(spot, Mark::Minus)
            && spot.1 == 0
            && !self.parts[spot.0].bracketed
            && !is_an_expense
        {
            self.object(Mistake::OutOfRange {
                figure: Figure::Points,
                min: 0,
                max: crate::orders::details::MAX_POINTS,
            });
        }
        let is_each = first.checked_sub(1).is_some_and(|before| self.text.words[before].key == "по")
            || self.spots().any(|(_, what)| what == What::Keyword(Keyword::Each));
        self.cut_out(spot);
        Some((price, is_each))
    }

    pub(super) fn take_price_and_size(&mut self, mut count: Option<u32>) {
        let mut price = self.take_price();
        if price.is_none() && count >= Some(LEAST_PRICE) && self.setting != Setting::Order && self.sketch.slot.is_some()
        {
            price = count.take().map(|price| (price, false));
        }
        // "Meltagun x2" counts wargear.
        let is_about_the_unit =
            |(part, at): Spot| self.parts[part].pieces[..at].iter().all(|piece| piece.what != What::Word);
        let stated = self.spots().find_map(|(spot, what)| match what {
            What::Figure(Figure::Models, models) => Some((spot, models)),
            // «Коммандосы, 15 орков»
            What::Number(models @ 2..=MOST_MODELS) if count.is_none() && self.counts_men(spot) => Some((spot, models)),
            What::Times(models) if is_about_the_unit(spot) && self.next_to(spot, 1) != Some(What::Word) => {
                Some((spot, models))
            }
            _ => None,
        });
        let bare = || {
            self.bare_numbers().into_iter().find(|&(spot, models)| {
                (1..=MOST_MODELS).contains(&models)
                    && is_about_the_unit(spot)
                    && (self.parts[spot.0].after != Some(Mark::Plus)
                        || models < LEAST_PRICE && self.follows_a_leader(spot))
            })
        };
        let summed = self.sum_in_brackets();
        let size = stated.or_else(|| {
            bare()
                .filter(|&(spot, _)| !self.is_added_to(spot))
                .filter(|_| count.is_none() && summed.is_none() || price.is_some_and(|(_, is_each)| is_each))
        });
        if let Some(((part, _), _)) = size {
            self.sketch.models_guessed = self.parts[part].after == Some(Mark::About);
        }
        // «9 + экзарх»
        let has_a_leader = size.is_some_and(|(spot, _)| {
            let is_one_more = |first: &Piece| {
                first.what == What::Word && (stated.is_none() || Cue::Sergeant.is(&self.text.words[first.words.start]))
            };
            self.next_part(spot).is_some_and(|next| next.after == Some(Mark::Plus) && is_one_more(&next.pieces[0]))
        });
        let has_a_leader = has_a_leader || size.is_some_and(|(spot, _)| self.follows_a_leader(spot));
        self.sketch.models_guessed |= has_a_leader;
        let counts_squads = size.is_some_and(|(spot, _)| self.counts_squads(spot));
        if let Some((spot, _)) = size {
            let is_of_men = self.counts_men(spot);
            self.parts[spot.0].pieces.truncate(if is_of_men { 1 } else { usize::MAX });
            self.cut_out(spot);
        }
        let mut size = size.map(|(_, models)| models + u32::from(has_a_leader));
        // «2 отряда по 15 термагантов»
        if counts_squads && count.is_some() {
            std::mem::swap(&mut size, &mut count);
        }
        let (mut models, mut points) = (size.or(count), price.map(|(price, _)| price));
        match (count, size, price) {
            (Some(copies @ ..=MOST_COPIES), Some(_), Some((_, true))) => self.sketch.copies = copies,
            (Some(copies @ 2..=MOST_COPIES), Some(each), Some((sum, false))) if sum % copies == 0 && each != copies => {
                (self.sketch.copies, points) = (copies, Some(sum / copies));
            }
            (_, _, Some((each, true))) => points = Some(each.saturating_mul(models.unwrap_or(1))),
            _ => {}
        }
        if models.is_none() {
            (models, self.sketch.models_guessed) = (summed.or_else(|| self.counted_after_the_name()), true);
        }
        let figures = [(Figure::Models, models), (Figure::Points, points)];
        self.sketch.details.figures.extend(figures.into_iter().filter_map(|(figure, value)| Some((figure, value?))));
    }

    fn counts_men(&self, (part, at): Spot) -> bool {
        let pieces = &self.parts[part].pieces;
        let is_alone = self.parts[part + 1..]
            .iter()
            .find(|next| !next.pieces.is_empty())
            .is_none_or(|next| next.after != Some(Mark::Plus));
        at == 0
            && pieces.len() == 2
            && is_alone
            && self.parts[part].after != Some(Mark::Plus)
            && pieces.get(1).is_some_and(|next| Cue::Men.is(&self.text.words[next.words.start]))
    }

    /// Whether a number is the first of «2 отряда по 15» or «2х15».
    fn counts_squads(&self, (part, at): Spot) -> bool {
        let piece = &self.parts[part].pieces[at];
        match &self.text.words[piece.words.end..] {
            [next, ..] if Cue::Squads.is(next) => true,
            [next, ..] if matches!(piece.what, What::Times(_)) => next.number().is_some(),
            [sign, size, ..] => sign.is_a_times_sign() && size.number().is_some(),
            _ => false,
        }
    }

    pub(super) fn next_part(&self, (part, at): Spot) -> Option<&Part> {
        self.parts[part + 1..]
            .iter()
            .find(|next| !next.pieces.is_empty())
            .filter(|_| at + 1 == self.parts[part].pieces.len())
    }

    /// «Сержант + 9»
    fn follows_a_leader(&self, (part, at): Spot) -> bool {
        let start = self.parts[part].pieces[at].words.start;
        let is_alone = start >= 3 && self.text.words[start - 3].is_mark();
        is_alone && self.text.words[start - 1].is(Mark::Plus) && Cue::Sergeant.is(&self.text.words[start - 2])
    }

    /// In «жрец 55 + ранец 25» the first number is a price too.
    fn is_added_to(&self, spot: Spot) -> bool {
        let is_priced = |next: &Part| {
            next.after == Some(Mark::Plus)
                && next.pieces.last().is_some_and(|last| matches!(last.what, What::Number(_)))
        };
        let after = &self.text.words[self.parts[spot.0].pieces[spot.1].words.end..];
        let is_in_a_sum = after.first().is_some_and(|next| next.is(Mark::Plus))
            && after.get(1).is_some_and(|next| next.number().is_some())
            && after.iter().any(|word| word.is(Mark::Equals));
        !self.parts[spot.0].bracketed && (is_in_a_sum || self.next_part(spot).is_some_and(is_priced))
    }

    /// «Тактический отряд, 10 десантников»: few squads have so many of one weapon.
    fn counted_after_the_name(&self) -> Option<u32> {
        let first = self.parts.iter().find(|part| !part.pieces.is_empty())?;
        match first.pieces[..] {
            [Piece { what: What::Number(count @ 5..=MOST_MODELS), .. }, Piece { what: What::Word, .. }]
                if self.setting != Setting::Order =>
            {
                Some(count)
            }
            _ => None,
        }
    }

    /// «(9 бойцов + сержант)» is ten models.
    fn sum_in_brackets(&self) -> Option<u32> {
        let leading =
            |part: &Part| if let What::Number(count) = part.pieces.first()?.what { Some(count) } else { None };
        let mut parts = self.parts.iter().filter(|part| !part.pieces.is_empty()).skip_while(|part| !part.bracketed);
        let first = leading(parts.next()?).filter(|count| (4..=MOST_MODELS).contains(count))?;
        let added: Vec<u32> = parts
            .take_while(|part| part.bracketed && part.after == Some(Mark::Plus))
            .map(|part| leading(part).unwrap_or(1))
            .collect();
        (!added.is_empty()).then(|| added.into_iter().fold(first, u32::saturating_add))
    }
}
