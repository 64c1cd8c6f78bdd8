//! A scripted player. It writes what a person would, from its own army and from what everyone can see.

use crate::i18n::Language;
use crate::rules::World;
use crate::rules::battle::{Battle, Role};
use crate::rules::group::{Group, GroupKind};
use crate::rules::map::Place;
use crate::rules::state::{Game, Player, PlayerId, yield_of};
use crate::rules::unit::{Condition, Slot, Tag, Unit};

pub struct Rival<'a> {
    pub world: World<'a>,
    pub game: &'a Game,
    pub id: PlayerId,
    pub language: Language,
}

impl Rival<'_> {
    fn army(&self) -> &Player {
        &self.game[self.id]
    }

    fn word(&self, english: &'static str, russian: &'static str) -> &'static str {
        if self.language == Language::RUSSIAN { russian } else { english }
    }

    fn block(&self, header: &str, lines: &[String]) -> String {
        format!("{header}\n{}\n{}", lines.join("\n"), self.word("END", "КОНЕЦ"))
    }

    /// The block for the thread, and the one to send privately if there is any.
    pub fn orders(&self) -> (String, Option<String>) {
        let mut public = self.spending();
        let mut private = Vec::new();
        for group in &self.army().groups {
            let lines = if group.kind.is_visible() { &mut public } else { &mut private };
            lines.extend(self.upkeep(group));
            lines.extend(self.march(group));
        }
        private.extend(self.new_patrol());
        private.extend(self.diplomacy());
        if public.is_empty() {
            public.push(self.word("hold", "стоять").into());
        }
        let header = format!("{} {}", self.word("ORDERS", "ПРИКАЗЫ"), self.game.turn);
        (self.block(&header, &public), (!private.is_empty()).then(|| self.block(&header, &private)))
    }

    /// The two in the east make a truce, and one of them soon ends it.
    fn diplomacy(&self) -> Option<String> {
        let (verb, with) = match (self.game.turn, self.id.0) {
            (1, 1) => (self.word("truce", "перемирие"), 3),
            (1, 3) => (self.word("truce", "перемирие"), 1),
            (2, 1) => (self.word("war", "война"), 3),
            _ => return None,
        };
        self.game.diplomacy.on.then(|| format!("{verb} {}", self.game.players[with].name))
    }

    fn spending(&self) -> Vec<String> {
        let army = self.army();
        let turn = self.game.turn;
        let mut lines = Vec::new();
        let site = army.groups.iter().filter_map(Group::visible_at).find(|&at| {
            self.game[at].owner == Some(self.id) && self.game[at].buildings.is_empty() && at != army.citadel
        });
        if let Some(at) = site.filter(|_| turn.is_multiple_of(3)) {
            lines.push(format!("{} {}", self.word("build outpost", "строить аванпост"), self.world.map.code(at)));
        }
        if army.treasury >= 1000 && army.groups.iter().filter(|group| group.kind == GroupKind::Line).count() < 2 {
            let name = format!("{} {turn}", self.word("Column", "Колонна"));
            lines.push(format!("{} {name} {}", self.word("form", "создать"), self.word("line", "линейная")));
            let officer = if army.hero().is_some() {
                self.word("Captain hq 120 pts character", "Капитан штаб 120 очков персонаж")
            } else {
                self.word("Heir hq 120 pts hero", "Наследник штаб 120 очков герой")
            };
            let troops =
                self.word("Levy troops 10 models 200 pts min 5", "Ополчение войска 10 моделей 200 очков минимум 5");
            lines.extend(
                [officer, troops, troops].map(|unit| format!("{} \"{name}\" {unit}", self.word("recruit", "нанять"))),
            );
        }
        lines
    }

    fn new_patrol(&self) -> Vec<String> {
        if self.army().treasury < 600 || self.army().groups.iter().any(|group| group.kind == GroupKind::Patrol) {
            return Vec::new();
        }
        let guards = self.word(
            "recruit Watch Militia troops 10 models 250 pts min 5",
            "нанять Караул Стражники войска 10 моделей 250 очков минимум 5",
        );
        [self.word("form Watch patrol", "создать Караул патруль"), guards, guards].map(String::from).to_vec()
    }

    fn upkeep(&self, group: &Group) -> Vec<String> {
        let rules = self.world.rules;
        let mut lines = Vec::new();
        for unit in &group.units {
            if unit.condition != Condition::Ok {
                lines.push(format!("{} {}", self.word("repair", "ремонт"), unit.name));
            } else if unit.lost > 0 {
                lines.push(format!("{} {}", self.word("replenish", "восполнить"), unit.name));
            }
            let mut choices = rules
                .upgrades
                .iter()
                .filter(|row| row.class == unit.class() && unit.upgrades.iter().all(|taken| taken.id != row.id));
            if let Some(row) = choices.next().filter(|_| unit.picks(rules) > 0) {
                lines.push(format!(
                    "{} \"{}\" {}",
                    self.word("upgrade", "улучшение"),
                    unit.name,
                    if self.language == Language::RUSSIAN { &row.ru } else { &row.en }
                ));
            }
        }
        lines
    }

    fn enemy_groups(&self) -> impl Iterator<Item = &Group> {
        let others = self.game.players.iter().enumerate().filter(|&(other, _)| other != self.id.0);
        others.flat_map(|(_, player)| &player.groups).filter(|group| group.kind.is_visible())
    }

    /// Line groups make for the richest land near by; raiders and saboteurs for the nearest enemy's.
    fn march(&self, group: &Group) -> Option<String> {
        let map = self.world.map;
        let game = self.game;
        let from = group.at.filter(|_| !group.leaderless)?;
        let steps = map.distances([from]);
        let speed = group.speed(self.world.rules);
        let guarded = |place: Place| self.enemy_groups().any(|enemy| enemy.at == Some(place));
        let target = if group.kind == GroupKind::Line {
            let worth = |place: Place| yield_of(self.world, place) * 100 / u64::from(steps[place.0]).saturating_add(1);
            map.places()
                .filter(|&place| place != from && game[place].owner != Some(self.id))
                .max_by_key(|&place| worth(place))?
        } else {
            let open = map
                .places()
                .filter(|&place| game.is_enemy_land(place, self.id) && !game[place].inactive && place != from);
            open.min_by_key(|&place| {
                (steps[place.0].max(speed), !guarded(place), std::cmp::Reverse(yield_of(self.world, place)))
            })?
        };
        let mut route = map.shortest_routes(from, target, steps[target.0], 1).pop()?;
        let verb = match group.kind {
            GroupKind::Raider if route.len() <= speed as usize => self.word("raid", "рейд"),
            GroupKind::Stealth if route.len() <= speed as usize => self.word("sabotage", "диверсия"),
            _ => self.word("move", "движение"),
        };
        route.truncate(speed as usize);
        Some(format!("{verb} {} {}", group.name, map.codes(&route).join(" ")))
    }

    /// A made-up result. The stronger side usually wins, and the loser's smallest unit is destroyed.
    pub fn report(&self, battle: &Battle) -> String {
        let luck = (battle.place.0 + self.game.turn as usize) % 5;
        let stronger = if battle.attacker.points >= battle.defender.points { Role::Attacker } else { Role::Defender };
        let winner = [Some(stronger), Some(stronger.other()), Some(stronger), None, Some(stronger)][luck];
        let name = |role| &self.game[battle.side(role).player].name;
        let mut lines = vec![winner.map_or_else(
            || self.word("draw", "ничья").into(),
            |role| format!("{} {}", self.word("winner", "победа"), name(role)),
        )];
        for role in Role::BOTH {
            let mut units: Vec<&Unit> = battle.side(role).units(self.game).collect();
            units.sort_by_key(|unit| unit.points());
            let mut fielded = 0;
            for (rank, unit) in units.iter().enumerate() {
                fielded += unit.points();
                let expendable = units.len() > 2 && !unit.is(Tag::Character) && unit.description.slot != Slot::Hq;
                let fate = match unit.models() / 3 {
                    _ if rank > 0 && role == Role::Defender && battle.limit.is_some_and(|limit| fielded > limit) => {
                        self.word("absent", "не участвовал").into()
                    }
                    _ if rank == 1 && expendable && winner == Some(role.other()) => {
                        self.word("destroyed", "уничтожен").into()
                    }
                    _ if unit.is_vehicle() && winner != Some(role) => self.word("damaged", "повреждён").into(),
                    0 => continue,
                    models => format!("{} {models}", self.word("lost", "потери")),
                };
                lines.push(format!("{} \"{}\" {fate}", name(role), unit.name));
            }
        }
        self.battle_block(battle, &lines)
    }

    pub fn confirmation(&self, battle: &Battle, code: &str) -> String {
        self.battle_block(battle, &[format!("{} {code}", self.word("confirm", "подтверждаю"))])
    }

    fn battle_block(&self, battle: &Battle, lines: &[String]) -> String {
        self.block(&format!("{} {}", self.word("BATTLE", "БОЙ"), battle.number), lines)
    }
}
