//! Diplomacy, garrisons, events, announcements and the chronicle, as the GM and the players meet them.

use super::visitor::texts_of;
use super::*;
use crate::campaign::gm::HouseRule;
use crate::files::source::Source;

const UNITS: &str = "Warden hq 100 pts\nMilitia troops 20 models 400 pts";

impl Table {
    /// Hammer has attacked the garrison at C1.
    pub(super) async fn at_a_siege(mut self) -> Self {
        let garrison = HouseRule::Garrison { name: "Hive Watch".into(), territory: "C1".into(), units: UNITS.into() };
        self.execute(&GmCommand::House(garrison)).unwrap();
        self.post(GUARD, "ORDERS 1\nmove Hammer C1").await;
        self.finish_stage().await;
        self
    }

    fn add_events(&self, text: &str) -> Result<String> {
        self.execute(&GmCommand::House(HouseRule::Events(Source::typed(text))))
    }

    fn garrison_points(&self) -> Option<u64> {
        self.look(|snapshot| Ok(snapshot.game.standing_garrisons().next().map(|(_, group)| group.points())))
    }
}

#[tokio::test]
async fn diplomacy_is_switched_in_mid_campaign_and_survives_a_rollback_and_a_restore() {
    let mut table = Table::new().await;
    table.message(GUARD, "ORDERS 1\nI offer Orks a truce").await;
    table.mail("guard", "Diplomacy is off");
    table.command("diplomacy|on").unwrap();
    table.wait_minutes(1).await;
    table.mail("guard", "secretly offered a truce");
    table.finish_stage().await;
    assert!(table.posts_with("made a truce").is_empty() && table.posts_with("Diplomacy is on").len() == 1);
    let copy = table.back_up();
    table.mail("orks", "To accept, order");
    let page = table.visitor().await.get(&format!("p/{}/", table.secrets("Orks").pass)).await.1;
    assert!(texts_of(&page, "#diplomacy").contains("Accept a truce"));
    table.post(ORKS, "ORDERS 2\ntruce Guard\nmove Horde C1").await;
    table.finish_stage().await;
    assert_eq!(table.posts_with("Guard and Orks have made a truce").len(), 1);
    table.command("rollback|2|--yes").unwrap();
    table.finish_stage().await;
    assert_eq!(table.posts_with("Guard and Orks have made a truce").len(), 2);

    // It ends only with the turn, so that nobody is attacked without warning.
    table.command("diplomacy|off").unwrap();
    table.post(GUARD, "ORDERS 3\nmove Hammer C1").await;
    table.finish_stage().await;
    assert_eq!((table.position("Guard"), table.posts_with("every pact has ended").len()), ("B1".into(), 1));
    table.assert_replays(4);
    table.put_back(&copy).unwrap();
    table.restart();
    assert_eq!(table.look(|snapshot| Ok(snapshot.game.diplomacy.offers.len())), 1);
}

#[tokio::test]
async fn the_gm_gets_a_garrisons_sheet_and_confirms_its_battle_in_the_thread() {
    let mut table = Table::new().await.at_a_siege().await;
    assert!(table.mail("gm", "you play the garrison").contains("Militia"));
    assert!(table.posts_with("Militia").is_empty() && table.mails("orks", "Militia").is_empty());
    assert!(table.command("garrison|remove|Hive Watch").is_err());
    table.post(GUARD, "BATTLE 1-1\nwinner Hive Watch\nMilitia lost 5").await;
    let asked = table.mail("gm", "\nconfirm ");
    let confirmation = asked.lines().find(|line| line.starts_with("confirm ")).unwrap();
    table.post(ORKS, &format!("BATTLE 1-1\n{confirmation}")).await;
    assert!(table.status().draft.is_none());
    table.post(demo::GM, &format!("BATTLE 1-1\n{confirmation}")).await;
    table.approve().await;
    assert_eq!(table.garrison_points(), Some(400));
    table.command("garrison|remove|hive watch").unwrap();
    assert_eq!(table.garrison_points(), None);
    table.assert_replays(2);
}

#[tokio::test]
async fn an_event_is_secret_until_the_turn_before_and_is_kept_when_a_draft_is_rejected() {
    let mut table = Table::new().await;
    let too_early = table.add_events("[[event]]\ntext = 'Now.'\nturn = 1").unwrap_err();
    assert!(too_early.to_string().contains("turn 2 at the earliest"));
    table.add_events("[[event]]\ntext = 'Comet.'\nturn = 3\n[[event]]\ntext = 'Plague.'\nturn = 3").unwrap();
    table.command("event|remove|2").unwrap();
    table.pass_the_deadline().await;
    table.add_events("[[event]]\ntext = '[b]Storm[/b].'\nturn = 2\nclose = ['C1']\npoints = { Guard = -40 }").unwrap();
    table.command("reject").unwrap();
    table.finish_stage().await;
    assert!(table.posts_with("Storm").len() == 1 && table.posts_with("[b]Storm").is_empty());
    let page = table.visitor().await.get(&format!("p/{}/", table.secrets("Guard").pass)).await.1;
    assert!(page.contains("Storm") && !page.contains("Comet") && table.posts_with("Comet").is_empty());
    table.post(GUARD, "ORDERS 2\nmove Hammer C1").await;
    assert!(table.mail("guard", "closed to entry by an event").contains("−40 from an event"));
    table.command("event|deck").unwrap();
    assert!(table.command("event|deck").unwrap().contains("already"));
    table.finish_stage().await;
    assert!(table.posts_with("Comet")[0].contains("turn2/event/") && table.posts_with("Plague").is_empty());
    table.assert_replays(2);
}

#[tokio::test]
async fn the_consoles_forms_set_each_house_rule_and_post_an_announcement() {
    let mut table = Table::new().await;
    let mut console = table.console().await;
    console.open("house").await;
    console.fill("\"announce\"", &[("text", "No games *this* week.")]).await;
    assert!(console.fill("\"diplomacy\"", &[]).await.contains("turned on"));
    let mut garrison = [("garrison_name", "Улей"), ("territory", "B1"), ("text", UNITS)];
    assert!(console.fill("add_garrison", &garrison).await.contains("B1"));
    garrison[1].1 = "C1";
    console.fill("add_garrison", &garrison).await;
    // What the form shows of it is read back as the same.
    let shown = texts_of(&console.page, "#garrisons details:first-of-type textarea");
    console.fill("change_garrison", &[("text", &shown.replace("400", "300"))]).await;
    assert_eq!(table.garrison_points(), Some(400));
    let event = [("event_text", "Rain."), ("event_percent", "−50 %"), ("whose", "terrain city"), ("event_close", "D1")];
    console.fill("event add", &event).await;
    assert!(texts_of(&console.page, "#events").contains("Rain. Income from city: −50%. Closed to entry: D1."));
    table.wait_minutes(1).await;
    assert_eq!(table.posts_with("week.").len(), 1);
}

#[tokio::test]
async fn the_chronicle_shows_a_story_by_consent_and_secrets_only_at_the_end() {
    let mut table = battles::at_battle().await;
    table.command("battle|1-1|forfeit|Guard").unwrap();
    table.command("rename|Guard|Zealots").unwrap();
    table.approve().await;
    let mut visitor = table.visitor().await;
    let story = format!("p/{}/story", table.secrets("Guard").pass);
    visitor.post(&story, &[("story", "Born of <ash>.")]).await;
    let page = texts_of(&visitor.get("chronicle.html").await.1, "main");
    assert!(page.contains("at C1, against Orks") && page.contains("at C1, against Guard"), "{page}");
    assert!(["ash>", "Lord", "Ghosts", "far city"].iter().all(|secret| !page.contains(secret)));
    visitor.post(&story, &[("story", "Born of <ash>."), ("is_public", "on")]).await;
    let page = texts_of(&visitor.get("chronicle.html").await.1, "main");
    assert!(page.contains("Born of <ash>.") && page.contains("Hero: Lord") && !page.contains("Boss"));

    table.message(GUARD, "ORDERS 2\nmove Ghosts B1\nWrite to me at guard@example.org").await;
    table.command("award|Zealots|gold").unwrap();
    table.finish_stage().await;
    let files = crate::web::static_site(&table.process.campaign, table.now()).unwrap();
    let (_, page) = files.iter().find(|(name, _)| name == "chronicle.html").unwrap();
    assert!(page.contains("far city") && page.contains("Snipers") && page.contains("A1 → B1"));
    assert!(
        files.iter().all(|(_, text)| !text.contains("example.org") && !text.contains(&table.secrets("Guard").pass))
    );
}
