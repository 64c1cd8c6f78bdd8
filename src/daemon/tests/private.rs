//! Orders by forum message and by mail.

use super::*;
use crate::campaign::venue::{Arrivals, Extent};
use crate::venues::mail::incoming;

impl Table {
    /// The mailbox is never connected to: [`Table::receive`] stands in for it.
    pub(super) async fn with_mailbox() -> Self {
        let mut table = Self::with(CAMPAIGN, |_| ()).await;
        table.configure("mail.imap", "host = 'localhost'\nusername = 'campaign'\npassword = 'unused'");
        table.wait_minutes(1).await;
        table
    }

    pub(super) async fn receive(&mut self, headers: &str, text: &str) {
        let raw = format!("Message-ID: <{}@example.org>\n{headers}\n\n{text}", self.now().as_second());
        let everyone = self.read(|store| secrets::of_everyone(&self.process.campaign.keys, store));
        let fresh = vec![incoming::read(raw.as_bytes(), Some(self.now()), &everyone).unwrap()];
        let arrivals = Arrivals::Letters {
            fresh,
            unreadable: Vec::new(),
            extent: Extent::Whole,
            bookmark: serde_json::Value::Null,
        };
        changes::receive(&self.process.campaign, self.now(), arrivals, self.now()).unwrap();
        self.wait_minutes(1).await;
    }

    pub(super) async fn reply_as(&mut self, who: &str, text: &str) {
        self.receive(&format!("From: elsewhere@example.net\nSubject: Re: x [{}]", self.secrets(who).reply_key), text)
            .await;
    }

    fn ghosts_at(&self) -> String {
        self.process.campaign.map.name(self.army("Guard").groups[1].at.unwrap())
    }
}

#[tokio::test]
async fn a_forum_message_gives_secret_orders_and_leaves_no_public_trace() {
    let mut table = Table::new().await;
    table.message(GUARD, "ORDERS 1\nmove Ghosts B1").await;
    table.message(SPECTATOR, "ORDERS 1\nmove Ghosts A1").await;
    assert!(!table.mail("guard", "orders received").contains("Anyone can read"));
    assert!(table.posts_with("Orders seen").is_empty());
    table.finish_stage().await;
    assert_eq!((table.ghosts_at(), table.posts_with("Ghosts").len()), ("B1".into(), 0));
    table.assert_replays(1);
}

#[tokio::test]
async fn a_player_with_no_address_gets_reports_by_forum_message_in_parts() {
    let mut table = Table::with(&CAMPAIGN.replace("email = \"guard@example.org\"", ""), |_| ()).await;
    table.configure("forum", "max_post_chars = 700");
    table.finish_stage().await;
    assert_eq!(table.messages_to(GUARD, "report on turn 1").len(), 1);
    assert!(
        table.messages_to(GUARD, "").iter().all(|text| text.chars().count() <= 700)
            && !table.messages_to(GUARD, "(2/").is_empty()
    );
    assert!(table.mails("gm", "cannot be reached").is_empty() && table.status().outbox.is_empty());
}

#[tokio::test]
async fn an_address_gets_no_secret_until_its_code_comes_back_from_the_account() {
    let mut table = Table::new().await;
    table.message(SPECTATOR, &sign_up::ROSTER.replace("END", "email third@example.org")).await;
    assert_eq!(table.messages_to(SPECTATOR, "your roster is with the GM").len(), 1);
    table.accept_first_application("C1", None).unwrap();
    let asked = table.mail("third", "Confirm your address");
    let code = asked.lines().find(|line| line.len() == 8).unwrap();
    table.message(ORKS, code).await;
    table.finish_stage().await;
    assert_eq!((table.mails("third", "").len(), table.messages_to(SPECTATOR, "report on turn 1").len()), (1, 1));
    table.message(SPECTATOR, &format!("Here: {}", code.to_lowercase())).await;
    table.finish_stage().await;
    assert_eq!(
        (table.mails("third", "report on turn 2").len(), table.messages_to(SPECTATOR, "report on turn 2").len()),
        (1, 0)
    );
}

#[tokio::test]
async fn a_mail_counts_by_its_key_and_never_by_its_sender() {
    let mut table = Table::with_mailbox().await;
    for _ in 0..2 {
        table.receive("From: guard@example.org\nSubject: orders", "ORDERS 1\nmove Hammer C1").await;
        table.receive("From: stranger@example.org\nSubject: orders", "ORDERS 1\nmove Hammer C1").await;
    }
    assert_eq!((table.mails("guard", "was not read").len(), table.mails("stranger", "").len()), (1, 0));
    let report = table.mail("guard", "your army at the start");
    table
        .receive(
            "From: phone@example.net\nSubject: changed",
            &format!("ORDERS 1\nmove Ghosts B1\n\nFrom: campaign@example.org\n{report}"),
        )
        .await;
    table.reply_as("Orks", "APPROVE 1 AAAAAA\nMay I have two more days?").await;
    table.mail("gm", "May I have two more days?");

    table.pass_the_deadline().await;
    assert_eq!(table.status().draft, None, "the mailbox has not been read since the deadline");
    table.reply_as("gm", "Is it ready?").await;
    let draft = table.mail("gm", "awaits your approval");
    assert!(["Guard", "Orks"].iter().all(|player| !draft.contains(&table.secrets(player).reply_key)));
    table.reply_as("gm", &format!("I will look tomorrow.\n\n{draft}")).await;
    table.mail("gm", "no APPROVE line of its own");
    table.reply_as("gm", &format!("APPROVE 1 {}\n\n-----Original Message-----\n{draft}", table.code())).await;
    assert_eq!((table.position("Guard"), table.ghosts_at(), table.status().turn), ("B1".into(), "B1".into(), 2));
}

#[tokio::test]
async fn no_machine_can_keep_an_exchange_of_mail_going() {
    let mut table = Table::with_mailbox().await;
    let key = format!("Subject: Re: x [{}]", table.secrets("Guard").reply_key);
    table.receive(&format!("{key}\nAuto-Submitted: auto-replied"), "ORDERS 1\nmove Hammer C1").await;
    assert_eq!(table.mails("guard", "").len(), 1);
    for signature in ["", "CHECK 1\nhold\nEND"] {
        let before = table.mails("guard", "").len();
        let mut answered = 0;
        // It answers every mail, with no header that gives it away, and with the time in its text.
        while let Some(last) = table.mails("guard", "").get(before + answered - 1) {
            table
                .receive(&key, &format!("Away until {}.\n{signature}\nFrom: campaign@example.org\n{last}", table.now()))
                .await;
            answered += 1;
            assert!(answered <= 5);
        }
    }
    for _ in 0..3 {
        table
            .receive(
                "From: MAILER-DAEMON@example.org",
                "Could not deliver to <orks@example.org>, nor to gm@example.org.",
            )
            .await;
    }
    assert_eq!((table.mails("gm", "came back").len(), table.status().players[0].lines), (1, None));
}

#[tokio::test]
async fn a_key_or_link_in_the_thread_is_replaced_at_once() {
    let mut table = Table::with_mailbox().await;
    let old = table.secrets("Guard");
    let orks = table.secrets("Orks");
    table.post(GUARD, &format!("[quote]{}[/quote]", table.mail("guard", "your army at the start"))).await;
    assert!(table.mail("guard", "posted in the thread").contains(&table.secrets("Guard").reply_key));
    table.receive(&format!("Subject: {}", old.reply_key), "ORDERS 1\ndisband Lord").await;
    assert_eq!((table.status().players[0].lines, table.holder_of(&old.pass)), (None, None));
    table.post(SPECTATOR, &format!("https://example.org/p/{}/", orks.pass)).await;
    assert!(table.secrets("Orks").pass != orks.pass && table.mails("guard", "posted in the thread").len() == 1);
}

#[tokio::test]
async fn a_campaign_can_take_orders_only_privately() {
    let mut table = Table::with(CAMPAIGN, |_| ()).await;
    table.configure("", "private_orders = true");
    table.post(GUARD, "ORDERS 1\nmove Hammer C1").await;
    table.mail("guard", "orders in the thread are not obeyed");
    table.message(ORKS, "ORDERS 1\nmove Horde C1").await;
    table.finish_stage().await;
    assert_eq!((table.position("Guard"), table.position("Orks")), ("B1".into(), "C1".into()));
    assert!(!table.mail("guard", "report on turn 1").contains("safe to post"));
}

#[tokio::test]
async fn a_flood_of_messages_is_refused_once_and_hinders_nobody_else() {
    let mut table = Table::new().await;
    for count in 1..=70 {
        table.board.send(GUARD, demo::DAEMON, &format!("ORDERS 1\nequip Lord {count} pts"));
    }
    table.message(ORKS, "ORDERS 1\nhold").await;
    assert!(table.mail("guard", "orders received").contains("equip Lord 60 pts"));
    assert_eq!((table.mails("guard", "Too many").len(), table.mails("orks", "orders received").len()), (1, 1));
}

#[tokio::test]
async fn if_mail_is_the_trouble_the_gm_hears_by_forum_message() {
    let mut table = Table::new().await;
    let folder = table.folder.path().join("mail");
    std::fs::remove_dir_all(&folder).and_then(|()| std::fs::write(&folder, "in the way")).unwrap();
    table.post(GUARD, "ORDERS 1\nhold").await;
    table.wait_minutes(180).await;
    assert_eq!(table.messages_to(demo::GM, "Trouble with sending mail").len(), 1);
    std::fs::remove_file(folder).unwrap();
    table.wait_minutes(45).await;
    assert_eq!((table.messages_to(demo::GM, "is over").len(), table.mails("guard", "orders received").len()), (1, 1));
}

#[tokio::test]
async fn the_private_block_that_was_sent_last_stands_whichever_is_read_last() {
    let mut table = Table::new().await;
    table.board.send(GUARD, demo::DAEMON, "ORDERS 1\nmove Hammer C1");
    table.jump_to(table.now() + Span::from_mins(1));
    table.send_from_page("Guard", 1, "move Hammer A1");
    table.finish_stage().await;
    assert_eq!(table.position("Guard"), "A1");
}

#[tokio::test]
async fn what_is_typed_below_the_end_of_the_order_box_counts() {
    let mut table = Table::new().await;
    table.send_from_page("Guard", 1, "ORDERS 1\r\nhold Ghosts\r\nEND\r\nmove Hammer C1\r\n");
    table.finish_stage().await;
    assert_eq!(table.position("Guard"), "C1");
}

#[tokio::test]
async fn a_code_is_sent_again_on_request_until_the_account_is_told_of_its_limit() {
    let mut table = Table::new().await;
    for _ in 0..2 {
        table.message(GUARD, "ORDERS 1\nhold\nEND\nemail other@example.org").await;
    }
    assert_eq!(table.mails("other", "Confirm your address").len(), 1);
    for _ in 0..6 {
        table.message(GUARD, "email other@example.org").await;
    }
    assert_eq!((table.mails("other", "").len(), table.messages_to(GUARD, "No code was sent").len()), (5, 1));
}

#[tokio::test]
async fn nothing_else_in_a_message_is_lost_for_its_address_or_for_an_unknown_account() {
    let mut table = Table::new().await;
    table.message(GUARD, "email other@example.org\nMay I have two more days?").await;
    table.mail("gm", "May I have two more days?");
    table.mail("other", "Confirm your address");
    for _ in 0..2 {
        table.message(SPECTATOR, "ORDERS 1\nmove Ghosts B1").await;
    }
    assert_eq!((table.messages_to(SPECTATOR, "does not count").len(), table.mails("gm", "--account 3").len()), (1, 1));
}
