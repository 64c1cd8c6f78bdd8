//! What an applicant and the GM are shown of a roster.

use serde::Serialize;

use super::lines::{LineView, OrdersView};
use crate::orders::lists::list::{Entry, Field};
use crate::orders::lists::mustering::{self, Question};
use crate::orders::roster::Roster;
use crate::orders::sheet;
use crate::rules::name::Name;
use crate::rules::roster::{Gap, muster};
use crate::rules::ruleset::{Bilingual, Ruleset};
use crate::rules::state::Player;
use crate::rules::unit::{Slot, UnitKind};
use crate::stage::Judged;

#[derive(Serialize)]
pub struct RosterReceipt {
    pub number: i64,
    pub name: Name,
    pub codex: Option<String>,
    pub about: Vec<String>,
    pub history: Vec<String>,
    pub email: Option<String>,
    pub orders: OrdersView,
    pub gaps: Vec<Gap>,
    pub sound: bool,
    /// With its upgrades.
    pub hero: Option<(Name, Vec<Bilingual>)>,
    pub for_gm: bool,
    // These are empty unless it came as an army list.
    pub units: Vec<ListedUnit>,
    pub questions: Vec<Question>,
    /// The same army in the plain form.
    pub block: Vec<Bilingual>,
}

#[derive(Serialize)]
pub struct ListedUnit {
    line: usize,
    name: String,
    slot: Slot,
    kind: UnitKind,
    models: u32,
    pub points: u32,
    wargear: Vec<String>,
    guessed: Vec<Field>,
}

impl ListedUnit {
    fn of(entry: &Entry) -> Self {
        Self {
            line: entry.line,
            name: entry.sketch.name.clone(),
            slot: entry.slot(),
            kind: entry.kind(),
            models: entry.models(),
            points: entry.points(),
            wargear: entry.sketch.details.wargear.clone(),
            guessed: entry.guessed(),
        }
    }
}

impl RosterReceipt {
    /// The GM's copy, and the army that the roster raises.
    pub fn of(rules: &Ruleset, roster: Roster, name: Name, id_salt: String) -> (Self, Player) {
        let (plan, mut gaps) =
            muster(rules, name.clone(), roster.codex.clone(), id_salt, &sheet::understood(&roster.lines));
        let block =
            roster.lines.iter().filter(|_| roster.list.is_some()).filter_map(|line| line.plain.clone()).collect();
        let orders = OrdersView::of(&Judged { lines: roster.lines, account: plan.account });
        let sound = gaps.is_empty() && orders.refused == 0;
        // An army lacks everything while its group is refused.
        if orders.lines.iter().any(|line| line.follows) {
            gaps.retain(|gap| !matches!(gap, Gap::Lacks { .. }));
        }
        let receipt = Self {
            number: 0,
            name,
            codex: roster.codex,
            about: roster.about,
            history: roster.history,
            email: roster.email,
            orders,
            gaps,
            sound,
            hero: plan.army.hero().map(|hero| {
                (hero.name.clone(), hero.upgrades.iter().map(|taken| rules.upgrades.name_of(&taken.id)).collect())
            }),
            for_gm: true,
            units: roster.list.iter().flat_map(|list| &list.units).map(ListedUnit::of).collect(),
            questions: roster.list.iter().flat_map(mustering::questions).collect(),
            block,
        };
        (receipt, plan.army)
    }

    /// The refused lines, but for those that only follow another.
    pub fn faults(&self) -> impl Iterator<Item = &LineView> {
        self.orders.lines.iter().filter(|line| line.is_refused() && !line.follows)
    }
}
