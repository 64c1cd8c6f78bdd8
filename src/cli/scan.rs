use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::context::{Context, block_on, print_json};
use crate::campaign::post::Post;
use crate::config::Config;
use crate::files::source::read_bytes;
use crate::files::values::web_address;
use crate::i18n::{Phrase, phrase};
use crate::orders::blocks::{self, Header, Reading};
use crate::text::document::reference_in;
use crate::venues::forum::client::Forum;
use crate::venues::forum::engine::{CUSTOM, Engine};
use crate::venues::forum::http::Http;
use crate::venues::forum::page;
use crate::venues::forum::response::Response;

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "PAGE")]
    page: String,
    #[arg(long, value_name = "NAME")]
    engine: Option<String>,
}

#[derive(Serialize)]
struct Scanned {
    engine: String,
    next_page: Option<String>,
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

/// A Discourse page holds no posts until its scripts run, so the JSON behind it is asked for.
async fn download(url: &url::Url, config: Option<Config>) -> Result<Response> {
    let own = config.filter(|config| config.forum.thread.origin() == url.origin());
    let mut forum = own.and_then(|config| Forum::new(&config.forum).ok());
    let mut guest = Http::new(url, Duration::ZERO)?;
    let response = if let Some(forum) = &mut forum { forum.get(url).await } else { guest.get(url).await };
    let mut response = response.map_err(Phrase::from)?;
    if Engine::recognise(&response.html).is_some_and(|engine| engine.api.is_some()) {
        response = guest
            .get(&url.join(&format!("{}.json", response.url.path().trim_end_matches('/')))?)
            .await
            .map_err(Phrase::from)?;
    }
    ensure!(response.status.is_success(), phrase!("scan.bad_status", status = response.status.to_string()));
    Ok(response)
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let wants_custom = args.engine.as_deref() == Some(CUSTOM);
    // A mistake in the config must not pass for a page that cannot be read.
    let config = context.config();
    let config = if wants_custom { Some(config?) } else { config.ok() };
    let described = config.as_ref().and_then(|config| config.forum.engine.clone());
    let response = match web_address(&args.page) {
        Ok(url) => block_on(download(&url, config))?,
        Err(_) => Response::of("https://saved.invalid/".parse()?, &read_bytes(Path::new(&args.page))?, None)
            .map_err(Phrase::from)?,
    };
    let engine = match &args.engine {
        _ if wants_custom => described.ok_or(phrase!("scan.no_engine_section"))?,
        Some(name) => Engine::named(name)?,
        None if response.json.is_some() => Engine::named("discourse")?,
        None => (described.filter(|engine| engine.posts.each.is_in(&response.html)))
            .or_else(|| Engine::recognise(&response.html))
            .ok_or(phrase!("scan.unknown_engine"))?,
    };
    let page = page::read(&response, &engine);
    ensure!(
        !page.posts.is_empty(),
        phrase!("scan.no_posts", engine = engine.name, why = page::why_no_posts(&response.html, &engine.posts))
    );
    let next_page = page.next.map(|url| url.as_str().replace("https://saved.invalid", ""));
    let word = |phrase: Phrase| if context.json { phrase.to_string() } else { context.word(phrase) };
    let posts = page.posts.into_iter().map(|post| scanned(post, word)).collect();
    let scanned = Scanned { engine: engine.name, next_page, posts };
    if context.json {
        return print_json(&scanned);
    }
    context.say(phrase!("scan.page", engine = scanned.engine, next = scanned.next_page))?;
    for post in &scanned.posts {
        say!(
            "\n{}",
            word(phrase!("scan.post", id = post.id, author = post.author, account = post.author_id, time = post.time))
        );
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
            say!("  {}", word(phrase!("check.warning", warning)));
        }
    }
    Ok(())
}

fn scanned(post: Post, word: impl Fn(Phrase) -> String) -> ScannedPost {
    let text = post.body.text();
    let is_daemons = text.lines().last().is_some_and(|line| reference_in(line).is_some());
    let reading = if post.author_id.is_none() || is_daemons { Reading::default() } else { blocks::read(&post.body) };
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
        time: post.time.map(|time| format!("{time:.0}")),
        text,
        warnings: reading.warnings.iter().map(|warning| word(Phrase::of("warning", warning))).collect(),
        blocks: reading.blocks.into_iter().map(block).collect(),
    }
}
