//! Runs the built binary.
#![allow(dead_code, reason = "each test program uses its own part of this")]

use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;

use serde_json::Value;

/// On a system that speaks English, whatever this one does.
pub fn program(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_turnwarden"));
    command.current_dir(folder).env_remove("TURNWARDEN_CONFIG").env_remove("LANGUAGE").env("LC_ALL", "C.UTF-8");
    command
}

pub fn run(folder: &Path, arguments: &[&str]) -> Output {
    program(folder).args(arguments).output().unwrap()
}

#[track_caller]
pub fn succeed(folder: &Path, arguments: &[&str]) -> String {
    let output = run(folder, arguments);
    assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
pub fn fail(folder: &Path, arguments: &[&str], code: i32) -> String {
    let output = run(folder, arguments);
    assert_eq!((output.status.code(), output.stdout.as_slice()), (Some(code), &b""[..]), "{arguments:?}");
    String::from_utf8(output.stderr).unwrap()
}

pub fn data(folder: &Path, arguments: &[&str]) -> Value {
    serde_json::from_str(&succeed(folder, &[arguments, &["--json"]].concat())).unwrap()
}

pub fn in_tests(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(path)
}

/// A scratch copy of one of the campaigns in `tests/stored`.
pub fn stored(name: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for file in std::fs::read_dir(in_tests("stored").join(name)).unwrap() {
        let path = file.unwrap().path();
        let copy = folder.path().join(path.file_name().unwrap());
        let mut source = std::fs::File::open(&path).unwrap();
        let create = |path| std::fs::File::create(path).unwrap();
        if path.extension().unwrap() == "gz" {
            std::io::copy(&mut flate2::read::GzDecoder::new(source), &mut create(copy.with_extension(""))).unwrap();
        } else {
            std::io::copy(&mut source, &mut create(copy)).unwrap();
        }
    }
    folder
}

/// Puts keys at the top of the config.
pub fn configure(folder: &Path, keys: &str) {
    let path = folder.join("config.toml");
    std::fs::write(&path, format!("{keys}\n{}", std::fs::read_to_string(&path).unwrap())).unwrap();
}

/// A running daemon, and a browser's session with it.
pub struct Site {
    daemon: Child,
    address: String,
    cookie: String,
}

impl Site {
    /// Starts the daemon, and logs in as the GM.
    pub fn start(folder: &Path) -> Self {
        let config = folder.join("config.toml");
        let text = std::fs::read_to_string(&config).unwrap();
        if !text.contains("[web]") {
            std::fs::write(config, text + "\n[web]\nlisten = 0\n").unwrap();
        }
        let daemon = program(folder).arg("run").stderr(Stdio::null()).spawn().unwrap();
        let mut site = Self { daemon, address: String::new(), cookie: String::new() };
        for _ in 0..600 {
            std::thread::sleep(Duration::from_millis(100));
            let console = data(folder, &["console"]);
            site.address = console["address"].as_str().unwrap_or_default().split('/').nth(2).unwrap_or_default().into();
            if TcpStream::connect(&site.address).is_ok() {
                assert_eq!(site.post("login", &format!("password={}", console["password"].as_str().unwrap())).0, 303);
                return site;
            }
        }
        panic!("the daemon did not start");
    }

    pub fn get(&mut self, path: &str) -> (u16, String) {
        self.send("GET", path, "")
    }

    pub fn post(&mut self, path: &str, form: &str) -> (u16, String) {
        self.send("POST", path, form)
    }

    /// The path of each player's page, as the console links to it.
    pub fn players_pages(&mut self) -> Vec<String> {
        let page = self.get("gm/").1;
        page.split("href=\"../p/").skip(1).map(|rest| format!("p/{}", rest.split('"').next().unwrap())).collect()
    }

    /// What the console's forms must carry: the token and the stage.
    pub fn form_start(&mut self) -> String {
        let page = self.get("gm/powers").1;
        let field = |name: &str| {
            let rest = page.split(&format!("name=\"{name}\" value=\"")).nth(1).unwrap();
            format!("{name}={}", rest.split('"').next().unwrap())
        };
        format!("{}&{}", field("token"), field("stage"))
    }

    fn send(&mut self, method: &str, path: &str, form: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let headers = format!("Cookie: {}\r\nContent-Type: application/x-www-form-urlencoded", self.cookie);
        write!(stream, "{method} /{path} HTTP/1.0\r\n{headers}\r\nContent-Length: {}\r\n\r\n{form}", form.len())
            .unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        let (head, body) = answer.split_once("\r\n\r\n").unwrap();
        if let Some(cookie) = head.lines().find_map(|line| line.strip_prefix("set-cookie: ")) {
            self.cookie = cookie.split(';').next().unwrap().into();
        }
        (head[9..12].parse().unwrap(), body.into())
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        let _ = self.daemon.kill();
        let _ = self.daemon.wait();
    }
}
