use std::path::Path;
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use chrono::SecondsFormat;
use serde::Serialize;

use super::{Context, block_on, print_json};
use crate::forum::client::Forum;
use crate::forum::engine::Engine;
use crate::forum::http::Http;
use crate::forum::{Post, page};
use crate::orders::blocks::{self, Header, Reading};
use crate::report::texts::Texts;
use crate::setup::config::{Config, web_address};
use crate::setup::file::read_bytes;

#[derive(clap::Args)]
pub struct Args {
    /// A saved page or an address. A page on the config's forum is read with its login
    #[arg(value_name = "FILE-OR-URL")]
    page: String,
    /// The forum's software, if it is not recognised
    #[arg(long, value_name = "NAME")]
    engine: Option<String>,
}

#[derive(Serialize)]
struct Scanned {
    engine: String,
    posts: Vec<ScannedPost>,
}

#[derive(Serialize)]
struct ScannedPost {
    id: String,
    author_id: Option<String>,
    author: String,
    time: Option<String>,
    text: String,
    warnings: Vec<String>,
    blocks: Vec<ScannedBlock>,
}

#[derive(Serialize)]
struct ScannedBlock {
    kind: &'static str,
    turn: Option<u32>,
    lines: Vec<String>,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let named = args.engine.as_deref().map(Engine::named).transpose()?;
    let html = match web_address(&args.page) {
        Ok(url) => block_on(async {
            let own = Config::load(&context.config).ok().filter(|config| config.forum.thread.origin() == url.origin());
            let response = match own.and_then(|config| Forum::new(&config.forum).ok()) {
                Some(mut forum) => forum.get(&url).await?,
                None => Http::new(&url, Duration::ZERO)?.get(&url).await?,
            };
            ensure!(response.status.is_success(), "the forum answers {}. Check the address", response.status);
            Ok(response.html)
        })?,
        Err(_) => page::parse(&page::decode(&read_bytes(Path::new(&args.page))?, None).0),
    };
    let engine = named
        .or_else(|| Engine::recognise(&html))
        .context("the page is not from a forum engine that turnwarden knows. docs/forums.md lists them")?;
    let posts: Vec<ScannedPost> = page::read(&html, &engine).posts.into_iter().map(scanned).collect();
    ensure!(
        !posts.is_empty(),
        "this {} page has no posts. It may be a login page, or a theme with other markup",
        engine.name
    );
    let scanned = Scanned { engine: engine.name, posts };
    if context.json {
        return print_json(&scanned);
    }
    say!("Engine: {}", scanned.engine);
    for post in &scanned.posts {
        let account = post.author_id.as_ref().map_or("a guest".into(), |id| format!("account {id}"));
        say!("\nPost {} by {} ({account}) {}", post.id, post.author, post.time.as_deref().unwrap_or_default());
        if post.blocks.is_empty() {
            say!("  {}", post.text.lines().next().unwrap_or_default().chars().take(76).collect::<String>());
        }
        for block in &post.blocks {
            say!("  {} {}", block.kind.to_uppercase(), block.turn.map(|turn| turn.to_string()).unwrap_or_default());
            for line in &block.lines {
                say!("    {line}");
            }
        }
        for warning in &post.warnings {
            say!("  warning: {warning}");
        }
    }
    Ok(())
}

fn scanned(post: Post) -> ScannedPost {
    let text = post.body.text();
    let daemons = text.lines().last().is_some_and(|line| line.starts_with("turnwarden tw"));
    let reading = if post.author_id.is_none() || daemons { Reading::default() } else { blocks::read(&post.body) };
    let block = |block: blocks::Block| {
        let (kind, turn) = match block.header {
            Header::Orders { turn, .. } => ("orders", Some(turn)),
            Header::Check { turn } => ("check", Some(turn)),
            Header::Approve { turn, .. } => ("approve", Some(turn)),
            Header::Battle { .. } => ("battle", None),
            Header::Roster => ("roster", None),
        };
        ScannedBlock { kind, turn, lines: block.lines }
    };
    ScannedPost {
        id: post.id,
        author_id: post.author_id,
        author: post.author,
        time: post.time.map(|time| time.to_rfc3339_opts(SecondsFormat::Secs, true)),
        text,
        warnings: reading.warnings.iter().map(|warning| Texts::explain("warning", warning)).collect(),
        blocks: reading.blocks.into_iter().map(block).collect(),
    }
}
