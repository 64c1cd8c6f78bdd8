use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::config;
use crate::files::{campaign, generate, ruleset};
use crate::i18n::{Language, catalogue};

#[derive(clap::Args)]
pub struct Args {
    dir: PathBuf,
    /// The language of the posts: en or ru
    #[arg(long, default_value = "en")]
    language: Language,
    /// Leave out the starter armies, so that the campaign begins with a sign-up
    #[arg(long)]
    sign_up: bool,
    /// Generate a map with fair starts for this many players
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(2..=40))]
    players: Option<u8>,
    /// Any number; the same seed gives the same map
    #[arg(long, requires = "players")]
    seed: Option<u64>,
    /// Take orders only privately, so that the last to post gains nothing
    #[arg(long)]
    private_orders: bool,
}

#[derive(clap::Args)]
pub struct TemplateArgs {
    dir: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    let config = config::EXAMPLE
        .replace("# ruleset =", "ruleset =")
        .replace("\nlanguage = \"en\"", &format!("\nlanguage = \"{}\"", args.language));
    let config =
        if args.private_orders { config.replace("# private_orders = false", "private_orders = true") } else { config };
    let starter = campaign::starter(args.language);
    let campaign = match args.players {
        Some(players) => {
            generate::campaign(&starter, players.into(), args.seed.unwrap_or_else(rand::random), !args.sign_up)?
        }
        None if args.sign_up => starter.split("\n# Four armies").next().unwrap_or_default().to_owned(),
        None => starter,
    };
    write_new(&args.dir, &[("config.toml", &config), ("campaign.toml", &campaign), ("rules.toml", ruleset::BUILT_IN)])?;
    say!("Wrote config.toml, campaign.toml and rules.toml into {}.", args.dir.display());
    say!("Put your forum and mail into the first, and your map and players into the second.");
    if !args.private_orders {
        say!(
            "Orders can be posted in the thread. To take them only privately, set `private_orders = true` in the config."
        );
    }
    say!(
        "Then, in that folder: `turnwarden map map.png` to see the planet, `turnwarden check --online`, and `turnwarden run`."
    );
    Ok(())
}

pub fn templates(args: &TemplateArgs) -> Result<()> {
    for folder in catalogue::language_codes().chain([catalogue::LAYOUTS]) {
        write_new(&args.dir.join(folder), &catalogue::files(folder).collect::<Vec<_>>())?;
    }
    say!(
        "Wrote the templates into {}. Name that folder as `templates` in the config, and delete what you do not change.",
        args.dir.display()
    );
    Ok(())
}

/// Writes all of the files or, if one is there already, none.
pub fn write_new(dir: &Path, files: &[(&str, &str)]) -> Result<()> {
    for path in files.iter().map(|(name, _)| dir.join(name)) {
        ensure!(!path.exists(), "{} exists already, and was left as it is. Choose another folder", path.display());
    }
    std::fs::create_dir_all(dir).with_context(|| format!("cannot make {}", dir.display()))?;
    files.iter().try_for_each(|(name, text)| {
        std::fs::write(dir.join(name), text).with_context(|| format!("cannot write into {}", dir.display()))
    })
}
