//! Signing up from the public page.

use super::*;

const LIST: &str = "Codex: Eldar\nHQ: Seer 100 pts\nTroops: 10 Avengers 200 pts\nTroops: 10 Guardians 200 pts";

impl Table {
    async fn code_for(&self, nick: &str, list: &str) -> Option<String> {
        let page = self
            .visitor()
            .await
            .post("join", &[("do", "apply"), ("nick", nick), ("list", list), ("hero_upgrade", "outwitted")])
            .await
            .1;
        Some(page.split("id=\"code\">").nth(1)?[..11].to_owned())
    }

    fn applicants(&self) -> Vec<Option<String>> {
        self.look(applications::waiting).into_iter().map(|application| application.account).collect()
    }

    /// As the forum shows it.
    async fn spectators_nick(&mut self) -> String {
        self.message(SPECTATOR, "hello").await;
        self.read(Reader::senders_of_messages).pop().unwrap().1.name
    }
}

#[tokio::test]
async fn a_code_makes_one_application_and_only_from_the_account_that_it_was_given_for() {
    let mut table = Table::new().await;
    let nick = table.spectators_nick().await;
    assert_eq!(table.code_for(&nick, "HQ: Seer 100 pts").await, None, "an unsound list gets no code");
    let anothers = table.code_for("Somebody Else", LIST).await.unwrap();
    let code = table.code_for(&nick.to_uppercase(), LIST).await.unwrap();
    table.message(SPECTATOR, &anothers).await;
    assert!(table.applicants().is_empty() && table.messages_to(SPECTATOR, "does not work").len() == 1);
    table.post(SPECTATOR, &format!("Here is my code: {}", code.replace('-', " "))).await;
    table.wait_minutes(30).await;
    assert_eq!(table.applicants(), [Some(SPECTATOR.to_string())]);
    assert!(table.mail("gm", "Avengers").contains(&nick) && table.posts_with("Avengers").is_empty());
    table.post(SPECTATOR, &code).await;
    table.wait_minutes(30).await;
    assert_eq!((table.posts_with("does not work").len(), table.applicants().len()), (1, 1));
}

#[tokio::test]
async fn a_code_expires_and_only_so_many_are_given_in_a_day() {
    let mut table = Table::new().await;
    let nick = table.spectators_nick().await;
    let code = table.code_for(&nick, LIST).await.unwrap();
    for number in 1..50 {
        table.code_for(&format!("Bot {number}"), LIST).await.unwrap();
    }
    assert_eq!((table.code_for("One more", LIST).await, table.code_for(&nick, LIST).await), (None, Some(code.clone())));
    table.jump_to(table.now() + Span::from_hours(49));
    table.message(SPECTATOR, &code).await;
    assert!(table.applicants().is_empty() && table.messages_to(SPECTATOR, "does not work").len() == 1);
}
