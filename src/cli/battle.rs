use std::path::PathBuf;

use anyhow::{Context as _, Result, anyhow};
use chrono::Utc;

use super::{Context, print_json, read_text};
use crate::host::Desk;
use crate::orders::blocks;
use crate::orders::body::Body;
use crate::report::notice::BattleReceipt;
use crate::rules::battle::{Battle, Role, Ruling};
use crate::scenario::read_report;
use crate::setup::campaign;

#[derive(clap::Args)]
pub struct Args {
    /// Its number, such as 3-1, or its territory
    battle: String,
    #[command(subcommand)]
    ruling: Option<Decision>,
}

#[derive(clap::Subcommand)]
enum Decision {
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
        .role_of(campaign::player(&desk.game, typed)?)
        .with_context(|| format!("{typed} is not in battle {}", battle.number))
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let Some(decision) = &args.ruling else { return show(context, &args.battle) };
    let text = if let Decision::Result { file } = decision { read_text(file.as_deref())? } else { String::new() };
    context.change(|desk| {
        let battle = desk.battle(&args.battle)?;
        let (ruling, summary) = match decision {
            Decision::Result { .. } => {
                let block = blocks::read(&Body::plain(&text)).blocks.pop();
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
        desk.rule(battle, ruling, &summary, &context.reason)?;
        Ok(format!("Battle {}: {summary}.", battle.number))
    })
}

fn show(context: &Context, typed: &str) -> Result<()> {
    let host = context.host()?;
    let desk = host.desk(Utc::now())?;
    let battle = desk.battle(typed)?;
    let receipt = BattleReceipt::of(desk.world(), battle, desk.dossier(battle)?.view(&desk.game, battle));
    if context.json {
        return print_json(
            &serde_json::json!({ "number": receipt.number, "place": receipt.place, "state": receipt.dossier.state, "reports": receipt.dossier.versions }),
        );
    }
    say!("{}\n", host.texts.render(host.config.gm.language, "battle-receipt.txt", &receipt)?.plain());
    for side in [&battle.attacker, &battle.defender] {
        let units: Vec<String> =
            side.units(&desk.game).map(|unit| format!("{} ({})", unit.name, unit.models())).collect();
        say!("{}, {} pts: {}", desk.game[side.player].name, side.points, units.join(", "));
    }
    say!("\nAdd one of these to settle it: result FILE, uphold PLAYER, forfeit WINNER, void, carry.");
    Ok(())
}
