//! Applications, before the campaign and during it.

use super::*;

pub const ROSTER: &str = "ROSTER\nname Third\ncodex eldar\nabout Proud, and slow to forgive.\nform Spear line\nrecruit Spear Seer hq 100 pts hero
recruit Spear Kin troops 10 models 200 pts\nrecruit Spear Kin\nupgrade Seer champion\nEND";

fn accept(table: &Table, citadel: &str) -> Result<String> {
    table.accept_first_application(citadel, Some("third@example.org"))
}

#[tokio::test]
async fn a_campaign_with_no_players_takes_rosters_until_the_gm_starts_it() {
    let mut table = Table::with("map = 'city field city'", |_| ()).await;
    table.wait_minutes(1).await;
    let invitation = table.posts_with("sign-up is open").remove(0);
    let post = table.post(SPECTATOR, &ROSTER.replace("recruit Spear Kin\n", "")).await;
    assert!(table.posts_with("needs correcting")[0].contains("at least 2 Troops") && accept(&table, "A1").is_err());
    table.board.edit(post, &invitation);
    table.wait_minutes(11).await;
    assert!(table.posts_with("needs correcting").is_empty(), "the invitation's own example must be a sound roster");
    table.board.edit(post, ROSTER);
    table.jump_to(table.now() + Span::from_hours(24 * 30));
    table.wait_minutes(11).await;
    assert!(table.mail("gm", "Proud, and slow to forgive.").contains("Codex: Eldar"));
    accept(&table, "A1").unwrap();
    assert_eq!((table.status().state, table.status().applications), (State::SignUp, 0));
    table.command("start").unwrap();
    table.post(SPECTATOR, "ORDERS 1\nmove Spear B1").await;
    assert!(
        table.mail("third", "your army at the start").contains("Kin 2")
            && table.mails("third", "already have an army").is_empty()
    );
    table.finish_stage().await;
    assert_eq!((table.position("Third"), table.army("Third").treasury), ("B1".into(), 1000 + 200));
    table.assert_replays(1);
}

#[tokio::test]
async fn a_player_can_join_late_but_not_on_anothers_citadel() {
    let mut table = Table::new().await;
    table.finish_stage().await;
    let email = Some("third@example.org".into());
    table
        .execute(&GmCommand::AddApplication {
            name: "Late".into(),
            account: Some("3".into()),
            email,
            roster: ROSTER.into(),
        })
        .unwrap();
    assert!(accept(&table, "E1").unwrap_err().to_string().contains("citadel of Orks"));
    accept(&table, "C1").unwrap();
    table.post(SPECTATOR, "ORDERS 2\nbuild outpost C1").await;
    assert!(table.mails("third", "your roster is with the GM").is_empty());
    table.mail("third", "Work begins on the outpost");
    table.finish_stage().await;
    assert!(table.posts_with("Turn 2: results")[0].contains("Joins the campaign"));
    table.assert_replays(2);
}

#[tokio::test]
async fn no_units_id_can_be_worked_out_from_its_name() {
    let mut table = Table::new().await;
    table.post(SPECTATOR, ROSTER).await;
    accept(&table, "C1").unwrap();
    table.post(GUARD, "ORDERS 1\nrecruit Ghosts Scouts troops 100 pts infiltrate").await;
    table.finish_stage().await;
    let armies = table.look(|snapshot| Ok(snapshot.game.players.clone()));
    assert_eq!((armies.len(), armies[0].units().count()), (3, 5));
    for army in &armies {
        assert!(army.units().all(|unit| unit.id != crate::rules::unit::short_id("", &army.name, &unit.name, 0)));
        assert!(
            crate::web::static_site(&table.process.campaign, table.now())
                .unwrap()
                .iter()
                .all(|(_, page)| !page.contains(&army.id_salt))
        );
    }
}
