//! Shows how an army list is understood. It needs no campaign.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::Serialize;

use super::context::{Context, print_json};
use crate::files::{ruleset, source};
use crate::i18n::{Language, Phrase, phrase};
use crate::orders::lists::file::{self, FileFault};
use crate::orders::roster;
use crate::report::roster::{ListedUnit, RosterReceipt};
use crate::rules::World;
use crate::rules::map::Map;
use crate::rules::name::Name;

#[derive(clap::Args)]
pub struct Args {
    file: PathBuf,
}

#[derive(Serialize)]
struct Understood<'a> {
    codex: &'a Option<String>,
    points: u64,
    units: &'a [ListedUnit],
    block: String,
    questions: Vec<String>,
}

/// With no file, or with `-`, standard input.
pub fn read_lines(path: Option<&Path>) -> Result<Vec<String>, Phrase> {
    let path = path.filter(|path| *path != Path::new("-"));
    let bytes = path.map_or_else(|| source::read_limited(std::io::stdin()), source::read_bytes)?;
    file::lines(&bytes).map_err(|fault| refusal(path, &fault))
}

fn refusal(path: Option<&Path>, fault: &FileFault) -> Phrase {
    let problem = Phrase::of("file_fault", fault);
    path.map_or(problem.clone(), |path| problem.at(path))
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let lines = read_lines(Some(&args.file))?;
    let rules = ruleset::load(context.config().ok().and_then(|config| config.settings.ruleset_file).as_deref())?;
    let world = World { rules: &rules, map: &Map::hexes(&[]) };
    let (texts, language) = (&context.speech().texts, context.speech().language);
    // The block is for the player to send, so it is in the list's own language.
    let written_in = Language::of_text(&lines.join(" "));
    let roster = roster::read(world, &lines, &[], &texts.word(written_in, &phrase!("roster.first_group")));
    let (receipt, _) = RosterReceipt::of(&rules, roster, Name::new(""), String::new());
    ensure!(!receipt.units.is_empty(), refusal(Some(&args.file), &FileFault::NotAList));
    let block = texts.render(written_in, "roster-block.txt", &receipt)?.plain();
    let questions = texts.render(language, "roster-questions.txt", &receipt)?;
    if context.json {
        let questions = questions.lines().iter().map(|line| line.text()).filter(|text| !text.is_empty()).collect();
        let points = receipt.units.iter().map(|unit| u64::from(unit.points)).sum();
        return print_json(&Understood { codex: &receipt.codex, points, units: &receipt.units, block, questions });
    }
    say!("{}\n\n{block}", texts.render(language, "roster-units.txt", &receipt)?.followed_by(&questions).plain());
    Ok(())
}
