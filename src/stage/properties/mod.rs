//! What must hold in any campaign, checked on seeded random ones.

mod house;
mod names;

use std::collections::BTreeSet;
use std::collections::{HashMap, HashSet};

use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::worksheet::{Offer, Worksheet};
use super::*;
use crate::demo::rival::Rival;
use crate::files::campaign::CampaignFile;
use crate::files::source::Source;
use crate::i18n::{Language, Texts};
use crate::orders::blocks;
use crate::orders::body::Body;
use crate::report::battle::read_report;
use crate::report::lines::OrdersView;
use crate::report::picture::{Captions, Chart, Picture, Secrets};
use crate::report::player::PlayerView;
use crate::report::public::{Keys, PublicView};
use crate::rules::battle::Role;
use crate::rules::dice::{Key, Purpose};
use crate::rules::group::GroupKind;
use crate::rules::map::Map;
use crate::rules::ruleset::Ruleset;
use crate::rules::state::yield_of;
use crate::rules::verdict::{Effect, Verdict};

const TURNS: u32 = 6;
const CITADELS: [(&str, &str); 4] = [("Ash", "A1"), ("Birch", "E1"), ("Cedar", "A4"), ("Дуб", "E4")];

/// Each draw has its own generator, so that one player's choices never shift another's.
fn random(seed: u64, purpose: &str) -> StdRng {
    StdRng::from_seed(Key::new(&seed.to_be_bytes()).sign(purpose.as_bytes()))
}

fn army(seed: u64, (name, citadel): (&str, &str)) -> String {
    let mut random = random(seed, name);
    let mut text = format!("[[player]]\nname = '{name}'\ncitadel = '{citadel}'\ntreasury = 400\n");
    for (group, kind) in
        [("One", "line"), ("Two", "line"), ("Fast", "raider"), ("Quiet", "stealth"), ("Watch", "patrol")]
    {
        let speed = [12, 12, 18].choose(&mut random).unwrap();
        let price = [200, 200, 240].choose(&mut random).unwrap();
        let skill = ["outwitted", "replenishment", "tactical-withdrawal"].choose(&mut random).unwrap();
        let chief = format!("'{group}Chief hq 100 pts speed {speed} scout character xp 4 has {skill}'");
        let squad = format!("'{group}Squad troops 10 models {price} pts speed {speed} scout min 3'");
        let truck = format!("'{group}Truck none vehicle 50 pts speed {speed} scout'");
        text += &format!(
            "[[player.group]]\nname = '{group}'\nkind = '{kind}'\nunits = [{chief}, {squad}, {squad}, {truck}]\n"
        );
    }
    text
}

struct Campaign {
    seed: u64,
    rules: Ruleset,
    map: Map,
    start: Game,
    /// Dice that always show one face.
    fixed: BTreeMap<Purpose, u32>,
}

impl Campaign {
    fn new(seed: u64, armies: &[String]) -> Self {
        let mut random = random(seed, "map");
        let mut row = || {
            (0..5)
                .map(|_| *["forest", "field", "city", "metal"].choose(&mut random).unwrap())
                .collect::<Vec<_>>()
                .join(" ")
        };
        let source = Source::new(
            "random",
            &format!("map = '''\n{}\n'''\n{}", [row(), row(), row(), row()].join("\n"), armies.concat()),
        );
        let rules = crate::files::ruleset::load(None).unwrap();
        let setup = source.parse::<CampaignFile>().unwrap().build(&source, &rules).unwrap();
        Self { seed, rules, map: setup.map, start: setup.game, fixed: BTreeMap::new() }
    }

    fn usual(seed: u64) -> Self {
        Self::new(seed, &CITADELS.map(|player| army(seed, player)))
    }

    fn with_house_rules(seed: u64) -> Self {
        let mut campaign =
            Self::new(seed, &[&CITADELS.map(|player| army(seed, player))[..], &[house::RULES.into()]].concat());
        campaign.start.diplomacy.on = true;
        campaign
    }

    fn world(&self) -> World<'_> {
        World { rules: &self.rules, map: &self.map }
    }

    fn play(&self, game: &Game, phase: Phase, inputs: &Inputs) -> Played {
        let key = Key::new(&self.seed.to_be_bytes());
        play(
            self.world(),
            game.clone(),
            phase,
            inputs,
            Dice::new(game.turn, key.clone(), key).with_fixed(self.fixed.clone()),
        )
    }

    /// Lines of every kind, sound and unsound.
    fn orders(&self, game: &Game, id: PlayerId) -> Standing {
        let army = &game[id];
        let mut lines = Vec::new();
        for group in &army.groups {
            let mut random = random(self.seed, &format!("{} {} {}", game.turn, army.name, group.name));
            let walk = std::iter::successors(group.at, |&at| self.map.neighbours(at).choose(&mut random).copied());
            let path: Vec<Place> = walk.skip(1).take(3).collect();
            let verb = match (group.kind, random.random_bool(0.5)) {
                (GroupKind::Raider, true) => "raid",
                (GroupKind::Stealth, true) if !group.name.key().starts_with("secret") => "sabotage",
                _ => "move",
            };
            lines.push(format!(
                "{verb} {} {}",
                group.name,
                self.map.codes(&path[..random.random_range(0..=path.len())]).join(" ")
            ));
            let unit = &group.units.choose(&mut random).unwrap().name;
            let other = ["One", "Two", "Fast", "Watch"].choose(&mut random).unwrap();
            let name = &group.name;
            let place = self.map.code(army.station(group));
            let new = format!("New{}{}", game.turn, group.name);
            let choices = [
                format!("evade {name}"),
                format!("replenish \"{unit}\""),
                format!("repair \"{unit}\""),
                format!("equip \"{unit}\" 40 pts"),
                format!("transfer \"{unit}\" {other}"),
                format!("disband \"{unit}\""),
                format!("merge {name} {other}"),
                format!("build outpost {place}"),
                format!("recruit {name} Guns heavy 3 models 150 pts speed 12"),
                format!(
                    "recruit {new} Boss hq 100 pts\nform {new} line\nrecruit {new} Mob troops 200 pts\nrecruit {new} Mob\ntransfer \"{unit}\" {new}"
                ),
                "fly away".to_owned(),
            ];
            // The first player only marches, since spending would make a secret treasury show.
            if army.name.as_str() != CITADELS[0].0 {
                lines.extend(choices.sample(&mut random, 2).cloned());
            }
        }
        lines.extend(self.deals(game, id));
        Standing::public(&lines.join("\n"))
    }

    fn inputs(&self, game: &Game, phase: Phase) -> Inputs {
        if phase == Phase::Orders {
            return Inputs {
                orders: game.player_ids().into_iter().map(|id| (id, self.orders(game, id))).collect(),
                ..Inputs::default()
            };
        }
        let ruling = |battle: &crate::rules::battle::Battle| match random(
            self.seed,
            &format!("{} {}", game.turn, battle.number),
        )
        .random_range(0..8)
        {
            0 => Ruling::Void,
            1 => Ruling::Carried,
            2 => Ruling::Forfeit { winner: Role::Defender },
            _ => {
                let rival =
                    Rival { world: self.world(), game, id: battle.attacker.player, language: Language::ENGLISH };
                Ruling::Fought(
                    read_report(
                        self.world(),
                        game,
                        battle,
                        &blocks::read(&Body::plain(&rival.report(battle))).blocks[0].lines,
                    )
                    .unwrap(),
                )
            }
        };
        Inputs {
            rulings: game.battles.iter().map(|battle| (battle.number.clone(), ruling(battle))).collect(),
            ..Inputs::default()
        }
    }

    /// Every stage: the state before it, its inputs, and what came of them.
    fn stages(&self) -> Vec<(Game, Inputs, Played)> {
        let mut game = self.start.clone();
        let mut phase = Phase::Orders;
        let mut stages = Vec::new();
        while game.turn <= TURNS {
            let inputs = self.inputs(&game, phase);
            let played = self.play(&game, phase, &inputs);
            phase = phase.next(&played.game);
            stages.push((std::mem::replace(&mut game, played.game.clone()), inputs, played));
        }
        stages
    }

    /// All that is published, by reader; the thread's is under the empty name.
    fn texts(&self, language: Language, with_maps: bool) -> BTreeMap<String, String> {
        self.texts_of(self.stages().into_iter().map(|(.., played)| played), language, with_maps)
    }

    fn texts_of(
        &self,
        stages: impl IntoIterator<Item = Played>,
        language: Language,
        with_maps: bool,
    ) -> BTreeMap<String, String> {
        let texts = Texts::built_in();
        let key = Key::new(b"key");
        let mut all: BTreeMap<String, String> = BTreeMap::new();
        for played in stages {
            let view = PublicView::of(
                self.world(),
                &played,
                &Keys { stage: &key, next: &key, campaign: &key },
                "",
                Vec::new(),
            );
            *all.entry(String::new()).or_default() += &texts.render(language, "results.txt", &view).unwrap().plain();
            let chart = Picture::public(Chart::public(self.world(), &played));
            let draw = |chart: &Picture| {
                if with_maps { chart.svg(self.world(), Captions { texts, language }) } else { String::new() }
            };
            *all.entry(String::new()).or_default() += &draw(&chart);
            for id in played.game.player_ids() {
                let own = chart.with(Secrets::of(self.world(), &played, id));
                *all.entry(played.game[id].name.to_string()).or_default() += &draw(&own);
                *all.entry(played.game[id].name.to_string()).or_default() +=
                    &if with_maps { serde_json::json!(played.game.as_known_to(id)).to_string() } else { String::new() };
                let view = PlayerView::of(&Common::of(self.world(), &played.game), &played, id);
                *all.entry(played.game[id].name.to_string()).or_default() +=
                    &texts.render(language, "report.txt", &view).unwrap().plain();
            }
        }
        all
    }
}

/// Every third campaign has the house rules on.
fn each_stage(seeds: u64, mut check: impl FnMut(&Campaign, &Game, &Inputs, &Played)) {
    for campaign in
        (0..seeds).map(|seed| if seed % 3 == 2 { Campaign::with_house_rules(seed) } else { Campaign::usual(seed) })
    {
        campaign.stages().iter().for_each(|(before, inputs, played)| check(&campaign, before, inputs, played));
    }
}

#[test]
fn money_is_accounted_for_to_the_point() {
    each_stage(12, |campaign, before, _, played| {
        for id in before.player_ids().into_iter().filter(|_| !before.diplomacy.on) {
            let active = before.owned_by(id).filter(|&place| played.phase == Phase::Orders && !before[place].inactive);
            let income: u64 = active.map(|place| yield_of(campaign.world(), place)).sum();
            let price = |verdict: &Verdict| match verdict {
                Verdict::Accepted { effect: Effect::Recruited { description, .. }, .. } => description.price,
                Verdict::Accepted { effect: Effect::Equipped { points, factor, .. }, .. } => points * factor,
                Verdict::Accepted { effect: Effect::Planned { .. }, .. } => 150,
                Verdict::Accepted { cost, .. } => *cost,
                _ => 0,
            };
            let spent: u64 = played.judged.get(&id).iter().flat_map(|judged| &judged.account.verdicts).map(price).sum();
            assert_eq!(before[id].treasury + income, played.game[id].treasury + spent, "seed {}", campaign.seed);
        }
    });
}

#[test]
fn a_refused_line_changes_nothing_and_a_receipt_agrees_with_the_turn() {
    let mut refused = 0;
    each_stage(12, |campaign, before, inputs, played| {
        let mut pruned = inputs.clone();
        for (id, standing) in pruned.orders.iter_mut().filter(|(id, _)| !before[**id].out) {
            assert_eq!(
                rehearse(campaign.world(), before, *id, standing).account.verdicts,
                played.judged[id].account.verdicts
            );
            for line in OrdersView::of(&played.judged[id]).lines.iter().filter(|line| line.is_refused()) {
                standing.public[line.number - 1].clear();
                refused += 1;
            }
        }
        assert_eq!(campaign.play(before, played.phase, &pruned).game, played.game, "seed {}", campaign.seed);
    });
    assert!(refused > 500);
}

#[test]
fn no_two_players_visible_groups_end_a_turn_on_one_territory() {
    let mut kinds = BTreeSet::new();
    each_stage(40, |campaign, _, _, played| {
        kinds.extend(played.game.battles.iter().map(|battle| format!("{:?}", battle.kind)));
        let mut holders = HashMap::new();
        for player in played.game.players.iter().chain(&played.game.garrisons) {
            // A battle that is open, or carried over, is the one exception.
            for place in player
                .groups
                .iter()
                .filter_map(|group| group.visible_at())
                .filter(|&place| played.game.battles.iter().all(|battle| battle.place != place))
            {
                assert_eq!(
                    *holders.entry(place).or_insert(&player.name),
                    &player.name,
                    "seed {}, turn {}",
                    campaign.seed,
                    played.turn
                );
            }
        }
    });
    assert_eq!(kinds.len(), 5, "the random campaigns must hold battles of every kind");
}

#[test]
fn a_replay_from_the_stored_state_is_exact() {
    each_stage(8, |campaign, before, inputs, played| {
        let stored: Game = serde_json::from_str(&serde_json::to_string(before).unwrap()).unwrap();
        let again = campaign.play(&stored, played.phase, inputs);
        assert_eq!(
            (&again.game, &again.public_dice, &again.secret_dice),
            (&played.game, &played.public_dice, &played.secret_dice)
        );
    });
}

#[test]
fn the_order_of_players_changes_nothing() {
    for seed in 0..4 {
        let mut armies = CITADELS.map(|player| army(seed, player));
        armies.reverse();
        // Only the numbers and colours on the map follow the order in the file.
        assert!(
            Campaign::usual(seed).texts(Language::RUSSIAN, false)
                == Campaign::new(seed, &armies).texts(Language::RUSSIAN, false),
            "seed {seed}"
        );
    }
}

#[test]
fn one_players_undetected_secrets_change_nothing_for_anyone_else() {
    for seed in 0..4 {
        let mut armies = CITADELS.map(|player| army(seed, player));
        let hidden = "[[player.group]]\nname = 'Secret'\nkind = 'stealth'\nat = 'D3'\nunits = ['Spies elite 900 pts speed 18 stealth']\n[[player.group]]";
        armies[0] = armies[0]
            .replace("treasury = 400", "treasury = 7\nquest.gold = { text = 'Win.', wins = 1 }")
            .replacen("[[player.group]]", hidden, 1);
        let [mut plain, mut secretive] = [Campaign::usual(seed), Campaign::new(seed, &armies)].map(|campaign| {
            Campaign { fixed: [(Purpose::Detect, 1)].into(), ..campaign }.texts(Language::ENGLISH, true)
        });
        assert_ne!(plain.remove(CITADELS[0].0), secretive.remove(CITADELS[0].0));
        assert!(plain == secretive, "seed {seed}");
    }
}

/// All that a player's page could offer, whatever they touched.
fn all_offers(sheet: &Worksheet) -> Vec<Offer> {
    let mut offers = sheet.offers_for_army();
    offers.extend(sheet.world.map.places().flat_map(|place| sheet.offers_at(place)));
    for group in &sheet.army().groups {
        offers.extend(sheet.reach(group).into_iter().map(|place| sheet.march(group, place).unwrap()));
        offers.extend(sheet.offers_for_group(group));
        offers.extend(sheet.recruits_for(group));
        offers.extend(group.units.iter().flat_map(|unit| sheet.offers_for_unit(group, unit)));
    }
    offers
}

#[test]
fn every_action_offered_is_read_back_and_accepted_by_the_turn_at_its_price() {
    let mut kinds = BTreeSet::new();
    each_stage(3, |campaign, before, inputs, _| {
        let Some((&id, sent)) = inputs.orders.iter().nth(before.turn as usize % 4) else { return };
        let mut random = random(campaign.seed, &format!("offers {}", before.turn));
        let world = campaign.world();
        let known = before.as_known_to(id);
        let mut sheet =
            Worksheet::new(world, &known, id, if before.turn % 2 == 0 { sent.clone() } else { Standing::default() });
        // Each round tries one offer of every kind, and keeps one of them.
        for _ in 0..3 {
            let mut offers = all_offers(&sheet);
            offers.shuffle(&mut random);
            let mut tried = HashSet::new();
            offers.retain(|offer| tried.insert(std::mem::discriminant(&offer.effect)));
            let mut lines = Vec::new();
            for offer in offers {
                let plain = crate::orders::plain::write(world, &offer.order);
                lines = vec![if random.random_bool(0.5) { plain.en } else { plain.ru }];
                let judged = rehearse(world, before, id, &sheet.with(&lines).standing);
                assert_eq!(judged.lines.last().unwrap().reading, Ok(offer.order), "{:?} {lines:?}", sheet.standing);
                kinds.insert(serde_json::json!(offer.effect)["id"].to_string());
                let accepted = Verdict::Accepted { effect: offer.effect, cost: offer.cost };
                assert_eq!(judged.account.verdicts.last(), Some(&accepted), "{lines:?}");
                assert!(OrdersView::of(&judged).refused <= OrdersView::of(&sheet.judged()).refused, "{lines:?}");
            }
            sheet = sheet.with(&lines);
        }
    });
    assert!(kinds.len() >= 15, "{kinds:?}");
}

#[test]
fn a_group_made_of_the_units_offered_is_never_at_fault_and_is_formed_once_it_is_whole() {
    let mut formed = 0;
    for campaign in (0..8).map(Campaign::usual) {
        let mut random = random(campaign.seed, "forming");
        let mut game = campaign.start.clone();
        game[PlayerId(1)].treasury = 1500;
        let sheet = Worksheet::new(campaign.world(), &game, PlayerId(1), Standing::default());
        let mut lines =
            vec![format!("form New {}", ["line", "raider", "stealth", "patrol"][campaign.seed as usize % 4])];
        loop {
            let forming = forming::Forming::new(&sheet, &lines).unwrap();
            assert_eq!(forming.fault(), None, "{lines:?}");
            if forming.refusal.is_none() {
                assert_eq!(OrdersView::of(&forming.sheet.judged()).refused, 0, "{lines:?}");
                formed += 1;
            }
            let Some((order, ..)) = forming.candidates(&sheet).choose(&mut random).cloned() else { break };
            lines.push(crate::orders::plain::write(campaign.world(), &order).ru);
        }
    }
    assert!(formed > 0);
}
