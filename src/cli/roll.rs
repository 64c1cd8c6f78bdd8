use std::io::Write as _;

use anyhow::Result;

use crate::rules::dice::Key;

#[derive(clap::Args)]
pub struct Args {
    /// The key, as it was posted
    #[arg(long, value_name = "HEX", value_parser = key)]
    key: Key,
    /// The label from the post, then a slash and the die's number, as in turn3/mission/C4/1
    #[arg(long, value_name = "TEXT")]
    label: String,
    #[arg(long, default_value_t = 6, value_parser = clap::value_parser!(u32).range(1..))]
    sides: u32,
}

fn key(text: &str) -> Result<Key, &'static str> {
    Key::try_from(text.to_owned())
        .ok()
        .filter(|_| !text.trim().is_empty())
        .ok_or("a key is an even number of the digits 0-9 and a-f; copy all of it from the post")
}

pub fn run(args: &Args) -> Result<()> {
    let has_number = args.label.rsplit('/').next().is_some_and(|last| last.parse::<u32>().is_ok());
    if args.label.matches('/').count() > 1 && !has_number {
        let _ = writeln!(
            std::io::stderr(),
            "To check a posted throw, add /1 to its label for the first die, /2 for the second."
        );
    }
    // Some forums put zero-width spaces into a post's text, and they are copied with the label.
    say!("{}", args.key.roll(&args.label.replace('\u{200b}', ""), args.sides));
    Ok(())
}
