use anyhow::Result;
use chrono::Utc;
use serde::Serialize;

use super::{Context, print_json};
use crate::campaign::status::{State, Status};
use crate::daemon::presence;
use crate::stage::Phase;

#[derive(Serialize)]
struct Shown {
    #[serde(flatten)]
    status: Status,
    running: bool,
}

pub fn run(context: &Context) -> Result<()> {
    let host = context.host()?;
    let shown =
        Shown { status: host.desk(Utc::now())?.status()?, running: presence::is_running(&host.config.database) };
    if context.json {
        return print_json(&shown);
    }
    let (status, when) =
        (&shown.status, |time: Option<_>| time.map_or("never".into(), |time| host.config.rhythm.zone.show(time)));
    say!("{}, turn {}: {}", status.campaign, status.turn, status.phase);
    match status.state {
        State::SignUp => say!("The sign-up is open. Open the first turn with `turnwarden start`."),
        State::Paused => say!("Paused. Go on with `turnwarden resume`."),
        _ if status.grace.is_some() => say!("Those who sent nothing have until {}.", when(status.grace)),
        State::Open => say!("Open until {}.", when(status.deadline)),
        State::Closing => {
            say!("The deadline was {}. The draft comes once the thread has been read.", when(status.deadline))
        }
        State::Draft => {
            say!("Draft {} awaits you. Read it with `turnwarden draft`.", status.draft.as_deref().unwrap_or_default())
        }
        State::Over => say!("The campaign is over."),
    }
    say!(
        "The daemon is {}. The thread was last read: {}.\n",
        if shown.running { "running" } else { "NOT running" },
        when(status.last_read)
    );
    let width = status.players.iter().map(|player| player.name.as_str().chars().count()).max().unwrap_or(0);
    for player in &status.players {
        let orders = match (player.lines, player.refused) {
            _ if player.out => "out".into(),
            _ if status.phase == Phase::Battles => String::new(),
            (None, _) => "no orders".into(),
            (Some(lines), 0) => format!("order lines: {lines}"),
            (Some(lines), refused) => format!("order lines: {lines}, refused: {refused}"),
        };
        say!(
            "  {:width$}  {:>5} pts  {:>3} territories  {orders}{}",
            player.name.as_str(),
            player.treasury,
            player.territories,
            if player.ready { ", ready" } else { "" }
        );
    }
    for battle in &status.battles {
        say!(
            "Battle {} at {}, {} against {}: {}.",
            battle.number,
            battle.place,
            battle.attacker,
            battle.defender,
            crate::i18n::Phrase::of("battle_state", &battle.state)
        );
    }
    for late in &status.late_changes {
        say!(
            "A late change from {}: `turnwarden accept-late {}` lets it count.",
            late.player.as_ref().map_or("", |name| name.as_str()),
            late.number
        );
    }
    if !status.to_paste.is_empty() {
        say!("A post waits for you to paste it into the thread. See it with `turnwarden paste`.");
    }
    if status.applications > 0 {
        say!("Applications waiting: {}. See `turnwarden application list`.", status.applications);
    }
    for unsent in &status.outbox {
        say!(
            "Not sent yet: {}{}",
            unsent.what,
            unsent.error.as_ref().map(|error| format!(" ({error})")).unwrap_or_default()
        );
    }
    for trouble in status.troubles.values() {
        say!(
            "Trouble with {} since {}: {}",
            crate::i18n::Phrase::of("topic", &trouble.topic),
            when(Some(trouble.since)),
            trouble.detail
        );
    }
    Ok(())
}
