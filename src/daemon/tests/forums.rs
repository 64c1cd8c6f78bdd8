//! Forums that the daemon may not post on, that join posts, or that the campaign leaves.

use super::*;

#[tokio::test]
async fn where_it_may_not_post_it_hands_each_post_to_the_gm() {
    let mut table = Table::with(&CAMPAIGN.replace("account_id = 101", "account_id = 1"), |_| ()).await;
    table.configure("forum", "post_by_hand = true");
    table.post(ORKS, "ORDERS 1\nmove Horde C1").await;
    let opening = table.status().to_paste.remove(0);
    assert!(table.mail("gm", "Please post").contains(&opening));
    // The GM plays too, and the sample block in the pasted post is not their orders.
    table.post(demo::GM, &opening).await;
    assert!(table.status().outbox.is_empty() && table.status().players[0].lines.is_none());
    table.finish_stage().await;
    table.wait_minutes(60).await;
    assert!(table.status().to_paste[0].contains("Turn 1: results") && table.mails("gm", "Please post").len() == 2);
    table.command("posted").unwrap();
    table.wait_minutes(60).await;
    assert!(table.status().outbox.is_empty() && table.status().troubles.is_empty() && table.command("posted").is_err());
    assert!(
        !table
            .wire
            .lock()
            .unwrap()
            .requests
            .iter()
            .any(|request| request.contains("/reply") || request.contains("/inbox"))
    );
}

#[tokio::test]
async fn a_campaign_moves_to_another_forum_and_the_turns_orders_stand() {
    let mut table = Table::new().await;
    let new = Table::with(CAMPAIGN, |_| ()).await;
    table.post(GUARD, "ORDERS 1\nmove Hammer C1").await;
    table.post(ORKS, "ORDERS 1\nmove Horde C1").await;
    let addresses = [&table, &new].map(|one| one.process.config.forum.thread.to_string());
    table.rewrite("config.toml", &addresses[0], &addresses[1]);
    table.restart();
    table.board = new.board.clone();
    // The new forum's post numbers begin again, and are lower than the old ones.
    table.post(ORKS, "ORDERS 1\nmove Horde E1").await;
    table.finish_stage().await;
    assert_eq!((table.position("Guard"), table.position("Orks")), ("C1".into(), "E1".into()));
    assert_eq!(
        (table.mails("guard", "moved to a new thread").len(), table.posts_with("Turn 1: results").len()),
        (1, 1)
    );
    table.assert_replays(1);
}

#[tokio::test]
async fn editing_a_post_that_the_forum_joined_to_another_keeps_both() {
    let mut table = Table::with(CAMPAIGN, |_| ()).await;
    table.board.post(GUARD, "ORDERS 1\nhold");
    table.configure("engine", "like = 'practice'\nmerges_with = \"\\n[hr]\\n\"\n[engine.reply]\nposted = 'thread'");
    for _ in 0..3 {
        table.process.step_forum().await;
    }
    let joined = table.board.contents().posts.pop().unwrap().text;
    assert!(joined.contains("Orders seen"));
    table.board.contents().posts.last_mut().unwrap().text += &format!("\n[hr]\n{joined}");
    table.post(ORKS, "ORDERS 1\nhold").await;
    let posts = table.posts_with("");
    assert!(posts.len() == 1 && posts[0].contains("turn 1 is open") && posts[0].contains("Guard, Orks"), "{posts:?}");
}

#[tokio::test]
async fn a_post_that_the_forum_hides_is_reported_and_not_made_again() {
    let mut table = Table::new().await;
    table.pass_the_deadline().await;
    table.approve().await;
    let hidden = table.board.contents().posts.pop().unwrap();
    table.wait_minutes(60).await;
    assert_eq!((table.mails("gm", "held for moderation").len(), table.posts_with("Turn 1: results").len()), (1, 0));
    table.board.contents().posts.push(hidden);
    table.wait_minutes(11).await;
    assert!(table.status().troubles.is_empty());
}

#[tokio::test]
async fn posts_and_messages_keep_the_forums_flood_interval_and_results_carry_the_map() {
    let mut table = Table::with(&CAMPAIGN.replace("email = \"guard@example.org\"", ""), |_| ()).await;
    table.rewrite("config.toml", "pictures = false", "");
    table.configure("forum", "flood_seconds = 60");
    table.wait_minutes(5).await;
    table.finish_stage().await;
    table.wait_minutes(5).await;
    let contents = table.board.contents();
    let own = contents
        .posts
        .iter()
        .chain(contents.messages.iter().map(|(_, one)| one))
        .filter(|one| one.account == demo::DAEMON);
    let mut times: Vec<Time> = own.map(|one| one.time).collect();
    times.sort();
    assert!(times.len() == 5 && times.windows(2).all(|pair| pair[1] - pair[0] >= Span::from_secs(60)), "{times:?}");
    assert!(contents.posts.last().unwrap().picture.as_ref().unwrap().starts_with(b"\x89PNG"));
}

#[tokio::test]
async fn an_acknowledgement_that_can_no_longer_be_edited_is_made_anew_and_costs_the_results_nothing() {
    let mut table = Table::with(CAMPAIGN, |_| ()).await;
    table.rewrite("config.toml", "pictures = false", "");
    table.restart();
    table.post(GUARD, "ORDERS 1\nhold").await;
    table.wire.lock().unwrap().refuses = Some("edit".into());
    table.post(ORKS, "ORDERS 1\nhold").await;
    table.wait_minutes(120).await;
    let acknowledgements = table.posts_with("Orders seen");
    assert!(acknowledgements.len() == 2 && acknowledgements[1].contains("Guard, Orks"), "{acknowledgements:?}");
    table.finish_stage().await;
    assert!(table.board.contents().posts.last().unwrap().picture.is_some() && table.status().troubles.is_empty());
}
