use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::arguments::number_in;
use super::context::Context;
use crate::config;
use crate::files::{campaign, comments, generate, ruleset, source};
use crate::i18n::{Language, catalogue, phrase};

#[derive(clap::Args)]
pub struct Args {
    dir: PathBuf,
    #[arg(long)]
    language: Option<Language>,
    #[arg(long)]
    sign_up: bool,
    #[arg(long, value_name = "N", value_parser = number_in(2..=40))]
    players: Option<u32>,
    #[arg(long, value_name = "N", requires = "players")]
    seed: Option<u64>,
    #[arg(long)]
    private_orders: bool,
}

#[derive(clap::Args)]
pub struct TemplateArgs {
    dir: PathBuf,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let language = args.language.unwrap_or_else(Language::of_system);
    context.speak_only(language);
    let mut config = config::EXAMPLE
        .replace("# ruleset =", "ruleset =")
        .replace("\nlanguage = \"en\"", &format!("\nlanguage = \"{language}\""));
    if args.private_orders {
        config = config.replace("# private_orders = false", "private_orders = true");
    }
    let starter = campaign::starter(language);
    let campaign = match args.players {
        Some(players) => {
            generate::campaign(&starter, players as usize, args.seed.unwrap_or_else(rand::random), !args.sign_up)?
        }
        None if args.sign_up => starter.split("\n# Four armies").next().unwrap_or_default().to_owned(),
        None => starter,
    };
    let [config, campaign, rules] =
        [&config, &campaign, ruleset::BUILT_IN].map(|text| comments::translated(text, language));
    write_new(&args.dir, &[("config.toml", &config), ("campaign.toml", &campaign), ("rules.toml", &rules)])?;
    context.say(phrase!("cli.founded", dir = args.dir, is_private = args.private_orders))
}

pub fn templates(context: &Context, args: &TemplateArgs) -> Result<()> {
    for folder in catalogue::language_codes().chain([catalogue::LAYOUTS]) {
        write_new(&args.dir.join(folder), &catalogue::files(folder).collect::<Vec<_>>())?;
    }
    context.say(phrase!("cli.templates_written", dir = args.dir))
}

/// Writes all of the files or, if one is there already, none.
pub fn write_new(dir: &Path, files: &[(&str, &str)]) -> Result<()> {
    for path in files.iter().map(|(name, _)| dir.join(name)) {
        ensure!(!path.exists(), phrase!("cli.folder_taken", path));
    }
    Ok(files.iter().try_for_each(|(name, text)| source::write(&dir.join(name), text))?)
}
