//! The same with diplomacy, garrisons and events in play.

use super::*;
use crate::rules::diplomacy::Deal;
use crate::rules::event::PublicEvent;
use crate::rules::order::Order;

pub const RULES: &str = "
[[garrison]]
name = 'Keep'
at = 'C2'
units = ['Warden hq 100 pts', 'Militia troops 20 models 400 pts', 'Cart none vehicle 50 pts']

[[event]]
text = 'Storm.'
turns = 2
income = { percent = -35, terrain = 'city' }
close = ['B3', 'D2']

[[event]]
text = 'Tithe.'
income = { percent = 15 }
points = { Birch = -700, Cedar = 90 }

[[event]]
text = 'Rising.'
garrison = { name = 'Rebels', at = 'C3', units = ['Mob troops 10 models 150 pts'] }
";

impl Campaign {
    /// The first player takes no part, so that a test can add to their orders.
    pub(super) fn deals(&self, game: &Game, id: PlayerId) -> Vec<String> {
        let mut random = random(self.seed, &format!("deals {} {}", game.turn, game[id].name));
        let land: Vec<Place> = game.owned_by(id).collect();
        let others = CITADELS[1..].iter().filter(|_| game.diplomacy.on && game[id].name.as_str() != CITADELS[0].0);
        let deal = |(other, _): &(&str, &str)| match random.random_range(0..10) {
            0 => format!("give {other} 120"),
            1 => format!("cede {} {other}", self.map.code(*land.choose(&mut random).unwrap_or(&Place(0)))),
            2 => format!("war {other}"),
            3..6 => format!("truce {other}"),
            _ => format!("союз {other}"),
        };
        others.map(deal).collect()
    }
}

fn each_stage(seeds: u64, mut check: impl FnMut(&Campaign, &Game, &Played)) {
    for campaign in (0..seeds).map(Campaign::with_house_rules) {
        campaign.stages().iter().for_each(|(before, _, played)| check(&campaign, before, played));
    }
}

#[test]
fn money_is_accounted_for_with_gifts_and_events() {
    let mut gifts = 0;
    each_stage(12, |campaign, before, played| {
        for (id, judged) in &played.judged {
            let acting = || before.happenings.acting_in(before.turn).map(|event| event.text.en.as_str());
            let percent = |place| {
                let is_city = campaign.map.territory(place).terrain == "city";
                acting()
                    .map(|text| {
                        [("Tithe.", 15), ("Storm.", -35 * i64::from(is_city))]
                            .iter()
                            .find(|one| one.0 == text)
                            .map_or(0, |one| one.1)
                    })
                    .sum::<i64>()
            };
            let active = before.owned_by(*id).filter(|&place| !before[place].inactive);
            let income: i64 = active
                .map(|place| yield_of(campaign.world(), place) as i64 * (100 + percent(place)).max(0) / 100)
                .sum();
            let tithe = [("Birch", -700), ("Cedar", 90)].into_iter().find(|one| one.0 == before[*id].name.as_str());
            let windfall = tithe.filter(|_| acting().any(|text| text == "Tithe.")).map_or(0, |one| one.1);
            let cost = |verdict: &Verdict| if let Verdict::Accepted { cost, .. } = verdict { *cost as i64 } else { 0 };
            let spent: i64 = judged.account.verdicts.iter().map(cost).sum();
            let is_to_them = |verdict: &&Verdict| matches!(verdict, Verdict::Accepted { effect: Effect::Gives { player, .. }, .. } if *player == before[*id].name);
            let given: i64 =
                played.judged.values().flat_map(|one| &one.account.verdicts).filter(is_to_them).map(cost).sum();
            gifts += given;
            let expected = (before[*id].treasury as i64 + income + windfall).max(0) - spent + given;
            assert_eq!(played.game[*id].treasury as i64, expected, "seed {}, turn {}", campaign.seed, before.turn);
        }
    });
    assert!(gifts > 1000);
}

#[test]
fn partners_never_fight_and_nobody_enters_what_is_closed() {
    let (mut pacts, mut sieges) = (0, 0);
    each_stage(40, |campaign, before, played| {
        let place = format!("seed {}, turn {}", campaign.seed, before.turn);
        let is_new =
            |battle: &&crate::rules::battle::Battle| before.battles.iter().all(|old| old.number != battle.number);
        let made = |event: &PublicEvent, sides: [PlayerId; 2]| matches!(event, PublicEvent::Pact { between, .. } if sides.iter().all(|&id| between.contains(&played.game[id].name)));
        for battle in played.game.battles.iter().filter(is_new) {
            let sides = [battle.attacker.player, battle.defender.player];
            assert!(!before.diplomacy.are_partners(sides[0], sides[1]), "{place}");
            assert!(!played.chronicle.news.iter().any(|event| made(event, sides)), "{place}");
            sieges += usize::from(battle.garrison().is_some());
        }
        pacts += before.diplomacy.treaties.len();
        for id in before.player_ids() {
            for group in played.game[id].groups.iter().filter(|group| group.at.is_some_and(|at| before.is_closed(at))) {
                assert!(before[id].group(&group.name).is_none_or(|was| was.at == group.at), "{place}");
            }
        }
    });
    assert!(pacts > 200 && sieges > 20, "{pacts} {sieges}");
}

#[test]
fn an_unanswered_offer_or_a_gift_changes_nothing_for_a_third_player() {
    for campaign in (0..3).map(Campaign::with_house_rules) {
        for (before, inputs, played) in campaign.stages().into_iter().filter(|one| one.2.phase == Phase::Orders) {
            let mut secretive = inputs.clone();
            secretive.orders.get_mut(&PlayerId(0)).unwrap().private =
                vec!["give Birch 30".into(), "alliance Birch".into()];
            let again = campaign.play(&before, Phase::Orders, &secretive);
            let gift = Ok(Order::Deal { with: before[PlayerId(1)].name.clone(), deal: Deal::Give(30) });
            assert!(again.judged[&PlayerId(0)].lines.iter().any(|line| line.reading == gift));
            let [mut plain, mut secretive] =
                [played, again].map(|one| campaign.texts_of([one], Language::RUSSIAN, true));
            for (name, _) in &CITADELS[..2] {
                assert_ne!(plain.remove(*name), secretive.remove(*name));
            }
            assert!(plain == secretive, "seed {}, turn {}", campaign.seed, before.turn);
        }
    }
}
