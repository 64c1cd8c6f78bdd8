//! An army's name is only what it is called: its link, its key, its dice and its orders follow its id.

use super::sign_up::ROSTER;
use super::*;

async fn play_a_battle(rename: bool) -> (Table, String) {
    let mut table = Table::new().await;
    if rename {
        table.command("rename|Guard|Zealots").unwrap();
    }
    table.post(GUARD, "ORDERS 1\nmove Hammer C1").await;
    table.post(ORKS, "ORDERS 1\nmove Horde C1").await;
    table.finish_stage().await;
    table.post(GUARD, "BATTLE 1-1\nwinner Orks\nSecond destroyed").await;
    table.command(if rename { "battle|1-1|uphold|Zealots" } else { "battle|1-1|uphold|Guard" }).unwrap();
    table.approve().await;
    let post = table.posts_with("turn1/").pop().unwrap();
    (table, post.lines().filter(|line| line.contains("turn1/")).collect())
}

#[tokio::test]
async fn a_renamed_army_keeps_its_link_its_orders_and_its_dice() {
    let (_, dice) = play_a_battle(false).await;
    let (mut table, dice_after_renaming) = play_a_battle(true).await;
    assert!(dice.contains("/Guard/") && dice == dice_after_renaming, "{dice}\n{dice_after_renaming}");
    assert!(table.posts_with("was called \"Guard\"")[0].contains("Zealots"));
    let mut visitor = table.visitor().await;
    let (status, page) = visitor.get(&format!("p/{}/", table.secrets("Guard").pass)).await;
    assert!(status == 200 && page.contains("Zealots") && page.contains("stage-1.html"));
    table.post(GUARD, "ORDERS 2\nhold").await;
    assert!(table.posts_with("Turn 2").pop().unwrap().contains("Zealots"));
    assert!(table.command("contact|Zealots|--language=ru").unwrap().starts_with("Zealots:"));
    table.restart();
    table.assert_replays(2);
}

#[tokio::test]
async fn a_rename_waits_for_the_results_and_can_be_undone_until_then() {
    let mut table = Table::new().await;
    assert!(table.command("rename|Guard|orks").unwrap_err().to_string().contains("orks"));
    table.command("rename|Guard|Zealots").unwrap();
    assert_eq!(table.status().players[0].name.as_str(), "Guard");
    let number = table.read(Reader::all_actions).pop().unwrap().id;
    table.command(&format!("undo|{number}")).unwrap();
    table.finish_stage().await;
    assert!(table.posts_with("Zealots").is_empty());
}

#[tokio::test]
async fn an_army_that_takes_a_freed_name_gets_nothing_of_its_last_holders() {
    let mut table = Table::new().await;
    let old = table.secrets("Guard").pass;
    table.command("rename|Guard|Zealots").unwrap();
    table.finish_stage().await;
    table.message(GUARD, "ORDERS 2\nmove Ghosts C1").await;
    table.post(SPECTATOR, &ROSTER.replace("Third", "Guard")).await;
    table.accept_first_application("C1", Some("new@example.org")).unwrap();
    table.wait_minutes(1).await;
    assert_eq!(table.holder_of(&old), Some(Holder::Player(army_id("Guard"))));
    let newcomer = table.secrets(table.army("Guard").army_id().0.as_str()).pass;
    let page = table.visitor().await.get(&format!("p/{newcomer}/")).await.1;
    assert!(newcomer != old && page.contains("Seer") && !page.contains("Ghosts"));
    assert!(table.mails("new", "Ghosts").is_empty());
}

#[tokio::test]
async fn a_joining_is_undone_until_it_is_announced_and_its_link_never_comes_back() {
    let mut table = Table::with("map = 'city field field city'", |_| ()).await;
    let last_action = |table: &Table| table.read(Reader::all_actions).pop().unwrap().id;
    table.post(SPECTATOR, &ROSTER.replace("Third", "Guard")).await;
    table.accept_first_application("A1", Some("new@example.org")).unwrap();
    let (joining, pass) = (last_action(&table) - 1, table.secrets("Guard").pass);
    table.command("set|treasury|Guard|50").unwrap();
    let correction = last_action(&table);
    assert!(table.command(&format!("undo|{joining}")).unwrap_err().to_string().contains("first undo"));
    for number in [correction, joining] {
        table.command(&format!("undo|{number}")).unwrap();
    }
    table.wait_minutes(11).await;
    let status = table.status();
    assert_eq!((status.players.len(), status.applications, status.outbox.len()), (0, 1, 0));
    assert_eq!(table.posts_with("Spectator: the GM will look").len(), 1);
    assert_eq!(table.messages_to(SPECTATOR, "the GM will look").len(), 1);

    table.accept_first_application("D1", Some("new@example.org")).unwrap();
    let joining = last_action(&table) - 1;
    table.command("start").unwrap();
    table.wait_minutes(1).await;
    assert!(table.mail("new", "D1").contains("Guard") && table.holder_of(&pass).is_none());
    assert!(table.command(&format!("undo|{joining}")).is_err());
}

#[tokio::test]
async fn the_campaign_takes_a_new_name_from_its_file() {
    let mut table = Table::with(&format!("name = 'Ash'\n{CAMPAIGN}"), |_| ()).await;
    table.rewrite("campaign.toml", "'Ash'", "'Cinder'");
    table.restart();
    assert_eq!(table.status().campaign, "Cinder");
}

#[tokio::test]
async fn a_computer_that_slept_through_the_deadline_says_so_once_and_catches_up() {
    let mut table = Table::new().await;
    table.wait_minutes(11).await;
    table.board.post(GUARD, "ORDERS 1\nmove Hammer C1");
    table.jump_to(table.deadline() + Span::from_hours(9));
    table.wait_minutes(30).await;
    table.approve().await;
    assert_eq!((table.mails("gm", "asleep or off").len(), table.position("Guard")), (1, "C1".into()));

    table.wire.lock().unwrap().down = true;
    table.pass_the_deadline().await;
    table.wait_minutes(60).await;
    assert_eq!(table.mails("gm", "asleep or off").len(), 1, "an outage is no sleep");
}

#[tokio::test]
async fn a_post_that_waits_goes_out_under_the_campaigns_new_name() {
    for (file, title) in [("map = 'city field city'", "Cinder: sign"), (CAMPAIGN, "Cinder: turn 1")] {
        let mut table = Table::with(&format!("name = 'Ash*'\n{file}"), |_| ()).await;
        table.rewrite("campaign.toml", "'Ash*'", "'Cinder'");
        table.restart();
        table.wait_minutes(1).await;
        assert_eq!(
            (table.posts_with(title).len(), table.posts_with("Ash").len()),
            (1, 0),
            "{:?}",
            table.posts_with("")
        );
    }
}
