//! Orders that make, rename and remove groups and units under the same few names, in any sequence.

use super::*;

const GROUPS: [&str; 5] = ["One", "Two", "Fast", "Watch", "Alpha"];
const UNITS: [&str; 5] = ["OneChief", "OneSquad", "TwoChief", "FastTruck", "Alpha"];
const ORDERS: [&str; 19] = [
    "form $G line",
    "form $G patrol",
    "recruit $G $U troops 10 models 50 pts",
    "recruit $G $U hq 50 pts",
    "recruit $G $U",
    "transfer $U $G",
    "merge $G $G",
    "disband $U",
    "rename $G to $G",
    "rename $U to $U",
    "hero $U",
    "leader $U",
    "enlarge $U 2 models 20 pts",
    "equip $U 10 pts",
    "move $G D1",
    "raid $G D1 C1",
    "hold $G",
    "fallback $G E2",
    "evade $G",
];

fn line(random: &mut StdRng) -> String {
    let order = ORDERS.choose(random).unwrap();
    let word = |word| match word {
        "$G" => *GROUPS.choose(random).unwrap(),
        "$U" => *UNITS.choose(random).unwrap(),
        word => word,
    };
    order.split(' ').map(word).collect::<Vec<_>>().join(" ")
}

fn played(campaign: &Campaign, text: &str) -> (Played, PlayerId) {
    let id = campaign.start.player_ids()[1];
    let inputs = Inputs { orders: [(id, Standing::public(text))].into(), ..Inputs::default() };
    (campaign.play(&campaign.start, Phase::Orders, &inputs), id)
}

#[test]
fn whatever_is_ordered_no_two_groups_or_units_share_a_name() {
    let campaign = Campaign::usual(0);
    for seed in 0..crate::text::fuzz::rounds() {
        let mut random = random(seed, "names");
        let text = (0..12).map(|_| line(&mut random)).collect::<Vec<_>>().join("\n");
        let (played, id) = played(&campaign, &text);
        let army = &played.game[id];
        let groups: HashSet<_> = army.groups.iter().map(|group| &group.name).collect();
        let units: HashSet<_> = army.units().map(|unit| &unit.name).collect();
        assert_eq!((groups.len(), units.len()), (army.groups.len(), army.units().count()), "{text}");
        assert!(army.groups.iter().all(|group| !group.units.is_empty()), "{text}");
    }
}

#[test]
fn a_line_that_waits_for_a_group_is_refused_if_a_rename_takes_its_name() {
    let text = "recruit Alpha Guards troops 10 models 200 pts\nrename One to Alpha\nform Alpha line";
    let (played, id) = played(&Campaign::usual(0), text);
    let verdicts = &played.judged[&id].account.verdicts;
    assert!(matches!(verdicts[..], [Verdict::Refused(_), Verdict::Accepted { .. }, Verdict::Refused(_)]));
}
