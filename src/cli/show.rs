//! The forms of `application`, `battle` and `contact` that only look.

use anyhow::Result;
use chrono::Utc;
use serde_json::{Value, json};

use super::{Context, print_json};
use crate::campaign::{Application, Desk};
use crate::powers::{Power, application, battle, player};

/// None if the command would change something.
pub fn run(context: &Context, power: &Power) -> Option<Result<()>> {
    let look = |show: &dyn Fn(&Desk) -> Result<()>| Some(context.host().and_then(|host| show(&host.desk(Utc::now())?)));
    match power {
        Power::Application(application::Command::List) => look(&|desk| applications(context, desk)),
        Power::Application(application::Command::Show { number }) => look(&|desk| {
            let found = desk.find_application(*number)?;
            let mut data = summary(&found);
            let text = application::describe(desk, found)?.plain();
            if context.json {
                data["text"] = text.into();
                return print_json(&data);
            }
            say!("{text}");
            Ok(())
        }),
        Power::Battle(battle::Args { battle, ruling: None }) => look(&|desk| one_battle(context, desk, battle)),
        Power::Contact(args) if args.changes_nothing() => look(&|desk| {
            if context.json {
                return print_json(&args.current(desk)?);
            }
            say!("{}", player::describe(desk, &args.current(desk)?));
            Ok(())
        }),
        _ => None,
    }
}

fn summary(Application { receipt, account, .. }: &Application) -> Value {
    json!({
        "number": receipt.number, "name": receipt.name, "codex": receipt.codex, "account_id": account,
        "email": receipt.email, "sound": receipt.sound,
    })
}

fn applications(context: &Context, desk: &Desk) -> Result<()> {
    let applications = desk.applications()?;
    if context.json {
        return print_json(&applications.iter().map(summary).collect::<Vec<_>>());
    }
    if applications.is_empty() {
        say!("No application is waiting.");
    }
    for Application { receipt, .. } in applications {
        say!(
            "{:>4}  {} ({}): {}",
            receipt.number,
            receipt.name,
            receipt.codex.as_deref().unwrap_or("no codex"),
            if receipt.sound { "follows the rules" } else { "needs correcting" }
        );
    }
    Ok(())
}

fn one_battle(context: &Context, desk: &Desk, typed: &str) -> Result<()> {
    let host = desk.host;
    let battle = desk.battle(typed)?;
    let receipt = desk.battle_receipt(battle)?;
    if context.json {
        return print_json(
            &json!({ "number": receipt.number, "place": receipt.place, "state": receipt.dossier.state, "reports": receipt.dossier.versions }),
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
