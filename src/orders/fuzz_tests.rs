use crate::files::campaign::CampaignFile;
use crate::files::source::Source;
use crate::i18n::{Language, Texts};
use crate::orders::body::Body;
use crate::orders::sheet::{self, Standing};
use crate::orders::{battle, blocks, lists, roster};
use crate::report::lines::OrdersView;
use crate::rules::World;
use crate::rules::battle::report::Report;
use crate::rules::dice::{Dice, Key};
use crate::rules::state::PlayerId;
use crate::stage::{self, Inputs, Phase};
use crate::text::fuzz::fuzz;

const CAMPAIGN: &str = r#"map = "city field field city"
[[player]]
name = "Guard"
citadel = "A1"
treasury = 4000000000
group = [{ name = "Hammer", kind = "line", units = ["Lord hq 100 pts hero xp 30", "First troops 10 models 200 pts lost 2", "Tank heavy vehicle 300 pts"] }, { name = "Yard", kind = "line", units = ["Hulk heavy vehicle 500 pts damaged"] }]
[[player]]
name = "Orks"
citadel = "D1"
owns = ["B1", "C1"]
group = [{ name = "Horde", kind = "line", at = "B1", units = ["Boss hq 100 pts hero", "First troops 10 models 400 pts"] }]"#;

const BLOCKS: [&str; 8] = [
    "Заявка на 1 ход\nЭкономика: доход 200, казна 700.\nHammer идёт на Б1, потом C1, при поражении отходит на A1. Чиню всё.\nСоздаю патруль «Стража», в него 2 отряда стрелков по 10 рыл по 250 (трупсы, 12/11/10).\nLord'у меч за 25, First +2 (40)",
    "Отыграли бой 1-1, я победил 3:1!\nМои потери: First -3 (бежали), Tank обездвижен.\nУ орков: Lord зарубил Boss, из 10 осталось 4",
    "Ростер\nРаса: орки\nИстория: вааагх\nХК: Вожак на байке, клешня - 135\nТрупсы: 20 парней (9 + ноб) + Трак - 160, 3 коптера по 45\n[90] Мек w/ поле x1\n3: транспорт 55\nИтого: 855/1500",
    "ROSTER\n++ Army (Eldar) [1,027pts] ++\n+ HQ +\nSeer [6 PL, 120pts]: Stones, Spear (2x)\n. 9x Guard: Shield\n## Troops [240 pts]\nHQ: Lord (1#, 155 pts)\n1 Lord @ 155 pts (Wings; Whip)",
    "ORDERS 1\nform Spear line\nrecruit Spear \"Tactical Squad\" troops infantry 10 models 170 pts speed 6 min 5 save 3+ in Rhino\nrecruit Spear Rhino none vehicle 350 pts speed 12\" tank armour 11\nrecruit Spear Chief hq x1 99pts wounds 3\nreplenish First 2\nrepair Hulk\nequip Lord 25 pts \"a sword\"\nupgrade Lord champion\ntransfer First Spear\nmerge Spear Hammer\nbuild outpost A1\nfallback Hammer A1\nmove Hammer B1\nEND",
    "ПРИКАЗЫ: ход 1 +\n1. восполнить всех\n• нанять Hammer «Взвод» войска 10 моделей 170 очков скорость 6\nдвижение Hammer А1 → В1.\nлидер Lord\nраспустить Tank\nуклоняться Hammer\nготов\nКОНЕЦ",
    "BATTLE 1-1\nwinner Guard\nGuard First lost 3 fled\nTank damaged\nBoss destroyed by Lord\nOrks First absent\nlog https://example.org/a\ndispute no\nconfirm AB23\nEND\nAPPROVE 1 ABCDEF",
    "ROSTER\nname Third\ncodex eldar\nabout Гордый, и не прощает.\nemail a@example.org\nform Spear line\nrecruit Spear Seer hq 500 pts hero\nupgrade Seer champion\nEND",
];

#[test]
fn the_order_parser_and_the_rules_take_anything() {
    let source = Source::new("f", CAMPAIGN);
    let rules = crate::files::ruleset::load(None).unwrap();
    let setup = source.parse::<CampaignFile>().unwrap().build(&source, &rules).unwrap();
    let world = World { rules: &rules, map: &setup.map };
    let texts = Texts::built_in();
    let play = |standing| {
        let inputs = Inputs { orders: [(PlayerId(0), standing)].into(), ..Inputs::default() };
        stage::play(world, setup.game.clone(), Phase::Orders, &inputs, Dice::new(1, Key::new(b"a"), Key::new(b"b")))
    };
    let at_war = play(Standing::public("move Hammer B1")).game;
    let mut accepted = 0;
    fuzz(&BLOCKS, |bytes| {
        for block in blocks::read(&Body::plain(&String::from_utf8_lossy(bytes))).blocks {
            let _ = lists::file::lines(bytes);
            let roster = roster::read(world, &block.lines, &block.lines, "Main");
            crate::rules::roster::muster(
                &rules,
                at_war.players[0].name.clone(),
                None,
                String::new(),
                &sheet::understood(&roster.lines),
            );
            let claims = battle::claims(&battle::read(
                world,
                &at_war,
                &at_war.battles[0],
                Some(crate::rules::battle::Role::Attacker),
                &block.lines,
            ))
            .unwrap_or_default();
            let _ = Report::compile(&at_war.battles[0], &at_war, &claims);
            let orders =
                OrdersView::of(&play(Standing { public: block.lines, private: Vec::new() }).judged[&PlayerId(0)]);
            accepted += orders.lines.len() - orders.refused;
            texts
                .render(Language::RUSSIAN, "page.receipt", &serde_json::json!({ "dry_run": true, "orders": orders }))
                .unwrap()
                .plain();
        }
    });
    assert!(accepted > 500, "the input never got past the parser");
}
