//! What is approved is what would be sent now.

use super::*;

async fn with_a_draft() -> (Table, String) {
    let mut table = Table::new().await;
    table.post(GUARD, "ORDERS 1\nmove Hammer C1").await;
    table.pass_the_deadline().await;
    let code = table.code();
    (table, code)
}

async fn assert_replaced(table: &mut Table, old: &str) {
    table.wait_minutes(1).await;
    assert_ne!(table.code(), old);
    assert!(table.command(&format!("approve|{old}")).is_err());
    table.mail("gm", &table.code());
}

#[tokio::test]
async fn a_restart_that_changes_nothing_keeps_the_code() {
    let (mut table, code) = with_a_draft().await;
    table.restart();
    table.wait_minutes(1).await;
    assert_eq!((table.code(), table.mails("gm", &code).len()), (code, 1));
}

#[tokio::test]
async fn a_changed_template_makes_a_new_draft() {
    let (mut table, old) = with_a_draft().await;
    let layout = table.folder.path().join("own/en/results.txt");
    crate::files::source::write(&layout, "# Reworded results of turn {{ turn }}").unwrap();
    table.configure("", "templates = 'own'");
    assert_replaced(&mut table, &old).await;
    table.approve().await;
    assert_eq!(table.posts_with("Reworded results of turn 1").len(), 1);
}

#[tokio::test]
async fn a_changed_address_or_language_makes_a_new_draft() {
    for change in ["--email=new@example.org", "--language=ru"] {
        let (mut table, old) = with_a_draft().await;
        table.command(&format!("contact|Guard|{change}")).unwrap();
        assert_replaced(&mut table, &old).await;
    }
}

#[tokio::test]
async fn a_draft_that_another_build_worded_otherwise_is_made_again() {
    let (mut table, old) = with_a_draft().await;
    let mut waiting = table.look(|snapshot| snapshot.waiting_draft()).unwrap();
    waiting.basis.build = Some("another".into());
    let store = &table.process.campaign.store;
    store.write(|store| store.set_basis(&waiting, &waiting.basis)).unwrap();
    // As if that build had written one report's words where this one writes another's.
    let swap = "UPDATE editions SET body = (SELECT body FROM editions WHERE draft > 0 AND reader = '') WHERE draft > 0";
    store.tamper(|database| database.execute(swap, []));
    table.restart();
    assert_replaced(&mut table, &old).await;
}

async fn without_mail() -> Table {
    let mut table = Table::new().await;
    table.rewrite("config.toml", "email = \"gm@example.org\"", "");
    table.rewrite("config.toml", "[mail]\nfrom = \"turnwarden <campaign@example.org>\"\nfolder = \"mail\"", "");
    table.configure("schedule", "approve_after_hours = 30");
    table
}

#[tokio::test]
async fn a_draft_that_cannot_reach_the_gm_waits_for_them() {
    let mut table = without_mail().await;
    table.wire.lock().unwrap().refuses = Some(format!("to={}", demo::GM));
    table.pass_the_deadline().await;
    table.wait_minutes(40 * 60).await;
    assert_eq!((table.status().turn, table.status().troubles.contains_key("gm_address")), (1, true));
    table.wire.lock().unwrap().refuses = None;
    table.wait_minutes(60).await;
    assert_eq!(table.messages_to(demo::GM, "awaits your approval").len(), 1);
    assert!(!table.status().troubles.contains_key("gm_address"));
}

#[tokio::test]
async fn a_daemon_on_the_gms_own_account_does_not_approve_the_draft_that_it_sends() {
    let mut table = without_mail().await;
    table.rewrite("config.toml", &format!("account_id = {}", demo::GM), &format!("account_id = {}", demo::DAEMON));
    table.restart();
    table.pass_the_deadline().await;
    table.wait_minutes(60).await;
    assert_eq!((table.messages_to(demo::DAEMON, "APPROVE").len(), table.status().turn), (1, 1));
}
