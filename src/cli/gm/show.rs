//! The commands that only look.

use anyhow::Result;
use serde_json::{Value, json};

use super::request::Subject;
use crate::campaign::Snapshot;
use crate::campaign::cycle::battle_receipts;
use crate::campaign::gm::{self, Answer, lookup};
use crate::campaign::people::applications::{self, Application};
use crate::campaign::people::{contacts, members};
use crate::cli::context::{Context, print_json};
use crate::files::campaign::Contact;
use crate::i18n::{Phrase, phrase};
use crate::report::house::HouseView;

pub fn show(context: &Context, snapshot: &Snapshot, subject: &Subject) -> Result<()> {
    match subject {
        Subject::Applications => all_applications(context, snapshot),
        Subject::Application { number } => application(context, snapshot, *number),
        Subject::Battle { battle: typed } => battle(context, snapshot, typed),
        Subject::Contact { player } => contact(context, snapshot, player),
        Subject::House => house(context, snapshot),
        Subject::Members => all_members(context, snapshot),
    }
}

fn house(context: &Context, snapshot: &Snapshot) -> Result<()> {
    let view = HouseView::of(snapshot.world(), &snapshot.latest_game()?, gm::coming_events(snapshot));
    if context.json {
        return print_json(&view);
    }
    let campaign = snapshot.campaign;
    say!("{}", campaign.texts.render(campaign.settings.gm.language, "house.txt", &view)?.plain());
    Ok(())
}

fn all_members(context: &Context, snapshot: &Snapshot) -> Result<()> {
    let all = members::as_shown(snapshot)?;
    if context.json {
        return print_json(&all);
    }
    if all.is_empty() {
        context.say(phrase!("cli.no_members"))?;
    }
    all.iter().try_for_each(|m| context.say(phrase!("page.member", m)))
}

fn summary(Application { receipt, account, .. }: &Application) -> Value {
    json!({
        "number": receipt.number, "name": receipt.name, "codex": receipt.codex, "account_id": account,
        "email": receipt.email, "sound": receipt.sound,
    })
}

fn all_applications(context: &Context, snapshot: &Snapshot) -> Result<()> {
    let waiting = applications::waiting(snapshot)?;
    if context.json {
        return print_json(&waiting.iter().map(summary).collect::<Vec<_>>());
    }
    if waiting.is_empty() {
        context.say(phrase!("cli.no_applications"))?;
    }
    for Application { receipt, .. } in waiting {
        let line = phrase!("cli.application", name = receipt.name, codex = receipt.codex, sound = receipt.sound);
        say!("{:>4}  {}", receipt.number, context.word(line));
    }
    Ok(())
}

fn application(context: &Context, snapshot: &Snapshot, number: i64) -> Result<()> {
    let campaign = snapshot.campaign;
    let found = lookup::application(snapshot, number)?;
    let text = campaign.texts.render(campaign.settings.gm.language, applications::LAYOUT, &found.receipt)?.plain();
    if context.json {
        let mut data = summary(&found);
        data["text"] = text.into();
        return print_json(&data);
    }
    say!("{text}");
    Ok(())
}

fn battle(context: &Context, snapshot: &Snapshot, typed: &str) -> Result<()> {
    let Snapshot { campaign, game, .. } = snapshot;
    let battle = lookup::battle(snapshot, typed).map_err(|refusal| refusal.phrase())?;
    let receipt = battle_receipts::summary(snapshot, &snapshot.log()?, battle);
    if context.json {
        let dossier = &receipt.dossier;
        return print_json(
            &json!({ "number": receipt.number, "place": receipt.place, "state": dossier.state, "reports": dossier.versions }),
        );
    }
    say!("{}\n", campaign.texts.render(campaign.settings.gm.language, battle_receipts::LAYOUT, &receipt)?.plain());
    for side in [&battle.attacker, &battle.defender] {
        let units: Vec<String> = side.units(game).map(|unit| format!("{} ({})", unit.name, unit.models())).collect();
        context.say(phrase!("cli.side", player = game[side.player].name, points = side.points, units))?;
    }
    say!("\n{}", context.word(phrase!("cli.how_to_settle")));
    Ok(())
}

fn contact(context: &Context, snapshot: &Snapshot, typed: &str) -> Result<()> {
    let contact = lookup::contact(snapshot, typed)?;
    if context.json {
        return print_json(&Contact { language: contact.language, ..contacts::as_shown(snapshot, contact) });
    }
    context.say(Phrase::of("answer", &Answer::Contact(contacts::as_shown(snapshot, contact))))
}
