//! A campaign that has been founded: what never changes in it, and the store that holds what does.

use anyhow::{Result, ensure};

use super::settings::Settings;
use crate::i18n::{EXAMPLE_PLACES, Language, Phrase, Texts, phrase};
use crate::report::picture::{Captions, Painter, Picture};
use crate::rules::World;
use crate::rules::map::Map;
use crate::store::records::{Charter, Keys, Recipient, Seat};
use crate::store::{Reader, Store, backup};
use crate::time::Time;

/// It is shared between threads.
pub struct Campaign {
    pub name: String,
    pub map: Map,
    pub keys: Keys,
    pub settings: Settings,
    pub texts: Texts,
    pub store: Store,
    painter: Painter,
}

/// For a database that holds no campaign: what to say if a backup shows that it once did.
pub fn lost(Settings { database, backups, .. }: &Settings) -> Option<Phrase> {
    backup::newest(backups).map(|newest| phrase!("database.lost", path = database, newest, folder = backups))
}

/// The usual two if the map has them, or else its first two neighbours.
fn example_places(map: &Map) -> Option<[String; 2]> {
    let [usual, usual_next] = EXAMPLE_PLACES.map(|name| map.find(name));
    let usual = usual.zip(usual_next).filter(|(place, next)| map.neighbours(*place).contains(next));
    let first = || map.places().find_map(|place| Some((place, *map.neighbours(place).first()?)));
    usual.or_else(first).map(|(place, next)| [map.code(place), map.code(next)])
}

impl Campaign {
    pub fn open(settings: Settings) -> Result<Self> {
        let absent = || lost(&settings).unwrap_or_else(|| phrase!("database.not_started", path = settings.database));
        ensure!(!Store::is_blank(&settings.database), absent());
        let store = Store::open(&settings.database, &settings.backups)?;
        let Charter { name, keys, map } = store.read(Reader::charter)?.ok_or_else(absent)?;
        let texts = settings.texts(&name).with_example_places(example_places(&map));
        Ok(Self { texts, name, map, keys, settings, store, painter: Painter::default() })
    }

    /// For a campaign whose file has gone while it was open: saves what can be saved, and says how to go on.
    pub fn rescue(&self, now: Time) -> Phrase {
        let Settings { database, backups, .. } = &self.settings;
        let name = format!("{}-rescued", now.strftime(backup::TIME_IN_A_NAME));
        if let Err(error) = self.store.rescue(&backup::automatic_path(backups, &name)) {
            tracing::warn!("cannot make a last copy: {error:#}");
        }
        lost(&self.settings).unwrap_or_else(|| phrase!("database.gone", path = database, folder = backups))
    }

    pub fn language_of(&self, store: &Reader, recipient: &Recipient) -> Result<Language> {
        Ok(match recipient {
            Recipient::Gm => self.settings.gm.language,
            Recipient::Player(name) => {
                let contact = store.contact(name)?;
                // Orders can be written only in the built-in languages, so they say nothing against a third.
                let written = contact.writes_in.filter(|_| Language::built_in().contains(&self.settings.language));
                contact.language.or(written).unwrap_or(self.settings.language)
            }
            Recipient::Member(nick) => match store.member(nick)?.map(|member| member.seat) {
                Some(Seat::Army(army)) => self.language_of(store, &Recipient::Player(army))?,
                Some(Seat::Gm) => self.settings.gm.language,
                Some(Seat::Garrisons) | None => self.settings.language,
            },
            Recipient::Garrisons if store.members()?.iter().all(|member| member.seat != Seat::Garrisons) => {
                self.settings.gm.language
            }
            Recipient::Address { .. } | Recipient::Account(_) | Recipient::Garrisons => self.settings.language,
        })
    }

    pub fn svg(&self, store: &Reader, picture: &Picture, language: Language) -> Result<String> {
        let rules = store.rules_for(picture.chart.turn)?;
        Ok(picture.svg(World { rules: &rules, map: &self.map }, Captions { texts: &self.texts, language }))
    }

    /// For a post or a letter, which is worth sending even if its picture cannot be drawn.
    pub fn png(&self, picture: Option<&Picture>, language: Language, max_bytes: usize) -> Option<Vec<u8>> {
        let picture = picture.filter(|_| self.settings.pictures)?;
        let draw = || {
            let rules = self.store.read(|store| store.rules_for(picture.chart.turn))?;
            let world = World { rules: &rules, map: &self.map };
            self.painter.png(picture, world, Captions { texts: &self.texts, language }, max_bytes)
        };
        draw().inspect_err(|error| tracing::error!("cannot draw the map: {error:#}")).ok()
    }
}
