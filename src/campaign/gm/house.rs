//! The house rules: diplomacy, garrisons and events. And a word to everyone.

use super::command::HouseRule;
use super::decrees;
use super::outcome::Outcome::{Changed, NothingToChange};
use super::outcome::{Answer, Failure, Handled, Refusal, mistyped};
use crate::campaign::snapshot::{Snapshot, Transaction};
use crate::files::house;
use crate::files::source::Source;
use crate::report::notice::Notice;
use crate::rules::decree::Decree;
use crate::rules::event::Chronicle;
use crate::rules::happening::Happening;
use crate::rules::name::Name;
use crate::store::records::{Entry, Label, Reason};

const MAX_ANNOUNCEMENT_CHARS: usize = 20_000;

pub fn change(tx: &mut Transaction, rule: &HouseRule, reason: &Reason) -> Handled {
    let Some((decree, entry)) = read(tx, rule)? else { return Ok(NothingToChange(Answer::AlreadySo)) };
    decrees::issue(tx, decree, &entry, reason)?;
    Ok(Changed(Answer::HouseRule { entry }))
}

/// The events that have yet to be announced, then the deck. The GM knows each by its place here, from 1.
pub fn coming_events<'a>(snapshot: &'a Snapshot) -> impl Iterator<Item = &'a Happening> {
    let happenings = &snapshot.game.happenings;
    happenings.set.iter().filter(|event| event.turn > Some(snapshot.stage.turn)).chain(&happenings.deck)
}

/// None if it would change nothing.
fn read(snapshot: &Snapshot, rule: &HouseRule) -> Result<Option<(Decree, Entry)>, Failure> {
    let world = snapshot.world();
    let events = |source: &Source| house::events(source, world, &snapshot.game, snapshot.stage.turn + 1);
    let added = |mut events: Vec<Happening>| {
        events.retain(|event| coming_events(snapshot).all(|known| known != event));
        let first = events.first()?;
        let entry = Entry::EventsAdded { count: events.len(), text: first.text.clone(), turn: first.turn };
        Some((Decree::Events(events), entry))
    };
    let removed = |events: Vec<Happening>| {
        let entry = Entry::EventsRemoved { count: events.len(), text: events.first()?.text.clone() };
        Some((Decree::RemoveEvents(events), entry))
    };
    Ok(match rule {
        &HouseRule::Diplomacy { on } => {
            let mut game = snapshot.game.clone();
            for decree in snapshot.inputs()?.after.iter().filter(|decree| matches!(decree, Decree::Diplomacy { .. })) {
                // It has no objections.
                let _ = decree.apply(world, &mut game, &mut Chronicle::default());
            }
            (game.diplomacy.on != on).then_some((Decree::Diplomacy { on }, Entry::Diplomacy { on }))
        }
        HouseRule::Garrison { name, territory, units } => {
            let garrison =
                house::garrison(world, &snapshot.latest_game()?, name, territory, units).map_err(mistyped)?;
            let entry = Entry::Garrison { name: garrison.name.clone(), place: world.map.name(garrison.at) };
            Some((Decree::Garrison(garrison), entry))
        }
        HouseRule::RemoveGarrison { name } => {
            Some((Decree::RemoveGarrison { name: Name::new(name) }, Entry::GarrisonRemoved { name: Name::new(name) }))
        }
        HouseRule::Events(source) => added(events(source).map_err(mistyped)?),
        HouseRule::BuiltInDeck => added(events(&Source::typed(house::DECK)).map_err(mistyped)?),
        &HouseRule::RemoveEvent { number } => {
            let event = number.checked_sub(1).and_then(|at| coming_events(snapshot).nth(at));
            removed(vec![event.ok_or(Refusal::NoSuchEvent { number })?.clone()])
        }
        HouseRule::EmptyDeck => removed(snapshot.game.happenings.deck.clone()),
    })
}

/// In the thread, at once.
pub fn announce(tx: &Transaction, text: &str, reason: &Reason) -> Handled {
    let limit = MAX_ANNOUNCEMENT_CHARS;
    Refusal::BadLength { limit }.unless((1..=limit).contains(&text.trim().chars().count()))?;
    let action = tx.note(&Entry::Announced, reason)?;
    let notice = Notice::Announcement { lines: text.trim().lines().map(str::to_owned).collect() };
    tx.outbox().announce(&Label::notice("announcement").and(action).and(tx.now), &notice)?;
    Ok(Changed(Answer::Announced))
}
