//! Settling a battle.

use std::path::PathBuf;

use anyhow::{Context as _, Result, anyhow};

use super::Given;
use crate::campaign::Desk;
use crate::orders::blocks;
use crate::orders::body::Body;
use crate::rules::battle::{Battle, Role, Ruling};
use crate::scenario::read_report;

#[derive(clap::Args)]
pub struct Args {
    /// Its number, such as 3-1, or its territory
    pub battle: String,
    #[command(subcommand)]
    pub ruling: Option<Decision>,
}

#[derive(clap::Subcommand)]
pub enum Decision {
    /// Enter the result yourself, written as a player's report
    Result { file: Option<PathBuf> },
    /// Take one side's report as the result
    Uphold { player: String },
    /// Award it to a player, with no losses or experience
    Forfeit { winner: String },
    /// Call it off: the attacker goes back, and nothing else happens
    Void,
    /// Carry it into the next turn, with its groups and territory frozen
    Carry,
}

fn role(desk: &Desk, battle: &Battle, typed: &str) -> Result<Role> {
    battle
        .role_of(crate::files::values::player(&desk.game, typed)?)
        .with_context(|| format!("{typed} is not in battle {}", battle.number))
}

pub fn apply(desk: &Desk, args: &Args, given: &Given) -> Result<String> {
    let (decision, text) = (args.ruling.as_ref().context("say how the battle is to be settled")?, &given.text.text);
    let battle = desk.battle(&args.battle)?;
    let (ruling, summary) = match decision {
        Decision::Result { .. } => {
            let block = blocks::read(&Body::plain(text)).blocks.pop();
            let lines = block.map_or_else(|| text.lines().map(str::to_owned).collect(), |block| block.lines);
            (
                Ruling::Fought(read_report(&desk.game, battle, &lines).map_err(|why| anyhow!(why))?),
                "the GM's result stands".into(),
            )
        }
        Decision::Uphold { player } => {
            let report = desk.dossier(battle)?.report_of(role(desk, battle, player)?).cloned();
            (
                Ruling::Fought(report.with_context(|| format!("{player} has sent no report"))?),
                format!("the report of {player} stands"),
            )
        }
        Decision::Forfeit { winner } => {
            (Ruling::Forfeit { winner: role(desk, battle, winner)? }, format!("forfeit to {winner}"))
        }
        Decision::Void => (Ruling::Void, "void".into()),
        Decision::Carry => (Ruling::Carried, "carried into the next turn".into()),
    };
    desk.rule(battle, ruling, &summary, given.reason)?;
    Ok(format!("Battle {}: {summary}.", battle.number))
}
