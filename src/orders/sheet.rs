//! A player's orders for a turn: which blocks stand, and what their lines mean.

use serde::{Deserialize, Serialize};

use super::MAX_LINE_CHARS;
use super::blocks::{Block, Header};
use super::line::LineReader;
use super::lines::{Line, prepare};
use super::rereading;
use super::tokens::{Token, tokenize};
use super::words::{VERBS, Verb};
use crate::rules::World;
use crate::rules::order::Order;
use crate::rules::state::Player;

/// The lines that stand, as typed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    pub public: Vec<String>,
    pub private: Vec<String>,
}

impl Standing {
    pub fn public(text: &str) -> Self {
        Self { public: text.lines().map(str::to_owned).collect(), private: Vec::new() }
    }

    /// A block replaces the earlier one of its sort, unless it only adds to it.
    pub fn take(&mut self, block: &Block, private: bool) {
        let lines = if private { &mut self.private } else { &mut self.public };
        if !block.adds() {
            lines.clear();
        }
        lines.extend(block.lines.iter().cloned());
    }

    pub fn lines(&self) -> impl Iterator<Item = &String> {
        self.public.iter().chain(&self.private)
    }

    pub fn is_ready(&self) -> bool {
        self.lines().any(|line| says_ready(line))
    }
}

fn says_ready(line: &str) -> bool {
    line.len() <= MAX_LINE_CHARS && VERBS.whole(&tokenize(line)) == Some(Verb::Ready)
}

impl Block {
    pub fn adds(&self) -> bool {
        matches!(self.header, Header::Orders { plus: true, .. })
            || (!self.lines.is_empty() && self.lines.iter().all(|line| says_ready(line)))
    }
}

/// Each line is read in the plain form if it can be, which keeps the meaning that it has always had.
pub(super) fn read_lines(world: World, army: Option<&Player>, mut lines: Vec<Line<Vec<Token>>>) -> Vec<Line<Order>> {
    let tokens: Vec<Vec<Token>> =
        lines.iter_mut().filter_map(|line| line.reading.as_mut().ok().map(std::mem::take)).collect();
    let mut reader = LineReader::new(world, army);
    let mut readings = reader.read_all(&tokens).into_iter();
    let read = |Line { number, text, private, reading, plain }: Line<Vec<Token>>| Line {
        number,
        text,
        private,
        reading: reading.and_then(|_| readings.next().expect("one reading for each readable line")),
        plain,
    };
    let lines: Vec<Line<Order>> = lines.into_iter().map(read).collect();
    if world.rules.revision.is_first() { lines } else { rereading::freely(world, army, &reader, lines) }
}

/// The public lines, then the private ones that do not repeat them.
pub fn read(world: World, army: &Player, standing: &Standing) -> Vec<Line<Order>> {
    let private = prepare(&standing.private).into_iter().map(|line| Line { private: true, ..line });
    let mut lines = read_lines(world, Some(army), prepare(&standing.public).into_iter().chain(private).collect());
    if !standing.private.is_empty() {
        let mut unmatched: Vec<Order> =
            lines.iter().filter(|line| !line.private).filter_map(|line| line.reading.clone().ok()).collect();
        // A repeated movement line is kept: it must still replace the ones between.
        lines.retain(|line| {
            let order = line.reading.as_ref().ok().filter(|order| line.private && !order.is_movement());
            order
                .and_then(|order| unmatched.iter().position(|public| public == order))
                .map(|at| unmatched.swap_remove(at))
                .is_none()
        });
    }
    lines
}

/// The lines that could be read, for the rules to judge.
pub fn understood<T>(lines: &[Line<T>]) -> Vec<&T> {
    lines.iter().filter_map(|line| line.reading.as_ref().ok()).collect()
}
