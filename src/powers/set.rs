//! Corrections to the game.

use std::path::PathBuf;

use anyhow::{Context as _, Result};

use super::Given;
use crate::campaign::Desk;
use crate::files::quest;
use crate::orders::description::write_unit;
use crate::rules::decree::{Decree, TreasuryChange};
use crate::rules::name::Name;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Set a treasury, or with + or - change it
    Treasury {
        player: String,
        #[arg(allow_hyphen_values = true)]
        points: String,
    },
    /// Give a territory to a player, or with no player make it neutral
    Owner { territory: String, player: Option<String> },
    /// Put up a finished building, or remove one
    Building {
        territory: String,
        building: String,
        #[arg(long)]
        remove: bool,
    },
    /// Add a unit to a group, or replace the one of that name
    Unit {
        player: String,
        group: String,
        /// As in the campaign file, such as 'Rifles troops 10 models 150 pts lost 2 xp 4'
        description: String,
        /// Make the group, of this kind, at the citadel
        #[arg(long, value_name = "KIND")]
        new_group: Option<String>,
    },
    /// Remove a unit
    NoUnit { player: String, unit: String },
    /// Move a group to any territory
    Group { player: String, group: String, territory: String },
    /// Remove a group
    NoGroup { player: String, group: String },
    /// Choose where a group goes if it has to retreat from this turn's battle
    Retreat { player: String, group: String, territory: String },
    /// Name a new citadel
    Citadel { player: String, territory: String },
    /// Give or change a secret quest, from a file
    Quest { player: String, file: PathBuf },
}

pub fn apply(desk: &mut Desk, command: &Command, given: &Given) -> Result<String> {
    let game = desk.latest_game()?;
    let (id, place) = (
        |typed| crate::files::values::player(&game, typed),
        |typed| crate::files::values::place(&desk.host.map, typed),
    );
    let (decree, summary) = match command {
        Command::Retreat { player, group, territory } => {
            desk.direct_retreat(id(player)?, Name::new(group), place(territory)?, given.reason)?;
            return Ok(format!("If it retreats, {group} goes to {territory}, unless an enemy is there."));
        }
        Command::Treasury { player, points } => {
            let sum: i32 = points
                .trim()
                .parse()
                .ok()
                .with_context(|| format!("\"{points}\" is not a sum. Write 500, +100 or -100"))?;
            let change = if points.trim().starts_with(['+', '-']) {
                TreasuryChange::By(sum.into())
            } else {
                TreasuryChange::To(sum.unsigned_abs().into())
            };
            (Decree::Treasury { player: id(player)?, change }, format!("the treasury of {player}: {points}"))
        }
        Command::Owner { territory, player } => (
            Decree::Owner { place: place(territory)?, owner: player.as_deref().map(id).transpose()? },
            format!("{territory} belongs to {}", player.as_deref().unwrap_or("nobody")),
        ),
        Command::Building { territory, building, remove } => {
            let building = crate::files::values::building(&desk.rules, building)?;
            let summary = format!("{territory} {} its {building}", if *remove { "loses" } else { "gains" });
            (Decree::Building { place: place(territory)?, building, stands: !remove }, summary)
        }
        Command::Unit { player, group, description, new_group } => {
            let (unit, kind) = (
                crate::files::values::unit(description, &desk.rules)?,
                new_group.as_deref().map(crate::files::values::group_kind).transpose()?,
            );
            let summary = format!("{group} of {player} has {}", write_unit(&unit));
            (
                Decree::Unit {
                    player: id(player)?,
                    group: crate::files::values::name(group)?,
                    kind,
                    unit: Box::new(unit),
                },
                summary,
            )
        }
        Command::NoUnit { player, unit } => (
            Decree::RemoveUnit { player: id(player)?, unit: Name::new(unit) },
            format!("{player} loses the unit {unit}"),
        ),
        Command::Group { player, group, territory } => (
            Decree::Group { player: id(player)?, group: Name::new(group), place: Some(place(territory)?) },
            format!("{group} of {player} is at {territory}"),
        ),
        Command::NoGroup { player, group } => (
            Decree::Group { player: id(player)?, group: Name::new(group), place: None },
            format!("{player} loses the group {group}"),
        ),
        Command::Citadel { player, territory } => (
            Decree::Citadel { player: id(player)?, place: place(territory)? },
            format!("the citadel of {player} is {territory}"),
        ),
        Command::Quest { player, .. } => (
            Decree::Quest { player: id(player)?, quest: quest::parse(&given.text, desk.world())? },
            format!("{player} has a new quest"),
        ),
    };
    desk.decree(decree, &summary, given.reason)?;
    Ok(format!("Done: {summary}. Those concerned are told with the coming results."))
}
