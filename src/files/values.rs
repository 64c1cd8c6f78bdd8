//! Single values as a GM types them, in a file or in a command.

use url::Url;

use crate::i18n::{Phrase, phrase};
use crate::orders::MAX_NAME_CHARS;
use crate::orders::description::read_unit;
use crate::rules::group::GroupKind;
use crate::rules::map::{Map, Place};
use crate::rules::name::{Name, closest};
use crate::rules::ruleset::{Ruleset, Table, Term};
use crate::rules::state::{Game, PlayerId};
use crate::rules::unit::Unit;

const MAX_CHOICES_SHOWN: usize = 30;

/// "Did you mean...?", or failing that the choices.
pub fn offer(typed: &str, known: &[&str]) -> Phrase {
    match closest(typed, known.iter().copied()) {
        Some(near) => phrase!("offer.near", near),
        None if known.is_empty() => phrase!("offer.none"),
        None => phrase!("offer.choices", choices = known[..known.len().min(MAX_CHOICES_SHOWN)]),
    }
}

pub fn name(typed: &str) -> Result<Name, Phrase> {
    let name = Name::new(typed);
    let fits = !name.key().is_empty() && name.as_str().chars().count() <= MAX_NAME_CHARS;
    fits.then_some(name).ok_or_else(|| phrase!("value.name_length", limit = MAX_NAME_CHARS))
}

pub fn player(game: &Game, typed: &str) -> Result<PlayerId, Phrase> {
    game.find_player(&Name::new(typed)).ok_or_else(|| {
        let names: Vec<&str> = game.players.iter().map(|player| player.name.as_str()).collect();
        phrase!("value.no_such_player", typed, offer = offer(typed, &names))
    })
}

pub fn place(map: &Map, typed: &str) -> Result<Place, Phrase> {
    map.find(typed).ok_or_else(|| {
        let first = map.code(Place(0));
        let last = map.code(Place(map.size() - 1));
        phrase!("value.no_such_territory", typed, near = map.suggest(typed), first, last)
    })
}

pub fn terrain(rules: &Ruleset, typed: &str) -> Result<String, Phrase> {
    row_id(&rules.terrains, typed).map_err(|offer| phrase!("value.no_such_terrain", typed, offer))
}

pub fn building(rules: &Ruleset, typed: &str) -> Result<String, Phrase> {
    row_id(&rules.buildings, typed).map_err(|offer| phrase!("value.no_such_building", typed, offer))
}

/// The error is what to offer instead.
fn row_id<T: Term>(table: &Table<T>, typed: &str) -> Result<String, Phrase> {
    table.find(typed).map(|row| row.id().to_owned()).ok_or_else(|| match table.suggest(typed) {
        Some(near) => phrase!("offer.near", near),
        None => phrase!("offer.rows", rows = table.iter().map(Term::name).collect::<Vec<_>>()),
    })
}

pub fn group_kind(typed: &str) -> Result<GroupKind, Phrase> {
    crate::orders::group_kind(typed).ok_or_else(|| phrase!("value.no_such_group_kind", typed))
}

pub fn unit(text: &str, rules: &Ruleset) -> Result<Unit, Phrase> {
    read_unit(text, rules).map_err(|mistake| Phrase::of("mistake", &mistake))
}

pub fn email(typed: &str) -> Result<String, Phrase> {
    let address = typed.trim().parse::<lettre::Address>();
    address.map(|address| address.to_string()).map_err(|_| phrase!("value.not_an_email", typed))
}

pub fn account(typed: &str) -> Result<String, Phrase> {
    let id = typed.trim();
    let is_one_word = !id.is_empty() && !id.contains(char::is_whitespace);
    is_one_word.then(|| id.to_owned()).ok_or_else(|| phrase!("value.not_an_account", typed))
}

/// One that an army can stand on.
pub fn open_place(map: &Map, typed: &str) -> Result<Place, Phrase> {
    let found = place(map, typed)?;
    if map.territory(found).impassable { Err(phrase!("house.impassable", place = map.name(found))) } else { Ok(found) }
}

/// What a territory is to be called besides its own name.
pub fn title(map: &Map, place: Place, typed: &str) -> Result<String, Phrase> {
    let title = name(typed)?.to_string();
    match map.find_by_sound(&title).filter(|&other| other != place) {
        Some(other) => Err(phrase!("campaign_file.title_taken", typed, other = map.code(other))),
        None => Ok(title),
    }
}

pub fn web_address(typed: &str) -> Result<Url, Phrase> {
    let is_plain = |url: &Url| matches!(url.scheme(), "http" | "https") && url.password().is_none();
    Url::parse(typed.trim()).ok().filter(is_plain).ok_or_else(|| phrase!("value.not_a_web_address"))
}
