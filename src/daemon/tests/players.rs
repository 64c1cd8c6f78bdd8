//! The GM's powers over players and their orders.

use super::*;

#[tokio::test]
async fn a_correction_that_voids_orders_is_told_to_their_player_who_is_not_counted_absent() {
    let mut table = Table::new().await;
    table.post(GUARD, "ORDERS 1\nmove Hammer C1").await;
    table.post(ORKS, "ORDERS 1\nhold").await;
    table.command("set|no-group|Guard|Hammer").unwrap();
    table.pass_the_deadline().await;
    assert!(table.mail("guard", "The GM has corrected the game").contains("1 line refused"));
    assert!(table.mails("orks", "corrected").is_empty() && !table.mail("gm", "awaits your").contains("sent no orders"));
}

#[tokio::test]
async fn a_replaced_players_orders_mail_and_link_stop_counting() {
    let mut table = Table::new().await;
    let old = table.secrets("Guard");
    table.post(GUARD, "ORDERS 1\nmove Hammer C1").await;
    table.message(GUARD, "ORDERS 1\ndisband Second").await;
    table.command("replace|Guard|--account=3|--email=heir@example.org").unwrap();
    table.wait_minutes(1).await;
    let mails = table.mails("guard", "").len();
    table.post(GUARD, "ORDERS 1\nmove Hammer A1").await;
    assert_eq!((table.status().players[0].lines, table.holder_of(&old.pass)), (None, None));
    table.post(SPECTATOR, "ORDERS 1\nbuild outpost B1").await;
    table.finish_stage().await;
    assert!(
        table.mail("heir", "your army").contains("Ghosts")
            && table.mail("heir", "report on turn 1").contains("outpost")
    );
    assert_eq!(
        (table.position("Guard"), table.army("Guard").units().count(), table.mails("guard", "").len()),
        ("B1".into(), 4, mails)
    );
    table.command("resend|Guard").unwrap();
    table.wait_minutes(1).await;
    assert_eq!(table.mails("heir", "report on turn 1").len(), 2);
    table.assert_replays(1);
}

#[tokio::test]
async fn the_gm_can_close_a_stage_that_cannot_be_read_without_letting_late_changes_in() {
    let mut table = Table::new().await;
    table.post(GUARD, "ORDERS 1\nmove Hammer C1").await;
    table.wire.lock().unwrap().down = true;
    table.pass_the_deadline().await;
    table.board.post(GUARD, "ORDERS 1\nhold");
    table.wait_minutes(30).await;
    table.command("resolve|--unread").unwrap();
    table.wire.lock().unwrap().down = false;
    table.wait_minutes(11).await;
    table.approve().await;
    assert_eq!(table.position("Guard"), "C1");
}

#[tokio::test]
async fn kept_orders_survive_a_reopening_and_posted_ones_a_change_of_account() {
    let mut table = Table::new().await;
    table.post(ORKS, "ORDERS 1\nmove Horde E1").await;
    table.command("contact|Orks|--account=3").unwrap();
    table.pass_the_deadline().await;
    table.post(GUARD, "ORDERS 2\nmove Hammer C1").await;
    table.mail("guard", "your orders are kept");
    table.command("reject|--until=+1d").unwrap();
    table.finish_stage().await;
    table.finish_stage().await;
    assert_eq!((table.position("Guard"), table.position("Orks")), ("C1".into(), "E1".into()));
}

#[tokio::test]
async fn an_edit_to_the_campaign_file_changes_only_the_detail_that_was_edited() {
    let mut table = Table::new().await;
    let copy = table.back_up();
    table.rewrite("campaign.toml", "guard@", "moved@");
    table.restart();
    table.command("replace|Guard|--email=heir@example.org").unwrap();
    table.rewrite("campaign.toml", "account_id = 101", "account_id = 3");
    for restoring in [false, true] {
        if restoring {
            table.put_back(&copy).unwrap();
        }
        table.restart();
        let contact = table.contact("Guard");
        assert_eq!((contact.account.as_deref(), contact.email.as_deref()), (Some("3"), Some("heir@example.org")));
    }
}
