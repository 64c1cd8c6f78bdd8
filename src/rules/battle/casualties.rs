//! What a fought battle does to one group: losses, retreat damage, recovery and experience (6.3 to 6.5, 7.1).

use super::Role;
use super::report::{Harm, Report};
use crate::rules::dice::{Dice, Purpose, Test};
use crate::rules::event::{Casualty, Fate, Hit, PrivateEvent};
use crate::rules::group::Group;
use crate::rules::name::Name;
use crate::rules::ruleset::{Bilingual, Ruleset};
use crate::rules::state::ArmyId;
use crate::rules::unit::{Class, Condition, Tag, Unit, UnitKind};

pub(super) struct Reckoning<'a> {
    pub rules: &'a Ruleset,
    pub dice: &'a mut Dice,
    pub report: &'a Report,
    pub battle: &'a str,
    pub player: Name,
    pub army: ArmyId,
    pub role: Role,
    pub retreats: bool,
    /// It keeps its losses, rolls nothing and learns nothing (11.4).
    pub is_garrison: bool,
}

/// A unit on its way through the aftermath.
struct Veteran {
    unit: Unit,
    fought: bool,
    fled: bool,
    damaged: bool,
    destroyed: bool,
    gone: bool,
    fates: Vec<Fate>,
}

impl Veteran {
    fn keep_losses(&mut self) {
        self.gone = self.destroyed;
        if self.damaged {
            self.unit.condition = Condition::Damaged;
        }
    }
}

impl Reckoning<'_> {
    /// Returns what befell each unit, and the news of experience for their player.
    pub fn apply(&mut self, group: &mut Group) -> (Vec<Casualty>, Vec<PrivateEvent>) {
        let mut veterans: Vec<Veteran> = group.units.drain(..).map(|unit| self.take_losses(unit)).collect();
        if self.retreats && !self.is_garrison {
            let standing = veterans.iter().filter(|veteran| !veteran.destroyed && !veteran.unit.is_wreck());
            let skill = standing.flat_map(|veteran| veteran.unit.skills(self.rules)).map(|skill| skill.retreat).max();
            let needed = self.rules.groups.of(group.kind).retreat_damage + skill.unwrap_or(0);
            let spares_monsters = !self.rules.revision.is_first();
            let is_spared = |unit: &Unit| spares_monsters && unit.description.kind == UnitKind::Monster;
            let exposed = |veteran: &&mut Veteran| veteran.fought && !veteran.destroyed && !is_spared(&veteran.unit);
            for veteran in veterans.iter_mut().filter(exposed) {
                self.take_retreat_damage(veteran, needed);
            }
        }
        if self.is_garrison {
            veterans.iter_mut().for_each(Veteran::keep_losses);
        } else {
            veterans.iter_mut().for_each(|veteran| self.recover(veteran));
            self.rally(&mut veterans);
        }
        let mut casualties = Vec::new();
        let mut news = Vec::new();
        for mut veteran in veterans {
            if veteran.gone {
                veteran.fates.push(Fate::Gone);
            } else if veteran.fought && !veteran.fled && !self.is_garrison {
                news.push(self.gain_experience(&mut veteran.unit));
            }
            if !veteran.fates.is_empty() {
                let unit = veteran.unit.name.clone();
                let unit_id = veteran.unit.id.clone();
                let harmed = veteran.fates.iter().any(is_harm);
                casualties.push(Casualty { player: self.player.clone(), unit, unit_id, harmed, fates: veteran.fates });
            }
            group.units.extend((!veteran.gone).then_some(veteran.unit));
        }
        (casualties, news)
    }

    /// Dice are labelled by id, so that the public record names no unharmed unit.
    fn label(&self, unit: &Unit) -> String {
        format!("{}/{}/{}", self.battle, self.army, unit.id)
    }

    fn test(&mut self, purpose: Purpose, unit: &Unit, needed: u32) -> Test {
        self.dice.test(purpose, &self.label(unit), needed)
    }

    fn take_losses(&self, mut unit: Unit) -> Veteran {
        let Harm { lost, fled, damaged, destroyed, by, absent } =
            self.report.of(self.role, &unit.name).cloned().unwrap_or_default();
        // The GM may have changed the unit since the report was checked.
        let destroyed = destroyed || lost >= unit.models();
        unit.lost += if destroyed { 0 } else { lost };
        let fates = [
            (lost > 0, Fate::Lost { models: lost }),
            (fled, Fate::Fled),
            (damaged, Fate::Damaged),
            (destroyed, Fate::Destroyed { by }),
        ];
        let fates = fates.into_iter().filter_map(|(befell, fate)| befell.then_some(fate)).collect();
        Veteran { fought: !absent && !unit.is_wreck(), unit, fled, damaged, destroyed, gone: false, fates }
    }

    fn take_retreat_damage(&mut self, veteran: &mut Veteran, needed: u32) {
        let test = self.test(Purpose::Retreat, &veteran.unit, needed);
        let fate = match (test.passed(), veteran.unit.is_vehicle()) {
            (false, _) => Fate::Escaped { test },
            (true, false) => self.wound(veteran, test),
            (true, true) => self.hit_vehicle(veteran, test),
        };
        veteran.fates.push(fate);
    }

    fn wound(&mut self, veteran: &mut Veteran, test: Test) -> Fate {
        let unit = &mut veteran.unit;
        let rules = &self.rules.retreat;
        let who = self.label(unit);
        let save = unit.description.save;
        let wounds = self.dice.throw(Purpose::Wounds, &who, rules.wound_dice, 6, None).iter().sum();
        let unsaved =
            self.dice.throw(Purpose::Save, &who, wounds, 6, Some(save)).iter().filter(|&&roll| roll < save).count()
                as u32;
        let wounds_each = match unit.description.toughness <= rules.instant_death_toughness {
            true => 1,
            false => unit.description.wounds + unit.skills(self.rules).map(|skill| skill.wounds).sum::<u32>(),
        };
        let models = (unsaved / wounds_each).min(unit.models());
        veteran.destroyed = models == unit.models();
        unit.lost += models;
        Fate::Wounded { test, wounds, save, unsaved, models }
    }

    fn hit_vehicle(&mut self, veteran: &mut Veteran, test: Test) -> Fate {
        let unit = &veteran.unit;
        let rules = &self.rules.retreat;
        let who = self.label(unit);
        let armour = unit.description.armour;
        let count = self.dice.small_die(Purpose::Hits, &who, rules.hit_die);
        let mut hits = Vec::new();
        for (hit, roll) in (1..).zip(self.dice.throw(Purpose::Penetrate, &who, count, 6, None)) {
            let penetration = roll + rules.hit_strength;
            let damage = (penetration >= armour).then(|| {
                let bonus = if unit.is(Tag::OpenTopped) { rules.open_topped_bonus } else { 0 };
                let penalty = if penetration == armour { rules.glance_penalty } else { 0 };
                (self.dice.d6(Purpose::Damage, &format!("{who}/hit{hit}")) + bonus).saturating_sub(penalty)
            });
            hits.push(Hit { penetration, damage });
        }
        let worst = hits.iter().filter_map(|hit| hit.damage).max();
        let damaged = worst >= Some(rules.damaged);
        let destroyed = worst >= Some(rules.destroyed);
        veteran.damaged |= damaged;
        veteran.destroyed = destroyed;
        Fate::Shelled { test, hits, armour, damaged, destroyed }
    }

    fn recover(&mut self, veteran: &mut Veteran) {
        let rules = &self.rules.recovery;
        let unit = &mut veteran.unit;
        let beaten = self.report.winner == Some(self.role.other());
        if veteran.destroyed && unit.is(Tag::Hero) {
            let at_most = unit.description.toughness.min(rules.hero_fails.saturating_sub(1));
            let roll = self.dice.d6(Purpose::Hero, &self.label(unit));
            veteran.gone = roll > at_most;
            veteran.fates.push(Fate::HeroTest { roll, at_most, lived: !veteran.gone });
            restore_minimum(unit);
        } else if veteran.destroyed && unit.is_vehicle() {
            let test = self.test(
                Purpose::Salvage,
                unit,
                if beaten { rules.salvage_destroyed_lost } else { rules.salvage_destroyed_won },
            );
            veteran.gone = !test.passed();
            veteran.fates.push(Fate::Salvage { test, saved: test.passed(), wreck: true });
            unit.condition = Condition::Wreck;
        } else if veteran.destroyed {
            let models = restore_minimum(unit);
            let test = (!beaten).then(|| self.test(Purpose::Survive, unit, rules.survive));
            veteran.gone = !test.is_some_and(Test::passed);
            veteran.fates.extend(test.map(|test| Fate::Survival { test, lived: test.passed(), models }));
        } else if veteran.damaged {
            let test = beaten.then(|| self.test(Purpose::Salvage, unit, rules.salvage_damaged_lost));
            veteran.gone = test.is_some_and(|test| !test.passed());
            veteran.fates.extend(test.map(|test| Fate::Salvage { test, saved: test.passed(), wreck: false }));
            unit.condition = Condition::Damaged;
        }
    }

    fn rally(&mut self, veterans: &mut [Veteran]) {
        let rules = self.rules;
        let rallies = |veteran: &&Veteran| {
            !veteran.gone && !veteran.unit.is_wreck() && veteran.unit.skills(rules).any(|skill| skill.rally)
        };
        let Some(who) = veterans.iter().find(rallies).map(|veteran| self.label(&veteran.unit)) else { return };
        let mut lost: Vec<&mut Veteran> =
            veterans.iter_mut().filter(|veteran| veteran.gone && veteran.unit.class() == Class::Squads).collect();
        if lost.is_empty() {
            return;
        }
        lost.sort_by_key(|veteran| std::cmp::Reverse(veteran.unit.description.price));
        let count = self.dice.small_die(Purpose::RallyCount, &who, rules.recovery.rally_die);
        for veteran in lost.into_iter().take(count as usize) {
            let test = self.test(Purpose::Rally, &veteran.unit, rules.recovery.rally);
            veteran.gone = !test.passed();
            veteran.fates.push(Fate::Rally { test, lived: test.passed(), models: veteran.unit.models() });
        }
    }

    fn gain_experience(&self, unit: &mut Unit) -> PrivateEvent {
        let rules = &self.rules.experience;
        let kills = self
            .report
            .units
            .iter()
            .filter(|line| line.role != self.role && line.harm.by.as_ref() == Some(&unit.name))
            .count() as u32;
        let gained =
            rules.took_part + kills * rules.kill + if self.report.winner == Some(self.role) { rules.won } else { 0 };
        let before = unit.levels(self.rules).len();
        unit.xp = unit.xp.saturating_add(gained);
        let level = unit.levels(self.rules)[before..]
            .last()
            .map(|level| Bilingual { en: level.en.clone(), ru: level.ru.clone() });
        PrivateEvent::Experience { unit: unit.name.clone(), gained, xp: unit.xp, level }
    }
}

fn restore_minimum(unit: &mut Unit) -> u32 {
    unit.lost = unit.description.size - unit.description.min;
    unit.description.min
}

fn is_harm(fate: &Fate) -> bool {
    !matches!(
        fate,
        Fate::Escaped { .. } | Fate::Wounded { models: 0, .. } | Fate::Shelled { damaged: false, destroyed: false, .. }
    )
}
