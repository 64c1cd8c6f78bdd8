//! The real daemon against the practice forum over HTTP, on a clock that the test moves.

mod battles;
mod catch_up;
mod chaos;
mod console;
mod drafts;
mod faults;
mod forums;
mod house;
mod imap;
mod losses;
mod mail_servers;
mod map_editor;
mod members;
mod newcomers;
mod ordeal;
mod orders;
mod player_page;
mod players;
mod private;
mod recovery;
mod renames;
mod rhythm;
mod sign_up;
mod strangers;
mod tickets;
mod unseen;
mod visitor;
mod web;
mod wording;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;
use axum::extract::Request;
use axum::http::{Method, StatusCode};
use axum::middleware::{Next, from_fn};
use axum::response::IntoResponse;

use super::Daemon;
use crate::campaign::cycle::draft;
use crate::campaign::gm::status::{self, State, Status};
use crate::campaign::gm::{GmCommand, Terms};
use crate::campaign::intake::order_box;
use crate::campaign::people::applications;
use crate::campaign::recovery::restore::{Replaced, restore};
use crate::campaign::recovery::verify::verify;
use crate::campaign::secrets::{self, Holder, Secrets};
use crate::campaign::{Campaign, Snapshot, changes, founding};
use crate::config::Config;
use crate::demo::{self, Board};
use crate::files::campaign::Contact;
use crate::i18n::Language;
use crate::rules::dice::Key;
use crate::rules::name::Name;
use crate::rules::state::{Player, PlayerId};
use crate::store::Reader;
use crate::store::records::Reason;
use crate::time::{Clock, Span, Time};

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
    /// The forum refuses each request that has this in its query.
    refuses: Option<String>,
    requests: Vec<String>,
    chaos: Option<chaos::Chaos>,
}

struct Table {
    folder: tempfile::TempDir,
    time: Arc<Mutex<Time>>,
    clock: Clock,
    board: Board,
    wire: Arc<Mutex<Wire>>,
    process: Process,
}

/// What a restart replaces.
struct Process {
    config: Config,
    campaign: Arc<Campaign>,
    daemon: Daemon,
}

impl Process {
    /// One step of the forum's loop.
    async fn step_forum(&mut self) -> Option<Time> {
        self.daemon.runners[0].step().await
    }

    /// One step of each loop. If none had work, says when one will.
    async fn step(&mut self) -> Option<Time> {
        let mut due = vec![self.step_forum().await, self.daemon.drafter.step().await];
        if let Some(mail) = self.daemon.runners.get_mut(1) {
            due.push(mail.step().await);
        }
        // Only the stand-in's mailbox exists.
        if self
            .config
            .mail
            .as_ref()
            .and_then(|mail| mail.imap.as_ref())
            .is_some_and(|server| server.host == "127.0.0.1")
        {
            due.push(self.daemon.runners[2].step().await);
        }
        due.into_iter().min().flatten()
    }
}

fn army_id(first_name: &str) -> crate::rules::state::ArmyId {
    crate::rules::state::ArmyId(Name::new(first_name))
}

impl Table {
    async fn new() -> Self {
        let mut table = Self::with(CAMPAIGN, |_| ()).await;
        table.wait_minutes(1).await;
        table
    }

    /// A Monday; the first deadline is on Friday.
    async fn with(campaign: &str, prepare: impl FnOnce(&Board)) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let time = Arc::new(Mutex::new("2027-03-01T12:00:00Z".parse().unwrap()));
        let shared_time = time.clone();
        let clock: Clock = Arc::new(move || *shared_time.lock().unwrap());
        let wire = Arc::<Mutex<Wire>>::default();
        let shared_wire = wire.clone();
        let board = Board::new(clock.clone(), Language::ENGLISH, folder.path().join("mail"));
        prepare(&board);
        let meddle = move |request: Request, next: Next| {
            let mut wire = shared_wire.lock().unwrap();
            wire.requests.push(format!("{} {}", request.method(), request.uri()));
            let down = wire.down;
            let lost = wire.lose_answers && request.method() == Method::POST && request.uri().path() == "/reply";
            let is_refused =
                request.uri().query().zip(wire.refuses.as_ref()).is_some_and(|(query, part)| query.contains(part));
            let chaos = wire.chaos.clone();
            async move {
                let answer = match chaos {
                    _ if down => None,
                    _ if is_refused => Some("<a id=logged-in></a><p class=error>Too late.</p>".into_response()),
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
        let process = Self::start(&folder, &clock, None).unwrap();
        Self { folder, time, clock, board, wire, process }
    }

    fn start(folder: &tempfile::TempDir, clock: &Clock, chaos: Option<chaos::Chaos>) -> Result<Process> {
        let config = Config::load(&folder.path().join("config.toml"))?;
        let campaign = Arc::new(founding::start(config.settings.clone(), clock(), Some(Key::new(b"test")))?);
        chaos.into_iter().for_each(|chaos| chaos.watch_writes(&campaign));
        Ok(Process { daemon: Daemon::new(&config, &campaign, clock.clone())?, config, campaign })
    }

    fn restart(&mut self) {
        self.process = Self::start(&self.folder, &self.clock, self.wire.lock().unwrap().chaos.clone()).unwrap();
    }

    fn rewrite(&self, file: &str, from: &str, to: &str) {
        let path = self.folder.path().join(file);
        std::fs::write(&path, std::fs::read_to_string(&path).unwrap().replace(from, to)).unwrap();
    }

    /// Adds keys to a section of the config, or with "" to its top, and restarts.
    fn configure(&mut self, section: &str, keys: &str) {
        let path = self.folder.path().join("config.toml");
        let heading = format!("[{section}]\n");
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
            let Some(next) = self.process.step().await else { continue };
            self.jump_to(next.min(end));
            if next > end {
                return;
            }
        }
        panic!("the daemon never rests");
    }

    async fn wait_minutes(&mut self, minutes: i64) {
        self.wait_until(self.now() + Span::from_mins(minutes)).await;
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
        self.jump_to(self.now().max(self.deadline() - Span::from_mins(1)));
        self.wait_minutes(2).await;
    }

    fn look<T>(&self, look: impl FnOnce(&Snapshot) -> Result<T>) -> T {
        self.process.campaign.look(self.now(), look).unwrap()
    }

    fn read<T>(&self, query: impl FnOnce(&Reader) -> Result<T>) -> T {
        self.process.campaign.store.read(query).unwrap()
    }

    /// Returns its answer.
    fn execute(&self, command: &GmCommand) -> Result<String> {
        let campaign = &self.process.campaign;
        let outcome = changes::command(campaign, self.now(), command, &Reason::NONE)?;
        draft::refresh(campaign, self.now())?;
        Ok(outcome.word(&campaign.texts, campaign.settings.gm.language))
    }

    /// One of the GM's commands, with `|` between its arguments.
    fn command(&self, line: &str) -> Result<String> {
        self.execute(&crate::cli::gm::parse(line.split('|')))
    }

    fn accept_first_application(&self, citadel: &str, email: Option<&str>) -> Result<String> {
        let number = self.look(applications::waiting)[0].receipt.number;
        let terms = Terms { citadel: citadel.into(), email: email.map(Into::into), ..Terms::default() };
        self.execute(&GmCommand::AcceptApplication { number, terms })
    }

    fn send_from_page(&self, player: &str, turn: u32, text: &str) {
        let player = army_id(player);
        let reading = order_box::read(turn, text).unwrap();
        assert!(
            changes::make(&self.process.campaign, self.now(), |tx| order_box::take(
                tx,
                &player,
                Holder::Player(player.clone()).sender(&tx.game),
                reading,
                None,
                tx.now
            ))
            .unwrap()
            .is_ok()
        );
    }

    fn back_up(&self) -> std::path::PathBuf {
        let copy = self.folder.path().join("copy.db");
        crate::store::backup::copy(&self.process.config.settings.database, &copy).unwrap();
        copy
    }

    fn put_back(&self, copy: &std::path::Path) -> Result<Replaced> {
        restore(&self.process.config.settings, copy, self.now(), true)
    }

    fn contact(&self, player: &str) -> Contact {
        self.read(|store| store.contact(&army_id(player)))
    }

    fn holder_of(&self, pass: &str) -> Option<Holder> {
        self.read(|store| secrets::holder_of_pass(&self.process.campaign.keys, store, pass))
    }

    async fn message(&mut self, account: u32, text: &str) {
        self.board.send(account, demo::DAEMON, text);
        self.wait_minutes(11).await;
    }

    fn messages_to(&self, account: u32, words: &str) -> Vec<String> {
        let messages = self.board.contents().messages.clone().into_iter();
        messages.filter(|(to, one)| *to == account && one.text.contains(words)).map(|(_, one)| one.text).collect()
    }

    fn secrets(&self, player: &str) -> Secrets {
        let holder = if player == "gm" { Holder::Gm } else { Holder::Player(army_id(player)) };
        self.read(|store| secrets::of(&self.process.campaign.keys, store, holder))
    }

    fn code(&self) -> String {
        self.status().draft.expect("a draft")
    }

    async fn approve(&mut self) {
        let code = self.code();
        self.command(&format!("approve|{code}")).unwrap();
        self.wait_minutes(1).await;
    }

    async fn finish_stage(&mut self) {
        self.pass_the_deadline().await;
        self.approve().await;
    }

    fn status(&self) -> Status<String> {
        self.look(|snapshot| status::of(snapshot, &snapshot.log()?, |phrase| phrase.to_string()))
    }

    fn army(&self, name: &str) -> Player {
        let game = self.look(|snapshot| Ok(snapshot.game.clone()));
        game[game.find_player(&Name::new(name)).unwrap()].clone()
    }

    /// Where a player's first group is.
    fn position(&self, name: &str) -> String {
        self.process.campaign.map.name(self.army(name).groups[0].at.unwrap())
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
        assert_eq!(self.look(verify).iter().filter(|replay| replay.matches).count(), stages);
    }
}
