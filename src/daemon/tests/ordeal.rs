//! Whole campaigns under injected faults must end as the same campaign does with none.
//!
//! The long runs are `cargo test --release ordeal -- --ignored --nocapture`.

use std::collections::{BTreeMap, BTreeSet};

use super::chaos::{Chaos, Mishap, Plan};
use super::imap::Imap;
use super::*;
use crate::demo::rival::Rival;
use crate::rules::battle::Role;
use crate::rules::state::Game;
use crate::stage::Phase;

struct Ordeal {
    table: Table,
    chaos: Chaos,
    imap: Imap,
    /// How far the daemon's clock is from the forum's.
    skew: Arc<Mutex<Span>>,
    said: BTreeSet<String>,
    /// When a full disk, a wrong clock and an outage are put right.
    mended_at: Time,
}

#[derive(Debug, PartialEq)]
struct Outcome {
    game: Game,
    /// The titles, in order.
    posts: Vec<String>,
    /// Each player's address, and the titles of what came to it.
    mails: BTreeSet<[String; 2]>,
}

impl Ordeal {
    async fn new(campaign: &str, plan: Plan) -> Self {
        let mut table = Table::with(campaign, |_| ()).await;
        let chaos = Chaos::new(table.board.clone());
        table.use_mail_server(&chaos).await;
        let imap = table.start_imap().await;
        chaos.meddle_with(&imap);
        table.rewrite("config.toml", "poll_seconds = 600", "poll_seconds = 7200");
        table.rewrite("config.toml", "\"0 20 * * 5\"", "'0 */6 * * *'\nminimum_hours = 3\nremind_hours = 0");
        let skew = Arc::<Mutex<Span>>::default();
        let time = table.time.clone();
        let wrong_by = skew.clone();
        table.clock = Arc::new(move || *time.lock().unwrap() + *wrong_by.lock().unwrap());
        table.wire.lock().unwrap().chaos = Some(chaos.clone());
        table.restart();
        table.command("deadline|2027-03-01 18:00").unwrap();
        chaos.state().plan = plan;
        Self { mended_at: table.now(), table, chaos, imap, skew, said: BTreeSet::new() }
    }

    fn true_time(&self) -> Time {
        *self.table.time.lock().unwrap()
    }

    fn restart(&mut self) {
        self.table.restart();
        self.chaos.state().dead = false;
    }

    async fn step(&mut self) -> Option<Time> {
        let chaos = self.chaos.clone();
        let steps = self.table.process.step();
        let stalls = async {
            loop {
                chaos.stalled.notified().await;
                if chaos.state().dead {
                    break;
                }
                tokio::time::pause();
                futures_util::FutureExt::now_or_never(tokio::time::advance(
                    crate::venues::mail::settings::TIMEOUT + Duration::from_secs(1),
                ));
                tokio::time::resume();
            }
        };
        let next = tokio::select! {
            next = steps => next,
            () = stalls => None,
        };
        if self.chaos.state().dead {
            self.restart();
            return None;
        }
        next
    }

    fn limit_disk(&self, full: bool) {
        let pages = if full { 1 } else { 1 << 30 };
        self.table.process.campaign.store.tamper(|database| database.pragma_update(None, "max_page_count", pages));
    }

    /// The faults that last a while.
    fn meddle(&mut self) {
        let now = self.true_time();
        if now < self.mended_at {
            return;
        }
        self.limit_disk(false);
        self.table.wire.lock().unwrap().down = false;
        *self.skew.lock().unwrap() = Span::ZERO;
        let past_deadline =
            self.table.look(|snapshot| Ok(snapshot.stage.closes_at(&snapshot.progress))).unwrap_or(now).max(now)
                + Span::from_mins(40);
        match self
            .chaos
            .at(9, &[Mishap::DiskFull, Mishap::ClockJumps, Mishap::ForumDownAtDeadline, Mishap::DaemonDownAtDeadline])
        {
            Some(Mishap::DiskFull) => {
                self.limit_disk(true);
                self.mended_at = now + Span::from_mins(3);
            }
            Some(Mishap::ClockJumps) => {
                *self.skew.lock().unwrap() = Span::from_mins(if self.said.len().is_multiple_of(2) { 90 } else { -90 });
                self.mended_at = now + Span::from_hours(1);
            }
            Some(Mishap::ForumDownAtDeadline) => {
                self.table.wire.lock().unwrap().down = true;
                self.mended_at = past_deadline;
            }
            Some(_) => {
                self.table.jump_to(past_deadline + Span::from_hours(24 * 2));
                self.restart();
            }
            None => {}
        }
    }

    /// What other people, and a killed backup, leave behind.
    fn intrude(&self) {
        let Table { board, process, .. } = &self.table;
        match self.chaos.at(25, &[Mishap::OversizedPosts, Mishap::StrangersFlood, Mishap::BackupInterrupted]) {
            Some(Mishap::OversizedPosts) => _ = board.post(SPECTATOR, &format!("ROSTER{}x", "\n".repeat(20_000))),
            Some(Mishap::StrangersFlood) => (0..5).for_each(|number| {
                board.post(SPECTATOR, &format!("ROSTER\nbuy {number} pills"));
                board.send(SPECTATOR, demo::DAEMON, "ORDERS 1\nbuy pills");
                self.imap.deliver("", "text/html", &"<b><p>ORDERS 1</b>".repeat(500));
            }),
            Some(_) => {
                let part = format!("auto-{}.db.part", self.true_time().as_second());
                std::fs::write(process.config.settings.backups.join(part), "torn").unwrap();
            }
            None => {}
        }
    }

    /// The players and the GM do what the stage calls for, each thing once.
    fn act(&mut self) {
        let campaign = self.table.process.campaign.clone();
        campaign.look(self.table.now(), |snapshot| self.act_on(snapshot)).unwrap();
    }

    fn act_on(&mut self, snapshot: &Snapshot) -> Result<()> {
        let board = &self.table.board;
        let log = snapshot.log()?;
        let mut once = |occasion: String| self.said.insert(format!("{} {occasion}", snapshot.stage.id));
        let player = |id: PlayerId| {
            let account: u32 =
                snapshot.store.contact(&snapshot.game[id].army_id()).unwrap().account.unwrap().parse().unwrap();
            (Rival { world: snapshot.world(), game: &snapshot.game, id, language: Language::ENGLISH }, account)
        };
        for id in snapshot
            .game
            .player_ids()
            .into_iter()
            .filter(|&id| snapshot.stage.phase == Phase::Orders && !snapshot.game[id].out)
        {
            if once(format!("orders {id:?}")) {
                let (rival, account) = player(id);
                let (public, private) = rival.orders();
                let key =
                    secrets::of(&snapshot.campaign.keys, snapshot.store, Holder::Player(snapshot.game[id].army_id()))?
                        .reply_key;
                match (private, account % 2) {
                    (Some(text), 0) => board.send(account, demo::DAEMON, &text),
                    (Some(text), _) => self.imap.deliver(&key, "text/plain; charset=utf-8", &text),
                    (None, _) => {}
                }
                board.post(account, &public);
            }
        }
        let mut settled = true;
        for battle in snapshot.game.battles.iter().filter(|_| snapshot.stage.phase == Phase::Battles) {
            let dossier = log.dossier(snapshot.world(), &snapshot.game, battle);
            let [attacker, defender] = Role::BOTH.map(|role| player(battle.side(role).player));
            settled &= dossier.ruling().is_some();
            if once(format!("report {}", battle.number)) {
                board.post(attacker.1, &attacker.0.report(battle));
            } else if let Some(code) = dossier.to_confirm(battle, Role::Defender).filter(|code| once(code.clone())) {
                board.post(defender.1, &defender.0.confirmation(battle, &code));
            }
        }
        let is_mailed = |code: &String| self.chaos.state().mails.iter().any(|[.., subject, _]| subject.contains(code));
        let code = snapshot.waiting_draft().unwrap().map(|draft| draft.code);
        if let Some(code) = code.filter(|code| settled && is_mailed(code) && once(code.clone())) {
            board.post(demo::GM, &format!("APPROVE {} {code}", snapshot.stage.turn));
        }
        Ok(())
    }

    async fn play(mut self, turns: u32) -> (Outcome, BTreeMap<Mishap, usize>) {
        for steps in 0.. {
            let is_played = self.table.read(Reader::current_stage).turn > turns;
            if is_played && self.table.read(Reader::waiting).is_empty() {
                break;
            }
            assert!(steps < 1000 * turns, "stuck: {}", serde_json::json!(self.table.status()));
            let Some(next) = self.step().await else { continue };
            if !is_played {
                self.act();
            }
            let next = next - *self.skew.lock().unwrap();
            self.table
                .jump_to(Some(self.mended_at).filter(|&end| end > self.true_time()).map_or(next, |end| next.min(end)));
            self.meddle();
            self.intrude();
        }
        assert!(self.table.look(verify).iter().all(|replay| replay.matches));
        (self.outcome(), self.chaos.state().injected.clone())
    }

    fn outcome(&self) -> Outcome {
        let posts = self.table.posts_with("turnwarden tw");
        let references: BTreeSet<&str> = posts.iter().map(|text| text.rsplit("turnwarden ").next().unwrap()).collect();
        assert_eq!(references.len(), posts.len(), "a post was made twice");
        let state = self.chaos.state();
        let mut ids = BTreeMap::new();
        for [to, id, _, text] in &state.mails {
            assert!(to == "gm@example.org" || ids.insert((to, text), id).is_none_or(|earlier| earlier == id), "{text}");
        }
        let to_players = state.mails.iter().filter(|[to, ..]| to != "gm@example.org");
        Outcome {
            game: self.table.look(|snapshot| Ok(snapshot.start.clone())),
            posts: posts
                .iter()
                .filter(|text| !text.contains("Receipts are sent") && !text.contains("needs correcting"))
                .map(|text| text.lines().next().unwrap().into())
                .collect(),
            mails: to_players.flat_map(|[to, .., text]| titles(text).map(|title| [to.clone(), title])).collect(),
        }
    }
}

/// Answers that wait out an outage go as one mail, each under its own title.
fn titles(mail: &str) -> impl Iterator<Item = String> {
    let underlined = mail.lines().zip(mail.lines().skip(1)).filter(|(_, below)| below.starts_with("==="));
    // One receipt answers whatever came between two polls, so its count of refused lines may differ.
    underlined.map(|(title, _)| match title.split_once(',') {
        Some((receipt, _)) if title.starts_with("Turn") || title.starts_with("Ход") => receipt.to_owned(),
        _ => title.to_owned(),
    })
}

#[track_caller]
fn assert_same(faulty: &Outcome, calm: &Outcome, run: &str) {
    assert_eq!(faulty.posts, calm.posts, "{run}");
    assert_eq!(faulty.mails.symmetric_difference(&calm.mails).collect::<Vec<_>>(), Vec::<&[String; 2]>::new(), "{run}");
    assert!(faulty.game == calm.game, "{run}: the game differs");
}

async fn kill_at_every(nth_point: usize) {
    let (calm, _) = Ordeal::new(CAMPAIGN, Plan::CALM).await.play(1).await;
    for point in (0..).step_by(nth_point) {
        let (outcome, injected) = Ordeal::new(CAMPAIGN, Plan::KillAfter(point)).await.play(1).await;
        assert_same(&outcome, &calm, &format!("point {point}, {injected:?}"));
        if injected.is_empty() {
            println!("{point} points");
            return assert!(point > 100);
        }
    }
}

/// Returns how many faults there were of each kind.
async fn endure(turns: u32, runs: u64) -> Vec<usize> {
    let campaign = crate::files::campaign::starter(Language::ENGLISH);
    let (calm, _) = Ordeal::new(&campaign, Plan::CALM).await.play(turns).await;
    assert!(calm.posts.len() > turns as usize && calm.mails.len() > 8 * turns as usize);
    let mut total: BTreeMap<Mishap, usize> = BTreeMap::new();
    for seed in 0..runs {
        let (outcome, injected) = Ordeal::new(&campaign, Plan::seeded(seed)).await.play(turns).await;
        assert_same(&outcome, &calm, &format!("seed {seed}"));
        injected.into_iter().for_each(|(mishap, count)| *total.entry(mishap).or_default() += count);
    }
    println!("{} faults in {runs} runs: {total:?}", total.values().sum::<usize>());
    total.into_values().collect()
}

#[tokio::test]
async fn a_kill_at_a_sample_of_a_turns_points_changes_nothing() {
    kill_at_every(13).await;
}

#[tokio::test]
async fn a_few_turns_of_faults_end_as_calm_ones_do() {
    assert!(endure(4, 2).await.iter().sum::<usize>() >= 100);
}

#[tokio::test]
#[ignore = "takes minutes"]
async fn a_kill_at_any_point_of_a_turn_changes_nothing() {
    kill_at_every(1).await;
}

#[tokio::test]
#[ignore = "takes minutes"]
async fn twenty_turns_of_faults_end_as_twenty_calm_ones_do() {
    let counts = endure(20, 5).await;
    assert!(counts.iter().sum::<usize>() >= 500 && counts.len() == Mishap::DaemonDownAtDeadline as usize + 1);
}
