//! Writes an order in the plain form, which reads back as the same order.

use super::statement::Statement;
use super::words::{
    ANSWERS, Answer, FIGURES, Figure, GROUP_KINDS, LOSSES, Lexicon, Loss, SLOTS, TRAITS, Trait, VERBS, Verb,
};
use super::{deals, prose};
use crate::rules::World;
use crate::rules::battle::report::Claim;
use crate::rules::battle::{Battle, Role};
use crate::rules::diplomacy::Deal;
use crate::rules::name::{Name, is_quote_mark};
use crate::rules::order::{Aim, Order, Recruit};
use crate::rules::ruleset::{Bilingual, Ruleset};
use crate::rules::state::Game;
use crate::rules::unit::{Condition, Description, Slot, Unit, UnitKind};

pub fn write(world: World, order: &Order) -> Bilingual {
    let [en, ru] = [false, true].map(|russian| Writer { world, russian }.order(order).join(" "));
    Bilingual { en, ru }
}

/// With its losses and experience.
pub fn write_unit(world: World, unit: &Unit) -> Bilingual {
    let [en, ru] = [false, true].map(|russian| {
        let writer = Writer { world, russian };
        let mut words = vec![
            writer.description(&Description { name: unit.name.clone(), ..(*unit.description).clone() }, world.rules),
        ];
        words.extend((unit.lost > 0).then(|| format!("{} {}", writer.word(&FIGURES, Figure::Lost), unit.lost)));
        words.extend((unit.xp > 0).then(|| format!("{} {}", writer.word(&FIGURES, Figure::Xp), unit.xp)));
        words.extend(match unit.condition {
            Condition::Ok => None,
            Condition::Damaged => Some(writer.word(&TRAITS, Trait::Damaged)),
            Condition::Wreck => Some(writer.word(&TRAITS, Trait::Wreck)),
        });
        words.join(" ")
    });
    Bilingual { en, ru }
}

/// The same for a line of a battle block.
pub fn write_statement(world: World, game: &Game, battle: &Battle, statement: &Statement) -> Bilingual {
    let player = |role| quoted(game[battle.side(role).player].name.as_str());
    let [en, ru] = [false, true].map(|russian| Writer { world, russian }.statement(statement, &player).join(" "));
    Bilingual { en, ru }
}

pub fn quoted(text: &str) -> String {
    let inner: String = text.chars().map(|c| if is_quote_mark(c) && !"«»".contains(c) { '\'' } else { c }).collect();
    format!("\"{inner}\"")
}

/// None if there is none.
pub fn wargear(items: &[String]) -> Option<String> {
    (!items.is_empty()).then(|| format!("({})", items.iter().map(|item| quoted(item)).collect::<Vec<_>>().join(", ")))
}

struct Writer<'a> {
    world: World<'a>,
    russian: bool,
}

impl Writer<'_> {
    fn either(&self, english: &str, russian: &str) -> String {
        if self.russian { russian } else { english }.to_owned()
    }

    fn word<T: Copy + PartialEq + serde::de::DeserializeOwned>(&self, lexicon: &Lexicon<T>, meaning: T) -> String {
        let mut spellings = lexicon.rows().filter(|(own, _)| *own == meaning).map(|(_, spelling)| spelling);
        spellings
            .find(|spelling| spelling.contains(|c| ('а'..='я').contains(&c)) == self.russian)
            .unwrap_or_default()
            .to_owned()
    }

    fn verb(&self, verb: Verb) -> String {
        match verb {
            Verb::Attack => self.either("attack", "атаковать"),
            Verb::Enlarge => self.either("enlarge", "расширить"),
            Verb::Unequip => self.either("unequip", "снять"),
            Verb::Rename => self.either("rename", "переименовать"),
            Verb::Give => self.either("give", "передать"),
            Verb::Cede => self.either("cede", "уступить"),
            Verb::Truce => self.either("truce", "перемирие"),
            Verb::Alliance => self.either("alliance", "союз"),
            Verb::War => self.either("war", "война"),
            _ => self.word(&VERBS, verb),
        }
    }

    /// Quote marks are left off a single word that could be taken for nothing else.
    fn name(&self, name: &Name) -> String {
        let text = name.as_str();
        let is_safe =
            text.chars().all(char::is_alphabetic) && self.world.map.find(text).is_none() && !prose::is_keyword(text);
        if is_safe { text.to_owned() } else { quoted(text) }
    }

    fn counted(&self, count: impl ToString, figure: Figure) -> String {
        let count = count.to_string();
        let forms = match figure {
            Figure::Models if self.russian => ["модель", "модели", "моделей"],
            Figure::Models if count == "1" => ["model"; 3],
            Figure::Models => ["models"; 3],
            _ if self.russian => ["очко", "очка", "очков"],
            _ => ["pts"; 3],
        };
        let form = match count.as_bytes() {
            [.., b'1', _] => 2,
            [.., b'1'] => 0,
            [.., b'2'..=b'4'] => 1,
            _ => 2,
        };
        format!("{count} {}", forms[form])
    }

    fn order(&self, order: &Order) -> Vec<String> {
        let World { rules, map } = self.world;
        let local = |name: Bilingual| self.either(&name.en, &name.ru);
        let text = |text: &Option<String>| text.as_deref().map(quoted);
        let name = |name| Some(self.name(name));
        let all = || Some(self.either("all", "всех"));
        let (verb, rest) = match order {
            Order::Move { group, path, aim } => {
                (verb_of(*aim), vec![name(group), (!path.is_empty()).then(|| map.codes(path).join(" "))])
            }
            Order::Hold { group } => (Verb::Hold, vec![group.as_ref().and_then(name)]),
            Order::Form { group, kind } => (Verb::Form, vec![name(group), Some(self.word(&GROUP_KINDS, *kind))]),
            Order::Recruit { group, unit: Recruit::Again(unit) } => (Verb::Recruit, vec![name(group), name(unit)]),
            Order::Recruit { group, unit: Recruit::Described(unit) } => {
                (Verb::Recruit, vec![name(group), Some(self.description(unit, rules))])
            }
            Order::Replenish { unit, models: None } => (Verb::Replenish, vec![name(unit)]),
            Order::Replenish { unit, models: Some(models) } => {
                (Verb::Replenish, vec![Some(quoted(unit.as_str())), Some(models.to_string())])
            }
            Order::ReplenishAll => (Verb::Replenish, vec![all()]),
            Order::Repair { unit } => (Verb::Repair, vec![name(unit)]),
            Order::RepairAll => (Verb::Repair, vec![all()]),
            Order::Enlarge { unit, models, points } => {
                let figures = [self.counted(models, Figure::Models), self.counted(points, Figure::Points)];
                (Verb::Enlarge, vec![name(unit), Some(figures.join(" "))])
            }
            Order::Equip { unit, points, text: what } => {
                (Verb::Equip, vec![name(unit), Some(self.counted(points, Figure::Points)), text(what)])
            }
            Order::Unequip { unit, points, text: what } => (
                Verb::Unequip,
                vec![name(unit), (*points > 0).then(|| self.counted(points, Figure::Points)), text(what)],
            ),
            Order::RenameUnit { unit: old, name: new } | Order::RenameGroup { group: old, name: new } => {
                (Verb::Rename, vec![name(old), Some(quoted(new.as_str()))])
            }
            Order::Transfer { unit, group } => (Verb::Transfer, vec![name(unit), name(group)]),
            Order::Merge { from, into } => (Verb::Merge, vec![name(from), name(into)]),
            Order::Disband { unit } => (Verb::Disband, vec![name(unit)]),
            Order::Build { building, place } => {
                (Verb::Build, vec![Some(local(rules.buildings.name_of(building))), Some(map.code(*place))])
            }
            Order::Upgrade { unit, upgrade, detail } => {
                (Verb::Upgrade, vec![name(unit), Some(local(rules.upgrades.name_of(upgrade))), text(detail)])
            }
            Order::Hero { unit } => (Verb::Hero, vec![name(unit)]),
            Order::Leader { unit } => (Verb::Leader, vec![name(unit)]),
            Order::Fallback { group, place } => (Verb::Fallback, vec![name(group), Some(map.code(*place))]),
            Order::Evade { group, on } => (Verb::Evade, vec![name(group), (!on).then(|| self.either("off", "нет"))]),
            Order::Deal { with, deal } => {
                let with = Some(quoted(with.as_str()));
                let rest = match *deal {
                    Deal::Give(points) => vec![with, Some(self.counted(points, Figure::Points))],
                    Deal::Cede(place) => vec![Some(map.code(place)), with],
                    Deal::Offer(_) | Deal::War => vec![with],
                };
                (deals::verb_of(*deal), rest)
            }
            Order::Ready => (Verb::Ready, Vec::new()),
            Order::Sums(_) | Order::Remark => return Vec::new(),
        };
        [self.verb(verb)].into_iter().chain(rest.into_iter().flatten()).collect()
    }

    fn statement(&self, statement: &Statement, player: &dyn Fn(Role) -> String) -> Vec<String> {
        let answer = |answer| self.word(&ANSWERS, answer);
        let (role, unit, harm) = match statement {
            Statement::Claim(Claim::Unit { role, unit, harm, .. }) => (*role, unit, harm),
            Statement::Claim(Claim::Result(Some(winner))) => return vec![answer(Answer::Winner), player(*winner)],
            Statement::Claim(Claim::Result(None)) => return vec![answer(Answer::Draw)],
            Statement::Confirm(code) => return vec![answer(Answer::Confirm), code.clone()],
            Statement::Dispute(why) => return vec![answer(Answer::Dispute), why.clone()],
            Statement::Concede => return vec![answer(Answer::Concede)],
            Statement::Log(address) => return vec![answer(Answer::Log), address.clone()],
            Statement::Prose => return Vec::new(),
        };
        let mut words =
            vec![player(role), quoted(unit.as_str()), self.word(&LOSSES, Loss::Lost), harm.lost.to_string()];
        let fates = [
            (harm.fled, Loss::Fled),
            (harm.damaged, Loss::Damaged),
            (harm.absent, Loss::Absent),
            (harm.destroyed, Loss::Destroyed),
        ];
        words.extend(fates.into_iter().filter(|&(befell, _)| befell).map(|(_, loss)| self.word(&LOSSES, loss)));
        if let Some(killer) = harm.by.as_ref().filter(|_| harm.destroyed) {
            words.extend([self.either("by", "отрядом"), player(role.other()), quoted(killer.as_str())]);
        }
        words
    }

    /// Figures that are the usual ones are left out.
    fn description(&self, unit: &Description, rules: &Ruleset) -> String {
        let defaults = &rules.unit_defaults;
        let slot = if unit.slot == Slot::None {
            self.either("none", "без слота")
        } else {
            self.word(&SLOTS, unit.slot)
        };
        let mut words = vec![quoted(unit.name.as_str()), slot, self.word(&TRAITS, Trait::Kind(unit.kind))];
        words.extend((unit.size > 1).then(|| self.counted(unit.size, Figure::Models)));
        words.push(self.counted(unit.price, Figure::Points));
        let usual_speed =
            matches!(unit.kind, UnitKind::Infantry | UnitKind::Cavalry | UnitKind::Monster).then_some(defaults.speed);
        let figures = [
            (Figure::Speed, unit.speed, usual_speed),
            (Figure::Min, unit.min, Some(defaults.min.min(unit.size))),
            (Figure::Toughness, unit.toughness, Some(defaults.toughness)),
            (Figure::Wounds, unit.wounds, Some(defaults.wounds)),
            (Figure::Save, unit.save, Some(defaults.save)),
            (Figure::Armour, unit.armour, Some(defaults.armour)),
        ];
        let unusual = figures.into_iter().filter(|&(_, value, usual)| Some(value) != usual);
        words.extend(unusual.map(|(figure, value, _)| format!("{} {value}", self.word(&FIGURES, figure))));
        words.extend(unit.tags.iter().map(|&tag| self.word(&TRAITS, Trait::Tag(tag))));
        words.extend(
            unit.transport
                .iter()
                .map(|name| format!("{} {}", self.word(&TRAITS, Trait::Transport), quoted(name.as_str()))),
        );
        words.extend(wargear(&unit.wargear));
        words.join(" ")
    }
}

pub fn verb_of(aim: Aim) -> Verb {
    match aim {
        Aim::Move => Verb::Move,
        Aim::Raid => Verb::Raid,
        Aim::Sabotage => Verb::Sabotage,
        Aim::Attack => Verb::Attack,
    }
}
