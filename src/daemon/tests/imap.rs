//! A stand-in IMAP server, for the faults that a real one cannot be made to show.

use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

use super::*;

#[derive(Clone, Copy)]
pub enum Misdeed {
    Says(&'static str),
    HangsUp,
}

/// Given each search or fetch, such as `UID FETCH 2 (…)`.
type Meddler = Box<dyn FnMut(&str) -> Option<Misdeed> + Send>;

#[derive(Clone)]
pub struct Imap {
    mails: Arc<Mutex<Vec<(Time, String)>>>,
    meddler: Arc<Mutex<Meddler>>,
    clock: Clock,
}

impl Table {
    /// From now on the daemon reads a mailbox.
    pub(super) async fn start_imap(&mut self) -> Imap {
        let meddler: Meddler = Box::new(|_| None);
        let imap = Imap { mails: Arc::default(), meddler: Arc::new(meddler.into()), clock: self.clock.clone() };
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let port = listener.local_addr().unwrap().port();
        let server = imap.clone();
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                tokio::spawn(server.clone().talk(stream));
            }
        });
        let keys = format!("host = '127.0.0.1'\nport = {port}\nsecurity = 'none'\nusername = 'a'\npassword = 'hush'");
        self.configure("mail.imap", &keys);
        imap
    }
}

impl Imap {
    pub fn deliver(&self, key: &str, kind: &str, text: &str) {
        let mut mails = self.mails.lock().unwrap();
        let head = format!("Message-ID: <{}@example.org>\nFrom: one@example.net\nSubject: Re: [{key}]", mails.len());
        mails.push(((self.clock)(), format!("{head}\nContent-Type: {kind}\n\n{text}")));
    }

    pub fn meddle(&self, meddler: impl FnMut(&str) -> Option<Misdeed> + Send + 'static) {
        *self.meddler.lock().unwrap() = Box::new(meddler);
    }

    fn answer(&self, command: &str) -> Vec<u8> {
        let mails = self.mails.lock().unwrap();
        let numbers: Vec<usize> = command.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse).collect();
        if command.starts_with("UID SEARCH") {
            let uids: String = (1..=mails.len()).map(|uid| format!(" {uid}")).collect();
            format!("* SEARCH{uids}\r\n").into()
        } else if let (true, &[uid, _, limit]) = (command.starts_with("UID FETCH"), &numbers[..]) {
            let (arrived, mail) = &mails[uid - 1];
            let (date, part) = (arrived.strftime("%e-%b-%Y %T +0000"), &mail.as_bytes()[..mail.len().min(limit)]);
            let head = format!("* {uid} FETCH (UID {uid} INTERNALDATE \"{date}\" BODY[]<0> {{{}}}\r\n", part.len());
            [head.as_bytes(), part, b")\r\n"].concat()
        } else {
            b"* OK [UIDVALIDITY 7] fine\r\n".into()
        }
    }

    async fn talk(self, stream: TcpStream) -> std::io::Result<()> {
        let mut stream = BufReader::new(stream);
        stream.write_all(b"* OK ready\r\n").await?;
        let mut line = String::new();
        while stream.read_line(&mut line).await? > 0 {
            let (tag, command) = line.trim().split_once(' ').unwrap();
            let misdeed = command.starts_with("UID").then(|| self.meddler.lock().unwrap()(command)).flatten();
            let answer = match misdeed {
                Some(Misdeed::HangsUp) => break,
                Some(Misdeed::Says(words)) => format!("{tag} {words}\r\n").into(),
                None => [self.answer(command), format!("{tag} OK done\r\n").into()].concat(),
            };
            stream.write_all(&answer).await?;
            line.clear();
        }
        Ok(())
    }
}
