use std::path::Path;
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use chrono::SecondsFormat;
use serde::Serialize;

use super::{Context, block_on, print_json};
use crate::files::source::read_bytes;
use crate::orders::blocks::{self, Header, Reading};
use crate::text::document::reference_in;
use crate::venues::forum::client::Forum;
use crate::venues::forum::engine::{CUSTOM, Engine};
use crate::venues::forum::{Post, page};
use crate::venues::forum::{http::Http, response::Response};
use crate::{config::Config, files::values::web_address};

#[derive(clap::Args)]
pub struct Args {
    /// A saved page or an address. A page on the config's forum is read with its login
    #[arg(value_name = "FILE-OR-URL")]
    page: String,
    /// The forum's software, if it is not recognised; `custom` is the config's [engine] section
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
    let (mut forum, mut guest) =
        (own.and_then(|config| Forum::new(&config.forum).ok()), Http::new(url, Duration::ZERO)?);
    let mut response = if let Some(forum) = &mut forum { forum.get(url).await? } else { guest.get(url).await? };
    if Engine::recognise(&response.html).is_some_and(|engine| engine.api.is_some()) {
        response = guest.get(&url.join(&format!("{}.json", response.url.path().trim_end_matches('/')))?).await?;
    }
    ensure!(response.status.is_success(), "the forum answers {}. Check the address", response.status);
    Ok(response)
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let wants_custom = args.engine.as_deref() == Some(CUSTOM);
    // A mistake in the config must not pass for a page that cannot be read.
    let config = Config::load(&context.config);
    let config = if wants_custom { Some(config?) } else { config.ok() };
    let described = config.as_ref().and_then(|config| config.forum.engine.clone());
    let response = match web_address(&args.page) {
        Ok(url) => block_on(download(&url, config))?,
        Err(_) => Response::of("https://saved.invalid/".parse()?, &read_bytes(Path::new(&args.page))?, None)?,
    };
    let engine = match &args.engine {
        _ if wants_custom => described.context("the config has no [engine] section")?,
        Some(name) => Engine::named(name)?,
        None if response.json.is_some() => Engine::named("discourse")?,
        None => (described.filter(|engine| engine.posts.each.is_in(&response.html)))
            .or_else(|| Engine::recognise(&response.html))
            .context("the page is not from a forum engine that turnwarden knows. Describe it as docs/forums.md shows, and try that with --engine custom")?,
    };
    let page = page::read(&response, &engine);
    ensure!(
        !page.posts.is_empty(),
        "this {} page has no posts: {}",
        engine.name,
        page::why_no_posts(&response.html, &engine.posts)
    );
    let next_page = page.next.map(|url| url.as_str().replace("https://saved.invalid", ""));
    let scanned = Scanned { engine: engine.name, next_page, posts: page.posts.into_iter().map(scanned).collect() };
    if context.json {
        return print_json(&scanned);
    }
    say!("Engine: {}\nNext page: {}", scanned.engine, scanned.next_page.as_deref().unwrap_or("none"));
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
    let daemons = text.lines().last().is_some_and(|line| reference_in(line).is_some());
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
        warnings: reading
            .warnings
            .iter()
            .map(|warning| crate::i18n::Phrase::of("warning", warning).to_string())
            .collect(),
        blocks: reading.blocks.into_iter().map(block).collect(),
    }
}
