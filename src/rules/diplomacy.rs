//! Gifts, ceded land and pacts (section 10).

use serde::{Deserialize, Serialize};

use super::event::{Adjustment, Chronicle, PrivateEvent, PublicEvent};
use super::map::Place;
use super::state::{Game, PlayerId};
use super::{Points, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pact {
    Truce,
    Alliance,
}

/// What one player orders towards another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deal {
    Give(Points),
    Cede(Place),
    Offer(Pact),
    War,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Diplomacy {
    pub on: bool,
    pub treaties: Vec<Treaty>,
    pub offers: Vec<Offer>,
    /// They wait for the end of the turn.
    pub cessions: Vec<Cession>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Treaty {
    pub between: [PlayerId; 2],
    pub pact: Pact,
    /// War has been declared, so it lasts only to the end of the turn.
    pub is_ending: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    pub from: PlayerId,
    pub to: PlayerId,
    pub pact: Pact,
    pub turn: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cession {
    pub from: PlayerId,
    pub to: PlayerId,
    pub place: Place,
}

impl Treaty {
    pub fn partner_of(&self, id: PlayerId) -> Option<PlayerId> {
        let [one, other] = self.between;
        [(one, other), (other, one)].into_iter().find(|pair| pair.0 == id).map(|pair| pair.1)
    }
}

impl Diplomacy {
    pub fn is_unused(&self) -> bool {
        *self == Self::default()
    }

    pub fn pact(&self, one: PlayerId, other: PlayerId) -> Option<Pact> {
        self.treaties.iter().find(|treaty| treaty.partner_of(one) == Some(other)).map(|treaty| treaty.pact)
    }

    pub fn are_partners(&self, one: PlayerId, other: PlayerId) -> bool {
        self.pact(one, other).is_some()
    }

    pub fn allies_of(&self, id: PlayerId) -> Vec<PlayerId> {
        let alliances = self.treaties.iter().filter(|treaty| treaty.pact == Pact::Alliance);
        alliances.filter_map(|treaty| treaty.partner_of(id)).collect()
    }

    pub fn offer(&self, from: PlayerId, to: PlayerId) -> Option<Pact> {
        self.offers.iter().find(|offer| (offer.from, offer.to) == (from, to)).map(|offer| offer.pact)
    }

    pub fn as_known_to(&self, id: PlayerId) -> Self {
        let mut known = self.clone();
        known.offers.retain(|offer| offer.from == id || offer.to == id);
        known.cessions.retain(|cession| cession.from == id);
        known
    }
}

/// Between everyone's economy and the movement. Each deal is from one player, to another.
pub fn settle(game: &mut Game, deals: &[(PlayerId, PlayerId, Deal)], chronicle: &mut Chronicle) {
    for &(from, to, deal) in deals {
        let diplomacy = &mut game.diplomacy;
        if matches!(deal, Deal::Offer(_) | Deal::War) {
            diplomacy.offers.retain(|offer| (offer.from, offer.to) != (from, to));
        }
        match deal {
            Deal::Give(points) => give(game, from, to, points, chronicle),
            Deal::Cede(place) => diplomacy.cessions.push(Cession { from, to, place }),
            Deal::Offer(pact) => diplomacy.offers.push(Offer { from, to, pact, turn: game.turn }),
            Deal::War => declare_war(game, from, to, chronicle),
        }
    }
    for Offer { from, to, pact, turn } in game.diplomacy.offers.clone() {
        let answer = game.diplomacy.offer(to, from);
        if answer == Some(pact) {
            conclude_pact(game, [from, to], pact, chronicle);
        } else if turn == game.turn && game.diplomacy.offer(from, to).is_some() {
            chronicle.tell(to, PrivateEvent::Offered { by: game[from].name.clone(), pact });
        }
    }
}

fn give(game: &mut Game, from: PlayerId, to: PlayerId, points: Points, chronicle: &mut Chronicle) {
    game[to].treasury += points;
    let gift_of = Some(game[from].name.clone());
    let gift = Adjustment { amount: points as i64, medal: None, reason: String::new(), gift_of };
    chronicle.adjustments.entry(to).or_default().push(gift);
}

fn declare_war(game: &mut Game, from: PlayerId, to: PlayerId, chronicle: &mut Chronicle) {
    let [by, on] = [from, to].map(|id| game[id].name.clone());
    if let Some(treaty) = game.diplomacy.treaties.iter_mut().find(|treaty| treaty.partner_of(from) == Some(to)) {
        treaty.is_ending = true;
        chronicle.news.push(PublicEvent::War { by, on, pact: treaty.pact });
    }
}

fn conclude_pact(game: &mut Game, mut between: [PlayerId; 2], pact: Pact, chronicle: &mut Chronicle) {
    // Who offered first is nobody else's business.
    between.sort_by_key(|&id| game[id].army_id());
    let diplomacy = &mut game.diplomacy;
    diplomacy.offers.retain(|offer| !(between.contains(&offer.from) && between.contains(&offer.to)));
    diplomacy.treaties.retain(|treaty| treaty.between != between);
    diplomacy.treaties.push(Treaty { between, pact, is_ending: false });
    diplomacy.treaties.sort_by_key(|treaty| treaty.between);
    chronicle.news.push(PublicEvent::Pact { between: between.map(|id| game[id].name.clone()), pact });
}

/// Rule 10.2.
pub fn cede(world: World, game: &mut Game, chronicle: &mut Chronicle) {
    for Cession { from, to, place: at } in std::mem::take(&mut game.diplomacy.cessions) {
        let (place, receiver) = (world.map.name(at), game[to].name.clone());
        let is_free = game[at].owner == Some(from) && game[from].citadel != at && !game.is_occupied(at, to);
        if is_free && !game[to].out {
            game.capture(at, to);
            chronicle.news.push(PublicEvent::Ceded { place, by: game[from].name.clone(), to: receiver });
        } else {
            chronicle.tell(from, PrivateEvent::NotCeded { place, to: receiver });
        }
    }
}

/// At the end of a turn.
pub fn lapse(game: &mut Game) {
    let is_out = |id: PlayerId| game.players[id.0].out;
    game.diplomacy.treaties.retain(|treaty| !treaty.is_ending && !treaty.between.into_iter().any(is_out));
    game.diplomacy.offers.retain(|offer| offer.turn == game.turn && !is_out(offer.from) && !is_out(offer.to));
}
