use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use super::context::Context;
use super::draft;
use crate::campaign::Snapshot;
use crate::campaign::founding::Files;
use crate::campaign::gm::lookup;
use crate::files::{source, values};
use crate::i18n::{Texts, phrase};
use crate::report::picture::{Captions, Chart, Painter, Picture, Secrets};
use crate::rules::World;
use crate::rules::state::Game;
use crate::stage::{Phase, Played};
use crate::time::Time;

#[derive(clap::Args)]
pub struct Args {
    file: PathBuf,
    #[arg(long, allow_hyphen_values = true)]
    player: Option<String>,
    #[arg(long, conflicts_with = "draft")]
    turn: Option<u32>,
    #[arg(long)]
    draft: bool,
    #[arg(long)]
    language: Option<String>,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let language = args.language.as_deref().map(|typed| context.language_named(typed)).transpose()?;
    let is_svg = match args.file.extension().map(|ending| ending.to_ascii_lowercase()) {
        Some(ending) if ending == "svg" || ending == "png" => ending == "svg",
        _ => bail!(phrase!("cli.not_a_picture", path = args.file)),
    };
    let settings = context.config()?.settings;
    let draw = |picture: &Picture, world: World, texts: &Texts| {
        let captions = Captions { texts, language: language.unwrap_or(settings.language) };
        if is_svg {
            Ok(picture.svg(world, captions).into_bytes())
        } else {
            Painter::default().png(picture, world, captions, usize::MAX)
        }
    };
    let bytes = if settings.database.exists() {
        let campaign = if args.draft { draft::up_to_date(context)? } else { context.campaign()? };
        campaign.look(Time::now(), |snapshot| {
            let picture = stored(snapshot, args)?;
            let rules = snapshot.store.rules_for(picture.chart.turn)?;
            draw(&picture, World { rules: &rules, map: &campaign.map }, &campaign.texts)
        })?
    } else {
        ensure!(!args.draft && args.turn.unwrap_or(0) == 0, phrase!("cli.only_the_start"));
        let Files { name, rules, setup } = Files::read(&settings)?;
        let world = World { rules: &rules, map: &setup.map_with_its_picture()? };
        draw(&start(world, setup.game, args)?, world, &settings.texts(&name))?
    };
    source::write(&args.file, bytes)?;
    context.say(phrase!("cli.wrote", path = args.file))
}

fn start(world: World, game: Game, args: &Args) -> Result<Picture> {
    let played = Played::nothing(game, Phase::Battles);
    let public = Picture::public(Chart::public(world, &played).at_the_start());
    let Some(typed) = &args.player else { return Ok(public) };
    Ok(public.with(Secrets::of(world, &played, values::player(&played.game, typed)?)))
}

fn stored(snapshot: &Snapshot, args: &Args) -> Result<Picture> {
    let Snapshot { store, game, .. } = snapshot;
    if snapshot.progress.signing_up {
        return start(snapshot.world(), game.clone(), args);
    }
    let reader =
        args.player.as_ref().map(|typed| values::player(game, typed)).transpose()?.map(|id| game[id].army_id());
    if args.draft {
        let mut editions = store.editions_of(lookup::draft(snapshot)?.id)?;
        // One who is out has no report, and sees the public map.
        let theirs = editions.iter().position(|edition| edition.picture.reader() == reader).unwrap_or(0);
        return Ok(editions.swap_remove(theirs).picture);
    }
    let wanted = store.editions_filed_for(reader.as_ref())?.into_iter().rfind(|filed| {
        let turn = if filed.stage == 0 { 0 } else { filed.chart.turn };
        args.turn.is_none_or(|wanted| wanted == turn)
    });
    Ok(store.edition(wanted.ok_or(phrase!("cli.turn_not_published"))?.id)?.picture)
}
