//! Rolling back, backups, and restoring.

use super::*;
use crate::campaign::status::State;
use crate::store::backup;

#[tokio::test]
async fn a_rollback_warns_first_then_reopens_the_stage_with_a_new_key() {
    let mut table = Table::new().await;
    table.command("set|treasury|Orks|+7").unwrap();
    table.post(GUARD, "ORDERS 1\nmove Hammer C1").await;
    table.finish_stage().await;
    table.post(GUARD, "ORDERS 2\ndisband Second").await;
    table.finish_stage().await;
    let warning = table.command("rollback|1").unwrap();
    assert!(warning.contains("turn 1 (orders), turn 2 (orders)") && warning.contains("cannot be taken back"));
    assert_eq!(table.status().turn, 3);

    table.command("rollback|1|--yes").unwrap();
    table.post(ORKS, "ORDERS 1\nmove Horde E1").await;
    assert_eq!((table.status().turn, table.position("Guard"), table.army("Orks").treasury), (1, "B1".into(), 7));
    table.mail("guard", "goes back to turn 1");
    table.finish_stage().await;
    table.finish_stage().await;
    assert_eq!(
        (table.position("Guard"), table.position("Orks"), table.army("Guard").units().count()),
        ("C1".into(), "E1".into(), 4)
    );
    let keys: Vec<String> = table
        .posts_with("Turn 1: results")
        .iter()
        .map(|text| text.split("these dice: ").nth(1).unwrap()[..64].into())
        .collect();
    assert!(keys.len() == 2 && keys[0] != keys[1]);
    assert!(table.posts_with("goes back to turn 1")[0].contains(&Key::try_from(keys[1].clone()).unwrap().commitment()));
    table.assert_replays(4);
}

#[tokio::test]
async fn a_restored_campaign_is_paused_asks_first_and_repeats_no_post() {
    let mut table = Table::new().await;
    table.post(GUARD, "ORDERS 1\nmove Hammer C1").await;
    table.post(ORKS, "ORDERS 1\nmove Horde C1").await;
    table.pass_the_deadline().await;
    let code = table.code();
    table.post(demo::GM, &format!("APPROVE 1 {code}")).await;
    table.post(ORKS, "BATTLE 1-1\nconcede").await;
    table.approve().await;
    let (game, posts) = (table.army("Guard"), table.posts_with("Turn 1"));

    let config = table.daemon.host.config.clone();
    let mut backups: Vec<_> = std::fs::read_dir(&config.backups).unwrap().map(|entry| entry.unwrap().path()).collect();
    backups.sort();
    assert!(backups.len() == 2 && backups[0].to_string_lossy().ends_with("turn-1-orders.db"));
    std::fs::remove_dir_all(table.folder.path().join("mail")).unwrap();
    crate::campaign::restore(&config, &backups[0], table.now(), true).unwrap();
    assert!(table.command("resume").unwrap_err().to_string().contains("has yet to compare"));
    table.wait_minutes(30).await;
    assert!(table.mail("gm", "has been restored").contains("Turn 1: after the battles"));
    assert_eq!(
        (table.status().state, table.mails("gm", "").len(), table.mails("orks", "").len()),
        (State::Paused, 1, 0)
    );
    assert!(table.command("resume").unwrap_err().to_string().contains("--unsent"));

    table.command("resume|--unsent=drop").unwrap();
    assert_eq!(table.code(), code);
    table.approve().await;
    table.approve().await;
    assert_eq!((table.army("Guard"), table.posts_with("Turn 1")), (game, posts));
}

#[tokio::test]
async fn a_wrong_or_damaged_backup_is_refused_and_a_damaged_campaign_is_set_aside() {
    let (table, other) = (Table::new().await, Table::new().await);
    let (config, good, bad) =
        (table.daemon.host.config.clone(), table.folder.path().join("good.db"), table.folder.path().join("bad.db"));
    backup::copy(&config.database, &good).unwrap();
    let bytes = std::fs::read(&good).unwrap();
    other.daemon.host.store.connection().execute("UPDATE campaign SET key = '\"00\"'", []).unwrap();
    for wrong in [&b"notes"[..], &bytes[..bytes.len() / 2], b""] {
        std::fs::write(&bad, wrong).unwrap();
        assert!(
            crate::campaign::restore(&config, &bad, table.now(), true)
                .unwrap_err()
                .to_string()
                .contains("not a backup")
        );
    }
    let foreign = crate::campaign::restore(&config, &other.daemon.host.config.database, table.now(), true);
    assert!(foreign.unwrap_err().to_string().contains("another campaign") && table.status().state == State::Open);

    let config = Config { database: bad.clone(), ..config };
    std::fs::write(&bad, "a ruined campaign, which is kept all the same").unwrap();
    let kept =
        crate::campaign::restore(&config, &good, table.now() + TimeDelta::hours(1), false).unwrap().kept_in.unwrap();
    assert!(
        std::fs::read_to_string(kept).unwrap().contains("ruined") && Host::open(config).unwrap().is_restored().unwrap()
    );
}

#[tokio::test]
async fn the_gm_hears_of_a_full_disk_once_although_nothing_can_be_queued() {
    let mut table = Table::new().await;
    table.daemon.host.store.connection().pragma_update(None, "query_only", true).unwrap();
    table.post(GUARD, "ORDERS 1\nhold").await;
    table.wait_minutes(20).await;
    assert_eq!(table.mails("gm", "full disk").len(), 1);
    table.daemon.host.store.connection().pragma_update(None, "query_only", false).unwrap();
    table.wait_minutes(2).await;
    assert_eq!((table.mails("gm", "is over").len(), table.mails("guard", "orders received").len()), (1, 1));
}

#[tokio::test]
async fn a_restore_keeps_who_the_players_are_and_what_they_have_sent() {
    let mut table = Table::new().await;
    table.post(GUARD, "ORDERS 1\nmove Hammer C1").await;
    let (config, copy) = (table.daemon.host.config.clone(), table.folder.path().join("copy.db"));
    backup::copy(&config.database, &copy).unwrap();
    table.command("replace|Guard|--account=3|--email=heir@example.org").unwrap();
    table.gm(|desk| desk.take_from_page(PlayerId(1), 1, "move Horde E1")).unwrap();
    table.wait_minutes(1).await;
    let old_mails = table.mails("guard", "").len();
    crate::campaign::restore(&config, &copy, table.now(), true).unwrap();
    table.wait_minutes(11).await;
    table.command("resume|--unsent=send").unwrap();
    table.finish_stage().await;
    assert_eq!((table.position("Guard"), table.position("Orks")), ("B1".into(), "E1".into()));
    assert_eq!((table.mails("guard", "").len(), table.mails("heir", "report on turn 1").len()), (old_mails, 1));
}

#[tokio::test]
async fn mail_written_after_a_restore_replaces_none_in_the_mail_folder() {
    let mut table = Table::new().await;
    let (config, copy) = (table.daemon.host.config.clone(), table.folder.path().join("copy.db"));
    backup::copy(&config.database, &copy).unwrap();
    for restores in 1..=2 {
        crate::campaign::restore(&config, &copy, table.now(), true).unwrap();
        table.wait_minutes(11).await;
        assert_eq!(table.mails("gm", "has been restored").len(), restores);
    }
}

#[tokio::test]
async fn going_back_to_before_a_replacement_keeps_the_orders_that_were_played() {
    for by_restoring in [true, false] {
        let mut table = Table::new().await;
        let (config, copy) = (table.daemon.host.config.clone(), table.folder.path().join("copy.db"));
        table.post(GUARD, "ORDERS 1\nmove Hammer C1").await;
        backup::copy(&config.database, &copy).unwrap();
        table.message(GUARD, "ORDERS 1\nmove Ghosts B1").await;
        table.finish_stage().await;
        table.message(GUARD, "ORDERS 2\ndisband Snipers").await;
        table.command("replace|Guard|--account=3").unwrap();
        table.command("set|treasury|Orks|+7").unwrap();
        let played = table.army("Guard");
        if by_restoring {
            let lost = crate::campaign::restore(&config, &copy, table.now(), true).unwrap().lost_changes;
            assert!(lost.len() == 1 && lost[0].contains("+7"), "{lost:?}");
            table.wait_minutes(11).await;
        }
        table.command(if by_restoring { "resume|--unsent=send" } else { "rollback|1|--yes" }).unwrap();
        table.finish_stage().await;
        assert_eq!(table.army("Guard"), played);
        table.finish_stage().await;
        assert_eq!(table.army("Guard").groups.len(), 2, "the old player's later orders must not count");
    }
}

#[tokio::test]
async fn a_stage_that_was_rolled_back_replays_under_the_rules_that_it_had() {
    let mut table = Table::new().await;
    table.finish_stage().await;
    table.post(GUARD, "ORDERS 2\nbuild outpost B1").await;
    table.finish_stage().await;
    table.command("rollback|1|--yes").unwrap();
    table.rewrite("rules.toml", "income = ", "income = 1");
    table.restart();
    table.finish_stage().await;
    table.finish_stage().await;
    table.assert_replays(4);
}

#[tokio::test]
async fn after_a_restore_new_announcements_are_posted_and_a_rollback_uses_no_published_key() {
    let mut table = Table::new().await;
    let (config, copy) = (table.daemon.host.config.clone(), table.folder.path().join("copy.db"));
    table.finish_stage().await;
    backup::copy(&config.database, &copy).unwrap();
    for _ in 0..4 {
        table.command("deadline|+1h").unwrap();
    }
    for _ in 0..3 {
        table.finish_stage().await;
    }
    let published = table.posts_with("").concat();
    crate::campaign::restore(&config, &copy, table.now(), true).unwrap();
    table.wait_minutes(11).await;
    table.command("resume|--unsent=drop").unwrap();
    table.command("deadline|+9d").unwrap();
    table.wait_minutes(1).await;
    assert_eq!(["a new deadline", "are open again"].map(|words| table.posts_with(words).len()), [4, 1]);
    table.command("rollback|1|--yes").unwrap();
    for _ in 0..2 {
        assert!(!published.contains(&table.daemon.host.store.current_stage().unwrap().key.hex()));
        table.finish_stage().await;
    }
}
