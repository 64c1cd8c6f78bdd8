//! The GM's events (section 13). They are called happenings here, since `event` is what a stage reports.

use serde::{Deserialize, Serialize};

use super::World;
use super::dice::{Dice, Purpose};
use super::event::{Chronicle, PublicEvent};
use super::garrison::Garrison;
use super::map::Place;
use super::name::Name;
use super::ruleset::{Bilingual, Term};
use super::state::{Game, PlayerId};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Happening {
    pub text: Bilingual,
    /// Its first. A card in the deck has none.
    pub turn: Option<u32>,
    pub turns: u32,
    pub income: Option<(i32, Scope)>,
    pub close: Vec<Place>,
    /// In each of its turns.
    pub points: Vec<(PlayerId, i64)>,
    pub garrison: Option<Garrison>,
}

/// Whose income a percentage is on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    Everyone,
    Player(PlayerId),
    Terrain(String),
    Territory(Place),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Happenings {
    /// Those that have a turn, and are not over.
    pub set: Vec<Happening>,
    pub deck: Vec<Happening>,
    /// Places in the deck, since it was last refilled.
    pub drawn: Vec<usize>,
}

/// A happening as its readers are told of it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Notice {
    pub text: Bilingual,
    pub turn: Option<u32>,
    pub last_turn: Option<u32>,
    pub turns: u32,
    pub percent: Option<i32>,
    pub player: Option<Name>,
    pub terrain: Option<Bilingual>,
    pub territory: Option<String>,
    pub close: Vec<String>,
    pub points: Vec<(Name, i64)>,
    pub garrison: Option<(Name, String)>,
}

impl Happening {
    fn acts_in(&self, turn: u32) -> bool {
        self.turn.is_some_and(|first| (first..first.saturating_add(self.turns)).contains(&turn))
    }

    /// Of the players that it refers to, the one who joined last.
    pub fn last_player(&self) -> Option<PlayerId> {
        let taxed = if let Some((_, Scope::Player(id))) = self.income { Some(id) } else { None };
        self.points.iter().map(|&(id, _)| id).chain(taxed).max()
    }

    pub fn notice(&self, World { rules, map }: World, game: &Game) -> Notice {
        let mut notice = Notice {
            text: self.text.clone(),
            turn: self.turn,
            last_turn: self.turn.map(|first| first.saturating_add(self.turns - 1)),
            turns: self.turns,
            percent: self.income.as_ref().map(|&(percent, _)| percent),
            player: None,
            terrain: None,
            territory: None,
            close: map.names(&self.close),
            points: self.points.iter().map(|&(id, points)| (game[id].name.clone(), points)).collect(),
            garrison: self.garrison.as_ref().map(|garrison| (garrison.name.clone(), map.name(garrison.at))),
        };
        match self.income.as_ref().map(|(_, scope)| scope) {
            Some(Scope::Player(id)) => notice.player = Some(game[*id].name.clone()),
            Some(Scope::Terrain(id)) => notice.terrain = rules.terrains.get(id).map(Term::name),
            Some(Scope::Territory(place)) => notice.territory = Some(map.name(*place)),
            Some(Scope::Everyone) | None => {}
        }
        notice
    }
}

impl Happenings {
    pub fn is_unused(&self) -> bool {
        *self == Self::default()
    }

    pub fn acting_in(&self, turn: u32) -> impl Iterator<Item = &Happening> {
        self.set.iter().filter(move |happening| happening.acts_in(turn))
    }

    /// Those that have been announced by the time of this turn.
    pub fn as_known_in(&self, turn: u32) -> Self {
        let announced = self.set.iter().filter(|happening| happening.turn <= Some(turn));
        let outline = |happening: &Happening| Happening {
            garrison: happening.garrison.clone().map(|garrison| Garrison { units: Vec::new(), ..garrison }),
            ..happening.clone()
        };
        Self { set: announced.map(outline).collect(), ..Self::default() }
    }

    pub fn add(&mut self, happening: Happening) {
        if happening.turn.is_some() { &mut self.set } else { &mut self.deck }.push(happening);
    }

    pub fn remove(&mut self, happening: &Happening) {
        if let Some(at) = self.set.iter().position(|one| one == happening) {
            self.set.remove(at);
        } else if let Some(at) = self.deck.iter().position(|card| card == happening) {
            self.deck.remove(at);
            self.drawn.retain(|&card| card != at);
            self.drawn.iter_mut().filter(|card| **card > at).for_each(|card| *card -= 1);
        }
    }

    fn draw(&mut self, turn: u32, dice: &mut Dice) {
        if self.drawn.len() >= self.deck.len() {
            self.drawn.clear();
        }
        let left: Vec<usize> = (0..self.deck.len()).filter(|card| !self.drawn.contains(card)).collect();
        if !left.is_empty() {
            let card = left[dice.throw(Purpose::Event, "deck", 1, left.len() as u32, None)[0] as usize - 1];
            self.drawn.push(card);
            self.set.push(Happening { turn: Some(turn), ..self.deck[card].clone() });
        }
    }
}

impl Game {
    pub fn is_closed(&self, place: Place) -> bool {
        self.happenings.acting_in(self.turn).any(|happening| happening.close.contains(&place))
    }

    /// On a territory's income, in hundredths (13.3).
    pub fn percent_on(&self, world: World, place: Place) -> i64 {
        let applies = |scope: &Scope| match scope {
            Scope::Everyone => true,
            Scope::Player(id) => self[place].owner == Some(*id),
            Scope::Terrain(id) => world.map.territory(place).terrain == *id,
            Scope::Territory(at) => *at == place,
        };
        let shifts = self.happenings.acting_in(self.turn).filter_map(|happening| happening.income.as_ref());
        shifts.filter(|(_, scope)| applies(scope)).map(|&(percent, _)| i64::from(percent)).sum::<i64>().max(-100)
    }

    pub fn windfall(&self, id: PlayerId) -> i64 {
        let all = self.happenings.acting_in(self.turn).flat_map(|happening| &happening.points);
        all.filter(|(player, _)| *player == id).map(|(_, points)| points).sum()
    }

    /// Those of the events that begin with this turn, where their territory is free.
    pub fn post_event_garrisons(&mut self) {
        let beginning = self.happenings.set.iter().filter(|happening| happening.turn == Some(self.turn));
        for garrison in beginning.filter_map(|happening| happening.garrison.clone()).collect::<Vec<_>>() {
            if self.find_player(&garrison.name).is_none() && !self.is_fighting(&garrison.name) {
                self.post_garrison(&garrison);
            }
        }
    }

    fn is_fighting(&self, garrison: &Name) -> bool {
        self.find_garrison(garrison).is_some_and(|id| self.battles.iter().any(|battle| battle.role_of(id).is_some()))
    }
}

/// Once the game's turn has moved on: ends those that are over, draws the new turn's card, and announces what begins.
pub fn turn_over(world: World, game: &mut Game, dice: &mut Dice, chronicle: &mut Chronicle) {
    let turn = game.turn;
    let is_over = |happening: &mut Happening| happening.turn < Some(turn) && !happening.acts_in(turn);
    for garrison in game.happenings.set.extract_if(.., is_over).filter_map(|over| over.garrison).collect::<Vec<_>>() {
        let id = game.find_garrison(&garrison.name).filter(|_| !game.is_fighting(&garrison.name));
        if let Some(at) = id.and_then(|id| game[id].groups.pop()?.at) {
            chronicle.news.push(PublicEvent::GarrisonGone { name: garrison.name, place: world.map.name(at) });
        }
    }
    if game.winner.is_some() {
        return;
    }
    game.happenings.draw(turn, dice);
    game.post_event_garrisons();
    for happening in game.happenings.set.iter().filter(|happening| happening.turn == Some(turn)) {
        let mut event = happening.notice(world, game);
        let has_come = happening.garrison.as_ref().is_some_and(|garrison| game.garrison_at(garrison.at).is_some());
        event.garrison = event.garrison.filter(|_| has_come);
        chronicle.news.push(PublicEvent::Happening { event: event.into() });
    }
}
