use anyhow::Result;
use serde::Serialize;

use super::context::{Context, print_json};
use crate::campaign::gm::status::{self, Status};
use crate::daemon::presence;
use crate::i18n::{Language, phrase};
use crate::time::Time;

#[derive(Serialize)]
struct Shown {
    #[serde(flatten)]
    status: Status<String>,
    running: bool,
}

pub fn run(context: &Context) -> Result<()> {
    let campaign = context.campaign()?;
    let language = if context.json { Language::ENGLISH } else { campaign.settings.gm.language };
    let word = |phrase| campaign.texts.word(language, &phrase);
    let status = campaign.look(Time::now(), |snapshot| status::of(snapshot, &snapshot.log()?, word))?;
    let running = presence::is_running(&campaign.settings.database);
    if context.json {
        return print_json(&Shown { status, running });
    }
    say!("{}\n", word(phrase!("status.heading", status, running)));
    let width = status.players.iter().map(|player| player.name.as_str().chars().count()).max().unwrap_or(0);
    for player in &status.players {
        let holdings = phrase!(
            "status.holdings",
            treasury = format!("{:>5}", player.treasury),
            territories = format!("{:>3}", player.territories)
        );
        say!(
            "  {:width$}  {}  {}",
            player.name.as_str(),
            word(holdings),
            word(phrase!("status.orders", player, phase = status.phase))
        );
    }
    let pending = word(phrase!("status.pending", status));
    if !pending.is_empty() {
        say!("{pending}");
    }
    Ok(())
}
