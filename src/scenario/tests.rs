//! Runs every file in `tests/scenarios` against its `[turn.expect]` tables, in both languages.

use super::*;

fn look_up<'a>(value: &'a Value, path: &str) -> &'a Value {
    path.split('.').fold(value, |value, key| &value[key])
}

fn word_faults(label: &str, text: &Value, words: &Value, wanted: bool) -> Vec<String> {
    let text = text.as_str().unwrap();
    let words = words.as_array().unwrap().iter().map(|word| word.as_str().unwrap());
    words
        .filter(|word| text.contains(word) != wanted)
        .map(|word| format!("{label} {} {word:?}", if wanted { "lacks" } else { "shows" }))
        .collect()
}

fn turn_faults(got: &Value, expect: &Value) -> Vec<String> {
    let fault = |(path, want): (&String, &Value)| match path.as_str() {
        "public_has" | "public_lacks" => word_faults("public", &got["public"], want, path == "public_has"),
        "report_has" | "report_lacks" => {
            let players = want.as_object().unwrap().iter();
            players
                .flat_map(|(player, words)| word_faults(player, &got["reports"][player], words, path == "report_has"))
                .collect()
        }
        _ => match look_up(got, path) {
            found if found == want || (found.is_null() && want == "absent") => Vec::new(),
            found => vec![format!("{path} is {found}, expected {want}")],
        },
    };
    expect.as_object().into_iter().flatten().flat_map(fault).collect()
}

fn play(source: &Source) -> Vec<Value> {
    let mut turns = Vec::new();
    let keep = |turn| {
        turns.push(serde_json::to_value(turn)?);
        Ok(())
    };
    run(source, true, keep).unwrap();
    turns
}

#[test]
fn every_scenario_gives_its_expected_values() {
    let mut faults = Vec::new();
    let files: Vec<_> = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scenarios"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    assert!(files.len() > 40);
    for path in files.iter().filter(|path| path.extension().is_some_and(|extension| extension == "toml")) {
        let source = Source::read(path).unwrap();
        let written: Value = source.parse().unwrap();
        for (number, (got, turn)) in (1..).zip(play(&source).iter().zip(written["turn"].as_array().unwrap())) {
            faults.extend(
                turn_faults(got, &turn["expect"])
                    .into_iter()
                    .map(|fault| format!("{}, turn {number}: {fault}", path.display())),
            );
        }
        if written["language"].is_null() {
            let russian = play(&Source::new(path, &format!("language = 'ru'\n{}", source.text)));
            assert!(russian[0]["public"].as_str().unwrap().starts_with("Ход "));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_post_does_not_tell_which_of_two_raiders_is_larger() {
    let post = |points: u32| {
        let text = format!(
            "map = 'city field field city'\n[[player]]\nname = 'Guard'\ncitadel = 'A1'\nowns = ['B1']\ngroup = [\n\
             {{ name = 'Alpha', kind = 'raider', at = 'B1', units = ['A fast bike {points} pts speed 12'] }},\n\
             {{ name = 'Beta', kind = 'raider', at = 'B1', units = ['B fast bike 700 pts speed 12'] }}]\n\
             [[player]]\nname = 'Orks'\ncitadel = 'D1'\nowns = ['C1']\n\
             [[turn]]\norders.Guard = \"raid Alpha C1\\nraid Beta C1\""
        );
        play(&Source::new("raid", &text))[0]["public"].as_str().unwrap().to_owned()
    };
    assert_eq!((post(500).matches(" strikes ").count(), post(500)), (2, post(900)));
}

#[test]
fn a_building_pays_while_its_land_is_active_and_notes_go_on_the_battle_sheet() {
    let folder = tempfile::tempdir().unwrap();
    let rules = ruleset::BUILT_IN
        .replace(r#"id = "outpost","#, r#"id = "outpost", income = 30, note = "A wall to hide behind","#)
        .replace(r#"id = "forest","#, r#"id = "forest", note = { en = "Trees all over", ru = "Кругом деревья" },"#);
    std::fs::write(folder.path().join("rules.toml"), rules).unwrap();
    let text = r#"
        ruleset = "rules.toml"
        map = "city field forest city"
        [[player]]
        name = "Guard"
        citadel = "A1"
        owns = ["B1"]
        group = [
          { name = "Wolves", kind = "raider", at = "B1", units = ["Riders fast bike 500 pts speed 18"] },
          { name = "Hammer", kind = "line", at = "B1", units = ["Lord hq 100 pts", "Foot troops 10 models 400 pts"] },
        ]
        [[player]]
        name = "Orks"
        citadel = "D1"
        owns = ["C1"]
        buildings = { C1 = ["outpost"] }
        group = [{ name = "Horde", kind = "line", units = ["Boss hq 100 pts", "Boyz troops 10 models 400 pts"] }]
        [[turn]]
        dice = { intercept = 1 }
        orders.Guard = "raid Wolves C1"
        [[turn]]
        dice = { intercept = 1 }
        orders.Guard = "move Wolves B1\nmove Hammer C1"
        orders.Orks = "move Horde C1"
    "#;
    let turns = play(&Source::new(folder.path().join("scenario.toml"), text));
    let incomes: Vec<&Value> = turns.iter().map(|turn| &turn["players"]["Orks"]["income"]).collect();
    assert_eq!(incomes, [200 + 25 + 30, 200]);
    for sheet in ["Guard", "Orks"].map(|player| turns[1]["reports"][player].as_str().unwrap()) {
        assert!(sheet.contains("Trees all over") && sheet.contains("A wall to hide behind"), "{sheet}");
    }
}
