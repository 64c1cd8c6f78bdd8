//! One sender harms only themselves.

use super::sign_up::ROSTER;
use super::*;

impl Table {
    fn stored_bytes(&self) -> u32 {
        let size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
        self.process.campaign.store.tamper(|database| database.query_row(size, [], |row| row.get(0)))
    }

    /// Within one poll.
    async fn assert_orks_are_answered(&mut self) {
        let before = self.mails("orks", "orders received").len();
        self.post(ORKS, &format!("ORDERS 1\nmove Horde {}", ["E1", "C1"][before % 2])).await;
        assert_eq!(self.mails("orks", "orders received").len(), before + 1);
    }
}

/// Lines that do not pack well.
fn noise(seed: usize, lines: usize) -> String {
    (0..lines)
        .map(|line| {
            format!("recruit {}\n", hex::encode(Key::new(b"k").sign(format!("{seed} {line}").as_bytes())).repeat(7))
        })
        .collect()
}

#[tokio::test]
async fn a_roster_of_endless_names_is_refused_like_any_other() {
    let mut table = Table::new().await;
    for lines in [990, 120] {
        table.board.post(SPECTATOR, &format!("ROSTER\n{}", format!("merge{}\n", " a".repeat(240)).repeat(lines)));
        table.assert_orks_are_answered().await;
    }
    assert!(table.mail("gm", "was skipped").contains("too large"));
    assert_eq!(table.posts_with("needs correcting").len(), 1);
}

#[tokio::test]
async fn oversized_posts_are_shown_to_the_gm_and_their_earlier_versions_stand() {
    let mut table = Table::new().await;
    let orders = table.post(GUARD, "ORDERS 1\nmove Hammer C1").await;
    let breaks = format!("ORDERS 1{}hold", "\n".repeat(60_000));
    table.board.edit(orders, &breaks);
    (0..5).for_each(|_| _ = table.board.post(SPECTATOR, &breaks));
    table.assert_orks_are_answered().await;
    table.wait_minutes(30).await;
    assert!(table.mail("gm", &format!("Post {orders} from")).contains("too large"));
    assert_eq!(table.mails("gm", "was skipped").concat().matches("The reason").count(), 6);
    assert_eq!(table.mails("guard", "Your post was not read").len(), 1);
    table.finish_stage().await;
    assert_eq!(table.position("Guard"), "C1");
}

#[tokio::test]
async fn a_strangers_words_are_never_posted() {
    let mut table = Table::new().await;
    let lines = [
        "name PILLS",
        "codex PILLS",
        "about PILLS",
        "PILLS here",
        "form PILLS line",
        "recruit PILLS PILLS hq 9000 pts",
        "upgrade PILLS PILLS",
        "email PILLS",
        "move PILLS PILLS",
    ];
    let post = table.post(SPECTATOR, &format!("ROSTER\n{}", (lines.join("\n") + "\n").repeat(100))).await;
    for first in 0..lines.len() {
        table.board.edit(post, &format!("ROSTER\n{}", [&lines[first..], &lines[..first]].concat().join("\n")));
        table.wait_minutes(11).await;
        let answers = table.posts_with("needs correcting");
        assert!(answers.len() == 1 && answers[0].len() < 2000, "{answers:?}");
        assert_eq!(table.posts_with("").iter().find(|text| text.to_uppercase().contains("PILLS")), None);
    }
}

#[tokio::test]
async fn answers_to_a_flood_merge_and_the_draft_goes_first() {
    let mut table = Table::new().await;
    let before = table.mails("guard", "").len();
    table.jump_to(table.deadline() - Span::from_secs(1));
    for number in 0..50 {
        table.board.send(
            GUARD,
            demo::DAEMON,
            &(0..20).map(|n| format!("CHECK 1\nmove Hammer Z{number}{n}\n")).collect::<String>(),
        );
    }
    table.jump_to(table.deadline() + Span::from_secs(1));
    table.process.step_forum().await;
    table.process.daemon.drafter.step().await;
    assert!(table.status().outbox.len() < 8, "{}", table.status().outbox.len());
    table.process.daemon.runners[1].step().await;
    assert_eq!((table.mails("gm", "awaits your approval").len(), table.mails("guard", "").len()), (1, before));
    table.wait_minutes(30).await;
    assert!(table.mails("guard", "").len() <= before + 4 && !table.mails("guard", "Z4919").is_empty());
}

#[tokio::test]
async fn what_is_refused_for_its_size_is_kept_only_as_an_excerpt() {
    let mut table = Table::new().await;
    let before = table.stored_bytes();
    let posts = [GUARD, SPECTATOR].map(|account| table.board.post(account, "hello"));
    for round in 0..6 {
        for (post, header) in posts.into_iter().zip(["ORDERS 1", "ROSTER"]) {
            table.board.edit(post, &format!("{header}\n{}", noise(round, 700)));
        }
        table.board.send(GUARD, demo::DAEMON, &format!("ORDERS 1\n{}", noise(round, 700)));
        table.assert_orks_are_answered().await;
    }
    assert!(table.stored_bytes() - before < 150_000, "{}", table.stored_bytes() - before);
    assert!(!table.mails("guard", "too long").is_empty());
}

#[tokio::test]
async fn many_strangers_share_one_budget() {
    let mut table = Table::new().await;
    (1000..1120).for_each(|account| _ = table.board.post(account, "ROSTER\nbuy pills"));
    table.assert_orks_are_answered().await;
    table.wait_minutes(5).await;
    assert!(table.posts_with("needs correcting").len() <= 30 && table.status().applications <= 100);
    assert_eq!(table.posts_with("Orders seen").len(), 1);
}

#[tokio::test]
async fn the_gms_sample_roster_is_no_application() {
    let mut table = Table::new().await;
    table.post(demo::GM, &format!("How to join:\n{ROSTER}")).await;
    assert_eq!((table.status().applications, table.posts_with("roster").len()), (0, 0));
}
