//! Taking orders, the deadline, and the GM's approval.

use super::*;
use crate::demo::GM;

#[tokio::test]
async fn an_unmarked_edit_in_the_last_seconds_counts_and_one_after_the_deadline_does_not() {
    let mut table = Table::new().await;
    let guard = table.post(GUARD, "ORDERS 1\nmove Hammer A1").await;
    let orks = table.post(ORKS, "ORDERS 1\nmove Horde E1").await;
    table.jump_to(table.deadline() - Span::from_mins(3));
    table.wait_until(table.deadline() - Span::from_secs(5)).await;
    table.board.edit(guard, "ORDERS 1\nmove Hammer C1");
    table.wait_until(table.deadline()).await;
    table.board.edit(orks, "ORDERS 1\nhold Horde");
    table.wait_minutes(1).await;
    table.mail("orks", "came too late");
    table.mail("gm", "Orks changed their orders after the deadline");
    assert!(table.posts_with("results").is_empty() && table.mails("guard", "report on").is_empty());
    table.approve().await;
    assert_eq!([table.position("Guard"), table.position("Orks")], ["C1", "E1"]);
    table.assert_replays(1);
}

#[tokio::test]
async fn a_post_of_countless_blocks_gets_one_answer_and_hinders_nobody() {
    let mut table = Table::new().await;
    let blocks: String = (1..=2000).map(|turn| format!("ORDERS {turn}\nhold\n")).collect();
    table.board.post(GUARD, &blocks);
    table.post(ORKS, "ORDERS 1\nmove Horde E1").await;
    assert_eq!((table.mails("guard", "more than 50 blocks").len(), table.mails("guard", "").len()), (1, 2));
    table.mail("orks", "move Horde E1");
}

#[tokio::test]
async fn an_accepted_late_change_makes_a_new_draft_and_the_old_code_fails() {
    let mut table = Table::new().await;
    table.pass_the_deadline().await;
    let old = table.code();
    table.post(GUARD, "ORDERS 1\nmove Hammer C1").await;
    assert_eq!(table.code(), old);
    table.mail("gm", "a late change from Guard");
    let number = table.status().late_changes[0].number;
    table.execute(&GmCommand::AcceptLate { number }).unwrap();
    table.post(GM, &format!("APPROVE 1 {old}")).await;
    assert!(table.mail("gm", "Nothing was approved").contains(&table.code()));
    table.approve().await;
    assert_eq!(table.position("Guard"), "C1");
    table.assert_replays(1);
}

#[tokio::test]
async fn only_the_gms_own_unquoted_line_approves_and_only_once() {
    let mut table = Table::new().await;
    table.pass_the_deadline().await;
    let code = table.code();
    let line = format!("APPROVE 1 {}", table.code());
    table.post(GUARD, &line).await;
    table.post(GM, &format!("[quote]{line}[/quote]")).await;
    assert_eq!(table.status().turn, 1);
    table.board.post(GM, &line);
    table.post(GM, &line).await;
    assert!(table.command(&format!("approve|{code}")).is_err());
    assert_eq!(
        (table.status().turn, table.posts_with("Turn 1: results").len(), table.mails("orks", "report on turn 1").len()),
        (2, 1, 1)
    );
}

#[tokio::test]
async fn a_rejected_draft_reopens_orders_with_the_same_dice_and_a_new_code() {
    let mut table = Table::new().await;
    table.pass_the_deadline().await;
    let old = table.code();
    let key = table.read(Reader::current_stage).key;
    table.command("reject").unwrap();
    table.post(GUARD, "ORDERS 1\nmove Hammer C1").await;
    assert_eq!(table.posts_with("open again").len(), 1);
    table.mail("orks", "open again");
    table.pass_the_deadline().await;
    assert_ne!(table.code(), old);
    table.approve().await;
    assert_eq!(table.position("Guard"), "C1");
    assert!(
        table.posts_with("Turn 1: results")[0].contains(&key.hex())
            && table.posts_with("is open")[0].contains(&key.commitment())
    );
}

#[tokio::test]
async fn a_new_block_replaces_the_old_a_plus_adds_and_a_deleted_post_withdraws() {
    let mut table = Table::new().await;
    table.post(GUARD, "ORDERS 1\nbuild outpost A1").await;
    let second = table.post(GUARD, "ORDERS 1\nmove Hammer C1").await;
    assert!(table.mail("guard", "no longer stand").contains("build outpost A1"));
    table.post(GUARD, "ORDERS 1 +\nbuild outpost B1").await;
    table.post(GUARD, "ORDERS 1\nready").await;
    assert_eq!(table.status().players[0].lines, Some(3));
    table.board.contents().posts.retain(|post| post.id != second);
    table.wait_minutes(11).await;
    let receipt = table.mail("guard", "orders withdrawn");
    assert!(receipt.contains("✓ build outpost A1") && receipt.contains("✗ build outpost B1"), "{receipt}");
    assert_eq!(table.posts_with("Orders seen").len(), 1);
}

#[tokio::test]
async fn spectators_quotes_and_the_daemons_own_example_give_no_orders() {
    let mut table = Table::new().await;
    table.post(SPECTATOR, "ORDERS 1\nmove Hammer C1").await;
    table.post(ORKS, "[quote]ORDERS 1\nmove Horde C1[/quote]\nHm.").await;
    table.post(GUARD, "ORDERS 7\nmove Hammer C1").await;
    table.mail("orks", "inside a quote");
    table.mail("guard", "ORDERS 1");
    assert!(table.status().players.iter().all(|player| player.lines.is_none()));
    assert!(table.posts_with("looked like orders")[0].contains("Guard, Orks"));
}

#[tokio::test]
async fn private_orders_leave_no_trace_in_public_and_a_public_stealth_order_gets_a_warning() {
    let mut table = Table::new().await;
    table.execute(&GmCommand::Submit { player: "Guard".into(), text: "move Ghosts B1".into(), adds: false }).unwrap();
    table.wait_minutes(11).await;
    assert!(table.posts_with("Turn 1.").is_empty() && !table.mail("guard", "Ghosts moves").contains("Anyone can read"));
    table.post(GUARD, "ORDERS 1\nhold Ghosts").await;
    assert!(table.mail("guard", "Anyone can read").contains("Replaced by a later order"));
    table.finish_stage().await;
    assert!(table.posts_with("Ghosts").is_empty() && table.mails("orks", "Ghosts").is_empty());
    table.mail("guard", "Ghosts, unseen: A1 → B1");
}

#[tokio::test]
async fn a_dry_run_gets_a_receipt_and_nothing_else() {
    let mut table = Table::new().await;
    table.post(GUARD, "CHECK 1\nbuild base A1").await;
    table.mail("guard", "It costs 400 pts and you have 250 left");
    assert_eq!(table.status().players[0].lines, None);
}

#[tokio::test]
async fn orders_sent_while_the_draft_waits_are_judged_when_their_turn_opens() {
    let mut table = Table::new().await;
    table.post(ORKS, "ORDERS 2\nmove Horde E1").await;
    table.pass_the_deadline().await;
    table.post(GUARD, "ORDERS 2\nmove Hammer C1").await;
    table.mail("guard", "your orders are kept");
    table.approve().await;
    table.mail("guard", "Turn 2: orders received");
    table.finish_stage().await;
    // The Orks were told at the time that theirs named the wrong turn.
    assert_eq!([table.position("Guard"), table.position("Orks")], ["C1", "D1"]);
}

#[tokio::test]
async fn only_those_with_no_block_are_reminded_and_counted_absent() {
    let mut table = Table::new().await;
    table.post(GUARD, "ORDERS 1\nhold").await;
    table.jump_to(table.deadline() - Span::from_hours(23));
    table.wait_minutes(30).await;
    assert_eq!(
        [table.mails("guard", "orders are due").len(), table.mails("orks", "your orders are due").len()],
        [0, 1]
    );
    table.finish_stage().await;
    table.pass_the_deadline().await;
    assert!(table.mail("gm", "Orks sent no orders, for 2 turns").contains("Guard sent no orders."));
}

#[tokio::test]
async fn a_correction_changes_the_draft_can_be_undone_and_replays() {
    let mut table = Table::new().await;
    table.command("set|treasury|Guard|+150").unwrap();
    table.post(GUARD, "ORDERS 1\nbuild base A1").await;
    table.pass_the_deadline().await;
    assert!(table.command("set|treasury|Guard|-1").unwrap_err().to_string().contains("no debt"));
    table.command("set|treasury|Guard|+5").unwrap();
    table.command("set|treasury|Guard|+900").unwrap();
    table.execute(&GmCommand::Undo { number: table.read(Reader::cut).action }).unwrap();
    table.approve().await;
    assert_eq!(table.army("Guard").treasury, 5);
    table.assert_replays(1);
}

#[tokio::test]
async fn a_changed_ruleset_applies_from_its_turn_and_earlier_turns_still_replay() {
    let mut table = Table::new().await;
    table.rewrite("rules.toml", "income = 200", "income = 1000");
    table.restart();
    table.finish_stage().await;
    table.finish_stage().await;
    assert_eq!(table.army("Guard").treasury, 250 + 1050);
    table.assert_replays(2);
    table.rewrite("rules.toml", "# from_turn = 5", "from_turn = 2");
    assert!(Table::start(&table.folder, &table.clock, None).err().unwrap().to_string().contains("has been played"));
}

#[tokio::test]
async fn orders_posted_before_the_gm_fixed_an_account_id_are_not_lost() {
    let mut table = Table::with(&CAMPAIGN.replace("account_id = 101", "account_id = 9"), |_| ()).await;
    table.post(GUARD, "ORDERS 1\nmove Hammer C1").await;
    table.rewrite("campaign.toml", "account_id = 9", "account_id = 101");
    table.restart();
    table.wait_minutes(1).await;
    table.mail("guard", "Hammer moves");
}

#[tokio::test]
async fn the_order_of_posts_changes_nothing() {
    let mut posts = [(GUARD, "ORDERS 1\nmove Hammer C1"), (ORKS, "ORDERS 1\nmove Horde C1")];
    let mut outcomes = Vec::new();
    for _ in 0..2 {
        let mut table = Table::new().await;
        for (account, text) in posts {
            table.post(account, text).await;
        }
        table.finish_stage().await;
        outcomes.push((
            table.posts_with("Turn 1: results"),
            table.mail("guard", "report on"),
            table.mail("orks", "report on"),
        ));
        posts.reverse();
    }
    assert_eq!(outcomes[0], outcomes[1]);
}
