use std::path::PathBuf;

use anyhow::{Context as _, Result, bail, ensure};
use chrono::Utc;

use super::Context;
use crate::campaign::Host;
use crate::config::Config;
use crate::i18n::Language;
use crate::report::picture::Chart;
use crate::rules::World;
use crate::stage::{Phase, Played};

#[derive(clap::Args)]
pub struct Args {
    /// A name that ends in .svg or .png
    file: PathBuf,
    /// Draw this player's copy, with their secrets
    #[arg(long)]
    player: Option<String>,
    /// Draw the end of this turn, or with 0 the start; by default the latest results
    #[arg(long, conflicts_with = "draft")]
    turn: Option<u32>,
    /// Draw the draft that awaits approval
    #[arg(long)]
    draft: bool,
    /// en or ru
    #[arg(long)]
    language: Option<Language>,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let is_svg = match args.file.extension().map(|ending| ending.to_ascii_lowercase()) {
        Some(ending) if ending == "svg" || ending == "png" => ending == "svg",
        _ => bail!("the name {} must end in .svg or .png", args.file.display()),
    };
    let config = Config::load(&context.config)?;
    let language = args.language.unwrap_or(config.language);
    let (name, rules, map, chart) = if config.database.exists() {
        let host = Host::open(config.clone())?;
        let chart = stored(&host, args)?;
        (host.name, host.store.rules_for(chart.turn)?, host.map, chart)
    } else {
        ensure!(
            !args.draft && args.turn.unwrap_or(0) == 0,
            "the campaign has not started, so only its start can be drawn"
        );
        let (name, rules, setup) = Host::read_files(&config)?;
        let chart =
            start(World { rules: &rules, map: &setup.map }, &Played::nothing(setup.game, Phase::Battles), args)?;
        (name, rules, setup.map, chart)
    };
    let (world, texts) = (World { rules: &rules, map: &map }, config.texts(&name)?);
    let bytes = if is_svg {
        chart.svg(world, &texts, language)?.into_bytes()
    } else {
        chart.png(world, &texts, language, usize::MAX)?
    };
    std::fs::write(&args.file, bytes).with_context(|| format!("cannot write {}", args.file.display()))?;
    say!("Wrote {}.", args.file.display());
    Ok(())
}

fn start(world: World, played: &Played, args: &Args) -> Result<Chart> {
    let chart = Chart::public(world, played).at_the_start();
    let Some(typed) = &args.player else { return Ok(chart) };
    Ok(chart.with_secrets_of(world, played, crate::files::values::player(&played.game, typed)?))
}

fn stored(host: &Host, args: &Args) -> Result<Chart> {
    let desk = host.desk(Utc::now())?;
    if host.is_signing_up()? {
        return start(desk.world(), &Played::nothing(desk.game.clone(), Phase::Battles), args);
    }
    let reader = args
        .player
        .as_ref()
        .map(|typed| crate::files::values::player(&desk.game, typed))
        .transpose()?
        .map(|id| &desk.game[id].name);
    if args.draft {
        let content = desk.waiting_draft()?.context("no draft is waiting")?.content;
        let report = content.reports.into_iter().find(|(name, _)| Some(name) == reader);
        return Ok(report.map_or(content.post.chart, |(_, report)| report.chart));
    }
    let charts = host.store.part_of_each_edition::<Chart>(reader, "$.chart")?.into_iter();
    let mut wanted =
        charts.filter(|(stage, chart)| args.turn.is_none_or(|turn| turn == if *stage == 0 { 0 } else { chart.turn }));
    Ok(wanted.next_back().context("no results of that turn have been published")?.1)
}
