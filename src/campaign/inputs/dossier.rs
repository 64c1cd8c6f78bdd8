//! Where one battle's reporting stands: one side reports, and the other confirms, amends or disputes.

use sha2::{Digest, Sha256};

use crate::campaign::keys::short_code;
use crate::orders::battle::{self, Statement};
use crate::report::battle::{BattleState, DossierView, ReportView};
use crate::report::lines::LineView;
use crate::rules::World;
use crate::rules::battle::report::{Report, ReportFault};
use crate::rules::battle::{Battle, Role, Ruling};
use crate::rules::state::{Game, PlayerId};
use crate::store::records::Sender;

#[derive(Default)]
pub struct Dossier {
    /// Each side's latest version, by [`Role`].
    reports: [Option<Report>; 2],
    disputes: [Option<String>; 2],
    agreed: Option<Report>,
    logs: Vec<String>,
    pub ruled: Option<Ruling>,
    /// What was wrong with the last block that was refused.
    pub refusal: Option<Refusal>,
}

#[derive(Default)]
pub struct Refusal {
    pub submission: i64,
    pub mistakes: Vec<LineView>,
    pub faults: Vec<ReportFault>,
    pub stale_code: Option<String>,
}

/// The side that a sender speaks for: their own army, or else a garrison that they play.
pub fn side_of(game: &Game, battle: &Battle, sender: &Sender) -> Option<PlayerId> {
    let own = sender.player.as_ref().and_then(|army| game.find_army(army));
    own.filter(|&id| battle.role_of(id).is_some()).or(battle.garrison().filter(|_| sender.plays_garrisons))
}

fn code(battle: &Battle, report: &Report) -> String {
    short_code(&Sha256::digest(format!("{}\n{}", battle.number, serde_json::json!(report))), 4)
}

impl Dossier {
    /// A block with anything wrong in it changes nothing.
    pub fn hear(&mut self, world: World, game: &Game, fought: &Battle, role: Role, lines: &[String], submission: i64) {
        let lines = battle::read(world, game, fought, Some(role), lines);
        let refusal = Refusal { submission, ..Refusal::default() };
        let statements: Vec<&Statement> = crate::orders::sheet::understood(&lines);
        let stale = statements.iter().find_map(|statement| match statement {
            Statement::Confirm(typed) if self.code_of(fought, role.other()).as_ref() != Some(typed) => {
                Some(typed.clone())
            }
            _ => None,
        });
        let report = match battle::claims(&lines) {
            None => Err(Refusal { mistakes: LineView::mistakes(&lines), ..refusal }),
            Some(_) if stale.is_some() => Err(Refusal { stale_code: stale, ..refusal }),
            Some(claims) if claims.is_empty() => Ok(None),
            Some(claims) => {
                Report::compile(fought, game, &claims).map(Some).map_err(|faults| Refusal { faults, ..refusal })
            }
        };
        let own = role as usize;
        let other = role.other() as usize;
        let report = match report {
            Ok(report) => report,
            Err(refusal) => return self.refusal = Some(refusal),
        };
        // «Да, 3-1 я проиграл» is talk about the report that stands, and not a new one with no losses.
        let only_repeats = |report: &Report| {
            let mut standing = self.reports.iter().flatten();
            report.units.is_empty() && standing.any(|standing| standing.winner == report.winner)
        };
        let report = report.filter(|report| !(statements.contains(&&Statement::Prose) && only_repeats(report)));
        let mut version = report.clone();
        for statement in &statements {
            match statement {
                // Beside a report of its own, a confirmation would say two things; the report stands.
                Statement::Confirm(_) if report.is_none() => version.clone_from(&self.reports[other]),
                Statement::Concede => {
                    let winner = Some(role.other());
                    let reported =
                        report.clone().or_else(|| self.reports[other].clone()).filter(|report| report.winner == winner);
                    version = Some(reported.unwrap_or(Report { winner, units: Vec::new() }));
                    if report.is_none() {
                        self.reports[other].clone_from(&version);
                    }
                }
                Statement::Log(address) if !self.logs.contains(address) => self.logs.push(address.clone()),
                _ => {}
            }
        }
        if version.is_some() {
            self.agreed = version.clone().filter(|_| version == self.reports[other]);
            if version != self.reports[own] && self.agreed.is_none() && self.reports[own] == self.reports[other] {
                // An agreed report is being amended: the other side's consent was to the old one.
                self.reports[other] = None;
            }
            self.reports[own] = version;
            self.disputes = [None, None];
        }
        if let Some(Statement::Dispute(why)) =
            statements.iter().find(|statement| matches!(statement, Statement::Dispute(_)))
        {
            if self.agreed.take().is_some() {
                self.reports[own] = None;
            }
            self.disputes[own] = Some(why.clone());
        }
    }

    /// None until the battle is settled.
    pub fn ruling(&self) -> Option<Ruling> {
        self.ruled.clone().or_else(|| self.agreed.clone().map(Ruling::Fought))
    }

    pub fn state(&self) -> BattleState {
        match &self.reports {
            _ if self.ruled.is_some() => BattleState::Ruled,
            _ if self.agreed.is_some() => BattleState::Agreed,
            _ if self.disputes.iter().any(Option::is_some) => BattleState::Disputed,
            [Some(_), Some(_)] => BattleState::Disputed,
            [None, None] => BattleState::Open,
            _ => BattleState::Reported,
        }
    }

    pub fn report_of(&self, role: Role) -> Option<&Report> {
        self.reports[role as usize].as_ref()
    }

    pub fn code_of(&self, battle: &Battle, role: Role) -> Option<String> {
        self.report_of(role).map(|report| code(battle, report))
    }

    /// The code that this side could confirm.
    pub fn to_confirm(&self, battle: &Battle, role: Role) -> Option<String> {
        self.code_of(battle, role.other()).filter(|_| self.ruling().is_none())
    }

    pub fn view(&self, game: &Game, battle: &Battle) -> DossierView {
        let name = |role| game[battle.side(role).player].name.clone();
        let version = |role| {
            self.report_of(role).map(|report| ReportView::of(game, battle, report, name(role), code(battle, report)))
        };
        let mut versions: Vec<ReportView> = Role::BOTH.into_iter().filter_map(version).collect();
        versions.dedup_by(|one, other| one.code == other.code);
        let disputes = Role::BOTH
            .into_iter()
            .filter_map(|role| Some((name(role), self.disputes[role as usize].clone()?)))
            .collect();
        DossierView { state: self.state(), versions, disputes, logs: self.logs.clone() }
    }
}
