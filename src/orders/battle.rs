//! The lines of a BATTLE block: a report, or an answer to one.

use super::line::count;
use super::lines::{Line, ProseBudget, prepare};
use super::mistake::Mistake;
use super::names::{Names, cuts};
use super::prose::report::Reader;
pub use super::statement::Statement;
use super::tokens::{Token, phrase};
use super::words::{ANSWERS, Answer, BY, Figure, LOSSES, Loss};
use crate::rules::World;
use crate::rules::battle::report::{Claim, Harm};
use crate::rules::battle::{Battle, Role};
use crate::rules::name::{Name, closest, fold_lookalikes};
use crate::rules::state::Game;

/// The battle that a header means, by its number or its territory.
pub fn find<'a>(world: World, game: &'a Game, typed: &str) -> Option<&'a Battle> {
    let place = world.map.find(typed);
    game.battles.iter().find(|battle| battle.number == typed || Some(battle.place) == place)
}

/// Each line is read in the plain form if it can be. `author` is the side that says "I", unless it is the GM.
pub fn read(
    world: World,
    game: &Game,
    battle: &Battle,
    author: Option<Role>,
    lines: &[String],
) -> Vec<Line<Statement>> {
    let lines = read_plainly(game, battle, lines);
    if world.rules.revision.is_first() || lines.iter().all(|line| line.reading.is_ok()) {
        return lines;
    }
    let mut reader = Reader::new(world, game, battle, author, &lines);
    let mut budget = ProseBudget::default();
    let reread = |line: Line<Statement>| {
        let mistake = match &line.reading {
            Ok(statement) => {
                reader.follow(statement);
                return vec![line];
            }
            Err(mistake) => mistake,
        };
        // The sheet's own form has a line with no winner on it.
        let is_left_blank = matches!(mistake, Mistake::NotASide { typed, .. } if typed.is_empty());
        if is_left_blank || matches!(mistake, Mistake::LineTooLong { .. } | Mistake::TooManyLines { .. }) {
            return vec![line];
        } else if let Err(mistake) = budget.spend(&line.text) {
            return vec![Line { reading: Err(mistake), ..line }];
        }
        let found = reader.read(&line.text);
        let is_helpful =
            matches!(mistake, Mistake::NotOnSheet { suggestion: Some(_), .. } | Mistake::OnBothSides { .. });
        if is_helpful && found.iter().all(|(_, reading)| reading.is_err()) {
            return vec![line];
        }
        found.into_iter().map(|(text, reading)| Line { text, reading, ..line.clone() }).collect()
    };
    lines.into_iter().flat_map(reread).collect()
}

fn read_plainly(game: &Game, battle: &Battle, lines: &[String]) -> Vec<Line<Statement>> {
    let sheet = Sheet(Role::BOTH.map(|role| {
        let side = battle.side(role);
        let mut units: Names = side.units(game).map(|unit| &unit.name).collect();
        side.units(game).for_each(|unit| units.add_id(&unit.id, &unit.name));
        let player = game[side.player].name.clone();
        SheetSide { role, players: [&player].into_iter().collect(), player, units }
    }));
    let read = |Line { number, text, private, reading, plain }: Line<Vec<Token>>| Line {
        plain,
        number,
        private,
        reading: reading.and_then(|tokens| sheet.statement(&tokens, &text)),
        text,
    };
    prepare(lines).into_iter().map(read).collect()
}

/// The claims of a block whose every line was read. A report with a bad line is no report.
pub fn claims(lines: &[Line<Statement>]) -> Option<Vec<Claim>> {
    let statements: Vec<&Statement> = lines.iter().map(|line| line.reading.as_ref().ok()).collect::<Option<_>>()?;
    Some(
        statements
            .into_iter()
            .filter_map(|statement| if let Statement::Claim(claim) = statement { Some(claim.clone()) } else { None })
            .collect(),
    )
}

struct Sheet([SheetSide; 2]);

struct SheetSide {
    role: Role,
    player: Name,
    players: Names,
    units: Names,
}

impl Sheet {
    fn statement(&self, tokens: &[Token], text: &str) -> Result<Statement, Mistake> {
        let about_unit = self.unit_line(tokens);
        let Some((answer, rest)) = ANSWERS.prefix(tokens).filter(|_| about_unit.is_err()) else {
            return about_unit.map(Statement::Claim);
        };
        let as_typed = || {
            rest.first().and_then(|first| text.find(&first.text)).map(|at| text[at..].to_owned()).unwrap_or_default()
        };
        match (answer, rest) {
            (Answer::Winner, _) => {
                let side = self
                    .0
                    .iter()
                    .find(|side| side.players.exactly(rest).is_some())
                    .or_else(|| self.0.iter().find(|side| side.players.find(rest).is_some()));
                let choices = self.0.iter().map(|side| side.player.clone()).collect();
                Ok(Statement::Claim(Claim::Result(Some(
                    side.ok_or(Mistake::NotASide { typed: phrase(rest), choices })?.role,
                ))))
            }
            (Answer::Draw, []) => Ok(Statement::Claim(Claim::Result(None))),
            (Answer::Concede, []) => Ok(Statement::Concede),
            (Answer::Confirm, [code]) => Ok(Statement::Confirm(fold_lookalikes(code.word()).to_uppercase())),
            (Answer::Confirm, _) => Err(Mistake::ConfirmNeedsCode),
            (Answer::Dispute, _) => Ok(Statement::Dispute(as_typed())),
            (Answer::Log, [_, ..]) => Ok(Statement::Log(as_typed())),
            _ => Err(Mistake::NotAReportLine),
        }
    }

    fn unit_line(&self, tokens: &[Token]) -> Result<Claim, Mistake> {
        let mut mistake = Mistake::NotAReportLine;
        for at in (1..tokens.len()).rev().filter(|&at| LOSSES.prefix(&tokens[at..]).is_some()) {
            match self.unit(&tokens[..at], None).and_then(|(role, unit)| self.harm(role, unit, &tokens[at..])) {
                Ok(claim) => return Ok(claim),
                Err(wrong) => mistake = wrong,
            }
        }
        Err(mistake)
    }

    fn harm(&self, role: Role, unit: Name, mut tokens: &[Token]) -> Result<Claim, Mistake> {
        let mut harm = Harm::default();
        let mut killer_role = None;
        while !tokens.is_empty() {
            let (loss, rest) = LOSSES.prefix(tokens).ok_or(Mistake::NotAReportLine)?;
            let is_english = tokens[0].word().is_ascii();
            tokens = rest;
            match loss {
                Loss::Fled => harm.fled = true,
                Loss::Damaged => harm.damaged = true,
                Loss::Absent => harm.absent = true,
                Loss::Lost => {
                    let counted = (1..=rest.len().min(2))
                        .rev()
                        .find_map(|length| Some((count(&rest[..length], Figure::Models)?, &rest[length..])));
                    (harm.lost, tokens) = counted.ok_or(Mistake::NotAReportLine)?;
                }
                Loss::Destroyed if rest.is_empty() => harm.destroyed = true,
                // "Riders killed Boyz" means the opposite of "Riders killed by Boyz".
                Loss::Destroyed if is_english && BY.prefix(rest).is_none() => return Err(Mistake::NotAReportLine),
                Loss::Destroyed => {
                    let (side, killer) =
                        self.unit(BY.prefix(rest).map_or(rest, |(_, name)| name), Some(role.other()))?;
                    harm.destroyed = true;
                    harm.by = Some(killer);
                    killer_role = Some(side);
                    tokens = &[];
                }
            }
        }
        Ok(Claim::Unit { role, unit, harm, killer_role })
    }

    /// A unit by name, id or `PLAYER UNIT`. A name on both sides means the `likely` one, if there is such.
    fn unit(&self, tokens: &[Token], likely: Option<Role>) -> Result<(Role, Name), Mistake> {
        let search = |find: &dyn Fn(&SheetSide) -> Option<Name>| {
            let found: Vec<(&SheetSide, Name)> = self.0.iter().filter_map(|side| Some((side, find(side)?))).collect();
            Some(found).filter(|found| !found.is_empty())
        };
        let found = search(&|side| side.units.exactly(tokens))
            .or_else(|| {
                search(&|side| {
                    cuts(tokens).find_map(|(player, unit)| side.players.find(player).and(side.units.find(unit)))
                })
            })
            .or_else(|| search(&|side| side.units.find(tokens)))
            .unwrap_or_default();
        match (found.as_slice(), found.iter().find(|(side, _)| Some(side.role) == likely)) {
            ([(side, unit)], _) | (_, Some((side, unit))) => Ok((side.role, unit.clone())),
            ([], _) => {
                let typed = phrase(tokens);
                Err(Mistake::NotOnSheet {
                    suggestion: closest(&typed, self.0.iter().flat_map(|side| side.units.all())),
                    typed,
                })
            }
            _ => Err(Mistake::OnBothSides {
                choices: found.iter().map(|(side, unit)| format!("{} {unit}", side.player)).collect(),
            }),
        }
    }
}
