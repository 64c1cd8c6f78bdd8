use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::report::texts::{FILES, Language};
use crate::setup::{campaign, config, ruleset};

#[derive(clap::Args)]
pub struct Args {
    dir: PathBuf,
    /// The language of the posts: en or ru
    #[arg(long, default_value = "en")]
    language: Language,
    /// Leave out the starter armies, so that the campaign begins with a sign-up
    #[arg(long)]
    sign_up: bool,
}

#[derive(clap::Args)]
pub struct TemplateArgs {
    dir: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    let config = config::EXAMPLE
        .replace("# ruleset =", "ruleset =")
        .replace("\nlanguage = \"en\"", &format!("\nlanguage = \"{}\"", args.language));
    let starter = campaign::starter(args.language);
    let map_only = starter.split_once("\n# Four armies").map_or(starter.as_str(), |(map, _)| map);
    write_new(
        &args.dir,
        &[
            ("config.toml", &config),
            ("campaign.toml", if args.sign_up { map_only } else { &starter }),
            ("rules.toml", ruleset::BUILT_IN),
        ],
    )?;
    say!("Wrote config.toml, campaign.toml and rules.toml into {}.", args.dir.display());
    say!("Put your forum and mail into the first, and your map and players into the second.");
    say!("Then, in that folder: `turnwarden check --online`, and `turnwarden run`.");
    Ok(())
}

pub fn templates(args: &TemplateArgs) -> Result<()> {
    for language in Language::BOTH {
        let files: Vec<(&str, &str)> = FILES.iter().map(|(name, texts)| (*name, texts[language as usize])).collect();
        write_new(&args.dir.join(language.to_string()), &files)?;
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
