//! Judging gifts, ceded land and pacts (section 10).

use super::Planner;
use crate::rules::diplomacy::Deal;
use crate::rules::name::{Name, closest};
use crate::rules::state::PlayerId;
use crate::rules::verdict::{Effect, Judgement, Refusal, Verdict};

/// An accepted line.
pub(super) struct Dealing {
    pub with: PlayerId,
    pub deal: Deal,
    line: usize,
}

impl Planner<'_> {
    pub(super) fn deal(
        &mut self,
        typed: &Name,
        deal: Deal,
        line: usize,
        verdicts: &mut [Option<Verdict>],
    ) -> Judgement {
        if !self.diplomacy.on {
            return Err(Refusal::DiplomacyIsOff);
        }
        let mut others = self.common.players.iter().filter(|(id, _)| *id != self.id);
        let suggestion = closest(typed.as_str(), others.clone().map(|(_, name)| name.as_str()));
        let found = others.find(|(_, name)| name == typed).cloned();
        let (with, player) = found.ok_or_else(|| Refusal::NoSuchPlayer { typed: typed.clone(), suggestion })?;
        let effect = self.effect_of(deal, with, player)?;
        let cost = if let Deal::Give(points) = deal { points } else { 0 };
        self.pay(cost)?;
        let gives_way = |earlier: &mut Dealing| match (earlier.deal, deal) {
            (Deal::Cede(one), Deal::Cede(other)) => one == other,
            (Deal::Offer(_) | Deal::War, Deal::Offer(_) | Deal::War) => earlier.with == with,
            _ => false,
        };
        for earlier in self.dealings.extract_if(.., gives_way) {
            verdicts[earlier.line] = Some(Verdict::Replaced);
        }
        self.dealings.push(Dealing { with, deal, line });
        Ok((effect, cost))
    }

    fn effect_of(&self, deal: Deal, with: PlayerId, player: Name) -> Result<Effect, Refusal> {
        let standing = self.diplomacy.pact(self.id, with);
        let is_offered_now = self.dealings.iter().any(|one| one.with == with && matches!(one.deal, Deal::Offer(_)));
        match deal {
            Deal::Give(points) => Ok(Effect::Gives { player, points }),
            Deal::Cede(at) => {
                let place = self.world.map.name(at);
                match self.land(at).owner == Some(self.id) {
                    false => Err(Refusal::NotYoursToCede { place }),
                    true if at == self.army.citadel => Err(Refusal::CedesCitadel { place }),
                    true => Ok(Effect::Cedes { place, player }),
                }
            }
            Deal::Offer(pact) if standing == Some(pact) => Err(Refusal::PactStands { player, pact }),
            Deal::Offer(pact) => {
                Ok(Effect::Offers { player, pact, answers: self.diplomacy.offer(with, self.id) == Some(pact) })
            }
            Deal::War if standing.is_some() => Ok(Effect::DeclaresWar { player }),
            Deal::War if is_offered_now || self.diplomacy.offer(self.id, with).is_some() => {
                Ok(Effect::WithdrawsOffer { player })
            }
            Deal::War => Err(Refusal::NoPact { player }),
        }
    }
}
