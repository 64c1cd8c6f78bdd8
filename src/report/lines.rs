//! A block's lines as a receipt or a report shows them.

use serde::Serialize;

use crate::orders::mistake::Mistake;
use crate::orders::sheet::Line;
use crate::rules::Points;
use crate::rules::name::Name;
use crate::rules::verdict::{Effect, Refusal, Verdict};
use crate::stage::Judged;

#[derive(Serialize)]
pub struct LineView {
    pub number: usize,
    text: String,
    private: bool,
    effect: Option<Effect>,
    cost: Points,
    /// The treasury after this line and those above it.
    left: Points,
    replaced: bool,
    refusal: Option<Refusal>,
    mistake: Option<Mistake>,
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
            private: line.private,
            effect: None,
            cost: 0,
            left: 0,
            replaced: false,
            refusal: None,
            mistake,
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
    opening: Points,
    income: Points,
    spent: Points,
    closing: Points,
    abandoned: Vec<Name>,
}

impl OrdersView {
    pub fn of(judged: &Judged) -> Self {
        let account = &judged.account;
        let mut verdicts = account.verdicts.iter();
        let mut left = account.opening + account.income;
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
        let lines: Vec<LineView> = judged.lines.iter().map(line).collect();
        let refused = lines.iter().filter(|line| line.is_refused()).count();
        let spent = lines.iter().map(|line| line.cost).sum();
        Self {
            lines,
            refused,
            opening: account.opening,
            income: account.income,
            spent,
            closing: account.closing,
            abandoned: account.abandoned.clone(),
        }
    }
}
