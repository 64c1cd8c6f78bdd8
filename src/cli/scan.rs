use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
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
use crate::venues::forum::page::{self, Page};
use crate::venues::forum::response::Response;
use crate::venues::forum::site::Site;
use crate::venues::forum::{posts, proposal, recognition};

const SAVED: &str = "https://saved.invalid";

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
    /// An `[engine]` section for a forum that is not known.
    #[serde(skip_serializing_if = "Option::is_none")]
    proposal: Option<String>,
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
    /// Why the daemon would not act on it.
    #[serde(skip_serializing_if = "Option::is_none")]
    problem: Option<String>,
    warnings: Vec<String>,
    blocks: Vec<ScannedBlock>,
}

#[derive(Serialize)]
struct ScannedBlock {
    kind: &'static str,
    turn: Option<u32>,
    lines: Vec<String>,
}

/// Where the daemon would read an engine's JSON and not its pages, that is what is asked for.
async fn download(
    url: &url::Url,
    config: Option<&Config>,
    chosen: Option<&Engine>,
) -> Result<(Response, Option<Engine>)> {
    let own = config.filter(|config| config.forum.thread.origin() == url.origin());
    let mut forum = own.and_then(|config| Forum::new(&config.forum).ok());
    let mut guest = Http::new(url, Duration::ZERO, config.and_then(|config| config.forum.proxy.as_ref()))?;
    let response = if let Some(forum) = &mut forum { forum.get(url).await } else { guest.get(url).await };
    let mut response = response.map_err(Phrase::from)?;
    let engine = chosen.cloned().or_else(|| recognition::of_page(&response));
    let json = match &engine {
        Some(engine) if engine.api.is_some() && response.json.is_none() => {
            Some(url.join(&format!("{}.json", response.url.path().trim_end_matches('/')))?)
        }
        Some(engine) => {
            Site::at(engine, url).and_then(|site| site.newest_posts(0)).transpose().map_err(Phrase::from)?
        }
        None => None,
    };
    if let Some(address) = &json {
        response = guest.get(address).await.map_err(Phrase::from)?;
    }
    ensure!(response.status.is_success(), phrase!("scan.bad_status", status = response.status.to_string()));
    Ok((response, engine.filter(|_| json.is_some())))
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let wants_custom = args.engine.as_deref() == Some(CUSTOM);
    // A mistake in the config must not pass for a page that cannot be read.
    let config = context.config();
    let config = if wants_custom { Some(config?) } else { config.ok() };
    let described = config.as_ref().and_then(|config| config.forum.engine.clone());
    let chosen = match &args.engine {
        _ if wants_custom => Some(described.clone().ok_or(phrase!("scan.no_engine_section"))?),
        name => name.as_deref().map(Engine::named).transpose()?,
    };
    let (response, of_json) = match web_address(&args.page) {
        Ok(url) => block_on(download(&url, config.as_ref(), chosen.as_ref()))?,
        Err(_) => {
            let saved = Response::of(SAVED.parse()?, &read_bytes(Path::new(&args.page))?, None);
            (saved.map_err(Phrase::from)?, None)
        }
    };
    let known = (chosen.clone().or(of_json))
        .or_else(|| described.filter(|engine| !page::posts_in(&response, engine).is_empty()))
        .or_else(|| recognition::of_page(&response));
    let page = known.as_ref().map(|engine| page::read(&response, engine)).unwrap_or_default();
    match known {
        Some(engine) if !page.posts.is_empty() => show(context, engine, page),
        Some(engine) if engine.api.is_some() && response.json.is_none() => {
            bail!(phrase!("scan.needs_the_address", engine = engine.name))
        }
        _ if chosen.is_none()
            && let Some((section, engine)) = proposal::of(&response) =>
        {
            print(context, &scanned(context, engine.name.clone(), Some(section), page::read(&response, &engine)))?;
            bail!(phrase!("scan.only_proposed"))
        }
        Some(engine) => {
            let said = engine.json.as_ref().and_then(|json| json.complaint(&response));
            let why = said.map_or_else(|| posts::why_none(&response.html, &engine.posts), Phrase::verbatim);
            bail!(phrase!("scan.no_posts", engine = engine.name, why))
        }
        None => bail!(phrase!("scan.unknown_engine")),
    }
}

/// Shows what was read, and then fails if that was not everything.
fn show(context: &Context, engine: Engine, page: Page) -> Result<()> {
    let page = page.checked().map_err(Phrase::from)?;
    let flawed: Vec<_> = page.posts.iter().filter_map(|post| Some((post.id.clone(), post.flaw?))).collect();
    let without_id = page.without_id.len();
    print(context, &scanned(context, engine.name, None, page))?;
    if without_id > 0 {
        eprintln!("{}", context.word(phrase!("scan.without_id", count = without_id)));
    }
    match flawed.first() {
        Some((id, flaw)) => bail!(phrase!("scan.not_all_read", count = flawed.len(), id, why = flaw.cause())),
        None => Ok(()),
    }
}

fn scanned(context: &Context, engine: String, proposal: Option<String>, page: Page) -> Scanned {
    let word = |phrase: Phrase| if context.json { phrase.to_string() } else { context.word(phrase) };
    Scanned {
        engine,
        proposal,
        next_page: page.next.map(|url| url.as_str().replace(SAVED, "")),
        posts: page.posts.into_iter().map(|post| scanned_post(post, word)).collect(),
    }
}

fn print(context: &Context, scanned: &Scanned) -> Result<()> {
    if context.json {
        return print_json(scanned);
    }
    if let Some(section) = &scanned.proposal {
        say!("{}\n\n{section}", context.word(phrase!("scan.proposal")));
    }
    context.say(phrase!("scan.page", engine = scanned.engine, next = scanned.next_page))?;
    for post in &scanned.posts {
        let heading = match &post.problem {
            Some(why) => phrase!("scan.flawed_post", id = post.id, author = post.author, why),
            None => {
                phrase!("scan.post", id = post.id, author = post.author, account = post.author_id, time = post.time)
            }
        };
        say!("\n{}", context.word(heading));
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
            say!("  {}", context.word(phrase!("check.warning", warning)));
        }
    }
    Ok(())
}

fn scanned_post(post: Post, word: impl Fn(Phrase) -> String) -> ScannedPost {
    let text = post.body.text();
    let is_daemons = text.lines().last().is_some_and(|line| reference_in(line).is_some());
    let is_obeyed = post.author_id.is_some() && post.flaw.is_none() && !is_daemons;
    let reading = if is_obeyed { blocks::read(&post.body) } else { Reading::default() };
    let block = |block: blocks::Block| {
        let (kind, turn) = match block.header {
            Header::Orders { turn, .. } => ("orders", Some(turn)),
            Header::Check { turn } => ("check", Some(turn)),
            Header::Approve { turn, .. } => ("approve", Some(turn)),
            Header::Battle { .. } => ("battle", None),
            Header::Roster | Header::Answers => ("roster", None),
            Header::Query { .. } => return None,
        };
        Some(ScannedBlock { kind, turn, lines: block.lines })
    };
    ScannedPost {
        id: post.id,
        author_id: post.author_id,
        author: post.author,
        time: post.time.map(|time| format!("{time:.0}")),
        text,
        problem: post.flaw.map(|flaw| word(flaw.cause())),
        warnings: reading.warnings.iter().map(|warning| word(Phrase::of("warning", warning))).collect(),
        blocks: reading.blocks.into_iter().filter_map(block).collect(),
    }
}
