//! Free wording: what it means, what is refused, and that its plain form reads back.

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::json;

use super::blocks::{self, Header};
use super::body::Body;
use super::details::Details;
use super::lines::Line;
use super::plain;
use super::sheet::{self, Standing};
use super::words::Figure;
use crate::files::campaign::{CampaignFile, Setup};
use crate::files::ruleset;
use crate::files::source::Source;
use crate::rules::World;
use crate::rules::group::GroupKind;
use crate::rules::map::Place;
use crate::rules::name::Name;
use crate::rules::order::{Aim, Order, Recruit};
use crate::rules::ruleset::{Revision, Ruleset};
use crate::rules::unit::{Slot, Tag, UnitKind};

const ARMY: &str = r#"
map = """
city field field field field field
field field field field field field
field field field field field field
"""
[[player]]
name = "Orks"
citadel = "A1"
group = [
  { name = "Орда", kind = "line", units = ["Босс hq 100 pts hero", "Парни troops 20 models 120 pts lost 6", "Вагон heavy vehicle 100 pts damaged", "\"Стрелки «Гром»\" elite 5 models 90 pts"] },
  { name = "Гонщики", kind = "raider", units = ["\"Злые байки\" fast bike 5 models 200 pts", "\"Злые коптеры\" fast 3 models 135 pts"] },
  { name = "Hammer", kind = "line", units = ["\"Squad 2\" troops 10 models 100 pts lost 3", "Tank heavy vehicle 150 pts", "\"'Ard Boyz\" troops 90 pts"] },
  { name = "Hammer Two", kind = "stealth", units = ["\"Move and Fire\" elite 100 pts scout"] },
]
"#;

struct Camp {
    rules: Ruleset,
    setup: Setup,
}

impl Camp {
    fn new() -> Self {
        let (source, rules) = (Source::new("army", ARMY), ruleset::load(None).unwrap());
        Self { setup: source.parse::<CampaignFile>().unwrap().build(&source, &rules).unwrap(), rules }
    }

    fn world(&self) -> World<'_> {
        World { rules: &self.rules, map: &self.setup.map }
    }

    fn read(&self, text: &str) -> Vec<Line<Order>> {
        sheet::read(self.world(), &self.setup.game.players[0], &Standing::public(text))
    }

    /// Each order in the plain form, and each mistake by its name. Remarks are left out.
    fn meaning(&self, text: &str) -> String {
        let word = |line: Line<Order>| match line.reading {
            Ok(Order::Remark) => None,
            Ok(Order::Sums(sums)) => Some(format!("{sums:?}")),
            Ok(order) => Some(plain::write(self.world(), &order).ru),
            Err(mistake) => Some(format!("✗{}", json!(mistake)["id"].as_str().unwrap())),
        };
        self.read(text).into_iter().filter_map(word).collect::<Vec<_>>().join("; ")
    }

    fn assert_means(&self, table: &[(&str, &str)]) {
        let read = table.iter().map(|&(text, meant)| (text, self.meaning(text), meant));
        let wrong: Vec<_> = read.filter(|(_, read, meant)| read != meant).collect();
        assert!(wrong.is_empty(), "{wrong:#?}");
    }
}

#[test]
fn whatever_has_one_reading_is_obeyed() {
    Camp::new().assert_means(&[
        ("Орда идёт на B1", "движение Орда B1"),
        ("Hammer moves to B1, then C1", "движение Hammer B1 C1"),
        ("Орда A1 -> B1", "движение Орда B1"),
        ("Экономика:\nДвижение: Орда A1 -> B1, Гонщики A1 -> A2", "движение Орда B1; движение Гонщики A2"),
        ("Ордой на Д1 через Б1 и С1", "движение Орда B1 C1 D1"),
        ("move Hammer to C1 via B1", "движение Hammer B1 C1"),
        ("движение Орда на Ф2", "движение Орда F2"),
        ("Гонщики атакуют B2. Если проиграют, отходят на A1.", "атаковать Гонщики B2; отступать Гонщики A1"),
        ("доход 200, казна 700", "[(Income, 200), (Treasury, 700)]"),
        ("чиню всё и восполняю 4 парней", "ремонт всех; восполнить \"Парни\" 4"),
        ("расширить Парни 5 моделей 30 очков", "расширить Парни 5 моделей 30 очков"),
        ("переименовать Орду в Железный кулак", "переименовать Орда \"Железный кулак\""),
        ("rename Tank to Old Faithful", "переименовать \"Tank\" \"Old Faithful\""),
        ("снять с Босса клешню, 25 очков", "снять \"Босс\" 25 очков \"клешню\""),
        ("На B1 строю базу", "строить база B1"),
        ("нанять Орда Дробила элита дред 100 очков", "нанять Орда \"Дробила\" элита техника 100 очков скорость 6"),
        (
            "нанять Орда Таран хэви 160 очков 14/12/10 каток",
            "нанять Орда \"Таран\" тяжёлые техника 160 очков скорость 12 броня 12 (\"каток\")",
        ),
        ("нанять Орда Нобы элита 5 моделей 100 очков броня 4", "нанять Орда \"Нобы\" элита пехота 5 моделей 100 очков"),
        ("Беру в Орду 10 гретчинов (трупсы) за 40", "нанять Орда \"Гретчины\" войска пехота 10 моделей 40 очков"),
        ("Пыль стояла столбом, и небо темнело.", ""),
    ]);
}

#[test]
fn two_readings_a_negation_or_a_condition_are_refused() {
    Camp::new().assert_means(&[
        ("Орда не идёт на B1", "✗negated"),
        ("Орда идёт не на B1, а на A2", "✗negated"),
        ("Don't move Hammer to B1", "✗negated"),
        ("Орда на B1. Нет, стоп.", "✗negated"),
        ("восполнить всех, кроме Парней", "✗negated"),
        ("Орда идёт на B1, если там пусто", "✗conditional"),
        ("Если хватит денег, строю базу на A1", "✗conditional"),
        ("Hammer moves to B1 or A2", "✗conditional"),
        ("Орда идёт на B1, наверное", "✗conditional"),
        ("Орда отступает на B1", "✗two_readings"),
        ("Орда обороняет B1", "✗two_readings"),
        ("Злые восполнить", "✗which_name"),
        ("Орда идёт в сторону C1", "✗unclear"),
        ("Орда идёт на B1 навстречу врагу на C1", "✗unclear"),
        ("Орда смотрит на B1", "✗unclear"),
        ("Вражеская орда идёт на B1", "✗unclear"),
        ("Hammer Tow moves to B1", "✗unclear"),
        ("Эльдары идут на B1", "✗needs_group"),
        ("Орда на B1, потом на Z9", "✗no_such_place"),
        ("нанять Орда Багги фаст 100 очков speeed 18", "✗not_in_description"),
        ("Орда идёт на B1?", ""),
    ]);
}

#[test]
fn the_gm_can_add_slang() {
    let mut camp = Camp::new();
    assert_eq!(camp.meaning("Орда вааагхает на B1, жестянку починить"), "✗unclear; ремонт жестянку");
    camp.rules.slang =
        [("вааагхать", "атаковать"), ("жестянка", "Вагон")].map(|(slang, word)| (slang.into(), word.into())).into();
    assert_eq!(camp.meaning("Орда вааагхает на B1, жестянку починить"), "атаковать Орда B1; ремонт Вагон");
}

#[test]
fn the_first_revision_reads_only_the_plain_form() {
    let mut camp = Camp::new();
    camp.rules.revision = Revision::First;
    camp.assert_means(&[
        ("Орда идёт на B1", "✗unknown_order"),
        ("движение Орда Д1", "✗no_such_place"),
        ("нанять Орда Таран тяжёлые танк 160 очков", "нанять Орда \"Таран\" тяжёлые пехота 160 очков танк"),
    ]);
    assert_eq!(blocks::read_under(Revision::First, &Body::plain("Заявка на 1 ход\nОрда на B1")).blocks, []);
}

#[test]
fn a_header_is_found_however_it_is_worded() {
    let read = |text: &str| {
        blocks::read(&Body::plain(text))
            .blocks
            .into_iter()
            .map(|block| (block.header, block.lines.join("|")))
            .collect::<Vec<_>>()
    };
    let orders = |plus| vec![(Header::Orders { turn: 1, plus }, "Орда на B1".to_owned())];
    for header in [
        "Заявка на 1 ход\n",
        "Ход 1. Заявка\n",
        "Приказы на первый ход:\n",
        "Turn 1 orders\n",
        "[b]Заявка орков на ход №1[/b]\n",
        "[spoiler]Заявка на 1-й ход: ",
        "Светало.\nХод 1\n",
    ] {
        assert_eq!(read(&format!("{header}Орда на B1")), orders(false), "{header}");
    }
    assert_eq!(read("Дополнение к заявке на 1 ход\nОрда на B1"), orders(true));
    assert_eq!(read("Ход 1: всё тихо у B2.\nORDERS 1\nОрда на B1"), orders(false));
    assert_eq!(read("Орки, ход 1\nОрда на B1"), orders(false));
    for talk in [
        "Turn 2 results\nAlpha holds B3",
        "Map before turn 3\nsee above",
        "I have been at this for a long while, and I think that nobody here has seen such a game in 5-10 years. I won.",
        "Заявку на 1 ход пришлю завтра",
        "Заявка на 1 ход будет вечером, не теряйте",
        "Когда сыграем бой 3-1?",
        "Ход 3 выдался тяжёлым, все устали",
    ] {
        assert_eq!(read(talk), [], "{talk}");
    }
    assert_eq!(read("БОЙ 1-1 подтверждаю K7MX")[0].0, Header::Battle { battle: "1-1".into() });
}

fn any_order(camp: &Camp, random: &mut StdRng) -> Order {
    let army = &camp.setup.game.players[0];
    let group = army.groups.choose(random).unwrap().name.clone();
    let other = army.groups.iter().find(|other| other.name != group).unwrap().name.clone();
    let unit = army.units().collect::<Vec<_>>().choose(random).unwrap().name.clone();
    let name = Name::new(
        ["Новички", "Storm Troops", "Рота «Гром»", "3-й взвод", "Kill or Die", "B2", "T'au x2", "Не бойся, иди"]
            .choose(random)
            .unwrap(),
    );
    let text = ["меч и щит", "2 meltas", "speed 12", "не для боя, (для красоты)"]
        .choose(random)
        .map(|&text| text.to_owned())
        .filter(|_| random.random());
    let (models, points) = (random.random_range(1..30), random.random_range(1..400));
    let place = Place(random.random_range(1..camp.setup.map.size()));
    let mut details = Details { wargear: Vec::from_iter(text.clone()), ..Details::default() };
    details.kind = [UnitKind::Infantry, UnitKind::Jump, UnitKind::Monster, UnitKind::Vehicle].choose(random).copied();
    details.figures.extend([
        (Figure::Points, points),
        (Figure::Models, if details.kind == Some(UnitKind::Vehicle) { 1 } else { models }),
    ]);
    details.figures.extend(
        [(Figure::Speed, 18), (Figure::Save, 3), (Figure::Wounds, 2), (Figure::Armour, 13)]
            .into_iter()
            .filter(|_| random.random()),
    );
    details.tags.extend(
        [Tag::Hero, Tag::Tank, Tag::FastVehicle, Tag::OpenTopped, Tag::Scout, Tag::Stealth]
            .into_iter()
            .filter(|_| random.random_ratio(1, 4)),
    );
    details.transport = random.random_ratio(1, 4).then(|| unit.clone());
    let slot = *[Slot::Hq, Slot::Troops, Slot::Fast, Slot::Heavy, Slot::None].choose(random).unwrap();
    let upgrade = camp.rules.upgrades.iter().as_slice().choose(random).unwrap();
    let points = points.into();
    match random.random_range(0..22) {
        0 | 1 => Order::Move {
            group,
            path: vec![place],
            aim: *[Aim::Move, Aim::Raid, Aim::Sabotage, Aim::Attack].choose(random).unwrap(),
        },
        2 => Order::Hold { group: random.random::<bool>().then_some(group) },
        3 => Order::Form {
            group: name,
            kind: *[GroupKind::Line, GroupKind::Stealth, GroupKind::Patrol].choose(random).unwrap(),
        },
        4..=7 => Order::Recruit {
            group,
            unit: Recruit::Described(details.into_unit(name, slot, &camp.rules).unwrap().description),
        },
        8 => Order::Recruit { group, unit: Recruit::Again(unit) },
        9 => Order::Replenish { unit, models: random.random::<bool>().then_some(models) },
        10 => [Order::ReplenishAll, Order::RepairAll, Order::Ready].choose(random).unwrap().clone(),
        11 => Order::Enlarge { unit, models, points },
        12 => Order::Equip { unit, points, text },
        13 => Order::Unequip { unit, points, text },
        14 => Order::RenameUnit { unit, name },
        15 => Order::RenameGroup { group, name },
        16 => Order::Transfer { unit, group },
        17 => Order::Merge { from: group, into: other },
        18 => {
            Order::Build { building: camp.rules.buildings.iter().as_slice().choose(random).unwrap().id.clone(), place }
        }
        19 => Order::Upgrade { unit, upgrade: upgrade.id.clone(), detail: text.filter(|_| upgrade.detail) },
        20 => [
            Order::Repair { unit: unit.clone() },
            Order::Disband { unit: unit.clone() },
            Order::Hero { unit: unit.clone() },
            Order::Leader { unit },
        ]
        .choose(random)
        .unwrap()
        .clone(),
        _ => [Order::Fallback { group: group.clone(), place }, Order::Evade { group, on: random.random() }]
            .choose(random)
            .unwrap()
            .clone(),
    }
}

#[test]
fn the_plain_form_in_a_receipt_reads_back_as_the_same_order() {
    let camp = Camp::new();
    let mut random = StdRng::seed_from_u64(13);
    let mut wrong = Vec::new();
    for _ in 0..500 {
        let order = any_order(&camp, &mut random);
        let written = plain::write(camp.world(), &order);
        for text in [written.en, written.ru] {
            let read: Vec<_> = camp.read(&text).into_iter().map(|line| line.reading).collect();
            wrong.extend((read != [Ok(order.clone())]).then(|| format!("{text} => {}", camp.meaning(&text))));
        }
    }
    assert!(wrong.is_empty(), "{} such as\n{}", wrong.len(), wrong[..wrong.len().min(14)].join("\n"));
}
