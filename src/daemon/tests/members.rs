//! An army's other players, a second GM, and the garrisons' keeper.

use super::visitor::{texts_of, value_of};
use super::*;

impl Table {
    /// No stage closes until the mailbox has been read.
    async fn finish_stage_with_a_mailbox(&mut self) {
        self.pass_the_deadline().await;
        self.receive("From: spam@example.net", "Hello").await;
        self.approve().await;
    }

    fn secrets_of_member(&self, nick: &str) -> Secrets {
        self.read(|store| {
            secrets::of(&self.process.campaign.keys, store, Holder::Member(store.member(&Name::new(nick))?.unwrap()))
        })
    }
}

#[tokio::test]
async fn a_deputy_has_their_own_link_and_key_until_their_term_is_over() {
    let mut table = Table::with_mailbox().await;
    assert!(table.command("member|add|Nobody|--army=Guard").unwrap_err().to_string().contains("no way to write"));
    assert!(table.command("member|add|Spy|--army=Guard|--account=102").unwrap_err().to_string().contains("Orks"));
    table.command("member|add|Ann|--army=Guard|--account=3|--email=ann@example.org|--until=+6d").unwrap();
    table.wait_minutes(1).await;
    let own = table.secrets_of_member("Ann");
    assert!(table.mail("ann", "Ghosts").contains(&own.reply_key));
    assert!(table.mails("ann", &table.secrets("Guard").reply_key).is_empty());
    assert!(table.mails("guard", &own.reply_key).is_empty() && !table.mails("guard", "Ann now plays").is_empty());

    table.message(GUARD, "ORDERS 1\nmove Hammer C1").await;
    table.mail("ann", "Changed by Ember Guard");
    table.receive(&format!("From: a@example.net\nSubject: {}", own.reply_key), "ORDERS 1\nmove Hammer A1").await;
    assert!(table.mail("guard", "Changed by Ann").contains("move Hammer A1"));
    let mut visitor = table.visitor().await;
    assert!(visitor.get(&format!("p/{}/", own.pass)).await.1.contains("Ghosts"));
    assert_eq!(visitor.post("login", &[("password", &own.pass)]).await.0, 403);
    table.finish_stage_with_a_mailbox().await;
    assert!(table.position("Guard") == "A1" && table.posts_with("results")[0].contains("Ann"));
    table.mail("ann", "report on turn 1");

    table.post(SPECTATOR, "ORDERS 2\nmove Hammer B1").await;
    table.wait_minutes(2 * 24 * 60).await;
    assert_eq!(visitor.get(&format!("p/{}/", own.pass)).await.0, 404);
    table.post(SPECTATOR, "ORDERS 2\nhold").await;
    table.finish_stage_with_a_mailbox().await;
    assert!(table.position("Guard") == "B1" && table.mails("ann", "report on turn 2").is_empty());
    table.assert_replays(2);
}

#[tokio::test]
async fn a_members_leaked_link_is_replaced_alone_and_a_restore_lets_nobody_back_in() {
    let mut table = Table::new().await;
    table.command("member|add|Ann|--army=Guard|--email=ann@example.org").unwrap();
    let (leaked, players) = (table.secrets_of_member("Ann").pass, table.secrets("Guard").pass);
    table.post(ORKS, &format!("Look: {leaked}")).await;
    table.mail("ann", "a new key");
    assert!(table.holder_of(&leaked).is_none() && table.holder_of(&players).is_some());
    assert!(table.mails("guard", "a new key").is_empty());
    let (copy, pass) = (table.back_up(), table.secrets_of_member("Ann").pass);
    table.command("member|remove|ann").unwrap();
    table.put_back(&copy).unwrap();
    table.restart();
    assert_eq!(table.holder_of(&pass), None);
}

#[tokio::test]
async fn a_second_gm_approves_by_line_or_in_the_console_and_the_log_names_them() {
    let mut table = Table::new().await;
    table.command("member|add|Bea|--gm|--account=3|--email=bea@example.org").unwrap();
    table.pass_the_deadline().await;
    let pass = table.secrets_of_member("Bea").pass;
    assert!(table.mails("bea", &pass).len() == 1 && table.mails("bea", &table.secrets("gm").pass).is_empty());
    table.mail("bea", &format!("APPROVE 1 {}", table.code()));
    table.post(SPECTATOR, &format!("APPROVE 1 {}", table.code())).await;
    table.pass_the_deadline().await;

    let mut visitor = table.visitor().await;
    assert_eq!(visitor.post("login", &[("password", &pass)]).await.0, 303);
    let page = visitor.get("gm/draft").await.1;
    let [token, stage, code] = ["token", "stage", "code"].map(|name| value_of(&page, name));
    visitor.post("gm/do", &[("token", &token), ("stage", &stage), ("code", &code), ("command", "approve")]).await;
    table.command("pause").unwrap();
    let log = texts_of(&visitor.get("gm/powers").await.1, "#log small");
    assert_eq!((table.status().turn, log.matches("Bea").count()), (3, 2));
    table.command("member|remove|Bea").unwrap();
    assert_eq!(visitor.get("gm/powers").await.0, 303);
}

#[tokio::test]
async fn a_keeper_is_found_by_nick_gets_the_sheet_and_reports_for_the_garrison_alone() {
    let mut table = Table::new().await;
    table.post(SPECTATOR, "I could play the neutrals.").await;
    let (_, nick) = table.read(Reader::posters).into_iter().find(|(account, _)| account == "3").unwrap();
    table.command(&format!("member|add|{nick}|--garrisons")).unwrap();
    let mut table = table.at_a_siege().await;
    assert!(table.messages_to(SPECTATOR, "Militia").len() == 1 && table.mails("gm", "play the garrison").is_empty());
    table.message(SPECTATOR, "BATTLE 7-1\ndraw").await;
    assert!(table.messages_to(SPECTATOR, "7-1")[0].contains("1-1"));
    table.message(SPECTATOR, "BATTLE 1-1\nwinner Guard\nEND\nORDERS 2\nmove Hammer A1").await;
    table.post(GUARD, "BATTLE 1-1\nwinner Guard").await;
    table.approve().await;
    table.finish_stage().await;
    assert_eq!(table.position("Guard"), "C1");
    table.assert_replays(3);
}
