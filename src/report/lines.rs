//! A block's lines as a receipt or a report shows them.

use serde::Serialize;

use crate::orders;
use crate::orders::lines::Line;
use crate::orders::mistake::Mistake;
use crate::rules::Points;
use crate::rules::name::{Name, fold};
use crate::rules::ruleset::Bilingual;
use crate::rules::verdict::{Effect, Refusal, Verdict};
use crate::stage::Judged;

#[derive(Serialize)]
pub struct LineView {
    pub number: usize,
    pub text: String,
    /// The same in the plain form, if it was worded freely.
    plain: Option<Bilingual>,
    private: bool,
    effect: Option<Effect>,
    cost: Points,
    /// The treasury after this line and those above it.
    left: Points,
    replaced: bool,
    pub refusal: Option<Refusal>,
    pub mistake: Option<Mistake>,
    /// It is refused only because another line is.
    pub follows: bool,
}

impl LineView {
    pub fn is_refused(&self) -> bool {
        self.refusal.is_some() || self.mistake.is_some()
    }

    fn unjudged<T>(line: &Line<T>) -> Self {
        let mistake = line.reading.as_ref().err().cloned();
        Self {
            number: line.number,
            text: line.text.clone(),
            plain: line.plain.clone(),
            private: line.private,
            effect: None,
            cost: 0,
            left: 0,
            replaced: false,
            refusal: None,
            mistake,
            follows: false,
        }
    }

    /// The lines that could not be read.
    pub fn mistakes<T>(lines: &[Line<T>]) -> Vec<Self> {
        lines.iter().map(Self::unjudged).filter(Self::is_refused).collect()
    }
}

/// A player's orders, and what they do to the treasury.
#[derive(Serialize)]
pub struct OrdersView {
    pub lines: Vec<LineView>,
    pub refused: usize,
    /// Which of the lines is the first that others failed because of.
    first_cause: Option<usize>,
    opening: Points,
    income: Points,
    windfall: i64,
    spent: Points,
    closing: Points,
    abandoned: Vec<Name>,
}

impl OrdersView {
    pub fn of(judged: &Judged) -> Self {
        let account = &judged.account;
        let mut verdicts = account.verdicts.iter();
        let mut left = account.available();
        let line = |line: &Line<_>| {
            let mut view = LineView::unjudged(line);
            match line.reading.as_ref().ok().and_then(|_| verdicts.next()) {
                Some(Verdict::Accepted { effect, cost }) => (view.effect, view.cost) = (Some(effect.clone()), *cost),
                Some(Verdict::Refused(refusal)) => view.refusal = Some(refusal.clone()),
                Some(Verdict::Replaced) => view.replaced = true,
                None => {}
            }
            left -= view.cost;
            LineView { left, ..view }
        };
        let mut lines: Vec<LineView> = judged.lines.iter().map(line).collect();
        let first_cause = mark_consequences(&mut lines);
        let refused = lines.iter().filter(|line| line.is_refused()).count();
        let spent = lines.iter().map(|line| line.cost).sum();
        Self {
            lines,
            refused,
            first_cause,
            opening: account.opening,
            income: account.income,
            windfall: account.windfall,
            spent,
            closing: account.closing,
            abandoned: account.abandoned.clone(),
        }
    }
}

/// A line that names a group or a unit which a refused line would have made fails with that line.
fn mark_consequences(lines: &mut [LineView]) -> Option<usize> {
    let missing = |line: &LineView| match &line.refusal {
        Some(
            Refusal::GroupNotFormed { group: name }
            | Refusal::NoSuchGroup { typed: name, .. }
            | Refusal::NoSuchUnit { typed: name, .. },
        ) => Some(name.clone()),
        _ => None,
    };
    let causes: Vec<(usize, String)> = (lines.iter().enumerate())
        .filter(|(_, line)| {
            line.is_refused() && missing(line).is_none() && orders::makes_something(&line.text, line.plain.as_ref())
        })
        .map(|(at, line)| (at, format!(" {} ", fold(&line.text))))
        .collect();
    let mut first = None;
    for line in lines {
        let Some(name) = missing(line) else { continue };
        let cause = causes.iter().find(|(_, text)| text.contains(&format!(" {} ", name.key()))).map(|&(at, _)| at);
        line.follows = cause.is_some() || matches!(line.refusal, Some(Refusal::GroupNotFormed { .. }));
        first = first.into_iter().chain(cause).min();
    }
    first
}
