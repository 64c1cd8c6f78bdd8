//! Grace, early resolution, pauses, and drafts left waiting.

use super::*;

#[tokio::test]
async fn grace_is_only_for_those_who_sent_nothing_and_is_bounded() {
    let mut table = Table::new().await;
    table.configure("schedule", "grace_hours = 6\ngrace_times = 1");
    let post = table.post(GUARD, "ORDERS 1\nhold").await;
    table.pass_the_deadline().await;
    assert!(
        table.mail("orks", "a little more time").contains("last time") && table.mails("guard", "more time").is_empty()
    );
    assert_eq!(table.mails("orks", "your orders are due").len(), 1, "the end of grace is no new deadline to remind of");
    table.board.edit(post, "ORDERS 1\nmove Hammer A1");
    table.wait_minutes(60).await;
    table.mail("guard", "came too late");
    assert_eq!(table.status().draft, None);
    table.post(ORKS, "ORDERS 1\nmove Horde C1").await;
    table.post(ORKS, "ORDERS 1\nmove Horde E1").await;
    table.approve().await;
    assert_eq!((table.position("Guard"), table.position("Orks")), ("B1".into(), "C1".into()));
    table.post(GUARD, "ORDERS 2\nhold").await;
    table.finish_stage().await;
    table.assert_replays(2);
}

#[tokio::test]
async fn a_turn_ends_early_only_if_that_is_allowed_and_all_are_ready_and_then_once() {
    for allowed in [false, true] {
        let mut table = Table::new().await;
        table.configure("schedule", &format!("resolve_when_ready = {allowed}"));
        table.post(GUARD, "ORDERS 1\nmove Hammer C1\nready").await;
        table.post(ORKS, "ORDERS 1\nhold").await;
        assert_eq!(table.status().draft, None);
        table.message(ORKS, "ORDERS 1\nready").await;
        assert_eq!(table.status().draft.is_some(), allowed);
    }
    let mut table = Table::new().await;
    table.configure("schedule", "resolve_when_ready = true");
    table.jump_to(table.deadline() - Span::from_secs(3));
    for account in [GUARD, ORKS] {
        table.board.post(account, "ORDERS 1\nready");
    }
    table.wait_minutes(30).await;
    table.approve().await;
    assert_eq!(
        (table.mails("gm", "awaits your approval").len(), table.status().turn, table.status().draft),
        (1, 2, None)
    );
}

#[tokio::test]
async fn a_pause_that_outlasts_the_deadline_gives_the_players_time() {
    let mut table = Table::new().await;
    let deadline = table.deadline();
    table.command("pause").and_then(|_| table.command("resume")).unwrap();
    assert_eq!(table.deadline(), deadline);
    table.command("pause").unwrap();
    table.jump_to(deadline + Span::from_hours(24 * 6));
    table.post(GUARD, "ORDERS 1\nmove Hammer C1").await;
    assert_eq!((table.status().state, table.mails("guard", "orders received").len()), (State::Paused, 1));
    assert!(table.command("resolve").unwrap_err().to_string().contains("paused"));
    table.command("resume").unwrap();
    table.wait_minutes(60).await;
    assert_eq!((table.deadline(), table.status().draft), (deadline + Span::from_hours(24 * 7 * 2), None));
    table.finish_stage().await;
    assert_eq!(table.position("Guard"), "C1");
    table.assert_replays(1);
}

#[tokio::test]
async fn a_waiting_draft_gets_one_reminder_and_is_published_by_time_out_only_if_that_is_set() {
    let mut table = Table::new().await;
    table.pass_the_deadline().await;
    for _ in 0..3 {
        table.jump_to(table.now() + Span::from_hours(24));
        table.wait_minutes(11).await;
    }
    assert_eq!((table.mails("gm", "is still waiting").len(), table.status().turn), (1, 1));
    table.configure("schedule", "approve_after_hours = 100");
    table.wait_minutes(11).await;
    assert_eq!(table.status().turn, 1);
    table.jump_to(table.now() + Span::from_hours(24 * 2));
    table.wait_minutes(11).await;
    assert_eq!(table.posts_with("Turn 1: results").len(), 1);
}

#[tokio::test]
async fn the_gm_is_told_of_two_missed_turns_but_not_of_a_player_who_holds_or_is_out() {
    let mut table = Table::new().await;
    for turn in 1..=3 {
        table.post(GUARD, &format!("ORDERS {turn}\nhold")).await;
        table.finish_stage().await;
        assert_eq!(table.mails("gm", "has missed").len(), usize::from(turn > 1));
    }
    table.mail("gm", "Orks has missed 2 turns");
    table.command("retire|Orks").unwrap();
    table.finish_stage().await;
    table.configure("schedule", "resolve_when_ready = true\ngrace_hours = 5");
    let before = table.mails("orks", "").len();
    table.jump_to(table.deadline() - Span::from_hours(23));
    table.post(GUARD, "ORDERS 5\nready").await;
    assert!(table.status().draft.is_some() && table.mails("orks", "").len() == before);
}

#[tokio::test]
async fn closing_at_once_keeps_an_order_that_was_stored_while_the_command_waited() {
    let mut table = Table::new().await;
    let asked_at = table.now();
    table.jump_to(asked_at + Span::from_secs(1));
    table.send_from_page("Guard", 1, "move Hammer C1");
    changes::command(&table.process.campaign, asked_at, &GmCommand::Resolve { unread: false }, &Reason::NONE).unwrap();
    table.wait_minutes(1).await;
    table.approve().await;
    assert_eq!(table.position("Guard"), "C1");
}
