//! Upgrades, heroes and leaders (1.8, 3.9, 7.2).

use super::Planner;
use crate::rules::name::Name;
use crate::rules::unit::{Tag, TakenUpgrade, Unit};
use crate::rules::verdict::{Effect, Refusal};

impl Planner<'_> {
    pub(super) fn upgrade(&mut self, typed: &Name, id: &str, detail: Option<&String>) -> Result<Effect, Refusal> {
        let rules = self.world.rules;
        let (group, index) = self.find_unit(typed)?;
        let found = &mut self.army.groups[group].units[index];
        let unit = found.name.clone();
        let upgrade = rules.upgrades.name_of(id);
        let row = rules.upgrades.get(id);
        let asks_detail = row.is_some_and(|row| row.detail);
        let free = self.free_upgrade && found.is(Tag::Hero);
        if let Some(taken) = found.upgrades.iter_mut().find(|taken| taken.id == id) {
            // A forgotten detail can be added later, and uses no pick.
            if !(asks_detail && taken.detail.is_none() && detail.is_some()) {
                return Err(Refusal::AlreadyTaken { unit, upgrade });
            }
            taken.detail = detail.cloned();
        } else if row.is_none_or(|row| row.class != found.class()) {
            return Err(Refusal::WrongTable { unit, upgrade, class: found.class() });
        } else if !free && found.picks(rules) == 0 {
            let next = rules.experience.levels.get(found.levels(rules).len()).map(|level| level.xp);
            return Err(Refusal::NoPicks { unit, xp: found.xp, next });
        } else {
            found.upgrades.push(TakenUpgrade { id: id.to_owned(), detail: detail.cloned(), free });
            self.free_upgrade &= !free;
        }
        Ok(Effect::Upgraded { unit, upgrade, detail: detail.cloned(), wants_detail: asks_detail && detail.is_none() })
    }

    pub(super) fn promote(&mut self, typed: &Name) -> Result<Effect, Refusal> {
        let (group, index) = self.find_unit(typed)?;
        self.check_may_be_hero(self.unit((group, index)))?;
        let unit = &mut self.army.groups[group].units[index];
        unit.description_mut().tags.insert(Tag::Hero);
        Ok(Effect::Promoted { unit: unit.name.clone() })
    }

    pub(super) fn check_may_be_hero(&self, unit: &Unit) -> Result<(), Refusal> {
        if let Some(hero) = self.army.hero() {
            Err(Refusal::SecondHero { hero: hero.name.clone() })
        } else if !unit.is(Tag::Character) || unit.is(Tag::Named) {
            Err(Refusal::CannotBeHero { unit: unit.name.clone() })
        } else {
            Ok(())
        }
    }

    pub(super) fn name_leader(&mut self, typed: &Name) -> Result<Effect, Refusal> {
        let (group, index) = self.find_unit(typed)?;
        let group = &mut self.army.groups[group];
        let unit = group.units[index].name.clone();
        if group.units[index].is_wreck() {
            return Err(Refusal::IsWreck { unit });
        }
        group.named_leader = Some(unit.clone());
        Ok(Effect::Leads { unit, group: group.name.clone() })
    }
}
