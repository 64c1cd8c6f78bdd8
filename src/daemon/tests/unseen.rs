//! Whatever a player sends ends as obeyed, answered or shown to the GM.

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::*;

/// `MARK` stands for a word that no other message has.
const TEXTS: [&str; 14] = [
    "ORDERS 1\nrecruit Ghosts MARK troops 10 pts infiltrate",
    "ПРИКАЗЫ 1\nMARK",
    "ORDERS 2\nMARK",
    "ORDERS 9\nMARK",
    "ORDERS\nMARK",
    "CHECK 1\nMARK",
    "BATTLE 1-1\nMARK",
    "ROSTER\nname MARK",
    "move Hammer C1\nbuild outpost A1\nMARK",
    "ORDERS 1\nEND\nmove Hammer C1\nMARK",
    "[quote]ORDERS 1\nMARK[/quote]",
    "ORDERS 1\nMARK\nLONG",
    "MARK\nBLOCKS",
    "ORDERS 1\nMARK\nBREAKS",
];

#[derive(Clone, Copy, Debug)]
enum Way {
    Post,
    Edit,
    Message,
    Mail,
    HtmlMail,
    KeylessMail,
    ListMail,
    AnotherAccount,
    Page,
}

const WAYS: [Way; 9] = {
    use Way::*;
    [Post, Edit, Message, Mail, HtmlMail, KeylessMail, ListMail, AnotherAccount, Page]
};

impl Table {
    /// False if that way does not carry such a text, or refuses it there and then.
    async fn send_by(&mut self, way: Way, text: &str) -> bool {
        let has_current_block = text.starts_with("ORDERS 1\n") || text.starts_with("ПРИКАЗЫ 1\n");
        let keyed = format!("From: guard@example.org\nSubject: Re: [{}]", self.secrets("Guard").reply_key);
        match way {
            Way::Post => _ = self.board.post(GUARD, text),
            Way::Edit => {
                let post = self.post(GUARD, "A story.").await;
                self.board.edit(post, text);
            }
            Way::Message => self.board.send(GUARD, demo::DAEMON, text),
            Way::Mail => self.receive(&keyed, text).await,
            Way::HtmlMail => {
                self.receive(&format!("{keyed}\nContent-Type: text/html"), &text.replace('\n', "<br>")).await
            }
            Way::KeylessMail if has_current_block => self.receive("From: new@example.net\nSubject: x", text).await,
            Way::ListMail if has_current_block => self.receive(&format!("{keyed}\nList-Id: club"), text).await,
            Way::AnotherAccount if has_current_block => _ = self.board.post(SPECTATOR, text),
            Way::Page => {
                let guard = army_id("Guard");
                let Some(reading) = order_box::read(1, text) else { return false };
                return changes::make(&self.process.campaign, self.now(), |tx| {
                    order_box::take(tx, &guard, Holder::Player(guard.clone()).sender(&tx.game), reading, None, tx.now)
                })
                .unwrap()
                .is_ok();
            }
            _ => return false,
        }
        true
    }

    fn everything_said(&self) -> usize {
        self.mails("guard", "").len() + self.mails("gm", "").len() + self.messages_to(GUARD, "").len()
    }
}

#[tokio::test]
async fn nothing_that_a_player_sends_vanishes_unseen() {
    let mut checked = 0;
    for seed in 0..6 {
        let mut random = StdRng::seed_from_u64(seed);
        let mut table = Table::with_mailbox().await;
        if seed % 3 == 1 {
            table.configure("", "private_orders = true");
        }
        for number in 0..16 {
            if seed % 3 == 2 && number == 8 {
                table.pass_the_deadline().await;
            }
            let (way, pattern) = (*WAYS.choose(&mut random).unwrap(), *TEXTS.choose(&mut random).unwrap());
            let text = (pattern.replace("MARK", &format!("Mark{number}")))
                .replace("LONG", &format!("{}\n", "word ".repeat(90)).repeat(random.random_range(10..700)))
                .replace("BLOCKS", &"CHECK 1\nhold\n".repeat(60))
                .replace("BREAKS", &("\n".repeat(30_000) + "hold"));
            // In the thread, a quotation of somebody's orders is only talk.
            if pattern.starts_with("[quote]") && matches!(way, Way::Post | Way::Edit) {
                continue;
            }
            let before = table.everything_said();
            if table.send_by(way, &text).await {
                table.wait_minutes(11).await;
                assert!(table.everything_said() > before, "seed {seed}, message {number}: {way:?} {pattern:?}");
                checked += 1;
            }
        }
    }
    assert!(checked > 60);
}
