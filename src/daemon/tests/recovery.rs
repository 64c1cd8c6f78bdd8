//! Rolling back, backups, and restoring.

use super::*;
use crate::campaign::settings::Settings;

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
    let game = table.army("Guard");
    let posts = table.posts_with("Turn 1");

    let config = table.process.config.settings.clone();
    let mut backups: Vec<_> = std::fs::read_dir(&config.backups).unwrap().map(|entry| entry.unwrap().path()).collect();
    backups.sort();
    assert!(backups.len() == 3 && backups[1].to_string_lossy().ends_with("turn-1-orders.db"));
    std::fs::remove_dir_all(table.folder.path().join("mail")).unwrap();
    table.put_back(&backups[1]).unwrap();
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
    let table = Table::new().await;
    let good = table.back_up();
    let bad = table.folder.path().join("bad.db");
    let bytes = std::fs::read(&good).unwrap();
    for wrong in [&b"notes"[..], &bytes[..bytes.len() / 2], b""] {
        std::fs::write(&bad, wrong).unwrap();
        assert!(table.put_back(&bad).unwrap_err().to_string().contains("not a backup"));
    }
    let other = Settings {
        database: table.folder.path().join("other.db"),
        backups: table.folder.path().join("other"),
        ..table.process.config.settings.clone()
    };
    let foreign = table.put_back(&founding::start(other, table.now(), None).unwrap().settings.database);
    assert!(foreign.unwrap_err().to_string().contains("another campaign") && table.status().state == State::Open);

    let settings = Settings { database: bad.clone(), ..table.process.config.settings.clone() };
    std::fs::write(&bad, "a ruined campaign, which is kept all the same").unwrap();
    let kept = restore(&settings, &good, table.now() + Span::from_hours(1), false).unwrap().kept_in.unwrap();
    assert!(
        std::fs::read_to_string(kept).unwrap().contains("ruined")
            && Campaign::open(settings).unwrap().store.read(Reader::progress).unwrap().restored.is_some()
    );
}

#[tokio::test]
async fn the_gm_hears_of_a_full_disk_once_although_nothing_can_be_queued() {
    let mut table = Table::new().await;
    table.process.campaign.store.tamper(|database| database.pragma_update(None, "query_only", true));
    table.post(GUARD, "ORDERS 1\nhold").await;
    table.wait_minutes(20).await;
    assert_eq!(table.mails("gm", "full disk").len(), 1);
    table.process.campaign.store.tamper(|database| database.pragma_update(None, "query_only", false));
    table.wait_minutes(2).await;
    assert_eq!((table.mails("gm", "is over").len(), table.mails("guard", "orders received").len()), (1, 1));
}

#[tokio::test]
async fn a_restore_keeps_who_the_players_are_and_what_they_have_sent() {
    let mut table = Table::new().await;
    table.post(GUARD, "ORDERS 1\nmove Hammer C1").await;
    let copy = table.back_up();
    table.command("replace|Guard|--account=3|--email=heir@example.org").unwrap();
    table.send_from_page("Orks", 1, "move Horde E1");
    table.wait_minutes(1).await;
    let old_mails = table.mails("guard", "").len();
    table.put_back(&copy).unwrap();
    table.wait_minutes(11).await;
    table.command("resume|--unsent=send").unwrap();
    table.finish_stage().await;
    assert_eq!((table.position("Guard"), table.position("Orks")), ("B1".into(), "E1".into()));
    assert_eq!((table.mails("guard", "").len(), table.mails("heir", "report on turn 1").len()), (old_mails, 1));
}

#[tokio::test]
async fn mail_written_after_a_restore_replaces_none_in_the_mail_folder() {
    let mut table = Table::new().await;
    let copy = table.back_up();
    for restores in 1..=2 {
        table.put_back(&copy).unwrap();
        table.wait_minutes(11).await;
        assert_eq!(table.mails("gm", "has been restored").len(), restores);
    }
}

#[tokio::test]
async fn going_back_to_before_a_replacement_keeps_the_orders_that_were_played() {
    for by_restoring in [true, false] {
        let mut table = Table::new().await;
        table.post(GUARD, "ORDERS 1\nmove Hammer C1").await;
        let copy = table.back_up();
        table.message(GUARD, "ORDERS 1\nmove Ghosts B1").await;
        table.finish_stage().await;
        table.message(GUARD, "ORDERS 2\ndisband Snipers").await;
        table.command("replace|Guard|--account=3").unwrap();
        table.command("set|treasury|Orks|+7").unwrap();
        let played = table.army("Guard");
        if by_restoring {
            let lost = table.put_back(&copy).unwrap().lost_changes;
            assert!(lost.len() == 1 && lost[0].to_string().contains("+7"), "{lost:?}");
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
    table.finish_stage().await;
    let copy = table.back_up();
    for _ in 0..4 {
        table.command("deadline|+1h").unwrap();
    }
    for _ in 0..3 {
        table.finish_stage().await;
    }
    let published = table.posts_with("").concat();
    table.put_back(&copy).unwrap();
    table.wait_minutes(11).await;
    table.command("resume|--unsent=drop").unwrap();
    table.command("deadline|+9d|--yes").unwrap();
    table.wait_minutes(1).await;
    assert_eq!(["a new deadline", "are open again"].map(|words| table.posts_with(words).len()), [4, 1]);
    table.command("rollback|1|--yes").unwrap();
    for _ in 0..2 {
        assert!(!published.contains(&table.read(Reader::current_stage).key.hex()));
        table.finish_stage().await;
    }
}

#[tokio::test]
async fn restoring_a_newer_backup_over_an_older_campaign_brings_no_revoked_password_back() {
    let table = Table::new().await;
    table.command("revoke").unwrap();
    let password = table.secrets("gm").pass;
    let copy = table.back_up();
    table.process.campaign.store.tamper(|database| database.execute("DELETE FROM salts", []));
    table.put_back(&copy).unwrap();
    assert_eq!(table.secrets("gm").pass, password);
}
