use std::io::Write as _;

use anyhow::Result;

use super::arguments::number_in;
use super::context::Context;
use crate::i18n::{Phrase, phrase};
use crate::rules::dice::Key;

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_parser = key)]
    key: Key,
    #[arg(long, value_name = "TEXT")]
    label: String,
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = number_in(1..=u32::MAX))]
    sides: u32,
}

fn key(text: &str) -> Result<Key, Phrase> {
    Key::try_from(text.to_owned()).ok().filter(|_| !text.trim().is_empty()).ok_or(phrase!("misuse.key"))
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let has_number = args.label.rsplit('/').next().is_some_and(|last| last.parse::<u32>().is_ok());
    if args.label.matches('/').count() > 1 && !has_number {
        let _ = writeln!(std::io::stderr(), "{}", context.word(phrase!("cli.add_die_number")));
    }
    // Some forums put zero-width spaces into a post's text, and they are copied with the label.
    say!("{}", args.key.roll(&args.label.replace('\u{200b}', ""), args.sides));
    Ok(())
}
