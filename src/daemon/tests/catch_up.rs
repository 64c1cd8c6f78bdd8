//! A campaign restored from several turns back plays them again as they went.

use super::*;

impl Table {
    async fn restore(&mut self, copy: &std::path::Path) -> Vec<String> {
        let lost = self.put_back(copy).unwrap().lost_changes.iter().map(ToString::to_string).collect();
        self.restart();
        self.wait_minutes(11).await;
        self.command("resume|--unsent=send").unwrap();
        self.wait_minutes(1).await;
        lost
    }

    async fn fight_at_c1(&mut self, turn: u32, battle: &str, loser: u32) {
        self.board.post(GUARD, &format!("ORDERS {turn}\nmove Hammer C1"));
        self.post(ORKS, &format!("ORDERS {turn}\nmove Horde C1")).await;
        self.finish_stage().await;
        self.post(loser, &format!("BATTLE {battle}\nconcede")).await;
        self.approve().await;
    }

    fn outcome(&self) -> ([Player; 2], u32, Option<usize>, Vec<String>) {
        let status = self.status();
        (
            ["Guard", "Orks"].map(|name| self.army(name)),
            status.turn,
            status.players[0].lines,
            self.posts_with("these dice"),
        )
    }
}

#[tokio::test]
async fn each_stage_counts_what_it_counted_before_and_later_orders_stand() {
    let mut table = Table::new().await;
    // Retreats do no harm from turn 2 on, so that the loser keeps the HQ to attack again whatever the dice.
    table.rewrite("rules.toml", "retreat_damage = 4", "retreat_damage = 7");
    table.restart();
    let copy = table.back_up();
    let orders = table.post(GUARD, "ORDERS 1\nbuild outpost B1").await;
    table.pass_the_deadline().await;
    table.message(ORKS, "ORDERS 1\nbuild outpost D1").await;
    let late = table.read(Reader::cut).submission;
    table.command(&format!("accept-late|{late}")).unwrap();
    table.board.edit(orders, "ORDERS 1\ndisband Second");
    table.wait_minutes(11).await;
    table.approve().await;
    table.rewrite("rules.toml", "income = ", "income = 1");
    table.restart();
    table.fight_at_c1(2, "C1", ORKS).await;
    table.fight_at_c1(3, "C1", GUARD).await;
    table.message(GUARD, "ORDERS 4\nmove Ghosts B1").await;
    let before = table.outcome();
    let deadline = table.deadline();
    assert_eq!((before.1, before.2, before.3.len()), (4, Some(1), 5));

    assert!(table.restore(&copy).await.is_empty());
    table.post(ORKS, "ORDERS 1\ndisband Boyz").await;
    for _ in 0..5 {
        table.approve().await;
    }
    assert_eq!((table.outcome(), table.deadline(), table.status().state), (before, deadline, State::Open));
    table.assert_replays(5);
}

#[tokio::test]
async fn with_the_campaign_lost_the_thread_alone_brings_its_turns_back() {
    let mut table = Table::new().await;
    let copy = table.back_up();
    table.fight_at_c1(1, "1-1", ORKS).await;
    table.fight_at_c1(2, "2-1", GUARD).await;
    table.post(GUARD, "ORDERS 3\nhold Hammer").await;
    let before = table.outcome();
    table.rewrite("config.toml", "pictures = false", "pictures = false\ndatabase = 'new.db'");
    let config = Config::load(&table.folder.path().join("config.toml")).unwrap();
    restore(&config.settings, &copy, table.now(), false).unwrap();
    table.restart();
    table.wait_minutes(11).await;
    table.command("resume|--unsent=send").unwrap();
    for _ in 0..2 {
        table.command("resolve|--unread").unwrap();
        table.approve().await;
        table.approve().await;
    }
    assert_eq!(table.outcome(), before);
    table.assert_replays(4);
}

#[tokio::test]
async fn a_restore_acts_on_no_message_twice_and_owns_up_to_undoing_a_rollback() {
    let mut table = Table::new().await;
    let copy = table.back_up();
    table.message(GUARD, "email lost@example.org").await;
    let asked = table.mail("lost", "Confirm your address");
    table.message(GUARD, asked.lines().find(|line| line.len() == 8).unwrap()).await;
    table.command("contact|Guard|--email=safe@example.org").unwrap();
    table.finish_stage().await;
    table.command("rollback|1|--yes").unwrap();
    table.wait_minutes(1).await;
    table.mail("orks", "for turn 2 or later no longer count");
    let lost = table.restore(&copy).await;
    assert!(lost.len() == 1 && lost[0].contains("the rollback"), "{lost:?}");
    assert_eq!(table.contact("Guard").email.unwrap(), "safe@example.org");
}
