//! The slips that a GM makes in the console, and what each must come to.

use super::visitor::{Visitor, texts_of};
use super::*;

pub struct Console {
    visitor: Visitor,
    pub page: String,
}

impl Table {
    pub(super) async fn console(&self) -> Console {
        let mut visitor = self.visitor().await;
        visitor.log_in(self).await;
        Console { visitor, page: String::new() }
    }

    async fn with_an_applicant(mut self) -> (Self, String) {
        self.post(SPECTATOR, sign_up::ROSTER).await;
        let page = format!("application-{}", self.look(applications::waiting)[0].receipt.number);
        (self, page)
    }
}

impl Console {
    pub async fn open(&mut self, name: &str) -> &str {
        self.page = self.visitor.get(&format!("gm/{name}")).await.1;
        &self.page
    }

    /// What a browser would send of the first form that holds `marker`.
    fn form(&self, marker: &str) -> Vec<(String, String)> {
        let html = scraper::Html::parse_document(&self.page);
        let css = |text| scraper::Selector::parse(text).unwrap();
        let form = html.select(&css("form")).find(|form| form.html().contains(marker)).expect(marker);
        let sent = |control: scraper::ElementRef| {
            let is_off =
                matches!(control.attr("type"), Some("checkbox" | "radio")) && control.attr("checked").is_none();
            let option = control.select(&css("option[selected]")).next().or(control.select(&css("option")).next());
            let value = option.map_or(control.attr("value"), |option| option.attr("value").or(option.text().next()));
            (!is_off).then(|| (control.attr("name").unwrap().to_owned(), value.unwrap_or_default().to_owned()))
        };
        form.select(&css("[name]")).filter_map(sent).collect()
    }

    /// Returns what the next page says of it.
    async fn send(&mut self, form: &[(String, String)], typed: &[(&str, &str)]) -> String {
        let kept = form.iter().filter(|(name, _)| typed.iter().all(|(own, _)| own != name));
        let fields: Vec<(&str, &str)> =
            kept.map(|(name, value)| (&**name, &**value)).chain(typed.iter().copied()).collect();
        self.page = match self.visitor.post("gm/do", &fields).await {
            (303, next) => self.visitor.get(&format!("gm/{next}")).await.1,
            (_, page) => page,
        };
        texts_of(&self.page, ".said, .alarm")
    }

    pub async fn fill(&mut self, marker: &str, typed: &[(&str, &str)]) -> String {
        self.send(&self.form(marker), typed).await
    }
}

#[tokio::test]
async fn each_reason_says_who_reads_it_and_a_double_click_counts_once() {
    let table = Table::new().await;
    let mut console = table.console().await;
    let page = console.open("powers").await;
    for (form, readers) in
        [("#pause", "in the thread"), ("#set_treasury", "players concerned"), ("#revoke", "Only you")]
    {
        assert!(texts_of(page, form).contains(readers), "{form}");
    }
    for (marker, typed, answer) in [("set treasury", &[("points", "+50")][..], "treasury"), ("\"pause\"", &[], "aused")]
    {
        let form = console.form(marker);
        for _ in 0..2 {
            let said = console.send(&form, typed).await;
            assert!(said.contains(answer) && !said.contains("Nothing was changed"), "{said}");
        }
    }
    assert_eq!(table.army("Guard").treasury, 50);
}

#[tokio::test]
async fn a_refused_form_comes_back_filled_in_with_the_mistake_at_its_field() {
    let table = Table::new().await;
    let mut console = table.console().await;
    console.open("powers").await;
    console.fill("set owner", &[("territory", "Z9"), ("player", "Orks"), ("reason", "a gift")]).await;
    let form = console.form("aria-invalid");
    for (name, value) in [("territory", "Z9"), ("player", "Orks"), ("reason", "a gift")] {
        assert!(form.contains(&(name.into(), value.into())), "{name}");
    }
    assert!(texts_of(&console.page, "#set_owner[open] label:has([aria-invalid]) + #mistake").contains("Z9"));
    assert!(console.fill("aria-invalid", &[("territory", "C1")]).await.contains("C1"));
}

#[tokio::test]
async fn corrections_go_with_a_rejected_draft_and_all_of_them_show_in_the_difference() {
    let mut table = Table::new().await;
    table.pass_the_deadline().await;
    table.command("set|treasury|Guard|777").unwrap();
    table.command("set|treasury|Orks|888").unwrap();
    let changes = texts_of(table.console().await.open("draft").await, "#changes ins");
    assert!(changes.contains("777") && changes.contains("888"), "{changes}");
    assert!(table.command("deadline|+2d").unwrap_err().to_string().contains("--yes"));
    assert!(table.command("reject").unwrap().contains("went with it (2)"));
    table.post(GUARD, "ORDERS 1\nbuild outpost B1").await;
    table.finish_stage().await;
    assert_eq!(table.army("Guard").treasury, 100);
    table.assert_replays(1);
}

#[tokio::test]
async fn a_deadline_that_is_moved_in_a_pause_holds_after_it() {
    let mut table = Table::new().await;
    table.command("pause").unwrap();
    table.wait_minutes(5).await;
    table.command("deadline|2027-03-02 09:00").unwrap();
    table.command("resume").unwrap();
    assert_eq!(table.deadline().to_string(), "2027-03-02T09:00:00Z");
}

#[tokio::test]
async fn a_citadel_on_anothers_land_is_asked_about_and_a_late_army_is_shown_with_its_turn() {
    let wider = CAMPAIGN.replace("field city", "field city field").replace("[\"D1\"]", "[\"D1\", \"F1\"]");
    let mut table = Table::with(&wider, |_| ()).await;
    table.board.post(GUARD, "ORDERS 1\nmove Hammer C1");
    table.post(ORKS, "ORDERS 1\nmove Horde C1").await;
    table.finish_stage().await;
    let (table, application) = table.with_an_applicant().await;
    let mut console = table.console().await;
    assert!(texts_of(console.open(&application).await, ".document").contains("Spectator"));
    let typed = [("citadel", "F1"), ("email", "new@example.org"), ("goal-gold", "Win."), ("wins-gold", "3")];
    assert!(console.fill("application accept", &typed).await.contains("belongs to Orks"));
    let said = console.fill("application accept", &[("take_their_land", "on")]).await;
    assert!(said.contains("for turn 2"), "{said}");
    assert!(console.page.contains("first orders in turn 2"));
    let name = table.look(|snapshot| snapshot.arriving()).remove(0).name;
    let own = console.visitor.get(&format!("p/{}/", table.secrets(name.as_str()).pass)).await;
    assert!(own.0 == 200 && own.1.contains("lands at F1"));
}

#[tokio::test]
async fn only_the_report_that_was_shown_is_upheld_and_a_result_is_a_form() {
    let mut table = battles::at_battle().await;
    table.post(GUARD, "BATTLE 1-1\nwinner Guard\nBoyz lost 2").await;
    let mut console = table.console().await;
    console.open("").await;
    table.post(GUARD, "BATTLE 1-1\nwinner Guard\nBoyz lost 9").await;
    assert!(console.fill("battle uphold", &[]).await.contains("has changed their report"));
    assert!(console.form("battle result").iter().any(|(name, value)| name.starts_with("lost-") && value == "9"));
    console.fill("battle result", &[("winner", "draw")]).await;
    assert!(console.fill("battle result", &[]).await.contains("so already"));
    table.approve().await;
    assert!(table.posts_with("after the battles")[0].contains("draw"));
}

#[tokio::test]
async fn a_replaced_players_roster_does_not_come_back() {
    let (mut table, _) = Table::new().await.with_an_applicant().await;
    table.accept_first_application("C1", Some("new@example.org")).unwrap();
    table.wait_minutes(11).await;
    let name = table.look(|snapshot| Ok(snapshot.game.players[2].name.clone()));
    table.command(&format!("replace|{name}|--email|heir@example.org")).unwrap();
    table.wait_minutes(11).await;
    assert!(table.look(applications::waiting).is_empty());
}

#[tokio::test]
async fn a_command_that_changes_nothing_says_so() {
    let table = battles::at_battle().await;
    for line in [
        "deadline|2027-04-20 18:00",
        "set|retreat|Guard|Hammer|B1",
        "battle|1-1|void",
        "contact|Orks|--language|ru",
        "retire|Orks",
        "set|unit|Guard|Hammer|Lord xp 3",
    ] {
        assert!(!table.command(line).unwrap().contains("so already"), "{line}");
        assert!(table.command(line).unwrap().contains("so already"), "{line}");
    }
}

#[tokio::test]
async fn a_unit_or_a_quest_is_changed_only_in_what_was_given() {
    let table = Table::new().await;
    let first = || table.army("Guard").groups[0].units[1].clone();
    table.command("set|unit|Guard|Hammer|First lost 3 xp 5 has rangefinders").unwrap();
    table.command("set|unit|Guard|Hammer|First 220 pts").unwrap();
    let was = first();
    assert_eq!((was.description.price, was.models(), was.xp, was.upgrades.len()), (220, 7, 5, 1));
    let mut console = table.console().await;
    console.open("army-0").await;
    console.fill("value=\"First\"", &[("lost", "1")]).await;
    assert_eq!(first(), crate::rules::unit::Unit { lost: 1, ..was });
    assert!(console.fill("set quest", &[]).await.contains("so already"));
    console.fill("set quest", &[("reward-bronze", "90")]).await;
    assert_eq!(
        table.army("Guard").quest.values().map(|goal| (goal.bonus, goal.conditions.len())).collect::<Vec<_>>(),
        [(90, 1), (0, 1)]
    );
}

#[tokio::test]
async fn logging_out_ends_the_cookie() {
    let table = Table::new().await;
    let mut visitor = table.console().await.visitor;
    let cookie = visitor.cookie.clone();
    table.visitor().await.post("logout", &[]).await;
    assert_eq!(visitor.get("gm/").await.0, 200, "a stranger logs nobody out");
    visitor.post("logout", &[]).await;
    visitor.cookie = cookie;
    assert_eq!(visitor.get("gm/").await.0, 303);
    visitor.log_in(&table).await;
}

#[tokio::test]
async fn settings_are_written_into_their_files_with_the_comments_kept() {
    let mut table = Table::new().await;
    let mut console = table.console().await;
    console.open("settings").await;
    assert!(console.fill("\"settings\"", &[("gm_email", "nobody")]).await.contains("nobody"));
    console.fill("\"settings\"", &[("gm_email", "me@example.org"), ("weekday", "7"), ("clock", "21:30")]).await;
    console.open("settings").await;
    assert!(console.fill("\"settings\"", &[("clock", "10:00"), ("buildings.0.cost", "dear")]).await.contains("dear"));
    assert!(!std::fs::read_to_string(table.folder.path().join("config.toml")).unwrap().contains("\"0 10 "));
    console.open("settings").await;
    let numbers = [("buildings.0.cost", "175"), ("army.territory_limit", "4000")];
    console.fill("\"settings\"", &[&numbers[..], &[("weekday", "7"), ("clock", "21:30")]].concat()).await;
    let text = |name| std::fs::read_to_string(table.folder.path().join(name)).unwrap();
    assert!(
        text("config.toml").starts_with("pictures = false\n# The demo's")
            && text("config.toml").contains("\"30 21 * * 0\"")
    );
    assert_eq!(text("rules.toml").replace("175", "150").replace("= 4000 ", "= 3000 "), crate::files::ruleset::BUILT_IN);
    table.restart();
    assert_eq!(table.read(|store| store.rules_for(2)).army.territory_limit, 4000);
}

#[tokio::test]
async fn a_campaign_with_no_mail_is_played_through_private_messages() {
    let mut table = Table::with(CAMPAIGN, |_| ()).await;
    table.rewrite("config.toml", "[mail]\nfrom = \"turnwarden <campaign@example.org>\"\nfolder = \"mail\"\n", "");
    // The campaign that is there was founded with mail.
    table.configure(
        "",
        "database = 'new.db'
backups = 'new'",
    );
    table.post(GUARD, "ORDERS 1\nmove Hammer C1").await;
    table.pass_the_deadline().await;
    table.wait_minutes(11).await;
    assert!(table.messages_to(demo::GM, &table.code()).concat().contains("in the console"));
    table.message(demo::GM, &format!("APPROVE 1 {}", table.code())).await;
    assert_eq!(table.messages_to(GUARD, "report on turn 1").len(), 1);
    assert!(table.status().outbox.is_empty() && table.mails("guard", "").is_empty());
}

#[tokio::test]
async fn the_gm_answers_an_applicants_questions_beside_the_list_and_a_quest_outlives_an_undo() {
    let mut table = Table::with("map = 'city field field city'", |_| ()).await;
    table
        .post(SPECTATOR, "Orks\nHQ: Boss - 100\nTroops: Boyz (20) - 200\nTroops: Grots (20) - 200\nHeavy: Zog - 120")
        .await;
    let page = |table: &Table| format!("application-{}", table.look(applications::waiting)[0].receipt.number);
    let mut console = table.console().await;
    assert!(texts_of(console.open(&page(&table)).await, "ol li:nth-child(5)").contains("Zog"));
    assert!(console.fill("application answer", &[("text", "no idea")]).await.contains("of these lines"));
    let said = console.fill("application answer", &[("text", "5: vehicle\nupgrade Boss champion")]).await;
    assert!(said.contains("Zog: Heavy, vehicle") && said.contains("The hero is Boss"), "{said}");
    console.open(&page(&table)).await;
    console.fill("application accept", &[("goal-gold", "Rule them all.")]).await;
    console.open("powers").await;
    console.fill("\"undo\"", &[]).await;
    assert!(console.open(&page(&table)).await.contains("Rule them all."));
}

#[tokio::test]
async fn the_gm_need_not_wait_for_the_next_poll() {
    let mut table = Table::new().await;
    table.board.post(GUARD, "ORDERS 1\nhold");
    let mut console = table.console().await;
    console.open("").await;
    console.fill("\"read\"", &[]).await;
    table.wait_minutes(1).await;
    assert_eq!(table.status().players[0].lines, Some(1));
}
