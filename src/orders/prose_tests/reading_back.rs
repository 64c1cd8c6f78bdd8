use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::Camp;
use crate::orders::details::Details;
use crate::orders::plain;
use crate::orders::words::Figure;
use crate::rules::group::GroupKind;
use crate::rules::map::Place;
use crate::rules::name::Name;
use crate::rules::order::{Aim, Order, Recruit};
use crate::rules::unit::{Slot, Tag, UnitKind};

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
