//! Mail servers that refuse, or answer only in part.

use super::chaos::Chaos;
use super::imap::Misdeed;
use super::*;

#[tokio::test]
async fn a_search_that_fails_is_not_an_empty_mailbox() {
    for misdeed in [Misdeed::Says("NO busy, hush"), Misdeed::Says("BAD what"), Misdeed::HangsUp] {
        let mut table = Table::new().await;
        let imap = table.start_imap().await;
        table.wait_minutes(1).await;
        imap.deliver(&table.secrets("Guard").reply_key, "text/plain", "ORDERS 1\nmove Hammer C1");
        imap.meddle(move |_| Some(misdeed));
        table.pass_the_deadline().await;
        table.wait_minutes(60).await;
        assert_eq!(table.status().draft, None);
        assert!(!table.mail("gm", "reading the mailbox").contains("hush"));
        imap.meddle(|_| None);
        table.wait_minutes(60).await;
        table.approve().await;
        assert_eq!(table.position("Guard"), "C1");
    }
}

#[tokio::test]
async fn one_mail_that_cannot_be_fetched_keeps_back_no_other() {
    for misdeed in [Misdeed::Says("NO damaged"), Misdeed::Says("OK but nothing"), Misdeed::HangsUp] {
        let mut table = Table::new().await;
        let imap = table.start_imap().await;
        let [guard, orks] = ["Guard", "Orks"].map(|name| table.secrets(name).reply_key);
        imap.deliver(&guard, "text/plain", "ORDERS 1\nmove Hammer A1");
        imap.deliver(&guard, "text/plain", "ORDERS 1+\nbuild outpost A1");
        imap.deliver(&orks, "text/plain", "ORDERS 1\nmove Horde E1");
        imap.meddle(move |command| command.starts_with("UID FETCH 2 ").then_some(misdeed));
        table.wait_minutes(1).await;
        assert!(["guard", "orks"].iter().all(|who| table.mails(who, "orders received").len() == 1));
        table.wait_minutes(120).await;
        table.pass_the_deadline().await;
        assert!(table.mails("gm", "cannot be fetched").len() == 1 && table.status().draft.is_some());
        let before = table.mails("guard", "").len();
        imap.meddle(|_| None);
        table.wait_minutes(11).await;
        assert_eq!(table.mails("guard", "").len(), before + 1, "it is still taken in when it does come");
    }
}

#[tokio::test]
async fn a_mail_that_is_slow_in_coming_holds_the_deadline_open() {
    let mut table = Table::new().await;
    let imap = table.start_imap().await;
    table.wait_until(table.now() + Span::from_mins(1)).await;
    table.jump_to(table.deadline() - Span::from_secs(1));
    imap.deliver(&table.secrets("Guard").reply_key, "text/plain", "ORDERS 1\nmove Hammer C1");
    let mut tries = 0;
    imap.meddle(move |command| {
        tries += u32::from(command.contains("FETCH"));
        (command.contains("FETCH") && tries < 3).then_some(Misdeed::HangsUp)
    });
    table.wait_minutes(30).await;
    table.approve().await;
    assert_eq!(table.position("Guard"), "C1");
}

#[tokio::test]
async fn orders_below_a_large_photo_are_read() {
    let mut table = Table::new().await;
    let imap = table.start_imap().await;
    let photo = format!("Content-Type: image/jpeg\nContent-Disposition: inline\n\n{}", "AAAA\n".repeat(400_000));
    let parts = format!("--b\n\nMy table:\n--b\n{photo}--b\n\nORDERS 1\nmove Hammer C1\n--b--");
    imap.deliver(&table.secrets("Guard").reply_key, "multipart/mixed; boundary=b", &parts);
    table.finish_stage().await;
    assert_eq!(table.position("Guard"), "C1");
}

#[tokio::test]
async fn a_ban_on_the_sender_is_one_alert_and_a_long_wait() {
    let mut table = Table::new().await;
    let chaos = Chaos::new(table.board.clone());
    table.use_mail_server(&chaos).await;
    table.restart();
    chaos.state().is_banned = true;
    table.post(GUARD, "ORDERS 1\nhold").await;
    table.post(ORKS, "ORDERS 1\nhold").await;
    for _ in 0..24 {
        table.wait_minutes(60).await;
    }
    let alerts = table.messages_to(demo::GM, "");
    assert!(alerts.len() == 1 && alerts[0].contains("will not send from the campaign's address"), "{alerts:?}");
    assert_eq!((chaos.state().calls, table.status().troubles.len()), (3, 1));
    chaos.state().is_banned = false;
    for _ in 0..7 {
        table.wait_minutes(60).await;
    }
    assert!(table.status().outbox.is_empty() && table.status().troubles.is_empty());
}
