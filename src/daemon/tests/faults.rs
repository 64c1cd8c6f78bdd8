//! Outages, lost answers and restarts lose nothing and repeat nothing.

use super::*;
use crate::daemon::presence::{self, Presence};
use crate::venues::forum::client::Forum;

#[tokio::test]
async fn an_outage_across_the_deadline_never_reads_as_no_orders() {
    let mut table = Table::new().await;
    table.wire.lock().unwrap().down = true;
    table.board.post(GUARD, "ORDERS 1\nmove Hammer C1");
    table.pass_the_deadline().await;
    table.wait_minutes(120).await;
    assert_eq!((table.status().draft, table.mails("gm", "Trouble with reading").len()), (None, 1));
    table.wire.lock().unwrap().down = false;
    table.wait_minutes(11).await;
    table.mail("gm", "is over");
    table.mail("gm", "first seen after the deadline");
    table.approve().await;
    assert_eq!(table.position("Guard"), "C1");
}

#[tokio::test]
async fn missed_deadlines_do_not_pile_up_and_players_get_their_minimum_of_time() {
    let mut table = Table::new().await;
    table.jump_to("2027-04-01T12:00:00Z".parse().unwrap());
    table.restart();
    table.wait_minutes(1).await;
    table.approve().await;
    assert_eq!((table.status().turn, table.status().draft), (2, None));
    assert_eq!(table.deadline(), "2027-04-09T20:00:00Z".parse::<Time>().unwrap());
    assert!(table.posts_with("Turn 1: results")[0].contains("Friday 9 April 2027"));
}

#[tokio::test]
async fn a_post_whose_answer_was_lost_is_not_sent_again_even_after_a_restart() {
    let mut table = Table::new().await;
    table.pass_the_deadline().await;
    table.wire.lock().unwrap().lose_answers = true;
    table.approve().await;
    table.restart();
    table.wait_minutes(60).await;
    assert_eq!((table.posts_with("Turn 1: results").len(), table.status().outbox.len()), (1, 0));
}

#[tokio::test]
async fn a_post_that_never_arrived_is_sent_again() {
    let mut table = Table::new().await;
    table.pass_the_deadline().await;
    table.wire.lock().unwrap().lose_answers = true;
    let code = table.code();
    table.command(&format!("approve|{code}")).unwrap();
    table.wait_until(table.now()).await;
    assert!(table.board.contents().posts.pop().unwrap().text.contains("Turn 1: results"));
    table.wire.lock().unwrap().lose_answers = false;
    table.wait_minutes(5).await;
    assert_eq!(table.posts_with("Turn 1: results").len(), 1);
}

#[tokio::test]
async fn a_restart_after_every_single_step_changes_nothing() {
    let mut threads = Vec::new();
    for restarting in [false, true] {
        let mut table = Table::with(CAMPAIGN, |_| ()).await;
        table.rewrite("config.toml", "pause_seconds", "max_post_chars = 500\npause_seconds");
        table.restart();
        table.post(GUARD, "ORDERS 1\nmove Hammer C1").await;
        table.pass_the_deadline().await;
        let code = table.code();
        table.command(&format!("approve|{code}")).unwrap();
        while restarting && !table.status().outbox.is_empty() {
            table.restart();
            // The first step after a start is always a poll.
            table.process.step_forum().await;
            table.process.step().await;
        }
        table.wait_minutes(1).await;
        assert!(
            table.posts_with("(2/").len() == 2 && table.posts_with("").iter().all(|text| text.chars().count() <= 500)
        );
        threads.push((table.posts_with(""), table.mails("guard", ""), table.mails("orks", "")));
    }
    assert_eq!(threads[0], threads[1]);
}

#[tokio::test]
async fn a_lapsed_login_is_renewed_and_a_rejected_password_is_never_tried_again() {
    let mut table = Table::new().await;
    let logins =
        |table: &Table| table.wire.lock().unwrap().requests.iter().filter(|request| *request == "POST /login").count();
    table.pass_the_deadline().await;
    table.board.contents().sessions.clear();
    table.approve().await;
    assert_eq!((table.posts_with("Turn 1: results").len(), logins(&table)), (1, 2));

    table.rewrite("config.toml", "\"practice\"", "\"hunter2\"");
    for _ in 0..2 {
        table.restart();
        table.wait_minutes(60).await;
    }
    assert_eq!((logins(&table), table.mails("gm", "logging in").len(), table.mails("gm", "hunter2").len()), (3, 1, 0));
    table.rewrite("config.toml", "\"hunter2\"", "\"practice\"");
    table.restart();
    table.wait_minutes(1).await;
    assert!(table.status().troubles.is_empty());
}

#[tokio::test]
async fn a_poll_of_a_long_thread_reads_only_the_current_turns_pages() {
    let chatter = |board: &Board, count| {
        for n in 0..count {
            board.post(SPECTATOR, &format!("chatter {n}"));
        }
    };
    let early = |board: &Board| {
        chatter(board, 5000);
        board.post(GUARD, "ORDERS 1\nmove Hammer C1");
        chatter(board, 12);
    };
    let mut table = Table::with(CAMPAIGN, early).await;
    table.wait_minutes(1).await;
    assert!(table.wire.lock().unwrap().requests.len() < 20);
    table.mail("guard", "Hammer moves");
    chatter(&table.board, 60);
    table.finish_stage().await;
    // The post that the turn's reading starts from is deleted, and the pages shift.
    table.board.contents().posts.retain(|post| post.text != "chatter 59");
    table.post(ORKS, "ORDERS 2\nhold").await;
    table.mail("orks", "Turn 2: orders received");
    table.wire.lock().unwrap().requests.clear();
    table.wait_minutes(10).await;
    let requests = table.wire.lock().unwrap().requests.clone();
    assert!((1..=2).contains(&requests.iter().filter(|request| request.contains("/thread")).count()), "{requests:?}");
}

#[tokio::test]
async fn a_player_with_no_address_holds_up_nobody_and_gets_their_mail_later() {
    let mut table = Table::with(&CAMPAIGN.replace("email = \"guard@example.org\"", ""), |_| ()).await;
    table.configure("forum", "messages = false");
    table.finish_stage().await;
    table.mail("orks", "report on turn 1");
    table.mail("gm", "Guard cannot be reached");
    table.rewrite("campaign.toml", "account_id = 101", "account_id = 101\nemail = 'guard@example.org'");
    table.restart();
    table.wait_minutes(1).await;
    table.mail("guard", "report on turn 1");
}

#[test]
fn a_second_daemon_cannot_share_the_database() {
    let folder = tempfile::tempdir().unwrap();
    let database = folder.path().join("campaign.db");
    let first = Presence::claim(&database).unwrap();
    assert!(Presence::claim(&database).is_err() && presence::is_running(&database));
    drop(first);
    assert!(!presence::is_running(&database));
}

#[tokio::test]
async fn each_player_who_cannot_be_reached_is_reported_once() {
    let mut table = Table::new().await;
    table.configure("forum", "messages = false");
    for (count, player) in [(1, "Guard"), (2, "Orks")] {
        table
            .command(&format!("contact|{player}|--email=none"))
            .and_then(|_| table.command(&format!("resend|{player}")))
            .unwrap();
        table.wait_minutes(90).await;
        assert_eq!(table.mails("gm", "Trouble with a player's address").len(), count);
    }
}

#[tokio::test]
async fn reads_that_take_longer_than_the_poll_interval_do_not_starve_the_posts() {
    let mut table = Table::with(CAMPAIGN, |_| ()).await;
    let time = table.time.clone();
    let wire = table.wire.clone();
    table.clock =
        Arc::new(move || *time.lock().unwrap() + Span::from_mins(11) * wire.lock().unwrap().requests.len() as i32);
    table.process = Table::start(&table.folder, &table.clock, None).unwrap();
    for _ in 0..3 {
        table.process.step_forum().await;
    }
    assert_eq!(table.posts_with("turn 1 is open").len(), 1);
}

#[tokio::test]
async fn a_running_daemon_does_not_take_back_the_gms_leave_to_try_a_login_again() {
    let mut table = Table::new().await;
    table.rewrite("config.toml", "\"practice\"", "\"hunter2\"");
    table.restart();
    table.wait_minutes(1).await;
    assert!(table.read(Reader::rejected_login).is_some());
    Forum::new(&table.process.config.forum).unwrap().note_rejection(&table.process.campaign).unwrap();
    table.wait_minutes(30).await;
    table.restart();
    assert!(table.read(Reader::rejected_login).is_none());
}

#[tokio::test]
async fn a_post_that_cannot_be_stored_is_a_failed_read_and_holds_the_deadline() {
    let mut table = Table::new().await;
    let refuse = "CREATE TRIGGER refuse BEFORE INSERT ON submissions BEGIN SELECT raise(ABORT, 'broken'); END";
    table.process.campaign.store.tamper(|database| database.execute(refuse, []));
    table.board.post(GUARD, "ORDERS 1\nmove Hammer C1");
    table.pass_the_deadline().await;
    assert_eq!(table.status().state, State::Closing);
    table.mail("gm", "broken");

    table.process.campaign.store.tamper(|database| database.execute("DROP TRIGGER refuse", []));
    table.wait_minutes(5).await;
    table.approve().await;
    assert_eq!(table.position("Guard"), "C1");
}

#[tokio::test]
async fn a_letter_to_the_gm_that_cannot_be_written_brings_one_alert() {
    let mut table = Table::new().await;
    table.command("resolve|--unread").unwrap();
    table
        .process
        .campaign
        .store
        .tamper(|database| database.execute("UPDATE editions SET body = x'ff' WHERE draft > 0", []));
    table.wait_minutes(30).await;
    assert_eq!((table.mails("gm", "could not finish a step").len(), table.mails("gm", "is over").len()), (1, 0));
}
