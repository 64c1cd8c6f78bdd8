//! The real daemon against the practice forum over HTTP, on a clock that the test moves.

mod battles;
mod catch_up;
mod chaos;
mod faults;
mod forums;
mod ordeal;
mod orders;
mod powers;
mod private;
mod recovery;
mod rhythm;
mod sign_up;
mod web;

use std::sync::Mutex;

use axum::extract::Request;
use axum::http::{Method, StatusCode};
use axum::middleware::{Next, from_fn};
use axum::response::IntoResponse;

use super::*;
use crate::campaign::Desk;
use crate::campaign::status::Status;
use crate::config::Config;
use crate::demo::{self, Board};
use crate::files::source::Source;
use crate::i18n::Language;
use crate::powers::{Given, Power};
use crate::rules::dice::Key;
use crate::rules::name::Name;
use crate::rules::state::{Player, PlayerId};

const GUARD: u32 = 101;
const ORKS: u32 = 102;
const SPECTATOR: u32 = 3;

const CAMPAIGN: &str = r#"
map = "city field field field city"

[[player]]
name = "Guard"
account_id = 101
email = "guard@example.org"
citadel = "A1"
owns = ["B1"]
quest.bronze = { text = "Win a battle.", wins = 1, bonus = 70 }
quest.gold = { text = "Take the far city.", hold = ["E1"] }
group = [
  { name = "Hammer", kind = "line", at = "B1", units = ["Lord hq 100 pts hero", "First troops 10 models 200 pts", "Second troops 10 models 200 pts"] },
  { name = "Ghosts", kind = "stealth", units = ["Snipers elite 5 models 500 pts infiltrate"] },
]

[[player]]
name = "Orks"
account_id = 102
email = "orks@example.org"
citadel = "E1"
owns = ["D1"]
group = [{ name = "Horde", kind = "line", at = "D1", units = ["Boss hq 100 pts hero", "Boyz troops 10 models 200 pts", "First troops 10 models 200 pts"] }]
"#;

/// What the forum does wrong, and what it has been asked.
#[derive(Default)]
struct Wire {
    down: bool,
    /// A post is saved, but the answer to it is an error.
    lose_answers: bool,
    requests: Vec<String>,
    chaos: Option<chaos::Chaos>,
}

struct Table {
    folder: tempfile::TempDir,
    time: Arc<Mutex<Time>>,
    clock: Clock,
    board: Board,
    wire: Arc<Mutex<Wire>>,
    daemon: Daemon,
}

impl Table {
    async fn new() -> Self {
        let mut table = Self::with(CAMPAIGN, |_| ()).await;
        table.wait_minutes(1).await;
        table
    }

    /// A Monday; the first deadline is on Friday.
    async fn with(campaign: &str, prepare: impl FnOnce(&Board)) -> Self {
        let (folder, time) =
            (tempfile::tempdir().unwrap(), Arc::new(Mutex::new("2027-03-01T12:00:00Z".parse().unwrap())));
        let (wire, shared_time) = (Arc::<Mutex<Wire>>::default(), time.clone());
        let clock: Clock = Arc::new(move || *shared_time.lock().unwrap());
        let (board, shared_wire) =
            (Board::new(clock.clone(), Language::ENGLISH, folder.path().join("mail")), wire.clone());
        prepare(&board);
        let meddle = move |request: Request, next: Next| {
            let mut wire = shared_wire.lock().unwrap();
            wire.requests.push(format!("{} {}", request.method(), request.uri()));
            let (down, lost) =
                (wire.down, wire.lose_answers && request.method() == Method::POST && request.uri().path() == "/reply");
            let chaos = wire.chaos.clone();
            async move {
                let answer = match chaos {
                    _ if down => None,
                    Some(chaos) => Some(chaos.serve(request, next).await),
                    None => Some(next.run(request).await),
                };
                answer.filter(|_| !lost).unwrap_or_else(|| StatusCode::BAD_GATEWAY.into_response())
            }
        };
        let address = demo::serve(demo::router(board.clone()).layer(from_fn(meddle)), 0).await.unwrap();
        let config = format!("pictures = false\n{}", demo::config(&address, Language::ENGLISH, 600.0));
        for (name, text) in [
            ("config.toml", config.as_str()),
            ("campaign.toml", campaign),
            ("rules.toml", crate::files::ruleset::BUILT_IN),
        ] {
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        let daemon = Self::start(&folder, &clock, None).unwrap();
        Self { folder, time, clock, board, wire, daemon }
    }

    fn start(folder: &tempfile::TempDir, clock: &Clock, chaos: Option<chaos::Chaos>) -> Result<Daemon> {
        let config = Config::load(&folder.path().join("config.toml"))?;
        let mut host = Host::start(config, clock(), Some(Key::new(b"test")))?;
        chaos.into_iter().for_each(|chaos| chaos.watch_writes(&mut host));
        Daemon::new(Rc::new(host), clock.clone())
    }

    fn restart(&mut self) {
        self.daemon = Self::start(&self.folder, &self.clock, self.wire.lock().unwrap().chaos.clone()).unwrap();
    }

    fn rewrite(&self, file: &str, from: &str, to: &str) {
        let path = self.folder.path().join(file);
        std::fs::write(&path, std::fs::read_to_string(&path).unwrap().replace(from, to)).unwrap();
    }

    /// Adds keys to a section of the config, or with "" to its top, and restarts.
    fn configure(&mut self, section: &str, keys: &str) {
        let (path, heading) = (self.folder.path().join("config.toml"), format!("[{section}]\n"));
        let text = std::fs::read_to_string(&path).unwrap();
        let text = match section {
            "" => format!("{keys}\n{text}"),
            _ if text.contains(&heading) => text.replace(&heading, &format!("{heading}{keys}\n")),
            _ => format!("{text}{heading}{keys}\n"),
        };
        std::fs::write(path, text).unwrap();
        self.restart();
    }

    fn now(&self) -> Time {
        (self.clock)()
    }

    /// Time passes with the daemon stopped.
    fn jump_to(&self, time: Time) {
        *self.time.lock().unwrap() = time;
    }

    /// Time passes with the daemon running.
    async fn wait_until(&mut self, end: Time) {
        for _ in 0..2000 {
            let Some(next) = self.daemon.step().await else { continue };
            if self.daemon.courier.step().await.is_none() {
                continue;
            }
            self.jump_to(next.min(end));
            if next > end {
                return;
            }
        }
        panic!("the daemon never rests");
    }

    async fn wait_minutes(&mut self, minutes: i64) {
        self.wait_until(self.now() + TimeDelta::minutes(minutes)).await;
    }

    /// Posts, and waits for the next poll.
    async fn post(&mut self, account: u32, text: &str) -> u32 {
        let id = self.board.post(account, text);
        self.wait_minutes(11).await;
        id
    }

    fn deadline(&self) -> Time {
        self.status().deadline.unwrap()
    }

    async fn pass_the_deadline(&mut self) {
        self.jump_to(self.now().max(self.deadline() - TimeDelta::minutes(1)));
        self.wait_minutes(2).await;
    }

    fn gm<T>(&self, change: impl FnOnce(&mut Desk) -> Result<T>) -> Result<T> {
        self.daemon.host.work(self.now(), change)
    }

    /// One of the GM's commands, with `|` between its arguments.
    fn command(&self, line: &str) -> Result<String> {
        let power = Power::parse(line.split('|'))?;
        self.gm(|desk| power.apply(desk, &Given { reason: "", text: Source::new("", "") }))
    }

    async fn message(&mut self, account: u32, text: &str) {
        self.board.send(account, demo::DAEMON, text);
        self.wait_minutes(11).await;
    }

    fn messages_to(&self, account: u32, words: &str) -> Vec<String> {
        let messages = self.board.contents().messages.clone().into_iter();
        messages.filter(|(to, one)| *to == account && one.text.contains(words)).map(|(_, one)| one.text).collect()
    }

    fn secrets(&self, player: &str) -> crate::campaign::Secrets {
        let holder = if player == "gm" { Recipient::Gm } else { Recipient::Player(Name::new(player)) };
        self.daemon.host.secrets_of(&holder).unwrap()
    }

    fn code(&self) -> String {
        self.status().draft.expect("a draft")
    }

    async fn approve(&mut self) {
        let code = self.code();
        self.gm(|desk| desk.approve(&code, "")).unwrap();
        self.wait_minutes(1).await;
    }

    async fn finish_stage(&mut self) {
        self.pass_the_deadline().await;
        self.approve().await;
    }

    fn status(&self) -> Status {
        self.daemon.host.desk(self.now()).unwrap().status().unwrap()
    }

    fn army(&self, name: &str) -> Player {
        let game = self.daemon.host.desk(self.now()).unwrap().game;
        game[game.find_player(&Name::new(name)).unwrap()].clone()
    }

    /// Where a player's first group is.
    fn position(&self, name: &str) -> String {
        self.daemon.host.map.name(self.army(name).groups[0].at.unwrap())
    }

    fn posts_with(&self, words: &str) -> Vec<String> {
        self.board
            .contents()
            .posts
            .iter()
            .filter(|post| post.account == demo::DAEMON && post.text.contains(words))
            .map(|post| post.text.clone())
            .collect()
    }

    /// The text of the mails to one person that hold `words`, oldest first.
    fn mails(&self, who: &str, words: &str) -> Vec<String> {
        let mut files: Vec<_> = std::fs::read_dir(self.folder.path().join("mail"))
            .into_iter()
            .flatten()
            .map(|entry| entry.unwrap().path())
            .collect();
        files.sort();
        let text = |path| {
            let bytes = std::fs::read(path).unwrap();
            let mail = mail_parser::MessageParser::default().parse(&bytes).unwrap();
            let is_theirs = mail.to().unwrap().first().unwrap().address().unwrap().starts_with(&format!("{who}@"));
            Some(mail.body_text(0).unwrap().replace('\r', "")).filter(|text| is_theirs && text.contains(words))
        };
        files.into_iter().filter_map(text).collect()
    }

    #[track_caller]
    fn mail(&self, who: &str, words: &str) -> String {
        self.mails(who, words)
            .pop()
            .unwrap_or_else(|| panic!("no mail to {who} holds {words:?}; the last is {:?}", self.mails(who, "").pop()))
    }

    fn assert_replays(&self, stages: usize) {
        assert_eq!(self.daemon.host.verify().unwrap().iter().filter(|replay| replay.matches).count(), stages);
    }
}
