//! One player's orders while they are being written, and whether one more would be accepted.

use super::{Judged, read_and_plan};
use crate::orders::lines::Line;
use crate::orders::sheet::{self, Standing};
use crate::rules::economy::{self, Common, Plan};
use crate::rules::order::Order;
use crate::rules::state::{Game, Player, PlayerId};
use crate::rules::verdict::{Effect, Verdict};
use crate::rules::{Points, World};

/// Each offer is judged together with all the lines, so beyond this many nothing is offered.
const MAX_LINES: usize = 150;

pub struct Worksheet<'a> {
    pub world: World<'a>,
    pub game: &'a Game,
    pub id: PlayerId,
    pub common: Common<'a>,
    pub standing: Standing,
    pub lines: Vec<Line<Order>>,
    pub plan: Plan,
}

/// An order that the rules accept after the lines so far, and that spoils none of them.
#[derive(Clone, Debug)]
pub struct Offer {
    pub order: Order,
    pub effect: Effect,
    pub cost: Points,
}

impl<'a> Worksheet<'a> {
    pub fn new(world: World<'a>, game: &'a Game, id: PlayerId, standing: Standing) -> Self {
        let common = Common::of(world, game);
        let (lines, plan) = read_and_plan(&common, game, id, &standing);
        Self { world, game, id, common, standing, lines, plan }
    }

    /// The same with more private lines.
    pub fn with(&self, lines: &[String]) -> Self {
        let mut standing = self.standing.clone();
        standing.private.extend_from_slice(lines);
        Self::new(self.world, self.game, self.id, standing)
    }

    /// As the orders leave it, before anything moves.
    pub fn army(&self) -> &Player {
        &self.plan.army
    }

    pub fn judged(&self) -> Judged {
        Judged { lines: self.lines.clone(), account: self.plan.account.clone() }
    }

    /// The lines that could be read.
    pub fn verdicts(&self) -> impl Iterator<Item = (&Line<Order>, &Order, &Verdict)> {
        let read = self.lines.iter().filter_map(|line| Some((line, line.reading.as_ref().ok()?)));
        read.zip(&self.plan.account.verdicts).map(|((line, order), verdict)| (line, order, verdict))
    }

    pub fn is_too_long(&self) -> bool {
        self.lines.len() > MAX_LINES
    }

    pub fn offer(&self, order: Order) -> Option<Offer> {
        let mut verdicts = self.verdicts_with(&order)?;
        let is_refused = |verdict: &Verdict| matches!(verdict, Verdict::Refused(_));
        let spoils =
            self.plan.account.verdicts.iter().zip(&verdicts).any(|(was, is)| is_refused(is) && !is_refused(was));
        match verdicts.pop() {
            Some(Verdict::Accepted { effect, cost }) if !spoils => Some(Offer { order, effect, cost }),
            _ => None,
        }
    }

    /// Of all the lines, if this one were added. None if it would not be judged.
    pub(super) fn verdicts_with(&self, order: &Order) -> Option<Vec<Verdict>> {
        // A private line that says what a public one does is taken for that one.
        let repeats = |line: &Line<Order>| !line.private && !order.is_movement() && line.reading.as_ref() == Ok(order);
        let is_unreadable =
            self.world.rules.revision.is_first() && matches!(order, Order::RepairAll | Order::Enlarge { .. });
        if self.is_too_long() || is_unreadable || self.lines.iter().any(repeats) {
            return None;
        }
        let mut orders = sheet::understood(&self.lines);
        orders.push(order);
        Some(economy::plan(&self.common, self.game, self.id, &orders).account.verdicts)
    }

    /// The private lines, as typed, that say nothing more once the last line has been added.
    pub fn outdated(&self) -> Vec<&String> {
        let Some((Line { reading: Ok(new), .. }, earlier)) = self.lines.split_last() else { return Vec::new() };
        let gives_way = |line: &Line<Order>| match (&line.reading, new) {
            (Ok(Order::Hold { group: None }), _) => *new != Order::Ready,
            (Ok(old @ (Order::Move { .. } | Order::Hold { .. })), Order::Move { .. } | Order::Hold { .. })
            | (Ok(old @ Order::Fallback { .. }), Order::Fallback { .. })
            | (Ok(old @ Order::Evade { .. }), Order::Evade { .. }) => old.groups() == new.groups(),
            _ => false,
        };
        let typed_lines = earlier.chunk_by(|one, next| (one.private, one.number) == (next.private, next.number));
        let outdated = typed_lines.filter(|orders| orders[0].private && orders.iter().all(gives_way));
        outdated.filter_map(|orders| self.standing.private.get(orders[0].number - 1)).collect()
    }

    /// The game if these orders met no resistance. It is the best that their player knows until they are resolved.
    pub fn into_projection(self) -> Game {
        let Plan { mut army, builds, marches, .. } = self.plan;
        let mut game = Game { land: self.common.land, ..self.game.clone() };
        game.land.iter_mut().for_each(|land| land.inactive = false);
        for (place, building) in builds {
            game[place].planned.insert(building);
        }
        for group in &mut army.groups {
            let Some(path) = marches.get(&group.name).map(|march| &march.path) else { continue };
            group.at = path.last().copied().or(group.at);
            for &place in path.iter().filter(|_| group.kind.is_visible()) {
                game[place].owner.get_or_insert(self.id);
            }
        }
        game[self.id] = army;
        game
    }
}
