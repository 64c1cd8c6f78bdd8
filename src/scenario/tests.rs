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
