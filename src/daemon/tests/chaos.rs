//! Faults at every point where the daemon meets the world: each write, each request and each mail.

use std::collections::BTreeMap;

use axum::response::Response;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Notify;

use super::imap::{Imap, Misdeed};
use super::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mishap {
    KilledAtWrite,
    KilledBeforeRequest,
    KilledAfterRequest,
    KilledBeforeMail,
    KilledAfterMail,
    ForumHangs,
    ServerError,
    TooManyRequests,
    PageCutShort,
    LoginLapses,
    AnswerLost,
    AnswerHangs,
    MailRefused,
    RecipientRefused,
    MailHangs,
    MailAnswerLost,
    SenderBanned,
    SearchRefused,
    FetchRefused,
    MailboxHangsUp,
    OversizedPosts,
    StrangersFlood,
    BackupInterrupted,
    DiskFull,
    ClockJumps,
    ForumDownAtDeadline,
    DaemonDownAtDeadline,
}

use Mishap::*;

pub enum Plan {
    /// Kills the daemon at the point that is this many ahead, and does nothing else.
    KillAfter(usize),
    Random(Box<StdRng>),
}

pub struct State {
    pub plan: Plan,
    pub injected: BTreeMap<Mishap, usize>,
    /// From the moment of a kill until the restart, nothing that the daemon does has any effect.
    pub dead: bool,
    just_logged_in: bool,
    /// The mail server refuses the sender.
    pub is_banned: bool,
    /// To the mail server.
    pub calls: usize,
    /// The recipient, Message-ID, subject and text of each mail that the server took.
    pub mails: Vec<[String; 4]>,
}

#[derive(Clone)]
pub struct Chaos {
    state: Arc<Mutex<State>>,
    /// Something will never answer: the daemon is to be killed, or left to time out.
    pub stalled: Arc<Notify>,
    board: Board,
}

impl Plan {
    pub const CALM: Self = Self::KillAfter(usize::MAX);

    pub fn seeded(seed: u64) -> Self {
        Self::Random(Box::new(StdRng::seed_from_u64(seed)))
    }
}

impl Table {
    /// From the next restart.
    pub(super) async fn use_mail_server(&self, chaos: &Chaos) {
        let port = chaos.start_mail_server().await;
        let smtp = format!("[mail.smtp]\nhost = '127.0.0.1'\nport = {port}\nsecurity = 'none'");
        self.rewrite("config.toml", "folder = \"mail\"", &smtp);
    }
}

impl Chaos {
    pub fn new(board: Board) -> Self {
        let state = State {
            plan: Plan::CALM,
            injected: BTreeMap::new(),
            dead: false,
            just_logged_in: false,
            is_banned: false,
            calls: 0,
            mails: Vec::new(),
        };
        Self { state: Arc::new(state.into()), stalled: Arc::default(), board }
    }

    pub fn state(&self) -> std::sync::MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// What happens at this point, where a random plan strikes once in `odds` times. A kill comes first in the list.
    pub fn at(&self, odds: u32, possible: &[Mishap]) -> Option<Mishap> {
        let mut state = self.state();
        let is_kill = |mishap: Mishap| mishap <= KilledAfterMail;
        let mishap = match &mut state.plan {
            Plan::KillAfter(_) if !is_kill(possible[0]) => None,
            Plan::KillAfter(left) => {
                *left = left.wrapping_sub(1);
                (*left == usize::MAX).then_some(possible[0])
            }
            Plan::Random(random) => random.random_ratio(1, odds).then(|| *possible.choose(random).unwrap()),
        }?;
        *state.injected.entry(mishap).or_default() += 1;
        state.dead |= is_kill(mishap);
        Some(mishap)
    }

    pub fn watch_writes(&self, campaign: &Campaign) {
        let chaos = self.clone();
        let refuses = move || {
            let dead = chaos.state().dead;
            dead || chaos.at(60, &[KilledAtWrite]).is_some()
        };
        campaign.store.tamper(|database| database.commit_hook(Some(refuses)));
    }

    async fn stall<T>(&self) -> T {
        self.stalled.notify_one();
        std::future::pending().await
    }

    pub async fn serve(&self, request: Request, next: Next) -> Response {
        let dead = self.state().dead;
        let odds = if request.method() == Method::POST { 5 } else { 25 };
        // A login that is gone by the very next page is, rightly, taken for a rejected password.
        let is_fresh = std::mem::replace(&mut self.state().just_logged_in, request.uri().path() == "/login");
        let possible = [KilledBeforeRequest, ForumHangs, ServerError, TooManyRequests, LoginLapses];
        match self.at(25, &possible[..possible.len() - usize::from(is_fresh)]) {
            _ if dead => return self.stall().await,
            Some(KilledBeforeRequest | ForumHangs) => return self.stall().await,
            Some(ServerError) => return StatusCode::SERVICE_UNAVAILABLE.into_response(),
            Some(TooManyRequests) => return (StatusCode::TOO_MANY_REQUESTS, [("retry-after", "900")]).into_response(),
            Some(_) => self.board.contents().sessions.clear(),
            None => {}
        }
        let (head, body) = next.run(request).await.into_parts();
        let page = axum::body::to_bytes(body, usize::MAX).await.unwrap();
        match self.at(odds, &[KilledAfterRequest, AnswerLost, AnswerHangs, PageCutShort]) {
            Some(KilledAfterRequest | AnswerHangs) => self.stall().await,
            Some(AnswerLost) => StatusCode::BAD_GATEWAY.into_response(),
            Some(_) if !page.is_empty() => (head.status, page.slice(..page.len() * 3 / 4)).into_response(),
            _ => (head, page).into_response(),
        }
    }

    pub fn meddle_with(&self, imap: &Imap) {
        let chaos = self.clone();
        imap.meddle(move |command| {
            let refusal = if command.contains("SEARCH") { SearchRefused } else { FetchRefused };
            let mishap = chaos.at(10, &[refusal, MailboxHangsUp])?;
            Some(if mishap == refusal { Misdeed::Says("NO busy") } else { Misdeed::HangsUp })
        });
    }

    /// Returns its port.
    async fn start_mail_server(&self) -> u16 {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let chaos = self.clone();
        let port = listener.local_addr().unwrap().port();
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                tokio::spawn(chaos.clone().take_mail(stream));
            }
        });
        port
    }

    async fn take_mail(self, stream: TcpStream) -> std::io::Result<()> {
        let dead = self.state().dead;
        let mishap = self.at(12, &[KilledBeforeMail, MailHangs, MailRefused, RecipientRefused, SenderBanned]);
        let mishap = self.state().is_banned.then_some(SenderBanned).or(mishap);
        self.state().calls += 1;
        if dead || matches!(mishap, Some(KilledBeforeMail | MailHangs)) {
            return self.stall().await;
        }
        let mut stream = BufReader::new(stream);
        let mut line = String::new();
        stream.write_all(b"220 ready\r\n").await?;
        while stream.read_line(&mut line).await? > 0 {
            let answer = match (&line[..4], mishap) {
                ("MAIL", Some(MailRefused)) => "451 later",
                ("DATA", Some(SenderBanned)) => "554 5.7.1 Message rejected under suspicion of SPAM",
                ("RCPT", Some(RecipientRefused)) => "550 nobody",
                ("DATA", _) => {
                    stream.write_all(b"354 go on\r\n").await?;
                    let mut bytes = Vec::new();
                    while !bytes.ends_with(b"\r\n.\r\n") && stream.read_until(b'\n', &mut bytes).await? > 0 {}
                    let mail = mail_parser::MessageParser::default().parse(&bytes).unwrap();
                    let to = mail.to().unwrap().first().unwrap().address();
                    let text = mail.body_text(0);
                    self.state()
                        .mails
                        .push([to, mail.message_id(), mail.subject(), text.as_deref()].map(|one| one.unwrap().into()));
                    match self.at(15, &[KilledAfterMail, MailAnswerLost]) {
                        Some(KilledAfterMail) => return self.stall().await,
                        Some(_) => return Ok(()),
                        None => "250 taken",
                    }
                }
                _ => "250 fine",
            };
            stream.write_all(format!("{answer}\r\n").as_bytes()).await?;
            line.clear();
        }
        Ok(())
    }
}
