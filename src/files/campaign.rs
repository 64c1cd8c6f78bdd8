//! A campaign or scenario file. Both describe the map and the players in the same way.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rayon::prelude::*;
use serde::Deserialize;
use toml::Spanned;

use super::house::{self, EventEntry, GarrisonEntry};
use super::map::{self, TerritoryEntry};
use super::quest::QuestEntry;
use super::source::{Loose, Source};
use super::values::{self, account, email, group_kind, name, open_place, unit};
use crate::i18n::{Language, Texts};
use crate::i18n::{Phrase, phrase};
use crate::orders::roster;
use crate::rules::World;
use crate::rules::dice::Purpose;
use crate::rules::group::Group;
use crate::rules::map::{Map, Place, Spot};
use crate::rules::name::Name;
use crate::rules::ruleset::Ruleset;
use crate::rules::state::{ArmyId, Game, Player, PlayerId};

pub const MAX_PLAYERS: usize = 500;

/// The campaign that `init` writes and `demo` plays.
pub fn starter(language: Language) -> String {
    let name = Texts::built_in().word(language, &phrase!("campaign_file.usual_name"));
    include_str!("../../data/campaign.toml").replace("Contested Planet", &name)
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
    names: map::Titles,
    picture: Option<Spanned<String>>,
    #[serde(default)]
    player: Vec<PlayerEntry>,
    #[serde(default)]
    diplomacy: bool,
    #[serde(default)]
    garrison: Vec<GarrisonEntry>,
    #[serde(default)]
    event: Vec<EventEntry>,
    /// Offered as citadels to those who join.
    #[serde(default)]
    starts: Vec<Spanned<String>>,

    // The rest is for scenarios.
    pub language: Option<Spanned<String>>,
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
    language: Option<Spanned<String>>,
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
    pub player: ArmyId,
    pub account: Option<String>,
    pub email: Option<String>,
    pub language: Option<Language>,
    /// The one that they last wrote in, which counts where none was chosen.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub writes_in: Option<Language>,
    /// What the player is called on the forum.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub nick: Option<String>,
}

pub struct Setup {
    pub map: Map,
    pub game: Game,
    pub contacts: Vec<Contact>,
    pub starts: Vec<Place>,
    /// As the file names it, and where that is.
    pub picture: Option<(String, PathBuf)>,
}

impl Setup {
    /// Apart from the rest, since a picture is slow to read.
    pub fn map_with_its_picture(&self) -> Result<Map, Phrase> {
        let mut map = self.map.clone();
        map.backdrop = self.picture.as_ref().map(|(_, path)| super::picture::read(path)).transpose()?;
        Ok(map)
    }
}

impl CampaignFile {
    pub fn title(&self) -> String {
        let written = self.name.as_deref().map(Name::new).filter(|name| !name.as_str().is_empty());
        written.map_or_else(|| "Contested Planet".into(), |name| name.to_string())
    }

    /// For a file that is played with the built-in languages.
    pub fn build(&self, source: &Source, rules: &Ruleset) -> Result<Setup, Phrase> {
        self.build_with(source, rules, &Language::built_in())
    }

    pub fn build_with(&self, source: &Source, rules: &Ruleset, languages: &[Language]) -> Result<Setup, Phrase> {
        if self.player.len() > MAX_PLAYERS {
            return Err(phrase!("campaign_file.too_many_players", limit = MAX_PLAYERS).at(&source.path));
        }
        let map = map::build(source, rules, self.map.as_ref(), &self.territory)?;
        let map = map::with_titles(source, map, &self.names)?.with_barriers(rules);
        let picture = self.picture.as_ref().map(|name| source.check(name, |name| picture_of(source, &map, name)));
        let picture = picture.transpose()?;
        let world = World { rules, map: &map };
        let first_turn = self.first_turn.as_ref().map_or(Ok(1), |turn| {
            source.check(turn, |&turn| if turn > 0 { Ok(turn) } else { Err(phrase!("campaign_file.first_turn")) })
        })?;
        let mut game = Game::new(first_turn.into(), &map);
        let mut contacts: Vec<Contact> = Vec::new();
        let armies: Vec<_> = self.player.par_iter().map(|entry| entry.army(source, world)).collect();
        for (index, (entry, player)) in self.player.iter().zip(armies).enumerate() {
            let player = player?;
            if game.find_player(&player.name).is_some() {
                return Err(source.error(entry.name.span(), phrase!("campaign_file.player_twice")));
            } else if let Some(other) = game.players.iter().find(|other| other.citadel == player.citadel) {
                return Err(
                    source.error(entry.citadel.span(), phrase!("campaign_file.citadel_taken", player = other.name))
                );
            }
            contacts.push(entry.contact(source, &player.name, &contacts, languages)?);
            game.players.push(player);
            entry.settle(source, world, &mut game, PlayerId(index))?;
        }
        let mut occupant = vec![None; map.size()];
        for (index, entry) in self.player.iter().enumerate() {
            let citadel = game.players[index].citadel;
            game[citadel].owner.get_or_insert(PlayerId(index));
            for (group, written) in game.players[index].groups.iter().zip(&entry.group) {
                if group.visible_at().is_some_and(|place| *occupant[place.0].get_or_insert(index) != index) {
                    return Err(source.error(written.name.span(), phrase!("campaign_file.groups_meet")));
                }
            }
        }
        game.diplomacy.on = self.diplomacy;
        self.garrison.iter().try_for_each(|entry| entry.post(source, world, &mut game))?;
        for event in house::build_events(&self.event, source, world, &game, game.turn)? {
            game.happenings.add(event);
        }
        game.post_event_garrisons();
        let starts = self.starts.iter().map(|name| source.check(name, |typed| open_place(&map, typed)));
        Ok(Setup { starts: starts.collect::<Result<_, _>>()?, map, game, contacts, picture })
    }
}

fn picture_of(source: &Source, map: &Map, name: &str) -> Result<(String, PathBuf), Phrase> {
    let is_on_it = |at| matches!(map.territory(at).spot, Spot::Point { x, y } if x.min(y) >= 0.0 && x.max(y) <= 100.0);
    match map.places().find(|&at| !is_on_it(at)) {
        Some(at) => Err(phrase!("campaign_file.off_the_picture", place = map.code(at))),
        None => Ok((name.trim().to_owned(), source.beside(name.trim()))),
    }
}

impl PlayerEntry {
    fn army(&self, source: &Source, world: World) -> Result<Player, Phrase> {
        let citadel = source.check(&self.citadel, |typed| open_place(world.map, typed))?;
        let mut player = Player::new(source.check(&self.name, |typed| name(typed))?, citadel, self.treasury.into());
        let codex =
            |typed: &String| roster::codex(world, typed.clone()).map_err(|mistake| Phrase::of("mistake", &mistake));
        player.codex = self.codex.as_ref().map(|typed| source.check(typed, codex)).transpose()?;
        player.quest = self.quest.build(source, world)?;
        for entry in &self.group {
            let name = source.check(&entry.name, |typed| name(typed))?;
            let kind = source.check(&entry.kind, |typed| group_kind(typed))?;
            let at = entry.at.as_ref().map(|at| source.check(at, |typed| open_place(world.map, typed))).transpose()?;
            if player.group(&name).is_some() {
                return Err(source.error(entry.name.span(), phrase!("campaign_file.group_twice")));
            }
            let index = player.groups.len();
            player.groups.push(Group::new(name, kind, at.unwrap_or(citadel)));
            for text in &entry.units {
                let unit = player.with_new_id(source.check(text, |text| unit(text, world.rules))?);
                player.remember(&unit.description);
                player.groups[index].units.push(unit);
            }
            if player.groups[index].fighters().next().is_none() {
                return Err(source.error(entry.name.span(), phrase!("campaign_file.empty_group")));
            }
        }
        Ok(player)
    }

    fn settle(&self, source: &Source, world: World, game: &mut Game, id: PlayerId) -> Result<(), Phrase> {
        for written in &self.owns {
            let at = source.check(written, |typed| open_place(world.map, typed))?;
            if let Some(other) = game[at].owner.replace(id).filter(|&other| other != id) {
                return Err(source.error(
                    written.span(),
                    phrase!("campaign_file.owned_twice", player = game[other].name, place = world.map.name(at)),
                ));
            }
        }
        for (written, buildings) in &self.buildings {
            let at = source.check(written, |typed| open_place(world.map, typed))?;
            for building in buildings {
                game[at].buildings.insert(source.check(building, |typed| values::building(world.rules, typed))?);
            }
        }
        Ok(())
    }

    fn contact(
        &self,
        source: &Source,
        player: &Name,
        earlier: &[Contact],
        languages: &[Language],
    ) -> Result<Contact, Phrase> {
        let unique = |typed: &Loose| {
            let id = account(&typed.0)?;
            match earlier.iter().find(|other| other.account.as_ref() == Some(&id)) {
                Some(other) => Err(phrase!("campaign_file.account_twice", player = other.player)),
                None => Ok(id),
            }
        };
        Ok(Contact {
            writes_in: None,
            player: ArmyId(player.clone()),
            nick: None,
            account: self.account_id.as_ref().map(|id| source.check(id, unique)).transpose()?,
            email: self.email.as_ref().map(|address| source.check(address, |typed| email(typed))).transpose()?,
            language: self
                .language
                .as_ref()
                .map(|typed| source.check(typed, |typed| Language::find(typed, languages)))
                .transpose()?,
        })
    }
}
