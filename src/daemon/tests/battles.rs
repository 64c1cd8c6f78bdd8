//! Reports, disputes, the GM's rulings, quests and the end.

use super::*;
use crate::report::battle::BattleState;
use crate::rules::quest::Medal;

/// Hammer and Horde meet at C1; a larger Hammer is the attacker.
pub async fn at_battle() -> Table {
    let mut table = Table::with(&CAMPAIGN.replace("Lord hq 100", "Lord hq 150"), |_| ()).await;
    table.board.post(GUARD, "ORDERS 1\nmove Hammer C1");
    table.post(ORKS, "ORDERS 1\nmove Horde C1").await;
    table.finish_stage().await;
    table
}

fn offered(table: &Table, who: &str) -> String {
    table.mail(who, "\nconfirm ").lines().find(|line| line.starts_with("confirm ")).unwrap().to_owned()
}

fn state(table: &Table) -> BattleState {
    table.status().battles[0].state
}

fn rule(table: &Table, ruling: &str) {
    table.command(&format!("battle|C1|{ruling}")).unwrap();
}

#[tokio::test]
async fn the_sheets_own_form_is_a_valid_report_once_the_winner_is_named() {
    let mut table = at_battle().await;
    let sheet = table.mail("orks", "Sheet for battle 1-1");
    let form = &sheet[sheet.find("BATTLE 1-1").unwrap()..];
    let form = &form[..form.find("END").unwrap()];
    table.post(ORKS, form).await;
    table.mail("orks", "The winner is missing");
    assert!(table.mails("guard", "Battle 1-1 at").is_empty());
    table
        .post(ORKS, &form.replace("winner", "winner Guard").replace("Orks \"First\" lost 0", "Orks \"First\" lost 4"))
        .await;
    table.post(GUARD, &format!("BATTLE C1\n{}", offered(&table, "guard"))).await;
    assert!(table.mails("guard", "after the battles").is_empty());
    table.approve().await;
    assert_eq!([table.position("Guard"), table.position("Orks")], ["C1", "D1"]);
    assert_eq!((table.status().turn, table.army("Guard").groups[0].units[1].xp), (2, 2));
    table.assert_replays(2);
}

#[tokio::test]
async fn an_amended_report_needs_a_new_confirmation() {
    let mut table = at_battle().await;
    let report = table.post(GUARD, "BATTLE 1-1\nwinner Guard").await;
    let old = offered(&table, "orks");
    table.post(GUARD, &format!("BATTLE 1-1\n{old}")).await;
    assert_eq!(state(&table), BattleState::Reported);
    table.post(ORKS, &format!("BATTLE 1-1\n{old}")).await;
    assert_eq!(table.status().state, State::Draft);
    table.board.edit(report, "BATTLE 1-1\nwinner Guard\nBoyz destroyed");
    table.wait_minutes(11).await;
    assert_eq!((state(&table), table.status().state), (BattleState::Reported, State::Open));
    table.post(ORKS, &format!("BATTLE 1-1\n{old}")).await;
    table.mail("orks", "An amended report has a new code");
    table.post(ORKS, &format!("BATTLE 1-1\n{}", offered(&table, "orks"))).await;
    assert_eq!(state(&table), BattleState::Agreed);
}

#[tokio::test]
async fn a_dispute_shows_the_gm_both_versions_and_a_forfeit_costs_nothing() {
    let mut table = at_battle().await;
    table.post(GUARD, "BATTLE 1-1\nwinner Guard\nBoyz lost 9").await;
    table.post(ORKS, "BATTLE 1-1\ndispute we ran out of time\ndraw\nBoyz lost 2").await;
    let told = table.mail("gm", "disputed");
    assert!(["Boyz: lost 9", "Boyz: lost 2", "we ran out of time"].iter().all(|words| told.contains(words)), "{told}");
    let before = table.army("Guard").groups[0].units.clone();
    rule(&table, "forfeit|Orks");
    table.approve().await;
    assert_eq!(
        (table.position("Guard"), table.position("Orks"), table.army("Guard").groups[0].units.clone()),
        ("B1".into(), "C1".into(), before)
    );
}

#[tokio::test]
async fn an_unreported_battle_brings_reminders_then_goes_to_the_gm() {
    let mut table = at_battle().await;
    table.jump_to(table.deadline() - Span::from_hours(5));
    table.wait_minutes(30).await;
    assert_eq!(["guard", "orks"].map(|who| table.mails(who, "is not settled").len()), [1, 1]);
    table.pass_the_deadline().await;
    table.mail("gm", "If you approve as it is, it is void");
    table.command("deadline|+2d|--yes").unwrap();
    assert_eq!(table.status().state, State::Open);
    table.finish_stage().await;
    assert_eq!([table.position("Guard"), table.position("Orks")], ["B1", "D1"]);
}

#[tokio::test]
async fn a_carried_battle_freezes_its_groups_and_is_settled_with_the_next_turn() {
    let mut table = at_battle().await;
    table.post(GUARD, "BATTLE 1-1\nwinner Guard").await;
    rule(&table, "carry");
    table.approve().await;
    table.post(ORKS, "ORDERS 2\nmove Horde D1\nbuild outpost D1").await;
    table.mail("orks", "carried over. It can take orders");
    table.post(ORKS, &format!("BATTLE 1-1\n{}", offered(&table, "orks"))).await;
    table.finish_stage().await;
    table.wait_minutes(11).await;
    table.approve().await;
    assert_eq!((table.status().turn, table.position("Guard"), table.position("Orks")), (3, "C1".into(), "D1".into()));
    table.assert_replays(4);
}

#[tokio::test]
async fn a_met_quest_prompts_the_gm_and_gold_ends_the_campaign_with_its_secrets_told() {
    let mut table = at_battle().await;
    table.post(ORKS, "БОЙ 1-1\nсдаюсь").await;
    table.mail("gm", "Guard has met the condition for bronze");
    let award = |table: &Table, medal: Medal| table.command(&format!("award|Guard|{medal}"));
    award(&table, Medal::Bronze).unwrap();
    assert!(award(&table, Medal::Bronze).is_err());
    table.approve().await;
    assert_eq!(table.army("Guard").treasury, 250 + 70);
    assert!(table.posts_with("Win a battle").is_empty() && table.mails("orks", "Bronze").is_empty());
    award(&table, Medal::Gold).unwrap();
    table.finish_stage().await;
    let last = table.posts_with("the campaign is over").remove(0);
    let key = &table.process.campaign.keys.dice;
    assert!(
        ["The winner is Guard", "Take the far city", "Ghosts", &key.hex()].iter().all(|words| last.contains(words)),
        "{last}"
    );
    assert!(table.posts_with("is open")[0].contains(&key.commitment()));
    // They have been writing in Russian.
    table.mail("orks", "победитель — Guard");
    table.post(GUARD, "ORDERS 3\nhold").await;
    assert_eq!((table.status().state, table.status().draft), (State::Over, None));
    table.assert_replays(3);
}

#[tokio::test]
async fn an_edit_that_leaves_a_report_as_it_was_leaves_its_battle_agreed() {
    let mut table = at_battle().await;
    let report = table.post(GUARD, "BATTLE 1-1\nwinner Guard\nEND").await;
    table.post(ORKS, &format!("BATTLE 1-1\n{}", offered(&table, "orks"))).await;
    let draft = table.code();
    table.board.edit(report, "BATTLE 1-1\nwinner Guard\nEND\nORDERS 2\nhold\nEND");
    table.wait_minutes(11).await;
    assert_eq!((state(&table), table.code()), (BattleState::Agreed, draft));
    table.approve().await;
    table.assert_replays(2);
}

#[tokio::test]
async fn an_agreed_battle_outlasts_a_log_that_is_added_and_a_change_of_player() {
    let mut table = at_battle().await;
    let report = table.post(GUARD, "BATTLE 1-1\nwinner Guard").await;
    table.post(ORKS, &format!("BATTLE 1-1\n{}", offered(&table, "orks"))).await;
    for addition in [" // a close one", "\nlog https://example.org/1", "\nEND\nBATTLE 1-1\nlog https://example.org/2"] {
        table.board.edit(report, &format!("BATTLE 1-1\nwinner Guard{addition}"));
        table.wait_minutes(11).await;
        assert_eq!(state(&table), BattleState::Agreed, "{addition}");
    }
    table.command("replace|Guard|--account=3").unwrap();
    assert_eq!(state(&table), BattleState::Agreed);
}
