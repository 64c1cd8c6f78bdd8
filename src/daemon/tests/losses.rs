//! A campaign whose file is lost, and orders that arrive in a restore.

use super::*;
use crate::daemon::presence::Presence;
use crate::store::backup;

#[tokio::test]
async fn a_campaign_whose_file_is_deleted_or_emptied_is_not_founded_again() {
    for (turns, is_emptied) in [(0, false), (2, false), (2, true)] {
        let mut table = Table::new().await;
        for _ in 0..turns {
            table.finish_stage().await;
        }
        let Table { folder, clock, process, .. } = table;
        let (settings, keys) = (process.config.settings.clone(), process.campaign.keys.secret.clone());
        drop(process);
        std::fs::remove_file(&settings.database).unwrap();
        if is_emptied {
            std::fs::write(&settings.database, "").unwrap();
        }
        let newest = backup::newest(&settings.backups).unwrap();
        assert!(newest.to_string_lossy().contains(&format!("turn-{}", turns.max(1))));
        for error in [Table::start(&folder, &clock, None).err(), Campaign::open(settings.clone()).err()] {
            assert!(error.unwrap().to_string().contains(&format!("restore \"{}\"", newest.display())));
        }
        assert_eq!(restore(&settings, &newest, clock(), false).unwrap().kept_in, None);
        assert!(Table::start(&folder, &clock, None).unwrap().campaign.keys.secret == keys);
    }
}

#[cfg(unix)]
#[tokio::test]
async fn a_daemon_whose_file_is_deleted_saves_what_it_holds_and_stops() {
    let mut table = Table::new().await;
    table.send_from_page("Guard", 1, "move Hammer C1");
    let Process { config, campaign, daemon } = Table::start(&table.folder, &table.clock, None).unwrap();
    let presence = Presence::claim(&config.settings.database).unwrap();
    std::fs::remove_file(&config.settings.database).unwrap();
    assert!(campaign.store.write(|_| anyhow::Ok(())).is_err());
    let error = daemon.run(presence, std::future::pending()).await.unwrap_err().to_string();
    assert!(error.contains("rescued.db") && table.mails("gm", "rescued.db").len() == 1, "{error}");
    drop(campaign);

    let settings = config.settings;
    restore(&settings, &backup::newest(&settings.backups).unwrap(), table.now(), false).unwrap();
    table.restart();
    table.wait_minutes(1).await;
    table.command("resume|--unsent=send").unwrap();
    table.finish_stage().await;
    assert_eq!(table.position("Guard"), "C1");
}

#[tokio::test]
async fn no_order_that_arrives_during_a_restore_is_lost() {
    let table = Table::new().await;
    let copy = table.back_up();
    let (campaign, settings, now) = (&table.process.campaign, &table.process.config.settings, table.now());
    std::thread::scope(|scope| {
        scope.spawn(|| (1..=6).for_each(|n| _ = restore(settings, &copy, now + Span::from_secs(n), true).unwrap()));
        for number in 0..100 {
            let player = army_id(["Guard", "Orks"][number % 2]);
            let reading = order_box::read(1, &format!("build outpost Z{number}")).unwrap();
            changes::make(campaign, now, |tx| {
                order_box::take(tx, &player, Holder::Player(player.clone()).sender(&tx.game), reading, None, now)
            })
            .unwrap()
            .ok()
            .unwrap();
        }
    });
    assert_eq!(table.read(|store| store.submissions_after(0)).len(), 100);
}
