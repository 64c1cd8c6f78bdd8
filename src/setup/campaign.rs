//! A campaign or scenario file. Both describe the map and the players in the same way.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, ensure};
use rayon::prelude::*;
use serde::Deserialize;
use toml::Spanned;

use super::file::{Loose, Source, offer};
use super::map::{self, TerritoryEntry};
pub use super::map::{name, place, term};
use super::quest::QuestEntry;
use crate::orders::description::read_unit;
use crate::orders::roster;
use crate::report::texts::{Language, Texts};
use crate::rules::World;
use crate::rules::dice::Purpose;
use crate::rules::group::{Group, GroupKind};
use crate::rules::map::Map;
use crate::rules::name::Name;
use crate::rules::ruleset::Ruleset;
use crate::rules::state::{Game, Player, PlayerId};

pub const MAX_PLAYERS: usize = 500;

/// The campaign that `init` writes and `demo` plays.
pub fn starter(language: Language) -> String {
    let name = if language == Language::Ru { "Спорная планета" } else { "Contested Planet" };
    include_str!("../../data/campaign.toml").replace("Contested Planet", name)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CampaignFile {
    name: Option<String>,
    #[serde(rename = "about")]
    _for_readers: Option<String>,
    first_turn: Option<Spanned<u16>>,
    map: Option<Spanned<String>>,
    #[serde(default)]
    territory: Vec<TerritoryEntry>,
    #[serde(default)]
    player: Vec<PlayerEntry>,

    // The rest is for scenarios.
    pub language: Option<Language>,
    pub ruleset: Option<String>,
    pub seed: Option<Loose>,
    #[serde(default)]
    pub turn: Vec<TurnEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PlayerEntry {
    name: Spanned<String>,
    account_id: Option<Spanned<Loose>>,
    email: Option<Spanned<String>>,
    language: Option<Language>,
    codex: Option<Spanned<String>>,
    citadel: Spanned<String>,
    #[serde(default)]
    owns: Vec<Spanned<String>>,
    #[serde(default)]
    treasury: u32,
    #[serde(default)]
    buildings: BTreeMap<Spanned<String>, Vec<Spanned<String>>>,
    #[serde(default)]
    quest: QuestEntry,
    #[serde(default)]
    group: Vec<GroupEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GroupEntry {
    name: Spanned<String>,
    kind: Spanned<String>,
    at: Option<Spanned<String>>,
    units: Vec<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TurnEntry {
    #[serde(default)]
    pub dice: BTreeMap<Purpose, Spanned<u32>>,
    #[serde(default)]
    pub orders: BTreeMap<Spanned<String>, String>,
    #[serde(default)]
    pub battles: Vec<Spanned<String>>,
    #[serde(rename = "expect")]
    _for_tests: Option<serde::de::IgnoredAny>,
}

/// How to know and reach a player.
#[derive(Clone, Debug, PartialEq, serde::Serialize, Deserialize)]
pub struct Contact {
    pub player: Name,
    pub account: Option<String>,
    pub email: Option<String>,
    pub language: Option<Language>,
}

pub struct Setup {
    pub map: Map,
    pub game: Game,
    pub contacts: Vec<Contact>,
}

impl CampaignFile {
    pub fn title(&self) -> String {
        let written = self.name.as_deref().map(Name::new).filter(|name| !name.as_str().is_empty());
        written.map_or_else(|| "Contested Planet".into(), |name| name.to_string())
    }

    pub fn build(&self, source: &Source, rules: &Ruleset) -> Result<Setup> {
        ensure!(
            self.player.len() <= MAX_PLAYERS,
            "{} is over the limit of {MAX_PLAYERS} players",
            source.path.display()
        );
        let map = map::build(source, rules, self.map.as_ref(), &self.territory)?;
        let world = World { rules, map: &map };
        let first_turn = self.first_turn.as_ref().map_or(Ok(1), |turn| {
            source.check(turn, |&turn| if turn > 0 { Ok(turn) } else { Err("turns count from 1") })
        })?;
        let mut game = Game::new(first_turn.into(), &map);
        let mut contacts: Vec<Contact> = Vec::new();
        let armies: Vec<_> = self.player.par_iter().map(|entry| entry.army(source, world)).collect();
        for (index, (entry, player)) in self.player.iter().zip(armies).enumerate() {
            let player = player?;
            if game.find_player(&player.name).is_some() {
                return Err(source.error(entry.name.span(), "an earlier player has this name too. Rename one"));
            } else if let Some(other) = game.players.iter().find(|other| other.citadel == player.citadel) {
                return Err(source.error(
                    entry.citadel.span(),
                    format!("that is already the citadel of {}. Choose another", other.name),
                ));
            }
            contacts.push(entry.contact(source, &player.name, &contacts)?);
            game.players.push(player);
            entry.settle(source, world, &mut game, PlayerId(index))?;
        }
        let mut occupant = vec![None; map.size()];
        for (index, entry) in self.player.iter().enumerate() {
            let citadel = game.players[index].citadel;
            game[citadel].owner.get_or_insert(PlayerId(index));
            for (group, written) in game.players[index].groups.iter().zip(&entry.group) {
                if group.visible_at().is_some_and(|place| *occupant[place.0].get_or_insert(index) != index) {
                    return Err(source.error(
                        written.name.span(),
                        "this group stands with another player's line or raider group. Move one of them",
                    ));
                }
            }
        }
        Ok(Setup { map, game, contacts })
    }
}

pub fn player(game: &Game, typed: &str) -> Result<PlayerId> {
    let names: Vec<&str> = game.players.iter().map(|player| player.name.as_str()).collect();
    game.find_player(&Name::new(typed))
        .ok_or_else(|| anyhow!("there is no player \"{typed}\". {}", offer(typed, &names)))
}

pub fn email(typed: &str) -> Result<String> {
    let address: lettre::Address =
        typed.trim().parse().map_err(|_| anyhow!("\"{typed}\" is not a mail address. Write it as name@example.org"))?;
    Ok(address.to_string())
}

pub fn account(typed: &str) -> Result<String> {
    let id = typed.trim();
    ensure!(
        !id.is_empty() && !id.contains(char::is_whitespace),
        "\"{typed}\" is not an account id. `turnwarden scan` shows each author's id"
    );
    Ok(id.to_owned())
}

pub fn group_kind(typed: &str) -> Result<GroupKind> {
    crate::orders::group_kind(typed).ok_or_else(|| {
        anyhow!("there is no kind of group \"{typed}\". {}", offer(typed, &["line", "raider", "stealth", "patrol"]))
    })
}

pub fn unit(text: &str, rules: &Ruleset) -> Result<crate::rules::unit::Unit> {
    read_unit(text, rules).map_err(|mistake| anyhow!(Texts::explain("mistake", &mistake)))
}

impl PlayerEntry {
    fn army(&self, source: &Source, world: World) -> Result<Player> {
        let citadel = source.check(&self.citadel, |typed| place(world.map, typed))?;
        let mut player = Player::new(source.check(&self.name, |typed| name(typed))?, citadel, self.treasury.into());
        let codex =
            |typed: &String| roster::codex(world, typed.clone()).map_err(|mistake| Texts::explain("mistake", &mistake));
        player.codex = self.codex.as_ref().map(|typed| source.check(typed, codex)).transpose()?;
        player.quest = self.quest.build(source, world)?;
        for entry in &self.group {
            let (name, kind) = (
                source.check(&entry.name, |typed| name(typed))?,
                source.check(&entry.kind, |typed| group_kind(typed))?,
            );
            let at = entry.at.as_ref().map(|at| source.check(at, |typed| place(world.map, typed))).transpose()?;
            if player.group(&name).is_some() {
                return Err(source.error(entry.name.span(), "this player has two groups of this name. Rename one"));
            }
            let index = player.groups.len();
            player.groups.push(Group::new(name, kind, at.unwrap_or(citadel)));
            for text in &entry.units {
                let unit = player.christen(source.check(text, |text| unit(text, world.rules))?);
                player.remember(&unit.description);
                player.groups[index].units.push(unit);
            }
            if player.groups[index].fighters().next().is_none() {
                return Err(
                    source.error(entry.name.span(), "this group has no units but wrecks. Add one, or remove the group")
                );
            }
        }
        Ok(player)
    }

    fn settle(&self, source: &Source, world: World, game: &mut Game, id: PlayerId) -> Result<()> {
        for written in &self.owns {
            let at = source.check(written, |typed| place(world.map, typed))?;
            if let Some(other) = game[at].owner.replace(id).filter(|&other| other != id) {
                return Err(source.error(
                    written.span(),
                    format!("{} owns {} too. Give it to one player", game[other].name, world.map.name(at)),
                ));
            }
        }
        for (written, buildings) in &self.buildings {
            let at = source.check(written, |typed| place(world.map, typed))?;
            for building in buildings {
                game[at]
                    .buildings
                    .insert(source.check(building, |typed| term(&world.rules.buildings, "building", typed))?);
            }
        }
        Ok(())
    }

    fn contact(&self, source: &Source, player: &Name, earlier: &[Contact]) -> Result<Contact> {
        let unique = |typed: &Loose| {
            let id = account(&typed.0)?;
            match earlier.iter().find(|other| other.account.as_ref() == Some(&id)) {
                Some(other) => Err(anyhow!("{} has this account id too. One account plays one army", other.player)),
                None => Ok(id),
            }
        };
        Ok(Contact {
            player: player.clone(),
            account: self.account_id.as_ref().map(|id| source.check(id, unique)).transpose()?,
            email: self.email.as_ref().map(|address| source.check(address, |typed| email(typed))).transpose()?,
            language: self.language,
        })
    }
}
