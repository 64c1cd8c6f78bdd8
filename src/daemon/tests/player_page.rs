//! What a player's page says and does, over HTTP. `tests/live/player.py` plays a turn on it by touch.

use super::visitor::{Visitor, texts_of, value_of};
use super::*;

struct Tab {
    visitor: Visitor,
    address: String,
}

impl Table {
    async fn tab(&self, player: &str) -> Tab {
        Tab { visitor: self.visitor().await, address: format!("p/{}/", self.secrets(player).pass) }
    }

    fn private_lines(&self, player: &str) -> Vec<String> {
        self.look(|snapshot| {
            Ok(crate::campaign::cycle::outlook::sent(snapshot, &snapshot.log()?, &army_id(player)).private)
        })
    }
}

impl Tab {
    async fn open(&mut self, name: &str) -> String {
        self.visitor.get(&format!("{}{name}", self.address)).await.1
    }

    /// The page that the player then sees.
    async fn post(&mut self, name: &str, fields: &[(&str, &str)]) -> String {
        match self.visitor.post(&format!("{}{name}", self.address), fields).await {
            (303, next) => self.open(next.trim_start_matches("./")).await,
            (_, page) => page,
        }
    }

    async fn send(&mut self, text: &str) -> String {
        self.post("", &[("text", text)]).await
    }
}

#[track_caller]
fn assert_says(page: &str, tone: &str, words: &str) {
    assert!(texts_of(page, &format!(".notice.{tone}")).contains(words), "{}", texts_of(page, ".notice"));
    assert!(tone == "said" || texts_of(page, ".said").is_empty());
}

#[tokio::test]
async fn the_page_says_what_became_of_a_text_and_keeps_what_was_not_obeyed() {
    let mut table = Table::new().await;
    let mut tab = table.tab("Guard").await;
    assert!(texts_of(&tab.open("?sent").await, ".said").is_empty());
    assert_says(&tab.send("move Hammer C1").await, "said", "Received.");
    for (text, tone, words) in [
        ("move Hammer E1", "alarm", "earlier orders stand"),
        ("Dear GM, I am away this week", "alarm", "earlier orders stand"),
        ("CHECK 1\nmove Hammer A1", "attention", "only a check"),
        ("ORDERS 7\nmove Hammer A1", "alarm", "for turn 7"),
        ("BATTLE 1-1\nconfirm ABCD", "alarm", "not clearly one of yours"),
        ("winner Guard\nBoyz lost 3", "alarm", "not clearly one of yours"),
    ] {
        let page = tab.send(text).await;
        assert_says(&page, tone, words);
        assert!(texts_of(&page, "#orders, .notice pre").contains(text.lines().last().unwrap()), "{text}");
        assert_eq!(table.private_lines("Guard"), ["move Hammer C1"], "{text}");
    }
    assert_says(&tab.send("move Hammer C1\nbuild spaceport A1").await, "attention", "1 line is refused");
    table.pass_the_deadline().await;
    let page = tab.post("", &[("turn", "1"), ("text", "move Hammer A1")]).await;
    assert_says(&page, "alarm", "Too late");
    assert_eq!(texts_of(&page, ".notice pre"), "move Hammer A1");
}

#[tokio::test]
async fn lines_outside_a_block_are_read_for_what_they_are() {
    let mut table = Table::new().await;
    let mut tab = table.tab("Guard").await;
    tab.send("build outpost B1\nORDERS 1\nmove Hammer C1\nEND\nmove Ghosts B1").await;
    assert_eq!(table.private_lines("Guard"), ["build outpost B1", "move Hammer C1", "move Ghosts B1"]);

    table = battles::at_battle().await;
    let (mut guard, mut orks) = (table.tab("Guard").await, table.tab("Orks").await);
    assert_says(&guard.send("move Ghosts B1").await, "said", "Kept for turn 2");
    assert_says(&guard.send("winner Guard\nBoyz lost 3").await, "said", "Battle 1-1");
    assert_says(&guard.send("move Ghosts A1\nBATTLE 1-1\nwinner Orks").await, "alarm", "move Ghosts A1");
    assert_says(&orks.send("confirm ZZZZ").await, "alarm", "ZZZZ");
    assert_eq!(table.private_lines("Guard"), ["move Ghosts B1"]);
    let code = value_of(&orks.open("").await, "code");
    assert_says(&orks.send(&format!("confirm {code}")).await, "said", "agreed");
}

#[tokio::test]
async fn a_double_tap_buys_once_and_an_older_tab_overwrites_nothing_unasked() {
    let mut table = Table::new().await;
    let mut tab = table.tab("Guard").await;
    let old = value_of(&tab.open("").await, "version");
    for _ in 0..2 {
        let page = tab.post("", &[("version", &old), ("text", "ORDERS 1 +\nequip Lord 5 pts")]).await;
        assert_says(&page, "said", "Received.");
    }
    assert_eq!(table.private_lines("Guard"), ["equip Lord 5 pts"]);
    table.message(GUARD, "ORDERS 1\nmove Ghosts B1").await;
    let page = tab.post("", &[("version", &old), ("text", "move Hammer C1")]).await;
    assert_eq!([texts_of(&page, ".alarm pre"), texts_of(&page, "#orders")], ["move Ghosts B1", "move Hammer C1"]);
    assert_eq!(table.private_lines("Guard"), ["move Ghosts B1"]);
    tab.post("", &[("version", &value_of(&page, "version")), ("text", "move Hammer C1")]).await;
    assert_eq!(table.private_lines("Guard"), ["move Hammer C1"]);
}

#[tokio::test]
async fn orders_for_a_turn_that_has_not_opened_are_checked_as_far_as_is_known() {
    let mut awaiting_approval = Table::new().await;
    awaiting_approval.post(GUARD, "ORDERS 1\nmove Hammer C1").await;
    awaiting_approval.pass_the_deadline().await;
    for table in [awaiting_approval, battles::at_battle().await] {
        let text = "move Ghosts E1\nequip Lord 5 pts";
        let parts = table.tab("Guard").await.post("plan?parts", &[("text", text), ("do", "group Hammer")]).await;
        assert!(texts_of(&parts, ".provisional").contains("as far as is known"));
        assert_eq!(texts_of(&parts, "#verdict .mark"), "✗✓");
        assert!(texts_of(&parts, "#place").contains("line group at C1"));
    }
}

#[tokio::test]
async fn pages_follow_a_moved_deadline_and_a_correction() {
    let mut table = Table::new().await;
    table.finish_stage().await;
    let mut tab = table.tab("Guard").await;
    let map = tab.visitor.get("stage-1.svg").await.1;
    table.command("deadline|2027-04-20 18:00").unwrap();
    table.command("set|owner|C1|Orks").unwrap();
    for page in [tab.visitor.get("").await.1, tab.open("").await, tab.open("stage-1.html").await] {
        assert!(page.contains("20 April") && !page.contains("12 March"), "{page}");
    }
    assert!(tab.open("deadline.ics").await.contains("DTSTART:20270420T"));
    assert_ne!(tab.visitor.get("stage-1.svg").await.1, map);
    assert!(texts_of(&tab.post("plan?parts", &[("do", "touch C1")]).await, "#place .who").contains("Orks"));
}

#[tokio::test]
async fn the_battle_form_writes_what_was_chosen_and_gives_a_wrong_one_back() {
    for language in ["en", "ru"] {
        let table = battles::at_battle().await;
        table.command(&format!("contact|Guard|--language|{language}")).unwrap();
        let mut guard = table.tab("Guard").await;
        let [own, theirs] = ["Guard", "Orks"].map(|player| {
            let army = table.army(player);
            let role = table.look(|now| Ok(now.game.battles[0].role_of(now.game.find_player(&army.name).unwrap())));
            format!(
                "{}-{}",
                role.unwrap() as usize,
                army.units().find(|unit| unit.name.as_str() == "First").unwrap().id
            )
        });
        let [lost, fled, fate, by] = [("lost", &own), ("fate", &own), ("fate", &theirs), ("by", &theirs)]
            .map(|(field, key)| format!("{field}-{key}"));
        let form = |count| {
            [
                ("battle", "1-1"),
                ("act", "report"),
                ("winner", "draw"),
                (&*lost, count),
                (&*fled, "fled"),
                (&*fate, "destroyed"),
                (&*by, "First"),
            ]
        };
        let page = guard.post("battle", &form("11")).await;
        assert!(
            texts_of(&page, ".alarm").contains("10")
                && value_of(&page, "battle") == "1-1"
                && page.contains("value=\"11\"")
        );
        guard.post("battle", &form("3")).await;
        let told = texts_of(&table.tab("Orks").await.open("").await, ".versions");
        assert!(["A draw", "lost 3, fled", "destroyed by First"].iter().all(|words| told.contains(words)), "{told}");
    }
}

#[tokio::test]
async fn a_scouted_territory_shows_what_was_found_and_how_long_ago() {
    let unguarded = CAMPAIGN.replace("at = \"D1\"", "at = \"E1\"");
    let mut table = Table::with(&unguarded.replace("\"stealth\",", "\"stealth\", at = \"D1\","), |_| ()).await;
    while table.read(|store| Ok(store.secrets_filed_for(&army_id("Guard"))?[0].1.scouted().count() == 0)) {
        assert!(table.status().turn < 9);
        table.finish_stage().await;
    }
    let turn = table.status().turn - 1;
    let mut tab = table.tab("Guard").await;
    let found = format!("Scouted in turn {turn}, the last one");
    assert!(texts_of(&tab.post("plan?parts", &[("do", "touch D1")]).await, "#place").contains(&found));
    tab.send("move Ghosts C1").await;
    table.finish_stage().await;
    assert!(tab.open("").await.contains(&format!("Scouted in turn {turn}, 2 turns ago")));
}

/// Every answer that Orks and a stranger can get, from a game's first turn to its second.
async fn all_that_others_see(campaign: &str, secret_orders: &str) -> Vec<String> {
    let mut table = Table::with(campaign, |_| ()).await;
    table.wait_minutes(1).await;
    table.post(GUARD, "ORDERS 1\nmove Hammer C1").await;
    table.post(ORKS, "ORDERS 1\nmove Horde C1").await;
    table.send_from_page("Guard", 1, secret_orders);
    let mut tab = table.tab("Orks").await;
    let mut seen = Vec::new();
    for step in 0..4 {
        for name in ["", "?sent", "deadline.ics", "stage-0.html", "stage-1.html", "stage-1.svg", "stage-1.json"] {
            seen.push(tab.open(name).await);
        }
        for name in ["", "join", "stage-0.svg", "stage-1.svg", "stage-1.json"] {
            seen.push(tab.visitor.get(name).await.1);
        }
        let touches = ["A1", "B1", "C1", "D1", "E1"].map(|place| format!("touch {place}"));
        let others =
            ["group Horde", "group Ghosts", "unit Boyz", "unit Snipers", "recruiting Horde", "add disband Snipers"];
        for command in touches.iter().map(String::as_str).chain(others) {
            seen.push(tab.post("plan?parts", &[("text", "move Horde B1"), ("group", "Horde"), ("do", command)]).await);
        }
        seen.push(tab.post("check", &[("text", "move Ghosts B1")]).await);
        seen.push(tab.post("battle", &[("battle", "1-1"), ("act", "report")]).await);
        seen.push(tab.send("recruit Horde Snipers").await);
        seen.push(tab.visitor.post("join", &[("do", "check"), ("nick", "Guard"), ("list", sign_up::ROSTER)]).await.1);
        if step % 2 == 0 { table.pass_the_deadline().await } else { table.approve().await }
    }
    seen.iter().map(|page| page.replace(table.process.config.settings.thread.authority(), "")).collect()
}

#[tokio::test]
async fn one_players_secrets_change_no_answer_that_anyone_else_can_get() {
    let secretive = CAMPAIGN
        .replace("owns = [\"B1\"]", "owns = [\"B1\"]\ntreasury = 777")
        .replace("Snipers elite 5 models 500", "Spies elite 9 models 900")
        .replace("Take the far city.", "Another goal.");
    let plain = all_that_others_see(CAMPAIGN, "hold Ghosts").await;
    let other = all_that_others_see(&secretive, "evade Ghosts\nequip Spies 50 pts").await;
    assert!(plain.iter().any(|page| page.contains("Battle 1-1")));
    plain.iter().zip(&other).for_each(|(one, other)| assert_eq!(one, other));
}
