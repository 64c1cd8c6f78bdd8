//! Where a battle's reporting stands, and the answer to a report.

use serde::{Deserialize, Serialize};

use super::lines::LineView;
use crate::i18n::{Phrase, phrase};
use crate::orders::battle;
use crate::rules::World;
use crate::rules::battle::Battle;
use crate::rules::battle::report::{Harm, Report, ReportFault};
use crate::rules::name::Name;
use crate::rules::state::Game;
use crate::time::Time;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BattleState {
    Open,
    Reported,
    Disputed,
    Agreed,
    Ruled,
}

/// Where a battle's reporting stands.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DossierView {
    pub state: BattleState,
    pub versions: Vec<ReportView>,
    pub disputes: Vec<(Name, String)>,
    pub logs: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReportView {
    pub author: Name,
    pub code: String,
    winner: Option<Name>,
    units: Vec<UnitLine>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct UnitLine {
    player: Name,
    unit: Name,
    harm: Harm,
}

impl ReportView {
    pub fn of(game: &Game, battle: &Battle, report: &Report, author: Name, code: String) -> Self {
        let name = |role| game[battle.side(role).player].name.clone();
        let units = report.units.iter().map(|line| UnitLine {
            player: name(line.role),
            unit: line.unit.clone(),
            harm: line.harm.clone(),
        });
        Self { author, code, winner: report.winner.map(name), units: units.collect() }
    }
}

#[derive(Serialize)]
pub struct BattleReceipt {
    pub number: String,
    pub place: String,
    pub deadline: Option<Time>,
    /// Who wrote what this answers, unless it was the reader.
    pub author: Option<Name>,
    pub for_gm: bool,
    pub mistakes: Vec<LineView>,
    pub faults: Vec<ReportFault>,
    /// A confirmation named a version that does not stand.
    pub stale_code: Option<String>,
    /// The code that the reader may confirm.
    pub confirm: Option<String>,
    pub dossier: DossierView,
}

impl BattleReceipt {
    /// The GM's copy, which answers no player's message.
    pub fn of(world: World, battle: &Battle, dossier: DossierView) -> Self {
        let number = battle.number.clone();
        let place = world.map.name(battle.place);
        Self {
            number,
            place,
            deadline: None,
            author: None,
            for_gm: true,
            mistakes: Vec::new(),
            faults: Vec::new(),
            stale_code: None,
            confirm: None,
            dossier,
        }
    }
}

/// A report that needs no confirming.
pub fn read_report(world: World, game: &Game, fought: &Battle, lines: &[String]) -> Result<Report, Phrase> {
    let lines = battle::read(world, game, fought, None, lines);
    let refusal = |faults: Vec<_>| phrase!("scenario.report_refused", mistakes = LineView::mistakes(&lines), faults);
    let claims = battle::claims(&lines).ok_or_else(|| refusal(Vec::new()))?;
    Report::compile(fought, game, &claims).map_err(refusal)
}
