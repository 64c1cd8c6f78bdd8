//! A battle report, and whether it can be true.

use serde::{Deserialize, Serialize};

use super::{Battle, Role};
use crate::rules::Points;
use crate::rules::name::Name;
use crate::rules::state::Game;
use crate::rules::unit::Unit;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// None is a draw.
    pub winner: Option<Role>,
    /// In a fixed order, so that two reports that say the same are equal. Units left out are unharmed.
    pub units: Vec<UnitReport>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UnitReport {
    pub role: Role,
    pub unit: Name,
    #[serde(flatten)]
    pub harm: Harm,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Harm {
    pub lost: u32,
    pub fled: bool,
    pub damaged: bool,
    pub destroyed: bool,
    pub by: Option<Name>,
    pub absent: bool,
}

/// One line of a report, with its names found on the sheet.
#[derive(Clone, Debug, PartialEq)]
pub enum Claim {
    Result(Option<Role>),
    Unit { role: Role, unit: Name, harm: Harm, killer_role: Option<Role> },
}

#[derive(Clone, Debug, PartialEq, Serialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ReportFault {
    NoResult,
    TwoResults,
    TooManyLosses { unit: Name, models: u32 },
    NotAVehicle { unit: Name },
    KilledByFriend { unit: Name, killer: Name },
    AbsentYetFought { unit: Name },
    NobodyFought { player: Name },
    OverTheLimit { points: Points, limit: Points },
}

impl Report {
    pub fn of(&self, role: Role, unit: &Name) -> Option<&Harm> {
        self.units.iter().find(|line| line.role == role && line.unit == *unit).map(|line| &line.harm)
    }

    pub fn is_absent(&self, role: Role, unit: &Name) -> bool {
        self.of(role, unit).is_some_and(|harm| harm.absent)
    }

    pub fn compile(battle: &Battle, game: &Game, claims: &[Claim]) -> Result<Self, Vec<ReportFault>> {
        let mut faults = Vec::new();
        let mut results: Vec<Option<Role>> = claims
            .iter()
            .filter_map(|claim| if let Claim::Result(winner) = claim { Some(*winner) } else { None })
            .collect();
        results.dedup();
        match results.len() {
            0 => faults.push(ReportFault::NoResult),
            1 => {}
            _ => faults.push(ReportFault::TwoResults),
        }
        let mut report = Self { winner: results.first().copied().flatten(), units: Vec::new() };
        for role in Role::BOTH {
            for unit in battle.side(role).units(game) {
                let harm = total_harm(role, unit, claims, &mut faults);
                if harm != Harm::default() {
                    report.units.push(UnitReport { role, unit: unit.name.clone(), harm });
                }
            }
        }
        report.check_who_fought(battle, game, &mut faults);
        if faults.is_empty() { Ok(report) } else { Err(faults) }
    }

    fn check_who_fought(&self, battle: &Battle, game: &Game, faults: &mut Vec<ReportFault>) {
        for line in &self.units {
            if let Some(killer) = line.harm.by.as_ref().filter(|killer| self.is_absent(line.role.other(), killer)) {
                faults.push(ReportFault::AbsentYetFought { unit: killer.clone() });
            }
        }
        for role in Role::BOTH {
            let side = battle.side(role);
            let fielded: Vec<Points> =
                side.units(game).filter(|unit| !self.is_absent(role, &unit.name)).map(Unit::points).collect();
            let points = fielded.iter().sum();
            let only_the_smallest = fielded.len() == 1 && side.units(game).all(|unit| unit.points() >= points);
            if fielded.is_empty() {
                faults.push(ReportFault::NobodyFought { player: game[side.player].name.clone() });
            } else if let Some(limit) =
                battle.limit.filter(|&limit| role == Role::Defender && points > limit && !only_the_smallest)
            {
                faults.push(ReportFault::OverTheLimit { points, limit });
            }
        }
    }
}

/// Adds up the lines about one unit.
fn total_harm(side: Role, found: &Unit, claims: &[Claim], faults: &mut Vec<ReportFault>) -> Harm {
    let mut total = Harm::default();
    for claim in claims {
        let Claim::Unit { role, unit, harm, killer_role } = claim else { continue };
        if *role != side || *unit != found.name {
            continue;
        }
        if let Some(killer) = harm.by.clone().filter(|_| *killer_role == Some(side)) {
            faults.push(ReportFault::KilledByFriend { unit: unit.clone(), killer });
        }
        total = Harm {
            lost: total.lost.saturating_add(harm.lost),
            fled: total.fled || harm.fled,
            damaged: total.damaged || harm.damaged,
            destroyed: total.destroyed || harm.destroyed,
            by: harm.by.clone().or(total.by),
            absent: total.absent || harm.absent,
        };
    }
    let unit = found.name.clone();
    if total.lost > found.models() {
        faults.push(ReportFault::TooManyLosses { unit, models: found.models() });
    } else if total.damaged && !found.is_vehicle() {
        faults.push(ReportFault::NotAVehicle { unit });
    } else if total.absent && total != (Harm { absent: true, ..Harm::default() }) {
        faults.push(ReportFault::AbsentYetFought { unit });
    }
    if total.destroyed || total.lost == found.models() {
        total = Harm { destroyed: true, lost: 0, damaged: false, ..total };
    }
    total
}
