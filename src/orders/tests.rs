use super::blocks::{self, Header, Reading, Warning};
use super::body::{Body, Passage};
use super::description::{read_unit, write_unit};
use super::mistake::Mistake;
use super::sheet::{self, Standing};
use crate::files::campaign::CampaignFile;
use crate::files::ruleset;
use crate::files::source::Source;
use crate::rules::World;
use crate::rules::order::Order;
use crate::rules::state::PlayerId;

const ARMY: &str = r#"
map = """
city field field field
field field field field
field field field field
field field field field
"""
[[player]]
name = "Guard"
citadel = "A1"
group = [
  { name = "Alpha", kind = "line", units = ["Squad troops 10 models 100 pts", "Squad troops 10 models 100 pts", "\"'Ard Boyz\" troops 100 pts", "\"Bikers :D\" fast 90 pts"] },
  { name = "Alpha Prime", kind = "line", units = ["\"Storm Troops\" troops 100 pts", "\"Squad Alpha\" elite 100 pts"] },
  { name = "Prime", kind = "line", units = ["T'au elite 100 pts"] },
  { name = "Третья рота", kind = "line", units = ["\"Чёрные гусары\" fast 100 pts"] },
]
"#;

pub(super) fn read_standing(standing: &Standing) -> Vec<Result<Order, Mistake>> {
    let source = Source::new("army", ARMY);
    let rules = ruleset::load(None).unwrap();
    let setup = source.parse::<CampaignFile>().unwrap().build(&source, &rules).unwrap();
    let lines = sheet::read(World { rules: &rules, map: &setup.map }, &setup.game[PlayerId(0)], standing);
    lines.into_iter().map(|line| line.reading).collect()
}

fn read_line(line: &str) -> Result<Order, Mistake> {
    read_standing(&Standing::public(line)).remove(0)
}

#[test]
fn a_line_means_the_same_however_it_is_typed() {
    let table: &[(&str, &[&str])] = &[
        (
            "move Alpha B3 C4",
            &[
                "MOVE alpha b3 c4",
                "1. move Alpha B3, C4.",
                "8) move Alpha B3 C4 :?",
                "• move: Alpha — В3 → С4",
                "- Move Alpha from B3 to C4!",
                "move “Alpha” B3->C4 🚀",
                "move Alpha B3-C4)))",
                "движение Alpha на B3, затем в C4 :)",
                "move\u{a0}Al\u{200b}pha\tB 3 C4",
                "move group Alpha: B3 > C4 // flank",
                "**move Alpha B3 C4**",
                "1 - move Alpha via B3 to C4 ^_^",
                "2\u{fe0f}\u{20e3} move Alpha:B3 👉 C4 <3",
                "3: move «Alpha»B3 C4 хД",
                "move Alpha—B3—C4 =D",
            ],
        ),
        (
            "move \"Третья рота\" B3",
            &["движение третья рота В3", "идти «Третья рота» в b3", "переместить Третью роту на B3"],
        ),
        (
            "replenish \"Чёрные гусары\" 3",
            &["восполнить черные гусары 3", "Восполнить чёрных гусаров на 3 модели", "replenish Чёрные гусары x3"],
        ),
        ("replenish \"'Ard Boyz\"", &["replenish 'Ard Boyz", "replenish ’ard boyz."]),
        ("replenish \"Bikers :D\"", &["replenish Bikers :D"]),
        ("replenish all", &["восполнить всех"]),
        ("transfer \"T'au\" \"Alpha Prime\"", &["transfer T’au to Alpha Prime", "перевести t'au в Alpha Prime"]),
        ("build base B3", &["построить базу на В3", "Build a base at B3."]),
        (
            "form Wolves raider",
            &[
                "создать рейдерскую группировку Wolves",
                "form 'Wolves' raider group",
                "создать группу Wolves рейдерская",
            ],
        ),
        ("upgrade Squad hatred \"Orks\"", &["улучшение Squad Ненависть (Orks)", "upgrade squad Hatred Orks"]),
        ("upgrade Squad entrenched", &["улучшение Squad Окопы - родной дом"]),
        (
            "equip \"Squad 2\" 15 pts \"flamer\"",
            &["equip Squad 2 15pts flamer", "снарядить Squad 2 на 15 очков «flamer»"],
        ),
        ("evade Alpha off", &["уклоняться Alpha нет"]),
        (
            "recruit Alpha \"Heavy Rifles\" troops infantry 10 models 170 pts speed 12 save 3 in Rhino",
            &[
                "recruit Alpha Heavy Rifles troops x10 170pts 12\" 3+ in Rhino",
                "recruit Alpha “Heavy Rifles”, troops, in Rhino, (speed 12), 170 points, 10x, sv3+",
                "нанять в Alpha Heavy Rifles войска пехота 10 моделей 170 очков скорость 12 спасбросок 3+ в Rhino",
            ],
        ),
    ];
    for (plain, variants) in table {
        let expected = read_line(plain).unwrap();
        for variant in *variants {
            assert_eq!(read_line(variant).as_ref(), Ok(&expected), "{variant}");
        }
    }
}

#[test]
fn the_exact_name_wins_and_a_real_ambiguity_is_refused_with_the_choices() {
    assert!(
        matches!(read_line("replenish Squad 2"), Ok(Order::Replenish { unit, models: None }) if unit.as_str() == "Squad 2")
    );
    assert!(
        matches!(read_line("replenish \"Squad\" 2"), Ok(Order::Replenish { unit, models: Some(2) }) if unit.as_str() == "Squad")
    );
    assert!(
        matches!(read_line("move Alpha Prime B1"), Ok(Order::Move { group, .. }) if group.as_str() == "Alpha Prime")
    );
    assert_eq!(read_line("recruit Prime Storm Troops"), read_line("recruit Prime \"Storm Troops\""));
    let choices = vec!["\"Squad\" \"Alpha Prime\"".into(), "\"Squad Alpha\" \"Prime\"".into()];
    assert_eq!(read_line("transfer Squad Alpha Prime"), Err(Mistake::Ambiguous { choices }));
}

#[test]
fn a_typo_is_never_guessed_into_an_order() {
    let some = |text: &str| Some(text.to_owned());
    assert_eq!(
        read_line("mvoe Alpha B3"),
        Err(Mistake::UnknownOrder { typed: "mvoe".into(), suggestion: some("move") })
    );
    assert_eq!(read_line("move Alpha Z9"), Err(Mistake::NoSuchPlace { typed: "Z9".into(), suggestion: None }));
    assert_eq!(read_line("recruit Alpha Guns heavy 10 models"), Err(Mistake::NoPoints));
    assert_eq!(read_line("recruit Alpha Guns 100 pts"), Err(Mistake::NoSlot));
    for bad in [
        "move Alpha",
        "build outpots B3",
        "recruit Alpha X troops -5 pts",
        "recruit Alpha X troops 1.5 pts",
        "recruit Alpha X troops 9 pts xp 60",
        "recruit Alpha X troops 99999999999 pts",
        "recruit Alpha X troops 0 models 5 pts",
        "equip Squad -5 pts",
        "ready steady",
        "движение Alpha на B1 из C1",
        "recruit Alpha \"Chimera\" troops transport vehicle 55 pts",
    ] {
        assert!(read_line(bad).is_err(), "{bad}");
    }
}

#[test]
fn a_private_line_that_repeats_a_public_one_runs_once() {
    let lines = |texts: &[&str]| texts.iter().map(|&text| text.to_owned()).collect();
    let standing = Standing {
        public: lines(&["recruit Alpha Squad"]),
        private: lines(&["нанять alpha squad", "recruit Alpha Squad"]),
    };
    assert_eq!(read_standing(&standing).len(), 2);
}

#[test]
fn a_unit_is_written_so_that_it_reads_back() {
    let rules = ruleset::load(None).unwrap();
    for text in [
        "\"Old Guard\" elite jump 9 models 200 pts min 3 lost 2 xp 9 has hatred \"Orks\" scout in Big Truck",
        "Kiln none vehicle 50 pts tank fast-vehicle wreck",
    ] {
        let unit = read_unit(text, &rules).unwrap();
        assert_eq!(read_unit(&write_unit(&unit), &rules), Ok(unit));
    }
}

fn lines_of(reading: &Reading) -> Vec<Vec<&str>> {
    reading.blocks.iter().map(|block| block.lines.iter().map(String::as_str).collect()).collect()
}

#[test]
fn headers_are_found_among_the_story() {
    for header in [
        "ORDERS 3",
        "orders: turn 3",
        "Приказы на ход №3:",
        "ПРИКАЗЫ\u{a0}3 :)",
        "## Orders for turn 3",
        "[b]ORDERS 3[/b]",
        "ORDERS3",
        "приказы на 3-й ход",
        "=== ORDERS 3 ===",
    ] {
        let reading =
            blocks::read(&Body::plain(&format!("At dawn we march.\n{header}\nhold\nКонец.\nAnd so it ends.")));
        assert_eq!(lines_of(&reading), [["hold"]], "{header}");
        assert_eq!(reading.blocks[0].header, Header::Orders { turn: 3, plus: false });
    }
    let header = |text| blocks::read(&Body::plain(text)).blocks.remove(0).header;
    assert_eq!(header("ORDERS 3 +\nhold"), Header::Orders { turn: 3, plus: true });
    assert_eq!(header("утвердить 3 к7м2ав"), Header::Approve { turn: 3, code: "K7M2AB".into() });
    assert_eq!(header("БОЙ 3–1\nничья"), Header::Battle { battle: "3-1".into() });
    assert_eq!(header("BATTLE Iron Ford\nwinner Guard"), Header::Battle { battle: "Iron Ford".into() });
    for story in [
        "Battle of the bridge\nIt was a long day.",
        "Orders were shouted.\nMove quickly, brothers!",
        "Should I move to C4?",
    ] {
        assert_eq!(blocks::read(&Body::plain(story)), Reading::default(), "{story}");
    }
}

#[test]
fn a_block_ends_with_its_code_box_and_the_last_one_stands() {
    let prose = |text: &str| Passage::Prose(text.into());
    let code = |text: &str| Passage::Code(text.into());
    assert_eq!(lines_of(&blocks::read(&Body(vec![code("ORDERS 3\nhold"), prose("build later")]))), [["hold"]]);
    assert_eq!(
        lines_of(&blocks::read(&Body(vec![prose("ORDERS 3"), code("hold"), prose("ready")]))),
        [["hold", "ready"]]
    );
    assert_eq!(
        lines_of(&blocks::read(&Body::plain("ORDERS 3\nmove A B1\nORDERS 3\n[s]move A B2[/s]\nhold\nORDERS 3\nready"))),
        [["hold"], ["ready"]]
    );
}

#[test]
fn what_was_meant_as_orders_but_is_not_obeyed_gets_a_warning() {
    let no_header = |line: &str| Warning::NoHeader { line: line.into() };
    for (text, warning) in [
        ("ORDERS 3\nhold\nEND[/quote]\nWell!", Warning::StrayQuote),
        ("[quote=Duke]ORDERS 3\nhold", Warning::OnlyQuoted { turn: 3 }),
        ("> ORDERS 3\n> hold", Warning::OnlyQuoted { turn: 3 }),
        ("Alpha move C4", no_header("Alpha move C4")),
        ("ORDERS\nreplenish all", no_header("replenish all")),
        ("ORDERS 3 hold Alpha", no_header("ORDERS 3 hold Alpha")),
        ("Орда топает на б2, чиню вагон.", no_header("Орда топает на б2, чиню вагон.")),
    ] {
        assert_eq!(blocks::read(&Body::plain(text)), Reading { blocks: Vec::new(), warnings: vec![warning] }, "{text}");
    }
}

#[test]
fn no_text_makes_the_parser_panic() {
    use rand::{RngExt, SeedableRng};
    let words: Vec<&str> = "move recruit form equip upgrade replenish transfer build evade Alpha Prime Squad B3 в 2 \" « » ' troops pts x in 12\" 3+ -> - :) ё ( ) , [/quote] [s] \n ORDERS BATTLE APPROVE 99999999999 \u{200b} 🚀".split(' ').collect();
    let mut random = rand::rngs::StdRng::seed_from_u64(1);
    let mut text = String::new();
    for _ in 0..900 {
        text.push_str(words[random.random_range(0..9)]);
        for _ in 0..random.random_range(0..9) {
            text.push_str(if random.random_bool(0.8) { " " } else { "" });
            text.push_str(words[random.random_range(0..words.len())]);
        }
        text.push('\n');
    }
    assert!(read_standing(&Standing::public(&text)).len() > 800);
    assert!(!blocks::read(&Body::plain(&format!("{text}\nORDERS 1\nhold"))).is_empty());
}

#[test]
fn a_plain_attempt_is_never_met_with_silence_and_chatter_always_is() {
    let warning =
        |text: &str| blocks::read(&Body::plain(text)).warnings.pop().map(|one| serde_json::json!(one)["id"].clone());
    let table: [(Option<&str>, &[&str]); 4] = [
        (Some("no_header"), &["Приказы: стоять", "Orders: hold Alpha", "восполнить всех", "move Alpha B1 please"]),
        (Some("no_battle_header"), &["confirm K7MX", "winner Guard\nBoyz lost 3"]),
        (
            Some("outside"),
            &["BATTLE 1-1\nconfirm K7MX\nEND\nmove Alpha B1", "ORDERS 3\nhold\nEND\nORDERS 3 (private)\nmove Alpha B1"],
        ),
        (
            None,
            &[
                "Confirm that, please",
                "Победа будет за нами!",
                "Hold the line, men",
                "move Alpha B1\nORDERS 3\nhold",
                "Приказы на 3-ий ход\nстоять",
            ],
        ),
    ];
    for (expected, texts) in table {
        for text in texts {
            assert_eq!(warning(text), expected.map(Into::into), "{text}");
        }
    }
}

#[test]
fn a_messages_subject_can_be_the_header_of_orders_that_have_none() {
    let blocks = |subject, text| blocks::read(&super::subjects::with_header(subject, Body::plain(text))).blocks;
    assert_eq!(
        blocks("Заявка на 2 ход", "Молот идёт на B3. Строю аванпост на B3.")[0].header,
        Header::Orders { turn: 2, plus: false }
    );
    assert_eq!(blocks("Заявка на 2 ход", "ПРИКАЗЫ 3\nстоять").len(), 1);
    assert!(
        blocks("Заявка на 2 ход", "Спасибо!").is_empty()
            && blocks("Re: Заявка на 2 ход", "строить аванпост B3").is_empty()
    );
}

#[test]
fn a_list_gives_its_armys_name_from_a_sentence_and_no_pronoun_for_wargear() {
    let lines = ["Играю за орков, армия называется «Железные Клыки».", "Босс с клешнёй, он у меня герой - 120"];
    let list = super::lists::read(&crate::files::ruleset::load(None).unwrap(), &lines.map(String::from));
    assert_eq!(list.name.as_deref(), Some("Железные Клыки"));
    assert_eq!(list.units[0].sketch.details.wargear, ["с клешнёй"]);
}

#[test]
fn a_heading_in_a_players_own_word_is_known_by_the_slot_in_its_brackets() {
    let lines = ["Парни (Troops):", "Гроты, 10 штук — 45", "Крутые (Elites):", "Меганобы, 3 рыла — 130"];
    let list = super::lists::read(&crate::files::ruleset::load(None).unwrap(), &lines.map(String::from));
    assert_eq!(list.units[1].slot(), crate::rules::unit::Slot::Elite);
}
