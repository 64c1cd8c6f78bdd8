//! Every example in the players' guides must be read without a mistake.

use super::blocks::{self, Header};
use super::body::Body;
use super::sheet::{self, Standing};
use super::{battle, roster};
use crate::files::campaign::CampaignFile;
use crate::files::source::Source;
use crate::rules::World;
use crate::rules::battle::Role;
use crate::rules::battle::report::Report;
use crate::rules::dice::{Dice, Key};
use crate::rules::roster::muster;
use crate::rules::state::PlayerId;
use crate::stage::{self, Inputs, Phase};

/// The armies that the guides speak of, in turn 3, a step from a battle.
fn campaign([guard, hammer, wolves, ghosts, captain, rifles, truck, boyz, nobz]: [&str; 9]) -> String {
    let rows = "field field field field\n".repeat(5);
    format!(
        "first_turn = 3\nmap = '''\n{rows}'''\n[[player]]\nname = '{guard}'\ncitadel = 'B3'\ngroup = [
        {{ name = '{hammer}', kind = 'line', units = ['{captain} hq 100 pts', '{rifles} troops 10 models 150 pts', '{truck} none vehicle 40 pts'] }},
        {{ name = '{wolves}', kind = 'raider', units = ['Outriders fast 1 pts'] }}, {{ name = '{ghosts}', kind = 'stealth', units = ['Watchers fast 1 pts'] }}]
        [[player]]\nname = 'Z'\ncitadel = 'C4'\ngroup = [{{ name = 'Z', kind = 'line', units = ['{boyz} troops 90 pts', '{nobz} elite 90 pts'] }}]"
    )
}

#[test]
fn the_guides_examples_are_understood() {
    let english = ["Guard", "Hammer", "Wolves", "Ghosts", "Captain", "Rifle Squad", "Truck", "Boyz", "Nobz"];
    let russian = ["Гвардия", "Молот", "Волки", "Тени", "Капитан", "Стрелки", "Грузовик", "Парни", "Нобы"];
    for (guide, names) in
        [(include_str!("../../docs/players.en.md"), english), (include_str!("../../docs/players.ru.md"), russian)]
    {
        let source = Source::new("guide", &campaign(names));
        let rules = crate::files::ruleset::load(None).unwrap();
        let setup = source.parse::<CampaignFile>().unwrap().build(&source, &rules).unwrap();
        let world = World { rules: &rules, map: &setup.map };
        let attack = Inputs {
            orders: [(PlayerId(0), Standing::public(&format!("move {} C4", names[1])))].into(),
            ..Inputs::default()
        };
        let at_war =
            stage::play(world, setup.game.clone(), Phase::Orders, &attack, Dice::new(3, Key::new(b""), Key::new(b"")))
                .game;
        let examples: Vec<&str> = guide.split("```").skip(1).step_by(2).collect();
        assert_eq!(examples.len(), 3);
        for example in examples {
            let block = blocks::read(&Body::plain(example)).blocks.remove(0);
            match &block.header {
                Header::Orders { .. } => {
                    let judged =
                        stage::rehearse(world, &setup.game, PlayerId(0), &Standing::public(&block.lines.join("\n")));
                    let orders =
                        judged.lines.iter().filter(|line| line.reading.as_ref().is_ok_and(|order| !order.is_idle()));
                    assert_eq!((orders.count(), judged.lines.len()), (8, 8), "{:?}", judged.lines);
                }
                Header::Battle { battle: typed } => {
                    let fought = battle::find(world, &at_war, typed).unwrap();
                    let claims =
                        battle::claims(&battle::read(world, &at_war, fought, Some(Role::Attacker), &block.lines))
                            .unwrap();
                    assert_eq!(Report::compile(fought, &at_war, &claims).unwrap().units.len(), 4);
                }
                _ => {
                    let roster = roster::read(world, &block.lines, &[], "Main");
                    let (plan, gaps) = muster(
                        &rules,
                        "Third".to_owned().into(),
                        roster.codex,
                        String::new(),
                        &sheet::understood(&roster.lines),
                    );
                    assert_eq!((gaps, plan.army.treasury, roster.about.len()), (Vec::new(), 1000, 1));
                }
            }
        }
    }
}
