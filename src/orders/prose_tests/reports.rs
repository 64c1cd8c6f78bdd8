use super::Camp;
use crate::orders::battle;
use crate::rules::battle::report::{Report, UnitReport};
use crate::rules::battle::{Battle, BattleKind, Force, Role, Side};
use crate::rules::state::PlayerId;

const ARMIES: &str = r#"
map = "city field city"
[[player]]
name = "Крамер"
codex = "Imperial Guard"
citadel = "A1"
group = [{ name = "Рота", kind = "line", units = ["Полковник hq 100 pts", "Ветераны troops 10 models 100 pts", "Егеря troops 10 models 100 pts", "Химера none vehicle 55 pts", "Василиск heavy vehicle 125 pts"] }]
[[player]]
name = "Жорик"
codex = "Tyranids"
citadel = "C1"
group = [{ name = "Пасть", kind = "line", units = ["Карнифекс heavy monster 160 pts", "Genestealers troops 12 models 170 pts", "Hierodule heavy vehicle 200 pts"] }]
"#;

/// What Крамер's report comes to, or ✗ if it is refused.
fn meaning(camp: &Camp, text: &str) -> String {
    let game = &camp.setup.game;
    let side = |at: usize| {
        let forces = vec![Force { group: game.players[at].groups[0].name.clone(), came_from: None }];
        Side { player: PlayerId(at), forces, points: 0 }
    };
    let fought = Battle::new(&camp.rules, game.players[0].citadel, BattleKind::Line, side(0), side(1));
    let lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let claims = battle::claims(&battle::read(camp.world(), game, &fought, Some(Role::Attacker), &lines));
    let Some(Ok(report)) = claims.map(|claims| Report::compile(&fought, game, &claims)) else { return "✗".into() };
    let word = |UnitReport { unit, harm, .. }: &UnitReport| {
        let fates = [(harm.fled, " fled"), (harm.damaged, " damaged"), (harm.destroyed, " dead")];
        let fates: String = fates.into_iter().filter_map(|(is, word)| is.then_some(word)).collect();
        let lost = if harm.lost > 0 { format!(" -{}", harm.lost) } else { String::new() };
        format!("; {unit}{lost}{fates}{}", harm.by.as_ref().map_or(String::new(), |killer| format!(" by {killer}")))
    };
    let result = report.winner.map_or("draw", |winner| if winner == Role::Attacker { "won" } else { "lost" });
    report.units.iter().map(word).fold(result.to_owned(), |all, one| all + &one)
}

fn assert_means(table: &[(&str, &str)]) {
    let camp = Camp::of(ARMIES);
    let read = table.iter().map(|&(text, meant)| (text, meaning(&camp, text), meant));
    let wrong: Vec<_> = read.filter(|(_, read, meant)| read != meant).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_winner_is_found_however_a_side_is_called() {
    assert_means(&[
        ("Перехватил жуков и выиграл", "won"),
        ("Рой победил", "lost"),
        ("Победил тиранидов", "won"),
        ("Уступил Жорику", "lost"),
        ("Жорик меня обыграл", "lost"),
        ("Противник разбит", "won"),
        ("Я проиграл, реванш за мной", "lost"),
        ("Усатые победили", "✗"),
    ]);
}

#[test]
fn each_loss_goes_to_its_unit() {
    assert_means(&[
        ("Ничья. Химера и Василиск повреждены, ветераны и егеря целы", "draw; Химера damaged; Василиск damaged"),
        ("Ничья. Ветеранов минус 3, и они сбежали", "draw; Ветераны -3 fled"),
        ("Ничья. Из десяти егерей вернулись трое", "draw; Егеря -7"),
        ("Ничья. Потери: егеря (6 из 10, бежали)", "draw; Егеря -6 fled"),
        ("Ничья. Егеря напали на стилеров и убили четверых", "draw; Genestealers -4"),
        ("Ничья. Химера уничтожена (Карнифекс, тараном)", "draw; Химера dead by Карнифекс"),
        ("Ничья. Василиск разломал карнифекс", "draw; Василиск dead by Карнифекс"),
        ("Ничья\nМои потери:\nВасилиск разломал Hierodule", "draw; Василиск dead by Hierodule"),
        ("Ничья. Карнифекс убил ветерана", "draw; Ветераны -1"),
        ("Draw. I killed a genestealer", "draw; Genestealers -1"),
        ("Ничья. Химера потеряла пушку", "draw; Химера damaged"),
        ("Ничья. Химера сгорела не сделав ни выстрела", "draw; Химера dead"),
    ]);
}

#[test]
fn a_loss_that_is_told_twice_counts_once() {
    assert_means(&[
        ("Ничья. Ветераны потеряли 6 (двое от своей плазмы)", "draw; Ветераны -6"),
        ("Ничья. Ветераны -3 (осталось 7)", "draw; Ветераны -3"),
        ("Ничья. Ветераны потеряли троих.\nИтого: ветераны -3", "draw; Ветераны -3"),
        ("Ничья. Ветераны потеряли троих.\nИтого: ветераны -4", "✗"),
        ("Ничья. Ветераны потеряли троих, потом ещё двоих", "draw; Ветераны -5"),
    ]);
}

#[test]
fn story_is_passed_over_unless_it_may_hide_a_loss() {
    assert_means(&[
        ("Полковник хмуро разглядывал далёкие холмы.\nНичья", "draw"),
        ("Атака отбита, победа за нами. Полковник доволен", "won"),
        ("Ничья. Полковник потерял 2 раны", "draw"),
        ("Ничья. Егеря -1. Химера приказала долго жить", "✗"),
        ("Ничья. Егеря -1. Химера накрылась медным тазом", "✗"),
        ("Ничья. Жорик, подтверди пожалуйста", "draw"),
        ("Ничья. Трое егерей дошли до точки", "✗"),
        ("Ничья. Егерей больше нет", "draw; Егеря dead"),
        ("Ничья. Полковник убит, но встал", "✗"),
        ("Ничья. Химера повреждена, погибли два мельтовика", "✗"),
    ]);
}

#[test]
fn a_number_that_counts_no_dead_is_no_loss() {
    assert_means(&[
        ("Ничья. Василиск одним блином уничтожил генокрадов", "draw; Genestealers dead by Василиск"),
        ("Ничья. С карнифекса сняли 3 раны", "draw"),
        ("Ничья. Егерей стало на 3 меньше", "draw; Егеря -3"),
        ("Ничья. Егеря -2. По опыту выходит всем по 1, Василиску 2", "draw; Егеря -2"),
    ]);
}

#[test]
fn a_report_that_corrects_itself_is_refused() {
    assert_means(&[("Ничья. Карнифекс сжёг Химеру... то есть наоборот", "✗"), ("Ничья. Егеря -3, вернее 4", "✗")]);
}
